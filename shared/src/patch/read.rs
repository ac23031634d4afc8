//! From text to files and hunks.

use std::collections::HashMap;

use super::header;
use super::parts::{Binary, Change, File, Hunk, Patch, Sides};

/// The escape sequence with which git starts a coloured header line.
const BOLD: &str = "\u{1b}[1m";

/// Whether a text is a patch, and not prose that may quote one.
pub fn looks_like_patch(text: &str) -> bool {
    let before_any_fence = text.split("```").next().unwrap_or(text);
    let lines: Vec<&str> = before_any_fence.lines().map(|line| line.trim_start_matches(BOLD)).collect();
    lines.iter().any(|line| line.starts_with("diff --git ") || line.starts_with("diff --cc "))
        || lines.windows(3).any(|window| side_names(window).is_some())
}

/// The error says what to do. A patch that can be shown but not applied is no error, and has a `flaw`.
pub fn read(text: &str) -> Result<Patch<'_>, String> {
    let mut bold_lines = text.lines().filter_map(|line| line.strip_prefix(BOLD));
    if bold_lines.any(|line| line.starts_with("diff ") || line.starts_with("--- ")) {
        return Err("holds a terminal's colour codes; make it with `git diff --no-color`".to_owned());
    }
    let lines = split_lines(text);
    let is_from_git = lines.iter().any(|line| line.starts_with("diff --git "));
    let mut reader = Reader { lines: &lines, is_from_git, at: 0, patch: Patch::default(), changes: HashMap::new() };
    while let Some(line) = reader.line(0) {
        if line.starts_with("diff --cc ") || line.starts_with("diff --combined ") {
            return Err(format!(
                "is a merge's combined diff at line {}; compare two commits, as with `git diff HEAD^ HEAD`",
                reader.at + 1
            ));
        }
        if reader.starts_file(0) || reader.is_stray_hunk(line) {
            reader.file();
        } else {
            if !line.starts_with("diff -") {
                reader.patch.asides.push(line);
            }
            reader.at += 1;
        }
    }
    if reader.patch.files.is_empty() {
        return Err("holds no change; give a unified diff, as from `git diff` or `diff -u`".to_owned());
    }
    Ok(reader.patch)
}

fn split_lines(text: &str) -> Vec<&str> {
    let mut lines: Vec<&str> = text.split_terminator('\n').collect();
    // A CRLF file's own lines end in a carriage return, but no header does, unless the whole patch was converted.
    let first_header = lines.iter().find(|line| line.starts_with("diff --git ") || line.starts_with("+++ "));
    if first_header.is_some_and(|line| line.ends_with('\r')) {
        for line in &mut lines {
            *line = line.strip_suffix('\r').unwrap_or(line);
        }
    }
    lines
}

/// The old and the new name, if these lines start with `---`, `+++` and a hunk.
fn side_names<'text>(lines: &[&'text str]) -> Option<(&'text str, &'text str)> {
    match lines {
        [old, new, heading, ..] if heading.starts_with("@@") => old.strip_prefix("--- ").zip(new.strip_prefix("+++ ")),
        _ => None,
    }
}

/// Three signs start a hunk of a merge's combined diff.
fn is_hunk_heading(line: &str) -> bool {
    line.starts_with("@@") && !line.starts_with("@@@")
}

struct Reader<'lines, 'text> {
    lines: &'lines [&'text str],
    /// In git's patches, `Binary files … differ` belongs to the header before it, and starts no change of its own.
    is_from_git: bool,
    /// The index of the current line.
    at: usize,
    patch: Patch<'text>,
    /// The last change to each path so far.
    changes: HashMap<String, Change>,
}

