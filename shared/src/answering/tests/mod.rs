//! A person at an inbox, with no browser. The desk performs what `Answering` and `Front` decide, keeps its own log of
//! what happened, and holds each answer against the four rules.

mod cases;
mod hurried;

use serde_json::{Value, json};

use super::*;
use crate::answer::{Answer, Reason};
use crate::dialog::permission::{Preview, Risk};
use crate::dialog::{Press, Request};
use crate::draft::{Draft, Entry, Secrets};
use crate::id::DialogId;
use crate::screen::{Manner, Screen};
use crate::widget::{Field, Widget};
use crate::words::Language;
use crate::{intake, pattern};

const KINDS: usize = 9;

fn request(kind: usize) -> Request {
    let call =
        json!({"type": "permission", "tool": "mcp__issues__update", "input": {"title": "Crash", "assignee": null}});
    let alert = json!([{"kind": "alert", "level": "error", "value": "No backup"}]);
    let actions = json!([{"id": "go", "label": "Go"}, {"id": "skip", "label": "Skip", "submit": false}]);
    let json = [
        json!({"type": "approval", "details": {"table": "orders", "where": null}, "content": alert}),
        json!({"type": "approval", "severity": "critical"}),
        json!({"type": "review", "markdown": "# Plan"}),
        call.clone(),
        call,
        json!({"type": "confirm", "options": ["a", "b"], "allowOther": true}),
        json!({"type": "confirm", "options": ["a", "b", "c"], "allowMultiple": true}),
        json!({"type": "form", "fields": [{"id": "name", "label": "Name"}]}),
        json!({"type": "custom", "content": [{"kind": "input", "id": "name", "label": "Name"}], "actions": actions}),
    ];
    let mut request = intake::request(json[kind].to_string().as_bytes()).unwrap().request;
    if let Some(permission) = request.permission_mut() {
        let preview = Preview { risks: vec![Risk::Deletes], allow_drops_feedback: kind == 4, ..Preview::default() };
        permission.preview = Some(Box::new(preview));
    }
    request
}

struct Dialog {
    id: DialogId,
    request: Request,
    screen: Screen,
    draft: Draft,
    /// What its caller got.
    answer: Option<Answer>,
    /// The sentences that the person has typed into it, whole.
    said: Vec<String>,
}

/// The dialog in front.
struct View {
    index: usize,
    answering: Answering,
    focus: Focus,
    /// Since when it has been in view as it is now. None while it is covered.
    seen_since: Option<Millis>,
}

#[derive(Default)]
struct Desk {
    now: Millis,
    dialogs: Vec<Dialog>,
    front: Front,
    view: Option<View>,
    keys: Vec<(Millis, Key)>,
    last_input_at: Option<Millis>,
    secrets: Secrets,
}

impl Desk {
    /// With one dialog, whose guard is down.
    fn with(kind: usize) -> Self {
        let mut desk = Self::default();
        desk.arrive(kind);
        desk.pause(600);
        desk
    }

    fn shown(&self) -> Option<&Dialog> {
        Some(&self.dialogs[self.view.as_ref()?.index])
    }

    fn action(&self, index: usize) -> Option<&str> {
        self.dialogs[index].answer.as_ref().map(|answer| answer.action.as_str())
    }

    fn appearance(&self) -> Option<Appearance> {
        Some(self.view.as_ref()?.answering.appearance(context(self.shown()?, &self.secrets), self.now))
    }

    fn arrive(&mut self, kind: usize) {
        let id = DialogId::new(self.dialogs.len() as u64, 0);
        let request = request(kind);
        let screen = request.screen(Language::En);
        assert_all_is_seen(&request, &screen);
        self.dialogs.push(Dialog {
            id: id.clone(),
            request,
            screen,
            draft: Draft::default(),
            answer: None,
            said: Vec::new(),
        });
        if self.front.on_arrival(&id) {
            assert!(self.view.is_none(), "a new dialog took the place of another");
            self.show(self.dialogs.len() - 1, false);
        }
    }

    fn choose(&mut self, index: usize) {
        self.front = Front::Dialog(self.dialogs[index].id.clone());
        self.show(index, true);
    }

    fn show(&mut self, index: usize, chosen: bool) {
        let focus = if self.dialogs[index].screen.field("name").is_some() { Focus::Line } else { Focus::Body };
        self.view = Some(View { index, answering: Answering::default(), focus, seen_since: Some(self.now) });
        self.send(Event::Shown { chosen });
        self.send(Event::Focus);
    }

    /// Its caller withdraws it.
    fn withdraw(&mut self, index: usize) {
        let dialog = &mut self.dialogs[index];
        if dialog.answer.is_some() {
            return;
        }
        let draft = dialog.request.unsent(&dialog.draft, None, Language::En).map(Box::new);
        let answer = Answer { draft, ..Answer::cancelled(&dialog.id, Reason::Caller) };
        self.conclude(index, answer, false);
        if self.view.as_ref().is_some_and(|view| view.index == index) {
            self.send(Event::Ended { at_least: 2_000 });
        }
    }

