//! Each node kind, as a real browser lays it out.

use crate::support::*;

#[test]
fn every_node_that_shows_something_shows_it() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let _running = browser.ask(&machine, &example("nodes"));
    assert_eq!(
        browser.each(".text", "element.innerText"),
        json!(["Text stays text: a < b && Vec<T>.\nLine breaks are kept."])
    );
    assert_eq!(browser.each(".heading", "element.tagName"), json!(["H2", "H4"]));
    assert_eq!(
        browser.each(".group > .badge", "element.dataset.tone"),
        json!(["muted", "success", "warning", "error"])
    );
    assert_eq!(browser.each(".grid > .alert", "element.ariaLabel"), json!(["Note", "Success", "Warning", "Error"]));
    assert_eq!(browser.texts(".section .pairs > *"), json!(["Branch", "release/2.4", "Commit", "9f3c2ab"]));
    assert_eq!(browser.texts(".row > .section > .title"), json!(["Build", "Rollout"]));
    assert_eq!(browser.each(".column .fill", "element.style.width"), json!(["100%", "42.5%"]));
    assert_eq!(browser.texts(".code .token-text"), json!(["\"trying again\""]));
    let [keyword, plain] = [".token-keyword", ".code code"].map(|selector| browser.style(selector, "color"));
    assert_ne!(keyword.as_str().unwrap(), plain.as_str().unwrap());
    assert!(browser.has("hr.divider"));
    browser.see(".image .placeholder", "A diagram of the rollout");

    browser.devtools(
        "Browser.grantPermissions",
        json!({"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]}),
    );
    browser.click(".code button");
    browser.see(".code button", "Copied");
    assert_eq!(browser.run("return navigator.clipboard.readText()"), example("nodes")["content"][7]["value"]);
}

#[test]
fn layouts_place_their_children_with_their_gaps() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let children = vec![json!({"kind": "text", "value": "x"}); 4];
    let content = json!([
        {"kind": "row", "gap": "lg", "children": children},
        {"kind": "column", "gap": "sm", "children": children},
        {"kind": "grid", "columns": 3, "children": children},
    ]);
    let _running = browser.ask(&machine, &custom(content));
    let shape = "[new Set([...element.children].map(child => child.offsetLeft)).size, getComputedStyle(element).gap]";
    assert_eq!(browser.each(".row, .column, .grid", shape), json!([[4, "24px"], [1, "8px"], [3, "16px"]]));
}

#[test]
fn a_sortable_table_sorts_figures_as_numbers_both_ways() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let table = |sortable| json!({"kind": "table", "sortable": sortable, "columns": ["n"], "rows": [["45"], ["1,200"], ["2.3%"]]});
    let _running = browser.ask(&machine, &custom(json!([table(true), table(false)])));
    assert_eq!(browser.texts("th button"), json!(["n"]));
    for expected in [["2.3%", "45", "1,200"], ["1,200", "45", "2.3%"], ["45", "1,200", "2.3%"]] {
        browser.click("th button");
        until("the new order", || browser.texts(".table:first-child td") == json!(expected));
    }
}

#[test]
fn markup_stays_text_everywhere_and_nothing_overflows() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let text = format!("<img id=injected src=x></script>{}", "long".repeat(60));
    let data =
        json!({"labels": [text], "datasets": [{"label": text, "data": [1], "backgroundColor": "red;position:fixed"}]});
    let mut content: Vec<_> =
        ["text", "heading", "alert", "badge", "code"].map(|kind| json!({"kind": kind, "value": text})).into();
    content.extend([
        json!({"kind": "kv", "items": [{"key": text, "value": text}]}),
        json!({"kind": "table", "columns": [text], "rows": [[text]]}),
        json!({"kind": "chart", "chartType": "bar", "data": data}),
        json!({"kind": "section", "title": text, "children": [{"kind": "progress", "percent": 1, "label": text}]}),
        json!({"kind": "select", "id": text, "label": text, "options": [text], "default": text}),
        json!({"kind": "checkbox", "id": "c", "label": text}),
    ]);
    let request = json!({"type": "custom", "title": text, "message": text, "content": content, "source": {"agent": text}, "actions": [{"id": "ok", "label": text}]});
    let running = browser.ask(&machine, &request);
    assert!(!browser.has("#injected"));
    assert_eq!(
        browser.each(".frame, .content, .foot", "element.scrollWidth <= element.clientWidth"),
        json!([true, true, true])
    );
    browser.press("ok");
    assert_eq!(running.answer()["data"][&text], text);
}

