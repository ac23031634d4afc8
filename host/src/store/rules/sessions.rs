//! `session-rules.json`: the rules that were granted for one session of an agent.
//!
//! The types here are the stored format. A change to their JSON needs a new `VERSION`.

use std::path::Path;
use std::{fs, io};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use shared::rule::{Behavior, Life, SavedRule};

use crate::base::home::write_private;
use crate::base::time::{self, Millis};
use crate::store::mirror::stored_enum;

const VERSION: i64 = 1;

/// All that every version has in common.
#[derive(Deserialize)]
struct Header {
    version: i64,
}

#[derive(Serialize, Deserialize)]
struct StoredFile {
    version: i64,
    rules: Vec<StoredRule>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct StoredRule {
    id: String,
    rule: String,
    behavior: StoredBehavior,
    scope: StoredScope,
    #[serde(skip_serializing_if = "Option::is_none")]
    project: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    session: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    subagent: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expires_at: Option<Millis>,
}

stored_enum!(StoredBehavior for Behavior { Allow = "allow", Ask = "ask", Deny = "deny" });
stored_enum!(StoredScope for Life { Session = "session", Project = "project", Everywhere = "everywhere" });

/// The rules that have not expired. A file that is damaged, or of another version, only loses allowances, so it
/// counts as empty.
pub fn load(path: &Path) -> Vec<SavedRule> {
    let Some(file) = read::<StoredFile>(path).filter(|file| file.version == VERSION) else { return Vec::new() };
    let now = time::now();
    let is_current = |rule: &StoredRule| rule.session.is_some() && rule.expires_at.is_some_and(|end| end > now);
    file.rules.into_iter().filter(is_current).map(SavedRule::from).collect()
}

/// Replaces the file, unless a later agent-interact wrote it and may still need it.
pub fn save(path: &Path, rules: Vec<SavedRule>) -> io::Result<()> {
    if let Some(Header { version }) = read(path)
        && version > VERSION
    {
        return Err(io::Error::other(format!(
            "{} is of version {version}, which needs a later agent-interact, so it was left as it is; upgrade, or delete the file",
            path.display()
        )));
    }
    let file = StoredFile { version: VERSION, rules: rules.into_iter().map(StoredRule::from).collect() };
    write_private(path, &serde_json::to_vec(&file)?)
}

fn read<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let bytes = fs::read(path).ok()?;
    serde_json::from_str(&shared::text::decode(&bytes).ok()?).ok()
}

impl From<StoredRule> for SavedRule {
    fn from(StoredRule { id, rule, behavior, scope, project, session, subagent, expires_at }: StoredRule) -> Self {
        Self { id, rule, behavior: behavior.into(), scope: scope.into(), project, session, subagent, expires_at }
    }
}

impl From<SavedRule> for StoredRule {
    fn from(SavedRule { id, rule, behavior, scope, project, session, subagent, expires_at }: SavedRule) -> Self {
        Self { id, rule, behavior: behavior.into(), scope: scope.into(), project, session, subagent, expires_at }
    }
}
