//! Dialogs that change while they are open.

use crate::support::*;

#[test]
fn a_progress_dialog_moves_in_place() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let id = machine.post(&example("progress"));
    browser.ready(&id);
    browser.run("document.querySelector('.fill').id = 'same'");
    let patch =
        json!({"percent": 80, "steps": [{"id": "test", "status": "failed"}, {"id": "upload", "$delete": true}]});
    assert_eq!(machine.json(&["patch", &id, &patch.to_string()])["patched"], true);
    browser.find("[aria-valuenow='80'] > #same");
    assert_eq!(browser.each(".steps li", "element.dataset.status"), json!(["completed", "failed", "pending"]));
    assert!(browser.has("[data-armed]") && !browser.has(".frame .notice"));
    assert_eq!(machine.error(&["patch", &id, r#"{"percent":"lots"}"#])["details"][0]["path"], "/percent");
}

#[test]
fn what_is_typed_and_the_caret_survive_a_patch() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let input = json!({"kind": "input", "id": "why", "label": "Why"});
    let running = browser.ask(&machine, &custom(json!([input])));
    browser.keys("because");
    let patch = json!({"content": [{"kind": "alert", "value": "New"}, {"kind": "input", "id": "why", "label": "Reason", "default": "x"}]});
    machine.json(&["patch", &running.id(), &patch.to_string()]);
    browser.see("label", "Reason");
    browser.keys(&format!(" so{}", key::ENTER));
    assert_eq!(running.answer()["data"], json!({"why": "because so"}));
}

#[test]
fn a_change_of_options_is_shown_and_what_was_picked_among_the_old_does_not_count() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let running = browser.ask(&machine, &json!({"type": "confirm", "options": ["keep", "wipe"]}));
    let id = running.id();
    browser.keys("1");
    machine.json(&["patch", &id, r#"{"options":[{"id":"keep","label":"Keep nothing"}]}"#]);
    browser.see(".notice", "have changed");
    browser.ready(&id);
    browser.keys(key::ENTER);
    browser.see(".field-error", "Choose an option");
    browser.keys(&format!("2{}", key::ENTER));
    assert_eq!(running.answer()["action"], "wipe");
}

#[test]
fn patches_that_are_sent_at_once_are_all_applied() {
    const THREADS: usize = 8;
    const ROUNDS: usize = 5;
    let machine = Machine::new();
    let api = machine.trusted_api();
    let id = machine.post(&json!({"type": "progress", "steps": [{"id": "first", "label": "first"}]}));
    let path = format!("/api/dialog/{id}");
    let barrier = std::sync::Barrier::new(THREADS);
    let mut expected = vec!["first".to_owned()];
    for round in 0..ROUNDS {
        let names: Vec<String> = (0..THREADS).map(|thread| format!("step {round}.{thread}")).collect();
        std::thread::scope(|scope| {
            for name in &names {
                scope.spawn(|| {
                    let patch = json!({"steps": [{"id": *name, "label": *name}]}).to_string();
                    barrier.wait();
                    let (status, reply) = api.call("PATCH", &path, patch);
                    assert_eq!((status, &reply["patched"]), (200, &json!(true)), "{reply}");
                });
            }
        });
        expected.extend(names);
    }

    let record: Value = serde_json::from_str(&machine.read(&format!("home/journal/open/{id}.json"))).unwrap();
    let steps = record["request"]["steps"].as_array().unwrap();
    let mut labels: Vec<&str> = steps.iter().map(|step| step["label"].as_str().unwrap()).collect();
    labels.sort_unstable();
    assert_eq!(labels, expected);
}

#[test]
fn an_approval_cannot_be_patched() {
    let machine = Machine::new();
    let id = machine.post(&json!({"type": "approval", "title": "As it was"}));
    assert_eq!(machine.trusted_api().call("PATCH", &format!("/api/dialog/{id}"), r#"{"title":"Else"}"#).0, 409);
    assert_eq!(machine.json(&["list"])[0]["title"], "As it was");
}

#[test]
fn a_message_comes_once_with_the_next_patch_wait_or_cancel() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let id = machine.post(&json!({"type": "progress", "percent": 1, "actions": [{"id": "abort", "label": "Abort"}]}));
    browser.ready(&id);
    browser.keys(&format!("Skip the docs{}", key::CONTROL_ENTER));
    browser.see(".notice", "when it next reports");
    machine.kill_host();
    let patch = || machine.json(&["patch", &id, r#"{"percent": 2}"#])["messages"].take();
    assert_eq!([patch(), patch()], [json!(["Skip the docs"]), Value::Null]);

    let browser = Browser::paired(&machine);
    browser.ready(&id);
    browser.see(".notice", "has got your message");
    let waiting = machine.start(&["wait", &id, "--wait", "600"]);
    browser.fill("__note", "And hurry");
    browser.press("__send");
    let pending = waiting.answer();
    assert_eq!((&pending["action"], &pending["messages"]), (&json!("__pending"), &json!(["And hurry"])));

    until("the box to be empty", || browser.each("[name=__note]", "element.value") == json!([""]));
    browser.keys(&format!("Last{}", key::ENTER));
    browser.see(".notice", "when it next reports");
    assert_eq!(machine.json(&["cancel", &id]), json!({"cancelled": true, "messages": ["Last"]}));
    assert_eq!(machine.json(&["history"])[0]["messages"], json!(["Skip the docs", "And hurry", "Last"]));
}
