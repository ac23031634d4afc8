//! The coding agents that we know by name. These are facts and translations only: nothing here opens a file.
//!
//! To add an agent, write one file that implements `Profile`, and give it a variant of `Agent`.

mod claude;
mod claude_format;
mod codex;
mod copilot;
mod cursor;
mod gemini;
pub mod hook;
mod opencode;
mod own_calls;
mod own_rules;
mod profile;
mod qwen;
pub mod settings;
mod surroundings;

use clap::ValueEnum;

pub use self::hook::{UNDECIDED, denial_text};
pub use self::profile::{DisplaySource, Profile};
pub use self::surroundings::Surroundings;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Agent {
    Claude,
    Codex,
    Cursor,
    Gemini,
    Opencode,
    Copilot,
    Qwen,
}

impl Agent {
    #[deny(clippy::wildcard_enum_match_arm)]
    pub fn profile(self) -> &'static dyn Profile {
        match self {
            Self::Claude => &claude::ClaudeCode,
            Self::Codex => &codex::Codex,
            Self::Cursor => &cursor::Cursor,
            Self::Gemini => &gemini::GeminiCli,
            Self::Opencode => &opencode::OpenCode,
            Self::Copilot => &copilot::CopilotCli,
            Self::Qwen => &qwen::QwenCode,
        }
    }

    pub fn all() -> impl Iterator<Item = Self> {
        Self::value_variants().iter().copied()
    }

    /// The agent that started this command.
    pub fn running() -> Option<Self> {
        let is_set = |variable: &&str| std::env::var_os(variable).is_some();
        Self::all().find(|agent| agent.profile().command_variables().iter().any(is_set))
    }

    /// The agent behind an MCP client's name for itself, such as `claude-code`.
    pub fn of_mcp_client(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        Self::all().find(|agent| agent.profile().is_mcp_client(&name))
    }

    /// The name that the person knows it by, such as `Claude Code`.
    pub fn name(self) -> &'static str {
        self.profile().name()
    }

    /// Its name on our command line, such as `claude`.
    pub fn argument(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_mcp_client_is_known_by_the_start_of_its_name() {
        assert_eq!(Agent::of_mcp_client("claude-code"), Some(Agent::Claude));
        assert_eq!(Agent::of_mcp_client("Cursor-vscode"), Some(Agent::Cursor));
        assert_eq!(Agent::of_mcp_client("claude-ai"), None);
        assert_eq!(Agent::of_mcp_client("zed"), None);
    }
}
