//! A dialog's buttons, or what stands in their place.

use leptos::prelude::*;
use leptos::task::spawn_local;
use shared::answering::{Step, Target};
use shared::draft::Draft;
use shared::screen::{Button, Screen, Variant};
use shared::widget::Field;
use web_sys::MouseEvent;

use super::{input, note};
use crate::dom::icon::{self, icon};
use crate::dom::{self, clipboard};
use crate::parts::Wording;
use crate::state::{Controls, DialogState, Ending};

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

pub fn buttons(controls: Controls) -> AnyView {
    let dialog = controls.dialog;
    let words = dialog.words();
    let wording = Wording::current();
    let labelled = Memo::new(move |_| labelled_buttons(dialog));
    let has_previous_page =
        Memo::new(move |_| dialog.course.with(|course| course.pages.first() < course.page.as_ref()));
    let step = Memo::new(move |_| controls.appearance.read().step.clone());
    let built_in = move |target: Target, label: &'static str, variant: Variant, key: &str| {
        let key = (!key.is_empty()).then(|| key.to_owned());
        button(controls, target, ButtonFace { label: label.into_any(), variant, key, enabled: true })
    };
    dom::live(move || match step.get() {
        Step::Buttons => screen_buttons(controls, labelled.get(), has_previous_page.get(), wording),
        Step::Discard => {
            let buttons = vec![
                built_in(Target::Back, words.keep_editing, Variant::Outline, "Esc"),
                built_in(Target::Discard, words.discard, Variant::Destructive, "↵"),
            ];
            question("warning", words.discard_question.into_any(), buttons)
        }
        // The way back is where the first button was, so a second click in the same place approves nothing.
        Step::Deliberate(id) => {
            let buttons = vec![
                built_in(Target::Button(id), words.really_approve, Variant::Destructive, "Y"),
                built_in(Target::Back, words.go_back, Variant::Outline, "Esc"),
            ];
            question("error", words.critical_question.into_any(), buttons)
        }
        Step::Closing => {
            let buttons = vec![
                built_in(Target::Dismiss, words.close_now, Variant::Outline, ""),
                built_in(Target::Back, words.undo, Variant::Default, "↵"),
            ];
            question("info", words.closing.into_any(), buttons)
        }
        Step::Ended => {
            let buttons = vec![copy_button(dialog), built_in(Target::Dismiss, words.close, Variant::Outline, "Esc")];
            question("warning", dom::live(move || ending_text(dialog)), buttons)
        }
    })
}

fn ending_text(dialog: DialogState) -> String {
    let words = dialog.words();
    let why = match dialog.ending.get() {
        Some(Ending::HostDied) => return words.host_died.to_owned(),
        Some(Ending::TimedOut) => words.ended_timed_out,
        Some(Ending::Elsewhere) | None => words.ended_elsewhere,
    };
    match (dialog.entered_text().is_empty(), dialog.can_be_kept()) {
        (true, _) => why.to_owned(),
        (false, true) => format!("{why} {}", words.ended_kept),
        (false, false) => format!("{why} {}", words.ended_not_kept),
    }
}

/// Copies all that the person has entered.
pub fn copy_button(dialog: DialogState) -> AnyView {
    let words = dialog.words();
    let label = RwSignal::new(words.copy_entered);
    let copy = move |_| {
        let text = untrack(|| dialog.entered_text());
        spawn_local(async move {
            label.try_set(if clipboard::copy(&text).await { words.copied } else { words.copy_failed });
        });
    };
    view! {
        <button class="quiet copy-entered" hidden=move || dialog.entered_text().is_empty() on:click=copy>
            {icon(icon::COPY)}
            {dom::live(move || label.get())}
        </button>
    }
    .into_any()
}

/// Why the last key or click has had no effect. It takes no room, so no button moves.
pub fn hint(controls: Controls) -> AnyView {
    let words = controls.dialog.words();
    let text = move || controls.appearance.read().hint.map(|hint| hint.in_words(words));
    view! { <p class="key-hint" role="status">{dom::live(text)}</p> }.into_any()
}

fn labelled_buttons(dialog: DialogState) -> Vec<LabelledButton> {
    let screen = dialog.screen.get();
    let mut labelled = Vec::new();
    for button in &screen.buttons {
        let label = dialog.with_draft(|draft| screen.label_of(button, draft));
        labelled.push(LabelledButton { button: button.clone(), label });
    }
    labelled
}

