//! The HTML of a diff as it grows, and its lines.
//!
//! The lines go in blocks, and the files and hunks that are far down in parts. The page draws both as they come near
//! the screen. A line's numbers and its sign are attributes that the stylesheet shows, so that a selection holds only
//! code.

use std::ops::Range;

use super::context::Context;
use super::highlight::{Budget, Colourer};
use super::markup::{Reveal, Writer};
use crate::patch::Hunk;
use crate::widget::{DiffLine, LineKind, Rendered, Span};
use crate::words::{Words, fill};

const BLOCK_LINES: usize = 60;
/// The longest change that is kept in one block.
const TWO_SIDED_LINES: usize = 10 * BLOCK_LINES;
/// Unchanged lines that stay in view on each side of a fold, and the fewest that are worth folding.
const CONTEXT_LINES: usize = 3;
const FEWEST_FOLDED: usize = 4;
/// As the stylesheet has it.
pub(super) const LINE_HEIGHT: usize = 20;
/// No window is this tall, so what lies further down has no say in its size.
const FAR_DOWN: usize = 3000;

#[derive(Clone, Copy, Default)]
pub(super) struct LineCounts {
    added: usize,
    removed: usize,
}

impl LineCounts {
    pub(super) fn of_lines(lines: &[DiffLine]) -> Self {
        let count = |kind: LineKind| lines.iter().filter(|line| line.kind == kind).count();
        Self { added: count(LineKind::Added), removed: count(LineKind::Removed) }
    }

    pub(super) fn of_hunks<'patch>(hunks: impl Iterator<Item = &'patch Hunk<'patch>>) -> Self {
        let mut counts = Self::default();
        for line in hunks.flat_map(|hunk| &hunk.lines) {
            counts.added += usize::from(line.starts_with('+'));
            counts.removed += usize::from(line.starts_with('-'));
        }
        counts
    }

    pub(super) fn to_html(self) -> String {
        let mut html = String::new();
        if self.added > 0 {
            html += &format!("<span class=token-added>+{}</span>", self.added);
        }
        if self.removed > 0 {
            html += &format!("<span class=token-removed>−{}</span>", self.removed);
        }
        html
    }
}

pub(super) struct DiffHtml<'context> {
    context: &'context mut Context,
    pub(super) writer: Writer,
    /// About how tall it is so far, in pixels, without the lines that are folded away.
    pub(super) height: usize,
    rendered: Rendered,
    open_block: Block,
}

#[derive(Default)]
struct Block {
    html: String,
    lines: usize,
}

/// Where a part starts: at which byte of the HTML, and how far down.
struct PartStart {
    byte: usize,
    height: usize,
}

impl<'context> DiffHtml<'context> {
    pub(super) fn new(context: &'context mut Context, reveal: Reveal) -> Self {
        let writer = Writer::new(context.words, reveal);
        Self { context, writer, height: 0, rendered: Rendered::default(), open_block: Block::default() }
    }

