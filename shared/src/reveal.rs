//! Makes visible what a text could hide from the person who approves it.

use std::borrow::Cow;

use crate::words::{Words, fill};

/// A run of blanks this long can push the rest of a line out of sight.
const MANY_BLANKS: usize = 24;
const MANY_LINE_BREAKS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece<'text> {
    Plain(&'text str),
    /// A character that draws nothing, passes for a space, or reorders its neighbours.
    Hidden(char),
    Blanks(usize),
    LineBreaks(usize),
}

/// How a piece is shown.
pub struct Written<'text> {
    pub text: Cow<'text, str>,
    /// The text stands for something else, and must look unlike the caller's own.
    pub is_mark: bool,
    /// What follows the mark.
    pub after: &'static str,
}

impl<'text> Piece<'text> {
    pub fn written(self, words: &Words) -> Written<'text> {
        let mark = |text: String, after| Written { text: text.into(), is_mark: true, after };
        match self {
            Self::Plain(plain) => Written { text: plain.into(), is_mark: false, after: "" },
            Self::Hidden(letter) => mark(escape(letter), ""),
            Self::Blanks(count) => mark(fill(words.blanks, count), ""),
            Self::LineBreaks(count) => mark(fill(words.line_breaks, count), "\n"),
        }
    }
}

/// Splits `text` into what can be shown as it is and what must be marked. Nothing is dropped.
pub fn reveal(text: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let mut plain_start = 0;
    let mut at = 0;
    let mut previous = ' ';
    while let Some(letter) = text[at..].chars().next() {
        let rest = &text[at..];
        let blanks = &rest[..rest.find(|next| !is_blank(next)).unwrap_or(rest.len())];
        let end = at + blanks.len().max(letter.len_utf8());
        let mark = if is_hidden(letter) && !joins_emoji(previous, letter) {
            Some(Piece::Hidden(letter))
        } else {
            mark_for_blanks(blanks)
        };
        if let Some(mark) = mark {
            let plain_end = match (mark, blanks.rfind('\n')) {
                // The line break stays as it is, so that what follows still starts its own line.
                (Piece::Blanks(_), Some(line_break)) => at + line_break + 1,
                _ => at,
            };
            if plain_start < plain_end {
                pieces.push(Piece::Plain(&text[plain_start..plain_end]));
            }
            pieces.push(mark);
            plain_start = end;
        }
        at = end;
        previous = letter;
    }
    if plain_start < text.len() {
        pieces.push(Piece::Plain(&text[plain_start..]));
    }
    pieces
}

/// `text` with its marks in brackets, for where they cannot be elements.
pub fn bracketed(text: &str, words: &Words) -> String {
    let mut shown = String::new();
    for piece in reveal(text) {
        let Written { text, is_mark, after } = piece.written(words);
        if is_mark {
            shown += &format!("⟦{text}⟧{after}");
        } else {
            shown += &text;
        }
    }
    shown
}

/// Whether `reveal` would mark anything.
pub fn hides_something(text: &str) -> bool {
    let mut blank_runs = text.split(|letter| !is_blank(letter)).filter(|run| run.len() >= MANY_LINE_BREAKS);
    has_hidden_character(text) || blank_runs.any(|run| mark_for_blanks(run).is_some())
}

pub(crate) fn has_hidden_character(text: &str) -> bool {
    let is_printable_ascii = text.bytes().all(|byte| (b' '..=b'~').contains(&byte));
    let mut with_previous = [' '].into_iter().chain(text.chars()).zip(text.chars());
    !is_printable_ascii && with_previous.any(|(previous, letter)| is_hidden(letter) && !joins_emoji(previous, letter))
}

/// How a hidden character is written out: `\r`, `U+202E`.
pub fn escape(letter: char) -> String {
    match letter {
        '\r' => "\\r".to_owned(),
        other => format!("U+{:04X}", u32::from(other)),
    }
}

/// `text` for a place that takes one plain line, such as a title bar.
pub fn one_line(text: &str, most: usize) -> String {
    let spaced = text.chars().map(|letter| if letter.is_whitespace() { ' ' } else { letter });
    let mut visible = spaced.filter(|letter| !is_hidden(*letter));
    let mut line: String = visible.by_ref().take(most).collect();
    if visible.next().is_some() {
        line.push('…');
    }
    line
}

/// The mark for a run of blanks and line breaks, if it is long enough to push something out of sight.
fn mark_for_blanks(run: &str) -> Option<Piece<'static>> {
    let line_breaks = run.matches('\n').count();
    let on_last_line = run.rsplit('\n').next().unwrap_or(run).chars().count();
    let on_earlier_lines = run.chars().count() - on_last_line;
    if line_breaks >= MANY_LINE_BREAKS || on_earlier_lines >= MANY_BLANKS * MANY_LINE_BREAKS {
        Some(Piece::LineBreaks(line_breaks))
    } else if on_last_line >= MANY_BLANKS {
        Some(Piece::Blanks(on_last_line))
    } else {
        None
    }
}

pub(crate) fn is_blank(letter: char) -> bool {
    matches!(letter, ' ' | '\t' | '\n' | '\u{3000}')
}

/// Controls, odd spaces, and Unicode's default-ignorable code points.
fn is_hidden(letter: char) -> bool {
    let odd = (letter.is_control() || letter.is_whitespace()) && !is_blank(letter);
    odd || matches!(
        u32::from(letter),
        0xad | 0x34f | 0x61c | 0x115f..=0x1160 | 0x17b4..=0x17b5 | 0x180b..=0x180f | 0x200b..=0x200f
            | 0x202a..=0x202e | 0x2060..=0x206f | 0x2800 | 0x3164 | 0xfe00..=0xfe0f | 0xfeff | 0xffa0
            | 0xfff0..=0xfffc | 0x1bca0..=0x1bca3 | 0x1d173..=0x1d17a | 0xe0000..=0xe0fff
    )
}

/// The selector in ⚠️ and the joiner in 👩‍💻 are part of a picture that is in plain view.
fn joins_emoji(previous: char, letter: char) -> bool {
    matches!(letter, '\u{fe0f}' | '\u{200d}') && matches!(u32::from(previous), 0x2100..=0x27bf | 0x1f000..=0x1faff)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_text_is_left_whole() {
        let text = "⚠️ 删除 👩‍💻\n\n    rm -rf\t./build";
        assert_eq!(reveal(text), [Piece::Plain(text)]);
    }

    #[test]
    fn bidi_and_control_characters_are_marked() {
        assert_eq!(
            reveal("a\u{202e}b\r\u{200b}"),
            [
                Piece::Plain("a"),
                Piece::Hidden('\u{202e}'),
                Piece::Plain("b"),
                Piece::Hidden('\r'),
                Piece::Hidden('\u{200b}')
            ]
        );
    }

    #[test]
    fn long_runs_of_blanks_are_counted() {
        let text = format!("ls{}; rm{}x\n{}y", " ".repeat(300), "\n".repeat(50), " ".repeat(30));
        assert_eq!(
            reveal(&text),
            [
                Piece::Plain("ls"),
                Piece::Blanks(300),
                Piece::Plain("; rm"),
                Piece::LineBreaks(50),
                Piece::Plain("x\n"),
                Piece::Blanks(30),
                Piece::Plain("y")
            ]
        );
    }

    #[test]
    fn a_title_bar_gets_one_short_visible_line() {
        assert_eq!(one_line("a\0\u{202e}b\ncdef", 4), "ab c…");
    }
}
