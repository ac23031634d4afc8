//! The JSON Schema of what callers send and get, for their own tools.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use crate::answer::Answer;
use crate::dialog::Request;
use crate::dialog::form::FormField;
use crate::live::Show;
use crate::node::{ChartType, Node};
use crate::problem::{Refusal, quote};
use crate::suggest::one_of;

const DEFINITIONS: &str = "#/$defs/";

/// The schema of any request; or by name, of one dialog type, an `answer`, an `error` or a live `window`.
pub fn named(name: Option<&str>) -> Result<Value, Refusal> {
    match name {
        None => Ok(published::<Request>()),
        Some("answer") => Ok(published::<Answer>()),
        Some("error") => Ok(published::<Refusal>()),
        Some("window") => Ok(published::<Show>()),
        Some(name) => of_dialog_type(name),
    }
}

/// Each `type` that a request may have.
pub fn dialog_types() -> Vec<String> {
    variant_names::<Request>("type")
}

/// Each `kind` that a node may have.
pub fn node_kinds() -> Vec<String> {
    variant_names::<Node>("kind")
}

/// Each `type` that a form's field may have.
pub fn field_types() -> Vec<String> {
    variant_names::<FormField>("type")
}

/// Each `chartType`.
pub fn chart_types() -> Vec<String> {
    let schema = schemars::schema_for!(ChartType).to_value();
    list(&schema["enum"]).iter().filter_map(Value::as_str).map(str::to_owned).collect()
}

fn variant_names<T: JsonSchema>(tag: &str) -> Vec<String> {
    let schema = schemars::schema_for!(T).to_value();
    list(&schema["oneOf"]).iter().filter_map(|variant| name_of(variant, tag).as_str()).map(str::to_owned).collect()
}

fn name_of<'schema>(variant: &'schema Value, tag: &str) -> &'schema Value {
    &variant["properties"][tag]["const"]
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The request's schema with one variant, and only the definitions that this needs.
fn of_dialog_type(name: &str) -> Result<Value, Refusal> {
    let mut schema = published::<Request>();
    let Some(variant) = list(&schema["oneOf"]).iter().find(|variant| name_of(variant, "type") == name) else {
        let types = dialog_types();
        let names: Vec<&str> = types.iter().map(String::as_str).chain(["answer", "error", "window"]).collect();
        return Err(Refusal::new("Unknown type", format!("{} is not known; {}", quote(name), one_of(name, &names))));
    };
    schema["oneOf"] = json!([variant]);
    let all = schema["$defs"].take();
    let mut used = Map::new();
    copy_definitions(&schema, &all, &mut used);
    schema["$defs"] = used.into();
    Ok(schema)
}

/// The `components.schemas` of an OpenAPI document: `Request`, `Answer`, `Refusal`, `Show`, and all that they use.
pub fn components() -> Value {
    let settings =
        SchemaSettings::draft2020_12().with(|settings| settings.definitions_path = "/components/schemas".into());
    let mut generator = settings.into_generator();
    generator.subschema_for::<(Request, Answer, Refusal, Show)>();
    let mut schemas = generator.take_definitions(true).into();
    add_standard_keywords(&mut schemas);
    schemas
}

fn published<T: JsonSchema>() -> Value {
    let mut schema = schemars::schema_for!(T).to_value();
    add_standard_keywords(&mut schema);
    schema
}

/// Copies from `all` to `used` the definitions that `value` leads to.
fn copy_definitions(value: &Value, all: &Value, used: &mut Map<String, Value>) {
    match value {
        Value::String(text) => {
            if let Some(name) = text.strip_prefix(DEFINITIONS).filter(|name| !used.contains_key(*name)) {
                used.insert(name.to_owned(), all[name].clone());
                copy_definitions(&all[name], all, used);
            }
        }
        Value::Array(items) => {
            for item in items {
                copy_definitions(item, all, used);
            }
        }
        Value::Object(fields) => {
            for field in fields.values() {
                copy_definitions(field, all, used);
            }
        }
        _ => {}
    }
}

/// Says in standard keywords what intake allows beyond the types, so that any validator takes what we take.
fn add_standard_keywords(schema: &mut Value) {
    allow_default_tag(schema);
    allow_aliases(schema);
    allow_chart_points(schema);
    if let Value::Array(items) = schema {
        for item in items {
            add_standard_keywords(item);
        }
    } else if let Value::Object(fields) = schema {
        for field in fields.values_mut() {
            add_standard_keywords(field);
        }
    }
}

/// The default variant needs no `type`.
fn allow_default_tag(schema: &mut Value) {
    if let Some(default) = schema.get("x-default-tag").cloned()
        && let Some(variants) = schema["oneOf"].as_array_mut()
        && let Some(variant) = variants.iter_mut().find(|variant| *name_of(variant, "type") == default)
    {
        make_optional(variant, "type");
    }
}

/// A field with other names need not be given under its own.
fn allow_aliases(schema: &mut Value) {
    let Some(Value::Object(fields)) = schema.get("properties") else { return };
    let with_aliases: Vec<String> =
        fields.iter().filter(|(_, field)| field.get("x-aliases").is_some()).map(|(name, _)| name.clone()).collect();
    for name in with_aliases {
        make_optional(schema, &name);
    }
}

/// A dataset may hold `{x, y}` points. A chart needs no labels if its points bring their own, or it counts its values.
fn allow_chart_points(schema: &mut Value) {
    if schema.pointer("/properties/datasets").is_some() {
        make_optional(schema, "labels");
    }
    if let Some(value) = schema.pointer_mut("/properties/data/items").filter(|value| value["format"] == "double") {
        let fields = json!({"x": {"type": ["number", "string"]}, "y": value});
        *value = json!({"anyOf": [value, {"type": "object", "properties": fields, "required": ["x"]}]});
    }
}

fn make_optional(schema: &mut Value, name: &str) {
    if let Some(Value::Array(required)) = schema.get_mut("required") {
        required.retain(|required_name| required_name != name);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_names_are_those_that_a_caller_writes() {
        for (names, example) in
            [(dialog_types(), "confirm"), (node_kinds(), "kv"), (field_types(), "textarea"), (chart_types(), "pie")]
        {
            assert!(names.iter().any(|name| name == example), "{names:?}");
        }
        assert!(!chart_types().contains(&"unnamed".to_owned()));
    }
}
