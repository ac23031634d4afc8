//! One call of a tool, and what each tool does.

use std::sync::LazyLock;

use rmcp::model::ContentBlock;
use serde::Serialize;
use serde_json::{Map, Value, json};
use shared::answer::Answer;
use shared::dialog::permission::Decision;
use shared::dialog::{Permission, Request};
use shared::id::DialogId;
use shared::intake;
use tokio::sync::watch;

use super::arguments::{Arguments, invalid_argument};
use super::pictures;
use super::tools::{ToolName, WindowAction, parse_name};
use crate::agents::{UNDECIDED, denial_text};
use crate::base::error::Error;
use crate::base::replies::{ShownWindow, WindowEvents};
use crate::base::time::Millis;
use crate::base::tokens;
use crate::cli::input;
use crate::client::{Client, Progress, WindowHandle, WindowText, parse_id};

/// Names the agent's session, for rules that last as long as that. Claude Code starts one server for each session.
static SESSION: LazyLock<String> = LazyLock::new(|| format!("mcp-{}", tokens::new()));

pub(super) struct Invocation {
    pub client: Client,
    /// The name of the agent that calls.
    pub agent: Option<String>,
    pub arguments: Arguments,
    pub longest_wait: Millis,
    pub state: watch::Sender<InvocationState>,
}

/// What an invocation's thread and its cancellation must know of each other.
#[derive(Default)]
pub(super) struct InvocationState {
    /// The dialog that it waits on.
    pub dialog: Option<DialogId>,
    pub cancelled: bool,
}

/// The result that Claude Code expects of its `--permission-prompt-tool`.
#[derive(Serialize)]
#[serde(tag = "behavior", rename_all = "lowercase", rename_all_fields = "camelCase")]
enum PromptResult {
    Allow { updated_input: Map<String, Value> },
    Deny { message: String },
}

impl Invocation {
    pub fn run(mut self, tool: ToolName) -> Result<Vec<ContentBlock>, Error> {
        Ok(match tool {
            ToolName::Dialog => {
                let answer = self.dialog()?;
                self.with_pictures(&answer)
            }
            ToolName::Wait => {
                let answer = self.wait()?;
                self.with_pictures(&answer)
            }
            ToolName::Patch => {
                let id = self.arguments.required_text("id")?;
                let patch = self.arguments.required_text("patch")?;
                vec![json_block(&self.client.patch(&parse_id(&id)?, patch.as_bytes())?)]
            }
            ToolName::Cancel => vec![json_block(&self.client.cancel(&self.arguments.required_text("id")?)?)],
            ToolName::Window => vec![self.window()?],
            ToolName::Approve => vec![json_block(&self.approve()?)],
        })
    }

    fn with_pictures(&self, answer: &Answer) -> Vec<ContentBlock> {
        let mut content = vec![json_block(answer)];
        content.extend(pictures::in_answer(answer, &self.client.home));
        content
    }

    /// A call may ask for a shorter wait than the server's longest, but not for a longer one.
    fn timeout(&self, asked: Option<Millis>) -> Option<Millis> {
        Some(asked.map_or(self.longest_wait, |asked| asked.min(self.longest_wait)))
    }

    fn is_cancelled(&self) -> bool {
        self.state.borrow().cancelled
    }

    /// Notes which dialog this call waits on, and closes it if the call was cancelled before that was known.
    fn track_dialog(&self, progress: &Progress<'_>) {
        if let Progress::Open(pending) = progress {
            self.state.send_modify(|state| state.dialog = Some(pending.id.clone()));
            if self.is_cancelled() {
                let _ = self.client.cancel(pending.id.as_str());
            }
        }
    }

    fn fill_agent(&self, request: &mut Request) {
        let source = request.source.get_or_insert_default();
        if source.agent.is_none() {
            source.agent.clone_from(&self.agent);
        }
    }

    fn dialog(&mut self) -> Result<Answer, Error> {
        let wait = self.arguments.wait()?;
        let mut intake = intake::request(&self.arguments.rest_as_json())?;
        self.fill_agent(&mut intake.request);
        self.client.ask(intake, self.timeout(wait), |progress| self.track_dialog(&progress))
    }

