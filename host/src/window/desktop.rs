//! All the open windows, and what each message does to them.

use std::collections::BTreeMap;
use std::time::Duration;

use shared::protocol::window::{FromWindow, OpenWindow, PageToWindow, Position, ToWindow, UNCOVERED_EVENT, WindowId};
use tao::event::WindowEvent;
use tao::event_loop::EventLoopWindowTarget;

use crate::geometry::{Occupied, Size};
use crate::host_pipe::report;
use crate::live;
use crate::message::{Message, Sender};
use crate::native_window::NativeWindow;
use crate::platform::Engine;

/// After this long a live window shows whatever its page is doing, so that the person can close it.
const LIVE_SIZE_TIMEOUT: Duration = Duration::from_secs(2);

pub struct Desktop {
    windows: BTreeMap<WindowId, NativeWindow>,
    engine: Engine,
    sender: Sender,
}

impl Desktop {
    pub fn new(engine: Engine, sender: Sender) -> Self {
        Self { windows: BTreeMap::new(), engine, sender }
    }

    pub fn handle_message(&mut self, message: Message, target: &EventLoopWindowTarget<Message>) {
        match message {
            Message::FromHost(ToWindow::Open(order)) => self.open(&order, target),
            Message::FromHost(ToWindow::Assign { window, position, focus }) => self.assign(window, position, focus),
            Message::FromHost(ToWindow::Close(id)) => self.close(id),
            Message::FromPage(id, request) => self.handle_page_request(id, request),
            Message::SizeOverdue(id) => {
                if self.windows.get(&id).is_some_and(|window| !window.is_shown()) {
                    self.change(id, |window, others| window.fit(live::FALLBACK_SIZE, others));
                }
            }
            Message::RunScript(id, script) => {
                if let Some(window) = self.windows.get(&id) {
                    window.run_script(&script);
                }
            }
        }
    }

    pub fn handle_window_event(&self, system_id: tao::window::WindowId, event: &WindowEvent<'_>) {
        let Some((id, window)) = self.windows.iter().find(|(_, open)| open.window.id() == system_id) else { return };
        match event {
            // The window stays until the host closes it, which it does once the dismissal is on record.
            WindowEvent::CloseRequested => report(&FromWindow::Dismissed(*id)),
            WindowEvent::Moved(_) | WindowEvent::Resized(_) => live::restore_pass_through(window),
            _ => {}
        }
    }

    fn open(&mut self, order: &OpenWindow, target: &EventLoopWindowTarget<Message>) {
        let id = order.window;
        if matches!(order.position, Some(Position::Live(_))) {
            let sender = self.sender.clone();
            std::thread::spawn(move || {
                std::thread::sleep(LIVE_SIZE_TIMEOUT);
                sender.send(Message::SizeOverdue(id));
            });
        }
        let sibling =
            if order.shares_process { self.windows.values().rfind(|window| window.can_share_process()) } else { None };
        match NativeWindow::open(order, target, &mut self.engine, sibling, &self.sender) {
            Ok(window) => {
                self.windows.insert(id, window);
            }
            Err(error) => report(&FromWindow::Failed(id, format!("its window did not open: {error}"))),
        }
    }

    fn assign(&mut self, id: WindowId, position: Position, focus: bool) {
        let Some(window) = self.windows.get_mut(&id) else {
            report(&FromWindow::Failed(id, "its window was lost".to_owned()));
            return;
        };
        window.assign(position, focus);
        if let Some(request) = window.early_fit.take() {
            self.handle_page_request(id, request);
        }
    }

    fn close(&mut self, id: WindowId) {
        let Some(closing) = self.windows.remove(&id) else { return };
        // The other dialogs are told before the window goes, and so before any click that falls through to them.
        for dialog in self.windows.values().filter(|window| !window.is_live()) {
            dialog.dispatch_event(UNCOVERED_EVENT);
        }
        drop(closing);
    }

    fn handle_page_request(&mut self, id: WindowId, request: PageToWindow) {
        let Some(window) = self.windows.get_mut(&id) else { return };
        match request {
            // A live window and a dialog each make only their own kind of request.
            PageToWindow::Fit { .. } | PageToWindow::Guard { .. } if window.is_live() => {}
            PageToWindow::Live(_) if !window.is_live() => {}

            PageToWindow::Fit { .. } if window.is_spare() => window.early_fit = Some(request),
            PageToWindow::Fit { title, width, height, background } => {
                window.set_title(&title);
                window.set_background(background);
                self.change(id, |window, others| window.fit(Size::new(width.into(), height.into()), others));
            }
            PageToWindow::Guard { takes_keys, takes_clicks } => window.publish_guard(takes_keys, takes_clicks),
            PageToWindow::Live(request) => self.change(id, |window, others| live::apply(window, request, others)),
            PageToWindow::Crashed(cause) => {
                // The window closes at once, so that no new one shares its dead web process.
                self.close(id);
                report(&FromWindow::Failed(id, cause));
            }
        }
    }

    /// Changes a window, given the room that the others take. If that shows it, the host is told.
    fn change(&mut self, id: WindowId, change: impl FnOnce(&mut NativeWindow, &[Occupied])) {
        let others = self.windows.iter().filter(|(other, _)| **other != id);
        let occupied: Vec<Occupied> = others.filter_map(|(_, window)| window.occupied()).collect();
        let Some(window) = self.windows.get_mut(&id) else { return };
        let was_shown = window.is_shown();
        change(window, &occupied);
        if window.is_shown() && !was_shown {
            report(&FromWindow::Shown(id));
        }
    }
}
