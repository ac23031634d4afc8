//! Fields that show only after some answer, and a form's pages. What is hidden stays in the document, and so keeps
//! whatever is half typed into it.

use leptos::prelude::*;
use shared::widget::{Layout, LayoutStyle, Widget};

use crate::dom;
use crate::parts::Wording;
use crate::state::DialogState;

pub fn conditional(layout: Memo<Layout>, field: AnyView) -> AnyView {
    let dialog = DialogState::current();
    let is_hidden = move || {
        let layout = layout.read();
        let field = Widget::all(layout.children.iter()).into_iter().find_map(Widget::field);
        field.is_some_and(|field| dialog.course.read().hidden.iter().any(|id| id == field.id()))
    };
    view! { <div class="conditional" hidden=is_hidden>{field}</div> }.into_any()
}

/// The history shows all the pages that had a field.
pub fn page(layout: Memo<Layout>, fields: AnyView) -> AnyView {
    let (dialog, wording) = (DialogState::current(), Wording::current());
    let style = move || match &layout.read().style {
        LayoutStyle::Page { index, title } => (*index, title.clone()),
        _ => Default::default(),
    };
    let place = move || {
        let pages = &dialog.course.read().pages;
        Some((pages.iter().position(|page| *page == style().0)? + 1, pages.len()))
    };
    let is_hidden = move || match dialog.is_past() {
        true => place().is_none(),
        false => dialog.course.read().page != Some(style().0),
    };
    view! {
        <section class="page" hidden=is_hidden>
            <header>
                <h2>{dom::live(move || style().1.map(|title| wording.view(&title)))}</h2>
                <span>{dom::live(move || place().map(|(number, count)| format!("{number} / {count}")))}</span>
            </header>
            {fields}
        </section>
    }
    .into_any()
}
