//! Between the host and the window program, a JSON line each way; and from a page to its own window.

use serde::{Deserialize, Serialize};

use super::Theme;

/// The window program's argument for sending one `Notice`, read from stdin, to the system's service.
pub const NOTIFY_ARGUMENT: &str = "notify";
/// The window program's argument for printing one `Findings`, and opening nothing.
pub const PROBE_ARGUMENT: &str = "probe";
/// The window program's argument when none of its windows will use the GPU.
pub const PLAIN_ARGUMENT: &str = "plain";
/// The event that a page gets when its window comes on screen.
pub const SHOWN_EVENT: &str = "agent-interact-shown";
/// The event that a page gets when another window closes, which may have lain over its own.
pub const UNCOVERED_EVENT: &str = "agent-interact-uncovered";

/// The event that an element gets when files are dropped on it, as its `files`. WebKitGTK tells a page of none.
pub const DROPPED_EVENT: &str = "agent-interact-dropped";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct WindowId(pub u64);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Order {
    /// Opens a hidden window, which shows itself once its page is ready.
    Open(Opening),
    /// Says where a window that was opened as a spare goes, and whether it takes the focus.
    Assign(WindowId, Spot, bool),
    Close(WindowId),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opening {
    pub window: WindowId,
    pub url: String,
    /// None: it is a spare, and waits for a dialog.
    pub spot: Option<Spot>,
    /// A live window's title, which its page cannot change. Any other takes its page's.
    pub title: Option<String>,
    pub focus: bool,
    /// It may share the web process of our other pages, which saves time and memory.
    pub shares_process: bool,
    pub theme: Theme,
    pub accelerated: bool,
}

/// Where a window goes. The number tells it from others in the same area.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Spot {
    /// Around the middle of the screen.
    Question(u32),
    /// The lower right corner.
    Status(u32),
    /// The upper right corner, with no frame.
    Toast(u32),
    /// Towards the right edge, for an agent's own page.
    Live(u32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Report {
    /// The display is open.
    Started,
    /// There is no display to open. The program exits.
    NoDisplay(String),
    Shown(WindowId),
    /// The person pressed the window's ×.
    Dismissed(WindowId),
    Failed(WindowId, String),
    /// The person clicked this web or mail link.
    Link(String),
}

/// From a page to its window. None of these can answer a dialog.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Wish {
    /// The page is drawn and would like this size, in CSS pixels. The first one shows the window.
    Fit {
        title: String,
        width: u32,
        height: u32,
        background: [u8; 3],
    },
    Crashed(String),
    Live(LiveWish),
}

/// From a live window's shell. A box is its left, top, width and height.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum LiveWish {
    Size {
        width: u32,
        height: u32,
        insists: bool,
    },
    /// From 0 to 1, across the room that the screen has for the window.
    Move {
        x: f64,
        y: f64,
    },
    Fullscreen(bool),
    /// Clicks in `holes` go to whatever is behind the window, but for those in `solids`.
    PassThrough {
        holes: Vec<[i32; 4]>,
        solids: Vec<[i32; 4]>,
    },
}

/// What the window program finds on this system: each thing's name and version, or why it is not there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    pub display: Result<(), String>,
    pub webview: Result<String, String>,
    pub notifications: Result<String, String>,
}

/// A notification for the system's service. Its text is plain.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Notice {
    pub title: String,
    pub message: String,
    pub level: crate::node::Level,
    /// None: until it is dismissed.
    pub lasts_ms: Option<u64>,
}
