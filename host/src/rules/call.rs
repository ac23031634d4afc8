//! A tool call, read for what it does.

use serde_json::{Map, Value};
use shared::dialog::Permission;
use shared::rule::tool_name;
use url::Url;

use super::shell::Script;
use crate::permit::apply_patch;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Default,
    AcceptEdits,
    Plan,
    DontAsk,
    Bypass,
}

impl Mode {
    pub fn named(name: Option<&str>) -> Self {
        match name {
            Some("acceptEdits") => Self::AcceptEdits,
            Some("plan") => Self::Plan,
            Some("dontAsk") => Self::DontAsk,
            Some("bypassPermissions") => Self::Bypass,
            _ => Self::Default,
        }
    }
}

pub struct Call<'request> {
    pub tool: &'request str,
    pub input: &'request Map<String, Value>,
    pub deed: Deed<'request>,
}

pub enum Deed<'request> {
    Shell {
        text: &'request str,
        script: Script,
    },
    /// Paths as given. A None is a file that the input does not name clearly.
    Write(Vec<Option<String>>),
    Read(Option<String>),
    Fetch(Option<Url>),
    /// A plan or a question, which only a person can answer.
    Consult,
    Other,
}

/// The keys that name a tool's file.
pub const PATH_KEYS: [&str; 3] = ["file_path", "path", "notebook_path"];

impl<'request> Call<'request> {
    pub fn new(Permission { tool, input, cwd, .. }: &'request Permission) -> Self {
        let tool = tool_name(tool);
        let text = |key: &str| input.get(key).and_then(Value::as_str);
        // Where the input names its file twice, which one counts is the tool's secret, so both do.
        let named = PATH_KEYS.iter().filter_map(|key| input.get(*key)).filter(|path| !path.is_null());
        let mut paths: Vec<Option<String>> = named.map(|path| path.as_str().map(str::to_owned)).collect();
        paths.dedup();
        let deed = match tool {
            "Bash" => match text("command") {
                Some(command) => {
                    // The model chooses this folder, so it moves no rule's anchor. It only leaves relative paths unknown.
                    let elsewhere = |folder: &str| !matches!(folder, "" | ".") && Some(folder) != cwd.as_deref();
                    let starts_elsewhere =
                        ["dir_path", "working_directory"].into_iter().filter_map(text).any(elsewhere);
                    Deed::Shell { text: command, script: Script { starts_elsewhere, ..Script::read(command) } }
                }
                None => Deed::Shell { text: "", script: Script::read("\0") },
            },
            "Edit" | "MultiEdit" | "Write" | "NotebookEdit" | "Delete" => {
                Deed::Write(if paths.is_empty() { vec![None] } else { paths })
            }
            "apply_patch" => {
                let files = apply_patch::text_of(input).and_then(|(_, text)| apply_patch::parse(text));
                Deed::Write(files.map_or(vec![None], |files| {
                    files.into_iter().flat_map(|file| [Some(file.path), file.moves_to]).flatten().map(Some).collect()
                }))
            }
            "Grep" | "Glob" if paths.is_empty() => Deed::Read(Some(text("dir_path").unwrap_or(".").to_owned())),
            "Read" | "Grep" | "Glob" => Deed::Read(if paths.len() == 1 { paths.remove(0) } else { None }),
            "WebFetch" => Deed::Fetch(
                text("url").and_then(|url| Url::parse(url).ok()).filter(|url| matches!(url.scheme(), "http" | "https")),
            ),
            "AskUserQuestion" | "ExitPlanMode" => Deed::Consult,
            _ => Deed::Other,
        };
        Self { tool, input, deed }
    }

    pub fn text(&self, key: &str) -> Option<&'request str> {
        self.input.get(key)?.as_str()
    }

    /// The command of a shell that is not bash, such as PowerShell. It is not parsed, so only an exact rule allows it.
    pub fn foreign_command(&self) -> Option<&'request str> {
        self.text("command").filter(|_| matches!(self.deed, Deed::Other) && self.server().is_none())
    }

    pub fn leaves_sandbox(&self) -> bool {
        self.input.get("dangerouslyDisableSandbox") == Some(&Value::Bool(true))
    }

    pub fn path_keys(&self) -> impl Iterator<Item = &'static str> {
        PATH_KEYS.into_iter().filter(|key| self.text(key).is_some())
    }

    /// The host that a fetch goes to, as rules name it.
    pub fn host(&self) -> Option<&str> {
        if let Deed::Fetch(Some(url)) = &self.deed {
            url.host_str().map(|host| host.trim_end_matches('.'))
        } else {
            None
        }
    }

    /// An MCP tool's server, as the rule that names all of it: `mcp__server`.
    pub fn server(&self) -> Option<&'request str> {
        let (server, _) = self.tool.strip_prefix("mcp__")?.split_once("__")?;
        self.tool.get(.."mcp__".len() + server.len())
    }
}
