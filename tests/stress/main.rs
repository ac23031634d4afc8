//! The stress runs of `scripts/stress`. Each is bounded, stays on loopback, and stops at the first thing that is wrong.

#![allow(clippy::unwrap_used, reason = "a run that fails should stop")]

mod crowds;
mod dev_server;
mod displays;
mod fuzz;
mod heavy;
mod kills;
mod person;
#[allow(dead_code, unused_imports, reason = "it is shared with the tests")]
#[path = "../support/mod.rs"]
mod support;

/// Seeded, so that a failure can be had again.
pub struct Dice(u64);

impl Dice {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound.max(1)
    }
}

fn main() {
    type Run = (&'static str, fn() -> String);
    let runs: [Run; 14] = [
        ("callers", crowds::callers),
        ("dialogs", crowds::dialogs),
        ("history", crowds::history),
        ("slow-clients", crowds::slow_clients),
        ("heavy", heavy::requests),
        ("kills", kills::kills),
        ("windows", displays::windows),
        ("bursts", displays::bursts),
        ("weston", displays::weston),
        ("scale", displays::scale),
        ("gallery", dev_server::gallery),
        ("fuzz-requests", fuzz::requests),
        ("fuzz-patches", fuzz::patches),
        ("fuzz-shell", fuzz::shell),
    ];
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, run) in runs.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|word| word == name)) {
        let started = std::time::Instant::now();
        println!("{name}: {} ({} s)", run(), started.elapsed().as_secs());
    }
}
