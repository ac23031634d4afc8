//! An agent's settings file: read, edited with all else kept, backed up, and put back.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::plan::{self, Plan};
use super::registration::Registration;
use super::site::Site;
use super::{hook_line, json_file, own_file, toml_file};
use crate::agents::Agent;
use crate::agents::settings::{Entry, Part, SERVER_NAME, Scope};
use crate::base::error::{Error, ErrorKind};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The program that a registration starts, if the agent's settings hold it.
pub fn registered_program(registration: &Registration) -> Result<Option<String>, Error> {
    match registration.part {
        Part::OwnFile => own_file::program(registration),
        Part::McpServer | Part::Hook => Ok(SettingsFile::read(registration)?.program(registration)),
    }
}

/// The events on which the agent skips this hook, since the person has not trusted it. `user` is where that is kept.
pub fn untrusted_events(hook: &Registration, user: &Scope) -> Result<Vec<String>, Error> {
    let hooks = SettingsFile::read(hook)?;
    let settings = SettingsFile::read(&Registration::new(hook.agent, Part::McpServer, user))?;
    let is_ours = |line: &str| hook_line::program(line).is_some();
    Ok(hook.agent.profile().untrusted_events((&hooks.path, &hooks.value), &settings.value, is_ours))
}

/// Claude Code, Qwen Code and Copilot CLI have this switch.
pub fn hooks_are_off(hook: &Registration) -> Result<bool, Error> {
    Ok(SettingsFile::read(hook)?.value["disableAllHooks"] == true)
}

/// A file that never names us is none of our business, even if it is broken.
pub(super) fn mentions_us(path: &Path) -> bool {
    let bytes = std::fs::read(path).unwrap_or_default();
    bytes.windows(SERVER_NAME.len()).any(|window| window == SERVER_NAME.as_bytes())
}

pub(super) struct SettingsFile {
    agent: Agent,
    path: PathBuf,
    /// None if there is no such file.
    bytes: Option<Vec<u8>>,
    /// Without the byte order mark.
    text: String,
    value: Value,
}

impl SettingsFile {
    pub fn read(registration: &Registration) -> Result<Self, Error> {
        Self::from_bytes(registration.agent, &registration.file, plan::read(&registration.file)?)
    }

    fn from_bytes(agent: Agent, path: &Path, bytes: Option<Vec<u8>>) -> Result<Self, Error> {
        let text =
            utf8_text(bytes.as_deref().unwrap_or_default()).ok_or_else(|| unparsable(path, "it is not UTF-8"))?;
        let mut file = Self { agent, path: path.to_owned(), bytes, text, value: Value::Null };
        if !file.is_toml() {
            file.text = shared::text::mend_surrogates(&file.text).into_owned();
        }
        file.value = file.parse(&file.text)?;
        Ok(file)
    }

    /// The file as it was before we were in it. None if the backup is missing or cannot be read.
    fn backup(&self) -> Option<Self> {
        let bytes = std::fs::read(plan::backup_of(&self.path)).ok()?;
        Self::from_bytes(self.agent, &self.path, Some(bytes)).ok()
    }

    pub fn register(&self, registrations: &[Registration], site: &Site, plan: &mut Plan) -> Result<(), Error> {
        let mut entries = Vec::new();
        for registration in registrations {
            self.check_name_is_free(registration)?;
            entries.extend(registration.entries(&site.program.path));
        }
        let edited = self.add(&self.text, &entries)?;
        if self.parse(&edited)? == self.value {
            return Ok(());
        }
        if let Some(bytes) = &self.bytes
            && self.needs_backup(site)?
        {
            plan.back_up(&self.path, bytes)?;
        }
        self.write(&edited, plan)
    }

    fn check_name_is_free(&self, registration: &Registration) -> Result<(), Error> {
        let Some(keys) = registration.server_keys() else { return Ok(()) };
        if json_file::at(&self.value, &keys).is_null() || self.program(registration).is_some() {
            return Ok(());
        }
        let advice = format!(
            "{} has a server named {SERVER_NAME} that starts another program; rename or remove it; nothing was changed",
            self.path.display()
        );
        Err(Error::new(ErrorKind::Conflict, "The name is taken", advice))
    }

    /// The backup is of the file before we were in it. One that we created has none until the person adds to it.
    fn needs_backup(&self, site: &Site) -> Result<bool, Error> {
        let present = self.present(&Registration::all(self.agent, &site.scope));
        if present.is_empty() {
            return Ok(true);
        }
        if plan::backup_of(&self.path).exists() {
            return Ok(false);
        }
        Ok(!self.is_blank(&self.without(&present, &Value::Null)?))
    }

