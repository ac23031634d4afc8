//! The native windows, and which dialogs each has.
//!
//! The questions of a display share one window, which closes with the last of them, and so do its jobs. Most of a cold start goes to
//! starting a webview and loading the app, so a hidden window, the spare, may be loaded ahead for each display.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use shared::id::DialogId;
use shared::protocol::window::{FromWindow, OpenWindow, Position, ToWindow, WindowId};
use shared::screen::Manner;

use super::drawing::Drawing;
use super::program::{ProgramEvent, ProgramId, Report};
use super::programs::Programs;
use super::window_secrets::{Contents, WindowSecrets, live_shell_path};
use crate::base::caller_env::CallerEnv;
use crate::base::log::note;
use crate::base::{browser, tokens};
use crate::server::broker::{Event, WindowEvent};
use crate::store::journal::Record;

/// Each may be a whole program, of some hundred megabytes.
const MOST_SPARES: usize = 4;
/// A spare that has crashed is replaced so often in this time, and no more.
const REPLACEMENTS: (usize, Duration) = (3, Duration::from_secs(60));

pub struct Windows {
    origin: String,
    secrets: WindowSecrets,
    programs: Programs,
    windows: BTreeMap<WindowId, Window>,
    replaced_at: Vec<Instant>,
    last_id: u64,
}

struct Window {
    program: ProgramId,
    /// None: it is a spare.
    position: Option<Position>,
    contents: Contents,
    is_shown: bool,
    secret: String,
    caller_env: CallerEnv,
}

/// What a window is wanted for.
#[derive(Clone, Copy)]
struct Purpose<'record> {
    position: Position,
    /// None for the inbox.
    record: Option<&'record Record>,
    /// How often in a row a window has failed to show it.
    failures: u32,
}

impl Purpose<'_> {
    fn takes_focus(self) -> bool {
        self.record.is_none_or(|record| record.caller_env.focus && record.item.manner() == Manner::Question)
    }

    /// What could hold up other windows has a web process of its own, and so has a retry.
    fn shares_process(self) -> bool {
        let is_apart = matches!(self.position, Position::Question(1..) | Position::Status(1..) | Position::Live(_));
        self.failures == 0 && !is_apart && !self.record.is_some_and(|record| record.item.needs_own_window())
    }
}

impl Windows {
    pub fn new(origin: String, folder: PathBuf, secrets: WindowSecrets, report: Report) -> Self {
        let programs = Programs::new(folder, report);
        Self { origin, secrets, programs, windows: BTreeMap::new(), replaced_at: Vec::new(), last_id: 0 }
    }

    /// With no purpose, a spare.
    fn create(&mut self, caller_env: &CallerEnv, purpose: Option<Purpose<'_>>) -> Result<WindowId, String> {
        let live = purpose.and_then(|purpose| purpose.record).filter(|record| record.item.window().is_some());
        let drawing = Drawing::of(caller_env, purpose.map_or(0, |purpose| purpose.failures));
        let busy: Vec<ProgramId> = self.windows.values().map(|window| window.program).collect();
        let program = self.programs.serving(caller_env, drawing, &busy)?;
        self.last_id += 1;
        let (id, secret, position) = (WindowId(self.last_id), tokens::new(), purpose.map(|purpose| purpose.position));
        self.secrets.grant(&secret, &Contents::default());
        program.send(ToWindow::Open(OpenWindow {
            window: id,
            url: self.origin.clone() + &live.map_or_else(|| format!("/window#{secret}"), live_shell_path),
            title: live.map(live_title),
            position,
            focus: purpose.is_some_and(Purpose::takes_focus),
            shares_process: purpose.is_none_or(Purpose::shares_process),
            theme: caller_env.theme,
            accelerated: drawing == Drawing::Accelerated,
        }));
        let (contents, caller_env) = (Contents::default(), caller_env.clone());
        self.windows
            .insert(id, Window { program: program.id, position, contents, is_shown: false, secret, caller_env });
        Ok(id)
    }

    fn find(&self, is_it: impl Fn(&Window) -> bool) -> Option<WindowId> {
        self.windows.iter().find(|(_, window)| is_it(window)).map(|(id, _)| *id)
    }

