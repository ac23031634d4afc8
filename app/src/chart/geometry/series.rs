//! The values that the marks of a chart with axes reach from and to.

use shared::node::ChartType;

use super::scene::{Scene, value};

/// A dataset that is on show.
pub struct Series {
    pub dataset: usize,
    pub marks: Vec<Mark>,
}

pub struct Mark {
    pub point: usize,
    pub from: f64,
    pub to: f64,
    /// The dataset has no value here, and adds nothing to the stack.
    pub is_gap: bool,
}

/// How far the marks at one point reach so far.
#[derive(Clone, Copy, Default)]
struct Stack {
    up: f64,
    down: f64,
}

/// Stacked, the values above zero pile up, and those below pile down.
pub fn shown_series(scene: &Scene<'_>) -> Vec<Series> {
    let chart = scene.chart;
    let mut stacks = vec![Stack::default(); scene.point_count()];
    let mut series = Vec::new();
    for dataset in scene.shown_datasets() {
        let mut marks = Vec::new();
        for (point, stack) in stacks.iter_mut().enumerate() {
            let Some(value) = value(chart, dataset, point).filter(|value| *value > 0.0 || !chart.y_axis.is_log())
            else {
                // An area that went straight on would hold up those above it by a value that it has not.
                if chart.stacked && chart.chart_type == ChartType::Area {
                    marks.push(Mark { point, from: stack.up, to: stack.up, is_gap: true });
                }
                continue;
            };
            let reached = if value < 0.0 { &mut stack.down } else { &mut stack.up };
            let from = if chart.stacked { *reached } else { 0.0 };
            *reached = (from + value).clamp(f64::MIN, f64::MAX);
            marks.push(Mark { point, from, to: *reached, is_gap: false });
        }
        series.push(Series { dataset, marks });
    }
    series
}
