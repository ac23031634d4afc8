//! A chart's data as a table, for a screen reader or for exact values.

use shared::limits;
use shared::node::{Chart, Table};
use shared::words::Words;

use super::geometry;
use super::state::series_name;

const MOST_ROWS: usize = limits::CHART_POINTS * 2;

pub fn table_of(chart: &Chart, words: &Words) -> Table {
    let mut datasets: Vec<usize> = (0..chart.data.datasets.len()).collect();
    datasets.retain(|dataset| !chart.data.datasets[*dataset].data.is_empty());

    let mut columns = vec![words.label.to_owned()];
    columns.extend(datasets.iter().map(|dataset| series_name(chart, *dataset, words)));

    let mut rows = Vec::new();
    for (point, label) in chart.data.labels.iter().enumerate().take(MOST_ROWS) {
        let mut cells = vec![label.clone()];
        for &dataset in &datasets {
            cells.push(geometry::value(chart, dataset, point).map(geometry::figure).unwrap_or_default());
        }
        rows.push(cells);
    }
    Table { columns, rows, sortable: true, ..Table::default() }
}
