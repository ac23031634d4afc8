//! The inbox's state: what is selected, searched for and unread. The address bar names the selection.

use std::time::Duration;

use leptos::prelude::*;
use shared::answer::DialogId;
use shared::protocol::page::{Past, Recollection, ToHost, ToPage};
use shared::rule::SavedRule;
use shared::screen::Manner;
use shared::words::{Language, Words};

use super::alerts;
use crate::ui::look::{self, Look};
use crate::ui::sheet::Sheet;
use crate::ui::store::{Connection, Store};
use crate::ui::{dom, frame};

pub const PAGE_OF_HISTORY: usize = 50;
const RULES_PATH: &str = "/rules";
/// The time of the newest notification that has been read.
const READ_UNTIL: &str = "agent-interact.read-until";

#[derive(Clone, Copy)]
pub struct Inbox {
    pub store: Store,
    pub selected: RwSignal<Option<DialogId>>,
    pub recalled: RwSignal<Option<(DialogId, Option<Box<Recollection>>)>>,
    /// With no dialog selected, the stage shows the rules.
    pub on_rules: RwSignal<bool>,
    /// The saved rules, and what is wrong with their file.
    pub rules: RwSignal<(Vec<SavedRule>, Option<String>)>,
    pub search: RwSignal<String>,
    pub limit: RwSignal<usize>,
    pub history: RwSignal<Vec<Past>>,
    /// Milliseconds since the epoch, fresh enough for "5 min ago".
    pub now: RwSignal<f64>,
    language: RwSignal<Language>,
    read_until: RwSignal<u64>,
    history_changed: Trigger,
    /// What the person has been alerted to, or found waiting. None until the host's first welcome.
    alerted: StoredValue<Option<Vec<DialogId>>>,
    /// The first history is old news.
    has_history: StoredValue<bool>,
}

impl Inbox {
    pub fn new() -> Self {
        let inbox = Self {
            store: Store::new(),
            selected: RwSignal::new(selection_in_address()),
            recalled: RwSignal::default(),
            on_rules: RwSignal::new(rules_in_address()),
            rules: RwSignal::default(),
            search: RwSignal::default(),
            limit: RwSignal::new(PAGE_OF_HISTORY),
            history: RwSignal::default(),
            now: RwSignal::new(js_sys::Date::now()),
            language: RwSignal::new(look::browser_language()),
            read_until: RwSignal::new(dom::stored(READ_UNTIL).and_then(|time| time.parse().ok()).unwrap_or(0)),
            history_changed: Trigger::new(),
            alerted: StoredValue::new(None),
            has_history: StoredValue::new(false),
        };
        let look = expect_context::<Look>();
        inbox.store.listen(move |message| inbox.hear(message, look));
        dom::every(Duration::from_secs(20), move || inbox.now.set(js_sys::Date::now()));
        dom::on_window(leptos::ev::popstate, move |_| {
            inbox.selected.set(selection_in_address());
            inbox.on_rules.set(rules_in_address());
        });
        inbox.keep_asking();
        Effect::new(move || {
            look::set_on_root("lang", inbox.language.get().tag());
            let count = inbox.store.sheets.read().len()
                + inbox.history.read().iter().filter(|past| inbox.is_unread(past)).count();
            let count = if count > 0 { format!("({count}) ") } else { String::new() };
            document().set_title(&format!("{count}{} · agent-interact", inbox.words().inbox));
        });
        inbox
    }

