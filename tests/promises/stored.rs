//! What earlier releases stored, as the commands find it.

use std::fs;
use std::time::{Duration, SystemTime};

use super::release::{PROJECT, Upgraded, files_in, fixture};
use crate::support::*;

const DAY: Duration = Duration::from_secs(86_400);
const SKILL: &str = "user/.claude/skills/agent-interact";

/// A list's lines have what the release printed. They may have further keys.
#[track_caller]
fn assert_lists(mut listed: Value, printed: &Value) {
    for (line, old) in listed.as_array_mut().unwrap().iter_mut().zip(printed.as_array().unwrap()) {
        let is_new = |key: &str| ["subject", "source", "branch", "session"].contains(&key) && old.get(key).is_none();
        line.as_object_mut().unwrap().retain(|key, _| !is_new(key));
    }
    assert_eq!(listed, *printed);
}

fn assert_lists_are_the_same(user: &Upgraded) {
    let machine = &user.machine;
    assert_lists(machine.json(&["list"]), &user.printed("list"));
    assert_lists(machine.json(&["history"]), &user.printed("history"));
    assert_lists(machine.json(&["window", "list"]), &user.printed("window-list"));
    assert_eq!(machine.json(&["rules", "list"]), user.printed("rules-list"));
}

/// A file of the journal as it is now.
fn saved(user: &Upgraded, folder: &str, id: &str) -> Value {
    serde_json::from_str(&user.machine.read(&format!("home/journal/{folder}/{id}.json"))).unwrap()
}

