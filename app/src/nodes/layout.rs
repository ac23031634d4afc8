//! Rows, columns, grids, sections and groups.

use leptos::prelude::*;
use shared::node::Gap;
use shared::widget::{Layout, LayoutStyle, Widget};

use super::interview;
use super::previews::previews;
use crate::dom;
use crate::parts::Wording;
use crate::parts::disclosure;

/// `list` makes the views of the children.
pub fn layout(layout: Memo<Layout>, list: fn(Signal<Vec<Widget>>) -> AnyView) -> AnyView {
    let wording = Wording::current();
    let children = Memo::new(move |_| layout.read().children.clone());
    let class = match layout.get_untracked().style {
        LayoutStyle::Row(_) => "row",
        LayoutStyle::Column(_) => "column",
        LayoutStyle::Grid { .. } => "grid",
        LayoutStyle::Section { .. } => "section",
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

fn gap_of(style: &LayoutStyle) -> Option<&'static str> {
    match style {
        LayoutStyle::Row(gap) | LayoutStyle::Column(gap) | LayoutStyle::Grid { gap, .. } => Some(match gap {
            Gap::Sm => "sm",
            Gap::Md => "md",
            Gap::Lg => "lg",
        }),
        LayoutStyle::Section { .. }
        | LayoutStyle::Group
        | LayoutStyle::Disclosure { .. }
        | LayoutStyle::When(_)
        | LayoutStyle::Page { .. }
        | LayoutStyle::Previews { .. } => None,
    }
}
