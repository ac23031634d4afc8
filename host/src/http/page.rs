//! A page's socket. A window's secret opens its own dialog, and a paired browser's opens them all.
//!
//! The page is sent the difference between the broker's board and what it has, so a slow one skips steps.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use shared::answer::{DialogId, Reason};
use shared::field::Entries;
use shared::limits;
use shared::node::Node;
use shared::protocol::page::{ToHost, ToPage, Verdict, View};

use super::App;
use crate::broker::{Ask, Board, Card, Event, PageId, Reply};
use crate::journal::Record;
use crate::permit::Gate;
use crate::rules::store::{Saved, Store};
use crate::{live, time};

const GREETING: Duration = Duration::from_secs(10);
const HISTORY_LINES: usize = 1_000;

static PAGES: AtomicU64 = AtomicU64::new(0);

enum Scope {
    Window(DialogId),
    Inbox,
}

struct Page {
    id: PageId,
    app: Arc<App>,
    socket: WebSocket,
    scope: Scope,
    sent: BTreeMap<DialogId, Card>,
    ended: u64,
}

/// The socket has closed, or is to be closed.
struct Gone;

pub async fn connect(State(app): State<Arc<App>>, upgrade: WebSocketUpgrade) -> Response {
    let upgrade = upgrade.max_message_size(2 * limits::REQUEST_BYTES).max_frame_size(2 * limits::REQUEST_BYTES);
    upgrade.on_upgrade(|mut socket| async move {
        if let Ok(Ok(scope)) = tokio::time::timeout(GREETING, greet(&app, &mut socket)).await {
            let _ = Page::new(app, socket, scope).run().await;
        }
    })
}

async fn greet(app: &Arc<App>, socket: &mut WebSocket) -> Result<Scope, Gone> {
    let scope = match receive(socket).await? {
        ToHost::Hello { secret } => match app.windows.dialog_of(&secret) {
            Some(id) => Some(Scope::Window(id)),
            None => app.pairing.is_paired(&secret).then_some(Scope::Inbox),
        },
        ToHost::Pair { code } => match app.pairing.redeem(&code) {
            Some(secret) => send(socket, &ToPage::Paired { secret }).await.map(|()| Some(Scope::Inbox))?,
            None => None,
        },
        _ => None,
    };
    match scope {
        Some(scope) => Ok(scope),
        None => send(socket, &ToPage::Unpaired).await.and(Err(Gone)),
    }
}

async fn receive(socket: &mut WebSocket) -> Result<ToHost, Gone> {
    loop {
        match socket.recv().await {
            Some(Ok(Message::Text(text))) => return serde_json::from_str(&text).map_err(|_| Gone),
            Some(Ok(Message::Ping(_) | Message::Pong(_))) => {}
            Some(Ok(Message::Binary(_) | Message::Close(_)) | Err(_)) | None => return Err(Gone),
        }
    }
}

async fn send(socket: &mut WebSocket, message: &ToPage) -> Result<(), Gone> {
    let text = serde_json::to_string(message).map_err(|_| Gone)?;
    socket.send(Message::text(text)).await.map_err(|_| Gone)
}

impl Page {
    fn new(app: Arc<App>, socket: WebSocket, scope: Scope) -> Self {
        app.pages.fetch_add(1, Ordering::Relaxed);
        if let Scope::Inbox = scope {
            app.hub.tell(Event::InboxOpened);
        }
        let (id, ended) = (PageId(PAGES.fetch_add(1, Ordering::Relaxed)), app.hub.board.borrow().ended);
        Self { id, app, socket, scope, sent: BTreeMap::new(), ended }
    }

    fn shows(&self, card: &Card) -> bool {
        match &self.scope {
            Scope::Window(id) => card.record.id == *id,
            Scope::Inbox => card.record.end.is_none() && card.record.request.manner() != shared::screen::Manner::Toast,
        }
    }

    async fn run(mut self) -> Result<(), Gone> {
        let mut boards = self.app.hub.board.clone();
        let board = boards.borrow_and_update().clone();
        let open = board.cards.iter().filter(|card| self.shows(card)).map(|card| card.record.id.clone()).collect();
        let welcome = ToPage::Welcome { theme: self.app.settings.theme, language: self.app.settings.language, open };
        send(&mut self.socket, &welcome).await?;
        self.catch_up(board).await?;
        loop {
            tokio::select! {
                message = receive(&mut self.socket) => self.handle(message?).await?,
                changed = boards.changed() => {
                    changed.map_err(|_| Gone)?;
                    let board = boards.borrow_and_update().clone();
                    self.catch_up(board).await?;
                }
            }
        }
    }

