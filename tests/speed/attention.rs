//! A working day with default settings: the first question of an agent's turn, and one question after another.

use std::time::{Duration, Instant};

use crate::pixels::{press_return, zenity};
use crate::screen::{MARK, Screen};
use crate::support::*;
use crate::{Report, median};

/// After one more, which only fills the caches.
const RUNS: usize = 11;
/// An agent thinks for this long before it asks.
const THINKING: Duration = Duration::from_secs(3);
/// Longer than a dialog's guard.
const READING: Duration = Duration::from_millis(1_200);

fn hook(desktop: &Desktop, name: &str) -> Running {
    let input = json!({"command": "npm publish --tag next", "description": MARK});
    let event = json!({"session_id": "s", "hook_event_name": name, "tool_name": "Bash", "tool_input": input});
    desktop.pipe(&["hook", "claude"], event.to_string())
}

/// Each run has a new host, so its question is the first that anything has drawn.
pub fn turn(report: &mut Report) {
    let screen = Screen::new();
    let desktop = &screen.desktop;
    let mut times = [const { Vec::new() }; 3];
    for _ in 0..=RUNS {
        let (child, time) = screen.time(zenity(&screen));
        times[0].push(time);
        screen.clear(child);

        hook(desktop, "UserPromptSubmit").finish();
        std::thread::sleep(THINKING);
        let started = Instant::now();
        let prompt = hook(desktop, "PermissionRequest");
        times[1].push(screen.time_mark(started));
        prompt.kill();
        screen.end_programs();

        let mcp = Mcp::new(desktop, &[]);
        mcp.request("listTools", json!({}));
        std::thread::sleep(THINKING);
        let started = Instant::now();
        mcp.start("dialog", json!({"type": "confirm", "title": "Which?", "message": MARK, "options": ["One", "Two"]}));
        times[2].push(screen.time_mark(started));
        screen.end_programs();
    }
    let [native, prompt, dialog] = times.map(|times| median(times.into_iter().skip(1)));
    report.figure("zenity", native, "ms");
    report.goal("a hook's prompt, 3 s into a turn", prompt, "ms", (native, "zenity"), 0.5);
    report.goal("an MCP dialog, 3 s after the server's start", dialog, "ms", (native, "zenity"), 0.4);
}

pub fn idle(report: &mut Report) {
    let screen = Screen::new();
    hook(&screen.desktop, "UserPromptSubmit").finish();
    let busy = || screen.programs().into_iter().map(processor_nanoseconds).sum::<f64>();
    // WebKit collects its garbage in a few bursts, for most of a minute.
    std::thread::sleep(Duration::from_secs(60));
    let before = busy();
    // It also measures its own memory every 30 s, so a shorter time would hold that by chance or not.
    std::thread::sleep(Duration::from_secs(60));
    let milliseconds = (busy() - before).max(0.0) / 1e6;
    report.goal("idle in a turn, processor time in 60 s", milliseconds, "ms", (60.0, "a thousandth"), 1.0);
}

/// The time that a process's threads have spent on a processor. It is 0 for a process that has gone.
fn processor_nanoseconds(pid: u32) -> f64 {
    let Ok(threads) = std::fs::read_dir(format!("/proc/{pid}/task")) else { return 0.0 };
    let statistics =
        threads.flatten().filter_map(|thread| std::fs::read_to_string(thread.path().join("schedstat")).ok());
    statistics.filter_map(|line| line.split(' ').next()?.parse::<f64>().ok()).sum()
}

/// Every second question has the mark. The time runs from the key that answers the one before it.
pub fn twelve(report: &mut Report) {
    let screen = Screen::new();
    let desktop = &screen.desktop;
    let ask = |number: usize| {
        let options = ["One", if number % 2 == 1 { MARK } else { "Two" }];
        desktop.post(&json!({"type": "confirm", "title": format!("Question {number}"), "options": options}));
    };
    let memory_with = |numbers: std::ops::Range<usize>| {
        numbers.for_each(ask);
        desktop.window("Question 0");
        std::thread::sleep(THINKING);
        screen.memory()
    };
    let (one, twelve) = (memory_with(0..1), memory_with(1..12));
    report.figure("memory with one question", one, "MiB");
    report.goal("memory with twelve", twelve, "MiB", (one, "one"), 1.15);

    desktop.focus(&desktop.window("Question 0"));
    let answer = || {
        std::thread::sleep(READING);
        desktop.xdotool("key 1 sleep 0.1");
        press_return(desktop)
    };
    let times = (0..RUNS).map(|run| {
        let time = screen.time_mark(answer());
        answer();
        until("the next", || !screen.shows_mark());
        (12 + 2 * run..14 + 2 * run).for_each(ask);
        time
    });
    report.goal("from the answering key to the next question", median(times), "ms", (50.0, "3 frames"), 1.0);
}
