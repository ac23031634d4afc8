//! One window and its webview. It stays hidden until the page has drawn itself and given its size.

use std::cell::Cell;
use std::rc::Rc;

use shared::protocol::Theme;
use shared::protocol::window::{Opening, Report, SHOWN_EVENT, Spot, Wish};
use shared::reveal::one_line;
use tao::dpi::{LogicalPosition, LogicalSize};
use tao::event_loop::EventLoopWindowTarget;
use tao::window::{Window, WindowBuilder, WindowId};
use wry::{DragDropEvent, NewWindowResponse, PermissionResponse, WebView};

use crate::geometry::{self, Pair, Seat};
use crate::platform::{self, Engine};
use crate::{Message, dropped};

/// WebKit keeps up to 1 MiB of each closed page until its web process ends, which an open window puts off.
const WINDOWS_A_PROCESS: u32 = 20;

pub struct Frame {
    // Before the window, so that it is dropped first.
    pub webview: WebView,
    pub window: Window,
    pub spot: Spot,
    pub focus: bool,
    /// It waits for a dialog.
    pub is_spare: bool,
    /// The size that a spare's page has asked for, should that overtake the order.
    pub early: Option<Wish>,
    /// A live window's holes for clicks, and the solid parts in them.
    pub through: Option<[Vec<[i32; 4]>; 2]>,
    /// Where it was first put, and every size that it was given lately. None while it is hidden.
    pub placed: Option<(Pair, Vec<Pair>)>,
    /// How many windows its web process has served, those that have closed too.
    served: Rc<Cell<u32>>,
}

impl Frame {
    pub fn open<T>(
        opening: Opening,
        target: &EventLoopWindowTarget<T>,
        engine: &mut Engine,
        sibling: Option<&Self>,
        send: impl Fn(Message) + Clone + Send + 'static,
    ) -> anyhow::Result<Self> {
        let Opening { window: id, url, spot, title, focus, theme, accelerated, .. } = opening;
        let wish_sender = send.clone();
        let on_wish = move |wish| wish_sender(Message::Wish(id, wish));
        let (is_spare, spot) = (spot.is_none(), spot.unwrap_or(Spot::Question(0)));
        let framed = !matches!(spot, Spot::Toast(_));
        let window = WindowBuilder::new()
            .with_title(title.map_or_else(|| "agent-interact".to_owned(), |title| one_line(&title, 120)))
            .with_visible(false)
            .with_focused(focus)
            .with_always_on_top(true)
            .with_decorations(framed)
            .with_maximizable(matches!(spot, Spot::Live(_)))
            .with_inner_size(LogicalSize::new(shared::screen::NARROW, 320))
            .with_theme(match theme {
                Theme::Auto => None,
                Theme::Light => Some(tao::window::Theme::Light),
                Theme::Dark => Some(tao::window::Theme::Dark),
            })
            .build(target)?;

        let is_live = matches!(spot, Spot::Live(_));
        // A live window's frame lies below its shell's address.
        let (own_page, wishes) = (url.split('#').next().unwrap_or_default().to_owned(), on_wish.clone());
        // The agent's frame can reach this channel too, so a live window's shell signs its wishes with its secret.
        let signature =
            url.split_once('#').filter(|_| is_live).map(|(_, secret)| secret.to_owned()).unwrap_or_default();
        let on_message = move |body: &str| serde_json::from_str(body.strip_prefix(&signature)?).map(&wishes).ok();
        let abilities =
            serde_json::json!({"movable": platform::can_move(&window), "passThrough": platform::PASSES_THROUGH});
        let on_crash = move || on_wish(Wish::Crashed("its web process died".to_owned()));
        let setup =
            platform::Setup { window: &window, sibling: sibling.map(|frame| &frame.webview), accelerated, framed };
        let builder = engine
            .builder()
            .with_accept_first_mouse(true)
            .with_clipboard(!is_live)
            .with_initialization_script_for_main_only(format!("window.nativeWindow = {abilities};"), true)
            .with_ipc_handler(move |request| on_message(request.body()).unwrap_or_default())
            .with_drag_drop_handler(move |event| {
                let DragDropEvent::Drop { paths, position } = event else { return false };
                let (send, takes) = (send.clone(), !is_live && !paths.is_empty());
                takes
                    .then(|| std::thread::spawn(move || send(Message::Script(id, dropped::script(&paths, position)))))
                    .is_some()
            })
            // A link or a file that is dropped on a window would otherwise take the page's place.
            .with_navigation_handler(move |to| to.starts_with(&own_page) || to == "about:blank")
            .with_new_window_req_handler(move |url, _| {
                if !is_live && ["http://", "https://", "mailto:"].iter().any(|scheme| url.starts_with(scheme)) {
                    crate::report(&Report::Link(url));
                }
                NewWindowResponse::Deny
            })
            .with_download_started_handler(|_, _| false)
            .with_permission_handler(|_| PermissionResponse::Deny);
        let webview = platform::attach(builder, &setup, on_crash)?;
        webview.load_url(&url)?;
        // That gives the page a size, which a live page that is sized by its window would build on.
        if !is_live {
            platform::get_ready(&window);
        }
        let served = sibling.map(|frame| Rc::clone(&frame.served)).unwrap_or_default();
        served.update(|count| count + 1);
        Ok(Self { webview, window, spot, focus, is_spare, early: None, through: None, placed: None, served })
    }

