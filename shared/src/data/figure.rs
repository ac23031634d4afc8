//! A chart's data in full: points in order along its axis, and each series' value at each.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde_json::{Value, json};

use super::choice::{Choice, choose};
use super::column::Column;
use super::error::DataError;
use super::kind::Kind;
use super::points::{Categories, Member, Points};
use super::table::DataTable;
use crate::limits;
use crate::node::{Aggregate, Chart, ChartData, ChartType, Decimal};
use crate::problem::quote;
use crate::real::Real;
use crate::reveal::one_line;

const RADAR_SPOKES: usize = 60;
/// So many bars are laid on their sides unasked: their labels do not fit below them, and a window is tall enough.
const LYING_BARS: RangeInclusive<usize> = 13..=40;
const LABEL_CHARACTERS: usize = 200;

pub struct Figure {
    pub(super) table: Arc<DataTable>,
    /// The chart as it was asked for, with its type and its axes filled in.
    pub(super) chart: Chart,
    pub(super) choice: Choice,
    pub(super) points: Points,
    pub(super) series: Vec<Series>,
    /// How the rows of a point were combined, if any were.
    pub(super) aggregate: Option<Aggregate>,
    pub(super) notes: Vec<String>,
}

pub(super) struct Series {
    /// Empty for a count of rows.
    pub(super) name: String,
    /// One for each point. NaN for a gap.
    pub(super) values: Vec<f64>,
}

impl Figure {
    pub(super) fn of_file(table: Arc<DataTable>, asked: &Chart) -> Result<Self, DataError> {
        let mut notes = Vec::new();
        let choice = choose(&table.columns, asked, &mut notes)?;
        let mut figure = Self::new(table, asked, choice, notes)?;
        if figure.chart.chart_type == ChartType::Radar && figure.points.count() > RADAR_SPOKES {
            let name = quote(figure.x_column().map_or("x", |column| &column.name));
            let message = format!("{name} has over {RADAR_SPOKES} values, too many for a radar; use \"bar\"");
            return Err(DataError::new("chartType", message));
        }
        figure.fill_in_axes();
        let has_guessed_bars = asked.chart_type == ChartType::Unnamed && figure.chart.chart_type == ChartType::Bar;
        if has_guessed_bars && figure.points.kind.is_text() && LYING_BARS.contains(&figure.points.count()) {
            figure.chart.horizontal = true;
        }
        Ok(figure)
    }

    /// A chart with its data written out.
    pub(super) fn inline(asked: &Chart) -> Result<Self, DataError> {
        let table = table_of(&asked.data);
        let x = if asked.chart_type == ChartType::Histogram { None } else { Some(0) };
        let labels = &table.columns[0].kind;
        if x.is_some() && table.rows() > 0 && asked.is_computed() && labels.is_text() {
            let message = match labels.why_text() {
                Some(reason) => format!("its labels cannot be read: {reason}"),
                None => {
                    "its labels must be numbers, or dates such as \"2026-01-31\", for this type or scale".to_owned()
                }
            };
            return Err(DataError::new("data", message));
        }
        let choice = Choice { chart_type: asked.chart_type, x, y: (1..table.columns.len()).collect(), by: None };
        Self::new(Arc::new(table), asked, choice, Vec::new())
    }

    fn new(table: Arc<DataTable>, asked: &Chart, choice: Choice, mut notes: Vec<String>) -> Result<Self, DataError> {
        let mut points = Points::new(&table.columns, asked, &choice, &mut notes);
        let wanted = wanted_aggregate(asked, &choice, &points);
        let has_merged = wanted.is_some() && points.merge_equal_positions();
        let aggregate = match wanted {
            _ if choice.y.is_empty() => Some(Aggregate::Count),
            Some(how) if has_merged || how == Aggregate::Count => Some(how),
            _ => None,
        };
        let series = all_series(&table.columns, &choice, &points, aggregate)?;

        let values = || series.iter().flat_map(|series| &series.values);
        if choice.chart_type.is_round() && values().any(|value| *value < 0.0) {
            return Err(DataError::new("chartType", "a slice cannot be negative; use \"bar\" instead"));
        }
        let unshown = if asked.y_axis.is_log() { values().filter(|value| **value <= 0.0).count() } else { 0 };
        if unshown > 0 {
            notes.push(format!("{unshown} values are not above 0, and a log axis cannot show them"));
        }
        if aggregate == Some(Aggregate::Sum) && asked.columns.aggregate.is_none() {
            notes.push("rows with the same x are summed; give --aggregate for another way".to_owned());
        }
        let chart = Chart { chart_type: choice.chart_type, ..asked.clone() };
        Ok(Self { table, chart, choice, points, series, aggregate, notes })
    }

