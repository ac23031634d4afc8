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

    fn below(&self, part: &'root Value) -> Self {
        Self { root: self.root, parts: Vec::new(), nullable: false }.and(part)
    }

    fn and(mut self, part: &'root Value) -> Self {
        self.parts.push(part);
        self.nullable |= names(&part["type"]).contains(&"null");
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
        self.parts.iter().flat_map(|part| names(&part[keyword])).collect()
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
        untagged.flatten().map(|shape| self.below(shape)).collect()
    }

    pub(super) fn items(&self) -> Self {
        self.below(self.get("items").unwrap_or(&Value::Bool(true)))
    }

    pub(super) fn fields(&self) -> Vec<(&'root str, Self)> {
        let fields = self.parts.iter().filter_map(|part| part["properties"].as_object()).flatten();
        fields.map(|(name, field)| (name.as_str(), self.below(field))).collect()
    }

    pub(super) fn variants(&self) -> Option<Variants<'root>> {
        let schemas = self.get("oneOf")?.as_array()?;
        let (tag, _) =
            schemas.first()?["properties"].as_object()?.iter().find(|(_, field)| field["const"].is_string())?;
        let names = schemas.iter().filter_map(|variant| variant["properties"][tag]["const"].as_str()).collect();
        Some(Variants { tag, names, schemas })
    }

    /// This schema together with that of one variant.
    pub(super) fn with_variant(&self, variants: &Variants<'root>, index: usize) -> Self {
        variants.schemas.get(index).map_or_else(|| self.clone(), |variant| self.clone().and(variant))
    }

    /// The least value that deserialises as this type.
    pub(super) fn stand_in(&self) -> Value {
        if let Some(value) = self.get("const").or_else(|| self.get("enum")?.get(0)) {
            return value.clone();
        }
        if let Some(first) = self.alternatives().first() {
            return first.stand_in();
        }
        match self.json_type() {
            Some("string") => "".into(),
            Some("boolean") => false.into(),
            Some("number" | "integer") => self.get("minimum").cloned().unwrap_or(0.into()),
            Some("array") => Value::Array(Vec::new()),
            Some("object") => {
                let whole = self.variants().map_or_else(|| self.clone(), |variants| self.with_variant(&variants, 0));
                let required = whole.list("required");
                let fields = whole.fields().into_iter().filter(|(name, _)| required.contains(name));
                fields.map(|(name, field)| (name.to_owned(), field.stand_in())).collect::<Map<_, _>>().into()
            }
            _ => Value::Null,
        }
    }

    /// What it asks for, in words.
    pub(super) fn expectation(&self) -> String {
        let alternatives: Vec<String> = self.alternatives().iter().map(Self::expectation).collect();
        if !alternatives.is_empty() {
            return alternatives.join(" or ");
        }
        let choices: Vec<String> = self.list("enum").iter().map(|choice| format!("{choice:?}")).collect();
        if !choices.is_empty() {
            return format!("one of {}", choices.join(", "));
        }
        match self.json_type() {
            Some("string") => "a string".to_owned(),
            Some("boolean") => "true or false".to_owned(),
            Some("array") => format!("a list, each item {}", self.items().expectation()),
            Some("object") if self.get("additionalProperties").is_some() => "an object".to_owned(),
            Some("object") => {
                let keys = match (self.variants(), self.list("required")) {
                    (Some(variants), _) => vec![variants.tag],
                    (None, required) if required.is_empty() => self.fields().iter().map(|(name, _)| *name).collect(),
                    (None, required) => required,
                };
                format!("an object with {}", keys.iter().map(|key| format!("{key:?}")).collect::<Vec<_>>().join(", "))
            }
            Some(number) => {
                let kind = if number == "integer" { "a whole number" } else { "a number" };
                let unit = self.text("x-unit").filter(|unit| *unit != "percent");
                let range = self.number("minimum").zip(self.number("maximum"));
                let unit = unit.map(|unit| format!(" of {unit}")).unwrap_or_default();
                format!("{kind}{unit}{}", range.map(|(low, high)| format!(" from {low} to {high}")).unwrap_or_default())
            }
            None => "any JSON".to_owned(),
        }
    }
}

/// A keyword's strings, whether it holds one or a list.
fn names(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(items) => items.iter().filter_map(Value::as_str).collect(),
        other => other.as_str().into_iter().collect(),
    }
}
