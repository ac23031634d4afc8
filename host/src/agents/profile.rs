//! All that the rest of the program may ask about an agent.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use shared::dialog::Permission;
use shared::rule::RuleLists;

use super::hook::{EventError, HookEvent, Outcome};
use super::settings::{Entry, Folder, HookCommand, Keys, OwnFile, Part, SERVER_NAME, Scope};
use super::surroundings::Surroundings;
use crate::base::time::Millis;

/// Whose environment has the display that the person is looking at.
pub enum DisplaySource {
    Ours,
    /// The agent empties the display for its commands, and still has it.
    AgentIfEmptied,
    /// If a daemon with this argument runs us, that has the display of whichever terminal started it.
    TerminalOfDaemon(&'static str),
}

/// Each agent implements this in a file of its own. A default is what most agents do.
pub trait Profile {
    // How it is recognised.

    /// The name that the person knows it by.
    fn name(&self) -> &'static str;

    /// The name of its program on the PATH.
    fn program(&self) -> &'static str;

    /// The variables that it sets for the commands that it runs. Any one of them identifies it.
    fn command_variables(&self) -> &'static [&'static str];

    /// The one of them that names its conversation.
    fn session_variable(&self) -> Option<&'static str> {
        None
    }

    /// The variable that it sets in a sandbox with no network, where a command cannot reach the host.
    fn offline_sandbox_variable(&self) -> Option<&'static str> {
        None
    }

    /// Whether an MCP client with this name, in lower case, is this agent.
    fn is_mcp_client(&self, name: &str) -> bool {
        name.starts_with(self.program())
    }

    fn display_source(&self) -> DisplaySource {
        DisplaySource::Ours
    }

    /// Whether its model sees a tool's schema only once it asks for it, and not in every request.
    fn loads_tools_on_demand(&self) -> bool {
        false
    }

    /// Whether our MCP server is to offer it resources.
    fn wants_resources(&self) -> bool {
        true
    }

    // What `install` writes, and where.

    fn folder(&self) -> Folder;

    /// The files and folders in a project that steer it.
    fn guarded_names(&self) -> Vec<&'static str> {
        vec![self.folder().in_project]
    }

    fn parts(&self, _scope: &Scope) -> &'static [Part] {
        &[Part::McpServer, Part::Hook]
    }

    /// The folder that holds its skills.
    fn skills_folder(&self, scope: &Scope) -> PathBuf {
        scope.shared_skills_folder()
    }

    /// The file that registers this part. Its extension tells TOML from JSON.
    fn settings_file(&self, part: Part, scope: &Scope) -> PathBuf;

    /// A settings file that says nothing, written without blanks or commas.
    fn blank_settings(&self) -> &'static str {
        "{}"
    }

    /// The keys of our MCP server's table, all of which goes when the server is unregistered.
    fn server_keys(&self) -> Keys {
        vec!["mcpServers", SERVER_NAME]
    }

    /// What its settings must hold to start `program` as our MCP server.
    fn server_entries(&self, program: &str) -> Vec<Entry>;

    /// The program that a server's table starts.
    fn server_program<'table>(&self, server: &'table Value) -> Option<&'table str> {
        server["command"].as_str()
    }

    /// What its settings must hold to run our permission hook, and to use us without asking for leave.
    fn hook_entries(&self, _hook: &HookCommand, _scope: &Scope) -> Vec<Entry> {
        Vec::new()
    }

    /// For `Part::OwnFile`. `present` is its text so far.
    fn own_file(&self, _program: &str, _present: &str) -> Option<OwnFile> {
        None
    }

    /// The events whose hooks of ours it skips, since the person has not trusted them. `settings` are from the file
    /// with the user's MCP servers, and `is_ours` tells our command lines.
    fn untrusted_events(&self, _hooks: (&Path, &Value), _settings: &Value, _is_ours: fn(&str) -> bool) -> Vec<String> {
        Vec::new()
    }

    /// Its own rules for reading files, beyond which it reads only in the project. None if it may read any file.
    fn read_limits(&self, _project: &Path, _around: &dyn Surroundings) -> Option<RuleLists> {
        None
    }

    /// What the person must know, or still do, once this part is registered.
    fn install_note(&self, _part: Part) -> Option<&'static str> {
        None
    }

    // How it talks to a permission hook.

    /// How long our hook waits if no timeout is given: just under the agent's own default timeout for hooks.
    fn hook_timeout(&self) -> Millis;

    fn read_event(&self, event: &Value, around: &dyn Surroundings) -> Result<HookEvent, EventError>;

    /// What is the same in each of its events about this call. There are several if it later asks about each apart.
    fn call_keys(&self, call: &Permission) -> Vec<Value> {
        let mut input = call.input.clone();
        // Codex adds the model's reason to a command in only one of its events.
        input.retain(|key, _| key != "description" || call.tool != "Bash");
        input.sort_keys();
        vec![json!([call.tool, input])]
    }

    /// As much of an input that is not JSON as `hook_output` needs to give a safe answer.
    fn salvage_event(&self, _input: &[u8]) -> Value {
        Value::Null
    }

    /// What the hook prints, if anything.
    fn hook_output(&self, event: &Value, outcome: Outcome, around: &dyn Surroundings) -> Option<Value>;
}
