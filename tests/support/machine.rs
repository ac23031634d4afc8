//! A user of their own: a temporary home, an environment with nothing of ours in it, and their processes.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use super::running::{Finished, Running};
use super::system::{kill, program};
use super::waiting::{until, wait_for};

/// The variable that marks every process of one machine, so that no other is ever counted or killed.
const TAG: &str = "AGENT_INTERACT_TEST";

pub struct Machine {
    folder: tempfile::TempDir,
    pub program: PathBuf,
    pub env: BTreeMap<String, String>,
}

impl Machine {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().to_str().unwrap();
        let env = [
            ("PATH", std::env::var("PATH").unwrap()),
            ("HOME", format!("{root}/user")),
            ("LANG", "C.UTF-8".to_owned()),
            ("NO_AT_BRIDGE", "1".to_owned()),
            // No session bus, unless a test starts one.
            ("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={root}/bus")),
            ("AGENT_INTERACT_HOME", format!("{root}/home")),
            ("AGENT_INTERACT_PORT", "0".to_owned()),
            (TAG, root.to_owned()),
        ];
        for name in ["user", "shop"] {
            fs::create_dir(folder.path().join(name)).unwrap();
        }
        let env = env.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        Self { folder, program: program(), env }
    }

    pub fn with(mut self, name: &str, value: &str) -> Self {
        self.set(name, value);
        self
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.env.insert(name.to_owned(), value.to_owned());
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative)
    }

    pub fn write(&self, relative: &str, text: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap_or_default()
    }

    pub fn script(&self, relative: &str, body: &str) -> String {
        let path = self.write(relative, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        path.to_str().unwrap().to_owned()
    }

    /// Installs the commands in a folder of their own, with no window program beside them.
    pub fn install_alone(&mut self) {
        fs::create_dir(self.path("bin")).unwrap();
        // Not `fs::copy`: a fork in another test could hold the new file open, and then it would not run.
        assert!(Command::new("cp").arg(&self.program).arg(self.path("bin")).status().unwrap().success());
        self.program = self.path("bin/agent-interact");
    }

    /// Any program, as this user, in their project's folder.
    pub fn tool(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.env_clear().envs(&self.env).current_dir(self.path("shop")).stdin(Stdio::null());
        command
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.tool(&self.program);
        command.args(arguments);
        command
    }

    /// The command with these shell words, on a terminal of its own.
    pub fn on_terminal(&self, words: &str) -> Command {
        let mut terminal = self.tool("script");
        terminal.args(["-qec", &format!("'{}' {words}", self.program.display()), "/dev/null"]);
        terminal
    }

    pub fn start(&self, arguments: &[&str]) -> Running {
        Running::new(self.command(arguments), Vec::new())
    }

    pub fn run(&self, arguments: &[&str]) -> Finished {
        self.start(arguments).finish()
    }

    pub fn pipe(&self, arguments: &[&str], input: impl Into<Vec<u8>>) -> Running {
        Running::new(self.command(arguments), input.into())
    }

    /// The result of a command that must succeed.
    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        self.start(arguments).answer()
    }

    /// The error of a command that must fail.
    #[track_caller]
    pub fn error(&self, arguments: &[&str]) -> Value {
        let finished = self.run(arguments);
        assert_eq!(finished.code, Some(1), "{}", finished.stdout);
        finished.json()
    }

    /// Opens a dialog with a command that waits.
    pub fn ask(&self, request: &Value) -> Running {
        self.pipe(&["dialog", "-"], request.to_string())
    }

    /// Opens a dialog with nobody waiting, and gives its id.
    #[track_caller]
    pub fn post(&self, request: &Value) -> String {
        self.pipe(&["dialog", "-", "--no-wait"], request.to_string()).answer()["dialogId"].as_str().unwrap().to_owned()
    }

    pub fn open_count(&self) -> usize {
        self.json(&["list"]).as_array().unwrap().len()
    }

    /// The id of the one open dialog, once there is one.
    pub fn open_id(&self) -> String {
        wait_for("an open dialog", || self.json(&["list"])[0]["id"].as_str().map(str::to_owned))
    }

    pub fn host_pid(&self) -> u32 {
        wait_for("a host", || self.json(&["status"])["pid"].as_u64()) as u32
    }

    pub fn kill_host(&self) {
        kill(self.host_pid());
    }

    pub fn wait_for_exit(&self) {
        until("the host to exit", || self.json(&["status"])["status"] == "stopped");
    }

    /// What has been entered into a dialog, as it is on disk. Null if nothing is.
    pub fn draft(&self, id: &str) -> Value {
        let text = self.read(&format!("home/journal/drafts/{id}.json"));
        serde_json::from_str::<Value>(&text).unwrap_or_default()["entries"].take()
    }

    /// The live processes that were started as this user, detached ones too, whose command line holds `name`.
    pub fn processes(&self, name: &str) -> Vec<u32> {
        let tag = format!("{TAG}={}\0", self.env[TAG]);
        let holds = |pid: u32, file: &str, text: &str| {
            fs::read(format!("/proc/{pid}/{file}")).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(text))
        };
        let pids = fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
        pids.filter(|pid| holds(*pid, "environ", &tag) && holds(*pid, "cmdline", name)).collect()
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("host.log:\n{}", self.read("home/host.log"));
        }
        // Twice, since a waiting command starts a new host as its own dies.
        for _ in 0..2 {
            for pid in self.processes("") {
                kill(pid);
            }
        }
    }
}