    fn set_covered(&mut self, is_covered: bool) {
        self.send(if is_covered { Event::Covered } else { Event::Uncovered });
        if let Some(view) = &mut self.view {
            view.seen_since = if is_covered { None } else { view.seen_since.or(Some(self.now)) };
        }
    }

    fn patch(&mut self) {
        self.send(Event::Changed);
        if let Some(view) = &mut self.view {
            view.seen_since = view.seen_since.map(|_| self.now);
        }
    }

    fn pause(&mut self, time: Millis) {
        let until = self.now + time;
        loop {
            let next = self.view.as_ref().zip(self.shown());
            let next =
                next.and_then(|(view, dialog)| view.answering.next_tick(context(dialog, &self.secrets), self.now));
            let Some(at) = next.filter(|at| *at <= until) else { break };
            self.now = self.now.max(at);
            self.send(Event::Tick);
        }
        self.now = until;
    }

    fn point(&mut self, focus: Focus) {
        self.last_input_at = Some(self.now);
        self.send(Event::PointerDown);
        if let Some(view) = &mut self.view {
            view.focus = focus;
            view.seen_since.get_or_insert(self.now);
        }
    }

    fn click(&mut self, target: Target, count: u32) {
        self.point(if let Target::Option(index) = target {
            Focus::Option(index)
        } else {
            Focus::Button(target.clone())
        });
        self.send(Event::Click { target, count });
    }

    /// What the page does not consume goes into the field with the focus, as in a browser.
    fn key(&mut self, key: Key, with_command: bool) {
        self.keys.push((self.now, key));
        self.last_input_at = Some(self.now);
        let Some((index, focus)) = self.view.as_ref().map(|view| (view.index, view.focus.clone())) else { return };
        let press = KeyPress {
            key,
            code: String::new(),
            focus: focus.clone(),
            with_shift: false,
            with_command,
            is_repeat: false,
        };
        if let (false, Key::Text(letter)) = (self.send(Event::KeyDown(press)), key) {
            let Dialog { screen, draft, .. } = &mut self.dialogs[index];
            match (focus, screen.field("name").or(screen.field(Field::OTHER_ID))) {
                (Focus::Note | Focus::Feedback, _) => screen.write(&letter.to_string(), draft),
                (Focus::Line, Some(field)) => {
                    field.enter(Entry::Text(format!("{}{letter}", field.shown(draft).text())), draft)
                }
                _ => {}
            }
        }
    }

    fn tab_to(&mut self, button: String) {
        self.key(Key::Tab, false);
        self.view.as_mut().unwrap().focus = Focus::Button(Target::Button(button));
    }

    fn type_text(&mut self, text: &str, gap: Millis) {
        for letter in text.chars() {
            self.key(Key::Text(letter), false);
            self.pause(gap);
        }
    }

    fn send(&mut self, event: Event) -> bool {
        let Some(view) = &mut self.view else { return false };
        let index = view.index;
        let step = view.answering.step.clone();
        let response = view.answering.step(event.clone(), context(&self.dialogs[index], &self.secrets), self.now);
        for action in response.actions {
            self.perform(index, action, &event, &step);
        }
        response.is_consumed
    }

    fn perform(&mut self, index: usize, action: Action, cause: &Event, step: &Step) {
        let view = self.view.as_mut().unwrap();
        let dialog = &mut self.dialogs[index];
        match action {
            Action::Press(button) => self.press(index, button, cause, step),
            Action::Cancel => {
                let answer = dialog.draft.add_note_to(Answer::cancelled(&dialog.id, Reason::User));
                self.answer(index, answer, false);
            }
            Action::Discard => {
                assert_eq!(*step, Step::Discard, "words were discarded with no question");
                let answer = Answer::cancelled(&dialog.id, Reason::User);
                self.answer(index, answer, true);
            }
            Action::Dismiss => {
                let is_still = self.last_input_at.is_none_or(|at| self.now >= at + 2_000);
                assert!(
                    dialog.answer.is_some() && (*cause != Event::Tick || is_still),
                    "a notice went from under the keys"
                );
                self.leave(index, false);
            }
            Action::Write(text) => dialog.screen.write(&text, &mut dialog.draft),
            Action::ClearNote => {
                dialog.draft.clear_note();
                dialog.said.clear();
            }
            Action::TurnTo(page) => dialog.draft.page = page,
            Action::Pick(picked) => dialog.draft.picked = picked,
            Action::Restore(id, entry) => dialog.screen.field(&id).unwrap().enter(entry, &mut dialog.draft),
            Action::Focus(Place::Body) => view.focus = Focus::Body,
            Action::Focus(Place::Note) => {
                view.focus = if dialog.screen.takes_note { Focus::Note } else { Focus::Feedback }
            }
            Action::Focus(Place::Option(index)) => view.focus = Focus::Option(index),
            Action::Focus(Place::Other) => view.focus = Focus::Line,
            Action::Focus(Place::Finder) => view.focus = Focus::Finder,
            Action::Search(text) => dialog.screen.choices().unwrap().search(text, &mut dialog.draft),
            Action::Send | Action::Validate | Action::KeepOpen | Action::Edit | Action::Review(_) => {}
        }
    }

