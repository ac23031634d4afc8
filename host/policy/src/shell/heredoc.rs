//! A here-document. The grammar reads these more loosely than bash, so its reading is checked against the text.

use tree_sitter::Node;

use super::syntax::{self, Gap};

pub struct Heredoc<'tree> {
    /// The whole script.
    text: &'tree str,
    delimiter: &'tree str,
    /// The delimiter is quoted, so nothing in the body is expanded.
    is_quoted: bool,
    /// It was opened with `<<-`.
    strips_tabs: bool,
    /// Where the opening delimiter ends, the line that it stands in, and the closing delimiter.
    opening_end: usize,
    opening_line_end: usize,
    closing_end: usize,
    /// What the grammar found after the opening delimiter, other than the body: a pipe or a redirect, say.
    pub rest_of_line: Vec<Node<'tree>>,
}

impl<'tree> Heredoc<'tree> {
    /// From the children of a `heredoc_redirect`. None if either delimiter is missing.
    pub fn new(text: &'tree str, children: &[Node<'tree>]) -> Option<Self> {
        let child_of_kind = |kind: &str| children.iter().find(|child| child.kind() == kind);
        let opening = child_of_kind("heredoc_start")?;
        let closing = child_of_kind("heredoc_end")?;
        let written = text.get(opening.byte_range()).unwrap_or_default();
        let quoted = syntax::between(written, "'", "'").or(syntax::between(written, "\"", "\""));

        let opening_end = opening.end_byte();
        let mut rest_of_line = children.to_vec();
        rest_of_line.retain(|child| child.start_byte() >= opening_end && !child.kind().starts_with("heredoc_"));
        Some(Self {
            text,
            delimiter: quoted.unwrap_or(written),
            is_quoted: quoted.is_some(),
            strips_tabs: child_of_kind("<<-").is_some(),
            opening_end,
            opening_line_end: text[opening_end..].find('\n').map_or(text.len(), |offset| opening_end + offset),
            closing_end: closing.end_byte(),
            rest_of_line,
        })
    }

    /// With the closing delimiter as its last line.
    pub fn body(&self) -> &'tree str {
        self.text.get(self.opening_line_end + 1..self.closing_end).unwrap_or_default()
    }

    /// If bash expands anything in the body: a script that has the same expansions, to be searched for commands.
    pub fn expansions(&self) -> Option<String> {
        if self.is_quoted || !self.body().contains(['$', '`', '\\']) {
            return None;
        }
        Some(format!(": \"{}\"", self.body().replace('"', "")))
    }

    pub fn reads_the_same_to_bash(&self) -> bool {
        let delimiter_is_plain = !self.delimiter.is_empty() && syntax::is_alphanumeric_or(self.delimiter, "_");
        delimiter_is_plain && self.ends_at_first_delimiter() && self.rest_of_line_is_understood()
    }

    /// Bash ends the body at the first line that is the delimiter alone.
    fn ends_at_first_delimiter(&self) -> bool {
        let is_delimiter = |line: &str| {
            let line = if self.strips_tabs { line.trim_start_matches('\t') } else { line };
            line == self.delimiter
        };
        let last_line = self.body().matches('\n').count();
        let after = &self.text[self.closing_end..];
        self.body().split('\n').position(is_delimiter) == Some(last_line)
            && (after.is_empty() || after.starts_with('\n'))
    }

    fn rest_of_line_is_understood(&self) -> bool {
        let mut from = self.opening_end;
        for node in &self.rest_of_line {
            let follows_blanks = self.text.get(from..node.start_byte()).is_some_and(|gap| Gap::Blanks.admits(gap));
            // A word here is one more argument of the command, which the grammar has put out of its reach.
            let is_word = node.is_named()
                && !matches!(node.kind(), "pipeline" | "command" | "list" | "file_redirect" | "redirected_statement");
            if !follows_blanks || is_word || node.end_byte() > self.opening_line_end {
                return false;
            }
            from = node.end_byte();
        }
        self.text.get(from..self.opening_line_end).is_some_and(|gap| Gap::Blanks.admits(gap) && !gap.contains('\\'))
    }
}
