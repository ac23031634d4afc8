//! The richer inputs, extra content, and notes.

use std::os::unix::fs::PermissionsExt;

use crate::support::*;

#[test]
fn each_input_checks_and_returns_its_value_in_a_form_and_a_custom_alike() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let form = example("form-rich");
    let as_node = |field: &Value| {
        let mut node = field.clone();
        node["kind"] = node.as_object_mut().unwrap().remove("type").unwrap_or("input".into());
        node
    };
    let mut free = custom(form["fields"].as_array().unwrap().iter().map(as_node).collect());
    free["actions"] = json!([{"id": "submitted", "label": "Go", "requireValid": true}]);
    for request in [form, free] {
        let running = browser.ask(&machine, &request);
        browser.fill("tag", "2.4");
        browser.fill("replicas", "2.5");
        browser.press("submitted");
        browser.see(".field-error", "steps of 1");
        browser.fill("replicas", "12");
        browser.see(".field-error", "9 or less");
        browser.fill("replicas", "4");
        browser.press("submitted");
        browser.see(".field-error", "not in the form");
        browser.fill("tag", "v2.4.0");
        browser.run("document.querySelector('[name=canary]').focus()");
        browser.keys(key::UP);
        browser.click("[value=swap]");
        browser.click("[value=Sales]");
        browser.fill("zone", "TO");
        assert_eq!(browser.texts("[data-field=zone] .option"), json!(["Tokyo", "Toronto"]));
        browser.keys(key::ENTER);
        browser.see(".picked", "Tokyo");
        browser.press("submitted");
        let data = json!({"tag": "v2.4.0", "day": "2027-01-12", "replicas": 4, "canary": 15, "plan": "swap", "tell": ["Support", "Sales"], "zone": "Tokyo", "notes": null, "token": null});
        assert_eq!(running.answer()["data"], data);
    }
}

#[test]
fn an_input_that_contradicts_itself_is_refused_at_its_key() {
    let machine = Machine::new();
    let cases = [
        (json!({"kind": "input", "pattern": "a)(b"}), "pattern"),
        (json!({"kind": "number", "min": 5, "max": 1}), "max"),
        (json!({"kind": "slider", "step": 0}), "step"),
        (json!({"kind": "number", "step": 2, "default": 3}), "default"),
        (json!({"kind": "slider", "default": 101}), "default"),
        (json!({"kind": "date", "min": "2027-02-29"}), "min"),
        (json!({"kind": "multiselect", "options": ["a"], "default": ["b"]}), "default"),
        (json!({"kind": "secret", "default": "hunter2"}), "default"),
    ];
    for (mut node, key) in cases {
        node["id"] = "a".into();
        node["label"] = "A".into();
        assert_eq!(
            machine.error(&["validate", &custom(json!([node])).to_string()])["details"][0]["path"],
            format!("/content/0/{key}")
        );
    }
}

#[test]
fn extra_content_and_a_note_come_back_beside_unchanged_data() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let mut request = example("diff");
    request["content"].as_array_mut().unwrap().push(json!({"kind": "input", "id": "ticket", "label": "Ticket"}));
    let running = browser.ask(&machine, &request);
    assert_eq!(browser.texts(".choice[aria-checked=true] .badge"), json!(["Recommended"]));
    browser.fill("ticket", "OPS-7");
    browser.click(".add-note");
    browser.fill("__note", "Only on Monday");
    browser.keys(key::CONTROL_ENTER);
    let answer = running.answer();
    assert_eq!(
        (outcome(&answer), &answer["fields"], &answer["note"]),
        (("raise", &Value::Null), &json!({"ticket": "OPS-7"}), &json!("Only on Monday"))
    );
}

#[test]
fn a_note_goes_with_a_rejection_or_a_cancel_and_never_approves() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    for (keys, action) in [("n", "rejected"), (key::ESCAPE, "__cancelled")] {
        let running = browser.ask(&machine, &json!({"type": "approval"}));
        browser.click(".add-note");
        browser.fill("__note", "not yet");
        browser.keys(key::CONTROL_ENTER);
        browser.ready(&running.id());
        browser.keys(keys);
        let answer = running.answer();
        assert_eq!((&answer["action"], &answer["note"]), (&json!(action), &json!("not yet")));
    }
}

#[test]
fn a_secret_is_only_in_a_private_file_that_expires_after_the_host_has_gone() {
    let machine = Machine::new().with("AGENT_INTERACT_SECRET_LIFE", "12");
    let browser = Browser::paired(&machine);
    let fields =
        json!([{"id": "token", "label": "Token", "type": "secret", "required": true}, {"id": "user", "label": "User"}]);
    let running = browser.ask(&machine, &json!({"type": "form", "fields": fields}));
    let id = running.id();
    browser.press("submitted");
    browser.see(".field-error", "Fill in");
    browser.fill("token", "hunter2");
    browser.fill("user", "ada");
    until("the draft", || machine.draft(&id) == json!({"user": "ada"}));
    browser.press("submitted");

    let finished = running.finish();
    let file = finished.json()["data"]["token"]["file"].as_str().unwrap().to_owned();
    assert_eq!(
        (machine.read(&file), machine.path(&file).metadata().unwrap().permissions().mode() & 0o777),
        ("hunter2".to_owned(), 0o600)
    );
    let holders = machine.tool("grep").args(["-rl", "hunter2"]).arg(machine.path("home")).output().unwrap().stdout;
    assert_eq!(String::from_utf8_lossy(&holders).trim(), file);
    assert!(!finished.stdout.contains("hunter2") && !finished.stderr.contains("hunter2"));
    drop(browser);
    for command in ["stop", "start", "stop", "start", "stop"] {
        machine.json(&[command]);
    }
    until("one process to watch the file", || machine.processes("\0sweep\0").len() == 1);
    until("the file to expire", || !machine.path(&file).exists());
    until("every process to end", || machine.processes("agent-interact").is_empty());
}

#[test]
fn a_secret_of_several_lines_keeps_its_line_breaks_and_one_of_one_line_gets_none() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    browser.devtools(
        "Browser.grantPermissions",
        json!({"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]}),
    );
    let pem = "-----BEGIN KEY-----\nMIIB\n-----END KEY-----\n";
    for (pasted, stored) in [(pem, pem), ("token\n", "token")] {
        let running =
            browser.ask(&machine, &json!({"type": "form", "fields": [{"id": "key", "label": "Key", "secret": true}]}));
        browser.run(&format!("return navigator.clipboard.writeText({})", json!(pasted)));
        browser.keys(&format!("{}v", key::CONTROL));
        until("the paste", || browser.each("[type=password]", "element.value !== ''") == json!([true]));
        browser.keys("x\u{e003}");
        browser.press("submitted");
        assert_eq!(std::fs::read_to_string(running.answer()["data"]["key"]["file"].as_str().unwrap()).unwrap(), stored);
    }
}
