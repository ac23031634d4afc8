//! Requests. Each type lowers itself to a `Screen` and shapes its own answer, in a file of its own.

mod action;
mod approval;
mod chart;
mod confirm;
mod custom;
mod form;
pub mod live;
mod notification;
pub mod permission;
mod progress;
pub mod review;
#[cfg(test)]
mod tests;
mod wait;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub use notification::Notification;
pub use permission::Permission;

use crate::answer::{Answer, DialogId, FieldError, Reason};
use crate::check::Check;
use crate::field::{self, Entries};
use crate::node::{Node, ProgressBar};
use crate::problem::Pointer;
use crate::screen::{self, Button, Manner, Screen, Sends};
use crate::words::{Language, Words};
use crate::{Real, limits};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Request {
    #[serde(flatten)]
    pub dialog: Dialog,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// Plain text. Line breaks are kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The nodes of a `custom`, or extra ones for any other type.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(max = limits::TOP_LEVEL_NODES))]
    pub content: Option<Vec<Node>>,
    /// Seconds until the dialog closes unanswered. Absent or 0: never.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = limits::SECONDS), extend("x-unit" = "seconds"))]
    pub timeout: Option<Real>,
    /// Where a new host listens. A running one stays where it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub port: Option<u16>,
    /// The same key with the same request gives the same dialog.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 1))]
    pub key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
}

/// Who asks. The commands fill it in.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Source {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Dialog {
    Confirm(confirm::Confirm),
    Wait(wait::Wait),
    Chart(chart::ChartDialog),
    Notification(Notification),
    Form(form::Form),
    Approval(approval::Approval),
    Progress(progress::Progress),
    Custom(custom::Custom),
    Review(review::Review),
    Permission(Box<Permission>),
    #[schemars(skip)]
    Window(live::Live),
}

/// What a dialog type provides.
trait Kind {
    /// The request's `type`.
    fn name(&self) -> &'static str;

    fn manner(&self) -> Manner {
        Manner::Question
    }

    /// Whether extra `content` introduces its own nodes. Else it follows them.
    fn content_goes_first(&self) -> bool {
        false
    }

    fn check(&self, _check: &mut Check) {}

    /// Its nodes, its buttons and its default title. A width of 0 is worked out from the nodes.
    fn lower(&self, words: &Words) -> Screen;

    /// The answer's `action` and `data`, given the fields if the button sends them.
    fn shape(&self, button: &Button, _fields: Option<Map<String, Value>>) -> (String, Value) {
        (button.id.clone(), Value::Null)
    }

    /// Adds the optional keys that only this type's answer has.
    fn complete(&self, _answer: &mut Answer, _entries: &Entries) {}
}

/// Why pressing a button gave no answer.
#[derive(Clone, Debug, PartialEq)]
pub enum Unanswered {
    NoSuchButton,
    Invalid(Vec<FieldError>),
}

impl From<Permission> for Request {
    fn from(permission: Permission) -> Self {
        Self::bare(Dialog::Permission(Box::new(permission)))
    }
}

impl Request {
    fn bare(dialog: Dialog) -> Self {
        Self { dialog, title: None, message: None, content: None, timeout: None, port: None, key: None, source: None }
    }

    pub fn content(&self) -> &[Node] {
        self.content.as_deref().unwrap_or_default()
    }

    pub fn permission(&self) -> Option<&Permission> {
        if let Dialog::Permission(permission) = &self.dialog { Some(permission) } else { None }
    }

    pub fn live(&self) -> Option<&live::Live> {
        if let Dialog::Window(live) = &self.dialog { Some(live) } else { None }
    }

    pub fn permission_mut(&mut self) -> Option<&mut Permission> {
        if let Dialog::Permission(permission) = &mut self.dialog { Some(permission) } else { None }
    }

    fn kind(&self) -> &dyn Kind {
        match &self.dialog {
            Dialog::Confirm(kind) => kind,
            Dialog::Wait(kind) => kind,
            Dialog::Chart(kind) => kind,
            Dialog::Notification(kind) => kind,
            Dialog::Form(kind) => kind,
            Dialog::Approval(kind) => kind,
            Dialog::Progress(kind) => kind,
            Dialog::Custom(kind) => kind,
            Dialog::Review(kind) => kind,
            Dialog::Window(kind) => kind,
            Dialog::Permission(kind) => kind.as_ref(),
        }
    }

