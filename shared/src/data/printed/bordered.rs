//! A table with bars between its cells and a rule under its header: Markdown, `psql`, `mysql`, `sqlite3 -box`.

use std::borrow::Cow;

use pulldown_cmark::{Event, Parser, Tag};

use super::lines::{Rows, cut, is_row_count, places};
use crate::problem::quote;

const BARS: [char; 3] = ['|', '│', '┃'];
const DASHES: [char; 5] = ['-', '=', '─', '━', '═'];

fn is_joint(letter: char) -> bool {
    matches!(letter, '+' | '|' | '\u{2502}'..='\u{2570}') && !DASHES.contains(&letter)
}

fn is_rule(line: &str) -> bool {
    let is_part = |letter: char| is_joint(letter) || DASHES.contains(&letter) || matches!(letter, ':' | ' ');
    line.chars().all(is_part) && line.contains(is_joint) && line.contains(DASHES)
}

/// A row of dashes for gaps looks like Markdown's rule, but not in the second line of its table.
fn header_of(lines: &[&str]) -> Option<usize> {
    let is_row = |line: &str| line.contains(BARS) && !is_rule(line);
    let header = lines.windows(2).position(|pair| is_row(pair[0]) && is_rule(pair[1]))?;
    (header == 0 || !is_row(lines[header - 1])).then_some(header)
}

pub(super) fn is_it(lines: &[&str]) -> bool {
    header_of(lines).is_some()
}

pub(super) fn read(lines: &[&str], rows: &mut Rows, notes: &mut Vec<String>) -> Option<bool> {
    let header = header_of(lines)?;
    let rule = lines[header + 1];
    let layout = Layout {
        is_markdown: !rule.contains(|letter| is_joint(letter) && letter != '|'),
        is_framed: rule.trim_start().starts_with(is_joint),
        joints: places(rule).filter(|(_, letter, _)| is_joint(*letter)).map(|(.., place)| place).collect(),
    };
    let is_border =
        |line: &str| !layout.is_markdown && is_rule(line) && !line.starts_with(BARS) && !line.contains(" | ");
    let body = lines[header + 2..].iter().take_while(|line| line.contains(BARS) || is_border(line));
    let end = header + 2 + body.clone().count();

    rows.add(&layout.cells(lines[header]));
    let mut unfinished: Vec<String> = Vec::new();
    for line in body.filter(|line| !is_border(line)) {
        let cells = layout.cells(line);
        // `psql` puts a plus at the border of a cell that goes on in the next line.
        let goes_on = |cell: &str| !layout.is_markdown && !layout.is_framed && cell.ends_with('+');
        let last_goes_on = places(line).count() == places(rule).count() && goes_on(line);
        let is_open = |index: usize| goes_on(&cells[index]) && (index + 1 < cells.len() || last_goes_on);
        unfinished.resize(unfinished.len().max(cells.len()), String::new());
        for (index, cell) in cells.iter().enumerate() {
            unfinished[index] += if is_open(index) { cell[..cell.len() - 1].trim() } else { cell.trim() };
            unfinished[index].push('\n');
        }
        if !(0..cells.len()).any(is_open) {
            rows.add(&std::mem::take(&mut unfinished));
        }
    }

    let around = lines[..header].iter().chain(&lines[end..]);
    let skipped: Vec<_> =
        around.filter(|line| !line.trim().is_empty() && !is_rule(line) && !is_row_count(line)).collect();
    if let Some(first) = skipped.first() {
        notes.push(format!("{} lines around its first table were skipped, such as {}", skipped.len(), quote(first)));
    }
    Some(true)
}

struct Layout {
    is_markdown: bool,
    /// It has bars at its sides too.
    is_framed: bool,
    /// Where on a terminal its bars are, unless it is Markdown.
    joints: Vec<usize>,
}

impl Layout {
    fn cells<'line>(&self, line: &'line str) -> Vec<Cow<'line, str>> {
        if self.is_markdown {
            return markdown_cells(line);
        }
        let mut pieces: Vec<&str> = line.split(BARS).collect();
        // A cell holds a bar.
        if pieces.len() > self.joints.len() + 1 {
            pieces =
                cut(line, &self.joints).into_iter().map(|piece| piece.strip_prefix(BARS).unwrap_or(piece)).collect();
        }
        let sides = usize::from(self.is_framed);
        pieces.get(sides..pieces.len() - sides).unwrap_or_default().iter().map(|piece| Cow::from(*piece)).collect()
    }
}

fn markdown_cells(line: &str) -> Vec<Cow<'_, str>> {
    let line = line.trim();
    let line = line.strip_prefix('|').unwrap_or(line);
    let bars = line.match_indices('|').map(|(byte, _)| byte).filter(|byte| !line[..*byte].ends_with('\\'));
    let (mut cells, mut start) = (Vec::new(), 0);
    for end in bars.chain([line.len()]) {
        if start < line.len() {
            cells.push(without_markup(line[start..end].trim().replace("\\|", "|")).into());
        }
        start = end + 1;
    }
    cells
}

/// A cell that is bold, code or a link as a whole is its text. In any other, stars and brackets may be meant.
fn without_markup(cell: String) -> String {
    if !cell.starts_with(['*', '`', '[']) {
        return cell;
    }
    match &Parser::new(&cell).take(6).collect::<Vec<_>>()[..] {
        [_, Event::Code(text), _] | [_, Event::Start(Tag::Strong | Tag::Link { .. }), Event::Text(text), _, _] => {
            text.to_string()
        }
        _ => cell.clone(),
    }
}
