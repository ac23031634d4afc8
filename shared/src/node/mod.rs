//! The nodes that a screen is made of.

mod data;
mod display;
mod input;
mod layout;
mod preview;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use data::{Chart, ChartData, ChartType, Colours, Dataset, Table};
pub use display::{
    Alert, Badge, BadgeVariant, Code, Heading, Image, Launch, Level, Pair, Pairs, ProgressBar, Span, Step, StepStatus,
    Steps, Text, Token,
};
pub use input::{Checkbox, Choice, Choices, NumberInput, Select, TextInput};
pub use layout::{Gap, Grid, Group, Section, Stack};
pub use preview::{
    Address, Breadth, Command, CommandPart, DiffLine, FileAction, FileCaveat, FileChange, Grant, LineKind, Offer,
};

use crate::check::{Check, Ids};
use crate::field::Field;
use crate::limits;
use crate::problem::Pointer;
use crate::reveal::hides_something;

/// The kinds that the schema skips come only from lowering a dialog type: a caller cannot send them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[schemars(description = "One block of a custom dialog.")]
pub enum Node {
    Text(Text),
    Heading(Heading),
    Divider,
    Alert(Alert),
    Badge(Badge),
    Code(Code),
    Image(Image),
    Kv(Pairs),
    Progress(ProgressBar),
    Table(Table),
    Chart(Chart),
    Input(TextInput),
    Textarea(TextInput),
    Select(Select),
    Checkbox(Checkbox),
    Row(Stack),
    Column(Stack),
    Grid(Grid),
    Section(Section),
    Group(Group),
    #[schemars(skip)]
    Number(NumberInput),
    #[schemars(skip)]
    Choices(Choices),
    #[schemars(skip)]
    Steps(Steps),
    /// What is being approved, with nothing hidden.
    #[schemars(skip)]
    Evidence(Pairs),
    #[schemars(skip)]
    Command(Command),
    #[schemars(skip)]
    File(FileChange),
    #[schemars(skip)]
    Address(Address),
    #[schemars(skip)]
    Plan(Text),
    /// Stays shut until the person chooses to edit.
    #[schemars(skip)]
    Editor(TextInput),
    /// Enter in it denies.
    #[schemars(skip)]
    Feedback(TextInput),
    #[schemars(skip)]
    Grant(Grant),
    #[schemars(skip)]
    Launch(Launch),
}

impl Node {
    pub fn children(&self) -> &[Self] {
        match self {
            Self::Row(Stack { children, .. })
            | Self::Column(Stack { children, .. })
            | Self::Grid(Grid { children, .. })
            | Self::Section(Section { children, .. })
            | Self::Group(Group { children }) => children,
            _ => &[],
        }
    }

    pub fn children_mut(&mut self) -> &mut [Self] {
        match self {
            Self::Row(Stack { children, .. })
            | Self::Column(Stack { children, .. })
            | Self::Grid(Grid { children, .. })
            | Self::Section(Section { children, .. })
            | Self::Group(Group { children }) => children,
            _ => &mut [],
        }
    }

    pub fn field(&self) -> Option<Field<'_>> {
        match self {
            Self::Input(input) | Self::Textarea(input) | Self::Editor(input) | Self::Feedback(input) => {
                Some(Field::Text(input))
            }
            Self::Number(input) => Some(Field::Number(input)),
            Self::Select(select) => Some(Field::Select(select)),
            Self::Checkbox(checkbox) => Some(Field::Checkbox(checkbox)),
            Self::Choices(choices) => Some(Field::Choices(choices)),
            Self::Grant(grant) => Some(Field::Grant(grant)),
            _ => None,
        }
    }

    /// Whether its text holds something that a person who approves it could not see unmarked.
    pub fn hides_something(&self) -> bool {
        match self {
            Self::Evidence(pairs) | Self::Kv(pairs) => {
                pairs.items.iter().any(|pair| hides_something(&pair.key) || hides_something(&pair.value))
            }
            Self::Command(Command { text, .. }) | Self::Plan(Text { value: text }) => hides_something(text),
            Self::File(file) => {
                let mut paths = [&file.path].into_iter().chain(&file.leads_to).chain(&file.moves_to);
                paths.any(|path| hides_something(path))
                    || file.lines.iter().any(|line| line.kind == LineKind::Added && line.hides_something())
            }
            _ => false,
        }
    }

    /// Whether it needs the wide window.
    pub(crate) fn is_wide(&self) -> bool {
        match self {
            Self::Table(_) | Self::Chart(_) => true,
            Self::Grid(grid) => grid.columns > 2,
            Self::Code(code) => code.value.lines().any(|line| line.chars().count() > 54),
            _ => false,
        }
    }

    pub(crate) fn check(&self, check: &mut Check, at: &Pointer, depth: usize) {
        if let Some(field) = self.field() {
            check.id(Ids::Fields, field.id(), at);
        }
        match self {
            Self::Image(image) => image.check(check, at),
            Self::Table(table) => table.check(check, at),
            Self::Chart(chart) => chart.check(check, at),
            Self::Select(select) => select.check(check, at),
            _ => {}
        }
        let below = at.key("children");
        if depth >= limits::NODE_DEPTH && !self.children().is_empty() {
            let most = limits::NODE_DEPTH;
            check.refuse(&below, format!("nodes nest at most {most} levels deep; move these up a level"));
        } else {
            check.each(self.children(), &below, |check, child, at| child.check(check, at, depth + 1));
        }
    }
}
