//! Writes HTML. A caller's text gets in only through `escape`.

use std::ops::Range;

use crate::reveal::{self, Written};
use crate::widget::Span;
use crate::words::Words;

/// Deep indentation is ordinary, up to where it could push a line out of sight.
const ORDINARY_INDENT: usize = 80;

/// Text that is safe in an element, and in an attribute under either kind of quote.
pub(super) fn escape(text: &str) -> String {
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
pub(super) struct Writer {
    words: &'static Words,
    pub(super) reveal: Reveal,
    pub(super) has_marked: bool,
}

impl Writer {
    pub(super) fn new(words: &'static Words, reveal: Reveal) -> Self {
        Self { words, reveal, has_marked: false }
    }

    pub(super) fn text(&mut self, text: &str) -> String {
        // Most pieces of code are short and plain, and can hide nothing.
        let is_plain = text.len() < reveal::MANY_BLANKS && text.bytes().all(|byte| (b' '..=b'~').contains(&byte));
        match self.reveal {
            _ if is_plain => escape(text),
            Reveal::Nothing => escape(text),
            // Word by word, no run of blanks is long enough for a mark.
            Reveal::Characters => text.split_inclusive(reveal::is_blank).map(|word| self.with_marks(word)).collect(),
            Reveal::Everything => {
                let indent = text.len() - text.trim_start_matches([' ', '\t']).len();
                let (indent, rest) = text.split_at(if indent <= ORDINARY_INDENT { indent } else { 0 });
                indent.to_owned() + &self.with_marks(rest)
            }
        }
    }

    fn with_marks(&mut self, text: &str) -> String {
        let mut html = String::new();
        for piece in reveal::reveal(text) {
            let Written { text, is_mark, after } = piece.written(self.words);
            if is_mark {
                self.has_marked = true;
                html += &format!("<mark class=hidden-mark>{text}</mark>{after}");
            } else {
                html += &escape(&text);
            }
        }
        html
    }

    /// `text` in the colours of a line's spans. It is the part of that line from the byte `start` on.
    pub(super) fn code(&mut self, text: &str, start: usize, spans: &[Span]) -> String {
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
