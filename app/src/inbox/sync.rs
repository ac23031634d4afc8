//! Keeps the inbox in step with the host: what it asks for, and what it does on each message.

use std::sync::Arc;

use leptos::prelude::*;
use shared::id::DialogId;
use shared::protocol::page::{HistoryLine, Mode, ShownDialog, ToHost, ToPage};
use shared::protocol::window::{COVERED_EVENT, UNCOVERED_EVENT};

use super::address::Page;
use super::state::{Inbox, Recalled};
use super::warm_up::warm_up;
use super::{address, alerts, deferring, pairing};
use crate::dom::look::Look;
use crate::dom::{self, native_window};
use crate::frame::whose;
use crate::state::Connection;

/// Each search reads the journal, so it waits for a pause in the typing.
const SEARCH_PAUSE_MILLISECONDS: f64 = 150.0;

#[derive(Clone, Copy)]
struct HostLink {
    inbox: Inbox,
    look: Look,
    history_changed: Trigger,
    /// What the person has been alerted to, or found waiting. None until the host's first welcome.
    known: StoredValue<Option<Vec<DialogId>>>,
    /// What is in the first history was there before the page, and raises no alert.
    has_history: StoredValue<bool>,
}

pub fn start(inbox: Inbox) {
    let link = HostLink {
        inbox,
        look: Look::current(),
        history_changed: Trigger::new(),
        known: StoredValue::new(None),
        has_history: StoredValue::new(false),
    };
    deferring::listen_to_keys(inbox);
    inbox.store.listen(move |message| link.receive(message));
    if !native_window::is_present() {
        link.follow_windows();
    }
    dom::effect(move || link.let_closed_dialogs_go());
    dom::effect(move || link.ask_for_history());
    dom::effect(move || link.ask_for_page());
    dom::effect(move || link.ask_for_past_dialog());
}

impl HostLink {
    /// An effect that calls this runs again whenever the host's reply may have changed.
    fn can_ask(self) -> bool {
        self.history_changed.track();
        self.inbox.mode.get().is_inbox && self.inbox.store.connection.get() == Connection::Connected
    }

    fn ask_for_history(self) {
        let search = self.inbox.search.get();
        let limit = self.inbox.history_limit.get();
        if self.can_ask() {
            let pause = if search.is_empty() { 0.0 } else { SEARCH_PAUSE_MILLISECONDS };
            dom::after(pause, move || {
                self.inbox.store.send(&ToHost::History { search, limit });
            });
        }
    }

    fn ask_for_page(self) {
        match self.inbox.page.get().filter(|_| self.can_ask()) {
            Some(Page::Rules) => _ = self.inbox.store.send(&ToHost::Rules),
            Some(Page::Browsers) => _ = self.inbox.store.send(&ToHost::Browsers),
            None => {}
        }
    }

    fn ask_for_past_dialog(self) {
        if let Some(id) = self.inbox.selected.get()
            && !self.inbox.store.has(&id)
            && self.can_ask()
        {
            self.inbox.store.send(&ToHost::Recall { id });
        }
    }

    fn receive(self, message: &ToPage) {
        let inbox = self.inbox;
        match message {
            ToPage::Browsers(browsers) => inbox.browsers.set(browsers.clone()),
            ToPage::Paired { secret, .. } => pairing::keep_secret(secret),
            ToPage::Welcome { theme, language, open } => {
                self.look.theme.set(*theme);
                if let Some(language) = *language {
                    dom::set_if_changed(inbox.language, language);
                }
                self.on_welcome(open);
            }
            ToPage::WarmUp(screen) => warm_up(Arc::clone(screen), self.look),
            ToPage::Mode(mode) => self.on_mode(*mode),
            ToPage::Show(shown) if !inbox.store.dialogs.read_untracked().iter().any(|open| open.has_id(&shown.id)) => {
                self.on_opened(shown)
            }
            ToPage::Status { id, status } if status.deferred.is_none() => {
                if let Some(back) =
                    inbox.store.dialog(id).filter(|dialog| dialog.status.read_untracked().deferred.is_some())
                {
                    self.alert(id, &back.screen.read_untracked().title, &whose(back));
                    inbox.offer(id);
                }
            }
            ToPage::Rules { rules, error } => {
                inbox.rules.set(rules.clone());
                inbox.rules_error.set(error.clone());
            }
            ToPage::HistoryChanged => self.history_changed.notify(),
            ToPage::History { search, lines } if *search == *inbox.search.read_untracked() => self.on_history(lines),
            ToPage::Recalled { id, found } => {
                if let Some(past) = found {
                    inbox.mark_as_read(&past.line);
                }
                inbox.recalled.set(Some(Recalled { id: id.clone(), found: found.clone() }));
            }
            _ => {}
        }
    }

