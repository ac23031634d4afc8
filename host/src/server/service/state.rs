//! What all requests share.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex, PoisonError};

use shared::id::DialogId;
use shared::protocol::page::QUIET_MINUTES;

use super::data_cache::DataCache;
use super::screen_cache::ScreenCache;
use crate::base::caller_env::CallerEnv;
use crate::base::error::Error;
use crate::base::home::{Address, Home};
use crate::base::log::note;
use crate::base::settings::{Linger, Settings, Ui};
use crate::base::time::{self, MINUTE};
use crate::preview::PageOrigin;
use crate::server::broker::Event;
use crate::server::callers::Callers;
use crate::server::handle::BrokerHandle;
use crate::server::surface::WindowSecrets;
use crate::store::blobs::Blobs;
use crate::store::console::Consoles;
use crate::store::journal::{Journal, Record};
use crate::store::pairing::Pairing;
use crate::store::quiet;

pub struct Service {
    pub broker: BrokerHandle,
    pub blobs: Blobs,
    /// The host's own.
    pub settings: Settings,
    pub callers: Callers,
    pub address: Address,
    pub token: String,
    pub(super) home: Home,
    pub(super) journal: Journal,
    pub(super) pairing: Pairing,
    pub(super) window_secrets: WindowSecrets,
    pub(super) consoles: Consoles,
    pub(super) data: DataCache,
    pub(super) screens: ScreenCache,
    pub(super) recalled: Mutex<Option<Arc<Record>>>,
    /// How many windows and inboxes are connected.
    pub(super) pages: AtomicUsize,
    pub(super) page_origins: Mutex<BTreeMap<DialogId, Arc<PageOrigin>>>,
    default_env: Mutex<CallerEnv>,
}

impl Service {
    pub fn new(
        broker: BrokerHandle,
        window_secrets: WindowSecrets,
        home: Home,
        settings: Settings,
        callers: Callers,
        address: Address,
        token: String,
    ) -> Self {
        Self {
            broker,
            blobs: Blobs::new(&home),
            journal: Journal::new(&home, settings.history),
            pairing: Pairing::new(&home),
            window_secrets,
            consoles: Consoles::default(),
            data: DataCache::new(Blobs::new(&home)),
            screens: ScreenCache::default(),
            recalled: Mutex::default(),
            page_origins: Mutex::default(),
            pages: AtomicUsize::new(0),
            default_env: Mutex::new(CallerEnv::current(&home, &settings)),
            home,
            settings,
            callers,
            address,
            token,
        }
    }

    /// For callers over plain HTTP, who bring none: the latest one that a command chose, or else the host's own. Their
    /// rules are always the host's.
    pub fn default_env(&self) -> CallerEnv {
        self.default_env.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(super) fn remember_env(&self, caller_env: &CallerEnv) {
        self.callers.meet(caller_env);
        // A browser that was asked for counts too. A mere lack of a display does not.
        if caller_env.offers_windows() || caller_env.ui == Ui::Browser {
            let mut default_env = self.default_env.lock().unwrap_or_else(PoisonError::into_inner);
            *default_env = CallerEnv { config: default_env.config.take(), ..caller_env.clone() };
        }
    }

    /// Does what `agent-interact start` asks.
    pub async fn start(&self, linger: Option<Linger>, caller_env: CallerEnv) -> Result<(), Error> {
        self.remember_env(&caller_env);
        self.broker.prepare_window(caller_env);
        Ok(self.broker.start(linger).await?)
    }

    /// Goes by what is on disk, for every request after this one.
    pub fn follow_quiet(&self) {
        self.broker.tell(Event::Quiet { until: quiet::until(&self.home) });
    }

    /// For the button.
    pub fn set_quiet(&self, is_on: bool) {
        let until = if is_on { time::now() + QUIET_MINUTES * MINUTE } else { 0 };
        if let Err(error) = quiet::set(&self.home, until) {
            note(format_args!("the quiet lasts only as long as this host: {error}"));
        }
        self.broker.tell(Event::StoppedTyping);
        self.broker.tell(Event::Quiet { until });
    }

    /// What is open, or has ended and still has its window, as a toast does.
    pub fn shown(&self, id: &DialogId) -> Option<Arc<Record>> {
        let snapshot = self.broker.snapshot();
        snapshot.dialogs.iter().find(|dialog| dialog.record.id == *id).map(|dialog| Arc::clone(&dialog.record))
    }

    /// It may read the disk.
    pub(super) fn shown_or_ended(&self, id: &DialogId) -> Option<Arc<Record>> {
        self.shown(id).or_else(|| self.journal.done(id).map(Arc::new))
    }

    /// Runs work that reads the disk or computes for long, off the server's one thread.
    pub async fn blocking<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> T + Send + 'static,
    ) -> Result<T, Error> {
        let service = Arc::clone(self);
        let done = tokio::task::spawn_blocking(move || work(&service)).await;
        done.map_err(|error| Error::internal("The host failed", error))
    }
}
