//! From a command to its pixels, beside zenity and a bare pywebview window.

use std::fmt::Write;
use std::process::Command;
use std::time::{Duration, Instant};

use wait_timeout::ChildExt;

use crate::screen::{MARK, Screen};
use crate::support::waiting::TIMEOUT;
use crate::support::*;
use crate::{Report, median};

/// After one more, which only fills the caches.
const RUNS: usize = 21;

pub fn confirm(screen: &Screen) -> Command {
    let request = json!({"type": "confirm", "title": "Which?", "message": MARK, "options": ["One", "Two"]});
    screen.desktop.command(&["dialog", &request.to_string()])
}

pub fn zenity(screen: &Screen) -> Command {
    let mut zenity = screen.desktop.tool("zenity");
    zenity.args(["--question", "--text", MARK]);
    zenity
}

fn pywebview(screen: &Screen) -> Command {
    let mut python = screen.desktop.tool("/usr/bin/python3");
    python.env("PYTHONPATH", node_modules().join("../../python"));
    python.args(["-c", &format!("import webview; webview.create_window('Bare', html='<p>{MARK}</p>', width=480, height=320); webview.start()")]);
    python
}

pub struct ColdStart {
    /// Milliseconds to the pixels.
    pub time: f64,
    /// MiB in all processes.
    memory: f64,
    /// The most MiB that the host has held.
    host_peak: f64,
}

/// The medians for each command, started with nothing running.
pub fn cold_runs<const COUNT: usize>(
    screen: &Screen,
    runs: usize,
    commands: [&dyn Fn(&Screen) -> Command; COUNT],
) -> [ColdStart; COUNT] {
    let mut samples = [const { Vec::new() }; COUNT];
    for _ in 0..=runs {
        for (command, samples) in commands.iter().zip(&mut samples) {
            let (child, time) = screen.time(command(screen));
            let host_peak =
                screen.desktop.processes("\0host\0").into_iter().map(|pid| mebibytes(pid, "status", "VmHWM:")).sum();
            samples.push(ColdStart { time, memory: screen.memory(), host_peak });
            screen.clear(child);
        }
    }
    samples.map(|samples| ColdStart {
        time: median(samples[1..].iter().map(|sample| sample.time)),
        memory: median(samples[1..].iter().map(|sample| sample.memory)),
        host_peak: median(samples[1..].iter().map(|sample| sample.host_peak)),
    })
}

pub fn cold(report: &mut Report) {
    let [ours, bare] = cold_runs(&Screen::new(), RUNS, [&confirm, &pywebview]);
    report.figure("a bare pywebview window", bare.time, "ms");
    report.goal("cold, a confirm", ours.time, "ms", (bare.time, "pywebview"), 0.85);
    report.figure("pywebview's memory", bare.memory, "MiB");
    report.goal("memory with one dialog, all processes", ours.memory, "MiB", (bare.memory, "pywebview"), 1.0);
}

pub fn warm(report: &mut Report) {
    let ours = Screen::new();
    let theirs = Screen::new();
    let desktop = &ours.desktop;
    desktop.json(&["start", "--linger", "forever"]);
    let mut request = example("report");
    request["message"] = MARK.into();
    let mut zenity_times = Vec::new();
    let mut confirm_times = Vec::new();
    let mut report_times = Vec::new();
    let mut exit_times = Vec::new();
    for _ in 0..=RUNS {
        let (child, time) = theirs.time(zenity(&theirs));
        zenity_times.push(time);
        theirs.clear(child);

        let (mut child, time) = ours.time(confirm(&ours));
        confirm_times.push(time);
        // The rest after the pixels has outlasted the guard. Each key is pressed once, and a lost one stops the run.
        desktop.xdotool("key 1 sleep 0.1");
        let pressed = press_return(desktop);
        let status = child.wait_timeout(TIMEOUT).unwrap().expect("a key was lost");
        assert!(status.success());
        exit_times.push(pressed.elapsed().as_secs_f64() * 1000.0);
        until("the window to go", || !ours.shows_mark());
        std::thread::sleep(Duration::from_millis(300));

        let (mut child, time) = ours.time(desktop.command(&["dialog", &request.to_string()]));
        report_times.push(time);
        desktop.json(&["cancel", &desktop.open_id()]);
        child.wait().unwrap();
        until("the window to go", || !ours.shows_mark());
    }
    let [native, small, rich, exit] =
        [zenity_times, confirm_times, report_times, exit_times].map(|times| median(times.into_iter().skip(1)));
    report.figure("zenity", native, "ms");
    report.goal("warm, a confirm", small, "ms", (native, "zenity"), 0.6);
    report.goal("warm, a report with a table and a chart", rich, "ms", (native, "zenity"), 0.9);
    report.goal("from the answering key to the command's exit", exit, "ms", (native, "zenity"), 0.25);
}

