//! The area inside a chart's axes: where a point or a value lies in it, and the lines and labels around it.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use shared::node::{Axis, ChartType};

use super::scale::Scale;
use super::{Align, FONT, Ink, Point, Scene, Shape, labels};

const LINE_HEIGHT: f64 = 15.0;
const LABEL_GAP: f64 = 10.0;
/// The longest that a slanted or thinned-out label gets.
const LABEL_ROOM: f64 = 110.0;
const TITLE_ROOM: f64 = 20.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    left: f64,
    top: f64,
    right: f64,
    bottom: f64,
    /// The labels run down, and the values across.
    lying: bool,
    positions: Vec<f64>,
    /// None: a band for each position.
    span: Option<Scale>,
    scale: Scale,
}

/// A title with its unit, or either alone.
fn title(axis: &Axis) -> Option<String> {
    match (&axis.title, &axis.unit) {
        (Some(title), Some(unit)) => Some(format!("{title} ({unit})")),
        (title, unit) => title.clone().or_else(|| unit.clone()),
    }
}

impl Grid {
    /// Also gives the shapes of its axes.
    pub(super) fn new(scene: &Scene<'_>, scale: Scale) -> (Self, Vec<Shape>) {
        let (chart, (width, height), measure) = (scene.chart, scene.size, scene.measure);
        let plotted = chart.plotted.as_ref();
        let positions =
            plotted.map(|plotted| plotted.positions.clone()).filter(|positions| positions.len() == scene.count());
        let span = plotted
            .and_then(|plotted| plotted.span)
            .map(|span| Scale::between(span, (width / 110.0) as u32, chart.x_axis.is_log()));
        let positions = positions.unwrap_or_else(|| (0..scene.count()).map(|point| point as f64).collect());
        let mut grid = Self {
            left: 0.0,
            top: 10.0,
            right: width - 4.0,
            bottom: height,
            lying: chart.horizontal,
            positions,
            span,
            scale,
        };

        let (below, beside) = if grid.lying { (&chart.y_axis, &chart.x_axis) } else { (&chart.x_axis, &chart.y_axis) };
        let fitted =
            |axis: &Axis, room: f64| title(axis).map(|text| labels::shorten(&labels::tidy(&text), room * 0.8, measure));
        let mut shapes: Vec<Shape> = Vec::new();
        if let Some(text) = fitted(below, width) {
            grid.bottom -= TITLE_ROOM;
            shapes.push(Shape::label((width / 2.0, height - 8.0), text, Align::Middle));
        }
        if let Some(text) = fitted(beside, height) {
            grid.left += TITLE_ROOM;
            shapes.push(Shape::Text {
                at: (7.0, height * 0.45),
                text,
                align: Align::Middle,
                ink: Ink::Label,
                size: FONT,
                angle: -FRAC_PI_2,
            });
        }

        let ticks = || grid.scale.ticks.iter().map(|tick| (*tick, grid.scale.label(*tick))).collect::<Vec<_>>();
        let (ticks, room) = (ticks(), if grid.lying { width / 3.0 } else { width / 2.0 - TITLE_ROOM });
        let side = if grid.lying {
            chart.data.labels.iter().map(|label| labels::tidy(label)).collect()
        } else {
            ticks.iter().map(|(_, label)| label.clone()).collect::<Vec<_>>()
        };
        let side: Vec<String> = side.iter().map(|label| labels::shorten(label, room, measure)).collect();
        grid.left += side.iter().map(|label| measure(label)).fold(0.0, f64::max).ceil() + LABEL_GAP;
        if grid.lying {
            grid.right -= 12.0;
            let marks = ticks.iter().map(|(tick, label)| (grid.across(*tick), label.clone())).collect();
            shapes.extend(grid.marks_below(marks, scene));
        } else if let Some(span) = grid.span.clone() {
            let own = plotted.map(|plotted| plotted.ticks.clone()).filter(|ticks| !ticks.is_empty());
            let marks = own.unwrap_or_else(|| span.ticks.iter().map(|tick| (*tick, span.label(*tick))).collect());
            shapes.extend(
                grid.marks_below(marks.into_iter().map(|(at, label)| (grid.place(at), label)).collect(), scene),
            );
        } else {
            shapes.extend(band_labels(scene, &mut grid, chart.chart_type == ChartType::Bar));
        }
        let every = if grid.lying { (LINE_HEIGHT / grid.band()).ceil() as usize } else { 1 };
        for (index, label) in side.into_iter().enumerate().step_by(every.max(1)) {
            let y = if grid.lying { grid.along(index) } else { grid.across(ticks[index].0).round() + 0.5 };
            shapes.push(Shape::label((grid.left - LABEL_GAP + 2.0, y), label, Align::End));
        }
        for (tick, _) in ticks {
            // On the half pixel, a hairline is sharp.
            let (across, (start, end)) = (grid.across(tick).round() + 0.5, grid.ends());
            shapes.push(Shape::Line {
                points: vec![grid.point(start, across), grid.point(end, across)],
                ink: if tick == 0.0 { Ink::Axis } else { Ink::Grid },
                width: 1.0,
            });
        }
        (grid, shapes)
    }

