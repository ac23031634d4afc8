//! Reports the keys, the pointer, the focus and the dialog's own changes to its controls.

use leptos::ev;
use leptos::prelude::*;
use shared::answering::{Arrow, Event, Focus, Key, KeyPress, Millis, STILL, Target};
use shared::protocol::window::{
    COVERED_EVENT, HANDED_OVER_EVENT, INHERITED_EVENT, MOVED_EVENT, REPLACES_EVENT, ROLLED_UP_EVENT, TAKEN_EVENT,
    UNCOVERED_EVENT, UNROLLED_EVENT,
};
use shared::screen::Manner;
use web_sys::{Element, KeyboardEvent};

use super::scrolling;
use crate::dom::{self, native_window};
use crate::state::{Controls, FINDER};

/// The `data-answers` of our own buttons. No caller's id starts with `__`.
const BUILT_IN: [(&str, Target); 5] = [
    ("__send", Target::Send),
    ("__previous", Target::PreviousPage),
    ("__back", Target::Back),
    ("__discard", Target::Discard),
    ("__dismiss", Target::Dismiss),
];

/// The first that matches counts.
const FOCUSES: [(&str, Focus); 9] = [
    (FINDER, Focus::Finder),
    (".note textarea", Focus::Note),
    (".comment textarea", Focus::Comment),
    (".finder", Focus::Search),
    (".feedback input", Focus::Feedback),
    ("textarea, .filter", Focus::Area),
    ("button, a, summary, [type=file]", Focus::Link),
    ("[type=checkbox], [type=radio], [type=range]", Focus::Control),
    ("input", Focus::Line),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrival {
    /// The person has asked for this very dialog.
    Chosen,
    New,
    /// It follows one that the person has just ended.
    Next,
    /// It asks for consent, and follows a question that they have just answered.
    AfterQuestion,
    /// It follows one that has ended by itself, whose keys it finds.
    Unchosen,
}

/// How a dialog stands in its page.
#[derive(Clone, Copy)]
pub struct Presence {
    /// The guard counts from when this is true.
    pub on_screen: Signal<bool>,
    /// It is the page's one dialog, so it takes the focus, and keys that are aimed at nothing.
    pub alone: Signal<bool>,
    pub arrival: Arrival,
    /// If it ends by itself, its notice stays at least this long.
    pub shortest_notice: Millis,
    /// Another dialog would take its place.
    pub is_followed: Signal<bool>,
}

pub fn name_of(target: &Target) -> String {
    match target {
        Target::Button(id) => id.clone(),
        other => BUILT_IN.iter().find(|(_, known)| known == other).map_or("", |(name, _)| name).to_owned(),
    }
}

pub fn listen(controls: Controls, presence: Presence) {
    let on = move |event: Event| _ = controls.send(event);
    // By its path, since an earlier handler may have removed its target.
    let is_ours = move |event: &web_sys::Event| {
        controls.root.get_untracked().is_some_and(|root| event.composed_path().includes(&root, 0))
            || (presence.alone.get_untracked() && dom::is(&event_target(event), "body, html"))
    };
    let is_consent = controls.dialog.manner() == Manner::Consent;
    dom::on_window(ev::focus, move |_| {
        on(Event::Focus);
        // A browser does not tell why it has the focus.
        if is_consent && !native_window::is_present() {
            on(Event::HandedOver);
        }
    });
    dom::on_window(ev::change, move |event| {
        if is_consent && event.is_trusted() && dom::is(&event_target(&event), "select") {
            on(Event::Shifted);
        }
    });
    dom::on_window(ev::blur, move |_| on(Event::Blur));
    dom::on_window(ev::mousedown, move |_| on(Event::PointerDown));
    for (name, event) in [
        (COVERED_EVENT, Event::Covered),
        (UNCOVERED_EVENT, Event::Uncovered),
        (ROLLED_UP_EVENT, Event::Hidden(true)),
        (UNROLLED_EVENT, Event::Hidden(false)),
        (HANDED_OVER_EVENT, Event::HandedOver),
        (INHERITED_EVENT, Event::Inherited),
        (TAKEN_EVENT, Event::Taken),
        (REPLACES_EVENT, Event::Replaces),
        (MOVED_EVENT, Event::Shifted),
    ] {
        dom::on_window(ev::Custom::<web_sys::Event>::new(name), move |_| on(event.clone()));
    }
    for name in ["mousemove", "wheel"] {
        dom::on_window(ev::Custom::<web_sys::Event>::new(name), move |_| {
            if controls.dialog.has_ended() {
                on(Event::PointerMove);
            }
        });
    }
    dom::on_window(ev::keydown, move |event| {
        if !is_ours(&event) {
            return;
        }
        let mut press = key_press(&event);
        let has_scrolled = scrolling::by_key(controls, &event, &mut press);
        if controls.send(Event::KeyDown(press)) || has_scrolled {
            event.prevent_default();
        }
    });
    dom::on_window(ev::keyup, move |event| {
        on(Event::KeyUp(event.code()));
        // Some engines click a button as Space comes up, whatever became of its going down.
        if event.key() == " " && dom::is(&event_target(&event), "[data-answers]") {
            event.prevent_default();
        }
    });
    dom::on_window(ev::paste, move |event| {
        let target = event_target(&event);
        let text = event.clipboard_data().and_then(|data| data.get_data("text/plain").ok()).unwrap_or_default();
        let is_free = !event.default_prevented() && !dom::is(&target, "textarea, input.control");
        if is_free && !text.is_empty() && is_ours(&event) && controls.send(Event::Paste(text)) {
            event.prevent_default();
        }
    });
    follow_dialog(controls, presence);
}

/// At once, so that no key gets in between a change and the guard's restart.
fn follow_dialog(controls: Controls, presence: Presence) {
    let dialog = controls.dialog;
    let at_once = |run: Box<dyn Fn() + Send + Sync>| _ = StoredValue::new(ImmediateEffect::new(run));
    at_once(Box::new(move || {
        if presence.on_screen.get() {
            controls.send(Event::Shown { chosen: presence.arrival == Arrival::Chosen });
            match presence.arrival {
                Arrival::Next => _ = controls.send(Event::HandedOver),
                Arrival::AfterQuestion => _ = controls.send(Event::FollowsQuestion),
                Arrival::Unchosen if has_focus() => _ = controls.send(Event::Inherited),
                Arrival::Unchosen | Arrival::Chosen | Arrival::New => {}
            }
            if !matches!(presence.arrival, Arrival::Chosen | Arrival::New) {
                controls.send(Event::Replaces);
            }
            if has_focus() {
                controls.send(Event::Focus);
            }
        }
    }));
    at_once(Box::new(move || {
        dialog.revision.track();
        controls.send(Event::Changed);
    }));
    at_once(Box::new(move || {
        let is_closing = dialog.status.read().closing;
        controls.send(Event::Closing(is_closing));
    }));
    at_once(Box::new(move || {
        if dialog.ending.get().is_some() {
            // Whoever is reading it, or aiming at its button, gives no sign of that.
            let is_in_use = has_focus() || document().body().is_some_and(|body| dom::is(&body, ":hover"));
            let at_least = match dialog.manner().asks() {
                true if is_in_use && presence.is_followed.get_untracked() => STILL,
                true => presence.shortest_notice,
                false => 0,
            };
            controls.send(Event::Ended { at_least });
        }
    }));
}

fn has_focus() -> bool {
    document().has_focus().unwrap_or(false)
}

fn key_press(event: &KeyboardEvent) -> KeyPress {
    KeyPress {
        key: key_of(event),
        code: event.code(),
        focus: focus_of(&event_target(event)),
        with_shift: event.shift_key(),
        with_command: event.ctrl_key() || event.meta_key(),
        is_repeat: event.repeat(),
    }
}

fn key_of(event: &KeyboardEvent) -> Key {
    let name = event.key();
    if dom::is_composing(event) {
        return Key::Other;
    }
    if let Ok(letter) = name.parse::<char>() {
        // With AltGr, which Windows reports as Ctrl and Alt, and with a Mac's Option, a key types something else.
        let is_chord = if event.alt_key() { letter.is_ascii_alphanumeric() } else { event.ctrl_key() };
        return if is_chord || event.meta_key() { Key::Other } else { Key::Text(letter) };
    }
    match name.as_str() {
        "Shift" | "Control" | "Alt" | "AltGraph" | "Meta" | "Super" | "CapsLock" => Key::Modifier,
        _ if event.alt_key() => Key::Other,
        "Enter" => Key::Enter,
        "Escape" => Key::Escape,
        "Backspace" => Key::Backspace,
        "Tab" => Key::Tab,
        "ArrowUp" => Key::Arrow(Arrow::Up),
        "ArrowDown" => Key::Arrow(Arrow::Down),
        "ArrowLeft" => Key::Arrow(Arrow::Left),
        "ArrowRight" => Key::Arrow(Arrow::Right),
        _ => Key::Other,
    }
}

fn focus_of(element: &Element) -> Focus {
    if let Some(name) = element.get_attribute("data-answers") {
        let built_in = BUILT_IN.into_iter().find(|(known, _)| *known == name);
        return Focus::Button(built_in.map_or(Target::Button(name), |(_, target)| target));
    }
    if let Some(index) = dom::number_attribute(element, "data-index") {
        return Focus::Option(index);
    }
    if dom::is(element, "select") {
        return Focus::Menu(element.get_attribute("name").unwrap_or_default());
    }
    FOCUSES.into_iter().find(|(selector, _)| dom::is(element, selector)).map_or(Focus::Body, |(_, focus)| focus)
}
