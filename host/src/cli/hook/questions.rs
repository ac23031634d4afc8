//! An agent's questions to the person: a `confirm` with "Other" for each in turn.

use serde_json::Value;
use shared::answer::Answer;
use shared::dialog::confirm::Confirm;
use shared::dialog::{Dialog, Request};
use shared::intake;
use shared::node::Choice;

use super::prompter::Prompter;
use crate::agents::hook::{Outcome, Question, QuestionAnswer, QuestionOption, QuestionTool, ToolInput};
use crate::base::error::Error;

pub(super) fn ask(tool: &dyn QuestionTool, input: ToolInput, prompter: &Prompter<'_>) -> Result<Outcome, Error> {
    let questions =
        tool.questions(&input).map_err(|error| Error::internal("The questions are not understood", error))?;
    if questions.is_empty() {
        return Ok(Outcome::Undecided);
    }
    let mut answers = Vec::new();
    let mut has_written = false;
    for (index, question) in questions.iter().enumerate() {
        let position = (questions.len() > 1).then(|| format!("{} / {}", index + 1, questions.len()));
        let answer = prompter.ask(intake::check(request(question, position))?.request)?;
        let note = note_of(&answer);
        has_written |= note.is_some() || answer.other.is_some();
        let is_answered = answer.is_answered();
        answers.push(QuestionAnswer { question: question.text.clone(), picked: picked(question, answer), note });
        if !is_answered {
            // All questions go back to the agent's own prompt, unless that would lose what the person has sent.
            return Ok(if has_written { Outcome::Deny(partial_answers(&answers)) } else { Outcome::Undecided });
        }
    }
    Ok(Outcome::Allow { input: Some(tool.with_answers(input, answers)), note: None })
}

/// The note and the paths of the attachments. With no press, all that the person had written.
fn note_of(answer: &Answer) -> Option<String> {
    let (written, attachments) = match answer.draft.as_deref() {
        Some(draft) => ([&draft.other, &draft.note], &draft.attachments),
        None => ([&None, &answer.note], &answer.attachments),
    };
    let files = attachments.iter().map(|file| format!("Attached: {}", file.path));
    let lines: Vec<String> = written.into_iter().flatten().cloned().chain(files).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

/// For the model.
fn partial_answers(answers: &[QuestionAnswer]) -> String {
    let mut text = "The person did not answer all of your questions. This is what they said:".to_owned();
    for QuestionAnswer { question, picked, note } in answers {
        let picked = if picked.is_empty() { "no answer".to_owned() } else { picked.join(", ") };
        text += &format!("\n- {question} {picked}");
        if let Some(note) = note {
            text += &format!(". Their note: {note}");
        }
    }
    text
}

fn request(question: &Question, position: Option<String>) -> Request {
    let confirm = Confirm {
        options: question.options.iter().enumerate().map(|(index, option)| choice(index, option)).collect(),
        allow_multiple: question.allow_multiple,
        allow_other: true,
        recommended: None,
    };
    let mut request = Request::new(Dialog::Confirm(confirm));
    request.title = Some(question.text.clone());
    request.message = join_present(&[question.header.as_deref(), position.as_deref()], " · ");
    request
}

/// The id is the option's index, since a label may repeat, or look like one of our own actions.
fn choice(index: usize, option: &QuestionOption) -> Choice {
    Choice {
        id: index.to_string(),
        label: option.label.clone(),
        description: join_present(&[option.description.as_deref(), option.preview.as_deref()], "\n\n"),
        recommended: false,
    }
}

fn picked(question: &Question, answer: Answer) -> Vec<String> {
    // With several allowed, the ids are in `data`. Otherwise the one id is the action.
    let ids: Vec<&str> = match answer.data.as_array() {
        Some(ids) => ids.iter().filter_map(Value::as_str).collect(),
        None => vec![&answer.action],
    };
    let mut picked = Vec::new();
    for id in ids {
        if let Ok(index) = id.parse::<usize>()
            && let Some(option) = question.options.get(index)
        {
            picked.push(option.label.clone());
        }
    }
    if let Some(written) = answer.other {
        picked.push(written);
    }
    picked
}

fn join_present(parts: &[Option<&str>], separator: &str) -> Option<String> {
    let present: Vec<&str> = parts.iter().flatten().copied().collect();
    Some(present.join(separator)).filter(|text| !text.is_empty())
}
