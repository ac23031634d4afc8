use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::{IntakeError, choice, patch, request};
use crate::limits;
use crate::node::DateOrder;
use crate::problem::{Pointer, Refusal};
use crate::words::Language;

const CLEAN: &str = r#"{"type":"wait","title":"稍等 a,}"}"#;

fn normal(text: impl AsRef<[u8]>) -> Value {
    request(text.as_ref()).unwrap_or_else(|refusal| panic!("{refusal}")).request.to_value()
}

fn refusal(text: impl ToString) -> Refusal {
    request(text.to_string().as_bytes()).unwrap_err().into_refusal()
}

fn custom(content: Value) -> Value {
    json!({"type": "custom", "content": content})
}

#[track_caller]
fn assert_refused(text: impl ToString, path: &str, mentions: &str) {
    let Refusal { details, .. } = refusal(text);
    assert_eq!(details.len(), 1, "{details:?}");
    assert_eq!(details[0].path.as_str(), path, "{details:?}");
    assert!(details[0].message.contains(mentions) && !details[0].message.contains('\n'), "{details:?}");
}

#[track_caller]
fn assert_mended(awkward: impl ToString, clean: impl ToString) {
    let mended = request(awkward.to_string().as_bytes()).unwrap_or_else(|refusal| panic!("{refusal}"));
    assert_eq!(mended.request.to_value(), normal(clean.to_string()));
    assert!(!mended.warnings.is_empty(), "the correction was not reported");
}

#[test]
fn utf8_is_read_with_or_without_a_mark_and_utf16_with_one() {
    let marked = format!("\u{feff}{CLEAN}\r\n");
    assert_eq!(normal(&marked), normal(CLEAN));
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let utf16 = |text: &str| text.encode_utf16().flat_map(unit).collect::<Vec<_>>();
        assert_eq!(normal(utf16(&marked)), normal(CLEAN));
        let unmarked = request(&utf16(CLEAN)).unwrap_err().into_refusal();
        assert_eq!(unmarked.details[0].message, "looks like UTF-16 with no byte order mark; save it as UTF-8");
    }
    let gbk = request(b"{\"type\":\"wait\",\"title\":\"\xb5\xc8\xb4\xfd\"}").unwrap_err().into_refusal();
    assert!(gbk.details[0].message.contains("UTF-8"));
}

#[test]
fn wrappings_are_removed() {
    assert_mended(json!(CLEAN), CLEAN);
    assert_mended(json!(json!(CLEAN).to_string()), CLEAN);
    for wrapped in ["```json\n_\n```\n", "```\n_```", "~~~JSON\r\n_\r\n~~~", "`_`", "'_'"] {
        assert_mended(wrapped.replace('_', CLEAN), CLEAN);
    }
}

