//! `run`: the command is untouched, and the window follows it.

use crate::support::*;

/// A line of shell that waits until the test creates this file.
fn gate(name: &str) -> String {
    format!("while [ ! -e ../{name} ]; do sleep 0.05; done")
}

fn run(machine: &Machine, flags: &[&str], script: &str) -> Running {
    machine.start(&[&["run", "--title", "Job"], flags, &["--", "sh", "-c", script]].concat())
}

#[test]
fn output_input_and_status_pass_through_unchanged() {
    let machine = Machine::new();
    let finished = machine
        .pipe(&["run", "--", "sh", "-c", "cat; printf 'e\\r\\033[1m\\n' >&2; exit 7"], "a\r\n::step b\0")
        .finish();
    assert_eq!(
        (finished.code, finished.stdout.as_str(), finished.stderr.as_str()),
        (Some(7), "a\r\n::step b\0", "e\r\u{1b}[1m\n")
    );
    assert_eq!(run(&machine, &[], "kill -TERM $$").finish().code, Some(143));
    assert_eq!(machine.pipe(&["run", "-"], "piped\n").finish().stdout, "piped\n");
    assert_eq!(run(&machine, &[], "sleep 600 & echo left running").finish().stdout, "left running\n");
    for arguments in [&["run", "--", "no-such-program"][..], &["run"], &["run", "--stall", "x", "--", "true"]] {
        let finished = machine.run(arguments);
        assert_eq!((finished.code, finished.stdout.as_str()), (Some(125), ""), "{}", finished.stderr);
    }
    machine.write("home/config.toml", "theme = 'pink'");
    assert_eq!(run(&machine, &[], "echo anyway").finish().stdout, "anyway\n");
}

#[test]
fn the_window_follows_steps_percent_colours_and_a_stall_and_then_notifies() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let script = format!(
        "echo '::steps Build, Test'; echo '::step Test'; printf '\\033[31m<b>red\\033[0m [5/10]\\n'; {}",
        gate("go")
    );
    let running = run(&machine, &["--stall", "1"], &script);
    browser.see(".log [data-colour='1']", "<b>red");
    assert_eq!(browser.each(".steps li", "element.dataset.status"), json!(["completed", "running"]));
    browser.see(".progress .figure", "75%");
    browser.see(".progress .label", "0:0");
    browser.see(".alert", "No output for");
    machine.write("go", "");
    assert_eq!((running.finish().code, machine.open_count()), (Some(0), 0));
    assert_eq!(machine.json(&["history", "--search", "Finished"])[0]["type"], "notification");
}

#[test]
fn its_window_takes_no_note_while_a_callers_progress_with_a_log_does() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let progress = json!({"type": "progress", "content": [{"kind": "log", "value": "a line"}]});
    let caller = browser.ask(&machine, &progress);
    browser.see(".log", "a line");
    browser.click(".add-note");
    browser.fill("__note", "Slower than usual");
    browser.press("ok");
    assert_eq!(caller.answer()["note"], "Slower than usual");

    let _job = run(&machine, &[], &format!("echo working; {}", gate("never")));
    browser.ready(&machine.open_id());
    browser.see(".log", "working");
    assert!(!browser.has(".add-note, [name=__note]"));
}

#[test]
fn a_failure_stays_on_screen_after_run_has_exited() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let running = run(&machine, &[], &format!("echo early; {}; echo last words >&2; exit 3", gate("go")));
    browser.see(".log", "early");
    let id = machine.open_id();
    machine.write("go", "");
    assert_eq!(running.finish().code, Some(3));
    browser.see(".alert", "exit status 3");
    browser.see(".log", "last words");
    browser.ready(&id);
    assert!(!browser.texts(".frame").to_string().contains("have changed"));
    browser.press("ok");
    assert_eq!(machine.json(&["wait", &id])["action"], "ok");

    assert_eq!(run(&machine, &[], "echo at once; false").finish().code, Some(1));
    browser.see(".log", "at once");
}

