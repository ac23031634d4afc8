//! The frame around every dialog: its head, its scrolling body and its buttons.

mod buttons;
mod dropped_files;
mod enlarged;
mod focus;
mod head;
mod input;
mod note;
mod notices;
mod row;
mod scrolling;
mod size;
mod warnings;

use leptos::html::Div;
use leptos::prelude::*;
use shared::answering::Appearance;
use shared::screen::Manner;

pub use self::buttons::copy_button;
use self::enlarged::Enlarged;
pub use self::head::whose;
pub use self::input::{Arrival, Presence};
pub use self::row::Row;
use self::size::Size;
use crate::state::{Controls, DialogState};
use crate::{dom, nodes};

pub struct FrameOptions {
    pub presence: Presence,
    /// Takes away the notice of a dialog that has ended by itself.
    pub on_dismiss: Callback<()>,
    /// Gets the height at which nothing would scroll.
    pub on_height: Option<Callback<u32>>,
    /// Gets the appearance at the start, and at each change.
    pub on_appearance: Option<fn(&Appearance)>,
    /// Gets the size of a picture that opens large, and None as it closes.
    pub on_enlarged: Option<Callback<Option<(u32, u32)>>>,
    /// Small buttons at the end of its first line.
    pub tools: Option<AnyView>,
    /// How a past dialog ended, in place of its buttons.
    pub outcome: Option<AnyView>,
    /// It is a row of the strip.
    pub row: Option<Row>,
}

impl FrameOptions {
    pub fn in_browser() -> Self {
        Self {
            presence: Presence {
                on_screen: true.into(),
                alone: true.into(),
                arrival: Arrival::Chosen,
                shortest_notice: 2_000,
                is_followed: false.into(),
            },
            on_dismiss: Callback::new(|()| {}),
            on_height: None,
            on_appearance: None,
            on_enlarged: None,
            tools: None,
            outcome: None,
            row: None,
        }
    }
}

pub fn frame(dialog: DialogState, options: FrameOptions) -> AnyView {
    let controls = Controls::new(dialog, options.on_dismiss);
    provide_context(dialog);
    provide_context(controls);

    if !dialog.is_past() {
        // In this order, so that a pasted file is not also taken for text.
        dropped_files::listen(controls, options.presence.alone);
        input::listen(controls, options.presence);
    }
    if let Some(on_appearance) = options.on_appearance {
        dom::effect(move || on_appearance(&controls.appearance.read()));
    }
    let body_element = NodeRef::<Div>::new();
    let size = Size::follow(controls, body_element, options.on_height);
    focus::manage(controls, options.presence.alone);

    let enlarged = Enlarged::new(controls, options.on_enlarged);
    let title_id = dom::unique_id();
    let screen = dialog.screen.get_untracked();
    let parts = match options.row {
        Some(row) => {
            let rest = move || {
                row.is_open.get().then(|| untrack(|| (body(controls, body_element, size), foot(controls, None))))
            };
            (row::summary(controls, row, title_id.clone()), dom::live(rest)).into_any()
        }
        None => {
            let head = head::head(dialog, title_id.clone(), options.tools);
            (head, warnings::warnings(dialog), body(controls, body_element, size), foot(controls, options.outcome))
                .into_any()
        }
    };
    view! {
        <section
            class="frame"
            node_ref=controls.root
            role=if screen.manner == Manner::Consent { "alertdialog" } else { "dialog" }
            aria-labelledby=title_id
            lang=screen.language.tag()
            tabindex="-1"
            style=move || format!("--width: {}px", dialog.screen.read().width)
            data-id=dialog.id.get_value().to_string()
            data-manner=manner_name(screen.manner)
            data-fills=move || dialog.screen.read().fills()
            data-armed=move || controls.appearance.read().takes_keys
            data-clickable=move || controls.appearance.read().takes_clicks
            data-saved=move || dialog.is_saved()
            data-above=move || size.overflow.get().above
            data-below=move || size.overflow.get().below
            on:click=move |click| enlarged.on_click(click)
        >
            {parts}
            {enlarged.view()}
        </section>
    }
    .into_any()
}

fn body(controls: Controls, element: NodeRef<Div>, size: Size) -> impl IntoView {
    let dialog = controls.dialog;
    let on_scroll = move |_| {
        size.measure();
        controls.scrolled.notify();
    };
    let widgets = Memo::new(move |_| dialog.screen.read().widgets.clone());
    let tab_index = move || if size.overflow.get().scrolls() { "0" } else { "-1" };
    // Not by a variable of the stylesheet's, a change of which has all that is inside styled again.
    let style = move || format!("min-height: min({}px, 18vh)", size.content.get().min(72));
    view! {
        <div class="body" style=style node_ref=element tabindex=tab_index on:scroll=on_scroll>
            <div class="content">{head::preamble(dialog)} {nodes::list(widgets.into())}</div>
        </div>
    }
}

fn foot(controls: Controls, outcome: Option<AnyView>) -> impl IntoView {
    let dialog = controls.dialog;
    let screen = dialog.screen.get_untracked();
    let pinned = nodes::list(screen.pinned.clone().into());
    let note = screen.takes_note.then(|| note::note(dialog));
    let ending = outcome
        .unwrap_or_else(|| (notices::notices(dialog), buttons::buttons(controls), buttons::hint(controls)).into_any());
    view! { <div class="entries">{pinned} {note}</div><footer class="foot">{ending}</footer> }
}

fn manner_name(manner: Manner) -> &'static str {
    match manner {
        Manner::Question => "question",
        Manner::Consent => "consent",
        Manner::Status => "status",
        Manner::Toast => "toast",
        Manner::Live => "live",
    }
}
