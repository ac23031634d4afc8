//! Work in progress, as much of it as fits in a row.

use crate::node::{Level, StepStatus};
use crate::reveal::one_line;
use crate::screen::{Button, Screen, Variant};
use crate::widget::Widget;

const LINE_CHARACTERS: usize = 160;
/// What callers name a button that stops their work.
const STOPS: [&str; 3] = ["stop", "abort", "cancel"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gist {
    pub percent: Option<f64>,
    /// When the work began, in epoch milliseconds.
    pub since: Option<u64>,
    /// An alert, or else the step that it is at, or else its message.
    pub line: String,
    /// That of the alert. A step that has failed is an error too.
    pub level: Option<Level>,
}

impl Gist {
    pub fn has_failed(&self) -> bool {
        self.level == Some(Level::Error)
    }
}

impl Button {
    pub(crate) fn stops_work(&self) -> bool {
        STOPS.iter().any(|word| self.id.eq_ignore_ascii_case(word) || self.label.eq_ignore_ascii_case(word))
    }
}

impl Screen {
    pub fn gist(&self) -> Gist {
        let (mut bar, mut alert, mut steps) = (None, None, &[][..]);
        for widget in self.all_widgets().into_iter().rev() {
            match widget {
                Widget::Progress(found) => bar = Some(found),
                Widget::Alert(found) => alert = Some(found),
                Widget::Steps(found) => steps = found,
                _ => {}
            }
        }
        let step = |status| steps.iter().find(|step| step.status == status).map(|step| &step.label);
        let completed = steps.iter().filter(|step| step.status == StepStatus::Completed).count();
        let of_steps = (completed > 0 && bar.is_none()).then(|| 100.0 * completed as f64 / steps.len() as f64);
        let line = alert.map(|alert| &alert.value).or(step(StepStatus::Failed)).or(step(StepStatus::Running));
        Gist {
            percent: bar.and_then(|bar| bar.percent).map(|percent| percent.0).or(of_steps),
            since: bar.and_then(|bar| bar.since),
            line: line.or(self.message.as_ref()).map(|line| one_line(line, LINE_CHARACTERS)).unwrap_or_default(),
            level: step(StepStatus::Failed).map(|_| Level::Error).or(alert.map(|alert| alert.level)),
        }
    }

    /// The one that stops the work, or else the only one.
    pub fn row_button(&self) -> Option<&Button> {
        let stops = self.buttons.iter().find(|button| button.stops_work());
        // Any other may do harm, which takes a look at the whole dialog first.
        stops.or(self.buttons.first().filter(|only| self.enter_presses && only.variant != Variant::Destructive))
    }
}
