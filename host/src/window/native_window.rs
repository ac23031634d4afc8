//! One window and its webview, for dialogs or a live page. It stays hidden until the page is drawn and gives its size.

use std::rc::Rc;
use std::time::{Duration, Instant};

use shared::id::DialogId;
use shared::protocol::Theme;
use shared::protocol::window::{MOVED_EVENT, OpenWindow, PageToWindow, Position, SHOWN_EVENT, WindowId};
use shared::reveal::one_line;
use tao::dpi::LogicalSize;
use tao::event_loop::EventLoopWindowTarget;
use tao::window::{Window, WindowBuilder};
use wry::WebView;

use crate::focus::GUARD_PROPERTY;
use crate::geometry::{self, Area, Occupied, Point, Size};
use crate::given_sizes::{GivenSizes, TOLERANCE};
use crate::message::{Message, Sender};
use crate::platform::{self, Engine, WebViewSetup};
use crate::strip::StripPlace;
use crate::web_process::WebProcess;
use crate::{webview, zoom};

const DOUBLE_CLICK: Duration = Duration::from_millis(500);
const TITLE_CHARACTERS: usize = 120;

pub struct NativeWindow {
    // The webview is declared before its window, so that it is dropped first.
    pub webview: WebView,
    pub window: Window,
    pub process: Rc<WebProcess>,
    /// A spare's `Fit`, kept in case it arrives before the host's `Assign`.
    pub early_fit: Option<PageToWindow>,
    /// None unless it is a live window that lets some clicks through.
    pub pass_through: Option<PassThrough>,
    /// The system has said where it is. Until then, it is where it was put.
    pub has_moved: bool,
    /// Its host has gone, and its page has asked to stay.
    pub is_kept: bool,
    /// It holds words that the person has yet to send.
    pub is_written_in: bool,
    pub takes_focus: bool,
    /// It is to make a sound as it shows, unless it gets the focus.
    pub owes_sound: bool,
    /// The dialog in front, and since when that has been there in place of another.
    front: (Option<DialogId>, Option<Instant>),
    zoom: f64,
    /// The size that its page last asked for, in CSS pixels.
    content: Option<Size>,
    position: Position,
    is_spare: bool,
    shares_process: bool,
    /// None while the window is hidden.
    placement: Option<Placement>,
    /// The address of its page, until that begins to load.
    unloaded: Option<String>,
}

/// Clicks in `holes` go to whatever is behind the window, but for those in `solids`.
pub struct PassThrough {
    pub holes: Vec<[i32; 4]>,
    pub solids: Vec<[i32; 4]>,
}

struct Placement {
    first_corner: Point,
    sizes: GivenSizes,
    strip: Option<StripPlace>,
}

impl NativeWindow {
    /// Opens a hidden window. With a `sibling`, its page shares that window's web process.
    pub fn open(
        order: &OpenWindow,
        target: &EventLoopWindowTarget<Message>,
        engine: &mut Engine,
        sibling: Option<&Self>,
        sender: &Sender,
    ) -> anyhow::Result<Self> {
        // A spare is built as a question's window is.
        let position = order.position.unwrap_or(Position::Question(0));
        let is_live = matches!(position, Position::Live(_));
        let has_title_bar = geometry::has_title_bar(position);
        let window = WindowBuilder::new()
            .with_title(one_line(order.title.as_deref().unwrap_or("agent-interact"), TITLE_CHARACTERS))
            .with_visible(false)
            .with_focused(order.focus)
            .with_always_on_top(true)
            .with_decorations(has_title_bar)
            .with_maximizable(is_live)
            .with_inner_size(LogicalSize::new(shared::screen::NARROW, 320))
            .with_theme(native_theme(order.theme))
            .build(target)?;

        let setup = WebViewSetup {
            window: &window,
            sibling: sibling.map(|sibling| &sibling.webview),
            accelerated: order.accelerated,
            has_title_bar,
        };
        let webview = webview::open(order, &setup, engine, sender)?;
        let (id, zooming) = (order.window, sender.clone());
        platform::watch_zoom_keys(&window, move |steps| zooming.send(Message::FromPage(id, PageToWindow::Zoom(steps))));
        // Preparing gives the page a size, which a live page that is sized by its window would build on.
        if !is_live {
            let sender = sender.clone();
            platform::watch_rolling_up(&window, move |is_rolled_up| sender.send(Message::RolledUp(id, is_rolled_up)));
            platform::prepare_to_show(&window);
        }

        let process: Rc<WebProcess> = sibling.map(|sibling| Rc::clone(&sibling.process)).unwrap_or_default();
        process.add_window();
        let mut opened = Self {
            webview,
            window,
            early_fit: None,
            pass_through: None,
            has_moved: false,
            is_kept: false,
            is_written_in: false,
            position,
            takes_focus: order.focus,
            owes_sound: false,
            front: (None, None),
            zoom: 1.0,
            content: None,
            is_spare: order.position.is_none(),
            shares_process: order.shares_process,
            placement: None,
            process,
            unloaded: Some(order.url.clone()),
        };
        opened.set_zoom(zoom::factor());
        Ok(opened)
    }