#[test]
fn slips_of_syntax_with_one_meaning_are_mended() {
    assert_mended(r#"{"type":"wait","title":"稍等 a,}",}"#, CLEAN);
    assert_mended("{\"type\":\"wait\", // why\n/* so */ \"title\":\"稍等 a,}\"}", CLEAN);
    assert_mended(r#"{type:"wait",title:"稍等 a,}"}"#, CLEAN);
    assert_mended("{\"type\":\"wait\",\"title\":\"a\nb\"}", json!({"type": "wait", "title": "a\nb"}));
    assert_mended(
        "{'type': 'confirm', 'options': ['True'], 'allowMultiple': True, 'title': None}",
        json!({"type": "confirm", "options": ["True"], "allowMultiple": true}),
    );
}

#[test]
fn a_request_cut_off_anywhere_is_refused_as_such() {
    let whole = r#"{"type":"approval","details":{"rows":[1.5,true,null,"a\n\u00e9"]},"message":"删除 /srv"}"#;
    for end in 1..whole.len() {
        let refusal = request(&whole.as_bytes()[..end]).unwrap_err().into_refusal();
        assert!(refusal.details[0].message.contains("cut off"), "at {end}: {refusal}");
    }
}

#[test]
fn syntax_with_two_meanings_is_refused_with_advice() {
    assert_refused("{type:wait,title:t}", "", "@file");
    assert_refused(r#"{"type":"wait"} {"type":"wait"}"#, "", "one JSON object");
    assert_refused(r#"{"type":"confirm","options":["a" "b"]}"#, "", "comma");
    assert_refused(r#"{"type":"wait","title":"C:\Users"}"#, "", "backslash");
    assert_refused("{“type”:“wait”}", "", "plain characters");
    assert_refused(r#"{"type":"approval","severity":"low","severity":"high"}"#, "/severity", "twice");
    assert_refused(r#"{"type":"progress","percent":NaN}"#, "", "null");
    assert_refused("[]", "", "one JSON object");
    assert_refused(" ", "", "empty");
}

#[test]
fn values_of_the_wrong_type_are_mended_in_every_field() {
    assert_mended(
        json!({"Type": "Custom", "title": 7, "timeout": "30s", "message": null, "meta": "{\"max_width\":\"2XL\"}",
        "content": [
            {"kind": "progress", "value": "45%"},
            {"kind": "grid", "columns": "3", "children": "[{\"kind\":\"divider\"}]"},
            {"kind": "checkbox", "id": 1, "label": true, "default": "TRUE", "required": 0},
            {"kind": "table", "columns": ["a", "b"], "rows": ["[45, null]"]},
            {"kind": "chart", "chart_type": "ＢＡＲ", "data": {"labels": [2024], "datasets": [{"data": ["1.5"]}]}},
        ]}),
        json!({"type": "custom", "title": "7", "timeout": 30, "meta": {"maxWidth": "2xl"},
        "content": [
            {"kind": "progress", "percent": 45},
            {"kind": "grid", "columns": 3, "children": [{"kind": "divider"}]},
            {"kind": "checkbox", "id": "1", "label": "true", "default": true},
            {"kind": "table", "columns": ["a", "b"], "rows": [["45", ""]]},
            {"kind": "chart", "chartType": "bar", "data": {"labels": ["2024"], "datasets": [{"data": [1.5]}]}},
        ]}),
    );
}

#[test]
fn numbers_keep_their_spelling_as_text_and_their_digits_in_details() {
    let table = normal(r#"{"type":"custom","content":[{"kind":"table","columns":[1.10],"rows":[[1e3]]}]}"#);
    assert_eq!((&table["content"][0]["columns"], &table["content"][0]["rows"]), (&json!(["1.10"]), &json!([["1e3"]])));
    let approval = normal(r#"{"type":"approval","details":[123456789012345678901234567890, 1.50, "[1]"]}"#);
    assert_eq!(approval["details"], json!(["123456789012345678901234567890", 1.5, "[1]"]));
}

#[test]
fn text_that_looks_like_something_else_stays_text() {
    for text in ["[1,2]", "{\"a\":1}", "a < b && Vec<T>", "true", "```x```", " 12 "] {
        assert_eq!(normal(custom(json!([{"kind": "code", "value": text}])).to_string())["content"][0]["value"], text);
        assert_eq!(normal(json!({"type": "confirm", "options": [text]}).to_string())["options"][0]["label"], text);
    }
}

#[test]
fn existing_callers_find_the_error_texts_that_they_match() {
    assert_eq!(refusal(json!({"title": "t"})).error, "type is required");
    assert_eq!(refusal(custom(json!([{"kind": "nope"}]))).error, "Invalid custom schema");
    assert_eq!(refusal(json!({"type": "custom"})).error, "Invalid custom schema");
    assert_refused(json!({"type": "confrim"}), "/type", "did you mean \"confirm\"");
}

#[test]
fn a_problem_points_at_the_very_field() {
    assert_refused(custom(json!([{"kind": "tabel"}])), "/content/0/kind", "did you mean \"table\"");
    assert_refused(custom(json!([{"kind": "steps", "steps": []}])), "/content/0/kind", "not known");
    assert_refused(custom(json!([{"kind": "text"}])), "/content/0/value", "required");
    assert_refused(custom(json!([{"kind": "progress"}])), "/content/0/percent", "required");
    assert_refused(custom(json!([{"kind": "heading", "value": "", "level": 2.5}])), "/content/0/level", "1 to 4");
    assert_refused(custom(json!([{"kind": "image", "src": "http://a/b"}])), "/content/0/src", "https");
    assert_refused(custom(json!([{"kind": "divider", "a/b": 1}])), "/content/0/a~1b", "not a known key");
    assert_refused(json!({"type": "approval", "severty": "low"}), "/severty", "did you mean \"severity\"");
    assert_refused(json!({"type": "wait", "timeout": -1}), "/timeout", "seconds");
    assert_refused(json!({"type": "wait", "port": 70000}), "/port", "65535");
    assert_refused(json!({"type": "confirm", "options": []}), "/options", "at least one");
    assert_refused(json!({"type": "confirm", "options": ["a", "a"]}), "/options/1/id", "/options/0/id");
    assert_refused(json!({"type": "confirm", "options": ["__timeout"]}), "/options/0/id", "reserved");
    let select = json!({"type": "select", "id": "a", "label": "A", "options": ["dev"], "default": "prod"});
    assert_refused(json!({"type": "form", "fields": [select]}), "/fields/0/default", "\"dev\"");
    let pie =
        |data| json!({"type": "chart", "chartType": "pie", "data": {"labels": ["a"], "datasets": [{"data": data}]}});
    assert_refused(pie(json!([-1])), "/data/datasets/0/data/0", "negative");
    assert_refused(pie(json!(["1,200"])), "/data/datasets/0/data/0", "a number");
    assert_refused(pie(json!([1, 2])), "/data/datasets/0/data", "label");
}

#[test]
fn all_problems_come_at_once_and_none_is_made_up() {
    let input = json!({"kind": "input", "id": "a", "label": "A"});
    let bad = custom(json!([{"kind": "nope"}, input, input, {"kind": "input", "label": []}, {"kind": "image"}]));
    let paths: Vec<String> = refusal(bad).details.iter().map(|problem| problem.path.to_string()).collect();
    assert_eq!(paths, ["/content/0/kind", "/content/3/label", "/content/3/id", "/content/4/src", "/content/2/id"]);
}

#[test]
fn an_unknown_key_is_only_a_warning_where_nothing_rests_on_it() {
    assert_mended(json!({"type": "wait", "colour": "red"}), json!({"type": "wait"}));
    let chart = |dataset| {
        custom(json!([{"kind": "chart", "chartType": "line", "data": {"labels": [], "datasets": [dataset]}}]))
    };
    assert_mended(chart(json!({"data": [], "tension": 0.4})), chart(json!({"data": []})));
}

#[test]
fn text_for_the_person_under_an_unknown_key_is_shown_where_it_has_a_place() {
    let confirm = |mut more: Value| {
        more["type"] = "confirm".into();
        more.as_object_mut().unwrap().entry("options").or_insert(json!(["a"]));
        more
    };
    let cases = [
        (json!({"question": "Go?", "body": "Now"}), json!({"title": "Go?", "message": "Now"})),
        (json!({"prompt": "Go?", "title": "T", "message": "M"}), json!({"title": "T", "message": "M\nGo?"})),
        (json!({"options": [{"text": "A", "hint": "h"}]}), json!({"options": [{"label": "A", "description": "h"}]})),
        (json!({"options": [{"label": "Go on", "value": "go on"}]}), json!({"options": ["Go on"]})),
        (json!({"_comment": "for us alone", "theme": "dark"}), json!({})),
    ];
    for (given, clean) in cases {
        assert_mended(confirm(given), confirm(clean));
    }
    let lost = [
        (json!({"impact": "Users are logged out"}), "/impact"),
        (json!({"影响": "全部删除"}), "/影响"),
        (json!({"mesage": "Sure?"}), "/mesage"),
        (json!({"okLabel": "Ship"}), "/okLabel"),
        (json!({"details": {"cause": "the disk is full"}}), "/details"),
        (json!({"content": [{"kind": "alert", "value": "x", "title": "Careful"}]}), "/content/0/title"),
    ];
    for (given, path) in lost {
        assert_refused(confirm(given), path, "would not see");
    }
    let progress = patched(json!({"type": "progress", "text": "Fetching"}), json!({"text": "Indexing"})).unwrap();
    assert_eq!(progress["message"], "Indexing");
}

#[test]
fn a_field_that_is_marked_as_a_secret_in_any_way_is_never_plain_text() {
    let form = |mut field: Value| {
        (field["id"], field["label"]) = ("key".into(), "Key".into());
        json!({"type": "form", "fields": [field]})
    };
    let marks = [
        json!({"kind": "secret"}),
        json!({"secret": true}),
        json!({"type": "password"}),
        json!({"type": "text", "kind": "Secret"}),
        json!({"type": "textarea", "isSensitive": "true"}),
        json!({"input_type": "password"}),
        json!({"masked": 1}),
    ];
    for mark in marks {
        assert_mended(form(mark), form(json!({"type": "secret"})));
    }
    assert_mended(form(json!({"secret": false})), form(json!({})));
    assert_mended(form(json!({"kind": "number"})), form(json!({"type": "number"})));
    assert_refused(form(json!({"type": "number", "secret": true})), "/fields/0/secret", "secret");
    let wait = |node: Value| json!({"type": "wait", "content": [node]});
    let input = json!({"kind": "input", "id": "key", "label": "Key", "type": "password"});
    assert_mended(wait(input), wait(json!({"kind": "secret", "id": "key", "label": "Key"})));
}

#[test]
fn each_limit_takes_its_last_value_and_refuses_the_next() {
    let dividers = |count| vec![json!({"kind": "divider"}); count];
    let nested = |depth| (1..depth).fold(json!(dividers(1)), |inner, _| json!([{"kind": "row", "children": inner}]));
    let chart = |points: usize| {
        let datasets = json!([{"data": vec![1; 500]}, {"data": vec![1; points - 500]}]);
        json!([{"kind": "chart", "chartType": "line", "data": {"labels": vec!["x"; 600], "datasets": datasets}}])
    };
    type Content<'a> = &'a dyn Fn(usize) -> Value;
    let cases: [(usize, Content, &str); 5] = [
        (limits::TOP_LEVEL_NODES, &|count| json!(dividers(count)), "/content"),
        (limits::NODE_DEPTH, &nested, "/content/0/children/0/children/0/children/0/children"),
        (limits::NODES, &|count| json!([{"kind": "row", "children": dividers(count - 1)}]), "/content/0/children/1999"),
        (
            limits::TABLE_ROWS,
            &|count| json!([{"kind": "table", "columns": ["a"], "rows": vec![["1"]; count]}]),
            "/content/0/rows",
        ),
        (limits::CHART_POINTS, &chart, "/content/0/data/datasets"),
    ];
    for (limit, content, path) in cases {
        normal(custom(content(limit)).to_string());
        assert_refused(custom(content(limit + 1)), path, &limit.to_string());
    }
    assert_refused("[".repeat(1_000_000), "", "levels deep");
    assert_refused(format!("[{}]", "0,".repeat(limits::JSON_VALUES)), "", "JSON values");
    assert_refused(" ".repeat(limits::REQUEST_BYTES + 1), "", "16 MiB");
}

fn patched(base: Value, change: Value) -> Result<Value, IntakeError> {
    let base = request(base.to_string().as_bytes()).unwrap().request;
    patch(&base, change.to_string().as_bytes()).map(|intake| intake.request.to_value())
}

#[test]
fn a_patch_merges_lists_by_id() {
    let step = |id: &str, status: &str| json!({"id": id, "label": id, "status": status});
    let base = json!({"type": "progress", "message": "m", "steps": [step("a", "running"), step("b", "pending")]});
    let steps = json!([{"id": "a", "status": "completed"}, {"id": "b", "$delete": true}, {"id": "c", "label": "c"}]);
    let expected = json!({"type": "progress", "percent": 80, "steps": [step("a", "completed"), step("c", "pending")]});
    assert_eq!(patched(base.clone(), json!({"percent": 80, "message": null, "steps": steps})).unwrap(), expected);
    let awkward = json!({"percent": "80", "Message": null, "steps": steps.to_string()});
    assert_eq!(patched(base, awkward).unwrap(), expected);
}

#[test]
fn a_mistyped_id_in_a_patch_is_named() {
    let base = json!({"type": "progress", "steps": [{"id": "test", "label": "Test"}]});
    let refused = patched(base, json!({"steps": [{"id": "tests", "status": "failed"}]}));
    assert!(
        matches!(refused, Err(IntakeError::Invalid(refusal)) if refusal.to_string().contains("did you mean \"test\""))
    );
}

#[test]
fn a_patch_finds_a_field_inside_a_layout() {
    let base = custom(json!([{"kind": "row", "children": [{"kind": "input", "id": "a", "label": "Old"}]}]));
    let after = patched(base, json!({"content": [{"id": "a", "label": "New"}]})).unwrap();
    assert_eq!(after["content"][0]["children"][0]["label"], "New");
}

#[test]
fn a_patch_cannot_change_what_a_dialog_is() {
    for change in [json!({"type": "progress"}), json!({"KEY": "k"}), json!({"source": {"agent": "x"}})] {
        assert!(matches!(patched(json!({"type": "wait"}), change), Err(IntakeError::Unchangeable(_))));
    }
    assert!(matches!(patched(json!({"type": "approval"}), json!({"title": "x"})), Err(IntakeError::Unchangeable(_))));
    assert!(matches!(patched(json!({"type": "progress"}), json!({"percent": 101})), Err(IntakeError::Invalid(_))));
}

fn any_json() -> impl Strategy<Value = Value> {
    let words = || {
        let words = "type kind custom confirm form chart row text select content children options fields id label value \
                     data labels datasets chartType pie default actions [1] {} 45 true";
        prop::sample::select(words.split_whitespace().collect::<Vec<_>>())
    };
    let leaf = prop_oneof![Just(Value::Null), any::<f64>().prop_map(Value::from), words().prop_map(Value::from)];
    leaf.prop_recursive(5, 40, 5, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec((words(), inner), 0..5).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_request_is_refused_with_a_reason_or_normalises_for_good(
        kind in prop::sample::select(vec!["confirm", "wait", "chart", "form", "approval", "progress", "custom"]),
        key in prop::sample::select(vec!["options", "content", "fields", "details", "data", "steps", "title"]),
        value in any_json(),
    ) {
        match request(json!({"type": kind, key: value}).to_string().as_bytes()) {
            Ok(intake) => {
                intake.request.screen(Language::En);
                prop_assert_eq!(normal(intake.request.to_value().to_string()), intake.request.to_value());
            }
            Err(error) => {
                let refusal = error.into_refusal();
                prop_assert!(refusal.details.iter().all(|problem| !problem.path.as_str().is_empty()), "{}", refusal);
            }
        }
    }

    #[test]
    fn no_text_makes_it_panic(text in r#"([{}\[\]",:'`\\/*é中 \n0-9.e-]|\\u[dD]8|True|None){0,30}"#) {
        prop_assert!(request(text.as_bytes()).is_err());
    }
}

#[test]
fn a_chart_of_points_is_patched_with_points() {
    let points = |x: u32| json!({"datasets": [{"data": [{"x": x, "y": 4}]}]});
    let chart = |x: u32| json!({"type": "chart", "chartType": "scatter", "data": points(x)}).to_string();
    let first = request(chart(1).as_bytes()).unwrap().request;
    let patched = patch(&first, json!({"data": points(3)}).to_string().as_bytes()).unwrap();
    assert_eq!(patched.request.to_value(), normal(chart(3)));
}

#[test]
fn a_dates_default_lies_within_its_bounds() {
    let date = json!([{"kind": "date", "id": "d", "label": "D", "min": "2026-02-01", "default": "2026-01-01"}]);
    assert_refused(custom(date), "/content/0/default", "between min and max");
}

#[test]
fn a_pattern_must_compile() {
    let form = |pattern| json!({"type": "form", "fields": [{"id": "a", "label": "A", "pattern": pattern}]});
    normal(form("[a-z]+").to_string());
    assert_refused(form("[a-z"), "/fields/0/pattern", "is not a regular expression");
}

#[test]
fn a_choice_is_read_as_leniently_as_in_a_request() {
    let at = Pointer::root().key("dateOrder");
    assert_eq!(choice("DMY", &at), Ok(DateOrder::Dmy));
    let refusal = choice::<DateOrder>("day first", &at).unwrap_err();
    assert_eq!(refusal.details[0].path, at);
    assert!(refusal.details[0].message.contains("\"dmy\""), "{refusal}");
}
