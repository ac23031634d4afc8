//! One host serves callers with different settings folders, and goes by each one's own rules and settings.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use shared::site::Site;

use crate::base::caller_env::CallerEnv;
use crate::base::home::Home;
use crate::base::settings::Settings;
use crate::base::time::Millis;

#[derive(Clone)]
pub struct Callers {
    own: Home,
    /// By settings folder, as they were when the host first met that folder.
    settings: Arc<Mutex<BTreeMap<PathBuf, Settings>>>,
}

impl Callers {
    pub fn new(own: &Home, settings: &Settings) -> Self {
        Self { own: own.clone(), settings: Arc::new(Mutex::new([(own.config.clone(), settings.clone())].into())) }
    }

    fn met(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Settings>> {
        self.settings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn home(&self, caller_env: &CallerEnv) -> Home {
        let config = caller_env.config.as_ref().map_or_else(|| self.own.config.clone(), PathBuf::from);
        Home { state: self.own.state.clone(), config }
    }

    /// Of every caller that the host has met.
    pub fn homes(&self) -> Vec<Home> {
        self.met().keys().map(|config| Home { state: self.own.state.clone(), config: config.clone() }).collect()
    }

    /// From now on its rules are listed, and its `require_token` counts.
    pub fn meet(&self, caller_env: &CallerEnv) {
        let settings = self.settings(caller_env);
        self.met().entry(self.home(caller_env).config).or_insert(settings);
    }

    /// A command checks its settings before it calls, so only a file that was broken since gives the defaults.
    pub fn settings(&self, caller_env: &CallerEnv) -> Settings {
        let home = self.home(caller_env);
        let known = self.met().get(&home.config).cloned();
        known.unwrap_or_else(|| Settings::load(&home, &[]).unwrap_or_default())
    }

    /// For what must count without a new host: the sites that a click adds, and the ways to reach the person.
    pub fn current(&self, caller_env: &CallerEnv) -> Settings {
        Settings::load(&self.home(caller_env), &[]).unwrap_or_default()
    }

    pub fn allowed_sites(&self, caller_env: &CallerEnv) -> BTreeSet<Site> {
        self.current(caller_env).allowed_sites
    }

    /// Read afresh. A proxy reaches the whole host, so any caller's counts.
    pub fn public_url(&self) -> Option<String> {
        self.homes().iter().find_map(|home| Settings::load(home, &[]).ok()?.public_url)
    }

    /// A call with no token does not say whose it is, so the strictest setting counts.
    pub fn require_token(&self) -> bool {
        let was_required = self.met().values().any(|settings| settings.require_token);
        was_required || self.public_url().is_some()
    }

    pub fn shortest_history(&self) -> Millis {
        self.met().values().map(|settings| settings.history).min().unwrap_or_default()
    }
}
