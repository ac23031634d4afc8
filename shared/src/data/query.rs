//! What a page may ask of a table's or a chart's data, and what the person's pointing comes to in an answer.

use std::collections::HashSet;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::choice::Fault;
use super::view::View;
use super::{Figure, Frame, ticks};
use crate::answer::DialogId;
use crate::limits;
use crate::node::{ChartType, Node, Plotted, Source};
use crate::words::Words;

/// Pixels across a chart and rows of a table, until the page has said what it needs.
const FIRST_PIXELS: usize = 700;
const FIRST_ROWS: usize = 40;
/// An answer lists so many row numbers, so many runs of them, and a sample of so many rows and columns.
const LISTED: usize = 100;
const RUNS: usize = 20;
const SAMPLE: (usize, usize) = (5, 20);

/// What the person has brushed, filtered or picked.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Pointing {
    pub slot: usize,
    x: Option<[f64; 2]>,
    y: Option<[f64; 2]>,
    rows: Vec<usize>,
    #[serde(flatten)]
    view: View,
}

#[derive(Deserialize)]
pub struct Query {
    pub id: DialogId,
    pub pointing: Pointing,
    #[serde(flatten)]
    want: Want,
}

#[derive(Deserialize)]
#[serde(tag = "want", rename_all = "lowercase")]
enum Want {
    Rows {
        from: usize,
        count: usize,
    },
    /// The same, with no cells.
    Numbers {
        from: usize,
        count: usize,
    },
    Plot {
        pixels: usize,
    },
    Count,
    Csv,
    /// Tab-separated, for the clipboard.
    Copy,
}

/// All that stands behind one table or chart.
pub enum Data {
    Table(Arc<Frame>),
    Chart(Box<Figure>),
}

impl Data {
    /// `load` gives the frame of a file. None for a node that is no table or chart.
    pub fn of(node: &Node, load: impl FnOnce(&Source) -> Result<Arc<Frame>, String>) -> Option<Result<Self, Fault>> {
        let load = |source: &Source| load(source).map_err(|advice| ("file", advice));
        Some(match node {
            Node::Table(table) if table.source.upload.is_given() => load(&table.source).map(Self::Table),
            Node::Table(table) => {
                let cells =
                    |index: usize| table.rows.iter().map(|row| row.get(index).cloned().unwrap_or_default()).collect();
                Ok(Self::Table(
                    Frame::of_columns(
                        table.columns.iter().enumerate().map(|(index, name)| (name.clone(), cells(index))),
                    )
                    .into(),
                ))
            }
            Node::Chart(chart) if chart.source.upload.is_given() => {
                load(&chart.source).and_then(|frame| Figure::new(frame, chart)).map(|figure| Self::Chart(figure.into()))
            }
            Node::Chart(chart) => Figure::inline(chart).map(|figure| Self::Chart(figure.into())),
            _ => return None,
        })
    }

    pub fn frame(&self) -> &Arc<Frame> {
        match self {
            Self::Table(frame) => frame,
            Self::Chart(figure) => &figure.frame,
        }
    }

    /// What the caller should know of how it was read.
    pub fn notes(&self) -> Vec<String> {
        let own = if let Self::Chart(figure) = self { &figure.notes[..] } else { &[] };
        self.frame().notes.iter().chain(own).take(limits::WARNINGS).cloned().collect()
    }

    pub fn describe(&self) -> Value {
        let mut about = self.frame().describe();
        if let Self::Chart(figure) = self {
            about["chart"] = figure.describe();
        }
        about
    }

    /// Gives a node what the page needs to show it at first.
    pub(crate) fn fill(&self, node: &mut Node, slot: usize, words: &Words) {
        match (self, &mut *node) {
            (Self::Table(frame), _) => *node = Node::Rows(frame.stretch(slot, &View::default(), 0, FIRST_ROWS, false)),
            (Self::Chart(figure), Node::Chart(chart)) if chart.is_computed() => {
                **chart = figure.plot(slot, None, FIRST_PIXELS, words)
            }
            (Self::Chart(figure), Node::Chart(chart)) => {
                chart.plotted = Some(Plotted { slot, positions: figure.positions.clone(), ..Plotted::default() })
            }
            (Self::Chart(_), _) => {}
        }
    }

