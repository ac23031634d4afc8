//! Reads a file's records into columns, without the lines that stand around the table.

use csv::StringRecord;

use super::layout::Layout;
use super::sample::{LineCounter, Records, SAMPLE_ROWS, start_of, width};
use crate::data::column::{Column, row_count};
use crate::data::kind::is_value;
use crate::data::size::{check_rows, check_size};
use crate::limits;
use crate::problem::quote;

/// A last row that begins so sums up the others, and would count them twice.
const TOTALS: [&str; 10] =
    ["total", "totals", "grand total", "sum", "summe", "gesamt", "totale", "合计", "总计", "合計"];

pub(in crate::data) fn read(text: &str, layout: &Layout, notes: &mut Vec<String>) -> Result<Vec<Column>, String> {
    refuse_far_too_many_lines(text, layout)?;
    let mut builder = ColumnBuilder::new(text, layout);
    let mut records = Records::new(text, layout.separator);
    let mut record = StringRecord::new();
    while records.read(&mut record)? {
        builder.add(&record)?;
    }
    builder.finish(notes)
}

/// Without quotes each line is a row, so a file that is far too long is refused before any is read.
fn refuse_far_too_many_lines(text: &str, layout: &Layout) -> Result<(), String> {
    if text.len() <= limits::DATA_ROWS || text.contains('"') {
        return Ok(());
    }
    let lines = text.split('\n').filter(|line| !is_blank_line(line, layout.separator)).count();
    check_rows(lines.saturating_sub(layout.start.line + SAMPLE_ROWS))
}

fn is_blank_line(line: &str, separator: u8) -> bool {
    line.bytes().all(|byte| byte <= b' ' || byte == separator)
}

struct ColumnBuilder<'file> {
    text: &'file str,
    layout: &'file Layout,
    lines: LineCounter,
    /// Empty until the table starts.
    columns: Vec<Column>,
    header: Option<StringRecord>,
    awaits_second_header: bool,
    /// The byte at which the last record so far starts.
    last_start: usize,
    short_rows: usize,
    header_repeats: usize,
    footer: Footer,
}

/// The lines of one cell each since the last full row. They are a footer if no other row comes after them.
#[derive(Default)]
struct Footer {
    lines: usize,
    /// Those of them that were counted as short rows.
    short_lines: usize,
}

impl<'file> ColumnBuilder<'file> {
    fn new(text: &'file str, layout: &'file Layout) -> Self {
        Self {
            text,
            layout,
            lines: LineCounter::default(),
            columns: Vec::new(),
            header: None,
            awaits_second_header: layout.has_second_header,
            last_start: 0,
            short_rows: 0,
            header_repeats: 0,
            footer: Footer::default(),
        }
    }

    fn add(&mut self, record: &StringRecord) -> Result<(), String> {
        let cells = width(record);
        let is_above_table = self.columns.is_empty() && self.lines.line_of(record, self.text) < self.layout.start.line;
        if cells == 0 || is_above_table {
            return Ok(());
        }
        self.last_start = start_of(record, self.text);
        if self.columns.is_empty() {
            if self.layout.start.is_header {
                return self.add_header(record);
            }
            let count = self.layout.greatest_width.max(record.len());
            check_size(0, count)?;
            self.columns.resize_with(count, Column::default);
        }
        if cells > self.columns.len() {
            return Err(format!(
                "line {} has {cells} cells for {} columns; quote any cell that holds a {:?}, \
                 or give --separator or --header-row",
                self.lines.line_of(record, self.text),
                self.columns.len(),
                char::from(self.layout.separator)
            ));
        }
        if self.awaits_second_header {
            self.add_second_header(record);
        } else if cells > 1 && self.header.as_ref() == Some(record) {
            self.header_repeats += 1;
        } else {
            self.add_row(record, cells)?;
        }
        Ok(())
    }

    fn add_header(&mut self, record: &StringRecord) -> Result<(), String> {
        check_size(0, record.len())?;
        self.columns = record.iter().map(Column::named).collect();
        self.header = Some(record.clone());
        Ok(())
    }

    /// A header that groups the columns leaves some of its cells empty or alike, and then the second names them.
    fn add_second_header(&mut self, record: &StringRecord) {
        self.awaits_second_header = false;
        let first_has_groups =
            self.columns.windows(2).any(|pair| pair[1].name.is_empty() || pair[0].name == pair[1].name);
        if first_has_groups {
            for (column, name) in self.columns.iter_mut().zip(record) {
                if !name.trim().is_empty() {
                    *column = Column::named(name);
                }
            }
        }
    }

    fn add_row(&mut self, record: &StringRecord, cells: usize) -> Result<(), String> {
        let is_short = record.len() < self.columns.len();
        self.short_rows += usize::from(is_short);
        let is_lone_text = cells == 1 && self.columns.len() > 1 && !is_value(&record[0]);
        if is_lone_text && (self.footer.lines > 0 || self.is_set_apart(record)) {
            self.footer.lines += 1;
            self.footer.short_lines += usize::from(is_short);
        } else {
            self.footer = Footer::default();
        }
        for (index, column) in self.columns.iter_mut().enumerate() {
            column.push(record.get(index).unwrap_or_default());
        }
        // A footer may follow the last row that the limit allows, but not an endless one.
        check_size(row_count(&self.columns) - self.footer.lines.min(SAMPLE_ROWS), self.columns.len())
    }

    /// Whether the last record is set apart from the table: by having no separator, or by an empty line before it.
    fn is_set_apart(&self, record: &StringRecord) -> bool {
        if record.len() == 1 {
            return true;
        }
        let line_before = self.text[..self.last_start].lines().next_back();
        line_before.is_some_and(|line| is_blank_line(line, self.layout.separator))
    }

    fn finish(mut self, notes: &mut Vec<String>) -> Result<Vec<Column>, String> {
        // The reader takes all that follows an unclosed quote as one cell, so that is in the last record.
        let (before, last_record) = self.text.split_at(self.last_start);
        if last_record.matches('"').count() % 2 == 1 && last_record.trim().contains('\n') {
            return Err(format!("a quote that opens on line {} is never closed", before.matches('\n').count() + 1));
        }
        let all_rows = row_count(&self.columns);
        let mut rows = all_rows - self.footer.lines;
        if rows > 2 && self.is_total(rows - 1) {
            rows -= 1;
        }
        if rows < all_rows {
            let example = quote(self.columns[0].cell(rows));
            notes.push(format!("{} lines below the table were skipped, such as {example}", all_rows - rows));
            for column in &mut self.columns {
                column.truncate(rows);
            }
        }
        let short_rows = self.short_rows - self.footer.short_lines;
        if short_rows > 0 {
            notes.push(format!("{short_rows} rows have too few cells, and their last are empty"));
        }
        if self.header_repeats > 0 {
            notes.push(format!("{} repeats of the header were skipped", self.header_repeats));
        }
        check_rows(rows)?;
        Ok(self.columns)
    }

    fn is_total(&self, row: usize) -> bool {
        let name = self.columns[0].cell(row).trim_end_matches(':').to_lowercase();
        self.columns.len() > 1 && TOTALS.contains(&name.as_str())
    }
}
