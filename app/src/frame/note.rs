//! The note and the attachments that may go with any answer.

use leptos::html::Textarea;
use leptos::prelude::*;

use crate::dom;
use crate::dom::icon::{self, icon};
use crate::parts::{Chooser, file_list};
use crate::state::files::Destination;
use crate::state::{Controls, DialogState};

/// The name of the note's control. No caller's id starts with `__`.
const NOTE_NAME: &str = "__note";

pub fn is_open(dialog: DialogState) -> bool {
    dialog.with_draft(|draft| draft.note.is_some() || !draft.attachments.is_empty())
}

fn takes_messages(dialog: DialogState) -> bool {
    dialog.screen.read_untracked().takes_messages()
}

fn set_note(dialog: DialogState, text: String) {
    dialog.change_draft(|draft| draft.note = Some(text));
}

/// It stands among the buttons until the note is open.
pub fn open_button(controls: Controls) -> AnyView {
    let dialog = controls.dialog;
    let words = dialog.words();
    let open = move |_| {
        set_note(dialog, String::new());
        controls.focus_note();
    };
    view! {
        <button class="quiet add-note" title=words.add_note hidden=move || is_open(dialog) on:click=open>
            {icon(icon::SPEECH)}
            {if takes_messages(dialog) { words.message } else { words.note }}
        </button>
    }
    .into_any()
}

pub fn note(dialog: DialogState) -> AnyView {
    let shows = Memo::new(move |_| is_open(dialog));
    dom::live(move || shows.get().then(|| untrack(|| open_note(dialog))))
}

fn open_note(dialog: DialogState) -> AnyView {
    let words = dialog.words();
    let element = NodeRef::<Textarea>::new();
    let text = move || dialog.with_draft(|draft| draft.note.clone().unwrap_or_default());
    dom::keep_value(text, move || element.get().map(Into::into));
    let chooser = Chooser { element_id: dom::unique_id(), label: words.attach, accept: None, multiple: true };
    view! {
        <div class="note">
            <textarea
                class="control"
                name=NOTE_NAME
                node_ref=element
                rows="2"
                aria-label=words.note
                placeholder=if takes_messages(dialog) { words.message_hint } else { words.note_hint }
                disabled=dialog.is_past()
                on:input=move |event| set_note(dialog, event_target_value(&event))
            />
            {file_list(dialog, Destination::Attachments, chooser)}
        </div>
    }
    .into_any()
}
