//! The unchanged lines that a patch leaves out, from the caller's own file.

use std::ops::Range;

use super::blocks::Rows;
use super::panels::{Panel, Panels, Role};
use super::rows::{self, DiffColourer};
use crate::patch::Sides;
use crate::prepare::diff;
use crate::prepare::sources::FileVersion;
use crate::protocol::review::Spot;
use crate::words::fill;

/// One press shows so many more, beside each hunk.
const STEP: usize = 20;

/// A file that has the patch's lines, from before the change or after it.
struct WholeFile {
    lines: Vec<String>,
    is_old: bool,
}

impl Panels {
    fn whole_file(&self, panel: &Panel) -> Option<WholeFile> {
        let (Some(read_file), Role::Reviewed { objects, .. }) = (&self.read_file, &panel.role) else { return None };
        let mut versions = [None].into_iter().chain(objects.iter().map(|object| Some(object.as_str())));
        versions.find_map(|object| {
            let text = read_file(FileVersion { path: &panel.header.path, object })?;
            let lines: Vec<String> = text.lines().map(str::to_owned).collect();
            let is_side = |is_old: &bool| {
                let mut shown =
                    self.lines_of(panel).filter_map(|line| Some((line.number(*is_old)?, line.text))).peekable();
                let is_there = |(number, text): (usize, &str)| {
                    lines.get(number.wrapping_sub(1)).is_some_and(|line| line == text.trim_end_matches('\r'))
                };
                shown.peek().is_some() && shown.all(is_there)
            };
            [false, true].into_iter().find(is_side).map(|is_old| WholeFile { lines, is_old })
        })
    }

    /// The numbers of the first line after the file's last hunk.
    fn after_hunks(&self, panel: &Panel) -> Option<Sides> {
        Some(self.hunks[panel.hunks.clone()].last()?.numbers.as_ref()?.end)
    }

    /// The new number of the line after the file's last. None if the caller does not have the file.
    fn end_of(&self, panel: &Panel) -> Option<usize> {
        *panel.end.get_or_init(|| {
            let (after, WholeFile { lines, is_old }) = (self.after_hunks(panel)?, self.whole_file(panel)?);
            (lines.len() + 1 + after.new).checked_sub(if is_old { after.old } else { after.new })
        })
    }

    /// The buttons for the lines above a hunk, and below it if it is its file's last.
    pub(super) fn buttons_around(&self, hunk: usize) -> Option<[String; 2]> {
        let panel = &self.files[self.hunks[hunk].file];
        let (end, numbers) = (self.end_of(panel)?, self.hunks[hunk].numbers.as_ref()?);
        let before = self.hunks[panel.hunks.start..hunk].last().and_then(|before| before.numbers.as_ref());
        let above = before.map_or(1, |before| before.end.new)..numbers.start.new;
        let below = if hunk + 1 == panel.hunks.end { numbers.end.new..end } else { 0..0 };
        Some([above, below].map(|lines| self.button(lines)))
    }

    fn button(&self, lines: Range<usize>) -> String {
        if lines.is_empty() {
            return String::new();
        }
        let label = fill(self.writer.words.unchanged_lines, lines.len());
        format!("<button class=more data-from={} data-to={}>{label}</button>", lines.start, lines.end)
    }

    /// Some of the lines between two hunks: their numbers, and their text. None if the file has changed meanwhile.
    pub(super) fn left_out(&self, from: Spot, end: usize) -> Option<(Sides, Vec<String>)> {
        let (_, panel) = self.panel_of(from)?;
        let mut hunks = self.hunks[panel.hunks.clone()].iter().filter_map(|hunk| hunk.numbers.as_ref());
        let beside =
            hunks.find(|numbers| numbers.start.new >= end).map(|numbers| numbers.start).or(self.after_hunks(panel))?;
        let first = Sides { old: from.line.checked_add(beside.old)?.checked_sub(beside.new)?, new: from.line };
        let WholeFile { lines, is_old } = self.whole_file(panel)?;
        let start = if is_old { first.old } else { first.new }.checked_sub(1)?;
        Some((first, lines.get(start..)?.get(..end.checked_sub(from.line)?)?.to_vec()))
    }

    /// Those that are nearest to a hunk, and a button for the rest.
    pub(super) fn more_context(&self, from: Spot, end: usize) -> Option<String> {
        let (_, panel) = self.panel_of(from)?;
        let (first, lines) = self.left_out(from, end)?;
        let write = |some: Range<usize>| {
            let mut text = String::new();
            for line in &lines[some.clone()] {
                diff::push_line(&mut text, ' ', line, true);
            }
            let numbers = Some(Sides { old: first.old + some.start, new: first.new + some.start });
            let rows = Rows { bytes: 0..text.len(), numbers, continues: None };
            let html = rows::html(&text, &rows, true, self.writer, &mut DiffColourer::new(&panel.header.path));
            if some.is_empty() {
                html
            } else {
                format!("<div class=diff data-numbered><div data-block>{html}</div></div>")
            }
        };
        if lines.len() <= 2 * STEP {
            return Some(write(0..lines.len()));
        }
        let top = if from.line > 1 { STEP } else { 0 };
        let bottom = lines.len() - if Some(end) == self.end_of(panel) { 0 } else { STEP };
        Some(write(0..top) + &self.button(from.line + top..from.line + bottom) + &write(bottom..lines.len()))
    }
}
