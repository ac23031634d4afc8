//! The native windows, and the programs that own them.
//!
//! Each session that commands come from has a window program for each theme and way of drawing. Most of a cold start
//! goes to starting a webview and loading the app, so one hidden window, the spare, may be loaded ahead. A window
//! serves one dialog and is then closed, so a spare holds nothing of an earlier one.

use std::collections::BTreeMap;
use std::path::PathBuf;

use shared::id::DialogId;
use shared::protocol::window::{FromWindow, OpenWindow, Position, ToWindow, WindowId};
use shared::screen::Manner;

use super::drawing::Drawing;
use super::program::{Program, ProgramEvent, ProgramId, Report};
use super::window_secrets::{WindowSecrets, live_shell_path};
use crate::base::caller_env::CallerEnv;
use crate::base::log::note;
use crate::base::{browser, tokens};
use crate::server::broker::{Event, WindowEvent};
use crate::store::journal::Record;

pub struct Windows {
    origin: String,
    /// Where a window program may keep its engine's files.
    folder: PathBuf,
    secrets: WindowSecrets,
    report: Report,
    programs: Vec<Program>,
    windows: BTreeMap<WindowId, Window>,
    last_id: u64,
}

struct Window {
    program: ProgramId,
    /// None: it is the spare.
    dialog: Option<DialogId>,
    secret: String,
    caller_env: CallerEnv,
}

fn takes_focus(record: &Record) -> bool {
    record.caller_env.focus && record.item.manner() == Manner::Question
}

/// What could hold up other windows has a web process of its own, and so has a retry.
fn shares_process(record: &Record, failures: u32) -> bool {
    failures == 0 && record.item.window().is_none() && !record.item.is_heavy()
}

impl Windows {
    pub fn new(origin: String, folder: PathBuf, secrets: WindowSecrets, report: Report) -> Self {
        Self { origin, folder, secrets, report, programs: Vec::new(), windows: BTreeMap::new(), last_id: 0 }
    }

    fn next_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    /// The program for a caller, which is started if need be.
    fn program(&mut self, caller_env: &CallerEnv, drawing: Drawing) -> Result<&Program, String> {
        if let Some(index) = self.programs.iter().position(|program| program.serves(caller_env, drawing)) {
            return Ok(&self.programs[index]);
        }
        // Each login is another session, so a host that stays would gather programs without end.
        let is_idle = |program: &mut Program| self.windows.values().all(|window| window.program != program.id);
        for idle in self.programs.extract_if(.., is_idle) {
            std::thread::spawn(move || idle.end());
        }
        let program =
            Program::start(ProgramId(self.next_id()), caller_env, drawing, &self.folder, self.report.clone())?;
        Ok(self.programs.push_mut(program))
    }

    /// Opens a window for a dialog, or with none, a spare. Returns whether its program has its display already.
    fn create(
        &mut self,
        caller_env: &CallerEnv,
        dialog: Option<(&Record, Position)>,
        failures: u32,
    ) -> Result<bool, String> {
        let (record, position) = dialog.unzip();
        let live = record.filter(|record| record.item.window().is_some());
        let drawing = Drawing::of(caller_env, failures);
        let secret = tokens::new();
        let id = WindowId(self.next_id());
        let message = ToWindow::Open(OpenWindow {
            window: id,
            url: self.origin.clone() + &live.map_or_else(|| format!("/window#{secret}"), live_shell_path),
            title: live.map(|record| format!("{}: {}", record.language.words().by_agent, record.title())),
            position,
            focus: record.is_some_and(takes_focus),
            shares_process: record.is_none_or(|record| shares_process(record, failures)),
            theme: caller_env.theme,
            accelerated: drawing == Drawing::Accelerated,
        });
        let dialog = record.map(|record| record.id.clone());
        let secrets = self.secrets.clone();
        let program = self.program(caller_env, drawing)?;
        if live.is_none() {
            secrets.grant(&secret, dialog.as_ref());
        }
        program.send(message);
        let started = program.started;
        let window = Window { program: program.id, dialog, secret, caller_env: caller_env.clone() };
        self.windows.insert(id, window);
        Ok(started)
    }