#[test]
fn stop_asks_the_whole_group_first_and_then_kills_what_is_left() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let script = "(trap '' TERM; exec sleep 601) & trap 'echo asked; exit 9' TERM; sleep 602 & echo ready; wait";
    let running = run(&machine, &[], script);
    browser.see(".log", "ready");
    browser.press("stop");
    let finished = running.finish();
    assert_eq!((finished.code, finished.stdout.as_str(), machine.open_count()), (Some(9), "ready\nasked\n", 0));
    until("the group to end", || machine.processes("sleep\x0060").is_empty());
}

#[test]
fn neither_a_dead_host_nor_a_closed_window_harms_the_command_and_it_can_ask_midway() {
    let desktop = Desktop::new();
    let script =
        format!("{}; '{}' approve Midway >/dev/null 2>&1 && echo approved", gate("go"), desktop.program.display());
    let running = run(&desktop, &[], &script);
    let first = desktop.window("Job");
    assert!(!desktop.has_focus(&first));
    let second = desktop.window_after_crash("Job", || desktop.kill_host());
    desktop.focus(&second);
    desktop.press(&second, "Escape");
    until("the window to close", || desktop.open_count() == 0);
    desktop.write("go", "");
    let question = desktop.window("Midway");
    desktop.focus(&question);
    desktop.press(&question, "y");
    let finished = running.finish();
    assert_eq!((finished.code, finished.stdout.as_str()), (Some(0), "approved\n"));
}

#[test]
fn a_signal_reaches_the_command_and_a_killed_run_takes_its_window_along() {
    let machine = Machine::new().with("AGENT_INTERACT_UI", "browser");
    let running = run(&machine, &[], &format!("trap 'exit 4' TERM; echo >../ready; {}", gate("never")));
    until("the trap", || machine.read("ready") == "\n");
    assert!(machine.tool("sh").args(["-c", &format!("kill -TERM {}", running.pid())]).status().unwrap().success());
    assert_eq!(running.finish().code, Some(4));
    machine.json(&["stop"]);

    let running = run(&machine, &[], &gate("never"));
    machine.open_id();
    running.kill();
    until("the window to go", || machine.open_count() == 0);
}

#[test]
fn a_command_can_read_the_terminal() {
    let machine = Machine::new();
    let terminal = machine.on_terminal("run -- sh -c 'read name; echo hello $name'");
    let finished = Running::new(terminal, b"Ada\n".into()).finish();
    assert!(finished.code == Some(0) && finished.stdout.contains("hello Ada"), "{}", finished.stdout);
}

#[test]
fn a_million_lines_pass_through_in_bounded_memory_while_the_window_answers() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let running = run(
        &machine,
        &[],
        &format!("seq -f 'line %.0f of a long and rather repetitive build log' 1000000; {}", gate("go")),
    );
    browser.see(".log", "line 1000000 ");
    let heap = mebibytes(running.pid(), "status", "RssAnon:");
    assert!(heap > 0.0 && heap < 16.0, "{heap} MiB for 50 MiB of output");
    browser.press("hide");
    until("the window to go", || machine.open_count() == 0);
    machine.write("go", "");
    assert_eq!(running.finish().stdout.lines().count(), 1_000_000);
}

#[test]
fn a_commands_output_leaves_the_journal_with_its_window() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let script = machine.script("deploy", "echo token=hunter2; until [ -e go ]; do sleep 0.1; done; exit 3");
    let running = machine.start(&["run", "--", &script]);
    browser.see(".frame", "token=hunter2");
    machine.write("shop/go", "");
    assert_eq!(running.finish().code, Some(3));
    browser.see(".alert", "exit status 3");
    browser.press("ok");
    browser.see(".frame .outcome", "OK");
    let found = machine.tool("grep").args(["-r", "hunter2"]).arg(machine.path("home")).output().unwrap();
    assert_eq!(found.status.code(), Some(1), "{found:?}");
}
