//! The four rules of answering, in a real browser and in real windows.

mod chosen;
mod seen;
mod sent;
mod typing;
mod windows;

use crate::support::*;

fn bash(command: &str) -> Value {
    json!({"type": "permission", "tool": "Bash", "input": {"command": command}, "session": "s"})
}

/// What the note or the feedback shows, once its field has the focus.
#[track_caller]
fn note(browser: &Browser) -> Value {
    browser.find(":is(.note textarea, .feedback input):focus");
    browser.each(".note textarea, .feedback input", "element.value")[0].clone()
}

fn inbox() -> (Machine, Browser) {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    (machine, browser)
}
