//! Owns the native windows, on the host's orders. It keeps no state worth saving, and exits as its stdin closes.

#![cfg_attr(windows, windows_subsystem = "windows")]

mod dropped;
mod frame;
mod geometry;
mod live;
mod notify;
mod platform;

use std::collections::BTreeMap;
use std::io::{BufRead, Write};
use std::process::ExitCode;

use shared::protocol::window::{
    Findings, NOTIFY_ARGUMENT, Order, PLAIN_ARGUMENT, PROBE_ARGUMENT, Report, Spot, UNCOVERED_EVENT, WindowId, Wish,
};
use tao::event::{Event, WindowEvent};
use tao::event_loop::{ControlFlow, EventLoopBuilder, EventLoopProxy, EventLoopWindowTarget};

use crate::frame::Frame;
use crate::geometry::Seat;
use crate::platform::Engine;

const OVERDUE: std::time::Duration = std::time::Duration::from_secs(2);

enum Message {
    Order(Order),
    Wish(WindowId, Wish),
    /// A live window shows now, whatever its page is doing, so that the person can close it.
    Overdue(WindowId),
    /// A script for a dialog's page.
    Script(WindowId, String),
}

fn main() -> ExitCode {
    let argument = std::env::args_os().nth(1);
    if argument.as_ref().is_some_and(|argument| argument == NOTIFY_ARGUMENT) {
        return notify::main();
    }
    if argument.as_ref().is_some_and(|argument| argument == PROBE_ARGUMENT) {
        let (display, notifications) = (platform::start(), platform::notification_service());
        report(&Findings {
            display,
            webview: wry::webview_version().map_err(|error| error.to_string()),
            notifications,
        });
        return ExitCode::SUCCESS;
    }
    if argument.is_some_and(|argument| argument == PLAIN_ARGUMENT) {
        platform::forgo_gpu();
    }
    if let Err(cause) = platform::start() {
        report(&Report::NoDisplay(cause));
        return ExitCode::FAILURE;
    }
    report(&Report::Started);
    let mut event_loop = EventLoopBuilder::<Message>::with_user_event().build();
    let engine = Engine::new(&mut event_loop);
    let mut desktop = Desktop { frames: BTreeMap::new(), engine, messages: event_loop.create_proxy() };

    let orders = event_loop.create_proxy();
    std::thread::spawn(move || {
        let lines = std::io::stdin().lock().lines().map_while(Result::ok);
        lines
            .filter_map(|line| serde_json::from_str(&line).ok())
            .for_each(|order| drop(orders.send_event(Message::Order(order))));
        platform::exit();
    });
    event_loop.run(move |event, target, flow| {
        *flow = ControlFlow::Wait;
        match event {
            Event::UserEvent(message) => desktop.handle(message, target),
            Event::WindowEvent { window_id, event: WindowEvent::CloseRequested, .. } => {
                // The window goes when the host says so, once the dismissal is on record.
                let own = desktop.frames.iter().filter(|(_, frame)| frame.is(window_id));
                own.for_each(|(id, _)| report(&Report::Dismissed(*id)));
            }
            Event::WindowEvent { window_id, event: WindowEvent::Moved(_) | WindowEvent::Resized(_), .. } => {
                desktop.frames.values().filter(|frame| frame.is(window_id)).for_each(Frame::reshape);
            }
            _ => {}
        }
    })
}

fn report(report: &impl serde::Serialize) {
    // The line break before it ends any line that a library left unfinished.
    let line = serde_json::to_string(report).map(|json| format!("\n{json}\n")).unwrap_or_default();
    let _ = std::io::stdout().write_all(line.as_bytes());
}

struct Desktop {
    frames: BTreeMap<WindowId, Frame>,
    engine: Engine,
    messages: EventLoopProxy<Message>,
}

impl Desktop {
    fn handle(&mut self, message: Message, target: &EventLoopWindowTarget<Message>) {
        match message {
            Message::Order(Order::Open(opening)) => {
                let (id, messages) = (opening.window, self.messages.clone());
                let send = move |message| drop(messages.send_event(message));
                let sibling = self.frames.values().rfind(|frame| opening.shares_process && frame.has_room());
                if matches!(opening.spot, Some(Spot::Live(_))) {
                    let messages = self.messages.clone();
                    std::thread::spawn(move || {
                        std::thread::sleep(OVERDUE);
                        drop(messages.send_event(Message::Overdue(id)));
                    });
                }
                // A live window's page may want WebGL, and a retry is to leave out whatever may have gone wrong.
                let is_usual = opening.shares_process;
                match platform::with_null_driver(is_usual, || {
                    Frame::open(opening, target, &mut self.engine, sibling, send)
                }) {
                    Ok(frame) => drop(self.frames.insert(id, frame)),
                    Err(error) => report(&Report::Failed(id, format!("its window did not open: {error}"))),
                }
            }
            Message::Order(Order::Assign(id, spot, focus)) => {
                let Some(frame) = self.frames.get_mut(&id) else {
                    return report(&Report::Failed(id, "its window was lost".to_owned()));
                };
                (frame.spot, frame.focus, frame.is_spare) = (spot, focus, false);
                if let Some(early) = frame.early.take() {
                    self.handle(Message::Wish(id, early), target);
                }
            }
            Message::Wish(id, wish @ Wish::Fit { .. }) if self.frames.get(&id).is_some_and(|frame| frame.is_spare) => {
                self.frames.entry(id).and_modify(|frame| frame.early = Some(wish));
            }
            Message::Order(Order::Close(id)) => drop(self.close(id)),
            Message::Wish(id, Wish::Fit { title, width, height, background }) => {
                self.adjust(id, |frame, others| {
                    !frame.is_live() && {
                        frame.dress(&title, background);
                        frame.fit((width, height), others)
                    }
                });
            }
            Message::Wish(id, Wish::Live(wish)) => {
                self.adjust(id, |frame, others| frame.is_live() && frame.grant(wish, others))
            }
            Message::Script(id, script) => {
                drop(self.frames.get(&id).map(|frame| frame.webview.evaluate_script(&script)))
            }
            Message::Overdue(id) => {
                self.adjust(id, |frame, others| !frame.is_shown() && frame.fit(live::FIRST_SIZE, others))
            }
            Message::Wish(id, Wish::Crashed(cause)) => {
                // Dropped at once, so that no new window shares its dead web process.
                if self.close(id).is_some() {
                    report(&Report::Failed(id, cause));
                }
            }
        }
    }

    /// The others are told first, and so before any click that falls through to them.
    fn close(&mut self, id: WindowId) -> Option<Frame> {
        let closing = self.frames.remove(&id)?;
        self.frames.values().filter(|frame| !frame.is_live()).for_each(|frame| frame.tell(UNCOVERED_EVENT));
        Some(closing)
    }

    /// Changes a window, and reports it if that showed it.
    fn adjust(&mut self, id: WindowId, change: impl FnOnce(&mut Frame, &[Seat]) -> bool) {
        let others: Vec<Seat> =
            self.frames.iter().filter(|(other, _)| **other != id).filter_map(|(_, frame)| frame.seat()).collect();
        if self.frames.get_mut(&id).is_some_and(|frame| change(frame, &others)) {
            report(&Report::Shown(id));
        }
    }
}
