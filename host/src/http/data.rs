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
use shared::node::{Node, Source};
use shared::prepare::slots;
use shared::protocol::page::DATA_PATH;
use shared::reply::{POINTING, SELECTED};
use shared::screen::Screen;

use super::{App, read_body};
use crate::failure::Failure;

/// What has been worked out from one file, each with its node. Its lock is held meanwhile, so it is read only once.
type File = Arc<Mutex<Vec<(Node, Arc<Data>)>>>;

#[derive(Default)]
pub struct Loaded(Mutex<Vec<(Source, File)>>);

impl Loaded {
    fn file(&self, source: &Source) -> File {
        let mut files = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match files.iter().find(|(own, _)| own == source) {
            Some((_, file)) => Arc::clone(file),
            None => Arc::clone(&files.push_mut((source.clone(), File::default())).1),
        }
    }
}

pub fn routes() -> Router<Arc<App>> {
    Router::new().route(DATA_PATH, post(query))
}

impl App {
    /// None for a node that is no table or chart.
    pub(super) fn data(&self, node: &Node) -> Option<Result<Arc<Data>, Fault>> {
        let Some(source) = node.source() else { return Some(Data::of(node, |_| Err(String::new()))?.map(Arc::new)) };
        let file = self.loaded.file(source);
        let mut loaded = file.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, data)) = loaded.iter().find(|(own, _)| own == node) {
            return Some(Ok(Arc::clone(data)));
        }
        let known = loaded.first().map(|(_, data)| data.frame());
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
        let mut files = self.loaded.0.lock().unwrap_or_else(PoisonError::into_inner);
        if files.is_empty() {
            return;
        }
        let board = self.hub.board.borrow().clone();
        let open = board.cards.iter().filter(|card| card.record.end.is_none());
        let screens: Vec<Screen> = open.map(|card| card.record.screen()).chain(coming).collect();
        let shown: Vec<&Node> = screens.iter().flat_map(slots).collect();
        files.retain(|(source, _)| shown.iter().any(|node| node.source() == Some(source)));
        // Nothing waits here for a file that is being read.
        for mut loaded in files.iter().filter_map(|(_, file)| file.try_lock().ok()) {
            loaded.retain(|(node, _)| shown.contains(&node));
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
