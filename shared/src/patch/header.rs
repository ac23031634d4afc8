//! What the header lines of a file and of a hunk say.

use super::parts::{Change, File, Sides};

/// The name of the side on which a file does not exist.
const NO_FILE: &str = "/dev/null";
/// A line number is cut to this, which leaves room for arithmetic in the page's 32 bits.
const HIGHEST_LINE: u32 = 1 << 30;

/// The numbers of a hunk's heading, such as `@@ -1,3 +1,4 @@`.
#[derive(Clone, Copy)]
pub(super) struct Ranges {
    pub(super) starts: Sides,
    pub(super) counts: Sides,
}

pub(super) fn ranges(heading: &str) -> Option<Ranges> {
    let (numbers, _caption) = heading.strip_prefix("@@ -")?.split_once(" @@")?;
    let (old, new) = numbers.split_once(" +")?;
    let (old_start, old_count) = start_and_count(old)?;
    let (new_start, new_count) = start_and_count(new)?;
    Some(Ranges { starts: Sides { old: old_start, new: new_start }, counts: Sides { old: old_count, new: new_count } })
}

fn start_and_count(range: &str) -> Option<(usize, usize)> {
    let (start, count) = range.split_once(',').unwrap_or((range, "1"));
    let start = start.parse::<u32>().ok()?.min(HIGHEST_LINE);
    let count = count.parse::<u32>().ok()?;
    Some((start as usize, count as usize))
}

/// Takes in the two names on a `diff --git` line. They may hold spaces, but are alike unless other lines give them.
pub(super) fn read_git_names(file: &mut File<'_>, names: &str) {
    let halves = names.split_at_checked(names.len() / 2).and_then(|(old, new)| Some((old, new.strip_prefix(' ')?)));
    let (old, new) = halves.unwrap_or((names, names));
    file.old_path = path(old);
    file.new_path = path(new);
    if let Some((old_prefix, old_rest)) = file.old_path.split_once('/')
        && let Some((new_prefix, new_rest)) = file.new_path.split_once('/')
        && old_prefix != new_prefix
        && old_rest == new_rest
    {
        file.new_path = new_rest.to_owned();
        file.old_path = file.new_path.clone();
    }
}

/// Takes in one of git's own header lines. Returns whether it was one.
pub(super) fn read_git_line(file: &mut File<'_>, line: &str) -> bool {
    if let Some(mode) = line.strip_prefix("old mode ") {
        file.mode = Some(mode.to_owned());
    } else if let Some(mode) = line.strip_prefix("new mode ") {
        file.mode = Some(format!("{} → {mode}", file.mode.take().unwrap_or_default()));
    } else if let Some(mode) = line.strip_prefix("new file mode ") {
        file.change = Change::Create;
        file.mode = if mode == "100644" { None } else { Some(mode.to_owned()) };
    } else if line.starts_with("deleted file mode ") {
        file.change = Change::Delete;
    } else if let Some(name) = line.strip_prefix("rename from ") {
        file.change = Change::Rename;
        file.old_path = path(name);
    } else if let Some(name) = line.strip_prefix("copy from ") {
        file.change = Change::Copy;
        file.old_path = path(name);
    } else if let Some(name) = line.strip_prefix("rename to ").or_else(|| line.strip_prefix("copy to ")) {
        file.new_path = path(name);
    } else {
        return ["index ", "similarity index ", "dissimilarity index "].iter().any(|key| line.starts_with(key));
    }
    true
}

/// Takes in the names on the `---` and `+++` lines.
pub(super) fn read_side_names(file: &mut File<'_>, old: &str, new: &str) {
    let old = path(old);
    let new = path(new);
    if old == NO_FILE {
        file.change = Change::Create;
    } else if new == NO_FILE {
        file.change = Change::Delete;
    }
    // Git's own lines have named these already, with no prefix.
    if matches!(file.change, Change::Rename | Change::Copy) {
        return;
    }
    // The `diff --git` line has named it, whatever its prefixes are.
    let ends_with_name = |name: &String| name == NO_FILE || name.ends_with(&file.new_path);
    if !file.new_path.is_empty() && file.old_path == file.new_path && [&old, &new].into_iter().all(ends_with_name) {
        return;
    }
    let has_prefixes = (old == NO_FILE || old.starts_with("a/")) && (new == NO_FILE || new.starts_with("b/"));
    let without_prefix = |name: String| if has_prefixes && name != NO_FILE { name[2..].to_owned() } else { name };
    file.old_path = without_prefix(old);
    file.new_path = without_prefix(new);
}

/// A name without the date that may follow it, and with C's escapes undone if it is quoted.
fn path(text: &str) -> String {
    let name = text.split('\t').next().unwrap_or(text);
    match name.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(quoted) => unescape(quoted),
        None => name.to_owned(),
    }
}

fn unescape(quoted: &str) -> String {
    let mut bytes = Vec::new();
    let mut rest = quoted.bytes();
    while let Some(byte) = rest.next() {
        let escaped = if byte == b'\\' { rest.next() } else { None };
        bytes.push(match escaped {
            None => byte,
            // Three octal digits.
            Some(first @ b'0'..=b'3') => rest.by_ref().take(2).fold(first - b'0', |value, digit| value * 8 + digit % 8),
            Some(b'a') => 0x07,
            Some(b'b') => 0x08,
            Some(b't') => b'\t',
            Some(b'n') => b'\n',
            Some(b'v') => 0x0b,
            Some(b'f') => 0x0c,
            Some(b'r') => b'\r',
            Some(other) => other,
        });
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
