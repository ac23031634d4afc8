//! The JSON Schema of what callers send and get, for their own tools.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use crate::answer::Answer;
use crate::dialog::Request;
use crate::dialog::live::Show;
use crate::intake::one_of;
use crate::problem::{Refusal, quote};

const DEFINITIONS: &str = "#/$defs/";

/// The schema of any request; or by name, of one dialog type, an `answer`, an `error` or a live `window`.
pub fn named(name: Option<&str>) -> Result<Value, Refusal> {
    let mut schema = match name {
        Some("answer") => return Ok(root::<Answer>()),
        Some("error") => return Ok(root::<Refusal>()),
        Some("window") => return Ok(root::<Show>()),
        _ => root::<Request>(),
    };
    let Some(name) = name else { return Ok(schema) };
    let mut types = schema["oneOf"].as_array().cloned().unwrap_or_default();
    let name_of = |variant: &Value| variant["properties"]["type"]["const"].as_str().unwrap_or_default().to_owned();
    let names: Vec<String> = types.iter().map(name_of).collect();
    types.retain(|variant| name_of(variant) == name);
    if types.is_empty() {
        let names: Vec<&str> = names.iter().map(String::as_str).chain(["answer", "error", "window"]).collect();
        return Err(Refusal::new("Unknown type", format!("{} is not known; {}", quote(name), one_of(name, &names))));
    }
    schema["oneOf"] = types.into();
    let (all, mut used) = (schema["$defs"].take(), Map::new());
    gather(&schema, &all, &mut used);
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
    spell_out(&mut schemas);
    schemas
}

fn root<T: JsonSchema>() -> Value {
    let mut schema = schemars::schema_for!(T).to_value();
    spell_out(&mut schema);
    schema
}

/// Copies the definitions that `value` leads to.
fn gather(value: &Value, all: &Value, used: &mut Map<String, Value>) {
    match value {
        Value::String(text) => {
            if let Some(name) = text.strip_prefix(DEFINITIONS).filter(|name| !used.contains_key(*name)) {
                used.insert(name.to_owned(), all[name].clone());
                gather(&all[name], all, used);
            }
        }
        Value::Array(items) => items.iter().for_each(|item| gather(item, all, used)),
        Value::Object(fields) => fields.values().for_each(|field| gather(field, all, used)),
        _ => {}
    }
}

/// Says in standard keywords what our own make optional, so that any validator takes what we take.
fn spell_out(schema: &mut Value) {
    fn make_optional(schema: &mut Value, name: &str) {
        if let Some(required) = schema.get_mut("required").and_then(Value::as_array_mut) {
            required.retain(|own| own != name);
        }
    }
    if let Some(default) = schema.get("x-default-tag").cloned() {
        let variants = schema["oneOf"].as_array_mut().into_iter().flatten();
        variants
            .filter(|variant| variant["properties"]["type"]["const"] == default)
            .for_each(|variant| make_optional(variant, "type"));
    }
    let fields = schema.get("properties").and_then(Value::as_object).into_iter().flatten();
    let aliased: Vec<String> =
        fields.filter(|(_, field)| field.get("x-aliases").is_some()).map(|(name, _)| name.clone()).collect();
    aliased.iter().for_each(|name| make_optional(schema, name));
    // A chart needs no labels if it counts its values, or if its points bring their own.
    if schema.pointer("/properties/datasets").is_some() {
        make_optional(schema, "labels");
    }
    if let Some(value) = schema.pointer_mut("/properties/data/items").filter(|value| value["format"] == "double") {
        let fields = json!({"x": {"type": ["number", "string"]}, "y": value});
        *value = json!({"anyOf": [value, {"type": "object", "properties": fields, "required": ["x"]}]});
    }
    match schema {
        Value::Array(items) => items.iter_mut().for_each(spell_out),
        Value::Object(fields) => fields.values_mut().for_each(spell_out),
        _ => {}
    }
}
