//! What `run` shows: the request of its window at each stage, and of its notifications.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use shared::dialog::action::Action;
use shared::dialog::notification::Notification;
use shared::dialog::progress::Progress;
use shared::dialog::{Dialog, Request};
use shared::gate::{READ_FIRST, REFUSED, UNANSWERED};
use shared::node::{Alert, Level, Log, Node, StepStatus};
use shared::real::Real;
use shared::reveal::one_line;
use shared::screen::Variant;
use shared::words::{Words, clock, fill};

use super::job::Job;
use super::state::State;
use crate::base::time::{self, Millis};

/// The id of the button that stops the command.
pub(super) const STOP: &str = "stop";
/// A command line that stands in for the title is cut to this many characters.
const TITLE_LENGTH: usize = 80;
const AT_ONCE: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub(super) struct Requests {
    words: &'static Words,
    title: String,
    message: Option<String>,
    /// There is a command to stop, and not only stdin to pass through.
    has_command: bool,
    started_at: Millis,
}

impl Requests {
    pub fn new(job: &Job, has_command: bool, words: &'static Words) -> Self {
        let title = match &job.title {
            Some(title) => title.clone(),
            None if has_command => one_line(&job.command_line(), TITLE_LENGTH),
            None => words.title_progress.to_owned(),
        };
        Self { words, title, message: job.message.clone(), has_command, started_at: time::now() }
    }

    /// `stalled_for` is how long the command has been silent, if that is long enough to warn of.
    pub fn running(&self, state: &mut State, stalled_for: Option<Duration>) -> Request {
        let alert = if state.is_stopping {
            Some(Alert { level: Level::Info, value: self.words.stopping.to_owned() })
        } else if let Some(title) = &state.awaited {
            Some(Alert { level: Level::Info, value: fill(self.words.job_waits, one_line(title, TITLE_LENGTH)) })
        } else {
            stalled_for.map(|silence| Alert {
                level: Level::Warning,
                value: fill(self.words.stalled, clock(silence.as_secs())),
            })
        };
        // Hide comes first, so that no key stops the command.
        let mut actions = vec![Action::new("hide", self.words.hide, Variant::Outline)];
        if self.has_command {
            actions.push(Action { close_on_submit: false, ..Action::new(STOP, self.words.stop, Variant::Destructive) });
        }
        let step = if state.awaited.is_some() { StepStatus::Pending } else { StepStatus::Running };
        let progress = Progress { started_at: Some(self.started_at), actions, ..progress(state, step) };
        self.window(progress, alert, state)
    }

    pub fn failed(&self, state: &mut State, alert: Alert) -> Request {
        self.window(progress(state, StepStatus::Failed), Some(alert), state)
    }

    pub fn success_notification(&self) -> Request {
        self.notification(Alert { level: Level::Success, value: fill(self.words.finished_in, self.elapsed()) })
    }

    /// `last_question` is as in `Questions`. It is the cause if the command passes its code on, or exits at once.
    pub fn failure(&self, exit_status: i32, last_question: Option<(String, u8, Instant)>) -> Alert {
        let words = self.words;
        let failed = format!("{}: {}", fill(words.failed_after, self.elapsed()), fill(words.exit_status, exit_status));
        let cause = last_question.and_then(|(title, code, at)| {
            let phrase =
                [(REFUSED, words.job_refused), (UNANSWERED, words.job_unanswered), (READ_FIRST, words.job_qualified)];
            let text = fill(phrase.iter().find(|(known, _)| *known == code)?.1, one_line(&title, TITLE_LENGTH));
            match (i32::from(code) == exit_status, code) {
                (true, REFUSED) => Some((Level::Info, text)),
                (true, _) => Some((Level::Warning, text)),
                (false, READ_FIRST) => None,
                (false, _) => (at.elapsed() < AT_ONCE).then(|| (Level::Error, format!("{text} {failed}"))),
            }
        });
        let (level, value) = cause.unwrap_or((Level::Error, failed));
        Alert { level, value }
    }

    fn window(&self, progress: Progress, alert: Option<Alert>, state: &State) -> Request {
        let mut content = Vec::new();
        if let Some(alert) = alert {
            content.push(Node::Alert(alert));
        }
        content.push(Node::Log(Log { value: state.output.tail(), ..Log::default() }));
        Request {
            title: Some(self.title.clone()),
            message: self.message.clone(),
            content: Some(content),
            ..Request::new(Dialog::Progress(progress))
        }
    }

    pub fn notification(&self, Alert { level, value: message }: Alert) -> Request {
        let dialog = Dialog::Notification(Notification { level, ..Notification::default() });
        Request { title: Some(self.title.clone()), message: Some(message), ..Request::new(dialog) }
    }

    fn elapsed(&self) -> String {
        clock(time::now().saturating_sub(self.started_at) / 1000)
    }
}

/// The steps and the percent, with no clock and no buttons of its own.
fn progress(state: &mut State, current_step: StepStatus) -> Progress {
    Progress {
        percent: state.output.percent().map(Real),
        steps: state.output.steps(current_step),
        ..Progress::default()
    }
}

/// The merge patch that turns the open window into this request.
pub(super) fn as_patch(request: &Request) -> Value {
    // A request's JSON leaves out what is empty, while a patch clears only what it names.
    let mut patch = json!({"percent": null, "startedAt": null, "steps": [], "actions": []});
    if let Value::Object(fields) = request.to_value() {
        for (key, value) in fields {
            patch[key] = value;
        }
    }
    patch
}

#[cfg(test)]
mod tests {
    use shared::intake;
    use shared::words::Language;

    use super::super::state::SharedState;
    use super::super::tracker::Stream;
    use super::*;

    #[test]
    fn a_patch_clears_what_the_next_request_lacks() {
        let words = Language::En.words();
        let requests = Requests { words, title: "Build".to_owned(), message: None, has_command: true, started_at: 1 };
        let state = SharedState::new();
        state.record_output(Stream::Stdout, b"50%\n");
        let running = requests.running(&mut state.lock(), Some(Duration::from_secs(30)));
        state.record_output(Stream::Stdout, b"::step Test\n");
        let failed = requests.failed(&mut state.lock(), requests.failure(3, None));

        let patched = intake::patch(&running, as_patch(&failed).to_string().as_bytes()).unwrap();
        assert_eq!(patched.request, failed);
    }
}
