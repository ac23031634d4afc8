//! Which columns a chart shows and what type it is, where the caller has left that open.

use std::collections::HashSet;

use super::kind::Kind;
use super::{Column, Frame};
use crate::intake::one_of;
use crate::limits;
use crate::node::{Aggregate, AxisScale, Chart, ChartType, Names};
use crate::problem::quote;

/// Series that are picked unasked, and values of a column that are split into series unasked.
const USUAL_SERIES: usize = 4;
const FEW_VALUES: usize = 8;

/// What is wrong, with the key of the chart that would mend it.
pub type Fault = (&'static str, String);

pub(super) struct Choice {
    pub(super) chart_type: ChartType,
    /// None: the rows in their order.
    pub(super) x: Option<usize>,
    /// Empty: rows are counted.
    pub(super) y: Vec<usize>,
    pub(super) by: Option<usize>,
    pub(super) notes: Vec<String>,
}

impl Column {
    fn values(&self) -> impl Iterator<Item = f64> {
        (0..self.ends.len()).map(|row| self.value(row)).filter(|value| !value.is_nan())
    }

    /// By its first rows, which is enough for a guess.
    fn runs_one_way(&self) -> bool {
        let first: Vec<f64> = self.values().take(2_000).collect();
        first.is_sorted() || first.iter().rev().is_sorted()
    }

    /// Whether it rises in equal steps, as years or epochs do.
    fn counts_up(&self) -> bool {
        let first: Vec<f64> = self.values().take(2_000).collect();
        first.len() > 2 && first[0] < first[1] && first.windows(2).all(|pair| pair[1] - pair[0] == first[1] - first[0])
    }

    fn is_id(&self) -> bool {
        let name = self.name.to_lowercase();
        ["id", "index", "#", "no", "no.", "row", "column 1", "unnamed: 0", "序号", "编号"].contains(&name.as_str())
            || name.ends_with("_id")
            || name.ends_with(" id")
    }

    fn distinct(&self) -> usize {
        self.cells().take(2_000).collect::<HashSet<_>>().len()
    }

    fn magnitude(&self) -> f64 {
        self.values().take(2_000).map(f64::abs).fold(0.0, f64::max)
    }
}

impl Frame {
    fn find(&self, name: &str, key: &'static str) -> Result<usize, Fault> {
        let names: Vec<&str> = self.columns.iter().map(|column| column.name.as_str()).collect();
        let loosely = || names.iter().position(|own| own.to_lowercase() == name.trim().to_lowercase());
        names
            .iter()
            .position(|own| *own == name)
            .or_else(loosely)
            .ok_or_else(|| (key, format!("{} is not a column; {}", quote(name), one_of(name, &names))))
    }

    /// Refuses a column that does not hold what it is used for.
    fn require(&self, index: usize, key: &'static str, what: &str, holds: fn(&Kind) -> bool) -> Result<(), Fault> {
        let column = &self.columns[index];
        let plainly = || {
            format!(
                "the column {} holds no {what}: its first cell is {}",
                quote(&column.name),
                quote(column.cells().next().unwrap_or_default())
            )
        };
        if holds(&column.kind) { Ok(()) } else { Err((key, column.kind.doubt().cloned().unwrap_or_else(plainly))) }
    }

    fn pick_x(&self, chart_type: ChartType, taken: &[usize], y_is_given: bool) -> Option<usize> {
        let free = || {
            (0..self.columns.len()).filter(|index| !taken.contains(index)).map(|index| (index, &self.columns[index]))
        };
        let first =
            |wanted: &dyn Fn(&Column) -> bool| free().find(|(_, column)| wanted(column)).map(|(index, _)| index);
        let spare_number = free().filter(|(_, column)| column.kind.is_number()).count() > usize::from(!y_is_given);
        let number = |wanted: &dyn Fn(&Column) -> bool| {
            first(&|column| spare_number && column.kind.is_number() && wanted(column))
        };
        let time = || first(&|column| column.kind.is_time() || matches!(column.kind, Kind::Unsure { dates: true, .. }));
        let text = || {
            first(&|column| column.kind == Kind::default() && !column.text.is_empty())
                .or_else(|| first(&|column| std::ptr::eq(column, &self.columns[0]) && column.kind.is_text()))
        };
        let leads =
            || number(&|column| std::ptr::eq(column, &self.columns[0]) && !column.is_id() && column.runs_one_way());
        let counter =
            || number(&|column| !column.is_id() && column.counts_up()).filter(|_| text().is_none()).or_else(leads);
        match chart_type {
            ChartType::Scatter => number(&|column| !column.is_id()).or_else(time).or_else(|| number(&|_| true)),
            ChartType::Bar | ChartType::Pie | ChartType::Doughnut | ChartType::Radar => {
                text().or_else(time).or_else(|| number(&|_| true))
            }
            ChartType::Line | ChartType::Area => {
                time().or_else(counter).or_else(text).or_else(|| number(&Column::runs_one_way))
            }
            ChartType::Histogram | ChartType::Unnamed => {
                time().or_else(counter).or_else(text).or_else(|| number(&|_| true))
            }
        }
    }

    /// Numbers of a size that one axis can show together, and the names of the others.
    fn pick_y(&self, taken: &[usize], most: usize) -> (Vec<usize>, Vec<String>) {
        let mut numbers: Vec<usize> = (0..self.columns.len())
            .filter(|index| !taken.contains(index) && self.columns[*index].kind.is_number())
            .collect();
        if numbers.iter().any(|index| !self.columns[*index].is_id()) {
            numbers.retain(|index| !self.columns[*index].is_id());
        }
        let Some(first) = numbers.first().map(|index| &self.columns[*index]) else { return Default::default() };
        let is_like = |other: &Column| {
            other.kind.unit() == first.kind.unit()
                && other.magnitude().max(first.magnitude()) <= 25.0 * other.magnitude().min(first.magnitude())
        };
        let picked: Vec<usize> = numbers
            .iter()
            .copied()
            .filter(|index| *index == numbers[0] || is_like(&self.columns[*index]))
            .take(most)
            .collect();
        let others = numbers
            .iter()
            .filter(|index| !picked.contains(index))
            .map(|index| quote(&self.columns[*index].name))
            .take(8)
            .collect();
        (picked, others)
    }

    pub(super) fn choose(&self, chart: &Chart) -> Result<Choice, Fault> {
        let (asked, wanted) = (chart.chart_type, &chart.columns);
        let named = |name: &Option<String>, key| name.as_deref().map(|name| self.find(name, key)).transpose();
        let (mut x, mut by) = (named(&wanted.x, "x")?, named(&wanted.by, "by")?);
        let names = match &wanted.y {
            Some(Names::One(name)) => std::slice::from_ref(name),
            Some(Names::Many(names)) => names,
            None => &[],
        };
        // On a command line, `a,b` is two columns unless one has that name.
        let parts = |name: &String| {
            self.find(name, "y")
                .map(|one| vec![one])
                .or_else(|_| name.split(',').map(|part| self.find(part, "y")).collect())
        };
        let mut y = names.iter().map(parts).collect::<Result<Vec<Vec<usize>>, Fault>>()?.concat();
        if asked == ChartType::Histogram {
            y.extend(x.take().filter(|_| names.is_empty()));
        } else if x.is_none() {
            x = self.pick_x(asked, &[&y[..], by.as_slice()].concat(), !y.is_empty());
        }
        let along = x.map(|x| &self.columns[x]);
        let repeats = along.is_some_and(|along| !along.kind.is_text() && along.distinct() < self.rows().min(2_000));
        if by.is_none() && y.len() < 2 && repeats && asked.has_axes() && wanted.aggregate.is_none() {
            by = self.columns.iter().position(|column| {
                column.kind == Kind::default()
                    && (2..=FEW_VALUES).contains(&column.cells().take(100_000).collect::<HashSet<_>>().len())
            });
        }
        let mut notes = Vec::new();
        if y.is_empty() && wanted.aggregate != Some(Aggregate::Count) {
            let single = by.is_some() || asked.is_round() || matches!(asked, ChartType::Scatter | ChartType::Histogram);
            let others;
            (y, others) = self.pick_y(&[x.as_slice(), by.as_slice()].concat(), if single { 1 } else { USUAL_SERIES });
            notes.extend(
                (!others.is_empty()).then(|| format!("{} are not shown; name the columns with --y", others.join(", "))),
            );
            // Counting rows would hide that a column which was surely meant could not be read.
            let doubted = (0..self.columns.len())
                .filter(|index| Some(*index) != x)
                .find_map(|index| self.columns[index].kind.doubt());
            if y.is_empty() && (doubted.is_some() || x.is_none() || asked == ChartType::Scatter) {
                return Err((
                    "file",
                    doubted
                        .or(along.and_then(|along| along.kind.doubt()))
                        .cloned()
                        .unwrap_or("has no column of numbers; `table` shows it as it is".to_owned()),
                ));
            }
        }
        y.iter().try_for_each(|y| self.require(*y, "y", "numbers", Kind::is_number))?;
        if y.len() > limits::SERIES || by.is_some() && y.len() > 1 {
            return Err(("y", format!("takes at most {} columns, or one with \"by\"", limits::SERIES)));
        }
        match (x, chart.x_axis.scale) {
            (Some(x), Some(AxisScale::Time)) => self.require(x, "x", "dates", |kind| !kind.is_text())?,
            (Some(x), Some(AxisScale::Linear | AxisScale::Log)) => self.require(x, "x", "numbers", Kind::is_number)?,
            (Some(x), None) if asked == ChartType::Scatter => {
                self.require(x, "x", "numbers or dates", |kind| !kind.is_text())?
            }
            (Some(x), None) => self.require(x, "x", "", |kind| !matches!(kind, Kind::Unsure { .. }))?,
            (None, _) | (_, Some(AxisScale::Category)) => {}
        }
        let chart_type = match along {
            _ if asked != ChartType::Unnamed => asked,
            _ if chart.horizontal || y.is_empty() => ChartType::Bar,
            None if y.len() == 1 => ChartType::Histogram,
            Some(along) if along.kind.is_text() => ChartType::Bar,
            _ if chart.stacked => ChartType::Area,
            Some(along) if along.kind.is_number() && !along.runs_one_way() => ChartType::Scatter,
            _ => ChartType::Line,
        };
        Ok(Choice { chart_type, x, y, by, notes })
    }
}
