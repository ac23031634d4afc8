//! What is on disk: private, lasting, and forgiving of damage.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::support::*;

fn ended(machine: &Machine, title: &str) -> String {
    let id = machine.post(&json!({"type": "wait", "title": title}));
    machine.json(&["cancel", &id]);
    id
}

fn titles(lines: Value) -> Vec<String> {
    lines.as_array().unwrap().iter().map(|line| line["title"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn history_is_searched_and_limited_with_no_host() {
    let machine = Machine::new();
    for title in ["Deploy the API", "部署前端", "deploy the docs"] {
        ended(&machine, title);
    }
    machine.json(&["stop"]);
    assert_eq!(titles(machine.json(&["history", "--limit", "2"])), ["deploy the docs", "部署前端"]);
    assert_eq!(titles(machine.json(&["history", "--search", "api DEPLOY"])), ["Deploy the API"]);
    assert_eq!(machine.json(&["history", "--search", "部署"])[0]["answer"]["action"], "__cancelled");
    assert_eq!(machine.json(&["status"])["status"], "stopped");
}

#[test]
fn everything_in_the_home_is_for_the_user_alone() {
    fn check(path: &Path) {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{}", path.display());
        if path.is_dir() {
            for entry in fs::read_dir(path).unwrap() {
                check(&entry.unwrap().path());
            }
        }
    }
    let machine = Machine::new();
    ended(&machine, "Done");
    machine.post(&json!({"type": "wait", "key": "k"}));
    machine.json(&["open"]);
    check(&machine.path("home"));
}

#[test]
fn a_damaged_record_is_set_aside_a_later_one_is_left_and_the_rest_load() {
    let machine = Machine::new();
    let [good, damaged, later] =
        ["Good", "Damaged", "Later"].map(|title| machine.post(&json!({"type": "wait", "title": title})));
    machine.kill_host();
    let file = |id: &str| format!("home/journal/open/{id}.json");
    machine.write(&file(&damaged), &machine.read(&file(&damaged))[..60]);
    machine.write(&file(&later), r#"{"version":3}"#);
    machine.write(&format!("home/journal/drafts/{good}.json"), [0; 16]);
    machine.json(&["start"]);
    assert_eq!(titles(machine.json(&["list"])), ["Good"]);
    assert_eq!(machine.error(&["wait", &damaged])["error"], "The dialog's record is damaged");
    assert_eq!(machine.read(&format!("home/journal/damaged/open-{damaged}.json")).len(), 60);
    assert!(machine.path(&file(&later)).exists());
}

#[test]
fn an_answer_that_cannot_be_written_still_reaches_its_caller_and_does_not_come_back() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let running = browser.ask(&machine, &note_form("Full"));
    // A file where a folder belongs fails every write, for root too.
    machine.write("home/journal/drafts", "");
    machine.write("home/journal/done", "");
    browser.fill("note", "kept");
    browser.see(".notice", "could not be saved");
    browser.press("submitted");
    let answer = running.answer();
    assert_eq!(answer["data"]["note"], "kept");
    assert!(answer["warnings"][0]["message"].as_str().unwrap().contains("could not be saved"));
    machine.kill_host();
    assert_eq!(machine.open_count(), 0);
}

#[test]
fn records_are_pruned_after_thirty_days_and_sooner_only_once_collected() {
    let mut machine = Machine::new();
    let [ancient, collected, uncollected] = ["a", "b", "c"].map(|title| ended(&machine, title));
    machine.json(&["wait", &collected]);
    machine.json(&["stop"]);
    let done = machine.path("home/journal/done");
    let file = |id: &str| done.join(format!("{id}.json"));
    for (id, days) in [(&ancient, 31), (&collected, 29), (&uncollected, 29)] {
        fs::File::open(file(id)).unwrap().set_modified(SystemTime::now() - Duration::from_secs(days * 86_400)).unwrap();
    }
    machine.json(&["start"]);
    until("the old record to go", || !file(&ancient).exists());
    machine.json(&["stop"]);
    assert!(file(&collected).exists());
    machine.set("AGENT_INTERACT_HISTORY_DAYS", "7");
    machine.json(&["start"]);
    until("the collected record to go", || !file(&collected).exists());
    assert_eq!(machine.json(&["wait", &uncollected])["action"], "__cancelled");
}
