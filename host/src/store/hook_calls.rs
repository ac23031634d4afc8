//! What one run of a hook leaves for the next in the same turn. An agent tells of one call in up to three events, and
//! each is a process of its own.
//!
//! A turn has a folder, and each call that prompted a file in it. None of it outlasts the turn, so a file that cannot
//! be written or read costs at most a second prompt.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use shared::dialog::Permission;
use shared::id::DialogId;

use crate::base::home::Home;
use crate::base::time::{self, Millis};
use crate::base::{platform, tokens};

pub const FOLDER: &str = "hook-calls";
const VERSION: u32 = 1;
/// An agent that is killed ends no turn.
const LONGEST_TURN: Duration = Duration::from_secs(24 * 3600);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum CallState {
    Prompting(DialogId),
    Allowed,
    /// Nobody decided, so the agent's own prompt has the question.
    HandedBack,
    /// Words for the model that an allow could not carry.
    Untold(String),
    /// This is about no call: the turn began at this time.
    Began(Millis),
}

/// What is the same in each of an agent's events about one call.
pub type CallKeys = [Value];

#[derive(Serialize, Deserialize)]
struct StoredCall {
    version: u32,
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

    pub fn record(&self, call: &CallKeys, state: CallState) {
        if !self.folder.exists() {
            self.remove_abandoned_turns();
        }
        let stored = json!(StoredCall { version: VERSION, state }).to_string();
        for file in self.files_of(call) {
            let _ = platform::create_private_folder(&self.folder).and_then(|()| fs::write(file, &stored));
        }
    }

    /// Keeps words for the model until this call ends. Its agent may then give any of these inputs.
    pub fn tell_later(&self, tool: &str, inputs: &[&Map<String, Value>], note: String) {
        self.record(&Vec::from_iter(inputs.iter().map(|input| key_for_telling(tool, input))), CallState::Untold(note));
    }

    pub fn begin(&self) {
        self.record(&[Value::Null], CallState::Began(time::now()));
    }

    /// Whether it has begun, and that was last noted this long ago. If so, it is noted now.
    pub fn renew_after(&self, interval: Duration) -> bool {
        let Ok(file) = fs::File::options().write(true).open(&self.files_of(&[Value::Null])[0]) else { return false };
        let age = file.metadata().and_then(|file| file.modified()).ok().and_then(|time| time.elapsed().ok());
        age.is_some_and(|age| age >= interval) && file.set_modified(SystemTime::now()).is_ok()
    }

    pub fn forget(&self, call: &CallKeys) {
        for file in self.files_of(call) {
            let _ = fs::remove_file(file);
        }
    }

    /// How the prompt for this call has ended. It counts once.
    pub fn take_outcome(&self, call: &CallKeys) -> Option<CallState> {
        let [its_file] = &self.files_of(call)[..] else { return None };
        self.take_where(|file, state| file == its_file && matches!(state, CallState::Allowed | CallState::HandedBack))
            .pop()
    }

    /// Takes what is on record for a call that has run.
    pub fn end_call(&self, call: &Permission, keys: &CallKeys) -> Vec<CallState> {
        let its_files = self.files_of(&[keys, &[key_for_telling(&call.tool, &call.input)]].concat());
        let states = self.take_where(|file, _| its_files.iter().any(|its| its == file));
        // Words are on record for the input as it was asked and as it was edited.
        self.take_where(|_, state| matches!(state, CallState::Untold(_)) && states.contains(state));
        states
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

/// An agent may add to an input that was edited, so this goes by what the call is about.
fn key_for_telling(tool: &str, input: &Map<String, Value>) -> Value {
    let subject = ["command", "file_path", "path", "url"].into_iter().find_map(|key| input.get(key));
    json!(["untold", tool, subject])
}

fn read(file: &Path) -> Option<StoredCall> {
    serde_json::from_slice(&fs::read(file).ok()?).ok().filter(|call: &StoredCall| call.version == VERSION)
}
