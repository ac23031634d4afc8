//! A live window: an agent's own HTML, with messages both ways.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::dialog::Source;
use crate::limits;
use crate::real::Real;
use crate::screen::{self, Button, Manner, Screen};
use crate::widget::Widget;
use crate::words::Language;

pub const WIDTHS: RangeInclusive<u32> = 200..=10_000;
const LIFESPAN: Real = Real(1_800.0);

/// What a caller sends to open one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Show {
    /// A fragment or a whole document; or `path:skill://nimble-window/NAME.html` for a built-in page.
    #[schemars(length(min = 1))]
    pub html: String,
    pub title: Option<String>,
    /// Comes back with every wait, to remind the agent what the window is for.
    pub recall_text: Option<String>,
    /// Seconds until it closes. The default is 1,800.
    #[schemars(range(min = 0.001, max = limits::SECONDS), extend("x-unit" = "seconds"))]
    pub lifespan: Option<Real>,
    /// In pixels. By default it is 360, or as wide as the page needs.
    #[schemars(range(min = *WIDTHS.start(), max = *WIDTHS.end()), extend("x-unit" = "pixels"))]
    pub width: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LiveWindow {
    pub html: String,
    pub title: Option<String>,
    pub recall_text: String,
    /// In seconds.
    pub lifespan: Real,
    pub width: Option<u32>,
    pub source: Option<Source>,
}

impl From<Show> for LiveWindow {
    fn from(Show { html, title, recall_text, lifespan, width }: Show) -> Self {
        let recall_text = recall_text.unwrap_or_default();
        Self { html, title, recall_text, lifespan: lifespan.unwrap_or(LIFESPAN), width, source: None }
    }
}

impl LiveWindow {
    /// Its card in the inbox. The page itself never shares a tab with a dialog.
    pub(crate) fn screen(&self, language: Language) -> Screen {
        let words = language.words();
        let title = self.title.as_deref().filter(|title| !title.trim().is_empty());
        Screen {
            title: title.unwrap_or(words.title_live).to_owned(),
            message: Some(words.live_hint.to_owned()),
            widgets: vec![Widget::Launch(None)],
            buttons: vec![Button::cancel(words.close)],
            manner: Manner::Live,
            width: screen::NARROW,
            language,
            ..Screen::default()
        }
    }
}
