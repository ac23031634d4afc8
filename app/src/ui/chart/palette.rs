//! What colour each ink is: the theme's, or the caller's own where it gave one that a browser can read.

use shared::node::{Chart, ChartType, Colours};
use web_sys::{CanvasRenderingContext2d, Element};

use crate::logic::plot::Ink;
use crate::ui::dom;

pub type Rgb = [u8; 3];

const SERIES: usize = 8;

#[derive(Clone, Default, PartialEq)]
pub struct Palette {
    /// For each dataset and point, its fill and its stroke.
    marks: Vec<Vec<(Rgb, Rgb)>>,
    series: [Rgb; SERIES],
    grid: Rgb,
    axis: Rgb,
    label: Rgb,
    text: Rgb,
    surface: Rgb,
}

impl Palette {
    pub fn new(chart: &Chart, element: &Element, context: &CanvasRenderingContext2d) -> Self {
        let token = |name: &str| dom::rgb(&dom::style(element, name)).unwrap_or_default();
        let mut palette = Self {
            marks: Vec::new(),
            series: std::array::from_fn(|index| token(&format!("--series-{index}"))),
            grid: token("--line"),
            axis: token("--edge"),
            label: token("--muted"),
            text: token("--text"),
            surface: token("--surface"),
        };
        // Alpha is dropped: the pale fills that Chart.js examples teach are too faint to read.
        let own = |colours: &Option<Colours>, point: usize| {
            let given = colours.as_ref()?.at(point)?;
            // A canvas ignores what is no colour, and writes any other back in a plain form.
            context.set_fill_style_str("transparent");
            context.set_fill_style_str(given);
            dom::rgb(&dom::property(context, "fillStyle")?.as_string().filter(|colour| !colour.ends_with(", 0)"))?)
        };
        let by_label = chart.chart_type.is_round();
        let is_line = matches!(chart.chart_type, ChartType::Line | ChartType::Area | ChartType::Radar);
        for (index, dataset) in chart.data.datasets.iter().enumerate() {
            let colours = |point: usize| {
                let (fill, stroke) = (own(&dataset.background_color, point), own(&dataset.border_color, point));
                let plain = palette.nth(if by_label { point } else { index });
                let stroke_or_fill = stroke.or(fill).unwrap_or(plain);
                (
                    if is_line { stroke_or_fill } else { fill.or(stroke.filter(|_| !by_label)).unwrap_or(plain) },
                    stroke_or_fill,
                )
            };
            let differs = by_label
                || [&dataset.background_color, &dataset.border_color]
                    .iter()
                    .any(|own| matches!(own, Some(Colours::Each(_))));
            let marks = (0..if differs { dataset.data.len().max(1) } else { 1 }).map(colours).collect();
            palette.marks.push(marks);
        }
        palette
    }

    /// Past the eight hues, they come round again, lighter and then darker.
    fn nth(&self, index: usize) -> Rgb {
        let towards = |end: f64, share: f64| {
            self.series[index % SERIES].map(|part| (f64::from(part) * (1.0 - share) + end * share) as u8)
        };
        match index / SERIES % 3 {
            0 => self.series[index % SERIES],
            1 => towards(255.0, 0.45),
            _ => towards(0.0, 0.35),
        }
    }

    pub fn colour(&self, ink: Ink) -> Rgb {
        let mark = |dataset: usize, point: usize| {
            let marks = self.marks.get(dataset);
            marks.and_then(|marks| marks.get(point % marks.len())).copied().unwrap_or((self.label, self.label))
        };
        match ink {
            Ink::Fill { dataset, point } => mark(dataset, point).0,
            Ink::Stroke { dataset, point } => mark(dataset, point).1,
            Ink::Over { dataset, point } => {
                let [red, green, blue] = mark(dataset, point).0.map(|part| (f64::from(part) / 255.0).powf(2.2));
                if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.18 { [0; 3] } else { [255; 3] }
            }
            Ink::Grid => self.grid,
            Ink::Axis => self.axis,
            Ink::Label => self.label,
            Ink::Text => self.text,
            Ink::Surface => self.surface,
        }
    }
}
