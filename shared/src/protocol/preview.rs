//! A page under review: what the app asks the host about it, and what the app and our script in the page say.

use serde::{Deserialize, Serialize};

use crate::mark::PageElement;
use crate::site::Site;

/// With a dialog's id, takes an `OpenPreview` and gives a `Preview`.
pub const PREVIEW_PATH: &str = "/api/preview";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OpenPreview {
    /// The person lets the page reach these too.
    pub allow: Vec<Site>,
    pub for_good: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    /// The path of a document of ours, whose one frame can show the page and nothing else.
    pub frame: String,
    /// Addresses to try in turn. Each leads on to the path in its fragment.
    pub entrances: Vec<String>,
    /// What comes before a path in the page's own address.
    pub base: String,
    pub first_path: String,
    /// The port of the first entrance.
    pub port: u16,
    /// Why the sites could not be allowed for good.
    pub not_saved: Option<String>,
}

/// Left, top, width and height, in the CSS pixels of the page's viewport.
pub type Rectangle = [f64; 4];

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum ToPointer {
    /// Asks for a `Found`, for the comment with this id, or with "", for the pointer.
    Find(String, Rectangle),
    /// Scrolls what is at the first point by the second.
    Scroll([f64; 2], [f64; 2]),
    /// Asks for a `View` with these selectors, now and whenever it changes.
    Track(Vec<String>),
    /// Scrolls to what this selector finds, or else to this height.
    Reveal(String, u32),
    Back,
}

/// The page can send any of these itself, so none of them may answer, or write for the person.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum FromPointer {
    /// A document has begun.
    Hello,
    View(PageView),
    Found(String, PageElement, Rectangle),
    Error(String),
    /// The page has tried to reach this address.
    Held(String),
    /// A link to this address was not followed.
    Outside(String),
    /// The person has pressed the key for pointing.
    Point,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct PageView {
    pub path: String,
    pub scroll: [f64; 2],
    /// The tracked selectors that find something, each with where that is.
    pub places: Vec<(String, Rectangle)>,
}
