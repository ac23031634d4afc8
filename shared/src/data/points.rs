//! Where a chart's rows lie along its x axis.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use jiff::tz::Offset;
use rayon::prelude::*;

use super::choice::Choice;
use super::column::{Column, ROWS_A_THREAD, row_count};
use super::kind::{Kind, TimeSpelling, Zone};
use crate::node::{AxisScale, Chart, ChartType, Decimal, Period};

/// With more than these, each is far less than a pixel wide.
const MOST_EMPTY_PERIODS: usize = 100_000;
/// Epoch seconds reach this in the year 5138, so a greater number is milliseconds.
const LEAST_MILLISECONDS: f64 = 1e11;
/// About 950 years each side of 1970, which keeps a time within the calendar.
const FARTHEST_MILLISECONDS: f64 = 3e13;

/// A chart's points in order, each with the rows that it stands for.
pub(super) struct Points {
    /// What the positions are: numbers, times, or as text, places in order.
    pub(super) kind: Kind,
    pub(super) positions: Arc<Vec<f64>>,
    /// How many rows have no place on the axis.
    pub(super) unplaced: usize,
    /// The members of all points, in order, each as `y_index * table_rows + row`. None if that counts up from 0.
    members: Option<Vec<u32>>,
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
    pub(super) fn new(columns: &[Column], asked: &Chart, choice: &Choice) -> Self {
        let mut kind = axis_kind(columns, asked, choice);
        let mut positions = positions_by_row(columns, asked, choice, &kind);
        if asked.x_axis.scale == Some(AxisScale::Time) && kind.is_number() {
            convert_to_milliseconds(Arc::make_mut(&mut positions).as_mut_slice());
            kind = Kind::Time { spelling: TimeSpelling::Epoch, zone: Some(Zone::between(Offset::UTC, Offset::UTC)) };
        }
        if let Some(period) = asked.columns.every {
            let starts = positions.par_iter().with_min_len(ROWS_A_THREAD).map(|time| period.start(*time, 0));
            positions = Arc::new(starts.collect());
        }

        let is_log = asked.x_axis.is_log();
        let has_a_place = |position: f64| !position.is_nan() && (position > 0.0 || !is_log);
        let (rows, mut members) = (positions.len(), None);
        if !positions.is_sorted() || !positions.iter().all(|position| has_a_place(*position)) {
            let mut placed: Vec<u32> =
                (0..rows as u32).filter(|member| has_a_place(positions[*member as usize])).collect();
            placed.par_sort_by(|a, b| positions[*a as usize].total_cmp(&positions[*b as usize]));
            positions = Arc::new(placed.iter().map(|member| positions[*member as usize]).collect());
            members = Some(placed);
        }
        Self {
            kind,
            unplaced: rows - positions.len(),
            positions,
            members,
            starts: Vec::new(),
            table_rows: row_count(columns),
        }
    }

    /// Whether each row is a point, in the file's order.
    pub(super) fn are_the_rows(&self) -> bool {
        self.members.is_none() && self.starts.is_empty()
    }

    /// Whether two rows of one group have the same position.
    pub(super) fn repeat_within(&self, groups: &Categories<'_>) -> bool {
        let mut last = vec![f64::NAN; groups.names.len()];
        self.positions.iter().enumerate().any(|(point, position)| {
            std::mem::replace(&mut last[groups.of_row[self.first_member(point).row] as usize], *position) == *position
        })
    }

    /// Makes one point of all that have the same position. Returns whether there were any.
    pub(super) fn merge_equal_positions(&mut self) -> bool {
        if self.positions.is_sorted_by(|a, b| a < b) {
            return false;
        }
        let (mut merged, mut start) = (Vec::new(), 0);
        self.starts.push(start);
        for equal in self.positions.chunk_by(|a, b| a == b) {
            start += equal.len() as u32;
            self.starts.push(start);
            merged.push(equal[0]);
        }
        self.positions = Arc::new(merged);
        true
    }

    /// Gives each period between the first and the last a point, so that one with no rows shows as such.
    pub(super) fn add_empty_periods(&mut self, period: Period) {
        let (mut positions, mut starts) = (Vec::new(), Vec::new());
        for (point, position) in self.positions.iter().enumerate() {
            while let Some(next) = positions.last().map(|last| period.start(*last, 1)).filter(|next| next < position) {
                if positions.len() > point + MOST_EMPTY_PERIODS {
                    return;
                }
                positions.push(next);
                starts.push(self.start(point) as u32);
            }
            positions.push(*position);
            starts.push(self.start(point) as u32);
        }
        starts.push(self.start(self.count()) as u32);
        self.positions = Arc::new(positions);
        self.starts = starts;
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
        (self.start(point)..self.start(point + 1)).map(|index| self.member(index))
    }

    pub(super) fn first_member(&self, point: usize) -> Member {
        self.member(self.start(point))
    }

    fn start(&self, point: usize) -> usize {
        if self.starts.is_empty() { point } else { self.starts[point] as usize }
    }

    fn member(&self, index: usize) -> Member {
        let packed = self.members.as_ref().map_or(index, |members| members[index] as usize);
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
    let needs_numbers =
        asked.x_axis.scale.is_some() || matches!(choice.chart_type, ChartType::Scatter | ChartType::Histogram);
    match column.map(|index| &columns[index].kind) {
        Some(Kind::Versions) if needs_numbers => Kind::Number { decimal: Decimal::Point, unit: None },
        Some(Kind::Sizes { unit, .. }) if needs_numbers => Kind::Number { decimal: Decimal::Point, unit: Some(unit) },
        Some(kind) if asked.is_computed() => kind.clone(),
        _ => Kind::Text,
    }
}

/// Each row's position, or NaN. For a histogram, those of each counted column in turn.
fn positions_by_row(columns: &[Column], asked: &Chart, choice: &Choice, kind: &Kind) -> Arc<Vec<f64>> {
    Arc::new(match choice.x {
        _ if choice.chart_type == ChartType::Histogram => {
            choice.y.iter().flat_map(|y| columns[*y].values().iter()).copied().collect()
        }
        Some(x) if asked.columns.every.is_some() => {
            (0..columns[x].rows()).map(|row| columns[x].written_value(row)).collect()
        }
        Some(x) if !kind.is_text() => return Arc::clone(columns[x].values()),
        // A file's rows with the same text share a place. Labels that were written out each keep their own.
        Some(x) if asked.source.upload.is_given() => {
            Categories::of(&columns[x]).of_row.into_iter().map(f64::from).collect()
        }
        _ => (0..row_count(columns)).map(|row| row as f64).collect(),
    })
}

/// Takes numbers for seconds or for milliseconds since 1970.
fn convert_to_milliseconds(positions: &mut [f64]) {
    let factor = if positions.iter().any(|position| position.abs() >= LEAST_MILLISECONDS) { 1.0 } else { 1000.0 };
    for position in positions {
        *position = (*position * factor).clamp(-FARTHEST_MILLISECONDS, FARTHEST_MILLISECONDS);
    }
}
