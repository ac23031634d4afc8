//! How other threads and the webviews' callbacks reach the event loop, which alone may touch the windows.

use shared::protocol::window::{PageToWindow, ToWindow, WindowId};
use tao::event_loop::{EventLoop, EventLoopProxy};

pub enum Message {
    FromHost(ToWindow),
    /// The host's pipe has closed.
    HostGone,
    /// The pages have had their time to say that they stay.
    KeepOverdue,
    FromPage(WindowId, PageToWindow),
    /// A live window's page has had its time to give a size.
    SizeOverdue(WindowId),
    /// Whether only its title bar shows.
    RolledUp(WindowId, bool),
    /// The window that had the focus has gone. A dialog may have been another window program's.
    FocusVacated {
        was_dialog: bool,
    },
    /// JavaScript to run in a dialog's page.
    RunScript(WindowId, String),
}

#[derive(Clone)]
pub struct Sender(EventLoopProxy<Message>);

impl Sender {
    pub fn new(event_loop: &EventLoop<Message>) -> Self {
        Self(event_loop.create_proxy())
    }

    pub fn send(&self, message: Message) {
        // Sending fails only once the event loop has ended, and the program ends with it.
        let _ = self.0.send_event(message);
    }
}
