use serde_json::{Value, json};

use super::{Request, Unanswered};
use crate::answer::{Answer, DialogId};
use crate::intake;
use crate::screen::{NARROW, Variant, WIDE};
use crate::words::Language;

fn request(json: Value) -> Request {
    intake::request(json.to_string().as_bytes()).unwrap().request
}

fn press(request: &Request, button: &str, entries: Value) -> Result<Answer, Unanswered> {
    request.answer(&DialogId::new(1, 1), button, entries.as_object().unwrap(), Language::En)
}

fn outcome(request: &Request, button: &str, entries: Value) -> (String, Value) {
    let answer = press(request, button, entries).unwrap();
    (answer.action, answer.data)
}

#[test]
fn a_confirm_answers_with_the_id_of_its_option() {
    let single = request(json!({"type": "confirm", "options": ["a", "b"]}));
    assert_eq!(outcome(&single, "confirm", json!({"__picked": ["b"]})), ("b".into(), Value::Null));
    assert!(matches!(press(&single, "confirm", json!({})), Err(Unanswered::Invalid(_))));
    assert!(matches!(press(&single, "confirm", json!({"__picked": ["c"]})), Err(Unanswered::Invalid(_))));
}

#[test]
fn a_confirm_that_allows_several_always_gives_a_list() {
    let several = request(json!({"type": "confirm", "options": ["a", "b", "c"], "allowMultiple": true}));
    assert_eq!(outcome(&several, "confirm", json!({"__picked": ["b"]})), ("b".into(), json!(["b"])));
    assert_eq!(outcome(&several, "confirm", json!({"__picked": ["c", "a"]})), ("selected".into(), json!(["a", "c"])));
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
    assert_eq!(outcome(&form, "submitted", json!({})), ("submitted".into(), untouched));
    let entries = json!({"host": "", "port": "９００７１９９２５４７４０９９３", "ratio": " 0。5", "db": "pg", "tls": true, "x": 1});
    let data = json!({"host": "", "port": 9_007_199_254_740_993_u64, "ratio": 0.5, "db": "pg", "tls": true});
    assert_eq!(outcome(&form, "submitted", entries).1, data);
    for bad in ["abc", "1,200", "NaN", "inf", "1e999", "123456789012345678901234567890"] {
        assert!(matches!(press(&form, "submitted", json!({"port": bad})), Err(Unanswered::Invalid(_))), "{bad}");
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
    assert!(matches!(press(&custom, "strict", json!({"why": " "})), Err(Unanswered::Invalid(_))));
    let loose = press(&custom, "loose", json!({})).unwrap();
    assert_eq!((loose.valid, loose.open, loose.errors[0].field_id.as_str()), (false, true, "why"));
    assert_eq!(outcome(&custom, "cancel", json!({"why": "x"})), ("cancel".into(), Value::Null));
    assert_eq!(press(&custom, "approved", json!({})), Err(Unanswered::NoSuchButton));
}

#[test]
fn only_one_unstyled_button_is_filled() {
    let custom = request(json!({"type": "custom", "content": [],
        "actions": [{"id": "a", "label": "A"}, {"id": "b", "label": "B"}]}));
    let variants: Vec<_> = custom.screen(Language::En).buttons.iter().map(|button| button.variant).collect();
    assert_eq!(variants, [Variant::Default, Variant::Outline]);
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
    assert_eq!(outcome(&review, "approved", json!({"__unticked": ["0.0"]})).0, "changes_requested");
}
