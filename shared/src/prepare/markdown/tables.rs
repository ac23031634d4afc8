//! By the standard, any `|` ends a table's cell, even in code, and cells that the head lacks are dropped.

use std::ops::Range;

use super::formulas;

/// Escapes each `|` that is in code, or that would start a cell too many. `code_blocks` are left alone.
pub(super) fn keep_cells_whole(text: &str, code_blocks: &[Range<usize>]) -> String {
    let mut mended = String::with_capacity(text.len());
    let mut lines = text.split_inclusive('\n').peekable();
    let (mut at, mut columns) = (0, None);
    while let Some(line) = lines.next() {
        let block = code_blocks.partition_point(|block| block.end <= at);
        let is_code = code_blocks.get(block).is_some_and(|block| block.start < at + line.len());
        at += line.len();
        columns = columns.or_else(|| columns_of_rule(lines.peek()?)).filter(|_| line.contains('|') && !is_code);
        match columns {
            Some(columns) => push_row(line, columns, &mut mended),
            None => mended += line,
        }
    }
    mended
}

/// If it is the line below a table's head.
fn columns_of_rule(line: &str) -> Option<usize> {
    let is_rule = line.contains('|') && line.chars().all(|sign| "|-:> \t\n".contains(sign));
    Some(line.split('|').filter(|cell| cell.contains('-')).count()).filter(|columns| is_rule && *columns > 0)
}

fn push_row(line: &str, columns: usize, mended: &mut String) {
    let first = line.len() - line.trim_start_matches([' ', '\t', '>']).len();
    let last = line.trim_end().len().saturating_sub(1);
    let (mut cells, mut code_end, mut formula_end) = (1, 0, 0);
    for (at, letter) in line.char_indices() {
        if letter == '`' && at >= code_end {
            let fence = &line[at..line.len() - line[at..].trim_start_matches('`').len()];
            code_end = at + fence.len() + line[at + fence.len()..].find(fence).map_or(0, |end| end + fence.len());
        } else if let Some(formula) =
            formulas::at_start_of(&line[at..], &line[..at]).filter(|_| at >= code_end.max(formula_end))
        {
            formula_end = at + formula.len();
        } else if letter == '|' && at >= formula_end && at != first && at != last && !line[..at].ends_with('\\') {
            if at < code_end || cells == columns {
                mended.push('\\');
            } else {
                cells += 1;
            }
        }
        mended.push(letter);
    }
}
