//! What every dialog type lowers to, and all that the app needs to draw one.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::answer::CANCELLED;
use crate::field::{Entries, Field};
use crate::node::{Level, Node};
use crate::reply::POINTING;
use crate::words::Language;

/// Widths in CSS pixels.
pub const NARROW: u32 = 480;
pub const WIDE: u32 = 760;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Screen {
    pub title: String,
    pub message: Option<String>,
    pub emblem: Option<Emblem>,
    pub nodes: Vec<Node>,
    /// Nodes that stay in view, above the buttons.
    pub pinned: Vec<Node>,
    pub buttons: Vec<Button>,
    pub manner: Manner,
    pub width: u32,
    pub language: Language,
    /// Enter alone presses the primary button. Only where that button can do no harm.
    pub enter_presses: bool,
    /// Arrows move among the buttons, from the first, and Enter presses the one that they are on.
    pub arrows_choose: bool,
    /// The person may add a note and attachments.
    pub takes_note: bool,
    /// Its last node is under review.
    pub reviews: bool,
}

/// How a screen treats the person's attention.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Manner {
    /// Takes the focus, and one of the few places on screen.
    #[default]
    Question,
    /// A question whose answer permits something. It takes no focus, goes first, and hides nothing.
    Consent,
    /// Only reports. It takes neither focus nor a place.
    Status,
    /// Our own notification, in a corner.
    Toast,
    /// An agent's own page. It takes neither focus nor a place.
    Live,
}

impl Manner {
    /// Whether a person is being waited for.
    pub fn asks(self) -> bool {
        matches!(self, Self::Question | Self::Consent)
    }
}

/// The sign beside a title.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Emblem {
    Risk(Severity),
    Notice(Level),
    Waiting,
    Gate,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Low,
    #[default]
    Medium,
    High,
    Critical,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Variant {
    #[default]
    Default,
    Destructive,
    Outline,
    Secondary,
    Ghost,
}

/// What a button does with the fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sends {
    Nothing,
    /// The fields as they are, with their errors.
    Anything,
    /// The fields, and only when all are valid.
    Valid,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Button {
    pub id: String,
    pub label: String,
    pub variant: Variant,
    pub sends: Sends,
    pub closes: bool,
    /// Ctrl+Enter presses it.
    pub primary: bool,
    pub letter: Option<char>,
    /// It takes a second step.
    pub deliberate: bool,
    pub when_typed: Option<Reaction>,
}

/// What becomes of a button once a field has been changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reaction {
    pub field: String,
    /// None: it cannot be pressed.
    pub label: Option<String>,
}

impl Button {
    pub(crate) fn new(id: &str, label: &str, variant: Variant) -> Self {
        Self {
            id: id.to_owned(),
            label: label.to_owned(),
            variant,
            sends: Sends::Nothing,
            closes: true,
            primary: false,
            letter: None,
            deliberate: false,
            when_typed: None,
        }
    }

    pub(crate) fn primary(id: &str, label: &str) -> Self {
        Self { primary: true, sends: Sends::Valid, ..Self::new(id, label, Variant::Default) }
    }

    pub(crate) fn cancel(label: &str) -> Self {
        Self::new(CANCELLED, label, Variant::Outline)
    }

    pub fn cancels(&self) -> bool {
        self.id == CANCELLED
    }
}

impl Screen {
    /// Every node, each before its children.
    pub fn all_nodes(&self) -> Vec<&Node> {
        Node::all(self.nodes.iter().chain(&self.pinned))
    }

    /// The fields, in the order that they are shown.
    pub fn fields(&self) -> Vec<Field<'_>> {
        self.all_nodes().into_iter().filter_map(Node::field).collect()
    }

    /// What a button says, with these entries. None if it cannot be pressed.
    pub fn label_of<'button>(&self, button: &'button Button, entries: &Entries) -> Option<&'button str> {
        let changed = |reaction: &&Reaction| {
            self.fields().iter().any(|field| field.id() == reaction.field && field.is_changed(entries))
        };
        button.when_typed.as_ref().filter(changed).map_or(Some(&button.label), |reaction| reaction.label.as_deref())
    }

    /// The tables whose rows can be picked, as they are asked for or as the page gets them.
    fn pickable(&self) -> Vec<&Node> {
        let has_picks = |node: &&Node| match node {
            Node::Table(table) => table.selectable || table.source.upload.is_given(),
            other => matches!(other, Node::Rows(_)),
        };
        self.all_nodes().into_iter().filter(has_picks).collect()
    }

    /// Drops a pick whose option or row reads differently in `next`: it is no longer what the person chose.
    pub fn forget_stale_picks(&self, next: &Self, entries: &mut Entries) {
        // The page has only the first of many rows, and cannot tell whether the others are the same.
        let is_partial = |node: &&Node| matches!(node, Node::Rows(own) if own.rows.len() < own.total);
        if self.pickable() != next.pickable() || self.pickable().iter().any(is_partial) {
            entries.shift_remove(POINTING);
        }
        let offered = next.fields();
        for field in self.fields() {
            let (Field::Choices(before), Some(Value::Array(picked))) = (field, entries.get_mut(field.id())) else {
                continue;
            };
            let still_offered =
                |option| offered.iter().any(|now| matches!(now, Field::Choices(now) if now.options.contains(option)));
            picked.retain(|id| before.options.iter().any(|option| *id == option.id && still_offered(option)));
        }
    }

    /// Whether both offer the same options, rows and buttons, so that an answer to one fits the other.
    pub fn offers_the_same(&self, other: &Self) -> bool {
        fn options(screen: &Screen) -> Vec<Field<'_>> {
            screen.fields().into_iter().filter(|field| !field.options().is_empty()).collect()
        }
        self.buttons == other.buttons && options(self) == options(other) && self.pickable() == other.pickable()
    }
}
