//! The values that the marks of a chart with axes reach from and to.

use super::scene::{Sample, Scene, samples};

/// A dataset that is on show.
pub struct Series {
    pub dataset: usize,
    pub marks: Vec<Mark>,
}

pub struct Mark {
    pub point: usize,
    pub from: f64,
    pub to: f64,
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
        for Sample { point, value } in samples(chart, dataset) {
            if value <= 0.0 && chart.y_axis.is_log() {
                continue;
            }
            let stack = &mut stacks[point];
            let reached = if value < 0.0 { &mut stack.down } else { &mut stack.up };
            let from = if chart.stacked { *reached } else { 0.0 };
            *reached = (from + value).clamp(f64::MIN, f64::MAX);
            marks.push(Mark { point, from, to: *reached });
        }
        series.push(Series { dataset, marks });
    }
    series
}
