//! The paths that a request names obey the rules for `Read`.

use crate::support::*;

fn machine_with(rules: &str) -> Machine {
    let machine = Machine::new();
    machine.write("home/rules.toml", format!("version = 1\n{rules}"));
    machine.write("shop/.env", "KEY,VALUE\ntoken,hunter2\n");
    machine
}

#[test]
fn no_way_of_naming_a_file_reads_one_that_a_rule_denies() {
    let machine = machine_with("deny = [\"Read(.env)\"]");
    std::os::unix::fs::symlink(".env", machine.path("shop/link.md")).unwrap();
    let (dialog, window) = (machine.post(&json!({"type": "progress"})), machine.live("<p>", "Open").id);
    let node = r#"{"content":[{"kind":"table","file":"./.env"}]}"#;
    let commands: [&[&str]; 10] = [
        &["window", "show", "path:.env"],
        &["window", "show", "@../shop/.env"],
        &["window", "write", &window, "@.env"],
        &["window", "summary", &window, "@.env"],
        &["review", "link.md"],
        &["table", ".env"],
        &["table", ".env", "--describe"],
        &["validate", "@.env"],
        &["dialog", "@.env"],
        &["patch", &dialog, node],
    ];
    for arguments in commands {
        let error = machine.error(arguments).to_string();
        assert!(error.contains("Read(.env)") && !error.contains("hunter2"), "{arguments:?}: {error}");
    }
    let mcp = Mcp::new(&machine, &[]);
    let uri = format!("path:file://{}", machine.path("shop/.env").display());
    for (tool, arguments) in [
        ("window", json!({"action": "show", "html": "path:.env"})),
        ("window", json!({"action": "show", "html": uri})),
        ("dialog", json!({"type": "review", "file": ".env"})),
    ] {
        let result = mcp.request("callTool", json!({"name": tool, "arguments": arguments})).to_string();
        assert!(result.contains("The file may not be read"), "{result}");
    }
    assert_eq!(machine.read("home/audit.jsonl").lines().count(), 13);

    for arguments in [&["table", "-", "--describe"][..], &["window", "show", "-"]] {
        let output =
            machine.command(arguments).stdin(std::fs::File::open(machine.path("shop/.env")).unwrap()).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains("Read(.env)"), "{arguments:?}");
    }

    let mut from_elsewhere = machine.command(&["table", "../shop/.env", "--describe"]);
    let output = from_elsewhere.current_dir(machine.path("user")).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("Read(.env)"));
}

#[test]
fn a_search_of_the_history_does_not_find_the_lines_that_a_prompt_read_from_a_file() {
    let machine = machine_with("");
    let id = machine
        .post(&json!({"type": "permission", "tool": "Write", "input": {"file_path": ".env", "content": "mine"}}));
    machine.json(&["cancel", &id]);
    let found = |words: &str| machine.json(&["history", "--search", words]).as_array().unwrap().len();
    assert_eq!((found("mine"), found("hunter2")), (1, 0));
}

#[test]
fn a_file_that_a_rule_asks_about_is_read_only_once_the_person_allows_it() {
    let machine = machine_with("ask = [\"Read(.env)\"]");
    let browser = Browser::paired(&machine);
    for (button, is_read) in [("deny", false), ("allow", true)] {
        let running = machine.start(&["table", ".env", "--describe"]);
        browser.ready(&machine.open_id());
        browser.see(".frame", "Read(.env)");
        browser.press(button);
        let finished = running.finish();
        assert_eq!((finished.code == Some(0), finished.stdout.contains("VALUE")), (is_read, is_read));
    }
}

#[test]
fn an_agent_that_needs_no_leave_to_use_us_reads_no_more_than_it_may() {
    let machine = machine_with("").with("CLAUDECODE", "1");
    machine.write(
        "user/.claude/settings.json",
        r#"{"permissions": {"deny": ["Read(./.env)"], "allow": ["Read(~/data/**)"]}}"#,
    );
    let [outside, allowed, inside] = ["user/keys.csv", "user/data/sales.csv", "shop/sales.csv"]
        .map(|file| machine.write(file, "a,b\n1,2\n").display().to_string());
    machine.json(&["table", &outside, "--describe"]);

    machine.json(&["install", "--agent", "claude", "--hooks"]);
    assert!(machine.error(&["table", ".env", "--describe"]).to_string().contains("Read(./.env)"));
    machine.json(&["table", &allowed, "--describe"]);
    machine.json(&["table", &inside, "--describe"]);
    let browser = Browser::paired(&machine);
    let running = machine.start(&["table", &outside, "--describe"]);
    browser.ready(&machine.open_id());
    browser.see(".frame h1", "Read ~/keys.csv?");
    browser.press("deny");
    assert_eq!(running.finish().code, Some(1));
}

#[test]
fn the_tools_hints_say_which_can_reach_the_network_or_take_something_away() {
    let machine = Machine::new();
    let listed = Mcp::new(&machine, &[]).request("listTools", json!({}));
    let with = |hint: &str| -> Vec<Value> {
        let tools = listed["tools"].as_array().unwrap().iter();
        tools.filter(|tool| tool["annotations"][hint] == true).map(|tool| tool["name"].clone()).collect()
    };
    assert_eq!(with("openWorldHint"), ["dialog", "patch", "window"]);
    assert_eq!(with("destructiveHint"), ["patch", "cancel", "window"]);
}
