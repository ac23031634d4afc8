//! The window program. It opens and closes native windows as the host orders, and keeps no state worth saving. It
//! exits when its stdin closes, unless the person is typing.

#![cfg_attr(windows, windows_subsystem = "windows")]

mod capture;
mod desktop;
mod dropped_files;
mod focus;
mod geometry;
mod given_sizes;
mod host_pipe;
mod live;
mod message;
mod native_window;
mod notify;
mod platform;
mod preferences;
mod rescue;
mod sound;
mod stacking;
mod strip;
mod web_process;
mod webview;
mod zoom;

use std::process::ExitCode;
use std::time::Duration;

use shared::protocol::window::{Findings, FromWindow, NOTIFY_ARGUMENT, PROBE_ARGUMENT};
use tao::event::Event;
use tao::event_loop::{ControlFlow, EventLoopBuilder};

use crate::desktop::Desktop;
use crate::message::{Message, Sender};
use crate::platform::Engine;

/// How long the pages have to say that they stay, once the host has gone.
const KEEP_TIMEOUT: Duration = Duration::from_secs(2);

fn main() -> ExitCode {
    let argument = std::env::args_os().nth(1).unwrap_or_default();
    match argument.to_str() {
        Some(NOTIFY_ARGUMENT) => notify::run(),
        Some(PROBE_ARGUMENT) => probe(),
        _ => run_windows(),
    }
}

fn probe() -> ExitCode {
    host_pipe::report(&Findings {
        display: platform::open_display().map(|()| platform::can_place()),
        webview: wry::webview_version().map_err(|error| error.to_string()),
        notifications: platform::notification_service(),
    });
    ExitCode::SUCCESS
}

fn run_windows() -> ExitCode {
    if let Err(cause) = platform::open_display() {
        host_pipe::report(&FromWindow::NoDisplay(cause));
        return ExitCode::FAILURE;
    }
    host_pipe::report(&FromWindow::Started);
    let _lock = rescue::lock();

    let mut event_loop = EventLoopBuilder::<Message>::with_user_event().build();
    let sender = Sender::new(&event_loop);
    let mut desktop = Desktop::new(Engine::new(&mut event_loop), sender.clone());
    std::thread::spawn(move || {
        for order in host_pipe::orders() {
            sender.send(Message::FromHost(order));
        }
        sender.send(Message::HostGone);
        std::thread::sleep(KEEP_TIMEOUT);
        // From here, in case the event loop has hung.
        if !rescue::has_kept() {
            platform::exit();
        }
        sender.send(Message::KeepOverdue);
    });
    event_loop.run(move |event, target, flow| {
        *flow = ControlFlow::Wait;
        match event {
            Event::UserEvent(message) => desktop.handle_message(message, target),
            Event::WindowEvent { window_id, event, .. } => desktop.handle_window_event(window_id, &event),
            _ => {}
        }
    })
}