    fn wait(&mut self) -> Result<Answer, Error> {
        let id = parse_id(&self.arguments.required_text("id")?)?;
        let after = self.arguments.after()?;
        let wait = self.arguments.wait()?;
        self.client.wait(id, after, self.timeout(wait), |progress| self.track_dialog(&progress))
    }

    fn window(&mut self) -> Result<ContentBlock, Error> {
        let action = self.arguments.text("action").unwrap_or_default();
        let action = parse_name(&action).map_err(|advice| invalid_argument("action", advice))?;
        let after = self.arguments.after()?;
        let wait = self.arguments.wait()?;
        let client = self.client.clone();
        let mut named_window = || client.window(&self.arguments.required_text("id")?);

        Ok(match action {
            WindowAction::Show => json_block(&self.show_window()?),
            WindowAction::Write => {
                let window = named_window()?;
                let written = window.write(self.arguments.required_text("message")?.as_bytes())?;
                if wait.is_some() { json_block(&self.events(&window, after, wait)?) } else { json_block(&written) }
            }
            WindowAction::Wait => {
                let window = named_window()?;
                json_block(&self.events(&window, after, wait)?)
            }
            WindowAction::Read => ContentBlock::text(named_window()?.text(WindowText::Console)?),
            WindowAction::Summary => {
                let window = named_window()?;
                ContentBlock::text(match self.arguments.text("message") {
                    Some(body) => window.replace_summary(body.as_bytes())?,
                    None => window.text(WindowText::Summary)?,
                })
            }
            WindowAction::Code => ContentBlock::text(named_window()?.text(WindowText::Code)?),
            WindowAction::Reload => json_block(&named_window()?.reload()?),
            WindowAction::Close => json_block(&named_window()?.close()?),
            WindowAction::List => json_block(&client.windows()?),
        })
    }

    fn show_window(&mut self) -> Result<ShownWindow, Error> {
        let (mut show, warnings) = intake::live_window(&self.arguments.rest_as_json())?;
        // `-` and `@file` are a command's notation, and stdin here carries the protocol.
        let mut file = None;
        if show.html.starts_with("path:") {
            (show.html, file) = input::page(&show.html, &self.client)?;
        }
        self.client.show_window(show, file, warnings)
    }

    fn events(
        &self,
        window: &WindowHandle<'_>,
        after: Option<u64>,
        wait: Option<Millis>,
    ) -> Result<WindowEvents, Error> {
        let events = window.events(after, self.timeout(wait), |_| {})?;
        // A cancelled call gets no reply, so its events must come again.
        if !self.is_cancelled() {
            window.mark_read(after, &events);
        }
        Ok(events)
    }

    /// Claude Code's `--permission-prompt-tool`. It has no way to resume, so this waits for as long as it takes.
    fn approve(&mut self) -> Result<PromptResult, Error> {
        let tool = self.arguments.required_text("tool_name")?;
        let Some(input) = self.arguments.object("input") else {
            return Err(invalid_argument("input", "must be an object, with the tool's arguments"));
        };
        let permission = Permission { session: Some(SESSION.clone()), ..Permission::new(&tool, input.clone()) };
        let answer = match self.ask_permission(permission) {
            Ok(answer) => answer,
            Err(error) => return Ok(PromptResult::Deny { message: format!("{UNDECIDED} {error}") }),
        };
        Ok(match Decision::of(&answer) {
            Some(Decision::Allow { input: edited, .. }) => {
                PromptResult::Allow { updated_input: edited.unwrap_or(input) }
            }
            Some(Decision::Deny { by, message, .. }) => {
                PromptResult::Deny { message: message.unwrap_or_else(|| denial_text(&tool, by).to_owned()) }
            }
            None => PromptResult::Deny { message: UNDECIDED.to_owned() },
        })
    }

    fn ask_permission(&self, permission: Permission) -> Result<Answer, Error> {
        let mut request = Request::from(permission);
        self.fill_agent(&mut request);
        match self.client.fill_in_and_decide(&tokens::dialog_id(), &mut request, false) {
            Some(answer) => Ok(answer),
            None => self.client.ask_bound(request, |progress| self.track_dialog(&progress)),
        }
    }
}

fn json_block(result: &impl Serialize) -> ContentBlock {
    ContentBlock::text(json!(result).to_string())
}
