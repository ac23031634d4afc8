//! Each type, answered with the mouse in a real browser.

use crate::support::*;

#[test]
fn confirm_gives_the_option_or_the_list() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let running = browser.ask(&machine, &example("confirm"));
    assert_eq!(browser.texts(".asker"), json!(["shop"]));
    browser.press("confirm");
    browser.see(".field-error", "Choose an option");
    browser.click(".choice[data-index='2']");
    browser.press("confirm");
    let id = running.id();
    let expected = json!({"dialogId": id, "action": "production", "data": null, "valid": true, "errors": []});
    assert_eq!(running.answer(), expected);

    let running = browser.ask(&machine, &example("confirm-many"));
    assert_eq!(browser.texts(".button > span"), json!(["取消", "确认"]));
    for index in [3, 1, 0, 1] {
        browser.click(&format!(".choice[data-index='{index}']"));
    }
    browser.press("confirm");
    assert_eq!(outcome(&running.answer()), ("selected", &json!(["TypeScript", "go"])));
}

#[test]
fn wait_chart_progress_and_approval_give_their_button() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let cases = [
        ("wait", "confirmed"),
        ("wait", "__cancelled"),
        ("chart-pie", "ok"),
        ("progress", "ok"),
        ("progress-failed", "abort"),
        ("approval-hidden", "approved"),
        ("approval", "rejected"),
    ];
    for (name, action) in cases {
        let running = browser.ask(&machine, &example(name));
        browser.press(action);
        assert_eq!(outcome(&running.answer()), (action, &Value::Null), "{name}");
    }
}

#[test]
fn a_form_shows_its_faults_focuses_the_first_and_gives_typed_values() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let running = browser.ask(&machine, &example("form"));
    let focused = || browser.run("return document.activeElement.name");
    assert_eq!(focused(), "host");
    browser.fill("port", "many");
    browser.press("submitted");
    until("the first bad field to have the focus", || focused() == "host");
    let linked = browser
        .each("[aria-invalid=true]", "document.getElementById(element.getAttribute('aria-describedby')).textContent");
    assert_eq!(linked, json!(["Fill in this field.", "Enter a number, such as 42 or 3.5."]));

    browser.fill("host", "数据库.local");
    browser.fill("port", "3306");
    browser.click("[name=engine] option[value=MySQL]");
    browser.fill("notes", &format!("a{}b", key::ENTER));
    browser.click("[name=tls]");
    browser.press("submitted");
    let data = json!({"host": "数据库.local", "port": 3306, "engine": "MySQL", "notes": "a\nb", "tls": false});
    assert_eq!(outcome(&running.answer()), ("submitted", &data));
}

#[test]
fn custom_buttons_submit_require_and_stay_open_as_they_say() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let running = browser.ask(&machine, &example("inputs"));
    let id = running.id();
    assert_eq!(
        browser.each(".button", "element.dataset.variant"),
        json!(["secondary", "outline", "ghost", "destructive", "default"])
    );
    browser.press("create");
    browser.see(".field-error", "Tick this box");
    browser.press("preview");
    let first = running.answer();
    assert_eq!(
        [&first["open"], &first["seq"], &first["valid"], &first["errors"][1]["fieldId"]],
        [&json!(true), &json!(1), &json!(false), &json!("agreed")]
    );

    let next = machine.start(&["wait", &id, "--after", "1"]);
    browser.fill("name", "api");
    browser.click("[name=agreed]");
    browser.press("create");
    let data = json!({"name": "api", "region": "", "summary": "Serves the product pages.", "agreed": true});
    assert_eq!(outcome(&next.answer()), ("create", &data));

    let running = browser.ask(&machine, &example("inputs"));
    browser.press("skip");
    assert_eq!(outcome(&running.answer()), ("skip", &Value::Null));
}

#[test]
fn an_approval_shows_all_that_could_hide() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let _running = browser.ask(&machine, &example("approval-hidden"));
    assert_eq!(browser.texts(".hidden-mark"), json!(["90 blanks", "U+202E"]));
    browser.see(".alert", "invisible characters");
    browser.see(".emblem", "Medium risk");
    browser.see(".evidence", "\"mirrors\": [");
}

#[test]
fn the_theme_follows_the_system_and_text_keeps_its_contrast_in_both() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let _running = browser.ask(&machine, &example("nodes"));
    let faint = "
        const parts = colour => colour.match(/[\\d.]+/g).map(Number);
        const light = ([r, g, b]) => [r, g, b].map(c => c / 255).map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
            .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
        const ground = e => { const c = parts(getComputedStyle(e).backgroundColor); return (c[3] ?? 1) === 1 ? c : ground(e.parentElement); };
        const worded = [...document.querySelectorAll('body *')].filter(e => [...e.childNodes].some(n => n.nodeType === 3 && n.data.trim()));
        const ratio = e => { const [a, b] = [light(parts(getComputedStyle(e).color)), light(ground(e))]; return Math.max(a, b) / Math.min(a, b); };
        return [worded.length > 40, worded.filter(e => ratio(e) < 4.5).map(e => e.textContent)];";
    for scheme in ["dark", "light"] {
        browser.devtools(
            "Emulation.setEmulatedMedia",
            json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]}),
        );
        browser.find(&format!("html[data-theme={scheme}]"));
        until(scheme, || browser.run(faint) == json!([true, []]));
    }
}
