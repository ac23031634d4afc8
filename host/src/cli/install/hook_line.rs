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
    HookCommand {
        line: format!("{} hook {} --timeout {WAIT_SECONDS}", quoted(program), agent.argument()),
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
    let old_program = program(line).filter(|old_program| quoted(old_program) != quoted(new_program))?;
    let as_we_quote = quoted(&old_program);
    let spellings = [format!("\"{old_program}\""), format!("'{old_program}'"), as_we_quote, old_program];
    let written = spellings.iter().map(|spelling| format!("{spelling} hook")).find(|start| line.contains(start))?;
    Some(line.replacen(&written, &format!("{} hook", quoted(new_program)), 1))
}

fn quoted(program: &str) -> String {
    if cfg!(windows) {
        for_any_windows_shell(program)
    } else {
        shlex::try_quote(program).unwrap_or_default().into_owned()
    }
}

/// An agent's shell there may be Git Bash, PowerShell or cmd, and for some agents any of them. Bash takes a backslash
/// for an escape. PowerShell takes a line that starts with a quote for a string, unless an `&` comes first, which the
/// others refuse. All three run `C:/Users/"Ann Lee"/a.exe`.
fn for_any_windows_shell(program: &str) -> String {
    let quote = |name: &str| match name {
        _ if name.chars().all(|letter| letter.is_alphanumeric() || ":._-".contains(letter)) => name.to_owned(),
        // Only cmd reads these as they are between double quotes.
        _ if name.contains(['$', '`']) => format!("'{name}'"),
        _ => format!("\"{name}\""),
    };
    program.split(['/', '\\']).map(quote).collect::<Vec<_>>().join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_path_is_quoted_inside_and_is_found_again() {
        let line = format!("{} hook codex", for_any_windows_shell(r"C:\Users\Ann O'Lee\agent-interact.exe"));
        assert_eq!(line, r#"C:/Users/"Ann O'Lee"/agent-interact.exe hook codex"#);
        assert_eq!(program(&line).unwrap(), "C:/Users/Ann O'Lee/agent-interact.exe");
    }
}