    /// Whether another dialog may join its web process.
    pub fn has_room(&self) -> bool {
        !self.is_live() && self.served.get() < WINDOWS_A_PROCESS
    }

    pub fn is(&self, id: WindowId) -> bool {
        self.window.id() == id
    }

    pub fn is_live(&self) -> bool {
        matches!(self.spot, Spot::Live(_))
    }

    pub fn is_shown(&self) -> bool {
        self.placed.is_some()
    }

    pub fn tell(&self, event: &str) {
        let _ = self.webview.evaluate_script(&format!("dispatchEvent(new Event('{event}'))"));
    }

    pub fn seat(&self) -> Option<Seat> {
        let (corner, sizes) = self.placed.as_ref()?;
        Some(geometry::seat(self.spot, *corner, *sizes.last()?))
    }

    /// The page's own colour behind it, so that nothing flashes before it paints.
    pub fn dress(&self, title: &str, [red, green, blue]: [u8; 3]) {
        self.window.set_title(&one_line(title, 120));
        self.window.set_background_color(Some((red, green, blue, 255)));
        let _ = self.webview.set_background_color((red, green, blue, 255));
    }

    /// Gives the window its content's size. Returns whether this showed it.
    pub fn fit(&mut self, content: (u32, u32), others: &[Seat]) -> bool {
        let screen = platform::work_area(&self.window, self.is_shown());
        let size = geometry::size(self.spot, content, screen);
        // Every time, for a page that was reloaded.
        self.tell(SHOWN_EVENT);
        let Some((_, sizes)) = &mut self.placed else {
            let corner = geometry::position(self.spot, size, screen, others);
            platform::show(&self.window, corner, size, self.focus);
            self.placed = Some((corner, vec![size]));
            return true;
        };
        // A size that we never gave is the person's own, and stays. Ours take a moment to come true.
        let scale = self.window.scale_factor();
        let actual = platform::content_size(&self.window);
        let near = |given: &(f64, f64)| (given.0 - actual.0).abs() <= 2.0 && (given.1 - actual.1).abs() <= 2.0;
        if let Some(current) = sizes.iter().position(near).filter(|_| sizes.last() != Some(&size)) {
            sizes.drain(..current);
            sizes.push(size);
            self.window.set_inner_size(LogicalSize::new(size.0, size.1));
            if let Ok(at) = self.window.outer_position().map(|at| at.to_logical::<f64>(scale)) {
                let (x, y) = geometry::keep_on_screen((at.x, at.y), size, screen);
                if (x - at.x).abs() + (y - at.y).abs() > 2.0 {
                    self.window.set_outer_position(LogicalPosition::new(x, y));
                }
            }
        }
        false
    }
}

impl Drop for Frame {
    fn drop(&mut self) {
        // An agent's page may be in an endless loop, and would not end when it is asked to.
        if self.is_live() {
            platform::end_web_process(&self.webview);
        }
    }
}
