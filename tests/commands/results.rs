//! Results, errors and the host's life, as a shell sees them.

use std::net::TcpListener;

use crate::support::*;

#[test]
fn validate_reads_a_literal_a_file_and_stdin_alike_and_starts_nothing() {
    let machine = Machine::new();
    let text = r#"{"type":"confirm","options":["是"]}"#;
    machine.write(
        "shop/ask.json",
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    let request = json!({"type": "confirm", "options": [{"id": "是", "label": "是"}], "allowMultiple": false});
    let expected = json!({"valid": true, "request": request, "warnings": []});
    assert_eq!(machine.json(&["validate", text]), expected);
    assert_eq!(machine.json(&["validate", "@ask.json"]), expected);
    assert_eq!(machine.pipe(&["validate", "-"], text).answer(), expected);
    assert_eq!(machine.json(&["status"]), json!({"status": "stopped"}));
    assert_eq!(machine.json(&["list"]), json!([]));
    assert!(!machine.path("home").exists());
}

#[test]
fn every_error_is_json_on_stdout_with_exit_1_and_starts_nothing() {
    let machine = Machine::new();
    let bad = custom(json!([{"kind": "tabel"}])).to_string();
    let error = machine.error(&["dialog", &bad]);
    assert_eq!(
        (&error["error"], &error["details"][0]["path"]),
        (&json!("Invalid custom schema"), &json!("/content/0/kind"))
    );
    let cases: [(&[&str], &str); 8] = [
        (&[], "a command is required"),
        (&["dailog"], "dialog"),
        (&["dialog", "{type:wait,", "title:t}"], "@file"),
        (&["dialog", "@missing.json"], "missing.json"),
        (&["dialog", "@/dev/zero"], "16 MiB"),
        (&["dialog", "{}", "--wait", "soon"], "seconds"),
        (&["wait", "../token"], "history"),
        (&["status", "--theme", "pink"], "light, dark"),
    ];
    for (arguments, advice) in cases {
        let error = machine.error(arguments);
        assert!(error["details"][0]["message"].as_str().unwrap().contains(advice), "{error}");
    }
    assert!(!machine.path("home").exists());
}

#[test]
fn the_envelope_wraps_results_and_errors() {
    let machine = Machine::new();
    assert_eq!(machine.json(&["status", "--envelope"]), json!({"result": {"status": "stopped"}, "error": null}));
    let error = machine.error(&["--envelope", "dialog", "{}"]);
    assert_eq!((error.get("result"), &error["error"]), (Some(&Value::Null), &json!("type is required")));
    assert_eq!(machine.error(&["--envelope", "nonsense"]).get("result"), Some(&Value::Null));
    assert!(machine.run(&["dialog", "--help"]).stdout.contains("allowMultiple"));
}

#[test]
fn the_host_starts_by_itself_and_goes_with_its_last_dialog() {
    let machine = Machine::new();
    let running = machine.ask(&json!({"type": "wait", "title": "T"}));
    let id = running.id();
    let listed = machine.json(&["list"]);
    let created_at = listed[0]["createdAt"].as_u64().unwrap();
    assert_eq!(
        listed,
        json!([{"id": id, "type": "wait", "title": "T", "subject": "T", "source": {"project": "shop"}, "createdAt": created_at}])
    );
    assert_eq!(machine.json(&["cancel", &id]), json!({"cancelled": true}));
    let answer = running.answer();
    assert_eq!((outcome(&answer), &answer["reason"]), (("__cancelled", &Value::Null), &json!("caller")));
    assert!(answer["hint"].as_str().unwrap().contains("not consent"));
    until("every process to go", || machine.processes("").is_empty());
    assert_eq!(machine.json(&["cancel", &id]), json!({"cancelled": false}));
}

#[test]
fn stop_ends_open_dialogs_as_shutdown() {
    let machine = Machine::new();
    let running = machine.ask(&json!({"type": "approval"}));
    running.id();
    assert_eq!(machine.json(&["stop"]), json!({"status": "stopped"}));
    assert_eq!(running.answer()["action"], "__shutdown");
    assert_eq!(machine.json(&["status"]), json!({"status": "stopped"}));
}

#[test]
fn a_taken_port_gives_way_to_the_last_one_and_the_stranger_is_sent_nothing() {
    let machine = Machine::new();
    let last = machine.json(&["start"])["port"].clone();
    machine.json(&["stop"]);
    let stranger = TcpListener::bind("127.0.0.1:0").unwrap();
    let wanted = json!({"port": stranger.local_addr().unwrap().port()}).to_string();
    assert_eq!(machine.json(&["start", &wanted])["port"], last);
    stranger.set_nonblocking(true).unwrap();
    assert!(stranger.accept().is_err());
}

#[test]
fn a_host_in_the_foreground_serves_until_it_is_stopped() {
    let machine = Machine::new();
    let host = machine.start(&["start", "--foreground"]);
    let pid = machine.host_pid();
    assert_eq!(machine.error(&["start", "--foreground"])["error"], "A host is already running");
    machine.json(&["stop"]);
    assert_eq!(host.answer()["pid"], pid);
}

#[test]
fn the_host_inherits_no_pipe_of_the_command_that_started_it() {
    let machine = Machine::new();
    let mut shell = machine.tool("sh");
    shell.args(["-c", r#""$0" start 3>&1 9>&1 | cat"#]).arg(&machine.program);
    assert_eq!(Running::new(shell, Vec::new()).answer()["status"], "running");
    assert_eq!(machine.json(&["status"])["status"], "running");
}

#[test]
fn settings_come_from_flags_then_variables_then_the_file_and_a_slip_is_named() {
    let mut machine = Machine::new();
    let title = |machine: &Machine, flags: &[&str]| {
        machine.json(&[&["dialog", r#"{"type":"wait"}"#, "--no-wait"], flags].concat());
        let title = machine.json(&["list"])[0]["title"].clone();
        machine.json(&["stop"]);
        title
    };
    machine.write("home/config.toml", "\u{feff}version = 1\r\nlanguage = \"zh\"\r\n");
    assert_eq!(title(&machine, &[]), "等待你的操作");
    machine.set("AGENT_INTERACT_LANGUAGE", "en");
    assert_eq!(title(&machine, &[]), "Waiting for you");
    assert_eq!(title(&machine, &["--language", "zh"]), "等待你的操作");
    machine.write("home/config.toml", "require_tokn = true\n");
    assert!(machine.error(&["start"]).to_string().contains("did you mean \\\"require_token"));
}

#[test]
fn the_demo_shows_its_examples_until_one_is_dismissed() {
    let machine = Machine::new();
    let tour = machine.start(&["demo"]);
    let id = machine.open_id();
    assert!(machine.run(&["list"]).stdout.contains("1 of 14"));
    machine.json(&["cancel", &id]);
    let finished = tour.finish();
    let answers = finished.json();
    assert!(!finished.stderr.contains("agent-interact wait"), "{}", finished.stderr);
    assert_eq!((answers.as_array().unwrap().len(), &answers[0]["example"]), (1, &json!("confirm")));
    assert!(machine.error(&["demo", "chart-pei"]).to_string().contains("did you mean \\\"chart-pie"));
}

#[test]
fn the_whole_tour_can_be_answered_and_saves_no_rule() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let tour = machine.start(&["demo"]);
    let at = |name: &str| until(name, || tour.stderr().contains(&format!(": {name};")));
    let main_button = ".frame[data-clickable] .buttons > .button:last-child";
    let before_game = [
        "confirm",
        "form",
        "approval",
        "permission",
        "progress",
        "chart-line",
        "rows",
        "report",
        "plan",
        "review",
        "page",
    ];
    for name in before_game {
        at(name);
        let id = machine.open_id();
        browser.go(&format!("http://127.0.0.1:{}/d/{id}", machine.json(&["status"])["port"]));
        browser.ready(&id);
        match name {
            "confirm" => browser.click(".choice"),
            "form" => browser.fill("host", "db"),
            "progress" => browser.see(".frame", "100%"),
            "permission" => assert!(!browser.has(".grant")),
            _ => {}
        }
        if name == "approval" { browser.press("rejected") } else { browser.click(main_button) }
    }
    at("live");
    browser.follow_to_new_tab(".frame a[href^='/live/']");
    browser.enter_page();
    browser.click("button.cell");
    let game = machine.json(&["window", "list"])[0]["callback_id"].as_str().unwrap().to_owned();
    until("the reply", || machine.run(&["window", "read", &game]).stdout.contains(r#""pos":[1,1]"#));
    machine.json(&["window", "close", &game]);
    at("wait");
    machine.json(&["cancel", &machine.open_id()]);
    assert_eq!(tour.answer().as_array().unwrap().len(), before_game.len() + 2);
}
