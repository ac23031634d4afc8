//! Field values and their validation. The page runs it for its messages, and the host for the answer.

use serde_json::{Map, Value};

use crate::answer::FieldError;
use crate::node::{Checkbox, Choices, Grant, NumberInput, Select, TextInput};
use crate::real::{narrow, parse_number};
use crate::words::Words;

/// What the person has entered, by field id: a string as typed, a boolean, or a list of option ids.
/// A field that they have not touched is absent, and has its default.
pub type Entries = Map<String, Value>;

/// A node that holds a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field<'node> {
    Text(&'node TextInput),
    Number(&'node NumberInput),
    Select(&'node Select),
    Checkbox(&'node Checkbox),
    Choices(&'node Choices),
    Grant(&'node Grant),
}

impl<'node> Field<'node> {
    pub fn id(&self) -> &'node str {
        match self {
            Self::Text(TextInput { id, .. })
            | Self::Number(NumberInput { id, .. })
            | Self::Select(Select { id, .. })
            | Self::Checkbox(Checkbox { id, .. })
            | Self::Choices(Choices { id, .. }) => id,
            Self::Grant(_) => Grant::FIELD,
        }
    }

    pub(crate) fn has_options(&self) -> bool {
        matches!(self, Self::Select(_) | Self::Choices(_))
    }

    /// What the control shows. An entry that no longer fits, after a patch, gives way to the default.
    pub fn shown(&self, entries: &Entries) -> Value {
        let entry = entries.get(self.id());
        let typed = entry.and_then(Value::as_str);
        match self {
            Self::Text(input) => typed.or(input.default.as_deref()).unwrap_or_default().into(),
            Self::Number(input) => match (typed, &input.default) {
                (Some(text), _) => text.into(),
                (None, default) => default.as_ref().map(ToString::to_string).unwrap_or_default().into(),
            },
            Self::Select(select) => {
                let offered = |text: &&str| text.is_empty() || select.options.iter().any(|option| option == text);
                typed.filter(offered).or(select.default.as_deref()).unwrap_or_default().into()
            }
            Self::Checkbox(checkbox) => entry.and_then(Value::as_bool).unwrap_or(checkbox.default).into(),
            Self::Grant(grant) => grant.positions(entry).as_slice().into(),
            Self::Choices(choices) => {
                let picked = entry.and_then(Value::as_array).map(Vec::as_slice).unwrap_or_default();
                let ids = choices.options.iter().map(|option| option.id.as_str());
                let most = if choices.multiple { usize::MAX } else { 1 };
                ids.filter(|id| picked.iter().any(|pick| pick == id)).take(most).collect()
            }
        }
    }

    pub fn is_changed(&self, entries: &Entries) -> bool {
        self.shown(entries) != self.shown(&Entries::new())
    }

    /// Whether cancelling would throw away something that the person typed.
    pub fn was_typed_in(&self, entries: &Entries) -> bool {
        matches!(self, Self::Text(_) | Self::Number(_)) && self.shown(entries) != "" && self.is_changed(entries)
    }

    /// The value for the answer, and what is wrong with it.
    pub fn read(&self, entries: &Entries, words: &Words) -> (Value, Option<&'static str>) {
        let shown = self.shown(entries);
        let text = shown.as_str().unwrap_or_default().trim();
        let fault = match self {
            Self::Text(input) => (input.required && text.is_empty()).then_some(words.fill_this_in),
            Self::Select(select) => (select.required && shown == "").then_some(words.choose_one),
            Self::Checkbox(checkbox) => (checkbox.required && shown == false).then_some(words.tick_this),
            Self::Choices(choices) => {
                let other = choices.other.as_ref().and_then(|id| entries.get(id)?.as_str()).unwrap_or_default();
                (shown[0].is_null() && other.trim().is_empty()).then_some(words.choose_one)
            }
            Self::Grant(_) => None,
            Self::Number(input) if text.is_empty() => {
                return (Value::Null, input.required.then_some(words.fill_this_in));
            }
            Self::Number(_) => return read_number(text, words),
        };
        (shown, fault)
    }
}

fn read_number(text: &str, words: &Words) -> (Value, Option<&'static str>) {
    let text: String = text.chars().map(narrow).collect();
    match parse_number(&text) {
        Some(number) if number.is_f64() && !text.contains(['.', 'e', 'E']) => {
            (Value::Null, Some(words.number_too_long))
        }
        Some(number) => (number.into(), None),
        None => (Value::Null, Some(words.not_a_number)),
    }
}

/// Every field's value, and the errors among them.
pub fn read_all(fields: &[Field<'_>], entries: &Entries, words: &Words) -> (Map<String, Value>, Vec<FieldError>) {
    let mut values = Map::new();
    let mut errors = Vec::new();
    for field in fields {
        let (value, fault) = field.read(entries, words);
        values.insert(field.id().to_owned(), value);
        errors.extend(fault.map(|message| FieldError { field_id: field.id().to_owned(), message: message.to_owned() }));
    }
    (values, errors)
}
