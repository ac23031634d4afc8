//! A dialog's buttons, and the notices above them.

use leptos::prelude::*;
use shared::screen::{Button, Manner, Variant};
use shared::words::fill;

use super::controls::{BACK, Check, Controls, DISCARD};
use super::head::worded;
use crate::ui::icon::{self, icon};
use crate::ui::sheet::Remark;

pub fn foot(controls: Controls) -> AnyView {
    let sheet = controls.sheet;
    let words = sheet.words();
    let buttons = Memo::new(move |_| sheet.screen.with(|screen| screen.buttons.clone()));
    let row = move || {
        let screen = sheet.screen.get_untracked();
        let own = |id: &str, label: &str, variant, key: &str| {
            button(controls, id, label.to_owned().into_any(), variant, Some(key.to_owned()))
        };
        let (question, buttons) = match controls.check.get() {
            None => {
                let offered = |own: &Button| {
                    button(
                        controls,
                        &own.id,
                        worded(&own.label, &screen),
                        own.variant,
                        key_of(own, screen.enter_presses && !has_textarea(&screen)),
                    )
                };
                (None, buttons.with(|buttons| buttons.iter().map(offered).collect()))
            }
            Some(Check::Discard) => {
                let buttons = vec![
                    own(DISCARD, words.discard, Variant::Destructive, "↵"),
                    own(BACK, words.keep_editing, Variant::Outline, "Esc"),
                ];
                (Some(("warning", words.discard_question)), buttons)
            }
            // The way back is where the first button was, so a second click in the same place approves nothing.
            Some(Check::Deliberate(first)) => {
                let key = key_of(&first, false).unwrap_or_default();
                let buttons = vec![
                    own(&first.id, words.really_approve, Variant::Destructive, &key),
                    own(BACK, words.go_back, Variant::Outline, "Esc"),
                ];
                (Some(("error", words.critical_question)), buttons)
            }
        };
        let question = question.map(|(tone, text)| view! { <p class="notice question" role="alert" data-tone=tone>{icon(icon::WARNING)}{text}</p> });
        (question, (!buttons.is_empty()).then(|| view! { <div class="buttons">{buttons}</div> }))
    };
    view! { {move || notices(controls)} {row} }.into_any()
}

fn has_textarea(screen: &shared::screen::Screen) -> bool {
    screen.all_nodes().iter().any(|node| matches!(node, shared::node::Node::Textarea(_)))
}

/// The key that a button shows.
fn key_of(button: &Button, enter_presses: bool) -> Option<String> {
    let on_apple = window().navigator().platform().is_ok_and(|platform| platform.starts_with("Mac"));
    let key = match button.letter {
        Some(letter) => return Some(letter.to_uppercase().to_string()),
        None if button.cancels() => "Esc",
        None if !button.primary => return None,
        None if enter_presses => "↵",
        None if on_apple => "⌘ ↵",
        None => "Ctrl ↵",
    };
    Some(key.to_owned())
}

fn button(controls: Controls, name: &str, label: AnyView, variant: Variant, key: Option<String>) -> AnyView {
    let variant = match variant {
        Variant::Default => "default",
        Variant::Destructive => "destructive",
        Variant::Outline => "outline",
        Variant::Secondary => "secondary",
        Variant::Ghost => "ghost",
    };
    let own = name.to_owned();
    view! {
        <button
            class="button"
            data-variant=variant
            data-answers=name.to_owned()
            aria-disabled=move || (!controls.sheet.is_ready()).then_some("true")
            on:click=move |click| {
                if controls.takes(&click) {
                    controls.activate(&own);
                }
            }
        >
            <span>{label}</span>
            {key.map(|key| view! { <kbd aria-hidden="true">{key}</kbd> })}
        </button>
    }
    .into_any()
}

fn notices(Controls { sheet, .. }: Controls) -> impl IntoView {
    let (words, status) = (sheet.words(), sheet.status.get());
    let remark = sheet.remark.get().or(status.unsaved.map(Remark::NotSaved)).map(|remark| match remark {
        Remark::Changed => ("warning", icon::WARNING, words.changed.to_owned()),
        Remark::Sent => ("success", icon::SUCCESS, words.sent.to_owned()),
        Remark::NotSaved(cause) => ("error", icon::ERROR, fill(words.not_saved, cause)),
    });
    let left = status.caller_left.then(|| ("muted", icon::INFO, words.caller_left.to_owned()));
    let lost = (!sheet.outlet.connected.get()).then(|| ("warning", icon::WARNING, words.reconnecting.to_owned()));
    let is_toast = sheet.screen.with_untracked(|screen| screen.manner == Manner::Toast);
    let notices = [lost, left, remark].into_iter().flatten().filter(|_| !is_toast);
    notices
        .map(|(tone, path, text)| view! { <p class="notice" role="status" data-tone=tone>{icon(path)}{text}</p> })
        .collect_view()
}
