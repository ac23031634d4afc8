//! Permission prompts in a real browser, and the rules that they save.

use crate::support::*;

fn bash(command: &str) -> Value {
    json!({"type": "permission", "tool": "Bash", "input": {"command": command}, "session": "s1"})
}

fn with(mut request: Value, key: &str, value: Value) -> Value {
    request[key] = value;
    request
}

fn behavior(machine: &Machine, request: &Value) -> Value {
    machine.json(&["rules", "check", &request.to_string()])["behavior"].clone()
}

#[test]
fn a_prompt_is_answered_by_letters_by_arrows_and_by_mouse() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let allowed = json!({"allowed": true, "decidedBy": "person"});
    let denied = json!({"allowed": false, "decidedBy": "person"});
    let cases = [
        ("y".to_owned(), "allow", allowed.clone()),
        ("n".to_owned(), "deny", denied.clone()),
        (format!("{0}{0}{1}{2}", key::DOWN, key::UP, key::ENTER), "deny", denied),
        (key::ESCAPE.to_owned(), "__cancelled", Value::Null),
        (
            format!("{}any day{}", key::TAB, key::ENTER),
            "deny",
            json!({"allowed": false, "decidedBy": "person", "message": "any day"}),
        ),
    ];
    for (keys, action, data) in cases {
        let running = browser.ask(&machine, &bash("make"));
        browser.keys(&keys);
        assert_eq!(outcome(&running.answer()), (action, &data));
    }
    let running = browser.ask(&machine, &bash("make"));
    browser.fill("__feedback", "no");
    browser.keys(key::CONTROL_ENTER);
    assert_eq!(running.answer()["action"], "deny");
    let running = browser.ask(&machine, &with(bash("make"), "reason", json!("To build it")));
    assert_eq!(browser.texts(".frame h1, .message, .pairs dd"), json!(["Run make?", "To build it"]));
    browser.press("allow");
    assert_eq!(outcome(&running.answer()), ("allow", &allowed));
}

#[test]
fn a_command_shows_whole_with_its_parts_its_warnings_and_what_hides_in_it() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let command = "git status && sudo rm -rf /opt/old";
    let running = browser.ask(&machine, &with(bash(command), "rules", json!({"allow": ["Bash(git status)"]})));
    assert_eq!(browser.texts(".command pre"), json!([command]));
    assert!(browser.has(".command .token-function"));
    assert_eq!(
        browser.texts(".parts li > :not(svg)"),
        json!(["git status", "Allowed by Bash(git status)", "sudo rm -rf /opt/old", "No rule"])
    );
    for warning in ["another user's rights", "deletes files", "outside the project: /opt/old"] {
        browser.see(".alert", warning);
    }
    browser.press("deny");
    running.answer();
    let _running = browser.ask(&machine, &bash("echo \u{202e}x"));
    browser.see(".command .hidden-mark", "U+202E");
    browser.see(".alert", "invisible characters");
}