    /// Takes from the columns the titles and units that the caller did not give.
    fn fill_in_axes(&mut self) {
        let y_columns: Vec<&Column> = self.choice.y.iter().map(|y| &self.table.columns[*y]).collect();
        let only_y = if let [only] = y_columns[..] { Some(only) } else { None };
        let is_histogram = self.chart.chart_type == ChartType::Histogram;

        let x_axis = &mut self.chart.x_axis;
        let along_x = if is_histogram { only_y } else { self.choice.x.map(|x| &self.table.columns[x]) };
        if let Some(column) = along_x {
            x_axis.title.get_or_insert_with(|| column.name.clone());
        }
        let zone = matches!(self.points.kind, Kind::Time { has_zone: true, .. }).then_some("UTC");
        if let Some(unit) = along_x.and_then(|column| column.kind.unit()).or(zone) {
            x_axis.unit.get_or_insert_with(|| unit.to_owned());
        }
        if is_histogram {
            return;
        }

        let y_axis = &mut self.chart.y_axis;
        // Without `by`, the legend names the column.
        if let Some(column) = only_y.filter(|_| self.choice.by.is_some()) {
            y_axis.title.get_or_insert_with(|| column.name.clone());
        }
        if self.aggregate != Some(Aggregate::Count)
            && let Some(unit) = y_columns.first().and_then(|first| first.kind.unit())
            && y_columns.iter().all(|column| column.kind.unit() == Some(unit))
        {
            y_axis.unit.get_or_insert_with(|| unit.to_owned());
        }
    }

    pub(super) fn x_column(&self) -> Option<&Column> {
        self.choice.x.map(|x| &self.table.columns[x])
    }

    /// Whether the series come from the values of a `by` column. A missing value then belongs to another series.
    pub(super) fn is_split(&self) -> bool {
        self.choice.by.is_some()
    }

    /// Whether a row that lies at a point goes into the value of this series there.
    pub(super) fn is_in_series(&self, member: Member, series: usize) -> bool {
        match self.choice.by {
            Some(by) => self.table.columns[by].cell(member.row) == self.series[series].name,
            None => self.chart.chart_type != ChartType::Histogram || member.y_index == series,
        }
    }

    /// A point's cell as it was written, or else its row's number.
    pub(super) fn label(&self, point: usize) -> String {
        let row = self.points.first_member(point).row;
        match self.x_column() {
            Some(column) => one_line(column.cell(row), LABEL_CHARACTERS),
            None => (row + 1).to_string(),
        }
    }

    /// What was picked, for `--describe`.
    pub(super) fn describe(&self) -> Value {
        let series: Vec<&String> = self.series.iter().map(|series| &series.name).collect();
        let x = self.x_column().map(|column| &column.name);
        json!({"type": self.chart.chart_type, "x": x, "series": series, "points": self.points.count()})
    }
}

