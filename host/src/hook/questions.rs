//! Claude Code's `AskUserQuestion`: a `confirm` with "Other" for each of its questions in turn.

use serde::Deserialize;
use serde_json::{Map, Value, json};
use shared::answer::Answer;
use shared::dialog::Request;

use super::Outcome;
use crate::failure::Failure;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Question {
    question: String,
    header: Option<String>,
    #[serde(default)]
    multi_select: bool,
    options: Vec<Choice>,
}

#[derive(Deserialize)]
struct Choice {
    label: String,
    description: Option<String>,
    preview: Option<String>,
}

/// Unless every question is answered, all go back to the agent's own prompt.
pub(super) fn ask(
    mut input: Map<String, Value>,
    show: impl Fn(Request) -> Result<Answer, Failure>,
) -> Result<Outcome, Failure> {
    let questions = Vec::<Question>::deserialize(input.get("questions").unwrap_or(&Value::Null));
    let questions = questions.map_err(|error| Failure::local("The questions are not understood", error))?;
    let mut answers = Map::new();
    for (index, question) in questions.iter().enumerate() {
        let answer =
            show(shared::intake::request(request(question, index, questions.len()).to_string().as_bytes())?.request)?;
        if answer.action.starts_with("__") {
            return Ok(Outcome::Undecided);
        }
        let picked = answer.data.as_array().cloned().unwrap_or_else(|| vec![answer.action.clone().into()]);
        let labels = picked
            .iter()
            .filter_map(|id| Some(question.options.get(id.as_str()?.parse::<usize>().ok()?)?.label.clone()));
        answers.insert(question.question.clone(), labels.chain(answer.other).collect::<Vec<_>>().join(", ").into());
    }
    if answers.is_empty() {
        return Ok(Outcome::Undecided);
    }
    input.insert("answers".to_owned(), answers.into());
    Ok(Outcome::Allow(Some(input)))
}

fn request(question: &Question, index: usize, count: usize) -> Value {
    let joined = |parts: [Option<String>; 2], between: &str| {
        Some(parts.into_iter().flatten().collect::<Vec<_>>().join(between)).filter(|text| !text.is_empty())
    };
    // By position, since a label may repeat, or look like one of our own actions.
    let option = |(index, choice): (usize, &Choice)| {
        let mut option = json!({"id": index.to_string(), "label": choice.label});
        joined([choice.description.clone(), choice.preview.clone()], "\n\n")
            .into_iter()
            .for_each(|text| option["description"] = text.into());
        option
    };
    json!({
        "type": "confirm",
        "title": question.question,
        "message": joined([question.header.clone(), (count > 1).then(|| format!("{} / {count}", index + 1))], " · "),
        "options": question.options.iter().enumerate().map(option).collect::<Vec<_>>(),
        "allowMultiple": question.multi_select,
        "allowOther": true,
    })
}
