//! Typing is never an answer.

use std::time::Duration;

use super::*;

#[test]
fn a_sentence_becomes_the_note_or_the_feedback_whole() {
    let (machine, browser) = inbox();
    let approval = json!({"type": "approval"});
    let review = json!({"type": "review", "markdown": "One\n\nTwo"});
    let cases = [
        (&approval, "yesterday it broke", "rejected", "/note"),
        (&example("approval"), "no, yes, why", "rejected", "/note"),
        (&review, "can you just wait", "changes_requested", "/note"),
        (&review, "just keep it", "changes_requested", "/note"),
        (&bash("make"), "actually, don't", "deny", "/data/message"),
        (&bash("make"), "edit the docs", "deny", "/data/message"),
        (&example("confirm"), "2 are too many", "__cancelled", "/note"),
    ];
    for (request, sentence, button, pointer) in cases {
        let running = browser.ask(&machine, request);
        browser.keys(sentence);
        assert_eq!(note(&browser), sentence);
        assert!(!browser.has(".choice[data-index='1'][aria-checked=true], .comment, .editor:not([hidden])"));
        browser.press(button);
        assert_eq!(running.answer().pointer(pointer), Some(&json!(sentence)));
    }
}

#[test]
fn what_is_pasted_and_then_typed_with_no_field_open_goes_with_the_answer() {
    let (machine, browser) = inbox();
    let running = browser.ask(&machine, &json!({"type": "approval"}));
    let paste = |fill: &str| {
        browser.run(&format!(
            "const data = new DataTransfer(); {fill};
            document.querySelector('.body').dispatchEvent(new ClipboardEvent('paste', {{bubbles: true, cancelable: true, clipboardData: data}}))"
        ))
    };
    paste(&format!("data.items.add(new File([new Uint8Array({PIXEL:?})], 'shot.png'))"));
    browser.see(".files", "shot.png");
    browser.keys("You broke the build");
    paste("data.setData('text/plain', ': exit 1')");
    browser.press("rejected");
    let answer = running.answer();
    assert_eq!([&answer["note"], &answer["attachments"][0]["name"]], ["You broke the build: exit 1", "shot.png"]);
}

#[test]
fn enter_never_says_yes_over_a_note_and_a_lone_y_does() {
    let (machine, browser) = inbox();
    let running = browser.ask(&machine, &json!({"type": "approval"}));
    let id = running.id();
    browser.keys("only staging");
    note(&browser);
    for _ in 0..3 {
        browser.keys(key::CONTROL_ENTER);
        browser.see(".key-hint", "does not say yes");
        browser.ready(&id);
    }
    browser.run("document.querySelector('[data-answers=approved]').focus()");
    browser.keys(key::ENTER);
    browser.find(".body:focus");
    browser.ready(&id);
    assert_eq!(machine.open_count(), 1);
    browser.run("new MutationObserver(() => window.shownAsPressed ||= document.querySelector('[data-pressed]')?.dataset.answers)
        .observe(document.body, {attributes: true, subtree: true})");
    browser.keys("y");
    let answer = running.answer();
    assert_eq!(
        [&answer["action"], &answer["note"], &browser.run("return shownAsPressed")],
        ["approved", "only staging", "approved"]
    );
}

#[test]
fn the_main_button_is_on_the_right_in_every_dialog() {
    let (machine, browser) = inbox();
    let actions = json!([{"id": "keep", "label": "Keep", "variant": "outline"}, {"id": "go", "label": "Go"}, {"id": "later", "label": "Later"}]);
    let cases = [
        (bash("make"), "allow"),
        (json!({"type": "approval"}), "approved"),
        (example("report"), "fix"),
        (example("wait"), "confirmed"),
        (json!({"type": "custom", "content": [], "actions": actions}), "go"),
    ];
    for (request, main) in cases {
        let running = browser.ask(&machine, &request);
        let places =
            browser.each(".buttons [data-answers]", "[element.getBoundingClientRect().right, element.dataset.answers]");
        let rightmost = places.as_array().unwrap().iter().max_by_key(|place| place[0].as_f64().unwrap() as i64);
        assert_eq!(rightmost.unwrap()[1], main);
        browser.press(main);
        running.answer();
    }
}

#[test]
fn a_double_click_on_cancel_discards_nothing() {
    let (machine, browser) = inbox();
    let running = browser.ask(&machine, &note_form("Typed"));
    browser.keys("an hour's work");
    // In one script, so that a slow machine cannot put time between the two.
    browser.run(
        "const click = (name) => ['mousedown', 'click'].forEach((type) =>
            document.querySelector(`[data-answers=${name}]`).dispatchEvent(new MouseEvent(type, {bubbles: true, detail: 1})));
        click('__cancelled');
        return new Promise((resolve) => setTimeout(resolve)).then(() => click('__discard'))",
    );
    browser.see(".key-hint", "too soon");
    browser.press("__back");
    browser.press("submitted");
    assert_eq!(running.answer()["data"]["note"], "an hour's work");
}

#[test]
fn a_menu_takes_the_letters_that_spell_an_option_and_a_sentence_becomes_the_note() {
    let (machine, browser) = inbox();
    let menu = json!({"id": "s", "label": "S", "type": "select", "options": ["dev", "prod"], "default": "dev"});
    for (typed, value, note) in [("pro", "prod", Value::Null), ("probably later", "dev", json!("probably later"))] {
        let running = browser.ask(&machine, &json!({"type": "form", "fields": [menu]}));
        browser.find("select:focus");
        browser.keys(typed);
        assert_eq!(browser.each("select", "element.value"), json!([value]));
        browser.keys(key::CONTROL_ENTER);
        let answer = running.answer();
        assert_eq!((&answer["data"]["s"], &answer["note"]), (&json!(value), &note));
    }
}

#[test]
fn a_slow_sentence_that_starts_with_a_saves_no_rule() {
    let (machine, browser) = inbox();
    let _running = browser.ask(&machine, &bash("make clean"));
    browser.keys_slowly("a no", Duration::from_millis(600));
    assert_eq!((note(&browser), machine.open_count()), (json!("a no"), 1));
}
