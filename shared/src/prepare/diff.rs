//! The lines of a diff, with the changed words marked.

use std::cmp::Reverse;
use std::time::Duration;

use similar::{Algorithm, DiffOp, DiffTag, TextDiff};

use crate::node::{DiffLine, LineKind};
use crate::patch::Hunk;

const CONTEXT: usize = 3;
/// Past this the diff is still right, only less minimal.
const EFFORT: Duration = Duration::from_millis(300);
/// In a longer line, marks would cost much time and say little.
const MARKED_BYTES: usize = 500;
/// How many added lines are tried for each removed one, and how like it one must be, in percent.
const LOOKAHEAD: usize = 6;
const ALIKE: usize = 40;

/// A line's text, each piece with whether it is among the words that changed.
type Pieces = Vec<(String, bool)>;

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
    fn push(&mut self, kind: LineKind, mut pieces: Pieces) {
        pieces.retain(|(text, _)| !text.is_empty());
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

    /// Each removed line is compared with the added one that is most like it, keeping their order.
    fn change(&mut self, old: &[&str], new: &[&str]) {
        let whole = |line: &&str| vec![((*line).to_owned(), false)];
        let (mut removed, mut added): (Vec<Pieces>, Vec<Pieces>) =
            (old.iter().map(whole).collect(), new.iter().map(whole).collect());
        let mut next = 0;
        for (at, line) in old.iter().enumerate().filter(|(_, line)| line.len() <= MARKED_BYTES) {
            let candidates =
                new.iter().enumerate().skip(next).take(LOOKAHEAD).filter(|(_, other)| other.len() <= MARKED_BYTES);
            let own = words(line);
            let best = candidates.map(|(index, other)| (likeness(&own, &words(other)), Reverse(index))).max();
            if let Some((_, Reverse(index))) = best.filter(|(percent, _)| *percent >= ALIKE) {
                [removed[at], added[index]] = marked(&own, &words(new[index]));
                next = index + 1;
            }
        }
        removed.into_iter().for_each(|pieces| self.push(LineKind::Removed, pieces));
        added.into_iter().for_each(|pieces| self.push(LineKind::Added, pieces));
    }
}

/// Runs of letters and digits, runs of blanks, and every other character by itself, Chinese ones included.
fn words(line: &str) -> Vec<&str> {
    let class = |letter: char| match letter {
        ' ' | '\t' => Some(false),
        _ => (letter == '_' || letter.is_alphanumeric() && letter < '\u{2e80}').then_some(true),
    };
    let (mut words, mut rest) = (Vec::new(), line.strip_suffix('\n').unwrap_or(line));
    while let Some(first) = rest.chars().next() {
        let end = class(first).map_or(Some(first.len_utf8()), |own| rest.find(|letter| class(letter) != Some(own)));
        let (word, after) = rest.split_at(end.unwrap_or(rest.len()));
        words.push(word);
        rest = after;
    }
    words
}

/// The share of two lines, in percent, that is words which both have.
fn likeness(one: &[&str], other: &[&str]) -> usize {
    let weight = |words: &[&str], within: &[&str]| {
        words.iter().filter(|word| within.contains(word)).map(|word| word.trim().len()).sum::<usize>()
    };
    100 * (weight(one, other) + weight(other, one)) / (weight(one, one) + weight(other, other)).max(1)
}

fn marked(old: &[&str], new: &[&str]) -> [Pieces; 2] {
    let mut sides = [Vec::new(), Vec::new()];
    for (tag, before, after) in
        similar::capture_diff_slices(Algorithm::Myers, old, new).iter().map(DiffOp::as_tag_tuple)
    {
        sides[0].push((old[before].concat(), tag != DiffTag::Equal));
        sides[1].push((new[after].concat(), tag != DiffTag::Equal));
    }
    sides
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
            (
                LineKind::Added,
                &vec![("let v10 = ".to_owned(), false), ("new".to_owned(), true), (";".to_owned(), false)]
            )
        );
    }
}
