//! What each agent's settings must hold to start our MCP server or our hook.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::Site;
use crate::agent::Agent;
use crate::home;

pub const NAME: &str = "agent-interact";
/// How long a hook waits for the person. It is registered with ten seconds more.
const HOOK_SECONDS: u64 = 900;
/// What a window needs, and an agent may strip from an MCP server.
const DISPLAY_VARIABLES: [&str; 5] =
    ["DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS"];
/// What tells a remote session, and where the settings are. Codex strips these too.
const OTHER_VARIABLES: [&str; 6] =
    ["SSH_CONNECTION", "BROWSER", "WSL_DISTRO_NAME", "WSL_INTEROP", "XDG_CONFIG_HOME", home::VARIABLE];
const GEMINI_TOOLS: &str =
    "run_shell_command|write_file|replace|read_file|read_many_files|grep_search|web_fetch|mcp_.*";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Mcp,
    Hook,
}

pub struct Registration {
    pub agent: Agent,
    pub part: Part,
    pub file: PathBuf,
}

pub type Keys = Vec<&'static str>;

/// One thing that a settings file must hold.
pub enum Entry {
    /// The value at these keys.
    Value(Keys, Value),
    /// The same, unless the person has set another.
    Default(Keys, Value),
    /// A string in a list.
    Member(Keys, &'static str),
    /// An item of a list of hooks. One that already runs this program is left as the person has tuned it.
    Hook(Keys, Value),
}

impl Registration {
    pub fn new(agent: Agent, part: Part, site: &Site) -> Self {
        let own = |name: &str| site.folder(agent).join(name);
        let file = match (agent, part) {
            (Agent::Claude, Part::Mcp) if site.project.is_some() => site.root().join(".mcp.json"),
            (Agent::Claude, Part::Mcp) => {
                site.moved_folder(agent).unwrap_or_else(|| site.home.clone()).join(".claude.json")
            }
            (Agent::Claude, Part::Hook) | (Agent::Gemini, _) => own("settings.json"),
            (Agent::Codex, Part::Mcp) => own("config.toml"),
            (Agent::Cursor, Part::Mcp) => own("mcp.json"),
            (Agent::Codex | Agent::Cursor, Part::Hook) => own("hooks.json"),
        };
        Self { agent, part, file }
    }

    /// The keys of our server's own table, all of which goes when it is unregistered.
    pub fn server(&self) -> Option<Keys> {
        (self.part == Part::Mcp)
            .then(|| vec![if self.agent == Agent::Codex { "mcp_servers" } else { "mcpServers" }, NAME])
    }

    pub fn entries(&self, program: &str) -> Vec<Entry> {
        self.server().map_or_else(|| self.hook_entries(program), |server| self.server_entries(&server, program))
    }

    fn server_entries(&self, server: &[&'static str], program: &str) -> Vec<Entry> {
        let at = |keys: &[&'static str]| [server, keys].concat();
        let typed = matches!(self.agent, Agent::Claude | Agent::Cursor);
        let mut entries: Vec<Entry> = typed.then(|| Entry::Value(at(&["type"]), json!("stdio"))).into_iter().collect();
        entries.extend([Entry::Value(at(&["command"]), json!(program)), Entry::Default(at(&["args"]), json!(["mcp"]))]);
        match self.agent {
            Agent::Claude => {}
            Agent::Codex => entries.extend(
                DISPLAY_VARIABLES.iter().chain(&OTHER_VARIABLES).map(|name| Entry::Member(at(&["env_vars"]), name)),
            ),
            Agent::Cursor => entries.extend(
                DISPLAY_VARIABLES.map(|name| Entry::Default(at(&["env", name]), json!(format!("${{env:{name}}}")))),
            ),
            // Gemini takes any name with AUTH in it for a secret.
            Agent::Gemini => {
                entries.push(Entry::Member(vec!["security", "environmentVariableRedaction", "allowed"], "XAUTHORITY"))
            }
        }
        entries
    }

    fn hook_entries(&self, program: &str) -> Vec<Entry> {
        // Agents run the line through a shell. On Windows that may be Git Bash, which takes a backslash for an escape.
        let program = if cfg!(windows) { program.replace('\\', "/") } else { program.to_owned() };
        let program = shlex::try_quote(&program).unwrap_or_default();
        let (command, timeout) =
            (format!("{program} hook {} --timeout {HOOK_SECONDS}", self.agent.word()), HOOK_SECONDS + 10);
        let hook = |event: &'static str, item: Value| Entry::Hook(vec!["hooks", event], item);
        match self.agent {
            Agent::Claude | Agent::Codex => {
                vec![hook(
                    "PermissionRequest",
                    json!({"matcher": "*", "hooks": [{"type": "command", "command": command, "timeout": timeout}]}),
                )]
            }
            Agent::Cursor => {
                let item = json!({"command": command, "timeout": timeout, "failClosed": true});
                vec![
                    Entry::Default(vec!["version"], json!(1)),
                    hook("beforeShellExecution", item.clone()),
                    hook("beforeMCPExecution", item),
                ]
            }
            Agent::Gemini => {
                let handler = json!({"type": "command", "name": NAME, "command": command, "timeout": timeout * 1000});
                vec![hook("BeforeTool", json!({"matcher": GEMINI_TOOLS, "hooks": [handler]}))]
            }
        }
    }

    /// What the person must still do.
    pub fn note(&self) -> Option<&'static str> {
        match (self.agent, self.part) {
            (Agent::Codex, Part::Hook) => {
                Some("Codex skips a new or changed hook until you trust it: run /hooks in Codex.")
            }
            (Agent::Gemini, Part::Mcp) => Some("Gemini CLI starts MCP servers only in folders that you trust."),
            (Agent::Gemini, Part::Hook) => {
                Some("Gemini CLI still shows its own confirmation after a hook allows a call.")
            }
            _ => None,
        }
    }
}

pub fn is_our_program(path: &str) -> bool {
    Path::new(path).file_stem().is_some_and(|name| name.to_string_lossy().starts_with(NAME))
}

/// The program of a hook's command line, if the line runs our hook. Variables may be set before it.
pub fn hook_program(command: &str) -> Option<String> {
    let words = shlex::split(command)?;
    words.windows(2).find(|pair| pair[1] == "hook" && is_our_program(&pair[0])).map(|pair| pair[0].clone())
}
