//! Between a `Spot` and the elements that the host has written for it.

use shared::protocol::review::Spot;
use web_sys::{Element, MouseEvent};

use crate::dom;
use crate::parts::UNDRAWN;

/// A line of a diff, or a piece of a line of prose.
pub const LINE: &str = "[data-line]";
/// What holds lines that are numbered together.
pub const PANEL: &str = "[data-panel], .markdown";
/// Side by side, the lines on the left.
pub const OLD_COLUMN: &str = ".duplicate, [data-kind=removed]";

pub fn number(line: &Element, is_old: bool) -> Option<usize> {
    dom::number_attribute(line, "data-old").filter(|_| is_old).or_else(|| dom::number_attribute(line, "data-line"))
}

/// What has changed since the last round has no old side.
pub fn is_old(line: &Element) -> bool {
    dom::is(line, OLD_COLUMN) && !dom::is(line, "[data-since] *")
}

pub fn spot_of(element: &Element) -> Spot {
    let panel = dom::closest(element, PANEL).and_then(|panel| dom::number_attribute(&panel, "data-panel"));
    Spot { panel, line: number(element, is_old(element)).unwrap_or(0), is_old: is_old(element) }
}

pub fn panel(root: &Element, spot: Spot) -> Option<Element> {
    dom::find(root, &spot.panel.map_or(".markdown".to_owned(), |panel| format!("[data-panel='{panel}']")))
        .map(Into::into)
}

/// Of prose, its line's last piece.
pub fn exactly(root: &Element, spot: Spot) -> Option<Element> {
    let selector = match spot.line {
        line if spot.is_old => format!("[data-kind=removed][data-line='{line}'], [data-old='{line}']:not(.duplicate)"),
        line => format!("[data-line='{line}']:not({OLD_COLUMN})"),
    };
    dom::all(&panel(root, spot)?, &selector).pop()
}

/// For a line that does not show, as a blank one of Markdown: the one before it, or its file's header.
pub fn nearest(root: &Element, spot: Spot) -> Option<Element> {
    let panel = panel(root, spot)?;
    exactly(root, spot).or_else(|| dom::find(&panel, ".header").map(Into::into)).or_else(|| {
        let lines = dom::all(&panel, LINE);
        lines.iter().rfind(|line| number(line, false) <= Some(spot.line)).or(lines.first()).cloned()
    })
}

/// As `nearest`, but None while the line itself may yet be drawn.
pub fn settled(root: &Element, spot: Spot) -> Option<Element> {
    let is_whole = || spot.line == 0 || panel(root, spot).is_some_and(|panel| dom::find(&panel, UNDRAWN).is_none());
    exactly(root, spot).or_else(|| is_whole().then(|| nearest(root, spot))?)
}

/// In prose, the blank beside a line's text counts as that line.
pub fn under_pointer(target: &Element, pointer: &MouseEvent) -> Option<Element> {
    let is_level = |line: &Element| {
        let area = line.get_bounding_client_rect();
        (area.top() - 3.0..area.bottom() + 3.0).contains(&f64::from(pointer.client_y()))
    };
    let block =
        || dom::closest(target, ":is(.markdown, .source) :is(p, li, ol, ul, tr, pre, summary, h2, h3, h4, h5, h6)");
    dom::closest(target, LINE).or_else(|| dom::all(&block()?, LINE).into_iter().find(is_level))
}
