//! Opens the person's browser, where there is one to open.

use std::process::{Command, Stdio};

use crate::desk::Session;
use crate::platform;

/// Gives a URL or a file to the first opener that starts, and returns whether one did.
///
/// `BROWSER` comes first, even with no display: editors set it to reach the far end of their SSH session.
pub fn open(target: &str, session: &Session) -> bool {
    let separator = if cfg!(windows) { ';' } else { ':' };
    let chosen = session.get("BROWSER").into_iter().flat_map(|list| list.split(separator));
    let chosen = chosen
        .map(|line| if std::path::Path::new(line).is_file() { vec![line] } else { line.split_whitespace().collect() });
    let mut openers = chosen.chain(platform::browser_openers(session).into_iter().map(<[&str]>::to_vec));
    openers.any(|words| {
        let Some((program, arguments)) = words.split_first() else { return false };
        let mut command = Command::new(program);
        command.args(arguments.iter().map(|argument| argument.replace("%s", target)));
        command.args((!arguments.iter().any(|argument| argument.contains("%s"))).then_some(target));
        session.apply(&mut command);
        platform::detach(&mut command);
        let spawned = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        spawned.map(|mut child| std::thread::spawn(move || child.wait())).is_ok()
    })
}
