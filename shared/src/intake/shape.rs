//! Holds a value against its schema: mends what has one meaning, and reports the rest.
//!
//! The value always leaves here able to deserialise, since what cannot be mended is replaced by a stand-in.

use serde_json::{Map, Value};

use super::schema::Schema;
use super::{json, mend, one_of};
use crate::limits;
use crate::problem::{Pointer, Problem, quote};
use crate::real::parse_number;

#[derive(Default)]
pub(super) struct Report {
    pub(super) problems: Vec<Problem>,
    pub(super) warnings: Vec<Problem>,
    /// Where stand-ins are. Nothing that a later check says of these places is true of the request.
    pub(super) replaced: Vec<Pointer>,
    pub(super) missing: Vec<Pointer>,
    values: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum UnknownKeys {
    Warn,
    Refuse,
}

pub(super) fn conform(value: &mut Value, schema: &Value, warnings: Vec<Problem>) -> Report {
    let mut report = Report { warnings, ..Report::default() };
    report.value(value, &Schema::new(schema), &Pointer::root(), UnknownKeys::Warn);
    report
}

impl Report {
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
        *value = schema.stand_in();
        if self.problems.len() <= limits::PROBLEMS {
            self.replaced.push(at.clone());
        }
    }

    fn value(&mut self, value: &mut Value, schema: &Schema<'_>, at: &Pointer, unknown: UnknownKeys) {
        // Strings that hold JSON are each within the limit, so their sum is counted here.
        self.values += 1;
        if self.values == limits::JSON_VALUES + 1 {
            self.refuse(at, format!("the request holds more than {} JSON values; send less", limits::JSON_VALUES));
        }
        if self.values > limits::JSON_VALUES {
            return *value = schema.stand_in();
        }
        if value.is_null() && schema.nullable {
            return;
        }
        let alternatives = schema.alternatives();
        let fitting = alternatives.iter().find(|shape| fits(value, shape));
        let shape = fitting.or(alternatives.first()).unwrap_or(schema);
        let outcome = match shape.json_type() {
            None => {
                json::settle_numbers(value);
                Ok(())
            }
            Some("string") => self.text(value, shape, at),
            Some("boolean") => self.flag(value, at),
            Some("array") => self.list(value, shape, at, unknown),
            Some("object") => self.object(value, shape, at, unknown),
            Some(_) => self.number(value, shape, at),
        };
        if let Err(misfit) = outcome {
            if misfit == Misfit::Unexpected {
                self.refuse(at, format!("must be {}, not {}", schema.expectation(), json::describe(value)));
            }
            self.replace(value, schema, at);
        }
    }

    fn text(&mut self, value: &mut Value, schema: &Schema<'_>, at: &Pointer) -> Result<(), Misfit> {
        let choices = schema.list("enum");
        if !choices.is_empty() {
            let index = self.choice(value, &choices, at)?;
            *value = choices[index].into();
        } else if !value.is_string() {
            let text = if value.is_null() { String::new() } else { mend::text(value).ok_or(Misfit::Unexpected)? };
            self.warn(at, format!("{} was read as the text {}", json::describe(value), quote(&text)));
            *value = text.into();
        }
        if *value == "" && schema.get("minLength").is_some() {
            self.refuse(at, "must not be empty".to_owned());
        }
        Ok(())
    }

    fn choice(&mut self, value: &Value, choices: &[&str], at: &Pointer) -> Result<usize, Misfit> {
        let given = value.as_str().unwrap_or_default();
        let Some(index) = mend::name(given, choices) else {
            self.refuse(at, format!("{} is not known; {}", json::describe(value), one_of(given, choices)));
            return Err(Misfit::Reported);
        };
        if choices[index] != given {
            self.warn(at, format!("{} was read as {}", quote(given), quote(choices[index])));
        }
        Ok(index)
    }

    fn flag(&mut self, value: &mut Value, at: &Pointer) -> Result<(), Misfit> {
        let flag = mend::flag(value).ok_or(Misfit::Unexpected)?;
        if !value.is_boolean() {
            self.warn(at, format!("{} was read as {flag}", json::describe(value)));
            *value = flag.into();
        }
        Ok(())
    }

    fn number(&mut self, value: &mut Value, schema: &Schema<'_>, at: &Pointer) -> Result<(), Misfit> {
        let number = match value.as_str() {
            Some(text) => mend::number(text, schema.text("x-unit")),
            None => json::spelling(value).and_then(|text| parse_number(&text)),
        };
        let number = number.ok_or(Misfit::Unexpected)?;
        let real = number.as_f64().unwrap_or_default();
        let in_range = schema.number("minimum").is_none_or(|low| real >= low)
            && schema.number("maximum").is_none_or(|high| real <= high);
        if !in_range || (schema.json_type() == Some("integer") && number.is_f64()) {
            return Err(Misfit::Unexpected);
        }
        if value.is_string() {
            self.warn(at, format!("{} was read as the number {number}", json::describe(value)));
        }
        *value = number.into();
        Ok(())
    }

    fn unquote(&mut self, value: &mut Value, bracket: char, at: &Pointer) -> Result<(), Misfit> {
        match mend::unquoted(value, bracket, at, &mut self.warnings) {
            Some(Ok(inside)) => *value = inside,
            Some(Err(problem)) => {
                self.refuse(&problem.path, problem.message);
                return Err(Misfit::Reported);
            }
            None => {}
        }
        Ok(())
    }

