//! The page in one of our own windows: one dialog, and the window fitted to it.

use leptos::ev::Custom;
use leptos::prelude::*;
use shared::protocol::page::{ToHost, ToPage};
use shared::protocol::window::{SHOWN_EVENT, Wish};
use wasm_bindgen::JsCast;

use super::frame::{self, Setting};
use super::look::Look;
use super::sheet::Sheet;
use super::store::{Connection, Store};
use super::{dom, look};

/// Tells the window program, if this page is in a window.
pub fn wish(wish: &Wish) {
    let Some(ipc) = dom::property(&window(), "ipc") else { return };
    let post = dom::property(&ipc, "postMessage").and_then(|post| post.dyn_into::<js_sys::Function>().ok());
    if let (Some(post), Ok(text)) = (post, serde_json::to_string(wish)) {
        let _ = post.call1(&ipc, &text.into());
    }
}

pub fn page() -> AnyView {
    let (store, look) = (Store::new(), expect_context::<Look>());
    store.listen(move |message| {
        if let ToPage::Show(view) = message {
            look::set_on_root("lang", view.screen.language.tag());
            if look.theme.get_untracked() != view.theme {
                look.theme.set(view.theme);
            }
        }
    });
    store.connect(ToHost::Hello { secret: location().hash().unwrap_or_default().trim_start_matches('#').to_owned() });

    // After a reload the window is on screen already, and says so again in reply to the first wish.
    let shown = RwSignal::new(false);
    dom::on_window(Custom::<web_sys::Event>::new(SHOWN_EVENT), move |_| {
        if !shown.get_untracked() {
            shown.set(true);
        }
    });
    // The browser's own menu offers Back and Reload, which mean nothing here.
    dom::on_window(leptos::ev::contextmenu, |event| {
        let on_text = dom::is(&event_target(&event), "input, textarea")
            || window().get_selection().ok().flatten().is_some_and(|own| !own.is_collapsed());
        if !on_text {
            event.prevent_default();
        }
    });

    // What comes before the host's welcome is a rehearsal. The real dialog is kept to the last, so that the window
    // does not blank before it closes.
    let sheet = Memo::new_with_compare(
        move |before: Option<&Option<(Sheet, bool)>>| {
            let is_real = store.connection.get_untracked() == Connection::Connected;
            let first = store.sheets.with(|sheets| sheets.first().map(|sheet| (*sheet, is_real)));
            before.copied().flatten().filter(|(_, was_real)| *was_real).or(first)
        },
        |before, _| !matches!(before, Some(Some((_, true)))),
    );
    let dialog = move || {
        let (sheet, is_real) = sheet.get()?;
        let last = StoredValue::new(None);
        let on_height = Callback::new(move |height: u32| {
            let screen = sheet.screen.get_untracked();
            let background =
                document().body().and_then(|body| dom::rgb(&dom::style(&body, "--surface"))).unwrap_or([255; 3]);
            let fit = Some(Wish::Fit {
                title: shared::reveal::one_line(&screen.title, 120),
                width: screen.width,
                height,
                background,
            });
            if is_real && last.with_value(|last| *last != fit) {
                fit.iter().for_each(wish);
                last.set_value(fit);
            }
        });
        Some(untrack(|| {
            frame::frame(
                sheet,
                Setting { shown: shown.into(), alone: true, on_height: Some(on_height), epilogue: None },
            )
        }))
    };
    view! { <main class="window" data-shown=shown>{dialog}</main> }.into_any()
}
