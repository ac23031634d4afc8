//! Changes an open dialog's request: JSON Merge Patch, except that lists of objects with an `id` merge by id.

use serde_json::{Map, Value};

use super::error::IntakeError;
use super::request::{Intake, check_value};
use super::{coerce, object, spelled, stray_text};
use crate::dialog::Request;
use crate::limits;
use crate::problem::{Pointer, Problem, Refusal, quote};
use crate::screen::Manner;
use crate::suggest::one_of;

const DELETE: &str = "$delete";
/// The keys that say which dialog this is, and who asks.
const UNCHANGEABLE: [&str; 3] = ["type", "key", "source"];
/// A patch's key is compared with this many of an object's keys, so that a huge object costs no quadratic time.
const COMPARED_KEYS: usize = 100;

/// The request that `patch` makes of `request`. Problems point into that new request.
pub fn patch(request: &Request, patch: &[u8]) -> Result<Intake, IntakeError> {
    if request.manner() == Manner::Consent {
        let error = format!("A dialog of type {} cannot be patched", request.type_name());
        let advice = "what a person approves must be what they read; cancel it, and ask again";
        return Err(IntakeError::Unchangeable(Refusal::new(error, advice)));
    }
    let mut merger = Merger::default();
    let mut patch = object::read(patch, &mut merger.warnings)?;
    adopt_stray_text(&mut patch, &mut merger.warnings);
    let mut value = request.to_value();
    check_unchangeable_keys(&value, &patch)?;
    merger.merge(&mut value, patch, &Pointer::root());
    if value.to_string().len() > limits::REQUEST_BYTES {
        return Err(IntakeError::TooLarge);
    }
    check_value(value, merger.warnings).map_err(|mut refusal| {
        // A new item is nothing to remark on, unless it is incomplete: then its id was most likely mistyped.
        let mut incomplete = merger.new_items;
        incomplete.retain(|item| refusal.details.iter().any(|problem| item.path.holds(&problem.path)));
        refusal.details.append(&mut incomplete);
        IntakeError::Invalid(refusal)
    })
}

/// Before the merge, so that such a text takes the place of the last patch's, and is not added to it.
fn adopt_stray_text(patch: &mut Value, warnings: &mut Vec<Problem>) {
    const KNOWN: [&str; 2] = ["title", "message"];
    let Some(changes) = patch.as_object_mut() else { return };
    let keys: Vec<String> = changes.keys().take(COMPARED_KEYS).cloned().collect();
    for key in keys.into_iter().filter(|key| coerce::name(key, &KNOWN).is_none()) {
        if let Some(place) = stray_text::adopt(&key, &changes[&key].clone(), &KNOWN, changes) {
            changes.shift_remove(&key);
            warnings.push(Problem::new(&Pointer::root().key(&key), format!("was read as {}", quote(place))));
        }
    }
}

fn check_unchangeable_keys(request: &Value, patch: &Value) -> Result<(), IntakeError> {
    let Some(changes) = patch.as_object() else { return Ok(()) };
    for (key, new) in changes {
        if let Some(name) = coerce::name(key, &UNCHANGEABLE).map(|index| UNCHANGEABLE[index])
            && request[name] != *new
        {
            let error = format!("{name} cannot be patched");
            let advice = "cannot change; leave it out, or open a new dialog";
            return Err(IntakeError::Unchangeable(Refusal::at(error, &Pointer::root().key(key), advice)));
        }
    }
    Ok(())
}

#[derive(Default)]
struct Merger {
    warnings: Vec<Problem>,
    /// For each item that the patch adds to a list, advice in case it was meant to change one.
    new_items: Vec<Problem>,
}

impl Merger {
    fn merge(&mut self, target: &mut Value, mut patch: Value, at: &Pointer) {
        if target.is_array() || target.is_object() {
            let bracket = if target.is_array() { '[' } else { '{' };
            // A string that does not parse stays as it is, and is reported when the new request is checked.
            let _ = coerce::unquote(&mut patch, bracket, at, &mut self.warnings);
        }
        let is_object = spelled::is_object(&patch);
        match patch {
            Value::Object(changes) if is_object => {
                let mut fields = if let Value::Object(fields) = target.take() { fields } else { Map::new() };
                for (key, change) in changes {
                    self.merge_field(&mut fields, key, change, at);
                }
                *target = fields.into();
            }
            Value::Array(changes) if merges_by_id(&changes) => {
                let mut items = if let Value::Array(items) = target.take() { items } else { Vec::new() };
                for change in changes {
                    self.merge_item(&mut items, change, at);
                }
                *target = items.into();
            }
            other => *target = other,
        }
    }

    fn merge_field(&mut self, fields: &mut Map<String, Value>, key: String, change: Value, at: &Pointer) {
        let names: Vec<&str> = fields.keys().take(COMPARED_KEYS).map(String::as_str).collect();
        let key = coerce::name(&key, &names).map_or(key, |index| names[index].to_owned());
        if change.is_null() {
            fields.shift_remove(&key);
        } else {
            self.merge(fields.entry(&key).or_insert(Value::Null), change, &at.key(&key));
        }
    }

    fn merge_item(&mut self, items: &mut Vec<Value>, mut change: Value, at: &Pointer) {
        let id = id_of(&change).unwrap_or_default();
        let delete = change.as_object_mut().and_then(|fields| fields.shift_remove(DELETE));
        let deletes = delete.as_ref().and_then(coerce::flag).unwrap_or(false);
        match find(items, &id, at) {
            Some(found) if deletes => {
                found.list.remove(found.index);
            }
            Some(found) => self.merge(&mut found.list[found.index], change, &found.at),
            None if deletes => {}
            None => self.add_item(items, &id, change, at),
        }
    }

    fn add_item(&mut self, items: &mut Vec<Value>, id: &str, change: Value, list: &Pointer) {
        let at = list.index(items.len());
        let ids: Vec<&str> = items.iter().filter_map(|item| item["id"].as_str()).collect();
        if !ids.is_empty() && self.new_items.len() < limits::PROBLEMS {
            let advice = format!("is taken as a new item, since none has its id; to change one, {}", one_of(id, &ids));
            self.new_items.push(Problem::new(&at, advice));
        }
        self.merge(items.push_mut(Value::Null), change, &at);
    }
}

fn merges_by_id(changes: &[Value]) -> bool {
    (1..=limits::NODES).contains(&changes.len()) && changes.iter().all(|item| id_of(item).is_some())
}

/// Where an item is.
struct Found<'list> {
    list: &'list mut Vec<Value>,
    index: usize,
    at: Pointer,
}

/// Finds the item with this id. A field is found inside rows and sections too.
fn find<'list>(items: &'list mut Vec<Value>, id: &str, at: &Pointer) -> Option<Found<'list>> {
    if let Some(index) = items.iter().position(|item| id_of(item).as_deref() == Some(id)) {
        return Some(Found { list: items, index, at: at.index(index) });
    }
    items.iter_mut().enumerate().find_map(|(index, item)| {
        let children = item.get_mut("children")?.as_array_mut()?;
        find(children, id, &at.index(index).key("children"))
    })
}

fn id_of(item: &Value) -> Option<String> {
    let id = item.get("id")?;
    id.as_str().map(str::to_owned).or_else(|| spelled::spelling(id))
}
