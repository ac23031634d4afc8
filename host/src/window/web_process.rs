//! What the windows that share a web process know of it.

use std::cell::Cell;

use shared::protocol::window::WindowId;

/// WebKit keeps up to 1 MiB of each closed page until its web process ends, which an open window puts off.
const MOST_WINDOWS: u32 = 20;

#[derive(Default)]
pub struct WebProcess {
    /// With those that have closed.
    windows_served: Cell<u32>,
    start: Cell<Start>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Start {
    #[default]
    NotYet,
    Loading(WindowId),
    Done,
}

impl WebProcess {
    pub fn add_window(&self) {
        self.windows_served.update(|count| count + 1);
    }

    pub fn has_room(&self) -> bool {
        self.windows_served.get() < MOST_WINDOWS
    }

    /// Whether this window may load its page now. When a second page loads while the process is still starting,
    /// WebKitGTK now and then ends the process, and reports nothing.
    pub fn lets_load(&self, window: WindowId) -> bool {
        self.start.update(|start| if start == Start::NotYet { Start::Loading(window) } else { start });
        [Start::Done, Start::Loading(window)].contains(&self.start.get())
    }

    pub fn on_page_running(&self) {
        self.start.set(Start::Done);
    }

    pub fn on_closed(&self, window: WindowId) {
        self.start.update(|start| if start == Start::Loading(window) { Start::NotYet } else { start });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_page_loads_at_a_time_until_one_runs() {
        let (process, [first, second, third]) = (WebProcess::default(), [1, 2, 3].map(WindowId));
        assert_eq!([first, second].map(|window| process.lets_load(window)), [true, false]);
        process.on_closed(first);
        assert_eq!([second, third].map(|window| process.lets_load(window)), [true, false]);
        process.on_page_running();
        assert!(process.lets_load(third));
    }
}
