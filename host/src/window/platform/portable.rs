//! What tao and notify-rust do alike on macOS and Windows.

use notify_rust::Notification;
use shared::protocol::window::SystemNotification;
use tao::monitor::MonitorHandle;
use tao::window::Window;

#[cfg(target_os = "macos")]
use super::macos::{make_visible, move_to, name_sender, pointer};
#[cfg(windows)]
use super::windows::{make_visible, move_to, name_sender, pointer};
use crate::geometry::{Area, Point, Size};

// tao knows no work area, so this much of a screen is left for a menu bar above and a dock or taskbar below.
const TOP_BAR: f64 = 32.0;
const BOTTOM_BAR: f64 = 72.0;

/// These systems always have a display, but may lack a webview.
pub fn open_display() -> Result<(), String> {
    match wry::webview_version() {
        Ok(_) => Ok(()),
        Err(error) => Err(format!("the system has no webview: {error}")),
    }
}

/// wry offers no picture of a view, so a comment on a page has no crop here.
pub fn capture(_webview: &wry::WebView, _area: [i32; 4], done: impl FnOnce(Option<Vec<u8>>) + 'static) {
    done(None);
}

pub fn exit() -> ! {
    std::process::exit(0)
}

/// The window's own screen once it shows, and before that the pointer's.
pub fn work_area(window: &Window, is_shown: bool) -> Area {
    let current = if is_shown { window.current_monitor() } else { None };
    let Some(monitor) = current.or_else(|| monitor_under_pointer(window)).or_else(|| window.primary_monitor()) else {
        return Area::FALLBACK_SCREEN;
    };
    let corner: Point = monitor.position().to_logical(monitor.scale_factor());
    let size: Size = monitor.size().to_logical(monitor.scale_factor());
    Area { x: corner.x, y: corner.y + TOP_BAR, width: size.width, height: size.height - TOP_BAR - BOTTOM_BAR }
}

fn monitor_under_pointer(window: &Window) -> Option<MonitorHandle> {
    let (x, y) = pointer(window)?;
    window.monitor_from_point(x, y).or_else(|| window.primary_monitor())
}

pub fn content_size(window: &Window) -> Size {
    window.inner_size().to_logical(window.scale_factor())
}

/// These systems roll no window up, and one that is minimised loses the focus.
pub fn watch_rolling_up(_window: &Window, _report: impl Fn(bool) + 'static) {}

/// Whether `watch_focus` tells of every window.
pub fn sees_other_programs() -> bool {
    false
}

pub fn watch_focus(_on_vacated: impl Fn(bool) + Send + 'static) {}

pub fn is_out_of_sight(window: &Window) -> bool {
    window.is_minimized()
}

pub fn bring_back(window: &Window) {
    window.request_user_attention(Some(tao::window::UserAttentionType::Informational));
}

/// The keys reach only the page here.
pub const ZOOM_SCRIPT: &str = "addEventListener('keydown', (event) => {
    const steps = { '+': 1, '=': 1, '-': -1, '0': 0 }[event.key];
    if (steps === undefined || !(event.ctrlKey || event.metaKey) || event.altKey) return;
    event.preventDefault();
    ipc.postMessage((location.pathname === '/window' ? '' : location.hash.slice(1)) + JSON.stringify({ zoom: steps }));
});";

pub fn watch_zoom_keys(_window: &Window, _report: impl Fn(i8) + 'static) {}

pub fn prepare_to_show(_window: &Window) {}

pub fn show(window: &Window, corner: Point, size: Size, focus: bool) {
    window.set_inner_size(size);
    move_to(window, corner, monitor_under_pointer(window).map_or(window.scale_factor(), |it| it.scale_factor()));
    make_visible(window, focus);
}

pub fn set_x11_property(_window: &Window, _name: &str, _value: &str) {}

/// tao can let clicks through a whole window here, and not through a part of one. The page is told so.
pub const CAN_PASS_THROUGH: bool = false;

pub fn pass_through(_window: &Window, _webview: &wry::WebView, _holes: &[[i32; 4]], _solids: &[[i32; 4]]) {}

/// Whether a window may choose its place, and stay on top.
pub fn can_place() -> bool {
    true
}

/// Both engines end a page's process themselves as its view goes.
pub fn end_web_process(_webview: &wry::WebView) {}

pub fn notification_service() -> Result<String, String> {
    Ok("the system's own".to_owned())
}

/// Both systems take the text as plain text, and have no levels.
pub fn adapt_notification(_notification: &mut Notification, _content: &SystemNotification) -> anyhow::Result<()> {
    name_sender()
}

/// These systems bring a window to the front as it gets the focus, and tao has no call for any other time.
pub fn raise(_window: &Window) -> bool {
    false
}
