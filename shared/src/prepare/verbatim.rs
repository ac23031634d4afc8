//! A text that is shown as it was written: code, a command, a document's source.

use std::ops::Range;

use super::highlight::{Checkpoints, Colourer};
use super::markup::Writer;
use super::parts::{Html, List, LongText, Parts, Size};
use crate::chunks;
use crate::protocol::review::{SOURCE_PANEL, Spot};
use crate::widget::Rendered;

/// As the stylesheet has it.
const LINE_HEIGHT: usize = 20;
/// About how many bytes of code fit in one line of a window.
const LINE_BYTES: usize = 100;
/// Drawing plain text takes this many times less work than colouring it.
const PLAIN_SPEED: usize = 8;

struct Verbatim {
    text: String,
    chunks: Vec<Range<usize>>,
    writer: Writer,
    /// As it is before the first line. None if the text stays plain.
    colourer: Option<Colourer>,
    checkpoints: Checkpoints<Colourer>,
    /// The number of each chunk's first line. Empty unless the person can comment on them.
    first_lines: Vec<usize>,
}

/// About how tall lines are once they have wrapped.
pub(super) fn height_of(lines: &str) -> usize {
    lines.split_terminator('\n').map(|line| line.len() / LINE_BYTES + 1).sum::<usize>() * LINE_HEIGHT
}

/// Adds the content of a `pre` to `rendered`.
pub(super) fn render(text: &str, language: &str, writer: Writer, parts: &mut Parts, rendered: &mut Rendered) {
    add(text, Colourer::new(language), false, writer, parts, rendered);
}

/// The same, for the source of Markdown.
pub(super) fn render_source(text: &str, is_reviewed: bool, writer: Writer, parts: &mut Parts, rendered: &mut Rendered) {
    // It is folded, so it does not make its dialog tall.
    let is_tall = rendered.is_tall;
    add(text, None, is_reviewed, writer, parts, rendered);
    rendered.is_tall = is_tall;
}

fn add(
    text: &str,
    colourer: Option<Colourer>,
    is_reviewed: bool,
    writer: Writer,
    parts: &mut Parts,
    rendered: &mut Rendered,
) {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    let (mut first_lines, mut line) = (Vec::new(), 1);
    for chunk in chunks::all(text) {
        let start = ranges.last().map_or(0, |last| last.end);
        ranges.push(start..start + chunk.len());
        rendered.hides_something |= writer.marks(chunk);
        first_lines.extend(is_reviewed.then_some(line));
        line += chunk.matches('\n').count();
    }
    let count = ranges.len();
    let verbatim = Verbatim {
        text: text.to_owned(),
        chunks: ranges,
        writer,
        colourer,
        checkpoints: Checkpoints::new(),
        first_lines,
    };
    parts.add(Box::new(verbatim), count, rendered);
}

impl LongText for Verbatim {
    fn source(&self) -> &str {
        &self.text
    }

    fn size(&self, _: List, index: usize) -> Option<Size> {
        let chunk = &self.text[self.chunks.get(index)?.clone()];
        let work = if self.colourer.is_some() { chunk.len() } else { chunk.len() / PLAIN_SPEED };
        Some(Size { height: height_of(chunk), work })
    }

    fn write(&self, list: List, index: usize, html: &mut Html<'_>) {
        let chunk = &self.text[self.chunks[index].clone()];
        let mut spans = Vec::new();
        if let Some(at_start) = &self.colourer {
            self.checkpoints.resume(index..index + 1, at_start, |colourer| {
                for line in chunk.split_inclusive('\n') {
                    colourer.add_line(line, &mut spans);
                }
            });
        }
        let numbered = |(line, number)| format!("<span data-line={number}>{}</span>", self.writer.text(line));
        let code = match self.first_lines.get(index) {
            Some(first) => chunk.split_inclusive('\n').zip(*first..).map(numbered).collect(),
            None => self.writer.code(chunk, 0, &spans),
        };
        let Size { height, work } = self.size(list, index).unwrap_or_default();
        if index == 0 {
            html.push(&code);
        } else {
            html.push(&format!("<span class=chunk style=--height:{height}px>{code}</span>"));
        }
        html.spend(work);
    }

    fn locate(&self, spot: Spot) -> Option<Vec<(List, usize)>> {
        let index = self.first_lines.partition_point(|first| *first <= spot.line).checked_sub(1)?;
        (spot.panel == Some(SOURCE_PANEL)).then(|| vec![(0, index)])
    }
}
