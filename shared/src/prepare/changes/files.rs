//! Adds a changed file's header and lines to the panels.

use super::header::{Badge, Header};
use super::line::LineKind;
use super::panels::{Panels, Role};
use crate::patch::{Change, File, Sides};
use crate::prepare::diff;
use crate::widget::ChangedLines;

/// Gives its header, with the counts.
pub(super) fn add_patched_file<'panels>(
    panels: &'panels mut Panels,
    file: &File<'_>,
    role: Role,
    facts: &[&str],
) -> &'panels Header {
    let words = panels.writer.words;
    let mode = file.mode.as_deref().map(|mode| if mode == "120000" { words.symbolic_link } else { mode });
    let facts = facts.iter().copied().chain(mode).chain(is_crlf(file).then_some("CRLF"));
    let header = Header {
        badge: Badge::of_change(file.change, words),
        old_path: matches!(file.change, Change::Rename | Change::Copy).then(|| file.old_path.clone()),
        path: file.path().to_owned(),
        facts: facts.map(str::to_owned).collect(),
        ..Header::default()
    };
    let remark = match file.binary {
        _ if file.is_submodule => Some(words.submodule),
        Some(_) => Some(words.binary_file),
        // In a review, a file with no lines gets one, so that the person can comment on it.
        None => role.number().map(|_| words.no_lines),
    };
    panels.add_file(header, remark.filter(|_| file.hunks.is_empty()), role);
    add_hunks(panels, file);
    &panels.files[panels.files.len() - 1].header
}

pub(super) fn add_hunks(panels: &mut Panels, file: &File<'_>) {
    let is_crlf = is_crlf(file);
    let is_whole_file = file.hunks.len() == 1 && matches!(file.change, Change::Create | Change::Delete);
    for hunk in &file.hunks {
        let numbers = hunk.first_numbers().filter(|_| !is_whole_file).map(|first| {
            let counts = hunk.counts();
            first..Sides { old: first.old + counts.old, new: first.new + counts.new }
        });
        panels.add_hunk(if is_whole_file { "" } else { hunk.heading }, numbers);
        panels.add_lines(hunk.first_numbers(), |text| {
            for line in hunk.lines.iter() {
                let mut letters = line.chars();
                diff::push_line(text, letters.next().unwrap_or(' '), letters.as_str(), is_crlf);
            }
        });
    }
}

fn is_crlf(file: &File<'_>) -> bool {
    // A line that starts with a backslash says that the one before it has no line end.
    let is_remark = |line: &str| line.starts_with('\\');
    let with_next = file.hunks.iter().flat_map(|hunk| hunk.lines.iter().zip(hunk.lines.iter().skip(1).chain([""])));
    let ended = with_next.filter(|(line, next)| !line.is_empty() && !is_remark(line) && !is_remark(next));
    diff::is_all_crlf(ended.map(|(line, _)| line))
}

/// As one hunk, with a gap between two of them.
pub(super) fn add_stretches(panels: &mut Panels, stretches: &[ChangedLines]) {
    panels.add_hunk("", None);
    for (index, ChangedLines { caption, starts, text: lines }) in stretches.iter().enumerate() {
        panels.add_lines(*starts, |text| {
            if index > 0 || !caption.is_empty() {
                diff::push_line(text, LineKind::GAP_SIGN, caption, false);
            }
            text.push_str(lines);
        });
    }
}