    /// Labels under a continuous axis, but for those that would run into the one before.
    fn marks_below(&mut self, marks: Vec<(f64, String)>, scene: &Scene<'_>) -> Vec<Shape> {
        self.bottom -= 9.0 + LINE_HEIGHT;
        let mut free_from = 0.0;
        let centred = |(x, label): (f64, String)| {
            let text = labels::shorten(&labels::tidy(&label), 150_f64.min(scene.size.0 / 2.0), scene.measure);
            let half = (scene.measure)(&text) / 2.0;
            let inside = x.max(half).min(scene.size.0 - half);
            (inside - half >= free_from && (inside - x).abs() < 2.0 * LABEL_GAP).then(|| {
                free_from = inside + half + LABEL_GAP;
                Shape::label((inside, self.bottom + 8.0 + FONT / 2.0), text, Align::Middle)
            })
        };
        marks.into_iter().filter_map(centred).collect()
    }

    /// Where the axis of the labels starts and ends.
    fn ends(&self) -> (f64, f64) {
        if self.lying { (self.top, self.bottom) } else { (self.left, self.right) }
    }

    pub(super) fn is_continuous(&self) -> bool {
        self.span.is_some()
    }

    pub(super) fn band(&self) -> f64 {
        (self.ends().1 - self.ends().0) / self.positions.len() as f64
    }

    /// The pixel of a position on a continuous axis.
    fn place(&self, position: f64) -> f64 {
        self.left + self.span.as_ref().map_or(0.0, |span| span.fraction(position)) * (self.right - self.left)
    }

    pub(super) fn along(&self, point: usize) -> f64 {
        if self.is_continuous() {
            self.place(self.positions[point])
        } else {
            self.ends().0 + (point as f64 + 0.5) * self.band()
        }
    }

    pub(super) fn across(&self, value: f64) -> f64 {
        let (from, to) = self.sides();
        from + self.scale.fraction(value) * (to - from)
    }

    /// Where the axis of the values starts and ends.
    pub(super) fn sides(&self) -> (f64, f64) {
        if self.lying { (self.left, self.right) } else { (self.bottom, self.top) }
    }

    /// From along and across to x and y, or back.
    pub(super) fn point(&self, along: f64, across: f64) -> Point {
        if self.lying { (across, along) } else { (along, across) }
    }

    /// The point that is nearest along the axis.
    pub(super) fn nearest(&self, (x, y): Point) -> Option<usize> {
        let (along, _) = self.point(x, y);
        let distance = |point: &usize| (self.along(*point) - along).abs();
        (0..self.positions.len())
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .filter(|_| (self.ends().0..=self.ends().1).contains(&along))
    }

    /// The positions and the values between two spots. `whole` takes every band or bin that is touched.
    pub fn brush(&self, from: Point, to: Point, whole: bool) -> Option<[[f64; 2]; 2]> {
        let [(a, up_a), (b, up_b)] = [from, to].map(|(x, y)| self.point(x, y));
        let ((start, end), (low, high), last) = (self.ends(), self.sides(), self.positions.len().checked_sub(1)?);
        let band = |along: f64| (((along - start) / self.band()) as usize).min(last);
        let positions = match &self.span {
            Some(span) if whole => {
                [band(a.min(b)), band(a.max(b)) + 1].map(|edge| span.value(edge as f64 / (last + 1) as f64 - 1e-10))
            }
            Some(span) => [a.min(b), a.max(b)].map(|along| span.value((along - start) / (end - start))),
            None => [a.min(b), a.max(b)].map(|along| self.positions[band(along)]),
        };
        // At either end of the axis, what lies exactly on it is meant too.
        let reach = |position: f64, outward: f64| position + outward * position.abs() * 1e-15;
        let values = [up_a, up_b].map(|across| self.scale.value((across - low) / (high - low)));
        Some([
            [reach(positions[0], -1.0), reach(positions[1], 1.0)],
            [values[0].min(values[1]), values[0].max(values[1])],
        ])
    }

