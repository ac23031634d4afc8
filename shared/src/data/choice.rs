//! Which columns a chart shows and what type it is, where the caller has left that open.

use std::collections::HashSet;

use super::column::Column;
use super::error::DataError;
use super::guess::{self, GUESSED_ROWS};
use super::kind::Kind;
use super::names;
use crate::limits;
use crate::node::{Aggregate, AxisScale, Chart, ChartType};
use crate::problem::quote;
use crate::suggest::one_of;

/// The most series that are picked unasked.
const USUAL_SERIES: usize = 4;
/// The most columns that a note names.
const NAMED_COLUMNS: usize = 8;

/// A chart's type, and its columns by their indices.
pub(super) struct Choice {
    pub(super) chart_type: ChartType,
    /// None: the rows in their order.
    pub(super) x: Option<usize>,
    /// Empty: rows are counted.
    pub(super) y: Vec<usize>,
    pub(super) by: Option<usize>,
}

pub(super) fn choose(columns: &[Column], chart: &Chart, notes: &mut Vec<String>) -> Result<Choice, DataError> {
    let mut choice = Choice::as_asked(columns, chart)?;
    if chart.chart_type == ChartType::Histogram {
        // The column that is counted may be named either way.
        if let Some(x) = choice.x.take()
            && choice.y.is_empty()
        {
            choice.y.push(x);
        }
    } else if choice.x.is_none() {
        choice.x = guess::x_column(columns, chart, &choice.taken(), !choice.y.is_empty());
    }
    let is_grouped = chart.columns.aggregate.is_some() || chart.columns.every.is_some();
    let wants_split = |x: &Column| match chart.stacked {
        true => chart.columns.every.is_some() || has_repeated_values(x),
        false => !is_grouped && !x.kind.is_text() && has_repeated_values(x),
    };
    let may_split = choice.by.is_none() && choice.y.len() < 2 && chart.chart_type.has_axes();
    if may_split && choice.x.is_some_and(|x| wants_split(&columns[x])) {
        choice.by = guess::by_column(columns, &choice.taken(), chart.stacked);
    }
    if choice.y.is_empty() && chart.columns.aggregate != Some(Aggregate::Count) {
        choice.guess_y(columns, chart, notes)?;
    }
    choice.check_y(columns)?;
    match choice.x {
        Some(x) => check_x(&columns[x], chart)?,
        None if chart.columns.every.is_some() => {
            return Err(DataError::new("every", "needs a column of dates, and there is none"));
        }
        None => {}
    }
    if chart.chart_type == ChartType::Unnamed {
        choice.chart_type = guess::chart_type(chart, choice.x.map(|x| &columns[x]), choice.y.len());
    }
    Ok(choice)
}

impl Choice {
    fn as_asked(columns: &[Column], chart: &Chart) -> Result<Self, DataError> {
        let asked = &chart.columns;
        let x = asked.x.as_deref().map(|name| find(columns, name, "x")).transpose()?;
        let by = asked.by.as_deref().map(|name| find(columns, name, "by")).transpose()?;
        let y_names = match &asked.y {
            Some(names) => names.as_slice(),
            None => &[],
        };
        let mut y = Vec::new();
        for name in y_names {
            // On a command line, `a,b` is two columns unless one has that name.
            if let Ok(index) = find(columns, name, "y") {
                y.push(index);
            } else {
                for part in name.split(',') {
                    y.push(find(columns, part, "y")?);
                }
            }
        }
        Ok(Self { chart_type: chart.chart_type, x, y, by })
    }

    /// The columns that have a use already.
    fn taken(&self) -> Vec<usize> {
        [self.x.as_slice(), &self.y, self.by.as_slice()].concat()
    }

