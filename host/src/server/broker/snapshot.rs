//! What there is to show, for pages and listings.

use std::sync::Arc;

use shared::draft::Draft;
use shared::protocol::page::DialogStatus;

use crate::store::journal::Record;

/// One connected page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PageId(pub u64);

#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    /// Oldest first. One that has ended is here for as long as its window is, as a toast is.
    pub dialogs: Vec<OpenDialog>,
    /// Rises whenever the history grows.
    pub ended: u64,
    pub is_quiet: bool,
}

#[derive(Clone, Debug)]
pub struct OpenDialog {
    pub record: Arc<Record>,
    pub draft: Arc<Draft>,
    /// The page that the draft came from.
    pub typist: Option<PageId>,
    pub status: DialogStatus,
}

impl Snapshot {
    /// The records that have not ended.
    pub fn open_records(&self) -> impl Iterator<Item = &Arc<Record>> {
        self.dialogs.iter().map(|dialog| &dialog.record).filter(|record| record.is_open())
    }
}
