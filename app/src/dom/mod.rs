//! Small, typed steps into the browser. Nothing here knows of a dialog.

pub mod clipboard;
pub mod crash;
mod element;
mod global;
pub mod http;
pub mod icon;
pub mod look;
pub mod native_window;
mod reactive;
pub mod socket;
pub mod storage;

pub use element::{
    all, closest, find, focus, has_focus, is, number_attribute, rectangle, rgb, scroll_into_view, set_on_root,
    set_value, style, unique_id,
};
pub use global::{dispatch, is_composing, is_repeat, now, point_of, property, text_selection, wheel_pixels};
pub use reactive::{after, effect, every, follow_size, keep_value, live, on_resize, on_window, set_if_changed};
