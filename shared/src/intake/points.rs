//! The two ways of writing chart data that have no labels: Chart.js's `{x, y}` points, and a histogram's bare values.

use serde_json::Value;

use super::json;
use crate::limits;

/// Gives such data its labels. Each point gets one of its own, and is a gap in every other dataset.
pub(super) fn spread(chart: &mut Value) {
    let is_histogram = chart["chartType"] == "histogram";
    let Some(data) = chart.get_mut("data").filter(|data| data["datasets"].is_array()) else {
        return;
    };
    let sets: Vec<Vec<Value>> = data["datasets"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|set| set["data"].as_array().cloned().unwrap_or_default())
        .collect();
    let total: usize = sets.iter().map(Vec::len).sum();
    if is_histogram && data["labels"].is_null() {
        data["labels"] = Value::Array(Vec::new());
    }
    if total == 0 || sets.iter().flatten().any(|point| point["x"].is_null()) {
        return;
    }
    data["labels"] = sets
        .iter()
        .flatten()
        .map(|point| json::spelling(&point["x"]).map_or_else(|| point["x"].clone(), Value::from))
        .collect();
    // Beyond the limit the labels are refused, so no work is spent on the gaps.
    let padding = |count: usize| {
        std::iter::repeat_n(Value::Null, if total.max(sets.len()) <= limits::CHART_POINTS { count } else { 0 })
    };
    let mut before = 0;
    for (index, points) in sets.iter().enumerate().filter(|(_, points)| !points.is_empty()) {
        let values = points.iter().map(|point| point["y"].clone());
        data["datasets"][index]["data"] =
            padding(before).chain(values).chain(padding(total - before - points.len())).collect();
        before += points.len();
    }
}
