//! How large a window is, and where it goes. All in logical pixels.

use shared::protocol::window::Spot;

const MARGIN: f64 = 16.0;
/// Each further question sits this far right of the last, and below it.
const CASCADE: f64 = 36.0;
/// An allowance for the system's title bar, whose height is not known before the window shows.
const TITLE_BAR: f64 = 36.0;

/// A corner's x and y, or a width and a height.
pub type Pair = (f64, f64);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// A window that is on screen.
#[derive(Clone, Copy, Debug)]
pub struct Seat {
    pub spot: Spot,
    pub area: Area,
}

/// The content's own size: for a dialog, up to 80% of the screen's height.
pub fn size(spot: Spot, (width, height): (u32, u32), screen: Area) -> Pair {
    let tallest = if matches!(spot, Spot::Live(_)) { screen.height - TITLE_BAR } else { (screen.height * 0.8).floor() };
    // Narrower, and the title bar would have no room to say who wrote a page.
    (f64::from(width).min(screen.width - 2.0 * MARGIN).max(200.0), f64::from(height).min(tallest).max(48.0))
}

/// The upper left corner for a new window.
pub fn position(spot: Spot, (width, height): Pair, screen: Area, others: &[Seat]) -> Pair {
    let right = screen.x + screen.width - width - MARGIN;
    let same_area =
        || others.iter().filter(|other| std::mem::discriminant(&other.spot) == std::mem::discriminant(&spot));
    let is_free = |top: f64, room: f64| {
        same_area().all(|other| top + room <= other.area.y || top >= other.area.y + other.area.height)
    };
    let corner = match spot {
        Spot::Question(number) => {
            let offset = f64::from(number) * CASCADE;
            (
                screen.x + (screen.width - width) / 2.0 + offset,
                screen.y + (screen.height - height - TITLE_BAR) * 0.35 + offset,
            )
        }
        Spot::Status(number) => {
            let room = height + TITLE_BAR;
            let lowest = screen.y + screen.height - room - MARGIN;
            let mut tops = [lowest].into_iter().chain(same_area().map(|other| other.area.y - room - MARGIN / 2.0));
            let offset = f64::from(number % 16) * CASCADE;
            tops.find(|top| *top >= screen.y && is_free(*top, room))
                .map_or((right - offset, lowest - offset), |top| (right, top))
        }
        Spot::Live(number) => {
            let offset = f64::from(number) * CASCADE;
            let beside = same_area().map(|other| other.area.x - width - MARGIN).fold(right - MARGIN, f64::min);
            (if beside >= screen.x { beside } else { right - offset }, screen.y + screen.height * 0.15 + offset)
        }
        Spot::Toast(_) => {
            let highest = screen.y + MARGIN;
            let mut tops =
                [highest].into_iter().chain(same_area().map(|other| other.area.y + other.area.height + MARGIN / 2.0));
            (right, tops.find(|top| is_free(*top, height)).unwrap_or(highest))
        }
    };
    keep_on_screen(corner, (width, height), screen)
}

/// The corner at which a window is this far across the room that it has: (0.5, 0.5) is the middle.
pub fn at_fraction((x, y): Pair, (width, height): Pair, screen: Area) -> Pair {
    let corner = (screen.x + x * (screen.width - width), screen.y + y * (screen.height - height - TITLE_BAR));
    keep_on_screen(corner, (width, height), screen)
}

pub fn keep_on_screen((x, y): Pair, (width, height): Pair, screen: Area) -> Pair {
    let x = x.min(screen.x + screen.width - width).max(screen.x);
    let y = y.min(screen.y + screen.height - height - TITLE_BAR).max(screen.y);
    (x.round(), y.round())
}

/// The room that a window takes, with its title bar.
pub fn seat(spot: Spot, (x, y): Pair, (width, height): Pair) -> Seat {
    let bar = if matches!(spot, Spot::Toast(_)) { 0.0 } else { TITLE_BAR };
    Seat { spot, area: Area { x, y, width, height: height + bar } }
}
