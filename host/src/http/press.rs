//! A press on its way to the broker: deny rules get their last word, a selection is worked out, and secrets are
//! taken out.

use std::path::PathBuf;
use std::sync::Arc;

use shared::answer::DialogId;
use shared::field::Entries;
use shared::protocol::page::Verdict;

use super::App;
use crate::broker::{Ask, Reply};
use crate::journal::Record;
use crate::permit::Gate;
use crate::vault::Vault;

impl App {
    /// None if the host is exiting.
    pub(super) async fn press(
        self: &Arc<Self>,
        id: DialogId,
        revision: u64,
        button: String,
        entries: Entries,
    ) -> Option<Verdict> {
        let Some(record) = self.shown(&id) else { return Some(Verdict::TooLate) };
        let pressed = button.clone();
        let (entries, secrets) = match self.blocking(move |app| app.vet(&record, &pressed, entries)).await.ok()? {
            Ok(vetted) => vetted,
            Err(verdict) => return Some(verdict),
        };
        let Reply::Verdict(verdict) = self.hub.ask(Ask::Press { id, revision, button, entries }).await else {
            return None;
        };
        if !matches!(verdict, Verdict::Taken | Verdict::TakenUnsaved(_)) {
            secrets.into_iter().for_each(|file| drop(std::fs::remove_file(file)));
        }
        Some(verdict)
    }

    fn vet(&self, record: &Record, button: &str, mut entries: Entries) -> Result<(Entries, Vec<PathBuf>), Verdict> {
        if let Some(rules) =
            record.request.permission().and_then(|_| Gate::new(&self.home).forbids(record, button, &entries))
        {
            return Err(Verdict::Forbidden(rules));
        }
        let screen = record.screen();
        self.select(&screen, &mut entries);
        let sealed = Vault::new(&self.home).seal(&screen, button, &mut entries, self.settings.secret_life);
        sealed.map(|secrets| (entries, secrets)).map_err(|error| Verdict::Failed(error.to_string()))
    }
}
