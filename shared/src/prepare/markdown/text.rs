//! The text in a piece's blocks, with its formulas, the number of its line, and what a round has changed in it.

use std::ops::Range;

use super::formulas::{EDGE, Formula};
use super::html::{Renderer, Verbatim};
use super::syntax::FILLER;
use crate::prepare::markup::escape;

impl Renderer<'_> {
    /// Empty outside a review.
    pub(super) fn line_attributes(&self, bytes: &Range<usize>) -> String {
        let Some((lines, first)) = self.lines.as_ref().and_then(|lines| Some((lines, lines.at(bytes.start)?))) else {
            return String::new();
        };
        let last = lines.at(bytes.end.saturating_sub(1)).unwrap_or(first).max(first);
        let next_changed = self.marks.lines.get(self.marks.lines.partition_point(|line| *line < first));
        let is_edited = next_changed.is_some_and(|line| *line <= last);
        format!(" data-line={first}{}", if is_edited { " data-edited" } else { "" })
    }

    /// `html`, which is not cut where it has changed.
    pub(super) fn whole(&mut self, html: &str, bytes: &Range<usize>) -> String {
        self.removed_text(bytes.start) + &self.in_line(html, bytes, "") + &self.removed_words(bytes.end)
    }

    fn in_line(&self, html: &str, bytes: &Range<usize>, attributes: &str) -> String {
        match self.line_attributes(bytes) {
            line if line.is_empty() || html.is_empty() => html.to_owned(),
            line if self.marks.is_added(bytes) => format!("<ins{line}{attributes}>{html}</ins>"),
            line => format!("<span{line}{attributes}>{html}</span>"),
        }
    }

    /// The text of `bytes`, in pieces that are each new or not. With escapes, it is not known where its words are.
    fn pieces<'text>(&self, text: &'text str, bytes: Range<usize>) -> Vec<(&'text str, Range<usize>)> {
        let source = self.source.get(bytes.clone()).unwrap_or_default();
        let cuts = self.marks.cut(bytes.clone());
        let mut rest = text;
        let mut pieces = Vec::new();
        for cut in cuts {
            let written = source.get(cut.start - bytes.start..cut.end - bytes.start).unwrap_or_default();
            let length = [written.to_owned(), unescaped(written)].into_iter().find(|read| rest.starts_with(read));
            let Some((piece, after)) = length.map(|read| rest.split_at(read.len())) else { break };
            pieces.push((piece, cut));
            rest = after;
        }
        if rest.is_empty() { pieces } else { vec![(text, bytes)] }
    }

    pub(super) fn prose(&mut self, text: &str, bytes: Range<usize>) -> String {
        let mut html = String::new();
        for (piece, bytes) in self.pieces(text, bytes.clone()) {
            html += &self.removed_text(bytes.start);
            html += &self.words(piece, |html, attributes| self.in_line(html, &bytes, attributes));
        }
        html + &self.removed_words(bytes.end)
    }

    /// `wrap` gets the HTML of each formula and of what is between them, and its attributes.
    fn words(&self, text: &str, wrap: impl Fn(&str, &str) -> String) -> String {
        let writer = self.shared.writer;
        let mut html = String::new();
        for (index, piece) in text.replace(FILLER, "").split(EDGE).enumerate() {
            html += &match Formula::read(piece).filter(|_| index % 2 == 1) {
                Some(Formula { source, tex, figure }) => match self.draw(figure, &tex) {
                    Some(drawn) => wrap(&drawn, &format!(" data-quote='{}'", escape(&source))),
                    None => wrap(&writer.text(&source), ""),
                },
                None => wrap(&self.links.text(piece, writer), ""),
            };
        }
        html
    }

    pub(super) fn verbatim_lines(&mut self, text: &str, bytes: Range<usize>) -> String {
        let mut html = String::new();
        let mut at = bytes.start;
        for line in text.split_inclusive('\n') {
            let mut spans = Vec::new();
            if let Some(Verbatim { colourer: Some(colourer) }) = &mut self.verbatim {
                colourer.add_line(line, &mut spans);
            }
            let mut start = 0;
            for (piece, bytes) in self.pieces(line, at..at + line.len()) {
                html += &self.removed_text(bytes.start);
                html += &self.in_line(&self.shared.writer.code(piece, start, &spans), &bytes, "");
                start += piece.len();
            }
            at += line.len();
        }
        html + &self.removed_text(bytes.end)
    }

    /// Leaves whole lines to the next block.
    fn removed_words(&mut self, up_to: usize) -> String {
        let is_next = self.marks.removed.front().is_some_and(|removed| !removed.is_lines);
        if is_next { self.removed_text(up_to) } else { String::new() }
    }

    fn removed_text(&mut self, up_to: usize) -> String {
        let mut html = String::new();
        while let Some(removed) = self.marks.removed.pop_front_if(|removed| removed.at <= up_to) {
            let text = if removed.is_lines { removed.text } else { unescaped(&removed.text) };
            let class = if removed.is_lines { "was lines" } else { "was" };
            html += &format!("<del class='{class}'>{}</del>", self.words(&text, |html, _| html.to_owned()));
        }
        html
    }
}

fn unescaped(written: &str) -> String {
    let mut text = String::new();
    let mut letters = written.chars().peekable();
    while let Some(letter) = letters.next() {
        text.push(letters.next_if(|next| letter == '\\' && next.is_ascii_punctuation()).unwrap_or(letter));
    }
    text
}
