//! What must hold for every kind of node. The kinds come from the schema, so a new one is tested too.

use std::collections::BTreeMap;

use shared::dialog::Request;
use shared::examples::EXAMPLES;
use shared::{intake, schema};

use crate::support::*;

/// The keys whose text is never shown, or has a form of its own.
const NOT_PROSE: [&str; 8] = ["kind", "id", "default", "pattern", "language", "src", "patch", "accept"];

/// The first example of each kind. A form's fields count, as the nodes that they stand for.
fn example_nodes() -> BTreeMap<String, Value> {
    let mut found = BTreeMap::new();
    for (_, json) in EXAMPLES {
        collect(&serde_json::from_str(json).unwrap(), &mut found);
    }
    for kind in schema::node_kinds() {
        assert!(found.contains_key(&kind), "shared/examples/ has no node of the kind {kind}");
    }
    found
}

fn collect(parent: &Value, found: &mut BTreeMap<String, Value>) {
    let items = |key: &str| parent[key].as_array().cloned().unwrap_or_default();
    for node in [items("content"), items("children")].concat() {
        found.entry(node["kind"].as_str().unwrap().to_owned()).or_insert(node.clone());
        collect(&node, found);
    }
    for mut field in items("fields") {
        let kind = field.as_object_mut().unwrap().remove("type").filter(|kind| kind != "text");
        field["kind"] = kind.unwrap_or(json!("input"));
        found.entry(field["kind"].as_str().unwrap().to_owned()).or_insert(field);
    }
}

fn approval_of(nodes: &[&Value]) -> Option<Request> {
    let request = json!({"type": "approval", "content": nodes});
    intake::request(request.to_string().as_bytes()).ok().map(|intake| intake.request)
}

/// The pointer of each text in `value` that may be shown.
fn texts_in(value: &Value, at: &str) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::String(_) => return vec![at.to_owned()],
        Value::Array(items) => items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect(),
        Value::Object(fields) => fields.iter().map(|(key, field)| (key.clone(), field)).collect(),
        _ => Vec::new(),
    };
    let shown = children.into_iter().filter(|(key, _)| !NOT_PROSE.contains(&key.as_str()));
    shown.flat_map(|(key, child)| texts_in(child, &format!("{at}/{key}"))).collect()
}

/// `node`, with `suffix` after each text that can take it.
fn with_suffix(mut node: Value, suffix: &str) -> Value {
    for at in texts_in(&node, "") {
        let mut changed = node.clone();
        let text = changed.pointer_mut(&at).unwrap();
        *text = format!("{}{suffix}", text.as_str().unwrap()).into();
        if approval_of(&[&changed]).is_some() {
            node = changed;
        }
    }
    node
}

#[test]
fn every_file_in_the_examples_folder_is_listed() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/examples")).unwrap();
    for file in folder {
        let name = file.unwrap().path().file_stem().unwrap().to_string_lossy().into_owned();
        assert!(EXAMPLES.iter().any(|(listed, _)| *listed == name), "add {name} to shared/src/examples.rs");
    }
}

#[test]
fn a_node_that_holds_a_value_needs_an_id_of_its_own_and_goes_in_a_form() {
    let mut fields = 0;
    for (kind, node) in example_nodes() {
        if approval_of(&[&node])
            .unwrap()
            .screen(Default::default())
            .widgets
            .iter()
            .all(|widget| widget.field().is_none())
        {
            continue;
        }
        fields += 1;
        assert!(approval_of(&[&node, &node]).is_none(), "`Node::check` does not register the id of a {kind}");
        let field_type = if kind == "input" { "text".to_owned() } else { kind };
        assert!(schema::field_types().contains(&field_type), "`FormField` lacks {field_type}");
    }
    assert_eq!(fields, schema::field_types().len());
}

#[test]
fn no_node_shows_markup_or_a_hidden_character_in_an_approval() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    for (kind, example) in example_nodes() {
        let node = with_suffix(example.clone(), "<img id=injected>\u{202e}x");
        let running = browser.ask(&machine, &json!({"type": "approval", "title": kind, "content": [node]}));
        let shown = browser.each(".content", "element.textContent").to_string();
        assert!(!shown.contains('\u{202e}'), "the view of a {kind} does not pass its text through `Wording`: {shown}");
        assert!(!browser.has("#injected"), "{kind}");
        if node != example {
            browser.see(".alert", "invisible characters");
        }
        machine.json(&["cancel", &running.id()]);
    }
}
