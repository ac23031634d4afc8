//! `notification`: tells the person something, and waits for nothing.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::dialog_type::DialogType;
use crate::limits;
use crate::node::Level;
use crate::real::Real;
use crate::screen::{Emblem, Manner, Screen};
use crate::widget::Widget;
use crate::words::Words;

/// The `action` of a notification that is on screen.
pub const DELIVERED: &str = "delivered";
/// The `action` of one that has reached only the inbox.
pub const QUEUED: &str = "queued";

const TOAST_WIDTH: u32 = 380;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Notification {
    #[serde(default)]
    pub level: Level,
    /// Seconds until it goes. 0: it stays until it is dismissed.
    #[serde(default = "Notification::default_auto_close")]
    #[schemars(range(min = 0, max = limits::SECONDS), extend("x-unit" = "seconds"))]
    pub auto_close: Real,
}

impl Default for Notification {
    fn default() -> Self {
        Self { level: Level::default(), auto_close: Self::default_auto_close() }
    }
}

impl Notification {
    fn default_auto_close() -> Real {
        Real(8.0)
    }

    pub fn auto_close_ms(&self) -> Option<u64> {
        self.auto_close.seconds_as_ms()
    }
}

impl DialogType for Notification {
    fn name(&self) -> &'static str {
        "notification"
    }

    fn manner(&self) -> Manner {
        Manner::Toast
    }

    fn takes_note(&self) -> bool {
        false
    }

    fn lower(&self, content: Vec<Widget>, words: &Words) -> Screen {
        Screen {
            title: words.title_notification.to_owned(),
            emblem: Some(Emblem::Notice(self.level)),
            widgets: content,
            width: TOAST_WIDTH,
            ..Screen::default()
        }
    }
}
