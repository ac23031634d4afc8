//! The ways through a review that is too long to be drawn at once.

use crate::support::*;

/// A lock file, and 30 files of 40 hunks.
fn long_patch() -> String {
    let hunks = |file: usize| {
        (1..=40).map(|at| format!("@@ -{at}0,2 +{at}0,2 @@\n same\n-old\n+new {file}.{at};\n")).collect::<String>()
    };
    let file = |name: &str, number| format!("--- a/{name}\n+++ b/{name}\n{}", hunks(number));
    file("Cargo.lock", 0) + &(1..=30).map(|number| file(&format!("src/m{number}.txt"), number)).collect::<String>()
}

#[track_caller]
fn see_cursor(browser: &Browser, place: &str) {
    let describe = "(box => box.top >= 0 && box.bottom < innerHeight && box.height > 0)(element.getBoundingClientRect()) \
        && [element.closest('.file')?.dataset.path, element.dataset.line].join(':')";
    until(place, || browser.each("[data-cursor]", describe) == json!([place]));
}

#[test]
fn files_hunks_words_and_comments_are_reached_by_key_and_no_such_key_answers() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let running = browser.ask(&machine, &json!({"type": "review", "patch": long_patch()}));
    let press = |keys: &str| {
        browser.ready(&running.id());
        browser.keys(keys);
    };
    assert!(browser.has("[data-path='Cargo.lock'][data-folded]") && !browser.has("[data-path='src/m30.txt']"));
    browser.see(".outline .summary", "31 files");
    for (key, place) in [
        ("]", "src/m1.txt:"),
        ("]", "src/m2.txt:"),
        (".", "src/m2.txt:10"),
        (".", "src/m2.txt:20"),
        (",", "src/m2.txt:10"),
        ("[", "src/m1.txt:"),
    ] {
        press(key);
        see_cursor(&browser, place);
    }
    press("v");
    see_cursor(&browser, "src/m2.txt:");
    browser.find("[data-path='src/m1.txt'][data-folded]");
    browser.see(".outline", "1 / 31 viewed");

    press("/");
    browser.find(".find input:focus");
    browser.keys("0.33;");
    see_cursor(&browser, "Cargo.lock:331");
    browser.keys(&[key::ENTER, key::ENTER, key::ENTER].concat());
    see_cursor(&browser, "src/m30.txt:331");
    browser.see(".find", "4 / 4");
    browser.keys(key::ESCAPE);
    press("c");
    browser.find(".comment textarea:focus");
    browser.keys(&["Far down", key::ESCAPE].concat());
    until("the draft", || machine.draft(&running.id()).to_string().contains("Far down"));

    browser.reload();
    press(">");
    see_cursor(&browser, "src/m30.txt:331");
    browser.find(".comment");
    browser.click(".outline input");
    browser.keys("m17");
    press(key::CONTROL_ENTER);
    press(key::CONTROL_ENTER);
    browser.keys(key::ESCAPE);
    see_cursor(&browser, "src/m17.txt:");
    press(", no. Not yet");
    browser.press("changes_requested");
    let answer = running.answer();
    assert_eq!([&answer["review"]["comments"][0]["quote"], &answer["note"]], ["new 30.33;", ", no. Not yet"]);
}

#[test]
fn a_plans_outline_leads_to_a_heading_that_is_not_drawn_yet() {
    let markdown: String = (1..=60).map(|part| format!("## Part {part}\n\n{}\n\n", "Words. ".repeat(600))).collect();
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let _running = browser.ask(&machine, &json!({"type": "review", "markdown": markdown}));
    assert!(!browser.has(".markdown [data-line='217']"));
    browser.click("[data-to-line='217']");
    see_cursor(&browser, ":217");
    browser.see(".outline [aria-current]", "Part 55");
}
