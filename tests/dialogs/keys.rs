//! The keyboard, and the guard against stray keys and clicks.

use crate::support::*;

/// Whether the page has sent a press: its buttons go idle at once.
fn has_answered(browser: &Browser, id: &str) -> bool {
    !browser.has(&format!(".frame[data-id='{id}'] .button:not([aria-disabled])"))
}

#[test]
fn digits_arrows_and_space_choose_and_enter_confirms() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let cases = [
        ("confirm", format!("3{}", key::ENTER), "production", Value::Null),
        ("confirm", format!("{0}{0}{0}{1}{2}", key::DOWN, key::UP, key::CONTROL_ENTER), "canary", Value::Null),
        ("confirm-many", format!("1{} 4{}", key::DOWN, key::ENTER), "selected", json!(["TypeScript", "Python", "go"])),
        ("approval-hidden", "n".to_owned(), "rejected", Value::Null),
        ("approval-hidden", format!("{} {}", key::ENTER, key::ESCAPE), "__cancelled", Value::Null),
        ("approval-hidden", "y".to_owned(), "approved", Value::Null),
        ("approval-hidden", key::ESCAPE.to_owned(), "__cancelled", Value::Null),
        ("report", key::CONTROL_ENTER.to_owned(), "fix", json!({})),
    ];
    for (name, keys, action, data) in cases {
        let running = browser.ask(&machine, &example(name));
        browser.keys(&keys);
        assert_eq!(outcome(&running.answer()), (action, &data), "{name}");
    }
}

#[test]
fn keys_and_clicks_in_the_first_half_second_do_nothing() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    // From inside the page, which alone can act in the very moment that the dialog appears.
    browser.run(
        "new MutationObserver((_, observer) => {
            const approve = document.querySelector('[data-answers=approved]');
            if (!approve) return;
            observer.disconnect();
            approve.click();
            for (const init of [{key: 'y'}, {key: 'Enter', ctrlKey: true}, {key: 'Enter'}, {key: 'Escape'}])
                approve.dispatchEvent(new KeyboardEvent('keydown', {...init, bubbles: true}));
        }).observe(document.body, {childList: true, subtree: true});",
    );
    let running = browser.ask(&machine, &json!({"type": "approval"}));
    let id = running.id();
    let stray = |init: &str| {
        browser.run(&format!("document.body.dispatchEvent(new KeyboardEvent('keydown', {{{init}, bubbles: true}}))"))
    };
    stray("key: 'y', repeat: true");
    stray("key: 'Enter', ctrlKey: true, isComposing: true");
    stray("key: 'Escape', keyCode: 229");
    browser.run("dispatchEvent(new Event('blur')); dispatchEvent(new Event('focus')); document.body.dispatchEvent(new KeyboardEvent('keydown', {key: 'y', bubbles: true}))");
    browser.ready(&id);
    assert!(!has_answered(&browser, &id));
    browser.keys("n");
    assert_eq!(running.answer()["action"], "rejected");
}

#[test]
fn a_critical_approval_takes_a_second_step_that_a_doubled_key_does_not_pass() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let running = browser.ask(&machine, &example("approval"));
    let id = running.id();
    browser.keys(&key::CONTROL_ENTER.replace(key::ENTER, &key::ENTER.repeat(2)));
    browser.see(".question", "critical");
    browser.ready(&id);
    browser.keys(key::ESCAPE);
    until("the first step again", || !browser.has(".question"));
    assert!(!has_answered(&browser, &id));
    browser.ready(&id);
    browser.keys("y");
    browser.find(".question");
    browser.ready(&id);
    browser.keys("y");
    assert_eq!(running.answer()["action"], "approved");
}

#[test]
fn escape_asks_first_if_something_was_typed() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let running = browser.ask(&machine, &note_form("Typed"));
    browser.keys(&format!("y1n{}", key::ESCAPE));
    browser.see(".question", "Discard");
    browser.ready(&running.id());
    browser.keys(&format!("{}!", key::ESCAPE));
    assert_eq!(browser.each("[name=note]", "element.value"), json!(["y1n!"]));
    browser.keys(&format!("{}{}", key::ESCAPE, key::ENTER));
    browser.see(".key-hint", "too soon");
    browser.ready(&running.id());
    browser.keys(key::ENTER);
    assert_eq!(running.answer()["reason"], "user");
}

#[test]
fn a_yes_to_discarding_approves_nothing_and_a_refusal_sends_no_secret() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let content =
        json!([{"kind": "input", "id": "why", "label": "Why"}, {"kind": "secret", "id": "key", "label": "Key"}]);
    let running = browser.ask(&machine, &json!({"type": "approval", "content": content}));
    let id = running.id();
    browser.fill("key", "hunter2");
    browser.fill("why", "too risky");
    browser.keys(key::ESCAPE);
    browser.see(".question", "Discard");
    browser.keys("y");
    browser.keys(key::CONTROL_ENTER);
    browser.ready(&id);
    browser.see(".foot .notice", "Not sent with Reject: Key");
    browser.press("rejected");
    let answer = running.answer();
    assert_eq!(
        [&answer["action"], &answer["fields"]],
        [&json!("rejected"), &json!({"why": "too riskyy", "key": null})]
    );
}

#[test]
fn a_mouse_button_that_goes_down_just_after_a_letter_withdraws_it() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    // In one script, so that a slow machine cannot put time between the two.
    let press_y = "const body = document.querySelector('.frame .body');
        for (const type of ['keydown', 'keyup']) {
            body.dispatchEvent(new KeyboardEvent(type, {key: 'y', code: 'KeyY', bubbles: true}));
        }";
    let running = browser.ask(&machine, &json!({"type": "approval"}));
    browser.run(press_y);
    assert_eq!(running.answer()["action"], "approved");

    let running = browser.ask(&machine, &json!({"type": "approval"}));
    browser.run(&format!("{press_y} body.dispatchEvent(new MouseEvent('mousedown', {{bubbles: true}}));"));
    browser.ready(&running.id());
    browser.press("rejected");
    assert_eq!(running.answer()["action"], "rejected");
}
