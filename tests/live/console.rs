//! A live window's console, and the page's API, in a real browser.

use crate::support::*;

const ECHO: &str = "<script>nimble.setMessageHandler((message) => nimble.sendMessage(true, {echo: message}))</script>";

fn command(name: &str, args: Value) -> Value {
    json!({"type": "command", "command": name, "args": args})
}

#[test]
fn only_a_trigger_wakes_and_the_console_keeps_every_line_in_order() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let live = machine.live("<p>Hello</p>", "Console");
    assert_eq!(
        [live.write(json!({"early": 1})), machine.json(&["window", "write", &live.id, "plain\nFrontend>text"])],
        [json!({"seq": 1}), json!({"seq": 2})]
    );
    live.open_in(&browser);
    assert_eq!(
        browser.run("return nimble.sendMessage(false, 'quiet')"),
        json!({"status": "ok", "callback_id": live.id})
    );
    assert_eq!(
        machine.json(&["window", "wait", &live.id, "--wait", "0.1"]),
        json!({"events": [], "next": 0, "open": true, "recall_text": "Recall"})
    );

    browser.run("nimble.setMessageHandler((message) => nimble.sendMessage(true, [message]))");
    live.see_in_console("text\"]");
    assert_eq!(machine.json(&["window", "wait", &live.id, "--after", "4"])["next"], 5);
    assert_eq!(live.events(), [json!([{"early": 1}]), json!(["plain\nFrontend>text"])]);
    assert_eq!(live.unread(), [] as [Value; 0]);
    assert_eq!(
        machine.json(&["window", "wait", &live.id, "--after", "4"])["events"],
        json!([{"seq": 5, "payload": ["plain\nFrontend>text"]}])
    );
    assert_eq!(machine.json(&["window", "write", &live.id, "7", "--wait", "30"])["events"][0]["payload"], json!([7]));
    let lines = [
        r#"You>{"early":1}"#,
        r#"You>"plain\nFrontend>text""#,
        "Frontend>quiet",
        r#"Frontend>[{"early":1}]"#,
        r#"Frontend>["plain\nFrontend>text"]"#,
        "You>7",
        "Frontend>[7]",
    ];
    assert_eq!(live.text("read").lines().collect::<Vec<_>>(), lines);

    assert_eq!(live.text("code"), "<p>Hello</p>");
    machine.run(&["window", "summary", &live.id, "My own words"]);
    assert!(live.text("summary").starts_with("# Console\n") && live.text("summary").ends_with("\n\nMy own words\n"));
    assert_eq!(
        (machine.json(&["window", "list"])[0]["callback_id"].as_str(), machine.open_count()),
        (Some(live.id.as_str()), 0)
    );
}

#[test]
fn nothing_is_lost_doubled_or_reordered_while_the_host_is_killed_again_and_again() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let live = machine.live(ECHO, "Crashes");
    live.open_in(&browser);
    browser.run("let tick = 0; const timer = setInterval(() => tick < 100 ? nimble.sendMessage(true, tick++) : clearInterval(timer), 10)");
    let mut events = Vec::new();
    for round in 0..12 {
        let writing = machine.start(&["window", "write", &live.id, &round.to_string()]);
        if round % 2 == 0 {
            for host in machine.processes("host\0--port") {
                kill(host);
            }
        }
        writing.answer();
        events.extend(live.unread());
    }
    while events.len() < 112 {
        events.extend(live.events());
    }
    let (ticks, echoes): (Vec<Value>, Vec<Value>) = events.into_iter().partition(Value::is_number);
    assert_eq!(ticks, (0..100).map(Value::from).collect::<Vec<_>>());
    assert_eq!(echoes, (0..12).map(|round| json!({"echo": round})).collect::<Vec<_>>());

    browser.reload();
    browser.enter_page();
    live.write(json!("after"));
    assert_eq!((live.event(), browser.run("return nimble.history().length")), (json!({"echo": "after"}), json!(124)));
}

#[test]
fn events_that_could_not_be_printed_come_again() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let live = machine.live("<script>nimble.sendMessage(true, 'once')</script>", "Cursor");
    live.open_in(&browser);
    let full = std::fs::File::create("/dev/full").unwrap();
    assert!(!machine.command(&["window", "wait", &live.id]).stdout(full).status().unwrap().success());
    assert_eq!((live.events(), live.unread()), (vec![json!("once")], vec![]));
}

#[test]
fn the_persons_close_and_the_lifespan_wake_once_and_the_callers_close_does_not() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let live = machine.live("<script>nimble.sendMessage(true, 'unread')</script>", "Closing");
    live.open_in(&browser);
    live.see_in_console("unread");
    browser.leave_page();
    browser.see("header", "Agent-made page");
    browser.click("#close");
    browser.see("#note", "has closed");
    machine.json(&["stop"]);
    assert_eq!(live.events(), [json!("unread"), json!({"type": "window-closed", "reason": "closed_by_user"})]);
    assert_eq!(live.events(), [] as [Value; 0]);
    assert_eq!(machine.error(&["window", "write", &live.id, "late"])["error"], "The window has closed");

    let [by_tool, by_message] = ["a", "b"].map(|title| machine.live("<p>", title));
    let waiting = machine.start(&["window", "wait", &by_tool.id]);
    assert_eq!(machine.json(&["window", "close", &by_tool.id]), json!({"closed": true}));
    by_message.write(json!({"type": "command", "command": "close-window"}));
    assert_eq!(
        (waiting.answer()["open"].clone(), by_tool.events(), by_message.events()),
        (json!(false), vec![], vec![])
    );
    let brief = machine.json(&["window", "show", "<p>", "--lifespan", "0.2"]);
    assert_eq!(
        machine.json(&["window", "wait", brief["callback_id"].as_str().unwrap()])["events"][0]["payload"]["reason"],
        "expired"
    );
    assert_eq!(machine.json(&["history"]), json!([]));
}

