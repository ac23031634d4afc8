//! The terms in which an agent describes its settings: where they are, and what they must hold to start us.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

/// The name of our MCP server in an agent's settings.
pub const SERVER_NAME: &str = "agent-interact";

/// Whose settings are meant: the user's, or one project's.
#[derive(Clone)]
pub struct Scope {
    pub home: PathBuf,
    pub project: Option<PathBuf>,
}

impl Scope {
    /// The user's scope, and this project's.
    pub fn and_of(&self, project: &Path) -> [Self; 2] {
        [None, Some(project.to_owned())].map(|project| Self { home: self.home.clone(), project })
    }

    /// Most agents read this folder, and would list a skill twice if it were in their own folders too.
    pub fn shared_skills_folder(&self) -> PathBuf {
        self.project.as_ref().unwrap_or(&self.home).join(".agents").join("skills")
    }
}

/// Where an agent keeps its settings.
pub struct Folder {
    pub in_home: &'static str,
    pub in_project: &'static str,
    /// A variable that names a folder to use in place of `in_home`.
    pub variable: Option<&'static str>,
}

impl Folder {
    pub fn path(&self, scope: &Scope) -> PathBuf {
        match &scope.project {
            Some(project) => project.join(self.in_project),
            None => self.moved_to().unwrap_or_else(|| self.usual_path(&scope.home)),
        }
    }

    pub fn usual_path(&self, home: &Path) -> PathBuf {
        home.join(self.in_home)
    }

    /// The folder that the variable names, if it is set.
    pub(super) fn moved_to(&self) -> Option<PathBuf> {
        std::env::var_os(self.variable?).filter(|folder| !folder.is_empty()).map(PathBuf::from)
    }
}

/// A part of us that an agent's settings start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    McpServer,
    Hook,
    /// A file that is all ours, and comes and goes with the hook: a plugin, or the agent's rules about us.
    OwnFile,
}

impl Part {
    pub const ALL: [Self; 3] = [Self::McpServer, Self::Hook, Self::OwnFile];
}

pub struct OwnFile {
    /// What starts a comment in it.
    pub comment: &'static str,
    pub text: String,
}

/// How an agent is to run our hook.
pub struct HookCommand {
    /// A command line for a shell.
    pub line: String,
    /// How long the agent must let it run.
    pub timeout_seconds: u64,
}

/// The keys that lead from the top of a settings file to a value.
pub type Keys = Vec<&'static str>;

/// One thing that a settings file must hold.
pub enum Entry {
    /// This value at these keys.
    Value(Keys, Value),
    /// The same, unless the person has set another.
    Default(Keys, Value),
    /// This string in the list at these keys.
    Member(Keys, String),
    /// An item in the list of an event under `hooks`, unless a hook of ours is there already. The person may have tuned
    /// that, or moved it to another event.
    Hook { event: &'static str, item: Value },
    /// The same, unless this very event has one.
    FurtherHook { event: &'static str, item: Value },
}

pub(super) fn members(keys: &[&'static str], names: impl IntoIterator<Item = impl Into<String>>) -> Vec<Entry> {
    names.into_iter().map(|name| Entry::Member(keys.to_vec(), name.into())).collect()
}

pub(super) fn keys_below(table: &[&'static str], keys: &[&'static str]) -> Keys {
    [table, keys].concat()
}

/// The `command` and `args` with which most agents start an MCP server.
pub(super) fn command_entries(server: &[&'static str], program: &str) -> Vec<Entry> {
    vec![
        Entry::Value(keys_below(server, &["command"]), json!(program)),
        Entry::Default(keys_below(server, &["args"]), json!(["mcp"])),
    ]
}

/// The same, for an agent that also wants the server's `type`.
pub(super) fn stdio_entries(server: &[&'static str], program: &str) -> Vec<Entry> {
    let mut entries = vec![Entry::Value(keys_below(server, &["type"]), json!("stdio"))];
    entries.extend(command_entries(server, program));
    entries
}
