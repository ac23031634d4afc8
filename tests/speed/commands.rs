//! Commands that show nothing, a live window's round trip, and the size of the bundle.

use std::fs::File;
use std::process::Command;
use std::time::Instant;

use crate::support::*;
use crate::{Report, median};

const ROUNDS: usize = 200;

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
    times.map(median)
}

fn expect_output(command: &mut Command, text: &str) {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success() && String::from_utf8_lossy(&output.stdout).contains(text), "{output:?}");
}

pub fn measure(report: &mut Report) {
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
    report.figure("node -e 0", node, "ms");
    report.goal("a hook that one of 54 rules decides", hook, "ms", (node, "node"), 0.2);
    report.goal("status", status, "ms", (node, "node"), 0.2);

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
    report.goal("a live window's round trip, over HTTP", http, "ms", (16.0, "a frame"), 1.0);
    report.goal("the same, by command", command, "ms", (16.0, "a frame"), 1.0);
    let agent = ureq::Agent::from(ureq::Agent::config_builder().proxy(None).build());
    let bundle = agent.get(format!("{}/app.wasm", api.origin)).call().unwrap().body_mut().read_to_vec().unwrap();
    report.goal("the WebAssembly bundle", bundle.len() as f64 / 1000.0, "kB", (1000.0, "a MB"), 1.5);
}
