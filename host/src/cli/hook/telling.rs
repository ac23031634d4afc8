//! What the model is told of how a prompt ended, beyond a yes or a no.

use serde_json::Value;
use shared::answer::Answer;

use crate::agents::hook::{Outcome, ToolInput};

const STALE: &str = "Its file changed after the call was shown to the person.";
/// The model can read a longer text where it was written.
const EDIT_CHARACTERS: usize = 4000;

/// `edited` is the input that runs in place of `asked`.
pub(super) fn of_allow(answer: &Answer, asked: &ToolInput, edited: Option<&ToolInput>) -> Option<String> {
    let changes = edited.into_iter().flatten().filter(|(key, value)| asked.get(*key) != Some(value));
    let mut sentences: Vec<String> = changes.map(|(key, value)| of_edit(key, value)).collect();
    sentences.extend(answer.note.as_ref().map(|note| format!("The person allowed this call, and added: {note}")));
    sentences.extend(answer.stale.then(|| STALE.to_owned()));
    (!sentences.is_empty()).then(|| sentences.join("\n"))
}

fn of_edit(key: &str, value: &Value) -> String {
    let start = "The person edited this call before they allowed it, so it did not run as you wrote it.";
    match value.as_str().unwrap_or_default() {
        text if text.chars().nth(EDIT_CHARACTERS).is_some() => {
            format!("{start} They changed its {key}: read the result.")
        }
        text => format!("{start} Its {key} was:\n{text}"),
    }
}

/// The call goes back to the agent's own prompt, unless the model has something to learn. Only a denial can tell it.
pub(super) fn of_no_answer(answer: &Answer) -> Outcome {
    let mut sentences = Vec::new();
    if answer.stale {
        sentences.push(format!("{STALE} Read it again, and then repeat the call if it still fits."));
    }
    if let Some(draft) = &answer.draft {
        sentences.extend(draft.note.as_ref().map(|note| format!("The person had written: {note}")));
        sentences.extend(draft.data.as_ref().map(|data| format!("They had changed its input to: {}", data["input"])));
    }
    if sentences.is_empty() {
        return Outcome::Undecided;
    }
    Outcome::Deny(format!("This call was not allowed, and has not run.\n{}", sentences.join("\n")))
}
