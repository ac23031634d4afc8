//! Later and Quiet, and the keys that lead from one dialog to another.

use leptos::ev;
use leptos::prelude::*;
use shared::answer::Deferral;
use shared::protocol::page::{LATER_MINUTES, QUIET_MINUTES, ToHost};
use shared::words::{Words, fill};
use web_sys::MouseEvent;

use super::state::Inbox;
use crate::dom;
use crate::dom::icon::{self, icon};
use crate::state::DialogState;

fn can_put_off(dialog: DialogState) -> bool {
    dialog.manner().asks()
        && dialog.is_ready()
        && !dialog.holds_secret()
        && dialog.status.read().deferred != Some(Deferral::Later)
}

pub fn listen_to_keys(inbox: Inbox) {
    dom::on_window(ev::keydown, move |event| {
        match event.key().as_str() {
            _ if !event.alt_key() || event.ctrl_key() || event.shift_key() || event.repeat() => return,
            // There it opens the menu.
            "ArrowDown" | "ArrowUp" if dom::is(&event_target(&event), "select") => return,
            "ArrowDown" => inbox.step(1),
            "ArrowUp" => inbox.step(-1),
            // A Mac's Option and L types the second.
            "l" | "¬" => match untrack(|| inbox.in_front().filter(|dialog| can_put_off(*dialog))) {
                Some(dialog) => inbox.put_off(dialog),
                None => return,
            },
            _ => return,
        }
        event.prevent_default();
    });
}

/// For a dialog's first line. An inbox has Quiet in its own head.
pub fn tools(inbox: Inbox, dialog: DialogState) -> AnyView {
    let words = dialog.words();
    let put_off = move |click: MouseEvent| {
        if !dom::is_repeat(&click) && untrack(|| can_put_off(dialog)) {
            inbox.put_off(dialog);
        }
    };
    view! {
        <button class="quiet later" title=fill(words.later_hint, LATER_MINUTES) disabled=move || !can_put_off(dialog) on:click=put_off>
            {words.later}
        </button>
        {dom::live(move || (!inbox.mode.get().is_inbox).then(|| quiet_button(inbox, words)))}
    }
    .into_any()
}

pub fn quiet_button(inbox: Inbox, words: &'static Words) -> AnyView {
    let is_quiet = move || inbox.mode.get().is_quiet;
    let toggle = move |click: MouseEvent| {
        if !dom::is_repeat(&click) {
            inbox.store.send(&ToHost::Quiet(!untrack(is_quiet)));
        }
    };
    view! {
        <button class="quiet hush" title=fill(words.quiet_hint, QUIET_MINUTES) data-on=is_quiet on:click=toggle>
            {icon(icon::MOON)}
            {dom::live(move || if is_quiet() { words.end_quiet } else { words.quiet })}
        </button>
    }
    .into_any()
}
