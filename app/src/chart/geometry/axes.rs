//! The titles, labels and lines of a chart's axes. Each takes its room from the grid as it is laid out.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use shared::node::{Axis, ChartType};

use super::grid::Grid;
use super::labels;
use super::scene::Scene;
use super::shape::{Align, FONT_SIZE, Label, Point, Shape};

const LINE_HEIGHT: f64 = 15.0;
const LABEL_GAP: f64 = 10.0;
/// What the labels under the grid take, besides their lines.
const BOTTOM_PADDING: f64 = 9.0;
const TITLE_ROOM: f64 = 20.0;
/// The widest that a slanted or thinned-out label gets.
const WIDEST_LABEL: f64 = 110.0;
/// The widest that a label of a continuous axis gets.
const WIDEST_TICK_LABEL: f64 = 200.0;
/// With this much room in its band, a label is wrapped to fit there.
const WRAPPING_ROOM: f64 = 54.0;
/// In a narrower band, slanted labels would touch.
const SLANTING_BAND: f64 = 19.0;
/// Showing every so many labels looks deliberate.
const ROUND_INTERVALS: [usize; 15] = [1, 2, 3, 4, 5, 6, 10, 15, 20, 25, 50, 100, 200, 250, 500];

/// A label under a continuous axis.
struct TickLabel {
    x: f64,
    text: String,
}

struct Axes<'a> {
    scene: &'a Scene<'a>,
    grid: &'a mut Grid,
    shapes: Vec<Shape>,
}

/// Shrinks `grid` to leave room for the shapes that it returns.
pub fn lay_out(scene: &Scene<'_>, grid: &mut Grid) -> Vec<Shape> {
    let mut axes = Axes { scene, grid, shapes: Vec::new() };
    axes.add_titles();
    // The left labels' width decides the grid's, and the bottom labels' height decides where the left ones stand.
    let left_labels = axes.left_labels();
    axes.grid.area.left += scene.widest(&left_labels).ceil() + LABEL_GAP;
    axes.add_bottom_labels();
    axes.add_left_labels(left_labels);
    axes.add_grid_lines();
    axes.shapes
}

