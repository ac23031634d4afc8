//! A field's options, with the preview of one of them beside the list.

use leptos::prelude::*;
use shared::node::Choice;
use shared::widget::{Layout, LayoutStyle, Widget};

use crate::dom;
use crate::parts::Wording;
use crate::state::DialogState;

/// The layout's first child holds the field. Each of the others is the preview of one of its options.
pub fn previews(layout: Memo<Layout>, list: fn(Signal<Vec<Widget>>) -> AnyView) -> AnyView {
    let (dialog, wording) = (DialogState::current(), Wording::current());
    let child = move |index: usize| Signal::derive(move || Vec::from_iter(layout.read().children.get(index).cloned()));
    let previewed = Memo::new(move |_| match &layout.read().style {
        LayoutStyle::Previews { field_id, options } => (field_id.clone(), options.clone()),
        _ => Default::default(),
    });
    let pointed_at = RwSignal::new(None::<String>);
    let point = move |event: web_sys::Event| {
        if let Some(option) = dom::closest(&event_target(&event), "[data-option]") {
            pointed_at.set(option.get_attribute("data-option"));
        }
    };
    let shown = Memo::new(move |_| {
        let (field_id, options) = previewed.get();
        let entry = dialog.screen.read().field(&field_id).map(|field| dialog.entry(field))?;
        let picked = entry.options().last().map_or(entry.text(), String::as_str).to_owned();
        let first = options.into_iter().next().map(|option| option.id);
        pointed_at.get().or(Some(picked).filter(|id| !id.is_empty())).or(first)
    });
    // They lie over one another, so that nothing moves as the pointer does.
    let pane = move |(index, Choice { id, label, .. }): (usize, Choice)| {
        view! {
            <figure data-shown=move || shown.read().as_ref() == Some(&id)>
                <figcaption>{wording.view(&label)}</figcaption>
                {list(child(index + 1))}
            </figure>
        }
    };
    view! {
        <div class="previews" on:mouseleave=move |_| pointed_at.set(None)>
            <div on:mouseover=move |event| point(event.into()) on:focusin=move |event| point(event.into())>
                {list(child(0))}
            </div>
            <div class="panes">{dom::live(move || previewed.get().1.into_iter().enumerate().map(pane).collect_view())}</div>
        </div>
    }
    .into_any()
}
