//! Makes a value conform to its schema: corrects what has one meaning, and reports the rest.
//!
//! The value always leaves here able to deserialise, since what cannot be corrected is replaced by a placeholder.

use serde_json::{Map, Value};

use super::schema::{Property, Schema};
use super::{coerce, json, secret, spelled, stray_text};
use crate::limits;
use crate::problem::{Pointer, Problem, quote};
use crate::real::parse_number;
use crate::suggest::{fold, one_of};

#[derive(Default)]
pub(super) struct Findings {
    pub(super) problems: Vec<Problem>,
    pub(super) warnings: Vec<Problem>,
    /// Where placeholders are. Nothing that a later check says of these places is true of the request.
    pub(super) replaced: Vec<Pointer>,
    /// Where a `type` or a `kind` is missing.
    pub(super) missing_tags: Vec<Pointer>,
    values_seen: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum UnknownKeys {
    Warn,
    Refuse,
}

/// A value cannot be made to conform.
#[derive(PartialEq)]
enum Mismatch {
    Unreported,
    /// A problem that says more than the schema's expectation has been listed already.
    Reported,
}

/// Conforms `value`, which stands at `at`. The findings start with the `warnings` that there are so far.
pub(super) fn conform(value: &mut Value, schema: &Value, at: &Pointer, warnings: Vec<Problem>) -> Findings {
    let mut findings = Findings { warnings, ..Findings::default() };
    findings.value(value, &Schema::new(schema), at, UnknownKeys::Warn);
    findings
}

impl Findings {
    fn warn(&mut self, at: &Pointer, message: String) {
        if self.warnings.len() <= limits::WARNINGS {
            self.warnings.push(Problem::new(at, message));
        }
    }

    fn refuse(&mut self, at: &Pointer, message: String) {
        if self.problems.len() <= limits::PROBLEMS {
            self.problems.push(Problem::new(at, message));
        }
    }

    fn replace(&mut self, value: &mut Value, schema: &Schema<'_>, at: &Pointer) {
        *value = schema.placeholder();
        if self.problems.len() <= limits::PROBLEMS {
            self.replaced.push(at.clone());
        }
    }

    fn value(&mut self, value: &mut Value, schema: &Schema<'_>, at: &Pointer, unknown: UnknownKeys) {
        // Strings that hold JSON are each within the limit, so their sum is counted here.
        self.values_seen += 1;
        if self.values_seen == limits::JSON_VALUES + 1 {
            self.refuse(at, format!("the request holds more than {} JSON values; send less", limits::JSON_VALUES));
        }
        if self.values_seen > limits::JSON_VALUES {
            *value = schema.placeholder();
            return;
        }
        if value.is_null() && schema.nullable {
            return;
        }
        let alternatives = schema.alternatives();
        let fitting = alternatives.iter().find(|shape| fits(value, shape));
        let shape = fitting.or(alternatives.first()).unwrap_or(schema);
        let outcome = match shape.json_type() {
            None => {
                spelled::resolve_all(value);
                Ok(())
            }
            Some("string") => self.text(value, shape, at),
            Some("boolean") => self.flag(value, at),
            Some("array") => self.list(value, shape, at, unknown),
            Some("object") => self.object(value, shape, at, unknown),
            Some(_) => self.number(value, shape, at),
        };
        if let Err(mismatch) = outcome {
            if mismatch == Mismatch::Unreported {
                self.refuse(at, format!("must be {}, not {}", schema.expectation(), json::describe(value)));
            }
            self.replace(value, schema, at);
        }
    }

    fn text(&mut self, value: &mut Value, schema: &Schema<'_>, at: &Pointer) -> Result<(), Mismatch> {
        let choices = schema.list("enum");
        if !choices.is_empty() {
            let index = self.choice(value, &choices, at)?;
            *value = choices[index].into();
        } else if !value.is_string() {
            let text = if value.is_null() { String::new() } else { coerce::text(value).ok_or(Mismatch::Unreported)? };
            self.warn(at, format!("{} was read as the text {}", json::describe(value), quote(&text)));
            *value = text.into();
        }
        if *value == "" && schema.get("minLength").is_some() {
            self.refuse(at, "must not be empty".to_owned());
        }
        Ok(())
    }

    fn choice(&mut self, value: &Value, choices: &[&str], at: &Pointer) -> Result<usize, Mismatch> {
        let given = value.as_str().unwrap_or_default();
        let Some(index) = coerce::name(given, choices) else {
            self.refuse(at, format!("{} is not known; {}", json::describe(value), one_of(given, choices)));
            return Err(Mismatch::Reported);
        };
        if choices[index] != given {
            self.warn(at, format!("{} was read as {}", quote(given), quote(choices[index])));
        }
        Ok(index)
    }

