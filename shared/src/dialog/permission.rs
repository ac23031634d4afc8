//! `permission`: may an agent make this tool call?

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{Kind, approval};
use crate::check::Check;
use crate::node::{Address, Alert, Command, FileChange, Grant, Level, Markdown, Node, Pair, Pairs, TextInput};
use crate::problem::Pointer;
use crate::rule::{Behavior, Rule, RuleLists, tool_name};
use crate::screen::{self, Button, Emblem, Manner, Reaction, Screen, Sends, Variant};
use crate::words::{Words, fill};

pub const ALLOW: &str = "allow";
pub const ALWAYS_ALLOW: &str = "always_allow";
pub const DENY: &str = "deny";
/// The field with the command or text that the person would allow instead.
pub const EDITED: &str = "__edited";
pub const FEEDBACK: &str = "__feedback";

const WIDTH: u32 = 620;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("x-unknown-keys" = "refuse"))]
#[non_exhaustive]
pub struct Permission {
    /// Such as `Bash`, `Edit`, `Write`, `Read`, `WebFetch` or `mcp__server__tool`.
    #[schemars(length(min = 1))]
    pub tool: String,
    /// The tool's arguments.
    pub input: Map<String, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The agent's folder. The commands fill in their own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
    /// Names the agent's session, so that a rule can be saved for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<String>,
    /// `default`, `acceptEdits`, `plan`, `dontAsk` or `bypassPermissions`. Any other means `default`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subagent: Option<Subagent>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules: Option<RuleLists>,
    /// Worked out by us once the rules have said to ask. A caller cannot send it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub case: Option<Box<Case>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Subagent {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// It can only tighten the main agent's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<String>,
    /// It cannot wait for a person, so what would ask is denied.
    #[serde(default)]
    pub background: bool,
}

/// All that the person is shown of a call.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Case {
    pub subject: Subject,
    /// The keys of the input that the subject shows. The rest are listed after it.
    pub shown: Vec<String>,
    pub risks: Vec<Risk>,
    /// The key of the input that the person may change, if the agent can honour that.
    pub editable: Option<String>,
    pub grant: Option<Grant>,
    /// The ask rules that call for this prompt.
    pub asked_by: Vec<String>,
    /// What is wrong with the rules file.
    pub trouble: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Subject {
    #[default]
    Other,
    Shell(Command),
    Files(Vec<FileChange>),
    Fetch(Address),
    Plan(String),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Risk {
    DownloadRuns,
    Sudo,
    Deletes,
    ForcedPush,
    WritesOutside(String),
    Unsandboxed,
    /// A name before the `@` makes the address look like another's.
    DisguisedHost,
    NotUnderstood,
}

impl Risk {
    fn alert(&self, words: &Words) -> Node {
        let (level, value) = match self {
            Self::DownloadRuns => (Level::Error, words.risk_download_runs.to_owned()),
            Self::Sudo => (Level::Error, words.risk_sudo.to_owned()),
            Self::Deletes => (Level::Warning, words.risk_deletes.to_owned()),
            Self::ForcedPush => (Level::Error, words.risk_forced_push.to_owned()),
            Self::WritesOutside(path) => (Level::Warning, fill(words.risk_writes_outside, path)),
            Self::Unsandboxed => (Level::Warning, words.risk_unsandboxed.to_owned()),
            Self::DisguisedHost => (Level::Error, words.risk_disguised_host.to_owned()),
            Self::NotUnderstood => (Level::Warning, words.risk_not_understood.to_owned()),
        };
        Node::Alert(Alert { value, level })
    }
}

/// What settled a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decider {
    Person,
    Rule,
    Mode,
}

/// The `data` of a permission's answer. Only `allowed` allows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Decision {
    pub allowed: bool,
    pub decided_by: Decider,
    /// The whole input, if the person changed it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<Map<String, Value>>,
    /// For the model: why it was denied.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The rules that decided it, or that the person saved.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<String>,
}

impl Permission {
    pub fn new(tool: &str, input: Map<String, Value>) -> Self {
        Self { tool: tool.to_owned(), input, ..Self::default() }
    }

    /// The key and the text that the person may change.
    fn editable(&self) -> Option<(&str, &str)> {
        let key = self.case.as_ref()?.editable.as_deref()?;
        Some((key, self.input.get(key)?.as_str()?))
    }

    fn edited_input(&self, fields: &Map<String, Value>) -> Option<Map<String, Value>> {
        let (key, original) = self.editable()?;
        let edited = fields.get(EDITED)?.as_str().filter(|edited| *edited != as_a_field_holds(original))?;
        let edited = if original.contains("\r\n") { edited.replace('\n', "\r\n") } else { edited.to_owned() };
        let mut input = self.input.clone();
        input.insert(key.to_owned(), edited.into());
        Some(input)
    }