#[test]
fn a_prompt_says_its_call_once_with_no_rule_and_no_argument_name_in_view() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let input = json!({"command": "npm ci && npm publish --tag next", "description": "Release it", "timeout": 90_000, "run_in_background": false});
    let _running =
        browser.ask(&machine, &with(with(bash(""), "input", input), "rules", json!({"allow": ["Bash(npm ci)"]})));
    let seen = browser.run("return document.querySelector('.frame').innerText");
    let lines: Vec<&str> = seen.as_str().unwrap().lines().filter(|line| line.len() > 1).collect();
    let expected = [
        "shop",
        "Later",
        "Run npm publish?",
        "Release it",
        "npm ci && npm publish --tag next",
        "Your rules already allow some of this",
        "Time limit",
        "1:30",
        "Or tell the agent what to do instead",
        "Always allow covers \"npm publish …\", for this session. Change",
        "Edit",
        "Always allow",
        "Deny",
        "Allow",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn rules_add_saves_a_restriction_at_once_and_an_allow_only_on_a_plain_yes() {
    let machine = Machine::new();
    machine.json(&["rules", "add", "Bash(git push *)", "--deny", "--project"]);
    machine.json(&["rules", "add", "Read(.env)", "--ask"]);
    assert!(machine.error(&["rules", "add", "Bash(ls", "--deny"]).to_string().contains("closing bracket"));
    assert!(machine.error(&["rules", "add", ".env", "--deny"]).to_string().contains("Read(.env)"));
    assert!(machine.error(&["rules", "add", "sh", "--deny"]).to_string().contains("Bash(sh *)"));
    assert_eq!(machine.json(&["status"])["status"], "stopped");

    let browser = Browser::paired(&machine);
    for (note, button, code) in [("", "rejected", 10), ("only tests", "approved", 12), ("", "approved", 0)] {
        assert_eq!(behavior(&machine, &bash("npm test")), "ask");
        let running = machine.start(&["rules", "add", "Bash(npm *)"]);
        browser.ready(&machine.open_id());
        browser.see(".evidence", "Bash(npm *)");
        browser.keys(note);
        browser.press(button);
        assert_eq!(running.finish().code, Some(code));
    }
    let saved = machine.json(&["rules", "list"]);
    let saved: Vec<Value> =
        saved.as_array().unwrap().iter().map(|rule| json!([rule["rule"], rule["behavior"], rule["project"]])).collect();
    let in_project = json!(["Bash(git push *)", "deny", machine.path("shop")]);
    assert_eq!(saved, [json!(["Bash(npm *)", "allow", null]), json!(["Read(.env)", "ask", null]), in_project]);
}

#[test]
fn each_tool_has_its_own_preview() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    machine.write("shop/src/a.rs", (1..=9).map(|line| format!("let v{line} = old\n")).collect::<String>());
    let patch =
        "*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@ fn a\n-x\n+y\n*** Delete File: c\n*** End Patch";
    let cases = [
        (
            "Edit",
            json!({"file_path": "src/a.rs", "old_string": "v5 = old", "new_string": "v5 = new"}),
            ".crumbs .name, .changed, [data-block] > [data-line='2']:first-child",
            json!(["a.rs", "let v2 = old", "old", "new"]),
        ),
        (
            "Edit",
            json!({"file_path": "src/a.rs", "old_string": "x", "new_string": "y"}),
            ".file .notice",
            json!(["The text to replace is not in the file."]),
        ),
        (
            "Write",
            json!({"file_path": "src/a.rs", "content": "é\n"}),
            ".file .badge, .size > *",
            json!(["Overwrite", "3 bytes", "+1", "−9"]),
        ),
        (
            "Write",
            json!({"file_path": "new", "content": "x\n".repeat(401)}),
            ".file .badge, .size > *",
            json!(["New file", "802 bytes", "+401"]),
        ),
        (
            "Read",
            json!({"file_path": "src/a.rs", "limit": 5}),
            ".file .badge, .pairs > *",
            json!(["Read", "Lines", "5"]),
        ),
        ("WebFetch", json!({"url": "https://docs.rs@evil.test/a"}), ".address strong", json!(["evil.test"])),
        (
            "apply_patch",
            json!({"command": patch}),
            ".file .badge, .crumbs .name, .line code",
            json!(["Changes", "a", "b", "fn a", "x", "y", "Delete", "c"]),
        ),
        ("mcp__db__query", json!({"sql": "SELECT <b>1</b>"}), ".evidence > *", json!(["sql", "SELECT <b>1</b>"])),
    ];
    for (tool, input, selector, expected) in cases {
        let running = browser.ask(&machine, &json!({"type": "permission", "tool": tool, "input": input}));
        assert_eq!(browser.texts(selector), expected);
        assert!(!browser.texts("[name=life]").to_string().contains("session"));
        browser.press("deny");
        running.answer();
    }
}

