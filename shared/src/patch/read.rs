//! From text to files and hunks.

use std::collections::HashMap;

use super::{Binary, Change, File, Hunk, Patch};

const NOTHING: &str = "/dev/null";

/// Whether a text is a patch, and not prose that may quote one.
pub fn looks_like_patch(text: &str) -> bool {
    let lines: Vec<&str> =
        text.split("```").next().unwrap_or(text).lines().map(|line| line.trim_start_matches("\u{1b}[1m")).collect();
    let names_sides =
        |three: &[&str]| three.iter().zip(["--- ", "+++ ", "@@"]).all(|(line, start)| line.starts_with(start));
    lines.iter().any(|line| line.starts_with("diff --git ") || line.starts_with("diff --cc "))
        || lines.windows(3).any(names_sides)
}

pub fn read(text: &str) -> Result<Patch<'_>, String> {
    if text.lines().any(|line| line.starts_with("\u{1b}[1mdiff ") || line.starts_with("\u{1b}[1m--- ")) {
        return Err("holds a terminal's colour codes; make it with `git diff --no-color`".to_owned());
    }
    let mut lines: Vec<&str> = text.split_terminator('\n').collect();
    // A CRLF file's own lines end in a carriage return, but no header does, unless the whole patch was converted.
    if lines
        .iter()
        .find(|line| line.starts_with("diff --git ") || line.starts_with("+++ "))
        .is_some_and(|line| line.ends_with('\r'))
    {
        lines.iter_mut().for_each(|line| *line = line.strip_suffix('\r').unwrap_or(line));
    }
    let from_git = lines.iter().any(|line| line.starts_with("diff --git "));
    let mut reader = Reader { lines: &lines, from_git, at: 0, patch: Patch::default(), paths: HashMap::new() };
    while let Some(line) = reader.line(0) {
        if line.starts_with("diff --cc ") || line.starts_with("diff --combined ") {
            return Err(format!(
                "is a merge's combined diff at line {}; compare two commits, as with `git diff HEAD^ HEAD`",
                reader.at + 1
            ));
        }
        if reader.starts_file(0)
            || line.starts_with("@@")
                && !line.starts_with("@@@")
                && (!from_git || ranges(line).is_some() && !reader.patch.files.is_empty())
        {
            reader.file();
        } else {
            reader.patch.asides.extend((!line.starts_with("diff -")).then_some(line));
            reader.at += 1;
        }
    }
    if reader.patch.files.is_empty() {
        return Err("holds no change; give a unified diff, as from `git diff` or `diff -u`".to_owned());
    }
    Ok(reader.patch)
}

struct Reader<'lines, 'text> {
    lines: &'lines [&'text str],
    /// Then `Binary files … differ` belongs to the header before it, and starts no change of its own.
    from_git: bool,
    at: usize,
    patch: Patch<'text>,
    paths: HashMap<String, Change>,
}