impl Axes<'_> {
    fn add_titles(&mut self) {
        let Scene { chart, size, .. } = *self.scene;
        let (bottom_axis, left_axis) =
            if self.grid.horizontal { (&chart.y_axis, &chart.x_axis) } else { (&chart.x_axis, &chart.y_axis) };
        if let Some(text) = self.title(bottom_axis, size.width) {
            self.grid.area.bottom -= TITLE_ROOM;
            self.shapes.push(Shape::label(Point::new(size.width / 2.0, size.height - 8.0), text, Align::Middle));
        }
        if let Some(text) = self.title(left_axis, size.height) {
            self.grid.area.left += TITLE_ROOM;
            let label = Label::new(Point::new(7.0, size.height * 0.45), text, Align::Middle);
            self.shapes.push(Shape::Text(Label { angle: -FRAC_PI_2, ..label }));
        }
    }

    /// A title with its unit, or either alone.
    fn title(&self, axis: &Axis, axis_length: f64) -> Option<String> {
        let text = match (&axis.title, &axis.unit) {
            (Some(title), Some(unit)) => format!("{title} ({unit})"),
            (Some(text), None) | (None, Some(text)) => text.clone(),
            (None, None) => return None,
        };
        Some(self.shorten(&labels::tidy(&text), axis_length * 0.8))
    }

    fn left_labels(&self) -> Vec<String> {
        let width = self.scene.size.width;
        if self.grid.horizontal {
            self.shorten_all(&self.scene.chart.data.labels, width * 0.4)
        } else {
            let scale = &self.grid.value_scale;
            scale.ticks.iter().map(|tick| self.shorten(&scale.label(*tick), width / 2.0 - TITLE_ROOM)).collect()
        }
    }

    fn add_left_labels(&mut self, texts: Vec<String>) {
        let grid = &*self.grid;
        let interval = if grid.horizontal { (LINE_HEIGHT / grid.band()).ceil() as usize } else { 1 };
        for (index, text) in texts.into_iter().enumerate().step_by(interval.max(1)) {
            let y = if grid.horizontal { grid.along(index) } else { line_pixel(grid, grid.value_scale.ticks[index]) };
            self.shapes.push(Shape::label(Point::new(grid.area.left - LABEL_GAP + 2.0, y), text, Align::End));
        }
    }

    fn add_grid_lines(&mut self) {
        let grid = &*self.grid;
        let axis = grid.label_axis();
        for &tick in &grid.value_scale.ticks {
            let across = line_pixel(grid, tick);
            let points = vec![grid.to_canvas(axis.start, across), grid.to_canvas(axis.end, across)];
            self.shapes.push(Shape::grid_line(points, tick));
        }
    }

    fn add_bottom_labels(&mut self) {
        if self.grid.horizontal {
            self.grid.area.right -= 12.0;
            self.add_tick_labels(self.value_ticks());
        } else if self.grid.is_continuous() {
            self.add_tick_labels(self.position_ticks());
        } else {
            self.add_band_labels();
        }
    }

    fn value_ticks(&self) -> Vec<TickLabel> {
        let scale = &self.grid.value_scale;
        scale.ticks.iter().map(|&tick| TickLabel { x: self.grid.across(tick), text: scale.label(tick) }).collect()
    }

    /// The host's own ticks, such as dates, or else round numbers.
    fn position_ticks(&self) -> Vec<TickLabel> {
        let tick_label = |position: f64, text: String| TickLabel { x: self.grid.x_of(position), text };
        match (&self.scene.chart.plotted, &self.grid.position_scale) {
            (Some(plotted), _) if !plotted.ticks.is_empty() => {
                plotted.ticks.iter().map(|(position, text)| tick_label(*position, text.clone())).collect()
            }
            (_, Some(scale)) => scale.ticks.iter().map(|&tick| tick_label(tick, scale.label(tick))).collect(),
            (_, None) => Vec::new(),
        }
    }

    /// Every so many of them, so that none runs into the one before.
    fn add_tick_labels(&mut self, ticks: Vec<TickLabel>) {
        self.grid.area.bottom -= BOTTOM_PADDING + LINE_HEIGHT;
        let texts: Vec<String> = ticks.iter().map(|tick| tick.text.clone()).collect();
        let texts = self.shorten_all(
            &texts,
            WIDEST_TICK_LABEL.min(self.scene.size.width * if ticks.len() > 1 { 0.4 } else { 0.9 }),
        );
        let half_width = |index: usize| self.scene.text_width(&texts[index]) / 2.0;
        let centre = |index: usize| self.moved_inside(ticks[index].x, half_width(index));
        let are_apart =
            |one: usize, next: usize| centre(one) + half_width(one) + LABEL_GAP <= centre(next) - half_width(next);
        let fits = |stride: &usize| (*stride..ticks.len()).step_by(*stride).all(|next| are_apart(next - stride, next));
        let stride = (1..).find(fits).unwrap_or(1);
        let label = |index: usize| {
            Shape::label(Point::new(centre(index), self.first_line_y()), texts[index].clone(), Align::Middle)
        };
        let labels: Vec<Shape> = (0..ticks.len()).step_by(stride).map(label).collect();
        self.shapes.extend(labels);
    }

    /// Each label gets its own band, on two lines if need be. Failing that, bars have theirs slanted, and else only
    /// every so many is shown.
    fn add_band_labels(&mut self) {
        let texts = &self.scene.chart.data.labels;
        let widest = self.scene.widest(&texts.iter().map(|text| labels::tidy(text)).collect::<Vec<_>>());
        let room = self.grid.band() - LABEL_GAP;
        if widest <= room || room >= WRAPPING_ROOM {
            self.add_wrapped_labels(texts, room);
        } else if self.scene.chart.chart_type == ChartType::Bar && self.grid.band() >= SLANTING_BAND {
            self.add_slanted_labels(texts, widest.min(WIDEST_LABEL).min(self.scene.size.height / 3.0));
        } else {
            self.add_thinned_labels(texts, widest.min(WIDEST_LABEL).min(self.scene.size.width / 3.0));
        }
    }

    fn add_wrapped_labels(&mut self, texts: &[String], room: f64) {
        let wrapped = labels::fit_all(texts, &|text| labels::wrap(text, room, self.scene.measure));
        let most_lines = wrapped.iter().map(|text| text.lines().count()).max().unwrap_or(1).max(1);
        self.grid.area.bottom -= BOTTOM_PADDING + LINE_HEIGHT * most_lines as f64;
        for (point, lines) in wrapped.iter().enumerate() {
            for (row, text) in lines.lines().enumerate() {
                let at = Point::new(self.grid.along(point), self.first_line_y() + row as f64 * LINE_HEIGHT);
                self.shapes.push(Shape::label(at, text.to_owned(), Align::Middle));
            }
        }
    }

    /// The grid gives way to the first label, which leans out to the left.
    fn add_slanted_labels(&mut self, texts: &[String], room: f64) {
        self.grid.area.bottom -= (room * FRAC_PI_4.sin() + 18.0).ceil();
        let texts = self.shorten_all(texts, room);
        let reach = self.scene.widest(&texts[..texts.len().min(3)]) * FRAC_PI_4.cos() + 3.0;
        self.grid.area.left = self.grid.area.left.max(reach - SLANTING_BAND / 3.0);
        let interval = (SLANTING_BAND * 0.9 / self.grid.band()).ceil() as usize;
        for (point, text) in texts.into_iter().enumerate().step_by(interval.max(1)) {
            let at = Point::new(self.grid.along(point) + 2.0, self.grid.area.bottom + 10.0);
            if at.x >= self.scene.text_width(&text) * FRAC_PI_4.cos() {
                self.shapes.push(Shape::Text(Label { angle: -FRAC_PI_4, ..Label::new(at, text, Align::End) }));
            }
        }
    }

    fn add_thinned_labels(&mut self, texts: &[String], room: f64) {
        self.grid.area.bottom -= BOTTOM_PADDING + LINE_HEIGHT;
        let bands_needed = ((room + 2.0 * LABEL_GAP) / self.grid.band()).ceil() as usize;
        let interval =
            ROUND_INTERVALS.into_iter().find(|interval| *interval >= bands_needed).unwrap_or(bands_needed).max(1);
        let is_inside = |point: &usize| self.grid.along(*point) + LABEL_GAP > room / 2.0;
        let first = (0..texts.len()).find(is_inside).unwrap_or(0);
        let shown: Vec<String> = texts.iter().skip(first).step_by(interval).cloned().collect();
        for (index, text) in self.shorten_all(&shown, room).into_iter().enumerate() {
            let centre = self.grid.along(first + index * interval);
            // A label that would run off an edge moves in by as much as the gap allows, or is left out.
            let x = self.moved_inside(centre, self.scene.text_width(&text) / 2.0);
            if (x - centre).abs() < LABEL_GAP {
                self.shapes.push(Shape::label(Point::new(x, self.first_line_y()), text, Align::Middle));
            }
        }
    }

    fn shorten_all(&self, texts: &[String], room: f64) -> Vec<String> {
        labels::fit_all(texts, &|text| self.shorten(text, room))
    }

    fn shorten(&self, text: &str, room: f64) -> String {
        labels::shorten(text, room, self.scene.measure)
    }

    /// The nearest centre to `x` at which a label is whole on the canvas.
    fn moved_inside(&self, x: f64, half_width: f64) -> f64 {
        x.max(half_width).min(self.scene.size.width - half_width)
    }

    fn first_line_y(&self) -> f64 {
        self.grid.area.bottom + 8.0 + FONT_SIZE / 2.0
    }
}

/// On the half pixel, a hairline is sharp.
fn line_pixel(grid: &Grid, tick: f64) -> f64 {
    grid.across(tick).round() + 0.5
}
