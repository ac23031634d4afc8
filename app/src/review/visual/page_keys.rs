//! A page can take the keys and give them back by itself. Neither may cost the person a word, or say yes for them.

use leptos::ev;
use leptos::html::Iframe;
use leptos::prelude::*;
use shared::answering::Event;
use web_sys::HtmlElement;

use crate::dom;
use crate::state::Controls;

pub fn keep_keys_from_page(controls: Controls, frame: NodeRef<Iframe>, is_pointing: Signal<bool>) {
    let page_has_keys = move || frame.try_get_untracked().flatten().is_some_and(|frame| dom::has_focus(&frame));
    let (last_focused, was_in_page) = (StoredValue::new_local(None::<HtmlElement>), StoredValue::new(false));
    dom::on_window(ev::focusin, move |focus| {
        if !page_has_keys() {
            last_focused.set_value(Some(event_target(&focus)));
        }
    });
    dom::on_window(ev::blur, move |_| {
        // The active element changes only after this event.
        let check = move || {
            if page_has_keys() {
                was_in_page.set_value(true);
                if is_pointing.get_untracked() {
                    last_focused.get_value().inspect(|element| _ = element.focus());
                }
            }
        };
        set_timeout(check, std::time::Duration::ZERO);
    });
    dom::on_window(ev::focus, move |_| {
        if std::mem::take(&mut *was_in_page.write_value()) {
            controls.send(Event::Inherited);
        }
    });
}
