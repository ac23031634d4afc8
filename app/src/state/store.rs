//! What the host has told this page: the connection, and the state of each open dialog.

use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use shared::id::DialogId;
use shared::protocol::page::{ShownDialog, ToHost, ToPage};

use super::dialog::{DialogState, Sender};
use super::{backup, trust};
use crate::dom::socket::Socket;
use crate::dom::{self, crash, http, native_window};

/// Under the half second that an idle host stays, so that even a passing one is found.
const RETRY_DELAY: Duration = Duration::from_millis(400);
const RELOAD_DELAY: Duration = Duration::from_secs(2);
/// A closed dialog's signals stay this long, for handlers that are still to run.
const CLEANUP_DELAY: Duration = Duration::from_secs(5);

type Listener = Box<dyn Fn(&ToPage)>;

#[derive(Clone, Copy, PartialEq)]
pub enum Connection {
    Connecting,
    Connected,
    Lost,
    Unpaired,
}

/// A dialog's state outlives any view of it, so each has an owner of its own, under the page's.
struct DialogOwner {
    id: DialogId,
    owner: Owner,
}

#[derive(Clone, Copy)]
pub struct Store {
    pub connection: RwSignal<Connection>,
    /// Oldest first.
    pub dialogs: RwSignal<Vec<DialogState>>,
    /// Those that have closed, until the page calls `release`.
    pub closed: RwSignal<Vec<DialogState>>,
    page_owner: StoredValue<Owner>,
    dialog_owners: StoredValue<Vec<DialogOwner>>,
    socket: StoredValue<Option<Socket>, LocalStorage>,
    greeting: StoredValue<Option<ToHost>>,
    /// The nonce that whatever is at the other end has yet to sign.
    challenge: StoredValue<Option<String>>,
    was_lost: StoredValue<bool>,
    listener: StoredValue<Listener, LocalStorage>,
}

impl Store {
    pub fn new() -> Self {
        Self {
            connection: RwSignal::new(Connection::Connecting),
            dialogs: RwSignal::default(),
            closed: RwSignal::default(),
            page_owner: StoredValue::new(Owner::current().unwrap_or_default()),
            dialog_owners: StoredValue::default(),
            socket: StoredValue::new_local(None),
            greeting: StoredValue::new(None),
            challenge: StoredValue::new(None),
            was_lost: StoredValue::new(false),
            listener: StoredValue::new_local(Box::new(|_| {})),
        }
    }

    /// `listener` gets every message, before the store acts on it.
    pub fn listen(self, listener: impl Fn(&ToPage) + 'static) {
        self.listener.set_value(Box::new(listener));
    }

    /// Connects, and does so again whenever the host has gone and come back.
    pub fn connect(self, greeting: ToHost) {
        self.greeting.set_value(Some(greeting.clone()));
        // A window's secret dies with its host, so only a browser's needs guarding.
        let first = if matches!(greeting, ToHost::Hello { .. }) && !native_window::is_present() {
            let Some(nonce) = trust::new_nonce() else { return crash::report("there are no random numbers") };
            self.set_challenge(Some(nonce.clone()));
            ToHost::Challenge { nonce }
        } else {
            self.set_challenge(None);
            greeting
        };
        let on_message = move |message| match (message, self.challenge.get_value()) {
            (message, Some(nonce)) => self.on_proof(message, &nonce),
            (Some(message), None) => self.receive(message),
            (None, None) => self.on_unreadable_message(),
        };
        self.socket.set_value(Socket::open(first, on_message, move || self.on_lost()));
    }

    /// While there is one, nothing leaves this page, and nothing that comes is believed.
    fn set_challenge(self, nonce: Option<String>) {
        match self.greeting.get_value() {
            Some(ToHost::Hello { secret }) if nonce.is_none() => http::set_secret(&secret),
            _ => http::set_secret(""),
        }
        self.challenge.set_value(nonce);
    }

    fn on_proof(self, message: Option<ToPage>, nonce: &str) {
        let (Some(ToPage::Proof(proof)), Some(ToHost::Hello { secret })) = (message, self.greeting.get_value()) else {
            return;
        };
        if trust::accepts(&proof, nonce, &secret) {
            self.set_challenge(None);
            self.send(&ToHost::Hello { secret });
        } else {
            self.connection.set(Connection::Unpaired);
        }
    }

    /// Returns whether the message left.
    pub fn send(self, message: &ToHost) -> bool {
        self.challenge.read_value().is_none()
            && self.socket.with_value(|socket| socket.as_ref().is_some_and(|socket| socket.send(message)))
    }

    pub fn sender(self) -> Sender {
        Sender {
            send: Callback::new(move |message| self.send(&message)),
            connected: Signal::derive(move || self.connection.get() == Connection::Connected),
        }
    }

    pub fn dialog(self, id: &DialogId) -> Option<DialogState> {
        untrack(|| self.all().into_iter().find(|dialog| dialog.has_id(id)))
    }

    /// Unlike `dialog`, this is tracked.
    pub fn has(self, id: &DialogId) -> bool {
        self.all().iter().any(|dialog| dialog.has_id(id))
    }

    fn all(self) -> Vec<DialogState> {
        [self.dialogs.get(), self.closed.get()].concat()
    }

