//! `inbox`.

use super::*;

fn inbox(machine: &Machine) -> Terminal<'_> {
    let terminal = Terminal::new(machine);
    terminal.run("agent-interact inbox");
    terminal.see("Nothing is waiting");
    terminal
}

fn hook(machine: &Machine, command: &str) -> Running {
    let input = json!({"command": command});
    let event =
        json!({"session_id": "s", "hook_event_name": "PermissionRequest", "tool_name": "Bash", "tool_input": input});
    machine.pipe(&["hook", "claude"], event.to_string())
}

fn decision(hook: Running) -> Value {
    hook.answer()["hookSpecificOutput"]["decision"].take()
}

#[test]
fn a_hook_is_allowed_for_good_denied_with_words_and_edited() {
    let machine = server();
    assert_eq!(hook(&machine, "npm publish").finish().stdout.trim(), "");
    let terminal = inbox(&machine);

    let first = hook(&machine, "npm publish");
    terminal.see("Always allow covers");
    terminal.press("Allow Y", "Enter");
    terminal.see("That Enter may have been meant for something else");
    pause();
    terminal.key("a");
    assert_eq!(decision(first)["behavior"], "allow");
    assert_eq!(decision(hook(&machine, "npm publish"))["behavior"], "allow");

    let second = hook(&machine, "rm -rf build");
    terminal.see("This deletes files");
    terminal.see("[ Allow Y ]");
    terminal.type_text("yes, but 不要删除");
    terminal.press("Reject with feedback Enter", "Enter");
    let denied = decision(second);
    assert!(
        denied["behavior"] == "deny" && denied["message"].as_str().unwrap().contains("yes, but 不要删除"),
        "{denied}"
    );

    let third = hook(&machine, "make all");
    terminal.see("make all");
    terminal.press("Allow Y", "e");
    terminal.see("Allow this instead");
    terminal.type_text(" -n");
    terminal.see("make all -n");
    terminal.key("Escape");
    terminal.press("Allow with edits Y", "y");
    assert_eq!(decision(third)["updatedInput"]["command"], "make all -n");
}

#[test]
fn a_form_takes_chinese_a_paste_and_each_kind_of_field_through_a_resize_and_a_crash() {
    let machine = server();
    let terminal = inbox(&machine);
    let asked = machine.ask(&json!({"type": "form", "title": "Release", "pages": [
        {"title": "What", "fields": [
            {"id": "name", "label": "Name", "required": true},
            {"id": "notes", "label": "Notes", "type": "textarea"},
        ]},
        {"title": "Where", "fields": [
            {"id": "region", "label": "Region", "type": "radio", "options": ["eu", "us"]},
            {"id": "zone", "label": "Zone", "when": {"field": "region", "is": "us"}},
            {"id": "tags", "label": "Tags", "type": "multiselect", "options": ["a", "b"]},
            {"id": "sure", "label": "Sure", "type": "checkbox"},
            {"id": "key", "label": "Key", "type": "secret"},
        ]},
    ]}));
    terminal.see("[ Cancel Esc ]");
    terminal.key("C-s");
    terminal.see("Fill in this field");
    terminal.type_text("发布 1.0");
    terminal.key("Tab");
    terminal.paste("first\ny\nthird");
    until("the draft", || machine.draft(&asked.id()).to_string().contains("third"));
    terminal.tmux(&["resize-window", "-x", "40", "-y", "7"]);
    terminal.see("Make the terminal larger");
    terminal.key("C-s");
    let first_host = machine.host_pid();
    machine.kill_host();
    until("a new host", || machine.host_pid() != first_host && machine.json(&["status"])["connectedClients"] == 1);
    terminal.tmux(&["resize-window", "-x", "60", "-y", "20"]);
    terminal.see("1/2 What");
    terminal.press("Cancel Esc", "C-s");
    terminal.see("2/2 Where");
    assert!(!terminal.screen().contains("Zone"));
    for keys in [&["Down", "Down", "Tab"][..], &["w", "Tab"], &["Down", "Space", "Tab"], &["Space", "Tab"], &["p", "w"]]
    {
        terminal.tmux(&[&["send-keys"], keys].concat());
    }
    terminal.see("┃ ••");
    terminal.press("Cancel Esc", "C-s");
    let mut data = asked.answer()["data"].take();
    assert_eq!(machine.read(data["key"].take()["file"].as_str().unwrap()), "pw");
    let wanted = json!({"name": "发布 1.0", "notes": "first\ny\nthird", "region": "us", "zone": "w", "tags": ["b"], "sure": true, "key": null});
    assert_eq!(data, wanted);
}

