//! What tao and notify-rust do alike on macOS and Windows.

use notify_rust::Notification;
use shared::protocol::window::Notice;
use tao::dpi::{LogicalPosition, LogicalSize};
use tao::window::Window;

use crate::geometry::Area;

/// tao knows no work area, so this much is left for a menu bar above and a dock or taskbar below.
const BARS: (f64, f64) = (32.0, 72.0);

pub fn forgo_gpu() {}

pub fn with_null_driver<T>(_is_wanted: bool, open: impl FnOnce() -> T) -> T {
    open()
}

pub fn start() -> Result<(), String> {
    wry::webview_version().map(drop).map_err(|error| format!("the system has no webview: {error}"))
}

pub fn exit() -> ! {
    std::process::exit(0)
}

/// The window's own screen once it shows, and before that the pointer's.
pub fn work_area(window: &Window, shown: bool) -> Area {
    let under_pointer = || window.cursor_position().ok().and_then(|at| window.monitor_from_point(at.x, at.y));
    let monitor =
        window.current_monitor().filter(|_| shown).or_else(under_pointer).or_else(|| window.primary_monitor());
    let Some(monitor) = monitor else { return Area { x: 0.0, y: 0.0, width: 1280.0, height: 720.0 } };
    let scale = monitor.scale_factor();
    let (corner, size) = (monitor.position().to_logical::<f64>(scale), monitor.size().to_logical::<f64>(scale));
    Area { x: corner.x, y: corner.y + BARS.0, width: size.width, height: size.height - BARS.0 - BARS.1 }
}

pub fn content_size(window: &Window) -> (f64, f64) {
    window.inner_size().to_logical::<f64>(window.scale_factor()).into()
}

pub fn get_ready(_window: &Window) {}

pub fn show(window: &Window, (x, y): (f64, f64), (width, height): (f64, f64), focus: bool) {
    window.set_inner_size(LogicalSize::new(width, height));
    window.set_outer_position(LogicalPosition::new(x, y));
    super::make_visible(window, focus);
}

/// tao can let clicks through a whole window here, and not through a part of one. The page is told so.
pub const PASSES_THROUGH: bool = false;

pub fn pass_through(_window: &Window, _webview: &wry::WebView, _holes: &[[i32; 4]], _solids: &[[i32; 4]]) {}

pub fn can_move(_window: &Window) -> bool {
    true
}

/// Both engines end a page's process themselves as its view goes.
pub fn end_web_process(_webview: &wry::WebView) {}

pub fn notification_service() -> Result<String, String> {
    Ok("the system's own".to_owned())
}

/// Both systems take the text as plain text, and have no levels.
pub fn adapt_notification(_notification: &mut Notification, _notice: &Notice) -> anyhow::Result<()> {
    Ok(())
}
