//! A `confirm`'s options: which are picked, and which a search finds.

use serde::{Deserialize, Serialize};

use crate::answer::{NO, YES};
use crate::draft::Draft;
use crate::node::Choice;

/// With more options than these, typing searches them.
const FEW: usize = 15;
/// Only so many matches are listed, besides those that are picked.
const LISTED: usize = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choices {
    pub options: Vec<Choice>,
    pub multiple: bool,
    /// An `Other` field follows, and may answer in place of an option.
    pub allows_other: bool,
    /// The ids that are picked at first. With none, those that are recommended are.
    pub default: Vec<String>,
}

impl Choices {
    /// The ids of the picked options, in their own order.
    pub fn picked(&self, draft: &Draft) -> Vec<String> {
        let mut ids = match &draft.picked {
            Some(picked) => ids_where(&self.options, |option| picked.contains(&option.id)),
            None if self.default.is_empty() => ids_where(&self.options, |option| option.recommended),
            None => ids_where(&self.options, |option| self.default.contains(&option.id)),
        };
        if !self.multiple {
            ids.truncate(1);
        }
        ids
    }

    /// The place of the option that the note spells out, if the person has picked none: they have typed their answer.
    pub fn typed_as_note(&self, draft: &Draft) -> Option<usize> {
        let note = draft.note.as_deref().filter(|_| !self.multiple && draft.picked.is_none())?.trim().to_lowercase();
        let is_its_letter = |index: usize| self.letter_of(index).is_some_and(|letter| note == letter.to_string());
        (0..self.options.len()).find(|index| self.options[*index].label.to_lowercase() == note || is_its_letter(*index))
    }

    pub fn is_long(&self) -> bool {
        self.options.len() > FEW
    }

    /// Y or N, in a question of yes or no.
    pub fn letter_of(&self, index: usize) -> Option<char> {
        let letter = |option: &Choice| {
            let word = [YES, NO].into_iter().find(|word| option.id.eq_ignore_ascii_case(word));
            word?.chars().next()
        };
        let [one, other] = &self.options[..] else { return None };
        let letters = [letter(one)?, letter(other)?];
        letters.get(index).copied().filter(|_| !self.multiple && letters[0] != letters[1])
    }

    /// The places of the options that hold every word. The very text is first, and then those that start with it.
    pub fn matches(&self, search: &str) -> Vec<usize> {
        let search = search.trim().to_lowercase();
        if search.is_empty() {
            return (0..self.options.len()).collect();
        }
        let mut ranks = [const { Vec::new() }; 3];
        for (index, option) in self.options.iter().enumerate() {
            let (label, description) =
                (option.label.to_lowercase(), option.description.as_deref().unwrap_or_default().to_lowercase());
            if search.split_whitespace().all(|word| label.contains(word) || description.contains(word)) {
                ranks[usize::from(label != search) + usize::from(!label.starts_with(&search))].push(index);
            }
        }
        ranks.concat()
    }

    /// The places of the options to show, and how many more match. What is picked is always shown.
    pub fn listed(&self, draft: &Draft) -> (Vec<usize>, usize) {
        let (matches, picked) = (self.matches(&draft.search), self.picked(draft));
        let mut listed: Vec<usize> = matches.iter().copied().take(LISTED).collect();
        let is_missing = |index: &usize| picked.contains(&self.options[*index].id) && !listed.contains(index);
        let missing: Vec<usize> = (0..self.options.len()).filter(is_missing).collect();
        let more = matches.iter().skip(LISTED).filter(|index| !missing.contains(index)).count();
        listed.extend(missing);
        (listed, more)
    }

    /// Where one is to be picked, that is the best match.
    pub fn search(&self, text: String, draft: &mut Draft) {
        if !self.multiple {
            let best = || self.matches(&text).first().map(|index| self.options[*index].id.clone());
            draft.picked = (!text.trim().is_empty()).then(|| Vec::from_iter(best()));
        }
        draft.search = text;
    }
}

pub(super) fn ids_where(options: &[Choice], is_picked: impl Fn(&Choice) -> bool) -> Vec<String> {
    options.iter().filter(|option| is_picked(option)).map(|option| option.id.clone()).collect()
}