    fn press(&mut self, index: usize, id: String, cause: &Event, step: &Step) {
        let dialog = &self.dialogs[index];
        let button = dialog.screen.button(&id).unwrap();
        assert!(!button.deliberate || *step == Step::Deliberate(id.clone()), "one step approved what takes two");
        match cause {
            Event::Click { target, count } => assert_eq!((target, *count), (&Target::Button(id.clone()), 1)),
            Event::Tick if self.keys.last().unwrap().1 == Key::Text(' ') => {
                assert!(!button.consents || dialog.said.is_empty(), "Space said yes over the person's words");
                assert!(self.now >= self.keys.last().unwrap().0 + 400, "Space was not alone");
            }
            Event::Tick => {
                let (at, key) = self.keys[self.keys.len() - 1];
                let before = self.keys.iter().rev().nth(1);
                assert!(matches!(key, Key::Text(letter) if Some(letter.to_ascii_lowercase()) == button.letter));
                assert!(
                    self.now >= at + 400 && before.is_none_or(|(before, _)| at >= before + 500),
                    "it was not alone"
                );
            }
            Event::KeyDown(KeyPress { key: Key::Enter, .. }) => {
                assert!(!button.consents || dialog.said.is_empty(), "Enter said yes over the person's words");
            }
            other => panic!("{other:?} pressed {id}"),
        }
        let left_behind = dialog.screen.left_behind(&dialog.draft, &self.secrets);
        let label = dialog.screen.label_of(button, &dialog.draft).unwrap();
        let was_told = left_behind.iter().any(|line| line.buttons.contains(&label));
        let press = Press { button: id, draft: dialog.draft.clone(), ..Press::default() };
        let answer = dialog.request.answer(&dialog.id, &press, Language::En, &pattern::matches).unwrap();
        self.answer(index, answer, was_told);
    }

    /// The person has ended the dialog in front.
    fn answer(&mut self, index: usize, answer: Answer, may_lose_words: bool) {
        let seen_since = self.view.as_ref().unwrap().seen_since.expect("a covered dialog took an answer");
        assert!(self.now >= seen_since + 500, "it took an answer before it could be read");
        assert!(self.dialogs[index].answer.is_none(), "a notice took an answer");
        self.conclude(index, answer, may_lose_words);
        self.leave(index, self.dialogs[index].screen.manner != Manner::Consent);
    }

    fn conclude(&mut self, index: usize, answer: Answer, may_lose_words: bool) {
        let sent = json!(answer).to_string();
        for (other, dialog) in self.dialogs.iter().enumerate() {
            for sentence in &dialog.said {
                let is_right =
                    if other == index { may_lose_words || sent.contains(sentence) } else { !sent.contains(sentence) };
                assert!(is_right, "{sentence:?} was typed into dialog {other}, and {index} sent {sent}");
            }
        }
        self.dialogs[index].answer = Some(answer);
    }

    fn leave(&mut self, index: usize, after_question: bool) {
        let open = self.dialogs.iter().filter(|dialog| dialog.answer.is_none());
        let waiting =
            |dialog: &Dialog| Waiting { id: dialog.id.clone(), is_consent: dialog.screen.manner == Manner::Consent };
        let next = self.front.on_leave(&self.dialogs[index].id, after_question, &open.map(waiting).collect::<Vec<_>>());
        self.view = None;
        if let Some(next) = self.dialogs.iter().position(|dialog| Some(&dialog.id) == next.as_ref()) {
            assert!(self.front.on_arrival(&self.dialogs[next].id));
            self.show(next, false);
            self.send(Event::HandedOver);
        }
    }
}

fn context<'desk>(dialog: &'desk Dialog, secrets: &'desk Secrets) -> Context<'desk> {
    let is_ready = dialog.answer.is_none();
    Context { screen: &dialog.screen, draft: &dialog.draft, secrets, is_ready, is_saved: true, are_fields_sent: false }
}

fn assert_all_is_seen(request: &Request, screen: &Screen) {
    assert!(screen.buttons.last().unwrap().primary, "the main button is not on the right");
    assert!(!screen.widgets.iter().any(|widget| matches!(widget, Widget::Alert(_))), "a warning can scroll away");
    let asked = request.to_value();
    let shown = json!(screen.widgets).to_string();
    for (key, value) in ["details", "input"].iter().filter_map(|key| asked[key].as_object()).flatten() {
        let text = value.as_str().map_or_else(|| Value::to_string(value), str::to_owned);
        assert!(shown.contains(&json!({"key": key, "value": text}).to_string()), "{key} is not shown");
    }
}
