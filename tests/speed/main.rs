//! The benchmark that `scripts/bench` runs. What is compared takes turns, so that a noisy machine slows all alike.
//!
//! It measures this build, or the one in the folder that `AGENT_INTERACT_PROGRAMS` names.

#![allow(clippy::unwrap_used, reason = "a benchmark that fails should stop")]

mod attention;
mod commands;
mod jobs;
mod pixels;
mod reviews;
mod screen;
#[allow(dead_code, unused_imports, reason = "it is shared with the tests")]
#[path = "../support/mod.rs"]
mod support;
mod terminal;

use std::process::ExitCode;

#[derive(Default)]
pub struct Report {
    missed: usize,
}

impl Report {
    pub fn figure(&self, name: &str, value: f64, unit: &str) {
        println!("{name:52} {value:9.1} {unit}");
    }

    /// A figure that may be at most `goal` times another.
    pub fn goal(&mut self, name: &str, value: f64, unit: &str, (base, of): (f64, &str), goal: f64) {
        let met = value <= goal * base;
        self.missed += usize::from(!met);
        println!(
            "{name:52} {value:9.1} {unit:3} {:5.2} x {of}, goal {goal:.2}{}",
            value / base,
            if met { "" } else { "  MISSED" }
        );
    }
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() -> ExitCode {
    type Part = (&'static str, fn(&mut Report));
    let parts: [Part; 10] = [
        ("commands", commands::measure),
        ("cold", pixels::cold),
        ("turn", attention::turn),
        ("terminal", terminal::measure),
        ("idle", attention::idle),
        ("warm", pixels::warm),
        ("twelve", attention::twelve),
        ("large", pixels::large),
        ("jobs", jobs::measure),
        ("review", reviews::review),
    ];
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let mut report = Report::default();
    for (_, measure) in parts.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|word| word == name)) {
        measure(&mut report);
        println!();
    }
    if report.missed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
