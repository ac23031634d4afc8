//! The tools' names, and the list of them that a client gets.

use clap::ValueEnum;
use rmcp::model::Tool;
use serde_json::{Value, json};
use shared::schema;
use shared::suggest::one_of;

use crate::agents::Agent;

/// Flat, and written out, since clients drop or mangle a schema with references, unions or over 4 KB. Each word in
/// capitals stands for a list that `in_full` fills in. A tool's `brief` is for `shorten`.
const TEMPLATE: &str = include_str!("tools.json");

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum ToolName {
    Dialog,
    Wait,
    Patch,
    Cancel,
    Window,
    Approve,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum WindowAction {
    Show,
    Write,
    Wait,
    Read,
    Summary,
    Code,
    Reload,
    Close,
    List,
}

/// Reads a tool's or an action's name. The error says which names there are.
pub(super) fn parse_name<T: ValueEnum>(name: &str) -> Result<T, String> {
    T::from_str(name, false).map_err(|_| {
        let names = names::<T>();
        one_of(name, &names.iter().map(String::as_str).collect::<Vec<_>>())
    })
}

fn names<T: ValueEnum>() -> Vec<String> {
    T::value_variants().iter().filter_map(T::to_possible_value).map(|value| value.get_name().to_owned()).collect()
}

/// `client` is None for one that we do not know.
pub(super) fn list(client: Option<Agent>) -> serde_json::Result<Vec<Tool>> {
    let mut tools = in_full()?;
    tools.retain(|tool| tool["name"] != "approve" || client.is_none_or(|agent| agent == Agent::Claude));
    if !client.is_some_and(|agent| agent.profile().loads_tools_on_demand()) {
        tools.iter_mut().for_each(shorten);
    }
    serde_json::from_value(tools.into())
}

/// For a client that sends every tool with every request to its model. The skill has what is left out.
fn shorten(tool: &mut Value) {
    let brief = tool["brief"].take();
    tool["description"] = brief["description"].clone();
    let schema = &mut tool["inputSchema"];
    let kept = brief["properties"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let bare = |name: &str| {
        let mut property = schema["properties"][name].as_object().cloned().unwrap_or_default();
        property.retain(|key, _| ["type", "enum", "items"].contains(&key.as_str()));
        if let Some(items) = property.get_mut("items") {
            *items = json!({"type": items["type"]});
        }
        (name.to_owned(), Value::Object(property))
    };
    schema["properties"] = kept.map(bare).collect();
}

fn in_full() -> serde_json::Result<Vec<Value>> {
    let mut dialog_types = schema::dialog_types();
    // An agent's own permission prompts come through `approve`. A model has no use for the type.
    dialog_types.retain(|name| name != "permission");
    let field_types = schema::field_types();
    let mut node_kinds = schema::node_kinds();
    // The description of `content` refers to the field types as a whole.
    node_kinds.retain(|kind| !field_types.contains(kind));

    let filled = TEMPLATE
        .replace(r#""DIALOG_TYPES""#, &json!(dialog_types).to_string())
        .replace(r#""CHART_TYPES""#, &json!(schema::chart_types()).to_string())
        .replace(r#""WINDOW_ACTIONS""#, &json!(names::<WindowAction>()).to_string())
        .replace("FIELD_TYPES", &field_types.join(", "));
    let filled = complete_sentence(&filled, "OTHER_TYPES", &dialog_types);
    serde_json::from_str(&complete_sentence(&filled, "OTHER_KINDS", &node_kinds))
}

/// Replaces `placeholder`, which ends a sentence about some kinds and their keys, with the kinds that it leaves out.
fn complete_sentence(text: &str, placeholder: &str, kinds: &[String]) -> String {
    let Some((before, after)) = text.split_once(&format!(" {placeholder}")) else { return text.to_owned() };
    let sentence = before.rsplit(". ").next().unwrap_or(before);
    let mentioned = words_outside_brackets(sentence);
    let missing: Vec<&str> = kinds.iter().filter(|kind| !mentioned.contains(kind)).map(String::as_str).collect();
    if missing.is_empty() {
        format!("{before}{after}")
    } else {
        format!("{before}; also {}{after}", missing.join(", "))
    }
}

/// A kind's keys are in brackets, and a key may have the name of another kind.
fn words_outside_brackets(sentence: &str) -> Vec<String> {
    let mut outside = String::new();
    let mut depth = 0;
    for letter in sentence.chars() {
        match letter {
            '(' | '{' => depth += 1,
            ')' | '}' => depth -= 1,
            _ if depth == 0 => outside.push(letter),
            _ => {}
        }
    }
    outside.split(|letter: char| !letter.is_alphanumeric()).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_listed_tools_are_those_that_can_be_called() {
        let listed: Vec<String> = list(None).unwrap().iter().map(|tool| tool.name.to_string()).collect();
        assert_eq!(listed, names::<ToolName>());
    }

    #[test]
    fn the_dialog_tool_names_every_kind_in_the_schema() {
        let tools = json!(list(Some(Agent::Claude)).unwrap());
        let properties = &tools[0]["inputSchema"]["properties"];
        let words_of = |property: &str| words_outside_brackets(properties[property]["description"].as_str().unwrap());

        let mut dialog_types = schema::dialog_types();
        dialog_types.retain(|name| name != "permission");
        assert_eq!(properties["type"]["enum"], json!(dialog_types));
        assert_eq!(properties["chartType"]["enum"], json!(schema::chart_types()));
        for name in schema::field_types() {
            assert!(words_of("fields").contains(&name), "{name}");
        }
        for kind in schema::node_kinds() {
            assert!(words_of("content").contains(&kind) || words_of("fields").contains(&kind), "{kind}");
        }
        for placeholder_end in ["_TYPES", "_KINDS", "_ACTIONS"] {
            assert!(!tools.to_string().contains(placeholder_end), "{tools}");
        }
    }

    #[test]
    fn a_kind_that_a_sentence_leaves_out_is_added() {
        let text = "A map. text {value}; kv {items: [{key}]} OTHER. Next.";
        let kinds = ["text", "kv", "items", "map"].map(str::to_owned);
        let completed = "A map. text {value}; kv {items: [{key}]}; also items, map. Next.";
        assert_eq!(complete_sentence(text, "OTHER", &kinds), completed);
        assert_eq!(complete_sentence(text, "OTHER", &kinds[..2]), "A map. text {value}; kv {items: [{key}]}. Next.");
    }
}
