//! Line icons, on a grid of 24.

use leptos::prelude::*;
use shared::node::Level;
use shared::words::Words;

macro_rules! ringed {
    ($inside:literal) => {
        concat!("M12 2.5a9.5 9.5 0 1 0 0 19 9.5 9.5 0 0 0 0-19z", $inside)
    };
}

pub const CIRCLE: &str = ringed!("");
pub const INFO: &str = ringed!("M12 11v5.5M12 7.6v.1");
pub const SUCCESS: &str = ringed!("M8 12.3l2.8 2.8L16 9.5");
pub const ERROR: &str = ringed!("M9 9l6 6M15 9l-6 6");
pub const CLOCK: &str = ringed!("M12 7v5l3.2 2");
pub const WARNING: &str = "M12 3 2 20.5h20zM12 10v4.5M12 17.4v.1";
pub const STOP: &str = "M8 2.5h8L21.5 8v8L16 21.5H8L2.5 16V8zM12 7.5V13M12 16.4v.1";
pub const SHIELD: &str = "M12 2.5 20 5.5v6c0 5-3.5 8.5-8 10-4.5-1.5-8-5-8-10v-6zM12 8v4.5M12 15.9v.1";
pub const SPINNER: &str = "M21.5 12A9.5 9.5 0 1 1 12 2.5";
pub const CHECK: &str = "M4.5 12.5l5 5 10-11";
pub const CROSS: &str = "M6 6l12 12M18 6 6 18";
pub const COPY: &str = "M9 9h11v11H9zM5 15H4V4h11v1";
pub const DOWN: &str = "M6 9l6 6 6-6";
pub const UP: &str = "M6 15l6-6 6 6";
pub const LEFT: &str = "M15 5l-7 7 7 7";
pub const EXPAND: &str = "M14 4h6v6M10 20H4v-6M20 4l-6 6M4 20l6-6";
pub const SORT: &str = "M7.5 9 12 4.5 16.5 9M7.5 15l4.5 4.5 4.5-4.5";
pub const TABLE: &str = "M3.5 4.5h17v15h-17zM3.5 9.5h17M3.5 14.5h17M10 4.5v15";
pub const BARS: &str = "M6 20v-7M12 20V4M18 20V9";
pub const PICTURE: &str = "M3.5 4.5h17v15h-17zM3.5 16l5-5 7 8.5M15.5 9v.1";
pub const SEARCH: &str = "M10.5 3.5a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM15.7 15.7l5 5";
pub const MOON: &str = "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z";
pub const BELL: &str = "M4 17.5h16l-2-3V9.5a6 6 0 0 0-12 0v5zM10 21h4";
pub const CLIP: &str =
    "M20 11.5l-8 8a5 5 0 0 1-7-7l8.5-8.5a3.3 3.3 0 0 1 4.7 4.7L9.7 17.2a1.6 1.6 0 0 1-2.3-2.3L15 7.3";
pub const SPEECH: &str = "M4 4.5h16v12H10l-4.5 4v-4H4z";
pub const SAVE: &str = "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14";
pub const PLUS: &str = "M12 5v14M5 12h14";
pub const MINUS: &str = "M5 12h14";
pub const RELOAD: &str = "M20 12a8 8 0 1 1-2.6-5.9L20 8.5M20 3.5v5h-5";
pub const AIM: &str = "M12 5a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM12 2v6M12 16v6M2 12h6M16 12h6";
pub const ARROW: &str = "M5 4l6 16 2.5-6.5L20 11z";
pub const PHONE: &str = "M7.5 3h9v18h-9zM12 17.5v.1";
pub const TABLET: &str = "M4.5 3h15v18h-15zM12 17.5v.1";
pub const SCREEN: &str = "M3 4.5h18v12H3zM9 20.5h6";
pub const TRAY: &str = "M3 13.5 6 5h12l3 8.5V19H3zM3 13.5h5.5l1.2 2.5h4.6l1.2-2.5H21";

pub fn icon(path: &'static str) -> impl IntoView {
    view! { <svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=path /></svg> }
}

/// A tone in CSS, with an icon and a word, so that its meaning never rests on colour alone.
#[derive(Clone, Copy)]
pub struct Sign {
    pub tone: &'static str,
    pub icon: &'static str,
    pub word: &'static str,
}

impl Sign {
    pub fn new(tone: &'static str, icon: &'static str, word: &'static str) -> Self {
        Self { tone, icon, word }
    }

    pub fn of_level(level: Level, words: &Words) -> Self {
        match level {
            Level::Info => Self::new("info", INFO, words.info),
            Level::Success => Self::new("success", SUCCESS, words.success),
            Level::Warning => Self::new("warning", WARNING, words.warning),
            Level::Error => Self::new("error", ERROR, words.error),
        }
    }
}
