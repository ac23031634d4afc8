//! Input goes only to the dialog that the person chose.

use super::*;

#[test]
fn the_rest_of_a_sentence_stays_with_a_form_that_its_caller_cancels() {
    let (machine, browser) = inbox();
    for next in [note_form("Next"), example("confirm"), json!({"type": "approval"})] {
        let first = browser.ask(&machine, &note_form("First"));
        let second = machine.ask(&next);
        let [id, next_id] = [first.id(), second.id()];
        browser.keys("half of it");
        until("the draft", || machine.draft(&id)["note"] == "half of it");
        machine.json(&["cancel", &id]);
        assert_eq!(first.answer()["draft"], json!({"data": {"note": "half of it"}}));
        browser.keys(&format!(", 1 y{}{} and the rest", key::ENTER, key::ENTER));
        browser.see(".question", "withdrawn");
        assert_eq!(browser.each("[name=note]", "element.value"), json!(["half of it, 1 y and the rest"]));

        browser.ready(&next_id);
        assert_eq!((machine.open_count(), machine.draft(&next_id)), (1, Value::Null));
        browser.keys(key::ESCAPE);
        assert_eq!(second.answer()["reason"], "user");
        browser.click(&format!(".history [href$='{id}']"));
        browser.see(".unsent", "only what you had entered before it ended");
        assert_eq!(browser.each("[name=note]", "element.value"), json!(["half of it, 1 y and the rest"]));
        browser.go(&format!("http://127.0.0.1:{}/", machine.json(&["status"])["port"]));
        // The next round must not find this one's words waiting for it.
        std::fs::remove_dir_all(machine.path("home/journal/shelved")).unwrap();
    }
}

#[test]
fn a_new_dialog_takes_the_place_of_neither_a_history_entry_nor_the_rules() {
    let (machine, browser) = inbox();
    let read = browser.ask(&machine, &json!({"type": "wait", "title": "Past"}));
    browser.press("confirmed");
    read.answer();
    for (count, (link, shown)) in
        [(".history .item", ".frame .outcome"), (".to-rules", ".rules")].into_iter().enumerate()
    {
        browser.click(link);
        browser.find(shown);
        machine.post(&json!({"type": "approval", "title": link}));
        browser.see(".lists .count", &(count + 1).to_string());
        assert!(browser.has(shown) && !browser.has("[data-answers]"));
    }
}

#[test]
fn opening_a_notification_marks_that_one_as_read_and_no_other() {
    let (machine, browser) = inbox();
    for title in ["Oldest", "Middle", "Newest"] {
        machine.json(&["notify", title]);
    }
    until("three that are unread", || browser.texts("[data-unread] .title") == json!(["Newest", "Middle", "Oldest"]));
    browser.click(".history .item");
    browser.see(".frame h1", "Newest");
    browser.reload();
    until("two that are unread", || browser.texts("[data-unread] .title") == json!(["Middle", "Oldest"]));
}

#[test]
fn a_rule_from_another_prompt_does_not_allow_the_one_with_an_objection_in_it() {
    let (machine, browser) = inbox();
    let objected = browser.ask(&machine, &bash("make"));
    browser.keys("wait for the tests");
    until("the draft", || machine.draft(&objected.id())["__feedback"] == "wait for the tests");
    let other = machine.ask(&bash("make"));
    browser.click(&format!(".waiting [href$='{}']", other.id()));
    browser.ready(&other.id());
    browser.press("always_allow");
    other.answer();
    browser.ready(&objected.id());
    browser.press("deny");
    assert_eq!(objected.answer()["data"]["message"], "wait for the tests");
}

#[test]
fn a_double_click_leaves_no_focus_on_the_next_dialogs_approve() {
    let (machine, browser) = inbox();
    let first = browser.ask(&machine, &json!({"type": "approval", "title": "First"}));
    let second = machine.ask(&json!({"type": "approval", "title": "Second"}));
    browser.find(&format!("[href$='{}']", second.id()));
    browser.press("approved");
    assert_eq!(first.answer()["action"], "approved");
    browser.see(".frame h1", "Second");
    browser.run(
        "const button = document.querySelector('[data-answers=approved]');
        button.focus();
        button.dispatchEvent(new MouseEvent('click', {bubbles: true, detail: 2}))",
    );
    browser.find(".body:focus");
}

#[test]
fn a_press_that_was_meant_for_a_question_as_it_read_before_does_not_count() {
    let (machine, browser) = inbox();
    let running =
        browser.ask(&machine, &json!({"type": "confirm", "message": "Delete 3 files?", "options": ["a", "b"]}));
    machine.json(&["patch", &running.id(), r#"{"message":"Delete the database?"}"#]);
    browser.see(".notice", "changed");
}

#[test]
fn enter_in_the_search_opens_its_first_match() {
    let (machine, browser) = inbox();
    let _first = browser.ask(&machine, &json!({"type": "approval", "title": "Deploy prod"}));
    let second = machine.ask(&json!({"type": "approval", "title": "Deploy staging"}));
    browser.find(&format!("[href$='{}']", second.id()));
    browser.click(".search input");
    browser.keys(&format!("staging{}", key::ENTER));
    browser.see(".frame h1", "Deploy staging");
}
