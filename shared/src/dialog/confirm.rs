//! `confirm`: choose among options.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::dialog_type::{DialogType, Submission};
use crate::answer::{Answer, Unsent};
use crate::check::{Check, Ids};
use crate::draft::{Draft, trimmed};
use crate::limits;
use crate::node::{Choice, Names, TextInput, check_recommended, not_an_option};
use crate::problem::Pointer;
use crate::screen::{Button, Screen};
use crate::widget::{Choices, Field, Widget, options};
use crate::words::Words;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Confirm {
    #[schemars(length(min = 1, max = limits::OPTIONS))]
    pub options: Vec<Choice>,
    /// Several options may be picked, whose ids are the answer's `data`.
    #[serde(default)]
    pub allow_multiple: bool,
    /// The person may write an answer of their own, which comes back as `other`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub allow_other: bool,
    /// The id of the option that you recommend. It is marked, and picked to start with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recommended: Option<String>,
    /// The ids that are picked to start with, in place of that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<Names>,
}

impl Confirm {
    fn choices(&self) -> Choices {
        let mut options = self.options.clone();
        options::mark(&mut options, self.recommended.as_deref());
        Choices {
            options,
            multiple: self.allow_multiple,
            allows_other: self.allow_other,
            default: self.defaults().to_vec(),
        }
    }

    fn defaults(&self) -> &[String] {
        self.default.as_ref().map_or(&[], Names::as_slice)
    }

    /// What the person wrote, where it counts: beside several options, or in place of the one.
    fn other(&self, draft: &Draft) -> Option<String> {
        let counts = self.allow_other && (self.allow_multiple || self.choices().picked(draft).is_empty());
        if counts { trimmed(&draft.other) } else { None }
    }
}

impl DialogType for Confirm {
    fn name(&self) -> &'static str {
        "confirm"
    }

    fn check(&self, check: &mut Check) {
        let list = Pointer::root().key("options");
        for (index, option) in self.options.iter().enumerate() {
            check.id(Ids::Actions, &option.id, &list.index(index));
        }
        let at = Pointer::root().key("default");
        if let Some(unknown) = self.defaults().iter().find(|id| self.options.iter().all(|option| option.id != **id)) {
            check.refuse(&at, not_an_option(unknown, &self.options));
        } else if self.defaults().len() > 1 && !self.allow_multiple {
            check.refuse(&at, "names several options, and only one can be picked; give one");
        }
        check_recommended(&self.options, self.recommended.as_deref(), check, &Pointer::root());
    }

    fn lower(&self, content: Vec<Widget>, words: &Words) -> Screen {
        let mut choices = self.choices();
        let previews = options::take_previews(&mut choices.options);
        let other = self.allow_other.then(|| {
            let input = TextInput::new(Field::OTHER_ID, words.other);
            Field::Other { input, replaces_pick: !self.allow_multiple, owner: None }
        });
        let mut widgets = content;
        widgets.push(options::arranged(Field::Choices(choices), other, previews));
        Screen {
            title: words.title_confirm.to_owned(),
            widgets,
            buttons: vec![Button::cancel(words.cancel), Button::primary("confirm", words.confirm)],
            enter_presses: true,
            ..Screen::default()
        }
    }

    fn fill_answer(&self, Submission { draft, .. }: Submission<'_>, answer: &mut Answer) {
        let picked = self.choices().picked(draft);
        answer.action = match picked.as_slice() {
            [only] => only.clone(),
            [] => "other".to_owned(),
            _ => "selected".to_owned(),
        };
        answer.other = self.other(draft);
        // Beside the one option that is picked, the person's own words qualify it, as a note does.
        if let Some(words) = trimmed(&draft.other).filter(|_| self.allow_other && answer.other.is_none()) {
            answer.note =
                Some([Some(words), answer.note.take()].into_iter().flatten().collect::<Vec<_>>().join("\n\n"));
        }
        if self.allow_multiple {
            answer.data = picked.into();
        }
    }

    fn fill_unsent(&self, draft: &Draft, _values: Map<String, Value>, unsent: &mut Unsent) {
        let picked = draft.picked.as_ref().map(|_| self.choices().picked(draft));
        unsent.data = picked.filter(|ids| !ids.is_empty()).map(Value::from);
        unsent.other = trimmed(&draft.other);
    }

    fn outcome_in_words(&self, _button: &Button, draft: &Draft, _words: &Words) -> String {
        let picked = self.choices().picked(draft);
        let options = self.options.iter().filter(|option| picked.contains(&option.id));
        options.map(|option| option.label.clone()).chain(self.other(draft)).collect::<Vec<_>>().join(", ")
    }
}
