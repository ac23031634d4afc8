//! A request: what every type has, around the part that is its type's own.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::dialog_type::DialogType;
use super::permission::Permission;
use super::{approval, chart, confirm, custom, form, notification, progress, review, wait};
use crate::check::Check;
use crate::draft::Draft;
use crate::limits;
use crate::node::{DataNode, Node, Resource};
use crate::problem::{Pointer, quote};
use crate::real::Real;
use crate::screen::{self, Manner, Screen};
use crate::suggest::one_of;
use crate::widget::{Field, Widget};
use crate::words::Language;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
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
pub enum Dialog {
    /// A choice among options.
    Confirm(confirm::Confirm),
    /// Waits until the person says that they have done something.
    Wait(wait::Wait),
    /// A chart, from its figures or a data file.
    Chart(chart::ChartDialog),
    /// Tells the person something, and takes no answer.
    Notification(notification::Notification),
    /// Fields to fill in.
    Form(form::Form),
    /// A yes or a no to something that is shown whole.
    Approval(approval::Approval),
    /// Work that goes on, which patches move along.
    Progress(progress::Progress),
    /// Nodes and buttons of your own. It needs `content`.
    Custom(custom::Custom),
    Review(review::Review),
    /// Whether a tool call may run. Rules may decide it with no prompt.
    Permission(Box<Permission>),
}

impl From<Permission> for Request {
    fn from(permission: Permission) -> Self {
        Self::new(Dialog::Permission(Box::new(permission)))
    }
}

impl Request {
    pub fn new(dialog: Dialog) -> Self {
        Self { dialog, title: None, message: None, content: None, timeout: None, port: None, key: None, source: None }
    }

    pub fn content(&self) -> &[Node] {
        self.content.as_deref().unwrap_or_default()
    }

    pub(super) fn content_widgets(&self) -> Vec<Widget> {
        self.content().iter().cloned().map(Widget::from).collect()
    }

    pub fn permission(&self) -> Option<&Permission> {
        if let Dialog::Permission(permission) = &self.dialog { Some(permission) } else { None }
    }

    pub fn permission_mut(&mut self) -> Option<&mut Permission> {
        if let Dialog::Permission(permission) = &mut self.dialog { Some(permission) } else { None }
    }

    pub fn review(&self) -> Option<&review::Review> {
        if let Dialog::Review(review) = &self.dialog { Some(review) } else { None }
    }

    pub fn review_mut(&mut self) -> Option<&mut review::Review> {
        if let Dialog::Review(review) = &mut self.dialog { Some(review) } else { None }
    }

    pub fn notification(&self) -> Option<&notification::Notification> {
        if let Dialog::Notification(notification) = &self.dialog { Some(notification) } else { None }
    }

    pub(super) fn dialog_type(&self) -> &dyn DialogType {
        match &self.dialog {
            Dialog::Confirm(confirm) => confirm,
            Dialog::Wait(wait) => wait,
            Dialog::Chart(chart) => chart,
            Dialog::Notification(notification) => notification,
            Dialog::Form(form) => form,
            Dialog::Approval(approval) => approval,
            Dialog::Progress(progress) => progress,
            Dialog::Custom(custom) => custom,
            Dialog::Review(review) => review,
            Dialog::Permission(permission) => permission.as_ref(),
        }
    }

