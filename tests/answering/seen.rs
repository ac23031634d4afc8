//! All that is approved is seen.

use super::*;

#[test]
fn an_argument_that_is_null_is_shown_and_unlike_the_word() {
    let (machine, browser) = inbox();
    let input = json!({"id": 7, "assignee": null, "label": "null"});
    let _running = browser.ask(&machine, &json!({"type": "permission", "tool": "mcp__issues__update", "input": input}));
    assert_eq!(browser.texts(".evidence > *"), json!(["id", "7", "assignee", "null", "label", "\"null\""]));
}

#[test]
fn warnings_and_buttons_stay_in_view_however_far_a_long_request_scrolls() {
    let (machine, browser) = inbox();
    let steps: String = (0..40).map(|step| format!("echo step {step} && ")).collect();
    let alert = json!({"kind": "alert", "level": "error", "value": "This is forced"});
    let approval =
        json!({"type": "approval", "title": steps, "details": steps.replace("&& ", "\n"), "content": [alert]});
    for (request, refusal) in [(bash(&format!("{steps}git push --force")), "deny"), (approval, "rejected")] {
        let running = browser.ask(&machine, &request);
        for (width, height) in [(1366, 650), (800, 360), (700, 330), (360, 560), (360, 480)] {
            let metrics = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
            browser.devtools("Emulation.setDeviceMetricsOverride", metrics);
            for top in ["0", "1e9"] {
                browser.run(&format!("document.querySelector('.body').scrollTop = {top}"));
                let is_whole = "[[0.5, 0.1], [0.5, 0.9]].every(([x, y]) => { const box = element.getBoundingClientRect();
                    return element.contains(document.elementFromPoint(box.left + x * box.width, box.top + y * box.height)) })";
                let seen = browser.each(".alert, [data-answers], .body", is_whole);
                assert!(seen.as_array().unwrap().iter().all(|is_seen| is_seen == true), "{width} × {height}: {seen}");
            }
        }
        browser.see(".warnings", "forced");
        browser.press(refusal);
        running.answer();
    }
}

#[test]
fn a_line_of_a_log_that_is_overwritten_is_still_seen() {
    let (machine, browser) = inbox();
    let content = json!([{"kind": "log", "value": "DROP TABLE orders\rls"}]);
    let _running = browser.ask(&machine, &json!({"type": "approval", "content": content}));
    browser.see(".document", "DROP TABLE orders\\rls");
}

#[test]
fn text_under_a_key_that_we_do_not_have_is_shown_or_the_request_is_refused() {
    let (machine, browser) = inbox();
    for key in ["prompt", "question", "text"] {
        let request = json!({"type": "confirm", key: "Delete the bucket?", "description": "It has 3 TB.", "options": ["Yes", "No"]});
        let running = browser.ask(&machine, &request);
        browser.see(".frame", "Delete the bucket?");
        browser.see(".message", "It has 3 TB.");
        browser.keys(&format!("2{}", key::ENTER));
        assert!(running.answer()["warnings"].to_string().contains(key));
    }
    let running = browser.ask(&machine, &json!({"type": "wait", "code": "WDJB-MJHT", "files": ["a.txt", "b.txt"]}));
    browser.see(".message", "code: WDJB-MJHT");
    browser.see(".message", "files: a.txt, b.txt");
    browser.keys(key::ENTER);
    running.answer();
    let error = machine.error(&["dialog", r#"{"type":"confirm","options":["Yes"],"consequence":"All data is lost"}"#]);
    assert_eq!(error["details"][0]["path"], "/consequence");

    let options = json!([{"id": "eu", "description": "Slower"}]);
    let _running = browser.ask(
        &machine,
        &json!({"type": "form", "fields": [{"id": "a", "type": "select", "question": "Where?", "options": options}]}),
    );
    browser.see(".field label", "Where?");
    browser.see("option", "Slower");
}

#[test]
fn the_person_and_the_caller_are_told_of_a_file_that_has_changed() {
    let (machine, browser) = inbox();
    let write =
        json!({"type": "permission", "tool": "Write", "input": {"file_path": "PLAN.md", "content": "new"}}).to_string();
    for (arguments, button, code) in [(["review", "PLAN.md"], "approved", 12), (["dialog", &write], "allow", 0)] {
        machine.write("shop/PLAN.md", "Keep the backups");
        let running = machine.start(&arguments);
        browser.ready(&running.id());
        machine.write("shop/PLAN.md", "Drop the backups");
        browser.see(".warnings", "has changed");
        browser.ready(&running.id());
        browser.press(button);
        let finished = running.finish();
        assert_eq!((finished.code, &finished.json()["stale"]), (Some(code), &json!(true)));
    }

    let running = machine.start(&["review", "PLAN.md"]);
    browser.ready(&running.id());
    machine.write("shop/PLAN.md", "Drop the backups");
    browser.press("approved");
    assert_eq!(running.answer()["stale"], Value::Null);
}

#[test]
fn a_yes_that_was_given_before_the_person_could_be_told_does_not_count() {
    let machine = Machine::new();
    machine.write("shop/PLAN.md", "Keep the backups");
    let id = machine.json(&["dialog", r#"{"type":"review","file":"PLAN.md"}"#, "--no-wait"])["dialogId"].clone();
    machine.kill_host();
    let (mut page, _) = PageSocket::pair(&machine);
    page.next("show").unwrap();
    machine.write("shop/PLAN.md", "Drop all the backups");
    page.send(&json!({"press": {"id": id, "revision": 0, "button": "approved", "draft": {}, "secrets": {}}})).unwrap();
    assert_eq!(page.next("pressed").unwrap()["result"], "stale");
}
