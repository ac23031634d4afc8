//! Edits JSON settings in place, keeping their comments, order and layout.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode};
use serde_json::{Value, json};

use super::Registration;
use super::registration::{Entry, hook_program};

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

fn parse(text: &str) -> Result<(CstRootNode, CstObject), String> {
    let root = CstRootNode::parse(text, &SYNTAX).map_err(|error| error.to_string())?;
    let top = root.object_value_or_create().ok_or("it must hold one object")?;
    Ok((root, top))
}

pub fn value(text: &str) -> Result<Value, String> {
    Ok(parse(text)?.1.to_serde_value().unwrap_or_else(|| json!({})))
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => text.as_str().into(),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.iter().map(|(key, field)| (key.clone(), input(field))).collect())
        }
    }
}

/// Readers differ on which of two equal keys counts, so neither is edited.
fn property(object: &CstObject, key: &str) -> Result<Option<CstObjectProp>, String> {
    let mut named = object.properties().into_iter().filter(|own| own.decoded_name().as_deref() == Some(key));
    let first = named.next();
    named.next().map_or(Ok(first), |_| Err(format!("{key:?} is there twice")))
}

/// The object that holds the last of these keys, which is made if need be, and that key.
fn parent<'keys>(top: &CstObject, keys: &[&'keys str]) -> Result<(CstObject, &'keys str), String> {
    let (last, before) = keys.split_last().ok_or("no key")?;
    let step = |object: CstObject, key: &&str| {
        property(&object, key)?;
        object.object_value_or_create(key).ok_or_else(|| format!("{key:?} must be an object"))
    };
    before.iter().try_fold(top.clone(), step).map(|object| (object, *last))
}

fn list(top: &CstObject, keys: &[&str]) -> Result<CstArray, String> {
    let (object, key) = parent(top, keys)?;
    property(&object, key)?;
    object.array_value_or_create(key).ok_or_else(|| format!("{key:?} must be a list"))
}

fn is(node: &CstNode, text: &str) -> bool {
    node.to_serde_value().is_some_and(|value| value == text)
}

/// Our handlers in a list of hooks, whether it holds them itself or in groups, each with its command line.
fn handlers(hooks: &CstArray) -> Vec<(CstObject, String)> {
    let own = |item: CstObject| match (
        item.array_value("hooks"),
        item.to_serde_value().unwrap_or_default()["command"].as_str(),
    ) {
        (Some(group), _) => handlers(&group),
        (None, Some(command)) if hook_program(command).is_some() => vec![(item, command.to_owned())],
        (None, _) => Vec::new(),
    };
    hooks.elements().iter().filter_map(CstNode::as_object).flat_map(own).collect()
}

/// Makes our handlers run the program that `item` runs, with their own arguments.
fn repoint(handlers: &[(CstObject, String)], item: &Value) {
    let wanted =
        item["command"].as_str().or(item["hooks"][0]["command"].as_str()).and_then(hook_program).unwrap_or_default();
    for (handler, command) in handlers.iter().filter(|(_, command)| hook_program(command).as_ref() != Some(&wanted)) {
        let [old, new] = [&hook_program(command).unwrap_or_default(), &wanted]
            .map(|path| shlex::try_quote(path).unwrap_or_default().into_owned());
        let spellings = [
            format!("\"{}\"", old.trim_matches('\'')),
            format!("'{old}'"),
            old.clone(),
            old.trim_matches('\'').to_owned(),
        ];
        let written = spellings.iter().map(|own| format!("{own} hook")).find(|own| command.contains(own));
        let line =
            written.map_or_else(|| command.clone(), |written| command.replacen(&written, &format!("{new} hook"), 1));
        handler.get("command").inspect(|command| command.set_value(line.into()));
    }
}

pub fn add(text: &str, entries: &[Entry]) -> Result<String, String> {
    let (root, top) = parse(text)?;
    // On any event: the person may have moved our hook to another.
    let events = top.object_value("hooks").map(|hooks| hooks.properties()).unwrap_or_default();
    let present: Vec<_> =
        events.iter().filter_map(CstObjectProp::array_value).flat_map(|hooks| handlers(&hooks)).collect();
    for entry in entries {
        match entry {
            Entry::Value(keys, value) | Entry::Default(keys, value) => {
                let (object, key) = parent(&top, keys)?;
                let differs =
                    |own: &CstObjectProp| own.value().and_then(|own| own.to_serde_value()).as_ref() != Some(value);
                match property(&object, key)? {
                    None => drop(object.append(key, input(value))),
                    Some(own) if matches!(entry, Entry::Value(..)) && differs(&own) => own.set_value(input(value)),
                    Some(_) => {}
                }
            }
            Entry::Member(keys, name) => {
                let list = list(&top, keys)?;
                if !list.elements().iter().any(|item| is(item, name)) {
                    list.append((*name).into());
                }
            }
            Entry::Hook(keys, item) if present.is_empty() => drop(list(&top, keys)?.append(input(item))),
            Entry::Hook(_, item) => repoint(&present, item),
        }
    }
    Ok(root.to_string())
}

/// `original` is the file before we were in it. What that had stays, even if it is empty now.
pub fn remove(text: &str, registrations: &[&Registration], original: &Value) -> Result<String, String> {
    let (root, top) = parse(text)?;
    let find = |keys: &[&str]| {
        let (last, before) = keys.split_last()?;
        before.iter().try_fold(top.clone(), |object, key| object.object_value(key))?.get(last)
    };
    let before = |keys: &[&str]| keys.iter().fold(original, |value, key| &value[key]);
    let prune = |keys: &[&str]| {
        for keys in (1..=keys.len()).rev().map(|count| &keys[..count]).filter(|keys| before(keys).is_null()) {
            let is_empty = |own: &CstObjectProp| {
                own.value().is_some_and(|value| {
                    matches!(value.to_string().split_whitespace().collect::<String>().as_str(), "{}" | "[]")
                })
            };
            find(keys).filter(is_empty).into_iter().for_each(CstObjectProp::remove);
        }
    };
    for registration in registrations {
        if let Some(server) = registration.server() {
            find(&server).into_iter().for_each(CstObjectProp::remove);
            prune(&server);
        } else {
            for event in top.object_value("hooks").iter().flat_map(CstObject::properties) {
                if event.array_value().is_some_and(|hooks| remove_handlers(&hooks)) {
                    prune(&["hooks", &event.decoded_name().unwrap_or_default()]);
                }
            }
        }
        for entry in registration.entries("") {
            if let Entry::Member(keys, name) = entry
                && !before(&keys).as_array().is_some_and(|names| names.iter().any(|own| own == name))
            {
                let items = find(&keys).and_then(|own| own.array_value()).map(|list| list.elements());
                items.into_iter().flatten().filter(|item| is(item, name)).for_each(CstNode::remove);
                prune(&keys);
            }
        }
    }
    Ok(root.to_string())
}

/// Returns whether there were any. A group that held nothing else goes with them.
fn remove_handlers(hooks: &CstArray) -> bool {
    let found = !handlers(hooks).is_empty();
    for item in hooks.elements().iter().filter_map(CstNode::as_object) {
        if item.array_value("hooks").is_some_and(|group| remove_handlers(&group) && group.elements().is_empty()) {
            item.remove();
        }
    }
    handlers(hooks).into_iter().for_each(|(handler, _)| handler.remove());
    found
}
