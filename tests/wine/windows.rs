//! A Windows of its own, under Wine, with the programs in a folder whose name has a space.

use std::ops::Deref;
use std::path::PathBuf;

use crate::support::*;

pub const PROGRAM: &str = r"C:\Ann Lee\agent-interact.exe";
pub const PROJECT: &str = r"C:\shop";

pub struct Windows(Machine);

impl Deref for Windows {
    type Target = Machine;

    fn deref(&self) -> &Machine {
        &self.0
    }
}

impl Windows {
    /// `machine.program` starts the Windows program in the project, with the default folders.
    pub fn new() -> Self {
        let built = PathBuf::from(std::env::var_os("AGENT_INTERACT_WINDOWS_PROGRAMS").expect("run scripts/wine"));
        let mut machine =
            Machine::new().with("WINEDEBUG", "-all").with("WINEDLLOVERRIDES", "mscoree,mshtml=").with("USER", "ann");
        machine.set("WINEPREFIX", machine.path("wine").to_str().unwrap());
        machine.set("WINEPATH", r"C:\tools");
        // Or the host would start one, outside Wine.
        machine.set("BROWSER", "cmd /c rem");
        machine.env.remove("AGENT_INTERACT_HOME");
        // Wine's own services, and the host, would keep a pipe for stderr open.
        let wine =
            machine.script("bin/windows", "cd \"$WINEPREFIX/drive_c/shop\" && exec wine \"$@\" 2>>\"$HOME/stderr\"");
        machine.program = machine.script("bin/agent-interact", &format!("exec '{wine}' '{PROGRAM}' \"$@\"")).into();
        let mut start = machine.tool("sh");
        let line = "mkdir \"$WINEPREFIX\"; $(command -v wineserver wineserver-stable | head -n 1) -p; wineboot --init";
        assert!(start.args(["-c", &format!("({line}) >/dev/null 2>&1")]).status().unwrap().success());
        let windows = Self(machine);
        windows.write("wine/drive_c/shop/.git/HEAD", "ref: refs/heads/main\n");
        for name in ["agent-interact.exe", "agent-interact-diagram.exe", "bcryptprimitives.dll", "in-job.exe"] {
            windows.write(&format!("wine/drive_c/Ann Lee/{name}"), std::fs::read(built.join(name)).unwrap());
        }
        windows
    }

    /// A file's place among the machine's own.
    pub fn on_c(path: &str) -> String {
        format!("wine/drive_c/{}", path.trim_start_matches(r"C:\").replace('\\', "/"))
    }

    /// Another Windows program.
    pub fn other(&self, words: &[&str], input: &str) -> Finished {
        let mut command = self.tool(self.path("bin/windows"));
        command.args(words);
        Running::new(command, input.into()).finish()
    }

    /// The lines of a batch file.
    pub fn batch(&self, lines: &str) -> Finished {
        self.write(&Self::on_c(r"C:\shop\lines.cmd"), format!("@echo off\n{lines}\n").replace('\n', "\r\n"));
        self.other(&["cmd", "/c", "lines.cmd"], "")
    }

    pub fn browser(&self) -> Browser {
        let file = self.json(&["open"])["pairingFile"].as_str().unwrap().to_owned();
        let browser = Browser::new();
        browser.go(&format!("file://{}", self.path(&Self::on_c(&file)).display()));
        until("the inbox to connect", || self.json(&["status"])["connectedClients"] == 1);
        browser
    }
}

impl Drop for Windows {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.read("user/stderr"));
        }
    }
}
