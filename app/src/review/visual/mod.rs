//! Pictures or a page under review: a stage to point at, and the comments beside it.

mod aim;
mod capture;
mod marks;
mod page;
mod page_keys;
mod page_link;
mod pictures;
mod side;

use leptos::prelude::*;
use shared::widget::Visual;

use self::side::Side;

pub fn visual(visual: Visual) -> AnyView {
    let side = Side::new(&visual);
    let stage = match visual.page {
        Some(address) => page::stage(address, side),
        None => pictures::stage(visual.pictures, side),
    };
    view! { <div class="visual"><div class="scene">{stage}</div>{side.view(visual.round)}</div> }.into_any()
}
