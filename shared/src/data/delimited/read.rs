//! Reads a file's records into columns, on all the cores, without the lines that stand around the table.

use std::collections::VecDeque;
use std::ops::Range;

use csv::StringRecord;
use rayon::prelude::*;

use super::footer;
use super::layout::Layout;
use super::quotes::{Requoted, requote};
use super::sample::{LineCounter, Records, SAMPLE_ROWS, sample, start_of, width};
use crate::data::column::{Column, row_count};
use crate::data::size::{check_rows, check_size};
use crate::limits;
use crate::problem::quote;

/// A shorter text is not worth another thread.
const BYTES_A_THREAD: usize = 2 << 20;

/// A table in stretches of rows. Joining them takes memory, so that waits until the text has been freed.
pub(in crate::data) struct Stretches(Vec<Vec<Column>>);

impl Stretches {
    pub(in crate::data) fn join(self) -> Vec<Column> {
        let mut stretches = self.0.into_iter();
        let mut columns = stretches.next().unwrap_or_default();
        for stretch in stretches {
            for (column, below) in columns.iter_mut().zip(stretch) {
                column.append(below);
            }
        }
        columns
    }
}

pub(in crate::data) fn read(text: &str, layout: &Layout, notes: &mut Vec<String>) -> Result<Stretches, String> {
    let Requoted { text, has_a_row_a_line } = requote(text, layout.separator)?;
    if has_a_row_a_line {
        refuse_far_too_many_lines(&text, layout)?;
    }
    let Head { mut columns, header, end } = Head::read(&text, layout)?;
    let body = Body { text: &text, separator: layout.separator, columns: columns.len(), header };
    let ranges =
        if has_a_row_a_line { ranges_of_lines(&text, end) } else { vec![Range { start: end, end: text.len() }] };
    let stretches: Vec<_> = ranges.into_par_iter().map(|range| body.read(range)).collect();
    let mut stretches: Vec<Stretch> = stretches.into_iter().collect::<Result<_, _>>()?;

    if let Some(last) = stretches.last_mut() {
        body.cut_footer(end, last, notes);
    }
    if let Some(wide) = stretches.iter().find_map(|stretch| stretch.too_wide) {
        return Err(body.too_wide(wide));
    }
    let sum = |count: fn(&Stretch) -> usize| stretches.iter().map(count).sum::<usize>();
    check_size(sum(|stretch| row_count(&stretch.columns)), columns.len())?;
    if let short_rows @ 1.. = sum(|stretch| stretch.short_rows)
        && !layout.has_ragged_rows
    {
        notes.push(format!("{short_rows} rows have too few cells, and their last are empty"));
    }
    if let repeats @ 1.. = sum(|stretch| stretch.header_repeats) {
        notes.push(format!("{repeats} repeats of the header were skipped"));
    }
    for (column, named) in stretches.iter_mut().take(1).flat_map(|first| &mut first.columns).zip(&mut columns) {
        column.name = std::mem::take(&mut named.name);
        column.stated_unit = named.stated_unit.take();
    }
    Ok(Stretches(stretches.into_iter().map(|stretch| stretch.columns).collect()))
}

/// A file that is far too long is refused before any of it is read.
fn refuse_far_too_many_lines(text: &str, layout: &Layout) -> Result<(), String> {
    let spare = layout.start.line + SAMPLE_ROWS;
    if memchr::memchr_iter(b'\n', text.as_bytes()).count() <= limits::DATA_ROWS + spare {
        return Ok(());
    }
    let is_filled = |line: &&str| line.bytes().any(|byte| byte > b' ' && byte != layout.separator);
    check_rows(text.split('\n').filter(is_filled).count().saturating_sub(spare))
}

/// One for each thread.
fn ranges_of_lines(text: &str, mut start: usize) -> Vec<Range<usize>> {
    let count = match (text.len() - start) / BYTES_A_THREAD {
        0 | 1 => 1,
        most => most.min(rayon::current_num_threads()),
    };
    let range = |left: usize| {
        let middle = start + (text.len() - start) / left;
        let end = memchr::memchr(b'\n', &text.as_bytes()[middle..]).map_or(text.len(), |length| middle + length + 1);
        std::mem::replace(&mut start, end)..end
    };
    (1..=count).rev().map(range).collect()
}

/// What stands above the rows.
struct Head {
    /// With their names, and no cells.
    columns: Vec<Column>,
    header: Option<StringRecord>,
    end: usize,
}

