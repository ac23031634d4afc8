//! While an agent works, a window is ready.

use std::os::unix::process::CommandExt;

use crate::support::*;

fn tell(machine: &Machine, name: &str, session: &str) {
    let event = json!({"session_id": session, "cwd": machine.path("shop"), "hook_event_name": name, "last_assistant_message": "All green."});
    assert_eq!(machine.pipe(&["hook", "claude"], event.to_string()).finish().stdout, "");
}

fn pages(machine: &Machine) -> Vec<u32> {
    machine.processes("WebKitWebProcess")
}

#[test]
fn a_window_is_ready_from_the_start_of_a_turn_until_the_last_turn_ends() {
    let desktop = Desktop::new();
    tell(&desktop, "UserPromptSubmit", "a");
    tell(&desktop, "UserPromptSubmit", "b");
    let ready = wait_for("a page", || pages(&desktop).pop());
    tell(&desktop, "Stop", "a");
    let (running, window) = desktop.show(&note_form("Warm"));
    desktop.answer_with(&window, "Return", running);
    until("the window to go", || desktop.windows().is_empty());
    assert_eq!(pages(&desktop), [ready]);

    kill(ready);
    until("another in its place", || pages(&desktop).iter().any(|page| *page != ready));
    tell(&desktop, "Stop", "b");
    desktop.wait_for_exit();
    assert_eq!(desktop.json(&["history"]).as_array().unwrap().len(), 1);
}

#[test]
fn with_no_display_a_turn_starts_nothing_and_an_agent_that_is_killed_holds_nothing() {
    let machine = Machine::new();
    tell(&machine, "UserPromptSubmit", "a");
    assert_eq!(machine.json(&["status"])["status"], "stopped");

    let desktop = Desktop::new();
    let line = format!("'{}' hook claude; sleep 600; true", program().display());
    let mut shell = desktop.tool("sh");
    shell.arg0("claude").args(["-c", &line]);
    let agent =
        Running::new(shell, json!({"session_id": "a", "hook_event_name": "UserPromptSubmit"}).to_string().into());
    until("a page", || !pages(&desktop).is_empty());
    kill(agent.pid());
    desktop.wait_for_exit();
}

#[test]
fn an_mcp_server_has_a_window_ready_until_it_exits() {
    let desktop = Desktop::new();
    let mcp = Mcp::new(&desktop, &[]);
    mcp.request("listTools", json!({}));
    let ready = wait_for("a page", || pages(&desktop).pop());
    let call = mcp.start("dialog", note_form("Warm"));
    desktop.press(&desktop.window("Warm"), "Return");
    assert_eq!((&mcp.finish(call)["action"], pages(&desktop)), (&json!("submitted"), vec![ready]));
    mcp.close();
    desktop.wait_for_exit();
}

#[test]
fn two_displays_each_keep_their_ready_window() {
    let (mut desktop, other) = (Desktop::new(), Desktop::new());
    tell(&desktop, "UserPromptSubmit", "a");
    let first = wait_for("a page", || pages(&desktop).pop());
    let own = desktop.env["DISPLAY"].clone();
    desktop.machine.set("DISPLAY", &other.env["DISPLAY"]);
    tell(&desktop, "UserPromptSubmit", "b");
    until("two pages", || pages(&desktop).len() == 2);
    desktop.machine.set("DISPLAY", &own);
    let _running = desktop.show(&note_form("Warm"));
    assert!(pages(&desktop).len() == 2 && pages(&desktop).contains(&first));
}

#[test]
fn the_end_of_a_long_turn_is_told_unless_that_is_off_or_the_person_broke_it_off() {
    let cases = [("true", "Stop", 1), ("false", "Stop", 0), ("true", "SessionEnd", 0)];
    for (setting, ending, count) in cases {
        let machine = Machine::new().with("AGENT_INTERACT_NOTIFY_DONE", setting).with("AGENT_INTERACT_UI", "browser");
        tell(&machine, "UserPromptSubmit", "a");
        let only_entry = |folder: std::path::PathBuf| folder.read_dir().unwrap().next().unwrap().unwrap().path();
        let start = only_entry(only_entry(machine.path("home/hook-calls")));
        let mut stored: Value = serde_json::from_slice(&std::fs::read(&start).unwrap()).unwrap();
        stored["state"]["began"] = (stored["state"]["began"].as_u64().unwrap() - 31_000).into();
        std::fs::write(start, stored.to_string()).unwrap();
        tell(&machine, ending, "a");
        let history = machine.json(&["history"]);
        let subjects: Vec<_> = history.as_array().unwrap().iter().map(|line| line["subject"].clone()).collect();
        assert_eq!(subjects, vec!["Claude Code · shop has finished · All green."; count]);
    }
}
