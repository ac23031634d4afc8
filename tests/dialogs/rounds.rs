//! A review that comes back.

use super::comments::comment_at;
use crate::permissions::hooks::{hook, output};
use crate::support::*;

const FIRST: &str = "# Plan\n\nRetry each upload twice.\n\nDrop the table.\n";
const SECOND: &str = "# Plan\n\nMeasure first.\n\nRetry each upload often.\n\nDrop the table.\n";

#[test]
fn a_plan_comes_back_with_what_has_changed_and_with_its_comments_to_resolve_or_send_again() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    machine.write("shop/PLAN.md", FIRST);
    let first = machine.start(&["review", "PLAN.md"]);
    browser.ready(&first.id());
    comment_at(&browser, "[data-line='3']", "More");
    comment_at(&browser, "[data-line='5']", "Back it up");
    browser.press("changes_requested");
    first.finish();

    machine.write("shop/PLAN.md", SECOND);
    let second = machine.start(&["review", "./PLAN.md", "--title", "Again"]);
    browser.ready(&second.id());
    assert_eq!([browser.texts("ins"), browser.texts("del")], [json!(["Measure first.", "often"]), json!(["twice"])]);
    browser.click("[data-comment=e0] [data-does=resolve]");
    browser.click("[data-comment=e1] [data-does=resend]");
    browser.keys(", still");
    until("the draft", || machine.draft(&second.id()).to_string().contains("still"));
    machine.kill_host();
    machine.host_pid();
    browser.reload();
    browser.ready(&second.id());
    browser.see(".round", "Round 2");
    assert_eq!(browser.each(".comment", "element.dataset.state"), json!(["resolved", "own"]));
    browser.press("approved");
    let comment = json!({"file": "PLAN.md", "line": 7, "quote": "Drop the table.", "text": "Back it up, still"});
    assert_eq!(second.finish().json()["review"]["comments"], json!([comment]));

    // What was approved has no next round.
    let third = machine.start(&["review", "PLAN.md"]);
    browser.ready(&third.id());
    assert!(!browser.has(".round"));
}

#[test]
fn only_a_review_of_the_same_thing_is_a_next_round_unless_the_caller_names_one() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let mut first = String::new();
    for fields in [json!({}), json!({"title": "T", "name": "a.md"})] {
        let mut request = json!({"type": "review", "markdown": FIRST});
        request.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        let running = browser.ask(&machine, &request);
        browser.press("changes_requested");
        first = running.answer()["dialogId"].as_str().unwrap().to_owned();
    }
    for (mut request, is_next) in [
        (json!({"markdown": SECOND}), true),
        (json!({"markdown": "Something else"}), false),
        (json!({"markdown": "Something else", "title": "T"}), true),
        (json!({"markdown": SECOND, "title": "T", "name": "b.md"}), false),
        (json!({"markdown": SECOND, "name": "a.md", "previous": "none"}), false),
        (json!({"markdown": SECOND, "name": "c.md", "previous": first}), true),
    ] {
        request["type"] = "review".into();
        let running = browser.ask(&machine, &request);
        assert_eq!(browser.has(".round"), is_next, "{request}");
        browser.click("[data-line='1']");
        browser.keys(key::ESCAPE);
        assert_eq!(running.answer()["action"], "__cancelled");
    }
    let (status, refusal) =
        machine.api().post("/api/dialog", &json!({"type": "review", "markdown": SECOND, "previous": first}));
    assert_eq!((status, &refusal["details"][0]["path"]), (400, &json!("/previous")));
}

#[test]
fn claude_codes_plan_has_rounds_and_its_comments_are_the_feedback() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let present = |plan: &str| {
        let input = json!({"plan": plan, "planFilePath": "/plans/a.md"});
        let event = json!({"session_id": "s", "hook_event_name": "PermissionRequest", "tool_name": "ExitPlanMode", "tool_input": input});
        let running = hook(&machine, "claude", &event);
        browser.ready(&machine.open_id());
        running
    };
    let first = present(FIRST);
    comment_at(&browser, "[data-line='5']", "Back it up");
    browser.press("changes_requested");
    let decision = output(first)["hookSpecificOutput"]["decision"].clone();
    assert_eq!(decision["behavior"], "deny");
    assert!(decision["message"].as_str().unwrap().ends_with("On line 5:\n> Drop the table.\nBack it up"), "{decision}");

    let second = present(SECOND);
    browser.see(".comment", "Back it up");
    browser.press("approved");
    assert_eq!(output(second)["hookSpecificOutput"]["decision"]["updatedInput"]["plan"], SECOND);
    let logged = |line: &str| serde_json::from_str::<Value>(line).unwrap()["allowed"].clone();
    assert_eq!(Vec::from_iter(machine.read("home/audit.jsonl").lines().map(logged)), [false, true]);
}
