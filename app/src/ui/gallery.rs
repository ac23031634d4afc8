//! Every example on one page, with no host: the place to work on the look, under `trunk serve`.

use leptos::prelude::*;
use shared::answer::{Answer, Reason};
use shared::examples::EXAMPLES;
use shared::protocol::Theme;
use shared::protocol::page::{ToHost, Verdict, View};
use shared::{intake, prepare};

use super::frame::{self, Setting};
use super::look::Look;
use super::sheet::{Outlet, Sheet};

pub fn page() -> AnyView {
    let theme = expect_context::<Look>().theme;
    let switch = move |label: &'static str, to: Theme| view! { <button class="quiet" on:click=move |_| theme.set(to)>{label}</button> };
    let examples = move || EXAMPLES.to_vec();
    view! {
        <main class="gallery">
            <header class="brand">
                <h1>"Gallery"</h1>
                {switch("Light", Theme::Light)}
                {switch("Dark", Theme::Dark)}
                <a class="quiet" href="/inbox">"Real dialogs"</a>
            </header>
            <For each=examples key=|(name, _)| *name children=|(name, json)| example(name, json) />
        </main>
    }
    .into_any()
}

fn example(name: &'static str, json: &str) -> AnyView {
    let request = match intake::request(json.as_bytes()) {
        Ok(intake) => intake.request,
        Err(refusal) => return view! { <article><h2>{name}</h2><pre>{refusal.to_string()}</pre></article> }.into_any(),
    };
    let language = request.language().unwrap_or_default();
    let mut screen = request.screen(language);
    prepare::screen(&mut screen, prepare::Effort::Thorough, &prepare::inline_data);

    // It plays the host's part, and prints the answer that a caller would get.
    let (own, printed) = (StoredValue::new(None::<Sheet>), RwSignal::new(String::new()));
    let send = Callback::new(move |message| {
        let Some(sheet) = own.get_value() else { return false };
        let answer = match message {
            ToHost::Press { id, button, entries, .. } => request.answer(&id, &button, &entries, language).ok(),
            ToHost::Cancel { id } => Some(Answer::cancelled(&id, Reason::User)),
            _ => {
                sheet.draft_saved(None);
                return true;
            }
        };
        printed.set(serde_json::to_string(&answer).unwrap_or_default());
        sheet.hear(Verdict::Taken);
        true
    });
    let style = format!("--width: {}px", screen.width);
    let sheet = Sheet::new(View::unasked(screen), Outlet { send, connected: true.into() });
    own.set_value(Some(sheet));
    let frame = frame::frame(sheet, Setting { shown: true.into(), alone: false, on_height: None, epilogue: None });
    view! { <article id=name style=style><h2>{name}</h2><div class="card">{frame}</div><pre>{printed}</pre></article> }
        .into_any()
}
