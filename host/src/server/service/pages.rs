//! Who a page is, and what the inbox looks up.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use shared::id::DialogId;
use shared::protocol::page::{HistoryLine, PastDialog};
use shared::screen::Manner;

use super::state::Service;
use crate::server::broker::{Event, PageId};
use crate::store::journal::Record;
use crate::store::rules::{RuleStore, SavedRules};

const MOST_HISTORY_LINES: usize = 1_000;

static NEXT_PAGE: AtomicU64 = AtomicU64::new(0);

/// What a page's secret is good for.
#[derive(Clone)]
pub enum Scope {
    /// A window may see and answer only its own dialog.
    Window(DialogId),
    /// A paired browser.
    Inbox,
}

impl Scope {
    pub fn covers(&self, id: &DialogId) -> bool {
        match self {
            Self::Window(window_id) => window_id == id,
            Self::Inbox => true,
        }
    }

    pub fn shows(&self, record: &Record) -> bool {
        match self {
            // A toast outlasts its answer.
            Self::Window(id) => record.id == *id && (record.is_open() || record.item.manner() == Manner::Toast),
            Self::Inbox => record.is_open() && record.item.manner() != Manner::Toast,
        }
    }

    pub fn is_inbox(&self) -> bool {
        matches!(self, Self::Inbox)
    }
}

/// A page counts as connected until this is dropped.
pub struct ConnectedPage {
    pub id: PageId,
    pub scope: Scope,
    service: Arc<Service>,
}

impl Drop for ConnectedPage {
    fn drop(&mut self) {
        self.service.pages.fetch_sub(1, Ordering::Relaxed);
        if self.scope.is_inbox() {
            self.service.broker.tell(Event::InboxClosed);
        }
    }
}

impl Service {
    /// None if the secret is not good.
    pub fn scope_of(&self, secret: &str) -> Option<Scope> {
        match self.window_secrets.dialog_of(secret) {
            Some(id) => Some(Scope::Window(id)),
            None => self.pairing.is_paired(secret).then_some(Scope::Inbox),
        }
    }

    /// As `scope_of`, but a spare window first waits for its dialog.
    pub async fn wait_for_scope(&self, secret: &str) -> Option<Scope> {
        self.window_secrets.wait_while_spare(secret).await;
        self.scope_of(secret)
    }

    /// Trades a single-use code for a browser's secret.
    pub fn pair(&self, code: &str) -> Option<String> {
        self.pairing.redeem(code)
    }

    pub fn connect_page(self: &Arc<Self>, scope: Scope) -> ConnectedPage {
        self.pages.fetch_add(1, Ordering::Relaxed);
        if scope.is_inbox() {
            self.broker.tell(Event::InboxOpened);
        }
        ConnectedPage { id: PageId(NEXT_PAGE.fetch_add(1, Ordering::Relaxed)), scope, service: Arc::clone(self) }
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
