//! What only a live window does: it is sized, moved, made fullscreen and clicked through, as its page wishes.
//!
//! Fullscreen is the whole work area, under the system's title bar. That bar says who wrote the page, and its ×
//! works even while the page hangs.

use shared::protocol::window::LiveWish;
use tao::dpi::{LogicalPosition, LogicalSize};

use crate::frame::Frame;
use crate::geometry::{self, Seat};
use crate::platform;

/// Until its page says how large it is.
pub const FIRST_SIZE: (u32, u32) = (360, 240);

impl Frame {
    /// A window manager misses a shape that was set before it took the window on, so it is set again.
    pub fn reshape(&self) {
        self.through
            .iter()
            .for_each(|[holes, solids]| platform::pass_through(&self.window, &self.webview, holes, solids));
    }

    /// Returns whether this showed the window.
    pub fn grant(&mut self, wish: LiveWish, others: &[Seat]) -> bool {
        let screen = platform::work_area(&self.window, self.is_shown());
        match wish {
            LiveWish::Size { .. } if self.window.is_maximized() => {}
            LiveWish::Size { width, height, insists } => {
                // What the page asks for in so many words overrides a size that the person gave.
                if let Some((_, sizes)) = self.placed.as_mut().filter(|_| insists) {
                    let size = geometry::size(self.spot, (width, height), screen);
                    sizes.extend([platform::content_size(&self.window), size]);
                    self.window.set_inner_size(LogicalSize::new(size.0, size.1));
                }
                return self.fit((width, height), others);
            }
            LiveWish::Move { x, y } => {
                let size = self.placed.as_ref().and_then(|(_, sizes)| sizes.last().copied());
                let (x, y) =
                    geometry::at_fraction((x, y), size.unwrap_or_else(|| platform::content_size(&self.window)), screen);
                self.window.set_outer_position(LogicalPosition::new(x, y));
            }
            LiveWish::Fullscreen(on) => self.window.set_maximized(on),
            LiveWish::PassThrough { holes, solids } => {
                platform::pass_through(&self.window, &self.webview, &holes, &solids);
                self.through = (!holes.is_empty()).then_some([holes, solids]);
            }
        }
        false
    }
}
