//! The inbox's state: what is selected, searched for and unread.

use std::time::Duration;

use leptos::prelude::*;
use shared::answering::{Front, Waiting};
use shared::id::DialogId;
use shared::protocol::page::{HistoryLine, Mode, PairedBrowser, PastDialog, ToHost};
use shared::rule::SavedRule;
use shared::screen::Manner;
use shared::words::{Language, Words};

use super::address::{self, Page};
use crate::dom::{self, look, native_window, storage};
use crate::frame::Arrival;
use crate::state::{DialogState, Store};

pub const PAGE_OF_HISTORY: usize = 50;
/// The storage key of the ids of the notifications that have been read, and how many of those are kept.
const READ: &str = "agent-interact.read";
const MOST_READ: usize = 1_000;
/// The storage key of a time up to which all notifications count as read.
const READ_UNTIL: &str = "agent-interact.read-until";

/// A dialog that comes this many milliseconds after an answer may get the keys that were meant for the one before.
const FOLLOWS_WITHIN: f64 = 1_500.0;
/// An agent that has several questions sends the next within this time, and that goes before another agent's.
const NEXT_QUESTION_WITHIN: Duration = Duration::from_millis(300);

/// The host's reply about a dialog that is not open.
#[derive(Clone)]
pub struct Recalled {
    pub id: DialogId,
    pub found: Option<Box<PastDialog>>,
}

#[derive(Clone, Copy)]
pub struct Inbox {
    pub store: Store,
    pub mode: RwSignal<Mode>,
    pub language: RwSignal<Language>,
    pub selected: RwSignal<Option<DialogId>>,
    /// How the selected dialog has come.
    pub arrival: StoredValue<Arrival>,
    pub recalled: RwSignal<Option<Recalled>>,
    /// What the stage shows with no dialog selected.
    pub page: RwSignal<Option<Page>>,
    pub browsers: RwSignal<Vec<PairedBrowser>>,
    pub rules: RwSignal<Vec<SavedRule>>,
    /// What is wrong with the rules' file.
    pub rules_error: RwSignal<Option<String>>,
    pub search: RwSignal<String>,
    pub history: RwSignal<Vec<HistoryLine>>,
    pub history_limit: RwSignal<usize>,
    /// Milliseconds since the epoch, fresh enough for "5 min ago".
    now: RwSignal<f64>,
    front: StoredValue<Front>,
    /// When the person last ended a dialog here.
    answered_at: StoredValue<Option<f64>>,
    read: RwSignal<Vec<DialogId>>,
    read_until: u64,
}

impl Inbox {
    pub fn new() -> Self {
        let inbox = Self {
            store: Store::new(),
            mode: RwSignal::default(),
            language: RwSignal::new(look::browser_language()),
            selected: RwSignal::default(),
            arrival: StoredValue::new(Arrival::Chosen),
            recalled: RwSignal::default(),
            page: RwSignal::default(),
            browsers: RwSignal::default(),
            rules: RwSignal::default(),
            rules_error: RwSignal::default(),
            search: RwSignal::default(),
            history: RwSignal::default(),
            history_limit: RwSignal::new(PAGE_OF_HISTORY),
            now: RwSignal::new(js_sys::Date::now()),
            front: StoredValue::default(),
            answered_at: StoredValue::default(),
            read: RwSignal::new(stored_as_read()),
            read_until: storage::get(READ_UNTIL).and_then(|time| time.parse().ok()).unwrap_or(0),
        };
        inbox.go_to(&address::current());
        dom::on_window(leptos::ev::popstate, move |_| inbox.go_to(&address::current()));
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
        line.queued && line.closed_at > self.read_until && !self.read.read().contains(&line.id)
    }

    pub fn mark_as_read(self, line: &HistoryLine) {
        if untrack(|| self.is_unread(line)) {
            // Another tab may have added some.
            let mut read = stored_as_read();
            read.insert(0, line.id.clone());
            read.truncate(MOST_READ);
            storage::set(READ, &read.iter().map(DialogId::as_str).collect::<Vec<_>>().join(" "));
            self.read.set(read);
        }
    }

    /// The person goes to an address.
    pub fn visit(self, path: &str) {
        address::push(path);
        self.go_to(path);
    }

    /// Shows a dialog, unless the person is busy with something else.
    pub fn offer(self, id: &DialogId) {
        let is_busy = !self.search.read_untracked().is_empty() || self.mode.get_untracked().is_strip;
        if !is_busy && self.front.write_value().on_arrival(id) {
            self.move_to(id);
        }
    }

