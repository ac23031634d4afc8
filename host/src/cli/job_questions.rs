//! Lets `run` know of the questions that its command asks. Each asking command adds lines to a file of the job's.

use std::ffi::OsString;
use std::fs::OpenOptions;
use std::io::{self, BufRead, BufReader, Write};
use std::time::Instant;

use serde::{Deserialize, Serialize};
use shared::id::DialogId;
use tempfile::NamedTempFile;

use crate::base::processes;

/// The files of all the jobs that a command is inside, as a list of paths.
pub const VARIABLE: &str = "AGENT_INTERACT_JOBS";

#[derive(Serialize, Deserialize)]
pub enum Line {
    /// A `wait` has no title, and counts only for a question that the job knows.
    Waits { id: DialogId, title: Option<String>, process: u32 },
    /// The question stays open, with nobody waiting for it.
    Leaves(DialogId),
    /// With the exit code, if that tells the answer.
    Ends(DialogId, Option<u8>),
}

/// A job that cannot be told only shows less.
pub fn tell(line: &Line) {
    let Ok(json) = serde_json::to_string(line) else { return };
    for path in enclosing_files() {
        let _ = OpenOptions::new()
            .append(true)
            .open(path)
            .and_then(|mut file| file.write_all(format!("{json}\n").as_bytes()));
    }
}

fn enclosing_files() -> Vec<std::path::PathBuf> {
    std::env::var_os(VARIABLE).map(|paths| std::env::split_paths(&paths).collect()).unwrap_or_default()
}

#[derive(Clone)]
pub struct Question {
    pub id: DialogId,
    pub title: String,
    /// The process that waits for it, or was killed while it did.
    pub waiter: Option<u32>,
}

pub struct Questions {
    file: BufReader<NamedTempFile>,
    partial_line: String,
    open: Vec<Question>,
    /// The last that has ended: its title, its exit code, and when that was seen.
    pub last_ended: Option<(String, u8, Instant)>,
}

impl Questions {
    /// With the value of `VARIABLE` for the job's command.
    pub fn new() -> io::Result<(Self, OsString)> {
        let file = tempfile::Builder::new().prefix("agent-interact-job-").tempfile()?;
        let paths = std::env::join_paths(enclosing_files().into_iter().chain([file.path().to_owned()]));
        let questions =
            Self { file: BufReader::new(file), partial_line: String::new(), open: Vec::new(), last_ended: None };
        Ok((questions, paths.map_err(io::Error::other)?))
    }

    /// Reads what has been added, and gives those that are open.
    pub fn open(&mut self) -> &[Question] {
        while self.file.read_line(&mut self.partial_line).is_ok() && self.partial_line.ends_with('\n') {
            if let Ok(line) = serde_json::from_str(&std::mem::take(&mut self.partial_line)) {
                self.follow(line);
            }
        }
        &self.open
    }

    /// The title of one that the command is waiting for.
    pub fn awaited(&mut self) -> Option<String> {
        let is_awaited = |question: &&Question| question.waiter.is_some_and(processes::is_running);
        self.open().iter().find(is_awaited).map(|question| question.title.clone())
    }

    fn follow(&mut self, line: Line) {
        let (Line::Waits { id, .. } | Line::Leaves(id) | Line::Ends(id, _)) = &line;
        let known = self.open.extract_if(.., |question| question.id == *id).next().map(|question| question.title);
        match line {
            Line::Waits { id, title, process } => {
                self.open.extend(title.or(known).map(|title| Question { id, title, waiter: Some(process) }))
            }
            Line::Leaves(id) => self.open.extend(known.map(|title| Question { id, title, waiter: None })),
            Line::Ends(_, code) => self.last_ended = known.zip(code).map(|(title, code)| (title, code, Instant::now())),
        }
    }
}
