//! An agent's settings file: read, edited with all else kept, backed up, and put back.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::plan::{self, Plan};
use super::registration::{Entry, NAME, hook_program, is_our_program};
use super::{Registration, Site, json_file, toml_file};
use crate::failure::Failure;

const BOM: &str = "\u{feff}";

pub struct SettingsFile {
    path: PathBuf,
    /// None if there is no such file.
    text: Option<String>,
    value: Value,
}

/// A file that never names us is none of our business, even if it is broken.
pub fn mentions_us(path: &Path) -> bool {
    std::fs::read(path).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(NAME))
}

impl SettingsFile {
    pub fn read(path: &Path) -> Result<Self, Failure> {
        Self::read_as(path, path)
    }

    /// Reads `source` in the format of `path`.
    fn read_as(path: &Path, source: &Path) -> Result<Self, Failure> {
        let mut file = Self { path: path.to_owned(), text: None, value: Value::Null };
        let text = plan::read(source)?.map(String::from_utf8).transpose();
        file.text = text.map_err(|_| file.refusal("it is not UTF-8"))?;
        file.value = file.parse(file.body())?;
        Ok(file)
    }

    fn is_toml(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension == "toml")
    }

    fn body(&self) -> &str {
        self.text.as_deref().unwrap_or_default().trim_start_matches(BOM)
    }

    fn parse(&self, body: &str) -> Result<Value, Failure> {
        if self.is_toml() { toml_file::value(body) } else { json_file::value(body) }
            .map_err(|cause| self.refusal(&cause))
    }

    fn refusal(&self, cause: &str) -> Failure {
        let advice = format!("{}: {cause}; mend the file, and try again; nothing was changed", self.path.display());
        Failure::new(400, "An agent's settings cannot be parsed", advice)
    }

    fn write(&self, body: &str, plan: &mut Plan) -> Result<(), Failure> {
        let mark = if self.text.as_ref().is_some_and(|text| text.starts_with(BOM)) { BOM } else { "" };
        plan.write(&self.path, format!("{mark}{body}").as_bytes())
    }

    fn at(&self, keys: &[&str]) -> &Value {
        keys.iter().fold(&self.value, |value, key| &value[key])
    }

    fn with(&self, body: &str, entries: &[Entry]) -> Result<String, Failure> {
        let add = if self.is_toml() { toml_file::add } else { json_file::add };
        add(body, entries).map_err(|cause| self.refusal(&cause))
    }

    /// The program that this registration starts, if the file holds it.
    pub fn program(&self, registration: &Registration) -> Option<String> {
        fn in_hooks(value: &Value) -> Option<String> {
            match value {
                Value::Array(items) => items.iter().find_map(in_hooks),
                Value::Object(fields) => {
                    value["command"].as_str().and_then(hook_program).or_else(|| fields.values().find_map(in_hooks))
                }
                _ => None,
            }
        }
        match registration.server() {
            Some(keys) => {
                self.at(&keys)["command"].as_str().filter(|command| is_our_program(command)).map(str::to_owned)
            }
            None => in_hooks(&self.value["hooks"]),
        }
    }

    pub fn register(&self, registrations: &[&Registration], site: &Site, plan: &mut Plan) -> Result<(), Failure> {
        let entries: Vec<_> =
            registrations.iter().flat_map(|registration| registration.entries(&site.program)).collect();
        if registrations
            .iter()
            .any(|own| own.server().is_some_and(|keys| !self.at(&keys).is_null()) && self.program(own).is_none())
        {
            let advice = format!(
                "{} has a server named {NAME} that starts another program; rename or remove it; nothing was changed",
                self.path.display()
            );
            return Err(Failure::new(409, "The name is taken", advice));
        }
        let edited = self.with(self.body(), &entries)?;
        if self.parse(&edited)? == self.value {
            return Ok(());
        }
        // The backup is of the file before we were in it. One that we created has none.
        let agent = registrations.first().map(|registration| registration.agent);
        let parts = agent
            .into_iter()
            .flat_map(|agent| [super::Part::Mcp, super::Part::Hook].map(|part| Registration::new(agent, part, site)));
        let ours: Vec<Registration> =
            parts.filter(|own| own.file == self.path && self.program(own).is_some()).collect();
        let has_others = || self.without(&ours.iter().collect::<Vec<_>>(), &Value::Null).map(|rest| !is_blank(&rest));
        if let Some(text) = &self.text
            && (ours.is_empty() || !plan::backup_of(&self.path).exists() && has_others()?)
        {
            plan.back_up(&self.path, text.as_bytes())?;
        }
        self.write(&edited, plan)
    }

    fn without(&self, registrations: &[&Registration], original: &Value) -> Result<String, Failure> {
        let remove = if self.is_toml() { toml_file::remove } else { json_file::remove };
        remove(self.body(), registrations, original).map_err(|cause| self.refusal(&cause))
    }

    pub fn unregister(&self, registrations: &[&Registration], plan: &mut Plan) -> Result<(), Failure> {
        let present: Vec<&Registration> =
            registrations.iter().copied().filter(|own| self.program(own).is_some()).collect();
        let Some(text) = self.text.as_ref().filter(|_| !present.is_empty()) else { return Ok(()) };
        let backup_path = plan::backup_of(&self.path);
        let backup = Self::read_as(&self.path, &backup_path).ok().filter(|backup| backup.text.is_some());
        let rest = self.without(&present, backup.as_ref().map_or(&Value::Null, |backup| &backup.value))?;
        let rest_value = self.parse(&rest)?;
        let as_written: Vec<Entry> =
            present.iter().flat_map(|own| own.entries(&self.program(own).unwrap_or_default())).collect();
        // Adding an entry can spread one line over several. If nothing else has changed, that is undone too.
        let is_as_before = |backup: &&Self| {
            backup.value == rest_value
                && (squeezed(backup.body()) == squeezed(&rest) || is_blank(&rest) && is_blank(backup.body()))
        };
        if let Some(original) = backup.as_ref().filter(is_as_before).and_then(|backup| backup.text.as_ref()) {
            plan.write(&self.path, original.as_bytes())?;
            plan.remove(&backup_path);
        } else if backup.is_none()
            && is_blank(&rest)
            && !self.path.is_symlink()
            && self.parse(&self.with("", &as_written)?)? == self.value
        {
            plan.remove(&self.path);
            self.path
                .parent()
                .filter(|folder| folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.')))
                .into_iter()
                .for_each(|folder| plan.remove_folder_if_empty(folder));
        } else {
            // While another of our entries stays, so does the backup from before either.
            if !rest.contains(NAME) {
                plan.back_up(&self.path, text.as_bytes())?;
            }
            self.write(&rest, plan)?;
        }
        Ok(())
    }
}

fn squeezed(text: &str) -> String {
    text.chars().filter(|letter| !letter.is_whitespace() && *letter != ',').collect()
}

/// Cursor's hooks file needs its version, which says nothing by itself.
fn is_blank(text: &str) -> bool {
    matches!(squeezed(text).as_str(), "" | "{}" | r#"{"version":1}"#)
}
