//! A table whose columns are lined up with spaces: `ps aux`, `df`, `kubectl get`, `docker ps`, `sqlite3 -column`.

use super::lines::{Rows, SAMPLE_LINES, cut, is_row_count, places};
use crate::data::kind::{is_gap, is_value};
use crate::{limits, order};

/// No terminal table's header is wider.
const WIDEST_HEADER: usize = 16 * limits::DATA_COLUMNS;

/// Where lines are cut, and how many cells each piece then holds. Figures that outgrow their column close the gap
/// beside it, and are then told apart by their spaces.
struct Plan {
    cuts: Vec<usize>,
    cells_in_piece: Vec<usize>,
}

impl Plan {
    fn cells<'line>(&self, line: &'line str) -> Vec<&'line str> {
        let mut cells = Vec::new();
        for (piece, count) in cut(line, &self.cuts).into_iter().zip(&self.cells_in_piece) {
            let mut rest = piece.trim();
            for _ in 1..*count {
                let (word, after) = rest.split_once(' ').unwrap_or((rest, ""));
                cells.push(word);
                rest = after.trim_start();
            }
            cells.push(rest);
        }
        cells
    }

    fn columns_of_figures(&self, body: &[&str]) -> usize {
        let rows: Vec<Vec<&str>> = body.iter().take(SAMPLE_LINES).map(|line| self.cells(line)).collect();
        let has_figures = |column: &usize| {
            let mut filled = rows.iter().map(|row| row[*column]).filter(|cell| !is_gap(cell)).peekable();
            filled.peek().is_some() && filled.all(is_figure)
        };
        (0..rows[0].len()).filter(has_figures).count()
    }
}

fn filled<'text>(lines: &[&'text str]) -> Vec<&'text str> {
    lines.iter().copied().filter(|line| !line.trim().is_empty() && !is_row_count(line)).collect()
}

pub(super) fn is_it(lines: &[&str]) -> bool {
    by_rule(lines).is_some() || by_counts(&filled(lines)).is_some() || by_gaps(&filled(lines)).is_some()
}

pub(super) fn read(lines: &[&str], rows: &mut Rows, _notes: &mut Vec<String>) -> Option<bool> {
    let (ruled, mut lines) = (by_rule(lines), filled(lines));
    let has_rule = ruled.is_some();
    let plan = ruled.or_else(|| by_counts(&lines)).or_else(|| by_gaps(&lines))?;
    if has_rule {
        lines.remove(1);
    }
    for line in lines {
        rows.add(&plan.cells(line));
    }
    Some(has_rule)
}

/// By the runs of dashes in the second line. One run alone may as well underline the title of some other file.
fn by_rule(lines: &[&str]) -> Option<Plan> {
    let rule = *filled(lines)
        .get(1)
        .filter(|rule| rule.contains("--") && rule.chars().all(|letter| "-= ".contains(letter)))?;
    let cuts: Vec<usize> =
        rule.match_indices(" -").map(|(byte, _)| byte).filter(|byte| rule[..*byte].contains('-')).collect();
    let is_one_column =
        lines.iter().any(|line| is_row_count(line)) || !lines.iter().any(|line| line.contains([',', ';', '\t', '|']));
    (!cuts.is_empty() || is_one_column).then(|| Plan { cells_in_piece: vec![1; cuts.len() + 1], cuts })
}

/// As `wc -l` and `uniq -c` print them: whole numbers that end at one place, each with its name.
fn by_counts(lines: &[&str]) -> Option<Plan> {
    let end_of_count = |line: &&str| {
        let (count, name) = line.trim_start().split_once(' ')?;
        (count.parse::<u64>().is_ok() && !name.split(' ').any(is_figure)).then_some(line.len() - name.len())
    };
    let end = end_of_count(lines.first()?)?;
    let are_counts =
        lines.iter().all(|line| end_of_count(line) == Some(end)) && lines.iter().any(|line| line.starts_with(' '));
    are_counts.then(|| Plan { cuts: vec![end], cells_in_piece: vec![1, 1] })
}

/// By the places that are blank in every line.
fn by_gaps(lines: &[&str]) -> Option<Plan> {
    let (header, body) = lines.split_first().filter(|(_, body)| !body.is_empty())?;
    if header.contains([',', ';', '\t', '|'])
        || !header.trim().contains(' ')
        || header.len() > WIDEST_HEADER
        || is_figure(body[0])
    {
        return None;
    }
    let cuts = cuts_between_headings(header, body);
    let pieces: Vec<Vec<&str>> = body.iter().map(|line| cut(line, &cuts)).collect();
    let headings = cut(header, &cuts);
    // Where two spaces part all the columns, one space is part of a name, as in `CONTAINER ID`.
    let is_roomy = !cuts.is_empty() && headings[..cuts.len()].iter().all(|heading| heading.ends_with("  "));
    let cells_in = |(index, heading): (usize, &&str)| {
        let count = heading.split_whitespace().count();
        let has_as_many = |row: &Vec<&str>| {
            let words = row[index].split_whitespace().count();
            words == count || (index == cuts.len() && words > count && header.contains("  "))
        };
        let may_split = count > 1 && (!is_roomy || heading.trim().contains("  "));
        if may_split && pieces.iter().all(has_as_many) { count } else { 1 }
    };
    let by_place = Plan { cells_in_piece: headings.iter().enumerate().map(cells_in).collect(), cuts };
    // `ps` lets a long cell push all the others along, and has spaces only in its last.
    let count = header.split_whitespace().count();
    let has_own_places = is_roomy && by_place.cells_in_piece.len() == count;
    let has_all_words =
        !has_own_places && header.contains("  ") && body.iter().all(|line| line.split_whitespace().count() >= count);
    let by_word = has_all_words.then(|| Plan { cuts: Vec::new(), cells_in_piece: vec![count] });
    let plan = by_word.into_iter().chain([by_place]).max_by_key(|plan| plan.columns_of_figures(body))?;

    // Names and sentences have spaces too.
    let columns: usize = plan.cells_in_piece.iter().sum();
    let needed = if header.contains("  ") || columns > 2 { 1 } else { 2 };
    (columns > 1 && (is_roomy || plan.columns_of_figures(body) >= needed)).then_some(plan)
}

fn is_figure(cell: &str) -> bool {
    is_value(cell) || order::number(cell).is_some()
}

/// The places where a column starts after a gap. What has no heading above it belongs to the column before, and so
/// does a heading's second word that has nothing below it.
fn cuts_between_headings(header: &str, body: &[&str]) -> Vec<usize> {
    let width = places(header).last().map_or(0, |(.., place)| place + 1);
    let ink_of = |lines: &[&str]| {
        let mut ink = vec![false; width + 1];
        for line in lines {
            for (_, letter, place) in
                places(line).take_while(|(.., place)| *place < width).filter(|(_, letter, _)| *letter != ' ')
            {
                ink[place] = true;
                ink[place + 1] |= unicode_width::UnicodeWidthChar::width(letter) == Some(2);
            }
        }
        ink
    };
    let (above, below) = (ink_of(&[header]), ink_of(body));
    let has_ink = |place: usize| above[place] || below[place];
    let starts = (0..width).filter(|place| has_ink(*place) && (*place == 0 || !has_ink(place - 1)));
    let is_column = |start: &usize| {
        let run = || (*start..width).take_while(|place| has_ink(*place));
        let is_second_word = *start >= 2 && above[start - 2] && !run().any(|place| below[place]);
        run().any(|place| above[place]) && !is_second_word
    };
    starts.skip(1).filter(is_column).collect()
}
