//! The inbox behind the user's own proxy, and pushes to their own ntfy server.

use crate::support::*;

/// Pairs by the link that `open --qr` writes on a terminal.
fn phone(machine: &Machine) -> Browser {
    let terminal = Terminal::new(machine);
    terminal.tmux(&["resize-window", "-x", "120", "-y", "50"]);
    terminal.run("agent-interact open --qr");
    terminal.see("within 10 minutes");
    let screen = terminal.screen();
    assert!(screen.contains("█▀▀▀▀▀█"), "{screen}");
    let browser = Browser::new();
    browser.devtools(
        "Emulation.setDeviceMetricsOverride",
        json!({"width": 390, "height": 660, "deviceScaleFactor": 2, "mobile": true}),
    );
    browser.devtools("Emulation.setTouchEmulationEnabled", json!({"enabled": true}));
    browser.go(screen.split_whitespace().find(|word| word.contains("#pair=")).unwrap());
    until("the phone to connect", || machine.json(&["status"])["connectedClients"] == 1);
    browser
}

/// With a finger, on something that is wholly in view and large enough for one.
#[track_caller]
fn tap(browser: &Browser, selector: &str) {
    browser.find(selector);
    let [x, y, width, height] = browser.rectangle(selector);
    assert!(
        x >= 0.0 && x + width <= 390.0 && y >= 0.0 && y + height <= 660.0 && height >= 40.0,
        "{selector}: {x} {y} {width} {height}"
    );
    let point = json!([{"x": x + width / 2.0, "y": y + height / 2.0}]);
    browser.devtools("Input.dispatchTouchEvent", json!({"type": "touchStart", "touchPoints": point}));
    browser.devtools("Input.dispatchTouchEvent", json!({"type": "touchEnd", "touchPoints": []}));
}

fn behind_proxy(options: &str) -> (Machine, String) {
    let mut machine = Machine::new();
    let address = https_proxy(&mut machine, options);
    // The host is already running when the user writes the setting.
    machine.json(&["start", "--linger", "forever"]);
    machine.write("home/config.toml", format!("public_url = \"{address}/\""));
    (machine, address)
}

#[test]
fn every_type_is_answered_by_touch_through_a_proxy() {
    let (machine, _) = behind_proxy("");
    let browser = phone(&machine);
    let prompt = json!({"type": "permission", "tool": "Bash", "input": {"command": "rm -rf build && npm publish"}});
    let plain = |name: &str| (example(name), None);
    let form = json!({"type": "form", "fields": [{"id": "a", "label": "A", "type": "checkbox"}]});
    let requests = [(example("confirm"), Some(".choice")), (form, Some(".tick > label")), (prompt, None)];
    for (request, first) in requests
        .into_iter()
        .chain(["approval-hidden", "wait", "chart-bar", "report", "review", "plan", "progress"].map(plain))
    {
        let asked = machine.ask(&request);
        browser.ready(&asked.id());
        assert_eq!(browser.run("return document.documentElement.scrollWidth"), 390, "{request}");
        if let Some(first) = first {
            tap(&browser, first);
        }
        tap(&browser, ".buttons > .button:last-child");
        assert!(!asked.answer()["action"].as_str().unwrap().starts_with("__"), "{request}");
    }
}

#[test]
fn a_proxy_that_hides_its_name_works_too_and_lets_no_stranger_ask() {
    let (machine, address) = behind_proxy("header_up Host {upstream_hostport}");
    let browser = phone(&machine);
    let status = machine
        .tool("curl")
        .args(["-sk", "-o", "/dev/null", "-w", "%{http_code}", &format!("{address}/api/dialogs")])
        .output();
    assert_eq!(status.unwrap().stdout, b"401");
    let pending = machine.json(&["dialog", r#"{"type":"wait"}"#, "--no-wait"]);
    assert_eq!(pending["url"], format!("{address}/d/{}", pending["dialogId"].as_str().unwrap()));
    machine.json(&["cancel", pending["dialogId"].as_str().unwrap()]);

    machine.json(&["window", "show", "<p id=here>Hello</p>"]);
    browser.follow_to_new_tab(".frame a[href^='/live/']");
    browser.enter_page();
    browser.see("#here", "Hello");
}

#[test]
fn a_question_that_waits_is_pushed_with_nothing_that_answers_and_is_withdrawn() {
    let (machine, address) = behind_proxy("");
    let ntfy = Ntfy::start(&machine, free_port());
    let settings = format!("public_url = '{address}'\nntfy_url = '{}'\nremind_after = 1\n", ntfy.topic);
    machine.write("home/config.toml", format!("{settings}ntfy_token = 'tk_wrong'"));
    assert!(machine.run(&["doctor"]).stdout.contains("401"));
    machine.write("home/config.toml", format!("{settings}ntfy_token = '{}'", ntfy.token));
    let browser = phone(&machine);
    browser.go("about:blank");

    // With no tab open, a hook would otherwise hand back.
    let call = json!({"session_id": "s", "hook_event_name": "PermissionRequest", "cwd": machine.path("shop"),
        "tool_name": "Bash", "tool_input": {"command": "npm publish", "description": "private reasons"}});
    let hook = machine.pipe(&["hook", "claude"], call.to_string());
    let pushed = wait_for("the push", || ntfy.events(&machine).pop());
    let (id, link) = (machine.open_id(), pushed["click"].as_str().unwrap());
    assert_eq!(link, format!("{address}/d/{id}"));
    assert_eq!([&pushed["title"], &pushed["message"]], ["Claude Code · shop", "Run npm publish?"]);
    assert!(pushed.get("actions").is_none() && !pushed.to_string().contains("private"));

    let stranger = Browser::new();
    stranger.go(link);
    stranger.find(".pairing");
    browser.go(link);
    browser.ready(&id);
    tap(&browser, "[data-answers=allow]");
    assert_eq!(hook.answer()["hookSpecificOutput"]["decision"]["behavior"], "allow");
    until("the withdrawal", || {
        ntfy.events(&machine).iter().any(|it| it["event"] == "message_delete" && it["sequence_id"] == id)
    });
}

#[test]
fn a_server_that_hangs_holds_up_neither_the_answer_nor_the_next_host() {
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let machine = Machine::new();
    machine.write(
        "home/config.toml",
        format!("ntfy_url = 'http://{}/agents'\nremind_after = 0", silent.local_addr().unwrap()),
    );
    let asked = machine.ask(&json!({"type": "wait"}));
    let (_held, first_host) = (silent.accept().unwrap(), machine.host_pid());
    machine.json(&["cancel", &asked.id()]);
    assert_eq!(asked.answer()["action"], "__cancelled");
    machine.wait_for_exit();
    machine.post(&json!({"type": "wait"}));
    // The first is still waiting for the server.
    assert!(machine.processes("host").contains(&first_host) && machine.host_pid() != first_host);
}
