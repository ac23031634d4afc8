//! The lines above the buttons, which tell the person how their answer is getting on.

use leptos::prelude::*;
use shared::screen::Manner;
use shared::words::{Words, fill};

use crate::dom::{self, icon};
use crate::parts::status_line;
use crate::state::{DialogState, Notice};

pub fn notices(dialog: DialogState) -> AnyView {
    if dialog.manner() == Manner::Toast {
        return ().into_any();
    }
    let left_behind = Memo::new(move |_| {
        let all = dialog.with_context(|context| context.screen.left_behind(context.draft, context.secrets));
        all.iter()
            .filter(|_| dialog.ending.read().is_none())
            .map(|one| one.in_words(dialog.words()))
            .collect::<Vec<_>>()
    });
    let warnings =
        move || left_behind.read().iter().map(|text| status_line("warning", icon::INFO, text)).collect_view();
    (dom::live(move || lines(dialog)), dom::live(warnings)).into_any()
}

fn lines(dialog: DialogState) -> Vec<AnyView> {
    let words = dialog.words();
    let status = dialog.status.get();
    let mut lines = Vec::new();
    if dialog.ending.read().is_some() {
        return lines;
    }
    if !dialog.is_connected() {
        lines.push(status_line("warning", icon::WARNING, words.reconnecting));
    }
    if status.caller_left {
        lines.push(status_line("muted", icon::INFO, words.caller_left));
    }
    if dialog.uploads.get() > 0 {
        lines.push(status_line("muted", icon::CLIP, words.uploading));
    }
    match (dialog.notice.get().or(status.unsaved.map(Notice::NotSaved)), status.are_messages_collected) {
        (None | Some(Notice::Sent), Some(false)) => lines.push(status_line("muted", icon::CLOCK, words.message_waits)),
        (None | Some(Notice::Sent), Some(true)) => {
            lines.push(status_line("success", icon::SUCCESS, words.message_collected))
        }
        (notice, _) => lines.extend(notice.map(|notice| notice_line(notice, words))),
    }
    lines
}

fn notice_line(notice: Notice, words: &Words) -> AnyView {
    match notice {
        Notice::Changed => status_line("warning", icon::WARNING, words.changed),
        Notice::Forbidden(rules) => status_line("error", icon::ERROR, &fill(words.forbidden, rules.join(", "))),
        Notice::Failed(cause) => status_line("error", icon::ERROR, &cause),
        Notice::Done(text) => status_line("success", icon::SUCCESS, &text),
        Notice::Sent => status_line("success", icon::SUCCESS, words.sent),
        Notice::NotSaved(cause) => status_line("error", icon::ERROR, &fill(words.not_saved, cause)),
    }
}
