//! Later, quiet and the sound.

use crate::support::*;

fn deferral(machine: &Machine, id: &str) -> Value {
    machine.run(&["wait", id, "--wait", "0"]).json()["deferred"].clone()
}

#[test]
fn later_brings_the_next_question_tells_the_caller_and_comes_back_with_what_was_typed() {
    let desktop = Desktop::new();
    let mut request = note_form("First");
    request["timeout"] = 30.into();
    let (first, window) = desktop.show(&request);
    desktop.type_note(&first.id(), &window, "half");
    let second = desktop.show_behind("First", &note_form("Second"));
    desktop.xdotool("key alt+l");
    desktop.window("Second");
    assert_eq!(deferral(&desktop, &first.id()), "later");
    until("the caller to be told", || first.stderr().contains("put this off"));
    assert_eq!(desktop.answer_with(&window, "b Return", second)["data"]["note"], "b");
    until("the window to go", || desktop.windows().is_empty());

    let back = desktop.window("First");
    assert_eq!(deferral(&desktop, &first.id()), Value::Null);
    desktop.focus(&back);
    assert_eq!(desktop.answer_with(&back, "Return", first)["data"]["note"], "half");
}

#[test]
fn in_the_inbox_what_is_put_off_stays_in_the_list_and_can_be_answered() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let first = browser.ask(&machine, &json!({"type": "approval", "title": "First"}));
    let second = machine.ask(&note_form("Second"));
    browser.see(".waiting", "Second");
    browser.click(".later");
    browser.ready(&second.id());
    browser.see(".waiting li:last-child .outcome", "Later");
    browser.click(".hush");
    until("the quiet", || deferral(&machine, &second.id()) == "quiet");
    assert_eq!(machine.json(&["quiet"])["quiet"], true);
    browser.click(".hush[data-on]");
    until("its end", || deferral(&machine, &first.id()) == "later");
    browser.click(".waiting li:last-child a");
    browser.ready(&first.id());
    browser.press("rejected");
    assert_eq!(first.answer()["action"], "rejected");
}

#[test]
fn quiet_holds_every_window_back_across_hosts_and_a_hook_hands_back_in_time() {
    let mut desktop = Desktop::new();
    let sounds = listen(&mut desktop);
    assert_eq!(desktop.json(&["quiet"]), json!({"quiet": false, "until": null}));
    assert!(desktop.run(&["quiet", "soon"]).stdout.contains("such as 90s"));
    assert!(desktop.json(&["quiet", "45m"])["until"].is_u64());
    assert_eq!(desktop.json(&["status"])["status"], "stopped");

    let held = desktop.json(&["dialog", r#"{"type":"approval","title":"Held"}"#, "--wait", "0"]);
    assert_eq!([&held["action"], &held["deferred"]], ["__pending", "quiet"]);
    assert!(held["hint"].as_str().unwrap().contains("asked for quiet"));
    desktop.post(&json!({"type": "progress", "title": "Work"}));
    assert_eq!(desktop.json(&["notify", "Done"])["action"], "queued");
    let event = json!({"session_id": "s", "hook_event_name": "PermissionRequest", "tool_name": "Bash", "tool_input": {"command": "make"}});
    let hook = desktop.pipe(&["hook", "claude", "--timeout", "2"], event.to_string()).finish();
    assert_eq!((hook.code, hook.stdout.as_str(), desktop.windows().len(), sounds()), (Some(0), "", 0, 0));

    desktop.json(&["quiet", "off"]);
    desktop.window("Work");
    let window = desktop.window("Held");
    // The button.
    desktop.click(&window, -45, 28);
    until("the windows to go", || desktop.windows().is_empty());
    desktop.json(&["quiet", "1s"]);
    desktop.window("Held");
}

#[test]
fn quiet_from_a_script_lets_the_person_finish_their_sentence() {
    let desktop = Desktop::new();
    let (running, window) = desktop.show(&note_form("Form"));
    desktop.type_note(&running.id(), &window, "half");
    desktop.json(&["quiet", "on"]);
    desktop.xdotool("type --delay 200 way");
    until("the window to go", || desktop.windows().is_empty());
    assert_eq!(
        (&desktop.draft(&running.id())["note"], deferral(&desktop, &running.id())),
        (&json!("halfway"), json!("quiet"))
    );
}

/// Puts a player in the system's place, and gives a count of the sounds that it has been handed.
fn listen(desktop: &mut Desktop) -> impl Fn() -> usize + use<> {
    let heard = desktop.write("heard", "");
    desktop.script("players/pw-play", &format!("head -c 4 \"$1\" >> '{}'", heard.display()));
    let path = format!("{}:{}", desktop.path("players").display(), desktop.env["PATH"]);
    desktop.machine.set("PATH", &path);
    move || std::fs::read_to_string(&heard).unwrap().matches("RIFF").count()
}

#[test]
fn a_question_that_does_not_get_the_focus_makes_a_sound_unless_that_is_off() {
    let mut desktop = Desktop::new();
    let sounds = listen(&mut desktop);
    let (form, window) = desktop.show(&note_form("With the focus"));
    desktop.answer_with(&window, "Return", form);
    let mut silent = desktop.command(&["approve", "Silent"]);
    silent.env("AGENT_INTERACT_SOUND", "false");
    let _silent = Running::new(silent, Vec::new());
    let window = desktop.window("Silent");
    desktop.wait_until_ready(&window, Input::Clicks);
    assert_eq!(sounds(), 0);
    let _next = desktop.show_behind("Silent", &note_form("Without"));
    until("the sound", || sounds() == 1);
}

#[test]
fn a_minimised_window_comes_back_for_a_new_question_and_takes_no_key() {
    let desktop = Desktop::new();
    let editor = Running::new(desktop.other_program("Editor"), Vec::new());
    desktop.focus(&desktop.window("Editor"));
    let (_first, window) = desktop.show(&json!({"type": "approval", "title": "First"}));
    let is_hidden = || desktop.output("xprop", &["-id", &window.id, "WM_STATE"]).contains("Iconic");
    desktop.xdotool(&format!("windowminimize --sync {}", window.id));
    until("it to be hidden", is_hidden);
    let _second = desktop.ask(&note_form("Second"));
    until("it to be back", || !is_hidden());
    desktop.wait_until_ready(&desktop.window("First"), Input::Clicks);
    desktop.xdotool("key y Return");
    assert_eq!(editor.finish().stdout.trim(), "y");
}
