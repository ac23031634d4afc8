//! What is left to do for a page that cannot go on.

use leptos::prelude::*;
use shared::protocol::window::PageToWindow;

use super::look::browser_language;
use super::native_window;

/// A window is opened again. In a browser, the person is asked to reload.
pub fn report(cause: &str) {
    web_sys::console::error_1(&cause.into());
    native_window::send(&PageToWindow::Crashed(format!("its page failed: {cause}")));
    if let Some(body) = document().body() {
        body.set_class_name("fatal");
        body.set_text_content(Some(browser_language().words().crashed));
    }
}
