//! What the commands and the host say to each other. Callers use the documented routes instead.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use shared::answer::{Answer, DialogId};
use shared::dialog::Request;
use shared::problem::{Problem, Refusal};

use crate::desk::Desk;
use crate::live;
use crate::settings::Linger;
use crate::time::Millis;

/// Takes a `Vigil`, and streams `Line`s, with an empty line as a heartbeat.
pub const VIGIL_PATH: &str = "/api/command/wait";
/// Takes a `Control`, and replies with whether it was done.
pub const CONTROL_PATH: &str = "/api/command/control";
/// On every reply: which run of the host this is.
pub const INSTANCE_HEADER: &str = "x-agent-interact-instance";
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A command waits on a dialog, opening it first if it brings the request.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Vigil {
    pub id: DialogId,
    pub request: Option<(Request, Vec<Problem>)>,
    pub after: Option<u64>,
    pub patience: Option<Millis>,
    pub desk: Desk,
    /// The dialog is of no use without this caller, as a hook's is not.
    pub bound: bool,
    #[serde(default)]
    pub over_mcp: bool,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Line {
    /// The dialog is open and on disk. `after` resumes this wait.
    Waiting {
        pending: Answer,
        after: Option<u64>,
    },
    Answer(Answer),
    Refused {
        status: u16,
        refusal: Refusal,
    },
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Control {
    Start {
        linger: Option<Linger>,
        desk: Desk,
    },
    Stop {
        only_if_idle: bool,
    },
    ExpectInbox,
    /// The reply comes when this time is up.
    KeepWarm(Millis, Desk),
    /// A dialog is on its way to this desk, once its files have been sent.
    Expect(Desk),
    /// A bound dialog is to outlive its caller after all.
    Release(DialogId),
}

/// What a spawned host prints, once.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Launch {
    Listening,
    /// Another host holds the lock.
    Lost,
    Failed(Refusal),
}

pub fn origin(port: u16) -> String {
    format!("http://127.0.0.1:{port}")
}

/// Where a paired browser shows a dialog. It holds no secret.
pub fn dialog_url(port: u16, id: &DialogId) -> String {
    format!("{}/d/{id}", origin(port))
}

/// What opening a live window gives, from what opening it as a dialog gave.
pub fn shown(answer: &Answer) -> Value {
    let mut shown = json!({"callback_id": live::callback_id(&answer.dialog_id)});
    answer.url.iter().for_each(|url| shown["url"] = json!(url));
    if !answer.warnings.is_empty() {
        shown["warnings"] = json!(answer.warnings);
    }
    shown
}
