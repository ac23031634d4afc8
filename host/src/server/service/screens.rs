//! Prepares screens for pages, and answers their queries about tables and charts.

use std::sync::Arc;

use shared::data::Cells;
use shared::node::DataNode;
use shared::prepare::{self, Effort};
use shared::protocol::data::Query;
use shared::screen::{Manner, Screen};
use shared::widget::Widget;

use super::screen_cache::Prepared;
use super::state::Service;
use crate::base::error::{Error, ErrorKind};
use crate::server::surface::live_shell_path;
use crate::store::journal::Record;

impl Service {
    pub fn screen(&self, record: &Record, effort: Effort) -> Prepared {
        let mut screen = record.screen();
        let data_of = |node: &DataNode| self.data.of(node).map_err(|error| error.message);
        let is_unfinished = prepare::screen(&mut screen, effort, &data_of);
        if let Some(Widget::Launch(href)) = screen.widgets.first_mut() {
            *href = Some(live_shell_path(record));
        }
        Prepared { screen, is_unfinished }
    }

    pub fn first_screen(&self, record: &Record) -> Prepared {
        self.screens.get_or_prepare(&record.item, || self.screen(record, Effort::Quick))
    }

    /// With the rest of a long text's colours. That work stops if the dialog goes, or is patched.
    pub fn coloured_screen(self: &Arc<Self>, record: &Arc<Record>) -> Screen {
        let (service, asked) = (Arc::clone(self), Arc::clone(record));
        let is_wanted = Box::new(move || service.still_shows(&asked));
        self.screens.get_or_colour(&record.item, || self.screen(record, Effort::Thorough(is_wanted)).screen)
    }

    pub fn still_shows(&self, record: &Record) -> bool {
        self.shown(&record.id).is_some_and(|shown| Arc::ptr_eq(&shown.item, &record.item))
    }

    pub fn query_data(&self, query: &Query) -> Result<Vec<u8>, Error> {
        let no_data = |cause: &str| Error::new(ErrorKind::NotFound, "No such data", cause);
        let screen = self.shown_or_ended(&query.id).ok_or_else(|| Error::unknown_dialog(query.id.as_str()))?.screen();
        let nodes = screen.data_nodes();
        let node = nodes.get(query.pointing.slot).ok_or_else(|| no_data("the dialog has changed"))?;
        let data = self.data.of(node).map_err(|error| no_data(&error.message))?;
        let words = screen.language.words();
        Ok(data.answer(query, words, Cells::shown(screen.manner == Manner::Consent, words)))
    }

    /// Runs until the host exits.
    pub async fn free_memory_as_dialogs_end(self: Arc<Self>) {
        let mut snapshots = self.broker.snapshots();
        let mut ended = 0;
        while let Ok(count) = snapshots.wait_for(|snapshot| snapshot.ended != ended).await.map(|now| now.ended) {
            ended = count;
            let _ = self.blocking(|service| service.free_memory(Vec::new())).await;
        }
    }

    /// Frees the screens and the data that no open dialog shows. `needed` are nodes that are about to be shown.
    pub(super) fn free_memory(&self, mut needed: Vec<DataNode>) {
        self.screens.forget_unused();
        if self.data.is_empty() {
            return;
        }
        let snapshot = self.broker.snapshot().clone();
        needed.extend(snapshot.open_records().flat_map(|record| record.screen().data_nodes()));
        self.data.keep_only(&needed);
    }
}
