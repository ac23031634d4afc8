//! Where a review's comments land, and what a document under review shows.

use super::reviews::comment;
use crate::support::*;

/// Has a comment on what the pointer is put on.
pub fn comment_at(browser: &Browser, selector: &str, text: &str) {
    browser.each(selector, "element.scrollIntoView({block: 'center'})");
    browser.hover(selector, 0.0, 0.0);
    comment(browser, text);
}

#[test]
fn a_row_an_item_a_line_of_code_and_a_line_of_the_source_each_take_a_comment_right_below_them() {
    let markdown = "# Plan\n\n| a | b |\n|---|---|\n| one | `ls | rm` |\n| two | x |\n\n- top\n  - inner\n\n```\nfirst\nsecond\n```\n";
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let running = browser.ask(&machine, &json!({"type": "review", "markdown": markdown}));
    for (line, text) in [(5, "row"), (8, "item"), (12, "code")] {
        comment_at(&browser, &format!(".markdown [data-line='{line}']"), text);
    }
    browser.click("pre [data-does=suggest]");
    browser.find(".suggestion:focus");
    browser.keys("!");
    browser.click(".source summary");
    comment_at(&browser, ".source [data-line='6']", "source");
    let above = "(element.closest('tr') ?? element).previousElementSibling.textContent.trim()";
    assert_eq!(browser.each(".comment", above), json!(["onels | rm", "top", "first", "| two | x |"]));
    browser.press("changes_requested");
    let expected = json!([
        {"file": null, "line": 5, "quote": "one | ls | rm", "text": "row"},
        {"file": null, "line": 6, "quote": "| two | x |", "text": "source"},
        {"file": null, "line": 8, "quote": "top", "text": "item"},
        {"file": null, "line": 12, "quote": "first", "text": "code", "suggestion": "first!"},
    ]);
    assert_eq!(running.answer()["review"]["comments"], expected);
}

#[test]
fn a_comment_moves_no_button_and_comes_back_after_it_was_removed() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let running = browser.ask(&machine, &json!({"type": "review", "markdown": "Intro\n\n1. First"}));
    let places = || browser.each("[data-answers]", "element.getBoundingClientRect().left");
    let before = places();
    // Beside its text.
    browser.hover(".markdown li", 0.0, 0.0);
    comment(&browser, "Keep this");
    browser.see("[data-answers=approved]", "with comments");
    assert_eq!(places(), before);
    browser.click("[data-does=remove]");
    browser.click("[data-does=restore]");
    browser.press("changes_requested");
    assert_eq!(
        running.answer()["review"]["comments"],
        json!([{"file": null, "line": 3, "quote": "First", "text": "Keep this"}])
    );
}

#[test]
fn side_by_side_a_selection_keeps_to_its_side() {
    let patch = "--- a/a\n+++ b/a\n@@ -5,3 +7,3 @@\n before\n-old\n+new\n after\n";
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let running = browser.ask(&machine, &json!({"type": "review", "patch": patch, "view": "split"}));
    for (side, text) in [(".duplicate", "left"), (":not(.duplicate)", "right")] {
        let [first, last] = [7, 9].map(|line| format!("[data-line='{line}']{side} code"));
        let half = browser.each(&first, "element.offsetWidth / 2")[0].as_f64().unwrap();
        browser.drag((&first, 5.0 - half, 0.0), (&last, 0.0, 0.0));
        comment(&browser, text);
    }
    browser.press("changes_requested");
    let expected = json!([
        {"file": "a", "line": 5, "endLine": 7, "side": "old", "quote": "before\nold\nafter", "text": "left"},
        {"file": "a", "line": 7, "endLine": 9, "side": "new", "quote": "before\nnew\nafter", "text": "right"},
    ]);
    assert_eq!(running.answer()["review"]["comments"], expected);
}

#[test]
fn diagrams_formulas_and_a_picture_beside_the_file_are_drawn_and_what_cannot_be_shows_its_source() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    machine.write("shop/docs/my shot.png", PIXEL);
    machine.write("shop/private.png", PIXEL);
    machine.write("home/rules.toml", "deny = ['Read(private.png)']");
    // The library never finishes the last.
    let diagrams = [
        "graph LR\n Up --> Down",
        "graph LR\n Broken --> [",
        "gantt\nexcludes weekends\nEndless :2027-01-01, 9999999d",
    ];
    let fenced = diagrams.map(|source| format!("```mermaid\n{source}\n```\n\n")).concat();
    machine.write("shop/docs/plan.md", format!("\\(t = 2^n\\) ![A](my%20shot.png) ![B](../private.png)\n\n{fenced}"));
    let running = machine.start(&["review", "docs/plan.md"]);
    browser.ready(&running.id());
    until("the pictures", || browser.each(".markdown img", "element.naturalWidth > 0") == json!([true, true, true]));
    assert_eq!(browser.each("figure img", "element.checkVisibility()"), json!([true, false]));
    assert_eq!(browser.each("math msup", "element.childElementCount"), json!([2]));
    let shown = browser.texts(".markdown")[0].to_string();
    assert!(
        ["Broken --> [", "Endless", "../private.png"].iter().all(|text| shown.contains(text))
            && !shown.contains("Up -->"),
        "{shown}"
    );
}

#[test]
fn line_breaks_that_were_escaped_twice_are_mended_with_a_warning() {
    let machine = Machine::new();
    let validated =
        |markdown: &str| machine.json(&["validate", &json!({"type": "review", "markdown": markdown}).to_string()]);
    let mended = validated(r#"# Plan\n\n- say \"hi\""#).to_string();
    assert!(mended.contains(r##""# Plan\n\n- say \"hi\"""##) && mended.contains(r#""path":"/markdown""#), "{mended}");
    for kept in [r"Open C:\new\notes", r"Split at `\n\n`"] {
        assert!(validated(kept).to_string().contains(&json!(kept).to_string()), "{kept}");
    }
}
