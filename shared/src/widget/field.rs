//! The widgets that hold a value, and where in the draft each keeps it.

use serde::{Deserialize, Serialize};

use super::choices::{Choices, ids_where};
use crate::draft::{Draft, Entry, trimmed};
use crate::node::{Checkbox, Choice, DateInput, FileInput, MultiSelect, NumberInput, SecretInput, Select, TextInput};
use crate::words::Words;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Field {
    Text(TextInput),
    Textarea(TextInput),
    Number(NumberInput),
    Slider(NumberInput),
    Date(DateInput),
    Select(Select),
    Radio(Select),
    MultiSelect(MultiSelect),
    Checkbox(Checkbox),
    File(FileInput),
    /// Its text is in `Secrets`, and never in the draft.
    Secret(SecretInput),
    /// A `confirm`'s options.
    Choices(Choices),
    /// An answer of the person's own, beside options.
    Other {
        input: TextInput,
        /// It takes the place of the one option that may be picked.
        replaces_pick: bool,
        /// The id of the field that has the options. None for a `confirm`'s.
        owner: Option<String>,
    },
    /// The command or text to allow instead. It stays shut until the person chooses to edit.
    Editor(TextInput),
    /// What to tell the agent about a tool call. Enter in it denies.
    Feedback(TextInput),
}

/// What every field has.
#[derive(Clone, Copy, Default)]
pub struct Caption<'field> {
    pub id: &'field str,
    pub label: &'field str,
    pub required: bool,
    pub help: Option<&'field str>,
}

#[deny(clippy::wildcard_enum_match_arm)]
impl Field {
    // The ids of our own fields, for their controls and their errors. No caller's id starts with `__`.
    pub const CHOICES_ID: &str = "__picked";
    pub const OTHER_ID: &str = "__other";
    pub const EDITOR_ID: &str = "__edited";
    pub const FEEDBACK_ID: &str = "__feedback";

    /// The id of the `Other` that belongs to a caller's field.
    pub(super) fn other_id(owner: &str) -> String {
        format!("{}:{owner}", Self::OTHER_ID)
    }

    /// What the person has written beside this field's options.
    pub(crate) fn other_text(&self, draft: &Draft) -> Option<String> {
        trimmed(draft.fields.get(&Self::other_id(self.id()))?.text())
    }

    /// Whether it is an `Other` whose text qualifies an option that was picked afterwards, as a note does.
    pub fn is_remark(&self, draft: &Draft) -> bool {
        let Self::Other { replaces_pick: true, owner, .. } = self else { return false };
        let has_pick = match owner {
            Some(owner) => draft.fields.get(owner).is_some_and(|entry| !entry.text().is_empty()),
            None => draft.picked.as_ref().is_some_and(|ids| !ids.is_empty()),
        };
        has_pick && !self.shown(draft).text().trim().is_empty()
    }

