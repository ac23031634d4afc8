//! What each tool does.

use std::path::Path;
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::model::ContentBlock;
use serde_json::{Map, Value, json};
use shared::answer::Answer;
use shared::dialog::{Permission, Request, Source};
use shared::intake::{self, Intake, one_of};
use shared::problem::{Pointer, Refusal, quote};
use tokio::sync::watch;

use super::Flight;
use crate::blobs::{Blobs, picture_type};
use crate::cli::input;
use crate::client::{Client, Progress, parse_id};
use crate::failure::Failure;
use crate::permit;
use crate::time::{self, Millis};
use crate::{hook, secret, wire};

const TOOLS: [&str; 6] = ["dialog", "wait", "patch", "cancel", "window", "approve"];
const WINDOW_ACTIONS: [&str; 8] = ["show", "write", "wait", "read", "summary", "code", "close", "list"];

/// Model APIs refuse a picture of over 5 MB in Base64. A larger one goes by its path alone.
const PICTURE_BYTES: usize = 3_750_000;

/// Claude Code starts one server for each session.
static SESSION: LazyLock<String> = LazyLock::new(|| format!("mcp-{}", secret::new()));

pub struct Call {
    pub client: Client,
    pub agent: Option<String>,
    pub arguments: Map<String, Value>,
    pub longest_wait: Millis,
    pub flight: watch::Sender<Flight>,
}

fn invalid(name: &str, advice: impl Into<String>) -> Failure {
    Refusal::at("Invalid arguments", &Pointer::root().key(name), advice).into()
}

/// A string is its own text. Anything else is written as JSON.
fn spelled(value: Value) -> String {
    if let Value::String(text) = value { text } else { value.to_string() }
}

impl Call {
    pub fn run(mut self, tool: &str) -> Result<Vec<ContentBlock>, Failure> {
        // Some clients send null for every argument that the model left out.
        self.arguments.retain(|_, value| !value.is_null());
        let result = match tool {
            "dialog" => return self.dialog().map(|answer| self.content(&answer)),
            "wait" => {
                let (id, after, patience) = (parse_id(&self.required("id")?)?, self.after()?, self.patience()?);
                return self
                    .client
                    .wait(id, after, Some(patience), |progress| self.watch(&progress))
                    .map(|answer| self.content(&answer));
            }
            "patch" => {
                let (id, patch) = (self.required("id")?, self.required("patch")?);
                self.client.patch(&id, patch.as_bytes())?
            }
            "cancel" => {
                let id = self.required("id")?;
                self.client.cancel(&id)?
            }
            "window" => self.window()?,
            "approve" => self.approve()?,
            _ => return Err(Failure::new(404, "No such tool", format!("{}: {}", quote(tool), one_of(tool, &TOOLS)))),
        };
        Ok(vec![ContentBlock::text(spelled(result))])
    }

    fn take(&mut self, name: &str) -> Option<String> {
        self.arguments.shift_remove(name).map(spelled)
    }

    fn required(&mut self, name: &str) -> Result<String, Failure> {
        self.take(name).ok_or_else(|| invalid(name, "is required"))
    }

    fn after(&mut self) -> Result<Option<u64>, Failure> {
        let whole = |text: String| {
            text.trim_end_matches(".0").parse().map_err(|_| invalid("after", "must be a whole number, 0 or more"))
        };
        self.take("after").map(whole).transpose()
    }

    fn patience(&mut self) -> Result<Millis, Failure> {
        let asked = self.take("wait").map(|text| time::parse_seconds(&text).map_err(|advice| invalid("wait", advice)));
        Ok(asked.transpose()?.map_or(self.longest_wait, |asked| asked.min(self.longest_wait)))
    }

    /// Notes which dialog this call waits on, and closes it if the call was cancelled before that was known.
    fn watch(&self, progress: &Progress<'_>) {
        if let Progress::Open(Answer { dialog_id, .. }) = progress {
            self.flight.send_modify(|flight| flight.dialog = Some(dialog_id.clone()));
            if self.flight.borrow().cancelled {
                let _ = self.client.cancel(dialog_id.as_str());
            }
        }
    }

