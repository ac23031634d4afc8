//! Who a page is, and what the inbox looks up.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use shared::id::DialogId;
use shared::protocol::page::{HistoryLine, PairedBrowser, PastDialog};
use shared::protocol::proof::Proof;
use shared::screen::{Manner, Screen};

use super::state::Service;
use super::warm_up::SAMPLE_SCREEN;
use crate::base::log::note;
use crate::server::broker::{Event, PageId};
use crate::server::surface::Contents;
use crate::store::journal::Record;
use crate::store::rules::{RuleStore, SavedRules};

const MOST_HISTORY_LINES: usize = 1_000;

static NEXT_PAGE: AtomicU64 = AtomicU64::new(0);

/// What a page's secret is good for.
#[derive(Clone)]
pub enum Scope {
    /// A window may see and answer only what it has been given.
    Window(Contents),
    /// It is paired.
    Browser,
    /// It has only text. It is an inbox, or has one dialog.
    Terminal(Option<DialogId>),
}

impl Scope {
    pub fn covers(&self, id: &DialogId) -> bool {
        self.is_inbox() || self.holds(id) || matches!(self, Self::Window(has) if has.former.contains(id))
    }

    /// Whether it is this very page's, open or as a notice.
    pub fn holds(&self, id: &DialogId) -> bool {
        match self {
            Self::Window(has) => has.dialogs.contains(id),
            Self::Terminal(only) => only.as_ref() == Some(id),
            Self::Browser => false,
        }
    }

    pub fn shows(&self, record: &Record) -> bool {
        // A toast outlasts its answer.
        match record.item.manner() {
            Manner::Toast => self.holds(&record.id),
            _ => record.is_open() && (self.is_inbox() || self.holds(&record.id)),
        }
    }

    pub fn is_strip(&self) -> bool {
        matches!(self, Self::Window(Contents { is_strip: true, .. }))
    }

    pub fn is_inbox(&self) -> bool {
        self.stands_in_for_windows() || matches!(self, Self::Window(Contents { is_inbox: true, .. }))
    }

    /// Whether a person can be reached through it while there is no display.
    pub fn stands_in_for_windows(&self) -> bool {
        matches!(self, Self::Browser | Self::Terminal(None))
    }

    pub fn has_only_text(&self) -> bool {
        matches!(self, Self::Terminal(_))
    }
}

/// A page counts as connected until this is dropped.
pub struct ConnectedPage {
    pub id: PageId,
    pub scope: Scope,
    secret: String,
    service: Arc<Service>,
}

impl ConnectedPage {
    pub fn is_unpaired(&self) -> bool {
        matches!(self.scope, Scope::Browser) && !self.service.pairing.is_paired(&self.secret)
    }

    pub fn browsers(&self) -> Vec<PairedBrowser> {
        self.service.pairing.browsers(&self.secret)
    }

    /// Takes in what a window has been given since, and what has left it.
    pub fn refresh_scope(&mut self) {
        if let Scope::Window(contents) = &mut self.scope {
            match self.service.window_secrets.contents_of(&self.secret) {
                Some(present) => *contents = present,
                None => {
                    contents.former.append(&mut contents.dialogs);
                    contents.is_inbox = false;
                }
            }
        }
    }
}

impl Drop for ConnectedPage {
    fn drop(&mut self) {
        self.service.pages.fetch_sub(1, Ordering::Relaxed);
        if self.scope.stands_in_for_windows() {
            self.service.broker.tell(Event::InboxClosed);
        }
    }
}

impl Service {
    /// None if the secret is not good.
    pub fn scope_of(&self, secret: &str) -> Option<Scope> {
        match self.window_secrets.contents_of(secret) {
            Some(contents) => Some(Scope::Window(contents)),
            None => self.pairing.is_paired(secret).then_some(Scope::Browser),
        }
    }

    /// As `scope_of`, but a spare window first waits for its dialog.
    pub async fn wait_for_scope(&self, secret: &str) -> Option<Scope> {
        self.window_secrets.wait_while_spare(secret).await;
        self.scope_of(secret)
    }

    /// None unless the secret is a spare window's.
    pub async fn warm_up_screen(&self, secret: &str) -> Option<Arc<Screen>> {
        let is_spare = self.window_secrets.is_spare(secret);
        is_spare.then(|| tokio::task::spawn_blocking(|| SAMPLE_SCREEN.clone()))?.await.ok()?
    }

    /// Trades a single-use code for a browser's secret.
    pub fn pair(&self, code: &str, name: Option<String>) -> Option<String> {
        self.pairing.redeem(code, name)
    }

    /// Its tabs look again at once, as they do after every step of the broker.
    pub fn unpair(&self, browser: &str) {
        if let Err(error) = self.pairing.unpair(browser) {
            note(format_args!("a browser could not be unpaired: {error}"));
        }
        self.broker.tell(Event::Tick);
    }

    pub fn prove(&self, nonce: &str) -> Proof {
        Proof::new(nonce, self.address.port, self.pairing.keys())
    }

    pub fn admits_terminal(&self, code: &str) -> bool {
        self.pairing.admits_terminal(code)
    }

    pub fn connect_page(self: &Arc<Self>, scope: Scope, secret: String) -> ConnectedPage {
        self.pages.fetch_add(1, Ordering::Relaxed);
        if scope.stands_in_for_windows() {
            self.broker.tell(Event::InboxOpened);
        }
        ConnectedPage {
            id: PageId(NEXT_PAGE.fetch_add(1, Ordering::Relaxed)),
            scope,
            secret,
            service: Arc::clone(self),
        }
    }

    pub fn history_lines(&self, search: &str, limit: usize) -> Vec<HistoryLine> {
        self.journal.history(search, limit.min(MOST_HISTORY_LINES)).iter().map(Record::history_line).collect()
    }

    pub fn past_dialog(&self, id: &DialogId) -> Option<PastDialog> {
        let screen = Arc::clone(&self.prepared(&*self.shown_or_recalled(id)?).screen);
        // The person may have typed on into its notice since it was last read.
        Some(self.journal.done(id)?.past_dialog(screen))
    }

    /// Of every caller. Session rules are in all their stores alike.
    pub fn rules(&self) -> SavedRules {
        let mut all = SavedRules { rules: Vec::new(), broken: None };
        for home in self.callers.homes() {
            let SavedRules { mut rules, broken } = RuleStore::new(&home).load();
            rules.retain(|rule| !all.rules.contains(rule));
            all.rules.extend(rules);
            all.broken = all.broken.or(broken);
        }
        all
    }

    pub fn revoke(&self, rule: &str) -> std::io::Result<()> {
        let results: Vec<_> = self.callers.homes().iter().map(|home| RuleStore::new(home).remove(rule)).collect();
        results.into_iter().try_for_each(|result| result.map(drop))
    }
}
