//! How far some work has got: a bar, or a list of steps.

use std::time::Duration;

use leptos::prelude::*;
use shared::node::{Step, StepStatus};
use shared::real::Real;
use shared::widget::Progress;
use shared::words::{Words, clock};

use crate::dom;
use crate::dom::icon::{self, Sign, icon};
use crate::parts::Wording;
use crate::state::DialogState;

pub fn bar(progress: Memo<Progress>) -> AnyView {
    let words = DialogState::current().words();
    let percent = move || progress.read().percent.map(|Real(percent)| percent);
    let name = move || progress.get().label.unwrap_or_else(|| words.title_progress.to_owned());
    let width = move || percent().map(|percent| format!("width: {percent}%")).unwrap_or_default();
    view! {
        <div class="progress">
            {label(progress)}
            <div class="track" role="progressbar" aria-label=name aria-valuenow=percent>
                <div class="fill" style=width></div>
            </div>
            {dom::live(move || percent().map(figure))}
        </div>
    }
    .into_any()
}

/// The caller's label, or else how long the work has taken.
fn label(progress: Memo<Progress>) -> AnyView {
    let wording = Wording::current();
    let since = Memo::new(move |_| progress.read().since);
    let now = RwSignal::new(js_sys::Date::now());
    dom::effect(move || {
        if since.get().is_some() {
            dom::every(Duration::from_millis(500), move || now.set(js_sys::Date::now()));
        }
    });
    dom::live(move || {
        let elapsed = since.get().map(|since| clock((now.get() as u64).saturating_sub(since) / 1000));
        progress.get().label.or(elapsed).map(|text| view! { <span class="label">{wording.view(&text)}</span> })
    })
}

/// Rounded down, so that it says 100 only when the work is done.
fn figure(percent: f64) -> impl IntoView {
    let rounded = (percent * 10.0 + 1e-6).floor() / 10.0;
    view! { <span class="figure">{format!("{rounded}%")}</span> }
}

pub fn steps(steps: Memo<Vec<Step>>) -> AnyView {
    let words = DialogState::current().words();
    let wording = Wording::current();
    let rows = move || steps.get().into_iter().map(|step| step_row(step, wording, words)).collect_view();
    view! { <ol class="steps">{dom::live(rows)}</ol> }.into_any()
}

fn step_row(step: Step, wording: Wording, words: &'static Words) -> impl IntoView {
    let (status, sign) = match step.status {
        StepStatus::Pending => ("pending", Sign::new("muted", icon::CIRCLE, words.step_pending)),
        StepStatus::Running => ("running", Sign::new("info", icon::SPINNER, words.step_running)),
        StepStatus::Completed => ("completed", Sign::new("success", icon::SUCCESS, words.step_completed)),
        StepStatus::Failed => ("failed", Sign::new("error", icon::ERROR, words.step_failed)),
    };
    view! {
        <li data-status=status data-tone=sign.tone>
            {icon(sign.icon)}
            <span class="label">{wording.view(&step.label)}</span>
            <span class="state">{sign.word}</span>
        </li>
    }
}