    fn spare_for(&self, caller_env: &CallerEnv) -> Option<WindowId> {
        self.find(|Window { position, caller_env: its, .. }| {
            position.is_none()
                && its.session.shares_display_with(&caller_env.session)
                && (its.theme, its.acceleration) == (caller_env.theme, caller_env.acceleration)
        })
    }

    /// Loads a spare for this caller, unless one suits it.
    pub fn prepare(&mut self, caller_env: &CallerEnv) {
        if !caller_env.offers_windows() || self.spare_for(caller_env).is_some() {
            return;
        }
        let mut spares = self.windows.iter().rev().filter(|(_, window)| window.position.is_none());
        if let Some((&oldest, _)) = spares.nth(MOST_SPARES - 1) {
            self.remove(oldest);
        }
        // If no window can be opened, the dialog that needs one will find that out.
        let _ = self.create(caller_env, None);
    }

    /// The window that its like share, or else a spare, or else a new one.
    fn window_for(&mut self, caller_env: &CallerEnv, purpose: Purpose<'_>) -> Result<WindowId, String> {
        let is_shared = |window: &Window| {
            window.position == Some(purpose.position)
                && window.caller_env.session.shares_display_with(&caller_env.session)
        };
        if let Some(shared) =
            self.find(is_shared).filter(|_| matches!(purpose.position, Position::QUESTIONS | Position::STRIP))
        {
            return Ok(shared);
        }
        let is_alone = |spare: &WindowId| {
            self.windows.values().filter(|window| window.program == self.windows[spare].program).count() == 1
        };
        let suits = |spare: &WindowId| match purpose.position {
            // These have frames of their own kind.
            Position::Toast(_) | Position::Live(_) => false,
            _ => purpose.shares_process() || (purpose.failures == 0 && is_alone(spare)),
        };
        let Some(spare) = self.spare_for(caller_env).filter(suits) else {
            return self.create(caller_env, Some(purpose));
        };
        self.windows.entry(spare).and_modify(|window| window.position = Some(purpose.position));
        self.send(
            spare,
            ToWindow::Assign {
                window: spare,
                position: purpose.position,
                focus: purpose.takes_focus(),
                shares_process: purpose.shares_process(),
            },
        );
        Ok(spare)
    }

    /// Gives a dialog a window. Returns what is known of it at once; the rest comes through `on_program_event`.
    pub fn open(&mut self, record: &Record, position: Position, failures: u32) -> Option<WindowEvent> {
        if failures > 0 {
            note(format_args!("the window of {} did not show, and is tried again", record.id));
        }
        let id = match self.window_for(&record.caller_env, Purpose { position, record: Some(record), failures }) {
            Ok(id) => id,
            Err(cause) => return Some(WindowEvent::Impossible(cause)),
        };
        if record.item.manner().asks() {
            self.send(id, ToWindow::Call { window: id, sound: !record.caller_env.is_silent });
        }
        self.change(id, |contents| {
            contents.is_strip = position == Position::STRIP;
            contents.dialogs.insert(record.id.clone());
        });
        let window = self.windows.get(&id)?;
        let has_display = self.programs.get(window.program)?.started;
        if window.is_shown { Some(WindowEvent::Shown) } else { has_display.then_some(WindowEvent::Started) }
    }

    /// Makes the window of the questions an inbox. Gives `InboxOpened`, unless it was one.
    pub fn open_inbox(&mut self, caller_env: &CallerEnv) -> Result<Option<Event>, String> {
        let id = self.window_for(caller_env, Purpose { position: Position::QUESTIONS, record: None, failures: 0 })?;
        let was_inbox = self.windows[&id].contents.is_inbox;
        self.send(id, ToWindow::Call { window: id, sound: false });
        self.change(id, |contents| contents.is_inbox = true);
        Ok((!was_inbox).then_some(Event::InboxOpened))
    }

    pub fn close(&mut self, dialog: &DialogId) {
        if let Some(id) = self.find(|window| window.contents.dialogs.contains(dialog)) {
            self.change(id, |contents| contents.former.extend(contents.dialogs.take(dialog)));
        }
    }

    /// A window that is left with nothing closes.
    fn change(&mut self, id: WindowId, change: impl FnOnce(&mut Contents)) {
        let Some(window) = self.windows.get_mut(&id) else { return };
        change(&mut window.contents);
        if window.contents.is_empty() {
            self.remove(id);
        } else {
            self.secrets.grant(&window.secret, &window.contents);
        }
    }

