//! The calls with which an agent uses us and only shows something. Nobody should be asked whether they may be asked.
//!
//! `run` runs anything, and `install`, `rules` and `open` change who may do what, so they are not among them. The files
//! that such a call names are checked by `client::Readable`, and its sites wait for the person.

use std::path::Path;

use shared::rule::RuleLists;

use super::settings::SERVER_NAME;

pub(super) const COMMANDS: [&str; 13] = [
    "dialog", "wait", "patch", "cancel", "list", "ask", "approve", "notify", "review", "chart", "table", "window",
    "schema",
];
const TOOLS: [&str; 5] = ["dialog", "wait", "patch", "cancel", "window"];

/// Each with any arguments, as `agent-interact dialog *`.
pub(super) fn command_patterns() -> impl Iterator<Item = String> {
    COMMANDS.iter().map(|command| format!("{SERVER_NAME} {command} *"))
}

/// In the syntax that we share with Claude Code and Qwen Code. `skills` is the folder that holds our skill's.
pub(super) fn rules(skills: &Path, home: &Path) -> Vec<String> {
    let folder = match skills.strip_prefix(home) {
        Ok(below_home) => format!("~/{}", below_home.display()),
        Err(_) => format!("/{}", skills.display()),
    };
    let tools = TOOLS.iter().map(|tool| format!("mcp__{SERVER_NAME}__{tool}"));
    let skill = [format!("Skill({SERVER_NAME})"), format!("Read({}/{SERVER_NAME}/**)", folder.replace('\\', "/"))];
    tools.chain(skill).chain(command_patterns().map(|pattern| format!("Bash({pattern})"))).collect()
}

/// For an agent whose settings cannot say so: its hook adds these to each call.
pub(super) fn as_request_rules(skills: &Path, home: &Path) -> Option<RuleLists> {
    Some(RuleLists { allow: rules(skills, home), ..RuleLists::default() })
}
