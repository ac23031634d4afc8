//! A chart's data in full: points in order along its axis, each with the rows that it stands for.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use serde_json::{Value, json};

use super::choice::{Choice, Fault};
use super::kind::{Kind, Spelling};
use super::{Column, Frame};
use crate::limits;
use crate::node::{Aggregate, AxisScale, Chart, ChartType, DateOrder, Decimal};
use crate::problem::quote;

const RADAR_SPOKES: usize = 60;

pub struct Figure {
    pub(super) frame: Arc<Frame>,
    /// The chart as it was asked for, with its type and its axes filled in.
    pub(super) chart: Chart,
    pub(super) x: Option<usize>,
    /// What the positions are: numbers, times, or as text, places in order.
    pub(super) along: Kind,
    pub(super) positions: Vec<f64>,
    /// Each one's name and its value at each position, or NaN.
    pub(super) series: Vec<(String, Vec<f64>)>,
    /// The rows, by position.
    rows: Vec<u32>,
    /// Where each position's rows start. Empty if each has just one.
    starts: Vec<u32>,
    pub(super) aggregate: Option<Aggregate>,
    pub(super) joined: bool,
    pub notes: Vec<String>,
}

/// Numbers each distinct cell, in the order that they first come.
fn ranks(column: &Column) -> (Vec<u32>, Vec<&str>) {
    let (mut known, mut names) = (HashMap::new(), Vec::new());
    let rank = |cell| {
        *known.entry(cell).or_insert_with(|| {
            names.push(cell);
            names.len() as u32 - 1
        })
    };
    (column.cells().map(rank).collect(), names)
}

fn combine(values: impl Iterator<Item = f64>, aggregate: Aggregate) -> f64 {
    let (mut count, mut sum, mut least, mut most) = (0.0, 0.0, f64::NAN, f64::NAN);
    for value in values.filter(|value| !value.is_nan()) {
        (count, sum, least, most) =
            (count + 1.0, (sum + value).clamp(f64::MIN, f64::MAX), value.min(least), value.max(most));
    }
    match aggregate {
        _ if count == 0.0 => f64::NAN,
        Aggregate::Sum => sum,
        Aggregate::Mean => sum / count,
        Aggregate::Min => least,
        Aggregate::Max => most,
        Aggregate::Count => count,
    }
}

impl Figure {
    pub fn new(frame: Arc<Frame>, chart: &Chart) -> Result<Self, Fault> {
        let choice = frame.choose(chart)?;
        Self::of_choice(frame, chart, choice)
    }

    /// A chart with its data written out, as a frame of its labels and its datasets.
    pub(super) fn inline(chart: &Chart) -> Result<Self, Fault> {
        let rows =
            chart.data.datasets.iter().map(|dataset| dataset.data.len()).fold(chart.data.labels.len(), usize::max);
        let labels = (
            "label".to_owned(),
            (0..rows).map(|row| chart.data.labels.get(row).cloned().unwrap_or_default()).collect(),
        );
        let datasets = chart.data.datasets.iter().enumerate().map(|(index, dataset)| {
            let cell = |row: usize| {
                dataset.data.get(row).copied().flatten().map(|value| format!("{:?}", value.0)).unwrap_or_default()
            };
            (dataset.label.clone().unwrap_or_else(|| format!("series {}", index + 1)), (0..rows).map(cell).collect())
        });
        let mut frame = Frame::of_columns([labels].into_iter().chain(datasets));
        // Whatever a dataset is called, it holds no dates.
        for dataset in frame.columns.iter_mut().skip(1).filter(|dataset| dataset.kind.is_time()) {
            dataset.kind = Kind::Number { decimal: Decimal::Point, unit: "" };
        }
        let x = (chart.chart_type != ChartType::Histogram).then_some(0);
        if x.is_some() && rows > 0 && chart.is_computed() && frame.columns[0].kind.is_text() {
            let plainly = "must be numbers, or dates such as \"2026-01-31\", for this type or scale".to_owned();
            return Err((
                "data",
                format!(
                    "its labels {}",
                    frame.columns[0].kind.doubt().map_or(plainly, |doubt| format!("cannot be read: {doubt}"))
                ),
            ));
        }
        let choice = Choice {
            chart_type: chart.chart_type,
            x,
            y: (1..frame.columns.len()).collect(),
            by: None,
            notes: Vec::new(),
        };
        Self::of_choice(Arc::new(frame), chart, choice)
    }

