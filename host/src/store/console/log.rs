//! A window's console: a log that only grows, kept as JSON Lines. Whatever has been acknowledged is in the file.
//!
//! Entries are written and not flushed: they outlast any killed process, and a round trip stays within a frame.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use shared::id::DialogId;
use shared::limits;
use shared::site::Site;
use tokio::sync::watch;

use crate::base::error::{Error, ErrorKind};
use crate::base::platform;
use crate::store::journal::Journal;

const FORMAT: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Author {
    Page,
    Agent,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub seq: u64,
    pub from: Author,
    pub payload: Value,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub wakes: bool,
    /// Its sender's own name for it, so that sending it again after a lost reply adds nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
}

impl Line {
    /// Whether it is about the window itself, and not for its page.
    pub fn is_command(&self) -> bool {
        self.payload["type"] == "command"
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Entry {
    Version(u32),
    Line(Line),
    /// The page's handler has been given the agent's lines up to here.
    Handled(u64),
    /// The caller has printed the events up to here.
    Cursor(u64),
    Summary(String),
}

/// The one window or tab that runs the page. A second would answer every message twice.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewer {
    pub serial: u64,
    /// Whether its window can be put somewhere, which neither a tab nor Wayland allows.
    pub movable: bool,
}

#[derive(Clone, Copy, Default)]
struct Usage {
    lines: usize,
    bytes: usize,
}

#[derive(Default)]
pub struct ConsoleState {
    pub lines: Vec<Line>,
    pub handled: u64,
    pub cursor: u64,
    pub summary: Option<String>,
    pub viewer: Option<Viewer>,
    /// What the person has let this window reach, and what it has tried to reach besides. Neither is stored.
    pub allowed_sites: BTreeSet<Site>,
    pub held_sites: BTreeSet<Site>,
    /// How often the agent has had the page loaded again. It is not stored.
    pub reloads: u64,
    tokens: HashSet<String>,
    /// By author. Each has its own limit, so a flood cannot mute the other.
    usage: [Usage; 2],
    file: Option<File>,
    /// The file may end in half a line.
    torn: bool,
}

impl ConsoleState {
    pub fn last_seq(&self) -> u64 {
        self.lines.last().map_or(0, |line| line.seq)
    }

    pub fn after(&self, seq: u64) -> &[Line] {
        &self.lines[self.lines.partition_point(|line| line.seq <= seq)..]
    }

    fn apply(&mut self, entry: Entry, bytes: usize) {
        match entry {
            Entry::Version(_) => {}
            Entry::Line(line) => {
                let usage = &mut self.usage[line.from as usize];
                usage.lines += 1;
                usage.bytes += bytes;
                if let Some(token) = &line.token {
                    self.tokens.insert(token.clone());
                }
                self.lines.push(line);
            }
            Entry::Handled(seq) => self.handled = self.handled.max(seq),
            Entry::Cursor(seq) => self.cursor = self.cursor.max(seq),
            Entry::Summary(text) => self.summary = Some(text),
        }
    }
}

pub struct Console {
    path: PathBuf,
    pub state: watch::Sender<ConsoleState>,
}

impl Console {
    fn load(path: PathBuf) -> Result<Self, Error> {
        let bytes = match std::fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            read => read.map_err(|error| Error::internal("The console cannot be read", error))?,
        };
        let mut state =
            ConsoleState { torn: bytes.last().is_some_and(|last| *last != b'\n'), ..ConsoleState::default() };
        for line in bytes.split(|byte| *byte == b'\n') {
            // A damaged line is passed over, and the rest still load.
            let Ok(entry) = serde_json::from_slice(line) else { continue };
            if matches!(entry, Entry::Version(version) if version > FORMAT) {
                return Err(Error::internal("The console cannot be read", "it was written by a later agent-interact"));
            }
            state.apply(entry, line.len());
        }
        Ok(Self { path, state: watch::Sender::new(state) })
    }

    /// Writes an entry, and only then lets anyone see it.
    pub fn record(&self, entry: Entry) -> Result<(), Error> {
        let mut outcome = Ok(());
        self.state.send_if_modified(|state| {
            outcome = self.write(state, &entry).map(|bytes| state.apply(entry, bytes));
            outcome.is_ok()
        });
        outcome
            .map_err(|error| Error::internal("The console cannot be written", format!("{error}; free some disk space")))
    }

