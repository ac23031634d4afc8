//! A dialog's `Answering`, tied to the browser's clock. It decides, and this performs.

use std::time::Duration;

use leptos::html::Section;
use leptos::prelude::*;
use shared::answering::{Action, Answering, Appearance, Event, Millis, Place, ReviewAction, Target};
use shared::draft::Draft;
use shared::widget::Field;
use web_sys::MouseEvent;

use super::dialog::DialogState;
use crate::dom;

/// What takes the focus in a field. Among radio buttons that is the one that is picked, if any is.
pub const FIRST_FIELD: &str = ".body :is([data-field]:not(.field), .control:not(.filter), .option input)\
    :not([hidden] *, details:not([open]) *, .options:has(:checked) [type=radio]:not(:checked))";
pub const FINDER: &str = ".choice-finder";
const NOTE: &str = ".note textarea, .feedback input";

#[derive(Clone, Copy)]
pub struct Controls {
    pub dialog: DialogState,
    /// The element around the whole dialog.
    pub root: NodeRef<Section>,
    /// For the eye and for tests. Each event asks `Answering` itself, which no late timer can mislead.
    pub appearance: RwSignal<Appearance>,
    /// Set by a document under review, for the actions that are its own.
    pub on_review: StoredValue<Option<Callback<ReviewAction>>>,
    /// Fires as the body scrolls.
    pub scrolled: Trigger,
    pub body_height: RwSignal<i32>,
    answering: StoredValue<Answering>,
    stepped: Trigger,
    on_dismiss: Callback<()>,
}

fn now() -> Millis {
    dom::now() as Millis
}

impl Controls {
    /// `on_dismiss` takes away the notice of a dialog that has ended.
    pub fn new(dialog: DialogState, on_dismiss: Callback<()>) -> Self {
        let controls = Self {
            dialog,
            root: NodeRef::new(),
            appearance: RwSignal::default(),
            on_review: StoredValue::new(None),
            answering: StoredValue::default(),
            scrolled: Trigger::new(),
            body_height: RwSignal::new(0),
            stepped: Trigger::new(),
            on_dismiss,
        };
        dom::effect(move || controls.refresh());
        controls
    }

    /// Of the dialog whose frame is around the view that is being made.
    pub fn current() -> Self {
        expect_context()
    }

    /// Returns whether a key is spent.
    pub fn send(self, event: Event) -> bool {
        if self.dialog.is_disposed() || self.answering.is_disposed() || self.dialog.is_past() {
            return false;
        }
        let response =
            untrack(|| self.dialog.with_context(|context| self.answering.write_value().step(event, context, now())));
        self.stepped.notify();
        for action in response.actions {
            untrack(|| self.perform(action));
        }
        response.is_consumed
    }

    pub fn click(self, target: Target, click: &MouseEvent) {
        self.send(Event::Click { target, count: click.detail().unsigned_abs() });
    }

    fn refresh(self) {
        self.stepped.track();
        let now = now();
        let (appearance, next_tick) = self.dialog.with_context(|context| {
            let answering = self.answering.read_value();
            (answering.appearance(context, now), answering.next_tick(context, now))
        });
        dom::set_if_changed(self.appearance, appearance);
        if let Some(at) = next_tick {
            dom::after(at.saturating_sub(now) as f64 + 1.0, move || _ = self.send(Event::Tick));
        }
    }

    fn perform(self, action: Action) {
        let dialog = self.dialog;
        match action {
            Action::Press(id) => dialog.press(id),
            Action::Send => {
                dialog.send_note();
                self.focus_note();
            }
            Action::Search(text) => dialog.search(text),
            Action::Focus(Place::Finder) => _ = self.focus(FINDER),
            Action::Validate => dialog.validate(),
            Action::Cancel => dialog.cancel(),
            Action::Discard => dialog.discard(),
            Action::KeepOpen => dialog.keep_open(),
            Action::Dismiss if dialog.has_ended() => self.on_dismiss.run(()),
            Action::Dismiss => dialog.close_now(),
            Action::Write(text) => dialog.change_draft(|draft| dialog.screen.read().write(&text, draft)),
            Action::ClearNote => dialog.change_draft(Draft::clear_note),
            Action::Pick(picked) => dialog.change_draft(|draft| draft.picked = picked),
            Action::Restore(id, entry) => {
                if let Some(field) = dialog.screen.get().field(&id) {
                    dialog.enter(field, entry);
                }
            }
            Action::Focus(Place::Body) => _ = self.focus(".body"),
            Action::Focus(Place::Note) => self.focus_note(),
            Action::Focus(Place::Option(index)) => _ = self.focus(&format!(".choice[data-index='{index}']")),
            Action::Focus(Place::Other) => _ = self.focus(&format!("[name={}]", Field::OTHER_ID)),
            Action::TurnTo(page) => {
                dialog.failed_submits.set(0);
                dialog.change_draft(|draft| draft.page = page);
                self.focus(".body");
                self.focus_when_drawn(FIRST_FIELD);
            }
            Action::Edit => self.edit(),
            Action::Review(action) => {
                if let Some(on_review) = self.on_review.get_value() {
                    on_review.run(action);
                }
            }
        }
    }

    /// Returns whether the dialog has such an element.
    pub fn focus(self, selector: &str) -> bool {
        self.root.try_get_untracked().flatten().is_some_and(|root| dom::focus(&root, selector))
    }

    /// For an element that the pending effects have yet to draw or to make visible.
    pub fn focus_when_drawn(self, selector: &'static str) {
        set_timeout(move || _ = self.focus(selector), Duration::ZERO);
    }

    /// A text that is set by a script puts the caret at its end, whether before this or after.
    pub fn focus_note(self) {
        if !self.focus(NOTE) {
            self.focus_when_drawn(NOTE);
        }
    }

    pub fn can_edit(self) -> bool {
        self.dialog.screen.read_untracked().field(Field::EDITOR_ID).is_some()
    }

    pub fn is_editing(self) -> bool {
        self.dialog.with_draft(|draft| draft.edited.is_some())
    }

    /// Opens the editor with the text as it came, or if it is open, goes to it.
    pub fn edit(self) {
        let screen = self.dialog.screen.get_untracked();
        let Some(editor) = screen.field(Field::EDITOR_ID) else { return };
        self.dialog.enter(editor, untrack(|| self.dialog.entry(editor)));
        self.focus_when_drawn(".editor textarea");
    }

    pub fn undo_edits(self) {
        self.dialog.change_draft(|draft| draft.edited = None);
    }
}
