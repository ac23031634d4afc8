//! What the host has told this page: the connection, and a sheet for each open dialog.

use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use shared::answer::DialogId;
use shared::protocol::page::{ToHost, ToPage, View};

use super::link::{self, Socket};
use super::sheet::{Outlet, Sheet};

/// Under the half second that an idle host stays, so that even a passing one is found.
const RETRY: Duration = Duration::from_millis(400);
/// A closed sheet's signals stay this long, for handlers that are still to run.
const AFTERLIFE: Duration = Duration::from_secs(5);

type Listener = Box<dyn Fn(&ToPage)>;

#[derive(Clone, Copy, PartialEq)]
pub enum Connection {
    Connecting,
    Connected,
    Lost,
    Unpaired,
}

#[derive(Clone, Copy)]
pub struct Store {
    pub connection: RwSignal<Connection>,
    /// Oldest first.
    pub sheets: RwSignal<Vec<Sheet>>,
    /// A sheet outlives any view of it, so each has an owner of its own, under the page's.
    root: StoredValue<Option<Owner>>,
    owners: StoredValue<Vec<(DialogId, Owner)>>,
    socket: StoredValue<Option<Socket>, LocalStorage>,
    greeting: StoredValue<Option<ToHost>>,
    was_lost: StoredValue<bool>,
    /// Hears every message, before the store acts on it.
    listener: StoredValue<Option<Listener>, LocalStorage>,
}

impl Store {
    pub fn new() -> Self {
        Self {
            connection: RwSignal::new(Connection::Connecting),
            sheets: RwSignal::new(Vec::new()),
            root: StoredValue::new(Owner::current()),
            owners: StoredValue::default(),
            socket: StoredValue::new_local(None),
            greeting: StoredValue::new(None),
            was_lost: StoredValue::new(false),
            listener: StoredValue::new_local(None),
        }
    }

    pub fn listen(self, listener: impl Fn(&ToPage) + 'static) {
        self.listener.set_value(Some(Box::new(listener)));
    }

    /// Connects, and does so again whenever the host has gone and come back.
    pub fn connect(self, greeting: ToHost) {
        self.greeting.set_value(Some(greeting.clone()));
        self.socket.set_value(Socket::open(greeting, move |message| self.receive(message), move || self.lose()));
    }

    pub fn send(self, message: &ToHost) -> bool {
        self.socket.with_value(|socket| socket.as_ref().is_some_and(|socket| socket.send(message)))
    }

    pub fn outlet(self) -> Outlet {
        let connected = Signal::derive(move || self.connection.get() == Connection::Connected);
        Outlet { send: Callback::new(move |message| self.send(&message)), connected }
    }

    pub fn sheet(self, id: &DialogId) -> Option<Sheet> {
        self.sheets.with_untracked(|sheets| sheets.iter().find(|sheet| sheet.is(id)).copied())
    }

    fn lose(self) {
        match self.connection.get_untracked() {
            Connection::Unpaired => return,
            Connection::Lost => {}
            Connection::Connecting | Connection::Connected => self.connection.set(Connection::Lost),
        }
        self.was_lost.set_value(true);
        let retry = move || {
            spawn_local(async move {
                match self.greeting.get_value().filter(|_| self.connection.get_untracked() == Connection::Lost) {
                    Some(greeting) if link::host_answers().await => self.connect(greeting),
                    Some(_) => self.lose(),
                    None => {}
                }
            });
        };
        set_timeout(retry, RETRY);
    }

    fn receive(self, message: Option<ToPage>) {
        let Some(message) = message else {
            // A host that has come back may be of another version, and serves the page that fits it.
            if !self.was_lost.get_value() {
                return super::fail("a message from the host cannot be read");
            }
            return set_timeout(|| drop(location().reload()), Duration::from_secs(2));
        };
        self.listener.with_value(|listener| listener.iter().for_each(|listener| listener(&message)));
        let with = |id: &DialogId, action: &mut dyn FnMut(Sheet)| self.sheet(id).into_iter().for_each(action);
        match message {
            ToPage::Unpaired => self.connection.set(Connection::Unpaired),
            ToPage::Paired { secret } => {
                link::remember(&secret);
                self.greeting.set_value(Some(ToHost::Hello { secret }));
            }
            ToPage::Welcome { open, .. } => {
                self.connection.set(Connection::Connected);
                for sheet in self.sheets.get_untracked() {
                    let id = sheet.id.get_value();
                    if open.contains(&id) { sheet.resume() } else { self.receive(Some(ToPage::Closed { id })) }
                }
            }
            ToPage::Show(view) => self.show(*view),
            ToPage::Status { id, status } => with(&id, &mut |sheet| sheet.status.set(status.clone())),
            ToPage::Draft { id, entries } => with(&id, &mut |sheet| sheet.adopt(entries.clone())),
            ToPage::DraftSaved { id, trouble } => with(&id, &mut |sheet| sheet.draft_saved(trouble.clone())),
            ToPage::Verdict { id, verdict } => with(&id, &mut |sheet| sheet.hear(verdict.clone())),
            ToPage::Closed { id } => {
                self.sheets.update(|sheets| sheets.retain(|sheet| !sheet.is(&id)));
                let ended: Vec<_> = self.owners.write_value().extract_if(.., |(own, _)| *own == id).collect();
                set_timeout(move || ended.iter().for_each(|(_, owner)| owner.cleanup()), AFTERLIFE);
            }
            ToPage::HistoryChanged | ToPage::History { .. } | ToPage::Recalled { .. } | ToPage::Rules { .. } => {}
        }
    }

    fn show(self, view: View) {
        if let Some(sheet) = self.sheet(&view.id) {
            return sheet.refresh(view);
        }
        let owner = self.root.with_value(|root| root.as_ref().map_or_else(Owner::new, Owner::child));
        self.owners.write_value().push((view.id.clone(), owner.clone()));
        let sheet = owner.with(|| Sheet::new(view, self.outlet()));
        self.sheets.update(|sheets| sheets.push(sheet));
    }
}
