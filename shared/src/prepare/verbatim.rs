//! A text that is shown as it was written: code, a command, a document's source.

use std::ops::Range;

use super::highlight::{Checkpoints, Colourer};
use super::markup::Writer;
use super::parts::{Html, List, LongText, Parts, Size};
use crate::chunks;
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
}

/// About how tall lines are once they have wrapped.
pub(super) fn height_of(lines: &str) -> usize {
    lines.split_terminator('\n').map(|line| line.len() / LINE_BYTES + 1).sum::<usize>() * LINE_HEIGHT
}

/// Adds the content of a `pre` to `rendered`.
pub(super) fn render(text: &str, language: &str, writer: Writer, parts: &mut Parts, rendered: &mut Rendered) {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    for chunk in chunks::all(text) {
        let start = ranges.last().map_or(0, |last| last.end);
        ranges.push(start..start + chunk.len());
        rendered.hides_something |= writer.marks(chunk);
    }
    let count = ranges.len();
    let colourer = Colourer::new(language);
    let verbatim =
        Verbatim { text: text.to_owned(), chunks: ranges, writer, colourer, checkpoints: Checkpoints::new() };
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
        let code = self.writer.code(chunk, 0, &spans);
        let Size { height, work } = self.size(list, index).unwrap_or_default();
        if index == 0 {
            html.push(&code);
        } else {
            html.push(&format!("<span class=chunk style=--height:{height}px>{code}</span>"));
        }
        html.spend(work);
    }
}
