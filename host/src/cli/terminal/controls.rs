//! The dialog in front: its `Answering`, its focus and its scrolling. That decides, and this performs.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use shared::answering::{
    self, Action, Answering, Appearance, Arrow, Event, Focus, Key, KeyPress, Millis, Place, ReviewAction,
};
use shared::draft::Draft;
use shared::protocol::page::ToHost;
use shared::screen::Manner;
use shared::widget::Field;

use super::dialog::{Dialog, Phase};
use super::editing::Cursor;
use super::input::{is_control, letter_of};
use super::stops::Stop;
use super::text::MUTED;

/// How the body is to move when it is next drawn, since only then is its length known.
#[derive(Clone, Copy)]
pub enum Scroll {
    ToCursor,
    Rows(isize),
    Pages(isize),
    Landmark { is_forward: bool },
}

pub struct Controls {
    pub cursor: Cursor,
    pub scrolls: Vec<Scroll>,
    answering: Answering,
}

impl Controls {
    /// It is `chosen` if the person asked for this very dialog.
    pub fn new(dialog: &mut Dialog, chosen: bool, now: Millis) -> Self {
        let cursor = Cursor::at(Stop::first(dialog), dialog);
        let mut controls = Self { cursor, scrolls: Vec::new(), answering: Answering::default() };
        controls.send(Event::Shown { chosen }, dialog, now);
        controls.on_focus(dialog, now);
        controls
    }

    pub fn appearance(&self, dialog: &Dialog, now: Millis) -> Appearance {
        self.answering.appearance(dialog.context(), now)
    }

    pub fn next_tick(&self, dialog: &Dialog, now: Millis) -> Option<Millis> {
        self.answering.next_tick(dialog.context(), now)
    }

    /// A terminal does not tell whether the person has turned to it, and Enter is what people press in one.
    pub fn on_focus(&mut self, dialog: &mut Dialog, now: Millis) {
        self.send(Event::Focus, dialog, now);
        if dialog.shown.screen.manner == Manner::Consent {
            self.send(Event::HandedOver, dialog, now);
        }
    }

    /// Returns whether a key is spent.
    pub fn send(&mut self, event: Event, dialog: &mut Dialog, now: Millis) -> bool {
        let response = self.answering.step(event, dialog.context(), now);
        for action in response.actions {
            self.perform(action, dialog);
        }
        response.is_consumed
    }

    pub fn on_paste(&mut self, text: String, dialog: &mut Dialog, now: Millis) {
        self.scrolls.push(Scroll::ToCursor);
        if self.cursor.paste(&text, dialog) {
            // It is typing too, which keeps a notice on screen.
            let press = self.press_of(KeyCode::Backspace.into(), dialog);
            self.send(Event::KeyDown(press), dialog, now);
        } else {
            self.send(Event::Paste(text), dialog, now);
        }
    }

    pub fn on_key(&mut self, key: KeyEvent, dialog: &mut Dialog, now: Millis) {
        dialog.notice = None;
        let press = self.press_of(key, dialog);
        let is_in_field = press.focus.takes_text() || press.focus == Focus::Control;
        if self.send(Event::KeyDown(press), dialog, now) {
            return;
        }
        // With no pointer, this is the way to the buttons' keys. Alt+Enter breaks the line.
        if self.cursor.stop == Stop::Note && key.code == KeyCode::Enter && key.modifiers.is_empty() {
            self.focus(Stop::first(dialog), dialog);
            self.send(Event::Blur, dialog, now);
            return self.on_focus(dialog, now);
        }
        if self.cursor.on_key(key, dialog) {
            return self.scrolls.push(Scroll::ToCursor);
        }
        let scroll = match key.code {
            KeyCode::Tab => return self.move_on(1, dialog, now),
            KeyCode::BackTab => return self.move_on(-1, dialog, now),
            KeyCode::Down if is_in_field => return self.move_on(1, dialog, now),
            KeyCode::Up if is_in_field => return self.move_on(-1, dialog, now),
            KeyCode::Right if matches!(self.cursor.stop, Stop::Button(_)) => return self.move_on(1, dialog, now),
            KeyCode::Left if matches!(self.cursor.stop, Stop::Button(_)) => return self.move_on(-1, dialog, now),
            _ if is_control(key, 'r') && dialog.shown.draft.edited.take().is_some() => {
                return self.focus(Stop::Body, dialog);
            }
            KeyCode::PageDown | KeyCode::Char(' ' | 'f' | 'd') => Scroll::Pages(1),
            KeyCode::PageUp | KeyCode::Char('b' | 'u') => Scroll::Pages(-1),
            KeyCode::Down => Scroll::Rows(1),
            KeyCode::Up => Scroll::Rows(-1),
            KeyCode::End => Scroll::Rows(isize::MAX),
            KeyCode::Home => Scroll::Rows(isize::MIN),
            _ => return,
        };
        self.scrolls.push(scroll);
    }

