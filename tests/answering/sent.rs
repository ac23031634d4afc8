//! All that is said is sent, and nothing else.

use super::*;

fn claude(event: &str, tool: &str, input: &Value) -> String {
    json!({"session_id": event, "hook_event_name": event, "tool_name": tool, "tool_input": input}).to_string()
}

/// Starts Claude Code's hook, and returns once its dialog takes input.
fn hook(machine: &Machine, browser: &Browser, event: String) -> Running {
    let running = machine.pipe(&["hook", "claude", "--ui", "browser"], event);
    browser.ready(&machine.open_id());
    running
}

#[test]
fn words_in_other_go_with_the_option_that_is_picked_after_them() {
    let (machine, browser) = inbox();
    let running = browser.ask(&machine, &json!({"type": "confirm", "options": ["a", "b"], "allowOther": true}));
    browser.fill("__other", "only on Mondays");
    browser.click(".choice");
    browser.see(".hint", "goes as a note");
    browser.press("confirm");
    let answer = running.answer();
    assert_eq!([&answer["action"], &answer["note"]], ["a", "only on Mondays"]);
}

#[test]
fn words_beside_a_fields_options_are_its_value_or_go_with_the_option_that_is_picked_after_them() {
    let (machine, browser) = inbox();
    let field = |id: &str, kind: &str| json!({"id": id, "label": id, "type": kind, "options": ["a", "b"], "recommended": "b", "allowOther": true, "required": true});
    let fields =
        [field("own", "radio"), field("picked", "radio"), field("several", "multiselect"), field("kept", "select")];
    let running = browser.ask(&machine, &json!({"type": "form", "fields": fields}));
    for id in ["own", "picked", "several"] {
        browser.fill(&format!("__other:{id}"), "c");
    }
    browser.click("[data-field=picked] .option");
    browser.see(".hint", "goes as a note");
    browser.press("submitted");
    let answer = running.answer();
    assert_eq!(answer["data"], json!({"own": "c", "picked": "a", "several": ["b", "c"], "kept": "b"}));
    assert_eq!(answer["note"], "picked: c");
}

#[test]
fn claude_codes_questions_are_one_dialog_with_each_preview_in_a_fixed_width_font() {
    let (machine, browser) = inbox();
    let options = json!([{"label": "Top", "preview": "+--*--+\n|  a  |"}, {"label": "Side", "preview": "a ``` _b_"}]);
    let questions =
        json!([{"question": "Layout?", "options": options}, {"question": "When?", "options": [{"label": "Now"}]}]);
    let running =
        hook(&machine, &browser, claude("PermissionRequest", "AskUserQuestion", &json!({"questions": questions})));
    assert_eq!(browser.texts("[data-shown] pre"), json!(["+--*--+\n|  a  |\n"]));
    assert!(browser.style("[data-shown] code", "font-family").to_string().contains("monospace"));
    browser.click("[data-option=option-1]");
    browser.see("[data-shown] pre", "a ``` _b_");
    browser.fill("__other:question-1", "Friday");
    browser.press("submitted");
    let input = &running.answer()["hookSpecificOutput"]["decision"]["updatedInput"];
    assert_eq!(input["answers"], json!({"Layout?": "Side", "When?": "Friday"}));

    let running =
        hook(&machine, &browser, claude("PermissionRequest", "AskUserQuestion", &json!({"questions": questions})));
    browser.fill("__other:question-1", "after five");
    browser.click("[data-option=option-1]");
    browser.click(".option:only-of-type");
    browser.press("submitted");
    let input = &running.answer()["hookSpecificOutput"]["decision"]["updatedInput"];
    assert_eq!(input["annotations"], json!({"When?": {"notes": "after five"}}));
}

#[test]
fn a_note_and_a_picture_on_claude_codes_question_reach_it_even_if_it_is_cancelled() {
    let (machine, browser) = inbox();
    let question = |text: &str| json!({"question": text, "options": [{"label": "A"}, {"label": "B"}]});
    let answer_first = |questions: Value, button: &str| {
        let running =
            hook(&machine, &browser, claude("PermissionRequest", "AskUserQuestion", &json!({"questions": questions})));
        browser.click(".choice, .option");
        browser.keys("but smaller");
        browser.choose_file(".note [type=file]", &machine.write("shot.png", PIXEL));
        browser.see(".files span", "shot.png");
        browser.press(button);
        running
    };
    let input = &answer_first(json!([question("Which?")]), "confirm").answer()["hookSpecificOutput"]["decision"]["updatedInput"];
    let (words, path) = input["annotations"]["Which?"]["notes"].as_str().unwrap().split_once("\nAttached: ").unwrap();
    assert_eq!(
        (&input["answers"]["Which?"], words, &*std::fs::read(path).unwrap()),
        (&json!("A"), "but smaller", PIXEL)
    );

    let running = answer_first(json!([question("Which?"), question("When?")]), "__cancelled");
    let decision = &running.answer()["hookSpecificOutput"]["decision"];
    assert!(decision["message"].as_str().unwrap().contains("Their note: but smaller"), "{decision}");
}

