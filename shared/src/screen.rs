//! What every dialog type lowers to, and all that the app needs to draw one.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{CANCELLED, FieldError};
use crate::draft::{Draft, trimmed};
use crate::node::{Alert, DataNode, Level};
use crate::reveal::hides_something;
use crate::widget::{Choices, Field, Inputs, Reading, Visual, Widget};
use crate::words::{Language, fill};

/// Widths in CSS pixels.
pub const NARROW: u32 = 480;
pub(crate) const WIDE: u32 = 760;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Screen {
    pub title: String,
    pub message: Option<String>,
    pub emblem: Option<Emblem>,
    /// In a request for consent. They stay in view, above the widgets.
    pub warnings: Vec<Alert>,
    pub widgets: Vec<Widget>,
    /// Widgets that stay in view, above the buttons.
    pub pinned: Vec<Widget>,
    /// From left to right. The main one is the last.
    pub buttons: Vec<Button>,
    pub manner: Manner,
    pub width: u32,
    pub language: Language,
    /// Enter alone presses the primary button. Only where that button can do no harm.
    pub enter_presses: bool,
    /// Arrows move among the buttons, from the main one, and Enter presses the one that they are on.
    pub arrows_choose: bool,
    /// The person may add a note and attachments.
    pub takes_note: bool,
    /// Its last widget is under review.
    pub reviews: bool,
    /// It asks for consent, and a cell behind one of its tables or charts has hidden characters.
    pub data_hides_something: bool,
}

/// How a screen treats the person's attention.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Manner {
    /// It may take the focus.
    #[default]
    Question,
    /// A question whose answer permits something. It takes no focus, goes first, and hides nothing.
    Consent,
    /// Only reports. It is a row of the strip, which takes no focus.
    Status,
    /// Our own notification, in a corner.
    Toast,
    /// An agent's own page. It has a window of its own, and takes no focus.
    Live,
}

impl Manner {
    /// Whether a person is being waited for.
    pub fn asks(self) -> bool {
        matches!(self, Self::Question | Self::Consent)
    }
}

/// The sign beside a title.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Emblem {
    Risk(Severity),
    Notice(Level),
    Waiting,
    Permission,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Low,
    #[default]
    Medium,
    High,
    Critical,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Variant {
    #[default]
    Default,
    Destructive,
    Outline,
    Secondary,
    Ghost,
}

/// What a button does with the fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sends {
    Nothing,
    /// The fields as they are, with their errors.
    Anything,
    /// The fields, and only when all are valid.
    Valid,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Button {
    pub id: String,
    pub label: String,
    pub variant: Variant,
    pub sends: Sends,
    pub closes: bool,
    /// Ctrl+Enter presses it.
    pub primary: bool,
    /// It says yes to a request for consent.
    pub consents: bool,
    /// The ids of the fields that it cannot carry.
    pub omits: Vec<String>,
    pub letter: Option<char>,
    /// It takes a second step.
    pub deliberate: bool,
    pub when_typed: Option<Reaction>,
}

/// What becomes of a button once a field has been changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reaction {
    pub field_id: String,
    /// None: it cannot be pressed.
    pub label: Option<String>,
}

impl Button {
    pub(crate) fn new(id: &str, label: &str, variant: Variant) -> Self {
        Self {
            id: id.to_owned(),
            label: label.to_owned(),
            variant,
            sends: Sends::Nothing,
            closes: true,
            primary: false,
            consents: false,
            omits: Vec::new(),
            letter: None,
            deliberate: false,
            when_typed: None,
        }
    }

    pub(crate) fn primary(id: &str, label: &str) -> Self {
        Self { primary: true, sends: Sends::Valid, ..Self::new(id, label, Variant::Default) }
    }

    /// The main button of a request for consent.
    pub(crate) fn consent(id: &str, label: &str) -> Self {
        Self { consents: true, letter: Some('y'), ..Self::primary(id, label) }
    }

    /// It carries the person's reasons, valid or not.
    pub(crate) fn refusal(id: &str, label: &str) -> Self {
        Self { letter: Some('n'), sends: Sends::Anything, ..Self::new(id, label, Variant::Outline) }
    }

    pub(crate) fn cancel(label: &str) -> Self {
        Self::new(CANCELLED, label, Variant::Outline)
    }

    /// Whether it says yes to an agent that can be told nothing along with that.
    pub fn is_bare_consent(&self) -> bool {
        self.consents && self.omits.iter().any(|id| id == Field::FEEDBACK_ID)
    }

    pub fn cancels(&self) -> bool {
        self.id == CANCELLED
    }
}

impl Screen {
    /// Every widget, each before its children.
    pub fn all_widgets(&self) -> Vec<&Widget> {
        Widget::all(self.widgets.iter().chain(&self.pinned))
    }

    /// The fields, in the order that they are shown.
    pub fn fields(&self) -> Vec<&Field> {
        self.all_widgets().into_iter().filter_map(Widget::field).collect()
    }

    pub fn field(&self, id: &str) -> Option<&Field> {
        self.fields().into_iter().find(|field| field.id() == id)
    }

    /// A `confirm`'s options.
    pub fn choices(&self) -> Option<&Choices> {
        if let Field::Choices(choices) = self.field(Field::CHOICES_ID)? { Some(choices) } else { None }
    }

    /// The pictures or the page that it reviews.
    pub fn visual(&self) -> Option<&Visual> {
        if let Widget::Visual(visual) = self.widgets.last()? { Some(visual) } else { None }
    }

    /// Whether it takes all the height that it is given.
    pub fn fills(&self) -> bool {
        self.visual().is_some() || matches!(&self.widgets[..], [Widget::Rows(rows)] if rows.is_long())
    }

