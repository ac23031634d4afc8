//! The terminal's loop: keys and the host's messages in, rows out.

mod incoming;

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use shared::answering::{Event, Front, Millis, Waiting};
use shared::id::DialogId;
use shared::protocol::page::ToHost;
use shared::reveal::{bracketed, one_line};
use shared::screen::Manner;
use shared::words::Words;

use super::controls::Controls;
use super::dialog::{Dialog, Phase};
use super::frame::{Around, Frame};
use super::input::{self, Input, is_control};
use super::list::{Command, List};
use super::text::{Text, WARNING};
use super::tty::{self, Tty};
use crate::base::error::Error;
use crate::base::log::note;
use crate::base::{platform, wire};
use crate::client::{Client, FromHost, PageSocket};

/// No key came for this long before a letter that is meant by itself.
const PAUSE: Millis = 500;
/// A Y that was the slow start of a sentence has answered. The rest comes within this, and must not reach the shell.
const AFTERWORD: Duration = Duration::from_millis(600);
const TRACE_CHARACTERS: usize = 300;
/// For the last draft to reach the host.
const LAST_SAVE: Duration = Duration::from_secs(1);

pub enum Message {
    Input(Vec<Input>),
    Host(FromHost),
    /// The terminal has gone, or the command has stopped waiting.
    Leave,
}

#[derive(Clone, Copy, PartialEq)]
enum Exit {
    Done,
    Interrupted,
}

struct InFront {
    controls: Controls,
    frame: Frame,
    is_hidden: bool,
}

pub struct Session {
    /// The one dialog of a command that asks in place.
    only: Option<DialogId>,
    words: &'static Words,
    public_url: Option<String>,
    socket: Option<PageSocket>,
    /// Oldest first.
    dialogs: Vec<Dialog>,
    front: Front,
    in_front: Option<InFront>,
    list: List,
    /// What was typed, and is nowhere else. It is printed at the end.
    unsaved: Vec<String>,
    /// The question that was answered in place, and how, for the scrollback.
    trace: Option<String>,
    started: Instant,
    last_key_at: Millis,
    was_last_key_a_letter: bool,
    tty: Tty,
    exit: Option<Exit>,
}

fn tty_error(error: std::io::Error) -> Error {
    Error::internal("The terminal cannot be used", error)
}

impl Session {
    pub fn run(
        client: &Client,
        only: Option<DialogId>,
        (sender, messages): (Sender<Message>, Receiver<Message>),
    ) -> Result<(), Error> {
        let mut session = Self {
            tty: Tty::take(only.is_none()).map_err(tty_error)?,
            only: only.clone(),
            words: client.caller_env().language_for(None).words(),
            public_url: client.settings.public_url.clone(),
            socket: None,
            dialogs: Vec::new(),
            front: Front::Idle,
            in_front: None,
            list: List::default(),
            unsaved: Vec::new(),
            trace: None,
            started: Instant::now(),
            last_key_at: 0,
            was_last_key_a_letter: false,
            exit: None,
        };
        let (client, keys) = (client.clone(), sender.clone());
        std::thread::spawn(move || {
            client.follow_as_terminal(only, |message| sender.send(Message::Host(message)).is_ok())
        });
        std::thread::spawn(move || {
            while input::read().is_ok_and(|inputs| keys.send(Message::Input(inputs)).is_ok()) {}
            let _ = keys.send(Message::Leave);
        });
        let exit = session.serve(&messages);
        session.finish(&messages);
        if exit? == Exit::Interrupted {
            platform::interrupt_job();
        }
        Ok(())
    }

    fn now(&self) -> Millis {
        self.started.elapsed().as_millis() as Millis
    }

