//! Saved rules. Lasting ones are in the user's own `rules.toml`, and those of a session in a file that expires.
//!
//! No file in a project is ever read, so a repository that was cloned can grant nothing.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use shared::dialog::Permission;
use shared::rule::{Behavior, Life, Rule, SavedRule};
use toml_edit::DocumentMut;

use super::document::{self, TEMPLATE, append, identified, lasting, list_in, take_out};
use super::{Places, Ruling};
use crate::home::{Home, write_private};
use crate::platform;
use crate::time::{self, DAY, Millis};

/// Of the file of session rules.
const FORMAT: i64 = 1;
/// No agent says when its session has ended.
const SESSION_LIFE: Millis = DAY;

pub struct Store {
    lasting: PathBuf,
    sessions: PathBuf,
    lock: PathBuf,
}

#[derive(Default)]
pub struct Saved {
    pub rules: Vec<SavedRule>,
    /// The lasting file's name and fault. Then `rules` holds only what restrictions could be read from it.
    pub broken: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
struct Sessions {
    version: i64,
    rules: Vec<SavedRule>,
}

/// A sub-agent has session rules of its own, and never its parent's.
fn subagent_of(permission: &Permission) -> Option<String> {
    permission.subagent.as_ref().map(|subagent| subagent.id.clone().unwrap_or_default())
}

impl Store {
    pub fn new(home: &Home) -> Self {
        Self {
            lasting: home.config.join("rules.toml"),
            sessions: home.state.join("session-rules.json"),
            lock: home.state.join("rules.lock"),
        }
    }

    pub fn files(&self) -> [PathBuf; 2] {
        [self.lasting.clone(), self.sessions.clone()]
    }

    /// Needs no lock, since each file is replaced whole.
    pub fn load(&self) -> Saved {
        let mut saved = Saved::default();
        let mut faults = Vec::new();
        match self.document() {
            Ok(document) => document::read(&document, &mut saved.rules, &mut faults),
            Err(fault) => faults.push(fault),
        }
        if let Some(fault) = faults.first() {
            saved.broken = Some(format!("{}: {fault}", self.lasting.display()));
            saved.rules.retain(|rule| rule.behavior != Behavior::Allow);
        }
        saved.rules.extend(self.session_rules());
        saved
    }

    fn document(&self) -> Result<DocumentMut, String> {
        let bytes = match fs::read(&self.lasting) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => TEMPLATE.into(),
            read => read.map_err(|error| error.to_string())?,
        };
        crate::settings::parse_toml(&bytes)
    }

    /// A damaged file only loses allowances, so it counts as empty.
    fn session_rules(&self) -> Vec<SavedRule> {
        let sessions: Sessions =
            fs::read(&self.sessions).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
        let now = time::now();
        sessions
            .rules
            .into_iter()
            .filter(|rule| sessions.version == FORMAT && rule.session.is_some() && rule.expires_at > Some(now))
            .collect()
    }

    /// Runs `change` while no other process may.
    fn locked<T>(&self, change: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        self.lock.parent().map(platform::create_private_folder).transpose()?;
        let lock = platform::private_file().write(true).create(true).open(&self.lock)?;
        lock.lock()?;
        change()
    }

    fn edit_lasting(&self, edit: impl FnOnce(&mut DocumentMut) -> Option<()>) -> io::Result<()> {
        if let Some(broken) = self.load().broken {
            return Err(io::Error::other(broken));
        }
        let mut document = self.document().map_err(io::Error::other)?;
        edit(&mut document)
            .ok_or_else(|| io::Error::other(format!("{} has no place for the rule", self.lasting.display())))?;
        let before = fs::read(&self.lasting).unwrap_or_default();
        let text = crate::settings::with_line_ends_of(&String::from_utf8_lossy(&before), document.to_string());
        // The file may be a link into the user's dotfiles, and must stay one.
        write_private(&self.lasting.canonicalize().unwrap_or_else(|_| self.lasting.clone()), text.as_bytes())
    }

    fn save_sessions(&self, rules: Vec<SavedRule>) -> io::Result<()> {
        write_private(&self.sessions, &serde_json::to_vec(&Sessions { version: FORMAT, rules })?)
    }

