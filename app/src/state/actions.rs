//! What the person can do both by a key, which the frame takes, and by a click, which a widget takes.

use std::time::Duration;

use leptos::html::Section;
use leptos::prelude::*;
use shared::draft::Entry;
use shared::widget::Field;

use super::dialog::DialogState;
use super::input_guard::InputGuard;
use super::toggle::toggle;
use crate::dom;

#[derive(Clone, Copy)]
pub struct Actions {
    pub dialog: DialogState,
    pub guard: InputGuard,
    /// The element around the whole dialog.
    pub root: NodeRef<Section>,
}

impl Actions {
    /// Of the dialog whose frame is around the view that is being made.
    pub fn current() -> Self {
        expect_context()
    }

    /// Returns whether the dialog has such an element.
    pub fn focus(self, selector: &str) -> bool {
        self.root.try_get_untracked().flatten().is_some_and(|root| dom::focus(&root, selector))
    }

    /// For an element that the pending effects have yet to draw or to make visible.
    pub fn focus_when_drawn(self, selector: &'static str) {
        let focus = move || {
            self.focus(selector);
        };
        set_timeout(focus, Duration::ZERO);
    }

    pub fn focus_option(self, index: usize) {
        self.focus(&format!(".choice[data-index='{index}']"));
    }

    /// Picks a `confirm`'s option, or where several are allowed, turns it on or off. One past the last is "Other".
    pub fn pick_option(self, index: usize) {
        let screen = self.dialog.screen.get_untracked();
        let Some(field @ Field::Choices(choices)) = screen.field(Field::CHOICES_ID) else { return };
        if let Some(option) = choices.options.get(index) {
            let mut picked =
                if choices.multiple { untrack(|| self.dialog.entry(field)).options().to_vec() } else { Vec::new() };
            toggle(&mut picked, option.id.clone());
            self.dialog.enter(field, Entry::Options(picked));
            self.focus_option(index);
        } else if choices.allows_other && index == choices.options.len() {
            self.focus(&format!("[name={}]", Field::OTHER_ID));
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
