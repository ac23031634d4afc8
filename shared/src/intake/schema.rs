//! Reads the JSON Schema that schemars derives for our types. It is no general schema reader.
//!
//! Our own keywords: `x-unknown-keys` (`warn` or `refuse`, for all below), `x-aliases` (other names of a
//! field), `x-unit` (of a number), `x-default-tag` (the variant of an object that names none) and `x-or-file`
//! (fields that are required unless a file stands for them).

use serde_json::{Map, Value};

/// A schema, with all that it refers to.
#[derive(Clone)]
pub(super) struct Schema<'root> {
    root: &'root Value,
    parts: Vec<&'root Value>,
    pub(super) nullable: bool,
}

/// One field of an object.
pub(super) struct Property<'root> {
    pub(super) name: &'root str,
    pub(super) schema: Schema<'root>,
}

/// The variants of a tagged enum.
pub(super) struct Variants<'root> {
    pub(super) tag: &'root str,
    pub(super) names: Vec<&'root str>,
    schemas: &'root [Value],
}

impl<'root> Schema<'root> {
    pub(super) fn new(root: &'root Value) -> Self {
        Self { root, parts: Vec::new(), nullable: false }.and(root)
    }

    /// Another schema of the same document, such as a field's.
    fn subschema(&self, part: &'root Value) -> Self {
        Self { root: self.root, parts: Vec::new(), nullable: false }.and(part)
    }

    /// Adds a part, and the parts that it refers to.
    fn and(mut self, part: &'root Value) -> Self {
        self.parts.push(part);
        self.nullable |= strings(&part["type"]).contains(&"null");
        if let Some(target) = part["$ref"].as_str().and_then(|path| self.root.pointer(path.trim_start_matches('#'))) {
            return self.and(target);
        }
        match part["anyOf"].as_array().map(Vec::as_slice) {
            Some([some, none]) if none["type"] == "null" => Self { nullable: true, ..self }.and(some),
            _ => self,
        }
    }

    pub(super) fn get(&self, keyword: &str) -> Option<&'root Value> {
        self.parts.iter().find_map(|part| part.get(keyword))
    }

    pub(super) fn text(&self, keyword: &str) -> Option<&'root str> {
        self.get(keyword)?.as_str()
    }

    pub(super) fn number(&self, keyword: &str) -> Option<f64> {
        self.get(keyword)?.as_f64()
    }

    pub(super) fn list(&self, keyword: &str) -> Vec<&'root str> {
        self.parts.iter().flat_map(|part| strings(&part[keyword])).collect()
    }

    /// The JSON type that it asks for, if any.
    pub(super) fn json_type(&self) -> Option<&'root str> {
        let tagged = self.get("oneOf").map(|_| "object");
        self.list("type").into_iter().find(|name| *name != "null").or(tagged)
    }

    /// The shapes of an untagged enum.
    pub(super) fn alternatives(&self) -> Vec<Self> {
        let lists = self.parts.iter().filter_map(|part| part["anyOf"].as_array());
        let untagged = lists.filter(|list| list.iter().all(|shape| shape["type"] != "null"));
        untagged.flatten().map(|shape| self.subschema(shape)).collect()
    }

    pub(super) fn items(&self) -> Self {
        self.subschema(self.get("items").unwrap_or(&Value::Bool(true)))
    }

    pub(super) fn properties(&self) -> Vec<Property<'root>> {
        let fields = self.parts.iter().filter_map(|part| part["properties"].as_object()).flatten();
        fields.map(|(name, field)| Property { name, schema: self.subschema(field) }).collect()
    }

    pub(super) fn variants(&self) -> Option<Variants<'root>> {
        let schemas = self.get("oneOf")?.as_array()?;
        let first_variant = schemas.first()?["properties"].as_object()?;
        let (tag, _) = first_variant.iter().find(|(_, field)| field["const"].is_string())?;
        let names = schemas.iter().filter_map(|variant| variant["properties"][tag]["const"].as_str()).collect();
        Some(Variants { tag, names, schemas })
    }

    /// This schema together with that of one variant.
    pub(super) fn with_variant(&self, variants: &Variants<'root>, index: usize) -> Self {
        self.clone().and(&variants.schemas[index])
    }

    /// The least value that deserialises as this type.
    pub(super) fn placeholder(&self) -> Value {
        if let Some(value) = self.get("const").or_else(|| self.get("enum")?.get(0)) {
            return value.clone();
        }
        if let Some(first) = self.alternatives().first() {
            return first.placeholder();
        }
        match self.json_type() {
            Some("string") => "".into(),
            Some("boolean") => false.into(),
            Some("number" | "integer") => self.get("minimum").cloned().unwrap_or(0.into()),
            Some("array") => Value::Array(Vec::new()),
            Some("object") => self.placeholder_object().into(),
            _ => Value::Null,
        }
    }

    fn placeholder_object(&self) -> Map<String, Value> {
        let whole = match self.variants() {
            Some(variants) => self.with_variant(&variants, 0),
            None => self.clone(),
        };
        let required = whole.list("required");
        let properties = whole.properties().into_iter().filter(|property| required.contains(&property.name));
        properties.map(|property| (property.name.to_owned(), property.schema.placeholder())).collect()
    }

    /// What it asks for, in words.
    pub(super) fn expectation(&self) -> String {
        let alternatives: Vec<String> = self.alternatives().iter().map(Self::expectation).collect();
        if !alternatives.is_empty() {
            return alternatives.join(" or ");
        }
        let choices = self.list("enum");
        if !choices.is_empty() {
            return format!("one of {}", quoted_list(&choices));
        }
        match self.json_type() {
            Some("string") => "a string".to_owned(),
            Some("boolean") => "true or false".to_owned(),
            Some("array") => format!("a list, each item {}", self.items().expectation()),
            Some("object") if self.get("additionalProperties").is_some() => "an object".to_owned(),
            Some("object") => format!("an object with {}", quoted_list(&self.main_keys())),
            Some("integer") => self.with_unit_and_range("a whole number"),
            Some(_) => self.with_unit_and_range("a number"),
            None => "any JSON".to_owned(),
        }
    }

    /// The keys that say most about an object: its tag, or else those that it needs, or else all.
    fn main_keys(&self) -> Vec<&'root str> {
        if let Some(variants) = self.variants() {
            return vec![variants.tag];
        }
        let required = self.list("required");
        if required.is_empty() { self.properties().iter().map(|property| property.name).collect() } else { required }
    }

    fn with_unit_and_range(&self, number: &str) -> String {
        let mut words = number.to_owned();
        if let Some(unit) = self.text("x-unit").filter(|unit| *unit != "percent") {
            words += &format!(" of {unit}");
        }
        if let (Some(low), Some(high)) = (self.number("minimum"), self.number("maximum")) {
            words += &format!(" from {low} to {high}");
        }
        words
    }
}

fn quoted_list(names: &[&str]) -> String {
    names.iter().map(|name| format!("{name:?}")).collect::<Vec<_>>().join(", ")
}

/// A keyword's strings, whether it holds one or a list.
fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(items) => items.iter().filter_map(Value::as_str).collect(),
        other => other.as_str().into_iter().collect(),
    }
}