    fn guess_y(&mut self, columns: &[Column], chart: &Chart, notes: &mut Vec<String>) -> Result<(), DataError> {
        let takes_one = self.by.is_some()
            || self.chart_type.is_round()
            || matches!(self.chart_type, ChartType::Scatter | ChartType::Histogram);
        let candidates = guess::y_candidates(columns, &self.taken());
        self.y = guess::y_columns(columns, &candidates, if takes_one { 1 } else { USUAL_SERIES });
        if chart.stacked && self.y.len() > 2 {
            self.y.retain(|index| !names::is_of_totals(&columns[*index].name));
        }
        // One aggregate must suit them all.
        if let Some(first) =
            self.y.first().copied().filter(|_| chart.columns.every.is_some() && chart.columns.aggregate.is_none())
        {
            self.y.retain(|index| columns[*index].is_of_levels() == columns[first].is_of_levels());
        }
        let unshown = candidates.iter().filter(|index| !self.y.contains(index)).take(NAMED_COLUMNS);
        let unshown: Vec<String> = unshown.map(|index| quote(&columns[*index].name)).collect();
        if !unshown.is_empty() {
            notes.push(format!("{} are not shown; name the columns with --y", unshown.join(", ")));
        }
        if self.y.is_empty() { self.check_rows_can_be_counted(columns) } else { Ok(()) }
    }

    /// For a file with no column of numbers to show.
    fn check_rows_can_be_counted(&self, columns: &[Column]) -> Result<(), DataError> {
        // Counting rows would hide that a column which was surely meant could not be read.
        let mut others = (0..columns.len()).filter(|index| Some(*index) != self.x);
        if let Some(reason) = others.find_map(|index| columns[index].kind.why_text()) {
            return Err(DataError::new("file", reason));
        }
        if self.x.is_none() || self.chart_type == ChartType::Scatter {
            let reason = self.x.and_then(|x| columns[x].kind.why_text());
            return Err(DataError::new(
                "file",
                reason.unwrap_or("has no column of numbers; `table` shows it as it is"),
            ));
        }
        Ok(())
    }

    fn check_y(&self, columns: &[Column]) -> Result<(), DataError> {
        if let Some(index) = self.y.iter().find(|index| !columns[**index].kind.is_measurable()) {
            return Err(holds_no("numbers", &columns[*index], "y"));
        }
        if self.y.len() > limits::SERIES || (self.by.is_some() && self.y.len() > 1) {
            return Err(DataError::new("y", format!("takes at most {} columns, or one with \"by\"", limits::SERIES)));
        }
        Ok(())
    }
}

/// The index of the column that the chart's `key` names.
fn find(columns: &[Column], name: &str, key: &'static str) -> Result<usize, DataError> {
    let names: Vec<&str> = columns.iter().map(|column| column.name.as_str()).collect();
    let lower_case = name.trim().to_lowercase();
    let exact = names.iter().position(|candidate| *candidate == name);
    exact
        .or_else(|| names.iter().position(|candidate| candidate.to_lowercase() == lower_case))
        .ok_or_else(|| DataError::new(key, format!("{} is not a column; {}", quote(name), one_of(name, &names))))
}

fn has_repeated_values(column: &Column) -> bool {
    let mut seen = HashSet::new();
    column.cells().take(GUESSED_ROWS).any(|cell| !seen.insert(cell))
}

/// Refuses a column that does not hold what the axis needs.
fn check_x(column: &Column, chart: &Chart) -> Result<(), DataError> {
    let kind = &column.kind;
    let needed = match chart.x_axis.scale {
        Some(AxisScale::Time) if kind.is_text() => "dates",
        Some(AxisScale::Linear | AxisScale::Log) if !kind.is_measurable() => "numbers",
        None if chart.columns.every.is_some() && kind.is_number() => {
            "dates (for seconds since 1970, give --x-scale time)"
        }
        None if chart.columns.every.is_some() && !kind.is_time() => {
            "dates such as 2026-01-31 or 2026-01-31 09:30+01:00"
        }
        None if chart.chart_type == ChartType::Scatter && kind.is_text() && !kind.is_measurable() => "numbers or dates",
        None if matches!(kind, Kind::Ambiguous { .. }) => "numbers or dates",
        _ => return Ok(()),
    };
    Err(holds_no(needed, column, "x"))
}

fn holds_no(needed: &str, column: &Column, key: &'static str) -> DataError {
    if let Some(reason) = column.kind.why_text() {
        return DataError::new(key, reason);
    }
    let first_cell = quote(column.cells().next().unwrap_or_default());
    DataError::new(key, format!("the column {} holds no {needed}: its first cell is {first_cell}", quote(&column.name)))
}
