//! The page in one of our own windows: one dialog, and the window fitted to it.

use leptos::ev;
use leptos::prelude::*;
use shared::answering::Appearance;
use shared::protocol::page::{ToHost, ToPage};
use shared::protocol::window::{ORPHANED_EVENT, PageToWindow, SHOWN_EVENT};
use shared::reveal::one_line;
use web_sys::{Event, MouseEvent};

use crate::dom::look::Look;
use crate::dom::{self, native_window};
use crate::frame::{Arrival, FrameOptions, Presence, frame};
use crate::state::{DialogState, Ending, Store};

const TITLE_CHARACTERS: usize = 120;
const WHITE: [u8; 3] = [255; 3];

pub fn page() -> AnyView {
    let store = Store::new();
    let look = Look::current();
    store.listen(move |message| {
        if let ToPage::Show(shown) = message {
            dom::set_on_root("lang", shown.screen.language.tag());
            dom::set_if_changed(look.theme, shown.theme);
        }
    });
    let secret = location().hash().unwrap_or_default().trim_start_matches('#').to_owned();
    store.connect(ToHost::Hello { secret });

    // After a reload the window is on screen already, and says so again in reply to the first `Fit`.
    let on_screen = RwSignal::new(false);
    dom::on_window(ev::Custom::<Event>::new(SHOWN_EVENT), move |_| dom::set_if_changed(on_screen, true));
    dom::on_window(ev::mousedown, |_| native_window::send(&PageToWindow::Raised));
    dom::on_window(ev::contextmenu, allow_menu_only_on_text);

    // The dialog stays once it has come, so that the window does not blank before it closes.
    let has_come = Memo::new(move |before| before == Some(&true) || !store.dialogs.read().is_empty());
    let dialog = move || {
        let first = if has_come.get() { store.dialogs.read_untracked().first().copied() } else { None };
        first.map(|dialog| untrack(|| fitted_frame(store, dialog, on_screen.into())))
    };
    view! { <main class="window" data-shown=on_screen>{dom::live(dialog)}</main> }.into_any()
}

/// The browser's own menu offers Back and Reload, which mean nothing here.
fn allow_menu_only_on_text(event: MouseEvent) {
    let is_on_text = dom::is(&event_target(&event), "input, textarea") || dom::text_selection().is_some();
    if !is_on_text {
        event.prevent_default();
    }
}

fn fitted_frame(store: Store, dialog: DialogState, on_screen: Signal<bool>) -> AnyView {
    let last_fit = StoredValue::new(None);
    let on_height = Callback::new(move |height: u32| {
        let fit = fit(dialog, height);
        if last_fit.read_value().as_ref() != Some(&fit) {
            native_window::send(&fit);
            last_fit.set_value(Some(fit));
        }
    });
    dom::on_window(ev::Custom::<Event>::new(ORPHANED_EVENT), move |_| dialog.on_host_died());
    let is_writing = Memo::new(move |_| {
        (dialog.is_ready() || dialog.ending.read().is_some()) && dialog.with_context(|context| context.has_written())
    });
    dom::effect(move || native_window::send(&PageToWindow::Writing(is_writing.get())));
    let on_dismiss = Callback::new(move |()| {
        if dialog.ending.get_untracked() == Some(Ending::HostDied) {
            native_window::send(&PageToWindow::Leave);
        } else {
            store.send(&ToHost::Dismiss { id: dialog.id.get_value() });
        }
    });
    let options = FrameOptions {
        presence: Presence { on_screen, alone: true, arrival: Arrival::New, shortest_notice: 0 },
        on_dismiss,
        on_height: Some(on_height),
        on_appearance: Some(report_guard),
        outcome: None,
    };
    frame(dialog, options)
}

fn fit(dialog: DialogState, height: u32) -> PageToWindow {
    let screen = dialog.screen.get_untracked();
    let background = document().body().and_then(|body| dom::rgb(&dom::style(&body, "--surface")));
    PageToWindow::Fit {
        title: one_line(&screen.title, TITLE_CHARACTERS),
        width: screen.width,
        height,
        background: background.unwrap_or(WHITE),
    }
}

fn report_guard(&Appearance { takes_keys, takes_clicks, .. }: &Appearance) {
    native_window::send(&PageToWindow::Guard { takes_keys, takes_clicks });
}