    pub fn caption(&self) -> Caption<'_> {
        match self {
            Self::Text(TextInput { id, label, required, help, .. })
            | Self::Textarea(TextInput { id, label, required, help, .. })
            | Self::Number(NumberInput { id, label, required, help, .. })
            | Self::Slider(NumberInput { id, label, required, help, .. })
            | Self::Date(DateInput { id, label, required, help, .. })
            | Self::Select(Select { id, label, required, help, .. })
            | Self::Radio(Select { id, label, required, help, .. })
            | Self::MultiSelect(MultiSelect { id, label, required, help, .. })
            | Self::Checkbox(Checkbox { id, label, required, help, .. })
            | Self::File(FileInput { id, label, required, help, .. })
            | Self::Secret(SecretInput { id, label, required, help, .. })
            | Self::Other { input: TextInput { id, label, required, help, .. }, .. }
            | Self::Editor(TextInput { id, label, required, help, .. })
            | Self::Feedback(TextInput { id, label, required, help, .. }) => {
                Caption { id, label, required: *required, help: help.as_deref() }
            }
            Self::Choices(_) => Caption { id: Self::CHOICES_ID, ..Caption::default() },
        }
    }

    pub fn id(&self) -> &str {
        self.caption().id
    }

    /// Whether a dialog's type has added it, and not the caller. Its value is then no key of the answer.
    pub(crate) fn is_built_in(&self) -> bool {
        matches!(self, Self::Choices(_) | Self::Other { .. } | Self::Editor(_) | Self::Feedback(_))
    }

    pub fn options(&self) -> &[Choice] {
        match self {
            Self::Select(Select { options, .. })
            | Self::Radio(Select { options, .. })
            | Self::MultiSelect(MultiSelect { options, .. })
            | Self::Choices(Choices { options, .. }) => options,
            Self::Text(_)
            | Self::Textarea(_)
            | Self::Number(_)
            | Self::Slider(_)
            | Self::Date(_)
            | Self::Checkbox(_)
            | Self::File(_)
            | Self::Secret(_)
            | Self::Other { .. }
            | Self::Editor(_)
            | Self::Feedback(_) => &[],
        }
    }

    /// What its control shows while it is empty.
    pub fn placeholder(&self) -> Option<&str> {
        match self {
            Self::Text(TextInput { placeholder, .. })
            | Self::Textarea(TextInput { placeholder, .. })
            | Self::Number(NumberInput { placeholder, .. })
            | Self::Secret(SecretInput { placeholder, .. })
            | Self::Select(Select { placeholder, .. }) => placeholder.as_deref(),
            Self::Feedback(input) => Some(&input.label),
            Self::Slider(_)
            | Self::Date(_)
            | Self::Radio(_)
            | Self::MultiSelect(_)
            | Self::Checkbox(_)
            | Self::File(_)
            | Self::Choices(_)
            | Self::Other { .. }
            | Self::Editor(_) => None,
        }
    }

    /// What the control shows. An entry that no longer fits, after a patch, gives way to the default.
    pub fn shown(&self, draft: &Draft) -> Entry {
        let entry = draft.fields.get(self.id());
        let typed = if let Some(Entry::Text(text)) = entry { Some(text.clone()) } else { None };
        let text = |text: Option<String>| Entry::Text(text.unwrap_or_default());
        match self {
            Self::Text(TextInput { default, .. })
            | Self::Textarea(TextInput { default, .. })
            | Self::Date(DateInput { default, .. }) => text(typed.or_else(|| default.clone())),
            Self::Number(input) => text(typed.or_else(|| input.default.as_ref().map(ToString::to_string))),
            Self::Slider(input) => {
                let default = input.default.as_ref().map(ToString::to_string);
                Entry::Text(typed.or(default).unwrap_or_else(|| input.slider_bounds().min.to_string()))
            }
            Self::Select(select) | Self::Radio(select) => {
                let is_offered = |id: &String| id.is_empty() || select.options.iter().any(|option| option.id == *id);
                text(typed.filter(is_offered).or_else(|| select.default.clone()))
            }
            Self::MultiSelect(select) => {
                let picked = if let Some(Entry::Options(ids)) = entry { ids } else { &select.default };
                Entry::Options(ids_where(&select.options, |option| picked.contains(&option.id)))
            }
            Self::Checkbox(checkbox) => {
                Entry::Flag(if let Some(Entry::Flag(ticked)) = entry { *ticked } else { checkbox.default })
            }
            Self::File(_) => Entry::Files(entry.map(Entry::files).unwrap_or_default().to_vec()),
            Self::Secret(_) => text(None),
            Self::Choices(choices) => Entry::Options(choices.picked(draft)),
            Self::Other { owner: None, .. } => Entry::Text(draft.other.clone()),
            Self::Other { owner: Some(_), .. } => text(typed),
            Self::Editor(input) => text(draft.edited.clone().or_else(|| input.default.clone())),
            Self::Feedback(_) => Entry::Text(draft.feedback.clone()),
        }
    }

    /// Puts what the control now holds into the draft.
    pub fn enter(&self, entry: Entry, draft: &mut Draft) {
        match self {
            Self::Text(_)
            | Self::Textarea(_)
            | Self::Number(_)
            | Self::Slider(_)
            | Self::Date(_)
            | Self::Select(_)
            | Self::Radio(_)
            | Self::MultiSelect(_)
            | Self::Checkbox(_)
            | Self::File(_) => {
                draft.fields.insert(self.id().to_owned(), entry);
            }
            Self::Secret(_) => {}
            Self::Choices(_) => draft.picked = Some(entry.options().to_vec()),
            Self::Other { replaces_pick, owner: Some(owner), input } => {
                if *replaces_pick && !entry.text().trim().is_empty() {
                    draft.fields.insert(owner.clone(), Entry::Text(String::new()));
                }
                draft.fields.insert(input.id.clone(), entry);
            }
            Self::Other { replaces_pick, owner: None, .. } => {
                draft.other = entry.text().to_owned();
                if *replaces_pick && !entry.text().trim().is_empty() {
                    draft.picked = Some(Vec::new());
                }
            }
            Self::Editor(_) => draft.edited = Some(entry.text().to_owned()),
            Self::Feedback(_) => draft.feedback = entry.text().to_owned(),
        }
    }

    /// Takes what was entered into it out of the draft.
    pub(crate) fn reset(&self, draft: &mut Draft) {
        match self.id() {
            Self::CHOICES_ID => (draft.picked, draft.search) = (None, String::new()),
            Self::OTHER_ID => draft.other.clear(),
            Self::EDITOR_ID => draft.edited = None,
            Self::FEEDBACK_ID => draft.feedback.clear(),
            id => _ = draft.fields.remove(id),
        }
    }

    /// What to call it in a sentence.
    pub(crate) fn name<'words>(&'words self, words: &'words Words) -> &'words str {
        match self.id() {
            Self::CHOICES_ID => words.answer,
            Self::EDITOR_ID => words.your_edit,
            Self::FEEDBACK_ID => words.your_feedback,
            _ if matches!(self, Self::Other { .. }) => words.other,
            _ => self.caption().label,
        }
    }

    /// What its control shows, as plain text.
    pub(crate) fn in_words(&self, draft: &Draft, words: &Words) -> String {
        let label_of = |id: &String| self.options().iter().find(|option| option.id == *id).map(|option| &*option.label);
        match self.shown(draft) {
            Entry::Text(text) => label_of(&text).unwrap_or(&text).to_owned(),
            Entry::Flag(is_on) => if is_on { words.yes } else { words.no }.to_owned(),
            Entry::Options(ids) => ids.iter().filter_map(label_of).collect::<Vec<_>>().join(", "),
            Entry::Files(files) => files.iter().map(|file| &*file.file.path).collect::<Vec<_>>().join(", "),
        }
    }

    pub(crate) fn is_changed(&self, draft: &Draft) -> bool {
        self.shown(draft) != self.shown(&Draft::default())
    }

    /// Whether cancelling would throw away something in the draft that took the person some effort.
    pub(crate) fn was_typed_in(&self, draft: &Draft) -> bool {
        match self {
            Self::Text(_)
            | Self::Textarea(_)
            | Self::Number(_)
            | Self::Date(_)
            | Self::Other { .. }
            | Self::Editor(_)
            | Self::Feedback(_) => !self.shown(draft).text().trim().is_empty() && self.is_changed(draft),
            Self::File(_) => self.is_changed(draft),
            Self::Slider(_)
            | Self::Select(_)
            | Self::Radio(_)
            | Self::MultiSelect(_)
            | Self::Checkbox(_)
            | Self::Secret(_)
            | Self::Choices(_) => false,
        }
    }

    /// Every text of the caller's that it shows.
    pub(super) fn texts(&self) -> Vec<&str> {
        let Caption { label, help, .. } = self.caption();
        let options = self.options().iter().flat_map(|option| [Some(&*option.label), option.description.as_deref()]);
        options.chain([Some(label), help, self.placeholder()]).flatten().collect()
    }
}
