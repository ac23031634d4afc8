//! The npm packages, installed outside the checkout.

use std::path::Path;

use crate::support::*;

/// Packs the programs under test, and installs them.
fn install(machine: &mut Machine) {
    let mut pack = std::process::Command::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("../scripts/package"));
    pack.arg("npm")
        .env("AGENT_INTERACT_PROGRAMS", program().parent().unwrap())
        .env("CARGO_TARGET_DIR", machine.path("target"));
    let packed = pack.output().unwrap();
    assert!(packed.status.success(), "{packed:?}");
    let files = String::from_utf8(packed.stdout).unwrap();
    let mut npm = machine.tool("npm");
    let output = npm
        .args(["install", "--global", "--offline", "--prefix"])
        .arg(machine.path("node"))
        .args(files.lines())
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    machine.program = machine.path("node/bin/agent-interact");
}

#[test]
fn it_asks_passes_on_how_it_ended_and_connects_agents_to_a_program_that_outlasts_it() {
    let mut machine = Machine::new();
    install(&mut machine);
    let browser = Browser::paired(&machine);
    let asked = machine.start(&["approve", "Ship it?"]);
    browser.ready(&asked.id());
    browser.press("rejected");
    assert_eq!(asked.finish().code, Some(10));

    let terminal = Terminal::new(&machine);
    terminal.run("bash -c 'agent-interact approve Again; echo went on'");
    terminal.press("Approve Y", "C-c");
    until("it to be withdrawn", || machine.open_count() == 0);
    terminal.assert_restored();
    assert!(!terminal.screen().contains("\nwent on"));
    drop(terminal);

    let install = ["install", "--agent", "claude", "--hooks"];
    let names_the_copies = |report: Value| report["notes"].to_string().contains(".local/share/agent-interact/bin");
    assert!(names_the_copies(machine.json(&install)), "the command is not on the PATH");
    machine.set("PATH", &format!("{}:{}", machine.path("node/bin").display(), machine.env["PATH"]));
    assert!(!names_the_copies(machine.json(&install)));
    let copy = machine.path("user/.local/share/agent-interact/bin/agent-interact");
    let settings: Value = serde_json::from_str(&machine.read("user/.claude.json")).unwrap();
    assert_eq!(settings["mcpServers"]["agent-interact"]["command"], copy.to_str().unwrap());
    assert!(machine.read("user/.claude/settings.json").contains(&format!("{} hook claude", copy.display())));
    machine.write("user/.local/share/agent-interact/bin/agent-interact-diagram", "of an earlier release");
    assert!(machine.run(&["doctor"]).stdout.contains("from before an upgrade"));
    assert_eq!(machine.json(&["update"])["changes"].as_array().unwrap().len(), 1);

    machine.json(&["stop"]);
    std::fs::remove_dir_all(machine.path("node")).unwrap();
    machine.program = copy;
    assert_eq!(Mcp::new(&machine, &[]).request("listTools", json!({}))["tools"][0]["name"], "dialog");
    assert_eq!(machine.json(&["update"])["changes"], json!([]));
    assert!(names_the_copies(machine.json(&["uninstall"])));

    // Another copy of the program finds the skill out of date too, and tells the worse fault.
    machine.json(&install);
    std::fs::remove_file(std::mem::replace(&mut machine.program, program())).unwrap();
    assert!(machine.run(&["doctor"]).stdout.contains("which is not there"));
}
