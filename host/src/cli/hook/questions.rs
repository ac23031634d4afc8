//! An agent's questions to the person, as one dialog: a `confirm` for one question, and a form for several.

use serde_json::Value;
use shared::answer::Answer;
use shared::dialog::confirm::Confirm;
use shared::dialog::form::{Form, FormField};
use shared::dialog::{Dialog, Request};
use shared::draft::trimmed;
use shared::intake;
use shared::node::{Choice, MultiSelect, Select};

use super::prompter::Prompter;
use crate::agents::hook::{Outcome, Question, QuestionAnswer, QuestionTool, ToolInput};
use crate::base::error::Error;

pub(super) fn ask(tool: &dyn QuestionTool, input: ToolInput, prompter: &Prompter<'_>) -> Result<Outcome, Error> {
    let questions =
        tool.questions(&input).map_err(|error| Error::internal("The questions are not understood", error))?;
    let request = match &questions[..] {
        [] => return Ok(Outcome::Undecided),
        [only] => confirm(only),
        several => form(several),
    };
    let answer = prompter.ask(intake::check(request)?.request)?;
    let mut answers = Vec::new();
    let mut notes = notes_by_question(&questions, note_of(&answer));
    for (index, question) in questions.iter().enumerate() {
        let values = if questions.len() == 1 { confirmed(&answer) } else { filled_in(&answer, index) };
        let picked = values.into_iter().map(|value| label_of(question, value)).collect();
        let note = notes[index].take();
        answers.push(QuestionAnswer { question: question.text.clone(), picked, note });
    }
    Ok(if answer.is_answered() {
        Outcome::Allow { input: Some(tool.with_answers(input, answers)), note: None }
    } else if answers.iter().any(|answer| answer.note.is_some() || !answer.picked.is_empty()) {
        // The agent's own prompt would lose what the person has entered.
        Outcome::Deny(partial_answers(&answers))
    } else {
        Outcome::Undecided
    })
}

fn confirm(question: &Question) -> Request {
    let confirm = Confirm {
        default: None,
        options: choices(question),
        allow_multiple: question.allow_multiple,
        allow_other: true,
        recommended: None,
    };
    Request { title: Some(question.text.clone()), ..Request::new(Dialog::Confirm(confirm)) }
}

fn form(questions: &[Question]) -> Request {
    let field = |(index, question): (usize, &Question)| {
        let (id, label, options) = (field_id(index), question.text.clone(), choices(question));
        if question.allow_multiple {
            let field = MultiSelect { id, label, options, required: true, allow_other: true, ..MultiSelect::default() };
            FormField::MultiSelect(field)
        } else {
            FormField::Radio(Select { id, label, options, required: true, allow_other: true, ..Select::default() })
        }
    };
    let form = Form { fields: questions.iter().enumerate().map(field).collect(), ..Form::default() };
    let topics: Vec<&str> = questions.iter().filter_map(|question| question.header.as_deref()).collect();
    Request { title: Some(topics.join(", ")), ..Request::new(Dialog::Form(form)) }
}

fn field_id(index: usize) -> String {
    format!("question-{index}")
}

/// Not the label, which may repeat, or look like one of our own actions.
fn option_id(index: usize) -> String {
    format!("option-{index}")
}

fn choices(question: &Question) -> Vec<Choice> {
    let mut choices = Vec::new();
    for (index, option) in question.options.iter().enumerate() {
        choices.push(Choice {
            description: option.description.clone().filter(|description| !description.is_empty()),
            preview: option.preview.as_deref().map(as_code),
            ..Choice::new(option_id(index), &option.label)
        });
    }
    choices
}

/// Markdown that shows a text as it is, in a fixed-width font. Previews are mostly sketches in letters, or code.
fn as_code(preview: &str) -> String {
    let is_one_block = preview.starts_with("```") && preview.trim_end().ends_with("\n```");
    if preview.trim().is_empty() || (is_one_block && preview.matches("```").count() == 2) {
        return preview.to_owned();
    }
    let longest_run = preview.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}\n{preview}\n{fence}")
}

/// The ids that are picked in a `confirm`, and then what is written in it, whether sent or not.
fn confirmed(answer: &Answer) -> Vec<String> {
    let (mut values, other) = match answer.draft.as_deref() {
        Some(draft) => (draft.data.as_ref().map(strings).unwrap_or_default(), &draft.other),
        None => (strings(&answer.data), &answer.other),
    };
    // Where only one may be picked, its id is the action.
    if answer.is_answered() && answer.data.is_null() && other.is_none() {
        values.push(answer.action.clone());
    }
    values.extend(other.clone());
    values
}

fn filled_in(answer: &Answer, index: usize) -> Vec<String> {
    let data = answer.draft.as_ref().and_then(|draft| draft.data.as_ref()).unwrap_or(&answer.data);
    strings(&data[field_id(index)])
}

fn strings(value: &Value) -> Vec<String> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().filter_map(Value::as_str).filter(|text| !text.is_empty()).map(str::to_owned).collect()
}

/// What is no option's id is the person's own answer.
fn label_of(question: &Question, value: String) -> String {
    let option = question.options.iter().enumerate().find(|(index, _)| option_id(*index) == value);
    option.map_or(value, |(_, option)| option.label.clone())
}

/// The note and the paths of the attachments.
fn note_of(answer: &Answer) -> Option<String> {
    let (note, attachments) = match answer.draft.as_deref() {
        Some(draft) => (&draft.note, &draft.attachments),
        None => (&answer.note, &answer.attachments),
    };
    let files = attachments.iter().map(|file| format!("Attached: {}", file.path));
    let lines: Vec<String> = note.iter().cloned().chain(files).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

/// The format has a note for each question. A form's note starts with the remarks on its fields, each after its label.
/// The rest is about the whole dialog, and goes with the first question.
fn notes_by_question(questions: &[Question], note: Option<String>) -> Vec<Option<String>> {
    let mut paragraphs = note.iter().flat_map(|note| note.split_inclusive("\n\n")).peekable();
    let mut remark_on = |question: &Question| {
        let start = format!("{}: ", question.text);
        Some(paragraphs.next_if(|paragraph| paragraph.starts_with(&start))?[start.len()..].to_owned())
    };
    let mut notes: Vec<Option<String>> = questions.iter().map(&mut remark_on).collect();
    if let Some(first) = notes.first_mut() {
        let remark = first.iter().map(|remark| format!("{}\n\n", remark.trim_end()));
        *first = Some(remark.chain(paragraphs.map(str::to_owned)).collect());
    }
    notes.into_iter().map(|note| note.as_deref().and_then(trimmed)).collect()
}

/// For the model.
fn partial_answers(answers: &[QuestionAnswer]) -> String {
    let mut text = "The person did not send answers to your questions. This is what they had entered:".to_owned();
    for QuestionAnswer { question, picked, note } in answers {
        let picked = if picked.is_empty() { "no answer".to_owned() } else { picked.join(", ") };
        text += &format!("\n- {question} {picked}");
        if let Some(note) = note {
            text += &format!(". Their note: {note}");
        }
    }
    text
}
