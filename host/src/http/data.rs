//! The data behind tables and charts: read once, kept while a dialog shows it, and served to the person's page.

use std::fs;
use std::sync::{Arc, Mutex, PoisonError};

use axum::Router;
use axum::body::Body;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::routing::post;
use serde::Deserialize;
use shared::data::{Data, Fault, Frame, Pointing, Query};
use shared::field::Entries;
use shared::limits;
use shared::node::Node;
use shared::prepare::slots;
use shared::protocol::page::DATA_PATH;
use shared::reply::{POINTING, SELECTED};
use shared::screen::Screen;

use super::{App, read_body};
use crate::failure::Failure;

/// What has been worked out from files, each with its node. The lock is held meanwhile, so no file is read twice.
#[derive(Default)]
pub struct Loaded(Mutex<Vec<(Node, Arc<Data>)>>);

pub fn routes() -> Router<Arc<App>> {
    Router::new().route(DATA_PATH, post(query))
}

impl App {
    /// None for a node that is no table or chart.
    pub(super) fn data(&self, node: &Node) -> Option<Result<Arc<Data>, Fault>> {
        let Some(source) = node.source() else { return Some(Data::of(node, |_| Err(String::new()))?.map(Arc::new)) };
        let mut loaded = self.loaded.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, data)) = loaded.iter().find(|(own, _)| own == node) {
            return Some(Ok(Arc::clone(data)));
        }
        let known = loaded.iter().find(|(own, _)| own.source() == Some(source)).map(|(_, data)| data.frame());
        let read = |_: &_| {
            let path = self.blobs.path(source.upload.blob.as_deref().unwrap_or_default())?;
            Frame::read(fs::read(path).map_err(|error| error.to_string())?, source).map(Arc::new)
        };
        let data = Data::of(node, |source| known.cloned().map_or_else(|| read(source), Ok))?.map(Arc::new);
        Some(data.inspect(|data| loaded.push((node.clone(), Arc::clone(data)))))
    }

    /// Whenever a dialog has ended, frees the data and the screens that no other shows.
    pub async fn tidy_up(self: Arc<Self>) {
        let (mut board, mut ended) = (self.hub.board.clone(), 0);
        while let Ok(now) = board.wait_for(|board| board.ended != ended).await.map(|board| board.ended) {
            ended = now;
            let _ = self.blocking(|app| app.forget_unshown(None)).await;
        }
    }

    /// `coming` is a screen that is not on the board yet.
    pub(super) fn forget_unshown(&self, coming: Option<Screen>) {
        self.screens.forget_unshown();
        // A new dialog does not wait while another's file is being read.
        let loaded = if coming.is_some() { self.loaded.0.try_lock().ok() } else { self.loaded.0.lock().ok() };
        if let Some(mut loaded) = loaded.filter(|loaded| !loaded.is_empty()) {
            let board = self.hub.board.borrow().clone();
            let open = board.cards.iter().filter(|card| card.record.end.is_none());
            let screens: Vec<Screen> = open.map(|card| card.record.screen()).chain(coming).collect();
            loaded.retain(|(node, _)| screens.iter().any(|screen| slots(screen).contains(&node)));
        }
    }

    /// Puts in the entries what the person's pointing comes to.
    pub(super) fn select(&self, screen: &Screen, entries: &mut Entries) {
        entries.shift_remove(SELECTED);
        let pointing = entries.get(POINTING).and_then(|pointing| Pointing::deserialize(pointing).ok());
        let selection =
            pointing.and_then(|pointing| self.data(slots(screen).get(pointing.slot)?)?.ok()?.selection(&pointing));
        entries.extend(selection.map(|selection| (SELECTED.to_owned(), selection)));
    }
}

async fn query(State(app): State<Arc<App>>, headers: HeaderMap, body: Body) -> Result<Vec<u8>, Failure> {
    let scope = app.require_page(&headers)?;
    let bytes = read_body(&headers, body, limits::REQUEST_BYTES).await?;
    let query: Query =
        serde_json::from_slice(&bytes).map_err(|error| Failure::new(400, "Invalid query", error.to_string()))?;
    let answer = move |app: &App| {
        let record = app
            .shown(&query.id)
            .or_else(|| app.journal.done(&query.id).map(Arc::new))
            .filter(|_| scope.opens(&query.id));
        let screen = record.ok_or_else(|| Failure::unknown_dialog(query.id.as_str()))?.screen();
        let data = slots(&screen).get(query.pointing.slot).and_then(|node| app.data(node));
        let data = data
            .unwrap_or(Err(("", "the dialog has changed".to_owned())))
            .map_err(|(_, cause)| Failure::new(404, "No such data", cause))?;
        Ok(data.answer(&query, screen.language.words()))
    };
    app.blocking(answer).await?
}
