//! A dialog from the history, with all that was sent from it.

use leptos::prelude::*;
use serde_json::Value;
use shared::answer::Answer;
use shared::protocol::page::{HistoryLine, PastDialog, ShownDialog};
use shared::screen::Screen;

use super::state::Inbox;
use crate::dom;
use crate::dom::icon::{self, icon};
use crate::frame::{FrameOptions, copy_button, frame};
use crate::parts::status_line;
use crate::state::DialogState;

pub fn past_frame(inbox: Inbox, past: PastDialog) -> AnyView {
    let PastDialog { line, screen, draft, is_unsent, was_entered_later, submissions, messages } = past;
    let words = screen.language.words();
    let submitted = (submissions.len() + messages.len() > 0).then(|| {
        let rows = submissions.iter().map(|answer| submission(answer, &screen)).collect_view();
        let messages = messages.into_iter().map(|text| view! { <li><p>{text}</p></li> }).collect_view();
        view! { <div class="submissions" tabindex="0"><h2>{words.submissions}</h2><ol>{messages}{rows}</ol></div> }
    });
    let outcome = outcome(inbox, &line);
    let shown = ShownDialog {
        id: line.id,
        draft,
        asker: line.asker,
        created_at: line.closed_at,
        ..ShownDialog::unasked(screen)
    };
    let dialog = DialogState::past(shown, inbox.store.sender());
    let unsent = is_unsent.then(|| {
        let text = if was_entered_later { words.entered_later } else { words.not_submitted };
        view! { <div class="unsent">{status_line("warning", icon::WARNING, text)}{copy_button(dialog)}</div> }
    });
    frame(dialog, FrameOptions { outcome: Some((submitted, outcome, unsent).into_any()), ..FrameOptions::in_browser() })
}

fn outcome(inbox: Inbox, line: &HistoryLine) -> AnyView {
    let (tone, icon_path) = if line.answered { ("success", icon::SUCCESS) } else { ("muted", icon::INFO) };
    let closed_at = line.closed_at;
    view! {
        <p class="notice outcome" role="status" data-tone=tone>
            {icon(icon_path)}
            {line.outcome.clone()}
            " · "
            {dom::live(move || inbox.ago(closed_at))}
        </p>
    }
    .into_any()
}

fn submission(answer: &Answer, screen: &Screen) -> AnyView {
    let button = screen.button(&answer.action).map_or(&answer.action, |button| &button.label).clone();
    let mut lines = Vec::new();
    for (id, value) in answer.data.as_object().into_iter().chain(&answer.fields).flatten() {
        let text = if let Value::String(text) = value { text.clone() } else { value.to_string() };
        if !text.is_empty() && !value.is_null() {
            lines.push(format!("{}: {text}", screen.field(id).map_or(id.as_str(), |field| field.caption().label)));
        }
    }
    lines.extend(answer.note.clone());
    lines.extend(answer.attachments.iter().map(|file| file.name.clone()));
    view! { <li><strong>{button}</strong><p>{lines.join("\n")}</p></li> }.into_any()
}
