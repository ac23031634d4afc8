//! Tables and charts.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::check::Check;
use crate::problem::Pointer;
use crate::{Real, limits};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Table {
    #[schemars(length(min = 1))]
    pub columns: Vec<String>,
    #[schemars(length(max = limits::TABLE_ROWS))]
    pub rows: Vec<Vec<String>>,
    /// The person can sort by a column. Cells such as `45`, `2.3%` and `1,200` sort as numbers.
    #[serde(default)]
    pub sortable: bool,
}

impl Table {
    pub(super) fn check(&self, check: &mut Check, at: &Pointer) {
        let columns = self.columns.len();
        for (index, row) in self.rows.iter().enumerate().filter(|_| columns > 0) {
            let (at, cells) = (at.key("rows").index(index), row.len());
            if cells > columns {
                check.refuse(&at, format!("has {cells} cells for {columns} columns; add a column or remove a cell"));
            } else if cells < columns {
                check.warn(&at, format!("has {cells} cells for {columns} columns; the last are shown empty"));
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ChartType {
    Line,
    Bar,
    Pie,
    Doughnut,
    Radar,
}

impl ChartType {
    /// Whether it shows shares of a whole, coloured by label rather than by dataset.
    pub fn is_round(self) -> bool {
        matches!(self, Self::Pie | Self::Doughnut)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Chart {
    pub chart_type: ChartType,
    pub data: ChartData,
}

/// Chart.js's shape. Its other keys are ignored with a warning, since models add them from habit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("x-unknown-keys" = "warn"))]
pub struct ChartData {
    #[schemars(length(max = limits::CHART_POINTS))]
    pub labels: Vec<String>,
    #[schemars(length(max = limits::CHART_POINTS))]
    pub datasets: Vec<Dataset>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Dataset {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// One value a label. Null is a gap.
    pub data: Vec<Option<Real>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub background_color: Option<Colours>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub border_color: Option<Colours>,
}

/// A CSS colour, or one for each point.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Colours {
    One(String),
    Each(Vec<String>),
}

impl Colours {
    /// A list that is too short repeats.
    pub fn at(&self, index: usize) -> Option<&str> {
        match self {
            Self::One(colour) => Some(colour),
            Self::Each(colours) => colours.get(index.checked_rem(colours.len())?).map(String::as_str),
        }
    }
}

impl Chart {
    pub(crate) fn check(&self, check: &mut Check, at: &Pointer) {
        let ChartData { labels, datasets } = &self.data;
        let list = at.key("data").key("datasets");
        let points: usize = datasets.iter().map(|dataset| dataset.data.len()).sum();
        if points > limits::CHART_POINTS {
            let most = limits::CHART_POINTS;
            return check.refuse(&list, format!("hold {points} points, and a chart takes at most {most}; send fewer"));
        }
        for (index, dataset) in datasets.iter().enumerate() {
            let at = list.index(index).key("data");
            let (values, labels) = (dataset.data.len(), labels.len());
            if values > labels {
                check.refuse(&at, format!("has {values} values for {labels} labels; give each value a label"));
            } else if values < labels {
                check.warn(&at, format!("has {values} values for {labels} labels; the last are shown as gaps"));
            }
            for (index, value) in dataset.data.iter().enumerate() {
                if self.chart_type.is_round() && value.is_some_and(|value| value.0 < 0.0) {
                    check.refuse(&at.index(index), "a slice cannot be negative; use \"chartType\":\"bar\" instead");
                }
            }
        }
    }
}
