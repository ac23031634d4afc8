//! Saved rules. Lasting ones are in the user's own `rules.toml`, and those of a session in a file that expires.
//!
//! No file in a project is ever read, so a repository that was cloned can grant nothing.

mod document;
mod saved;
mod sessions;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use shared::dialog::Permission;
use shared::rule::{Behavior, Life, SavedRule};
use toml_edit::{Array, DocumentMut};

use crate::base::home::Home;
use crate::base::time::{self, DAY, Millis};
use crate::base::{platform, toml};

/// No agent says when its session has ended.
const SESSION_LIFE: Millis = DAY;

#[derive(Clone)]
pub struct RuleStore {
    lasting_file: PathBuf,
    sessions_file: PathBuf,
    lock_file: PathBuf,
}

pub struct SavedRules {
    pub rules: Vec<SavedRule>,
    /// The name of `rules.toml` and its first error. Then only the restrictions that could be read from it are kept.
    pub broken: Option<String>,
}

impl RuleStore {
    pub fn new(home: &Home) -> Self {
        Self {
            lasting_file: home.config.join("rules.toml"),
            sessions_file: home.state.join("session-rules.json"),
            lock_file: home.state.join("rules.lock"),
        }
    }

    pub fn files(&self) -> [PathBuf; 2] {
        [self.lasting_file.clone(), self.sessions_file.clone()]
    }

    /// Needs no lock, since each file is replaced whole.
    pub fn load(&self) -> SavedRules {
        let document::Contents { mut rules, errors } = match self.document() {
            Ok(document) => document::read(&document),
            Err(error) => document::Contents { rules: Vec::new(), errors: vec![error] },
        };
        let broken = errors.first().map(|error| format!("{}: {error}", self.lasting_file.display()));
        if broken.is_some() {
            rules.retain(|rule| rule.behavior != Behavior::Allow);
        }
        rules.extend(sessions::load(&self.sessions_file));
        SavedRules { rules, broken }
    }

    /// Saves allow rules for the session of `permission`, for its project, or for everywhere.
    pub fn grant(
        &self,
        rules: &[String],
        life: Life,
        permission: &Permission,
        project: Option<&Path>,
    ) -> io::Result<()> {
        let _lock = self.lock()?;
        match (life, project.and_then(Path::to_str)) {
            (Life::Session, _) => self.grant_for_session(rules, permission),
            (Life::Project, Some(project)) => self.add_lasting(rules, Behavior::Allow, Some(project)),
            (Life::Project, None) => Err(io::Error::other("the request names no project")),
            (Life::Everywhere, _) => self.add_lasting(rules, Behavior::Allow, None),
        }
    }

    pub fn add(&self, rule: &str, behavior: Behavior, project: Option<&str>) -> io::Result<SavedRule> {
        let _lock = self.lock()?;
        self.add_lasting(&[rule.to_owned()], behavior, project)?;
        Ok(saved::lasting(rule, behavior, project))
    }

    /// Removes the rule with this id, or every one with this text. Returns those that went.
    pub fn remove(&self, id_or_text: &str) -> io::Result<Vec<SavedRule>> {
        let _lock = self.lock()?;
        let SavedRules { rules: mut removed, broken } = self.load();
        removed.retain(|rule| rule.id == id_or_text || rule.rule == id_or_text);
        // The rule may be in the part of the file that could not be read.
        if removed.is_empty()
            && let Some(error) = broken
        {
            return Err(io::Error::other(error));
        }
        if removed.iter().any(|rule| rule.scope == Life::Session) {
            let mut kept = sessions::load(&self.sessions_file);
            kept.retain(|rule| !removed.contains(rule));
            sessions::save(&self.sessions_file, kept)?;
        }
        let lasting: Vec<&SavedRule> = removed.iter().filter(|rule| rule.scope != Life::Session).collect();
        if !lasting.is_empty() {
            let mut document = self.document_to_edit()?;
            for rule in lasting {
                document::remove(self.list_in(&mut document, rule.project.as_deref(), rule.behavior)?, &rule.rule);
            }
            toml::replace(&self.lasting_file, &document)?;
        }
        Ok(removed)
    }

    /// A rule that is granted again starts its life anew.
    fn grant_for_session(&self, texts: &[String], permission: &Permission) -> io::Result<()> {
        let expires_at = time::now() + SESSION_LIFE;
        let mut rules = sessions::load(&self.sessions_file);
        for text in texts {
            let granted = saved::for_session(text, permission, expires_at);
            rules.retain(|rule| rule.id != granted.id);
            rules.push(granted);
        }
        sessions::save(&self.sessions_file, rules)
    }

    fn add_lasting(&self, rules: &[String], behavior: Behavior, project: Option<&str>) -> io::Result<()> {
        let mut document = self.document_to_edit()?;
        let list = self.list_in(&mut document, project, behavior)?;
        for rule in rules {
            document::add(list, rule);
        }
        toml::replace(&self.lasting_file, &document)
    }

    /// No other process may change the rules until the returned file is dropped.
    fn lock(&self) -> io::Result<File> {
        if let Some(folder) = self.lock_file.parent() {
            platform::create_private_folder(folder)?;
        }
        let file = platform::private_file().write(true).create(true).open(&self.lock_file)?;
        file.lock()?;
        Ok(file)
    }

    fn document(&self) -> Result<DocumentMut, String> {
        match fs::read(&self.lasting_file) {
            Ok(bytes) => toml::parse(&bytes),
            Err(error) if error.kind() == io::ErrorKind::NotFound => toml::parse(document::TEMPLATE.as_bytes()),
            Err(error) => Err(error.to_string()),
        }
    }

    /// A broken file is left for the user to mend.
    fn document_to_edit(&self) -> io::Result<DocumentMut> {
        let broken = |error: &str| io::Error::other(format!("{}: {error}", self.lasting_file.display()));
        let document = self.document().map_err(|error| broken(&error))?;
        match document::read(&document).errors.first() {
            Some(error) => Err(broken(error)),
            None => Ok(document),
        }
    }

    fn list_in<'document>(
        &self,
        document: &'document mut DocumentMut,
        project: Option<&str>,
        behavior: Behavior,
    ) -> io::Result<&'document mut Array> {
        document::list_in(document, project, behavior)
            .ok_or_else(|| io::Error::other(format!("{} has no place for the rule", self.lasting_file.display())))
    }
}
