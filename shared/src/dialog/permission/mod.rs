//! `permission`: may an agent make this tool call?

mod decision;
mod preview;
mod wording;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

pub use decision::{ALLOW, ALWAYS_ALLOW, DENY, Decider, Decision};
pub use preview::{Preview, Risk, Subject};

use super::dialog_type::{DialogType, Submission};
use crate::answer::{Answer, Unsent};
use crate::check::Check;
use crate::draft::{Draft, trimmed};
use crate::node::{Alert, Level, Pair, Pairs, TextInput};
use crate::problem::Pointer;
use crate::rule::{Behavior, Rule, RuleLists};
use crate::screen::{self, Button, Emblem, Manner, Reaction, Screen, Sends, Variant};
use crate::widget::{Document, Field, Layout, LayoutStyle, Widget};
use crate::words::{Words, fill};

const WIDTH: u32 = 620;
/// A text box with more would hang its page.
const EDITABLE_BYTES: usize = 256 * 1024;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("x-unknown-keys" = "refuse"))]
pub struct Permission {
    /// Such as `Bash`, `Edit`, `Write`, `Read`, `WebFetch` or `mcp__server__tool`.
    #[schemars(length(min = 1))]
    pub tool: String,
    /// The tool's arguments.
    pub input: Map<String, Value>,
    /// Why the agent wants the call, shown to the person.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The agent's folder. The commands fill in their own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
    /// What runs the `command` of a `Bash` call, if that is not bash or zsh.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shell: Option<Shell>,
    /// The call would run outside the agent's sandbox, so no rule allows it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unsandboxed: bool,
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
    pub preview: Option<Box<Preview>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Shell {
    PowerShell,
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

impl Permission {
    pub fn new(tool: &str, input: Map<String, Value>) -> Self {
        Self { tool: tool.to_owned(), input, ..Self::default() }
    }

    /// The key and the text that the person may change.
    fn editable(&self) -> Option<(&str, &str)> {
        let key = self.preview.as_ref()?.editable.as_deref()?;
        Some((key, self.input.get(key)?.as_str().filter(|text| text.len() <= EDITABLE_BYTES)?))
    }

    fn edited_input(&self, draft: &Draft) -> Option<Map<String, Value>> {
        let (key, original) = self.editable()?;
        let edited = draft.edited.as_ref().filter(|edited| **edited != with_line_feeds(original))?;
        let edited = if original.contains("\r\n") { edited.replace('\n', "\r\n") } else { edited.clone() };
        let mut input = self.input.clone();
        input.insert(key.to_owned(), edited.into());
        Some(input)
    }

    /// Only the two buttons that say so allow.
    fn decision(&self, button: &Button, draft: &Draft) -> Decision {
        let by = Decider::Person;
        match button.id.as_str() {
            ALLOW => Decision::Allow { by, input: self.edited_input(draft), rules: Vec::new() },
            ALWAYS_ALLOW => {
                let chosen = self.preview.as_ref().and_then(|preview| preview.grant.as_ref()?.chosen(draft.grant));
                Decision::Allow {
                    by,
                    input: None,
                    rules: chosen.map(|(offer, _)| offer.rules.clone()).unwrap_or_default(),
                }
            }
            _ => Decision::Deny { by, message: trimmed(&draft.feedback), rules: Vec::new() },
        }
    }

    fn widgets(&self, preview: &Preview, words: &Words) -> Vec<Widget> {
        let mut widgets: Vec<Widget> = preview.risks.iter().map(|risk| risk.alert(words)).collect();
        if let Some(error) = &preview.rules_error {
            widgets.push(Widget::Alert(Alert { value: fill(words.rules_broken, error), level: Level::Error }));
        }
        match preview.subject.clone() {
            Subject::Other => {}
            Subject::Shell(command) => widgets.push(Widget::Command(command)),
            Subject::Files(files) => widgets.extend(files.into_iter().map(Document::Change).map(Widget::Document)),
            Subject::Fetch(address) => widgets.push(Widget::Address(address)),
            Subject::Plan(plan) => widgets.push(Widget::Document(Document::Markdown(plan))),
        }
        if let Some((_, text)) = self.editable() {
            widgets.push(Widget::Field(Field::Editor(TextInput {
                required: matches!(preview.subject, Subject::Shell(_)),
                default: Some(with_line_feeds(text)),
                ..TextInput::new(Field::EDITOR_ID, words.allow_instead)
            })));
        }
        widgets.extend(self.particulars(preview, words));
        if !preview.asked_by.is_empty() {
            let rules = Pair { key: String::new(), value: preview.asked_by.join("\n") };
            let children = vec![Widget::Evidence(Pairs { items: vec![rules] })];
            widgets.push(Widget::Layout(Layout {
                style: LayoutStyle::Disclosure { title: words.asked_by.to_owned() },
                children,
            }));
        }
        widgets
    }
}

/// A text field turns every kind of line end into a line feed.
fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

fn buttons(preview: &Preview, words: &Words) -> Vec<Button> {
    let (allow, deny, deny_with_feedback) = match preview.subject {
        Subject::Plan(_) => (words.approve_plan, words.keep_planning, words.send_back),
        _ => (words.allow, words.deny, words.deny_with_feedback),
    };
    let reaction = |field_id: &str, label: Option<&str>| {
        Some(Reaction { field_id: field_id.to_owned(), label: label.map(str::to_owned) })
    };
    let omits = if preview.allow_drops_feedback { vec![Field::FEEDBACK_ID.to_owned()] } else { Vec::new() };
    let allow = Button {
        omits,
        when_typed: reaction(Field::EDITOR_ID, Some(words.allow_with_edits)),
        ..Button::consent(ALLOW, allow)
    };
    let always_allow = preview.grant.as_ref().map(|_| Button {
        consents: true,
        letter: Some('a'),
        omits: allow.omits.clone(),
        sends: Sends::Anything,
        // The rule on show is for the call as it came, so it does not go with an edit.
        when_typed: reaction(Field::EDITOR_ID, None),
        ..Button::new(ALWAYS_ALLOW, words.always_allow, Variant::Outline)
    });
    let deny = Button {
        omits: vec![Field::EDITOR_ID.to_owned()],
        when_typed: reaction(Field::FEEDBACK_ID, Some(deny_with_feedback)),
        ..Button::refusal(DENY, deny)
    };
    always_allow.into_iter().chain([deny, allow]).collect()
}

impl DialogType for Permission {
    fn name(&self) -> &'static str {
        "permission"
    }

    fn manner(&self) -> Manner {
        Manner::Consent
    }

    /// It has its feedback field instead, since no agent takes a file with its answer.
    fn takes_note(&self) -> bool {
        false
    }

    fn check(&self, check: &mut Check) {
        if let Some(lists) = &self.rules {
            for behavior in Behavior::ALL {
                let list = Pointer::root().key("rules").key(behavior.name());
                check.each(lists.of(behavior), &list, |check, rule, at| {
                    if let Err(advice) = Rule::parse(rule) {
                        check.refuse(at, advice);
                    }
                });
            }
        }
        let is_absolute = |cwd: &str| cwd.starts_with(['/', '\\']) || cwd.get(1..2) == Some(":");
        if self.cwd.as_deref().is_some_and(|cwd| !is_absolute(cwd)) {
            let advice = "must be an absolute path; leave it out for the command's own folder";
            check.refuse(&Pointer::root().key("cwd"), advice);
        }
    }

    fn lower(&self, content: Vec<Widget>, words: &Words) -> Screen {
        let no_preview = Preview::default();
        let preview = self.preview.as_deref().unwrap_or(&no_preview);
        let feedback = Widget::Field(Field::Feedback(TextInput::new(Field::FEEDBACK_ID, words.feedback)));
        Screen {
            title: self.title(preview, words),
            message: self.reason().map(str::to_owned),
            emblem: Some(Emblem::Permission),
            widgets: self.widgets(preview, words).into_iter().chain(content).collect(),
            pinned: [feedback].into_iter().chain(preview.grant.clone().map(Widget::Grant)).collect(),
            buttons: buttons(preview, words),
            arrows_choose: true,
            width: if matches!(preview.subject, Subject::Files(_) | Subject::Plan(_)) { screen::WIDE } else { WIDTH },
            ..Screen::default()
        }
    }

    fn fill_answer(&self, Submission { button, draft, .. }: Submission<'_>, answer: &mut Answer) {
        answer.data = self.decision(button, draft).into_data();
        answer.note = trimmed(&draft.feedback).filter(|_| button.consents);
    }

    fn fill_unsent(&self, draft: &Draft, _values: Map<String, Value>, unsent: &mut Unsent) {
        unsent.data = self.edited_input(draft).map(|input| json!({"input": input}));
        unsent.note = trimmed(&draft.feedback);
    }
}
