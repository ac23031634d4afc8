//! A live window: an agent's own HTML. It is no type that a caller can send, but it is kept, placed, brought
//! back and closed just as a dialog is.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Dialog, Kind, Request};
use crate::node::{Launch, Node};
use crate::screen::{Button, Manner, Screen};
use crate::words::Words;
use crate::{Real, limits};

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
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Live {
    pub html: String,
    pub recall_text: String,
}

const LIFESPAN: Real = Real(1_800.0);

impl From<Show> for Request {
    fn from(Show { html, title, recall_text, lifespan }: Show) -> Self {
        let dialog = Dialog::Window(Live { html, recall_text: recall_text.unwrap_or_default() });
        Self { title, timeout: lifespan.or(Some(LIFESPAN)), ..Self::bare(dialog) }
    }
}

impl Kind for Live {
    fn name(&self) -> &'static str {
        "window"
    }

    fn manner(&self) -> Manner {
        Manner::Live
    }

    /// Its card in the inbox. The page itself never shares a tab with a dialog.
    fn lower(&self, words: &Words) -> Screen {
        Screen {
            title: words.title_live.to_owned(),
            message: Some(words.live_hint.to_owned()),
            nodes: vec![Node::Launch(Launch { href: None })],
            buttons: vec![Button::cancel(words.close)],
            ..Screen::default()
        }
    }
}