    pub(super) fn words(&self) -> &'static Words {
        self.context.words
    }

    pub(super) fn push(&mut self, html: &str) {
        self.rendered.html += html;
    }

    pub(super) fn finish(mut self) -> Rendered {
        if self.height > FAR_DOWN {
            self.push("<div data-tall hidden></div>");
        }
        Rendered { hides_something: self.writer.has_marked, ..self.rendered }
    }

    /// For what comes next, if that is far down: lets the page put off laying it out, and keep about its room.
    pub(super) fn lazy_layout_attributes(&self, height: usize) -> String {
        if self.height > FAR_DOWN { format!(" data-far style='--height:{height}px'") } else { String::new() }
    }

    /// Writes each item, with a gap after it. Those that are far down go in parts, of which only the room is kept.
    pub(super) fn push_in_parts<T>(&mut self, items: &[T], gap: usize, write: impl Fn(&mut Self, usize, &T)) {
        let mut open_part = None;
        for (index, item) in items.iter().enumerate() {
            if open_part.is_none() && self.height > FAR_DOWN {
                open_part = Some(PartStart { byte: self.rendered.html.len(), height: self.height });
            }
            write(self, index, item);
            let is_last = index + 1 == items.len();
            if let Some(start) = open_part.take_if(|start| is_last || self.height - start.height > FAR_DOWN) {
                self.close_part(&start);
            }
            self.height += gap;
        }
    }

    fn close_part(&mut self, start: &PartStart) {
        let number = self.rendered.blocks.len();
        self.rendered.blocks.push(self.rendered.html.split_off(start.byte));
        self.push(&format!("<div data-part={number} style='height:{}px'></div>", self.height - start.height));
    }

    /// `language` is a language's name, or a file's.
    pub(super) fn push_lines(&mut self, lines: &[DiffLine], language: &str) {
        if lines.is_empty() {
            return;
        }
        let mut colourer = DiffColourer::new(language, &self.context.budget);
        let rows: Vec<String> = lines.iter().map(|line| self.row(line, &mut colourer)).collect();
        let is_numbered = lines.iter().any(|line| line.number.is_some());
        self.push(if is_numbered { "<div class=diff data-numbered>" } else { "<div class=diff>" });
        let mut start = 0;
        for run in lines.chunk_by(|a, b| a.kind == b.kind || (is_change(a) && is_change(b))) {
            let end = start + run.len();
            let folded = foldable(start..end, lines.len());
            // What is to be approved is shown whole.
            let may_fold = run[0].kind == LineKind::Same && self.writer.reveal != Reveal::Everything;
            if is_change(&run[0]) {
                self.add_change(run, &rows[start..end]);
            } else if may_fold && folded.len() >= FEWEST_FOLDED {
                self.add_rows(&rows[start..folded.start]);
                self.add_fold(&rows[folded.clone()]);
                self.add_rows(&rows[folded.end..end]);
            } else {
                self.add_rows(&rows[start..end]);
            }
            start = end;
        }
        self.close_block();
        self.push("</div>");
    }

    fn add_change(&mut self, lines: &[DiffLine], rows: &[String]) {
        // Side by side, the two sides of a change line up only within one block.
        let counts = LineCounts::of_lines(lines);
        let stays_whole = counts.added > 0 && counts.removed > 0 && rows.len() <= TWO_SIDED_LINES;
        for chunk in rows.chunks(if stays_whole { rows.len() } else { BLOCK_LINES }) {
            self.add_to_block(&format!("<div class=change>{}</div>", chunk.concat()), chunk.len());
        }
    }

    fn add_fold(&mut self, rows: &[String]) {
        self.close_block();
        let height = self.height;
        self.push(&format!("<details><summary>{}</summary>", fill(self.words().unchanged_lines, rows.len())));
        self.add_rows(rows);
        self.close_block();
        self.push("</details>");
        self.height = height;
    }

    fn add_rows(&mut self, rows: &[String]) {
        for row in rows {
            self.add_to_block(row, 1);
        }
    }

    fn add_to_block(&mut self, html: &str, lines: usize) {
        self.open_block.html += html;
        self.open_block.lines += lines;
        if self.open_block.lines >= BLOCK_LINES {
            self.close_block();
        }
    }

    fn close_block(&mut self) {
        let Block { html, lines } = std::mem::take(&mut self.open_block);
        if lines > 0 {
            let number = self.rendered.blocks.len();
            self.rendered.blocks.push(html);
            self.push(&format!("<div data-block={number} data-lines={lines} style='--lines:{lines}'></div>"));
            self.height += lines * LINE_HEIGHT;
        }
    }

    /// The HTML of one line.
    fn row(&mut self, line: &DiffLine, colourer: &mut DiffColourer) -> String {
        let kind = match line.kind {
            LineKind::Same => "same",
            LineKind::Added => "added",
            LineKind::Removed => "removed",
            LineKind::Gap => "gap",
            LineKind::Remark => {
                return format!("<div class=line data-kind=remark><code>{}</code></div>", self.words().no_line_end);
            }
        };
        let spans = colourer.spans(line, &mut self.context.budget);
        let had_marked = self.writer.has_marked;
        let code = self.code(line, &spans);
        // Only what is being added calls for the warning about hidden characters.
        if line.kind != LineKind::Added {
            self.writer.has_marked = had_marked;
        }
        let number = line.number.map(|number| format!(" data-line={number}")).unwrap_or_default();
        let old_number = line.old.map(|number| format!(" data-old={number}")).unwrap_or_default();
        format!("<div class=line data-kind={kind}{number}{old_number}><code>{code}</code></div>")
    }

    fn code(&mut self, line: &DiffLine, spans: &[Span]) -> String {
        let mut code = String::new();
        let mut start = 0;
        for (text, is_changed) in &line.pieces {
            let html = self.writer.code(text, start, spans);
            code += &if *is_changed { format!("<span class=changed>{html}</span>") } else { html };
            start += text.len();
        }
        code
    }
}

fn is_change(line: &DiffLine) -> bool {
    matches!(line.kind, LineKind::Added | LineKind::Removed | LineKind::Remark)
}

/// A run of unchanged lines without the context of the changes beside it.
fn foldable(run: Range<usize>, all_lines: usize) -> Range<usize> {
    let start = if run.start == 0 { 0 } else { run.start + CONTEXT_LINES };
    let end = if run.end == all_lines { all_lines } else { run.end.saturating_sub(CONTEXT_LINES) };
    start..end
}

/// Colours the lines of both sides in order. Each of its colourers is None for a language that is not known.
struct DiffColourer {
    at_start: Option<Colourer>,
    new_side: Option<Colourer>,
    /// Removed lines branch off, so that a string which they open does not colour the lines after them.
    old_side: Option<Colourer>,
}

impl DiffColourer {
    fn new(language: &str, budget: &Budget) -> Self {
        let at_start = Colourer::new(language, budget);
        Self { new_side: at_start.clone(), old_side: None, at_start }
    }

    fn spans(&mut self, line: &DiffLine, budget: &mut Budget) -> Vec<Span> {
        let mut spans = Vec::new();
        if budget.ran_out {
            return spans;
        }
        if line.kind != LineKind::Removed {
            self.old_side = None;
        } else if self.old_side.is_none() {
            self.old_side.clone_from(&self.new_side);
        }
        if line.kind == LineKind::Gap {
            // What the missing lines opened or closed is not known.
            self.new_side.clone_from(&self.at_start);
        } else if let Some(colourer) = self.old_side.as_mut().or(self.new_side.as_mut()) {
            let text: String = line.pieces.iter().map(|(text, _)| text.as_str()).chain(["\n"]).collect();
            colourer.add_line(&text, &mut spans, budget);
        }
        spans
    }
}
