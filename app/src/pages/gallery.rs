//! Every example on one page, with no host: the place to work on the look, under `trunk serve`.

use leptos::prelude::*;
use shared::answer::{Answer, Reason};
use shared::dialog::{Press, PressError, Request};
use shared::draft::Secrets;
use shared::examples::EXAMPLES;
use shared::protocol::Theme;
use shared::protocol::page::{PressResult, SaveResult, ShownDialog, ToHost};
use shared::words::Language;
use shared::{intake, pattern, prepare};

use crate::dom::look::Look;
use crate::frame::{FrameOptions, frame};
use crate::state::{DialogState, Sender};

pub fn page() -> AnyView {
    // By `For`, which gives each example an owner, and so a context, of its own.
    let examples = move || EXAMPLES.to_vec();
    view! {
        <main class="gallery">
            <header class="brand">
                <h1>"Gallery"</h1>
                {theme_button("Light", Theme::Light)}
                {theme_button("Dark", Theme::Dark)}
                <a class="quiet" href="/inbox">"Real dialogs"</a>
            </header>
            <For each=examples key=|(name, _)| *name children=|(name, json)| example(name, json) />
        </main>
    }
    .into_any()
}

fn theme_button(label: &'static str, theme: Theme) -> impl IntoView {
    let look = Look::current();
    view! { <button class="quiet" on:click=move |_| look.theme.set(theme)>{label}</button> }
}

fn example(name: &'static str, json: &str) -> AnyView {
    let request = match intake::request(json.as_bytes()) {
        Ok(intake) => intake.request,
        Err(error) => return view! { <article><h2>{name}</h2><pre>{error.to_string()}</pre></article> }.into_any(),
    };
    let language = request.language().unwrap_or_default();
    let mut screen = request.screen(language);
    prepare::screen(&mut screen, prepare::Sources::default());
    let style = format!("--width: {}px", screen.width);

    let printed = RwSignal::new(String::new());
    let host = FakeHost { request, language, printed };
    let shown_dialog = StoredValue::new(None);
    let send = Callback::new(move |message| {
        if let Some(dialog) = shown_dialog.get_value() {
            host.receive(dialog, message);
        }
        true
    });
    let dialog = DialogState::new(ShownDialog::unasked(screen.into()), Sender { send, connected: true.into() });
    shown_dialog.set_value(Some(dialog));

    let mut options = FrameOptions::in_browser();
    options.presence.alone = false.into();
    view! {
        <article id=name style=style>
            <h2>{name}</h2>
            <div class="card">{frame(dialog, options)}</div>
            <pre>{printed}</pre>
        </article>
    }
    .into_any()
}

/// Plays the host's part, and prints the answer that a caller would get.
struct FakeHost {
    request: Request,
    language: Language,
    printed: RwSignal<String>,
}

impl FakeHost {
    fn receive(&self, dialog: DialogState, message: ToHost) {
        let answer = match message {
            ToHost::Press { id, button, draft, secrets, .. } => {
                let press = Press { button, draft, ..self.store_secrets(&secrets) };
                self.request.answer(&id, &press, self.language, &pattern::matches)
            }
            ToHost::Cancel { id, draft } => Ok(draft.add_note_to(Answer::cancelled(&id, Reason::User))),
            _ => {
                dialog.on_draft_saved(SaveResult::Saved);
                return;
            }
        };
        match answer {
            Ok(answer) => {
                self.printed.set(serde_json::to_string(&answer).unwrap_or_default());
                // An example stays open, whatever is pressed.
                dialog.on_pressed(if answer.open { PressResult::Taken } else { PressResult::TooLate });
            }
            Err(PressError::Invalid(errors)) => dialog.on_pressed(PressResult::Invalid(errors)),
            Err(PressError::NoSuchButton) => dialog.on_pressed(PressResult::Stale),
        }
    }

    /// A press with a made-up file for each secret that is filled in.
    fn store_secrets(&self, secrets: &Secrets) -> Press {
        let mut press = Press::default();
        for field in self.request.screen(self.language).fields() {
            if secrets.has(field.id()) {
                press.secret_files.insert(field.id().to_owned(), "(a private file)".to_owned());
            }
        }
        press
    }
}
