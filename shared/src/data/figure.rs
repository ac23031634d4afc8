//! A chart's data in full: points in order along its axis, and each series' value at each.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde_json::{Value, json};

use super::choice::{Choice, choose};
use super::column::Column;
use super::error::DataError;
use super::kind::{Kind, Zone};
use super::points::{Categories, Member, Points};
use super::series::{self, Series};
use super::table::DataTable;
use crate::limits;
use crate::node::{Aggregate, Chart, ChartData, ChartType};
use crate::problem::quote;
use crate::real::Real;
use crate::reveal::one_line;

const RADAR_SPOKES: usize = 60;
/// So many bars are laid on their sides unasked: their labels do not fit below them, and a window is tall enough.
const LYING_BARS: RangeInclusive<usize> = 13..=MOST_LYING_BARS;
pub(super) const MOST_LYING_BARS: usize = 60;
pub(super) const LABEL_CHARACTERS: usize = 200;

pub struct Figure {
    pub(super) table: Arc<DataTable>,
    /// The chart as it was asked for, with its type and its axes filled in.
    pub(super) chart: Chart,
    pub(super) choice: Choice,
    pub(super) points: Points,
    pub(super) series: Vec<Series>,
    /// How the rows of a point were combined, if any were.
    pub(super) aggregate: Option<Aggregate>,
    /// How many rows or values have no place on an axis.
    pub(super) unshown: usize,
    pub(super) notes: Vec<String>,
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
        if x.is_some() && table.rows() > 0 && asked.is_computed() && labels.is_text() && !labels.is_measurable() {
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

    fn new(table: Arc<DataTable>, asked: &Chart, choice: Choice, notes: Vec<String>) -> Result<Self, DataError> {
        let groups = groups_of(&table.columns, &choice)?;
        let mut points = Points::new(&table.columns, asked, &choice);
        let wanted = wanted_aggregate(asked, &choice, &points, &table.columns);
        // Series that each have a row at a position then share that point, and one tooltip.
        let may_share = matches!(choice.chart_type, ChartType::Line | ChartType::Area)
            && groups.as_ref().is_some_and(|groups| !points.repeat_within(groups));
        let has_repeats = wanted.is_some() && groups.as_ref().is_none_or(|groups| points.repeat_within(groups));
        let has_combined = (wanted.is_some() || may_share) && points.merge_equal_positions() && has_repeats;
        if let Some(period) = asked.columns.every.filter(|_| choice.chart_type.has_axes()) {
            points.add_empty_periods(period);
        }
        let aggregate = match wanted {
            _ if choice.y.is_empty() => Some(Aggregate::Count),
            Some(how) if has_combined || how == Aggregate::Count || asked.columns.every.is_some() => Some(how),
            _ => None,
        };
        let series = series::all(&table.columns, &choice, groups.as_ref(), &points, aggregate);
        if choice.chart_type.is_round() && series.iter().any(|series| series.values.iter().any(|value| *value < 0.0)) {
            return Err(DataError::new("chartType", "a slice cannot be negative; use \"bar\" instead"));
        }
        let chart = Chart { chart_type: choice.chart_type, ..asked.clone() };
        let mut figure = Self { table, chart, choice, points, series, aggregate, unshown: 0, notes };
        figure.note_what_is_left_out();
        Ok(figure)
    }

    fn note_what_is_left_out(&mut self) {
        let Self { chart, points, notes, .. } = self;
        // The datasets of a histogram that is written out may differ in length, which is nothing to remark on.
        if points.unplaced > 0 && (chart.source.upload.is_given() || chart.chart_type != ChartType::Histogram) {
            let cause = if chart.x_axis.is_log() { "empty or not above 0" } else { "empty" };
            notes.push(format!("{} rows have no place on the axis, being {cause}, and are not shown", points.unplaced));
            self.unshown += points.unplaced;
        }
        let has_axes = chart.chart_type.has_axes();
        let values =
            self.series.iter().filter(|_| has_axes && chart.y_axis.is_log()).flat_map(|series| series.values.iter());
        if let unshown @ 1.. = values.filter(|value| **value <= 0.0).count() {
            notes.push(format!("{unshown} values are not above 0, and a log axis cannot show them"));
            self.unshown += unshown;
        }
        if let (Some(how @ (Aggregate::Sum | Aggregate::Mean)), None) = (self.aggregate, chart.columns.aggregate) {
            let how = if how == Aggregate::Sum { "summed" } else { "averaged" };
            notes.push(format!("rows with the same x are {how}; give --aggregate for another way"));
        }
        if chart.horizontal && chart.is_computed() && points.count() > MOST_LYING_BARS {
            notes.push(format!(
                "--horizontal is for at most {MOST_LYING_BARS} bars, so these {} stand upright",
                points.count()
            ));
        }
        if !has_axes && (chart.y_axis.is_log() || chart.x_axis.is_log()) {
            notes.push("this type of chart has no log scale, and is drawn without one".to_owned());
        }
        if chart.chart_type == ChartType::Histogram
            && chart.columns.aggregate.is_some_and(|how| how != Aggregate::Count)
        {
            notes.push("a histogram only counts, so --aggregate does nothing".to_owned());
        }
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
        let unit = match self.points.kind {
            // Periods go by the clock of each cell.
            Kind::Time { zone, .. } => {
                zone.filter(|zone| !zone.is_mixed || self.chart.columns.every.is_none()).map(Zone::name)
            }
            _ => along_x.and_then(Column::unit).map(str::to_owned),
        };
        if let Some(unit) = unit {
            x_axis.unit.get_or_insert(unit);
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
            && let Some(unit) = y_columns.first().and_then(|first| first.unit())
            && y_columns.iter().all(|column| column.unit() == Some(unit))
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

    /// A point's period, or its cell as it was written, or else its row's number.
    pub(super) fn label(&self, point: usize) -> String {
        if let Some(period) = self.chart.columns.every {
            return period.label(self.points.positions[point]);
        }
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
    DataTable::of_datasets(columns)
}

/// What to make of rows with the same position. None: each stays a point of its own.
fn wanted_aggregate(asked: &Chart, choice: &Choice, points: &Points, columns: &[Column]) -> Option<Aggregate> {
    if choice.chart_type == ChartType::Histogram {
        return None;
    }
    let can_show_each_row = matches!(choice.chart_type, ChartType::Line | ChartType::Area | ChartType::Scatter)
        && !points.kind.is_text()
        && !asked.stacked
        && asked.columns.every.is_none()
        && !choice.y.is_empty();
    let are_parts = asked.stacked || choice.chart_type.is_round() || choice.y.is_empty();
    let are_levels = !are_parts && choice.y.iter().all(|y| columns[*y].is_of_levels());
    let by_default = (!can_show_each_row).then_some(if are_levels { Aggregate::Mean } else { Aggregate::Sum });
    asked.columns.aggregate.or(by_default)
}

/// The values of the `by` column, if there is one.
fn groups_of<'table>(columns: &'table [Column], choice: &Choice) -> Result<Option<Categories<'table>>, DataError> {
    match choice.by.map(|by| Categories::of(&columns[by])) {
        Some(groups) if groups.names.len() > limits::SERIES => {
            let (count, most) = (groups.names.len(), limits::SERIES);
            Err(DataError::new("by", format!("has {count} different values, and a chart takes at most {most} series")))
        }
        groups => Ok(groups),
    }
}
