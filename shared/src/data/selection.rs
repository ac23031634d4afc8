//! The rows that the person points at, and what an answer's `selection` says of them. Its size is bounded.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::figure::Figure;
use super::points::Member;
use super::table::{DataTable, REPORTED_CHARACTERS};
use super::ticks::round_to_digits;
use crate::draft::Pointing;
use crate::node::ChartType;
use crate::reveal::one_line;

const LISTED_ROWS: usize = 100;
const LISTED_RUNS: usize = 20;
const SAMPLE_ROWS: usize = 5;
const SAMPLE_COLUMNS: usize = 20;
const FILTER_CHARACTERS: usize = 500;

/// The picked rows, or with none, those that pass the filter. From 0, in the order that they are shown.
pub(super) fn rows_of_table(table: &DataTable, pointing: &Pointing) -> Vec<u32> {
    if pointing.rows.is_empty() {
        return table.ordered(&pointing.filter, pointing.sort).to_vec();
    }
    // A row stays picked when a filter hides it.
    let picked: HashSet<usize> = pointing.rows.iter().copied().collect();
    table.ordered("", pointing.sort).iter().copied().filter(|row| picked.contains(&(*row as usize + 1))).collect()
}

/// The rows behind the brushed points of the series that show, from 0, in order.
pub(super) fn rows_of_chart(figure: &Figure, pointing: &Pointing) -> Vec<u32> {
    let is_hidden = |series: &usize| pointing.hidden.contains(series) && !figure.chart.chart_type.is_round();
    let shown: Vec<usize> = (0..figure.series.len()).filter(|series| !is_hidden(series)).collect();
    let mut rows = Vec::new();
    for point in figure.points.within(pointing.x) {
        let is_inside = |series: usize| {
            pointing.y.is_none_or(|[low, high]| (low..=high).contains(&figure.series[series].values[point]))
        };
        let is_selected =
            |member: &Member| shown.iter().any(|series| is_inside(*series) && figure.is_in_series(*member, *series));
        rows.extend(figure.points.members(point).filter(is_selected).map(|member| member.row as u32));
    }
    rows.sort_unstable();
    rows.dedup();
    rows
}

pub(super) fn of_table(table: &DataTable, pointing: &Pointing) -> Option<Value> {
    let mut selection = json!({"index": pointing.slot});
    if pointing.rows.is_empty() {
        let filter = one_line(pointing.filter.trim(), FILTER_CHARACTERS);
        if filter.is_empty() {
            return None;
        }
        selection["filter"] = filter.into();
    }
    add_rows(&mut selection, table, rows_of_table(table, pointing));
    Some(selection)
}

pub(super) fn of_chart(figure: &Figure, pointing: &Pointing) -> Option<Value> {
    let [from, to] = pointing.x?;
    let points = figure.points.within(pointing.x);
    let x = json!({
        "column": x_name(figure).map(|name| one_line(name, REPORTED_CHARACTERS)),
        "from": bound(figure, points.clone().next(), from),
        "to": bound(figure, points.clone().next_back(), to),
    });
    let mut selection = json!({"index": pointing.slot, "x": x});
    if let Some([low, high]) = pointing.y {
        selection["y"] = json!({"from": round_to_digits(low, 6), "to": round_to_digits(high, 6)});
    }
    add_rows(&mut selection, &figure.table, rows_of_chart(figure, pointing));
    Some(selection)
}

/// The name of what lies along the x axis.
fn x_name(figure: &Figure) -> Option<&str> {
    if let Some(column) = figure.x_column() {
        return Some(&column.name);
    }
    match figure.series.first() {
        Some(counted) if figure.chart.chart_type == ChartType::Histogram && !figure.is_split() => Some(&counted.name),
        _ => figure.chart.x_axis.title.as_deref(),
    }
}

/// One end of a brushed range. The outermost point inside is exact, where the pointer's own position is not.
fn bound(figure: &Figure, outermost: Option<usize>, pointer: f64) -> Value {
    let kind = &figure.points.kind;
    match outermost {
        Some(point) if kind.is_text() => figure.label(point).into(),
        Some(point) => kind.to_json(figure.points.positions[point]),
        None => kind.to_json(pointer),
    }
}

/// `rows` count from 0, and those in an answer from 1.
fn add_rows(selection: &mut Value, table: &DataTable, mut rows: Vec<u32>) {
    rows.sort_unstable();
    let is_truncated = rows.len() > LISTED_ROWS;
    selection["count"] = rows.len().into();
    selection["rows"] = rows.iter().take(LISTED_ROWS).map(|row| row + 1).collect();
    selection["truncated"] = is_truncated.into();
    let runs: Vec<&[u32]> = rows.chunk_by(|a, b| a + 1 == *b).take(LISTED_RUNS + 1).collect();
    if is_truncated && runs.len() <= LISTED_RUNS {
        selection["runs"] = runs.iter().map(|run| json!([run[0] + 1, run[run.len() - 1] + 1])).collect();
    }
    let sampled = rows.iter().step_by(rows.len().div_ceil(SAMPLE_ROWS).max(1));
    selection["sample"] = sampled.map(|row| table.row_to_json(*row as usize, SAMPLE_COLUMNS)).collect();
}