    /// The hidden window that is loaded and waiting, if it suits this caller.
    fn spare_for(&self, caller_env: &CallerEnv) -> Option<WindowId> {
        let suits = |other: &CallerEnv| {
            other.session == caller_env.session
                && other.theme == caller_env.theme
                && other.acceleration == caller_env.acceleration
        };
        self.windows.iter().find(|(_, window)| window.dialog.is_none() && suits(&window.caller_env)).map(|(id, _)| *id)
    }

    /// Loads a spare for this caller, in place of any other.
    pub fn prepare(&mut self, caller_env: &CallerEnv) {
        if caller_env.offers_windows() && self.spare_for(caller_env).is_none() {
            self.close_windows_of(None);
            // If no window can be opened, the dialog that needs one will find that out.
            let _ = self.create(caller_env, None, 0);
        }
    }

    /// Hands the spare a dialog. Returns whether its program has its display already.
    fn assign(&mut self, spare: WindowId, record: &Record, position: Position) -> Result<bool, String> {
        if let Some(window) = self.windows.get_mut(&spare) {
            window.dialog = Some(record.id.clone());
            // Its page has been waiting for this since it connected.
            self.secrets.grant(&window.secret, Some(&record.id));
        }
        let program = self.program(&record.caller_env, Drawing::of(&record.caller_env, 0))?;
        program.send(ToWindow::Assign { window: spare, position, focus: takes_focus(record) });
        Ok(program.started)
    }

    /// Gives a dialog a window. Returns what is known of it at once; the rest comes through `on_program_event`.
    pub fn open(&mut self, record: &Record, position: Position, failures: u32) -> Option<WindowEvent> {
        if failures > 0 {
            note(format_args!("the window of {} did not show, and is tried again", record.id));
        }
        // A toast has no frame.
        let may_take_spare = shares_process(record, failures) && !matches!(position, Position::Toast(_));
        let started = match self.spare_for(&record.caller_env).filter(|_| may_take_spare) {
            Some(spare) => self.assign(spare, record, position),
            None => self.create(&record.caller_env, Some((record, position)), failures),
        };
        match started {
            Ok(started) => started.then_some(WindowEvent::Started),
            Err(cause) => Some(WindowEvent::Impossible(cause)),
        }
    }

    pub fn close(&mut self, id: &DialogId) {
        self.close_windows_of(Some(id));
    }

    /// Those of a dialog, or with none, the spare.
    fn close_windows_of(&mut self, dialog: Option<&DialogId>) {
        for (id, window) in self.windows.extract_if(.., |_, window| window.dialog.as_ref() == dialog) {
            self.secrets.revoke(&window.secret);
            if let Some(program) = self.programs.iter().find(|program| program.id == window.program) {
                program.send(ToWindow::Close(id));
            }
        }
    }

    /// What a program's message means for the dialogs in its windows.
    pub fn on_program_event(&mut self, ProgramEvent { program, message }: ProgramEvent) -> Vec<Event> {
        let Some(index) = self.programs.iter().position(|known| known.id == program) else { return Vec::new() };
        // With no window, the event is about all that the program has.
        let (window, event) = match message {
            Some(FromWindow::Started) => {
                self.programs[index].started = true;
                (None, WindowEvent::Started)
            }
            Some(FromWindow::Shown(window)) => (Some(window), WindowEvent::Shown),
            Some(FromWindow::Dismissed(window)) => (Some(window), WindowEvent::Dismissed),
            Some(FromWindow::Failed(window, cause)) => (Some(window), WindowEvent::Failed(cause)),
            Some(FromWindow::Link(url)) => {
                browser::open(&url, &self.programs[index].session);
                return Vec::new();
            }
            Some(FromWindow::NoDisplay(cause)) => {
                self.programs.remove(index).end();
                (None, WindowEvent::Impossible(cause))
            }
            None => (None, self.programs.remove(index).end()),
        };
        let concerned =
            self.windows.iter().filter(|(id, open)| open.program == program && window.is_none_or(|only| only == **id));
        let dialogs: Vec<Option<DialogId>> = concerned.map(|(_, open)| open.dialog.clone()).collect();
        if let WindowEvent::Failed(cause) | WindowEvent::Impossible(cause) = &event {
            note(format_args!("no window: {cause}"));
            if dialogs.contains(&None) {
                self.close_windows_of(None);
            }
        }
        dialogs.into_iter().flatten().map(|id| Event::Window(id, event.clone())).collect()
    }

    pub fn shut_down(self) {
        for program in self.programs {
            program.end();
        }
    }
}
