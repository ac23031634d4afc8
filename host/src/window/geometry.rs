//! How large a window is, and where it goes. All is in logical pixels, and a window's corner is its upper left one.

use std::iter::once;
use std::mem::discriminant;

use shared::protocol::window::Position;
use tao::dpi::{LogicalPosition, LogicalSize};

const MARGIN: f64 = 16.0;
/// The space between stacked windows.
const GAP: f64 = MARGIN / 2.0;
/// How far each further window is shifted from the last, where they overlap.
const CASCADE: f64 = 36.0;
/// An allowance for the system's title bar, whose height is not known before the window shows.
const TITLE_BAR: f64 = 36.0;
/// In a narrower window, the title bar would have no room to say who wrote a page.
const MIN_WIDTH: f64 = 200.0;
const MIN_HEIGHT: f64 = 48.0;
/// The person cannot make a question's window smaller than this, so that its warnings and buttons have room.
pub const SMALLEST_QUESTION: Size = Size::new(460.0, 420.0);

pub type Point = LogicalPosition<f64>;
pub type Size = LogicalSize<f64>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Area {
    /// Stands in for the work area when the system names no monitor.
    pub const FALLBACK_SCREEN: Self = Self { x: 0.0, y: 0.0, width: 1280.0, height: 720.0 };

    pub fn overlaps(self, other: Self) -> bool {
        self.x < other.right() && other.x < self.right() && self.y < other.bottom() && other.y < self.bottom()
    }

    fn right(self) -> f64 {
        self.x + self.width
    }

    fn bottom(self) -> f64 {
        self.y + self.height
    }
}

/// The room that a window takes on screen, with its title bar.
#[derive(Clone, Copy, Debug)]
pub struct Occupied {
    position: Position,
    pub area: Area,
}

impl Occupied {
    pub fn new(position: Position, corner: Point, size: Size) -> Self {
        let title_bar = if has_title_bar(position) { TITLE_BAR } else { 0.0 };
        Self { position, area: Area { x: corner.x, y: corner.y, width: size.width, height: size.height + title_bar } }
    }
}

pub fn has_title_bar(position: Position) -> bool {
    !matches!(position, Position::Toast(_))
}

/// The content's size, as far as the screen has room. A dialog takes up to 80% of the screen's height.
pub fn window_size(position: Position, content: Size, screen: Area) -> Size {
    let max_width = screen.width - 2.0 * MARGIN;
    let max_height =
        if matches!(position, Position::Live(_)) { screen.height - TITLE_BAR } else { (screen.height * 0.8).floor() };
    Size::new(content.width.min(max_width).max(MIN_WIDTH), content.height.min(max_height).max(MIN_HEIGHT))
}

/// Where a new window goes. It makes way only for windows of its own kind.
pub fn first_corner(position: Position, size: Size, screen: Area, others: &[Occupied]) -> Point {
    let same_kind = others.iter().filter(|other| discriminant(&other.position) == discriminant(&position));
    let neighbours: Vec<Area> = same_kind.map(|other| other.area).collect();
    let corner = match position {
        Position::Question(number) => question_corner(number, size, screen),
        Position::Status(number) => status_corner(number, size, screen, &neighbours),
        Position::Toast(_) => toast_corner(size, screen, &neighbours),
        Position::Live(number) => live_corner(number, size, screen, &neighbours),
    };
    keep_on_screen(corner, size, screen)
}

/// Questions cascade from a little above the middle.
fn question_corner(number: u32, size: Size, screen: Area) -> Point {
    let offset = f64::from(number) * CASCADE;
    let x = screen.x + (screen.width - size.width) / 2.0;
    let y = screen.y + (screen.height - size.height - TITLE_BAR) * 0.35;
    Point::new(x + offset, y + offset)
}

/// Status windows stack up from the lower right corner, and cascade once that column is full.
fn status_corner(number: u32, size: Size, screen: Area, neighbours: &[Area]) -> Point {
    let height = size.height + TITLE_BAR;
    let x = screen.right() - size.width - MARGIN;
    let lowest = screen.bottom() - height - MARGIN;
    let above_each = neighbours.iter().map(|neighbour| neighbour.y - height - GAP);
    match once(lowest).chain(above_each).find(|y| *y >= screen.y && is_free(*y, height, neighbours)) {
        Some(y) => Point::new(x, y),
        None => {
            let offset = f64::from(number % 16) * CASCADE;
            Point::new(x - offset, lowest - offset)
        }
    }
}

/// Toasts stack down from the upper right corner.
fn toast_corner(size: Size, screen: Area, neighbours: &[Area]) -> Point {
    let highest = screen.y + MARGIN;
    let below_each = neighbours.iter().map(|neighbour| neighbour.bottom() + GAP);
    let y = once(highest).chain(below_each).find(|y| is_free(*y, size.height, neighbours));
    Point::new(screen.right() - size.width - MARGIN, y.unwrap_or(highest))
}

/// Live windows line up leftwards from the right edge, and cascade once that row is full.
fn live_corner(number: u32, size: Size, screen: Area, neighbours: &[Area]) -> Point {
    let offset = f64::from(number) * CASCADE;
    let leftmost_edge = neighbours.iter().map(|neighbour| neighbour.x).fold(screen.right() - MARGIN, f64::min);
    let beside = leftmost_edge - size.width - MARGIN;
    let x = if beside >= screen.x { beside } else { screen.right() - size.width - MARGIN - offset };
    Point::new(x, screen.y + screen.height * 0.15 + offset)
}

/// Whether no window in a column reaches into the band of this height that starts at `top`.
fn is_free(top: f64, height: f64, column: &[Area]) -> bool {
    column.iter().all(|other| top + height <= other.y || top >= other.bottom())
}

/// The corner at which a window is this far across and down the room that it has: 0.5 and 0.5 is the middle.
pub fn corner_at_fraction(across: f64, down: f64, size: Size, screen: Area) -> Point {
    let x = screen.x + across * (screen.width - size.width);
    let y = screen.y + down * (screen.height - size.height - TITLE_BAR);
    keep_on_screen(Point::new(x, y), size, screen)
}

pub fn keep_on_screen(corner: Point, size: Size, screen: Area) -> Point {
    let x = corner.x.min(screen.right() - size.width).max(screen.x);
    let y = corner.y.min(screen.bottom() - size.height - TITLE_BAR).max(screen.y);
    Point::new(x.round(), y.round())
}
