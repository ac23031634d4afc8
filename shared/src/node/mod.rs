//! The nodes that a screen is made of.

mod data;
mod display;
mod document;
mod input;
mod layout;
mod preview;
mod source;
mod upload;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use data::{Axis, AxisScale, Chart, ChartData, ChartType, Colours, Dataset, Table};
pub use display::{
    Alert, Badge, BadgeVariant, Code, Heading, Image, Launch, Level, Pair, Pairs, ProgressBar, Span, Step, StepStatus,
    Steps, Text, Token,
};
pub use document::{Diff, DiffView, Markdown, Rendered};
pub(crate) use input::not_an_option;
pub use input::{
    Checkbox, Choice, Choices, DateInput, FileInput, MultiSelect, NumberInput, SecretInput, Select, TextInput,
};
pub use layout::{Gap, Grid, Group, Section, Stack};
pub use preview::{
    Address, Breadth, Command, CommandPart, DiffLine, FileAction, FileCaveat, FileChange, Grant, LineKind, Offer,
};
pub use source::{Aggregate, Columns, DateOrder, Decimal, Names, Plotted, Rows, Source};

pub use upload::Upload;

use crate::check::{Check, Ids};
use crate::field::Field;
use crate::limits;
use crate::problem::Pointer;
use crate::reveal::hides_something;

/// The kinds that the schema skips come only from lowering a dialog type: a caller cannot send them.
/// Those that the embedded app skips reach it as `Rendered`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
// The embedded app has a reader of its own that finds the tag, since serde's way would cost it 100 kB.
#[cfg_attr(feature = "prepare", serde(tag = "kind"))]
#[serde(rename_all = "lowercase")]
#[schemars(description = "One block of a dialog's content.")]
pub enum Node {
    Text(Text),
    Heading(Heading),
    Divider,
    Alert(Alert),
    Badge(Badge),
    Code(Code),
    #[cfg_attr(not(feature = "prepare"), serde(skip))]
    Markdown(Markdown),
    #[cfg_attr(not(feature = "prepare"), serde(skip))]
    Diff(Diff),
    #[cfg_attr(not(feature = "prepare"), serde(skip))]
    Log(Text),
    Image(Image),
    Kv(Pairs),
    Progress(ProgressBar),
    Table(Table),
    Chart(Box<Chart>),
    Input(TextInput),
    Textarea(TextInput),
    Select(Select),
    Checkbox(Checkbox),
    Number(NumberInput),
    Slider(NumberInput),
    Date(DateInput),
    Radio(Select),
    MultiSelect(MultiSelect),
    File(FileInput),
    Secret(SecretInput),
    Row(Stack),
    Column(Stack),
    Grid(Grid),
    Section(Section),
    Group(Group),
    #[schemars(skip)]
    Rendered(Arc<Rendered>),
    #[schemars(skip)]
    Rows(Rows),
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
    #[cfg_attr(not(feature = "prepare"), serde(skip))]
    Change(FileChange),
    #[schemars(skip)]
    Address(Address),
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

    /// Every one of these nodes, each before its children.
    pub fn all<'nodes>(nodes: impl DoubleEndedIterator<Item = &'nodes Self>) -> Vec<&'nodes Self> {
        let (mut found, mut stack) = (Vec::new(), nodes.rev().collect::<Vec<_>>());
        while let Some(node) = stack.pop() {
            found.push(node);
            stack.extend(node.children().iter().rev());
        }
        found
    }

    /// The file behind a table or a chart.
    pub fn source(&self) -> Option<&Source> {
        let source = match self {
            Self::Table(table) => &table.source,
            Self::Chart(chart) => &chart.source,
            _ => return None,
        };
        source.upload.is_given().then_some(source)
    }

    pub fn field(&self) -> Option<Field<'_>> {
        match self {
            Self::Input(input) | Self::Textarea(input) | Self::Editor(input) | Self::Feedback(input) => {
                Some(Field::Text(input))
            }
            Self::Number(input) => Some(Field::Number(input)),
            Self::Slider(input) => Some(Field::Slider(input)),
            Self::Date(input) => Some(Field::Date(input)),
            Self::Select(select) | Self::Radio(select) => Some(Field::Select(select)),
            Self::MultiSelect(select) => Some(Field::MultiSelect(select)),
            Self::File(input) => Some(Field::File(input)),
            Self::Secret(input) => Some(Field::Secret(input)),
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
            Self::Command(Command { text: value, .. })
            | Self::Text(Text { value })
            | Self::Heading(Heading { value, .. })
            | Self::Badge(Badge { value, .. })
            | Self::Progress(ProgressBar { label: Some(value), .. })
            | Self::Section(Section { title: Some(value), .. })
            | Self::Alert(Alert { value, .. })
            | Self::Code(Code { value, .. }) => hides_something(value),
            Self::Table(table) => table.rows.iter().flatten().chain(&table.columns).any(|cell| hides_something(cell)),
            Self::Steps(steps) => steps.steps.iter().any(|step| hides_something(&step.label)),
            Self::Rendered(rendered) => rendered.hides_something,
            _ => self.field().is_some_and(|field| {
                let options = field.options().iter().flat_map(|own| [Some(&*own.label), own.description.as_deref()]);
                options.chain([Some(field.caption().label), field.caption().help]).flatten().any(hides_something)
            }),
        }
    }

    /// Whether it needs the wide window.
    pub(crate) fn is_wide(&self) -> bool {
        match self {
            Self::Table(_) | Self::Chart(_) | Self::Diff(_) | Self::Log(_) => true,
            Self::Markdown(Markdown { value }) => value.len() > 400 || value.contains("```") || value.contains("\n|"),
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
            Self::Markdown(markdown) => Markdown::check(&markdown.value, check, &at.key("value")),
            Self::Diff(diff) => diff.check(check, at),
            Self::Input(input) | Self::Textarea(input) => input.check(check, at),
            Self::Number(input) | Self::Slider(input) => input.check(check, at, matches!(self, Self::Slider(_))),
            Self::Date(input) => input.check(check, at),
            Self::Select(select) | Self::Radio(select) => {
                input::check_options(&select.options, select.default.as_slice(), check, at)
            }
            Self::MultiSelect(select) => input::check_options(&select.options, &select.default, check, at),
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
