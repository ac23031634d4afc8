//! Where a chart's rows lie along its x axis.

use std::collections::HashMap;
use std::ops::Range;

use super::choice::Choice;
use super::column::{Column, row_count};
use super::date::DateReader;
use super::kind::{Kind, TimeSpelling};
use crate::node::{AxisScale, Chart, ChartType, DateOrder};

/// Epoch seconds reach this in the year 5138, so a greater number is milliseconds.
const LEAST_MILLISECONDS: f64 = 1e11;
/// About 950 years each side of 1970, which keeps a time within the calendar.
const FARTHEST_MILLISECONDS: f64 = 3e13;

/// A chart's points in order, each with the rows that it stands for.
pub(super) struct Points {
    /// What the positions are: numbers, times, or as text, places in order.
    pub(super) kind: Kind,
    pub(super) positions: Vec<f64>,
    /// The members of all points, in order, each as `y_index * table_rows + row`.
    members: Vec<u32>,
    /// Where each point's members start, and where the last one's end. Empty while each has just one.
    starts: Vec<u32>,
    table_rows: usize,
}

/// One of the rows behind a point.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub(super) row: usize,
    /// In a histogram, a row lies on the axis once for each column that is counted, and this says for which.
    pub(super) y_index: usize,
}

/// A column's different cells.
pub(super) struct Categories<'table> {
    /// In the order that they first come.
    pub(super) names: Vec<&'table str>,
    /// For each row, the index of its name.
    pub(super) of_row: Vec<u32>,
}

impl<'table> Categories<'table> {
    pub(super) fn of(column: &'table Column) -> Self {
        let mut indices = HashMap::new();
        let mut categories = Self { names: Vec::new(), of_row: Vec::new() };
        for cell in column.cells() {
            let index = *indices.entry(cell).or_insert(categories.names.len());
            if index == categories.names.len() {
                categories.names.push(cell);
            }
            categories.of_row.push(index as u32);
        }
        categories
    }
}

impl Points {
    /// A point for each row that has a place on the axis.
    pub(super) fn new(columns: &[Column], asked: &Chart, choice: &Choice, notes: &mut Vec<String>) -> Self {
        let mut kind = axis_kind(columns, asked, choice);
        let mut positions = positions_by_row(columns, asked, choice, &kind);
        if asked.x_axis.scale == Some(AxisScale::Time) && kind.is_number() {
            convert_to_milliseconds(&mut positions);
            kind = Kind::Time { spelling: TimeSpelling::Written(DateReader::new(DateOrder::Ymd)), has_zone: true };
        }

        let is_log = asked.x_axis.is_log();
        let has_a_place = |position: f64| !position.is_nan() && (position > 0.0 || !is_log);
        let mut members: Vec<u32> =
            (0..positions.len() as u32).filter(|member| has_a_place(positions[*member as usize])).collect();
        let unplaced = positions.len() - members.len();
        // The datasets of a histogram that is written out may differ in length, which is nothing to remark on.
        if unplaced > 0 && (asked.source.upload.is_given() || choice.chart_type != ChartType::Histogram) {
            let cause = if is_log { "empty or not above 0" } else { "empty" };
            notes.push(format!("{unplaced} rows have no place on the axis, being {cause}, and are not shown"));
        }
        if unplaced > 0 || !positions.is_sorted() {
            members.sort_by(|a, b| positions[*a as usize].total_cmp(&positions[*b as usize]));
            positions = members.iter().map(|member| positions[*member as usize]).collect();
        }
        Self { kind, positions, members, starts: Vec::new(), table_rows: row_count(columns) }
    }

    /// Makes one point of all that have the same position. Returns whether there were any.
    pub(super) fn merge_equal_positions(&mut self) -> bool {
        if self.positions.is_sorted_by(|a, b| a < b) {
            return false;
        }
        let mut start = 0;
        self.starts.push(start);
        for equal in self.positions.chunk_by(|a, b| a == b) {
            start += equal.len() as u32;
            self.starts.push(start);
        }
        self.positions.dedup();
        true
    }

    pub(super) fn count(&self) -> usize {
        self.positions.len()
    }

    /// The points whose positions lie in a range.
    pub(super) fn within(&self, range: Option<[f64; 2]>) -> Range<usize> {
        let [from, to] = range.unwrap_or([f64::NEG_INFINITY, f64::INFINITY]);
        let start = self.positions.partition_point(|position| *position < from);
        let end = self.positions.partition_point(|position| *position <= to);
        start..end.max(start)
    }

    pub(super) fn members(&self, point: usize) -> impl Iterator<Item = Member> {
        let end = if self.starts.is_empty() { point + 1 } else { self.starts[point + 1] as usize };
        (self.start(point)..end).map(|index| self.member(index))
    }

    pub(super) fn first_member(&self, point: usize) -> Member {
        self.member(self.start(point))
    }

    fn start(&self, point: usize) -> usize {
        if self.starts.is_empty() { point } else { self.starts[point] as usize }
    }

    fn member(&self, index: usize) -> Member {
        let packed = self.members[index] as usize;
        Member { row: packed % self.table_rows, y_index: packed / self.table_rows }
    }
}

fn axis_kind(columns: &[Column], asked: &Chart, choice: &Choice) -> Kind {
    let column = if choice.chart_type == ChartType::Histogram {
        choice.y.first().copied()
    } else if asked.x_axis.scale == Some(AxisScale::Category) {
        None
    } else {
        choice.x
    };
    match column {
        Some(index) if asked.is_computed() => columns[index].kind.clone(),
        _ => Kind::Text,
    }
}

/// Each row's position, or NaN. For a histogram, those of each counted column in turn.
fn positions_by_row(columns: &[Column], asked: &Chart, choice: &Choice, kind: &Kind) -> Vec<f64> {
    if choice.chart_type == ChartType::Histogram {
        return choice.y.iter().flat_map(|y| columns[*y].values()).collect();
    }
    match choice.x {
        Some(x) if !kind.is_text() => columns[x].values().collect(),
        // A file's rows with the same text share a place. Labels that were written out each keep their own.
        Some(x) if asked.source.upload.is_given() => {
            Categories::of(&columns[x]).of_row.into_iter().map(f64::from).collect()
        }
        _ => (0..row_count(columns)).map(|row| row as f64).collect(),
    }
}

/// Takes numbers for seconds or for milliseconds since 1970.
fn convert_to_milliseconds(positions: &mut [f64]) {
    let factor = if positions.iter().any(|position| position.abs() >= LEAST_MILLISECONDS) { 1.0 } else { 1000.0 };
    for position in positions {
        *position = (*position * factor).clamp(-FARTHEST_MILLISECONDS, FARTHEST_MILLISECONDS);
    }
}
