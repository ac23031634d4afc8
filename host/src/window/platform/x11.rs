//! What only the X server can tell, and GTK does not ask it.

use std::time::Duration;

use gtk::prelude::*;
use tao::platform::unix::WindowExtUnix;
use tao::window::Window;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::screensaver::ConnectionExt as _;
use x11rb::protocol::xproto::{self, AtomEnum, ChangeWindowAttributesAux, ConnectionExt as _, EventMask};
use x11rb::rust_connection::RustConnection;

use crate::focus::{Activity, GUARD_PROPERTY};

const ACTIVE_WINDOW: &str = "_NET_ACTIVE_WINDOW";
const EVERY_WORKSPACE: u32 = u32::MAX;
const WINDOW_STATE: &str = "_NET_WM_STATE";

thread_local! {
    static SERVER: Option<Server> = Server::connect();
}

struct Server {
    connection: RustConnection,
    root: xproto::Window,
}

impl Server {
    fn connect() -> Option<Self> {
        let (connection, screen) = x11rb::connect(None).ok()?;
        let root = connection.setup().roots.get(screen)?.root;
        Some(Self { connection, root })
    }

    fn atom(&self, name: &str) -> Option<xproto::Atom> {
        Some(self.connection.intern_atom(false, name.as_bytes()).ok()?.reply().ok()?.atom)
    }

    /// A list of atoms or windows. None if it is not set.
    fn property(&self, window: xproto::Window, name: &str) -> Option<Vec<u32>> {
        let asked = self.connection.get_property(false, window, self.atom(name)?, AtomEnum::ANY, 0, u32::MAX);
        Some(asked.ok()?.reply().ok()?.value32()?.collect())
    }

    fn is_dialog(&self, window: Option<xproto::Window>) -> bool {
        let properties = window.and_then(|window| self.connection.list_properties(window).ok()?.reply().ok());
        properties.zip(self.atom(GUARD_PROPERTY)).is_some_and(|(properties, guard)| properties.atoms.contains(&guard))
    }

    fn still_for(&self) -> Option<Duration> {
        let info = self.connection.screensaver_query_info(self.root).ok()?.reply().ok()?;
        Some(Duration::from_millis(info.ms_since_user_input.into()))
    }

    fn activity(&self) -> Activity {
        let has_manager = self.property(self.root, "_NET_SUPPORTING_WM_CHECK").is_some();
        // The name that a manager has kept from a window that is gone may by now be that of our hidden one.
        let active = self.active_window().filter(|window| self.is_viewable(*window));
        Activity {
            still_for: self.still_for(),
            is_focus_free: has_manager && active.is_none(),
            is_in_dialog: self.is_dialog(active),
        }
    }

    fn is_viewable(&self, window: xproto::Window) -> bool {
        let attributes = self.connection.get_window_attributes(window).ok().and_then(|asked| asked.reply().ok());
        attributes.is_some_and(|attributes| attributes.map_state == xproto::MapState::VIEWABLE)
    }

    fn active_window(&self) -> Option<xproto::Window> {
        // Once its last window has gone, a manager may go on naming that.
        let exists = |window: &u32| self.connection.get_geometry(*window).is_ok_and(|asked| asked.reply().is_ok());
        self.property(self.root, ACTIVE_WINDOW)?.first().copied().filter(exists)
    }

    fn listen(&self, window: xproto::Window, events: EventMask) -> Option<()> {
        self.connection.change_window_attributes(window, &ChangeWindowAttributesAux::new().event_mask(events)).ok()?;
        self.connection.flush().ok()
    }

    /// Returns only if the connection fails.
    fn follow_focus(&self, on_vacated: impl Fn(bool)) -> Option<()> {
        self.listen(self.root, EventMask::PROPERTY_CHANGE)?;
        let property = self.atom(ACTIVE_WINDOW)?;
        loop {
            let active = self.active_window();
            let is_dialog = self.is_dialog(active);
            active.and_then(|active| self.listen(active, EventMask::STRUCTURE_NOTIFY));
            loop {
                match self.connection.wait_for_event().ok()? {
                    Event::UnmapNotify(event) if Some(event.window) == active => on_vacated(is_dialog),
                    Event::PropertyNotify(event) if event.atom == property => break,
                    _ => {}
                }
            }
        }
    }

    fn is_rolled_up(&self, window: xproto::Window) -> bool {
        let states = self.property(window, WINDOW_STATE).unwrap_or_default();
        ["_NET_WM_STATE_SHADED", "_NET_WM_STATE_HIDDEN"]
            .into_iter()
            .any(|state| self.atom(state).is_some_and(|state| states.contains(&state)))
    }
}

/// Under Wayland, the X server sees neither the keys nor the windows of most programs.
pub fn sees_other_programs() -> bool {
    std::env::var_os("WAYLAND_DISPLAY").is_none_or(|display| display.is_empty())
}

/// Reports each time that the window with the focus goes, so that the system picks another, and whether it was a dialog's.
pub fn watch_focus(on_vacated: impl Fn(bool) + Send + 'static) {
    std::thread::spawn(|| Server::connect()?.follow_focus(on_vacated));
}

pub fn activity() -> Activity {
    if !sees_other_programs() {
        return Activity::default();
    }
    SERVER.with(|server| server.as_ref().map(Server::activity)).unwrap_or_default()
}

/// Whether it is minimised, or on another workspace.
pub fn is_out_of_sight(window: &Window) -> bool {
    let Some(surface) = window.gtk_window().window().and_downcast::<gdkx11::X11Window>() else { return false };
    let id = surface.xid() as xproto::Window;
    let is_elsewhere = |server: &Server| {
        let its = server.property(id, "_NET_WM_DESKTOP").filter(|its| *its != [EVERY_WORKSPACE]);
        its.is_some() && its != server.property(server.root, "_NET_CURRENT_DESKTOP")
    };
    window.is_minimized() || SERVER.with(|server| server.as_ref().is_some_and(is_elsewhere))
}

/// A window that is rolled up to its title bar keeps the focus.
pub fn watch_rolling_up(window: &Window, report: impl Fn(bool) + 'static) {
    window.gtk_window().add_events(gtk::gdk::EventMask::PROPERTY_CHANGE_MASK);
    window.gtk_window().connect_property_notify_event(move |window, event| {
        if event.atom().name() == WINDOW_STATE
            && let Some(surface) = window.window().and_downcast::<gdkx11::X11Window>()
        {
            let id = surface.xid() as xproto::Window;
            report(SERVER.with(|server| server.as_ref().is_some_and(|server| server.is_rolled_up(id))));
        }
        gtk::glib::Propagation::Proceed
    });
}
