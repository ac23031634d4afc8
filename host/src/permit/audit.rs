//! The audit log: a JSON line for each decision, and what made it. Two files of bounded size take turns.

use std::io::{self, Write};

use serde_json::{Value, json};
use shared::answer::Answer;
use shared::dialog::Request;
use shared::rule::Life;

use crate::home::Home;
use crate::log::note;
use crate::{platform, time};

const FILE_BYTES: u64 = 2 * 1024 * 1024;
const TEXT_CHARACTERS: usize = 500;

/// With no answer, the prompt could not be shown. A log that cannot be written holds up no decision.
pub fn log(home: &Home, request: &Request, answer: Option<&Answer>, saved_for: Option<Life>) {
    let Some(permission) = request.permission() else { return };
    let data = answer.map(|answer| &answer.data).unwrap_or(&Value::Null);
    // What the call is about, and not the text of files: that may be large, and secret.
    let subject = |input: &Value| {
        if permission.tool == "apply_patch" {
            let (_, patch) = super::apply_patch::text_of(input.as_object()?)?;
            return Some(patch.lines().filter(|line| line.starts_with("*** ")).collect::<Vec<_>>().join("\n"));
        }
        ["command"]
            .iter()
            .chain(&crate::rules::PATH_KEYS)
            .chain(&["url"])
            .find_map(|key| input[key].as_str())
            .map(str::to_owned)
    };
    let mut line = json!({
        "version": 1,
        "at": time::now(),
        "dialogId": answer.map(|answer| &answer.dialog_id),
        "agent": request.source.as_ref().and_then(|source| source.agent.as_ref()),
        "session": permission.session,
        "subagent": permission.subagent.as_ref().and_then(|subagent| subagent.id.as_ref()),
        "cwd": permission.cwd,
        "mode": permission.mode,
        "tool": permission.tool,
        "subject": subject(&permission.input.clone().into()),
        "editedTo": subject(&data["input"]),
        "action": answer.map_or("failed", |answer| &answer.action),
        "allowed": data["allowed"] == true,
        "decidedBy": data["decidedBy"],
        "rules": data["rules"],
        "savedFor": saved_for,
        "message": data["message"],
    });
    shorten(&mut line);
    if let Err(error) = append(home, &format!("{line}\n")) {
        note(format_args!("the audit log could not be written: {error}"));
    }
}

fn shorten(value: &mut Value) {
    match value {
        Value::String(text) => {
            if let Some((end, _)) = text.char_indices().nth(TEXT_CHARACTERS) {
                text.replace_range(end.., "…");
            }
        }
        Value::Array(items) => {
            items.truncate(20);
            items.iter_mut().for_each(shorten);
        }
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(shorten);
        }
        _ => {}
    }
}

fn append(home: &Home, line: &str) -> io::Result<()> {
    let path = home.state.join("audit.jsonl");
    platform::create_private_folder(&home.state)?;
    let mut file = platform::private_file().read(true).append(true).create(true).open(&path)?;
    file.write_all(line.as_bytes())?;
    // Of several that find it full, only the one that holds its lock and still finds it full turns it over.
    let is_full = || path.metadata().is_ok_and(|file| file.len() > FILE_BYTES);
    if file.metadata()?.len() > FILE_BYTES && file.try_lock().is_ok() && is_full() {
        std::fs::rename(&path, home.state.join("audit.old.jsonl"))?;
    }
    Ok(())
}
