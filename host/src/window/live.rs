//! What only a live window does: it is sized, moved, made fullscreen and clicked through, as its page asks.
//!
//! Fullscreen is the whole work area, under the system's title bar. That bar says who wrote the page, and its ×
//! works even while the page hangs.

use shared::protocol::window::LivePageToWindow;

use crate::geometry::{self, Occupied, Size};
use crate::native_window::{NativeWindow, PassThrough};
use crate::platform;

/// The size of a live window whose page is slow to say how large it is.
pub const FALLBACK_SIZE: Size = Size::new(360.0, 240.0);

pub fn apply(live: &mut NativeWindow, request: LivePageToWindow, others: &[Occupied]) {
    match request {
        LivePageToWindow::Size { .. } if live.window.is_maximized() => {}
        LivePageToWindow::Size { width, height, insists } => {
            let content = Size::new(width.into(), height.into());
            if insists {
                live.override_size(content);
            }
            live.fit(content, others);
        }
        LivePageToWindow::Move { x, y } => {
            let size = live.last_given_size().unwrap_or_else(|| platform::content_size(&live.window));
            live.window.set_outer_position(geometry::corner_at_fraction(x, y, size, live.work_area()));
        }
        LivePageToWindow::Fullscreen(is_on) => live.window.set_maximized(is_on),
        LivePageToWindow::PassThrough { holes, solids } => {
            let [holes, solids] =
                [holes, solids].map(|boxes| Vec::from_iter(boxes.into_iter().map(|one| live.zoomed(one))));
            platform::pass_through(&live.window, &live.webview, &holes, &solids);
            live.pass_through = if holes.is_empty() { None } else { Some(PassThrough { holes, solids }) };
        }
    }
}

/// A window manager misses an input shape that was set before it took the window on, so the shape is set again.
pub fn restore_pass_through(live: &NativeWindow) {
    if let Some(PassThrough { holes, solids }) = &live.pass_through {
        platform::pass_through(&live.window, &live.webview, holes, solids);
    }
}