    fn send(&mut self, id: WindowId, message: ToWindow) {
        if let Some(program) = self.windows.get(&id).and_then(|window| self.programs.get(window.program)) {
            program.send(message);
        }
    }

    fn remove(&mut self, id: WindowId) -> Option<Window> {
        self.send(id, ToWindow::Close(id));
        self.windows.remove(&id).inspect(|window| self.secrets.revoke(&window.secret))
    }

    /// What a program's message means for the dialogs in its windows.
    pub fn on_program_event(&mut self, ProgramEvent { program: id, message }: ProgramEvent) -> Vec<Event> {
        let Some(program) = self.programs.get(id) else { return Vec::new() };
        // With no window, the event is about all that the program has.
        let (only, event) = match message {
            Some(FromWindow::Started) => {
                program.started = true;
                (None, Some(WindowEvent::Started))
            }
            Some(FromWindow::Shown(window)) => (Some(window), Some(WindowEvent::Shown)),
            Some(FromWindow::Dismissed(window, front)) => return self.on_dismissed(window, front),
            Some(FromWindow::Failed(window, cause)) => (Some(window), Some(WindowEvent::Failed(cause))),
            Some(FromWindow::Link(url)) => {
                browser::open(&url, &program.session);
                return Vec::new();
            }
            Some(FromWindow::NoDisplay(cause)) => (None, self.programs.end(id).map(|_| WindowEvent::Impossible(cause))),
            None => (None, self.programs.end(id)),
        };
        let concerned =
            self.windows.iter().filter(|(window, open)| open.program == id && only.is_none_or(|only| only == **window));
        let concerned: Vec<WindowId> = concerned.map(|(window, _)| *window).collect();
        let Some(event) = event else { return Vec::new() };
        concerned.into_iter().flat_map(|window| self.on_window_event(window, &event)).collect()
    }

    fn on_window_event(&mut self, id: WindowId, event: &WindowEvent) -> Vec<Event> {
        let Some(window) = self.windows.get_mut(&id) else { return Vec::new() };
        window.is_shown |= *event == WindowEvent::Shown;
        let mut events: Vec<Event> =
            window.contents.dialogs.iter().map(|dialog| Event::Window(dialog.clone(), event.clone())).collect();
        if let WindowEvent::Failed(cause) | WindowEvent::Impossible(cause) = event
            && let Some(lost) = self.remove(id)
        {
            note(format_args!("no window: {cause}"));
            events.extend(lost.contents.is_inbox.then_some(Event::InboxClosed));
            if lost.position.is_none() && matches!(event, WindowEvent::Failed(_)) {
                self.replace_spare(&lost.caller_env);
            }
        }
        events
    }

    fn replace_spare(&mut self, caller_env: &CallerEnv) {
        let (most, within) = REPLACEMENTS;
        self.replaced_at.retain(|at| at.elapsed() < within);
        if self.replaced_at.len() < most {
            self.replaced_at.push(Instant::now());
            self.prepare(caller_env);
        }
    }

    /// The × is for the dialog in front, and never for one that the person has yet to see. The strip's is for all its
    /// rows, and an inbox's ends no dialog.
    fn on_dismissed(&mut self, id: WindowId, front: Option<DialogId>) -> Vec<Event> {
        let Some(Window { contents, .. }) = self.windows.get(&id) else { return Vec::new() };
        if contents.is_inbox {
            self.change(id, |contents| contents.is_inbox = false);
            return vec![Event::InboxClosed];
        }
        let front = front.as_ref().or(contents.dialogs.first());
        let meant = contents.dialogs.iter().filter(|dialog| contents.is_strip || Some(*dialog) == front);
        meant.map(|dialog| Event::Window(dialog.clone(), WindowEvent::Dismissed)).collect()
    }

    pub fn shut_down(self) {
        self.programs.end_all();
    }
}

/// The page cannot change it, so it says who wrote the page.
fn live_title(record: &Record) -> String {
    let whose = record.whose().map(|whose| format!(" ({whose})"));
    format!("{}: {}{}", record.language.words().by_agent, record.title(), whose.unwrap_or_default())
}
