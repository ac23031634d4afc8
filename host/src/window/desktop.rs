//! All the open windows, and what each message does to them.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use shared::protocol::window::{
    COVERED_EVENT, FromWindow, HANDED_OVER_EVENT, INHERITED_EVENT, ORPHANED_EVENT, OpenWindow, PageToWindow, Position,
    REPLACES_EVENT, ROLLED_UP_EVENT, TAKEN_EVENT, ToWindow, UNCOVERED_EVENT, UNROLLED_EVENT, WindowId,
};
use tao::event::WindowEvent;
use tao::event_loop::EventLoopWindowTarget;

use crate::geometry::{Occupied, Size};
use crate::host_pipe::report;
use crate::message::{Message, Sender};
use crate::native_window::NativeWindow;
use crate::platform::{self, Engine};
use crate::sound::Sound;
use crate::stacking::Stacking;
use crate::{capture, focus, live, rescue, zoom};

/// After this long a live window shows whatever its page is doing, so that the person can close it.
const LIVE_SIZE_TIMEOUT: Duration = Duration::from_secs(2);
/// A window that gets the focus this soon after another has closed got it from the system, not from the person.
const HANDED_OVER_WITHIN: Duration = Duration::from_millis(500);
/// One that shows this soon after may get a click that was meant for that.
const FOLLOWS_WITHIN: Duration = Duration::from_millis(1_500);

pub struct Desktop {
    windows: BTreeMap<WindowId, NativeWindow>,
    stacking: Stacking,
    /// When the last window that had the focus went.
    last_closed_at: Option<Instant>,
    /// The same for another program's.
    last_vacated_at: Option<Instant>,
    sound: Sound,
    has_host: bool,
    engine: Engine,
    sender: Sender,
}

impl Desktop {
    pub fn new(engine: Engine, sender: Sender) -> Self {
        let watcher = sender.clone();
        platform::watch_focus(move |was_dialog| watcher.send(Message::FocusVacated { was_dialog }));
        Self {
            windows: BTreeMap::new(),
            stacking: Stacking::default(),
            last_closed_at: None,
            last_vacated_at: None,
            sound: Sound::default(),
            has_host: true,
            engine,
            sender,
        }
    }

    pub fn handle_message(&mut self, message: Message, target: &EventLoopWindowTarget<Message>) {
        match message {
            Message::FromHost(ToWindow::Open(order)) => self.open(&order, target),
            Message::FromHost(ToWindow::Assign { window, position, focus, shares_process }) => {
                self.assign(window, position, focus, shares_process)
            }
            Message::FromHost(ToWindow::Call { window, sound }) => self.call(window, sound),
            Message::FromHost(ToWindow::Close(id)) => self.close(id),
            Message::HostGone => {
                self.has_host = false;
                self.close_all(|window| window.is_live() || !window.is_shown());
                for window in self.windows.values() {
                    window.dispatch_event(ORPHANED_EVENT);
                }
            }
            Message::KeepOverdue => self.close_all(|window| !window.is_kept),
            Message::FromPage(id, request) => self.handle_page_request(id, request),
            Message::SizeOverdue(id) => {
                if self.windows.get(&id).is_some_and(|window| !window.is_shown()) {
                    self.change(id, |window, others| window.fit(live::FALLBACK_SIZE, others));
                }
            }
            Message::RolledUp(id, is_rolled_up) => {
                if let Some(window) = self.windows.get(&id) {
                    window.dispatch_event(if is_rolled_up { ROLLED_UP_EVENT } else { UNROLLED_EVENT });
                }
            }
            Message::FocusVacated { .. } if is_recent(self.last_closed_at) => {}
            // This and the focus itself come by different ways, in either order.
            Message::FocusVacated { was_dialog } => {
                let moment = if was_dialog { &mut self.last_closed_at } else { &mut self.last_vacated_at };
                *moment = Some(Instant::now());
                self.tell_how_focus_came(self.windows.values().find(|window| window.window.is_focused()));
            }
            Message::RunScript(id, script) => {
                if let Some(window) = self.windows.get(&id) {
                    window.run_script(&script);
                }
            }
        }
        for (id, window) in &mut self.windows {
            if let Err(error) = window.load(*id) {
                report(&FromWindow::Failed(*id, format!("its page did not load: {error}")));
            }
        }
    }