    fn serve(&mut self, messages: &Receiver<Message>) -> Result<Exit, Error> {
        loop {
            self.settle();
            if let Some(exit) = self.exit {
                return Ok(exit);
            }
            self.draw()?;
            match messages.recv_timeout(Duration::from_millis(self.time_to_tick())) {
                Ok(first) => {
                    for message in [first].into_iter().chain(messages.try_iter()) {
                        self.on_message(message)?;
                        self.settle();
                    }
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(Exit::Done),
            }
            self.tell(Event::Tick);
        }
    }

    /// Saves what can still be saved, gives the terminal back, and prints the rest.
    fn finish(mut self, messages: &Receiver<Message>) {
        while self.dialogs.iter().any(Dialog::is_saving)
            && let Ok(message) = messages.recv_timeout(LAST_SAVE)
        {
            if let Message::Host(message) = message {
                let _ = self.on_host(message);
                self.flush();
            }
        }
        for dialog in std::mem::take(&mut self.dialogs) {
            self.keep_words_of(&dialog);
        }
        let mut afterword = String::new();
        while self.trace.is_some() && self.was_last_key_a_letter {
            match messages.recv_timeout(if afterword.is_empty() { AFTERWORD } else { 2 * AFTERWORD }) {
                Ok(Message::Input(inputs)) => afterword.extend(inputs.iter().filter_map(input::typed)),
                Ok(Message::Host(_)) => {}
                Ok(Message::Leave) | Err(_) => break,
            }
        }
        drop(self.tty);
        if let Some(trace) = self.trace {
            tty::print_line(&one_line(&trace, TRACE_CHARACTERS));
        }
        if !afterword.trim().is_empty() {
            note(format_args!("{} {}", self.words.typed_after_answer, one_line(&afterword, usize::MAX)));
        }
        for text in self.unsaved {
            note(format_args!("{}\n{}", self.words.not_submitted, bracketed(&text, self.words)));
        }
    }

    fn keep_words_of(&mut self, dialog: &Dialog) {
        let text = dialog.shown.screen.in_words(&dialog.shown.draft);
        self.unsaved.extend((!dialog.is_saved() && !text.is_empty()).then_some(text));
    }

    fn place_of(&self, id: &DialogId) -> Option<usize> {
        self.dialogs.iter().position(|dialog| dialog.shown.id == *id)
    }

    fn front_place(&self) -> Option<usize> {
        if let Front::Dialog(id) = &self.front { self.place_of(id) } else { None }
    }

    fn with_front<T>(&mut self, act: impl FnOnce(&mut Controls, &mut Dialog, Millis) -> T) -> Option<T> {
        let (place, now) = (self.front_place()?, self.now());
        Some(act(&mut self.in_front.as_mut()?.controls, &mut self.dialogs[place], now))
    }

    fn tell(&mut self, event: Event) {
        self.with_front(|controls, dialog, now| controls.send(event, dialog, now));
    }

    fn send(&mut self, message: &ToHost) {
        if let Some(socket) = &mut self.socket {
            socket.send(message);
        }
    }

    /// The list tells times by the minute, and a countdown by the second.
    fn time_to_tick(&mut self) -> Millis {
        let due = self.with_front(|controls, dialog, now| {
            let second = dialog.deadline.map(|at| at.saturating_sub(now) % 1_000).map(|rest| rest.max(20));
            controls.next_tick(dialog, now).map(|at| at.saturating_sub(now)).into_iter().chain(second).min()
        });
        due.flatten().unwrap_or(30_000) + 1
    }

    fn draw(&mut self) -> Result<(), Error> {
        let (size, now, place) = (self.tty.size(), self.now(), self.front_place());
        let Some((place, in_front)) = place.zip(self.in_front.as_mut()) else {
            let list = || self.list.rows(&waiting(&self.dialogs), self.socket.is_some(), self.words, size);
            let rows = if self.only.is_some() { Vec::new() } else { list() };
            return self.tty.draw(rows, size).map_err(tty_error);
        };
        let is_due = |it: &&Dialog| it.shown.screen.manner.asks() && it.shown.status.deferred.is_none();
        let others =
            self.dialogs.iter().filter(is_due).filter(|it| it.shown.id != self.dialogs[place].shown.id).count();
        let dialog = &mut self.dialogs[place];
        let port = self.socket.as_ref().map_or(0, |socket| socket.port);
        let link = wire::link(self.public_url.as_deref(), port, &dialog.shown.id);
        let keys = if self.only.is_some() { "" } else { dialog.words().keys_of_inbox };
        in_front.controls.keep_focus_in_view(dialog, now);
        let rows = in_front.frame.rows(dialog, &mut in_front.controls, Around { link: &link, keys, others }, size, now);
        if std::mem::replace(&mut in_front.is_hidden, rows.is_none()) != rows.is_none() {
            in_front.controls.send(Event::Hidden(rows.is_none()), dialog, now);
            return self.draw();
        }
        let too_small = || Text::new(dialog.words()).add(dialog.words().too_small, WARNING).rows(size.width);
        let mut rows = rows.unwrap_or_else(too_small);
        rows.truncate(size.height);
        self.tty.draw(rows, size).map_err(tty_error)
    }

    fn flush(&mut self) {
        for index in 0..self.dialogs.len() {
            self.dialogs[index].save();
            for message in std::mem::take(&mut self.dialogs[index].outbox) {
                self.send(&message);
            }
        }
    }

    /// After every event: sends what is due, and takes away what is over.
    fn settle(&mut self) {
        self.flush();
        let front = self.front.clone();
        let is_over = |dialog: &mut Dialog| match dialog.phase {
            Phase::Answered | Phase::Dismissed => true,
            Phase::Ended { .. } => front != Front::Dialog(dialog.shown.id.clone()),
            Phase::Open | Phase::Pressing | Phase::Cancelling => false,
        };
        for dialog in self.dialogs.extract_if(.., is_over).collect::<Vec<_>>() {
            self.keep_words_of(&dialog);
            if self.only.is_some() {
                self.exit.get_or_insert(Exit::Done);
                self.trace = dialog.outcome().map(|outcome| format!("{} · {outcome}", dialog.shown.screen.title));
            }
            let after_question = dialog.phase == Phase::Answered && dialog.shown.screen.manner != Manner::Consent;
            self.leave(&dialog.shown.id, after_question);
        }
    }

    /// Brings the next question, if this dialog was in front.
    fn leave(&mut self, id: &DialogId, after_question: bool) {
        let is_due =
            |it: &&Dialog| it.shown.id != *id && it.shown.screen.manner.asks() && it.shown.status.deferred.is_none();
        let describe =
            |it: &Dialog| Waiting { id: it.shown.id.clone(), is_consent: it.shown.screen.manner == Manner::Consent };
        let due: Vec<Waiting> = waiting(&self.dialogs).into_iter().filter(is_due).map(describe).collect();
        if self.front != Front::Dialog(id.clone()) {
            return;
        }
        self.last_key_at = self.now();
        // With no pointer to open it by, a request for consent follows a question too, and is guarded for longer.
        let next = self.front.on_leave(id, after_question, &due);
        if let Some(id) = next.as_ref().or(due.first().map(|consent| &consent.id)) {
            self.open(id, false);
            self.tell(if next.is_some() { Event::HandedOver } else { Event::FollowsQuestion });
        }
    }

    fn open(&mut self, id: &DialogId, chosen: bool) {
        let (Some(place), now) = (self.place_of(id), self.now()) else { return };
        self.front = Front::Dialog(id.clone());
        let controls = Controls::new(&mut self.dialogs[place], chosen, now);
        self.in_front = Some(InFront { controls, frame: Frame::default(), is_hidden: false });
    }

    /// Shows a question that has come, unless the person is busy.
    fn offer(&mut self, id: &DialogId) {
        let Some(shown) = self.place_of(id).map(|place| &self.dialogs[place].shown) else { return };
        if self.only.is_some() {
            return self.open(id, false);
        }
        if !shown.screen.manner.asks() || shown.status.deferred.is_some() {
            return;
        }
        self.tty.ring();
        let now = self.now();
        if self.list.browsers.is_none() && self.front.on_arrival(id) {
            self.open(id, false);
            if now < self.last_key_at + 3 * PAUSE {
                self.tell(Event::HandedOver);
            }
        }
    }

    fn on_message(&mut self, message: Message) -> Result<(), Error> {
        match message {
            Message::Leave => self.exit = Some(Exit::Done),
            Message::Host(message) => self.on_host(message)?,
            Message::Input(inputs) => {
                for input in inputs {
                    self.on_input(input)?;
                }
            }
        }
        Ok(())
    }

    fn on_input(&mut self, input: Input) -> Result<(), Error> {
        match input {
            Input::Key(key) if is_control(key, 'c') => {
                self.exit = Some(if self.only.is_some() { Exit::Interrupted } else { Exit::Done });
            }
            Input::Key(key) if is_control(key, 'z') => {
                self.tty.suspend().map_err(tty_error)?;
                self.tell(Event::Blur);
                self.with_front(Controls::on_focus);
            }
            Input::Key(key) => self.on_key(key),
            Input::Paste(text) if self.front_place().is_none() => self.list.stray.push_str(&text),
            Input::Paste(text) => _ = self.with_front(|controls, dialog, now| controls.on_paste(text, dialog, now)),
            Input::Focus(true) => _ = self.with_front(Controls::on_focus),
            Input::Focus(false) => self.tell(Event::Blur),
            Input::Resize => {}
        }
        Ok(())
    }

    fn on_key(&mut self, key: KeyEvent) {
        let now = self.now();
        let is_alone = now >= std::mem::replace(&mut self.last_key_at, now) + PAUSE;
        self.was_last_key_a_letter = input::letter_of(key).is_some();
        let with_alt = |code| key.code == code && key.modifiers == KeyModifiers::ALT;
        match self.front.clone() {
            _ if self.only.is_some() => _ = self.with_front(|controls, dialog, now| controls.on_key(key, dialog, now)),
            _ if is_control(key, 'n') || with_alt(KeyCode::Down) => self.step(1),
            _ if is_control(key, 'p') || with_alt(KeyCode::Up) => self.step(-1),
            Front::Dialog(_) if is_control(key, 'l') => self.front = Front::Idle,
            Front::Dialog(id) if with_alt(KeyCode::Char('l')) => {
                self.send(&ToHost::PutOff { id: id.clone() });
                self.leave(&id, false);
            }
            Front::Dialog(_) => _ = self.with_front(|controls, dialog, now| controls.on_key(key, dialog, now)),
            Front::Idle | Front::Reading => match self.list.on_key(key, is_alone, &waiting(&self.dialogs)) {
                // An Enter that comes twice must not answer what the first has opened.
                Some(Command::Open(id)) => {
                    self.open(&id, true);
                    self.tell(Event::HandedOver);
                }
                Some(Command::ListBrowsers) => self.send(&ToHost::Browsers),
                Some(Command::Unpair(browser)) => self.send(&ToHost::Unpair { browser }),
                Some(Command::Quit) => self.exit = Some(Exit::Done),
                None => {}
            },
        }
    }

    /// To the dialog so many places down the list.
    fn step(&mut self, places: isize) {
        let ids: Vec<DialogId> = waiting(&self.dialogs).iter().map(|dialog| dialog.shown.id.clone()).collect();
        let current = ids.iter().position(|id| self.front == Front::Dialog(id.clone()));
        if let Some(next) = ids.get(current.map_or(0, |at| (at + ids.len()).wrapping_add_signed(places) % ids.len())) {
            self.open(next, true);
        }
    }
}

/// As the list has them: approvals, other questions, work in progress, and last what was put off.
fn waiting(dialogs: &[Dialog]) -> Vec<&Dialog> {
    let mut waiting: Vec<&Dialog> = dialogs.iter().collect();
    waiting.sort_by_key(|Dialog { shown, .. }| {
        (shown.status.deferred.is_some(), !shown.screen.manner.asks(), shown.screen.manner != Manner::Consent)
    });
    waiting
}
