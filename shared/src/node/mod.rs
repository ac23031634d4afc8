//! The nodes that a caller sends in a request's `content`. They lower to the widgets that a screen is made of.

mod chart;
mod choice;
mod data_source;
mod display;
mod document;
mod input;
mod input_macro;
mod layout;
mod table;
mod upload;
mod when;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use chart::{Axis, AxisScale, Chart, ChartData, ChartType, Colours, Dataset, Plotted};
pub use choice::Choice;
pub(crate) use choice::{check_recommended, not_an_option};
pub use data_source::{Aggregate, Columns, DataSource, DateOrder, Decimal, Names, Period};
pub use display::{
    Alert, Badge, BadgeVariant, Code, Heading, Image, Level, Pair, Pairs, ProgressBar, Step, StepStatus, Text,
};
pub use document::{Diff, DiffView, Log, Markdown};
pub(crate) use input::is_date;
pub use input::{Bounds, Checkbox, DateInput, FileInput, MultiSelect, NumberInput, SecretInput, Select, TextInput};
pub use layout::{Gap, Grid, Group, Section, Stack};
pub use table::Table;
pub use upload::Upload;
pub use when::When;

use crate::check::{Check, Ids};
use crate::limits;
use crate::problem::Pointer;

/// One block of a dialog's content.
// A variant's name in lower case is its `kind`. Add one, and the compiler names each place that must treat it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Node {
    /// A paragraph.
    Text(Text),
    /// A heading.
    Heading(Heading),
    /// A line across.
    Divider,
    /// A message with an icon and a colour.
    Alert(Alert),
    /// A short word in a colour.
    Badge(Badge),
    /// Code, in colour.
    Code(Code),
    /// Formatted text.
    Markdown(Markdown),
    Diff(Diff),
    /// A command's output.
    Log(Log),
    /// A picture.
    Image(Image),
    /// A list of names with their values.
    Kv(Pairs),
    /// A bar.
    Progress(ProgressBar),
    /// A table, from its cells or a data file.
    Table(Table),
    /// A chart, from its figures or a data file.
    Chart(Box<Chart>),
    /// One line of text.
    Input(TextInput),
    /// Text of several lines.
    Textarea(TextInput),
    /// A menu, from which one option is picked.
    Select(Select),
    Checkbox(Checkbox),
    /// A number, as it is typed.
    Number(NumberInput),
    Slider(NumberInput),
    Date(DateInput),
    /// A list, from which one option is picked.
    Radio(Select),
    /// A list, from which several options are picked.
    MultiSelect(MultiSelect),
    File(FileInput),
    Secret(SecretInput),
    /// Its children stand side by side.
    Row(Stack<Node>),
    /// Its children stand one below another.
    Column(Stack<Node>),
    /// Its children fill rows of equal columns.
    Grid(Grid<Node>),
    Section(Section<Node>),
    Group(Group<Node>),
}

/// A table or a chart: what has data behind it in the host.
#[derive(Clone, Debug, PartialEq)]
pub enum DataNode {
    Table(Table),
    Chart(Box<Chart>),
}

impl DataNode {
    /// Its file, unless its data is written out.
    pub fn source(&self) -> Option<&DataSource> {
        let source = match self {
            Self::Table(table) => &table.source,
            Self::Chart(chart) => &chart.source,
        };
        source.upload.is_given().then_some(source)
    }
}

/// A part of a request that the host must look at before it shows it, since it may name a file or hold data.
#[derive(Clone, Debug, PartialEq)]
pub enum Resource {
    Picture(Image),
    Data(DataNode),
}

