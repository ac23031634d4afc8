//! Keeps the window up to date. It does so on threads of its own, so that the command's output never waits for the host.

use std::sync::Arc;
use std::time::{Duration, Instant};

use shared::dialog::Request;
use shared::id::DialogId;
use shared::intake;
use shared::node::Level;
use shared::words::Language;

use super::group::Group;
use super::job::Job;
use super::requests::{Requests, STOP, as_patch};
use super::state::{Ending, LAST_REPORT_TIMEOUT, SharedState, WindowStage};
use crate::base::error::Error;
use crate::cli::job_questions::Questions;
use crate::client::{Client, Progress};

/// The window is patched at most this often. A command that ends sooner gets none.
const PATCH_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Clone)]
pub(super) struct Reporter {
    state: Arc<SharedState>,
    client: Client,
    /// None if stdin is passed through.
    group: Option<Group>,
    requests: Requests,
    /// Silence for this long is warned of. Zero: never.
    stall: Duration,
}

impl Reporter {
    pub fn new(job: &Job, mut client: Client, group: Option<Group>, state: Arc<SharedState>) -> Self {
        let callers_text: String = job.title.iter().chain(&job.message).map(String::as_str).collect();
        let language = client.caller_env().language_for(Language::of_text(&callers_text));
        // The host's built-in words must be in the same language as ours, whatever the command prints.
        client.settings.language = Some(language);
        let requests = Requests::new(job, group.is_some(), language.words());
        Self { state, client, group, requests, stall: Duration::from_millis(job.stall) }
    }

    pub fn start(self) {
        self.state.update(|state| state.is_reporting = true);
        std::thread::spawn(move || {
            let ending = self.report_until_end();
            let _ = self.report_ending(ending);
            self.state.update(|state| state.is_reporting = false);
        });
    }

    fn report_until_end(&self) -> Ending {
        let mut shown_stall = None;
        loop {
            let mut state = self.state.wait_until(PATCH_INTERVAL, |state| state.ending.is_some());
            if let Some(ending) = state.ending {
                return ending;
            }
            let awaited = state.questions.as_mut().and_then(Questions::awaited);
            if awaited.is_some() || state.awaited.is_some() {
                // The person is the one who is silent.
                state.last_output_at = Instant::now();
                state.needs_patch |= awaited != state.awaited;
                state.awaited = awaited;
            }
            let stalled_for = self.stalled_for(state.last_output_at.elapsed());
            if stalled_for != shown_stall {
                shown_stall = stalled_for;
                state.needs_patch = true;
            }
            match state.window.clone() {
                WindowStage::Unopened => {
                    state.window = WindowStage::Opening;
                    let request = self.requests.running(&mut state, stalled_for);
                    let reporter = self.clone();
                    std::thread::spawn(move || {
                        let _ = reporter.open_and_obey_stop(request);
                        reporter.state.update(|state| state.window = WindowStage::Gone);
                    });
                }
                WindowStage::Open(id) if state.needs_patch => {
                    state.needs_patch = false;
                    let request = self.requests.running(&mut state, stalled_for);
                    // The output must not wait for the lock while the host is called.
                    drop(state);
                    let _ = self.patch(&id, &request);
                }
                WindowStage::Opening | WindowStage::Open(_) | WindowStage::Gone => {}
            }
        }
    }

    /// The silence in whole periods of `stall`, so that it costs no patches in between. None in the first period.
    fn stalled_for(&self, silence: Duration) -> Option<Duration> {
        match silence.as_millis().checked_div(self.stall.as_millis()) {
            None | Some(0) => None,
            Some(periods) => Some(self.stall * periods as u32),
        }
    }

    /// Returns when the window has closed. The window also closes by itself if this process dies.
    fn open_and_obey_stop(&self, request: Request) -> Result<(), Error> {
        let mut answer = self.client.watch_job(intake::check(request)?.request, |progress| {
            if let Progress::Open(pending) = progress {
                self.state.update(|state| state.window = WindowStage::Open(pending.id.clone()));
            }
        })?;
        while answer.open && answer.action == STOP {
            if let Some(group) = &self.group {
                group.stop();
                self.end_questions(true);
            }
            self.state.update(|state| {
                state.is_stopping = true;
                state.needs_patch = true;
            });
            answer = self.client.wait(answer.dialog_id, answer.seq, None, |_| {})?;
        }
        Ok(())
    }

    /// One that the command has left open on purpose outlives it, unless it `was_stopped`.
    fn end_questions(&self, was_stopped: bool) {
        let open = self.state.lock().questions.as_mut().map(|questions| questions.open().to_vec());
        for question in open.into_iter().flatten().filter(|question| was_stopped || question.waiter.is_some()) {
            let _ = self.client.cancel(question.id.as_str());
        }
    }

    fn report_ending(&self, ending: Ending) -> Result<(), Error> {
        self.end_questions(matches!(ending, Ending::Stopped));
        let window =
            self.state.wait_until(LAST_REPORT_TIMEOUT, |state| state.window != WindowStage::Opening).window.clone();
        match ending {
            Ending::Succeeded => {
                self.close(&window)?;
                self.notify(self.requests.success_notification())
            }
            Ending::Stopped => self.close(&window),
            Ending::Failed(exit_status) => self.report_failure(&window, exit_status),
        }
    }

    /// A failure stays on screen after `run` has exited, unless the person has closed the window. Their own
    /// refusal is no news to them.
    fn report_failure(&self, window: &WindowStage, exit_status: i32) -> Result<(), Error> {
        let last_question = self.state.lock().questions.as_mut().and_then(|questions| questions.last_ended.take());
        let alert = self.requests.failure(exit_status, last_question);
        if alert.level == Level::Info {
            self.close(window)?;
            return self.notify(self.requests.notification(alert));
        }
        let request = self.requests.failed(&mut self.state.lock(), alert.clone());
        if *window == WindowStage::Unopened {
            return self.client.show_job(intake::check(request)?.request);
        }
        if let WindowStage::Open(id) = window
            && self.client.release(id)?
        {
            return self.patch(id, &request);
        }
        self.notify(self.requests.notification(alert))
    }

    fn patch(&self, id: &DialogId, request: &Request) -> Result<(), Error> {
        self.client.patch(id, as_patch(request).to_string().as_bytes())?;
        Ok(())
    }

    fn close(&self, window: &WindowStage) -> Result<(), Error> {
        if let WindowStage::Open(id) = window {
            self.client.cancel(id.as_str())?;
        }
        Ok(())
    }

    fn notify(&self, request: Request) -> Result<(), Error> {
        self.client.ask(intake::check(request)?, Some(0), |_| {})?;
        Ok(())
    }
}