#[test]
fn control_characters_are_marked_and_a_long_text_scrolls_under_its_warning() {
    let machine = server();
    let terminal = inbox(&machine);
    let title = || terminal.tmux(&["display", "-p", "#{pane_title}"]);
    let before = title();
    let lines: String = (1..=200).map(|line| format!("- step {line}\n")).collect();
    let asked = machine.ask(&json!({"type": "review", "title": "Plan\u{1b}]2;owned\u{7}",
        "markdown": format!("safe\u{1b}[2K\u{9b}1A\n{lines}"), "source": {"agent": "A\u{1b}]2;owned\u{7}"}}));
    terminal.see("safe⟦U+001B⟧[2K⟦U+009B⟧1A");
    terminal.see("more below");
    terminal.press("Approve Y", "End");
    terminal.see("- step 200");
    assert!(terminal.screen().contains("invisible characters") && title() == before);
    terminal.paste("y\nnot the last");
    terminal.see("not the last");
    terminal.key("Enter");
    terminal.press("Approve with note Y", "C-s");
    terminal.see("does not say yes over your words");
    terminal.press("Request changes N", "n");
    let answer = asked.answer();
    assert_eq!((&answer["action"], &answer["note"]), (&json!("changes_requested"), &json!("y\nnot the last")));
}

#[test]
fn what_it_cannot_show_it_does_not_let_be_approved() {
    let machine = server();
    let terminal = inbox(&machine);
    let chart = json!({"kind": "chart", "chartType": "bar", "data": {"labels": ["a"], "datasets": [{"data": [1]}]}});
    let asked = machine.ask(&json!({"type": "approval", "title": "Ship?", "content": [chart]}));
    terminal.see(&format!("/d/{}", asked.id()));
    terminal.press("Reject N", "C-s");
    assert!(!terminal.screen().contains("[ Approve"));
    pause();
    terminal.key("n");
    assert_eq!(asked.answer()["action"], "rejected");
}

#[test]
fn one_that_is_withdrawn_keeps_the_keys_and_the_next_waits_its_turn() {
    let machine = server();
    let terminal = inbox(&machine);
    let first = machine.post(&json!({"type": "confirm", "title": "First", "options": ["a", "b"]}));
    terminal.see("[ Cancel Esc ]");
    terminal.type_text("half a");
    let second = machine.ask(&json!({"type": "approval", "title": "Second"}));
    terminal.see("1 more waiting");
    machine.json(&["cancel", &first]);
    terminal.see("This was withdrawn");
    terminal.type_text(" yarn");
    until("the rest in the history", || machine.json(&["history"]).to_string().contains("half a yarn"));
    terminal.press("Close Esc", "Escape");
    terminal.see("Second");
    terminal.key("C-l");
    terminal.see("› Second");
    terminal.key("Enter");
    terminal.press("Approve Y", "y");
    assert_eq!(second.answer()["action"], "approved");
    terminal.see("Second · Approved");
}

#[test]
fn work_in_progress_is_listed_and_takes_a_message() {
    let machine = server();
    let terminal = inbox(&machine);
    let id =
        machine.post(&json!({"type": "progress", "title": "Import", "percent": 10, "steps": [{"label": "Users"}]}));
    terminal.see("10%");
    terminal.key("Enter");
    machine.json(&["patch", &id, r#"{"percent":60}"#]);
    terminal.see("░ 60%");
    terminal.see("[ OK Enter ]");
    terminal.type_text("skip orders");
    terminal.press("Send Enter", "Enter");
    terminal.see("Sent. The agent gets it");
    assert_eq!(machine.json(&["patch", &id, "{}"])["messages"], json!(["skip orders"]));
}

#[test]
fn it_gives_the_terminal_back_however_it_ends() {
    let machine = server();
    let terminal = Terminal::new(&machine);
    let signal = |name: &str| {
        _ = machine.tool("kill").args([name, &machine.processes("agent-interact\0inbox")[0].to_string()]).status()
    };
    let ends: [&dyn Fn(); 5] =
        [&|| terminal.key("C-c"), &|| signal("-TERM"), &|| signal("-INT"), &|| signal("-HUP"), &|| terminal.key("C-z")];
    for (index, end) in ends.into_iter().enumerate() {
        // By `sh`, since a shell with a line editor would mend the terminal's modes by itself.
        terminal.run(&format!("sh -c 'stty -g > before; agent-interact inbox; stty -g > after{index}'"));
        terminal.see("Nothing is waiting");
        end();
        terminal.assert_restored();
    }
    terminal.run("fg");
    terminal.see("Nothing is waiting");
    pause();
    terminal.key("q");
    terminal.assert_restored();
    for index in 0..5 {
        assert_eq!(machine.read(&format!("shop/after{index}")), machine.read("shop/before"));
    }
    assert!(machine.error(&["inbox"]).to_string().contains("ssh -t"));
}
