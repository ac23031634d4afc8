//! Puts dialogs before the person: in windows, through the notification service, or in a browser.
//!
//! There is one window program for each session that commands come from. It holds no state worth keeping.

pub mod browser;
mod notify;
pub mod program;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError, mpsc};

use shared::answer::DialogId;
use shared::protocol::window::{Opening, Order, Report, Spot, WindowId};
use shared::screen::Manner;

use self::program::{Program, ProgramId};
use crate::broker::{Event, WindowNews};
use crate::hub::Job;
use crate::journal::Record;
use crate::log::note;
use crate::{live, secret};

/// What a window program said; or nothing, when its output has ended.
pub struct News(ProgramId, Option<Report>);

/// The secrets of the open windows. Each is good for one dialog, and for as long as its window lasts.
#[derive(Clone, Default)]
pub struct Passes(Arc<Mutex<BTreeMap<String, DialogId>>>);

impl Passes {
    fn with<T>(&self, action: impl FnOnce(&mut BTreeMap<String, DialogId>) -> T) -> T {
        action(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// The path of a window's page, with a new secret for this dialog.
    fn issue(&self, id: &DialogId) -> String {
        let secret = secret::new();
        self.with(|passes| passes.insert(secret::digest(&secret), id.clone()));
        format!("/window#{secret}")
    }

    pub fn dialog_of(&self, secret: &str) -> Option<DialogId> {
        let digest = secret::digest(secret);
        self.with(|passes| passes.get(&digest).cloned())
    }
}

pub struct Presenter {
    origin: String,
    /// Where a window program may keep its engine's files.
    folder: PathBuf,
    jobs: mpsc::Sender<Job>,
    programs: Vec<Program>,
    windows: BTreeMap<WindowId, (ProgramId, DialogId)>,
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

    /// Orders a window. Returns what is known of it at once; the rest comes through `hear`.
    pub fn open(&mut self, record: &Record, spot: Spot, failures: u32) -> Option<WindowNews> {
        // A first retry has a web process of its own, and a second the most cautious way of drawing.
        let (desk, safe_mode) = (&record.desk, failures > 1);
        self.serial += 1;
        let program = match self.programs.iter().position(|program| program.serves(&desk.session, safe_mode)) {
            Some(index) => &mut self.programs[index],
            None => {
                match Program::start(ProgramId(self.serial), &desk.session, safe_mode, &self.folder, self.jobs.clone())
                {
                    Ok(program) => self.programs.push_mut(program),
                    Err(cause) => return Some(WindowNews::Impossible(cause)),
                }
            }
        };
        // A fragment is never sent in a request, so the secret stays out of logs and referrers.
        let (window, path) = (
            WindowId(self.serial),
            if record.is_dialog() { self.passes.issue(&record.id) } else { live::shell_path(record) },
        );
        self.windows.insert(window, (program.id, record.id.clone()));
        program.order(Order::Open(Opening {
            window,
            url: format!("{}{path}", self.origin),
            title: (!record.is_dialog()).then(|| format!("{}: {}", record.language.words().by_agent, record.title())),
            spot,
            focus: desk.focus && record.request.manner() == Manner::Question,
            shares_process: failures == 0 && record.is_dialog(),
            theme: desk.theme,
            accelerated: desk.acceleration && !safe_mode,
        }));
        program.started.then_some(WindowNews::Started)
    }

    pub fn dismiss(&mut self, id: &DialogId) {
        self.passes.with(|passes| passes.retain(|_, dialog| dialog != id));
        for (window, (owner, _)) in self.windows.extract_if(.., |_, (_, dialog)| dialog == id) {
            self.programs
                .iter()
                .filter(|program| program.id == owner)
                .for_each(|program| program.order(Order::Close(window)));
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
        if let WindowNews::Failed(cause) | WindowNews::Impossible(cause) = &news {
            note(format_args!("no window: {cause}"));
        }
        let concerned = self
            .windows
            .iter()
            .filter(|(window, (owner, _))| *owner == from && only.is_none_or(|only| only == **window));
        concerned.map(|(_, (_, id))| Event::Window(id.clone(), news.clone())).collect()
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
