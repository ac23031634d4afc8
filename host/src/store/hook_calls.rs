//! What one run of a hook leaves for the next in the same turn. An agent tells of one call in up to three events, and
//! each is a process of its own.
//!
//! A turn has a folder, and each call that prompted a file in it. None of it outlasts the turn, so a file that cannot
//! be written or read costs at most a second prompt.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use shared::dialog::Permission;
use shared::id::DialogId;

use crate::base::home::Home;
use crate::base::{platform, tokens};

pub const FOLDER: &str = "hook-calls";
const VERSION: u32 = 1;
/// An agent that is killed ends no turn.
const LONGEST_TURN: Duration = Duration::from_secs(24 * 3600);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum CallState {
    Prompting(DialogId),
    /// With words for the model that the allow could not carry.
    Allowed {
        note: Option<String>,
    },
    /// Nobody decided, so the agent's own prompt has the question.
    HandedBack,
    /// The allow is used up, and its words are still to be passed on.
    Untold(String),
}

/// What is the same in each of an agent's events about one call.
pub type CallKeys = [Value];

#[derive(Serialize, Deserialize)]
struct StoredCall {
    version: u32,
    /// The event that prompted.
    event: String,
    state: CallState,
}

pub struct Turn {
    folder: PathBuf,
}

impl Turn {
    /// Of the main agent.
    pub fn of_session(home: &Home, session: &str) -> Self {
        Self::new(home, session, None)
    }

    /// None if the call names no session.
    pub fn of_call(home: &Home, call: &Permission) -> Option<Self> {
        let subagent = call.subagent.as_ref().and_then(|subagent| subagent.id.as_deref());
        Some(Self::new(home, call.session.as_deref()?, subagent))
    }

    fn new(home: &Home, session: &str, subagent: Option<&str>) -> Self {
        Self { folder: home.state.join(FOLDER).join(tokens::digest_of_json(&json!([session, subagent]))) }
    }

    pub fn record(&self, call: &CallKeys, event: &str, mut state: CallState) {
        if !self.folder.exists() {
            self.remove_abandoned_turns();
        }
        for file in self.files_of(call) {
            let stored = json!(StoredCall { version: VERSION, event: event.to_owned(), state: state.clone() });
            let _ = platform::create_private_folder(&self.folder).and_then(|()| fs::write(file, stored.to_string()));
            if let CallState::Allowed { note } = &mut state {
                *note = None;
            }
        }
    }

    pub fn forget(&self, call: &CallKeys) {
        for file in self.files_of(call) {
            let _ = fs::remove_file(file);
        }
    }

    /// How another event's prompt for this call has ended. It counts once. The same event again is another call.
    pub fn take_outcome(&self, call: &CallKeys, event: &str) -> Option<CallState> {
        let [file] = &self.files_of(call)[..] else { return None };
        let stored = read(file).filter(|stored| stored.event != event)?;
        match &stored.state {
            CallState::Prompting(_) | CallState::Untold(_) => return None,
            CallState::Allowed { note: Some(note) } => self.record(call, event, CallState::Untold(note.clone())),
            CallState::Allowed { note: None } | CallState::HandedBack => self.forget(call),
        }
        Some(stored.state)
    }

    /// Takes what is on record for a call that has run, and every note: an agent may add to an input that was edited.
    pub fn end_call(&self, call: &CallKeys) -> Vec<CallState> {
        let its_files = self.files_of(call);
        self.take_where(|file, state| {
            matches!(state, CallState::Allowed { note: Some(_) } | CallState::Untold(_))
                || its_files.iter().any(|its| its == file)
        })
    }

    pub fn end(&self) -> Vec<CallState> {
        let states = self.take_where(|_, _| true);
        let _ = fs::remove_dir(&self.folder);
        states
    }

    fn take_where(&self, is_taken: impl Fn(&Path, &CallState) -> bool) -> Vec<CallState> {
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let take =
            |file: PathBuf| read(&file).filter(|call| is_taken(&file, &call.state) && fs::remove_file(&file).is_ok());
        files.filter_map(take).map(|call| call.state).collect()
    }

    fn files_of(&self, call: &CallKeys) -> Vec<PathBuf> {
        call.iter().map(|key| self.folder.join(tokens::digest_of_json(key))).collect()
    }

    fn remove_abandoned_turns(&self) {
        let Some(turns) = self.folder.parent().and_then(|parent| fs::read_dir(parent).ok()) else { return };
        for turn in turns.flatten() {
            let age = turn.metadata().and_then(|folder| folder.modified()).ok().and_then(|time| time.elapsed().ok());
            if age.is_some_and(|age| age > LONGEST_TURN) {
                let _ = fs::remove_dir_all(turn.path());
            }
        }
    }
}

fn read(file: &Path) -> Option<StoredCall> {
    serde_json::from_slice(&fs::read(file).ok()?).ok().filter(|call: &StoredCall| call.version == VERSION)
}
