//! Goes through a screen's widgets, and prepares each that needs it.

use std::sync::Arc;

use super::markup::{Reveal, Writer};
use super::parts::Parts;
use super::sources::{Draw, Lookup, ReviewSources, Sources};
use super::{changes, log, markdown, outline, verbatim};
use crate::data::Cells;
use crate::node::{Alert, DataNode, Level};
use crate::screen::{Manner, Screen};
use crate::widget::{Document, Rendered, Widget};
use crate::words::Words;

/// For the width of a dialog that is only a table, in pixels.
const DIGIT_PIXELS: usize = 8;
const MARGINS: usize = 64;
const WIDEST_TABLE: usize = 1_240;

/// Makes a screen ready for the page. Gives the rest of its long texts, which the page asks for as it comes near them.
pub fn screen(screen: &mut Screen, Sources { data, draw, review }: Sources<'_>) -> Parts {
    let mut preparer = Preparer {
        words: screen.language.words(),
        is_consent: screen.manner == Manner::Consent,
        parts: Parts::default(),
        lookup: data,
        draw,
        slot: 0,
        data_hides_something: false,
    };
    let under_review = if screen.reviews { screen.widgets.len().checked_sub(1) } else { None };
    let mut review = Some(review);
    for (index, widget) in screen.widgets.iter_mut().chain(&mut screen.pinned).enumerate() {
        preparer.prepare(widget, review.take_if(|_| under_review == Some(index)));
        if let Widget::Rendered(rendered) = widget
            && rendered.review.as_ref().is_some_and(|aids| !aids.outline.is_empty())
        {
            screen.width += outline::WIDTH;
        }
    }
    if let [Widget::Rows(rows)] = &screen.widgets[..] {
        let (characters, padding) = rows.width(|column| column.width);
        screen.width = screen.width.max((characters * DIGIT_PIXELS + padding + MARGINS).min(WIDEST_TABLE) as u32);
    }
    screen.data_hides_something = preparer.data_hides_something;
    preparer.parts
}

struct Preparer<'lookup> {
    words: &'static Words,
    /// The screen is to be approved, so nothing in it may stay hidden.
    is_consent: bool,
    parts: Parts,
    lookup: Lookup<'lookup>,
    draw: Draw,
    /// The place in `Screen::data_nodes` of the next table or chart.
    slot: usize,
    data_hides_something: bool,
}

#[deny(clippy::wildcard_enum_match_arm)]
impl Preparer<'_> {
    fn prepare(&mut self, widget: &mut Widget, review: Option<ReviewSources>) {
        match widget {
            Widget::Document(document) => *widget = Widget::Rendered(Arc::new(self.render(document, review))),
            Widget::Code(code) => {
                code.rendered = self.render_code(&code.value, code.language.as_deref().unwrap_or_default())
            }
            Widget::Command(command) => command.rendered = self.render_code(&command.text, "bash"),
            Widget::Table(table) if table.is_pickable() => *widget = self.with_data(&DataNode::Table(table.clone())),
            // The page draws a plain table by itself, and that still has a slot.
            Widget::Table(_) => self.slot += 1,
            Widget::Chart(chart) => *widget = self.with_data(&DataNode::Chart(chart.clone())),
            Widget::Layout(layout) => {
                for child in &mut layout.children {
                    self.prepare(child, None);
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
            | Widget::Visual(_)
            | Widget::Field(_)
            | Widget::Address(_)
            | Widget::Grant(_)
            | Widget::Launch(_) => {}
        }
    }

    /// In a request for consent, it marks what `reveal` says.
    fn writer(&self, reveal: Reveal) -> Writer {
        Writer { words: self.words, reveal: if self.is_consent { reveal } else { Reveal::Nothing } }
    }

    fn render(&mut self, document: &Document, review: Option<ReviewSources>) -> Rendered {
        let writer = self.writer(Reveal::Characters);
        match document {
            Document::Markdown(text) => markdown::render(text, review, writer, self.draw, &mut self.parts),
            Document::Log(text) => log::render(text, writer),
            Document::Diff(diff) => changes::render_diff(diff, review, self.words, &mut self.parts),
            Document::Change(file) => changes::render_file_change(file, self.words, &mut self.parts),
        }
    }

    fn render_code(&mut self, code: &str, language: &str) -> Arc<Rendered> {
        let mut rendered = Rendered { html: "<pre tabindex=0><code>".to_owned(), ..Rendered::default() };
        verbatim::render(code, language, self.writer(Reveal::Everything), &mut self.parts, &mut rendered);
        rendered.html += "</code></pre>";
        Arc::new(rendered)
    }

    /// The widget that shows a table's or a chart's data, or else says why it cannot.
    fn with_data(&mut self, node: &DataNode) -> Widget {
        let words = self.words;
        let widget = match (self.lookup)(node) {
            Ok(data) => {
                self.data_hides_something |= self.is_consent && data.table().hides_something();
                data.first_view(self.slot, words, Cells::shown(self.is_consent, words))
            }
            Err(cause) => {
                Widget::Alert(Alert { value: format!("{} {cause}", words.data_failed), level: Level::Warning })
            }
        };
        self.slot += 1;
        widget
    }
}
