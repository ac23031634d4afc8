//! The secrets by which a window's page proves which dialog it is for.
//!
//! They go in an address's fragment, which is never sent in a request, and so stays out of logs and referrers.

use std::collections::BTreeMap;

use shared::id::DialogId;
use tokio::sync::watch;

use crate::base::tokens;
use crate::store::journal::Record;

/// The dialog that each open window's secret is good for, by the secret's digest. A spare window has none yet.
#[derive(Clone, Default)]
pub struct WindowSecrets(watch::Sender<BTreeMap<String, Option<DialogId>>>);

impl WindowSecrets {
    pub(super) fn grant(&self, secret: &str, id: Option<&DialogId>) {
        self.0.send_modify(|secrets| _ = secrets.insert(tokens::digest(secret), id.cloned()));
    }

    pub(super) fn revoke(&self, secret: &str) {
        self.0.send_modify(|secrets| _ = secrets.remove(&tokens::digest(secret)));
    }

    pub fn dialog_of(&self, secret: &str) -> Option<DialogId> {
        self.0.borrow().get(&tokens::digest(secret)).cloned().flatten()
    }

    /// Returns once a spare window has its dialog, or has gone. For any other secret, at once.
    pub async fn wait_while_spare(&self, secret: &str) {
        let digest = tokens::digest(secret);
        let _ = self.0.subscribe().wait_for(|secrets| secrets.get(&digest) != Some(&None)).await;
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
