//! The notes and the sums that stand below a table.

use super::sample::Row;
use crate::data::kind::{is_gap, is_value};

const NOTE_STARTS: [&str; 12] =
    ["note:", "notes:", "source:", "sources:", "quelle:", "*", "†", "©", "# ", "注", "来源", "数据来源"];
const SENTENCE_WORDS: usize = 5;

/// Where in `last` the footer starts. `first` are the table's first rows, and the two may overlap.
pub(super) fn start(first: &[Row], last: &[Row], columns: usize) -> Option<usize> {
    if columns < 2 {
        return None;
    }
    let holds_values = |column: usize| {
        let cells =
            || first.iter().filter_map(|row| row.cells.get(column).filter(|cell| row.cells.len() > 1 && !is_gap(cell)));
        cells().filter(|cell| is_value(cell)).count() * 2 > cells().count()
    };
    let of_values: Vec<usize> = (0..columns).filter(|column| holds_values(*column)).collect();
    let has_value_at = |row: &Row, column: usize| row.cells.get(column).is_some_and(|cell| is_value(cell));
    let is_misplaced = |row: &Row| of_values.first() == Some(&0) && !is_gap(&row.cells[0]) && !has_value_at(row, 0);
    let is_like_data = |row: &Row| match of_values[..] {
        [] => row.cells.len() > 1 && !is_note(&row.cells[0]),
        // Such as `Source: Eurostat, 2025`.
        _ if is_note(&row.cells[0]) && (row.follows_blank_line || row.cells[0].contains([':', '：'])) => false,
        _ => {
            row.cells.len() <= columns
                && of_values.iter().any(|column| has_value_at(row, *column))
                && !is_misplaced(row)
        }
    };

    let words = |row: &Row| row.cells[0].split_whitespace().count();
    let usual_words = first.iter().filter(|row| is_like_data(row)).map(words).max().unwrap_or(0);
    let starts_footer = |row: &Row| {
        let is_lone_text = row.cells.len() == 1 && !is_value(&row.cells[0]);
        let is_sentence = words(row) >= SENTENCE_WORDS.max(2 * usual_words + 1);
        let is_set_apart = row.follows_blank_line || row.fields == 1;
        is_note(&row.cells[0]) || is_sentence || (is_set_apart && (is_lone_text || is_misplaced(row)))
    };
    let unlike = last.iter().rposition(is_like_data)? + 1;
    (unlike..last.len()).find(|place| starts_footer(&last[*place]))
}

fn is_note(cell: &str) -> bool {
    let cell = cell.to_lowercase();
    NOTE_STARTS.iter().any(|start| {
        let rest = cell.strip_prefix(start);
        // `*.rs` is a pattern, and 注册 a word.
        rest.is_some_and(|rest| start.ends_with([':', ' ']) || rest.starts_with([' ', ':', '：']))
    })
}
