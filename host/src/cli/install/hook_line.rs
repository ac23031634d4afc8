//! The command line that runs our hook. Agents pass it to a shell, and the person may have edited it.

use std::path::Path;

use serde_json::Value;

use crate::agents::Agent;
use crate::agents::settings::HookCommand;

/// How long an installed hook waits for the person.
const WAIT_SECONDS: u64 = 900;
/// The agent allows this much more, so that the hook can still answer when its wait is over.
const MARGIN_SECONDS: u64 = 10;

pub(super) fn command(program: &str, agent: Agent) -> HookCommand {
    // On Windows the shell may be Git Bash, which takes a backslash for an escape.
    let program = if cfg!(windows) { program.replace('\\', "/") } else { program.to_owned() };
    HookCommand {
        line: format!("{} hook {} --timeout {WAIT_SECONDS}", quoted(&program), agent.argument()),
        timeout_seconds: WAIT_SECONDS + MARGIN_SECONDS,
    }
}

pub(super) fn is_our_program(path: &str) -> bool {
    Path::new(path).file_stem().is_some_and(|name| name.to_string_lossy().starts_with("agent-interact"))
}

/// The program in a line, if the line runs our hook. Variables may be set before it.
pub(super) fn program(line: &str) -> Option<String> {
    let words = shlex::split(line)?;
    words.windows(2).find(|pair| is_our_program(&pair[0]) && pair[1] == "hook").map(|pair| pair[0].clone())
}

/// The program of the first hook of ours in some settings, at any depth.
pub(super) fn program_in(hooks: &Value) -> Option<String> {
    match hooks {
        Value::Array(items) => items.iter().find_map(program_in),
        Value::Object(fields) => {
            let here = hooks["command"].as_str().and_then(program);
            here.or_else(|| fields.values().find_map(program_in))
        }
        _ => None,
    }
}

/// The line with another program, and all else as it was. None if it has that program, or spells its own strangely.
pub(super) fn with_program(line: &str, new_program: &str) -> Option<String> {
    let old_program = program(line).filter(|old_program| old_program != new_program)?;
    let as_we_quote = quoted(&old_program);
    let bare = as_we_quote.trim_matches('\'');
    let spellings = [format!("\"{bare}\""), format!("'{as_we_quote}'"), as_we_quote.clone(), bare.to_owned()];
    let written = spellings.iter().map(|spelling| format!("{spelling} hook")).find(|start| line.contains(start))?;
    Some(line.replacen(&written, &format!("{} hook", quoted(new_program)), 1))
}

fn quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into_owned()
}
