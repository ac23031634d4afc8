//! Field values and their validation. The page runs it for its messages, and the host for the answer.

use serde_json::{Map, Value};

use crate::answer::FieldError;
use crate::node::{
    Checkbox, Choice, Choices, DateInput, FileInput, Grant, MultiSelect, NumberInput, SecretInput, Select, TextInput,
};
use crate::real::{narrow, parse_number};
use crate::reply;
use crate::words::{Words, fill};

/// What the person has entered, by field id: a string as typed, a boolean, or a list of option ids or of files.
/// A field that they have not touched is absent, and has its default.
pub type Entries = Map<String, Value>;

/// A node that holds a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field<'node> {
    Text(&'node TextInput),
    Number(&'node NumberInput),
    Slider(&'node NumberInput),
    Date(&'node DateInput),
    Select(&'node Select),
    MultiSelect(&'node MultiSelect),
    Checkbox(&'node Checkbox),
    File(&'node FileInput),
    Secret(&'node SecretInput),
    Choices(&'node Choices),
    Grant(&'node Grant),
}

/// What every field has.
#[derive(Clone, Copy, Default)]
pub struct Caption<'node> {
    pub id: &'node str,
    pub label: &'node str,
    pub required: bool,
    pub help: Option<&'node str>,
}

impl<'node> Field<'node> {
    pub fn caption(&self) -> Caption<'node> {
        match self {
            Self::Text(TextInput { id, label, required, help, .. })
            | Self::Number(NumberInput { id, label, required, help, .. })
            | Self::Slider(NumberInput { id, label, required, help, .. })
            | Self::Date(DateInput { id, label, required, help, .. })
            | Self::Select(Select { id, label, required, help, .. })
            | Self::MultiSelect(MultiSelect { id, label, required, help, .. })
            | Self::Checkbox(Checkbox { id, label, required, help, .. })
            | Self::File(FileInput { id, label, required, help, .. })
            | Self::Secret(SecretInput { id, label, required, help, .. }) => {
                Caption { id, label, required: *required, help: help.as_deref() }
            }
            Self::Choices(choices) => Caption { id: &choices.id, ..Caption::default() },
            Self::Grant(_) => Caption { id: Grant::FIELD, ..Caption::default() },
        }
    }

    pub fn id(&self) -> &'node str {
        self.caption().id
    }

    pub fn options(&self) -> &'node [Choice] {
        match self {
            Self::Select(Select { options, .. })
            | Self::MultiSelect(MultiSelect { options, .. })
            | Self::Choices(Choices { options, .. }) => options,
            _ => &[],
        }
    }

    /// What the control shows. An entry that no longer fits, after a patch, gives way to the default.
    pub fn shown(&self, entries: &Entries) -> Value {
        let entry = entries.get(self.id());
        let typed = entry.and_then(Value::as_str);
        let picks = |most: usize, by_default: &dyn Fn(&Choice) -> bool| {
            let listed = entry.and_then(Value::as_array);
            let is_picked = |option: &&Choice| {
                listed.map_or_else(|| by_default(option), |ids| ids.iter().any(|id| *id == option.id))
            };
            self.options().iter().filter(is_picked).take(most).map(|option| option.id.as_str()).collect()
        };
        match self {
            Self::Text(TextInput { default, .. }) | Self::Date(DateInput { default, .. }) => {
                typed.or(default.as_deref()).unwrap_or_default().into()
            }
            Self::Number(input) | Self::Slider(input) => match (typed, &input.default) {
                (Some(text), _) => text.into(),
                (None, Some(default)) => default.to_string().into(),
                (None, None) if matches!(self, Self::Slider(_)) => input.slide()[0].to_string().into(),
                (None, None) => "".into(),
            },
            Self::Select(select) => {
                let offered = |id: &&str| id.is_empty() || select.options.iter().any(|option| option.id == *id);
                typed.filter(offered).or(select.default.as_deref()).unwrap_or_default().into()
            }
            Self::MultiSelect(select) => picks(usize::MAX, &|option| select.default.contains(&option.id)),
            Self::Checkbox(checkbox) => entry.and_then(Value::as_bool).unwrap_or(checkbox.default).into(),
            Self::File(_) => {
                reply::items(entries, self.id()).iter().filter(|file| file["path"].is_string()).cloned().collect()
            }
            Self::Secret(_) => {
                entries.get(reply::SECRETS).and_then(|secrets| secrets[self.id()].as_str()).unwrap_or_default().into()
            }
            Self::Grant(grant) => grant.positions(entry).as_slice().into(),
            Self::Choices(choices) => {
                picks(if choices.multiple { usize::MAX } else { 1 }, &|option| option.recommended)
            }
        }
    }

    pub fn is_changed(&self, entries: &Entries) -> bool {
        self.shown(entries) != self.shown(&Entries::new())
    }

    /// Whether cancelling would throw away something that the person typed.
    pub fn was_typed_in(&self, entries: &Entries) -> bool {
        matches!(self, Self::Text(_) | Self::Number(_) | Self::Secret(_) | Self::File(_))
            && self.shown(entries) != ""
            && self.is_changed(entries)
    }

    /// The value for the answer, and what is wrong with it.
    pub fn read(&self, entries: &Entries, words: &Words) -> (Value, Option<String>) {
        let shown = self.shown(entries);
        let text = shown.as_str().unwrap_or_default().trim();
        let missing = |is_empty: bool, advice: &str| (self.caption().required && is_empty).then(|| advice.to_owned());
        let fault = match self {
            Self::Text(input) => missing(text.is_empty(), words.fill_this_in).or_else(|| {
                let whole = shown.as_str().filter(|whole| !whole.is_empty())?;
                let pattern = input.pattern.as_ref().filter(|pattern| matches_whole(pattern, whole) != Ok(true))?;
                Some(if input.help.is_some() { words.wrong_form.to_owned() } else { fill(words.must_match, pattern) })
            }),
            Self::Select(_) => missing(shown == "", words.choose_one),
            Self::MultiSelect(_) => missing(shown[0].is_null(), words.choose_one),
            Self::Checkbox(_) => missing(shown == false, words.tick_this),
            Self::Choices(choices) => {
                let other = choices.other.as_ref().and_then(|id| entries.get(id)?.as_str()).unwrap_or_default();
                (shown[0].is_null() && other.trim().is_empty()).then(|| words.choose_one.to_owned())
            }
            Self::Grant(_) => None,
            Self::Number(_) | Self::Slider(_) | Self::Date(_) if text.is_empty() => {
                return (Value::Null, missing(true, words.fill_this_in));
            }
            Self::Number(input) | Self::Slider(input) => return read_number(input, text, words),
            Self::Date(_) if !is_date(text) => return (Value::Null, Some(words.not_a_date.to_owned())),
            Self::Date(input) => {
                let early = input.min.as_deref().filter(|min| text < *min).map(|min| fill(words.not_before, min));
                early.or_else(|| input.max.as_deref().filter(|max| text > *max).map(|max| fill(words.not_after, max)))
            }
            Self::File(input) => {
                let mut paths = shown.as_array().into_iter().flatten().map(|file| file["path"].clone());
                let value = if input.multiple { paths.collect() } else { paths.next_back().unwrap_or_default() };
                return (value, missing(shown[0].is_null(), words.choose_a_file));
            }
            // Only the page has the text. The host has put its file in its place, and no answer holds more than that.
            Self::Secret(_) => {
                let stored =
                    entries.get(self.id()).filter(|entry| entry["file"].is_string()).cloned().unwrap_or_default();
                let fault = missing(shown == "" && stored.is_null(), words.fill_this_in);
                return (stored, fault);
            }
        };
        (shown, fault)
    }
}

fn read_number(input: &NumberInput, text: &str, words: &Words) -> (Value, Option<String>) {
    let text: String = text.chars().map(narrow).collect();
    let Some(number) = parse_number(&text) else { return (Value::Null, Some(words.not_a_number.to_owned())) };
    if number.is_f64() && !text.contains(['.', 'e', 'E']) {
        return (Value::Null, Some(words.number_too_long.to_owned()));
    }
    let value = number.as_f64().unwrap_or_default();
    // With a tolerance, since 0.3 is not quite three steps of 0.1.
    let steps = |step: f64| (value - input.min.map_or(0.0, |min| min.0)) / step;
    let is_between_steps = |step: f64| (steps(step) - steps(step).round()).abs() > 1e-9 + steps(step).abs() * 1e-14;
    let faults = [
        (input.min.filter(|min| value < min.0), words.at_least),
        (input.max.filter(|max| value > max.0), words.at_most),
        (input.step.filter(|step| is_between_steps(step.0)), words.in_steps),
    ];
    (number.into(), faults.into_iter().find_map(|(bound, phrase)| Some(fill(phrase, bound?.0))))
}

pub(crate) fn is_date(text: &str) -> bool {
    let part =
        |range: std::ops::Range<usize>| text.get(range).filter(|part| !part.starts_with('+'))?.parse::<u32>().ok();
    let (Some(year), Some(month), Some(day)) = (part(0..4), part(5..7), part(8..10)) else { return false };
    let days = match month {
        2 => 28 + u32::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)),
        4 | 6 | 9 | 11 => 30,
        1..=12 => 31,
        _ => 0,
    };
    text.len() == 10 && text.matches('-').count() == 2 && (1..=days).contains(&day)
}

#[cfg(feature = "prepare")]
pub(crate) fn matches_whole(pattern: &str, text: &str) -> Result<bool, String> {
    // By itself first, since `a)(b` would compile inside the brackets.
    let describe = |error: fancy_regex::Error| error.to_string();
    fancy_regex::Expr::parse_tree(pattern).map_err(describe)?;
    fancy_regex::Regex::new(&format!(r"\A(?:{pattern})\z")).map_err(describe)?.is_match(text).map_err(describe)
}

/// The embedded app carries no engine for patterns. The host tells it what did not match.
#[cfg(not(feature = "prepare"))]
pub(crate) fn matches_whole(_pattern: &str, _text: &str) -> Result<bool, String> {
    Ok(true)
}

/// Every field's value, and the errors among them.
pub fn read_all(fields: &[Field<'_>], entries: &Entries, words: &Words) -> (Map<String, Value>, Vec<FieldError>) {
    let mut values = Map::new();
    let mut errors = Vec::new();
    for field in fields {
        let (value, fault) = field.read(entries, words);
        values.insert(field.id().to_owned(), value);
        errors.extend(fault.map(|message| FieldError { field_id: field.id().to_owned(), message }));
    }
    (values, errors)
}