    pub fn words(self) -> &'static Words {
        self.language.get().words()
    }

    pub fn is_unread(self, past: &Past) -> bool {
        past.queued && past.closed_at > self.read_until.get()
    }

    /// The person goes to a dialog, or back to the list.
    pub fn visit(self, id: Option<DialogId>) {
        self.go(&address(id.as_ref()));
    }

    pub fn visit_rules(self) {
        self.go(RULES_PATH);
    }

    fn go(self, path: &str) {
        let _ =
            window().history().map(|history| history.push_state_with_url(&wasm_bindgen::JsValue::NULL, "", Some(path)));
        self.selected.set(selection_in_address());
        self.on_rules.set(rules_in_address());
    }

    /// The page moves on by itself, which Back should not undo.
    fn move_to(self, id: DialogId) {
        let _ = window()
            .history()
            .map(|history| history.replace_state_with_url(&wasm_bindgen::JsValue::NULL, "", Some(&address(Some(&id)))));
        self.selected.set(Some(id));
    }

    /// Asks the host for the history, and for the selected dialog if it has ended, whenever those may have changed.
    fn keep_asking(self) {
        let connected = move || {
            self.history_changed.track();
            self.store.connection.get() == Connection::Connected
        };
        dom::effect(move || {
            let (search, limit) = (self.search.get(), self.limit.get());
            // Each search reads the journal, so it waits for a pause in the typing.
            let pause = if search.is_empty() { 0.0 } else { 150.0 };
            connected().then(|| {
                dom::after(pause, move || {
                    self.store.send(&ToHost::History { search, limit });
                })
            })
        });
        dom::effect(move || (self.on_rules.get() && connected()).then(|| self.store.send(&ToHost::Rules)));
        dom::effect(move || {
            let ended = self.selected.get().filter(|id| !self.store.sheets.read().iter().any(|sheet| sheet.is(id)));
            ended.filter(|_| connected()).map(|id| self.store.send(&ToHost::Recall { id }))
        });
    }

    fn hear(self, message: &ToPage, look: Look) {
        match message {
            ToPage::Paired { secret } => super::pairing::keep(secret),
            ToPage::Welcome { theme, language, open } => {
                look.theme.set(*theme);
                if let Some(language) = language.filter(|language| *language != self.language.get_untracked()) {
                    self.language.set(language);
                }
                // A link to a dialog that has ended shows how it ended. Otherwise the page turns to what waits.
                let first_visit = self.alerted.with_value(Option::is_none);
                self.alerted.write_value().get_or_insert_with(|| open.clone());
                let stays = self.on_rules.get_untracked()
                    || self.selected.get_untracked().is_some_and(|id| first_visit || open.contains(&id));
                open.first().filter(|_| !stays).into_iter().for_each(|id| self.move_to(id.clone()));
            }
            ToPage::Show(view) if self.store.sheet(&view.id).is_none() => {
                let who = frame::asker_line(&view.asker, untrack(|| self.words()));
                let is_news = self.alert(&view.id, &view.screen.title, view.screen.message.as_deref().unwrap_or(&who));
                if is_news && self.selected.get_untracked().is_none_or(|id| self.store.sheet(&id).is_none()) {
                    self.move_to(view.id.clone());
                }
            }
            ToPage::Closed { id } if self.selected.read_untracked().as_ref() == Some(id) => {
                // Keys that were meant for a form must not find an approval in its place.
                let is_consent = |sheet: &Sheet| sheet.screen.read_untracked().manner == Manner::Consent;
                let after_consent = self.store.sheet(id).is_some_and(|sheet| is_consent(&sheet));
                let follows = |sheet: &&Sheet| !sheet.is(id) && (after_consent || !is_consent(sheet));
                let next = self.store.sheets.read_untracked().iter().find(follows).map(|sheet| sheet.id.get_value());
                next.into_iter().for_each(|next| self.move_to(next));
            }
            ToPage::Rules { rules, trouble } => self.rules.set((rules.clone(), trouble.clone())),
            ToPage::HistoryChanged => self.history_changed.notify(),
            ToPage::History { search, entries } if *search == *self.search.read_untracked() => {
                let unread = || entries.iter().filter(|past| untrack(|| self.is_unread(past)));
                if !std::mem::replace(&mut *self.has_history.write_value(), true) {
                    self.alerted.write_value().get_or_insert_default().extend(unread().map(|past| past.id.clone()));
                }
                for past in unread() {
                    self.alert(&past.id, &past.title, &past.message);
                }
                self.history.set(entries.clone());
            }
            ToPage::Recalled { id, found } => {
                if let Some(past) =
                    found.as_ref().map(|found| &found.past).filter(|past| untrack(|| self.is_unread(past)))
                {
                    dom::store(READ_UNTIL, &past.closed_at.to_string());
                    self.read_until.set(past.closed_at);
                }
                self.recalled.set(Some((id.clone(), found.clone())));
            }
            _ => {}
        }
    }

    /// Alerts the person once to what arrived after the page had loaded. Returns whether this was such a thing.
    fn alert(self, id: &DialogId, title: &str, body: &str) -> bool {
        let mut alerted = self.alerted.write_value();
        let Some(alerted) = alerted.as_mut().filter(|alerted| !alerted.contains(id)) else { return false };
        alerted.push(id.clone());
        let id = id.clone();
        alerts::raise(&id.to_string(), title, body, move || self.visit(Some(id)));
        true
    }
}

pub fn address(id: Option<&DialogId>) -> String {
    id.map_or_else(|| "/inbox".to_owned(), |id| format!("/d/{id}"))
}

fn selection_in_address() -> Option<DialogId> {
    DialogId::parse(location().pathname().ok()?.strip_prefix("/d/")?)
}

fn rules_in_address() -> bool {
    location().pathname().is_ok_and(|path| path == RULES_PATH)
}
