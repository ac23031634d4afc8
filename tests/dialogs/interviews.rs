//! Forms with pages, and fields that depend on others.

use crate::support::*;

fn interview() -> Value {
    let production = json!({"field": "env", "is": "production"});
    json!({"type": "form", "pages": [
        {"title": "Where", "fields": [
            {"id": "name", "label": "Name", "required": true, "pattern": "[a-z]+"},
            {"id": "env", "type": "radio", "label": "Where", "options": ["staging", "production"], "recommended": "staging"},
            {"id": "why", "label": "Why", "required": true, "when": production},
        ]},
        {"title": "Safety", "fields": [
            {"id": "canary", "type": "checkbox", "label": "Canary", "default": true, "when": production},
            {"id": "share", "type": "number", "label": "Share", "default": 5, "when": {"field": "canary", "is": [true]}},
            {"id": "key", "type": "secret", "label": "Key", "when": production},
        ]},
        {"title": "Last", "fields": [{"id": "ticket", "label": "Ticket", "required": true}]},
    ]})
}

#[track_caller]
fn see_page(browser: &Browser, head: &str) {
    until(head, || browser.each(".page:not([hidden]) > header", "element.textContent") == json!([head]));
}

#[test]
fn an_interview_has_one_answer_in_which_what_is_hidden_is_null() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let running = browser.ask(&machine, &interview());
    see_page(&browser, "Where1 / 2");
    browser.press("submitted");
    browser.see(".page:not([hidden])", "Fill in this field");
    browser.fill("name", "shop");
    browser.click("[data-option=production]");
    browser.fill("why", "a fix");
    browser.see("[data-answers=submitted]", "Next");
    browser.press("submitted");
    see_page(&browser, "Safety2 / 3");
    browser.fill("key", "private");
    browser.press("__previous");
    browser.click("[data-option=staging]");
    browser.press("submitted");
    see_page(&browser, "Last2 / 2");
    assert_eq!(browser.texts(".page:not([hidden]) .field-error"), json!([""]));
    browser.fill("ticket", "7");
    browser.see(".foot", "Why");
    browser.press("submitted");
    let data = json!({"name": "shop", "env": "staging", "why": null, "canary": null, "share": null, "key": null, "ticket": "7"});
    assert_eq!(running.answer()["data"], data);
}

#[test]
fn enter_twice_turns_one_page_and_a_fault_that_the_host_finds_leads_back_to_its_page() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let mut request = interview();
    request["pages"][2]["fields"][0]["required"] = false.into();
    let mut running = browser.ask(&machine, &request);
    browser.keys(&["SHOP", key::ENTER, key::ENTER].concat());
    see_page(&browser, "Last2 / 2");
    browser.find("[name=ticket]:focus");
    assert!(!running.has_exited());
    browser.keys(&["7", key::ENTER].concat());
    see_page(&browser, "Where1 / 2");
    browser.find("[name=name][aria-invalid=true]:focus");
    machine.json(&["cancel", &running.id()]);
    assert_eq!(running.answer()["draft"]["data"], json!({"name": "SHOP", "ticket": "7"}));
}

#[test]
fn a_condition_that_could_never_hold_is_refused_at_its_place() {
    let machine = Machine::new();
    let refusal = |pointer: &str, value: Value| {
        let mut request = interview();
        request["fields"] = json!([]);
        *request.pointer_mut(pointer).unwrap() = value;
        machine.error(&["validate", &request.to_string()])["details"][0].clone()
    };
    let cases = [
        ("/pages/0/fields/2/when/field", json!("ticket"), "above this one"),
        ("/pages/0/fields/2/when/is", json!("prod"), "production"),
        ("/pages/1/fields/1/when/is", json!("yes"), "true"),
        ("/fields", json!([{"id": "a", "label": "A"}]), "pages"),
    ];
    for (pointer, value, advice) in cases {
        let problem = refusal(pointer, value);
        assert!(problem["path"] == pointer && problem["message"].as_str().unwrap().contains(advice), "{problem}");
    }
}
