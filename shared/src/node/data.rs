//! Tables and charts.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Columns, Plotted, Source};
use crate::check::Check;
use crate::problem::Pointer;
use crate::{Real, limits};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("x-or-file" = ["columns", "rows"]))]
pub struct Table {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(min = 1))]
    pub columns: Vec<String>,
    #[serde(default)]
    #[schemars(length(max = limits::TABLE_ROWS))]
    pub rows: Vec<Vec<String>>,
    /// The person can sort by a column. Cells such as `45`, `2.3%` and `1,200` sort as numbers.
    #[serde(default)]
    pub sortable: bool,
    /// The person can filter it and pick rows, which come back as `selection`. One from a file always is.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub selectable: bool,
    #[cfg_attr(feature = "prepare", serde(flatten))]
    #[cfg_attr(not(feature = "prepare"), serde(skip))]
    pub source: Source,
}

impl Table {
    pub(super) fn check(&self, check: &mut Check, at: &Pointer) {
        let inline = (!self.rows.is_empty()).then_some("rows").or((!self.columns.is_empty()).then_some("columns"));
        self.source.upload.check(check, at, inline);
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ChartType {
    Line,
    Bar,
    Pie,
    Doughnut,
    Radar,
    Area,
    Scatter,
    Histogram,
    // Whatever fits the file. A doc comment here would change the shape of the schema.
    #[default]
    #[schemars(skip)]
    Unnamed,
}

impl ChartType {
    fn is_unnamed(&self) -> bool {
        *self == Self::Unnamed
    }

    pub fn has_axes(self) -> bool {
        !self.is_round() && self != Self::Radar
    }

    /// Whether it shows shares of a whole, coloured by label rather than by dataset.
    pub fn is_round(self) -> bool {
        matches!(self, Self::Pie | Self::Doughnut)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(extend("x-or-file" = ["chartType", "data"]))]
pub struct Chart {
    #[serde(default, skip_serializing_if = "ChartType::is_unnamed")]
    pub chart_type: ChartType,
    #[serde(default)]
    pub data: ChartData,
    /// Bars or areas stand on one another.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stacked: bool,
    /// Bars lie on their sides.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub horizontal: bool,
    /// The axis of the labels, whichever way the bars lie.
    #[serde(default, skip_serializing_if = "Axis::is_plain")]
    pub x_axis: Axis,
    /// The axis of the values.
    #[serde(default, skip_serializing_if = "Axis::is_plain")]
    pub y_axis: Axis,
    #[cfg_attr(feature = "prepare", serde(flatten))]
    #[cfg_attr(not(feature = "prepare"), serde(skip))]
    pub source: Source,
    #[cfg_attr(feature = "prepare", serde(flatten))]
    #[cfg_attr(not(feature = "prepare"), serde(skip))]
    pub columns: Columns,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub plotted: Option<Plotted>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Axis {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// Such as `ms`, `%` or `€`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    /// For values, only `linear` or `log`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<AxisScale>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum AxisScale {
    Category,
    Linear,
    Log,
    Time,
}

impl Axis {
    fn is_plain(&self) -> bool {
        *self == Self::default()
    }

    pub fn is_log(&self) -> bool {
        self.scale == Some(AxisScale::Log)
    }
}

/// Chart.js's shape. Its other keys are ignored with a warning, since models add them from habit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("x-unknown-keys" = "warn"))]
pub struct ChartData {
    /// A scatter's are its x values. A histogram needs none, since it counts each dataset's values.
    #[schemars(length(max = limits::CHART_POINTS))]
    pub labels: Vec<String>,
    #[schemars(length(max = limits::CHART_POINTS))]
    pub datasets: Vec<Dataset>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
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
    /// Whether its points are worked out from its data, and not simply drawn in order.
    pub fn is_computed(&self) -> bool {
        let continuous =
            self.chart_type.has_axes() && self.x_axis.scale.is_some_and(|scale| scale != AxisScale::Category);
        continuous
            || self.source.upload.is_given()
            || matches!(self.chart_type, ChartType::Scatter | ChartType::Histogram)
    }

    fn check_options(&self, check: &mut Check, at: &Pointer) {
        self.source.upload.check(check, at, (!self.data.datasets.is_empty()).then_some("data"));
        if matches!(self.y_axis.scale, Some(AxisScale::Category | AxisScale::Time)) {
            check.refuse(&at.key("yAxis").key("scale"), "must be \"linear\" or \"log\"");
        }
        if self.stacked
            && !matches!(self.chart_type, ChartType::Bar | ChartType::Area | ChartType::Histogram | ChartType::Unnamed)
        {
            check.refuse(&at.key("stacked"), "is only for the types \"bar\", \"area\" and \"histogram\"");
        }
        if self.horizontal && !matches!(self.chart_type, ChartType::Bar | ChartType::Unnamed) {
            check.refuse(&at.key("horizontal"), "is only for the type \"bar\"");
        }
        if self.columns != Columns::default() && !self.source.upload.is_given() {
            check.refuse(
                &at.key("file"),
                "is required with \"x\", \"y\", \"by\" or \"aggregate\", which are about its columns",
            );
        }
    }

    pub(crate) fn check(&self, check: &mut Check, at: &Pointer) {
        let ChartData { labels, datasets } = &self.data;
        let list = at.key("data").key("datasets");
        self.check_options(check, at);
        let counts = |value: &&Option<Real>| value.is_some() || self.chart_type != ChartType::Scatter;
        let points = datasets.iter().flat_map(|dataset| &dataset.data).filter(counts).count();
        if points > limits::CHART_POINTS {
            let most = limits::CHART_POINTS;
            return check
                .refuse(&list, format!("hold {points} points, and a chart takes at most {most}; put them in a file"));
        }
        for (index, dataset) in datasets.iter().enumerate().filter(|_| self.chart_type != ChartType::Histogram) {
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
