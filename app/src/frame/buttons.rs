//! A dialog's buttons, or the question that stands in their place.

use leptos::prelude::*;
use shared::screen::{Button, Screen, Variant};
use shared::widget::Field;
use web_sys::MouseEvent;

use super::controls::{BACK, Confirmation, Controls, DISCARD};
use super::note;
use crate::dom;
use crate::dom::icon::{self, icon};
use crate::parts::Wording;
use crate::state::{Actions, DialogState};

/// One of the screen's buttons, with what has been typed.
#[derive(Clone, PartialEq)]
struct LabelledButton {
    button: Button,
    /// None where what was typed rules the button out.
    label: Option<String>,
}

/// How a button is drawn.
struct ButtonFace {
    label: AnyView,
    variant: Variant,
    key: Option<String>,
    enabled: bool,
}

impl ButtonFace {
    fn built_in(label: &'static str, variant: Variant, key: &str) -> Self {
        Self { label: label.into_any(), variant, key: Some(key.to_owned()), enabled: true }
    }
}

pub fn buttons(controls: Controls) -> AnyView {
    let words = controls.dialog.words();
    let wording = Wording::current();
    let labelled = Memo::new(move |_| labelled_buttons(controls.dialog));
    dom::live(move || match controls.confirmation.get() {
        None => screen_buttons(controls, labelled.get(), wording),
        Some(Confirmation::Discard) => {
            let buttons = vec![
                button(controls, DISCARD, ButtonFace::built_in(words.discard, Variant::Destructive, "↵")),
                button(controls, BACK, ButtonFace::built_in(words.keep_editing, Variant::Outline, "Esc")),
            ];
            question("warning", words.discard_question, buttons)
        }
        // The way back is where the first button was, so a second click in the same place approves nothing.
        Some(Confirmation::Deliberate(pressed)) => {
            let key = key_of(&pressed, false).unwrap_or_default();
            let buttons = vec![
                button(controls, &pressed.id, ButtonFace::built_in(words.really_approve, Variant::Destructive, &key)),
                button(controls, BACK, ButtonFace::built_in(words.go_back, Variant::Outline, "Esc")),
            ];
            question("error", words.critical_question, buttons)
        }
    })
}

fn labelled_buttons(dialog: DialogState) -> Vec<LabelledButton> {
    let screen = dialog.screen.get();
    let mut labelled = Vec::new();
    for button in &screen.buttons {
        let label = dialog.with_draft(|draft| screen.label_of(button, draft));
        labelled.push(LabelledButton { button: button.clone(), label: label.map(str::to_owned) });
    }
    labelled
}

fn screen_buttons(controls: Controls, labelled: Vec<LabelledButton>, wording: Wording) -> AnyView {
    let screen = controls.dialog.screen.get_untracked();
    let mut views = Vec::new();
    if controls.actions.can_edit() {
        views.push(edit_button(controls.actions));
    } else if screen.takes_note {
        views.push(note::open_button(controls.actions));
    }
    let enter_presses = screen.enter_presses && !has_textarea(&screen);
    for LabelledButton { button: offered, label } in labelled {
        let face = ButtonFace {
            label: wording.view(label.as_ref().unwrap_or(&offered.label)),
            variant: offered.variant,
            key: key_of(&offered, enter_presses),
            enabled: label.is_some(),
        };
        views.push(button(controls, &offered.id, face));
    }
    row(None, views)
}

fn question(tone: &'static str, text: &'static str, buttons: Vec<AnyView>) -> AnyView {
    let question = view! { <p class="notice question" role="alert" data-tone=tone>{icon(icon::WARNING)}{text}</p> };
    row(Some(question.into_any()), buttons)
}

fn row(question: Option<AnyView>, buttons: Vec<AnyView>) -> AnyView {
    let buttons = (!buttons.is_empty()).then(|| view! { <div class="buttons">{buttons}</div> });
    (question, buttons).into_any()
}

fn has_textarea(screen: &Screen) -> bool {
    screen.fields().iter().any(|field| matches!(field, Field::Textarea(_)))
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

fn button(controls: Controls, id: &str, ButtonFace { label, variant, key, enabled }: ButtonFace) -> AnyView {
    let screen = controls.dialog.screen.get_untracked();
    let stays_open = screen.button(id).is_some_and(|button| !button.closes);
    let arrow_index = screen.buttons.iter().position(|button| screen.arrows_choose && button.id == id);
    let clicked_id = id.to_owned();
    let on_click = move |click: MouseEvent| {
        // A button that stays would otherwise submit twice on a double click.
        let is_repeat = stays_open && click.detail() > 1;
        if controls.guard.takes_click(&click) && !is_repeat {
            controls.activate(&clicked_id);
        }
    };
    view! {
        <button
            class="button"
            data-variant=variant_name(variant)
            data-answers=id.to_owned()
            data-chosen=move || arrow_index == Some(controls.chosen.get())
            aria-disabled=move || (!enabled || !controls.dialog.is_ready()).then_some("true")
            on:click=on_click
        >
            <span>{label}</span>
            {key.map(|key| view! { <kbd aria-hidden="true">{key}</kbd> })}
        </button>
    }
    .into_any()
}

fn variant_name(variant: Variant) -> &'static str {
    match variant {
        Variant::Default => "default",
        Variant::Destructive => "destructive",
        Variant::Outline => "outline",
        Variant::Secondary => "secondary",
        Variant::Ghost => "ghost",
    }
}

fn edit_button(actions: Actions) -> AnyView {
    let words = actions.dialog.words();
    let toggle = move |_| if untrack(|| actions.is_editing()) { actions.undo_edits() } else { actions.edit() };
    let label = move || {
        if actions.is_editing() {
            words.undo_edits.into_any()
        } else {
            view! { {words.edit}<kbd aria-hidden="true">"E"</kbd> }.into_any()
        }
    };
    view! { <button class="button edit" data-variant="ghost" on:click=toggle>{dom::live(label)}</button> }.into_any()
}
