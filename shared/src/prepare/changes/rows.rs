//! The HTML of a block's lines. Their numbers and signs are attributes that the stylesheet shows, so that a selection
//! holds only code.

use super::blocks::Rows;
use super::line::LineKind;
use crate::patch::Sides;
use crate::prepare::changed_words::{self, Marks};
use crate::prepare::highlight::{Colourer, Span};
use crate::prepare::markup::Writer;

struct Row<'text> {
    kind: LineKind,
    code: &'text str,
    marks: Marks,
}

/// `text` is that of the block's bytes.
pub(super) fn html(
    text: &str,
    block: &Rows,
    has_old_numbers: bool,
    writer: Writer,
    colourer: &mut DiffColourer,
) -> String {
    let row = |line| match block.continues {
        Some(kind) => Row { kind, code: line, marks: Marks::new() },
        None => Row { kind: LineKind::of(line), code: str::get(line, 1..).unwrap_or_default(), marks: Marks::new() },
    };
    let mut rows: Vec<Row<'_>> = text.split_terminator('\n').map(row).collect();
    mark_changed_words(&mut rows);
    let mut html = String::new();
    let mut numbers = block.numbers;
    let rest = if block.continues.is_some() { " data-rest" } else { "" };
    for run in rows.chunk_by(|row, next| row.kind.runs_on_into(next.kind)) {
        let mut lines = String::new();
        for row in run {
            let code = match row.kind {
                LineKind::Remark => writer.words.no_line_end.to_owned(),
                _ => row.code_html(&colourer.spans(row), writer),
            };
            let (kind, shown_numbers) = (row.kind.name(), number_attributes(row.kind, numbers, has_old_numbers));
            lines += &format!("<div class=line data-kind={kind}{shown_numbers}{rest}><code>{code}</code></div>");
            numbers = numbers.map(|numbers| row.kind.advance(numbers));
        }
        html += &if run[0].kind.is_change() { format!("<div class=change>{lines}</div>") } else { lines };
    }
    html
}

/// A line has its number in the new file, unless it is removed and the old file's numbers mean something.
fn number_attributes(kind: LineKind, numbers: Option<Sides>, has_old_numbers: bool) -> String {
    match (kind, numbers) {
        (LineKind::Same | LineKind::Removed, Some(Sides { new, .. })) if !has_old_numbers => {
            format!(" data-line={new}")
        }
        (LineKind::Same, Some(Sides { old, new })) => format!(" data-line={new} data-old={old}"),
        (LineKind::Added, Some(Sides { new, .. })) => format!(" data-line={new}"),
        (LineKind::Removed, Some(Sides { old, .. })) => format!(" data-line={old}"),
        (LineKind::Gap | LineKind::Remark, _) | (_, None) => String::new(),
    }
}

/// A change is some removed lines, and then some added ones.
fn mark_changed_words(rows: &mut [Row<'_>]) {
    use LineKind::{Added, Removed};
    let are_one_change =
        |row: &Row<'_>, next: &Row<'_>| matches!((row.kind, next.kind), (Removed, Removed | Added) | (Added, Added));
    for change in rows.chunk_by_mut(are_one_change) {
        let side = |kind| change.iter().filter(|row| row.kind == kind).map(|row| row.code).collect::<Vec<_>>();
        let marks = changed_words::marks(&side(Removed), &side(Added));
        for (row, marks) in change.iter_mut().zip(marks) {
            row.marks = marks;
        }
    }
}

impl Row<'_> {
    fn code_html(&self, spans: &[Span], writer: Writer) -> String {
        let mut html = String::new();
        let mut start = 0;
        for changed in &self.marks {
            html += &writer.code(&self.code[start..changed.start], start, spans);
            html += &format!(
                "<span class=changed>{}</span>",
                writer.code(&self.code[changed.clone()], changed.start, spans)
            );
            start = changed.end;
        }
        html + &writer.code(&self.code[start..], start, spans)
    }
}

/// Colours the lines of both sides in order. Each of its colourers is None for a language that is not known.
#[derive(Clone)]
pub(super) struct DiffColourer {
    at_start: Option<Colourer>,
    new_side: Option<Colourer>,
    /// Removed lines branch off, so that a string which they open does not colour the lines after them.
    old_side: Option<Colourer>,
}

impl DiffColourer {
    /// `language` is a language's name, or a file's.
    pub(super) fn new(language: &str) -> Self {
        let at_start = Colourer::new(language);
        Self { new_side: at_start.clone(), old_side: None, at_start }
    }

    fn spans(&mut self, row: &Row<'_>) -> Vec<Span> {
        let mut spans = Vec::new();
        if row.kind != LineKind::Removed {
            self.old_side = None;
        } else if self.old_side.is_none() {
            self.old_side.clone_from(&self.new_side);
        }
        if row.kind == LineKind::Gap {
            // What the missing lines opened or closed is not known.
            self.new_side.clone_from(&self.at_start);
        } else if let Some(colourer) = self.old_side.as_mut().or(self.new_side.as_mut()) {
            colourer.add_line(&format!("{}\n", row.code), &mut spans);
        }
        spans
    }
}