    /// Does nothing if it has done so, or its web process is not ready for it.
    pub fn load(&mut self, id: WindowId) -> wry::Result<()> {
        self.unloaded.take_if(|_| self.process.lets_load(id)).map_or(Ok(()), |url| self.webview.load_url(&url))
    }

    /// Makes a spare into a dialog's window.
    pub fn assign(&mut self, position: Position, takes_focus: bool, shares_process: bool) {
        self.position = position;
        self.shares_process = shares_process;
        self.takes_focus = takes_focus;
        self.is_spare = false;
        // Another program's window may have been zoomed meanwhile.
        self.set_zoom(zoom::factor());
    }

    pub fn set_front(&mut self, front: Option<DialogId>) {
        if self.front.0 != front {
            self.front = (front, self.is_shown().then(Instant::now));
        }
    }

    /// The dialog that its × is meant for. None for the second click of a double one, which would hit the next.
    pub fn front_to_close(&self) -> Option<Option<DialogId>> {
        let (front, since) = &self.front;
        since.is_none_or(|since| since.elapsed() >= DOUBLE_CLICK).then(|| front.clone())
    }

    pub fn set_zoom(&mut self, zoom: f64) {
        if std::mem::replace(&mut self.zoom, zoom) != zoom {
            let _ = self.webview.zoom(zoom);
            if let Some(content) = self.content {
                self.set_smallest(self.size_for(content));
                self.override_size(content);
                self.keep_on_screen(self.size_for(content), self.work_area());
            }
        }
    }

    /// A box of its page's, in the window's pixels.
    pub fn zoomed(&self, in_page: [i32; 4]) -> [i32; 4] {
        in_page.map(|length| (f64::from(length) * self.zoom).round() as i32)
    }

    fn size_for(&self, content: Size) -> Size {
        let zoomed = Size::new((content.width * self.zoom).ceil(), (content.height * self.zoom).ceil());
        geometry::window_size(self.position, zoomed, self.work_area())
    }

    pub fn is_spare(&self) -> bool {
        self.is_spare
    }

    pub fn is_live(&self) -> bool {
        matches!(self.position, Position::Live(_))
    }

    pub fn is_shown(&self) -> bool {
        self.placement.is_some()
    }

    /// Whether another dialog may join this window's web process.
    pub fn can_share_process(&self) -> bool {
        self.shares_process && self.process.has_room()
    }

    pub fn work_area(&self) -> Area {
        platform::work_area(&self.window, self.is_shown())
    }

    /// None while the window is hidden.
    pub fn last_given_size(&self) -> Option<Size> {
        Some(self.placement.as_ref()?.sizes.last())
    }

    /// Where it is now. None while it is hidden.
    pub fn area(&self) -> Option<Area> {
        let first_corner = self.placement.as_ref()?.first_corner;
        if !self.has_moved {
            return self.occupied().map(|occupied| occupied.area);
        }
        let scale = self.window.scale_factor();
        let Point { x, y } = self.window.outer_position().map_or(first_corner, |corner| corner.to_logical(scale));
        let Size { width, height } = self.window.outer_size().to_logical(scale);
        Some(Area { x, y, width, height })
    }

    /// None while the window is hidden.
    pub fn occupied(&self) -> Option<Occupied> {
        let corner = self.placement.as_ref()?.first_corner;
        Some(Occupied::new(self.position, corner, self.last_given_size()?))
    }

    pub fn run_script(&self, script: &str) {
        let _ = self.webview.evaluate_script(script);
    }

    pub fn dispatch_event(&self, name: &str) {
        self.run_script(&format!("dispatchEvent(new Event('{name}'))"));
    }

    pub fn set_title(&self, title: &str) {
        self.window.set_title(&one_line(title, TITLE_CHARACTERS));
    }

    /// Puts the page's own colour behind it, so that nothing flashes before it paints.
    pub fn set_background(&self, [red, green, blue]: [u8; 3]) {
        self.window.set_background_color(Some((red, green, blue, 255)));
        let _ = self.webview.set_background_color((red, green, blue, 255));
    }

