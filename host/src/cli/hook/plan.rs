//! An agent's plan as a review, whose comments go back as the hook's feedback.

use shared::answer::{Answer, Attachment, Comment, Reviewed};
use shared::dialog::approval::APPROVED;
use shared::dialog::permission::{Decider, Decision};
use shared::dialog::review::Review;
use shared::dialog::{Dialog, Permission, Request};
use shared::intake;

use super::prompter::Prompter;
use crate::agents::denial_text;
use crate::agents::hook::Outcome;
use crate::base::error::Error;

/// None if the call has no plan that a review can show.
pub(super) fn review_of(call: &Permission, prompter: &Prompter<'_>) -> Option<Request> {
    let text = |key: &str| Some(call.input.get(key)?.as_str()?.to_owned());
    // The name ties its rounds together, and keeps two sessions' plans apart.
    let name = text("planFilePath").or(call.session.clone());
    let review = Request::new(Dialog::Review(Review { markdown: Some(text("plan")?), name, ..Review::default() }));
    let title = prompter.client.caller_env().language_for(None).words().title_plan.to_owned();
    Some(intake::check(Request { title: Some(title), ..review }).ok()?.request)
}

/// `call` is the permission request that the audit log is told of.
pub(super) fn ask(review: Request, call: &Request, prompter: &Prompter<'_>) -> Result<Outcome, Error> {
    let answer = prompter.ask(review)?;
    let said = match &answer.draft {
        Some(draft) => feedback(draft.review.as_ref(), draft.note.as_ref(), &draft.attachments),
        None => feedback(answer.review.as_ref(), answer.note.as_ref(), &answer.attachments),
    };
    let outcome = match &said {
        _ if answer.action == APPROVED => {
            let note = said.as_ref().map(|said| format!("The person approved this plan, and added:\n\n{said}"));
            Outcome::Allow { input: None, note }
        }
        Some(said) => {
            Outcome::Deny(format!("The person did not approve this plan. Revise it, and present it again.\n\n{said}"))
        }
        None if answer.is_answered() => {
            Outcome::Deny(denial_text(&prompter.call.permission.tool, Decider::Person).to_owned())
        }
        None => Outcome::Undecided,
    };
    let (by, rules) = (Decider::Person, Vec::new());
    let logged = match &outcome {
        Outcome::Allow { .. } => {
            Answer { note: said, ..Decision::Allow { by, input: None, rules }.into_answer(&answer.dialog_id) }
        }
        Outcome::Deny(message) if answer.is_answered() => {
            Decision::Deny { by, message: Some(message.clone()), rules }.into_answer(&answer.dialog_id)
        }
        _ => answer,
    };
    // With no rule to save, this cannot fail.
    let _ = prompter.client.permissions().record_end(call, Some(&logged), None);
    Ok(outcome)
}

/// None if the person has said nothing.
fn feedback(review: Option<&Reviewed>, note: Option<&String>, attachments: &[Attachment]) -> Option<String> {
    let comments = review.into_iter().flat_map(|review| &review.comments).map(in_words);
    let files = attachments.iter().map(|file| format!("They attached {}", file.path));
    let paragraphs: Vec<String> = note.cloned().into_iter().chain(comments).chain(files).collect();
    (!paragraphs.is_empty()).then(|| paragraphs.join("\n\n"))
}

fn in_words(Comment { line, end_line, quote, text, suggestion, .. }: &Comment) -> String {
    let mut lines = vec![end_line.map_or(format!("On line {line}:"), |last| format!("On lines {line} to {last}:"))];
    lines.extend(quote.lines().map(|line| format!("> {line}")));
    lines.extend(Some(text.clone()).filter(|text| !text.is_empty()));
    lines.extend(suggestion.as_deref().map(|text| match text {
        "" => "Remove this.".to_owned(),
        text => format!("Replace the whole of those lines with:\n{text}"),
    }));
    lines.join("\n")
}
