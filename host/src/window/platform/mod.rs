//! All that differs between systems in the window program. Only the Linux side has been run.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(target_os = "linux")]
mod null_driver;
#[cfg(not(target_os = "linux"))]
mod portable;
#[cfg(windows)]
mod windows;

#[cfg(target_os = "linux")]
pub use linux::*;
#[cfg(target_os = "macos")]
pub use macos::*;
#[cfg(target_os = "linux")]
pub use null_driver::*;
#[cfg(not(target_os = "linux"))]
pub use portable::*;
#[cfg(windows)]
pub use windows::*;

/// What a webview is attached to, and how.
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only WebKitGTK has these choices"))]
pub struct Setup<'frame> {
    pub window: &'frame tao::window::Window,
    /// Another of our own pages, whose web process this one may share.
    pub sibling: Option<&'frame wry::WebView>,
    pub accelerated: bool,
    pub framed: bool,
}
