//! The audit log: a JSON line for each decision, and what made it. Two files of bounded size take turns.
//!
//! The types here are the stored format. A change to their JSON needs a new `VERSION`.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::Value;
use shared::dialog::permission::Decider;
use shared::rule::Life;

use crate::base::home::Home;
use crate::base::platform;
use crate::base::time::{self, Millis};

/// In the state folder.
pub const FILE_NAME: &str = "audit.jsonl";
const OLD_FILE_NAME: &str = "audit.old.jsonl";
const VERSION: u32 = 1;
const MAX_FILE_BYTES: u64 = 2 * 1024 * 1024;
const MAX_TEXT_CHARACTERS: usize = 500;
const MAX_LIST_ITEMS: usize = 20;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub dialog_id: Option<String>,
    pub agent: Option<String>,
    pub session: Option<String>,
    pub subagent: Option<String>,
    pub cwd: Option<String>,
    pub mode: Option<String>,
    pub tool: String,
    /// The command, path or address.
    pub subject: Option<String>,
    /// The subject, if the person changed the input.
    pub edited_to: Option<String>,
    pub action: String,
    pub allowed: bool,
    pub decided_by: Option<DecidedBy>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<String>,
    pub saved_for: Option<SavedFor>,
    pub message: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum DecidedBy {
    Person,
    Rule,
    Mode,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SavedFor {
    Session,
    Project,
    Everywhere,
}

#[derive(Serialize)]
struct Line<'entry> {
    version: u32,
    at: Millis,
    #[serde(flatten)]
    entry: &'entry Entry,
}

impl From<Decider> for DecidedBy {
    fn from(decider: Decider) -> Self {
        match decider {
            Decider::Person => Self::Person,
            Decider::Rule => Self::Rule,
            Decider::Mode => Self::Mode,
        }
    }
}

impl From<Life> for SavedFor {
    fn from(life: Life) -> Self {
        match life {
            Life::Session => Self::Session,
            Life::Project => Self::Project,
            Life::Everywhere => Self::Everywhere,
        }
    }
}

pub fn append(home: &Home, entry: &Entry) -> io::Result<()> {
    let line = line(entry, time::now())?;
    let path = home.state.join(FILE_NAME);
    platform::create_private_folder(&home.state)?;
    let mut file = platform::private_file().read(true).append(true).create(true).open(&path)?;
    file.write_all(line.as_bytes())?;
    // Of several that find it full, only the one that holds its lock and still finds it full turns it over.
    let is_still_full = || path.metadata().is_ok_and(|file| file.len() > MAX_FILE_BYTES);
    if file.metadata()?.len() > MAX_FILE_BYTES && file.try_lock().is_ok() && is_still_full() {
        std::fs::rename(&path, home.state.join(OLD_FILE_NAME))?;
    }
    Ok(())
}

fn line(entry: &Entry, at: Millis) -> serde_json::Result<String> {
    let mut line = serde_json::to_value(Line { version: VERSION, at, entry })?;
    shorten(&mut line);
    Ok(format!("{line}\n"))
}

/// Cuts long texts and lists, and leaves out the fields that do not apply.
fn shorten(value: &mut Value) {
    match value {
        Value::String(text) => {
            if let Some((end, _)) = text.char_indices().nth(MAX_TEXT_CHARACTERS) {
                text.replace_range(end.., "…");
            }
        }
        Value::Array(items) => {
            items.truncate(MAX_LIST_ITEMS);
            for item in items {
                shorten(item);
            }
        }
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            for field in fields.values_mut() {
                shorten(field);
            }
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_version_1_without_the_fields_that_do_not_apply() {
        let entry = Entry {
            dialog_id: Some("d-1".into()),
            tool: "Bash".into(),
            subject: Some("make".into()),
            action: "always_allow".into(),
            allowed: true,
            decided_by: Some(DecidedBy::Person),
            rules: vec!["Bash(make)".into()],
            saved_for: Some(SavedFor::Session),
            ..Entry::default()
        };
        let expected = r#"{"version":1,"at":5,"dialogId":"d-1","tool":"Bash","subject":"make","action":"always_allow","allowed":true,"decidedBy":"person","rules":["Bash(make)"],"savedFor":"session"}"#;
        assert_eq!(line(&entry, 5).unwrap(), format!("{expected}\n"));
    }
}
