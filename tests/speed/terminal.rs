//! A hook's prompt in `inbox`, on a machine with no display.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Instant;

use crate::pixels::zenity;
use crate::screen::Screen;
use crate::support::*;
use crate::{Report, median};

const RUNS: usize = 11;

/// The time runs until tmux reports the prompt's command to a client, as it would send it over SSH.
pub fn measure(report: &mut Report) {
    let (screen, mut machine) = (Screen::new(), Machine::new());
    machine.install_alone();
    let terminal = Terminal::new(&machine);
    terminal.run("agent-interact inbox");
    let mut client = terminal.command(&["-C", "attach"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut output = BufReader::new(client.stdout.take().unwrap()).split(b'\n').map(Result::unwrap);
    let mut times = [const { Vec::new() }; 2];
    for run in 0..=RUNS {
        let (child, time) = screen.time(zenity(&screen));
        times[0].push(time);
        screen.clear(child);

        terminal.see("Nothing is waiting");
        let tag = format!("@tag{run}@");
        let input = json!({"command": format!("npm publish --tag {tag}")});
        let event = json!({"session_id": "s", "hook_event_name": "PermissionRequest", "tool_name": "Bash", "tool_input": input});
        let started = Instant::now();
        let hook = machine.pipe(&["hook", "claude"], event.to_string());
        output.find(|line| String::from_utf8_lossy(line).contains(&tag)).unwrap();
        times[1].push(started.elapsed().as_secs_f64() * 1e3);
        terminal.press("Allow Y", "y");
        assert_eq!(hook.answer()["hookSpecificOutput"]["decision"]["behavior"], "allow");
    }
    client.kill().and_then(|()| client.wait()).unwrap();
    let [native, prompt] = times.map(|times| median(times.into_iter().skip(1)));
    report.figure("zenity", native, "ms");
    report.goal("a hook's prompt in tmux", prompt, "ms", (native, "zenity"), 0.2);
}
