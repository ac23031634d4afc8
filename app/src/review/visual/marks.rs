//! The pins and boxes on the stage.

use leptos::prelude::*;
use shared::draft::DraftComment;
use shared::mark::Region;
use shared::protocol::preview::Rectangle;

use super::side::Side;
use crate::dom;
use crate::review::boxes::Kind;

/// A mark this near an edge has its number on the inside.
const EDGE: f64 = 24.0;

/// Gives where a comment is on the sheet, unless it is on another.
type Placer = Box<dyn Fn(&DraftComment) -> Option<Rectangle> + Send + Sync>;

/// A pin is in the middle of its pixel.
pub fn rectangle_of(region: Region) -> Rectangle {
    let (x, y) = (f64::from(region.x), f64::from(region.y));
    region.size().map_or([x + 0.5, y + 0.5, 0.0, 0.0], |(width, height)| [x, y, width.into(), height.into()])
}

/// As a share of the sheet, so that it holds at any zoom.
pub fn style([x, y, width, height]: Rectangle, [across, down]: [f64; 2]) -> String {
    let [x, y, width, height] = [x / across, y / down, width / across, height / down].map(|share| share * 100.0);
    format!("left: {x}%; top: {y}%; width: {width}%; height: {height}%")
}

pub fn marks(side: Side, size: Signal<[f64; 2]>, place: Placer) -> AnyView {
    let placed = Memo::new(move |_| {
        let placed =
            |(kind, number, comment): (_, usize, DraftComment)| Some((kind, number, place(&comment)?, comment.id));
        side.marked().into_iter().filter_map(placed).collect::<Vec<_>>()
    });
    let marks = move || {
        let mark = |(kind, number, rectangle, id): (Kind, usize, Rectangle, String)| {
            let is_current = id.clone();
            view! {
                <div
                    class="pointed"
                    data-state=kind.name()
                    data-pin=rectangle[2] == 0.0
                    data-at-left=rectangle[0] < EDGE
                    data-at-top=rectangle[1] < EDGE
                    data-current=move || *side.current.read() == is_current
                    style=style(rectangle, size.get())
                >
                    <button tabindex="-1" on:click=move |_| side.go_to(id.clone())>{number}</button>
                </div>
            }
        };
        placed.get().into_iter().map(mark).collect::<Vec<_>>()
    };
    view! { <div class="marks">{dom::live(marks)}</div> }.into_any()
}
