//! Prepares screens for pages, and answers their queries about tables and charts.

use std::sync::{Arc, PoisonError};

use shared::data::Cells;
use shared::id::DialogId;
use shared::node::DataNode;
use shared::prepare::{self, Sources};
use shared::protocol::data::Query;
use shared::screen::Manner;
use shared::widget::Widget;

use super::screen_cache::Prepared;
use super::state::Service;
use crate::base::error::{Error, ErrorKind};
use crate::server::figures;
use crate::server::surface::live_shell_path;
use crate::store::journal::Record;

impl Service {
    pub fn prepared(&self, record: &Record) -> Arc<Prepared> {
        self.screens.get_or_prepare(&record.item, || {
            let mut screen = record.screen();
            let data_of = |node: &DataNode| self.data.of(node).map_err(|error| error.message);
            let sources = Sources { data: &data_of, draw: figures::draw, review: self.review_sources(record) };
            let parts = prepare::screen(&mut screen, sources);
            match screen.widgets.last_mut() {
                Some(Widget::Launch(href)) => *href = Some(live_shell_path(record)),
                Some(Widget::Visual(visual)) => self.complete_visual(record, visual),
                _ => {}
            }
            Prepared { screen: Arc::new(screen), parts }
        })
    }

    /// The HTML of a part of a long text.
    pub fn part(&self, id: &DialogId, name: &str) -> Result<String, Error> {
        let record = self.shown_or_recalled(id).ok_or_else(|| Error::unknown_dialog(id.as_str()))?;
        let html = self.prepared(&record).parts.write(name);
        html.ok_or_else(|| Error::new(ErrorKind::NotFound, "No such part", "the dialog has changed"))
    }

    /// One from the history stays in memory while the person reads it, until they turn to another or a dialog ends.
    pub(super) fn shown_or_recalled(&self, id: &DialogId) -> Option<Arc<Record>> {
        self.shown(id).or_else(|| {
            let mut recalled = self.recalled.lock().unwrap_or_else(PoisonError::into_inner);
            if recalled.as_ref().is_none_or(|record| record.id != *id) {
                *recalled = self.shown_or_ended(id);
                self.screens.forget_unused();
            }
            recalled.clone()
        })
    }

    pub fn query_data(&self, query: &Query) -> Result<Vec<u8>, Error> {
        let no_data = |cause: &str| Error::new(ErrorKind::NotFound, "No such data", cause);
        let screen =
            self.shown_or_recalled(&query.id).ok_or_else(|| Error::unknown_dialog(query.id.as_str()))?.screen();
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
        self.recalled.lock().unwrap_or_else(PoisonError::into_inner).take();
        self.screens.forget_unused();
        if self.data.is_empty() {
            return;
        }
        let snapshot = self.broker.snapshot().clone();
        needed.extend(snapshot.open_records().flat_map(|record| record.screen().data_nodes()));
        self.data.keep_only(&needed);
    }
}