#[deny(clippy::wildcard_enum_match_arm)]
impl Node {
    /// The checks that its schema cannot express. A node directly in `content` has depth 1.
    pub(crate) fn check(&self, check: &mut Check, at: &Pointer, depth: usize) {
        if let Some(when) = self.when() {
            check.condition(&when.field, when.wanted().collect(), at);
        }
        match self {
            Self::Image(image) => image.check(check, at),
            Self::Table(table) => table.check(check, at),
            Self::Chart(chart) => chart.check(check, at),
            Self::Markdown(Markdown { value, upload }) => {
                upload.check_beside_value(value, check, at);
                Markdown::check(value, check, &at.key("value"));
            }
            Self::Code(Code { value, upload, .. }) | Self::Log(Log { value, upload }) => {
                upload.check_beside_value(value, check, at)
            }
            Self::Diff(diff) => diff.check(check, at),
            Self::Input(input) | Self::Textarea(input) => input.check(check, at),
            Self::Number(input) => input.check_as_number(check, at),
            Self::Slider(input) => input.check_as_slider(check, at),
            Self::Date(input) => input.check(check, at),
            Self::Select(select) | Self::Radio(select) => select.check(check, at),
            Self::MultiSelect(select) => select.check(check, at),
            Self::Checkbox(Checkbox { id, .. })
            | Self::File(FileInput { id, .. })
            | Self::Secret(SecretInput { id, .. }) => check.id(Ids::Fields, id, at),
            Self::Row(Stack { children, .. })
            | Self::Column(Stack { children, .. })
            | Self::Grid(Grid { children, .. })
            | Self::Section(Section { children, .. })
            | Self::Group(Group { children }) => check_children(children, check, &at.key("children"), depth),
            Self::Text(_)
            | Self::Heading(_)
            | Self::Divider
            | Self::Alert(_)
            | Self::Badge(_)
            | Self::Kv(_)
            | Self::Progress(_) => {}
        }
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "only an input has one")]
    pub(crate) fn when(&self) -> Option<&When> {
        match self {
            Self::Input(TextInput { when, .. })
            | Self::Textarea(TextInput { when, .. })
            | Self::Number(NumberInput { when, .. })
            | Self::Slider(NumberInput { when, .. })
            | Self::Date(DateInput { when, .. })
            | Self::Select(Select { when, .. })
            | Self::Radio(Select { when, .. })
            | Self::MultiSelect(MultiSelect { when, .. })
            | Self::Checkbox(Checkbox { when, .. })
            | Self::File(FileInput { when, .. })
            | Self::Secret(SecretInput { when, .. }) => when.as_ref(),
            _ => None,
        }
    }

    /// Adds its resources and those of its children, each with its place.
    pub(crate) fn collect_resources(&self, at: &Pointer, found: &mut Vec<(Pointer, Resource)>) {
        match self {
            Self::Image(image) => found.push((at.clone(), Resource::Picture(image.clone()))),
            Self::Table(table) => found.push((at.clone(), Resource::Data(DataNode::Table(table.clone())))),
            Self::Chart(chart) => found
                .push((at.clone(), Resource::Data(DataNode::Chart(Box::new(Chart { title: None, ..*chart.clone() }))))),
            Self::Row(Stack { children, .. })
            | Self::Column(Stack { children, .. })
            | Self::Grid(Grid { children, .. })
            | Self::Section(Section { children, .. })
            | Self::Group(Group { children }) => {
                for (index, child) in children.iter().enumerate() {
                    child.collect_resources(&at.key("children").index(index), found);
                }
            }
            Self::Text(_)
            | Self::Heading(_)
            | Self::Divider
            | Self::Alert(_)
            | Self::Badge(_)
            | Self::Code(_)
            | Self::Markdown(_)
            | Self::Diff(_)
            | Self::Log(_)
            | Self::Kv(_)
            | Self::Progress(_)
            | Self::Input(_)
            | Self::Textarea(_)
            | Self::Select(_)
            | Self::Checkbox(_)
            | Self::Number(_)
            | Self::Slider(_)
            | Self::Date(_)
            | Self::Radio(_)
            | Self::MultiSelect(_)
            | Self::File(_)
            | Self::Secret(_) => {}
        }
    }
}

fn check_children(children: &[Node], check: &mut Check, list: &Pointer, parent_depth: usize) {
    if parent_depth >= limits::NODE_DEPTH && !children.is_empty() {
        let most = limits::NODE_DEPTH;
        check.refuse(list, format!("nodes nest at most {most} levels deep; move these up a level"));
    } else {
        check.each(children, list, |check, child, at| child.check(check, at, parent_depth + 1));
    }
}