    /// The rows that are meant, from 0: a table's in the order that it shows them.
    fn rows(&self, pointing: &Pointing) -> Vec<u32> {
        match self {
            Self::Table(frame) if pointing.rows.is_empty() => frame.ordered(&pointing.view).to_vec(),
            Self::Table(frame) => {
                let picked: HashSet<usize> = pointing.rows.iter().copied().collect();
                let unfiltered = frame.ordered(&pointing.view.unfiltered());
                unfiltered.iter().copied().filter(|row| picked.contains(&(*row as usize + 1))).collect()
            }
            Self::Chart(figure) => {
                let is_inside = |point: &usize| {
                    pointing.y.is_none_or(|[low, high]| {
                        figure.series.iter().any(|(_, values)| (low..=high).contains(&values[*point]))
                    })
                };
                let mut rows: Vec<u32> = figure
                    .within(pointing.x)
                    .filter(is_inside)
                    .flat_map(|point| figure.rows_of(point))
                    .copied()
                    .collect();
                rows.sort_unstable();
                rows.dedup();
                rows
            }
        }
    }

    /// The reply's bytes: JSON, or the text to copy or save.
    pub fn answer(&self, Query { pointing, want, .. }: &Query, words: &Words) -> Vec<u8> {
        let stretch = |from: usize, count: usize, bare: bool| {
            Node::Rows(self.frame().stretch(pointing.slot, &pointing.view, from, count, bare))
        };
        let node = match (want, self) {
            (Want::Rows { from, count }, _) => stretch(*from, (*count).min(200), false),
            (Want::Numbers { from, count }, _) => stretch(*from, (*count).min(limits::PICKED_ROWS), true),
            (Want::Plot { pixels }, Self::Chart(figure)) => {
                Node::Chart(figure.plot(pointing.slot, pointing.x, *pixels, words).into())
            }
            (Want::Plot { .. }, Self::Table(_)) => Node::Divider,
            (Want::Count, _) => return self.rows(pointing).len().to_string().into(),
            (Want::Copy, _) => {
                return self.frame().export(self.rows(pointing).into_iter().take(limits::PICKED_ROWS), b'\t');
            }
            // Without the mark, Excel reads UTF-8 as its own code page.
            (Want::Csv, _) => {
                return ["\u{feff}".into(), self.frame().export(self.rows(pointing).into_iter(), b',')].concat();
            }
        };
        serde_json::to_vec(&node).unwrap_or_default()
    }

    /// An answer's `selection`, which has a bounded size. None if the person points at nothing.
    pub fn selection(&self, pointing: &Pointing) -> Option<Value> {
        let mut selection = json!({"index": pointing.slot});
        match self {
            Self::Table(_) if pointing.rows.is_empty() => {
                selection["filter"] = Some(crate::reveal::one_line(pointing.view.filter.trim(), 500))
                    .filter(|filter| !filter.is_empty())?
                    .into();
            }
            Self::Table(_) => {}
            Self::Chart(figure) => {
                let (range, points) = (pointing.x?, figure.within(pointing.x));
                // The first and the last point inside are exact, where the pointer's own bounds are not.
                let bound = |point: Option<usize>, own: f64| match point {
                    Some(point) if figure.along.is_text() => figure.label(point).into(),
                    point => figure.along.write(point.map_or(own, |point| figure.positions[point])),
                };
                let counted = figure
                    .series
                    .first()
                    .filter(|_| figure.chart.chart_type == ChartType::Histogram && !figure.joined)
                    .map(|(name, _)| name);
                let column =
                    figure.x.map(|x| &figure.frame.columns[x].name).or(counted).or(figure.chart.x_axis.title.as_ref());
                selection["x"] = json!({"column": column.map(|name| crate::reveal::one_line(name, 120)), "from": bound(points.clone().next(), range[0]), "to": bound(points.clone().next_back(), range[1])});
                if let Some([low, high]) = pointing.y {
                    selection["y"] = json!({"from": ticks::tidy(low, 6), "to": ticks::tidy(high, 6)});
                }
            }
        }
        let mut rows = self.rows(pointing);
        rows.sort_unstable();
        let runs: Vec<[u32; 2]> =
            rows.chunk_by(|a, b| a + 1 == *b).map(|run| [run[0] + 1, run[run.len() - 1] + 1]).take(RUNS + 1).collect();
        selection["count"] = rows.len().into();
        selection["rows"] = rows.iter().take(LISTED).map(|row| row + 1).collect();
        selection["truncated"] = (rows.len() > LISTED).into();
        if rows.len() > LISTED && runs.len() <= RUNS {
            selection["runs"] = json!(runs);
        }
        selection["sample"] = rows
            .iter()
            .step_by(rows.len().div_ceil(SAMPLE.0).max(1))
            .map(|row| self.frame().record(*row as usize, SAMPLE.1))
            .collect();
        Some(selection)
    }
}