#[test]
fn an_edit_gives_the_whole_input_and_is_held_against_the_deny_rules() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let request = json!({"type": "permission", "tool": "Bash", "input": {"command": "make", "timeout": 5}, "rules": {"deny": ["Bash(rm *)"]}});
    let running = browser.ask(&machine, &request);
    browser.keys("e");
    until("the editor", || browser.run("return document.activeElement.name") == "__edited");
    browser.fill("__edited", "rm -rf any");
    browser.see(".button", "Allow with edits");
    browser.find("[data-answers=always_allow][aria-disabled]");
    browser.press("allow");
    browser.see(".notice", "Bash(rm *)");
    browser.fill("__edited", "make test");
    browser.keys(key::CONTROL_ENTER);
    assert_eq!(
        running.answer()["data"],
        json!({"allowed": true, "decidedBy": "person", "input": {"command": "make test", "timeout": 5}})
    );
}

#[test]
fn always_allow_saves_the_rule_on_show_for_this_session_and_this_agent_alone() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let running = browser.ask(&machine, &bash("cargo test"));
    assert_eq!(browser.texts(".grant code"), json!(["Bash(cargo test *)"]));
    browser.keys("a");
    assert_eq!(
        outcome(&running.answer()),
        ("always_allow", &json!({"allowed": true, "decidedBy": "person", "rules": ["Bash(cargo test *)"]}))
    );
    machine.json(&["stop"]);
    assert_eq!(
        machine.ask(&bash("cargo test")).answer()["data"],
        json!({"allowed": true, "decidedBy": "rule", "rules": ["Bash(cargo test *)"]})
    );
    assert_eq!(machine.json(&["status"])["status"], "stopped");
    for other in [
        bash("cargo build"),
        with(bash("cargo test"), "session", json!("s2")),
        with(bash("cargo test"), "subagent", json!({"id": "a1"})),
    ] {
        assert_eq!(behavior(&machine, &other), "ask");
    }
    let audit: Vec<Value> =
        machine.read("home/audit.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let logged: Vec<_> =
        audit.iter().map(|line| json!([line["subject"], line["decidedBy"], line["savedFor"]])).collect();
    assert_eq!(logged, [json!(["cargo test", "person", "session"]), json!(["cargo test", "rule", null])]);

    let expires = machine.json(&["rules", "list"])[0]["expiresAt"].to_string();
    machine.write("home/session-rules.json", machine.read("home/session-rules.json").replace(&expires, "1"));
    assert_eq!(behavior(&machine, &bash("cargo test")), "ask");
}

#[test]
fn no_key_that_is_meant_for_the_choices_of_a_rule_answers_and_no_sentence_widens_it() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let running = browser.ask(&machine, &bash("npm publish"));
    browser.click(".grant .change");
    browser.find(".grant :checked:focus");
    browser.keys(&[key::DOWN, key::DOWN, key::ENTER].concat());
    browser.see(".grant[data-wide] summary", "any command");
    browser.click("[name=breadth][value='0']");
    browser.keys("ask me first");
    assert!(!browser.has(".grant[data-wide]"));
    browser.press("deny");
    assert_eq!(running.answer()["data"]["message"], "ask me first");
    assert_eq!(machine.json(&["rules", "list"]), json!([]));
}

#[test]
fn the_arrows_scroll_a_long_prompt_and_choose_no_button_and_end_reaches_its_end() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let content: String = (1..=3000).map(|line| format!("line {line}\n")).collect();
    let _running = browser.ask(
        &machine,
        &json!({"type": "permission", "tool": "Write", "input": {"file_path": "a", "content": content}}),
    );
    browser.click(".frame h1");
    browser.keys(&key::DOWN.repeat(2));
    browser.find(".frame[data-above] [data-answers=allow][data-chosen]");
    browser.keys(key::END);
    browser.see(".body", "line 3000");
    browser.find(".frame:not([data-below])");
}

