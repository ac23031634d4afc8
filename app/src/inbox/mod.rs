//! All that waits, and the history, beside the dialog that is selected: in a browser, and with less in a window.

mod address;
mod alerts;
mod browsers;
mod deferring;
mod list;
mod pairing;
mod past;
mod rules;
mod stage;
mod state;
mod strip;
mod sync;
mod warm_up;
pub mod window;

use leptos::prelude::*;

use self::state::Inbox;
use crate::dom;
use crate::dom::icon::{self, icon};
use crate::frame::frame;
use crate::state::Connection;

pub fn page() -> AnyView {
    let inbox = Inbox::new();
    sync::start(inbox);
    let code_was_tried = pairing::connect(inbox.store);
    let is_unpaired = Memo::new(move |_| inbox.store.connection.get() == Connection::Unpaired);
    dom::live(move || {
        if is_unpaired.get() { pairing::form(inbox.store, code_was_tried, inbox.words()) } else { paired_page(inbox) }
    })
}

fn paired_page(inbox: Inbox) -> AnyView {
    let words = inbox.words();
    let on_mouse_down = move |event| {
        if !dom::is_repeat(&event) {
            inbox.keep_past_in_front();
        }
    };
    view! {
        <div class="inbox" data-selected=move || inbox.selected.read().is_some() || inbox.page.read().is_some()>
            {list::side(inbox, words)}
            <main class="stage" on:wheel=move |_| inbox.keep_past_in_front() on:mousedown=on_mouse_down>
                <button class="quiet back" on:click=move |_| inbox.visit(address::LIST)>
                    {icon(icon::LEFT)}
                    {words.inbox}
                    {list::count(inbox)}
                </button>
                {stage::stage(inbox, Callback::new(move |dialog| frame(dialog, stage::frame_options(inbox, dialog))))}
            </main>
        </div>
    }
    .into_any()
}