/// The same file as the release wrote it, but for the null `y` of a brushed range: every release reads that as absent.
fn original(user: &Upgraded, folder: &str, id: &str) -> Value {
    let text = user.text(&format!("home/journal/{folder}/{id}.json")).replace(r#"],"y":null}"#, "]}");
    in_first_format(serde_json::from_str(&text).unwrap())
}

/// As version 1 has them.
fn lines_of(stretches: &Value) -> Value {
    let mut lines = Vec::new();
    for stretch in stretches.as_array().unwrap() {
        if !lines.is_empty() || stretch["caption"] != "" {
            lines.push(json!({"kind": "gap", "pieces": stretch["caption"]}));
        }
        let [mut old, mut new] = [0, 1].map(|side| stretch["starts"][side].as_u64());
        let next = |number: &mut Option<u64>| std::mem::replace(number, number.map(|number| number + 1));
        for (sign, code) in stretch["text"].as_str().unwrap().lines().map(|line| line.split_at(1)) {
            let mut line = match sign {
                "+" => json!({"kind": "added", "number": next(&mut new), "pieces": code}),
                "-" => json!({"kind": "removed", "number": next(&mut old), "pieces": code}),
                _ => json!({"kind": "same", "number": next(&mut new), "old": next(&mut old), "pieces": code}),
            };
            line.as_object_mut().unwrap().retain(|_, value| !value.is_null());
            lines.push(line);
        }
    }
    lines.into()
}

/// A record without the keys that later releases may add, and with its migrations undone.
fn in_first_format(mut record: Value) -> Value {
    record.as_object_mut().unwrap().remove("kind");
    record["version"] = json!(1);
    for file in record.pointer_mut("/request/case/subject/files").and_then(Value::as_array_mut).into_iter().flatten() {
        if let Some(stretches) = file.as_object_mut().unwrap().remove("stretches") {
            file["lines"] = lines_of(&stretches);
            continue;
        }
        // Which words have changed is now worked out as they are shown.
        for line in file["lines"].as_array_mut().unwrap() {
            let pieces = line["pieces"].as_array().unwrap().iter().map(|piece| piece[0].as_str().unwrap());
            line["pieces"] = pieces.collect::<String>().into();
        }
    }
    record
}

#[test]
fn with_no_host_the_lists_are_the_same_and_nothing_is_written() {
    let user = Upgraded::new();
    let contents = || {
        let home = user.machine.path("home/journal");
        files_in(&home).into_iter().map(|file| (std::fs::read(home.join(&file)).unwrap(), file)).collect::<Vec<_>>()
    };
    let before = contents();
    assert_lists_are_the_same(&user);
    assert_eq!(user.machine.json(&["status"])["status"], "stopped");
    assert!(contents() == before);
}

#[test]
fn with_a_host_the_lists_are_the_same_and_the_token_and_an_href_still_work() {
    let user = Upgraded::new();
    let api = user.machine.api();
    assert_lists_are_the_same(&user);

    let trusted = api.with("authorization", &format!("Bearer {}", user.text("home/token")));
    assert_lists(trusted.get("/api/history").1, &user.printed("history"));
    let closed = user.dialog("closed over HTTP");
    assert_eq!(api.get(closed.href.as_ref().unwrap()).1["action"], "confirmed");
    let open = user.dialog("open over HTTP");
    assert_eq!(api.get(&format!("{}?wait=0", open.href.as_ref().unwrap())).0, 202);
}

#[test]
fn each_past_answer_is_given_again_and_its_record_changes_only_in_being_delivered() {
    let user = Upgraded::new();
    user.machine.api();
    for (id, answer) in user.printed("wait").as_object().unwrap() {
        assert_eq!(user.machine.run(&["wait", id]).json(), *answer);
        let mut expected = original(&user, "done", id);
        expected["delivered"] = json!(expected["submissions"].as_array().unwrap().len() + 1);
        assert_eq!(in_first_format(saved(&user, "done", id)), expected);
    }
    for name in ["open with submissions", "closed with submissions"] {
        let second = user.machine.json(&["wait", &user.dialog(name).id, "--after", "1"]);
        assert_eq!(outcome(&second), ("preview", &json!({"name": "second"})));
    }
}

#[test]
fn an_open_record_that_is_saved_again_changes_only_in_its_end() {
    let user = Upgraded::new();
    user.machine.json(&["stop"]);
    for id in user.ids("open") {
        let mut record = in_first_format(saved(&user, "done", &id));
        assert_eq!(record["end"].take()["outcome"]["answer"]["action"], "__shutdown");
        // Its draft has moved into it.
        let unsent = record.as_object_mut().unwrap().shift_remove("unsent");
        assert_eq!(unsent.is_some(), user.ids("drafts").contains(&id), "{id}");
        let mut expected = original(&user, "open", &id);
        // A job's output is kept only while it is open.
        if let Some(content) = expected.pointer_mut("/request/content").and_then(Value::as_array_mut) {
            content.retain(|node| node["kind"] != "log" || record["request"]["type"] != "progress");
        }
        assert_eq!(record, expected);
    }
}

#[test]
fn a_draft_that_a_page_sends_back_is_saved_as_it_was() {
    let user = Upgraded::new();
    user.machine.api();
    let (mut page, _) = PageSocket::pair(&user.machine);
    let shown: Vec<Value> = user.ids("open").iter().map(|_| page.next("show").unwrap()).collect();
    for id in user.ids("drafts") {
        let dialog = shown.iter().find(|dialog| dialog["id"] == id).unwrap();
        std::fs::remove_file(user.machine.path(&format!("home/journal/drafts/{id}.json"))).unwrap();
        page.send(&json!({"draft": {"id": id, "draft": dialog["draft"]}})).unwrap();
        page.next("draftSaved").unwrap();
        assert_eq!(saved(&user, "drafts", &id), original(&user, "drafts", &id));
    }
}

#[test]
fn the_same_request_joins_its_open_dialog() {
    let user = Upgraded::new();
    let anonymous = user.machine.api();
    for (name, dialog) in user.dialogs() {
        if dialog.button.is_none() || dialog.request.is_null() {
            continue;
        }
        let mut request = dialog.request.clone();
        if request["type"] == "permission" {
            request["cwd"] = json!(PROJECT);
        }
        let joined = match dialog.href {
            Some(_) => anonymous.post("/api/dialog?wait=0", &request).1["dialogId"].clone(),
            None => json!(user.machine.post(&request)),
        };
        assert_eq!(joined, dialog.id, "{name}");
    }
    assert_lists(user.machine.json(&["list"]), &user.printed("list"));
}

#[test]
fn a_key_finds_its_old_answer_unless_that_is_spent_or_was_never_given() {
    let user = Upgraded::new();
    let anonymous = user.machine.api();
    let keyed = user.dialog("keyed");
    let mut replayed = user.printed("wait")[&keyed.id].clone();
    replayed["replayed"] = json!(true);
    assert_eq!(user.machine.ask(&keyed.request).answer(), replayed);
    let mut another = keyed.request.clone();
    another["title"] = json!("Another question");
    assert_eq!(user.machine.error(&["dialog", &another.to_string()])["error"], "The key is in use");

    // It has the same key, among those of the callers without the token.
    let over_http = user.dialog("closed over HTTP");
    assert_eq!(anonymous.post("/api/dialog?wait=0", &over_http.request).1["dialogId"], over_http.id);

    for name in ["keyed approval", "not shown"] {
        assert_ne!(user.machine.post(&user.dialog(name).request), user.dialog(name).id, "{name}");
    }
}

#[test]
fn a_live_window_has_its_console_its_cursor_its_summary_and_its_page() {
    // The seconds that an open window has left are not the same twice.
    let without_time_left =
        |text: &str| text.lines().map(|line| line.split(", for ").next().unwrap().to_owned()).collect::<Vec<_>>();
    let user = Upgraded::new();
    user.machine.api();
    for (id, printed) in user.printed("window").as_object().unwrap() {
        let text = |subcommand: &str| user.machine.run(&["window", subcommand, id]).stdout;
        assert_eq!(text("read"), printed["read"]);
        assert_eq!(text("code"), printed["code"]);
        assert_eq!(without_time_left(&text("summary")), without_time_left(printed["summary"].as_str().unwrap()));
        assert_eq!(user.machine.run(&["window", "wait", id, "--wait", "0"]).stdout, printed["wait"]);
    }
    let id = &user.dialog("open live window").id;
    assert_eq!(user.machine.json(&["window", "write", id, "more"]), json!({"seq": 7}));
    let console = format!("home/journal/consoles/{}.jsonl", id.replace("nimble_", "d-"));
    assert!(user.machine.read(&console).starts_with(&user.text(&console)));
}

fn permission(tool: &str, input: Value) -> Value {
    json!({"type": "permission", "tool": tool, "input": input, "cwd": PROJECT, "session": "s-41"})
}

fn behavior(user: &Upgraded, request: &Value) -> Value {
    user.machine.json(&["rules", "check", &request.to_string()])["behavior"].clone()
}

#[test]
fn the_rules_still_decide_and_the_audit_log_goes_on() {
    let user = Upgraded::new();
    let shell = |command: &str| permission("Bash", json!({"command": command}));
    let with = |mut request: Value, key: &str, value: &str| {
        request[key] = json!(value);
        request
    };
    let cases = [
        (shell("git status -s"), "allow"),
        (shell("git push origin"), "ask"),
        (permission("Read", json!({"file_path": ".env"})), "deny"),
        (permission("WebFetch", json!({"url": "https://docs.rs/tokio"})), "allow"),
        (shell("npm test --watch"), "allow"),
        (with(shell("npm test --watch"), "cwd", "/srv/another"), "ask"),
        (shell("make lint"), "allow"),
        (with(shell("make lint"), "session", "s-42"), "ask"),
    ];
    for (request, expected) in cases {
        assert_eq!(behavior(&user, &request), expected, "{request}");
    }

    // The release has logged the same call.
    user.machine.ask(&shell("git status")).answer();
    let old_log = user.text("home/audit.jsonl");
    let log = user.machine.read("home/audit.jsonl");
    let mut added: Value = serde_json::from_str(log.strip_prefix(&old_log).unwrap()).unwrap();
    let mut old_lines = old_log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let old_line = old_lines.find(|line| line["subject"] == "git status").unwrap();
    for key in ["at", "dialogId"] {
        added[key] = old_line[key].clone();
    }
    assert_eq!(added, old_line);

    user.machine.json(&["rules", "remove", "Bash(git push *)"]);
    assert_eq!(user.machine.read("home/rules.toml"), user.text("home/rules.toml").replace("\"Bash(git push *)\"", ""));
}

#[test]
fn the_settings_still_hold() {
    let user = Upgraded::new();
    let id = user.machine.post(&json!({"type": "wait"}));
    let mut caller_env = saved(&user, "open", &id)["desk"].take();
    let expected = original(&user, "open", &user.dialog("open wait").id)["desk"].take();
    // The session is the environment's, and no setting.
    caller_env["session"] = expected["session"].clone();
    assert_eq!(caller_env, expected);
}

#[test]
fn stored_times_still_run_out() {
    let user = Upgraded::after(15 * DAY);
    let machine = &user.machine;
    assert_eq!(behavior(&user, &permission("Bash", json!({"command": "make lint"}))), "ask");
    assert_eq!(machine.json(&["wait", &user.dialog("open with a key and a timeout").id])["action"], "__timeout");
    assert_eq!(machine.json(&["window", "list"]), json!([]));

    // The settings keep 14 days of history. An answer that no caller has collected stays longer, with its files.
    let collected = machine.path(&format!("home/journal/done/{}.json", user.dialog("keyed").id));
    until("the collected answer to be pruned", || !collected.exists());
    let uncollected = &user.dialog("closed form").id;
    let answer = machine.json(&["wait", uncollected]);
    assert_eq!(answer, user.printed("wait")[uncollected]);
    assert_eq!(std::fs::read(answer["attachments"][0]["path"].as_str().unwrap()).unwrap(), PIXEL);
}

#[test]
fn update_knows_the_old_skill_and_registrations_for_its_own() {
    let user = Upgraded::new();
    let machine = &user.machine;
    machine.json(&["update"]);
    let program = machine.program.to_str().unwrap();
    for file in [&format!("{SKILL}/tool.js"), "user/.claude.json", "user/.claude/settings.json"] {
        let text = machine.read(file);
        assert!(text.contains(program) && !text.contains("/tmp/home/bin"), "{file}: {text}");
    }
    let files = files_in(&machine.path(SKILL));
    assert!(!files.iter().any(|file| file.ends_with(".bak")), "taken for the person's own: {files:?}");
}

#[test]
fn uninstall_takes_away_all_that_the_release_installed() {
    let user = Upgraded::new();
    user.machine.json(&["uninstall"]);
    assert_eq!(files_in(&user.machine.path("user")), [".claude/settings.json"]);
    assert_eq!(user.machine.read("user/.claude/settings.json"), "{\n  \"model\": \"opus\"\n}\n");
}

/// `fixtures/home-v1` was written by the first release. It is never edited: every release must open it whole.
#[test]
fn a_home_in_the_first_format_opens_whole() {
    let machine = Machine::new();
    assert!(machine.tool("cp").arg("-r").arg(fixture("home-v1")).arg(machine.path("home")).status().unwrap().success());
    let history = machine.json(&["history"]);
    let actions: Vec<_> =
        history.as_array().unwrap().iter().rev().map(|line| line["answer"]["action"].clone()).collect();
    assert_eq!(actions[..4], ["canary", "rejected", "create", "queued"]);
    assert_eq!(actions[4..], ["__cancelled"; 5]);
    let inputs = history[6]["id"].as_str().unwrap();
    assert_eq!(machine.json(&["wait", inputs, "--after", "0"])["action"], "preview");
    let mut keyed = example("confirm");
    keyed["key"] = json!("release");
    assert_eq!(machine.ask(&keyed).answer()["action"], "canary");

    let browser = Browser::paired(&machine);
    let id = machine.open_id();
    browser.ready(&id);
    browser.press("submitted");
    assert_eq!(machine.json(&["wait", &id])["data"]["host"], "半个 draft");
    assert!(!machine.path("home/journal/damaged").exists());
}

#[test]
fn a_shelved_note_that_fits_two_dialogs_which_ended_together_returns_in_both() {
    let user = Upgraded::new();
    let machine = &user.machine;
    let end_of = |name: &str| {
        user.json(&format!("home/journal/done/{}.json", user.dialog(name).id))["end"]["at"].as_u64().unwrap()
    };
    let written_at = SystemTime::UNIX_EPOCH + Duration::from_millis(end_of("timed out"));
    fs::remove_dir_all(machine.path("home/journal/shelved")).unwrap();
    let file = machine.write("home/journal/shelved/0a", r#"{"version":1,"entries":{"__note":"Only on staging"}}"#);
    fs::File::open(file).unwrap().set_modified(written_at).unwrap();

    let note_in = |name: &str| {
        let mut request = user.dialog(name).request.clone();
        request["timeout"] = json!(3_600);
        machine.draft(&machine.post(&request))["__note"].clone()
    };
    assert!(end_of("withdrawn confirm") - end_of("timed out") < 5_000);
    assert_eq!(note_in("timed out"), "Only on staging");
    assert_eq!(note_in("withdrawn confirm"), "Only on staging");
    assert_eq!(note_in("withdrawn review of a patch"), Value::Null);
}

#[test]
fn a_shelved_draft_returns_in_a_folder_that_was_copied_without_its_times() {
    let user = Upgraded::new();
    let machine = &user.machine;
    let shelf = machine.path("home/journal/shelved");
    for name in files_in(&shelf) {
        fs::File::open(shelf.join(name)).unwrap().set_modified(SystemTime::now() + DAY).unwrap();
    }
    let id = machine.post(&user.dialog("withdrawn review of a patch").request);
    assert_eq!(machine.draft(&id)["__note"], "Nearly");
}
