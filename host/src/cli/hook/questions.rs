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

/// Unless every question is answered, all go back to the agent's own prompt.
pub(super) fn ask(tool: &dyn QuestionTool, input: ToolInput, prompter: &Prompter<'_>) -> Result<Outcome, Error> {
    let questions =
        tool.questions(&input).map_err(|error| Error::internal("The questions are not understood", error))?;
    if questions.is_empty() {
        return Ok(Outcome::Undecided);
    }
    let mut answers = Vec::new();
    for (index, question) in questions.iter().enumerate() {
        let position = (questions.len() > 1).then(|| format!("{} / {}", index + 1, questions.len()));
        let answer = prompter.ask(intake::check(request(question, position))?.request)?;
        if !answer.is_answered() {
            return Ok(Outcome::Undecided);
        }
        answers.push(QuestionAnswer { question: question.text.clone(), picked: picked(question, answer) });
    }
    Ok(Outcome::Allow(Some(tool.with_answers(input, answers))))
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
