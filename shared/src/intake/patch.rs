//! Changes an open dialog's request: JSON Merge Patch, except that lists of objects with an `id` merge by id.

use serde_json::{Map, Value};

use super::{Intake, conform, json, mend, object, one_of};
use crate::dialog::Request;
use crate::limits;
use crate::problem::{Pointer, Problem, Refusal};
use crate::screen::Manner;

const DELETE: &str = "$delete";
const ADDED: &str = "is taken as a new item, since none has its id";
/// What says which dialog this is, and who asks.
const FIXED: [&str; 3] = ["type", "key", "source"];

#[derive(Clone, Debug, PartialEq)]
pub enum PatchError {
    /// The patch, or the request that it would give, is not valid.
    Invalid(Refusal),
    /// It is about something that may not change.
    Fixed(Refusal),
}

/// The request that `patch` makes of `request`. Problems point into that new request.
pub fn patch(request: &Request, patch: &[u8]) -> Result<Intake, PatchError> {
    if matches!(request.manner(), Manner::Consent | Manner::Live) {
        let error = format!("A dialog of type {} cannot be patched", request.type_name());
        let advice = "what a person approves must be what they read; cancel it, and ask again";
        return Err(PatchError::Fixed(Refusal::new(error, advice)));
    }
    let mut warnings = Vec::new();
    let patch = object(patch, &mut warnings).map_err(PatchError::Invalid)?;
    let mut value = request.to_value();
    for (key, new) in patch.as_object().into_iter().flatten() {
        if let Some(fixed) = mend::name(key, &FIXED).map(|index| FIXED[index]).filter(|fixed| value[fixed] != *new) {
            let advice = "cannot change; leave it out, or open a new dialog";
            return Err(PatchError::Fixed(Refusal::at(
                format!("{fixed} cannot be patched"),
                &Pointer::root().key(key),
                advice,
            )));
        }
    }
    merge(&mut value, patch, &Pointer::root(), &mut warnings);
    if value.to_string().len() > limits::REQUEST_BYTES {
        return Err(PatchError::Invalid(super::too_large()));
    }
    // A new item is nothing to remark on, unless it is incomplete: then its id was most likely mistyped.
    let (added, warnings): (Vec<Problem>, Vec<Problem>) =
        warnings.into_iter().partition(|warning| warning.message.starts_with(ADDED));
    conform(value, warnings).map_err(|mut refusal| {
        let suspects: Vec<Problem> = added
            .into_iter()
            .filter(|item| refusal.details.iter().any(|problem| item.path.holds(&problem.path)))
            .collect();
        refusal.details.extend(suspects);
        PatchError::Invalid(refusal)
    })
}

fn merge(target: &mut Value, mut patch: Value, at: &Pointer, warnings: &mut Vec<Problem>) {
    if (target.is_array() || target.is_object())
        && let Some(Ok(inside)) = mend::unquoted(&patch, if target.is_array() { '[' } else { '{' }, at, warnings)
    {
        patch = inside;
    }
    let is_object = json::is_object(&patch);
    match patch {
        Value::Object(changes) if is_object => {
            let mut fields = if let Value::Object(fields) = target.take() { fields } else { Map::new() };
            for (key, change) in changes {
                let names: Vec<&str> = fields.keys().take(100).map(String::as_str).collect();
                let key = mend::name(&key, &names).map_or(key.clone(), |index| names[index].to_owned());
                if change.is_null() {
                    fields.shift_remove(&key);
                } else {
                    merge(fields.entry(&key).or_insert(Value::Null), change, &at.key(&key), warnings);
                }
            }
            *target = fields.into();
        }
        Value::Array(changes)
            if (1..=limits::NODES).contains(&changes.len()) && changes.iter().all(|item| id(item).is_some()) =>
        {
            let mut items = if let Value::Array(items) = target.take() { items } else { Vec::new() };
            changes.into_iter().for_each(|change| merge_item(&mut items, change, at, warnings));
            *target = items.into();
        }
        other => *target = other,
    }
}

fn merge_item(items: &mut Vec<Value>, mut change: Value, at: &Pointer, warnings: &mut Vec<Problem>) {
    let wanted = id(&change);
    let delete = change.as_object_mut().and_then(|fields| fields.shift_remove(DELETE));
    let delete = delete.as_ref().and_then(mend::flag).unwrap_or(false);
    match find(items, wanted.as_deref(), at) {
        Some((list, index, _)) if delete => drop(list.remove(index)),
        Some((list, index, at)) => merge(&mut list[index], change, &at, warnings),
        None if delete => {}
        None => {
            let ids: Vec<&str> = items.iter().filter_map(|item| item["id"].as_str()).collect();
            if !ids.is_empty() && warnings.len() < limits::PROBLEMS {
                warnings.push(Problem::new(
                    &at.index(items.len()),
                    format!("{ADDED}; to change one, {}", one_of(wanted.as_deref().unwrap_or_default(), &ids)),
                ));
            }
            let mut item = Value::Null;
            merge(&mut item, change, &at.index(items.len()), warnings);
            items.push(item);
        }
    }
}

/// The list that holds the item with this id. A field is found inside rows and sections too.
fn find<'list>(
    items: &'list mut Vec<Value>,
    wanted: Option<&str>,
    at: &Pointer,
) -> Option<(&'list mut Vec<Value>, usize, Pointer)> {
    if let Some(index) = items.iter().position(|item| id(item).as_deref() == wanted) {
        return Some((items, index, at.index(index)));
    }
    items.iter_mut().enumerate().find_map(|(index, item)| {
        find(item.get_mut("children")?.as_array_mut()?, wanted, &at.index(index).key("children"))
    })
}

fn id(item: &Value) -> Option<String> {
    let id = item.get("id")?;
    id.as_str().map(str::to_owned).or_else(|| json::spelling(id))
}
