//! Goes through a screen's widgets, and prepares each that needs it.

use std::sync::Arc;

use super::context::Context;
use super::highlight::{self, Budget};
use super::{changes, log, markdown};
use crate::data::{Cells, Data};
use crate::node::{Alert, DataNode, Level};
use crate::screen::{Manner, Screen};
use crate::widget::{Document, Rendered, Widget};

/// How much code is coloured. The rest stays plain.
pub enum Effort {
    /// As much as does not hold up the window.
    Quick,
    /// More, for as long as this says that it is still wanted.
    Thorough(Box<dyn Fn() -> bool>),
}

impl Effort {
    fn budget(self) -> Budget {
        match self {
            Self::Quick => Budget::new(16 * 1024),
            Self::Thorough(is_wanted) => Budget::while_wanted(256 * 1024, is_wanted),
        }
    }
}

/// Gives the data of a table or a chart, or says why it cannot.
pub type Lookup<'lookup> = &'lookup dyn Fn(&DataNode) -> Result<Arc<Data>, String>;

/// The `Lookup` for a screen that names no file.
pub fn inline_data(node: &DataNode) -> Result<Arc<Data>, String> {
    let data = Data::of(node, |_| Err("there is no host to read a file".to_owned()));
    data.map(Arc::new).map_err(|error| error.message)
}

/// Makes a screen ready for the page. Returns whether more effort would colour more.
pub fn screen(screen: &mut Screen, effort: Effort, lookup: Lookup<'_>) -> bool {
    let is_quick = matches!(effort, Effort::Quick);
    let context = Context {
        words: screen.language.words(),
        is_consent: screen.manner == Manner::Consent,
        budget: effort.budget(),
    };
    let mut preparer = Preparer { context, lookup, slot: 0, data_hides_something: false };
    let under_review = if screen.reviews { screen.widgets.len().checked_sub(1) } else { None };
    for (index, widget) in screen.widgets.iter_mut().chain(&mut screen.pinned).enumerate() {
        preparer.prepare(widget, under_review == Some(index));
    }
    screen.data_hides_something = preparer.data_hides_something;
    is_quick && preparer.context.budget.ran_out
}

struct Preparer<'lookup> {
    context: Context,
    lookup: Lookup<'lookup>,
    /// The place in `Screen::data_nodes` of the next table or chart.
    slot: usize,
    data_hides_something: bool,
}

#[deny(clippy::wildcard_enum_match_arm)]
impl Preparer<'_> {
    fn prepare(&mut self, widget: &mut Widget, is_reviewed: bool) {
        match widget {
            Widget::Document(document) => *widget = Widget::Rendered(Arc::new(self.render(document, is_reviewed))),
            Widget::Code(code) => {
                let language = code.language.as_deref().unwrap_or_default();
                code.spans = highlight::spans(&code.value, language, &mut self.context.budget);
            }
            Widget::Command(command) => {
                command.spans = highlight::spans(&command.text, "bash", &mut self.context.budget)
            }
            Widget::Table(table) if table.is_pickable() => *widget = self.with_data(&DataNode::Table(table.clone())),
            // The page draws a plain table by itself, and that still has a slot.
            Widget::Table(_) => self.slot += 1,
            Widget::Chart(chart) => *widget = self.with_data(&DataNode::Chart(chart.clone())),
            Widget::Layout(layout) => {
                for child in &mut layout.children {
                    self.prepare(child, false);
                }
            }
            Widget::Text(_)
            | Widget::Heading(_)
            | Widget::Divider
            | Widget::Alert(_)
            | Widget::Badge(_)
            | Widget::Image(_)
            | Widget::Pairs(_)
            | Widget::Evidence(_)
            | Widget::Progress(_)
            | Widget::Steps(_)
            | Widget::Rows(_)
            | Widget::Rendered(_)
            | Widget::Field(_)
            | Widget::Address(_)
            | Widget::Grant(_)
            | Widget::Launch(_) => {}
        }
    }

    fn render(&mut self, document: &Document, is_reviewed: bool) -> Rendered {
        let rendered = match document {
            Document::Markdown(text) => markdown::render(text, is_reviewed, &mut self.context),
            Document::Log(text) => log::render(text, &self.context),
            Document::Diff(diff) => changes::render_diff(diff, is_reviewed, &mut self.context),
            Document::Change(file) => changes::render_file_change(file, &mut self.context),
        };
        Rendered { reviewed: is_reviewed, ..rendered }
    }

    /// The widget that shows a table's or a chart's data, or else says why it cannot.
    fn with_data(&mut self, node: &DataNode) -> Widget {
        let words = self.context.words;
        let widget = match (self.lookup)(node) {
            Ok(data) => {
                self.data_hides_something |= self.context.is_consent && data.table().hides_something();
                data.first_view(self.slot, words, Cells::shown(self.context.is_consent, words))
            }
            Err(cause) => {
                Widget::Alert(Alert { value: format!("{} {cause}", words.data_failed), level: Level::Warning })
            }
        };
        self.slot += 1;
        widget
    }
}
