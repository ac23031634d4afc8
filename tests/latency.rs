//! The benchmark that `scripts/bench` runs. What is compared takes turns, so that a noisy machine slows all alike.

#![allow(clippy::unwrap_used, reason = "a benchmark that fails should stop")]

#[allow(dead_code, unused_imports, reason = "it is shared with the tests")]
mod support;

use std::fs::File;
use std::process::{Command, ExitCode};
use std::time::Instant;

use support::*;

const ROUNDS: usize = 200;
const FRAME_MS: f64 = 16.0;

/// The median of each action's times, in milliseconds.
fn medians<const COUNT: usize>(actions: [&dyn Fn(); COUNT]) -> [f64; COUNT] {
    let mut times = [const { Vec::new() }; COUNT];
    for _ in 0..ROUNDS {
        for (action, times) in actions.iter().zip(&mut times) {
            let started = Instant::now();
            action();
            times.push(started.elapsed().as_secs_f64() * 1000.0);
        }
    }
    times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    })
}

fn expect_output(command: &mut Command, text: &str) {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success() && String::from_utf8_lossy(&output.stdout).contains(text), "{output:?}");
}

fn hook_is_quick() -> bool {
    let machine = Machine::new();
    let others: String = (0..50).map(|rule| format!("'Bash(tool{rule} *)', ")).collect();
    machine.write(
        "home/rules.toml",
        format!("allow = [{others}'Bash(git log *)', 'Bash(head *)']\ndeny = ['Bash(rm *)', 'Read(.env)']"),
    );
    let event = json!({"hook_event_name": "PermissionRequest", "tool_name": "Bash", "tool_input": {"command": "git log --oneline | head -5"}});
    let event = machine.write("event.json", event.to_string());
    let [hook, status, node] = medians([
        &|| expect_output(machine.command(&["hook", "claude"]).stdin(File::open(&event).unwrap()), "\"allow\""),
        &|| expect_output(&mut machine.command(&["status"]), "stopped"),
        &|| expect_output(machine.tool("node").args(["-e", "0"]), ""),
    ]);
    println!("node -e 0                        {node:6.2} ms");
    println!("a hook that a rule decides       {hook:6.2} ms  {:.2} x node (goal 0.20)", hook / node);
    println!("status                           {status:6.2} ms  {:.2} x node", status / node);
    hook <= node / 5.0
}

fn live_window_is_quick() -> bool {
    let desktop = Desktop::new();
    let api = desktop.trusted_api();
    let live = desktop
        .live("<script>nimble.setMessageHandler((message) => nimble.sendMessage(true, message))</script>", "Echo");
    desktop.window("Agent-made page: Echo");
    let [http, command] = medians([
        &|| {
            assert_eq!(
                api.post(&format!("/api/window/{}/write?wait=10", live.id), &json!("ping")).1["events"][0]["payload"],
                "ping"
            )
        },
        &|| expect_output(&mut desktop.command(&["window", "write", &live.id, "ping", "--wait", "10"]), "ping"),
    ]);
    println!("live round trip, over HTTP       {http:6.2} ms  {:.2} of a frame", http / FRAME_MS);
    println!("live round trip, by command      {command:6.2} ms  {:.2} of a frame (goal 1.00)", command / FRAME_MS);
    command < FRAME_MS
}

fn main() -> ExitCode {
    if [hook_is_quick(), live_window_is_quick()] == [true; 2] { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