    /// The person has begun to read how the last dialog ended.
    pub fn keep_past_in_front(self) {
        if self.selected.read_untracked().is_some() && *self.front.read_value() == Front::Idle {
            self.front.set_value(Front::Reading);
        }
    }

    pub fn in_front(self) -> Option<DialogState> {
        self.selected.get().filter(|id| self.store.has(id)).and_then(|id| self.store.dialog(&id))
    }

    /// As the list has them: approvals first, and those that were put off last.
    pub fn waiting(self) -> Vec<DialogState> {
        let all = self.store.dialogs.get();
        let rank = |dialog: &DialogState| match dialog.status.read().deferred {
            Some(_) => 2,
            None => u8::from(dialog.manner() != Manner::Consent),
        };
        (0..=2).flat_map(|wanted| all.iter().copied().filter(move |dialog| rank(dialog) == wanted)).collect()
    }

    /// Takes away a dialog that has closed.
    pub fn move_on_from(self, closed: DialogState) {
        let id = closed.id.get_value();
        if native_window::is_present() && !closed.is_done() {
            self.store.send(&ToHost::Dismiss { id: id.clone() });
        }
        self.store.release(&id);
        let by_person = closed.is_done() && closed.ending.read_untracked().is_none();
        self.leave(&id, by_person, by_person && closed.manner() != Manner::Consent);
    }

    pub fn put_off(self, dialog: DialogState) {
        dialog.put_off();
        address::replace(address::LIST);
        self.selected.set(None);
        self.leave(&dialog.id.get_value(), true, false);
    }

    /// Brings the next dialog, if this one was in front.
    fn leave(self, id: &DialogId, by_person: bool, after_question: bool) {
        if *self.front.read_value() != Front::Dialog(id.clone()) {
            return;
        }
        let is_due = |dialog: &DialogState| !dialog.has_id(id) && dialog.status.read_untracked().deferred.is_none();
        let describe =
            |dialog: DialogState| Waiting { id: dialog.id.get_value(), is_consent: dialog.manner() == Manner::Consent };
        let waiting: Vec<Waiting> = untrack(|| self.waiting()).into_iter().filter(is_due).map(describe).collect();
        let next = self.front.write_value().on_leave(id, after_question, &waiting);
        if by_person {
            self.answered_at.set_value(Some(dom::now()));
        }
        match (next, waiting.first()) {
            (Some(next), _) if after_question && !native_window::is_present() => {
                let is_open = move |id: &DialogId| untrack(|| self.store.has(id));
                set_timeout(
                    move || Some(next).filter(is_open).iter().for_each(|id| self.offer(id)),
                    NEXT_QUESTION_WITHIN,
                );
            }
            (Some(next), _) => {
                self.offer(&next);
                if !by_person {
                    self.arrival.set_value(Arrival::Unchosen);
                }
            }
            // A window would otherwise stand empty on top of the person's work.
            (None, Some(consent)) if native_window::is_present() => {
                self.offer(&consent.id);
                self.arrival.set_value(Arrival::AfterQuestion);
            }
            (None, _) => {}
        }
    }

    /// To the dialog so many places down the list.
    pub fn step(self, places: isize) {
        let waiting = untrack(|| self.waiting());
        let selected = self.selected.get_untracked();
        let current = waiting.iter().position(|dialog| selected.as_ref().is_some_and(|id| dialog.has_id(id)));
        let next = current.map_or(0, |current| (current + waiting.len()).wrapping_add_signed(places) % waiting.len());
        if let Some(dialog) = waiting.get(next) {
            self.visit(&address::of_dialog(&dialog.id.get_value()));
        }
    }

    /// The page moves on by itself, which Back should not undo.
    fn move_to(self, id: &DialogId) {
        let is_next = self.answered_at.get_value().is_some_and(|at| dom::now() < at + FOLLOWS_WITHIN);
        self.arrival.set_value(if is_next { Arrival::Next } else { Arrival::New });
        address::replace(&address::of_dialog(id));
        self.selected.set(Some(id.clone()));
    }

    /// Such as "5 min ago", for a time in epoch milliseconds.
    pub fn ago(self, time: u64) -> String {
        self.words().ago((self.now.get() - time as f64) as u64)
    }

    fn go_to(self, path: &str) {
        let (dialog, page) = (address::dialog_in(path), Page::at(path));
        self.front
            .set_value(dialog.clone().map_or(if page.is_some() { Front::Reading } else { Front::Idle }, Front::Dialog));
        self.arrival.set_value(Arrival::Chosen);
        self.selected.set(dialog);
        self.page.set(page);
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

fn stored_as_read() -> Vec<DialogId> {
    storage::get(READ).unwrap_or_default().split(' ').filter_map(DialogId::parse).collect()
}