    async fn catch_up(&mut self, board: Board) -> Result<(), Gone> {
        let mut before = std::mem::take(&mut self.sent);
        for card in board.cards {
            if !self.shows(&card) {
                continue;
            }
            let id = card.record.id.clone();
            let old = before.remove(&id);
            if old.as_ref().is_none_or(|old| !Arc::ptr_eq(&old.record.request, &card.record.request)) {
                let shown = card.clone();
                let view = self.app.blocking(move |_| view(&shown)).await.map_err(|_| Gone)?;
                send(&mut self.socket, &ToPage::Show(Box::new(view))).await?;
            }
            if old.as_ref().is_some_and(|old| old.status != card.status) {
                send(&mut self.socket, &ToPage::Status { id: id.clone(), status: card.status.clone() }).await?;
            }
            if old.is_some_and(|old| !Arc::ptr_eq(&old.draft, &card.draft)) && card.typist != Some(self.id) {
                send(&mut self.socket, &ToPage::Draft { id: id.clone(), entries: (*card.draft).clone() }).await?;
            }
            self.sent.insert(id, card);
        }
        for id in before.into_keys() {
            send(&mut self.socket, &ToPage::Closed { id }).await?;
        }
        if matches!(self.scope, Scope::Inbox) && std::mem::replace(&mut self.ended, board.ended) != board.ended {
            send(&mut self.socket, &ToPage::HistoryChanged).await?;
        }
        Ok(())
    }

    async fn handle(&mut self, message: ToHost) -> Result<(), Gone> {
        let ask = match (message, &self.scope) {
            (ToHost::Draft { id, entries }, _) => Ask::Draft { id, page: self.id, entries },
            (ToHost::Press { id, revision, button, entries }, _) => {
                match self.forbidding_rules(&id, &button, &entries).await? {
                    Some(rules) => {
                        return send(&mut self.socket, &ToPage::Verdict { id, verdict: Verdict::Forbidden(rules) })
                            .await;
                    }
                    None => Ask::Press { id, revision, button, entries },
                }
            }
            (ToHost::Rules, Scope::Inbox) => return self.look_up(|app| rules(app, None)).await,
            (ToHost::Revoke { rule }, Scope::Inbox) => {
                return self.look_up(move |app| rules(app, Store::new(&app.home).remove(&rule).err())).await;
            }
            (ToHost::Cancel { id }, _) => Ask::Cancel { id, reason: Reason::User },
            (ToHost::History { search, limit }, Scope::Inbox) => {
                return self
                    .look_up(move |app| {
                        let entries =
                            app.journal.history(&search, limit.min(HISTORY_LINES)).iter().map(Record::past).collect();
                        ToPage::History { search, entries }
                    })
                    .await;
            }
            (ToHost::Recall { id }, Scope::Inbox) => {
                let recall = |app: &App| ToPage::Recalled {
                    found: app.journal.done(&id).map(|record| record.recollection().into()),
                    id,
                };
                return self.look_up(recall).await;
            }
            (
                ToHost::History { .. }
                | ToHost::Recall { .. }
                | ToHost::Rules
                | ToHost::Revoke { .. }
                | ToHost::Hello { .. }
                | ToHost::Pair { .. },
                _,
            ) => {
                return Err(Gone);
            }
        };
        let id = ask.id().cloned().ok_or(Gone)?;
        if matches!(&self.scope, Scope::Window(own) if *own != id) {
            return Err(Gone);
        }
        match self.app.hub.ask(ask).await {
            Reply::DraftSaved(trouble) => send(&mut self.socket, &ToPage::DraftSaved { id, trouble }).await,
            Reply::Verdict(verdict) => send(&mut self.socket, &ToPage::Verdict { id, verdict }).await,
            Reply::Did(_) => Ok(()),
            _ => Err(Gone),
        }
    }

    async fn forbidding_rules(
        &mut self,
        id: &DialogId,
        button: &str,
        entries: &Entries,
    ) -> Result<Option<Vec<String>>, Gone> {
        let card =
            self.app.hub.board.borrow().cards.iter().find(|card| card.record.id == *id && self.shows(card)).cloned();
        let Some(record) = card.map(|card| card.record).filter(|record| record.request.permission().is_some()) else {
            return Ok(None);
        };
        let (button, entries) = (button.to_owned(), entries.clone());
        self.app.blocking(move |app| Gate::new(&app.home).forbids(&record, &button, &entries)).await.map_err(|_| Gone)
    }

    async fn look_up(&mut self, work: impl FnOnce(&App) -> ToPage + Send + 'static) -> Result<(), Gone> {
        let message = self.app.blocking(work).await.map_err(|_| Gone)?;
        send(&mut self.socket, &message).await
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        self.app.pages.fetch_sub(1, Ordering::Relaxed);
        if let Scope::Inbox = self.scope {
            self.app.hub.tell(Event::InboxClosed);
        }
    }
}

fn rules(app: &App, error: Option<std::io::Error>) -> ToPage {
    let Saved { rules, broken } = Store::new(&app.home).load();
    ToPage::Rules { rules, trouble: broken.or(error.map(|error| error.to_string())) }
}

fn view(Card { record, draft, status, .. }: &Card) -> View {
    let mut screen = record.screen();
    shared::highlight::colour(&mut screen);
    if let Some(Node::Launch(launch)) = screen.nodes.first_mut() {
        launch.href = Some(live::shell_path(record));
    }
    View {
        id: record.id.clone(),
        screen,
        revision: record.revision,
        draft: (**draft).clone(),
        asker: record.asker(),
        theme: record.desk.theme,
        created_at: record.created_at,
        remaining_ms: record.deadline.map(|deadline| deadline.saturating_sub(time::now())),
        status: status.clone(),
    }
}
