//! A job that prints without end.

use std::time::Instant;

use crate::support::*;
use crate::{Report, median};

const RUNS: usize = 7;

pub fn measure(report: &mut Report) {
    let desktop = Desktop::new();
    desktop.json(&["start", "--linger", "forever"]);
    desktop.post(&json!({"type": "progress", "title": "Another job"}));
    desktop.window("Another job");
    let print = |lines: u32| format!("seq -f '2026/01/31 Compiling src/unit_%.0f.c, 12%% of the disk used' {lines}");
    let run = |line: &str| format!("'{}' run -- sh -c \"{line}\"", desktop.program.display());
    let time = |line: String| {
        let started = Instant::now();
        assert!(desktop.tool("sh").args(["-c", &format!("{line} >../out")]).status().unwrap().success());
        started.elapsed().as_secs_f64() * 1000.0
    };
    let pairs: Vec<_> = (0..RUNS)
        .map(|_| (time(format!("{} | tee ../copy", print(1_000_000))), time(run(&print(1_000_000)))))
        .collect();
    let (tee, job) = (median(pairs.iter().map(|pair| pair.0)), median(pairs.iter().map(|pair| pair.1)));
    report.figure("1,000,000 lines through tee", tee, "ms");
    report.goal("the same under run", job, "ms", (tee, "tee"), f64::max(1.2, (tee + 1_000.0) / tee));

    let heap = || mebibytes(desktop.host_pid(), "status", "RssAnon:");
    let before = heap();
    time(run(&print(20_000_000)));
    report.goal("the host's heap after 20,000,000 more", heap(), "MiB", (before, "before"), 1.2);
}