    fn flag(&mut self, value: &mut Value, at: &Pointer) -> Result<(), Mismatch> {
        let flag = coerce::flag(value).ok_or(Mismatch::Unreported)?;
        if !value.is_boolean() {
            self.warn(at, format!("{} was read as {flag}", json::describe(value)));
            *value = flag.into();
        }
        Ok(())
    }

    fn number(&mut self, value: &mut Value, schema: &Schema<'_>, at: &Pointer) -> Result<(), Mismatch> {
        let number = match value.as_str() {
            Some(text) => coerce::number(text, schema.text("x-unit")),
            None => spelled::spelling(value).and_then(|text| parse_number(&text)),
        };
        let number = number.ok_or(Mismatch::Unreported)?;
        let real = number.as_f64().unwrap_or_default();
        let in_range = schema.number("minimum").is_none_or(|low| real >= low)
            && schema.number("maximum").is_none_or(|high| real <= high);
        if !in_range || (schema.json_type() == Some("integer") && number.is_f64()) {
            return Err(Mismatch::Unreported);
        }
        if value.is_string() {
            self.warn(at, format!("{} was read as the number {number}", json::describe(value)));
        }
        *value = number.into();
        Ok(())
    }

    fn unquote(&mut self, value: &mut Value, bracket: char, at: &Pointer) -> Result<(), Mismatch> {
        coerce::unquote(value, bracket, at, &mut self.warnings).map_err(|problem| {
            self.refuse(&problem.path, problem.message);
            Mismatch::Reported
        })
    }

    fn list(
        &mut self,
        value: &mut Value,
        schema: &Schema<'_>,
        at: &Pointer,
        unknown: UnknownKeys,
    ) -> Result<(), Mismatch> {
        self.unquote(value, '[', at)?;
        let items = value.as_array_mut().ok_or(Mismatch::Unreported)?;
        let item_schema = schema.items();
        if items.is_empty() && schema.get("minItems").is_some() {
            self.refuse(at, format!("must not be empty; give at least one item, {}", item_schema.expectation()));
        }
        if let Some(most) = schema.number("maxItems").filter(|most| items.len() as f64 > *most) {
            self.refuse(at, format!("has {} items, and takes at most {most}; send fewer", items.len()));
            items.truncate(most as usize);
        }
        for (index, item) in items.iter_mut().enumerate() {
            self.value(item, &item_schema, &at.index(index), unknown);
        }
        Ok(())
    }

    fn object(
        &mut self,
        value: &mut Value,
        schema: &Schema<'_>,
        at: &Pointer,
        unknown: UnknownKeys,
    ) -> Result<(), Mismatch> {
        self.unquote(value, '{', at)?;
        if !spelled::is_object(value) {
            return Err(Mismatch::Unreported);
        }
        if schema.get("additionalProperties") == Some(&Value::Bool(true)) {
            spelled::resolve_all(value);
            return Ok(());
        }
        let given = value.as_object_mut().ok_or(Mismatch::Unreported)?;
        let schema = self.variant(given, schema, at)?;
        let unknown = match schema.text("x-unknown-keys") {
            Some("refuse") => UnknownKeys::Refuse,
            Some(_) => UnknownKeys::Warn,
            None => unknown,
        };
        *given = self.fields(std::mem::take(given), &schema, at, unknown);
        Ok(())
    }

    /// An object's fields under their proper names, with a placeholder for each required one that is missing.
    fn fields(
        &mut self,
        given: Map<String, Value>,
        schema: &Schema<'_>,
        at: &Pointer,
        unknown: UnknownKeys,
    ) -> Map<String, Value> {
        let properties = schema.properties();
        let names: Vec<&str> = properties.iter().map(|property| property.name).collect();
        let mut required = schema.list("required");
        if !names_a_file(&given) {
            required.extend(schema.list("x-or-file"));
        }
        let mut kept = Map::new();
        let mut strays = Vec::new();
        for (key, mut field) in given {
            let at = at.key(&key);
            let Some(Property { name, schema }) = self.property(&key, &properties, &names, &at) else {
                strays.push((key, field));
                continue;
            };
            let is_blank_number = field == "" && schema.json_type() == Some("number");
            if field.is_null() || is_blank_number {
                if !required.contains(name) {
                    self.warn(&at, format!("is {}, and was left out", json::describe(&field)));
                }
                continue;
            }
            self.value(&mut field, schema, &at, unknown);
            if kept.get(*name).is_some_and(|first| *first != field) {
                self.refuse(&at, format!("means {}, which is given too with another value; keep one", quote(name)));
            }
            kept.insert((*name).to_owned(), field);
        }
        for (key, field) in strays {
            self.unknown_key(&key, &field, &names, &mut kept, &at.key(&key), unknown);
        }
        for Property { name, schema } in &properties {
            if required.contains(name) && !kept.contains_key(*name) {
                self.refuse(&at.key(name), format!("is required: {}", schema.expectation()));
                self.replace(kept.entry(*name).or_insert(Value::Null), schema, &at.key(name));
            }
        }
        kept
    }

