//! Rows, columns, grids, sections and groups.

use leptos::prelude::*;
use shared::node::Gap;
use shared::screen::Manner;
use shared::widget::{Layout, LayoutStyle, Widget};

use super::interview;
use super::previews::previews;
use crate::dom;
use crate::dom::icon::{self, icon};
use crate::parts::{Wording, disclosure};
use crate::state::DialogState;

/// `list` makes the views of the children.
pub fn layout(layout: Memo<Layout>, list: fn(Signal<Vec<Widget>>) -> AnyView) -> AnyView {
    let wording = Wording::current();
    let children = Memo::new(move |_| layout.read().children.clone());
    let class = match layout.get_untracked().style {
        LayoutStyle::Row(_) => "row",
        LayoutStyle::Column(_) => "column",
        LayoutStyle::Grid { .. } => "grid",
        LayoutStyle::Section { .. } => "section",
        LayoutStyle::Collapsed { .. } => return collapsed(layout, list(children.into())),
        LayoutStyle::Group => "group",
        LayoutStyle::Disclosure { title } => return disclosure(title, list(children.into())),
        LayoutStyle::Previews { .. } => return previews(layout, list),
        LayoutStyle::When(_) => return interview::conditional(layout, list(children.into())),
        LayoutStyle::Page { .. } => return interview::page(layout, list(children.into())),
    };
    let columns = move || match layout.read().style {
        LayoutStyle::Grid { columns, .. } => format!("--columns: {columns}"),
        _ => String::new(),
    };
    let title = move || match &layout.read().style {
        LayoutStyle::Section { title: Some(title) } => Some(view! { <h2 class="title">{wording.view(title)}</h2> }),
        _ => None,
    };
    view! {
        <div class=class data-gap=move || gap_of(&layout.read().style) style=columns>
            {dom::live(title)}
            {list(children.into())}
        </div>
    }
    .into_any()
}

/// It opens by itself for consent, and for a field that has a fault.
fn collapsed(layout: Memo<Layout>, children: AnyView) -> AnyView {
    let (dialog, wording) = (DialogState::current(), Wording::current());
    let title = move || match &layout.read().style {
        LayoutStyle::Collapsed { title: Some(title) } => wording.view(title),
        _ => dialog.words().show_more.into_any(),
    };
    let is_open = RwSignal::new(dialog.manner() == Manner::Consent);
    dom::effect(move || {
        let has_fault = |widget: &Widget| widget.field().is_some_and(|field| dialog.error_of(field).is_some());
        if dialog.failed_submits.get() > 0
            && untrack(|| Widget::all(layout.read().children.iter()).into_iter().any(has_fault))
        {
            is_open.set(true);
        }
    });
    view! {
        <details class="section" open=is_open on:toggle=move |toggle| is_open.set(dom::is(&event_target(&toggle), "[open]"))>
            <summary class="title">{icon(icon::DOWN)}{dom::live(title)}</summary>
            <div class="column" data-gap="md">{children}</div>
        </details>
    }
    .into_any()
}

fn gap_of(style: &LayoutStyle) -> Option<&'static str> {
    match style {
        LayoutStyle::Row(gap) | LayoutStyle::Column(gap) | LayoutStyle::Grid { gap, .. } => Some(match gap {
            Gap::Sm => "sm",
            Gap::Md => "md",
            Gap::Lg => "lg",
        }),
        LayoutStyle::Section { .. }
        | LayoutStyle::Collapsed { .. }
        | LayoutStyle::Group
        | LayoutStyle::Disclosure { .. }
        | LayoutStyle::When(_)
        | LayoutStyle::Page { .. }
        | LayoutStyle::Previews { .. } => None,
    }
}
