//! All that the rest of the program may ask about an agent.

use std::path::PathBuf;

use serde_json::Value;

use super::hook::{EventError, HookCall, Outcome};
use super::settings::{Entry, Folder, HookCommand, Keys, Part, SERVER_NAME, Scope};
use crate::base::time::Millis;

/// Each agent implements this in a file of its own. A default is what most agents do.
pub trait Profile {
    // How it is recognised.

    /// The name that the person knows it by.
    fn name(&self) -> &'static str;

    /// The name of its program on the PATH.
    fn program(&self) -> &'static str;

    /// The variables that it sets for the commands that it runs. Any one of them identifies it.
    fn command_variables(&self) -> &'static [&'static str];

    /// The variable that it sets in a sandbox with no network, where a command cannot reach the host.
    fn offline_sandbox_variable(&self) -> Option<&'static str> {
        None
    }

    /// Whether an MCP client with this name, in lower case, is this agent.
    fn is_mcp_client(&self, name: &str) -> bool {
        name.starts_with(self.program())
    }

    // What `install` writes, and where.

    fn folder(&self) -> Folder;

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

    /// What its settings must hold to run our permission hook.
    fn hook_entries(&self, hook: &HookCommand) -> Vec<Entry>;

    /// What the person must know, or still do, once this part is registered.
    fn install_note(&self, _part: Part) -> Option<&'static str> {
        None
    }

    // How it talks to a permission hook.

    /// How long our hook waits if no timeout is given: just under the agent's own default timeout for hooks.
    fn hook_timeout(&self) -> Millis;

    /// The tool call that a hook's input is about. None for an event that we do not handle.
    fn read_event(&self, event: &Value) -> Result<Option<HookCall>, EventError>;

    /// As much of an input that is not JSON as `hook_output` needs to give a safe answer.
    fn salvage_event(&self, _input: &[u8]) -> Value {
        Value::Null
    }

    /// What the hook prints, if anything.
    fn hook_output(&self, event: &Value, outcome: Outcome) -> Option<Value>;
}