    fn preview(&self, case: &Case, words: &Words) -> Vec<Node> {
        let mut nodes: Vec<Node> = case.risks.iter().map(|risk| risk.alert(words)).collect();
        nodes.extend(
            case.trouble
                .iter()
                .map(|trouble| Node::Alert(Alert { value: fill(words.rules_broken, trouble), level: Level::Error })),
        );
        match case.subject.clone() {
            Subject::Other => {}
            Subject::Shell(command) => nodes.push(Node::Command(command)),
            Subject::Files(files) => nodes.extend(files.into_iter().map(Node::Change)),
            Subject::Fetch(address) => nodes.push(Node::Address(address)),
            Subject::Plan(value) => nodes.push(Node::Markdown(Markdown { value })),
        }
        if let Some((_, text)) = self.editable() {
            let required = matches!(case.subject, Subject::Shell(_));
            let default = Some(as_a_field_holds(text));
            nodes.push(Node::Editor(TextInput { required, default, ..TextInput::new(EDITED, words.allow_instead) }));
        }
        let rest = self.input.iter().filter(|(key, value)| !case.shown.contains(key) && !value.is_null());
        nodes.extend(approval::evidence(&rest.map(|(key, value)| (key.clone(), value.clone())).collect()));
        let context = [
            (words.folder, self.cwd.clone()),
            (
                words.subagent,
                self.subagent.as_ref().map(|subagent| subagent.id.clone().unwrap_or_else(|| "–".to_owned())),
            ),
            (words.asked_by, Some(case.asked_by.join("\n")).filter(|rules| !rules.is_empty())),
        ];
        let items: Vec<Pair> =
            context.into_iter().filter_map(|(key, value)| Some(Pair { key: key.to_owned(), value: value? })).collect();
        nodes.extend((!items.is_empty()).then_some(Node::Kv(Pairs { items })));
        nodes
    }
}

/// A text field turns every kind of line end into a line feed.
fn as_a_field_holds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

impl Kind for Permission {
    fn name(&self) -> &'static str {
        "permission"
    }

    fn manner(&self) -> Manner {
        Manner::Consent
    }

    fn check(&self, check: &mut Check) {
        for (lists, behavior) in self.rules.iter().flat_map(|lists| Behavior::ALL.map(|behavior| (lists, behavior))) {
            check.each(lists.of(behavior), &Pointer::root().key("rules").key(behavior.name()), |check, rule, at| {
                Rule::parse(rule).err().into_iter().for_each(|fault| check.refuse(at, fault));
            });
        }
        let is_absolute = |cwd: &str| cwd.starts_with(['/', '\\']) || cwd.get(1..2) == Some(":");
        if self.cwd.as_deref().is_some_and(|cwd| !is_absolute(cwd)) {
            check.refuse(
                &Pointer::root().key("cwd"),
                "must be an absolute path; leave it out for the command's own folder",
            );
        }
    }

    fn lower(&self, words: &Words) -> Screen {
        let case = self.case.as_deref().cloned().unwrap_or_default();
        let is_plan = matches!(case.subject, Subject::Plan(_));
        let when = |field: &str, label: Option<&str>| {
            Some(Reaction { field: field.to_owned(), label: label.map(str::to_owned) })
        };
        let (allow, deny) = if is_plan { (words.approve_plan, words.keep_planning) } else { (words.allow, words.deny) };
        let answers = |id: &str, label: &str, letter: char| Button {
            letter: Some(letter),
            sends: Sends::Anything,
            ..Button::new(id, label, Variant::Outline)
        };
        let mut buttons = vec![
            Button {
                letter: Some('y'),
                when_typed: when(EDITED, Some(words.allow_with_edits)),
                ..Button::primary(ALLOW, allow)
            },
            Button {
                when_typed: when(FEEDBACK, Some(if is_plan { words.send_back } else { words.deny_with_feedback })),
                ..answers(DENY, deny, 'n')
            },
        ];
        // The rule on show is for the call as it came, so it does not go with an edit.
        buttons.extend(
            case.grant
                .as_ref()
                .map(|_| Button { when_typed: when(EDITED, None), ..answers(ALWAYS_ALLOW, words.always_allow, 'a') }),
        );
        let feedback = TextInput::new(FEEDBACK, words.feedback);
        Screen {
            title: if is_plan {
                words.title_plan.to_owned()
            } else {
                fill(words.title_permission, tool_name(&self.tool))
            },
            message: self.reason.clone(),
            emblem: Some(Emblem::Gate),
            nodes: self.preview(&case, words),
            pinned: [Node::Feedback(feedback)].into_iter().chain(case.grant.map(Node::Grant)).collect(),
            buttons,
            arrows_choose: true,
            width: if matches!(case.subject, Subject::Files(_) | Subject::Plan(_)) { screen::WIDE } else { WIDTH },
            ..Screen::default()
        }
    }

    fn shape(&self, button: &Button, fields: Option<Map<String, Value>>) -> (String, Value) {
        let fields = fields.unwrap_or_default();
        let mut decision = Decision {
            allowed: button.id != DENY,
            decided_by: Decider::Person,
            input: None,
            message: None,
            rules: Vec::new(),
        };
        match button.id.as_str() {
            ALLOW => decision.input = self.edited_input(&fields),
            ALWAYS_ALLOW => {
                let chosen = self.case.as_ref().and_then(|case| case.grant.as_ref()?.chosen(fields.get(Grant::FIELD)));
                decision.rules = chosen.map(|(offer, _)| offer.rules.clone()).unwrap_or_default();
            }
            _ => {
                decision.message = fields
                    .get(FEEDBACK)
                    .and_then(Value::as_str)
                    .map(|text| text.trim().to_owned())
                    .filter(|text| !text.is_empty())
            }
        }
        (button.id.clone(), json!(decision))
    }
}
