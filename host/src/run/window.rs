//! The window of `run`. Threads of its own talk to the host, so that the command's output never waits for it.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use shared::answer::DialogId;
use shared::reveal::one_line;
use shared::words::{Language, Words, clock, fill};

use super::Job;
use super::group::Group;
use super::output::Output;
use crate::cli::shorthands;
use crate::client::{Client, Progress};
use crate::failure::Failure;
use crate::time::{self, Millis};
use crate::wire::Control;

const STOP: &str = "stop";
/// The window is patched at most this often. A command that ends sooner gets none.
const BEAT: Duration = Duration::from_millis(250);
/// The longest that `run` stays for its last words to reach the host.
const PARTING: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Succeeded,
    Failed(i32),
    /// The person ended it, and needs no telling.
    Stopped,
}

#[derive(Clone, PartialEq)]
enum Stage {
    Unopened,
    Opening,
    Open(DialogId),
    /// The person closed it, or it could not be shown.
    Gone,
}

struct State {
    output: Output,
    heard_at: Instant,
    /// There is something new to show.
    changed: bool,
    stopping: bool,
    stage: Stage,
    ending: Option<Ending>,
    finished: bool,
}

#[derive(Clone)]
pub struct Window(Arc<(Mutex<State>, Condvar)>);

/// What the threads work with.
#[derive(Clone)]
struct Reporter {
    window: Window,
    client: Client,
    group: Option<Group>,
    words: &'static Words,
    title: String,
    message: Option<String>,
    stall: Duration,
    started_at: Millis,
}

impl Window {
    pub fn open(job: &Job, client: Option<Client>, group: Option<Group>) -> Self {
        let state = State {
            output: Output::default(),
            heard_at: Instant::now(),
            changed: false,
            stopping: false,
            stage: Stage::Unopened,
            ending: None,
            finished: client.is_none(),
        };
        let window = Self(Arc::new((Mutex::new(state), Condvar::new())));
        let Some(client) = client else { return window };
        let own_words: String = job.title.iter().chain(&job.message).map(String::as_str).collect();
        let desk = client.desk();
        let language = desk.language.or(Language::of_text(&own_words)).unwrap_or(desk.system_language);
        let line = || job.command.iter().map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
        let title = job.title.clone().unwrap_or_else(|| {
            if group.is_some() { one_line(&line(), 80) } else { language.words().title_progress.to_owned() }
        });
        let (stall, message, started_at) = (Duration::from_millis(job.stall), job.message.clone(), time::now());
        let mut reporter = Reporter {
            window: window.clone(),
            client,
            group,
            words: language.words(),
            title,
            message,
            stall,
            started_at,
        };
        reporter.client.settings.language = Some(language);
        std::thread::spawn(move || reporter.report());
        window
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn update(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.state());
        self.0.1.notify_all();
    }

    fn wait(&self, longest: Duration, until: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        self.0
            .1
            .wait_timeout_while(self.state(), longest, |state| !until(state))
            .unwrap_or_else(PoisonError::into_inner)
            .0
    }

    pub fn hear(&self, stream: usize, bytes: &[u8]) {
        let mut state = self.state();
        state.output.hear(stream, bytes);
        (state.heard_at, state.changed) = (Instant::now(), true);
    }

    pub fn close(&self, ending: Ending) {
        self.update(|state| state.ending = Some(ending));
        drop(self.wait(PARTING, |state| state.finished));
    }
}

impl Reporter {
    fn report(self) {
        let mut warned = None;
        let ending = loop {
            let mut state = self.window.wait(BEAT, |state| state.ending.is_some());
            if let Some(ending) = state.ending {
                break ending;
            }
            // In whole periods, so that silence costs no patches between them.
            let periods =
                state.heard_at.elapsed().as_millis().checked_div(self.stall.as_millis()).filter(|periods| *periods > 0);
            state.changed |= std::mem::replace(&mut warned, periods) != periods;
            let stalled =
                periods.map(|periods| fill(self.words.stalled, clock((self.stall * periods as u32).as_secs())));
            match state.stage.clone() {
                Stage::Unopened => {
                    state.stage = Stage::Opening;
                    let (reporter, request) = (self.clone(), self.running(&mut state, stalled));
                    std::thread::spawn(move || reporter.attend(request));
                }
                Stage::Open(id) if std::mem::take(&mut state.changed) => {
                    let patch = self.running(&mut state, stalled).to_string();
                    drop(state);
                    let _ = self.client.patch(id.as_str(), patch.as_bytes());
                }
                Stage::Opening | Stage::Open(_) | Stage::Gone => {}
            }
        };
        let _ = self.conclude(ending);
        self.window.update(|state| state.finished = true);
    }

