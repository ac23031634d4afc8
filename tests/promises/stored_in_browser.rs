//! What the release `fac525e` stored, as the person finds it in the browser that it paired.

use super::release::Upgraded;
use crate::support::*;

/// Opens a dialog from one of the inbox's lists.
fn open(browser: &Browser, list: &str, id: &str) {
    browser.click(&format!(".{list} .item[href$='{id}']"));
    browser.find(&format!(".frame[data-id='{id}']"));
}

/// Waits until the frame's controls that match hold these values.
#[track_caller]
fn see_values(browser: &Browser, selector: &str, expected: &Value) {
    let selector = format!(".frame {selector}");
    until(&format!("{expected} in {selector}"), || browser.each(&selector, "element.value") == *expected);
}

/// Waits until the frame shows each entry of a stored draft.
fn see_entries(browser: &Browser, entries: &Value) {
    for (key, entry) in entries.as_object().unwrap() {
        let items = entry.as_array().map_or(&[][..], Vec::as_slice);
        match key.as_str() {
            "__picked" => until("the picks", || {
                browser.texts(".frame .choice[aria-checked=true]").as_array().unwrap().len() == items.len()
            }),
            "__comments" => {
                see_values(
                    browser,
                    ".comment textarea.text",
                    &items.iter().map(|comment| comment["text"].clone()).collect(),
                );
            }
            "__unticked" => {
                for unit in items {
                    browser.find(&format!(".frame [data-unit={unit}]:not(:checked)"));
                }
            }
            "__grant" => {
                see_values(
                    browser,
                    ":is([name=breadth], [name=life]):checked",
                    &items.iter().map(Value::to_string).collect(),
                );
            }
            "__pointing" => see_pointing(browser, entry),
            // What the host made of `__pointing`, and the file of a secret, are for the caller.
            "__selected" | "token" => {}
            _ => see_field(browser, key, entry),
        }
    }
}

fn see_pointing(browser: &Browser, pointing: &Value) {
    if pointing["x"].is_array() {
        browser.find(".frame .brush");
    }
    if pointing["filter"].is_string() {
        see_values(browser, ".filter", &json!([pointing["filter"]]));
    }
    if !pointing["sort"].is_null() {
        browser.find(".frame th[aria-sort=descending]");
    }
    for row in pointing["rows"].as_array().into_iter().flatten() {
        browser.find(&format!(".frame [data-row='{row}'][data-picked]"));
    }
}

fn see_field(browser: &Browser, id: &str, entry: &Value) {
    match entry {
        Value::Bool(true) => browser.find(&format!(".frame [name={id}]:checked")),
        Value::String(_) => {
            see_values(browser, &format!(":is([name={id}], [data-field={id}] input:checked)"), &json!([entry]))
        }
        Value::Array(files) if files[0].is_object() => {
            for file in files {
                browser.see(".frame .files", file["name"].as_str().unwrap());
            }
        }
        Value::Array(_) => see_values(browser, &format!("[data-field={id}] input:checked"), entry),
        _ => panic!("{id} holds {entry}"),
    }
}

/// What a dialog's request stored, beside its fields: a selector, and text that it must show.
fn content_of(name: &str) -> &'static [(&'static str, &'static str)] {
    match name.trim_start_matches("open ").trim_start_matches("closed ") {
        "custom" => &[
            (".frame", "Release 2.4"),
            (".alert", "The disk is full."),
            (".badge", "Tests pass"),
            (".pairs", "Branch"),
            (".markdown strong", "dry"),
            (".frame", "fn retry() {}"),
            (".frame", "pool = 40"),
            (".frame", "ok built"),
        ],
        "approval" => &[(".evidence", "git push --force")],
        "table of a file" => &[(".count", "4 rows of 12")],
        "failed run" => &[(".frame", "it broke")],
        "shell permission" => &[
            (".parts", "Allowed by Bash(git status *)"),
            (".alert", "another user's rights"),
            (".alert", "deletes files"),
            (".alert", "outside the project: /opt/old"),
        ],
        "edit permission" => &[(".crumbs", "pool.rs"), (".file", "let v4 = old;")],
        "patch permission" => &[(".crumbs", "pools.rs"), (".file .badge", "Overwrite"), (".file .badge", "Delete")],
        "fetch permission" => &[(".address strong", ".example.test")],
        "plan permission" => &[(".markdown strong", "index")],
        "other permission" => &[(".evidence", "SELECT 1")],
        _ => &[],
    }
}

