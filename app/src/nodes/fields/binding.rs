//! Ties a control to its field's value, and makes what stands around every control.

use leptos::attr::Attribute;
use leptos::prelude::*;
use shared::draft::Entry;
use shared::widget::Field;

use crate::dom;
use crate::parts::Wording;
use crate::state::DialogState;

#[derive(Clone, Copy)]
pub struct Binding {
    pub dialog: DialogState,
    pub wording: Wording,
    pub field: Memo<Field>,
    pub entry: Memo<Entry>,
    /// The person has typed a number or a date here and gone on, so its error shows before any submit.
    pub was_left: RwSignal<bool>,
    /// Otherwise None until a submit has failed.
    error: Memo<Option<String>>,
    element_id: StoredValue<String>,
}

impl Binding {
    pub fn new(field: Memo<Field>) -> Self {
        let dialog = DialogState::current();
        let was_left = RwSignal::new(false);
        let shows_error = move || dialog.failed_submits.get() > 0 || was_left.get();
        Self {
            was_left,
            dialog,
            wording: Wording::current(),
            field,
            entry: Memo::new(move |_| dialog.entry(&field.read())),
            error: Memo::new(move |_| if shows_error() { dialog.error_of(&field.read()) } else { None }),
            element_id: StoredValue::new(dom::unique_id()),
        }
    }

    pub fn field_id(self) -> String {
        self.field.read_untracked().id().to_owned()
    }

    pub fn element_id(self) -> String {
        self.element_id.get_value()
    }

    /// The id of the element that holds the help and the error.
    pub fn description_id(self) -> String {
        format!("{}-error", self.element_id())
    }

    pub fn text(self) -> String {
        self.entry.read().text().to_owned()
    }

    pub fn enter(self, entry: Entry) {
        self.dialog.enter(&self.field.get_untracked(), entry);
    }

    /// For an `input` or `change` event of a control whose value is text.
    pub fn enter_value_of(self, event: &web_sys::Event) {
        self.enter(Entry::Text(event_target_value(event)));
    }

    pub fn is_required(self) -> bool {
        self.field.read().caption().required
    }

    /// For `aria-invalid`.
    pub fn invalid(self) -> Option<&'static str> {
        self.error.read().is_some().then_some("true")
    }

    pub fn placeholder(self) -> Option<String> {
        let field = self.field.read();
        let built_in = matches!(*field, Field::Other { .. }).then_some(self.dialog.words().other_hint);
        field.placeholder().or(built_in).map(|text| self.wording.plain(text))
    }

    /// What every control has.
    pub fn attributes(self) -> impl Attribute {
        view! {
            <{..}
                id=self.element_id()
                name=self.field_id()
                data-field=true
                disabled=self.dialog.is_past()
                aria-required=move || self.is_required().then_some("true")
                aria-invalid=move || self.invalid()
                aria-describedby=self.description_id()
            />
        }
    }

    pub fn caption(self) -> AnyView {
        let required = self.dialog.words().required;
        let label = move || self.wording.view(self.field.read().caption().label);
        let star = move || {
            self.is_required().then(|| view! { <span class="needed" title=required aria-hidden="true">"*"</span> })
        };
        view! { <span>{dom::live(label)}{dom::live(star)}</span> }.into_any()
    }

    pub fn help_and_error(self) -> AnyView {
        view! {
            <div class="below" id=self.description_id()>
                <p class="hint" data-passing=matches!(*self.field.read_untracked(), Field::Other { .. })>{dom::live(move || self.help())}</p>
                <p class="field-error" role="alert">{dom::live(move || self.error.get())}</p>
            </div>
        }
        .into_any()
    }

    fn help(self) -> Option<AnyView> {
        let field = self.field.read();
        let words = self.dialog.words();
        let goes_as_note = self.dialog.with_draft(|draft| field.is_remark(draft));
        let built_in = matches!(*field, Field::Secret(_))
            .then_some(words.secret_hint)
            .or(goes_as_note.then_some(words.other_as_note));
        field.caption().help.or(built_in).map(|help| self.wording.view(help))
    }

    pub fn labelled(self, control: AnyView) -> AnyView {
        view! {
            <div class="field">
                <label for=self.element_id()>{self.caption()}</label>
                {control}
                {self.help_and_error()}
            </div>
        }
        .into_any()
    }
}
