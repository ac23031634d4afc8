//! All that differs between systems in the window program. Only the Linux side has been run.

#[cfg(target_os = "linux")]
mod chime;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(not(target_os = "linux"))]
mod portable;
mod setup;
#[cfg(windows)]
mod windows;
#[cfg(target_os = "linux")]
mod x11;

#[cfg(target_os = "linux")]
pub use chime::chime;
#[cfg(target_os = "linux")]
pub use linux::*;
#[cfg(target_os = "macos")]
pub use macos::*;
#[cfg(not(target_os = "linux"))]
pub use portable::*;
pub use setup::WebViewSetup;
#[cfg(windows)]
pub use windows::*;
#[cfg(target_os = "linux")]
pub use x11::{activity, is_out_of_sight, sees_other_programs, watch_focus, watch_rolling_up};
