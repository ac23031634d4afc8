//! A page's socket.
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
use shared::limits;
use shared::prepare::Effort;
use shared::protocol::page::{ToHost, ToPage, View};
use shared::reply::SECRETS;
use shared::screen::Screen;
use tokio::task::JoinSet;

use super::guard::Scope;
use super::socket::{greeting, receive};
use super::{App, rehearsal};
use crate::broker::{Ask, Board, Card, Event, PageId, Reply};
use crate::journal::Record;
use crate::rules::store::{Saved, Store};
use crate::time;

/// Colouring the rest of a long text waits this long, so as not to compete with its first paint.
const FIRST_PAINT: Duration = Duration::from_secs(1);
const HISTORY_LINES: usize = 1_000;

static PAGES: AtomicU64 = AtomicU64::new(0);

struct Page {
    id: PageId,
    app: Arc<App>,
    socket: WebSocket,
    scope: Scope,
    sent: BTreeMap<DialogId, Card>,
    ended: u64,
    colouring: JoinSet<Option<(Screen, Arc<Record>)>>,
}

/// The socket has closed, or is to be closed.
struct Gone;

pub async fn connect(State(app): State<Arc<App>>, upgrade: WebSocketUpgrade) -> Response {
    let upgrade = upgrade
        .read_buffer_size(8 << 10)
        .max_message_size(2 * limits::REQUEST_BYTES)
        .max_frame_size(2 * limits::REQUEST_BYTES);
    upgrade.on_upgrade(|mut socket| async move {
        if let Ok(scope) = greet(&app, &mut socket).await {
            let _ = Page::new(app, socket, scope).run().await;
        }
    })
}

async fn greet(app: &Arc<App>, socket: &mut WebSocket) -> Result<Scope, Gone> {
    let scope = match greeting(socket).await.ok_or(Gone)? {
        ToHost::Hello { secret } => {
            for view in
                app.windows.is_spare(&secret).then(|| rehearsal::views(app.settings.theme)).into_iter().flatten()
            {
                let id = view.id.clone();
                send(socket, &ToPage::Show(view.into())).await?;
                send(socket, &ToPage::Closed { id }).await?;
            }
            // A spare window waits here for its dialog. It has nothing to say before that, but may go.
            tokio::select! {
                () = app.windows.settled(&secret) => app.scope_of(&secret),
                _ = receive::<ToHost>(socket) => return Err(Gone),
            }
        }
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
        Self { id, app, socket, scope, sent: BTreeMap::new(), ended, colouring: JoinSet::new() }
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
            // In this order, so that no screen goes out with a draft that the board has already replaced.
            tokio::select! {
                biased;
                message = receive(&mut self.socket) => self.handle(message.ok_or(Gone)?).await?,
                changed = boards.changed() => {
                    changed.map_err(|_| Gone)?;
                    let board = boards.borrow_and_update().clone();
                    self.catch_up(board).await?;
                }
                Some(coloured) = self.colouring.join_next() => {
                    if let Ok(Some((screen, record))) = coloured {
                        self.show_coloured(screen, &record).await?;
                    }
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
                self.show(&card).await?;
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
        let in_inbox = matches!(self.scope, Scope::Inbox);
        match message {
            ToHost::Draft { id, mut entries } if self.scope.opens(&id) => {
                entries.shift_remove(SECRETS);
                let Reply::DraftSaved(trouble) =
                    self.app.hub.ask(Ask::Draft { id: id.clone(), page: self.id, entries }).await
                else {
                    return Err(Gone);
                };
                send(&mut self.socket, &ToPage::DraftSaved { id, trouble }).await
            }
            ToHost::Press { id, revision, button, entries } if self.scope.opens(&id) => {
                let verdict = self.app.press(id.clone(), revision, button, entries).await.ok_or(Gone)?;
                send(&mut self.socket, &ToPage::Verdict { id, verdict }).await
            }
            ToHost::Cancel { id } if self.scope.opens(&id) => {
                matches!(self.app.hub.ask(Ask::Cancel { id, reason: Reason::User }).await, Reply::Did(_))
                    .then_some(())
                    .ok_or(Gone)
            }
            ToHost::Rules if in_inbox => self.look_up(|app| rules(app, None)).await,
            ToHost::Revoke { rule } if in_inbox => {
                self.look_up(move |app| rules(app, Store::new(&app.home).remove(&rule).err())).await
            }
            ToHost::History { search, limit } if in_inbox => {
                let found = move |app: &App| ToPage::History {
                    entries: app.journal.history(&search, limit.min(HISTORY_LINES)).iter().map(Record::past).collect(),
                    search,
                };
                self.look_up(found).await
            }
            ToHost::Recall { id } if in_inbox => {
                let recall = |app: &App| ToPage::Recalled {
                    found: app
                        .journal
                        .done(&id)
                        .map(|record| record.recollection(app.screen(&record, Effort::Quick).0).into()),
                    id,
                };
                self.look_up(recall).await
            }
            _ => Err(Gone),
        }
    }

    /// Shows a dialog at once, and again when the rest of a long text has its colours.
    async fn show(&mut self, card: &Card) -> Result<(), Gone> {
        let record = Arc::clone(&card.record);
        let (screen, unfinished) = self.app.blocking(move |app| app.quick_screen(&record)).await.map_err(|_| Gone)?;
        if unfinished {
            let (app, record) = (Arc::clone(&self.app), Arc::clone(&card.record));
            self.colouring.spawn(async move {
                tokio::time::sleep(FIRST_PAINT).await;
                // A dialog that is patched all the time would otherwise be coloured over and over.
                app.shown(&record.id).filter(|now| Arc::ptr_eq(&now.request, &record.request))?;
                app.blocking(move |app| (app.screen(&record, Effort::Thorough).0, record)).await.ok()
            });
        }
        send(&mut self.socket, &view(card, screen)).await
    }

    async fn show_coloured(&mut self, screen: Screen, record: &Record) -> Result<(), Gone> {
        match self.sent.get(&record.id).filter(|card| Arc::ptr_eq(&card.record.request, &record.request)) {
            Some(card) => send(&mut self.socket, &view(card, screen)).await,
            None => Ok(()),
        }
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

fn view(Card { record, draft, status, .. }: &Card, screen: Screen) -> ToPage {
    ToPage::Show(Box::new(View {
        id: record.id.clone(),
        screen,
        revision: record.revision,
        draft: (**draft).clone(),
        asker: record.asker(),
        theme: record.desk.theme,
        created_at: record.created_at,
        remaining_ms: record.deadline.map(|deadline| deadline.saturating_sub(time::now())),
        status: status.clone(),
    }))
}