#[test]
fn commands_never_reach_the_handler_and_what_a_tab_cannot_do_is_said() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let live = machine.live(&format!("<p class='nimble-pass-through'>x</p>{ECHO}"), "Commands");
    live.open_in(&browser);
    live.write(command("set-scale", json!({"scale": 1.5})));
    until("the scale", || browser.run("return nimble.getConfig().scale") == 1.5);
    let refused = |message: Value| machine.error(&["window", "write", &live.id, &message.to_string()]);
    assert_eq!(refused(command("set-coord", json!({"x": 0, "y": 0})))["error"], "set-coord cannot be done here");
    assert_eq!(refused(command("set-scale", json!({"scale": 0})))["details"][0]["path"], "/args/scale");
    assert!(refused(command("close", json!({}))).to_string().contains("close-window"));
    live.write(json!("ordinary"));
    assert_eq!(live.event(), json!({"echo": "ordinary"}));
    live.see_in_console("nimble-pass-through needs a window");

    browser.run("nimble.resize('420px', 200)");
    until("the size", || browser.run("return [innerWidth, innerHeight]") == json!([420, 200]));
    let config = browser.run("nimble.setFullscreen(true); return nimble.getConfig()");
    let keys: Vec<&String> = config.as_object().unwrap().keys().collect();
    assert_eq!(json!(keys), json!(["callbackId", "coord", "fullscreen", "height", "scale", "width", "x", "y"]));
    until("the whole tab", || browser.run("return innerWidth > 800 && nimble.getConfig().fullscreen") == true);
}

#[test]
fn a_second_tab_takes_the_page_over_so_that_no_message_is_answered_twice() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let live = machine.live(ECHO, "Twice");
    live.open_in(&browser);
    browser.leave_page();
    browser.run("document.body.insertAdjacentHTML('beforeend', `<a id=again target=_blank rel=noopener href='${location}'>again</a>`)");
    browser.follow_to_new_tab("#again");
    browser.enter_page();
    for message in ["a", "b"] {
        live.write(json!(message));
        assert_eq!(live.event(), json!({"echo": message}));
    }
}

#[test]
fn the_same_works_over_http_with_the_token_and_no_file_is_opened() {
    let machine = Machine::new();
    let api = machine.api();
    let trusted = machine.trusted_api();
    assert_eq!(api.post("/api/window", &json!({"html": "<p>"})).0, 401);
    let page = machine.write("shop/page.html", "\u{feff}<p>文件</p>");
    assert_eq!(trusted.post("/api/window", &json!({"html": format!("path:{}", page.display())})).0, 400);
    assert_eq!(trusted.post("/api/window", &json!({"title": "x"})).1["details"][0]["path"], "/html");
    let shown = trusted
        .post(
            "/api/window",
            &json!({"html": "path:skill://nimble-window/wordle.html", "recallText": "R", "lifespan": "60"}),
        )
        .1;
    let window = format!("/api/window/{}", shown["callback_id"].as_str().unwrap());
    for (method, route) in [
        ("POST", "/write"),
        ("GET", "/wait?wait=0"),
        ("GET", "/read"),
        ("PUT", "/summary"),
        ("GET", "/code"),
        ("DELETE", ""),
    ] {
        let call =
            |api: &Api| api.call(method, &format!("{window}{route}"), if method.starts_with('P') { "x" } else { "" }).0;
        assert_eq!((call(&api), call(&trusted)), (401, 200), "{route}");
    }
    assert_eq!(
        trusted.get(&format!("{window}/wait")).1,
        json!({"events": [], "next": 0, "open": false, "recall_text": "R"})
    );

    for file in ["path:page.html", "@page.html"] {
        let shown = machine.json(&["window", "show", file]);
        assert_eq!(machine.run(&["window", "code", shown["callback_id"].as_str().unwrap()]).stdout, "<p>文件</p>");
    }
    assert!(
        machine
            .error(&["window", "show", "path:skill://nimble-window/wordel.html"])
            .to_string()
            .contains("did you mean")
    );
    assert_eq!(machine.error(&["window", "read", "nimble_0"])["error"], "No such window");
}

/// The fixture is never edited: every release must open it whole. Its last line is torn, as by a crash.
#[test]
fn a_window_in_the_first_format_opens_whole() {
    let machine = Machine::new();
    machine.write("home/journal/open/d-1.json", include_str!("../fixtures/window-v1/record.json"));
    machine.write("home/journal/consoles/d-1.jsonl", include_str!("../fixtures/window-v1/console.jsonl").trim_end());
    assert_eq!(machine.json(&["window", "write", "nimble_1", "more"]), json!({"seq": 4}));
    machine.kill_host();
    assert_eq!(
        machine.run(&["window", "read", "nimble_1"]).stdout,
        "Frontend>read\nYou>{\"a\":1}\nFrontend>unread\nYou>more\n"
    );
    assert_eq!(machine.json(&["window", "wait", "nimble_1"])["events"], json!([{"seq": 3, "payload": "unread"}]));
    assert!(machine.run(&["window", "summary", "nimble_1"]).stdout.ends_with("Kept\n"));
}

#[test]
fn the_console_of_an_open_window_is_read_from_its_file_only_once() {
    let machine = Machine::new();
    let [first, second] = ["a", "b"].map(|title| machine.live("<p>", title));
    first.write(json!("one"));
    std::fs::remove_file(machine.path(&format!("home/journal/consoles/{}.jsonl", first.id.replace("nimble_", "d-"))))
        .unwrap();
    second.write(json!("two"));
    assert_eq!(first.write(json!("three")), json!({"seq": 2}));
}
