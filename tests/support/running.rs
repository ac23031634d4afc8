//! A command that has been started, and what it printed.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use serde_json::Value;

use super::waiting::{until, wait_for};

pub struct Running {
    child: Child,
    stdout_reader: JoinHandle<String>,
    stderr_reader: JoinHandle<()>,
    /// It grows line by line, so that a test can read it while the command runs.
    stderr: Arc<Mutex<String>>,
}

pub struct Finished {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|_| panic!("not one JSON value: {}\n{}", self.stdout, self.stderr))
    }
}

impl Running {
    pub fn new(mut command: Command, input: Vec<u8>) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();

        let mut stdin = child.stdin.take().unwrap();
        std::thread::spawn(move || stdin.write_all(&input));

        let mut stdout = child.stdout.take().unwrap();
        let stdout_reader = std::thread::spawn(move || {
            let mut text = String::new();
            stdout.read_to_string(&mut text).unwrap();
            text
        });

        let lines = BufReader::new(child.stderr.take().unwrap()).lines();
        let stderr = Arc::new(Mutex::new(String::new()));
        let sink = Arc::clone(&stderr);
        let stderr_reader = std::thread::spawn(move || {
            for line in lines {
                sink.lock().unwrap().push_str(&(line.unwrap() + "\n"));
            }
        });
        Self { child, stdout_reader, stderr_reader, stderr }
    }

    pub fn stderr(&self) -> String {
        self.stderr.lock().unwrap().clone()
    }

    /// The dialog's id, as the command prints it on stderr.
    pub fn id(&self) -> String {
        wait_for("the dialog's id", || {
            Some(self.stderr().split("agent-interact wait ").nth(1)?.split_whitespace().next()?.to_owned())
        })
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    pub fn has_exited(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    pub fn kill(mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }

    #[track_caller]
    pub fn finish(mut self) -> Finished {
        until("the command to exit", || self.has_exited());
        until("its pipes to close", || self.stdout_reader.is_finished() && self.stderr_reader.is_finished());
        Finished {
            code: self.child.wait().unwrap().code(),
            stderr: self.stderr(),
            stdout: self.stdout_reader.join().unwrap(),
        }
    }

    #[track_caller]
    pub fn answer(self) -> Value {
        let finished = self.finish();
        assert_eq!(finished.code, Some(0), "{}\n{}", finished.stdout, finished.stderr);
        finished.json()
    }
}