    /// As a request, or as a patch.
    fn dialog(&self, state: &mut State, step: &str, alert: Option<(&str, String)>, actions: Value) -> Value {
        let alert = alert.map(|(level, value)| json!({"kind": "alert", "level": level, "value": value}));
        let content: Value = alert.into_iter().chain([json!({"kind": "log", "value": state.output.tail()})]).collect();
        json!({
            "type": "progress", "title": self.title, "message": self.message, "percent": state.output.percent(),
            "steps": state.output.steps(step), "content": content, "actions": actions,
        })
    }

    fn running(&self, state: &mut State, stalled: Option<String>) -> Value {
        let alert =
            state.stopping.then(|| ("info", self.words.stopping.to_owned())).or(stalled.map(|text| ("warning", text)));
        // Hide comes first, so that no key stops the command.
        let hide = json!({"id": "hide", "label": self.words.hide, "variant": "outline"});
        let stop = json!({"id": STOP, "label": self.words.stop, "variant": "destructive", "closeOnSubmit": false});
        let mut dialog =
            self.dialog(state, "running", alert, [hide].into_iter().chain(self.group.as_ref().map(|_| stop)).collect());
        dialog["startedAt"] = self.started_at.into();
        dialog
    }

    /// Opens the window, and waits on its buttons. It closes by itself if this process dies.
    fn attend(self, request: Value) {
        let opened = |progress: Progress<'_>| {
            if let Progress::Open(pending) = progress {
                self.window.update(|state| state.stage = Stage::Open(pending.dialog_id.clone()));
            }
        };
        let mut answer = shorthands::request(request).and_then(|intake| self.client.bound_dialog(intake, opened));
        while let Some(pressed) = answer.ok().filter(|answer| answer.open && answer.action == STOP) {
            self.group.iter().for_each(Group::stop);
            self.window.update(|state| (state.stopping, state.changed) = (true, true));
            answer = self.client.wait(pressed.dialog_id, pressed.seq, None, |_| {});
        }
        self.window.update(|state| state.stage = Stage::Gone);
    }

    fn conclude(&self, ending: Ending) -> Result<(), Failure> {
        let stage = self.window.wait(PARTING, |state| state.stage != Stage::Opening).stage.clone();
        let took = clock(time::now().saturating_sub(self.started_at) / 1000);
        let show = |request: Value| self.client.dialog(shorthands::request(request)?, Some(0), |_| {}).map(drop);
        let notify = |level: &str, message: String| {
            show(json!({"type": "notification", "title": self.title, "level": level, "message": message}))
        };
        let Ending::Failed(status) = ending else {
            if let Stage::Open(id) = stage {
                self.client.cancel(id.as_str())?;
            }
            return if ending == Ending::Succeeded {
                notify("success", fill(self.words.finished_in, took))
            } else {
                Ok(())
            };
        };
        let verdict = format!("{}: {}", fill(self.words.failed_after, took), fill(self.words.exit_status, status));
        let mut failed = self.dialog(&mut self.window.state(), "failed", Some(("error", verdict.clone())), json!([]));
        failed["startedAt"] = Value::Null;
        match stage {
            Stage::Open(id)
                if self.client.with_host(|link| self.client.control(link, &Control::Release(id.clone())))? =>
            {
                self.client.patch(id.as_str(), failed.to_string().as_bytes()).map(drop)
            }
            Stage::Unopened => show(failed),
            Stage::Opening | Stage::Open(_) | Stage::Gone => notify("error", verdict),
        }
    }
}
