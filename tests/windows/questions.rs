//! The one window that all questions share.

use crate::support::*;

fn approval(title: &str) -> Value {
    json!({"type": "approval", "title": title})
}

#[test]
fn twelve_questions_are_one_window_and_are_answered_by_keys_alone() {
    let desktop = Desktop::new();
    let kinds = [
        (json!({"type": "confirm", "options": ["a", "b"]}), "2 Return", "b"),
        (note_form(""), "o k Return", "submitted"),
        (approval(""), "y", "approved"),
    ];
    let mut waiting = Vec::new();
    for (number, (request, keys, action)) in kinds.iter().cycle().take(12).enumerate() {
        let mut request = request.clone();
        request["title"] = format!("Question {number}").into();
        let running = desktop.ask(&request);
        running.id();
        waiting.push((format!("Question {number}"), running, keys, action));
    }
    let window = desktop.window("Question 0");
    desktop.post(&json!({"type": "progress", "title": "Work"}));
    desktop.window("Work");
    assert_eq!((desktop.windows().len(), desktop.processes("WebKitWebProcess").len()), (2, 1));
    desktop.focus(&window);
    while !waiting.is_empty() {
        let in_front =
            |title: &String| desktop.windows().iter().any(|shown| shown.id == window.id && shown.title == *title);
        let next = wait_for("the next question", || waiting.iter().position(|(title, ..)| in_front(title)));
        let (title, running, keys, action) = waiting.remove(next);
        assert_eq!(desktop.answer_with(&window, keys, running)["action"], *action, "{title}");
    }
    until("the window to go", || desktop.windows().len() == 1);
}

#[test]
fn nothing_takes_the_place_of_the_dialog_in_front_nor_moves_its_buttons() {
    let desktop = Desktop::new();
    let (first, window) = desktop.show(&note_form("First"));
    desktop.type_note(&first.id(), &window, "half");
    let mut second = desktop.show_behind("First", &approval("Second"));
    desktop.xdotool("type -- -done");
    until("the draft", || desktop.draft(&first.id())["note"] == "half-done");
    desktop.click_last_button(&window);
    assert_eq!(first.answer()["data"]["note"], "half-done");

    // The keys that send a form are often pressed once more.
    desktop.window("Second");
    desktop.xdotool("sleep 1.2 key ctrl+Return sleep 0.6 key Return sleep 0.6");
    assert!(!second.has_exited());
    assert_eq!(desktop.answer_with(&window, "n", second)["action"], "rejected");
}

#[test]
fn the_list_leads_to_another_question_by_key_or_click_and_what_was_typed_stays() {
    let desktop = Desktop::new();
    let secret = json!({"type": "form", "title": "First", "fields": [{"id": "key", "type": "secret", "label": "Key"}]});
    let (first, window) = desktop.show(&secret);
    desktop.focus(&window);
    desktop.press(&window, "a b c");
    let _second = desktop.show_behind("First", &note_form("Second"));
    desktop.xdotool("key alt+Down");
    desktop.click(&desktop.window("Second"), -150, 60);
    desktop.window("First");
    let answer = desktop.answer_with(&window, "Return", first);
    assert_eq!(std::fs::read_to_string(answer["data"]["key"]["file"].as_str().unwrap()).unwrap(), "abc");
}

#[test]
fn the_close_button_ends_only_the_question_in_front_even_if_it_is_clicked_twice() {
    let desktop = Desktop::new();
    let (first, window) = desktop.show(&approval("First"));
    let second = desktop.show_behind("First", &approval("Second"));
    desktop.output("sh", &["-c", &format!("wmctrl -ic {0}; sleep 0.2; wmctrl -ic {0}", window.id)]);
    assert_eq!(first.answer()["reason"], "user");
    desktop.focus(&desktop.window("Second"));
    assert_eq!(desktop.answer_with(&window, "y", second)["action"], "approved");
}

#[test]
fn terminals_that_differ_share_the_window_and_all_questions_outlive_its_crash() {
    let mut desktop = Desktop::new();
    let (first, window) = desktop.show(&note_form("First"));
    desktop.type_note(&first.id(), &window, "kept");
    desktop.machine.set("VSCODE_IPC_HOOK_CLI", "/run/another");
    let second = desktop.show_behind("First", &note_form("Second"));
    let window = desktop.window_after_crash("First", || kill(desktop.processes("WebKitWebProcess")[0]));
    desktop.focus(&window);
    assert_eq!(desktop.answer_with(&window, "Return", first)["data"]["note"], "kept");
    desktop.window("Second");
    assert_eq!(desktop.answer_with(&window, "b Return", second)["data"]["note"], "b");
}