    fn on_welcome(self, open: &[DialogId]) {
        if self.known.read_value().is_none() {
            self.known.set_value(Some(open.to_vec()));
        }
        if let Some(first) = open.first() {
            self.inbox.offer(first);
        }
    }

    fn on_opened(self, shown: &ShownDialog) {
        let asker = shown.asker.in_words(self.inbox.language.get_untracked().words());
        let body = shown.screen.message.as_deref().unwrap_or(&asker);
        if shown.status.deferred.is_none()
            && (native_window::is_present() || self.alert_once(&shown.id, &shown.screen.title, body))
        {
            self.inbox.offer(&shown.id);
        }
    }

    /// A window that is an inbox no more goes back to its questions.
    fn on_mode(self, mode: Mode) {
        let inbox = self.inbox;
        let was_inbox = inbox.mode.get_untracked().is_inbox;
        inbox.mode.set(mode);
        if was_inbox && !mode.is_inbox {
            inbox.search.set(String::new());
            if untrack(|| inbox.in_front()).is_none() {
                inbox.step(0);
            }
        }
    }

    /// A dialog stays after its end only as the notice in front.
    fn let_closed_dialogs_go(self) {
        let selected = self.inbox.selected.get();
        // The last stays in a window, so that the window does not blank before it closes.
        let has_more = self.inbox.mode.get().is_inbox || !self.inbox.store.dialogs.read().is_empty();
        for closed in self.inbox.store.closed.get() {
            if (closed.is_done() && has_more) || !selected.as_ref().is_some_and(|id| closed.has_id(id)) {
                self.inbox.move_on_from(closed);
            }
        }
    }

    /// Another dialog's window that appears may lie over the browser, which keeps the keys.
    fn follow_windows(self) {
        let store = self.inbox.store;
        let with_window = move || -> Vec<DialogId> {
            store
                .dialogs
                .read()
                .iter()
                .filter(|dialog| dialog.status.read().has_window)
                .map(|dialog| dialog.id.get_value())
                .collect()
        };
        let on_change = move |now: &Vec<DialogId>, before: Option<&Vec<DialogId>>, _| {
            let selected = self.inbox.selected.get_untracked();
            let others: Vec<&DialogId> = now.iter().filter(|id| selected.as_ref() != Some(id)).collect();
            if others.is_empty() {
                dom::dispatch(UNCOVERED_EVENT);
            } else if others.iter().any(|id| before.is_some_and(|before| !before.contains(id))) {
                dom::dispatch(COVERED_EVENT);
            }
        };
        Effect::watch(with_window, on_change, false);
    }

    fn on_history(self, lines: &[HistoryLine]) {
        for line in lines.iter().filter(|line| untrack(|| self.inbox.is_unread(line))) {
            if self.has_history.get_value() {
                self.alert_once(&line.id, &line.title, &line.message);
            } else {
                self.mark_as_known(&line.id);
            }
        }
        self.has_history.set_value(true);
        self.inbox.history.set(lines.to_vec());
    }

    /// Alerts the person to what arrived after the page had loaded. Returns whether this was new to them.
    fn alert_once(self, id: &DialogId, title: &str, body: &str) -> bool {
        let is_new = self.mark_as_known(id);
        if is_new {
            self.alert(id, title, body);
        }
        is_new
    }

    fn alert(self, id: &DialogId, title: &str, body: &str) {
        let path = address::of_dialog(id);
        if !self.inbox.mode.get_untracked().is_quiet {
            alerts::raise(id.as_str(), title, body, move || self.inbox.visit(&path));
        }
    }

    /// Returns whether it was not known before.
    fn mark_as_known(self, id: &DialogId) -> bool {
        match &mut *self.known.write_value() {
            Some(known) if !known.contains(id) => {
                known.push(id.clone());
                true
            }
            _ => false,
        }
    }
}
