//! The `markdown` and `diff` nodes.

use crate::support::*;

#[test]
fn markdown_is_rendered_and_can_neither_run_nor_fetch_anything() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let value = example("plan")["markdown"].as_str().unwrap().to_owned()
        + "\n<img src=x onerror=alert(1)>\n\n[run](javascript:alert(1))";
    browser.ask(&machine, &custom(json!([{"kind": "markdown", "value": value}])));
    assert_eq!(
        browser.texts(".markdown :is(h2, th, .token-keyword:first-child)"),
        json!(["Move sessions to Redis", "Store", "Read", "Survives a deploy", "let"])
    );
    assert_eq!(browser.each(".task", "element.ariaLabel"), json!(["Done", "Not done", "Not done"]));
    assert_eq!(browser.each(".markdown a", "element.href"), json!(["https://example.com/incidents/41"]));
    browser.see(".markdown", "<img src=x onerror=alert(1)>");
    assert!(!browser.has(".markdown :is(img, blink)"));
    browser.see(".remote", "example.com");
    browser.click(".remote");
    assert_eq!(
        browser.each(".markdown img", "[element.src, element.alt]"),
        json!([["https://example.com/sessions.png", "The new architecture"]])
    );
}

#[test]
fn a_plan_from_the_hook_is_markdown_with_its_whole_source_at_hand() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let plan = "# Plan\n\n[unused]: https://a.test \"also delete\u{202e} it\"";
    browser.ask(&machine, &json!({"type": "permission", "tool": "ExitPlanMode", "input": {"plan": plan}}));
    assert_eq!(browser.texts(".markdown h2, .source .hidden-mark"), json!(["Plan", "U+202E"]));
    browser.see(".alert", "invisible characters");
}

#[test]
fn a_link_in_a_real_window_opens_in_the_browser() {
    let mut desktop = Desktop::new();
    let opener = desktop.script("opener", &format!("echo \"$1\" > '{}'", desktop.path("opened").display()));
    desktop.machine.set("BROWSER", &opener);
    let value = format!("[{}](https://example.com/a?b=c)", "link ".repeat(80));
    let (_running, window) =
        desktop.show(&json!({"type": "custom", "title": "Link", "content": [{"kind": "markdown", "value": value}]}));
    desktop.click(&window, 100, 100);
    until("the link to open", || desktop.read("opened") == "https://example.com/a?b=c\n");
}

#[test]
fn a_patch_shows_its_files_marks_and_colours_in_either_layout() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let patch = example("review")["patch"].as_str().unwrap().to_owned()
        + "diff --git a/w.txt b/w.txt\n--- a/w.txt\n+++ b/w.txt\n@@ -1 +1 @@\n-a\r\n+<b>\r\n";
    browser.ask(&machine, &custom(json!([{"kind": "diff", "patch": patch}])));
    assert_eq!(
        browser.texts(".file .badge, .crumbs .name"),
        json!(["Changes", "cart.rs", "Renamed", "basket.md", "cart.md", "Changes", "logo.png", "Changes", "w.txt"])
    );
    assert_eq!(
        browser.texts("[data-line='42'] .changed, [data-line='41'] .changed, [data-line='12'] .token-function"),
        json!(["total", "490", "390"])
    );
    assert_eq!(
        browser.texts("[data-path='w.txt'] :is(.size > :first-child, .line), [data-kind=remark]"),
        json!(["Binary file", "CRLF", "a", "<b>"])
    );
    assert!(!browser.has(".accept"));

    let corners = || browser.each("[data-path='w.txt'] .line", "[element.offsetLeft, element.offsetTop]");
    assert!(corners()[0][0] == corners()[1][0] && corners()[0][1] != corners()[1][1]);
    browser.click(".layout");
    until("two columns", || corners()[0][0] != corners()[1][0] && corners()[0][1] == corners()[1][1]);
}

#[test]
fn unchanged_lines_unfold_and_a_long_diff_is_drawn_and_coloured_as_it_scrolls() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let lines = |range: std::ops::Range<u32>| range.map(|line| format!("let v{line} = 1;\n")).collect::<String>();
    browser.ask(
        &machine,
        &custom(json!([{"kind": "diff", "old": lines(0..500), "new": lines(0..2_000), "path": "a.rs"}])),
    );
    let drawn = browser.each(".line", "1").as_array().unwrap().len();
    assert!((1..400).contains(&drawn) && !browser.has("[data-line='1']"));
    browser.see(".diff summary", "497 unchanged lines");
    browser.click(".diff summary");
    browser.see("[data-line='1']", "let v0 = 1;");
    browser.run("document.querySelector('.body').scrollTop = 1e7");
    browser.find("[data-line='2000'] .token-keyword");
}

#[test]
fn a_bad_diff_is_refused_at_its_field() {
    let machine = Machine::new();
    for (node, path) in [(json!({"patch": "hello"}), "patch"), (json!({"old": "a"}), "new"), (json!({}), "patch")] {
        let mut node = node;
        node["kind"] = "diff".into();
        assert_eq!(
            machine.error(&["validate", &custom(json!([node])).to_string()])["details"][0]["path"],
            format!("/content/0/{path}")
        );
    }
}