impl<'text> Reader<'_, 'text> {
    fn line(&self, ahead: usize) -> Option<&'text str> {
        self.lines.get(self.at + ahead).copied()
    }

    fn is(&self, ahead: usize, start: &str) -> bool {
        self.line(ahead).is_some_and(|line| line.starts_with(start))
    }

    fn names_sides(&self, ahead: usize) -> bool {
        self.is(ahead, "--- ") && self.is(ahead + 1, "+++ ") && self.is(ahead + 2, "@@")
    }

    fn starts_file(&self, ahead: usize) -> bool {
        self.is(ahead, "diff --git ")
            || self.names_sides(ahead)
            || !self.from_git
                && self.line(ahead).is_some_and(|line| line.starts_with("Binary files ") && line.ends_with(" differ"))
    }

    fn flaw(&mut self, what: &str) {
        self.patch.flaw.get_or_insert_with(|| format!("at line {}, {what}", self.at + 1));
    }

    fn file(&mut self) {
        let (mut file, first) = (File::default(), self.at);
        if let Some(names) = self.line(0).and_then(|line| line.strip_prefix("diff --git ")) {
            (file.old_path, file.new_path) = both_names(names);
            self.at += 1;
            while self.line(0).is_some_and(|line| git_header(&mut file, line)) {
                self.at += 1;
            }
        }
        if self.names_sides(0) {
            let [old, new] =
                [0, 1].map(|ahead| name(self.line(ahead).and_then(|line| line.get(4..)).unwrap_or_default()));
            if old == NOTHING || new == NOTHING {
                file.change = if old == NOTHING { Change::Create } else { Change::Delete };
            }
            if !matches!(file.change, Change::Rename | Change::Copy) {
                let prefixed = (old == NOTHING || old.starts_with("a/")) && (new == NOTHING || new.starts_with("b/"));
                let bare = |name: String| if prefixed && name != NOTHING { name[2..].to_owned() } else { name };
                (file.old_path, file.new_path) = (bare(old), bare(new));
            }
            self.at += 2;
        } else if let Some(names) = self.line(0).and_then(|line| line.strip_prefix("Binary files ")) {
            if self.at == first {
                names
                    .trim_end_matches(" differ")
                    .rsplit(" and ")
                    .next()
                    .unwrap_or(names)
                    .clone_into(&mut file.new_path);
            }
            (file.binary, self.at) = (Some(Binary::Mentioned), self.at + 1);
        } else if self.is(0, "GIT binary patch") {
            self.binary_content();
            file.binary = Some(Binary::WithContent);
        } else if self.is(0, "@@") {
            self.flaw("a hunk names no file");
        } else if self.is(0, "--- ") || file.change == Change::Edit && file.mode.is_none() {
            self.flaw("a file's header has no hunk, so the patch was cut off");
        }
        file.header = self.lines[first..self.at].to_vec();
        while let Some(heading) = self.line(0).filter(|line| line.starts_with("@@") && !line.starts_with("@@@")) {
            file.hunks.push(self.hunk(heading));
        }
        // Deleting a file and making another of its name is how git changes its type.
        let is_again = self
            .paths
            .insert(file.path().to_owned(), file.change)
            .is_some_and(|before| (before, file.change) != (Change::Delete, Change::Create));
        if is_again {
            self.patch.flaw.get_or_insert_with(|| format!("it changes {} twice, as several commits do", file.path()));
        }
        self.patch.files.push(file);
    }

    /// One or two blocks, each of which a blank line ends.
    fn binary_content(&mut self) {
        self.at += 1;
        while self.is(0, "literal ") || self.is(0, "delta ") {
            match self.lines[self.at..].iter().position(|line| line.is_empty()) {
                Some(length) => self.at += length + 1,
                None => {
                    self.flaw("a binary file's content was cut off");
                    self.at = self.lines.len();
                }
            }
        }
    }

    fn hunk(&mut self, heading: &'text str) -> Hunk<'text> {
        let ranges = ranges(heading);
        let counted = ranges.and_then(|[(_, old), (_, new)]| self.counted_length(old, new));
        if counted.is_none() {
            self.flaw("a hunk does not have the lines that its @@ line counts");
        }
        // A patch that a model wrote by hand often miscounts, and then the signs alone say where a hunk ends.
        let by_signs = || {
            let belongs = |ahead: &usize| {
                self.line(*ahead).is_some_and(|line| line.is_empty() || line.starts_with([' ', '+', '-', '\\']))
                    && !self.starts_file(*ahead)
            };
            (1..).take_while(belongs).count()
        };
        let length = counted.unwrap_or_else(by_signs);
        let lines = self.lines[self.at + 1..=self.at + length].to_vec();
        self.at += length + 1;
        Hunk { heading, starts: ranges.map(|[(old, _), (new, _)]| (old, new)), lines }
    }

    /// How many lines follow the heading, if its counts are right.
    fn counted_length(&self, mut old: usize, mut new: usize) -> Option<usize> {
        let mut length = 0;
        while old > 0 || new > 0 || self.is(length + 1, "\\") {
            length += 1;
            // Editors strip the one space of an empty line of context.
            match self.line(length)?.chars().next().unwrap_or(' ') {
                ' ' => (old, new) = (old.checked_sub(1)?, new.checked_sub(1)?),
                '-' => old = old.checked_sub(1)?,
                '+' => new = new.checked_sub(1)?,
                '\\' => {}
                _ => return None,
            }
        }
        // `-- ` opens a mailed patch's signature.
        let next = self.line(length + 1).filter(|line| !matches!(*line, "-- " | "--") && !self.starts_file(length + 1));
        (!next.is_some_and(|line| line.starts_with(['+', '-', ' ']))).then_some(length)
    }
}

