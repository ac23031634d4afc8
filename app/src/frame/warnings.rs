//! The warnings of a request for consent. They stay in view while the body scrolls.

use leptos::prelude::*;
use shared::node::Level;
use shared::screen::{Button, Manner};

use crate::dom;
use crate::parts::{Wording, alert_box};
use crate::state::DialogState;

pub fn warnings(dialog: DialogState) -> AnyView {
    if dialog.manner() != Manner::Consent {
        return ().into_any();
    }
    let wording = Wording::current();
    let words = dialog.words();
    let is_stale = Memo::new(move |_| dialog.status.read().stale);
    dom::live(move || {
        let screen = dialog.screen.get();
        let mut alerts = Vec::new();
        if is_stale.get() {
            let goes_back = screen.buttons.iter().any(Button::is_bare_consent).then_some((" ", words.stale_goes_back));
            alerts.push(alert_box(Level::Error, (words.stale, goes_back).into_any(), words));
        }
        if screen.hides_something() {
            alerts.push(alert_box(Level::Warning, words.hidden_characters.into_any(), words));
        }
        alerts.extend(screen.warnings.iter().map(|alert| alert_box(alert.level, wording.view(&alert.value), words)));
        (!alerts.is_empty()).then(|| view! { <div class="warnings" tabindex="0">{alerts}</div> })
    })
}
