//! The widget that each of a caller's nodes becomes.

use std::sync::Arc;

use super::{ColouredCode, Document, Field, Layout, LayoutStyle, Progress, Widget, options};
use crate::node::{Code, Node, ProgressBar};

#[deny(clippy::wildcard_enum_match_arm)]
impl From<Node> for Widget {
    fn from(node: Node) -> Self {
        let layout = |style: LayoutStyle, children: Vec<Node>| {
            Self::Layout(Layout { style, children: children.into_iter().map(Self::from).collect() })
        };
        let when = node.when().cloned();
        let widget = match node {
            Node::Text(text) => Self::Text(text),
            Node::Heading(heading) => Self::Heading(heading),
            Node::Divider => Self::Divider,
            Node::Alert(alert) => Self::Alert(alert),
            Node::Badge(badge) => Self::Badge(badge),
            Node::Code(Code { value, language, .. }) => {
                Self::Code(ColouredCode { value, language, rendered: Arc::default() })
            }
            Node::Markdown(markdown) => Self::Document(Document::Markdown(markdown.value)),
            Node::Diff(diff) => Self::Document(Document::Diff(diff)),
            Node::Log(log) => Self::Document(Document::Log(log.value)),
            Node::Image(image) => Self::Image(image),
            Node::Kv(pairs) => Self::Pairs(pairs),
            Node::Progress(ProgressBar { percent, label }) => {
                Self::Progress(Progress { percent: Some(percent), since: None, label })
            }
            Node::Table(table) => Self::Table(table),
            Node::Chart(mut chart) => match chart.title.take() {
                title @ Some(_) => layout(LayoutStyle::Section { title }, vec![Node::Chart(chart)]),
                None => Self::Chart(chart),
            },
            Node::Input(input) => Self::Field(Field::Text(input)),
            Node::Textarea(input) => Self::Field(Field::Textarea(input)),
            Node::Select(select) => options::of_select(select, Field::Select),
            Node::Checkbox(checkbox) => Self::Field(Field::Checkbox(checkbox)),
            Node::Number(input) => Self::Field(Field::Number(input)),
            Node::Slider(input) => Self::Field(Field::Slider(input)),
            Node::Date(input) => Self::Field(Field::Date(input)),
            Node::Radio(select) => options::of_select(select, Field::Radio),
            Node::MultiSelect(select) => options::of_multi_select(select),
            Node::File(input) => Self::Field(Field::File(input)),
            Node::Secret(input) => Self::Field(Field::Secret(input)),
            Node::Row(row) => layout(LayoutStyle::Row(row.gap), row.children),
            Node::Column(column) => layout(LayoutStyle::Column(column.gap), column.children),
            Node::Grid(grid) => layout(LayoutStyle::Grid { columns: grid.columns, gap: grid.gap }, grid.children),
            Node::Section(section) if section.collapsed => {
                layout(LayoutStyle::Collapsed { title: section.title }, section.children)
            }
            Node::Section(section) => layout(LayoutStyle::Section { title: section.title }, section.children),
            Node::Group(group) => layout(LayoutStyle::Group, group.children),
        };
        match when {
            Some(when) => Self::Layout(Layout { style: LayoutStyle::When(when), children: vec![widget] }),
            None => widget,
        }
    }
}