    /// Lets tools that drive the window see which input its dialog takes now.
    pub fn publish_guard(&self, takes_keys: bool, takes_clicks: bool) {
        let words = match (takes_keys, takes_clicks) {
            (true, true) => "keys clicks",
            (true, false) => "keys",
            (false, true) => "clicks",
            (false, false) => "",
        };
        platform::set_x11_property(&self.window, GUARD_PROPERTY, words);
    }

    /// Gives the window its content's size, and shows it if it is hidden. A size that the person gave it stays.
    pub fn fit(&mut self, content: Size, others: &[Occupied]) {
        let screen = self.work_area();
        let size = self.size_for(content);
        self.content = Some(content);
        // The event goes every time, because the page may have been reloaded.
        self.dispatch_event(SHOWN_EVENT);
        self.set_smallest(size);
        if self.is_shown() {
            self.resize(size, screen);
        } else {
            let mut strip = (self.position == Position::STRIP).then(StripPlace::new);
            let corner = match &mut strip {
                Some(strip) => strip.corner_for(size, screen),
                None => geometry::first_corner(self.position, size, screen, others),
            };
            let sizes = GivenSizes::new(platform::content_size(&self.window), size);
            platform::show(&self.window, corner, size, self.takes_focus);
            self.placement = Some(Placement { first_corner: corner, sizes, strip });
        }
    }

    /// Gives a window that is on screen its content's size, even if the person gave it another.
    pub fn override_size(&mut self, content: Size) {
        let size = self.size_for(content);
        let Some(placement) = &mut self.placement else { return };
        // The present size counts as ours from now on, so that the window follows its content again.
        placement.sizes.allow(platform::content_size(&self.window));
        placement.sizes.give(size);
        self.window.set_inner_size(size);
    }

    fn set_smallest(&mut self, size: Size) {
        if matches!(self.position, Position::Question(_)) {
            let smallest = self.size_for(geometry::SMALLEST_QUESTION);
            let smallest = Size::new(smallest.width.min(size.width), smallest.height.min(size.height));
            self.window.set_min_inner_size(Some(smallest));
            if let Some(placement) = &mut self.placement {
                placement.sizes.allow(smallest);
            }
        }
    }

    fn resize(&mut self, size: Size, screen: Area) {
        if self.last_given_size() == Some(size) {
            return;
        }
        let Some(Placement { sizes, .. }) = &mut self.placement else { return };
        if sizes.explain(platform::content_size(&self.window)) {
            sizes.give(size);
            self.window.set_inner_size(size);
            self.keep_on_screen(size, screen);
        }
    }

    pub fn on_resized(&self) {
        let actual = platform::content_size(&self.window);
        if let Some(placement) = self.placement.as_ref().filter(|placement| placement.sizes.has_fallen_behind(actual)) {
            self.window.set_inner_size(placement.sizes.last());
        }
    }

    pub fn on_moved(&mut self) {
        let corner = self.corner();
        if let Some((strip, corner)) =
            self.placement.as_mut().and_then(|placement| placement.strip.as_mut()).zip(corner)
        {
            strip.on_moved(corner);
        }
    }

    fn corner(&self) -> Option<Point> {
        Some(self.window.outer_position().ok()?.to_logical(self.window.scale_factor()))
    }

    fn keep_on_screen(&mut self, size: Size, screen: Area) {
        let Some(corner) = self.corner() else { return };
        if let Some(strip) = self.placement.as_mut().and_then(|placement| placement.strip.as_mut()) {
            self.window.set_outer_position(strip.corner_for(size, screen));
            return self.dispatch_event(MOVED_EVENT);
        }
        let on_screen = geometry::keep_on_screen(corner, size, screen);
        if (on_screen.x - corner.x).abs() + (on_screen.y - corner.y).abs() > TOLERANCE {
            self.window.set_outer_position(on_screen);
            self.dispatch_event(MOVED_EVENT);
        }
    }
}

impl Drop for NativeWindow {
    fn drop(&mut self) {
        // An agent's page may be in an endless loop, and a heavy one at work, and neither would end when it is asked to.
        if !self.shares_process {
            platform::end_web_process(&self.webview);
        }
    }
}

/// None follows the system.
fn native_theme(theme: Theme) -> Option<tao::window::Theme> {
    match theme {
        Theme::Auto => None,
        Theme::Light => Some(tao::window::Theme::Light),
        Theme::Dark => Some(tao::window::Theme::Dark),
    }
}
