//! Cuts long Markdown into pieces that can be parsed one by one. The parser takes up to 50 times a text's size.
//!
//! A cut falls between two blocks, or two items of a list. A table or a code block that is longer than a piece goes on
//! in the next, under its opening lines. Anything else of that length is cut at the end of a line.

use std::collections::HashMap;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use super::line_numbers::LineNumbers;
use super::syntax::FLAVOUR;
use crate::chunks;
use crate::prepare::markup::Writer;
use crate::prepare::parts::Size;
use crate::prepare::verbatim::height_of;
use crate::reveal::one_line;

const PIECE_BYTES: usize = 16 * 1024;
/// Drawing prose takes this many times less work than colouring code.
const PROSE_SPEED: usize = 8;
const DIAGRAM_WORK: usize = 4 * 1024;
const HEADING_CHARACTERS: usize = 120;

pub(super) struct Piece {
    /// The lines that are repeated before it: a table's head, or a fence. Mostly there are none.
    pub(super) opening: Range<usize>,
    pub(super) bytes: Range<usize>,
    pub(super) first_line: usize,
    pub(super) size: Size,
    pub(super) headings: Vec<Heading>,
}

pub(super) struct Heading {
    pub(super) level: usize,
    pub(super) line: usize,
    pub(super) text: String,
}

#[derive(Default)]
pub(super) struct Pieces {
    pub(super) all: Vec<Piece>,
    /// The address of each link that is defined anywhere, by its label in lower case.
    pub(super) links: HashMap<String, String>,
    /// An entity such as `&#8238;` gives a character that is marked.
    pub(super) hides_something: bool,
}

/// The last block of a text that may go on.
#[derive(Default)]
struct LastBlock {
    bytes: Range<usize>,
    /// How many lines open it, if they can be repeated.
    opening_lines: usize,
    /// Where its last item starts, if it is a list.
    last_item: usize,
}

impl Piece {
    pub(super) fn text(&self, source: &str) -> String {
        [&source[self.opening.clone()], &source[self.bytes.clone()]].concat()
    }
}

impl Pieces {
    pub(super) fn of(source: &str, writer: Writer) -> Self {
        let mut pieces = Self::default();
        let (mut opening, mut start, mut first_line) = (0..0, 0, 1);
        while start < source.len() {
            let end = start + chunks::first(&source[start..], PIECE_BYTES).len();
            let mut piece =
                Piece { opening, bytes: start..end, first_line, size: Size::default(), headings: Vec::new() };
            let text = piece.text(source);
            let last = pieces.scan(&text, writer, &mut piece);
            opening = if end < source.len() { cut(&mut piece, &last, &text, source) } else { 0..0 };

            let own = &source[piece.bytes.clone()];
            piece.size += Size { height: height_of(own), work: own.len() / PROSE_SPEED };
            first_line += own.matches('\n').count();
            start = piece.bytes.end;
            piece.headings.retain(|heading| heading.line < first_line || start == source.len());
            pieces.all.push(piece);
        }
        pieces
    }

    fn scan(&mut self, text: &str, writer: Writer, piece: &mut Piece) -> LastBlock {
        let lines = LineNumbers::new(text, text[..piece.opening.len()].matches('\n').count(), piece.first_line);
        let work = &mut piece.size.work;
        let parser = Parser::new_ext(text, FLAVOUR);
        for (label, link) in parser.reference_definitions().iter() {
            self.links.entry(label.to_lowercase()).or_insert_with(|| link.dest.to_string());
        }
        let mut last = LastBlock::default();
        let mut depth = 0;
        for (event, bytes) in parser.into_offset_iter() {
            *work += 1;
            match event {
                Event::Start(tag) => {
                    let is_fenced = matches!(tag, Tag::CodeBlock(CodeBlockKind::Fenced(_)));
                    *work += if is_fenced { bytes.len() } else { 0 };
                    if matches!(&tag, Tag::CodeBlock(CodeBlockKind::Fenced(info)) if info.starts_with("mermaid")) {
                        *work += DIAGRAM_WORK;
                    }
                    if let (Tag::Heading { level, .. }, Some(line)) = (&tag, lines.at(bytes.start))
                        && let Some(written) = text[bytes.clone()].strip_prefix('#')
                    {
                        let text = one_line(
                            &written.trim().trim_matches('#').replace("**", "").replace('`', ""),
                            HEADING_CHARACTERS,
                        );
                        piece.headings.push(Heading { level: *level as usize, line, text });
                    }
                    if depth == 0 {
                        let opening_lines = if matches!(tag, Tag::Table(_)) { 2 } else { usize::from(is_fenced) };
                        last = LastBlock { bytes, opening_lines, last_item: 0 };
                    } else if depth == 1 && tag == Tag::Item {
                        last.last_item = bytes.start;
                    }
                    depth += 1;
                }
                Event::End(_) => depth -= 1,
                Event::Text(text) => self.hides_something |= writer.marks(&text),
                _ => {}
            }
        }
        last
    }
}

/// Ends `piece` before its last block, or that block's last item, if it has more. Gives the next piece's opening.
fn cut(piece: &mut Piece, last: &LastBlock, text: &str, source: &str) -> Range<usize> {
    let line_start = |at: usize| text[..at].rfind('\n').map_or(0, |line_feed| line_feed + 1);
    let mut places = [last.bytes.start, last.last_item].into_iter().map(line_start);
    if let Some(place) = places.find(|place| *place > piece.opening.len()) {
        piece.bytes.end = piece.bytes.start + place - piece.opening.len();
        return 0..0;
    }
    let is_table_at_its_end = last.opening_lines == 2 && source[piece.bytes.end..].starts_with('\n');
    if last.bytes.end < text.len() || is_table_at_its_end {
        return 0..0;
    }
    let start = if piece.opening.is_empty() { piece.bytes.start } else { piece.opening.start };
    start..start + text.split_inclusive('\n').take(last.opening_lines).map(str::len).sum::<usize>()
}
