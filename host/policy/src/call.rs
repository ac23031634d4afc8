//! A tool call, read for what it does.

use serde_json::{Map, Value};
use shared::dialog::Permission;
use shared::dialog::permission::Shell;
use shared::rule::tool_name;
use url::Url;

use crate::apply_patch;
use crate::shell::parse;
use crate::shell::script::Script;

/// The keys that name a tool's file.
pub const PATH_KEYS: [&str; 3] = ["file_path", "path", "notebook_path"];
/// The keys that name the folder in which a command starts.
const FOLDER_KEYS: [&str; 4] = ["dir_path", "working_directory", "directory", "workdir"];

pub struct ToolCall<'request> {
    pub permission: &'request Permission,
    /// The tool's usual name, where it has two.
    pub tool: &'request str,
    pub action: ToolAction<'request>,
    /// A `foreign_command`, as far as bash can read it. It is for the restrictions alone.
    foreign_script: Option<Script>,
}

pub enum ToolAction<'request> {
    Shell {
        text: &'request str,
        script: Script,
    },
    /// Paths as given. A None is a file that the input does not name clearly.
    Write(Vec<Option<String>>),
    Read(Option<String>),
    /// None unless it is a valid HTTP or HTTPS address.
    Fetch(Option<Url>),
    /// A plan or a question, which only a person can answer.
    Consult,
    Other,
}

impl<'request> ToolCall<'request> {
    pub fn new(permission: &'request Permission) -> Self {
        let tool = tool_name(&permission.tool);
        let input = &permission.input;
        let action = match tool {
            "Bash" => match text_at(input, "command") {
                Some(text) => ToolAction::Shell {
                    text,
                    script: script_of(text, permission, permission.shell == Some(Shell::PowerShell)),
                },
                None => ToolAction::Shell { text: "", script: Script::unreadable() },
            },
            "Edit" | "MultiEdit" | "Write" | "NotebookEdit" | "Delete" => ToolAction::Write(written_paths(input)),
            "apply_patch" => ToolAction::Write(patched_paths(input)),
            "Grep" | "Glob" if named_paths(input).is_empty() => {
                ToolAction::Read(Some(text_at(input, "dir_path").unwrap_or(".").to_owned()))
            }
            "Read" | "Grep" | "Glob" => ToolAction::Read(only_path(input)),
            "WebFetch" => ToolAction::Fetch(web_address(input)),
            "AskUserQuestion" | "ExitPlanMode" => ToolAction::Consult,
            _ => ToolAction::Other,
        };
        let mut call = Self { permission, tool, action, foreign_script: None };
        let in_powershell = call.foreign_command().filter(|_| tool.eq_ignore_ascii_case("PowerShell"));
        call.foreign_script = in_powershell.map(|text| script_of(text, permission, true));
        call
    }

    /// What it runs, in any shell.
    pub(crate) fn script(&self) -> Option<&Script> {
        if let ToolAction::Shell { script, .. } = &self.action { Some(script) } else { self.foreign_script.as_ref() }
    }

    pub fn input(&self) -> &'request Map<String, Value> {
        &self.permission.input
    }

    /// The string at this key of the input.
    pub fn text(&self, key: &str) -> Option<&'request str> {
        text_at(self.input(), key)
    }

    pub fn leaves_sandbox(&self) -> bool {
        // Gemini CLI's shell asks for more than its sandbox gives in `additional_permissions`.
        let widens = self.tool == "Bash" && self.input().get("additional_permissions").is_some_and(Value::is_object);
        self.permission.unsandboxed
            || widens
            || self.input().get("dangerouslyDisableSandbox") == Some(&Value::Bool(true))
    }

    /// Whether it is a file tool that writes, or a command with a redirect that does.
    pub(crate) fn writes(&self) -> bool {
        match &self.action {
            ToolAction::Write(_) => true,
            ToolAction::Shell { script, .. } => script.writes().next().is_some(),
            ToolAction::Read(_) | ToolAction::Fetch(_) | ToolAction::Consult | ToolAction::Other => false,
        }
    }

    /// The command of a shell that is not bash, such as PowerShell. It is not parsed, so only an exact rule allows it.
    pub fn foreign_command(&self) -> Option<&'request str> {
        if matches!(self.action, ToolAction::Other) && self.server().is_none() { self.text("command") } else { None }
    }

    /// What the specifier of a rule such as `Agent(Name)`, `Skill(name)` or `PowerShell(dir)` is matched against.
    pub(crate) fn name_in_input(&self) -> Option<&'request str> {
        match self.tool {
            "Agent" | "Task" => Some(self.text("subagent_type").unwrap_or("general-purpose")),
            "Skill" => self.text("skill"),
            _ => self.foreign_command().map(str::trim),
        }
    }

    /// The host that a fetch goes to, as rules name it.
    pub(crate) fn host(&self) -> Option<&str> {
        let ToolAction::Fetch(Some(url)) = &self.action else { return None };
        Some(url.host_str()?.trim_end_matches('.'))
    }

    /// An MCP tool's server, as the rule that names all of it: `mcp__server`.
    pub(crate) fn server(&self) -> Option<&'request str> {
        let (server, _) = self.tool.strip_prefix("mcp__")?.split_once("__")?;
        self.tool.get(.."mcp__".len() + server.len())
    }
}

fn text_at<'input>(input: &'input Map<String, Value>, key: &str) -> Option<&'input str> {
    input.get(key)?.as_str()
}

fn script_of(text: &str, Permission { input, cwd, .. }: &Permission, is_powershell: bool) -> Script {
    // The model chooses this folder, so it moves no rule's anchor. It counts as a `cd`.
    let mut folders = FOLDER_KEYS.into_iter().filter_map(|key| text_at(input, key));
    let folder = folders.find(|folder| !matches!(*folder, "" | ".") && Some(*folder) != cwd.as_deref());
    parse::script(text, folder, is_powershell)
}

/// Where the input names its file twice, only the tool knows which name counts, so both do.
fn named_paths(input: &Map<String, Value>) -> Vec<Option<String>> {
    let values = PATH_KEYS.into_iter().filter_map(|key| input.get(key)).filter(|value| !value.is_null());
    let mut paths: Vec<Option<String>> = values.map(|value| value.as_str().map(str::to_owned)).collect();
    paths.dedup();
    paths
}

fn written_paths(input: &Map<String, Value>) -> Vec<Option<String>> {
    let paths = named_paths(input);
    if paths.is_empty() { vec![None] } else { paths }
}

fn only_path(input: &Map<String, Value>) -> Option<String> {
    match named_paths(input).as_slice() {
        [path] => path.clone(),
        _ => None,
    }
}

fn patched_paths(input: &Map<String, Value>) -> Vec<Option<String>> {
    let Some(files) = apply_patch::find(input).and_then(|patch| patch.files()) else { return vec![None] };
    let mut paths = Vec::new();
    for file in files {
        paths.push(Some(file.path));
        if let Some(destination) = file.moves_to {
            paths.push(Some(destination));
        }
    }
    paths
}

fn web_address(input: &Map<String, Value>) -> Option<Url> {
    let url = Url::parse(text_at(input, "url")?).ok()?;
    matches!(url.scheme(), "http" | "https").then_some(url)
}
