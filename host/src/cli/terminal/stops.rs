//! What can have the focus in a dialog, in the order of Tab.

use shared::answering::{Focus, Step, Target};
use shared::screen::Manner;
use shared::widget::{Field, Widget};

use super::dialog::Dialog;

#[derive(Clone, Debug, PartialEq)]
pub enum Stop {
    Body,
    /// By its id. For a `confirm`'s options, this is their search box.
    Field(String),
    /// A `confirm`'s option, by its index.
    Option(usize),
    /// What Always allow covers, and for how long.
    Breadth,
    Life,
    Note,
    Button(Target),
}

impl Stop {
    pub fn of_field(id: &str) -> Self {
        Self::Field(id.to_owned())
    }

    pub fn focus(&self, dialog: &Dialog) -> Focus {
        match self {
            Self::Body => Focus::Body,
            Self::Option(index) => Focus::Option(*index),
            Self::Breadth | Self::Life => Focus::Control,
            Self::Note => Focus::Note,
            Self::Button(target) => Focus::Button(target.clone()),
            Self::Field(id) => dialog.shown.screen.field(id).map_or(Focus::Body, focus_of),
        }
    }

    /// Where a dialog begins. Options and prompts are answered by keys that a field would swallow.
    pub fn first(dialog: &Dialog) -> Self {
        let screen = &dialog.shown.screen;
        match screen.choices() {
            Some(choices) if choices.is_long() => Self::of_field(Field::CHOICES_ID),
            None if screen.manner != Manner::Consent => of_fields(dialog).into_iter().next().unwrap_or(Self::Body),
            Some(_) | None => Self::Body,
        }
    }

    pub fn all(dialog: &Dialog, step: &Step) -> Vec<Self> {
        let mut stops = Vec::from_iter(Some(Self::first(dialog)).filter(|first| *first == Self::Body));
        stops.extend(of_fields(dialog));
        if dialog.shown.screen.pinned.iter().any(|widget| matches!(widget, Widget::Grant(_))) {
            stops.extend([Self::Breadth, Self::Life]);
        }
        stops.extend(dialog.shown.screen.takes_note.then_some(Self::Note));
        stops.extend(targets(dialog, step).into_iter().map(Self::Button));
        stops
    }
}

fn focus_of(field: &Field) -> Focus {
    match field {
        Field::Text(_)
        | Field::Number(_)
        | Field::Slider(_)
        | Field::Date(_)
        | Field::Secret(_)
        | Field::Other { .. } => Focus::Line,
        Field::Textarea(_) | Field::Editor(_) => Focus::Area,
        Field::Select(_) | Field::Radio(_) | Field::MultiSelect(_) | Field::Checkbox(_) | Field::File(_) => {
            Focus::Control
        }
        Field::Choices(_) => Focus::Finder,
        Field::Feedback(_) => Focus::Feedback,
    }
}

fn of_fields(dialog: &Dialog) -> Vec<Stop> {
    let (screen, draft) = (&dialog.shown.screen, &dialog.shown.draft);
    let (hidden, page) = (screen.hidden_fields(draft), screen.page(draft));
    let is_in_view = |field: &&Field| {
        !hidden.contains(field.id())
            && (page.is_none() || screen.page_of(field.id()).is_none_or(|its| Some(its) == page))
    };
    let stop = |field: &Field| match field {
        // From the body, the arrows and the digits reach each of them.
        Field::Choices(choices) if !choices.is_long() => None,
        Field::Editor(_) if draft.edited.is_none() => None,
        _ => Some(Stop::of_field(field.id())),
    };
    screen.fields().into_iter().filter(is_in_view).filter_map(stop).collect()
}

/// The buttons that are on screen, from left to right.
pub fn targets(dialog: &Dialog, step: &Step) -> Vec<Target> {
    let (screen, draft) = (&dialog.shown.screen, &dialog.shown.draft);
    match step {
        Step::Discard => vec![Target::Back, Target::Discard],
        Step::Deliberate(id) => vec![Target::Button(id.clone()), Target::Back],
        Step::Closing => vec![Target::Back],
        Step::Ended => vec![Target::Dismiss],
        Step::Buttons => {
            let mut targets: Vec<Target> = screen.buttons.iter().map(|it| Target::Button(it.id.clone())).collect();
            if screen.previous_page(draft).is_some() {
                targets.insert(targets.len().saturating_sub(1), Target::PreviousPage);
            }
            if screen.takes_messages() && draft.has_note() {
                targets.insert(0, Target::Send);
            }
            targets
        }
    }
}
