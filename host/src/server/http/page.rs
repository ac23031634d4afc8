//! A page's socket.
//!
//! The page is sent the difference between the broker's snapshot and what it has, so a slow one skips steps.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use axum::extract::State;
use axum::extract::ws::{WebSocket, WebSocketUpgrade};
use axum::http::{HeaderMap, header};
use axum::response::Response;
use axum::routing::get;
use shared::id::DialogId;
use shared::protocol::page::{Mode, PressResult, SOCKET_PATH, ShownDialog, ToHost, ToPage};
use shared::{limits, prepare};

use super::access::{Access, Routes};
use super::greeting::greet;
use super::socket::{Gone, Heartbeat, send, send_text};
use crate::base::error::Error;
use crate::base::time;
use crate::server::broker::{Canceller, Event, OpenDialog, Snapshot};
use crate::server::service::{ConnectedPage, Service};
use crate::store::rules::SavedRules;

struct Connection {
    service: Arc<Service>,
    page: ConnectedPage,
    socket: WebSocket,
    /// What the page has.
    sent: BTreeMap<DialogId, OpenDialog>,
    /// The ids of the dialogs that its window holds, notices too.
    held: BTreeSet<DialogId>,
    /// `Snapshot::ended`, as the page last heard of it.
    ended: u64,
    mode: Option<Mode>,
}

pub fn add(routes: &mut Routes) {
    // A socket takes no header, so its secret is its first message.
    routes.route_for(Access::OwnPage, SOCKET_PATH, get(connect));
}

async fn connect(State(service): State<Arc<Service>>, headers: HeaderMap, upgrade: WebSocketUpgrade) -> Response {
    let user_agent = headers.get(header::USER_AGENT).and_then(|it| it.to_str().ok()).unwrap_or_default().to_owned();
    let upgrade = upgrade
        .read_buffer_size(8 << 10)
        .max_message_size(2 * limits::REQUEST_BYTES)
        .max_frame_size(2 * limits::REQUEST_BYTES);
    upgrade.on_upgrade(|socket| async move { _ = serve(service, socket, &user_agent).await })
}

async fn serve(service: Arc<Service>, mut socket: WebSocket, user_agent: &str) -> Result<(), Gone> {
    let Some((scope, secret)) = greet(&service, &mut socket, user_agent).await? else {
        return send(&mut socket, &ToPage::Unpaired).await;
    };
    let page = service.connect_page(scope, secret);
    let ended = service.broker.snapshot().ended;
    Connection { service, page, socket, sent: BTreeMap::new(), held: BTreeSet::new(), ended, mode: None }.run().await
}

impl Connection {
    async fn run(mut self) -> Result<(), Gone> {
        let mut snapshots = self.service.broker.snapshots();
        let snapshot = snapshots.borrow_and_update().clone();
        self.page.refresh_scope();
        self.send_mode(&snapshot).await?;
        let mut shown: Vec<_> =
            snapshot.dialogs.iter().filter(|dialog| self.page.scope.shows(&dialog.record)).collect();
        shown.sort_by_key(|dialog| dialog.status.deferred.is_some());
        let open = shown.into_iter().map(|dialog| dialog.record.id.clone()).collect();
        let settings = &self.service.settings;
        send(&mut self.socket, &ToPage::Welcome { theme: settings.theme, language: settings.language, open }).await?;
        self.catch_up(snapshot).await?;
        let mut heartbeat = Heartbeat::new(self.page.scope.stands_in_for_windows());
        loop {
            // In this order, so that no screen goes out with a draft that the broker has already replaced.
            let message = tokio::select! {
                biased;
                message = heartbeat.receive(&mut self.socket) => message?,
                changed = snapshots.changed() => changed.map(|()| None)?,
            };
            if self.page.is_unpaired() {
                return send(&mut self.socket, &ToPage::Unpaired).await;
            }
            match message {
                Some(message) => self.on_message(message).await?,
                None => {
                    let snapshot = snapshots.borrow_and_update().clone();
                    self.catch_up(snapshot).await?;
                }
            }
        }
    }

