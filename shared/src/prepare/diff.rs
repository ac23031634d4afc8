//! The lines of a diff, with the changed words marked.

use std::time::Duration;

use similar::{DiffOp, DiffTag, TextDiff};

use crate::node::{DiffLine, LineKind};
use crate::patch::Hunk;

const CONTEXT: usize = 3;
/// Past this the diff is still right, only less minimal.
const EFFORT: Duration = Duration::from_millis(300);
/// In a longer change, marks would cost much time and say little.
const MARKED_BYTES: usize = 8 * 1024;

/// What two texts are, which says how much of them is kept.
#[derive(Clone, Copy, PartialEq)]
pub enum Texts {
    /// Parts of a file, so their lines have no numbers.
    Excerpts,
    /// Whole files, of which only the changes and their context are wanted.
    Files,
    /// Whole files, all of which the person may unfold.
    FilesInFull,
}

/// Where every line ends in CRLF that is the file's way. Only a mixture is worth seeing.
pub(super) fn is_all_crlf<'text>(mut lines: impl Iterator<Item = &'text str> + Clone) -> bool {
    lines.clone().next().is_some() && lines.all(|line| line.ends_with('\r'))
}

/// Builds lines in order, and numbers them.
struct Lines {
    lines: Vec<DiffLine>,
    /// The next line of each side.
    numbers: Option<(usize, usize)>,
    crlf: bool,
}

impl Lines {
    fn push(&mut self, kind: LineKind, mut pieces: Vec<(String, bool)>) {
        for ending in ['\n'].into_iter().chain(self.crlf.then_some('\r')) {
            pieces.last_mut().filter(|(text, _)| text.ends_with(ending)).map(|(text, _)| text.pop());
            pieces.retain(|(text, _)| !text.is_empty());
        }
        let (old, new) = self.numbers.unzip();
        let (number, old) = match kind {
            LineKind::Same => (new, old),
            LineKind::Added => (new, None),
            LineKind::Removed => (old, None),
            LineKind::Gap | LineKind::Remark => (None, None),
        };
        if let Some((old, new)) = &mut self.numbers {
            *old += usize::from(matches!(kind, LineKind::Same | LineKind::Removed));
            *new += usize::from(matches!(kind, LineKind::Same | LineKind::Added));
        }
        self.lines.push(DiffLine { kind, number, old, pieces });
    }

    fn plain(&mut self, kind: LineKind, lines: &[&str]) {
        lines.iter().for_each(|line| self.push(kind, vec![((*line).to_owned(), false)]));
    }

    fn change(&mut self, old: &[&str], new: &[&str]) {
        let bytes: usize = old.iter().chain(new).map(|line| line.len()).sum();
        // Marking takes a lone carriage return for a line's end.
        let unfit = |line: &&str| line.trim_end_matches(['\r', '\n']).contains('\r');
        if old.is_empty() || new.is_empty() || bytes > MARKED_BYTES || old.iter().chain(new).any(unfit) {
            self.plain(LineKind::Removed, old);
            return self.plain(LineKind::Added, new);
        }
        let ended = |lines: &[&str]| {
            lines.iter().flat_map(|line| [line.strip_suffix('\n').unwrap_or(line), "\n"]).collect::<String>()
        };
        let (before, after) = (ended(old), ended(new));
        let whole = DiffOp::Replace { old_index: 0, old_len: old.len(), new_index: 0, new_len: new.len() };
        for change in TextDiff::from_lines(&before, &after).iter_inline_changes(&whole) {
            let kind = if change.new_index().is_some() { LineKind::Added } else { LineKind::Removed };
            self.push(kind, change.iter_strings_lossy().map(|(changed, text)| (text.into_owned(), changed)).collect());
        }
    }
}

pub fn lines(old: &str, new: &str, texts: Texts) -> Vec<DiffLine> {
    let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let diff = TextDiff::configure().timeout(EFFORT).diff_slices(&old, &new);
    let crlf = is_all_crlf(old.iter().chain(&new).filter_map(|line| line.strip_suffix('\n')));
    let mut out = Lines { lines: Vec::new(), numbers: None, crlf };
    for group in if texts == Texts::Files { diff.grouped_ops(CONTEXT) } else { vec![diff.ops().to_vec()] } {
        out.lines.extend((!out.lines.is_empty()).then(|| gap("")));
        for (tag, before, after) in group.iter().map(DiffOp::as_tag_tuple) {
            out.numbers = (texts != Texts::Excerpts).then_some((before.start + 1, after.start + 1));
            if tag == DiffTag::Equal {
                out.plain(LineKind::Same, &new[after])
            } else {
                out.change(&old[before], &new[after])
            }
        }
    }
    out.lines
}

pub(super) fn of_hunk(hunk: &Hunk<'_>, crlf: bool) -> Vec<DiffLine> {
    let mut out = Lines { lines: Vec::new(), numbers: hunk.starts, crlf };
    for run in hunk
        .lines
        .chunk_by(|a, b| a.starts_with(['-', '+']) && (b.starts_with('+') || a.starts_with('-') && b.starts_with('-')))
    {
        let side = |sign: char| run.iter().filter_map(|line| line.strip_prefix(sign)).collect::<Vec<_>>();
        match run[0].chars().next() {
            Some('-' | '+') => out.change(&side('-'), &side('+')),
            Some('\\') => out.push(LineKind::Remark, Vec::new()),
            _ => out.plain(LineKind::Same, &[run[0].get(1..).unwrap_or_default()]),
        }
    }
    out.lines
}

pub fn gap(caption: &str) -> DiffLine {
    DiffLine { kind: LineKind::Gap, number: None, old: None, pieces: vec![(caption.to_owned(), false)] }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_has_its_context_its_numbers_and_its_changed_word() {
        let old = (1..=20).map(|line| format!("let v{line} = old;\r\n")).collect::<String>();
        let lines = lines(&old, &old.replace("v10 = old", "v10 = new"), Texts::Files);
        assert_eq!(lines.iter().map(|line| line.number.unwrap()).collect::<Vec<_>>(), [7, 8, 9, 10, 10, 11, 12, 13]);
        assert_eq!(
            (lines[4].kind, &lines[4].pieces),
            (LineKind::Added, &vec![("let v10 = ".to_owned(), false), ("new;".to_owned(), true)])
        );
    }
}
