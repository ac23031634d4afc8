//! A chart's geometry, apart from its drawing: from data and a size to plain shapes, in CSS pixels.
//!
//! Plotters' own axes and pies hang or panic on extreme data, so it is only ever given these shapes. A `point` is an
//! index into the chart's labels, and a `dataset` one into its datasets. Nothing here needs a browser.

mod axes;
mod bars;
mod cartesian;
mod grid;
mod labels;
mod lines;
mod radar;
mod round;
mod scale;
mod scene;
mod series;
mod shape;
mod targets;
#[cfg(test)]
mod tests;

use shared::node::ChartType;

pub use grid::Region;
pub use labels::short_names;
pub use round::shares;
pub use scale::figure;
pub use scene::{Hover, Reading, Scene, has_data, readings, value};
pub use shape::{Align, FONT_SIZE, Ink, Label, Point, Rect, Shape, Size};
pub use targets::{Plot, Targets};

/// With a shorter side, in pixels, there is no room for a chart.
const SHORTEST_SIDE: f64 = 80.0;

pub fn plot(scene: &Scene<'_>) -> Plot {
    if !has_data(scene.chart) || scene.size.width < SHORTEST_SIDE || scene.size.height < SHORTEST_SIDE {
        return Plot::default();
    }
    match scene.chart.chart_type {
        ChartType::Pie | ChartType::Doughnut => round::plot(scene),
        ChartType::Radar => radar::plot(scene),
        ChartType::Line
        | ChartType::Bar
        | ChartType::Area
        | ChartType::Scatter
        | ChartType::Histogram
        | ChartType::Unnamed => cartesian::plot(scene),
    }
}
