//! Cuts a diff's lines into blocks, each of which is written whole or not at all.

use std::ops::Range;

use super::line::{LineCounts, LineKind};
use crate::chunks::{self, CHUNK_BYTES};
use crate::patch::Sides;
use crate::prepare::parts::Size;
use crate::prepare::verbatim::height_of;

/// Of drawing a line, besides that of colouring its text.
const LINE_WORK: usize = 24;
const BLOCK_WORK: usize = 4 * 1024;
/// Side by side, the two sides of a change line up only within one block. One with more work than this is cut anyway.
const TWO_SIDED_WORK: usize = 10 * BLOCK_WORK;
/// Unchanged lines that stay in view on each side of a fold, and the fewest that are worth folding.
const CONTEXT_LINES: usize = 3;
const FEWEST_FOLDED: usize = 4;
const FOLD: Size = Size { height: 24, work: 100 };

pub(super) struct Block {
    /// Its file's place among the files.
    pub(super) file: usize,
    pub(super) size: Size,
    pub(super) content: Content,
}

pub(super) enum Content {
    Rows(Rows),
    /// So many unchanged lines, in these of the folded blocks.
    Fold {
        lines: usize,
        blocks: Range<usize>,
    },
}

pub(super) struct Rows {
    pub(super) bytes: Range<usize>,
    /// Of its first line, if the lines have any.
    pub(super) numbers: Option<Sides>,
    /// It is a later piece of a very long line of this kind, and so starts with no sign.
    pub(super) continues: Option<LineKind>,
}

#[derive(Default)]
pub(super) struct Blocks {
    pub(super) shown: Vec<Block>,
    pub(super) folded: Vec<Block>,
}

pub(super) struct Cutter<'blocks> {
    blocks: &'blocks mut Blocks,
    file: usize,
    /// Where the next line starts, and its numbers.
    at: usize,
    numbers: Option<Sides>,
    open: Option<(Rows, Size)>,
}

fn size_of(lines: &str) -> Size {
    Size { height: height_of(lines), work: lines.len() + LINE_WORK * lines.split_terminator('\n').count() }
}

/// The first `count` lines, and the rest.
fn split_lines(lines: &str, count: usize) -> (&str, &str) {
    lines.split_at(lines.split_inclusive('\n').take(count).map(str::len).sum())
}

impl<'blocks> Cutter<'blocks> {
    /// For lines that start at the byte `at` of the diff's text.
    pub(super) fn new(blocks: &'blocks mut Blocks, file: usize, at: usize, numbers: Option<Sides>) -> Self {
        Self { blocks, file, at, numbers, open: None }
    }

    pub(super) fn cut(mut self, lines: &str, may_fold: bool) {
        let mut rest = lines;
        while !rest.is_empty() {
            let kind = LineKind::of(rest);
            let in_run = rest.split_inclusive('\n').take_while(|line| kind.runs_on_into(LineKind::of(line)));
            let (run, after) = rest.split_at(in_run.map(str::len).sum());
            if kind == LineKind::Same && may_fold {
                let context = |is_beside_change: bool| if is_beside_change { CONTEXT_LINES } else { 0 };
                self.add_foldable(run, context(rest.len() < lines.len()), context(!after.is_empty()));
            } else {
                self.add(run);
            }
            rest = after;
        }
        self.close();
    }

    fn add_foldable(&mut self, run: &str, lines_before: usize, lines_after: usize) {
        let lines = run.split_terminator('\n').count().saturating_sub(lines_before + lines_after);
        if lines < FEWEST_FOLDED {
            return self.add(run);
        }
        let (before, rest) = split_lines(run, lines_before);
        let (folded, after) = split_lines(rest, lines);
        self.add(before);
        self.close();
        let (first_shown, first_folded) = (self.blocks.shown.len(), self.blocks.folded.len());
        self.add(folded);
        self.close();
        self.blocks.folded.extend(self.blocks.shown.drain(first_shown..));
        let content = Content::Fold { lines, blocks: first_folded..self.blocks.folded.len() };
        self.blocks.shown.push(Block { file: self.file, size: FOLD, content });
        self.add(after);
    }

    fn add(&mut self, run: &str) {
        let stays_whole = run.len() <= TWO_SIDED_WORK && size_of(run).work <= TWO_SIDED_WORK && is_two_sided(run);
        for line in run.split_inclusive('\n') {
            self.add_line(line);
            if !stays_whole {
                self.close_if_full();
            }
        }
        self.close_if_full();
    }

    fn add_line(&mut self, line: &str) {
        let kind = LineKind::of(line);
        if line.len() <= CHUNK_BYTES {
            self.add_bytes(line, None);
        } else {
            // Its sign is no word, after which the line could be cut.
            let (first, rest) = line.split_at(line.floor_char_boundary(CHUNK_BYTES));
            self.add_bytes(first, None);
            for piece in chunks::all(rest) {
                self.close();
                self.add_bytes(piece, Some(kind));
            }
            self.close();
        }
        self.numbers = self.numbers.map(|numbers| kind.advance(numbers));
    }

    fn add_bytes(&mut self, text: &str, continues: Option<LineKind>) {
        let empty = Rows { bytes: self.at..self.at, numbers: self.numbers, continues };
        let (rows, size) = self.open.get_or_insert((empty, Size::default()));
        self.at += text.len();
        rows.bytes.end = self.at;
        *size += size_of(text);
    }

    fn close_if_full(&mut self) {
        if self.open.as_ref().is_some_and(|(_, size)| size.work >= BLOCK_WORK) {
            self.close();
        }
    }

    fn close(&mut self) {
        if let Some((rows, size)) = self.open.take() {
            self.blocks.shown.push(Block { file: self.file, size, content: Content::Rows(rows) });
        }
    }
}

fn is_two_sided(run: &str) -> bool {
    let mut counts = LineCounts::default();
    for line in run.split_terminator('\n') {
        counts.add(LineKind::of(line));
    }
    counts.added > 0 && counts.removed > 0
}