    pub fn type_name(&self) -> &'static str {
        self.kind().name()
    }

    pub fn manner(&self) -> Manner {
        self.kind().manner()
    }

    pub fn timeout_ms(&self) -> Option<u64> {
        self.timeout.filter(|seconds| seconds.0 > 0.0).map(|seconds| (seconds.0 * 1000.0).ceil() as u64)
    }

    pub(crate) fn check(&self, check: &mut Check) {
        let at = Pointer::root().key("content");
        check.each(self.content(), &at, |check, node, at| node.check(check, at, 1));
        if self.manner() == Manner::Toast && Node::all(self.content().iter()).iter().any(|node| node.field().is_some())
        {
            check.refuse(&at, "holds an input, and a notification takes no answer; use a form");
        }
        self.kind().check(check);
    }

    /// The normalised request as JSON.
    pub fn to_value(&self) -> Value {
        serde_json::to_value(self).unwrap_or_default()
    }

    /// The language that the caller wrote in: that of the title and message, or else of the labels.
    pub fn language(&self) -> Option<Language> {
        fn labels(value: &Value, found: &mut String) {
            match value {
                Value::Array(items) => items.iter().for_each(|item| labels(item, found)),
                Value::Object(fields) => {
                    let own = ["label", "value", "confirmText"].into_iter().filter_map(|key| fields.get(key)?.as_str());
                    found.extend(own.flat_map(|text| text.chars().take(200)));
                    fields.values().for_each(|field| labels(field, found));
                }
                _ => {}
            }
        }
        let heading: String = [&self.title, &self.message].into_iter().flatten().map(String::as_str).collect();
        // A tool's input is code and data, which says nothing of the person's language.
        if let Some(permission) = self.permission() {
            return Language::of_text(&(heading + permission.reason.as_deref().unwrap_or_default()));
        }
        Language::of_text(&heading).or_else(|| {
            let mut found = String::new();
            labels(&self.to_value(), &mut found);
            Language::of_text(&found)
        })
    }

    pub fn screen(&self, language: Language) -> Screen {
        let mut screen = self.kind().lower(language.words());
        if let Some(title) = self.title.as_ref().filter(|title| !title.trim().is_empty()) {
            screen.title.clone_from(title);
        }
        let paragraphs: Vec<String> = [self.message.clone(), screen.message.take()].into_iter().flatten().collect();
        screen.message = Some(paragraphs.join("\n")).filter(|message| !message.is_empty());
        // With nothing else to show, a progress dialog says that the work is of unknown length.
        if matches!(self.dialog, Dialog::Progress(_)) && screen.nodes.is_empty() && self.content().is_empty() {
            screen.nodes.push(Node::Progress(ProgressBar { percent: None, since: None, label: None }));
        }
        let at = if self.kind().content_goes_first() { 0 } else { screen.nodes.len() };
        screen.nodes.splice(at..at, self.content().iter().cloned());
        screen.manner = self.manner();
        // A prompt has its feedback field instead, since no agent takes a note with an allow. Nobody reads `run`'s.
        let is_run = screen.manner == Manner::Status && matches!(self.content().last(), Some(Node::Log(_)));
        screen.takes_note =
            !matches!(screen.manner, Manner::Toast | Manner::Live) && self.permission().is_none() && !is_run;
        screen.language = language;
        if screen.width == 0 {
            let wide = screen.all_nodes().iter().any(|node| node.is_wide());
            screen.width = if wide { screen::WIDE } else { screen::NARROW };
        }
        screen
    }

    /// The answer that pressing a button gives, with these entries in the fields.
    pub fn answer(
        &self,
        id: &DialogId,
        button: &str,
        entries: &Entries,
        language: Language,
    ) -> Result<Answer, Unanswered> {
        let screen = self.screen(language);
        let offered = |own: &&Button| own.id == button && screen.label_of(own, entries).is_some();
        let button = screen.buttons.iter().find(offered).ok_or(Unanswered::NoSuchButton)?;
        if button.cancels() {
            return Ok(Answer::cancelled(id, Reason::User).noted(entries));
        }
        let (values, errors) = field::read_all(&screen.fields(), entries, language.words());
        let (mut values, errors) = match button.sends {
            Sends::Nothing => (None, Vec::new()),
            Sends::Valid if !errors.is_empty() => return Err(Unanswered::Invalid(errors)),
            Sends::Valid | Sends::Anything => (Some(values), errors),
        };
        // The inputs that were added to another type stay out of its `data`, whose shape never changes.
        let added = Node::all(self.content().iter())
            .into_iter()
            .filter_map(Node::field)
            .filter(|_| !matches!(self.dialog, Dialog::Custom(_)));
        let added: Map<String, Value> =
            added.filter_map(|field| values.as_mut()?.shift_remove_entry(field.id())).collect();
        let (action, data) = self.kind().shape(button, values);
        let mut answer = Answer::new(id, action, data).noted(entries);
        (answer.valid, answer.errors, answer.open) = (errors.is_empty(), errors, !button.closes);
        answer.selection = entries.get(crate::reply::SELECTED).cloned();
        answer.fields = Some(added).filter(|added| !added.is_empty());
        self.kind().complete(&mut answer, entries);
        Ok(answer)
    }
}

/// A caller's own wording for a built-in button, unless it is blank.
fn label_or<'text>(own: Option<&'text String>, built_in: &'text str) -> &'text str {
    own.map(String::as_str).filter(|label| !label.trim().is_empty()).unwrap_or(built_in)
}