    async fn send_mode(&mut self, snapshot: &Snapshot) -> Result<(), Gone> {
        let scope = &self.page.scope;
        let mode = Mode { is_inbox: scope.is_inbox(), is_quiet: snapshot.is_quiet, is_strip: scope.is_strip() };
        if self.mode.replace(mode) == Some(mode) { Ok(()) } else { send(&mut self.socket, &ToPage::Mode(mode)).await }
    }

    /// Tells a window of what has left it, so that its page keeps no notice of that.
    async fn send_withdrawals(&mut self, snapshot: &Snapshot) -> Result<(), Gone> {
        let scope = &self.page.scope;
        let is_shown = |id: &DialogId| snapshot.open_records().any(|record| record.id == *id && scope.shows(record));
        let seen_here = snapshot.open_records().map(|record| &record.id).filter(|id| self.sent.contains_key(id));
        let left: BTreeSet<&DialogId> =
            self.held.iter().chain(seen_here).filter(|id| !scope.holds(id) && !is_shown(id)).collect();
        for id in left {
            send(&mut self.socket, &ToPage::Withdrawn { id: id.clone() }).await?;
        }
        self.held =
            snapshot.dialogs.iter().map(|dialog| &dialog.record.id).filter(|id| scope.holds(id)).cloned().collect();
        Ok(())
    }

    async fn catch_up(&mut self, snapshot: Snapshot) -> Result<(), Gone> {
        self.page.refresh_scope();
        self.send_mode(&snapshot).await?;
        self.send_withdrawals(&snapshot).await?;
        let mut before = std::mem::take(&mut self.sent);
        for dialog in snapshot.dialogs {
            if !self.page.scope.shows(&dialog.record) {
                continue;
            }
            match before.remove(&dialog.record.id) {
                Some(old) => self.send_changes(&old, &dialog).await?,
                None => self.show(&dialog).await?,
            }
            self.sent.insert(dialog.record.id.clone(), dialog);
        }
        for id in before.into_keys() {
            send(&mut self.socket, &ToPage::Closed { id }).await?;
        }
        if self.page.scope.is_inbox() && self.ended != snapshot.ended {
            self.ended = snapshot.ended;
            send(&mut self.socket, &ToPage::HistoryChanged).await?;
        }
        Ok(())
    }

    async fn send_changes(&mut self, old: &OpenDialog, new: &OpenDialog) -> Result<(), Gone> {
        let id = &new.record.id;
        if !Arc::ptr_eq(&old.record.item, &new.record.item) || old.record.revision != new.record.revision {
            self.show(new).await?;
        }
        if old.status != new.status {
            send(&mut self.socket, &ToPage::Status { id: id.clone(), status: new.status.clone() }).await?;
        }
        if !Arc::ptr_eq(&old.draft, &new.draft) && new.typist != Some(self.page.id) {
            send(&mut self.socket, &ToPage::Draft { id: id.clone(), draft: Box::new((*new.draft).clone()) }).await?;
        }
        Ok(())
    }

