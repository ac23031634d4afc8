//! CSV and its kin: which separator, which line is the header, and what stands around the table.

use csv::{Reader, ReaderBuilder, StringRecord};

use super::kind::{is_gap, is_value};
use super::{Column, Frame, check_size};
use crate::node::Source;
use crate::problem::quote;

/// The rows by which a file's layout is judged.
const SAMPLE: usize = 60;
/// A last row that begins so sums up the others, and would count them twice.
const TOTALS: [&str; 10] =
    ["total", "totals", "grand total", "sum", "summe", "gesamt", "totale", "合计", "总计", "合計"];
const HEADER_ADVICE: &str = "if that is wrong, give --header-row (\"headerRow\" in JSON)";

struct Row {
    line: u64,
    /// Without the empty ones at its end.
    cells: Vec<String>,
    follows_blank: bool,
}

fn reader(text: &str, separator: u8) -> Reader<&[u8]> {
    ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

fn width(record: &StringRecord) -> usize {
    record.len() - record.iter().rev().take_while(|cell| cell.trim().is_empty()).count()
}

/// Finds the lines of records that come in order, and reads the text only once for all of them.
#[derive(Default)]
struct LineCounter {
    at: usize,
    line_feeds: u64,
    returns: u64,
}

impl LineCounter {
    /// A record's own line. The reader's is that of any empty lines before it.
    fn line_of(&mut self, text: &str, record: &StringRecord) -> u64 {
        let at = record.position().map_or(0, |position| position.byte() as usize);
        let at = text.len() - text[at..].trim_start_matches(['\r', '\n']).len();
        let passed = &text[std::mem::replace(&mut self.at, at)..at];
        self.line_feeds += passed.matches('\n').count() as u64;
        self.returns += passed.matches('\r').count() as u64;
        self.line_feeds.max(self.returns) + 1
    }
}

fn sample(text: &str, separator: u8, skipped: u64) -> Vec<Row> {
    let (mut rows, mut next_line, mut lines) = (Vec::new(), 1, LineCounter::default());
    for record in reader(text, separator).into_records().map_while(Result::ok).filter(|record| width(record) > 0) {
        let line = lines.line_of(text, &record);
        let cells = record.iter().take(width(&record)).map(|cell| cell.trim().to_owned()).collect();
        rows.extend((line > skipped).then_some(Row { line, cells, follows_blank: line > next_line }));
        next_line = line + 1 + record.as_slice().matches('\n').count() as u64;
        if rows.len() == SAMPLE {
            break;
        }
    }
    rows
}

/// The width that most rows have, and how many have it.
fn usual_width(rows: &[Row]) -> (usize, usize) {
    let counted = rows
        .iter()
        .map(|row| (rows.iter().filter(|other| other.cells.len() == row.cells.len()).count(), row.cells.len()));
    counted.max().map_or((0, 0), |(count, width)| (width, count))
}

/// The one that splits the rows most evenly. A comma comes last, since it is also found inside numbers and text.
fn guess_separator(text: &str, skipped: u64) -> u8 {
    let text = &text[..text.floor_char_boundary(1 << 20)];
    let score = |separator: &u8| {
        let rows = sample(text, *separator, skipped);
        let split = rows.iter().filter(|row| row.cells.len() > 1).count();
        let stray_quotes = rows.iter().flat_map(|row| &row.cells).filter(|cell| cell.ends_with('"')).count();
        (split * 2 > rows.len(), split, stray_quotes == 0, usual_width(&rows).1)
    };
    // One column of decimal commas under a header that has none.
    let rows = sample(text, b',', skipped);
    let is_number = |row: &Row| row.cells.len() <= 2 && is_value(&row.cells.join(","));
    let is_one_column =
        rows.split_first().is_some_and(|(first, rest)| first.cells.len() == 1 && rest.iter().all(is_number));
    let best = [b',', b'|', b';', b'\t'].into_iter().max_by_key(score).filter(|best| score(best).0);
    match best {
        Some(b',') | None if is_one_column => b'\t',
        best => best.unwrap_or(b','),
    }
}

/// The line on which the table starts, and whether that names the columns.
fn guess_start(rows: &[Row]) -> (u64, bool) {
    let width = usual_width(rows).0;
    let is_words = |row: &Row| !row.cells.iter().any(|cell| is_value(cell));
    let wide: Vec<&Row> =
        rows.iter().filter(|row| row.cells.len() >= width && !row.cells[0].starts_with("# ")).collect();
    let Some(first) = wide.first() else { return (1, true) };
    // Lines about the file may be as wide as the table, and then an empty line sets the header apart.
    let set_apart = wide.windows(2).take(8).enumerate().find(|(at, pair)| {
        pair[0].follows_blank && is_words(pair[0]) && !is_words(pair[1]) && (*at == 0 || *at < wide.len() - at)
    });
    let header = set_apart.map_or(*first, |(_, pair)| pair[0]);
    let next = wide.iter().find(|row| row.line > header.line);
    let is_year = |cell: &str| cell.len() == 4 && cell.parse::<u32>().is_ok_and(|year| (1900..2200).contains(&year));
    let is_like =
        |next: &&&Row| {
            header.cells.iter().zip(&next.cells).all(|(own, other)| {
                other.is_empty() || is_value(own) == is_value(other) && is_year(own) == is_year(other)
            })
        };
    (header.line, is_words(header) || next.filter(is_like).is_none())
}

fn separator_of(text: &str, source: &Source) -> Result<(Option<u8>, u64), String> {
    // Excel's own way of naming it.
    let declared = text
        .lines()
        .next()
        .and_then(|line| line.trim_matches('"').strip_prefix("sep="))
        .filter(|separator| separator.len() == 1);
    let separator = match source.separator.as_deref().or(declared).map(str::as_bytes) {
        None => None,
        Some(b"tab" | b"\\t") => Some(b'\t'),
        Some([byte]) if !matches!(byte, b'"' | b'\r' | b'\n') => Some(*byte),
        Some(_) => return Err("the separator must be one ASCII character, or \"tab\"".to_owned()),
    };
    Ok((separator, declared.map_or(0, |_| 1)))
}

/// Returns the separator.
pub(super) fn read(text: &str, source: &Source, frame: &mut Frame) -> Result<u8, String> {
    let (separator, declared) = separator_of(text, source)?;
    let skipped = source.header_row.map_or(declared, |line| u64::from(line.saturating_sub(1)).max(declared));
    let separator = separator.unwrap_or_else(|| guess_separator(text, skipped));
    let rows = sample(text, separator, skipped);
    let (start, has_header) = source.header_row.map_or_else(|| guess_start(&rows), |line| (skipped + 1, line > 0));
    // Under the header may stand a second one, or a row of units.
    let below: Vec<&Row> = rows.iter().filter(|row| row.line > start).take(4).collect();
    let is_words = |row: &Row| {
        // A dash stands for no unit, unless the row has a name and so is one with gaps.
        let is_unnamed = row.cells.first().is_none_or(|first| first.is_empty() || first == "-");
        row.cells.iter().all(|cell| !is_value(cell) && (cell.is_empty() || cell == "-" && is_unnamed || !is_gap(cell)))
    };
    let is_values = |row: &&Row| {
        let (values, gaps) =
            (row.cells.iter().filter(|cell| is_value(cell)), row.cells.iter().filter(|cell| is_gap(cell)));
        values.count() * 2 > (row.cells.len() - gaps.count()).max(2)
    };
    let mut second = below
        .split_first()
        .filter(|(first, rest)| has_header && is_words(first) && rest.len() > 1 && rest.iter().all(is_values))
        .map(|(first, _)| first.line);
    frame.notes.extend(second.map(|line| format!("line {line} holds no number, and was read as part of the header")));
    let above: Vec<&Row> = rows.iter().take_while(|row| row.line < start).collect();
    if let Some(first) = above.first() {
        frame.notes.push(format!(
            "{} lines above line {start} were skipped, such as {}; {HEADER_ADVICE}",
            above.len(),
            quote(&first.cells[0])
        ));
    }
    if !has_header && source.header_row.is_none() {
        frame.notes.push(format!("line {start} was read as data, since it looks like the next; {HEADER_ADVICE}"));
    }
    // Without quotes each line is a row, so a file that is far too long is refused before any is read.
    if text.len() > crate::limits::DATA_ROWS && !text.contains('"') {
        check_size(
            text.split('\n')
                .filter(|line| line.bytes().any(|byte| byte > b' ' && byte != separator))
                .count()
                .saturating_sub(start as usize + SAMPLE),
            0,
        )?;
    }

    let (mut reader, mut record, mut lines) = (reader(text, separator), StringRecord::new(), LineCounter::default());
    let (mut header, mut short, mut repeats, mut lone, mut last) = (None::<StringRecord>, 0, 0, Vec::new(), 0);
    while reader.read_record(&mut record).map_err(|error| error.to_string())? {
        let cells = width(&record);
        if cells == 0 || header.is_none() && lines.line_of(text, &record) < start {
            continue;
        }
        last = record.position().map_or(0, |position| position.byte() as usize);
        if header.is_none() {
            let count = if has_header {
                record.len()
            } else {
                rows.iter().map(|row| row.cells.len()).max().unwrap_or(0).max(record.len())
            };
            check_size(0, count)?;
            frame.columns = (0..count)
                .map(|index| Column::named(record.get(index).filter(|_| has_header).unwrap_or_default()))
                .collect();
            header = Some(if has_header { record.clone() } else { StringRecord::new() });
            if has_header {
                continue;
            }
        }
        if cells > frame.columns.len() {
            let advice =
                format!("quote any cell that holds a {:?}, or give --separator or --header-row", char::from(separator));
            return Err(format!(
                "line {} has {cells} cells for {} columns; {advice}",
                lines.line_of(text, &record),
                frame.columns.len()
            ));
        }
        if second.take().is_some() {
            // A header that groups the columns leaves some of its cells empty or alike, and then the second names them.
            let groups = frame.columns.windows(2).any(|pair| pair[1].name.is_empty() || pair[0].name == pair[1].name);
            frame
                .columns
                .iter_mut()
                .zip(&record)
                .filter(|(_, name)| groups && !name.trim().is_empty())
                .for_each(|(column, name)| *column = Column::named(name));
            continue;
        }
        if cells > 1 && header.as_ref() == Some(&record) {
            repeats += 1;
            continue;
        }
        short += usize::from(record.len() < frame.columns.len());
        // What follows the last full row, a cell to a line, is a footer.
        if cells == 1
            && frame.columns.len() > 1
            && !is_value(&record[0])
            && (!lone.is_empty() || is_footer(text, last, &record, separator))
        {
            lone.push(record.len() < frame.columns.len());
        } else {
            lone.clear();
        }
        frame
            .columns
            .iter_mut()
            .enumerate()
            .for_each(|(index, column)| column.push(record.get(index).unwrap_or_default()));
        check_size(frame.rows().saturating_sub(lone.len().min(SAMPLE)), frame.columns.len())?;
    }
    if text[last..].matches('"').count() % 2 == 1 && text[last..].trim().contains('\n') {
        return Err(format!("a quote that opens on line {} is never closed", text[..last].matches('\n').count() + 1));
    }
    let is_total = |rows: usize| {
        frame.columns.len() > 1
            && TOTALS.contains(&frame.columns[0].cell(rows - 1).trim_end_matches(':').to_lowercase().as_str())
    };
    let rows = frame.rows() - lone.len();
    let rows = rows - usize::from(rows > 2 && is_total(rows));
    if let Some(footer) = frame.columns.first().filter(|_| rows < frame.rows()).map(|column| quote(column.cell(rows))) {
        frame.notes.push(format!("{} lines below the table were skipped, such as {footer}", frame.rows() - rows));
        frame.columns.iter_mut().for_each(|column| column.truncate(rows));
    }
    let counts = [
        (short - lone.iter().filter(|short| **short).count(), "rows have too few cells, and their last are empty"),
        (repeats, "repeats of the header were skipped"),
    ];
    frame.notes.extend(counts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}")));
    check_size(rows, 0).map(|()| separator)
}

/// Whether a line of one cell is set apart from the table: by having no separator, or by an empty line before it.
fn is_footer(text: &str, at: usize, record: &StringRecord, separator: u8) -> bool {
    let at = text.len() - text[at..].trim_start_matches(['\r', '\n']).len();
    record.len() == 1
        || text[..at].lines().next_back().is_some_and(|line| line.bytes().all(|byte| byte <= b' ' || byte == separator))
}
