//! Writes HTML. A caller's text gets in only through `escape`.

use crate::node::Span;
use crate::reveal;
use crate::words::Words;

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

pub(super) struct Writer {
    pub(super) words: &'static Words,
    pub(super) reveal: Reveal,
    /// Something has been marked.
    pub(super) marked: bool,
}

impl Writer {
    pub(super) fn text(&mut self, text: &str) -> String {
        let is_plain = text.len() < 24 && text.bytes().all(|byte| (b' '..=b'~').contains(&byte));
        if self.reveal == Reveal::Nothing || is_plain {
            return escape(text);
        }
        if self.reveal == Reveal::Characters {
            return text.split_inclusive([' ', '\t', '\n', '\u{3000}']).map(|word| self.revealed(word)).collect();
        }
        // Deep indentation is ordinary too, short of what could push a line out of sight.
        let indent = text.len() - text.trim_start_matches([' ', '\t']).len();
        let (indent, rest) = text.split_at(if indent <= 80 { indent } else { 0 });
        indent.to_owned() + &self.revealed(rest)
    }

    fn revealed(&mut self, text: &str) -> String {
        let mut html = String::new();
        for piece in reveal::reveal(text) {
            let (text, marked, after) = piece.written(self.words);
            self.marked |= marked;
            html += &if marked { format!("<mark class=hidden-mark>{text}</mark>{after}") } else { escape(&text) };
        }
        html
    }

    /// The part of a line from byte `from` on that is `text`, in the colours of that line's spans.
    pub(super) fn code(&mut self, text: &str, from: usize, spans: &[Span]) -> String {
        // A run of blanks may cross two colours, and must still be marked as one.
        if spans.is_empty() || self.reveal == Reveal::Everything && reveal::hides_something(text.trim_start()) {
            return self.text(text);
        }
        let mut skipped = 0;
        let within = spans.iter().filter_map(|Span(bytes, token)| {
            let (start, end) = (skipped.max(from), (skipped + bytes).min(from + text.len()));
            skipped += bytes;
            (start < end).then(|| Span(end - start, *token))
        });
        let coloured = |(piece, token): (&str, crate::node::Token)| match (self.text(piece), token.class()) {
            (html, Some(class)) => format!("<span class={class}>{html}</span>"),
            (html, None) => html,
        };
        Span::cut(text, &within.collect::<Vec<_>>()).into_iter().map(coloured).collect()
    }
}