    pub fn handle_window_event(&mut self, system_id: tao::window::WindowId, event: &WindowEvent<'_>) {
        let Some((&id, window)) = self.windows.iter_mut().find(|(_, open)| open.window.id() == system_id) else {
            return;
        };
        match event {
            WindowEvent::CloseRequested if !self.has_host => self.close(id),
            // The window stays until the host closes it, which it does once the dismissal is on record.
            WindowEvent::CloseRequested => {
                if let Some(front) = window.front_to_close() {
                    report(&FromWindow::Dismissed(id, front));
                }
            }
            WindowEvent::Moved(_) | WindowEvent::Resized(_) => {
                window.has_moved |= window.is_shown();
                if matches!(event, WindowEvent::Resized(_)) {
                    window.on_resized();
                } else {
                    window.on_moved();
                }
                live::restore_pass_through(window);
                self.tell_what_is_covered();
            }
            WindowEvent::Focused(true) => {
                platform::on_focus(&window.window);
                platform::raise(&window.window);
                self.tell_how_focus_came(self.windows.get(&id));
                self.raise(id);
            }
            _ => {}
        }
    }

    /// Tells a dialog if it may have the keys without the person's choosing it.
    fn tell_how_focus_came(&self, window: Option<&NativeWindow>) {
        let Some(dialog) = window.filter(|window| !window.is_live()) else { return };
        if is_recent(self.last_closed_at) || !platform::sees_other_programs() {
            dialog.dispatch_event(HANDED_OVER_EVENT);
        } else if is_recent(self.last_vacated_at) {
            dialog.dispatch_event(INHERITED_EVENT);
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

    fn assign(&mut self, id: WindowId, position: Position, focus: bool, shares_process: bool) {
        let Some(window) = self.windows.get_mut(&id) else {
            report(&FromWindow::Failed(id, "its window was lost".to_owned()));
            return;
        };
        window.assign(position, focus, shares_process);
        if let Some(request) = window.early_fit.take() {
            self.handle_page_request(id, request);
        }
    }

    fn call(&mut self, id: WindowId, sound: bool) {
        let Some(window) = self.windows.get_mut(&id) else { return };
        if !window.is_shown() {
            window.owes_sound |= sound;
        } else if !window.window.is_focused() {
            if platform::is_out_of_sight(&window.window) {
                platform::bring_back(&window.window);
            }
            if sound {
                self.sound.play();
            }
        }
    }

    fn close(&mut self, id: WindowId) {
        let Some(closing) = self.windows.remove(&id) else { return };
        if closing.window.is_focused() {
            self.last_closed_at = Some(Instant::now());
        }
        closing.process.on_closed(id);
        self.stacking.remove(id);
        self.tell_what_is_covered();
        drop(closing);
        if !self.has_host && self.windows.is_empty() {
            platform::exit();
        }
    }

    /// Once the host has gone.
    fn close_all(&mut self, should_close: fn(&NativeWindow) -> bool) {
        let ids: Vec<WindowId> =
            self.windows.iter().filter(|(_, window)| should_close(window)).map(|(id, _)| *id).collect();
        if ids.len() == self.windows.len() && !ids.iter().any(|id| self.windows[id].is_live()) {
            platform::exit();
        }
        for id in ids {
            self.close(id);
        }
    }

    fn raise(&mut self, id: WindowId) {
        self.stacking.raise(id);
        self.tell_what_is_covered();
    }

    fn tell_what_is_covered(&mut self) {
        for id in self.stacking.update(|id| self.windows.get(&id)?.area()) {
            if let Some(dialog) = self.windows.get(&id).filter(|window| !window.is_live()) {
                dialog.dispatch_event(if self.stacking.is_covered(id) { COVERED_EVENT } else { UNCOVERED_EVENT });
            }
        }
    }

    fn handle_page_request(&mut self, id: WindowId, request: PageToWindow) {
        let Some(window) = self.windows.get_mut(&id) else { return };
        if !matches!(request, PageToWindow::Crashed(_) | PageToWindow::Zoom(_)) {
            window.process.on_page_running();
        }
        match request {
            // A live window and a dialog each make only their own kind of request.
            PageToWindow::Fit { .. }
            | PageToWindow::Guard { .. }
            | PageToWindow::Writing(_)
            | PageToWindow::Capture(..)
            | PageToWindow::Keep(_)
            | PageToWindow::Leave
                if window.is_live() => {}
            PageToWindow::Live(_) if !window.is_live() => {}

            PageToWindow::Fit { .. } if window.is_spare() => window.early_fit = Some(request),
            PageToWindow::Fit { front, title, width, height, background } => {
                window.set_front(front);
                window.set_title(&title);
                window.set_background(background);
                self.change(id, |window, others| window.fit(Size::new(width.into(), height.into()), others));
            }
            PageToWindow::Guard { takes_keys, takes_clicks } => window.publish_guard(takes_keys, takes_clicks),
            PageToWindow::Live(request) => self.change(id, |window, others| live::apply(window, request, others)),
            PageToWindow::Writing(is_written_in) => window.is_written_in = is_written_in,
            PageToWindow::Zoom(steps) => {
                let factor = zoom::change(steps);
                for window in self.windows.values_mut() {
                    window.set_zoom(factor);
                }
            }
            PageToWindow::Capture(name, area) => capture::take(window, id, name, area, self.sender.clone()),
            // The webview has taken note, before the frame's first navigation.
            PageToWindow::Frames(_) => {}
            PageToWindow::Raised => self.raise(id),
            PageToWindow::Keep(_) | PageToWindow::Leave if self.has_host => {}
            PageToWindow::Keep(rescued) => {
                window.is_kept = true;
                if let Err(error) = rescue::keep(&rescued) {
                    eprintln!("what was typed into {} could not be kept: {error}", rescued.id);
                }
            }
            PageToWindow::Leave => self.close(id),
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
        let written_in = self
            .windows
            .iter()
            .find(|(_, window)| window.is_written_in && window.window.is_focused())
            .map(|(id, _)| *id);
        let Some(window) = self.windows.get_mut(&id) else { return };
        let was_shown = window.is_shown();
        let since_answer = self.last_closed_at.map(|at| at.elapsed());
        let follows = since_answer.is_some_and(|since| since < FOLLOWS_WITHIN);
        let mut takes_from_another = false;
        if window.takes_focus && !was_shown {
            let activity = platform::activity();
            window.takes_focus = written_in.is_none() && focus::may_take(activity, since_answer);
            takes_from_another = window.takes_focus && !(activity.is_focus_free || activity.is_in_dialog || follows);
        }
        change(window, &occupied);
        if window.is_shown() && !was_shown {
            for (event, holds) in [(TAKEN_EVENT, takes_from_another), (REPLACES_EVENT, follows)] {
                if holds && !window.is_live() {
                    window.dispatch_event(event);
                }
            }
            if window.owes_sound && !window.takes_focus {
                self.sound.play();
            }
            self.stacking.raise(id);
            if let Some(written_in) = written_in.filter(|id| platform::raise(&self.windows[id].window)) {
                self.stacking.raise(written_in);
            }
            self.tell_what_is_covered();
            report(&FromWindow::Shown(id));
        }
    }
}

fn is_recent(moment: Option<Instant>) -> bool {
    moment.is_some_and(|at| at.elapsed() < HANDED_OVER_WITHIN)
}