impl<'text> Reader<'_, 'text> {
    fn line(&self, ahead: usize) -> Option<&'text str> {
        self.lines.get(self.at + ahead).copied()
    }

    fn starts_with(&self, ahead: usize, start: &str) -> bool {
        self.line(ahead).is_some_and(|line| line.starts_with(start))
    }

    fn starts_file(&self, ahead: usize) -> bool {
        let Some(line) = self.line(ahead) else { return false };
        let mentions_binary = line.starts_with("Binary files ") && line.ends_with(" differ");
        line.starts_with("diff --git ")
            || side_names(&self.lines[self.at + ahead..]).is_some()
            || (mentions_binary && !self.is_from_git)
    }

    /// Whether a line outside any file starts a hunk. In a commit's message, `@@` is only text.
    fn is_stray_hunk(&self, line: &str) -> bool {
        let is_past_message = !self.patch.files.is_empty();
        is_hunk_heading(line) && (!self.is_from_git || (is_past_message && header::ranges(line).is_some()))
    }

    fn note_flaw(&mut self, what: &str) {
        self.patch.flaw.get_or_insert_with(|| format!("at line {}, {what}", self.at + 1));
    }

    fn file(&mut self) {
        let mut file = self.file_header();
        while let Some(heading) = self.line(0).filter(|line| is_hunk_heading(line)) {
            file.hunks.push(self.hunk(heading));
        }
        if let Some(earlier) = self.changes.insert(file.path().to_owned(), file.change) {
            // Deleting a file and making another of its name is how git changes its type.
            let changes_type = earlier == Change::Delete && file.change == Change::Create;
            if !changes_type && self.patch.flaw.is_none() {
                self.patch.flaw = Some(format!("it changes {} twice, as several commits do", file.path()));
            }
        }
        self.patch.files.push(file);
    }

    /// Reads all of a file before its first hunk.
    fn file_header(&mut self) -> File<'text> {
        let mut file = File::default();
        let first = self.at;
        if let Some(names) = self.line(0).and_then(|line| line.strip_prefix("diff --git ")) {
            header::read_git_names(&mut file, names);
            self.at += 1;
            while let Some(line) = self.line(0)
                && header::read_git_line(&mut file, line)
            {
                self.at += 1;
            }
        }
        if let Some((old, new)) = side_names(&self.lines[self.at..]) {
            header::read_side_names(&mut file, old, new);
            self.at += 2;
        } else if let Some(names) = self.line(0).and_then(|line| line.strip_prefix("Binary files ")) {
            if self.at == first {
                let new_name = names.trim_end_matches(" differ").rsplit(" and ").next().unwrap_or(names);
                file.new_path = new_name.to_owned();
            }
            file.binary = Some(Binary::Mentioned);
            self.at += 1;
        } else if self.starts_with(0, "GIT binary patch") {
            self.skip_binary_content();
            file.binary = Some(Binary::WithContent);
        } else if self.starts_with(0, "@@") {
            self.note_flaw("a hunk names no file");
        } else if self.starts_with(0, "--- ") || (file.change == Change::Edit && file.mode.is_none()) {
            self.note_flaw("a file's header has no hunk, so the patch was cut off");
        }
        file.header = self.lines[first..self.at].to_vec();
        file
    }

    /// Binary content is one or two blocks, each of which a blank line ends.
    fn skip_binary_content(&mut self) {
        self.at += 1;
        while self.starts_with(0, "literal ") || self.starts_with(0, "delta ") {
            match self.lines[self.at..].iter().position(|line| line.is_empty()) {
                Some(length) => self.at += length + 1,
                None => {
                    self.note_flaw("a binary file's content was cut off");
                    self.at = self.lines.len();
                }
            }
        }
    }

    fn hunk(&mut self, heading: &'text str) -> Hunk<'text> {
        let ranges = header::ranges(heading);
        let length = match ranges.and_then(|ranges| self.length_by_counts(ranges.counts)) {
            Some(length) => length,
            None => {
                self.note_flaw("a hunk does not have the lines that its @@ line counts");
                self.length_by_signs()
            }
        };
        let lines = self.lines[self.at + 1..=self.at + length].to_vec();
        self.at += length + 1;
        Hunk { heading, starts: ranges.map(|ranges| ranges.starts), lines }
    }

    /// How many lines follow the heading, if its counts are right.
    fn length_by_counts(&self, mut left: Sides) -> Option<usize> {
        let mut length = 0;
        while left.old > 0 || left.new > 0 || self.starts_with(length + 1, "\\") {
            length += 1;
            // Editors strip the one space of an empty line of context.
            match self.line(length)?.chars().next().unwrap_or(' ') {
                ' ' => {
                    left.old = left.old.checked_sub(1)?;
                    left.new = left.new.checked_sub(1)?;
                }
                '-' => left.old = left.old.checked_sub(1)?,
                '+' => left.new = left.new.checked_sub(1)?,
                '\\' => {}
                _ => return None,
            }
        }
        let next = self.line(length + 1).unwrap_or_default();
        let starts_mail_signature = matches!(next, "-- " | "--");
        let goes_on = next.starts_with(['+', '-', ' ']) && !starts_mail_signature && !self.starts_file(length + 1);
        if goes_on { None } else { Some(length) }
    }

    /// A patch that a model wrote by hand often miscounts, and then the signs alone say where a hunk ends.
    fn length_by_signs(&self) -> usize {
        let mut length = 0;
        while let Some(line) = self.line(length + 1)
            && (line.is_empty() || line.starts_with([' ', '+', '-', '\\']))
            && !self.starts_file(length + 1)
        {
            length += 1;
        }
        length
    }
}