#[test]
fn an_approval_marks_what_hides_in_any_kind_of_node() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let text = "invoice\u{202e}fdp.exe";
    let nodes = [
        json!({"kind": "heading", "value": text}),
        json!({"kind": "badge", "value": text}),
        json!({"kind": "table", "columns": ["File"], "rows": [[text]]}),
        json!({"kind": "table", "selectable": true, "columns": ["File"], "rows": [[text]]}),
        json!({"kind": "table", "selectable": true, "columns": [text], "rows": [["a"]]}),
        json!({"kind": "chart", "chartType": "pie", "data": {"labels": [text, "b"], "datasets": [{"data": [1, 2]}]}}),
        json!({"kind": "image", "src": "https://example.invalid/a.png", "alt": text}),
        json!({"kind": "select", "id": "a", "label": "A", "placeholder": text, "options": ["a", "b"]}),
        json!({"kind": "section", "title": text, "children": [{"kind": "divider"}]}),
        json!({"kind": "checkbox", "id": "a", "label": text}),
        json!({"kind": "radio", "id": "a", "label": "A", "options": [text, "b"]}),
        json!({"kind": "select", "id": "a", "label": "A", "options": [text, "b"]}),
        json!({"kind": "diff", "patch": format!("--- a/a\n+++ b/a\n@@ -1 +1 @@ {text}\n-a\n+b\n")}),
    ];
    for node in nodes {
        let running = browser.ask(&machine, &json!({"type": "approval", "content": [node]}));
        browser.see(".content", "U+202E");
        let shown = browser.each(".content", "element.textContent").to_string();
        assert!(!shown.contains('\u{202e}'), "{node}: {shown}");
        browser.see(".alert", "invisible characters");
        machine.json(&["cancel", &running.id()]);
    }
}

#[test]
fn a_log_in_an_approval_keeps_what_a_carriage_return_would_overwrite() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let log = json!({"kind": "log", "value": "BEGIN\r\nDROP TABLE orders\rls"});
    let _running = browser.ask(&machine, &json!({"type": "approval", "content": [log]}));
    assert_eq!(browser.texts(".log"), json!(["BEGIN\nDROP TABLE orders\\rls"]));
    browser.see(".alert", "invisible characters");
}

#[test]
fn texts_come_from_files_and_a_collapsed_section_opens_for_its_fault() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    machine.write("shop/build.log", [&b"early\n".repeat(100_000)[..], b"\x1b[31mbad \xff byte\n"].concat());
    machine.write("shop/notes.md", "\u{feff}# Größe".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    machine.write("shop/main.rs", "fn main() { print!(\"a\\nb\"); }");
    machine.write("shop/fix.diff", "--- a/x\n+++ b/x\n@@ -1 +1 @@\n-old\n+new\n");
    let file = |kind, name| json!({"kind": kind, "file": name});
    let hidden = json!([file("log", "build.log"), {"kind": "input", "id": "name", "label": "Name", "required": true}]);
    let section = json!({"kind": "section", "title": "Details", "collapsed": true, "children": hidden});
    let content = json!([file("markdown", "notes.md"), file("code", "main.rs"), file("diff", "fix.diff"), section]);
    let actions = json!([{"id": "go", "label": "Go", "requireValid": true}]);
    let _running = browser.ask(&machine, &json!({"type": "custom", "content": content, "actions": actions}));
    for text in ["Größe", r#"print!("a\nb")"#, "new", "Details"] {
        browser.see(".content", text);
    }
    browser.find("details.section:not([open])");
    browser.press("go");
    browser.see("[open] .log", "bad \u{fffd} byte");
    browser.see(".log", "earlier bytes are not shown");

    for (node, advice) in [
        (file("diff", "notes.md"), "/content/0/file"),
        (file("code", "build.log"), "not UTF-8 at line 100001"),
        (json!({"kind": "log", "file": "build.log", "value": "x"}), "one or the other"),
        (json!({"kind": "markdown"}), "is required"),
    ] {
        let error = machine.error(&["dialog", &json!({"type": "custom", "content": [node]}).to_string()]);
        assert!(error.to_string().contains(advice), "{error}");
    }
}