#[test]
fn a_wider_rule_decides_the_prompts_that_wait_keeps_the_files_comments_and_can_be_revoked() {
    let machine = Machine::new();
    let file = "# mine\nversion = 1\ndeny = [\n  \"Bash(rm *)\", # never\n]\n";
    machine.write("home/rules.toml", file);
    let browser = Browser::paired(&machine);
    let first = browser.ask(&machine, &bash("git add a"));
    let [covered, other] = ["git add b", "git commit"].map(|command| machine.ask(&bash(command)));
    let ids = [covered.id(), other.id()];
    browser.click(".grant .change");
    browser.click("[name=life][value='1']");
    browser.see(".grant", "covers \"git add …\", in this project from now on.");
    browser.press("always_allow");
    assert_eq!(
        (first.answer()["action"].clone(), covered.answer()["data"]["decidedBy"].clone()),
        (json!("always_allow"), json!("rule"))
    );
    assert_eq!(machine.json(&["list"])[0]["id"], ids[1]);
    let saved = format!("{file}\n[projects.{}]\nallow = [\n    \"Bash(git add *)\",\n]\n", json!(machine.path("shop")));
    assert_eq!(machine.read("home/rules.toml"), saved);
    assert_eq!(behavior(&machine, &with(bash("git add a"), "cwd", json!(machine.path("user")))), "ask");

    browser.click(".to-rules");
    browser.see(".rules li:nth-child(2)", "Bash(git add *)");
    browser.click(".rules li:nth-child(2) button");
    until("the rule to go", || browser.texts(".rules code") == json!(["Bash(rm *)"]));
    assert_eq!(behavior(&machine, &bash("git add a")), "ask");
}

#[test]
fn rules_removed_at_the_same_time_all_go_and_the_comments_stay() {
    let machine = Machine::new();
    let lines: String = (0..12).map(|rule| format!("  \"Bash(tool{rule})\", # note {rule}\n")).collect();
    machine.write("home/rules.toml", format!("allow = [\n{lines}]\n"));
    let listed = machine.json(&["rules", "list"]);
    let removals: Vec<_> =
        (1..12).map(|rule| machine.start(&["rules", "remove", listed[rule]["id"].as_str().unwrap()])).collect();
    for removal in removals {
        removal.answer();
    }
    assert_eq!(machine.json(&["rules", "list"]), json!([listed[0]]));
    assert_eq!(machine.read("home/rules.toml").matches("# note").count(), 12);
    assert_eq!(machine.json(&["rules", "remove", "Bash(tool0)"])["removed"][0], listed[0]);
    assert_eq!(machine.error(&["rules", "remove", "Bash(tool0)"])["error"], "No such rule");
}

