//! The inbox's state: what is selected, searched for and unread.

use std::time::Duration;

use leptos::prelude::*;
use shared::id::DialogId;
use shared::protocol::page::{HistoryLine, PastDialog};
use shared::rule::SavedRule;
use shared::words::{Language, Words, fill};

use super::address;
use crate::dom::{self, look, storage};
use crate::state::Store;

pub const PAGE_OF_HISTORY: usize = 50;
/// The storage key of the time of the newest notification that has been read.
const READ_UNTIL: &str = "agent-interact.read-until";

const HOUR_IN_MINUTES: u64 = 60;
const DAY_IN_MINUTES: u64 = 24 * 60;

/// The host's reply about a dialog that is not open.
#[derive(Clone)]
pub struct Recalled {
    pub id: DialogId,
    pub found: Option<Box<PastDialog>>,
}

#[derive(Clone, Copy)]
pub struct Inbox {
    pub store: Store,
    pub language: RwSignal<Language>,
    pub selected: RwSignal<Option<DialogId>>,
    pub recalled: RwSignal<Option<Recalled>>,
    /// With no dialog selected, the stage shows the rules.
    pub on_rules: RwSignal<bool>,
    pub rules: RwSignal<Vec<SavedRule>>,
    /// What is wrong with the rules' file.
    pub rules_error: RwSignal<Option<String>>,
    pub search: RwSignal<String>,
    pub history: RwSignal<Vec<HistoryLine>>,
    pub history_limit: RwSignal<usize>,
    /// Milliseconds since the epoch, fresh enough for "5 min ago".
    now: RwSignal<f64>,
    read_until: RwSignal<u64>,
}

impl Inbox {
    pub fn new() -> Self {
        let inbox = Self {
            store: Store::new(),
            language: RwSignal::new(look::browser_language()),
            selected: RwSignal::default(),
            recalled: RwSignal::default(),
            on_rules: RwSignal::default(),
            rules: RwSignal::default(),
            rules_error: RwSignal::default(),
            search: RwSignal::default(),
            history: RwSignal::default(),
            history_limit: RwSignal::new(PAGE_OF_HISTORY),
            now: RwSignal::new(js_sys::Date::now()),
            read_until: RwSignal::new(storage::get(READ_UNTIL).and_then(|time| time.parse().ok()).unwrap_or(0)),
        };
        inbox.follow_address();
        dom::on_window(leptos::ev::popstate, move |_| inbox.follow_address());
        dom::every(Duration::from_secs(20), move || inbox.now.set(js_sys::Date::now()));
        dom::effect(move || {
            dom::set_on_root("lang", inbox.language.get().tag());
            document().set_title(&inbox.tab_title());
        });
        inbox
    }

    pub fn words(self) -> &'static Words {
        self.language.get().words()
    }

    pub fn is_unread(self, line: &HistoryLine) -> bool {
        line.queued && line.closed_at > self.read_until.get()
    }

    /// Marks this line, and all that are older.
    pub fn mark_as_read(self, line: &HistoryLine) {
        if untrack(|| self.is_unread(line)) {
            storage::set(READ_UNTIL, &line.closed_at.to_string());
            self.read_until.set(line.closed_at);
        }
    }

    /// The person goes to an address.
    pub fn visit(self, path: &str) {
        address::push(path);
        self.follow_address();
    }

    /// The page moves on by itself, which Back should not undo.
    pub fn move_to(self, id: &DialogId) {
        address::replace(&address::of_dialog(id));
        self.selected.set(Some(id.clone()));
    }

    /// Such as "5 min ago", for a time in epoch milliseconds.
    pub fn ago(self, time: u64) -> String {
        let words = self.words();
        let minutes = ((self.now.get() - time as f64) / 60_000.0) as u64;
        match minutes {
            0 => words.just_now.to_owned(),
            1..HOUR_IN_MINUTES => fill(words.minutes_ago, minutes),
            HOUR_IN_MINUTES..DAY_IN_MINUTES => fill(words.hours_ago, minutes / HOUR_IN_MINUTES),
            DAY_IN_MINUTES.. => fill(words.days_ago, minutes / DAY_IN_MINUTES),
        }
    }

    fn follow_address(self) {
        self.selected.set(address::current_dialog());
        self.on_rules.set(address::current() == address::RULES);
    }

    fn tab_title(self) -> String {
        let unread = self.history.read().iter().filter(|line| self.is_unread(line)).count();
        let title = format!("{} · agent-interact", self.words().inbox);
        match self.store.dialogs.read().len() + unread {
            0 => title,
            count => format!("({count}) {title}"),
        }
    }
}
