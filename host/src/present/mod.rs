//! Puts dialogs before the person: in windows, through the notification service, or in a browser.
//!
//! Each session that commands come from has a window program for each theme and way of drawing. They hold
//! no state worth keeping.

pub mod browser;
mod drawing;
mod notify;
mod passes;
pub mod program;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};

use shared::answer::DialogId;
use shared::protocol::window::{Opening, Order, Report, Spot, WindowId};
use shared::screen::Manner;

use self::drawing::Drawing;
pub use self::passes::Passes;
use self::program::{Program, ProgramId};
use crate::broker::{Event, WindowNews};
use crate::desk::Desk;
use crate::hub::Job;
use crate::journal::Record;
use crate::live;
use crate::log::note;

/// What a window program said; or nothing, when its output has ended.
pub struct News(ProgramId, Option<Report>);

struct Window {
    program: ProgramId,
    /// None: it is the spare.
    dialog: Option<DialogId>,
    secret: String,
    desk: Desk,
}

fn takes_focus(record: &Record) -> bool {
    record.desk.focus && record.request.manner() == Manner::Question
}

pub struct Presenter {
    origin: String,
    /// Where a window program may keep its engine's files.
    folder: PathBuf,
    jobs: mpsc::Sender<Job>,
    programs: Vec<Program>,
    windows: BTreeMap<WindowId, Window>,
    passes: Passes,
    serial: u64,
}

impl Presenter {
    pub fn new(origin: String, folder: PathBuf, jobs: mpsc::Sender<Job>) -> Self {
        Self {
            origin,
            folder,
            jobs,
            programs: Vec::new(),
            windows: BTreeMap::new(),
            passes: Passes::default(),
            serial: 0,
        }
    }

    pub fn passes(&self) -> Passes {
        self.passes.clone()
    }

    /// The program for a desk, which is started if need be.
    fn program(&mut self, desk: &Desk, drawing: Drawing) -> Result<&Program, String> {
        if let Some(index) = self.programs.iter().position(|program| program.serves(desk, drawing)) {
            return Ok(&self.programs[index]);
        }
        // Each login is another session, so a host that stays would gather programs without end.
        let is_idle = |program: &mut Program| self.windows.values().all(|window| window.program != program.id);
        for idle in self.programs.extract_if(.., is_idle) {
            std::thread::spawn(move || idle.end());
        }
        self.serial += 1;
        let program = Program::start(ProgramId(self.serial), desk, drawing, &self.folder, self.jobs.clone())?;
        Ok(self.programs.push_mut(program))
    }

    /// Opens a window for a dialog, or with none, a spare. Returns whether its program has its display already.
    fn order(&mut self, desk: &Desk, shown: Option<(&Record, Spot)>, failures: u32) -> Result<bool, String> {
        let (drawing, live) =
            (Drawing::of(desk, failures), shown.map(|(record, _)| record).filter(|record| !record.is_dialog()));
        self.serial += 1;
        let (window, origin, passes) = (WindowId(self.serial), self.origin.clone(), self.passes());
        let program = self.program(desk, drawing)?;
        let dialog = shown.map(|(record, _)| record.id.clone());
        let (path, secret) =
            live.map_or_else(|| passes.issue(dialog.as_ref()), |record| (live::shell_path(record), String::new()));
        program.order(Order::Open(Opening {
            window,
            url: origin + &path,
            title: live.map(|record| format!("{}: {}", record.language.words().by_agent, record.title())),
            spot: shown.map(|(_, spot)| spot),
            focus: shown.is_some_and(|(record, _)| takes_focus(record)),
            // A retry has a web process of its own.
            shares_process: failures == 0 && live.is_none(),
            theme: desk.theme,
            accelerated: drawing == Drawing::Accelerated,
        }));
        let (program, started) = (program.id, program.started);
        self.windows.insert(window, Window { program, dialog, secret, desk: desk.clone() });
        Ok(started)
    }

    /// The hidden window that is loaded and waiting, if it suits this desk.
    fn spare(&mut self, desk: &Desk) -> Option<(&WindowId, &mut Window)> {
        let suits =
            |own: &Desk| (&own.session, own.theme, own.acceleration) == (&desk.session, desk.theme, desk.acceleration);
        self.windows.iter_mut().find(|(_, window)| window.dialog.is_none() && suits(&window.desk))
    }