#[test]
fn an_allow_carries_the_feedback_or_the_screen_says_that_it_cannot() {
    let (machine, browser) = inbox();
    machine.write("home/rules.toml", "ask = ['Bash(make)']");
    let allow = |running: Running, is_carried: bool| {
        browser.keys("then test it");
        browser.see("[data-answers=deny]", "with feedback");
        assert_eq!(
            browser.texts(".foot .notice"),
            if is_carried { json!([]) } else { json!(["Not sent with Allow: Your feedback"]) }
        );
        browser.press("allow");
        let sent = running.finish().stdout;
        browser.find(".frame .outcome");
        let logged = machine.read("home/audit.jsonl").lines().last().unwrap().to_owned();
        let shown = browser.each(".feedback input", "element.value").to_string();
        assert_eq!([sent, logged, shown].map(|text| text.contains("then test it")), [is_carried; 3]);
    };
    allow(browser.ask(&machine, &bash("make")), true);
    for (event, is_carried) in [("PreToolUse", true), ("PermissionRequest", false)] {
        allow(hook(&machine, &browser, claude(event, "Bash", &json!({"command": "make"}))), is_carried);
    }
}

#[test]
fn what_is_written_at_a_hooks_prompt_reaches_the_model_with_no_press() {
    let (machine, browser) = inbox();
    let questions = json!({"questions": [{"question": "Which?", "options": [{"label": "A"}, {"label": "B"}]}]});
    for (tool, input, field) in
        [("Bash", json!({"command": "make"}), "__feedback"), ("AskUserQuestion", questions, "__other")]
    {
        let running = hook(&machine, &browser, claude("PermissionRequest", tool, &input));
        let id = machine.open_id();
        browser.fill(field, "use staging");
        until("the draft", || machine.draft(&id).to_string().contains("use staging"));
        machine.json(&["cancel", &id]);
        let decision = &running.answer()["hookSpecificOutput"]["decision"];
        assert!(
            decision["behavior"] == "deny" && decision["message"].to_string().contains("use staging"),
            "{decision}"
        );
        browser.press("__dismiss");
    }
}

#[test]
fn a_hook_tells_the_model_of_a_file_that_has_changed_and_allows_only_if_it_can_say_both() {
    let (machine, browser) = inbox();
    machine.write("home/rules.toml", "ask = ['Write']");
    for (event, behavior) in [("PreToolUse", "\"allow\""), ("PermissionRequest", "\"deny\"")] {
        let input = json!({"file_path": machine.write("shop/PLAN.md", "Keep"), "content": "new"});
        let running = hook(&machine, &browser, claude(event, "Write", &input));
        machine.write("shop/PLAN.md", "Drop it");
        browser.see(".warnings", "has changed");
        assert_eq!(browser.texts(".warnings").to_string().contains("sends this call back"), behavior.contains("deny"));
        browser.ready(&machine.open_id());
        browser.press("allow");
        let output = running.finish().stdout;
        assert!(output.contains(behavior) && output.contains("file changed"), "{output}");
        let logged: Value = serde_json::from_str(machine.read("home/audit.jsonl").lines().last().unwrap()).unwrap();
        assert_eq!(logged["allowed"], behavior.contains("allow"));
    }
}

#[test]
fn picked_rows_come_back_with_no_press_and_the_history_tells_what_was_entered_later() {
    let (machine, browser) = inbox();
    machine.write("shop/orders.csv", "name,rest\na,1\nb,2\n");
    let running = machine.start(&["table", "orders.csv"]);
    let id = running.id();
    browser.ready(&id);
    browser.click("[data-row='2'] input");
    browser.click(".add-note");
    note(&browser);
    browser.keys("half");
    until("the draft", || machine.draft(&id)["__note"] == "half");
    machine.json(&["cancel", &id]);
    let draft = &running.finish().json()["draft"];
    assert_eq!((&draft["selection"]["rows"], &draft["note"]), (&json!([2]), &json!("half")));

    browser.keys(" and more");
    until("the rest", || machine.json(&["history"])[0]["enteredLater"] == json!({"note": "half and more"}));
    browser.press("__dismiss");
    browser.see(".unsent", "got only what you had entered before");
}

