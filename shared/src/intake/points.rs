//! The two ways of writing chart data that have no labels: Chart.js's `{x, y}` points, and a histogram's bare values.

use std::iter::repeat_n;

use serde_json::Value;

use super::spelled;
use crate::limits;

/// Gives such data its labels. Each point gets one of its own, and is a gap in every other dataset.
pub(super) fn add_labels(chart: &mut Value) {
    let is_histogram = chart["chartType"] == "histogram";
    let Some(data) = chart.get_mut("data") else { return };
    let Some(datasets) = data["datasets"].as_array() else { return };
    let datasets: Vec<Vec<Value>> =
        datasets.iter().map(|dataset| dataset["data"].as_array().cloned().unwrap_or_default()).collect();
    if is_histogram && data["labels"].is_null() {
        data["labels"] = Value::Array(Vec::new());
    }
    let total: usize = datasets.iter().map(Vec::len).sum();
    if total == 0 || datasets.iter().flatten().any(|point| point["x"].is_null()) {
        return;
    }
    data["labels"] = datasets.iter().flatten().map(label_of).collect();

    // Beyond the limit the labels are refused, so no work is spent on the gaps.
    let is_within_limit = total.max(datasets.len()) <= limits::CHART_POINTS;
    let gaps = |count: usize| repeat_n(Value::Null, if is_within_limit { count } else { 0 });
    let mut before = 0;
    for (index, points) in datasets.iter().enumerate().filter(|(_, points)| !points.is_empty()) {
        let after = total - before - points.len();
        let values = points.iter().map(|point| point["y"].clone());
        data["datasets"][index]["data"] = gaps(before).chain(values).chain(gaps(after)).collect();
        before += points.len();
    }
}

fn label_of(point: &Value) -> Value {
    match spelled::spelling(&point["x"]) {
        Some(number) => number.into(),
        None => point["x"].clone(),
    }
}
