//! The secrets of the open windows. Each is good for one dialog, and for as long as its window lasts.

use std::collections::BTreeMap;

use shared::answer::DialogId;
use tokio::sync::watch;

use crate::secret;

/// By the digest of each secret. A spare window's has no dialog yet.
#[derive(Clone, Default)]
pub struct Passes(watch::Sender<BTreeMap<String, Option<DialogId>>>);

impl Passes {
    /// A new secret, and the path of a window's page that holds it. A fragment is never sent in a request, so the
    /// secret stays out of logs and referrers.
    pub(super) fn issue(&self, id: Option<&DialogId>) -> (String, String) {
        let secret = secret::new();
        self.grant(&secret, id);
        (format!("/window#{secret}"), secret)
    }

    pub(super) fn grant(&self, secret: &str, id: Option<&DialogId>) {
        self.0.send_modify(|passes| drop(passes.insert(secret::digest(secret), id.cloned())));
    }

    pub(super) fn revoke(&self, secret: &str) {
        self.0.send_modify(|passes| drop(passes.remove(&secret::digest(secret))));
    }

    pub fn dialog_of(&self, secret: &str) -> Option<DialogId> {
        self.0.borrow().get(&secret::digest(secret)).cloned().flatten()
    }

    pub fn is_spare(&self, secret: &str) -> bool {
        self.0.borrow().get(&secret::digest(secret)) == Some(&None)
    }

    /// Returns once a spare window has its dialog, or has gone. For any other secret, at once.
    pub async fn settled(&self, secret: &str) {
        let digest = secret::digest(secret);
        let _ = self.0.subscribe().wait_for(|passes| passes.get(&digest) != Some(&None)).await;
    }
}