    pub fn unregister(&self, registrations: &[Registration], plan: &mut Plan) -> Result<(), Error> {
        let Some(bytes) = &self.bytes else { return Ok(()) };
        let present = self.present(registrations);
        if present.is_empty() {
            return Ok(());
        }
        let backup = self.backup();
        let original = backup.as_ref().map_or(&Value::Null, |backup| &backup.value);
        let rest = self.without(&present, original)?;

        match &backup {
            // Adding an entry can spread one line over several. If nothing else has changed, that is undone too.
            Some(backup) if backup.differs_only_in_layout(&rest)? => {
                plan.write(&self.path, backup.bytes.as_deref().unwrap_or_default())?;
                plan.remove(&plan::backup_of(&self.path));
            }
            None if self.is_blank(&rest) && !self.path.is_symlink() && self.is_as_we_created_it(&present)? => {
                plan.remove(&self.path);
                present[0].remove_empty_folders(plan);
            }
            _ => {
                // While another of our entries stays, so does the backup from before either.
                if !rest.contains(SERVER_NAME) {
                    plan.back_up(&self.path, bytes)?;
                }
                self.write(&rest, plan)?;
            }
        }
        Ok(())
    }

    fn differs_only_in_layout(&self, text: &str) -> Result<bool, Error> {
        let same_words = without_layout(text) == without_layout(&self.text);
        let both_blank = self.is_blank(text) && self.is_blank(&self.text);
        Ok(self.parse(text)? == self.value && (same_words || both_blank))
    }

    /// Whether registering these in an empty file gives this one, so that the person has tuned nothing in it.
    fn is_as_we_created_it(&self, registrations: &[Registration]) -> Result<bool, Error> {
        let mut entries = Vec::new();
        for registration in registrations {
            entries.extend(registration.entries(&self.program(registration).unwrap_or_default()));
        }
        Ok(self.parse(&self.add("", &entries)?)? == self.value)
    }

    fn is_blank(&self, text: &str) -> bool {
        ["", "{}", self.agent.profile().blank_settings()].contains(&without_layout(text).as_str())
    }

    /// Those of the registrations that this file holds.
    fn present(&self, registrations: &[Registration]) -> Vec<Registration> {
        let is_here =
            |registration: &&Registration| registration.file == self.path && self.program(registration).is_some();
        registrations.iter().filter(is_here).cloned().collect()
    }

    /// The program that a registration starts, if this file holds it.
    fn program(&self, registration: &Registration) -> Option<String> {
        let Some(keys) = registration.server_keys() else { return hook_line::program_in(&self.value["hooks"]) };
        let program = registration.agent.profile().server_program(json_file::at(&self.value, &keys));
        program.filter(|program| hook_line::is_our_program(program)).map(str::to_owned)
    }

    /// Writes new text behind the byte order mark, if the file has one.
    fn write(&self, text: &str, plan: &mut Plan) -> Result<(), Error> {
        let has_mark = self.bytes.as_ref().is_some_and(|bytes| bytes.starts_with(BYTE_ORDER_MARK));
        let mark = if has_mark { BYTE_ORDER_MARK } else { &[] };
        plan.write(&self.path, &[mark, text.as_bytes()].concat())
    }

    fn is_toml(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension == "toml")
    }

    fn parse(&self, text: &str) -> Result<Value, Error> {
        let parsed = if self.is_toml() { toml_file::value(text) } else { json_file::value(text) };
        parsed.map_err(|cause| unparsable(&self.path, &cause))
    }

    fn add(&self, text: &str, entries: &[Entry]) -> Result<String, Error> {
        let edited = if self.is_toml() { toml_file::add(text, entries) } else { json_file::add(text, entries) };
        edited.map_err(|cause| unparsable(&self.path, &cause))
    }

    /// The text without these registrations. `original` is the file before we were in it.
    fn without(&self, registrations: &[Registration], original: &Value) -> Result<String, Error> {
        let edited = if self.is_toml() {
            toml_file::remove(&self.text, registrations)
        } else {
            json_file::remove(&self.text, registrations, original)
        };
        edited.map_err(|cause| unparsable(&self.path, &cause))
    }
}

/// None for any other encoding. UTF-16 could be read, but writing it back as UTF-8 would change the whole file.
fn utf8_text(bytes: &[u8]) -> Option<String> {
    let text = shared::text::decode(bytes).ok()?;
    let before_text = bytes.strip_suffix(text.as_bytes())?;
    let is_utf8 = before_text.is_empty() || before_text.starts_with(BYTE_ORDER_MARK);
    is_utf8.then_some(text.into_owned())
}

fn unparsable(path: &Path, cause: &str) -> Error {
    let advice = format!("{}: {cause}; mend the file, and try again; nothing was changed", path.display());
    Error::invalid("An agent's settings cannot be parsed", advice)
}

fn without_layout(text: &str) -> String {
    text.chars().filter(|letter| !letter.is_whitespace() && *letter != ',').collect()
}