#[test]
fn a_broken_file_is_named_and_grants_nothing_and_nor_does_any_file_in_the_project() {
    let machine = Machine::new();
    for name in ["rules.toml", ".agent-interact/rules.toml", ".config/agent-interact/rules.toml"] {
        machine.write(&format!("shop/{name}"), "allow = [\"Bash\"]");
    }
    machine.write("shop/.claude/settings.json", r#"{"permissions":{"allow":["Bash"]}}"#);
    assert_eq!(behavior(&machine, &bash("ls")), "ask");
    for broken in [
        "allow = [\"Bash\"",
        "allow = [\"Bash\"]\ndeny = [\"Bash(rm\"]",
        "allow = [\"Bash\"]\ndney = []",
        "version = 2\nallow = [\"Bash\"]",
    ] {
        let path = machine.write("home/rules.toml", broken);
        let checked =
            machine.json(&["rules", "check", &with(bash("ls"), "mode", json!("bypassPermissions")).to_string()]);
        assert!(
            checked["behavior"] == "ask" && checked["reason"].as_str().unwrap().contains(path.to_str().unwrap()),
            "{checked}"
        );
        assert_eq!(machine.error(&["rules", "list"])["error"], "The rules file is broken");
    }
    let error = machine.error(&["validate", &with(bash("ls"), "rules", json!({"deny": ["Bash(rm"]})).to_string()]);
    assert_eq!(error["details"][0]["path"], "/rules/deny/0");
}

#[test]
fn over_http_it_needs_the_token_and_the_host_reads_no_file() {
    let machine = Machine::new();
    let secret = machine.write("shop/secret", "hunter2\n");
    let request = json!({"type": "permission", "tool": "Write", "input": {"file_path": secret, "content": "x"}});
    assert_eq!(machine.api().post("/api/dialog", &request).0, 403);
    let api = machine.trusted_api();
    assert_eq!(api.post("/api/dialog", &with(request.clone(), "case", json!({}))).0, 400);
    assert_eq!(api.post("/api/dialog", &with(request.clone(), "mode", json!("plan"))).1["data"]["decidedBy"], "mode");
    let id = api.post("/api/dialog?wait=0", &request).1["dialogId"].as_str().unwrap().to_owned();
    let record = machine.read(&format!("home/journal/open/{id}.json"));
    assert!(record.contains("notRead") && !record.contains("hunter2"));
}

#[test]
fn the_audit_log_is_turned_over_when_it_is_full() {
    let machine = Machine::new();
    machine.write("home/audit.jsonl", "{}\n".repeat(700_000));
    for _ in 0..2 {
        machine.ask(&with(bash(&"long ".repeat(1000)), "mode", json!("dontAsk"))).answer();
    }
    assert!(
        (500..1000).contains(&machine.read("home/audit.jsonl").len()) && machine.path("home/audit.old.jsonl").exists()
    );
}

/// The fixtures are never edited: every release must open them whole.
#[test]
fn rules_in_the_first_format_open_whole() {
    let machine = Machine::new();
    machine.write("home/rules.toml", include_str!("../fixtures/rules-v1/rules.toml"));
    machine.write("home/session-rules.json", include_str!("../fixtures/rules-v1/session-rules.json"));
    let in_project = |command| with(bash(command), "cwd", json!("/srv/shop"));
    let found = ["git status", "git push", "rm x", "cargo build", "make"]
        .map(|command| behavior(&machine, &in_project(command)));
    assert_eq!(found, ["allow", "ask", "deny", "allow", "allow"]);
}

#[test]
fn the_audit_log_names_the_files_of_a_notebook_and_a_patch() {
    let machine = Machine::new();
    let patch = "*** Begin Patch\n*** Add File: a\n+secret\n*** End Patch";
    for (tool, input) in
        [("NotebookEdit", json!({"notebook_path": "n.ipynb"})), ("apply_patch", json!({"input": patch}))]
    {
        machine
            .ask(&json!({"type": "permission", "tool": tool, "input": input, "rules": {"allow": ["Edit"]}}))
            .answer();
    }
    let subject = |line: &str| serde_json::from_str::<Value>(line).unwrap()["subject"].clone();
    let subjects: Vec<Value> = machine.read("home/audit.jsonl").lines().map(subject).collect();
    assert_eq!(subjects, ["n.ipynb", &patch.replace("+secret\n", "")]);
}

#[test]
fn a_patch_that_adds_a_file_over_a_binary_one_says_so() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    machine.write("shop/logo.png", b"\x89PNG\0");
    let input = json!({"command": "*** Begin Patch\n*** Add File: logo.png\n+x\n*** End Patch"});
    let _running = browser.ask(&machine, &json!({"type": "permission", "tool": "apply_patch", "input": input}));
    assert_eq!(browser.texts(".file .badge"), json!(["Overwrite"]));
}

#[test]
fn accepting_edits_does_not_reach_an_agents_settings() {
    let machine = Machine::new();
    let write = |path: &str| {
        let input = json!({"file_path": path, "content": ""});
        behavior(&machine, &json!({"type": "permission", "tool": "Write", "input": input, "mode": "acceptEdits"}))
    };
    assert_eq!(write("src/settings.json"), "allow");
    for folder in [".claude", ".codex", ".cursor", ".gemini"] {
        assert_eq!(write(&format!("{folder}/settings.json")), "ask", "{folder}");
    }
}
