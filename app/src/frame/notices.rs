//! The lines above the buttons, which tell the person how their answer is getting on.

use leptos::prelude::*;
use shared::screen::Manner;
use shared::words::{Words, fill};

use crate::dom::{self, icon};
use crate::parts::status_line;
use crate::state::{DialogState, Notice};

pub fn notices(dialog: DialogState) -> AnyView {
    dom::live(move || if dialog.manner() == Manner::Toast { Vec::new() } else { lines(dialog) })
}

fn lines(dialog: DialogState) -> Vec<AnyView> {
    let words = dialog.words();
    let status = dialog.status.get();
    let mut lines = Vec::new();
    if !dialog.is_connected() {
        lines.push(status_line("warning", icon::WARNING, words.reconnecting));
    }
    if status.caller_left {
        lines.push(status_line("muted", icon::INFO, words.caller_left));
    }
    if dialog.uploads.get() > 0 {
        lines.push(status_line("muted", icon::CLIP, words.uploading));
    }
    if let Some(notice) = dialog.notice.get().or(status.unsaved.map(Notice::NotSaved)) {
        lines.push(notice_line(notice, words));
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
