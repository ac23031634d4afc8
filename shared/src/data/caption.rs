//! The line under a chart, which says how its figures were made and what it leaves out.

use super::figure::Figure;
use crate::node::{Aggregate, ChartType, Period};
use crate::reveal::one_line;
use crate::words::{Words, fill, grouped};

const NAME_CHARACTERS: usize = 40;

impl Figure {
    /// `drawn` is how many of its points are, if they are not all.
    pub(super) fn caption(&self, drawn: Option<(usize, usize)>, words: &Words) -> String {
        let mut parts = Vec::new();
        if let Some(aggregate) = self.aggregate {
            let name = || one_line(self.x_column().map_or(words.label, |column| &column.name), NAME_CHARACTERS);
            let group = self.chart.columns.every.map_or_else(name, |period| period_name(period, words).to_owned());
            parts.push(fill(phrase(aggregate, words), group));
        }
        if self.chart.source.upload.is_given() {
            parts.push(words.count_of_rows(self.table.rows()));
        }
        if let Some((drawn, all)) = drawn.filter(|(drawn, all)| drawn < all) {
            parts.push(fill(&fill(words.points_drawn, grouped(drawn)), grouped(all)));
        }
        let has_gaps = || self.series.iter().any(|series| series.values.iter().any(|value| value.is_nan()));
        if self.chart.stacked && self.chart.chart_type == ChartType::Area && has_gaps() {
            parts.push(words.gaps_stack_as_zero.to_owned());
        }
        if self.unshown > 0 {
            parts.push(fill(words.not_drawn, grouped(self.unshown)));
        }
        parts.join(" · ")
    }
}

fn phrase(aggregate: Aggregate, words: &Words) -> &'static str {
    match aggregate {
        Aggregate::Sum => words.sum_by,
        Aggregate::Mean => words.mean_by,
        Aggregate::Min => words.min_by,
        Aggregate::Max => words.max_by,
        Aggregate::Count => words.count_by,
        Aggregate::Median => words.median_by,
        Aggregate::P95 => words.p95_by,
    }
}

fn period_name(period: Period, words: &Words) -> &'static str {
    match period {
        Period::Minute => words.minute,
        Period::Hour => words.hour,
        Period::Day => words.day,
        Period::Week => words.week,
        Period::Month => words.month,
        Period::Quarter => words.quarter,
        Period::Year => words.year,
    }
}