    /// A message that the page's scope does not cover ends the connection.
    async fn on_message(&mut self, message: ToHost) -> Result<(), Gone> {
        let service = &self.service;
        let scope = &self.page.scope;
        let reply = match message {
            ToHost::Draft { id, draft } if scope.covers(&id) => {
                let saved = service.broker.save_draft(id.clone(), self.page.id, draft).await;
                ToPage::DraftSaved { id, result: saved.map_err(Error::from)? }
            }
            ToHost::Press { id, button, .. } if scope.has_only_text() && !is_in_text(service, &id, &button) => {
                ToPage::Pressed { id, result: PressResult::Stale }
            }
            ToHost::Press { id, revision, button, draft, secrets } if scope.covers(&id) => {
                ToPage::Pressed { result: service.press(id.clone(), revision, button, draft, secrets).await?, id }
            }
            ToHost::Send { id, draft } if scope.covers(&id) => {
                let result = service.broker.send_message(id.clone(), draft.message().ok_or(Gone)?).await;
                ToPage::Pressed { id, result: result.map_err(Error::from)? }
            }
            ToHost::Validate { id, draft } if scope.covers(&id) => {
                ToPage::Validated { errors: service.validate(&id, draft).await?, id }
            }
            ToHost::Cancel { id, draft } if scope.covers(&id) => {
                service.broker.cancel(id, Canceller::Person(Box::new(draft))).await.map_err(Error::from)?;
                return Ok(());
            }
            ToHost::AllowSite { id, site } if scope.covers(&id) => {
                let Some(record) = service.shown(&id) else { return Ok(()) };
                let saved = service.blocking(move |service| service.allow_for_good(&record, &[site])).await?;
                let Err(error) = saved else { return Ok(()) };
                ToPage::SiteNotSaved { id, cause: error.to_string() }
            }
            ToHost::KeepOpen { id } if scope.covers(&id) => return self.tell(Event::KeepOpen(id)),
            ToHost::Dismiss { id } if scope.covers(&id) => return self.tell(Event::Dismiss(id)),
            ToHost::PutOff { id } if scope.covers(&id) => return self.tell(Event::PutOff(id)),
            ToHost::Quiet(is_on) => return Ok(service.blocking(move |service| service.set_quiet(is_on)).await?),
            ToHost::Browsers if scope.is_inbox() => ToPage::Browsers(self.page.browsers()),
            ToHost::Unpair { browser } if scope.is_inbox() => {
                service.unpair(&browser);
                ToPage::Browsers(self.page.browsers())
            }
            lookup if scope.is_inbox() => service.blocking(move |service| look_up(service, lookup)).await??,
            _ => return Err(Gone),
        };
        send(&mut self.socket, &reply).await
    }

    fn tell(&self, event: Event) -> Result<(), Gone> {
        self.service.broker.tell(event);
        Ok(())
    }

    async fn show(&mut self, dialog: &OpenDialog) -> Result<(), Gone> {
        let (dialog, as_text) = (dialog.clone(), self.page.scope.has_only_text());
        let json = self
            .service
            .blocking(move |service| serde_json::to_string(&show_message(service, dialog, as_text)))
            .await??;
        send_text(&mut self.socket, json).await
    }
}

/// Whether a terminal has been given this button. One of a dialog that has gone is left to the broker.
fn is_in_text(service: &Service, id: &DialogId, button: &str) -> bool {
    service.shown(id).is_none_or(|record| prepare::text_only(record.screen()).button(button).is_some())
}

/// Replies to what only the inbox may ask.
fn look_up(service: &Service, message: ToHost) -> Result<ToPage, Gone> {
    Ok(match message {
        ToHost::History { search, limit } => ToPage::History { lines: service.history_lines(&search, limit), search },
        ToHost::Recall { id } => ToPage::Recalled { found: service.past_dialog(&id).map(Box::new), id },
        ToHost::Rules => rules_message(service, None),
        ToHost::Revoke { rule } => rules_message(service, service.revoke(&rule).err()),
        _ => return Err(Gone),
    })
}

fn rules_message(service: &Service, error: Option<std::io::Error>) -> ToPage {
    let SavedRules { rules, broken } = service.rules();
    ToPage::Rules { rules, error: broken.or(error.map(|error| error.to_string())) }
}

fn show_message(service: &Service, OpenDialog { record, draft, status, .. }: OpenDialog, as_text: bool) -> ToPage {
    let screen = if as_text {
        Arc::new(prepare::text_only(record.screen()))
    } else {
        Arc::clone(&service.prepared(&record).screen)
    };
    ToPage::Show(Box::new(ShownDialog {
        id: record.id.clone(),
        detail: record.detail().filter(|detail| !screen.title.contains(detail)),
        branch: record.origin.branch.clone(),
        screen,
        revision: record.revision,
        draft: Arc::unwrap_or_clone(draft),
        asker: record.asker(),
        theme: record.caller_env.theme,
        created_at: record.created_at,
        remaining_ms: record.deadline.map(|deadline| deadline.saturating_sub(time::now())),
        status,
        allowed_sites: service.allowed_sites(&record).into_iter().collect(),
    }))
}
