//! A field's value for the answer, and what is wrong with it. The page reads fields for its messages, and the host
//! reads them again for the answer.

use serde_json::Value;

use super::field::Field;
use crate::draft::Draft;
use crate::node::{DateInput, NumberInput, TextInput, is_date};
use crate::real::{Real, narrow, parse_number};
use crate::words::{Words, fill};

/// Whether a pattern, the first argument, matches the whole of a text.
pub type PatternMatcher<'matcher> = &'matcher dyn Fn(&str, &str) -> bool;

/// What fields are read from.
#[derive(Clone, Copy)]
pub struct Inputs<'inputs> {
    pub draft: &'inputs Draft,
    /// Whether the secret field with this id is filled in.
    pub has_secret: &'inputs dyn Fn(&str) -> bool,
    /// None in the page, which has no engine for patterns and is told by the host what did not match.
    pub matcher: Option<PatternMatcher<'inputs>>,
    pub words: &'inputs Words,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// Null for a secret, whose file only the host knows.
    pub value: Value,
    pub error: Option<String>,
}

#[deny(clippy::wildcard_enum_match_arm)]
impl Field {
    pub fn read(&self, inputs: Inputs<'_>) -> Reading {
        let Inputs { draft, words, .. } = inputs;
        let shown = self.shown(draft);
        let text = shown.text();
        let missing = |is_empty: bool, advice: &str| (self.caption().required && is_empty).then(|| advice.to_owned());
        if draft.unfinished.iter().any(|id| id == self.id()) {
            let advice = if matches!(self, Self::Date(_)) { words.no_such_date } else { words.pick_or_clear };
            return Reading { value: Value::Null, error: Some(advice.to_owned()) };
        }
        let (value, error) = match self {
            Self::Text(input)
            | Self::Textarea(input)
            | Self::Other { input, .. }
            | Self::Editor(input)
            | Self::Feedback(input) => {
                let error = missing(text.trim().is_empty(), words.fill_this_in);
                (text.into(), error.or_else(|| pattern_error(input, text, inputs)))
            }
            Self::Number(_) | Self::Slider(_) | Self::Date(_) if text.trim().is_empty() => {
                (Value::Null, missing(true, words.fill_this_in))
            }
            Self::Number(input) | Self::Slider(input) => return read_number(input, text.trim(), words),
            Self::Date(_) if !is_date(text.trim()) => (Value::Null, Some(words.not_a_date.to_owned())),
            Self::Date(input) => (text.into(), date_error(input, text.trim(), words)),
            Self::Select(select) | Self::Radio(select) => {
                let other = self.other_text(draft).filter(|_| select.allow_other && text.is_empty());
                let value = other.as_deref().unwrap_or(text);
                (value.into(), missing(value.is_empty(), words.choose_one))
            }
            Self::MultiSelect(select) => {
                let mut values = shown.options().to_vec();
                values.extend(self.other_text(draft).filter(|_| select.allow_other));
                let error = missing(values.is_empty(), words.choose_one);
                (values.into(), error)
            }
            Self::Checkbox(_) => (shown.is_on().into(), missing(!shown.is_on(), words.tick_this)),
            Self::File(input) => {
                let mut paths = shown.files().iter().map(|uploaded| uploaded.file.path.as_str());
                let value = if input.multiple { paths.collect() } else { paths.next_back().into() };
                (value, missing(shown.files().is_empty(), words.choose_a_file))
            }
            Self::Secret(input) => (Value::Null, missing(!(inputs.has_secret)(&input.id), words.fill_this_in)),
            Self::Choices(choices) => {
                let has_other = choices.allows_other && !draft.other.trim().is_empty();
                let is_unanswered = shown.options().is_empty() && !has_other;
                (shown.options().into(), is_unanswered.then(|| words.choose_one.to_owned()))
            }
        };
        Reading { value, error }
    }
}

fn pattern_error(input: &TextInput, text: &str, inputs: Inputs<'_>) -> Option<String> {
    let (pattern, matches) = input.pattern.as_ref().zip(inputs.matcher)?;
    if text.is_empty() || matches(pattern, text) {
        return None;
    }
    // A field's help says what is wanted better than a regular expression does.
    Some(if input.help.is_some() { inputs.words.wrong_form.to_owned() } else { fill(inputs.words.must_match, pattern) })
}

fn date_error(input: &DateInput, date: &str, words: &Words) -> Option<String> {
    if let Some(min) = input.min.as_deref().filter(|min| date < *min) {
        return Some(fill(words.not_before, min));
    }
    // A browser takes 1/31/27 for the year 27.
    if input.min.is_none() && date.starts_with('0') {
        return Some(words.short_year.to_owned());
    }
    input.max.as_deref().filter(|max| date > *max).map(|max| fill(words.not_after, max))
}

fn read_number(input: &NumberInput, text: &str, words: &Words) -> Reading {
    let unreadable = |advice: &str| Reading { value: Value::Null, error: Some(advice.to_owned()) };
    let text: String = text.chars().map(narrow).collect();
    let Some(number) = parse_number(&text) else { return unreadable(words.not_a_number) };
    if number.is_f64() && !text.contains(['.', 'e', 'E']) {
        return unreadable(words.number_too_long);
    }
    let value = number.as_f64().unwrap_or_default();
    let error = match *input {
        NumberInput { min: Some(Real(min)), .. } if value < min => Some(fill(words.at_least, min)),
        NumberInput { max: Some(Real(max)), .. } if value > max => Some(fill(words.at_most, max)),
        NumberInput { step: Some(Real(step)), .. } if input.is_between_steps(value) => Some(fill(words.in_steps, step)),
        _ => None,
    };
    Reading { value: number.into(), error }
}