    pub fn button(&self, id: &str) -> Option<&Button> {
        self.buttons.iter().find(|button| button.id == id)
    }

    /// The tables and charts of a screen that has not been prepared. A page names one by its place here: its slot.
    pub fn data_nodes(&self) -> Vec<DataNode> {
        let data_node = |widget: &Widget| match widget {
            Widget::Table(table) => Some(DataNode::Table(table.clone())),
            Widget::Chart(chart) => Some(DataNode::Chart(chart.clone())),
            _ => None,
        };
        self.all_widgets().into_iter().filter_map(data_node).collect()
    }

    /// What is wrong with the fields that are not hidden.
    pub fn errors(&self, inputs: Inputs<'_>) -> Vec<FieldError> {
        let error_of = |field: &Field| {
            let Reading { value, error } = field.read(inputs);
            let text = trimmed(field.shown(inputs.draft).text()).filter(|_| value.is_null());
            Some(FieldError { field_id: field.id().to_owned(), message: error?, text })
        };
        let hidden = self.hidden_fields(inputs.draft);
        self.fields().into_iter().filter(|field| !hidden.contains(field.id())).filter_map(error_of).collect()
    }

    /// What a button says, with this draft. None if it cannot be pressed.
    pub fn label_of(&self, button: &Button, draft: &Draft) -> Option<String> {
        let words = self.language.words();
        let sends_note = || {
            let cleared = button.letter.and_then(|letter| self.without_first_try(letter, draft));
            cleared.as_ref().unwrap_or(draft).has_note()
        };
        match &button.when_typed {
            Some(reaction) if self.field(&reaction.field_id).is_some_and(|field| field.is_changed(draft)) => {
                reaction.label.clone()
            }
            _ if button.primary && self.next_page(draft).is_some() => Some(words.next_page.to_owned()),
            // Such a yes has an exit code of its own.
            _ if !button.consents => Some(button.label.clone()),
            _ if !draft.unticked.is_empty() => Some(fill(words.yes_in_part, &button.label)),
            _ if draft.has_comments() => Some(fill(words.yes_with_comments, &button.label)),
            _ if sends_note() => Some(fill(words.yes_with_note, &button.label)),
            _ => Some(button.label.clone()),
        }
    }

    /// Whether any of its text holds something that a person who approves it could not see unmarked.
    pub fn hides_something(&self) -> bool {
        let labels = self.buttons.iter().map(|button| &button.label);
        let warnings = self.warnings.iter().map(|warning| &warning.value);
        let mut texts = [&self.title].into_iter().chain(&self.message).chain(warnings).chain(labels);
        self.data_hides_something
            || texts.any(|text| hides_something(text))
            || self.all_widgets().into_iter().any(Widget::hides_something)
    }

    /// Takes the warnings out from among the widgets, which scroll. The gravest go first.
    pub(crate) fn pin_warnings(&mut self) {
        for widget in std::mem::take(&mut self.widgets) {
            match widget {
                Widget::Alert(alert) if matches!(alert.level, Level::Warning | Level::Error) => {
                    self.warnings.push(alert)
                }
                other => self.widgets.push(other),
            }
        }
        self.warnings.sort_by_key(|warning| warning.level != Level::Error);
    }

    /// Moves the main button to the right: the primary one, unless that is plain and another is filled.
    pub(crate) fn put_main_button_last(&mut self) {
        let is_filled = |button: &Button| matches!(button.variant, Variant::Default | Variant::Destructive);
        let rank = |button: &Button| (!is_filled(button), !button.primary, button.variant != Variant::Default);
        if let Some(main) = (0..self.buttons.len()).min_by_key(|index| rank(&self.buttons[*index])) {
            self.buttons[main..].rotate_left(1);
        }
    }

    /// The tables whose rows can be picked, as they are asked for or as the page gets them.
    fn pickable_tables(&self) -> Vec<&Widget> {
        let is_pickable = |widget: &&Widget| {
            matches!(widget, Widget::Rows(_)) || matches!(widget, Widget::Table(table) if table.is_pickable())
        };
        self.all_widgets().into_iter().filter(is_pickable).collect()
    }

    fn fields_with_options(&self) -> Vec<&Field> {
        self.fields().into_iter().filter(|field| !field.options().is_empty()).collect()
    }

    /// Drops a pick whose option or row reads differently in `next`: it is no longer what the person chose.
    pub fn forget_stale_picks(&self, next: &Self, draft: &mut Draft) {
        let tables = self.pickable_tables();
        // The page has only the first of many rows, and cannot tell whether the others are the same.
        let is_partial = |table: &&Widget| matches!(table, Widget::Rows(rows) if rows.rows.len() < rows.total);
        if tables != next.pickable_tables() || tables.iter().any(is_partial) {
            draft.pointing = None;
        }
        if let (Some(before), Some(picked)) = (self.choices(), &mut draft.picked) {
            let offered = next.choices().map_or(&[][..], |choices| &choices.options);
            picked.retain(|id| before.options.iter().any(|option| option.id == *id && offered.contains(option)));
        }
    }

    /// Whether both put the same question, with the same options, rows and buttons, so that an answer to one fits the
    /// other. Where there is nothing to pick, a message may tell of progress, and change as often as it likes.
    pub fn offers_the_same(&self, other: &Self) -> bool {
        (self.title == other.title || !self.manner.asks())
            && (self.message == other.message || self.choices().is_none())
            && self.buttons == other.buttons
            && self.fields_with_options() == other.fields_with_options()
            && self.pickable_tables() == other.pickable_tables()
    }
}