    /// The property that a key means. Another spelling gets a warning, and a declared alias does not.
    fn property<'list, 'root>(
        &mut self,
        key: &str,
        properties: &'list [Property<'root>],
        names: &[&str],
        at: &Pointer,
    ) -> Option<&'list Property<'root>> {
        let Some(index) = coerce::name(key, names) else {
            return properties.iter().find(|property| property.schema.list("x-aliases").contains(&key));
        };
        if names[index] != key {
            self.warn(at, format!("was read as {}", quote(names[index])));
        }
        Some(&properties[index])
    }

    /// `kept` is the rest of its object. Finding a suggestion is costly, so none is made once the list is full.
    fn unknown_key(
        &mut self,
        key: &str,
        value: &Value,
        names: &[&str],
        kept: &mut Map<String, Value>,
        at: &Pointer,
        unknown: UnknownKeys,
    ) {
        if self.problems.len() > limits::PROBLEMS {
            return;
        }
        if unknown == UnknownKeys::Refuse {
            self.refuse(at, format!("is not a known key; {}", one_of(key, names)));
        } else if let Some(place) = stray_text::adopt(key, value, names, kept) {
            self.warn(at, format!("is not a known key, and its text is shown as {}", quote(place)));
        } else if stray_text::would_be_lost(key, value, names, kept) {
            self.refuse(
                at,
                format!("is not a known key, so the person would not see its text; {}", one_of(key, names)),
            );
        } else if self.warnings.len() <= limits::WARNINGS {
            self.warn(at, format!("is not a known key, and was ignored; {}", one_of(key, names)));
        }
    }

    /// For a form's field or a node, whose tag is under `key`. A form's field with none would be taken for plain text.
    fn correct_field_tag(&mut self, given: &mut Map<String, Value>, key: &str, at: &Pointer) -> Result<(), Mismatch> {
        let tag = given.get(key).and_then(Value::as_str).map(fold);
        if let Some(marker) = secret::marker(given).filter(|_| tag.as_deref() != Some(secret::KIND)) {
            if marker != key && !matches!(tag.as_deref(), None | Some("text" | "input" | "textarea")) {
                self.refuse(&at.key(&marker), format!("cannot make this a secret; give {} as \"secret\"", quote(key)));
                return Err(Mismatch::Reported);
            }
            self.warn(&at.key(&marker), format!("was read as {}: \"secret\"", quote(key)));
            given.shift_remove(&marker);
            given.insert(key.to_owned(), secret::KIND.into());
        } else if tag.is_none()
            && key == "type"
            && let Some(kind) = given.shift_remove("kind")
        {
            self.warn(&at.key("kind"), "was read as \"type\"".to_owned());
            given.insert(key.to_owned(), if kind == "input" { "text".into() } else { kind });
        }
        Ok(())
    }

    /// Corrects the tag of a tagged object, and gives the schema of that variant.
    fn variant<'root>(
        &mut self,
        given: &mut Map<String, Value>,
        schema: &Schema<'root>,
        at: &Pointer,
    ) -> Result<Schema<'root>, Mismatch> {
        let Some(variants) = schema.variants() else { return Ok(schema.clone()) };
        let tag = variants.tag;
        let key = given.keys().find(|key| coerce::name(key, &[tag]).is_some()).map_or(tag, String::as_str).to_owned();
        if variants.names.contains(&secret::KIND) {
            self.correct_field_tag(given, &key, at)?;
        }
        let named = given.get(&key).filter(|name| !name.is_null()).cloned();
        let Some(name) = named.or_else(|| schema.get("x-default-tag").cloned()) else {
            self.missing_tags.push(at.key(tag));
            self.refuse(&at.key(tag), format!("is required; {}", one_of("", &variants.names)));
            return Err(Mismatch::Reported);
        };
        let index = self.choice(&name, &variants.names, &at.key(&key))?;
        given.insert(key, variants.names[index].into());
        Ok(schema.with_variant(&variants, index))
    }
}

fn names_a_file(fields: &Map<String, Value>) -> bool {
    fields.iter().any(|(key, value)| coerce::name(key, &["file", "blob"]).is_some() && !value.is_null())
}

/// Whether a value is meant as this shape of an untagged enum. The first shape takes all that fits no other.
fn fits(value: &Value, shape: &Schema<'_>) -> bool {
    match shape.json_type() {
        Some("object") => spelled::is_object(value),
        Some("array") => {
            let is_quoted_list = value.as_str().is_some_and(|text| text.starts_with("[\"") || text.starts_with("['"));
            value.is_array() || is_quoted_list
        }
        Some("number" | "integer") => spelled::spelling(value).is_some(),
        _ => false,
    }
}