    fn of_choice(
        frame: Arc<Frame>,
        asked: &Chart,
        Choice { chart_type, x, y, by, mut notes }: Choice,
    ) -> Result<Self, Fault> {
        let (mut chart, from_file) = (Chart { chart_type, ..asked.clone() }, asked.source.upload.is_given());
        let (is_histogram, column) = (chart_type == ChartType::Histogram, x.map(|x| &frame.columns[x]));
        let in_order = !asked.is_computed() || asked.x_axis.scale == Some(AxisScale::Category) && !is_histogram;
        let mut along = if is_histogram { y.first().map(|y| &frame.columns[*y]) } else { column }
            .filter(|_| !in_order)
            .map(|own| own.kind.clone())
            .unwrap_or_default();

        // Each point is a position, a row, and for a histogram the column that it counts.
        let categories = column.filter(|_| from_file && along.is_text()).map(|column| ranks(column).0);
        let mut places: Vec<f64> = match (column, &categories) {
            _ if is_histogram => {
                y.iter().flat_map(|y| (0..frame.rows()).map(|row| frame.columns[*y].value(row))).collect()
            }
            (_, Some(ranks)) => ranks.iter().map(|rank| f64::from(*rank)).collect(),
            (Some(column), _) if !along.is_text() => (0..frame.rows()).map(|row| column.value(row)).collect(),
            _ => (0..frame.rows()).map(|row| row as f64).collect(),
        };
        if asked.x_axis.scale == Some(AxisScale::Time) && along.is_number() {
            // Epoch seconds reach 1e11 in the year 5138.
            let factor = if places.iter().any(|place| place.abs() >= 1e11) { 1.0 } else { 1000.0 };
            places.iter_mut().for_each(|place| *place = (*place * factor).clamp(-3e13, 3e13));
            along = Kind::Time { spelling: Spelling::Written(DateOrder::Ymd), zoned: true };
        }
        let is_placed = |place: f64| !place.is_nan() && (place > 0.0 || !asked.x_axis.is_log());
        let mut points: Vec<u32> =
            (0..places.len() as u32).filter(|point| is_placed(places[*point as usize])).collect();
        if points.len() < places.len() && (from_file || !is_histogram) {
            notes.push(format!(
                "{} rows have no place on the axis, being empty{}, and are not shown",
                places.len() - points.len(),
                if asked.x_axis.is_log() { " or not above 0" } else { "" }
            ));
        }
        if points.len() < places.len() || !places.is_sorted() {
            points.sort_by(|a, b| places[*a as usize].total_cmp(&places[*b as usize]));
            places = points.iter().map(|point| places[*point as usize]).collect();
        }

        let merges = along.is_text()
            || chart.stacked
            || y.is_empty()
            || !matches!(chart_type, ChartType::Line | ChartType::Area | ChartType::Scatter);
        let aggregate = asked.columns.aggregate.or(merges.then_some(Aggregate::Sum)).filter(|_| !is_histogram);
        let mut starts: Vec<u32> = Vec::new();
        if aggregate.is_some() && !places.is_sorted_by(|a, b| a < b) {
            starts = (0..places.len())
                .filter(|at| *at == 0 || places[*at] != places[at - 1])
                .map(|at| at as u32)
                .chain([places.len() as u32])
                .collect();
            places.dedup();
        }
        let aggregate = if y.is_empty() {
            Some(Aggregate::Count)
        } else {
            aggregate.filter(|own| !starts.is_empty() || *own == Aggregate::Count)
        };

        let (groups, names) = by.map(|by| ranks(&frame.columns[by])).unwrap_or_default();
        if names.len() > limits::SERIES {
            return Err((
                "by",
                format!("has {} different values, and a chart takes at most {} series", names.len(), limits::SERIES),
            ));
        }
        let count = frame.rows().max(1);
        let series_of = |name: &str, index: usize| {
            let source =
                y.get(if by.is_some() { 0 } else { index }).map(|y| &frame.columns[*y]).filter(|_| !is_histogram);
            let value = |point: &u32| {
                let (turn, row) = (*point as usize / count, *point as usize % count);
                let belongs = if by.is_some() { groups[row] as usize == index } else { !is_histogram || turn == index };
                if belongs { source.map_or(1.0, |column| column.value(row)) } else { f64::NAN }
            };
            let values = match aggregate {
                None => points.iter().map(value).collect(),
                Some(how) if starts.is_empty() => {
                    points.iter().map(|point| combine([value(point)].into_iter(), how)).collect()
                }
                Some(how) => starts
                    .windows(2)
                    .map(|ends| combine(points[ends[0] as usize..ends[1] as usize].iter().map(value), how))
                    .collect(),
            };
            (name.to_owned(), values)
        };
        let names = if by.is_some() {
            names
        } else if y.is_empty() {
            vec![""]
        } else {
            y.iter().map(|y| frame.columns[*y].name.as_str()).collect()
        };
        let series: Vec<(String, Vec<f64>)> =
            names.into_iter().enumerate().map(|(index, name)| series_of(name, index)).collect();

        let values = || series.iter().flat_map(|(_, values)| values);
        let unshown = if chart.y_axis.is_log() { values().filter(|value| **value <= 0.0).count() } else { 0 };
        notes.extend(
            (unshown > 0).then(|| format!("{unshown} values are not above 0, and a log axis cannot show them")),
        );
        notes.extend(
            aggregate
                .filter(|own| *own == Aggregate::Sum && asked.columns.aggregate.is_none())
                .map(|_| "rows with the same x are summed; give --aggregate for another way".to_owned()),
        );
        if chart_type.is_round() && values().any(|value| *value < 0.0) {
            return Err(("chartType", "a slice cannot be negative; use \"bar\" instead".to_owned()));
        }
        if chart_type == ChartType::Radar && from_file && places.len() > RADAR_SPOKES {
            return Err((
                "chartType",
                format!(
                    "{} has over {RADAR_SPOKES} values, too many for a radar; use \"bar\"",
                    quote(column.map_or("x", |own| &own.name))
                ),
            ));
        }
        if from_file {
            let only = if let [only] = y[..] { Some(&frame.columns[only]) } else { None };
            let (across, up) = if is_histogram { (only, None) } else { (column, only.filter(|_| by.is_some())) };
            let unit = |column: Option<&Column>| column?.kind.unit().map(str::to_owned);
            chart.x_axis.title = chart.x_axis.title.or(across.map(|own| own.name.clone()));
            chart.x_axis.unit = chart
                .x_axis
                .unit
                .or(unit(across))
                .or(matches!(along, Kind::Time { zoned: true, .. }).then(|| "UTC".to_owned()));
            chart.y_axis.title = chart.y_axis.title.or(up.map(|own| own.name.clone()));
            let plotted =
                y.first().map(|y| &frame.columns[*y]).filter(|_| !is_histogram && aggregate != Some(Aggregate::Count));
            chart.y_axis.unit = chart
                .y_axis
                .unit
                .or(unit(plotted).filter(|own| y.iter().all(|y| frame.columns[*y].kind.unit() == Some(own))));
            chart.horizontal |= asked.chart_type == ChartType::Unnamed
                && chart_type == ChartType::Bar
                && along.is_text()
                && (13..=40).contains(&places.len());
        }
        points.iter_mut().for_each(|point| *point %= count as u32);
        let joined = by.is_some();
        Ok(Self {
            frame: Arc::clone(&frame),
            chart,
            x,
            along,
            positions: places,
            series,
            rows: points,
            starts,
            aggregate,
            joined,
            notes,
        })
    }

    /// The points whose positions lie in a range.
    pub(super) fn within(&self, range: Option<[f64; 2]>) -> Range<usize> {
        let [from, to] = range.unwrap_or([f64::NEG_INFINITY, f64::INFINITY]);
        let start = self.positions.partition_point(|position| *position < from);
        start..self.positions.partition_point(|position| *position <= to).max(start)
    }

    pub(super) fn rows_of(&self, point: usize) -> &[u32] {
        if self.starts.is_empty() {
            &self.rows[point..=point]
        } else {
            &self.rows[self.starts[point] as usize..self.starts[point + 1] as usize]
        }
    }

    /// A point's cell as it was written, or else its row's number.
    pub(super) fn label(&self, point: usize) -> String {
        let row = self.rows_of(point)[0] as usize;
        self.x.map_or_else(|| (row + 1).to_string(), |x| crate::reveal::one_line(self.frame.columns[x].cell(row), 200))
    }

    /// What was picked, for `--describe`.
    pub fn describe(&self) -> Value {
        let series: Vec<&String> = self.series.iter().map(|(name, _)| name).collect();
        json!({"type": self.chart.chart_type, "x": self.x.map(|x| &self.frame.columns[x].name), "series": series, "points": self.positions.len()})
    }
}