fn screen_buttons(
    controls: Controls,
    labelled: Vec<LabelledButton>,
    has_previous_page: bool,
    wording: Wording,
) -> AnyView {
    let screen = controls.dialog.screen.get_untracked();
    let mut views = Vec::new();
    if controls.can_edit() {
        views.push(edit_button(controls));
    } else if screen.takes_note {
        views.push(note::open_button(controls));
    }
    if screen.takes_messages() {
        views.push(send_button(controls));
    }
    let enter_presses = screen.enter_presses && !has_textarea(&screen) && !screen.takes_messages();
    for LabelledButton { button: offered, label } in labelled {
        let text = label.as_ref().unwrap_or(&offered.label);
        // If it grew, a yes would come under a pointer that rests on the no beside it.
        let in_first_room =
            |text| view! { <span class="relabelled" data-first=offered.label.clone()><span>{text}</span></span> };
        let face = ButtonFace {
            label: if text.len() > offered.label.len() {
                in_first_room(wording.view(text)).into_any()
            } else {
                wording.view(text)
            },
            variant: offered.variant,
            key: key_of(&offered, enter_presses),
            enabled: label.is_some(),
        };
        views.push(button(controls, Target::Button(offered.id), face));
    }
    if has_previous_page {
        let face = ButtonFace {
            label: controls.dialog.words().previous_page.into_any(),
            variant: Variant::Outline,
            key: None,
            enabled: true,
        };
        views.insert(views.len().saturating_sub(1), button(controls, Target::PreviousPage, face));
    }
    row(None, views)
}

/// It stands where the button that opens the note did, far from those that end the dialog.
fn send_button(controls: Controls) -> AnyView {
    let dialog = controls.dialog;
    let state = Memo::new(move |_| note::is_open(dialog).then(|| dialog.with_draft(Draft::has_note)));
    let face = move |enabled| ButtonFace {
        label: dialog.words().send.into_any(),
        variant: Variant::Secondary,
        key: Some("↵".to_owned()),
        enabled,
    };
    dom::live(move || state.get().map(|enabled| button(controls, Target::Send, face(enabled))))
}

/// The one button of a row that is shut.
pub fn row_button(controls: Controls) -> AnyView {
    let offered = Memo::new(move |_| controls.dialog.screen.read().row_button().cloned());
    dom::live(move || {
        offered.get().map(|Button { id, label, .. }| {
            let face = ButtonFace { label: label.into_any(), variant: Variant::Outline, key: None, enabled: true };
            button(controls, Target::Button(id), face)
        })
    })
}

fn question(tone: &'static str, text: AnyView, buttons: Vec<AnyView>) -> AnyView {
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

fn button(controls: Controls, target: Target, ButtonFace { label, variant, key, enabled }: ButtonFace) -> AnyView {
    let name = StoredValue::new(input::name_of(&target));
    let is_this = move |id: &Option<String>| id.as_ref() == Some(&name.read_value());
    let needs_host = matches!(target, Target::Button(_) | Target::Send | Target::Discard);
    view! {
        <button
            class="button"
            data-variant=variant_name(variant)
            data-answers=name.get_value()
            data-chosen=move || is_this(&controls.appearance.read().chosen)
            data-pressed=move || is_this(&controls.appearance.read().pressed)
            aria-disabled=move || (!enabled || (needs_host && !controls.dialog.is_ready())).then_some("true")
            on:click=move |click| controls.click(target.clone(), &click)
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

fn edit_button(controls: Controls) -> AnyView {
    let words = controls.dialog.words();
    let toggle = move |click: MouseEvent| match untrack(|| controls.is_editing()) {
        _ if dom::is_repeat(&click) => {}
        true => controls.undo_edits(),
        false => controls.edit(),
    };
    let label = move || {
        if controls.is_editing() {
            words.undo_edits.into_any()
        } else {
            view! { {words.edit}<kbd aria-hidden="true">"E"</kbd> }.into_any()
        }
    };
    view! { <button class="button edit" data-variant="ghost" on:click=toggle>{dom::live(label)}</button> }.into_any()
}