/// Gives the moment of the press. xdotool is started first and told after, so that its own start is not counted.
pub fn press_return(desktop: &Desktop) -> Instant {
    let mut xdotool = desktop.tool("xdotool").arg("-").stdin(std::process::Stdio::piped()).spawn().unwrap();
    std::thread::sleep(Duration::from_millis(100));
    let pressed = Instant::now();
    std::io::Write::write_all(&mut xdotool.stdin.take().unwrap(), b"key --delay 0 Return\n").unwrap();
    std::thread::spawn(move || xdotool.wait());
    pressed
}

fn readings(rows: u32) -> String {
    let mut text = format!("time,{MARK} sensor,value,load\n");
    for row in 0..rows {
        let (day, hour, minute, second) = (1 + row / 86_400, row / 3_600 % 24, row / 60 % 60, row % 60);
        let wave = (f64::from(row) / 9_000.0).sin() * 40.0 + f64::from(row % 17);
        writeln!(text, "2026-01-{day:02} {hour:02}:{minute:02}:{second:02},north,{wave:.3},{}", row % 101).unwrap();
    }
    text
}

pub fn large(report: &mut Report) {
    let screen = Screen::new();
    let sizes = [("small.csv", 100_000), ("large.csv", 1_000_000)]
        .map(|(name, rows)| screen.desktop.write(&format!("shop/{name}"), readings(rows)).metadata().unwrap().len());
    // A window shows only once all of it is drawn, so a mark in its message stands for its chart too.
    let run = |words: &'static [&'static str]| move |screen: &Screen| screen.desktop.command(words);
    let chart = |file: &'static str| move |screen: &Screen| screen.desktop.command(&["chart", file, "--message", MARK]);
    let [small, tenth, whole, table] =
        cold_runs(&screen, 7, [&confirm, &chart("small.csv"), &chart("large.csv"), &run(&["table", "large.csv"])]);
    let [_, file] = sizes.map(|bytes| bytes as f64 / f64::from(1 << 20));
    report.figure("cold, a confirm", small.time, "ms");
    report.figure("cold, a chart of 100,000 rows", tenth.time, "ms");
    report.goal("cold, a chart of 1,000,000 rows", whole.time, "ms", (small.time, "a confirm"), 1.5);
    report.goal("cold, a table of 1,000,000 rows", table.time, "ms", (small.time, "a confirm"), 1.5);
    report.figure("the file of 1,000,000 rows", file, "MiB");
    report.goal("the host's peak with that chart", whole.host_peak, "MiB", (file, "the file"), 3.0);
    report.goal("the host's peak with that table", table.host_peak, "MiB", (file, "the file"), 3.0);
    report.goal(
        "what 1,000,000 rows add to the host's peak",
        whole.host_peak - small.host_peak,
        "MiB",
        (tenth.host_peak - small.host_peak, "100,000 rows"),
        12.0,
    );

    // Reading alone, since on screen a small file's is hidden behind the start of the window.
    let read = |file: &str| {
        median((0..3).map(|_| {
            let started = Instant::now();
            assert!(screen.desktop.command(&["chart", file, "--describe"]).output().unwrap().status.success());
            started.elapsed().as_secs_f64() * 1000.0
        }))
    };
    report.goal(
        "reading and describing 1,000,000 rows",
        read("large.csv"),
        "ms",
        (read("small.csv"), "100,000 rows"),
        12.0,
    );
}
