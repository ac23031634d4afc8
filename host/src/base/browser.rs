//! Opens the person's browser, where there is one to open.

use std::path::Path;
use std::process::{Command, Stdio};

use super::caller_env::Session;
use super::platform;

/// Gives a URL to the first opener that starts, and returns whether one did.
pub fn open(target: &str, session: &Session) -> bool {
    // `BROWSER` comes first, even with no display: editors set it to reach the far end of their SSH session.
    let separator = if cfg!(windows) { ';' } else { ':' };
    let chosen = session.get("BROWSER").unwrap_or_default().split(separator);
    let mut openers: Vec<Command> = chosen.filter_map(|line| chosen_opener(line, target)).collect();
    let is_wsl = session.get("WSL_DISTRO_NAME").is_some();
    if is_wsl {
        openers.push(open::with_command(target, "wslview"));
    }
    if is_wsl || session.has_display() {
        openers.extend(open::commands(target));
    }
    openers.into_iter().any(|mut opener| {
        session.apply(&mut opener);
        platform::detach(opener.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()));
        opener.spawn().map(platform::reap).is_ok()
    })
}

/// As `open`, for a file. Under WSL the browser is a Windows program, which knows the file by another name.
pub fn open_file(path: &Path, session: &Session) -> bool {
    let path = path.to_string_lossy();
    match session.get("WSL_DISTRO_NAME").filter(|_| session.get("BROWSER").is_none()) {
        Some(distro) => open(&format!(r"\\wsl$\{distro}{}", path.replace('/', r"\")), session),
        None => open(&path, session),
    }
}

/// One entry of `BROWSER`: a program's path, or a command line in which `%s` may stand for the target.
fn chosen_opener(line: &str, target: &str) -> Option<Command> {
    let words: Vec<&str> = if Path::new(line).is_file() { vec![line] } else { line.split_whitespace().collect() };
    let (program, arguments) = words.split_first()?;
    let mut command = platform::command(program.as_ref());
    command.args(arguments.iter().map(|argument| argument.replace("%s", target)));
    if !arguments.iter().any(|argument| argument.contains("%s")) {
        command.arg(target);
    }
    Some(command)
}