#[test]
fn the_inbox_opens_in_that_window_and_closing_it_ends_no_question() {
    let desktop = Desktop::new();
    let past = desktop.post(&note_form("Past"));
    desktop.json(&["cancel", &past]);
    assert_eq!(desktop.json(&["open", "--window"])["opened"], true);
    let inbox = desktop.window("Inbox · agent-interact");
    let first = desktop.ask(&note_form("First"));
    desktop.type_note(&first.id(), &inbox, "here");
    assert_eq!(desktop.windows().len(), 1);
    desktop.output("wmctrl", &["-ic", &inbox.id]);
    assert_eq!(desktop.answer_with(&desktop.window("First"), "Return", first)["data"]["note"], "here");
    desktop.wait_for_exit();

    assert!(Machine::new().error(&["open", "--window"]).to_string().contains("agent-interact open"));
}

#[test]
fn ctrl_and_plus_zooms_every_window_and_the_next_host_remembers() {
    let mut desktop = Desktop::new();
    desktop.machine.set("CLAUDECODE", "1");
    let (running, window) = desktop.show(&note_form("Zoomed"));
    desktop.json(&["window", "show", "<p style='width: 300px; margin: 0'>Live", "--title", "Page"]);
    let live = || desktop.windows().into_iter().find(|window| window.title.contains("Page"));
    let before = wait_for("the live window", live);
    assert!(before.title.ends_with("Page (Claude Code · shop)"), "{before:?}");
    desktop.focus(&before);
    desktop.xdotool("key ctrl+plus ctrl+plus");
    until("both to grow", || {
        desktop.window("Zoomed").width == window.width * 5 / 4 && live().unwrap().width > before.width
    });
    desktop.json(&["stop"]);
    running.finish();
    let (_running, again) = desktop.show(&note_form("Again"));
    assert_eq!(again.width, 600);
    desktop.focus(&again);
    desktop.xdotool("key ctrl+0");
    until("the usual size", || desktop.window("Again").width == 480);
}

#[test]
fn lists_say_whose_each_question_is_and_on_a_phone_how_many_wait() {
    let machine = Machine::new().with("CLAUDECODE", "1").with("CLAUDE_CODE_SESSION_ID", "s-7");
    machine.write("shop/.git", format!("gitdir: {}\n", machine.path("main/.git/worktrees/shop").display()));
    machine.write("main/.git/worktrees/shop/HEAD", "ref: refs/heads/fix/retry\n");
    let browser = Browser::paired(&machine);
    let first = browser.ask(&machine, &json!({"type": "approval", "title": "Deploy?", "message": "To\nstaging"}));
    let second = machine.ask(&json!({"type": "permission", "tool": "Bash", "session": "s-8", "input": {"command": "npm publish --tag next"}}));
    second.id();
    let fields = |line: &Value| json!([line["subject"], line["source"], line["branch"], line["session"]]);
    let source = json!({"agent": "Claude Code", "project": "shop"});
    let listed = machine.json(&["list"]);
    assert_eq!(fields(&listed[0]), json!(["Deploy? · To staging", source, "fix/retry", "s-7"]));
    assert_eq!(fields(&listed[1]), json!(["npm publish --tag next", source, "fix/retry", "s-8"]));
    browser.see(".waiting li:last-child", "npm publish --tag next");
    browser.see(".waiting .who", "Claude Code · shop · fix/retry");

    browser.devtools(
        "Emulation.setDeviceMetricsOverride",
        json!({"width": 390, "height": 700, "deviceScaleFactor": 1, "mobile": true}),
    );
    assert_eq!(browser.each(".back .count", "element.checkVisibility() && element.textContent"), json!(["2"]));
    machine.json(&["cancel", &first.id()]);
    assert_eq!(fields(&machine.json(&["history"])[0]), fields(&listed[0]));
}

#[test]
fn a_yes_for_a_request_that_was_withdrawn_while_it_was_read_is_not_the_next_ones() {
    let desktop = Desktop::new();
    let (first, window) = desktop.show(&approval("First"));
    let mut second = desktop.show_behind("First", &approval("Second"));
    desktop.focus(&window);
    desktop.wait_until_ready(&window, Input::Keys);
    desktop.json(&["cancel", &first.id()]);
    desktop.xdotool("sleep 1");
    assert_eq!(desktop.windows()[0].title, "First");
    desktop.window("Second");
    desktop.press(&window, "y");
    desktop.xdotool("sleep 1");
    assert!(!second.has_exited());
    assert_eq!(desktop.answer_with(&window, "Down sleep 0.6 key y", second)["action"], "approved");
}

#[test]
fn on_an_empty_desktop_the_next_hosts_question_takes_the_focus_too() {
    let desktop = Desktop::new();
    for title in ["First", "Second"] {
        let running = desktop.start(&["ask", title, "a", "b"]);
        let window = desktop.window(title);
        until("the focus", || desktop.takes(&window, Input::Keys));
        assert_eq!(desktop.answer_with(&window, "2 Return", running)["action"], "b");
        desktop.json(&["stop"]);
    }
}