    /// Saves allow rules for the session or the project of `permission`, or for everywhere.
    pub fn grant(
        &self,
        rules: &[String],
        life: Life,
        permission: &Permission,
        project: Option<&Path>,
    ) -> io::Result<()> {
        let project = match life {
            Life::Project => {
                Some(project.and_then(Path::to_str).ok_or_else(|| io::Error::other("the request names no project"))?)
            }
            Life::Session | Life::Everywhere => None,
        };
        self.locked(|| {
            if life == Life::Session {
                let (session, subagent, expires_at) =
                    (permission.session.clone(), subagent_of(permission), Some(time::now() + SESSION_LIFE));
                let new = |rule: &String| {
                    identified(SavedRule {
                        scope: life,
                        session: session.clone(),
                        subagent: subagent.clone(),
                        expires_at,
                        ..lasting(rule, Behavior::Allow, None)
                    })
                };
                let new: Vec<SavedRule> = rules.iter().map(new).collect();
                let old = self.session_rules().into_iter().filter(|old| new.iter().all(|own| own.id != old.id));
                return self.save_sessions(old.chain(new.iter().cloned()).collect());
            }
            self.edit_lasting(|document| {
                let list = list_in(document, project, Behavior::Allow)?;
                for rule in rules {
                    if !list.iter().any(|own| own.as_str() == Some(rule)) {
                        append(list, rule);
                    }
                }
                Some(())
            })
        })
    }

    /// Removes the rule with this id, or every one with this text. Returns those that went.
    pub fn remove(&self, which: &str) -> io::Result<Vec<SavedRule>> {
        self.locked(|| {
            let saved = self.load();
            let gone: Vec<SavedRule> =
                saved.rules.into_iter().filter(|rule| rule.id == which || rule.rule == which).collect();
            let (of_sessions, of_file): (Vec<&SavedRule>, Vec<&SavedRule>) =
                gone.iter().partition(|rule| rule.scope == Life::Session);
            if !of_sessions.is_empty() {
                self.save_sessions(self.session_rules().into_iter().filter(|rule| !gone.contains(rule)).collect())?;
            }
            if !of_file.is_empty() || (gone.is_empty() && saved.broken.is_some()) {
                self.edit_lasting(|document| {
                    of_file.iter().try_for_each(|rule| {
                        list_in(document, rule.project.as_deref(), rule.behavior).map(|list| take_out(list, &rule.rule))
                    })
                })?;
            }
            Ok(gone)
        })
    }
}

impl Saved {
    /// The rules in force for a call: these, as far as they apply, and its own.
    pub fn rulings(&self, permission: &Permission, places: &Places<'_>) -> Vec<Ruling> {
        let in_project = |project: &str| {
            let project = places.target(project)?.written;
            // Outside any repository, a project is its folder and all below it.
            let holds = |folder: &Path| {
                if places.repository.is_some() { folder == project } else { folder.starts_with(&project) }
            };
            places.spellings(places.project()?).iter().any(|folder| holds(folder)).then_some(project)
        };
        let subagent = subagent_of(permission);
        let saved = self.rules.iter().filter_map(|saved| {
            let applies =
                saved.scope != Life::Session || (saved.session == permission.session && saved.subagent == subagent);
            let project = match &saved.project {
                // A restriction also holds in a repository inside the project, such as a submodule.
                Some(project) if saved.behavior != Behavior::Allow => {
                    let project = places.target(project)?.written;
                    Some(
                        places
                            .spellings(places.cwd.as_ref()?)
                            .iter()
                            .any(|cwd| cwd.starts_with(&project))
                            .then_some(project)?,
                    )
                }
                Some(project) => Some(in_project(project)?),
                None => None,
            };
            applies.then_some((&saved.rule, saved.behavior, project))
        });
        let lists =
            permission.rules.iter().flat_map(|lists| Behavior::ALL.map(|behavior| (lists.of(behavior), behavior)));
        let own = lists.flat_map(|(rules, behavior)| rules.iter().map(move |rule| (rule, behavior, None)));
        saved
            .chain(own)
            .filter_map(|(rule, behavior, project)| Some(Ruling { rule: Rule::parse(rule).ok()?, behavior, project }))
            .collect()
    }
}