    /// The two corners of the box that holds these positions, and these values or all.
    pub fn frame(&self, [from, to]: [f64; 2], values: Option<[f64; 2]>) -> [Point; 2] {
        let edge = |count: usize| self.ends().0 + count as f64 * self.band();
        let (start, end) = match self.span {
            Some(_) => (self.place(from), self.place(to)),
            None => (
                edge(self.positions.partition_point(|own| *own < from)),
                edge(self.positions.partition_point(|own| *own <= to)),
            ),
        };
        let (low, high) = values.map_or(self.sides(), |[low, high]| (self.across(low), self.across(high)));
        [self.point(start, low.min(high)), self.point(end, low.max(high))]
    }
}

/// Lays out the labels under the chart, and raises the grid's bottom to make room for them.
///
/// Each gets its own band, on two lines if need be. Failing that, bars have theirs slanted, and else
/// only every so many is shown.
fn band_labels(scene: &Scene<'_>, grid: &mut Grid, is_bar: bool) -> Vec<Shape> {
    let measure = scene.measure;
    let texts: Vec<String> = scene.chart.data.labels.iter().map(|label| labels::tidy(label)).collect();
    let widest = texts.iter().map(|text| measure(text)).fold(0.0, f64::max);
    let room = grid.band() - LABEL_GAP;
    let first_line = |grid: &Grid| grid.bottom + 8.0 + FONT / 2.0;

    if widest <= room || room >= 54.0 {
        let wrapped: Vec<Vec<String>> = texts.iter().map(|text| labels::wrap(text, room, measure)).collect();
        grid.bottom -= 9.0 + LINE_HEIGHT * wrapped.iter().map(Vec::len).max().unwrap_or(1) as f64;
        let lines = wrapped
            .into_iter()
            .enumerate()
            .flat_map(|(point, lines)| lines.into_iter().enumerate().map(move |line| (point, line)));
        let at = |point: usize, row: usize| (grid.along(point), first_line(grid) + row as f64 * LINE_HEIGHT);
        return lines.map(|(point, (row, text))| Shape::label(at(point, row), text, Align::Middle)).collect();
    }
    if is_bar && grid.band() >= 19.0 {
        let longest = widest.min(LABEL_ROOM).min(scene.size.1 / 3.0);
        grid.bottom -= (longest * FRAC_PI_4.sin() + 18.0).ceil();
        let slanted = |(point, text): (usize, &String)| {
            let at = (grid.along(point) + 2.0, grid.bottom + 10.0);
            let text = labels::shorten(text, longest.min((at.0 - 5.0) / FRAC_PI_4.cos()), measure);
            Shape::Text { at, text, align: Align::End, ink: Ink::Label, size: FONT, angle: -FRAC_PI_4 }
        };
        return texts.iter().enumerate().map(slanted).collect();
    }
    grid.bottom -= 9.0 + LINE_HEIGHT;
    let longest = widest.min(LABEL_ROOM).min(scene.size.0 / 2.0);
    let needed = ((longest + 2.0 * LABEL_GAP) / grid.band()).ceil() as usize;
    let round = [1, 2, 3, 4, 5, 6, 10, 15, 20, 25, 50, 100, 200, 250, 500].into_iter().find(|every| *every >= needed);
    let shown = texts.iter().enumerate().step_by(round.unwrap_or(needed).max(1));
    let centred = |(point, text): (usize, &String)| {
        let (x, text) = (grid.along(point), labels::shorten(text, longest, measure));
        // One that would run off an edge moves in by as much as the gap allows, or is left out.
        let half = measure(&text) / 2.0;
        let inside = x.max(half).min(scene.size.0 - half);
        ((inside - x).abs() < LABEL_GAP).then(|| Shape::label((inside, first_line(grid)), text, Align::Middle))
    };
    shown.filter_map(centred).collect()
}
