//! Between the host and the window program, a JSON line each way; and from a page to its own window.

use serde::{Deserialize, Serialize};

use super::theme::Theme;
use crate::draft::Draft;
use crate::id::DialogId;
use crate::node::Level;

/// The window program's argument for sending one `SystemNotification`, read from stdin, to the system's service.
pub const NOTIFY_ARGUMENT: &str = "notify";
/// The window program's argument for printing one `Findings`, and opening nothing.
pub const PROBE_ARGUMENT: &str = "probe";

/// In the state folder. Each window program holds the lock of a `PID.lock` there, for as long as it runs.
pub const RESCUE_FOLDER: &str = "windows";

/// The event that a page gets when its window comes on screen.
pub const SHOWN_EVENT: &str = "agent-interact-shown";
/// The events that a page gets when another of our windows comes to lie over its own, and when none does any more.
pub const COVERED_EVENT: &str = "agent-interact-covered";
pub const UNCOVERED_EVENT: &str = "agent-interact-uncovered";
/// The events that a page gets when only its window's title bar shows, and when the rest does again.
pub const ROLLED_UP_EVENT: &str = "agent-interact-rolled-up";
pub const UNROLLED_EVENT: &str = "agent-interact-unrolled";
/// The event that a page gets when its window has the focus only because another of ours has closed, or where the
/// system does not tell why.
pub const HANDED_OVER_EVENT: &str = "agent-interact-handed-over";
/// The same where another program's has.
pub const INHERITED_EVENT: &str = "agent-interact-inherited";
/// It has taken the focus from another program.
pub const TAKEN_EVENT: &str = "agent-interact-taken";
/// It has come just after another of our windows went, and maybe in the same place.
pub const REPLACES_EVENT: &str = "agent-interact-replaces";
/// The event that a page gets when its window has been moved from under the pointer.
pub const MOVED_EVENT: &str = "agent-interact-moved";
/// The event that a page gets when the host has died. It replies with `Keep` or `Leave`.
pub const ORPHANED_EVENT: &str = "agent-interact-orphaned";
/// The event that an element gets when files are dropped on it, as its `files`. WebKitGTK's own has no files.
pub const DROPPED_EVENT: &str = "agent-interact-dropped";
/// The event that a page gets in reply to `PageToWindow::Capture`, with the `name` that it gave, and a `file` unless
/// none could be made.
pub const CAPTURED_EVENT: &str = "agent-interact-captured";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct WindowId(pub u64);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ToWindow {
    /// Opens a hidden window, which shows itself once its page is ready.
    Open(OpenWindow),
    /// Says where a window that was opened as a spare goes, and whether it takes the focus.
    Assign {
        window: WindowId,
        position: Position,
        focus: bool,
        /// As in `OpenWindow`.
        shares_process: bool,
    },
    /// The window has something new for the person. If it does not have the focus, it is to make a `sound`.
    Call {
        window: WindowId,
        sound: bool,
    },
    Close(WindowId),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenWindow {
    pub window: WindowId,
    pub url: String,
    /// None for a spare window, which waits for a dialog.
    pub position: Option<Position>,
    /// A live window's title, which its page cannot change. Any other window takes its page's title.
    pub title: Option<String>,
    pub focus: bool,
    /// Whether it may share the web process of our other pages, which saves time and memory.
    pub shares_process: bool,
    pub theme: Theme,
    /// Whether it may draw with the GPU.
    pub accelerated: bool,
}

/// Where a window goes. The number tells it from others in the same area.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Position {
    /// Around the middle of the screen. All questions share number 0, but for those that could hold the others up.
    Question(u32),
    /// The lower right corner. Number 0 is the strip, which all work in progress shares, likewise.
    Status(u32),
    /// The upper right corner, with no title bar.
    Toast(u32),
    /// Towards the right edge, for an agent's own page.
    Live(u32),
}

impl Position {
    pub const QUESTIONS: Self = Self::Question(0);
    pub const STRIP: Self = Self::Status(0);
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum FromWindow {
    /// The display is open.
    Started,
    /// There is no display to open. The program exits.
    NoDisplay(String),
    Shown(WindowId),
    /// The person pressed the window's ×, with this dialog in front. A live window names none.
    Dismissed(WindowId, Option<DialogId>),
    Failed(WindowId, String),
    /// The person clicked this web or mail link.
    Link(String),
}

/// From a page to its window, after the page's secret, since a frame in the page can post too. None of these can answer a dialog.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum PageToWindow {
    /// The page is drawn and would like this size, in CSS pixels. The first one shows the window.
    Fit {
        front: Option<DialogId>,
        title: String,
        width: u32,
        height: u32,
        background: [u8; 3],
    },
    /// What the dialog accepts now. It ignores input for a moment, so that a stray key or click cannot answer it.
    Guard {
        takes_keys: bool,
        takes_clicks: bool,
    },
    /// The person has clicked it, which brings it to the front.
    Raised,
    /// Whether it holds words that the person has yet to send. While it does, no new window takes the focus from it.
    Writing(bool),
    /// With no host: the window is to stay, and this is what the person has entered so far.
    Keep(Box<Rescued>),
    /// With no host: the window may go.
    Leave,
    /// So many steps larger, or with 0, the usual size.
    Zoom(i8),
    /// Its frames may show what is at these origins.
    Frames(Vec<String>),
    /// Asks for a PNG of this box of the page, under this name.
    Capture(String, [i32; 4]),
    Crashed(String),
    Live(LivePageToWindow),
}

/// A draft that no host has got. A window leaves it in `RESCUE_FOLDER` as `ID.json`, and a tab in its own storage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rescued {
    pub version: u32,
    pub id: DialogId,
    pub draft: Draft,
}

impl Rescued {
    pub const VERSION: u32 = 1;

    pub fn new(id: DialogId, draft: Draft) -> Self {
        Self { version: Self::VERSION, id, draft }
    }
}

/// From a live window's shell. A box is its left, top, width and height.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum LivePageToWindow {
    Size {
        width: u32,
        height: u32,
        /// The page asked for this size outright, so it overrides one that the person gave.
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
    /// Whether a window can stay on top there.
    pub display: Result<bool, String>,
    pub webview: Result<String, String>,
    pub notifications: Result<String, String>,
}

/// A notification for the system's service. Its text is plain.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SystemNotification {
    pub title: String,
    pub message: String,
    pub level: Level,
    /// None if it stays until it is dismissed.
    pub lasts_ms: Option<u64>,
}