fn see_content(browser: &Browser, name: &str) {
    for (selector, text) in content_of(name) {
        browser.see(selector, text);
    }
    if name.ends_with(" custom") {
        until("the stored picture", || browser.each(".image img", "element.naturalWidth") == json!([1]));
    }
}

#[test]
fn each_open_dialog_shows_its_draft_and_gives_the_answer_that_the_release_gave() {
    let user = Upgraded::new();
    let browser = user.browser();
    let mut answers = json!({});
    for (name, dialog) in user.dialogs() {
        let Some(button) = &dialog.button else { continue };
        println!("{name}");
        open(&browser, "waiting", &dialog.id);
        see_content(&browser, name);
        if user.ids("drafts").contains(&dialog.id) {
            see_entries(&browser, &user.json(&format!("home/journal/drafts/{}.json", dialog.id))["entries"]);
        }
        browser.ready(&dialog.id);
        browser.press(button);
        answers[&dialog.id] = user.machine.json(&["wait", &dialog.id]);
        assert_eq!(answers[&dialog.id], user.printed("answers")[&dialog.id], "{name}");
    }
    assert_eq!(answers, user.printed("answers"));
    assert_eq!(user.machine.open_count(), 0);
}

#[test]
fn each_past_dialog_is_in_the_history_with_what_was_entered() {
    let user = Upgraded::new();
    let browser = user.browser();
    let history = user.printed("history");
    let titles: Value = history.as_array().unwrap().iter().map(|line| line["title"].clone()).collect();
    until("every past dialog", || {
        browser.texts(".history .title").as_array().unwrap().len() == titles.as_array().unwrap().len()
    });
    assert_eq!(browser.texts(".history .title"), titles);

    let outcomes = [
        ("closed confirm", "Europe, Asia, And the Moon"),
        ("closed approval", "Approved"),
        ("closed custom", "Create"),
        ("timed out", "Timed out"),
        ("withdrawn confirm", "Withdrawn"),
    ];
    for (name, outcome) in outcomes {
        browser.see(&format!(".history .item[href$='{}'] .outcome", user.dialog(name).id), outcome);
    }
    for (name, dialog) in user.dialogs() {
        if !user.ids("done").contains(&dialog.id) {
            continue;
        }
        println!("{name}");
        open(&browser, "history", &dialog.id);
        see_content(&browser, name);
        let record = user.json(&format!("home/journal/done/{}.json", dialog.id));
        if let Some(entries) = record["end"]["pressed"].get(1) {
            see_entries(&browser, entries);
        }
    }
}

#[test]
fn a_shelved_draft_comes_back_when_the_same_is_asked_again() {
    let user = Upgraded::new();
    let browser = user.browser();
    let mut timed_out = user.dialog("timed out").request.clone();
    timed_out["timeout"] = json!(3_600);
    open(&browser, "waiting", &user.machine.post(&timed_out));
    see_field(&browser, "name", &json!("Typed in time"));

    // The same was entered into these as into the ones that are still open.
    for kind in ["confirm", "custom", "review of a patch"] {
        let still_open = user.dialog(&format!("open {kind}"));
        let id = user.machine.post(&user.dialog(&format!("withdrawn {kind}")).request);
        open(&browser, "waiting", &id);
        see_entries(&browser, &user.json(&format!("home/journal/drafts/{}.json", still_open.id))["entries"]);
        browser.ready(&id);
        browser.press(still_open.button.as_ref().unwrap());
        let mut expected = user.printed("answers")[&still_open.id].take();
        expected["dialogId"] = json!(id);
        assert_eq!(user.machine.json(&["wait", &id]), expected);
    }
}

#[test]
fn a_live_window_rebuilds_its_page_from_its_console_and_gets_what_it_missed() {
    let user = Upgraded::new();
    let browser = user.browser();
    open(&browser, "waiting", &user.dialog("open live window").id.replace("nimble_", "d-"));
    browser.follow_to_new_tab(".launch");
    browser.enter_page();
    until("both messages, once each", || browser.texts("#out") == json!(["HeronEgret"]));
}
