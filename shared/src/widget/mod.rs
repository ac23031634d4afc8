//! The widgets that a screen is made of. A caller's nodes lower to them, and a dialog's type adds its own.

mod choices;
mod code;
mod document;
mod field;
mod from_node;
mod grant;
pub(crate) mod options;
mod preview;
mod reading;
mod rendered;
mod rows;
mod visual;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use choices::Choices;
pub use code::ColouredCode;
pub use document::Document;
pub use field::{Caption, Field};
pub use grant::{Breadth, Grant, Offer};
pub use preview::{Address, ChangedLines, Command, CommandPart, FileAction, FileCaveat, FileChange};
pub use reading::{Inputs, PatternMatcher, Reading};
pub use rendered::{Rendered, ReviewAids};
pub use rows::{ColumnHead, Row, Rows};
pub use visual::{Picture, Visual};

use crate::node::{Alert, Badge, Chart, Choice, Gap, Heading, Image, Pairs, Step, Table, Text, When};
use crate::real::Real;
use crate::reveal::hides_something;

/// Code with a longer line needs the wide window.
const NARROW_CODE_CHARACTERS: usize = 54;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Widget {
    Text(Text),
    Heading(Heading),
    Divider,
    Alert(Alert),
    Badge(Badge),
    Code(ColouredCode),
    Image(Image),
    Pairs(Pairs),
    /// What is being approved, with nothing hidden.
    Evidence(Pairs),
    Progress(Progress),
    Steps(Vec<Step>),
    Table(Table),
    /// What the host makes of a table whose rows can be picked.
    Rows(Rows),
    Chart(Box<Chart>),
    Document(Document),
    /// What the host makes of a document.
    Rendered(Arc<Rendered>),
    Visual(Visual),
    Field(Field),
    Layout(Layout),
    Command(Command),
    Address(Address),
    Grant(Grant),
    /// Opens a live window in a tab of its own. The host fills in the link, for a paired browser alone.
    Launch(Option<String>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// None for work of unknown length.
    pub percent: Option<Real>,
    /// When the work began, in epoch milliseconds.
    pub since: Option<u64>,
    pub label: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    pub style: LayoutStyle,
    pub children: Vec<Widget>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum LayoutStyle {
    Row(Gap),
    Column(Gap),
    Grid {
        columns: u8,
        gap: Gap,
    },
    Section {
        title: Option<String>,
    },
    /// A section that is shut at first, unless it is to be approved.
    Collapsed {
        title: Option<String>,
    },
    Group,
    /// What is seldom needed. A click on the title shows it.
    Disclosure {
        title: String,
    },
    /// Its one child is a field that shows only then.
    When(When),
    /// One of a form's pages.
    Page {
        index: usize,
        title: Option<String>,
    },
    /// The first child holds this field, and the others are the previews of these options of it.
    Previews {
        field_id: String,
        options: Vec<Choice>,
    },
}

#[deny(clippy::wildcard_enum_match_arm)]
impl Widget {
    /// Only a layout holds other widgets.
    pub fn children(&self) -> &[Self] {
        if let Self::Layout(layout) = self { &layout.children } else { &[] }
    }

    pub fn field(&self) -> Option<&Field> {
        if let Self::Field(field) = self { Some(field) } else { None }
    }

    /// Every one of these widgets, each before its children.
    pub fn all<'tree>(widgets: impl DoubleEndedIterator<Item = &'tree Self>) -> Vec<&'tree Self> {
        let mut found = Vec::new();
        let mut stack: Vec<&Self> = widgets.rev().collect();
        while let Some(widget) = stack.pop() {
            found.push(widget);
            stack.extend(widget.children().iter().rev());
        }
        found
    }

    /// Whether its own text holds something that a person who approves it could not see unmarked.
    pub fn hides_something(&self) -> bool {
        let texts: Vec<&str> = match self {
            Self::Text(Text { value })
            | Self::Heading(Heading { value, .. })
            | Self::Alert(Alert { value, .. })
            | Self::Badge(Badge { value, .. }) => vec![value],
            Self::Pairs(pairs) | Self::Evidence(pairs) => {
                pairs.items.iter().flat_map(|pair| [&*pair.key, &*pair.value]).collect()
            }
            Self::Progress(progress) => progress.label.as_deref().into_iter().collect(),
            Self::Steps(steps) => steps.iter().map(|step| &*step.label).collect(),
            Self::Table(table) => table.rows.iter().flatten().chain(&table.columns).map(String::as_str).collect(),
            Self::Field(field) => field.texts(),
            Self::Image(image) => image.alt.as_deref().into_iter().collect(),
            Self::Chart(chart) => return chart.hides_something(),
            // Its cells are in the host, which sets `Screen::data_hides_something`.
            Self::Rows(_) => Vec::new(),
            Self::Layout(Layout {
                style: LayoutStyle::Section { title: Some(title) } | LayoutStyle::Collapsed { title: Some(title) },
                ..
            }) => vec![title],
            // The host finds a document's hidden characters as it renders it.
            Self::Rendered(rendered)
            | Self::Code(ColouredCode { rendered, .. })
            | Self::Command(Command { rendered, .. }) => return rendered.hides_something,
            Self::Document(_) => Vec::new(),
            // An address is shown as a browser would encode it, and a rule repeats a part of the call.
            Self::Address(_) | Self::Grant(_) => Vec::new(),
            Self::Visual(_) | Self::Divider | Self::Layout(_) | Self::Launch(_) => Vec::new(),
        };
        texts.into_iter().any(hides_something)
    }

    /// Whether it needs the wide window.
    pub(crate) fn is_wide(&self) -> bool {
        match self {
            Self::Table(_) | Self::Rows(_) | Self::Chart(_) | Self::Rendered(_) | Self::Visual(_) => true,
            Self::Document(document) => document.is_wide(),
            Self::Layout(layout) => {
                matches!(layout.style, LayoutStyle::Grid { columns: 3.., .. } | LayoutStyle::Previews { .. })
            }
            Self::Code(code) => code.value.lines().any(|line| line.chars().count() > NARROW_CODE_CHARACTERS),
            Self::Text(_)
            | Self::Heading(_)
            | Self::Divider
            | Self::Alert(_)
            | Self::Badge(_)
            | Self::Image(_)
            | Self::Pairs(_)
            | Self::Evidence(_)
            | Self::Progress(_)
            | Self::Steps(_)
            | Self::Field(_)
            | Self::Command(_)
            | Self::Address(_)
            | Self::Grant(_)
            | Self::Launch(_) => false,
        }
    }
}
