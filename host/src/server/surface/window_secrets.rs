//! The secrets by which a window's page proves which dialogs it is for.
//!
//! They go in an address's fragment, which is never sent in a request, and so stays out of logs and referrers.

use std::collections::{BTreeMap, BTreeSet};

use shared::id::DialogId;
use tokio::sync::watch;

use crate::base::tokens;
use crate::store::journal::Record;

/// What a window has been given. A spare has nothing yet.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Contents {
    pub dialogs: BTreeSet<DialogId>,
    /// These have left it. A last draft of one may still be on its way.
    pub former: BTreeSet<DialogId>,
    pub is_inbox: bool,
    pub is_strip: bool,
}

impl Contents {
    pub fn is_empty(&self) -> bool {
        self.dialogs.is_empty() && !self.is_inbox
    }
}

/// What each open window's secret is good for, by the secret's digest.
#[derive(Clone, Default)]
pub struct WindowSecrets(watch::Sender<BTreeMap<String, Contents>>);

impl WindowSecrets {
    pub(super) fn grant(&self, secret: &str, contents: &Contents) {
        self.0.send_modify(|secrets| _ = secrets.insert(tokens::digest(secret), contents.clone()));
    }

    pub(super) fn revoke(&self, secret: &str) {
        self.0.send_modify(|secrets| _ = secrets.remove(&tokens::digest(secret)));
    }

    /// None for a spare's too.
    pub fn contents_of(&self, secret: &str) -> Option<Contents> {
        self.0.borrow().get(&tokens::digest(secret)).filter(|contents| !contents.is_empty()).cloned()
    }

    pub fn is_spare(&self, secret: &str) -> bool {
        self.0.borrow().get(&tokens::digest(secret)).is_some_and(Contents::is_empty)
    }

    /// Returns once a spare window has been given something, or has gone. For any other secret, at once.
    pub async fn wait_while_spare(&self, secret: &str) {
        let digest = tokens::digest(secret);
        let _ = self.0.subscribe().wait_for(|secrets| !secrets.get(&digest).is_some_and(Contents::is_empty)).await;
    }
}

/// The secret of a live window's shell, which is good for its own console and nothing else.
pub fn live_shell_secret(record: &Record) -> String {
    tokens::digest(&format!("shell {}", record.ticket))
}

/// The agent's page can read its own address, so the key in that opens only the page itself.
pub fn live_page_key(record: &Record) -> String {
    tokens::digest(&format!("page {}", record.ticket))
}

/// Where a window, or a tab, finds the shell.
pub fn live_shell_path(record: &Record) -> String {
    format!("/live/{}#{}", record.id.callback_id(), live_shell_secret(record))
}
