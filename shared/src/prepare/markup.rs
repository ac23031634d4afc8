//! Writes HTML. A caller's text gets in only through `escape`.

use std::ops::Range;

use super::highlight::Span;
use crate::chunks;
use crate::reveal::{self, Written};
use crate::words::Words;

/// Deep indentation is ordinary, up to where it could push a line out of sight.
const ORDINARY_INDENT: usize = 80;

/// Text that is safe in an element, and in an attribute under either kind of quote.
pub fn escape(text: &str) -> String {
    let mut html = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '<' => html += "&lt;",
            '>' => html += "&gt;",
            '&' => html += "&amp;",
            '"' => html += "&quot;",
            '\'' => html += "&#39;",
            other => html.push(other),
        }
    }
    html
}

/// What gets a visible mark.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reveal {
    Nothing,
    /// Invisible characters. Runs of blanks are ordinary in aligned code, and its lines wrap.
    Characters,
    Everything,
}

/// Escapes a caller's text, and marks what is hidden in it.
#[derive(Clone, Copy)]
pub(super) struct Writer {
    pub(super) words: &'static Words,
    pub(super) reveal: Reveal,
}

/// Its indentation if that is ordinary, and the rest.
fn split_indent(text: &str) -> (&str, &str) {
    let indent = text.len() - text.trim_start_matches([' ', '\t']).len();
    text.split_at(if indent <= ORDINARY_INDENT { indent } else { 0 })
}

impl Writer {
    /// Whether `text` gets any mark.
    pub(super) fn marks(self, text: &str) -> bool {
        match self.reveal {
            Reveal::Nothing => false,
            Reveal::Characters => reveal::has_hidden_character(text),
            Reveal::Everything => reveal::hides_something(split_indent(text).1),
        }
    }

    pub(super) fn text(self, text: &str) -> String {
        let mut html = String::new();
        for (chunk, is_boxed) in chunks::boxed(text) {
            let chunk = self.short_text(chunk);
            html += &if is_boxed { format!("<span class=chunk>{chunk}</span>") } else { chunk };
        }
        html
    }

    fn short_text(self, text: &str) -> String {
        if !self.marks(text) {
            escape(text)
        } else if self.reveal == Reveal::Everything {
            let (indent, rest) = split_indent(text);
            indent.to_owned() + &self.with_marks(rest)
        } else {
            // Word by word, no run of blanks is long enough for a mark.
            text.split_inclusive(reveal::is_blank).map(|word| self.with_marks(word)).collect()
        }
    }

    fn with_marks(self, text: &str) -> String {
        let mut html = String::new();
        for piece in reveal::reveal(text) {
            let Written { text, is_mark, after } = piece.written(self.words);
            html += &if is_mark { format!("<mark class=hidden-mark>{text}</mark>{after}") } else { escape(&text) };
        }
        html
    }

    /// `text` in the colours of a line's spans. It is the part of that line from the byte `start` on.
    pub(super) fn code(self, text: &str, start: usize, spans: &[Span]) -> String {
        // A run of blanks may cross two colours, and must still be marked as one.
        if spans.is_empty() || (self.reveal == Reveal::Everything && reveal::hides_something(text.trim_start())) {
            return self.text(text);
        }
        let mut html = String::new();
        for (piece, token) in Span::cut(text, &spans_within(spans, start..start + text.len())) {
            let piece = self.text(piece);
            match token.class() {
                Some(class) => html += &format!("<span class={class}>{piece}</span>"),
                None => html += &piece,
            }
        }
        html
    }
}

/// The spans of a line, cut to a range of its bytes.
fn spans_within(spans: &[Span], range: Range<usize>) -> Vec<Span> {
    let mut within = Vec::new();
    let mut start = 0;
    for Span(bytes, token) in spans {
        let overlap = start.max(range.start)..(start + bytes).min(range.end);
        if !overlap.is_empty() {
            within.push(Span(overlap.len(), *token));
        }
        start += bytes;
    }
    within
}
