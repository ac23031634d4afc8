//! A spare window draws a sample once, unseen, so that its first dialog finds the code compiled and the fonts loaded.

use std::sync::Arc;
use std::time::Duration;

use leptos::prelude::*;
use shared::protocol::page::ShownDialog;
use shared::screen::Screen;

use crate::dom::look::Look;
use crate::frame::{FrameOptions, frame};
use crate::state::{DialogState, Sender};

pub fn warm_up(screen: Arc<Screen>, look: Look) {
    let Some(body) = document().body() else { return };
    let drawn = leptos::mount::mount_to(body, move || {
        provide_context(look);
        let nowhere = Sender { send: Callback::new(|_| true), connected: true.into() };
        frame(DialogState::new(ShownDialog::unasked(screen), nowhere), FrameOptions::in_browser())
    });
    // Once its effects have laid it out.
    set_timeout(move || drop(drawn), Duration::ZERO);
}