    fn on_lost(self) {
        http::set_secret("");
        // A code is not sent again to whatever comes next.
        if matches!(*self.greeting.read_value(), Some(ToHost::Pair { .. })) {
            self.connection.set(Connection::Unpaired);
        }
        if self.connection.get_untracked() == Connection::Unpaired {
            return;
        }
        dom::set_if_changed(self.connection, Connection::Lost);
        self.was_lost.set_value(true);
        for dialog in untrack(|| self.all()) {
            dialog.back_up();
        }
        set_timeout(move || spawn_local(self.reconnect()), RETRY_DELAY);
    }

    async fn reconnect(self) {
        if self.connection.get_untracked() != Connection::Lost {
            return;
        }
        let Some(greeting) = self.greeting.get_value() else { return };
        if http::host_answers().await { self.connect(greeting) } else { self.on_lost() }
    }

    fn on_unreadable_message(self) {
        if self.was_lost.get_value() {
            // A host that has come back may be of another version, and serves the page that fits it.
            let reload = || {
                let _ = location().reload();
            };
            set_timeout(reload, RELOAD_DELAY);
        } else {
            crash::report("a message from the host cannot be read");
        }
    }

    fn receive(self, message: ToPage) {
        self.listener.with_value(|listener| listener(&message));
        match message {
            ToPage::Unpaired => self.connection.set(Connection::Unpaired),
            ToPage::Paired { secret, port } => {
                trust::remember_port(port);
                self.greeting.set_value(Some(ToHost::Hello { secret }));
                self.set_challenge(None);
            }
            ToPage::Welcome { open, .. } => self.on_welcome(&open),
            ToPage::Show(shown) => self.show(*shown),
            ToPage::Status { id, status } => self.with_dialog(&id, |dialog| dialog.status.set(status)),
            ToPage::Draft { id, draft } => self.with_dialog(&id, |dialog| dialog.on_draft(*draft)),
            ToPage::DraftSaved { id, result } => match self.dialog(&id) {
                Some(dialog) => dialog.on_draft_saved(result),
                None => backup::forget(&id),
            },
            ToPage::SiteNotSaved { id, cause } => self.with_dialog(&id, |dialog| dialog.on_site_not_saved(&cause)),
            ToPage::Validated { id, errors } => self.with_dialog(&id, |dialog| dialog.on_validated(errors)),
            ToPage::Pressed { id, result } => self.with_dialog(&id, |dialog| dialog.on_pressed(result)),
            ToPage::Closed { id } => self.close(&id),
            ToPage::Withdrawn { id } => {
                self.with_dialog(&id, |dialog| dialog.on_withdrawn());
                self.close(&id);
                self.closed.notify();
            }
            ToPage::Mode(_)
            | ToPage::Proof(_)
            | ToPage::Browsers(_)
            | ToPage::WarmUp(_)
            | ToPage::HistoryChanged
            | ToPage::History { .. }
            | ToPage::Recalled { .. }
            | ToPage::Rules { .. } => {}
        }
    }

    fn with_dialog(self, id: &DialogId, action: impl FnOnce(DialogState)) {
        if let Some(dialog) = self.dialog(id) {
            action(dialog);
        }
    }

    fn on_welcome(self, open: &[DialogId]) {
        self.connection.set(Connection::Connected);
        for dialog in untrack(|| self.all()) {
            let id = dialog.id.get_value();
            dialog.on_reconnected(open.contains(&id));
            if !open.contains(&id) {
                self.close(&id);
            }
        }
        // What an earlier tab could not send to a dialog that has ended since goes into the history.
        for id in backup::ids().into_iter().filter(|id| !open.contains(id) && self.dialog(id).is_none()) {
            if let Some(draft) = backup::get(&id) {
                self.send(&ToHost::Draft { id, draft });
            }
        }
    }

    fn show(self, shown: ShownDialog) {
        match self.dialog(&shown.id) {
            // It had left this window, and is back.
            Some(dialog) if self.closed.read_untracked().iter().any(|closed| closed.has_id(&shown.id)) => {
                self.release(&dialog.id.get_value())
            }
            Some(dialog) => return dialog.on_shown_again(shown),
            None => {}
        }
        let owner = self.page_owner.with_value(Owner::child);
        self.dialog_owners.write_value().push(DialogOwner { id: shown.id.clone(), owner: owner.clone() });
        let dialog = owner.with(|| DialogState::new(shown, self.sender()));
        if let Some(unsaved) = backup::get(&dialog.id.get_value()) {
            dialog.change_draft(|draft| *draft = unsaved);
        }
        self.dialogs.write().push(dialog);
    }

    fn close(self, id: &DialogId) {
        let found = self.dialogs.write().extract_if(.., |dialog| dialog.has_id(id)).next();
        if let Some(dialog) = found {
            self.closed.write().push(dialog);
            dialog.on_closed();
        }
    }

    /// Lets go of a dialog that has closed.
    pub fn release(self, id: &DialogId) {
        self.closed.write().retain(|dialog| !dialog.has_id(id));
        for closed in self.dialog_owners.write_value().extract_if(.., |dialog| dialog.id == *id) {
            set_timeout(move || closed.owner.cleanup(), CLEANUP_DELAY);
        }
    }
}