    fn write(&self, state: &mut ConsoleState, entry: &Entry) -> io::Result<usize> {
        let mut text = if state.torn { "\n".to_owned() } else { String::new() };
        let file = match &mut state.file {
            Some(file) => file,
            unopened => {
                if let Some(folder) = self.path.parent() {
                    platform::create_private_folder(folder)?;
                }
                let file = platform::private_file().append(true).create(true).open(&self.path)?;
                if file.metadata()?.len() == 0 {
                    text += &(serde_json::to_string(&Entry::Version(FORMAT))? + "\n");
                }
                unopened.insert(file)
            }
        };
        text += &(serde_json::to_string(entry)? + "\n");
        let written = file.write_all(text.as_bytes());
        state.torn = written.is_err();
        written.map(|()| text.len())
    }

    /// Notes that the events after `after`, up to `next`, have been read. It never moves over an unread one.
    pub fn move_cursor(&self, after: u64, next: u64) -> Result<(), Error> {
        let cursor = self.state.borrow().cursor;
        let skips = self.state.borrow().after(cursor).iter().any(|line| line.wakes && line.seq <= after);
        if skips || next <= cursor { Ok(()) } else { self.record(Entry::Cursor(next)) }
    }

    /// Adds a line, unless its token shows that it is there already. Returns its number.
    pub fn append(&self, from: Author, payload: Value, wakes: bool, token: Option<String>) -> Result<u64, Error> {
        let state = self.state.borrow();
        if token.as_ref().is_some_and(|token| state.tokens.contains(token)) {
            return Ok(state.lines.iter().rfind(|line| line.token == token).map_or(0, |line| line.seq));
        }
        let seq = state.last_seq() + 1;
        let usage = state.usage[from as usize];
        drop(state);
        if payload.to_string().len() > limits::MESSAGE_BYTES {
            let advice = format!("a message takes at most {} KiB", limits::MESSAGE_BYTES >> 10);
            return Err(Error::new(ErrorKind::TooLarge, "The message is too large", advice));
        }
        if usage.lines >= limits::CONSOLE_LINES || usage.bytes >= limits::CONSOLE_BYTES {
            let most = format!("{} messages or {} MiB", limits::CONSOLE_LINES, limits::CONSOLE_BYTES >> 20);
            let advice = format!("it takes {most} from each side; open a new window");
            return Err(Error::new(ErrorKind::TooMany, "The console is full", advice));
        }
        self.record(Entry::Line(Line { seq, from, payload, wakes, token }))?;
        Ok(seq)
    }

    /// Tells the agent, once for each kind, that the page's messages are being refused. No limit stops this line.
    pub fn report_refusal(&self, error: &Error) {
        let token = format!("refused {}", error.kind.http_status());
        if self.state.borrow().tokens.contains(&token) {
            return;
        }
        let line = Line {
            seq: self.state.borrow().last_seq() + 1,
            from: Author::Page,
            payload: serde_json::json!({"type": "message-refused", "reason": error.refusal.one_line()}),
            // A caller that waits on a full console would wait for ever.
            wakes: error.kind == ErrorKind::TooMany,
            token: Some(token),
        };
        let _ = self.record(Entry::Line(line));
    }
}

/// The consoles in use. One that has closed, and that nobody holds, is read from its file again when it is next needed.
#[derive(Default)]
pub struct Consoles(Mutex<HashMap<DialogId, Arc<Console>>>);

impl Consoles {
    pub fn of(
        &self,
        id: &DialogId,
        journal: &Journal,
        is_open: impl Fn(&DialogId) -> bool,
    ) -> Result<Arc<Console>, Error> {
        let mut consoles = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        consoles.retain(|known, console| known == id || is_open(known) || Arc::strong_count(console) > 1);
        if let Some(console) = consoles.get(id) {
            return Ok(Arc::clone(console));
        }
        let console = Arc::new(Console::load(journal.console_file(id))?);
        consoles.insert(id.clone(), Arc::clone(&console));
        Ok(console)
    }
}
