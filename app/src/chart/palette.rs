//! What colour each ink is: the theme's, or the caller's own where it gave one that a browser can read.

use shared::node::{Chart, ChartType, Colours, Dataset};
use web_sys::{CanvasRenderingContext2d, Element};

use super::geometry::Ink;
use crate::dom;

type Rgb = [u8; 3];

/// How many hues the theme has for series.
const HUES: usize = 8;
const BLACK: Rgb = [0; 3];
const WHITE: Rgb = [255; 3];

#[derive(Clone, Copy)]
struct Mark {
    fill: Rgb,
    stroke: Rgb,
}

#[derive(Clone, Default)]
pub struct Palette {
    /// For each dataset, one for each point, or one for all of them.
    marks: Vec<Vec<Mark>>,
    hues: [Rgb; HUES],
    grid: Rgb,
    axis: Rgb,
    label: Rgb,
    text: Rgb,
    surface: Rgb,
}

impl Palette {
    pub fn new(chart: &Chart, element: &Element, context: &CanvasRenderingContext2d) -> Self {
        let variable = |name: &str| dom::rgb(&dom::style(element, name)).unwrap_or_default();
        let mut palette = Self {
            marks: Vec::new(),
            hues: std::array::from_fn(|index| variable(&format!("--series-{index}"))),
            grid: variable("--line"),
            axis: variable("--edge"),
            label: variable("--muted"),
            text: variable("--text"),
            surface: variable("--surface"),
        };
        for (index, dataset) in chart.data.datasets.iter().enumerate() {
            palette.marks.push(palette.marks_of(chart.chart_type, index, dataset, context));
        }
        palette
    }

    pub fn colour(&self, ink: Ink) -> Rgb {
        match ink {
            Ink::Fill { dataset, point } => self.mark(dataset, point).fill,
            Ink::Stroke { dataset, point } => self.mark(dataset, point).stroke,
            Ink::Over { dataset, point } => readable_on(self.mark(dataset, point).fill),
            Ink::Grid => self.grid,
            Ink::Axis => self.axis,
            Ink::Label => self.label,
            Ink::Text => self.text,
            Ink::Surface => self.surface,
        }
    }

    fn mark(&self, dataset: usize, point: usize) -> Mark {
        match self.marks.get(dataset) {
            Some(marks) => marks[point % marks.len()],
            None => Mark { fill: self.label, stroke: self.label },
        }
    }

    fn marks_of(
        &self,
        kind: ChartType,
        index: usize,
        dataset: &Dataset,
        context: &CanvasRenderingContext2d,
    ) -> Vec<Mark> {
        let is_line = matches!(kind, ChartType::Line | ChartType::Area | ChartType::Radar);
        let is_list = |colours: &Option<Colours>| matches!(colours, Some(Colours::Each(_)));
        let varies = kind.is_round() || is_list(&dataset.background_color) || is_list(&dataset.border_color);
        let count = if varies { dataset.data.len().max(1) } else { 1 };
        let mut marks = Vec::new();
        for point in 0..count {
            let background = given_colour(dataset.background_color.as_ref(), point, context);
            let border = given_colour(dataset.border_color.as_ref(), point, context);
            let themed = self.series_colour(if kind.is_round() { point } else { index });
            let stroke = border.or(background).unwrap_or(themed);
            let fill = if is_line {
                stroke
            } else if kind.is_round() {
                background.unwrap_or(themed)
            } else {
                background.unwrap_or(stroke)
            };
            marks.push(Mark { fill, stroke });
        }
        marks
    }

    /// Past the theme's hues, they come round again, lighter and then darker.
    fn series_colour(&self, index: usize) -> Rgb {
        let hue = self.hues[index % HUES];
        match index / HUES % 3 {
            0 => hue,
            1 => mixed(hue, 255.0, 0.45),
            _ => mixed(hue, 0.0, 0.35),
        }
    }
}

pub fn css([red, green, blue]: Rgb) -> String {
    format!("rgb({red} {green} {blue})")
}

/// Alpha is dropped: the pale fills that Chart.js examples teach are too faint to read.
fn given_colour(colours: Option<&Colours>, point: usize, context: &CanvasRenderingContext2d) -> Option<Rgb> {
    let given = colours?.at(point)?;
    // A canvas ignores what is no colour, and writes any other back in a plain form.
    context.set_fill_style_str("transparent");
    context.set_fill_style_str(given);
    let plain = dom::property(context, "fillStyle")?.as_string()?;
    let is_transparent = plain.ends_with(", 0)");
    if is_transparent { None } else { dom::rgb(&plain) }
}

/// `colour`, with a share of a grey from 0 to 255.
fn mixed(colour: Rgb, grey: f64, share: f64) -> Rgb {
    colour.map(|channel| (f64::from(channel) * (1.0 - share) + grey * share) as u8)
}

fn readable_on(fill: Rgb) -> Rgb {
    let [red, green, blue] = fill.map(|channel| (f64::from(channel) / 255.0).powf(2.2));
    let luminance = 0.2126 * red + 0.7152 * green + 0.0722 * blue;
    if luminance > 0.18 { BLACK } else { WHITE }
}