    fn list(
        &mut self,
        value: &mut Value,
        schema: &Schema<'_>,
        at: &Pointer,
        unknown: UnknownKeys,
    ) -> Result<(), Misfit> {
        self.unquote(value, '[', at)?;
        let items = value.as_array_mut().ok_or(Misfit::Unexpected)?;
        let each = schema.items();
        if items.is_empty() && schema.get("minItems").is_some() {
            self.refuse(at, format!("must not be empty; give at least one item, {}", each.expectation()));
        }
        if let Some(most) = schema.number("maxItems").filter(|most| items.len() as f64 > *most) {
            self.refuse(at, format!("has {} items, and takes at most {most}; send fewer", items.len()));
            items.truncate(most as usize);
        }
        for (index, item) in items.iter_mut().enumerate() {
            self.value(item, &each, &at.index(index), unknown);
        }
        Ok(())
    }

    fn object(
        &mut self,
        value: &mut Value,
        schema: &Schema<'_>,
        at: &Pointer,
        unknown: UnknownKeys,
    ) -> Result<(), Misfit> {
        self.unquote(value, '{', at)?;
        let is_object = json::is_object(value);
        let given = value.as_object_mut().filter(|_| is_object).ok_or(Misfit::Unexpected)?;
        if schema.get("additionalProperties") == Some(&Value::Bool(true)) {
            given.values_mut().for_each(json::settle_numbers);
            return Ok(());
        }
        let schema = self.variant(given, schema, at)?;
        let unknown = match schema.text("x-unknown-keys") {
            Some("refuse") => UnknownKeys::Refuse,
            Some(_) => UnknownKeys::Warn,
            None => unknown,
        };
        let fields = schema.fields();
        let names: Vec<&str> = fields.iter().map(|(name, _)| *name).collect();
        let mut required = schema.list("required");
        if !given.iter().any(|(key, value)| mend::name(key, &["file", "blob"]).is_some() && !value.is_null()) {
            required.extend(schema.list("x-or-file"));
        }
        let mut kept = Map::new();
        for (key, mut field) in std::mem::take(given) {
            let at = at.key(&key);
            let alias = || fields.iter().position(|(_, field)| field.list("x-aliases").contains(&key.as_str()));
            let spelled = mend::name(&key, &names);
            let Some((name, shape)) = spelled.or_else(alias).map(|index| &fields[index]) else {
                self.unknown_key(&key, &names, &at, unknown);
                continue;
            };
            if spelled.is_some() && *name != key {
                self.warn(&at, format!("was read as {}", quote(name)));
            }
            let blank_number = field == "" && shape.json_type() == Some("number");
            if field.is_null() || blank_number {
                if !required.contains(name) {
                    self.warn(&at, format!("is {}, and was left out", json::describe(&field)));
                }
                continue;
            }
            self.value(&mut field, shape, &at, unknown);
            if kept.get(*name).is_some_and(|first| *first != field) {
                self.refuse(&at, format!("means {}, which is given too with another value; keep one", quote(name)));
            }
            kept.insert((*name).to_owned(), field);
        }
        for (name, shape) in fields.iter().filter(|(name, _)| required.contains(name)) {
            if !kept.contains_key(*name) {
                self.refuse(&at.key(name), format!("is required: {}", shape.expectation()));
                self.replace(kept.entry(*name).or_insert(Value::Null), shape, &at.key(name));
            }
        }
        *given = kept;
        Ok(())
    }

    fn unknown_key(&mut self, key: &str, names: &[&str], at: &Pointer, unknown: UnknownKeys) {
        match unknown {
            UnknownKeys::Refuse if self.problems.len() <= limits::PROBLEMS => {
                self.refuse(at, format!("is not a known key; {}", one_of(key, names)));
            }
            UnknownKeys::Warn if self.warnings.len() <= limits::WARNINGS => {
                self.warn(at, format!("is not a known key, and was ignored; {}", one_of(key, names)));
            }
            UnknownKeys::Refuse | UnknownKeys::Warn => {}
        }
    }

    /// Settles the tag of a tagged object, and gives the schema of that variant.
    fn variant<'root>(
        &mut self,
        given: &mut Map<String, Value>,
        schema: &Schema<'root>,
        at: &Pointer,
    ) -> Result<Schema<'root>, Misfit> {
        let Some(variants) = schema.variants() else { return Ok(schema.clone()) };
        let tag = variants.tag;
        let key = given.keys().find(|key| mend::name(key, &[tag]).is_some()).map_or(tag, String::as_str).to_owned();
        let named = given.get(&key).filter(|name| !name.is_null()).cloned();
        let Some(name) = named.or_else(|| schema.get("x-default-tag").cloned()) else {
            self.missing.push(at.key(tag));
            self.refuse(&at.key(tag), format!("is required; {}", one_of("", &variants.names)));
            return Err(Misfit::Reported);
        };
        let index = self.choice(&name, &variants.names, &at.key(&key))?;
        given.insert(key, variants.names[index].into());
        Ok(schema.with_variant(&variants, index))
    }
}

#[derive(PartialEq)]
enum Misfit {
    /// The value is not what the schema asks for, and nothing has said so yet.
    Unexpected,
    Reported,
}

/// Whether a value is meant as this shape of an untagged enum. The first shape takes all that fits no other.
fn fits(value: &Value, shape: &Schema<'_>) -> bool {
    let quoted =
        |starts: &[&str]| value.as_str().is_some_and(|text| starts.iter().any(|start| text.starts_with(start)));
    match shape.json_type() {
        Some("object") => json::is_object(value),
        Some("array") => value.is_array() || quoted(&["[\"", "['"]),
        Some("number" | "integer") => json::spelling(value).is_some(),
        _ => false,
    }
}
