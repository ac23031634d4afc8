//! The only way from a text to the terminal. It marks every control character, so none reaches the terminal, and it
//! wraps, so nothing is cut.

use ratatui::style::{Color, Modifier, Style};
use ratatui::text::{Line, Span};
use shared::node::Level;
use shared::reveal::{Written, reveal};
use shared::words::Words;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

// The terminal's own colours, which fit its background.
pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().add_modifier(Modifier::BOLD);
pub const MUTED: Style = Style::new().add_modifier(Modifier::DIM);
pub const ACCENT: Style = Style::new().fg(Color::Cyan);
pub const SUCCESS: Style = Style::new().fg(Color::Green);
pub const WARNING: Style = Style::new().fg(Color::Yellow);
pub const ERROR: Style = Style::new().fg(Color::Red);
const MARK: Style = WARNING.add_modifier(Modifier::REVERSED);
const TAB: &str = "    ";

pub fn of_level(level: Level, words: &Words) -> (&'static str, Style) {
    match level {
        Level::Info => (words.info, ACCENT),
        Level::Success => (words.success, SUCCESS),
        Level::Warning => (words.warning, WARNING),
        Level::Error => (words.error, ERROR),
    }
}

/// One row of the terminal.
#[derive(Clone, Default, PartialEq)]
pub struct Row {
    line: Line<'static>,
    /// The column of the terminal's cursor, if this row has the focus.
    pub caret: Option<usize>,
    /// It shows a mark in place of something invisible.
    pub has_mark: bool,
    /// A heading, a file or a hunk begins here.
    pub is_landmark: bool,
}

impl Row {
    pub fn line(&self) -> &Line<'static> {
        &self.line
    }

    /// A line across, with `label` near its start.
    pub fn rule(label: &str, width: usize, words: &'static Words) -> Self {
        let start = if label.is_empty() { String::new() } else { format!("── {label} ") };
        let rest = "─".repeat(width.saturating_sub(start.width()));
        Text::new(words).add(&(start + &rest), MUTED).first_row(width)
    }

    fn push(&mut self, text: &str, style: Style) {
        self.has_mark |= style == MARK;
        match self.line.spans.last_mut() {
            Some(last) if last.style == style => last.content.to_mut().push_str(text),
            _ => self.line.spans.push(Span::styled(text.to_owned(), style)),
        }
    }
}

#[derive(Clone)]
pub struct Text {
    words: &'static Words,
    spans: Vec<(String, Style)>,
    /// The place of the span that the cursor stands before.
    caret: Option<usize>,
    /// What begins each row after the first, and a row that only goes on from the one above.
    margins: [(&'static str, Style); 2],
}

impl Text {
    pub fn new(words: &'static Words) -> Self {
        Self { words, spans: Vec::new(), caret: None, margins: [("", PLAIN); 2] }
    }

    pub fn add(mut self, text: &str, style: Style) -> Self {
        for piece in reveal(text) {
            let Written { text, is_mark, after } = piece.written(self.words);
            if is_mark {
                self.spans.extend([(format!("⟦{text}⟧"), MARK), (after.to_owned(), style)]);
            } else {
                self.spans.push((text.replace('\t', TAB), style));
            }
        }
        self
    }

    pub fn pad(mut self, columns: usize) -> Self {
        self.spans.push((" ".repeat(columns), PLAIN));
        self
    }

    pub fn join(mut self, other: Self) -> Self {
        self.caret = self.caret.or(other.caret.map(|at| self.spans.len() + at));
        self.spans.extend(other.spans);
        self
    }

    /// Puts the cursor at its present end.
    pub fn caret_if(mut self, has_focus: bool) -> Self {
        if has_focus {
            self.caret = Some(self.spans.len());
            self.spans.push((String::new(), PLAIN));
        }
        self
    }

    pub fn hanging(self, margin: &'static str, style: Style) -> Self {
        Self { margins: [(margin, style); 2], ..self }
    }

    /// Where it matters whether a line has ended, or was only too long.
    pub fn gutter(mut self) -> Self {
        self.spans.insert(0, ("│ ".to_owned(), MUTED));
        self.caret = self.caret.map(|at| at + 1);
        Self { margins: [("│ ", MUTED), ("↪ ", MUTED)], ..self }
    }

    pub fn width(&self) -> usize {
        self.spans.iter().map(|(text, _)| text.width()).sum()
    }

    pub fn has_one_line(&self) -> bool {
        self.spans.iter().all(|(text, _)| !text.contains('\n'))
    }

    /// For what is whole somewhere else.
    pub fn first_row(self, width: usize) -> Row {
        if self.width() <= width && self.has_one_line() {
            return self.rows(width).swap_remove(0);
        }
        let mut row = self.rows(width.saturating_sub(1)).swap_remove(0);
        row.push("…", MUTED);
        row
    }

    /// There is at least one.
    pub fn rows(self, width: usize) -> Vec<Row> {
        let mut wrapper = Wrapper { rows: Vec::new(), row: Row::default(), column: 0, width, margins: self.margins };
        for (index, (text, style)) in self.spans.iter().enumerate() {
            if self.caret == Some(index) {
                wrapper.make_room(1);
                wrapper.row.caret = Some(wrapper.column);
            }
            for word in text.split_inclusive([' ', '\n']) {
                wrapper.add_word(word.trim_end_matches('\n'), *style);
                if word.ends_with('\n') {
                    wrapper.next_row(self.margins[0]);
                }
            }
        }
        wrapper.rows.push(wrapper.row);
        wrapper.rows
    }
}

struct Wrapper {
    rows: Vec<Row>,
    row: Row,
    column: usize,
    width: usize,
    margins: [(&'static str, Style); 2],
}

impl Wrapper {
    fn next_row(&mut self, (margin, style): (&str, Style)) {
        self.rows.push(std::mem::take(&mut self.row));
        self.row.push(margin, style);
        self.column = margin.width();
    }

    fn make_room(&mut self, columns: usize) {
        if self.column + columns > self.width && self.column > self.margins[1].0.width() {
            self.next_row(self.margins[1]);
        }
    }

    /// Chinese has no spaces, and breaks anywhere.
    fn add_word(&mut self, word: &str, style: Style) {
        let columns = word.width();
        let is_narrow = columns <= word.chars().count();
        if is_narrow && columns <= self.width / 2 {
            self.make_room(columns);
        }
        if self.column + columns <= self.width {
            self.row.push(word, style);
            self.column += columns;
            return;
        }
        for letter in word.graphemes(true) {
            self.make_room(letter.width());
            self.row.push(letter, style);
            self.column += letter.width();
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use shared::reveal::bracketed;
    use shared::words::Language;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_text_fits_with_nothing_lost_and_no_control_character(
            text in "[a-z 删除\\t\\n\\r\u{1b}\u{7}\u{9b}\u{202e}é]{0,200}",
            width in 4..90usize,
        ) {
            let words = Language::En.words();
            let rows = Text::new(words).add(&text, PLAIN).rows(width);
            let shown: String = rows.iter().map(|row| row.line.to_string()).collect();
            prop_assert!(rows.iter().all(|row| row.line.width() <= width));
            prop_assert!(!shown.contains(char::is_control));
            prop_assert_eq!(shown, bracketed(&text, words).replace('\t', TAB).replace('\n', ""));
        }
    }
}