    /// Few terminals can tell Ctrl+Enter from Enter, so Ctrl+S stands for it. None tells of repeats, or of a key's end.
    fn press_of(&self, event: KeyEvent, dialog: &Dialog) -> KeyPress {
        let submits = is_control(event, 's');
        let key = match event.code {
            _ if submits => Key::Enter,
            KeyCode::Char(_) => letter_of(event).map_or(Key::Other, Key::Text),
            _ if event.modifiers.contains(KeyModifiers::ALT) => Key::Other,
            KeyCode::Enter => Key::Enter,
            KeyCode::Esc => Key::Escape,
            KeyCode::Backspace => Key::Backspace,
            KeyCode::Tab | KeyCode::BackTab => Key::Tab,
            KeyCode::Up => Key::Arrow(Arrow::Up),
            KeyCode::Down => Key::Arrow(Arrow::Down),
            KeyCode::Left => Key::Arrow(Arrow::Left),
            KeyCode::Right => Key::Arrow(Arrow::Right),
            _ => Key::Other,
        };
        KeyPress {
            key,
            code: String::new(),
            focus: self.cursor.stop.focus(dialog),
            with_shift: event.code == KeyCode::BackTab || event.modifiers.contains(KeyModifiers::SHIFT),
            with_command: event.modifiers.contains(KeyModifiers::CONTROL),
            is_repeat: false,
        }
    }

    fn focus(&mut self, stop: Stop, dialog: &Dialog) {
        if self.cursor.stop != stop {
            self.cursor = Cursor::at(stop, dialog);
        }
        self.scrolls.push(Scroll::ToCursor);
    }

    fn move_on(&mut self, places: isize, dialog: &Dialog, now: Millis) {
        let stops = Stop::all(dialog, &self.appearance(dialog, now).step);
        let current = stops.iter().position(|stop| *stop == self.cursor.stop).unwrap_or(0);
        if let Some(next) = (current + stops.len()).wrapping_add_signed(places).checked_rem(stops.len()) {
            self.focus(stops[next].clone(), dialog);
        }
    }

    /// A patch or an answer may have taken away what had the focus.
    pub fn keep_focus_in_view(&mut self, dialog: &Dialog, now: Millis) {
        let is_there = match &self.cursor.stop {
            Stop::Body | Stop::Option(_) => true,
            stop => Stop::all(dialog, &self.appearance(dialog, now).step).contains(stop),
        };
        if !is_there {
            self.focus(Stop::Body, dialog);
        }
    }

    pub fn go_to_first_error(&mut self, dialog: &mut Dialog) {
        let screen = dialog.screen();
        let errors = dialog.errors();
        let Some(field) = screen.fields().into_iter().find(|field| errors.iter().any(|it| it.field_id == field.id()))
        else {
            return;
        };
        let draft = &mut dialog.shown.draft;
        match screen.page_of(field.id()) {
            Some(page) if Some(page) > screen.page(draft) => return,
            Some(page) => draft.page = page,
            None => {}
        }
        self.focus(Stop::of_field(field.id()), dialog);
    }

    fn perform(&mut self, action: Action, dialog: &mut Dialog) {
        let screen = dialog.screen();
        let draft = &mut dialog.shown.draft;
        match action {
            Action::Press(id) => dialog.press(id),
            Action::Send => dialog.send_note(),
            Action::Validate => {
                dialog.validate();
                self.go_to_first_error(dialog);
            }
            Action::Cancel => dialog.cancel(dialog.shown.draft.clone()),
            Action::Discard => dialog.cancel(Draft::default()),
            Action::KeepOpen => dialog.outbox.push(ToHost::KeepOpen { id: dialog.shown.id.clone() }),
            Action::Dismiss => dialog.phase = Phase::Dismissed,
            Action::Write(text) => screen.write(&text, draft),
            Action::ClearNote => draft.clear_note(),
            Action::Search(text) => {
                if let Some(choices) = screen.choices() {
                    choices.search(text, draft);
                }
            }
            Action::Pick(picked) => draft.picked = picked,
            Action::Restore(id, entry) => {
                if let Some(field) = screen.field(&id) {
                    dialog.enter(field, entry);
                }
            }
            Action::Focus(place) => self.focus(stop_of(place, dialog), dialog),
            Action::TurnTo(page) => {
                draft.page = page;
                dialog.shows_errors = false;
                self.scrolls.push(Scroll::Rows(isize::MIN));
                self.focus(Stop::first(dialog), dialog);
            }
            Action::Edit => {
                if let Some(editor) = screen.field(Field::EDITOR_ID) {
                    dialog.enter(editor, dialog.entry(editor));
                    self.focus(Stop::of_field(Field::EDITOR_ID), dialog);
                }
            }
            Action::Review(ReviewAction::Comment) => self.focus(Stop::Note, dialog),
            Action::Review(ReviewAction::Next(stop)) => self.scrolls.push(scroll_to(stop, true)),
            Action::Review(ReviewAction::Previous(stop)) => self.scrolls.push(scroll_to(stop, false)),
            Action::Review(_) => dialog.notice = Some((dialog.words().only_in_browser.to_owned(), MUTED)),
        }
    }
}

fn stop_of(place: Place, dialog: &Dialog) -> Stop {
    match place {
        Place::Body => Stop::Body,
        Place::Note if dialog.shown.screen.takes_note => Stop::Note,
        Place::Note => Stop::of_field(Field::FEEDBACK_ID),
        Place::Option(index) => Stop::Option(index),
        Place::Finder => Stop::of_field(Field::CHOICES_ID),
        Place::Other => Stop::of_field(Field::OTHER_ID),
    }
}

fn scroll_to(stop: answering::Stop, is_forward: bool) -> Scroll {
    match stop {
        answering::Stop::Line => Scroll::Rows(if is_forward { 1 } else { -1 }),
        answering::Stop::Hunk | answering::Stop::File | answering::Stop::Comment => Scroll::Landmark { is_forward },
    }
}
