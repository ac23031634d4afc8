//! The columns and the type that most likely make the chart which the caller has in mind.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::column::Column;
use super::kind::Kind;
use super::names;
use crate::limits;
use crate::node::{Chart, ChartType};

/// A guess rests on this many of a column's first values.
pub(super) const GUESSED_ROWS: usize = 2_000;
/// A column of text is split into series unasked if it has so many different cells, in so many rows.
const FEW_VALUES: RangeInclusive<usize> = 2..=8;
const FEW_VALUES_ROWS: usize = 100_000;
/// One axis can show two series whose sizes differ by up to this factor.
const SIZE_RATIO: f64 = 25.0;

pub(super) fn x_column(columns: &[Column], chart: &Chart, taken: &[usize], has_y: bool) -> Option<usize> {
    let indices: Vec<usize> = (0..columns.len()).filter(|index| !taken.contains(index)).collect();
    let numbers = indices.iter().filter(|index| columns[**index].kind.is_number()).count();
    let free = FreeColumns { columns, indices, can_spare_a_number: has_y || numbers > 1 };
    let any_number = || free.number(|_| true);
    let named_time = || {
        free.first(|column| names::is_of_time(&column.name) && (column.kind.is_text() || free.is_spare_number(column)))
    };
    if (chart.stacked || chart.columns.every.is_some())
        && let Some(time) = free.time().or_else(named_time)
    {
        return Some(time);
    }
    match chart.chart_type {
        ChartType::Scatter => free.number(|column| !is_id(column)).or_else(|| free.time()).or_else(any_number),
        ChartType::Bar | ChartType::Pie | ChartType::Doughnut | ChartType::Radar => {
            free.text().or_else(|| free.time()).or_else(any_number)
        }
        ChartType::Line | ChartType::Area => free.sequence().or_else(|| free.number(is_monotonic)),
        ChartType::Histogram | ChartType::Unnamed => free.sequence().or_else(any_number),
    }
}

/// The columns that have no use yet. Each method gives the first of one sort.
struct FreeColumns<'table> {
    columns: &'table [Column],
    indices: Vec<usize>,
    /// If one column of numbers is taken for x, there is still one for y.
    can_spare_a_number: bool,
}

impl FreeColumns<'_> {
    fn first(&self, is_wanted: impl Fn(&Column) -> bool) -> Option<usize> {
        self.indices.iter().copied().find(|index| is_wanted(&self.columns[*index]))
    }

    /// The file's very first column, if that is free and is wanted.
    fn leftmost(&self, is_wanted: impl Fn(&Column) -> bool) -> Option<usize> {
        (self.indices.first() == Some(&0) && is_wanted(&self.columns[0])).then_some(0)
    }

    fn is_spare_number(&self, column: &Column) -> bool {
        self.can_spare_a_number && column.kind.is_number()
    }

    fn number(&self, is_wanted: impl Fn(&Column) -> bool) -> Option<usize> {
        self.first(|column| self.is_spare_number(column) && is_wanted(column))
    }

    /// Ambiguous dates count, so that the caller is asked for their order.
    fn time(&self) -> Option<usize> {
        self.first(|column| matches!(column.kind, Kind::Time { .. } | Kind::Ambiguous { is_dates: true, .. }))
    }

    fn text(&self) -> Option<usize> {
        self.first(|column| matches!(column.kind, Kind::Text) && !column.is_blank())
            .or_else(|| self.leftmost(|column| column.kind.is_text()))
    }

    /// What the rows run along: dates, or numbers in order, or else text.
    fn sequence(&self) -> Option<usize> {
        if let Some(time) = self.time() {
            return Some(time);
        }
        let text = self.text();
        if text.is_none()
            && let Some(counter) = self.number(|column| !is_id(column) && counts_up(column))
        {
            return Some(counter);
        }
        self.leftmost(|column| self.is_spare_number(column) && !is_id(column) && is_monotonic(column)).or(text)
    }
}

/// A column of text with few values, each of which can have a series.
pub(super) fn by_column(columns: &[Column], taken: &[usize], is_stacked: bool) -> Option<usize> {
    let few = if is_stacked { 2..=limits::SERIES } else { FEW_VALUES };
    let distinct_cells = |column: &Column| column.cells().take(FEW_VALUES_ROWS).collect::<HashSet<_>>().len();
    let fits = |column: &Column| {
        // A line needs two points.
        let is_few = |count: usize| few.contains(&count) && (is_stacked || 2 * count <= column.rows() + 1);
        matches!(column.kind, Kind::Text) && is_few(distinct_cells(column))
    };
    (0..columns.len()).find(|index| !taken.contains(index) && fits(&columns[*index]))
}

/// The free columns of numbers, without ids unless there is nothing else.
pub(super) fn y_candidates(columns: &[Column], taken: &[usize]) -> Vec<usize> {
    let mut numbers: Vec<usize> =
        (0..columns.len()).filter(|index| !taken.contains(index) && columns[*index].kind.is_measurable()).collect();
    numbers.sort_by_key(|index| !columns[*index].kind.is_number());
    if numbers.iter().any(|index| !is_id(&columns[*index])) {
        numbers.retain(|index| !is_id(&columns[*index]));
    }
    numbers
}

/// The first candidate, and those that one axis can show together with it.
pub(super) fn y_columns(columns: &[Column], candidates: &[usize], most: usize) -> Vec<usize> {
    let Some(first) = candidates.first() else { return Vec::new() };
    candidates.iter().copied().filter(|index| share_an_axis(&columns[*first], &columns[*index])).take(most).collect()
}

fn share_an_axis(one: &Column, other: &Column) -> bool {
    let one_size = magnitude(one);
    let other_size = magnitude(other);
    one.unit() == other.unit() && one_size.max(other_size) <= SIZE_RATIO * one_size.min(other_size)
}

pub(super) fn chart_type(chart: &Chart, x: Option<&Column>, y_columns: usize) -> ChartType {
    match x {
        _ if chart.horizontal || y_columns == 0 => ChartType::Bar,
        None if y_columns == 1 => ChartType::Histogram,
        Some(x) if x.kind.is_text() => ChartType::Bar,
        _ if chart.stacked => ChartType::Area,
        _ if chart.columns.every.is_some() => ChartType::Line,
        Some(x) if x.kind.is_number() && !is_monotonic(x) => ChartType::Scatter,
        _ => ChartType::Line,
    }
}

fn first_values(column: &Column) -> Vec<f64> {
    column.values_without_gaps().take(GUESSED_ROWS).collect()
}

fn is_monotonic(column: &Column) -> bool {
    let values = first_values(column);
    values.is_sorted() || values.iter().rev().is_sorted()
}

/// Whether it rises in equal steps, as years or epochs do.
fn counts_up(column: &Column) -> bool {
    let values = first_values(column);
    let [first, second, _, ..] = values[..] else { return false };
    first < second && values.windows(2).all(|pair| pair[1] - pair[0] == second - first)
}

fn magnitude(column: &Column) -> f64 {
    first_values(column).into_iter().map(f64::abs).fold(0.0, f64::max)
}

fn is_id(column: &Column) -> bool {
    names::is_of_ids(&column.name) && column.unit().is_none()
}
