//! Writes the parts of a patch that were accepted as a patch of their own.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::parts::{Binary, Change, File, Hunk, Patch};

/// The reason for leaving out what the person did not want.
pub(crate) const UNTICKED: &str = "unticked";
const LACKS_CONTENT: &str = "accepted, but the patch lacks its content; use `git diff --binary`";
const PLACE_IS_TAKEN: &str = "accepted, but it takes the place of a file that stays";
const SUBMODULE: &str = "accepted, but the patch only mentions this submodule; use `git diff --submodule=short`";
pub(crate) const NOT_UTF8: &str = "accepted, but it is not UTF-8, so only review.patchFile can hold it";
const ONLY_MENTIONED: &str = "the patch only mentions it; use `diff -ruN`";

/// How git's `index` line starts for an empty file, with SHA-1 and with SHA-256.
const EMPTY_FILE_INDEX: [&str; 2] = ["index e69de29", "index 473a0f4"];

/// A part of a patch that is not in the accepted one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LeftOut {
    pub file: String,
    /// Its `@@` line. Null for a change that has no hunks.
    pub hunk: Option<String>,
    pub reason: String,
}

impl LeftOut {
    pub(crate) fn new(file: &str, hunk: Option<&str>, reason: &str) -> Self {
        Self { file: file.to_owned(), hunk: hunk.map(str::to_owned), reason: reason.to_owned() }
    }
}

/// Names what can be unticked: a hunk, or as hunk 0, a change that has none.
pub fn unit(file: usize, hunk: usize) -> String {
    format!("{file}.{hunk}")
}

pub fn file_of_unit(unit: &str) -> Option<usize> {
    unit.split_once('.')?.0.parse().ok()
}

/// The text of the accepted patch, and what is not in it. `unticked` holds names that `unit` gave.
pub fn accepted(patch: &Patch<'_>, unticked: &HashSet<&str>) -> (String, Vec<LeftOut>) {
    let (texts, left_out) = accepted_by_file(patch, unticked);
    (texts.concat(), left_out)
}

/// The same, with a text for each of the patch's files.
pub(crate) fn accepted_by_file(patch: &Patch<'_>, unticked: &HashSet<&str>) -> (Vec<String>, Vec<LeftOut>) {
    let mut texts = Vec::new();
    let mut left_out = Vec::new();
    let reasons = reasons_to_leave_out(&patch.files, unticked);
    for (index, (file, file_reason)) in patch.files.iter().zip(reasons).enumerate() {
        let text = texts.push_mut(String::new());
        match file_reason {
            Some(reason) if file.hunks.is_empty() => left_out.push(LeftOut::new(file.path(), None, reason)),
            Some(_) => {}
            None => write_lines(text, file.header.iter()),
        }
        // How far the later hunks move, for lack of those that are left out.
        let mut shift = 0;
        for (number, hunk) in file.hunks.iter().enumerate() {
            let reason = if is_unticked(unticked, index, number) { Some(UNTICKED) } else { file_reason };
            if let Some(reason) = reason {
                left_out.push(LeftOut::new(file.path(), Some(hunk.heading), reason));
                let counts = hunk.counts();
                shift += counts.old as isize - counts.new as isize;
            } else {
                write_lines(text, [shifted_heading(hunk, shift).as_str()]);
                write_lines(text, hunk.lines.iter());
            }
        }
    }
    left_out.extend(patch.asides().filter_map(mentioned).map(|path| LeftOut::new(&path, None, ONLY_MENTIONED)));
    (texts, left_out)
}

/// The path in a line by which `diff` or git tells of a change that it does not show.
fn mentioned(line: &str) -> Option<String> {
    if let Some((folder, name)) = line.strip_prefix("Only in ").and_then(|rest| rest.split_once(": ")) {
        return Some(format!("{folder}/{name}"));
    }
    let differing = || line.strip_prefix("Files ").or(line.strip_prefix("Symbolic links "))?.strip_suffix(" differ");
    let of_another_type = || line.strip_prefix("File ")?.split_once(" while file ")?.1.rsplit_once(" is a ");
    let path = line.strip_prefix("* Unmerged path ").or_else(|| differing()?.rsplit(" and ").next());
    path.or_else(|| Some(of_another_type()?.0)).map(str::to_owned)
}

fn is_unticked(unticked: &HashSet<&str>, file: usize, hunk: usize) -> bool {
    unticked.contains(unit(file, hunk).as_str())
}

/// For each file, why all of it is left out, if it is.
fn reasons_to_leave_out(files: &[File<'_>], unticked: &HashSet<&str>) -> Vec<Option<&'static str>> {
    let mut reasons = Vec::new();
    for (index, file) in files.iter().enumerate() {
        reasons.push(if (0..file.units()).all(|hunk| is_unticked(unticked, index, hunk)) {
            Some(UNTICKED)
        } else if file.is_submodule {
            Some(SUBMODULE)
        } else if lacks_content(file) {
            Some(LACKS_CONTENT)
        } else {
            None
        });
    }
    // A file that replaces another, as a link may a plain file, needs that one to go.
    let mut staying: Vec<usize> = (0..files.len()).filter(|index| reasons[*index].is_some()).collect();
    while let Some(stays) = staying.pop().map(|index| &files[index]) {
        if !matches!(stays.change, Change::Delete | Change::Rename) {
            continue;
        }
        for (index, file) in files.iter().enumerate() {
            let is_new = matches!(file.change, Change::Create | Change::Rename | Change::Copy);
            if reasons[index].is_none() && is_new && collide(&stays.old_path, &file.new_path) {
                reasons[index] = Some(PLACE_IS_TAKEN);
                staying.push(index);
            }
        }
    }
    reasons
}

fn lacks_content(file: &File<'_>) -> bool {
    match file.binary {
        Some(binary) => binary == Binary::Mentioned,
        // `git diff -D` leaves out what is deleted, and the hash is then not that of an empty file.
        None => file.change == Change::Delete && file.hunks.is_empty() && !was_empty(file),
    }
}

fn was_empty(file: &File<'_>) -> bool {
    file.header.iter().any(|line| EMPTY_FILE_INDEX.iter().any(|start| line.starts_with(start)))
}

/// Whether a file at one path leaves no room for a file at the other.
fn collide(one: &str, other: &str) -> bool {
    is_at_or_below(one, other) || is_at_or_below(other, one)
}

fn is_at_or_below(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// A hunk's `@@` line, with its new side moved by `shift` lines.
fn shifted_heading(hunk: &Hunk<'_>, shift: isize) -> String {
    if shift == 0 {
        return hunk.heading.to_owned();
    }
    let starts = hunk.starts.unwrap_or_default();
    let counts = hunk.counts();
    let new_start = starts.new.saturating_add_signed(shift);
    let caption = hunk.heading.split_once(" @@").map_or("", |(_, caption)| caption);
    format!("@@ -{},{} +{new_start},{} @@{caption}", starts.old, counts.old, counts.new)
}

fn write_lines<'text>(text: &mut String, lines: impl IntoIterator<Item = &'text str>) {
    for line in lines {
        text.push_str(line);
        text.push('\n');
    }
}