    /// Loads a hidden window for the next dialog. It is a new page each time, so it holds nothing of an earlier one.
    pub fn get_ready(&mut self, desk: &Desk) {
        if desk.offers_windows() && self.spare(desk).is_none() {
            self.close_windows(None);
            let _ = self.order(desk, None, 0);
        }
    }

    /// Orders a window. Returns what is known of it at once; the rest comes through `hear`.
    pub fn open(&mut self, record: &Record, spot: Spot, failures: u32) -> Option<WindowNews> {
        if failures > 0 {
            note(format_args!("the window of {} did not show, and is tried again", record.id));
        }
        let is_plain = failures == 0 && matches!(spot, Spot::Question(_) | Spot::Status(_));
        let spare = self.spare(&record.desk).filter(|_| is_plain).map(|(id, window)| {
            window.dialog = Some(record.id.clone());
            (*id, window.secret.clone())
        });
        let started = match spare {
            Some((window, secret)) => {
                self.passes.grant(&secret, Some(&record.id));
                self.program(&record.desk, Drawing::of(&record.desk, 0)).map(|program| {
                    program.order(Order::Assign(window, spot, takes_focus(record)));
                    program.started
                })
            }
            None => self.order(&record.desk, Some((record, spot)), failures),
        };
        match started {
            Ok(started) => started.then_some(WindowNews::Started),
            Err(cause) => Some(WindowNews::Impossible(cause)),
        }
    }

    pub fn dismiss(&mut self, id: &DialogId) {
        self.close_windows(Some(id));
    }

    /// Those of a dialog, or with none, the spare.
    fn close_windows(&mut self, dialog: Option<&DialogId>) {
        for (id, window) in self.windows.extract_if(.., |_, window| window.dialog.as_ref() == dialog) {
            self.passes.revoke(&window.secret);
            self.programs
                .iter()
                .filter(|program| program.id == window.program)
                .for_each(|program| program.order(Order::Close(id)));
        }
    }

    pub fn hear(&mut self, News(from, report): News) -> Vec<Event> {
        let Some(index) = self.programs.iter().position(|program| program.id == from) else { return Vec::new() };
        let (only, news) = match report {
            Some(Report::Started) => {
                self.programs[index].started = true;
                (None, WindowNews::Started)
            }
            Some(Report::Shown(window)) => (Some(window), WindowNews::Shown),
            Some(Report::Dismissed(window)) => (Some(window), WindowNews::Dismissed),
            Some(Report::Failed(window, cause)) => (Some(window), WindowNews::Failed(cause)),
            Some(Report::Link(url)) => {
                browser::open(&url, &self.programs[index].session);
                return Vec::new();
            }
            Some(Report::NoDisplay(cause)) => {
                self.programs.remove(index).end();
                (None, WindowNews::Impossible(cause))
            }
            None => (None, self.programs.remove(index).end()),
        };
        let concerned =
            self.windows.iter().filter(|(id, window)| window.program == from && only.is_none_or(|only| only == **id));
        let dialogs: Vec<Option<DialogId>> = concerned.map(|(_, window)| window.dialog.clone()).collect();
        if let WindowNews::Failed(cause) | WindowNews::Impossible(cause) = &news {
            note(format_args!("no window: {cause}"));
            if dialogs.contains(&None) {
                self.close_windows(None);
            }
        }
        dialogs.into_iter().flatten().map(|id| Event::Window(id, news.clone())).collect()
    }

    pub fn notify(&self, record: &Arc<Record>) {
        let (record, jobs) = (Arc::clone(record), self.jobs.clone());
        std::thread::spawn(move || {
            jobs.send(Job::Tell(Event::Notified(record.id.clone(), notify::send(&record)))).is_ok()
        });
    }

    pub fn open_browser(&self, record: &Record) {
        browser::open(&format!("{}/d/{}", self.origin, record.id), &record.desk.session);
    }

    pub fn close(self) {
        for program in self.programs {
            program.end();
        }
    }
}
