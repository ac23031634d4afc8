//! Markdown, diffs and logs as rows. Each is shown as it was written, so all of it is there to read.

use ratatui::style::Style;
use shared::node::Diff;
use shared::prepare::diff::{self, Texts};
use shared::prepare::log;
use shared::widget::{ChangedLines, Document, FileAction, FileChange};
use shared::words::{Words, fill};

use super::text::{ACCENT, BOLD, ERROR, MUTED, PLAIN, Row, SUCCESS, Text, WARNING};

#[derive(Clone, Copy)]
pub struct Writer {
    pub words: &'static Words,
    pub width: usize,
    pub is_consent: bool,
}

impl Writer {
    pub fn text(self) -> Text {
        Text::new(self.words)
    }

    pub fn paragraph(self, text: &str, style: Style) -> Vec<Row> {
        self.text().add(&text.replace("\r\n", "\n"), style).rows(self.width)
    }

    pub fn code(self, text: &str, style: Style) -> Vec<Row> {
        self.text().add(text.strip_suffix('\n').unwrap_or(text), style).gutter().rows(self.width)
    }

    pub fn document(self, document: &Document) -> Vec<Row> {
        match document {
            Document::Markdown(source) => self.markdown(source),
            Document::Diff(diff) => self.diff(diff),
            // What a terminal would have written over is to be approved too.
            Document::Log(text) if self.is_consent => self.code(&text.replace("\r\n", "\n"), PLAIN),
            Document::Log(text) => self.code(&log::plain(text), PLAIN),
            Document::Change(change) => self.change(change),
        }
    }

    fn markdown(self, source: &str) -> Vec<Row> {
        let mut rows = Vec::new();
        let mut is_in_code = false;
        for line in source.lines() {
            let is_fence = ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
            is_in_code ^= is_fence;
            rows.extend(match line {
                _ if is_fence => self.paragraph(line, MUTED),
                _ if is_in_code => self.code(line, PLAIN),
                _ if line.starts_with('#') => landmark(self.paragraph(line, BOLD.patch(ACCENT))),
                _ if line.starts_with(['-', '*', ' ']) => {
                    self.text().add(line, PLAIN).hanging("  ", PLAIN).rows(self.width)
                }
                _ => self.paragraph(line, PLAIN),
            });
        }
        rows
    }

    fn diff(self, Diff { patch, old, new, path, .. }: &Diff) -> Vec<Row> {
        if let Some(patch) = patch {
            return self.signed_lines(patch);
        }
        let changes = diff::lines(old.as_deref().unwrap_or_default(), new.as_deref().unwrap_or_default(), Texts::Files);
        let mut rows = path.as_ref().map(|path| self.paragraph(path, BOLD)).unwrap_or_default();
        if changes.is_empty() {
            rows.extend(self.paragraph(self.words.no_changes, MUTED));
        }
        rows.extend(changes.iter().flat_map(|lines| self.stretch(lines)));
        rows
    }

    /// Only a mixture of line ends is worth seeing.
    fn signed_lines(self, text: &str) -> Vec<Row> {
        let is_content =
            |line: &&str| line.starts_with([' ', '+', '-']) && !line.starts_with("+++") && !line.starts_with("---");
        let is_crlf = text.split_terminator('\n').filter(is_content).all(|line| line.ends_with('\r'));
        let rows_of = |line: &str| {
            let line = line.strip_suffix('\r').filter(|_| is_crlf).unwrap_or(line);
            let style = match line.chars().next() {
                Some('+') => SUCCESS,
                Some('-') => ERROR,
                Some('@') => ACCENT,
                Some(' ') => PLAIN,
                _ => BOLD,
            };
            let rows = self.text().add(line, style).hanging("↪", MUTED).rows(self.width);
            if line.starts_with("@@") || line.starts_with("diff ") { landmark(rows) } else { rows }
        };
        text.split_terminator('\n').flat_map(rows_of).collect()
    }

    fn stretch(self, ChangedLines { caption, starts, text }: &ChangedLines) -> Vec<Row> {
        let place = starts.map(|starts| format!("-{} +{} ", starts.old, starts.new)).unwrap_or_default();
        [landmark(self.paragraph(&format!("@@ {place}@@ {caption}"), ACCENT)), self.signed_lines(text)].concat()
    }

    fn change(self, change: &FileChange) -> Vec<Row> {
        let words = self.words;
        let (action, style) = match change.action {
            FileAction::Read => (words.file_read, MUTED),
            FileAction::Edit => (words.file_edit, ACCENT),
            FileAction::Create => (words.file_create, SUCCESS),
            FileAction::Overwrite => (words.file_overwrite, WARNING),
            FileAction::Delete => (words.file_delete, ERROR),
        };
        let size = change.bytes.map(|bytes| format!("  {}", fill(words.bytes, bytes))).unwrap_or_default();
        let head = self.text().add(action, style).pad(2).add(&change.path, BOLD).add(&size, MUTED);
        let mut rows = landmark(head.rows(self.width));
        for (label, path) in [(words.leads_to, &change.leads_to), (words.moves_to, &change.moves_to)] {
            if let Some(path) = path {
                rows.extend(self.text().add(label, WARNING).pad(1).add(path, BOLD).rows(self.width));
            }
        }
        rows.extend(change.caveat.map(|caveat| self.paragraph(caveat.in_words(words), WARNING)).unwrap_or_default());
        rows.extend(change.lines.iter().flat_map(|lines| self.stretch(lines)));
        rows
    }
}

fn landmark(mut rows: Vec<Row>) -> Vec<Row> {
    rows[0].is_landmark = true;
    rows
}
