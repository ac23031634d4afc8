//! Edits JSON settings in place, keeping their comments, order and layout. An error says what is wrong with the file.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode};
use serde_json::{Value, json};

use super::hook_line;
use super::registration::Registration;
use crate::agents::settings::{Entry, Keys};

/// Comments and trailing commas, as the agents' own readers take. Nothing looser.
const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// A list with more members gets a line for each.
const SHORT_LIST: usize = 3;

pub(super) fn value(text: &str) -> Result<Value, String> {
    Ok(Document::parse(text)?.top.to_serde_value().unwrap_or_else(|| json!({})))
}

/// The value at these keys, or null.
pub(super) fn at<'value>(value: &'value Value, keys: &[&str]) -> &'value Value {
    keys.iter().fold(value, |value, key| &value[key])
}

pub(super) fn add(text: &str, entries: &[Entry]) -> Result<String, String> {
    let document = Document::parse(text)?;
    // On any event: the person may have moved our hook to another.
    let installed_handlers = document.our_handlers();
    // With our hooks in place and any of the members, the person has taken the others out.
    let is_listed = |keys: &Keys, name: &str| {
        let list = document.get(keys).and_then(|list| list.array_value());
        list.is_some_and(|list| list.elements().iter().any(|item| is_string(item, name)))
    };
    let begun = |entry: &Entry| matches!(entry, Entry::Member(keys, name) if is_listed(keys, name));
    let has_members = installed_handlers.len() > 1 && entries.iter().any(begun);
    for entry in entries {
        match entry {
            Entry::Member(..) if has_members => {}
            Entry::Value(keys, value) => {
                let property = document.get_or_insert(keys, value)?;
                if property.value().and_then(|node| node.to_serde_value()).as_ref() != Some(value) {
                    property.set_value(to_input(value));
                }
            }
            Entry::Default(keys, value) => {
                document.get_or_insert(keys, value)?;
            }
            Entry::Member(keys, name) => {
                let list = document.list(keys)?;
                if !list.elements().iter().any(|item| is_string(item, name)) {
                    list.append(name.as_str().into());
                    if list.elements().len() > SHORT_LIST {
                        list.ensure_multiline();
                    }
                }
            }
            Entry::Hook { event, item } if installed_handlers.is_empty() => {
                document.list(&["hooks", event])?.append(to_input(item));
            }
            Entry::Hook { item, .. } => use_program_of(item, &installed_handlers),
            Entry::FurtherHook { event, item } => {
                let list = document.list(&["hooks", event])?;
                if our_handlers(&list).is_empty() {
                    list.append(to_input(item));
                }
            }
        }
    }
    Ok(document.root.to_string())
}

/// `original` is the file before we were in it. What that had stays, even if it is empty now.
pub(super) fn remove(text: &str, registrations: &[Registration], original: &Value) -> Result<String, String> {
    let document = Document::parse(text)?;
    for registration in registrations {
        match registration.server_keys() {
            Some(keys) => document.remove_table(&keys, original),
            None => document.remove_our_handlers(original),
        }
        // A list may lie outside the server's table. Its members do not depend on the program.
        for entry in registration.entries("") {
            if let Entry::Member(keys, name) = entry {
                document.remove_member(&keys, &name, original);
            }
        }
    }
    Ok(document.root.to_string())
}

struct Document {
    root: CstRootNode,
    top: CstObject,
}

impl Document {
    fn parse(text: &str) -> Result<Self, String> {
        let root = CstRootNode::parse(text, &SYNTAX).map_err(|error| error.to_string())?;
        let top = root.object_value_or_create().ok_or("it must hold one object")?;
        Ok(Self { root, top })
    }

    fn get(&self, keys: &[&str]) -> Option<CstObjectProp> {
        let (last, parents) = keys.split_last()?;
        let mut object = self.top.clone();
        for key in parents {
            object = object.object_value(key)?;
        }
        object.get(last)
    }

    /// The property at these keys. If there is none, it is made with this value, and so are the objects above it.
    fn get_or_insert(&self, keys: &[&str], value: &Value) -> Result<CstObjectProp, String> {
        let (last, parents) = keys.split_last().ok_or("no key")?;
        let object = self.object(parents)?;
        check_is_unique(&object, last)?;
        Ok(object.get(last).unwrap_or_else(|| object.append(last, to_input(value))))
    }

    /// The object at these keys, which is made if need be.
    fn object(&self, keys: &[&str]) -> Result<CstObject, String> {
        let mut object = self.top.clone();
        for key in keys {
            check_is_unique(&object, key)?;
            object = object.object_value_or_create(key).ok_or_else(|| format!("{key:?} must be an object"))?;
        }
        Ok(object)
    }

