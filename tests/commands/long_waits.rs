//! A dialog outlives its caller.

use crate::support::*;

#[test]
fn an_answer_given_after_its_caller_was_killed_is_collected_after_the_host_has_gone() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let running = browser.ask(&machine, &example("wait"));
    let id = running.id();
    running.kill();
    browser.see(".notice", "has stopped waiting");
    browser.press("confirmed");
    browser.see(".frame .outcome", "I have signed");
    drop(browser);
    machine.wait_for_exit();
    assert_eq!(machine.json(&["wait", &id])["action"], "confirmed");
    assert_eq!(machine.json(&["wait", &id])["action"], "confirmed");
}

#[test]
fn a_wait_that_runs_out_is_pending_and_the_same_request_then_attaches() {
    let machine = Machine::new();
    let request = json!({"type": "wait", "title": "Same"});
    let pending = machine.json(&["dialog", &request.to_string(), "--wait", "0.2"]);
    assert_eq!(pending["action"], "__pending");
    let again = machine.ask(&request);
    assert_eq!(again.id(), pending["dialogId"]);
    assert_ne!(machine.ask(&request).id(), pending["dialogId"]);
    until("a heartbeat", || again.stderr().contains("still waiting"));
}

#[test]
fn a_key_gives_the_same_dialog_across_hosts_but_consent_only_once() {
    let machine = Machine::new();
    let wait = json!({"type": "wait", "key": "w"});
    let approval = json!({"type": "approval", "key": "a"});
    let wait_id = machine.post(&wait);
    let approval_id = machine.post(&approval);
    assert_eq!(
        machine.error(&["dialog", r#"{"type":"wait","key":"w","title":"Other"}"#])["details"][0]["path"],
        "/key"
    );
    let (status, over_http) = machine.api().post("/api/dialog?wait=0", &wait);
    assert_eq!(status, 202, "{over_http}");
    assert_ne!(over_http["dialogId"], wait_id);
    machine.json(&["stop"]);
    assert_eq!([machine.post(&wait), machine.post(&wait)], [wait_id.clone(), wait_id]);
    assert_eq!(machine.post(&approval), approval_id);
    machine.wait_for_exit();
    assert_ne!(machine.post(&approval), approval_id);
}

#[test]
fn a_timeout_counts_down_and_is_no_consent() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let running = machine.ask(&json!({"type": "approval", "timeout": 4}));
    browser.see(".countdown", "Closes unanswered in 0:0");
    let answer = running.answer();
    assert_eq!(outcome(&answer), ("__timeout", &Value::Null));
    browser.see(".frame .outcome", "Timed out");
}

#[test]
fn twenty_cold_starts_at_once_each_open_one_dialog_in_one_host() {
    let machine = Machine::new();
    let callers: Vec<_> = (0..20).map(|_| machine.ask(&json!({"type": "wait"}))).collect();
    let ids: std::collections::BTreeSet<String> = callers.iter().map(Running::id).collect();
    assert_eq!((ids.len(), machine.open_count()), (20, 20));
    until("one host", || machine.processes("host\0--port").len() == 1);
    for caller in callers {
        let id = caller.id();
        machine.json(&["cancel", &id]);
        assert_eq!(caller.answer()["dialogId"], id);
    }
}

#[test]
fn dialogs_that_arrive_as_the_host_exits_are_each_taken_once() {
    let machine = Machine::new();
    // Each gap is a little longer than the last, so that they straddle the moment of the exit.
    let gaps = (440..520).step_by(8);
    for gap in gaps.clone() {
        assert_eq!(machine.ask(&json!({"type": "notification", "title": gap})).answer()["action"], "queued");
        std::thread::sleep(std::time::Duration::from_millis(gap));
    }
    let titles: Vec<Value> =
        machine.json(&["history"]).as_array().unwrap().iter().rev().map(|line| line["title"].clone()).collect();
    assert_eq!(titles, gaps.map(|gap| json!(gap.to_string())).collect::<Vec<_>>());
}

#[test]
fn the_reminder_gets_the_dialog_as_json_and_its_text_stays_text() {
    let machine = Machine::new();
    machine.write("home/config.toml", "remind_after = 0.2\nremind_command = 'cat >> reminded'\n");
    let title = "$(touch pwned) '; touch pwned";
    let id = machine.post(&json!({"type": "approval", "title": title}));
    let details: Value = wait_for("the reminder", || serde_json::from_str(&machine.read("home/reminded")).ok());
    assert_eq!(
        [&details["id"], &details["title"], &details["source"]["project"]],
        [&json!(id), &json!(title), &json!("shop")]
    );
    assert!(details["url"].as_str().unwrap().ends_with(&id) && !machine.path("home/pwned").exists());
}

#[test]
fn what_was_typed_returns_when_a_question_that_closed_unanswered_is_asked_again() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let mut keyed = note_form("Again");
    keyed["key"] = "k".into();
    let running = browser.ask(&machine, &keyed);
    let id = running.id();
    browser.keys("so far");
    until("the draft", || machine.draft(&id)["note"] == "so far");
    machine.json(&["patch", &id, r#"{"timeout":0.01}"#]);
    assert_eq!(running.answer()["action"], "__timeout");
    // Its key gives the stored answer, and opens nothing that could take the text.
    assert_eq!(machine.ask(&keyed).answer()["action"], "__timeout");
    let running = browser.ask(&machine, &note_form("Again"));
    browser.press("submitted");
    assert_eq!(running.answer()["data"]["note"], "so far");
}

#[test]
fn the_hint_resumes_a_dialog_that_stays_open_at_its_next_submission() {
    let machine = Machine::new();
    let finished = machine.pipe(&["dialog", "-", "--no-wait"], example("inputs").to_string()).finish();
    let resume = format!("agent-interact wait {} --after 0", finished.json()["dialogId"].as_str().unwrap());
    assert!(finished.stderr.contains(&resume) && finished.json()["hint"].as_str().unwrap().contains(&resume));
}

#[test]
fn a_dialog_that_could_not_be_shown_leaves_its_key_free_and_stop_ends_what_a_crash_left() {
    let machine = Machine::new();
    let request = json!({"type": "wait", "key": "k"});
    machine.error(&["dialog", &request.to_string(), "--ui", "window"]);
    let id = machine.post(&request);
    machine.kill_host();
    until("the host to die", || machine.processes("").is_empty());
    machine.json(&["stop"]);
    assert_eq!(machine.json(&["wait", &id])["action"], "__shutdown");
}