    pub fn type_name(&self) -> &'static str {
        self.dialog_type().name()
    }

    pub fn manner(&self) -> Manner {
        self.dialog_type().manner()
    }

    pub fn timeout_ms(&self) -> Option<u64> {
        self.timeout?.seconds_as_ms()
    }

    /// Runs the checks that the schema cannot express.
    pub fn check(&self) -> Check {
        let mut check = Check::default();
        let at = Pointer::root().key("content");
        check.each(self.content(), &at, |check, node, at| node.check(check, at, 1));
        if self.manner() == Manner::Toast && !self.screen(Language::default()).fields().is_empty() {
            check.refuse(&at, "holds an input, and a notification takes no answer; use a form");
        }
        self.dialog_type().check(&mut check);
        self.check_conditions(&mut check);
        check
    }

    /// A `when` that can never hold would keep its field from the person without a word.
    fn check_conditions(&self, check: &mut Check) {
        if check.conditions.is_empty() || !check.problems.is_empty() {
            return;
        }
        let screen = self.screen(Language::default());
        let fields: HashMap<&str, &Field> = screen.fields().into_iter().map(|field| (field.id(), field)).collect();
        for (at, id, wanted) in std::mem::take(&mut check.conditions) {
            let possible: Vec<&str> = match fields.get(&*id) {
                Some(Field::Secret(_) | Field::File(_)) => {
                    check.refuse(&at.key("field"), "cannot be a secret or a file; name another field");
                    continue;
                }
                Some(Field::Checkbox(_)) => vec!["true", "false"],
                Some(field) if !field.options().is_empty() => {
                    field.options().iter().map(|option| &*option.id).collect()
                }
                _ => continue,
            };
            if let Some(unknown) = wanted.iter().find(|value| !possible.contains(&value.as_str())) {
                let advice =
                    format!("{} is no value of {}; {}", quote(unknown), quote(&id), one_of(unknown, &possible));
                check.refuse(&at.key("is"), advice);
            }
        }
    }

    /// Its pictures, tables and charts, each with its place.
    pub fn resources(&self) -> Vec<(Pointer, Resource)> {
        let mut found = Vec::new();
        if let Dialog::Chart(dialog) = &self.dialog {
            found.push((Pointer::root(), Resource::Data(DataNode::Chart(dialog.chart.clone()))));
        }
        for (index, node) in self.content().iter().enumerate() {
            node.collect_resources(&Pointer::root().key("content").index(index), &mut found);
        }
        found
    }

    /// The normalised request as JSON.
    pub fn to_value(&self) -> Value {
        serde_json::to_value(self).unwrap_or_default()
    }

    /// The language that the caller wrote in: that of the title and message, or else of the labels.
    pub fn language(&self) -> Option<Language> {
        let heading: String = [&self.title, &self.message].into_iter().flatten().map(String::as_str).collect();
        // A tool's input is code and data, which says nothing of the person's language.
        if let Some(permission) = self.permission() {
            return Language::of_text(&(heading + permission.reason().unwrap_or_default()));
        }
        Language::of_text(&heading).or_else(|| {
            let mut labels = String::new();
            collect_labels(&self.to_value(), &mut labels);
            Language::of_text(&labels)
        })
    }

    pub fn screen(&self, language: Language) -> Screen {
        let dialog_type = self.dialog_type();
        let mut screen = dialog_type.lower(self.content_widgets(), language.words());
        if let Some(title) = self.title.as_ref().filter(|title| !title.trim().is_empty()) {
            screen.title.clone_from(title);
        }
        let paragraphs: Vec<String> = [self.message.clone(), screen.message.take()].into_iter().flatten().collect();
        screen.message = Some(paragraphs.join("\n")).filter(|message| !message.is_empty());
        screen.manner = dialog_type.manner();
        screen.takes_note = dialog_type.takes_note();
        screen.language = language;
        screen.put_main_button_last();
        if screen.manner == Manner::Consent {
            screen.pin_warnings();
        }
        if screen.width == 0 {
            let is_wide = screen.all_widgets().into_iter().any(Widget::is_wide);
            screen.width = if is_wide { screen::WIDE } else { screen::NARROW };
        }
        screen
    }

    /// What the person answered by pressing this button, for the history.
    pub fn outcome_in_words(&self, button_id: &str, draft: &Draft, language: Language) -> String {
        match self.screen(language).button(button_id) {
            Some(button) => self.dialog_type().outcome_in_words(button, draft, language.words()),
            None => button_id.to_owned(),
        }
    }
}

/// Gathers the start of each text that the person will read.
fn collect_labels(value: &Value, labels: &mut String) {
    if let Some(items) = value.as_array() {
        for item in items {
            collect_labels(item, labels);
        }
    }
    if let Some(fields) = value.as_object() {
        let texts = ["label", "value", "confirmText"].into_iter().filter_map(|key| fields.get(key)?.as_str());
        labels.extend(texts.flat_map(|text| text.chars().take(200)));
        for field in fields.values() {
            collect_labels(field, labels);
        }
    }
}