    /// The list at these keys, which is made if need be.
    fn list(&self, keys: &[&str]) -> Result<CstArray, String> {
        let (last, parents) = keys.split_last().ok_or("no key")?;
        let object = self.object(parents)?;
        check_is_unique(&object, last)?;
        object.array_value_or_create(last).ok_or_else(|| format!("{last:?} must be a list"))
    }

    fn hook_events(&self) -> Vec<CstObjectProp> {
        self.top.object_value("hooks").map(|hooks| hooks.properties()).unwrap_or_default()
    }

    fn our_handlers(&self) -> Vec<Handler> {
        self.hook_events()
            .iter()
            .filter_map(CstObjectProp::array_value)
            .flat_map(|hooks| our_handlers(&hooks))
            .collect()
    }

    fn remove_table(&self, keys: &[&str], original: &Value) {
        if let Some(table) = self.get(keys) {
            table.remove();
        }
        self.remove_if_empty(keys, original);
    }

    fn remove_our_handlers(&self, original: &Value) {
        for event in self.hook_events() {
            if let Some(hooks) = event.array_value()
                && remove_our_handlers(&hooks)
            {
                self.remove_if_empty(&["hooks", &event.decoded_name().unwrap_or_default()], original);
            }
        }
    }

    fn remove_member(&self, keys: &[&str], name: &str, original: &Value) {
        let was_there =
            at(original, keys).as_array().is_some_and(|members| members.iter().any(|member| member == name));
        if was_there {
            return;
        }
        if let Some(list) = self.get(keys).and_then(|property| property.array_value()) {
            for item in list.elements() {
                if is_string(&item, name) {
                    item.remove();
                }
            }
        }
        self.remove_if_empty(keys, original);
    }

    /// Removes the value at these keys, and then each object above it, if that is empty and is not in the original.
    fn remove_if_empty(&self, keys: &[&str], original: &Value) {
        for depth in (1..=keys.len()).rev() {
            let keys = &keys[..depth];
            if at(original, keys).is_null()
                && let Some(property) = self.get(keys)
                && property.value().is_some_and(|value| is_empty(&value))
            {
                property.remove();
            }
        }
    }
}

/// Readers differ on which of two equal keys counts, so neither is edited.
fn check_is_unique(object: &CstObject, key: &str) -> Result<(), String> {
    let count = object.properties().iter().filter(|property| property.decoded_name().as_deref() == Some(key)).count();
    if count > 1 { Err(format!("{key:?} is there twice")) } else { Ok(()) }
}

/// By its text, so that a list or an object that holds only a comment is not empty.
fn is_empty(node: &CstNode) -> bool {
    let text: String = node.to_string().split_whitespace().collect();
    text == "{}" || text == "[]"
}

fn is_string(node: &CstNode, text: &str) -> bool {
    node.to_serde_value().is_some_and(|value| value == text)
}

fn to_input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => text.as_str().into(),
        Value::Array(items) => CstInputValue::Array(items.iter().map(to_input).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.iter().map(|(key, field)| (key.clone(), to_input(field))).collect())
        }
    }
}

/// An object whose `command` runs our hook.
struct Handler {
    object: CstObject,
    line: String,
}

/// A list of hooks holds handlers, or groups that each have a list of `hooks` in turn.
fn our_handlers(hooks: &CstArray) -> Vec<Handler> {
    let mut handlers = Vec::new();
    for object in hooks.elements().iter().filter_map(CstNode::as_object) {
        if let Some(group) = object.array_value("hooks") {
            handlers.extend(our_handlers(&group));
        } else if let Some(line) = object.to_serde_value().unwrap_or_default()["command"].as_str()
            && hook_line::program(line).is_some()
        {
            handlers.push(Handler { object, line: line.to_owned() });
        }
    }
    handlers
}

/// Makes the handlers run the program that `item` runs. They keep their arguments.
fn use_program_of(item: &Value, handlers: &[Handler]) {
    let program = hook_line::program_in(item).unwrap_or_default();
    for handler in handlers {
        if let Some(line) = hook_line::with_program(&handler.line, &program)
            && let Some(command) = handler.object.get("command")
        {
            command.set_value(line.into());
        }
    }
}

/// Returns whether there were any. A group that held nothing else goes with them.
fn remove_our_handlers(hooks: &CstArray) -> bool {
    if our_handlers(hooks).is_empty() {
        return false;
    }
    for object in hooks.elements().iter().filter_map(CstNode::as_object) {
        if let Some(group) = object.array_value("hooks")
            && remove_our_handlers(&group)
            && group.elements().is_empty()
        {
            object.remove();
        }
    }
    for handler in our_handlers(hooks) {
        handler.object.remove();
    }
    true
}