#[test]
fn an_ending_with_no_press_gives_back_what_was_entered_but_no_secret_and_no_consent() {
    let (machine, browser) = inbox();
    let fields = json!([{"id": "name", "label": "Name"}, {"id": "port", "label": "Port", "type": "number"}, {"id": "key", "label": "Key", "type": "secret"}]);
    let running = browser.ask(&machine, &json!({"type": "form", "fields": fields}));
    let id = running.id();
    for (name, text) in [("key", "hunter2"), ("name", "shop"), ("port", "80 or so")] {
        browser.fill(name, text);
    }
    until("the draft", || machine.draft(&id)["port"] == "80 or so");
    machine.json(&["patch", &id, r#"{"timeout":0.3}"#]);
    let answer = running.answer();
    assert_eq!(
        (outcome(&answer), &answer["draft"]),
        (("__timeout", &Value::Null), &json!({"data": {"name": "shop", "port": "80 or so"}}))
    );
    browser.see(".question", "timed out");
    browser.devtools(
        "Browser.grantPermissions",
        json!({"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]}),
    );
    browser.click(".copy-entered");
    browser.see(".copy-entered", "Copied");
    assert_eq!(browser.run("return navigator.clipboard.readText()"), "Name: shop\n\nPort: 80 or so");
    browser.press("__dismiss");

    let running = browser.ask(&machine, &json!({"type": "review", "patch": "--- a/f\n+++ b/f\n@@ -1 +1 @@\n-a\n+b\n"}));
    browser.keys("c");
    browser.find(".comment textarea:focus");
    browser.keys("why");
    until("the draft", || machine.draft(&running.id()).to_string().contains("why"));
    machine.json(&["stop"]);
    let comment = json!({"file": "f", "line": 1, "side": "old", "quote": "a", "text": "why"});
    assert_eq!(running.answer()["draft"], json!({"review": {"comments": [comment]}}));
}

#[test]
fn a_sentence_whose_field_a_patch_removes_goes_on_in_the_note() {
    let (machine, browser) = inbox();
    let running = browser.ask(&machine, &note_form("Patched"));
    browser.keys("half of it");
    machine.json(&["patch", &running.id(), r#"{"fields":[{"id":"note","$delete":true},{"id":"b","label":"B"}]}"#]);
    browser.find("[name=b]");
    browser.keys(", and the rest");
    browser.press("submitted");
    assert_eq!(running.answer()["note"], "Note: half of it, and the rest");
}

#[test]
fn after_discard_nothing_is_sent_or_kept() {
    let (machine, browser) = inbox();
    let running = browser.ask(&machine, &note_form("Discarded"));
    browser.keys("private");
    browser.click(".add-note");
    note(&browser);
    browser.keys(&format!("private too{}", key::ESCAPE));
    browser.press("__discard");
    assert!(!running.finish().stdout.contains("private"));
    machine.json(&["stop"]);
    let found = machine.tool("grep").arg("-r").arg("private").arg(machine.path("home/journal")).output().unwrap();
    assert_eq!(found.status.code(), Some(1), "{found:?}");
    assert!(!browser.run("return JSON.stringify(localStorage)").to_string().contains("private"));
}

#[test]
fn what_is_typed_with_no_host_outlasts_the_tab() {
    let (machine, browser) = inbox();
    let inbox = format!("http://127.0.0.1:{}/", machine.json(&["status"])["port"]);
    let id = machine.post(&note_form("Offline"));
    browser.ready(&id);
    machine.kill_host();
    browser.see(".frame .notice", "Not connected");
    browser.keys("in the dark");
    browser.go("about:blank");
    let waiting = machine.start(&["wait", &id]);
    machine.host_pid();
    browser.go(&inbox);
    browser.press("submitted");
    assert_eq!(waiting.answer()["data"]["note"], "in the dark");
}

#[test]
fn what_is_on_screen_and_cannot_be_sent_is_a_fault_at_its_field_from_the_first_submit() {
    let (machine, browser) = inbox();
    let towns: Vec<String> = (0..20).map(|town| format!("town {town}")).collect();
    let fields = json!([
        {"id": "name", "label": "Name", "required": true},
        {"id": "code", "label": "Code", "pattern": "\\d+"},
        {"id": "never", "label": "Never", "type": "date"},
        {"id": "half", "label": "Half", "type": "date"},
        {"id": "short", "label": "Short", "type": "date"},
        {"id": "town", "label": "Town", "type": "select", "options": towns},
        {"id": "size", "label": "Size", "type": "radio", "options": ["s", "l"]},
    ]);
    let running = browser.ask(&machine, &json!({"type": "form", "fields": fields}));
    let type_date = |name: &str, keys: &str| {
        browser.run(&format!("document.querySelector('[name={name}]').focus()"));
        browser.keys(keys);
    };
    browser.fill("code", "abc");
    type_date("never", "02312027");
    type_date("half", "02");
    type_date("short", "013127");
    browser.fill("town", "town 1");
    browser.click("[value=s]");
    browser.press("submitted");
    let faults = || browser.each(".field-error", "element.textContent !== ''");
    until("every fault", || faults() == json!([true, true, true, true, true, true, false]));

    browser.fill("name", "shop");
    browser.fill("code", "12");
    type_date("never", "02282027");
    type_date("half", "\u{e003}");
    type_date("short", "01312027");
    browser.click("[value='town 1']");
    browser.click("[data-field=size] .clear");
    until("no fault", || faults() == json!([false; 7].to_vec()));
    browser.press("submitted");
    let data = json!({"name": "shop", "code": "12", "never": "2027-02-28", "half": null, "short": "2027-01-31", "town": "town 1", "size": ""});
    assert_eq!(running.answer()["data"], data);
}

#[test]
fn the_rows_in_the_answer_are_those_that_show_as_picked() {
    let (machine, browser) = inbox();
    let rows: String = (1..=12_000).map(|row| format!("order {row},{}\n", row % 3)).collect();
    machine.write("shop/orders.csv", format!("name,rest\n{rows}"));
    let running = machine.start(&["table", "orders.csv"]);
    browser.ready(&running.id());
    let shift_click = |row: u32| {
        browser.find(&format!("[data-row='{row}']"));
        browser.run(&format!("document.querySelector('[data-row=\"{row}\"] td').dispatchEvent(new MouseEvent('click', {{bubbles: true, shiftKey: true}}))"));
    };
    browser.run("getSelection().selectAllChildren(document.querySelector('[data-row] td'))");
    browser.click("[data-row='6'] input");
    browser.see(".count", "1 selected");

    browser.run("document.querySelector('.rows .table').scrollTop = 1e9");
    shift_click(12_000);
    browser.see(".notice", "At most 10,000 rows");
    browser.click(".rows th:last-child button");
    browser.see(".rows tbody tr:first-child", "order 3");
    shift_click(15);
    browser.see(".count", "4 selected");
    browser.press("ok");
    assert_eq!(running.answer()["selection"]["rows"], json!([6, 9, 12, 15]));
}

#[test]
fn a_series_that_is_switched_off_is_not_selected() {
    let (machine, browser) = inbox();
    machine.write("shop/points.csv", "x,y,kind\n1,1,a\n5,5,a\n5,6,b\n4,4,b\n9,9,a\n");
    let running = machine.start(&["chart", "points.csv", "--type", "scatter", "--x", "x", "--by", "kind", "--y", "y"]);
    browser.ready(&running.id());
    browser.drag(("canvas", -150.0, -70.0), ("canvas", 150.0, 40.0));
    browser.see(".tools .count", "3 selected");
    browser.click(".legend button:last-child");
    browser.see(".tools .count", "1 selected");
    browser.press("ok");
    assert_eq!(running.answer()["selection"]["rows"], json!([2]));
}

#[test]
fn a_note_goes_with_one_submission_and_the_history_has_each_in_the_order_of_the_answers() {
    let (machine, browser) = inbox();
    let content = json!([{"kind": "input", "id": "query", "label": "Query"}]);
    let actions = json!([{"id": "try", "label": "Try", "closeOnSubmit": false}]);
    let first = browser
        .ask(&machine, &json!({"type": "custom", "title": "Asked first", "content": content, "actions": actions}));
    let id = first.id();
    let later = machine.post(&json!({"type": "wait", "title": "Asked later"}));
    machine.json(&["cancel", &later]);
    browser.keys("select 1");
    browser.click(".add-note");
    note(&browser);
    browser.keys("just once");
    browser.press("try");
    assert_eq!(first.answer()["note"], "just once");
    browser.see(".notice", "Sent");
    browser.fill("query", "select 2");
    browser.press("try");
    assert_eq!(machine.json(&["wait", &id, "--after", "1"])["note"], Value::Null);
    browser.see(".notice", "Sent");

    browser.fill("__note", "that will do");
    browser.keys(key::ESCAPE);
    browser.see(".frame .outcome", "Cancelled");
    assert_eq!(browser.texts(".submissions p"), json!(["Query: select 1\njust once", "Query: select 2"]));
    assert_eq!(browser.each(".note textarea", "element.value"), json!(["that will do"]));
    until("the order", || browser.texts(".history .title") == json!(["Asked first", "Asked later"]));
    assert_eq!(machine.json(&["history", "--limit", "1"])[0]["id"], id);
}
