//! A dialog's buttons, and the notices above them.

use leptos::prelude::*;
use serde_json::Value;
use shared::dialog::permission::EDITED;
use shared::screen::{Button, Manner, Variant};
use shared::words::fill;

use super::controls::{BACK, Check, Controls, DISCARD};
use super::note;
use crate::ui::dom;
use crate::ui::icon::{self, icon};
use crate::ui::node::wording;
use crate::ui::sheet::Remark;

pub fn foot(controls: Controls) -> AnyView {
    let (sheet, worded) = (controls.sheet, wording());
    let words = sheet.words();
    // Each button as it now reads, or None where what was typed rules it out.
    let buttons = Memo::new(move |_| {
        let (screen, entries) = (sheet.screen.read(), sheet.entries.read());
        screen
            .buttons
            .iter()
            .map(|button| (button.clone(), screen.label_of(button, &entries).map(str::to_owned)))
            .collect::<Vec<_>>()
    });
    let row = move || {
        let screen = sheet.screen.get_untracked();
        let own = |id: &str, label: &str, variant, key: &str| {
            button(controls, id, label.to_owned().into_any(), variant, Some(key.to_owned()), true)
        };
        let (question, buttons) = match controls.check.get() {
            None => {
                let enter_presses = screen.enter_presses && !has_textarea(&screen);
                let offered = |(own, label): (Button, Option<String>)| {
                    button(
                        controls,
                        &own.id,
                        worded(label.as_ref().unwrap_or(&own.label)),
                        own.variant,
                        key_of(&own, enter_presses),
                        label.is_some(),
                    )
                };
                (
                    None,
                    controls
                        .can_edit()
                        .then(|| edit_button(controls))
                        .or(screen.takes_note.then(|| note::opener(controls)))
                        .into_iter()
                        .chain(buttons.get().into_iter().map(offered))
                        .collect(),
                )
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
    view! { {dom::live(move || notices(controls))} {row} }.into_any()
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

fn button(
    controls: Controls,
    name: &str,
    label: AnyView,
    variant: Variant,
    key: Option<String>,
    offered: bool,
) -> AnyView {
    let variant = match variant {
        Variant::Default => "default",
        Variant::Destructive => "destructive",
        Variant::Outline => "outline",
        Variant::Secondary => "secondary",
        Variant::Ghost => "ghost",
    };
    let (own, screen) = (name.to_owned(), controls.sheet.screen.get_untracked());
    let position = screen.buttons.iter().position(|button| button.id == name);
    let stays_open = position.is_some_and(|at| !screen.buttons[at].closes);
    let position = position.filter(|_| screen.arrows_choose);
    view! {
        <button
            class="button"
            data-variant=variant
            data-answers=name.to_owned()
            data-chosen=move || position == Some(controls.chosen.get())
            aria-disabled=move || (!offered || !controls.sheet.is_ready()).then_some("true")
            on:click=move |click| {
                // A button that stays would otherwise submit twice on a double click.
                if controls.takes(&click) && !(stays_open && click.detail() > 1) {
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

fn edit_button(controls: Controls) -> AnyView {
    let words = controls.sheet.words();
    let toggle = move |_| {
        if untrack(|| controls.is_editing()) { controls.sheet.enter(EDITED, Value::Null) } else { controls.edit() }
    };
    view! {
        <button class="button edit" data-variant="ghost" on:click=toggle>
            {dom::live(move || if controls.is_editing() { words.undo_edits.into_any() } else { view! { {words.edit}<kbd aria-hidden="true">"E"</kbd> }.into_any() })}
        </button>
    }
    .into_any()
}

fn notices(Controls { sheet, .. }: Controls) -> impl IntoView {
    let (words, status) = (sheet.words(), sheet.status.get());
    let remark = sheet.remark.get().or(status.unsaved.map(Remark::NotSaved)).map(|remark| match remark {
        Remark::Changed => ("warning", icon::WARNING, words.changed.to_owned()),
        Remark::Forbidden(rules) => ("error", icon::ERROR, fill(words.forbidden, rules.join(", "))),
        Remark::Failed(cause) => ("error", icon::ERROR, cause),
        Remark::Done(text) => ("success", icon::SUCCESS, text),
        Remark::Sent => ("success", icon::SUCCESS, words.sent.to_owned()),
        Remark::NotSaved(cause) => ("error", icon::ERROR, fill(words.not_saved, cause)),
    });
    let left = status.caller_left.then(|| ("muted", icon::INFO, words.caller_left.to_owned()));
    let lost = (!sheet.outlet.connected.get()).then(|| ("warning", icon::WARNING, words.reconnecting.to_owned()));
    let is_toast = sheet.screen.with_untracked(|screen| screen.manner == Manner::Toast);
    let uploading = (sheet.uploads.get() > 0).then(|| ("muted", icon::CLIP, words.uploading.to_owned()));
    let notices = [lost, left, uploading, remark].into_iter().flatten().filter(|_| !is_toast);
    notices
        .map(|(tone, path, text)| view! { <p class="notice" role="status" data-tone=tone>{icon(path)}{text}</p> })
        .collect_view()
}
