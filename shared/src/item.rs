//! What the host can put before the person. All of these are kept, placed, brought back and closed alike, and each
//! declares how it differs.

use serde::{Deserialize, Serialize};

use crate::dialog::{Request, Source};
use crate::live::LiveWindow;
use crate::screen::{Manner, Screen};
use crate::words::Language;

/// Of JSON.
const LIGHT_BYTES: usize = 128 * 1024;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Item {
    Dialog(Request),
    /// The progress dialog of a command under `run`.
    Job(Request),
    Window(LiveWindow),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Abilities {
    pub listing: Listing,
    /// The same request again means this one, as long as nobody waits on it.
    pub resumable: bool,
    /// Somebody reads a note from the person.
    pub takes_note: bool,
}

/// The list that an item is in. Each has its own limit on how many may be open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    /// `list`, and afterwards `history`.
    Dialogs,
    /// `window list`.
    Windows,
}

#[deny(clippy::wildcard_enum_match_arm)]
impl Item {
    pub fn abilities(&self) -> Abilities {
        match self {
            Self::Dialog(_) => Abilities { listing: Listing::Dialogs, resumable: true, takes_note: true },
            Self::Job(_) => Abilities { listing: Listing::Dialogs, resumable: false, takes_note: false },
            Self::Window(_) => Abilities { listing: Listing::Windows, resumable: false, takes_note: false },
        }
    }

    /// The request of an item that can be patched and answered.
    pub fn request(&self) -> Option<&Request> {
        match self {
            Self::Dialog(request) | Self::Job(request) => Some(request),
            Self::Window(_) => None,
        }
    }

    pub fn request_mut(&mut self) -> Option<&mut Request> {
        match self {
            Self::Dialog(request) | Self::Job(request) => Some(request),
            Self::Window(_) => None,
        }
    }

    pub fn window(&self) -> Option<&LiveWindow> {
        if let Self::Window(window) = self { Some(window) } else { None }
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Dialog(request) | Self::Job(request) => request.type_name(),
            Self::Window(_) => "window",
        }
    }

    pub fn manner(&self) -> Manner {
        match self {
            Self::Dialog(request) | Self::Job(request) => request.manner(),
            Self::Window(_) => Manner::Live,
        }
    }

    pub fn source(&self) -> Option<&Source> {
        match self {
            Self::Dialog(request) | Self::Job(request) => request.source.as_ref(),
            Self::Window(window) => window.source.as_ref(),
        }
    }

    /// How long it stays open unanswered. None: for ever.
    pub fn timeout_ms(&self) -> Option<u64> {
        match self {
            Self::Dialog(request) | Self::Job(request) => request.timeout_ms(),
            Self::Window(window) => window.lifespan.seconds_as_ms(),
        }
    }

    /// Whether saving or drawing it could hold up another dialog.
    pub fn is_heavy(&self) -> bool {
        serde_json::to_writer(vec![0; LIGHT_BYTES].as_mut_slice(), self).is_err()
    }

    /// Whether it could hold up or bring down the other dialogs of a window, as a page under review can.
    pub fn needs_own_window(&self) -> bool {
        self.request().and_then(Request::review).is_some_and(|review| review.page.is_some()) || self.is_heavy()
    }

    /// The language that the caller wrote in.
    pub fn language(&self) -> Option<Language> {
        match self {
            Self::Dialog(request) | Self::Job(request) => request.language(),
            Self::Window(window) => Language::of_text(window.title.as_deref()?),
        }
    }

    pub fn screen(&self, language: Language) -> Screen {
        let mut screen = match self {
            Self::Dialog(request) | Self::Job(request) => request.screen(language),
            Self::Window(window) => window.screen(language),
        };
        screen.takes_note &= self.abilities().takes_note;
        screen
    }
}