/// Written-out data as a table: a column of the labels, and one for each dataset.
fn table_of(data: &ChartData) -> DataTable {
    let rows = data.datasets.iter().map(|dataset| dataset.data.len()).fold(data.labels.len(), usize::max);
    let mut columns = vec![Column::padded("label", &data.labels, rows)];
    for (index, dataset) in data.datasets.iter().enumerate() {
        let name = dataset.label.clone().unwrap_or_else(|| format!("series {}", index + 1));
        let cells: Vec<String> = dataset
            .data
            .iter()
            .map(|value| value.map_or_else(String::new, |Real(value)| format!("{value:?}")))
            .collect();
        columns.push(Column::padded(&name, &cells, rows));
    }
    let mut table = DataTable::inline(columns);
    // Whatever a dataset is called, it holds no dates.
    for dataset in table.columns.iter_mut().skip(1).filter(|dataset| dataset.kind.is_time()) {
        dataset.kind = Kind::Number { decimal: Decimal::Point, unit: None };
    }
    table
}

/// What to make of rows with the same position. None: each stays a point of its own.
fn wanted_aggregate(asked: &Chart, choice: &Choice, points: &Points) -> Option<Aggregate> {
    if choice.chart_type == ChartType::Histogram {
        return None;
    }
    let can_show_each_row = matches!(choice.chart_type, ChartType::Line | ChartType::Area | ChartType::Scatter)
        && !points.kind.is_text()
        && !asked.stacked
        && !choice.y.is_empty();
    let by_default = if can_show_each_row { None } else { Some(Aggregate::Sum) };
    asked.columns.aggregate.or(by_default)
}

/// A series for each value of `by`, or else for each `y`, or else one that counts rows.
fn all_series(
    columns: &[Column],
    choice: &Choice,
    points: &Points,
    aggregate: Option<Aggregate>,
) -> Result<Vec<Series>, DataError> {
    let is_histogram = choice.chart_type == ChartType::Histogram;
    // A histogram's values are its positions, so each of its rows counts as 1.
    let measured = |y_index: usize| choice.y.get(y_index).filter(|_| !is_histogram).map(|y| &columns[*y]);
    let mut all = Vec::new();
    if let Some(by) = choice.by {
        let groups = Categories::of(&columns[by]);
        if groups.names.len() > limits::SERIES {
            let message = format!(
                "has {} different values, and a chart takes at most {} series",
                groups.names.len(),
                limits::SERIES
            );
            return Err(DataError::new("by", message));
        }
        for (index, name) in groups.names.iter().enumerate() {
            let values = values(points, measured(0), aggregate, |member| groups.of_row[member.row] as usize == index);
            all.push(Series { name: (*name).to_owned(), values });
        }
    } else if choice.y.is_empty() {
        all.push(Series { name: String::new(), values: values(points, None, aggregate, |_| true) });
    } else {
        for (index, y) in choice.y.iter().enumerate() {
            let values = values(points, measured(index), aggregate, |member| !is_histogram || member.y_index == index);
            all.push(Series { name: columns[*y].name.clone(), values });
        }
    }
    Ok(all)
}

/// One series' value at each point, from the members that belong to it. With no column, each counts as 1.
fn values(
    points: &Points,
    column: Option<&Column>,
    aggregate: Option<Aggregate>,
    belongs: impl Fn(Member) -> bool,
) -> Vec<f64> {
    let value_of = |member: Member| match column {
        _ if !belongs(member) => f64::NAN,
        Some(column) => column.value(member.row),
        None => 1.0,
    };
    match aggregate {
        Some(how) => (0..points.count()).map(|point| combine(points.members(point).map(value_of), how)).collect(),
        None => (0..points.count()).map(|point| value_of(points.first_member(point))).collect(),
    }
}

/// NaN if there are only gaps.
fn combine(values: impl Iterator<Item = f64>, aggregate: Aggregate) -> f64 {
    let mut count = 0.0;
    let mut sum: f64 = 0.0;
    let mut least = f64::NAN;
    let mut greatest = f64::NAN;
    for value in values.filter(|value| !value.is_nan()) {
        count += 1.0;
        sum = (sum + value).clamp(f64::MIN, f64::MAX);
        least = value.min(least);
        greatest = value.max(greatest);
    }
    match aggregate {
        _ if count == 0.0 => f64::NAN,
        Aggregate::Sum => sum,
        Aggregate::Mean => sum / count,
        Aggregate::Min => least,
        Aggregate::Max => greatest,
        Aggregate::Count => count,
    }
}