impl Head {
    fn read(text: &str, layout: &Layout) -> Result<Self, String> {
        let (mut records, mut lines) = (Records::new(text, layout.separator), LineCounter::default());
        let mut next = || {
            let mut record = StringRecord::new();
            while records.read(&mut record, 0)? {
                if width(&record) > 0 && lines.line_of(&record, text) >= layout.start.line {
                    return Ok::<_, String>(Some(record));
                }
            }
            Ok(None)
        };
        let Some(first) = next()? else { return Ok(Self { columns: Vec::new(), header: None, end: text.len() }) };
        let count = layout.greatest_width.max(first.len());
        check_size(0, if layout.start.is_header { first.len() } else { count })?;
        if !layout.start.is_header {
            return Ok(Self {
                columns: (0..count).map(|_| Column::default()).collect(),
                header: None,
                end: start_of(&first, text),
            });
        }
        let mut columns: Vec<Column> = first.iter().map(Column::named).collect();
        if layout.has_second_header {
            add_second_header(&mut columns, &next()?.unwrap_or_default());
        }
        let end = next()?.map_or(text.len(), |row| start_of(&row, text));
        Ok(Self { columns, header: Some(first), end })
    }
}

/// A header that groups the columns leaves some of its cells empty or alike, and then the second names them.
fn add_second_header(columns: &mut [Column], second: &StringRecord) {
    let first_has_groups = columns.windows(2).any(|pair| pair[1].name.is_empty() || pair[0].name == pair[1].name);
    for (column, cell) in columns.iter_mut().zip(second).filter(|(_, cell)| !["", "-"].contains(&cell.trim())) {
        if first_has_groups {
            *column = Column::named(cell);
        } else {
            column.stated_unit = Some(cell.trim().trim_matches(['(', ')', '[', ']']).to_owned());
        }
    }
}

struct Body<'text> {
    text: &'text str,
    separator: u8,
    columns: usize,
    header: Option<StringRecord>,
}

#[derive(Default)]
struct Stretch {
    columns: Vec<Column>,
    short_rows: usize,
    header_repeats: usize,
    /// The first row with more cells than there are columns. It is a fault unless it is in the footer.
    too_wide: Option<WideRow>,
    /// The bytes at which its last rows start.
    last_starts: VecDeque<usize>,
}

#[derive(Clone, Copy)]
struct WideRow {
    start: usize,
    cells: usize,
}

impl Body<'_> {
    fn read(&self, range: Range<usize>) -> Result<Stretch, String> {
        let text = &self.text[range.clone()];
        let mut stretch =
            Stretch { columns: (0..self.columns).map(|_| Column::default()).collect(), ..Stretch::default() };
        let (mut records, mut record) = (Records::new(text, self.separator), StringRecord::new());
        let lines_above = memchr::memchr_iter(b'\n', &self.text.as_bytes()[..range.start]).count();
        while records.read(&mut record, lines_above)? {
            let cells = width(&record);
            if cells > 1 && self.header.as_ref().is_some_and(|header| header.as_slice() == record.as_slice()) {
                stretch.header_repeats += 1;
            } else if cells > 0 {
                self.add_row(&mut stretch, &record, WideRow { start: range.start + start_of(&record, text), cells })?;
            }
        }
        Ok(stretch)
    }

    fn add_row(&self, stretch: &mut Stretch, record: &StringRecord, row: WideRow) -> Result<(), String> {
        for (index, column) in stretch.columns.iter_mut().enumerate() {
            column.push(record.get(index).unwrap_or_default());
        }
        stretch.short_rows += usize::from(record.len() < self.columns);
        if row.cells > self.columns {
            stretch.too_wide.get_or_insert(row);
        }
        if stretch.last_starts.len() == SAMPLE_ROWS {
            let start = stretch.last_starts.pop_front();
            if let Some(wide) = stretch.too_wide.filter(|wide| Some(wide.start) == start) {
                return Err(self.too_wide(wide));
            }
        }
        stretch.last_starts.push_back(row.start);
        // A footer may follow the last row that the limit allows.
        check_size(row_count(&stretch.columns).saturating_sub(SAMPLE_ROWS), self.columns)
    }

    fn too_wide(&self, WideRow { start, cells }: WideRow) -> String {
        let above = &self.text[..start];
        format!(
            "line {} has {cells} cells for {} columns; quote any cell that holds a {:?}, or give --separator or --header-row",
            above.matches('\n').count().max(above.matches('\r').count()) + 1,
            self.columns,
            char::from(self.separator)
        )
    }

    fn cut_footer(&self, first_start: usize, stretch: &mut Stretch, notes: &mut Vec<String>) {
        let Some(&last_start) = stretch.last_starts.front() else { return };
        let [first, last] = [first_start, last_start].map(|start| sample(&self.text[start..], self.separator, 0));
        let Some(footer) = footer::start(&first, &last, self.columns).map(|place| &last[place..]) else { return };
        let start = last_start + footer[0].start;
        let lines = stretch.last_starts.iter().filter(|its| **its >= start).count();
        notes.push(format!("{lines} lines below the table were skipped, such as {}", quote(&footer[0].cells[0])));
        let rows = row_count(&stretch.columns) - lines;
        for column in &mut stretch.columns {
            column.truncate(rows);
        }
        stretch.too_wide.take_if(|wide| wide.start >= start);
        stretch.short_rows =
            stretch.short_rows.saturating_sub(footer.iter().filter(|row| row.fields < self.columns).count());
    }
}
