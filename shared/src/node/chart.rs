//! Charts.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::data_source::{Columns, DataSource};
use crate::check::Check;
use crate::limits;
use crate::problem::Pointer;
use crate::real::Real;
use crate::reveal::hides_something;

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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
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
    #[serde(flatten)]
    pub source: DataSource,
    #[serde(flatten)]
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

/// Where a chart's points lie. The host fills it in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Plotted {
    /// Its turn among the dialog's tables and charts.
    pub slot: usize,
    /// For each label: its number, its time in epoch milliseconds, or its place in order.
    pub positions: Vec<f64>,
    /// The ends of a continuous axis. With none, each label has a band.
    pub span: Option<[f64; 2]>,
    /// The marks of a continuous axis that is not of plain numbers.
    pub ticks: Vec<(f64, String)>,
    /// A missing value belongs to another series, and is no gap.
    pub joined: bool,
    /// The host has more detail to give, for a narrower range.
    pub zooms: bool,
    /// How many points the range has, if only some are drawn.
    pub all_points: Option<usize>,
    pub caption: String,
}

impl Chart {
    /// Every text of the caller's that it shows.
    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let names = self.data.datasets.iter_mut().map(|dataset| &mut dataset.label);
        let axes = [&mut self.x_axis.title, &mut self.x_axis.unit, &mut self.y_axis.title, &mut self.y_axis.unit];
        names.chain(axes).flatten().chain(&mut self.data.labels)
    }

    pub(crate) fn hides_something(&self) -> bool {
        self.clone().texts_mut().any(|text| hides_something(text))
    }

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
        if self.columns.every.is_some() && self.chart_type == ChartType::Histogram {
            check.refuse(&at.key("every"), "is not for a histogram; to count rows by period, use \"bar\"");
        }
        if self.columns.every.is_some() && self.x_axis.scale.is_some_and(|scale| scale != AxisScale::Time) {
            check.refuse(&at.key("every"), "needs an axis of time; leave out the scale of x");
        }
        if self.columns != Columns::default() && !self.source.upload.is_given() {
            check.refuse(
                &at.key("file"),
                "is required with \"x\", \"y\", \"by\", \"every\" or \"aggregate\", which are about its columns",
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
            check.refuse(&list, format!("hold {points} points, and a chart takes at most {most}; put them in a file"));
            return;
        }
        // A histogram counts its values, so they need no labels.
        if self.chart_type == ChartType::Histogram {
            return;
        }
        for (index, dataset) in datasets.iter().enumerate() {
            let at = list.index(index).key("data");
            let values = dataset.data.len();
            let labels = labels.len();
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
