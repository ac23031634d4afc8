//! Writes the parts of a patch that were accepted as a patch of their own.

use std::collections::HashSet;

use super::{Binary, Change, File, Patch};
use crate::reply::LeftOut;

/// The reason for leaving out what the person did not want.
pub const UNTICKED: &str = "unticked";

/// Names what can be unticked: a hunk, or as hunk 0, a change that has none.
pub fn unit(file: usize, hunk: usize) -> String {
    format!("{file}.{hunk}")
}

/// Whether a file at one path leaves no room for a file at the other.
fn collide(one: &str, other: &str) -> bool {
    let holds = |folder: &str, path: &str| {
        path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    holds(one, other) || holds(other, one)
}

pub fn accepted(patch: &Patch<'_>, unticked: &HashSet<&str>) -> (String, Vec<LeftOut>) {
    let is_ticked = |file: usize, hunk: usize| !unticked.contains(unit(file, hunk).as_str());
    let fault = |(index, file): (usize, &File<'_>)| {
        let unwanted = !(0..file.hunks.len().max(1)).any(|hunk| is_ticked(index, hunk));
        // `git diff -D` leaves out what is deleted, and the hash is then not that of an empty file.
        let deletes_unseen = file.change == Change::Delete
            && file.hunks.is_empty()
            && file.binary.is_none()
            && !file.header.iter().any(|line| line.starts_with("index e69de29") || line.starts_with("index 473a0f4"));
        let unusable = file.binary == Some(Binary::Mentioned) || deletes_unseen;
        unwanted
            .then_some(UNTICKED)
            .or(unusable.then_some("accepted, but the patch lacks its content; use `git diff --binary`"))
    };
    let mut faults: Vec<Option<&str>> = patch.files.iter().enumerate().map(fault).collect();
    // A file that replaces another, as a link may a plain file, needs that one to go.
    let mut staying: Vec<usize> = (0..faults.len()).filter(|index| faults[*index].is_some()).collect();
    while let Some(kept) = staying.pop().map(|index| &patch.files[index]) {
        for (index, file) in
            patch.files.iter().enumerate().filter(|_| matches!(kept.change, Change::Delete | Change::Rename))
        {
            let arrives = matches!(file.change, Change::Create | Change::Rename | Change::Copy);
            if faults[index].is_none() && arrives && collide(&kept.old_path, &file.new_path) {
                faults[index] = Some("accepted, but it takes the place of a file that stays");
                staying.push(index);
            }
        }
    }

    let (mut text, mut left_out) = (String::new(), Vec::new());
    for (index, file) in patch.files.iter().enumerate() {
        let mut leave = |hunk: Option<&str>, reason: &str| {
            left_out.push(LeftOut {
                file: file.path().to_owned(),
                hunk: hunk.map(str::to_owned),
                reason: reason.to_owned(),
            });
        };
        match faults[index] {
            Some(reason) if file.hunks.is_empty() => leave(None, reason),
            Some(_) => {}
            None => text.extend(file.header.iter().flat_map(|line| [line, "\n"])),
        }
        // What the hunks that are left out would have moved the later ones by.
        let mut shift = 0_isize;
        for (number, hunk) in file.hunks.iter().enumerate() {
            let ((old, new), (old_start, new_start)) = (hunk.counts(), hunk.starts.unwrap_or_default());
            if let Some(reason) = (!is_ticked(index, number)).then_some(UNTICKED).or(faults[index]) {
                leave(Some(hunk.heading), reason);
                shift += old as isize - new as isize;
                continue;
            }
            let caption = hunk.heading.split_once(" @@").map_or("", |(_, caption)| caption);
            let moved = format!("@@ -{old_start},{old} +{},{new} @@{caption}", new_start.saturating_add_signed(shift));
            let heading = if shift == 0 { hunk.heading } else { &moved };
            text.extend([heading].iter().chain(&hunk.lines).flat_map(|line| [line, "\n"]));
        }
    }
    for (folder, name) in patch.asides.iter().filter_map(|line| line.strip_prefix("Only in ")?.split_once(": ")) {
        let reason = "the patch only mentions it; use `diff -ruN`".to_owned();
        left_out.push(LeftOut { file: format!("{folder}/{name}"), hunk: None, reason });
    }
    (text, left_out)
}
