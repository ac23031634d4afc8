//! From text to files and hunks.

use std::collections::HashMap;

use super::header;
use super::lines::Lines;
use super::parts::{Binary, Change, File, Hunk, Patch, Sides};

/// The escape sequence with which git starts a coloured header line.
const BOLD: &str = "\u{1b}[1m";

/// Whether a text is a patch, and not prose that may quote one.
pub fn looks_like_patch(text: &str) -> bool {
    if text.lines().next().and_then(submodule_in).is_some() {
        return true;
    }
    let before_any_fence = text.split("```").next().unwrap_or(text);
    let mut recent = [""; 3];
    before_any_fence.lines().map(|line| line.trim_start_matches(BOLD)).any(|line| {
        recent = [recent[1], recent[2], line];
        line.starts_with("diff --git ") || line.starts_with("diff --cc ") || side_names(recent.into_iter()).is_some()
    })
}

/// The error says what to do. A patch that can be shown but not applied is no error, and has a `flaw`.
pub fn read(text: &str) -> Result<Patch<'_>, String> {
    let starts_a_line = |start: &str| text.match_indices(start).any(|(at, _)| at == 0 || text[..at].ends_with('\n'));
    if starts_a_line(&format!("{BOLD}diff ")) || starts_a_line(&format!("{BOLD}--- ")) {
        return Err("holds a terminal's colour codes; make it with `git diff --no-color`".to_owned());
    }
    let all = Lines::of_patch(text);
    let is_from_git = starts_a_line("diff --git ");
    let mut reader = Reader { all, rest: all, is_from_git, patch: Patch::default(), changes: HashMap::new() };
    loop {
        reader.asides()?;
        if reader.rest.first().is_none() {
            break;
        }
        reader.file();
    }
    add_submodules(&mut reader.patch);
    if reader.patch.files.is_empty() {
        return Err("holds no change; give a unified diff, as from `git diff` or `diff -u`".to_owned());
    }
    Ok(reader.patch)
}

/// The path in a line such as `Submodule vendor cba8dd9..245cf96:`.
fn submodule_in(line: &str) -> Option<&str> {
    let rest = line.strip_prefix("Submodule ")?;
    let is_range = |word: &&str| {
        word.split_once("..")
            .is_some_and(|(old, _)| old.len() >= 7 && old.bytes().all(|digit| digit.is_ascii_hexdigit()))
    };
    match rest.strip_suffix(" contains modified content").or(rest.strip_suffix(" contains untracked content")) {
        Some(path) => Some(path),
        None => rest.split_once(rest.split(' ').find(is_range)?).map(|(path, _)| path.trim_end()),
    }
}

/// They go last, since a stored draft knows the other files by their places.
fn add_submodules(patch: &mut Patch<'_>) {
    let mut paths: Vec<String> = patch.asides().filter_map(submodule_in).map(str::to_owned).collect();
    paths.dedup();
    let file = |path: String| File { old_path: path.clone(), new_path: path, is_submodule: true, ..File::default() };
    patch.files.extend(paths.into_iter().map(file));
}

/// The old and the new name, if these lines start with `---`, `+++` and a hunk.
fn side_names<'text>(mut lines: impl Iterator<Item = &'text str>) -> Option<(&'text str, &'text str)> {
    let names = (lines.next()?.strip_prefix("--- ")?, lines.next()?.strip_prefix("+++ ")?);
    lines.next()?.starts_with("@@").then_some(names)
}

/// Three signs start a hunk of a merge's combined diff.
fn is_hunk_heading(line: &str) -> bool {
    line.starts_with("@@") && !line.starts_with("@@@")
}

struct Reader<'text> {
    all: Lines<'text>,
    /// From the current line on.
    rest: Lines<'text>,
    /// In git's patches, `Binary files … differ` belongs to the header before it, and starts no change of its own.
    is_from_git: bool,
    patch: Patch<'text>,
    /// The last change to each path so far.
    changes: HashMap<String, Change>,
}

impl<'text> Reader<'text> {
    fn line_number(&self) -> usize {
        self.all.before(self.rest).iter().count() + 1
    }

    fn starts_file(&self, lines: Lines<'_>) -> bool {
        let Some(line) = lines.first() else { return false };
        let mentions_binary = line.starts_with("Binary files ") && line.ends_with(" differ");
        line.starts_with("diff --git ") || side_names(lines.iter()).is_some() || (mentions_binary && !self.is_from_git)
    }

    /// Whether a line outside any file starts a hunk. In a commit's message, `@@` is only text.
    fn is_stray_hunk(&self, line: &str) -> bool {
        let is_past_message = !self.patch.files.is_empty();
        is_hunk_heading(line) && (!self.is_from_git || (is_past_message && header::ranges(line).is_some()))
    }

