//! A chart's values: for each series, one at each point, made from the rows that lie there.

use std::sync::Arc;

use super::choice::Choice;
use super::column::Column;
use super::points::{Categories, Member, Points};
use crate::node::{Aggregate, ChartType};

pub(super) struct Series {
    /// Empty for a count of rows.
    pub(super) name: String,
    /// One for each point. NaN for a gap.
    pub(super) values: Arc<Vec<f64>>,
}

/// A series for each of the `groups`, or else for each `y`, or else one that counts rows.
pub(super) fn all(
    columns: &[Column],
    choice: &Choice,
    groups: Option<&Categories<'_>>,
    points: &Points,
    aggregate: Option<Aggregate>,
) -> Vec<Series> {
    let y_columns: Vec<&Column> = choice.y.iter().map(|y| &columns[*y]).collect();
    let y_names: Vec<&str> = y_columns.iter().map(|column| column.name.as_str()).collect();
    let is_histogram = choice.chart_type == ChartType::Histogram;
    let gather = Gather { points, aggregate };
    match groups {
        // A histogram's values are its positions, so each of its rows counts as 1.
        Some(groups) => {
            let measured = y_columns.first().copied().filter(|_| !is_histogram);
            gather.series(&groups.names, measured, |member| groups.of_row[member.row] as usize)
        }
        None if is_histogram => gather.series(&y_names, None, |member| member.y_index),
        None if y_columns.is_empty() => gather.series(&[""], None, |_| 0),
        None if points.are_the_rows() && aggregate.is_none() => y_columns
            .iter()
            .map(|column| Series { name: column.name.clone(), values: Arc::clone(column.values()) })
            .collect(),
        None => y_columns.iter().flat_map(|column| gather.series(&[&column.name], Some(column), |_| 0)).collect(),
    }
}

#[derive(Clone, Copy)]
struct Gather<'figure> {
    points: &'figure Points,
    /// With none, no series has two rows at a point.
    aggregate: Option<Aggregate>,
}

impl Gather<'_> {
    /// With nothing `measured`, each row counts as 1.
    fn series(self, names: &[&str], measured: Option<&Column>, series_of: impl Fn(Member) -> usize) -> Vec<Series> {
        let measured = measured.map(Column::values);
        let mut all: Vec<Vec<f64>> = names.iter().map(|_| Vec::with_capacity(self.points.count())).collect();
        let mut at_point = vec![Vec::new(); names.len()];
        for point in 0..self.points.count() {
            for member in self.points.members(point) {
                let value = measured.map_or(1.0, |values| values[member.row]);
                if !value.is_nan() {
                    at_point[series_of(member)].push(value);
                }
            }
            for (series, values) in all.iter_mut().zip(&mut at_point) {
                series.push(combine(values, self.aggregate));
                values.clear();
            }
        }
        names
            .iter()
            .zip(all)
            .map(|(name, values)| Series { name: (*name).to_owned(), values: Arc::new(values) })
            .collect()
    }
}

fn combine(values: &mut [f64], aggregate: Option<Aggregate>) -> f64 {
    let count = values.len() as f64;
    match aggregate {
        Some(Aggregate::Count) => count,
        _ if values.is_empty() => f64::NAN,
        None => values[0],
        Some(Aggregate::Sum) => sum(values.iter().copied()),
        Some(Aggregate::Mean) => sum(values.iter().map(|value| value / count)),
        Some(Aggregate::Min) => values.iter().copied().fold(f64::NAN, f64::min),
        Some(Aggregate::Max) => values.iter().copied().fold(f64::NAN, f64::max),
        Some(Aggregate::Median) => quantile(values, 0.5),
        Some(Aggregate::P95) => quantile(values, 0.95),
    }
}

/// It carries what each addition rounds off, so that a million cents add up to whole cents.
pub(super) fn sum(values: impl Iterator<Item = f64>) -> f64 {
    let (mut total, mut lost) = (0.0_f64, 0.0);
    for value in values {
        let next = (total + value).clamp(f64::MIN, f64::MAX);
        lost += if total.abs() >= value.abs() { total - next + value } else { value - next + total };
        total = next;
    }
    if (total + lost).is_finite() { total + lost } else { total }
}

/// Between the two nearest ranks, as spreadsheets, numpy and SQL's `percentile_cont` have it.
fn quantile(values: &mut [f64], share: f64) -> f64 {
    let rank = share * (values.len() - 1) as f64;
    let (_, below, greater) = values.select_nth_unstable_by(rank as usize, f64::total_cmp);
    let above = greater.iter().copied().reduce(f64::min).unwrap_or(*below);
    *below + (above / 2.0 - *below / 2.0) * (2.0 * rank.fract())
}
