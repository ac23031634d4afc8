//! `notification`: tells the person something, and waits for nothing.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Kind;
use crate::node::Level;
use crate::screen::{Emblem, Manner, Screen};
use crate::words::Words;
use crate::{Real, limits};

const TOAST_WIDTH: u32 = 380;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Notification {
    #[serde(default)]
    pub level: Level,
    /// Seconds until it goes. 0: it stays until it is dismissed.
    #[serde(default = "Notification::default_auto_close")]
    #[schemars(range(min = 0, max = limits::SECONDS), extend("x-unit" = "seconds"))]
    auto_close: Real,
}

impl Notification {
    fn default_auto_close() -> Real {
        Real(8.0)
    }

    pub fn auto_close_ms(&self) -> Option<u64> {
        (self.auto_close.0 > 0.0).then(|| (self.auto_close.0 * 1000.0).ceil() as u64)
    }
}

impl Kind for Notification {
    fn name(&self) -> &'static str {
        "notification"
    }

    fn manner(&self) -> Manner {
        Manner::Toast
    }

    fn lower(&self, words: &Words) -> Screen {
        Screen {
            title: words.title_notification.to_owned(),
            emblem: Some(Emblem::Notice(self.level)),
            width: TOAST_WIDTH,
            ..Screen::default()
        }
    }
}
