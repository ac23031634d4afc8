//! The frame around every dialog: its head, its scrolling body and its buttons.

mod buttons;
mod controls;
mod dropped_files;
mod focus;
mod head;
mod keys;
mod note;
mod notices;
mod size;

use leptos::html::Div;
use leptos::prelude::*;
use shared::screen::Manner;

use self::controls::Controls;
pub use self::head::asker_line;
use self::size::Size;
use crate::state::{Actions, DialogState, GuardStatus, InputGuard};
use crate::{dom, nodes};

pub struct FrameOptions {
    /// The guard counts from when this is true.
    pub on_screen: Signal<bool>,
    /// It is the page's one dialog, so it takes the focus, and keys that are aimed at nothing.
    pub alone: bool,
    /// Gets the height at which nothing would scroll.
    pub on_height: Option<Callback<u32>>,
    /// Gets the guard's status at the start, and at each change.
    pub on_guard: Option<fn(GuardStatus)>,
    /// How a past dialog ended, in place of its buttons.
    pub outcome: Option<AnyView>,
}

impl FrameOptions {
    pub fn in_browser() -> Self {
        Self { on_screen: true.into(), alone: true, on_height: None, on_guard: None, outcome: None }
    }
}

pub fn frame(dialog: DialogState, options: FrameOptions) -> AnyView {
    let guard = InputGuard::new(dialog, options.on_screen);
    let actions = Actions { dialog, guard, root: NodeRef::new() };
    provide_context(dialog);
    provide_context(actions);

    let controls = Controls::new(actions);
    if !dialog.is_past() {
        keys::listen(controls, options.alone);
        dropped_files::listen(actions, options.alone);
    }
    if let Some(on_guard) = options.on_guard {
        dom::effect(move || on_guard(guard.status.get()));
    }
    let body_element = NodeRef::<Div>::new();
    let size = Size::follow(actions, body_element, options.on_height);
    focus::manage(actions, options.alone);

    let title_id = dom::unique_id();
    let screen = dialog.screen.get_untracked();
    view! {
        <section
            class="frame"
            node_ref=actions.root
            role=if screen.manner == Manner::Consent { "alertdialog" } else { "dialog" }
            aria-labelledby=title_id.clone()
            lang=screen.language.tag()
            tabindex="-1"
            style=move || format!("--width: {}px", dialog.screen.read().width)
            data-id=dialog.id.get_value().to_string()
            data-manner=manner_name(screen.manner)
            data-armed=move || guard.status.get().takes_keys
            data-clickable=move || guard.status.get().takes_clicks
            data-saved=move || dialog.is_saved()
            data-above=move || size.overflow.get().above
            data-below=move || size.overflow.get().below
        >
            {head::head(dialog, title_id.clone())}
            {body(dialog, body_element, size)}
            {foot(controls, options.outcome)}
        </section>
    }
    .into_any()
}

fn body(dialog: DialogState, element: NodeRef<Div>, size: Size) -> impl IntoView {
    let widgets = Memo::new(move |_| dialog.screen.read().widgets.clone());
    let tab_index = move || if size.overflow.get().scrolls() { "0" } else { "-1" };
    view! {
        <div class="body" node_ref=element tabindex=tab_index on:scroll=move |_| size.measure()>
            <div class="content">{head::preamble(dialog)} {nodes::list(widgets.into())}</div>
        </div>
    }
}

fn foot(controls: Controls, outcome: Option<AnyView>) -> impl IntoView {
    let dialog = controls.dialog;
    let screen = dialog.screen.get_untracked();
    let pinned = nodes::list(screen.pinned.clone().into());
    let note = screen.takes_note.then(|| note::note(dialog));
    let ending = outcome.unwrap_or_else(|| (notices::notices(dialog), buttons::buttons(controls)).into_any());
    view! { <footer class="foot">{pinned} {note} {ending}</footer> }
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
