//! One host, and callers under different `XDG_CONFIG_HOME`s.

use crate::support::*;

const OWN: &str = "other/agent-interact";

/// Its host was started under the default folder, and its later commands run under another.
fn caller_under_another_folder(settings: &str) -> (Machine, Browser) {
    let mut machine = Machine::new();
    machine.env.remove("AGENT_INTERACT_HOME");
    std::os::unix::fs::symlink(machine.path("user/.local/state/agent-interact"), machine.path("home")).unwrap();
    let browser = Browser::paired(&machine);
    machine.write(&format!("{OWN}/config.toml"), settings);
    let folder = machine.path("other");
    machine.set("XDG_CONFIG_HOME", folder.to_str().unwrap());
    (machine, browser)
}

#[test]
fn a_prompt_is_checked_against_its_callers_rules_and_saves_into_them() {
    let (machine, browser) = caller_under_another_folder("");
    let shell = |command: &str| json!({"type": "permission", "tool": "Bash", "input": {"command": command}});
    let running = browser.ask(&machine, &shell("make deploy"));
    machine.write(&format!("{OWN}/rules.toml"), "deny = [\"Bash(make deploy)\"]");
    browser.press("allow");
    browser.see(".notice", "Bash(make deploy)");
    browser.press("deny");
    running.answer();

    let running = browser.ask(&machine, &shell("make lint"));
    browser.press("always_allow");
    running.answer();
    assert_eq!(machine.ask(&shell("make lint")).answer()["data"]["decidedBy"], "rule");
    assert!(!machine.path("user/.config/agent-interact/rules.toml").exists());
}

#[test]
fn a_callers_reminder_secret_life_and_need_of_a_token_hold() {
    let settings = "remind_command = \"touch reminded\"\nremind_after = 0\nsecret_life = 1\nrequire_token = true";
    let (machine, browser) = caller_under_another_folder(settings);
    let running =
        browser.ask(&machine, &json!({"type": "form", "fields": [{"id": "key", "label": "Key", "type": "secret"}]}));
    until("the reminder", || machine.path(&format!("{OWN}/reminded")).exists());
    assert_eq!(machine.api().get("/api/dialogs").0, 401);
    browser.fill("key", "hunter2");
    browser.press("submitted");
    let answer = running.answer();
    let file = std::path::Path::new(answer["data"]["key"]["file"].as_str().unwrap());
    until("the secret to go", || !file.exists());
}