/// Each side's start and count, from `@@ -1,3 +1,4 @@`.
fn ranges(heading: &str) -> Option<[(usize, usize); 2]> {
    let (old, new) = heading.strip_prefix("@@ -")?.split_once(" @@")?.0.split_once(" +")?;
    let range = |text: &str| {
        let (start, count) = text.split_once(',').unwrap_or((text, "1"));
        Some((start.parse::<u32>().ok()?.min(1 << 30) as usize, count.parse::<u32>().ok()? as usize))
    };
    Some([range(old)?, range(new)?])
}

/// Takes in one of git's own header lines. Returns whether it was one.
fn git_header(file: &mut File<'_>, line: &str) -> bool {
    let keys = [
        "old mode",
        "new mode",
        "new file mode",
        "deleted file mode",
        "rename from",
        "rename to",
        "copy from",
        "copy to",
    ];
    let Some((key, value)) = keys.into_iter().find_map(|key| Some((key, line.strip_prefix(key)?.strip_prefix(' ')?)))
    else {
        return ["index ", "similarity index ", "dissimilarity index "].iter().any(|key| line.starts_with(key));
    };
    match key {
        "old mode" => file.mode = Some(value.to_owned()),
        "new mode" => file.mode = Some(format!("{} → {value}", file.mode.take().unwrap_or_default())),
        "new file mode" => (file.change, file.mode) = (Change::Create, (value != "100644").then(|| value.to_owned())),
        "deleted file mode" => file.change = Change::Delete,
        "rename from" => (file.change, file.old_path) = (Change::Rename, name(value)),
        "copy from" => (file.change, file.old_path) = (Change::Copy, name(value)),
        _ => file.new_path = name(value),
    }
    true
}

/// The two names on a `diff --git` line. They may hold spaces, but are alike unless other lines give them.
fn both_names(names: &str) -> (String, String) {
    let halves = names.split_at_checked(names.len() / 2).and_then(|(old, new)| Some((old, new.strip_prefix(' ')?)));
    let (old, new) = halves.map_or_else(|| (name(names), name(names)), |(old, new)| (name(old), name(new)));
    match (old.split_once('/'), new.split_once('/')) {
        (Some((first, rest)), Some((second, same))) if first != second && rest == same => {
            (rest.to_owned(), same.to_owned())
        }
        _ => (old, new),
    }
}

/// A name without the date that may follow it, and with C's escapes undone if it is quoted.
fn name(text: &str) -> String {
    let text = text.split('\t').next().unwrap_or(text);
    let Some(quoted) = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else { return text.to_owned() };
    let (mut bytes, mut rest) = (Vec::new(), quoted.bytes());
    while let Some(byte) = rest.next() {
        bytes.push(match (byte == b'\\').then(|| rest.next()).flatten() {
            None => byte,
            Some(first @ b'0'..=b'3') => {
                rest.by_ref().take(2).fold(first - b'0', |value, digit| value << 3 | digit & 7)
            }
            Some(letter) => {
                b"abtnvfr".iter().zip(7..).find(|(own, _)| **own == letter).map_or(letter, |(_, code)| code)
            }
        });
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
