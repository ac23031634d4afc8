//! Watches the files that open requests for consent show. Only the user's own commands can name one.

use std::sync::Arc;
use std::time::Duration;

use super::state::Service;
use crate::server::broker::{Event, Snapshot};
use crate::store::journal::Record;

const INTERVAL: Duration = Duration::from_millis(500);

impl Service {
    /// Runs until the host exits.
    pub async fn watch_shown_files(self: Arc<Self>) {
        let mut snapshots = self.broker.snapshots();
        let shows_files = |snapshot: &Snapshot| snapshot.open_records().any(|record| !record.shown_files.is_empty());
        while let Ok(snapshot) = snapshots.wait_for(shows_files).await.map(|snapshot| snapshot.clone()) {
            let _ = self
                .blocking(move |service| snapshot.open_records().for_each(|record| service.look_at_files(record)))
                .await;
            tokio::time::sleep(INTERVAL).await;
        }
    }

    pub(super) fn look_at_files(&self, record: &Record) {
        if record.has_changed_file() != record.stale {
            self.broker.tell(Event::Stale(record.id.clone(), !record.stale));
        }
    }
}
