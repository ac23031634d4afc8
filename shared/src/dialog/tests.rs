use serde_json::{Value, json};

use super::{Press, PressError, Request};
use crate::answer::Answer;
use crate::draft::{Draft, Entry};
use crate::id::DialogId;
use crate::screen::{NARROW, Variant, WIDE};
use crate::words::Language;
use crate::{intake, pattern};

fn request(json: Value) -> Request {
    intake::request(json.to_string().as_bytes()).unwrap().request
}

/// A draft with these texts and flags in the caller's fields.
fn filled(fields: Value) -> Draft {
    let entry =
        |value: &Value| value.as_bool().map_or_else(|| Entry::Text(value.as_str().unwrap().into()), Entry::Flag);
    let fields = fields.as_object().unwrap().iter().map(|(id, value)| (id.clone(), entry(value))).collect();
    Draft { fields, ..Draft::default() }
}

fn picked(ids: &[&str]) -> Draft {
    Draft { picked: Some(ids.iter().map(|id| (*id).to_owned()).collect()), ..Draft::default() }
}

fn press(request: &Request, button: &str, draft: Draft) -> Result<Answer, PressError> {
    let press = Press { button: button.to_owned(), draft, ..Press::default() };
    request.answer(&DialogId::new(1, 1), &press, Language::En, &pattern::matches)
}

fn outcome(request: &Request, button: &str, draft: Draft) -> (String, Value) {
    let answer = press(request, button, draft).unwrap();
    (answer.action, answer.data)
}

#[test]
fn a_confirm_answers_with_the_id_of_its_option() {
    let single = request(json!({"type": "confirm", "options": ["a", "b"]}));
    assert_eq!(outcome(&single, "confirm", picked(&["b"])), ("b".into(), Value::Null));
    assert!(matches!(press(&single, "confirm", Draft::default()), Err(PressError::Invalid(_))));
    assert!(matches!(press(&single, "confirm", picked(&["c"])), Err(PressError::Invalid(_))));
}

#[test]
fn a_confirm_that_allows_several_always_gives_a_list() {
    let several = request(json!({"type": "confirm", "options": ["a", "b", "c"], "allowMultiple": true}));
    assert_eq!(outcome(&several, "confirm", picked(&["b"])), ("b".into(), json!(["b"])));
    assert_eq!(outcome(&several, "confirm", picked(&["c", "a"])), ("selected".into(), json!(["a", "c"])));
}

#[test]
fn a_form_gives_every_field_in_its_own_type() {
    let form = request(json!({"type": "form", "fields": [
        {"id": "host", "label": "Host", "default": "localhost"},
        {"id": "port", "label": "Port", "type": "number", "default": 5432},
        {"id": "ratio", "label": "Ratio", "type": "number"},
        {"id": "db", "label": "DB", "type": "select", "options": ["pg"]},
        {"id": "tls", "label": "TLS", "type": "checkbox"},
    ]}));
    let untouched = json!({"host": "localhost", "port": 5432, "ratio": null, "db": "", "tls": false});
    assert_eq!(outcome(&form, "submitted", Draft::default()), ("submitted".into(), untouched));
    let entries = json!({"host": "", "port": "９００７１９９２５４７４０９９３", "ratio": " 0。5", "db": "pg", "tls": true, "x": "1"});
    let data = json!({"host": "", "port": 9_007_199_254_740_993_u64, "ratio": 0.5, "db": "pg", "tls": true});
    assert_eq!(outcome(&form, "submitted", filled(entries)).1, data);
    for bad in ["abc", "1,200", "NaN", "inf", "1e999", "123456789012345678901234567890"] {
        assert!(
            matches!(press(&form, "submitted", filled(json!({"port": bad}))), Err(PressError::Invalid(_))),
            "{bad}"
        );
    }
}

#[test]
fn a_custom_button_decides_what_is_sent() {
    let custom = request(json!({"type": "custom",
    "content": [{"kind": "row", "children": [{"kind": "input", "id": "why", "label": "Why", "required": true}]}],
    "actions": [
        {"id": "strict", "label": "A", "requireValid": true},
        {"id": "loose", "label": "B", "closeOnSubmit": false},
        {"id": "cancel", "label": "C", "submit": false},
    ]}));
    assert!(matches!(press(&custom, "strict", filled(json!({"why": " "}))), Err(PressError::Invalid(_))));
    let loose = press(&custom, "loose", Draft::default()).unwrap();
    assert_eq!((loose.valid, loose.open, loose.errors[0].field_id.as_str()), (false, true, "why"));
    assert_eq!(outcome(&custom, "cancel", filled(json!({"why": "x"}))), ("cancel".into(), Value::Null));
    assert_eq!(press(&custom, "approved", Draft::default()), Err(PressError::NoSuchButton));
}

#[test]
fn only_one_unstyled_button_is_filled() {
    let custom = request(json!({"type": "custom", "content": [],
        "actions": [{"id": "a", "label": "A"}, {"id": "b", "label": "B"}]}));
    let variants: Vec<_> = custom.screen(Language::En).buttons.iter().map(|button| button.variant).collect();
    assert_eq!(variants, [Variant::Outline, Variant::Default]);
}

#[test]
fn a_table_widens_the_window_unless_the_caller_says_otherwise() {
    let table = json!([{"kind": "section", "children": [{"kind": "table", "columns": ["a"], "rows": []}]}]);
    let width = |json| request(json).screen(Language::En).width;
    assert_eq!(width(json!({"type": "custom", "content": table})), WIDE);
    assert_eq!(width(json!({"type": "custom", "content": table, "meta": {"maxWidth": "md"}})), NARROW);
}

#[test]
fn the_language_comes_from_the_title_or_else_the_labels() {
    assert_eq!(request(json!({"type": "confirm", "options": ["开发"]})).language(), Some(Language::Zh));
    assert_eq!(
        request(json!({"type": "confirm", "title": "Which?", "options": ["中文"]})).language(),
        Some(Language::En)
    );
    assert_eq!(request(json!({"type": "wait"})).language(), None);
}

#[test]
fn approving_with_every_hunk_unticked_asks_for_changes() {
    let review = request(json!({"type": "review", "patch": "Only in a: x\n--- a/f\n+++ b/f\n@@ -1 +1 @@\n-a\n+b\n"}));
    let draft = Draft { unticked: vec!["0.0".to_owned()], ..Draft::default() };
    assert_eq!(outcome(&review, "approved", draft).0, "changes_requested");
}

#[test]
fn a_secret_field_puts_nothing_in_the_draft_and_only_its_file_in_the_answer() {
    let form =
        request(json!({"type": "form", "fields": [{"id": "key", "label": "Key", "type": "secret", "required": true}]}));
    let mut draft = Draft::default();
    form.screen(Language::En).field("key").unwrap().enter(Entry::Text("hunter2".into()), &mut draft);
    assert!(draft.is_empty());
    assert!(matches!(press(&form, "submitted", filled(json!({"key": "hunter2"}))), Err(PressError::Invalid(_))));
    let secret_files = [("key".to_owned(), "/secrets/1".to_owned())].into();
    let sent = Press { button: "submitted".into(), secret_files, ..Press::default() };
    let answer = form.answer(&DialogId::new(1, 1), &sent, Language::En, &pattern::matches).unwrap();
    assert_eq!(answer.data, json!({"key": {"file": "/secrets/1"}}));
}