    /// The answer, and then each picture that the person gave, for the model to see.
    fn content(&self, answer: &Answer) -> Vec<ContentBlock> {
        let fields = answer.data.as_object().into_iter().chain(&answer.fields).flat_map(Map::values);
        let in_fields = fields
            .flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice))
            .filter_map(Value::as_str);
        let paths = answer.attachments.iter().map(|file| file.path.as_str()).chain(in_fields).map(Path::new);
        let blobs = Blobs::new(&self.client.home);
        let picture = |path: &Path| {
            let media_type = picture_type(path).filter(|media_type| *media_type != "image/svg+xml")?;
            let bytes = std::fs::read(path).ok().filter(|bytes| bytes.len() <= PICTURE_BYTES)?;
            Some(ContentBlock::image(BASE64_STANDARD.encode(bytes), media_type))
        };
        let pictures = paths.filter(|path| blobs.holds(path)).filter_map(picture);
        [ContentBlock::text(json!(answer).to_string())].into_iter().chain(pictures).collect()
    }

    fn sign(&self, request: &mut Request) {
        let Source { agent, project } = request.source.take().unwrap_or_default();
        request.source = Some(Source { agent: agent.or_else(|| self.agent.clone()), project });
    }

    fn dialog(&mut self) -> Result<Answer, Failure> {
        let patience = self.patience()?;
        let mut intake = intake::request(json!(self.arguments).to_string().as_bytes())?;
        self.sign(&mut intake.request);
        self.client.dialog(intake, Some(patience), |progress| self.watch(&progress))
    }

    fn window(&mut self) -> Result<Value, Failure> {
        let action = self.take("action").unwrap_or_default();
        if !WINDOW_ACTIONS.contains(&action.as_str()) {
            return Err(invalid("action", one_of(&action, &WINDOW_ACTIONS)));
        }
        let waits = action == "wait" || self.arguments.contains_key("wait");
        let (after, patience) = (self.after()?, self.patience()?);
        let id = match action.as_str() {
            "list" => return self.client.windows(),
            "show" => return self.show(),
            _ => self.required("id")?,
        };
        let message = self.take("message");
        let window = self.client.window(&id)?;
        match (action.as_str(), message) {
            ("write", None) => return Err(invalid("message", "is required")),
            ("write", Some(message)) if waits => drop(window.write(message.as_bytes())?),
            ("write", Some(message)) => return window.write(message.as_bytes()),
            ("wait", _) => {}
            ("close", _) => return window.close(),
            ("summary", Some(body)) => return window.replace_summary(body.as_bytes()).map(Value::from),
            (part, _) => return window.text(part).map(Value::from),
        }
        let events = window.events(after, Some(patience), |_| {})?;
        // A cancelled call gets no reply, so its events must come again.
        if !self.flight.borrow().cancelled {
            window.mark_read(after, &events);
        }
        Ok(events)
    }

    fn show(&self) -> Result<Value, Failure> {
        let (mut show, warnings) = intake::live_window(json!(self.arguments).to_string().as_bytes())?;
        // `-` and `@file` are a command's notation, and stdin here carries the protocol.
        if show.html.starts_with("path:") {
            show.html = input::page(&show.html)?;
        }
        let mut pending = self.client.show_window(show)?;
        pending.warnings.extend(warnings);
        Ok(wire::shown(&pending))
    }

    /// Claude Code's `--permission-prompt-tool`. It has no way to resume, so this waits for as long as it takes.
    fn approve(&mut self) -> Result<Value, Failure> {
        let tool = self.required("tool_name")?;
        let Some(Value::Object(input)) = self.arguments.shift_remove("input") else {
            return Err(invalid("input", "must be an object, with the tool's arguments"));
        };
        let mut permission = Permission::new(&tool, input.clone());
        permission.session = Some(SESSION.clone());
        let mut request = Request::from(permission);
        self.sign(&mut request);
        let answer = match self.client.settle(&secret::dialog_id(), &mut request) {
            Some(answer) => Ok(answer),
            None => {
                self.client.bound_dialog(Intake { request, warnings: Vec::new() }, |progress| self.watch(&progress))
            }
        };
        let message = match answer.map(|answer| permit::decision_of(&answer)) {
            Ok(Some(decision)) if decision.allowed => {
                return Ok(json!({"behavior": "allow", "updatedInput": decision.input.unwrap_or(input)}));
            }
            Ok(Some(decision)) => {
                decision.message.unwrap_or_else(|| hook::refusal(&tool, decision.decided_by).to_owned())
            }
            Ok(None) => hook::UNDECIDED.to_owned(),
            Err(failure) => format!("{} {failure}", hook::UNDECIDED),
        };
        Ok(json!({"behavior": "deny", "message": message}))
    }
}