    fn note_flaw(&mut self, what: &str) {
        if self.patch.flaw.is_none() {
            self.patch.flaw = Some(format!("at line {}, {what}", self.line_number()));
        }
    }

    /// Reads up to the next file.
    fn asides(&mut self) -> Result<(), String> {
        let start = self.rest;
        while let Some(line) = self.rest.first()
            && !(self.starts_file(self.rest) || self.is_stray_hunk(line))
        {
            if line.starts_with("diff --cc ") || line.starts_with("diff --combined ") {
                return Err(format!(
                    "is a merge's combined diff at line {}; compare two commits, as with `git diff HEAD^ HEAD`",
                    self.line_number()
                ));
            }
            self.rest.take_first();
        }
        self.patch.between_files.extend(Some(start.before(self.rest)).filter(|lines| lines.first().is_some()));
        Ok(())
    }

    fn file(&mut self) {
        let mut file = self.file_header();
        while let Some(heading) = self.rest.first().filter(|line| is_hunk_heading(line)) {
            file.hunks.push(self.hunk(heading));
        }
        file.hunks.shrink_to_fit();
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
        let start = self.rest;
        let git_names = start.first().and_then(|line| line.strip_prefix("diff --git "));
        if let Some(names) = git_names {
            header::read_git_names(&mut file, names);
            self.rest.take_first();
            while self.rest.first().is_some_and(|line| header::read_git_line(&mut file, line)) {
                self.rest.take_first();
            }
        }
        if let Some((old, new)) = side_names(self.rest.iter()) {
            header::read_side_names(&mut file, old, new);
            self.rest.take_first();
            self.rest.take_first();
        } else if let Some(names) = self.rest.first().and_then(|line| line.strip_prefix("Binary files ")) {
            if git_names.is_none() {
                let new_name = names.trim_end_matches(" differ").rsplit(" and ").next().unwrap_or(names);
                file.new_path = new_name.to_owned();
            }
            file.binary = Some(Binary::Mentioned);
            self.rest.take_first();
        } else if self.rest.starts_with("GIT binary patch") {
            self.skip_binary_content();
            file.binary = Some(Binary::WithContent);
        } else if self.rest.starts_with("@@") {
            self.note_flaw("a hunk names no file");
        } else if self.rest.starts_with("--- ") || (file.change == Change::Edit && file.mode.is_none()) {
            self.note_flaw("a file's header has no hunk, so the patch was cut off");
        }
        file.header = start.before(self.rest);
        file
    }

    /// Binary content is one or two blocks, each of which a blank line ends.
    fn skip_binary_content(&mut self) {
        self.rest.take_first();
        while self.rest.starts_with("literal ") || self.rest.starts_with("delta ") {
            let mut after = self.rest;
            if !std::iter::from_fn(|| after.take_first()).any(str::is_empty) {
                self.note_flaw("a binary file's content was cut off");
            }
            self.rest = after;
        }
    }

    fn hunk(&mut self, heading: &'text str) -> Hunk<'text> {
        let ranges = header::ranges(heading);
        let mut body = self.rest;
        body.take_first();
        self.rest = match ranges.and_then(|ranges| self.end_by_counts(body, ranges.counts)) {
            Some(after) => after,
            None => {
                self.note_flaw("a hunk does not have the lines that its @@ line counts");
                self.end_by_signs(body)
            }
        };
        Hunk { heading, starts: ranges.map(|ranges| ranges.starts), lines: body.before(self.rest) }
    }

    /// What follows the hunk that `lines` start with, if its counts are right.
    fn end_by_counts(&self, mut lines: Lines<'text>, mut left: Sides) -> Option<Lines<'text>> {
        while left.old > 0 || left.new > 0 || lines.starts_with("\\") {
            // Editors strip the one space of an empty line of context.
            match lines.take_first()?.chars().next().unwrap_or(' ') {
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
        let next = lines.first().unwrap_or_default();
        let starts_mail_signature = matches!(next, "-- " | "--");
        let goes_on = next.starts_with(['+', '-', ' ']) && !starts_mail_signature && !self.starts_file(lines);
        (!goes_on).then_some(lines)
    }

    /// A patch that a model wrote by hand often miscounts, and then the signs alone say where a hunk ends.
    fn end_by_signs(&self, mut lines: Lines<'text>) -> Lines<'text> {
        while lines.first().is_some_and(|line| line.is_empty() || line.starts_with([' ', '+', '-', '\\']))
            && !self.starts_file(lines)
        {
            lines.take_first();
        }
        lines
    }
}
