//! Opens dialogs and waits for their answers, through any number of hosts.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use shared::answer::Answer;
use shared::dialog::{Request, Source};
use shared::id::DialogId;
use shared::intake::Intake;
use shared::item::Item;
use shared::live::{LiveWindow, Show};
use shared::problem::Problem;
use ureq::http::Method;

use super::call_error::CallError;
use super::connect::Client;
use super::http::{Connection, json_body, successful};
use crate::agents::Agent;
use crate::base::error::{Error, ErrorKind};
use crate::base::page_file::PageFile;
use crate::base::project::{branch_of, project_name, project_root};
use crate::base::replies::{Origin, ShownWindow};
use crate::base::time::Millis;
use crate::base::tokens;
use crate::base::wire::{self, NewItem, Pending, WaitLine, WaitRequest};
use crate::permissions::{self, Caller};

/// A host may take this much longer than the wait's timeout before it counts as hung.
const SLACK: Duration = Duration::from_secs(10);
/// A dialog that takes its host down with it must not be restored for ever.
const MAX_LOST_HOSTS_A_MINUTE: usize = 60;

/// What happens while a command waits.
pub enum Progress<'wait> {
    /// The dialog is open and stored. This comes again if it moves to the browser, or is put off.
    Open(&'wait Pending),
    Heartbeat {
        id: &'wait DialogId,
        waited: Duration,
    },
    /// The wait ends with `__pending`, and the dialog stays open.
    TimedOut(&'wait Pending),
}

impl Client {
    /// Opens a dialog, and waits up to `timeout` for its first answer.
    pub fn ask(
        &self,
        Intake { mut request, mut warnings }: Intake,
        timeout: Option<Millis>,
        on_progress: impl FnMut(Progress<'_>),
    ) -> Result<Answer, Error> {
        let id = tokens::dialog_id();
        let mut shown_files = self.upload_request_files(&mut request)?;
        shown_files.extend(self.upload_git_changes(&mut request, &mut warnings)?);
        if let Some(review) = request.review_mut() {
            review.brief |= self.is_brief;
        }
        if let Some(mut answer) = self.fill_in_and_decide(&id, &mut request, true) {
            answer.warnings.extend(warnings);
            return Ok(answer);
        }
        shown_files.extend(permissions::written_files(&request));
        let project = folder_of(&request).map(|folder| project_root(&folder).to_string_lossy().into_owned());
        let page_file = self.reviewed_page_file(&request)?;
        let new = NewItem::new(Item::Dialog(request), warnings);
        let opens = NewItem { shown_files, page_file, project, gate: self.gate, ..new };
        self.follow(self.wait_request(id, Some(opens), timeout), on_progress)
    }

    /// Fills in where a request comes from, and gives its answer if the rules decide it. This starts no host.
    /// `takes_note` is as in `Caller`.
    pub fn fill_in_and_decide(&self, id: &DialogId, request: &mut Request, takes_note: bool) -> Option<Answer> {
        permissions::fill_cwd(request);
        fill_source(request);
        self.permissions().decide(
            id,
            request,
            Caller { reads_files: true, takes_edits: true, takes_note, enforces_mode: false },
        )
    }

    /// Opens a dialog that closes if this process dies. Nothing is filled in.
    pub fn ask_bound(&self, request: Request, on_progress: impl FnMut(Progress<'_>)) -> Result<Answer, Error> {
        self.open_bound(Item::Dialog(request), on_progress)
    }

    /// As `ask_bound`, for the window of a command that is running.
    pub fn watch_job(&self, mut request: Request, on_progress: impl FnMut(Progress<'_>)) -> Result<Answer, Error> {
        fill_source(&mut request);
        self.open_bound(Item::Job(request), on_progress)
    }

    fn open_bound(&self, item: Item, on_progress: impl FnMut(Progress<'_>)) -> Result<Answer, Error> {
        let shown_files = item.request().map(permissions::written_files).unwrap_or_default();
        let opens = NewItem { bound: true, shown_files, ..NewItem::new(item, Vec::new()) };
        self.follow(self.wait_request(tokens::dialog_id(), Some(opens), None), on_progress)
    }

    /// Opens the window of a command that has ended, and leaves it open.
    pub fn show_job(&self, mut request: Request) -> Result<(), Error> {
        fill_source(&mut request);
        self.open_without_waiting(NewItem::new(Item::Job(request), Vec::new()))?;
        Ok(())
    }

    /// `warnings` say what was corrected in the request.
    pub fn show_window(
        &self,
        show: Show,
        page_file: Option<PageFile>,
        warnings: Vec<Problem>,
    ) -> Result<ShownWindow, Error> {
        let window = LiveWindow {
            source: Some(complete_source(Source::default(), std::env::current_dir().ok())),
            ..show.into()
        };
        Ok(self.open_without_waiting(NewItem { page_file, ..NewItem::new(Item::Window(window), warnings) })?.into())
    }

    fn open_without_waiting(&self, opens: NewItem) -> Result<Answer, Error> {
        self.follow(self.wait_request(tokens::dialog_id(), Some(opens), Some(0)), |_| {})
    }

    /// Waits for a dialog's closing answer, or for the submission that follows `after`.
    pub fn wait(
        &self,
        id: DialogId,
        after: Option<u64>,
        timeout: Option<Millis>,
        on_progress: impl FnMut(Progress<'_>),
    ) -> Result<Answer, Error> {
        self.follow(WaitRequest { after, ..self.wait_request(id, None, timeout) }, on_progress)
    }

    fn wait_request(&self, id: DialogId, mut opens: Option<NewItem>, timeout: Option<Millis>) -> WaitRequest {
        if let Some(new) = &mut opens {
            let folder = new.item.request().map_or_else(|| std::env::current_dir().ok(), folder_of);
            new.origin = Origin { branch: folder.and_then(|folder| branch_of(&folder)), session: self.session.clone() };
        }
        WaitRequest { id, opens, after: None, timeout, caller_env: self.caller_env() }
    }

    /// Sends the request to one host after another, until one of them ends the wait.
    fn follow(&self, mut request: WaitRequest, mut on_progress: impl FnMut(Progress<'_>)) -> Result<Answer, Error> {
        let started = Instant::now();
        let timeout = request.timeout;
        let mut hosts_lost_at: Vec<Instant> = Vec::new();
        loop {
            let answer = self.with_host(|connection| {
                request.timeout = time_left(timeout, started);
                self.listen(connection, &mut request, started, &mut on_progress)
            })?;
            if let Some(answer) = answer {
                return Ok(answer);
            }
            hosts_lost_at.retain(|time| time.elapsed().as_secs() < 60);
            hosts_lost_at.push(Instant::now());
            if hosts_lost_at.len() >= MAX_LOST_HOSTS_A_MINUTE {
                return Err(self.unreachable(&format!("it died again and again while {} was open", request.id)));
            }
        }
    }

    /// Waits on one host. None if that went away after it had taken the dialog.
    fn listen(
        &self,
        connection: &Connection,
        request: &mut WaitRequest,
        started: Instant,
        on_progress: &mut impl FnMut(Progress<'_>),
    ) -> Result<Option<Answer>, CallError> {
        let mut was_taken = false;
        for line in send(connection, request)?.lines().map_while(Result::ok) {
            match serde_json::from_str(&line) {
                Ok(WaitLine::Answer(answer, gate)) => return Ok(Some(Answer { gate, ..*answer })),
                Ok(WaitLine::TimedOut(pending)) => {
                    on_progress(Progress::TimedOut(&pending));
                    let resume = self.resume_advice(&pending);
                    return Ok(Some(pending.into_answer(&resume)));
                }
                Ok(WaitLine::Failed(error)) if error.kind == ErrorKind::HostExiting => break,
                Ok(WaitLine::Failed(error)) => return Err(CallError::Final(error)),
                Ok(WaitLine::Waiting(pending)) => {
                    was_taken = true;
                    // A later host is asked for this very dialog. `opens` stays, in case the disk lost the record.
                    request.id = pending.id.clone();
                    request.after = pending.after;
                    on_progress(Progress::Open(&pending));
                }
                Err(_) => on_progress(Progress::Heartbeat { id: &request.id, waited: started.elapsed() }),
            }
        }
        if was_taken { Ok(None) } else { Err(CallError::retry("the host hung up")) }
    }

    fn resume_advice(&self, pending: &Pending) -> String {
        if !self.over_mcp {
            return format!("run `{}`", resume_command(pending));
        }
        match pending.resume_after() {
            Some(seq) => format!("call the wait tool with id {} and after {seq}", pending.id),
            None => format!("call the wait tool with id {}", pending.id),
        }
    }
}

/// Returns the stream of the host's lines.
fn send(connection: &Connection, request: &WaitRequest) -> Result<impl BufRead + use<>, CallError> {
    let timeout = request.timeout.map(|timeout| Duration::from_millis(timeout) + SLACK);
    let response = connection.send(Method::POST, wire::WAIT_PATH, json_body(request)?.as_slice(), timeout)?;
    Ok(BufReader::new(successful(response)?.into_body().into_reader()))
}

/// The command line that goes on with a wait.
pub fn resume_command(pending: &Pending) -> String {
    match pending.resume_after() {
        Some(seq) => format!("agent-interact wait {} --after {seq}", pending.id),
        None => format!("agent-interact wait {}", pending.id),
    }
}

/// What remains of a timeout. None for no timeout.
pub(super) fn time_left(timeout: Option<Millis>, started: Instant) -> Option<Millis> {
    timeout.map(|timeout| timeout.saturating_sub(started.elapsed().as_millis() as Millis))
}

pub fn fill_source(request: &mut Request) {
    let given = request.source.take().unwrap_or_default();
    request.source = Some(complete_source(given, folder_of(request)));
}

/// The folder that a permission request names, or else our own.
fn folder_of(request: &Request) -> Option<PathBuf> {
    let cwd = request.permission().and_then(|permission| permission.cwd.as_deref());
    cwd.map(Into::into).or_else(|| std::env::current_dir().ok())
}

/// Adds what the caller left out: the agent that runs us, and the project of `folder`.
fn complete_source(mut source: Source, folder: Option<PathBuf>) -> Source {
    if source.agent.is_none() {
        source.agent = Agent::running().map(|agent| agent.name().to_owned());
    }
    if source.project.is_none() {
        source.project = folder.and_then(|folder| project_name(&folder));
    }
    source
}
