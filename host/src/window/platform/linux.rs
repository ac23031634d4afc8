//! GTK and WebKitGTK.

use gtk::cairo::{RectangleInt, Region};
use gtk::gdk;
use gtk::prelude::*;
use notify_rust::{Notification, Urgency};
use shared::node::Level;
use shared::protocol::window::Notice;
use tao::event_loop::EventLoop;
use tao::platform::unix::WindowExtUnix;
use tao::window::Window;
use webkit2gtk::{
    CacheModel, HardwareAccelerationPolicy, NetworkProxyMode, NetworkProxySettings, SettingsExt, WebContextExt,
    WebViewExt, WebsiteDataManagerExt,
};
use wry::{WebView, WebViewBuilder, WebViewBuilderExtUnix, WebViewExtUnix};

use super::Setup;
use crate::geometry::Area;

/// How much longer a page gets, once WebKit has found that it ignores input.
const HUNG: std::time::Duration = std::time::Duration::from_secs(5);

/// Opens the display. tao would panic without one.
pub fn start() -> Result<(), String> {
    // Wayland lets no window be topmost or choose its place. The user's own GDK_BACKEND still wins.
    if std::env::var_os("GDK_BACKEND").is_none() {
        gdk::set_allowed_backends("x11,wayland");
    }
    gtk::init().map_err(|_| "the display cannot be opened".to_owned())
}

/// Leaves at once from any thread. WebKit's exit handlers crash off the main one, and have nothing to save.
#[expect(unsafe_code, reason = "std has no exit that skips the handlers")]
pub fn exit() -> ! {
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(0) }
}

pub struct Engine;

impl Engine {
    pub fn new<T>(_event_loop: &mut EventLoop<T>) -> Self {
        Self
    }

    /// Incognito, so that nothing that is shown or typed reaches WebKit's own files.
    pub fn builder(&mut self) -> WebViewBuilder<'_> {
        WebViewBuilder::new().with_incognito(true)
    }
}

pub fn attach(
    mut builder: WebViewBuilder<'_>,
    setup: &Setup<'_>,
    on_crash: impl Fn() + 'static,
) -> anyhow::Result<WebView> {
    if let Some(sibling) = setup.sibling {
        builder = builder.with_related_view(sibling.webview());
    }
    let container = setup.window.default_vbox().ok_or_else(|| anyhow::anyhow!("the window has no container"))?;
    let webview = builder.build_gtk(container)?;
    let view = webview.webview();
    view.connect_web_process_terminated(move |_, _| on_crash());
    // A page that has hung takes no answer. Ending its process brings it back, with its draft.
    view.connect_is_web_process_responsive_notify(|view| {
        let view = view.downgrade();
        gtk::glib::timeout_add_local_once(HUNG, move || {
            view.upgrade()
                .filter(|view| !view.is_web_process_responsive())
                .iter()
                .for_each(WebViewExt::terminate_web_process);
        });
    });
    if let Some(settings) = WebViewExt::settings(&view).filter(|_| !setup.accelerated) {
        settings.set_hardware_acceleration_policy(HardwareAccelerationPolicy::Never);
    }
    // A view shares its sibling's session, and to set a session's proxy aborts all that it is loading.
    if setup.sibling.is_none() {
        set_up_session(&view);
    }
    if !setup.framed {
        setup.window.gtk_window().set_type_hint(gdk::WindowTypeHint::Notification);
        setup.window.gtk_window().set_skip_taskbar_hint(true);
    }
    Ok(webview)
}

fn set_up_session(view: &webkit2gtk::WebView) {
    // No page is ever gone back to, so a cache would only hold a second copy of the bundle.
    view.context().inspect(|context| context.set_cache_model(CacheModel::DocumentViewer));
    let Some(manager) = view.website_data_manager() else { return };
    // By default WebKitGTK sends even loopback requests to `http_proxy`. Only remote images need a proxy.
    let variables = ["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"];
    match variables.into_iter().find_map(|name| std::env::var(name).ok().filter(|proxy| !proxy.is_empty())) {
        Some(proxy) => {
            let proxy = if proxy.contains("://") { proxy } else { format!("http://{proxy}") };
            let mut settings = NetworkProxySettings::new(Some(&proxy), &["127.0.0.1", "localhost"]);
            manager.set_network_proxy_settings(NetworkProxyMode::Custom, Some(&mut settings));
        }
        None => manager.set_network_proxy_settings(NetworkProxyMode::NoProxy, None),
    }
}

/// The screen without its panels: the window's own once it shows, and before that the pointer's.
pub fn work_area(window: &Window, shown: bool) -> Area {
    let window = window.gtk_window();
    let display = window.display();
    let own = window.window().filter(|_| shown).and_then(|surface| display.monitor_at_window(&surface));
    let under_pointer = || {
        let (_, x, y) = display.default_seat()?.pointer()?.position();
        display.monitor_at_point(x, y)
    };
    let area = own.or_else(under_pointer).or_else(|| display.monitor(0)).map(|monitor| monitor.workarea());
    let area = area.unwrap_or_else(|| gdk::Rectangle::new(0, 0, 1280, 720));
    Area { x: area.x().into(), y: area.y().into(), width: area.width().into(), height: area.height().into() }
}

pub fn content_size(window: &Window) -> (f64, f64) {
    let (width, height) = window.gtk_window().size();
    (width.into(), height.into())
}

/// Does what GTK can do for a window before it shows, while its page is still loading.
pub fn get_ready(window: &Window) {
    window.gtk_window().realize();
}

/// Through GTK directly: tao queues these calls, and drops a focus that follows `set_visible` at once.
pub fn show(window: &Window, (x, y): (f64, f64), (width, height): (f64, f64), focus: bool) {
    let window = window.gtk_window();
    window.set_default_size(width as i32, height as i32);
    window.resize(width as i32, height as i32);
    window.move_(x as i32, y as i32);
    window.set_focus_on_map(focus);
    window.set_accept_focus(true);
    window.show_all();
    if focus {
        window.present();
    }
}

pub const PASSES_THROUGH: bool = true;

pub fn can_move(window: &Window) -> bool {
    !window.gtk_window().display().backend().is_wayland()
}

pub fn end_web_process(webview: &WebView) {
    webview.webview().terminate_web_process();
}

/// Cuts holes in the window's input shape. They stay within the page, so the title bar always takes clicks.
pub fn pass_through(window: &Window, webview: &WebView, holes: &[[i32; 4]], solids: &[[i32; 4]]) {
    const FAR: i32 = 1 << 14;
    let window = window.gtk_window();
    // Under GTK's own decorations, the page does not start at the window's corner.
    let (left, top) = webview.webview().translate_coordinates(window, 0, 0).unwrap_or_default();
    let rectangle = |[x, y, width, height]: &[i32; 4]| {
        let span = |start: i32, length: i32| (start.clamp(0, FAR), start.saturating_add(length).clamp(0, FAR));
        let ((x, right), (y, bottom)) = (span(*x, *width), span(*y, *height));
        RectangleInt::new(left + x, top + y, (right - x).max(0), (bottom - y).max(0))
    };
    let region = Region::create_rectangle(&RectangleInt::new(0, 0, FAR, FAR));
    let cut = holes.iter().try_for_each(|hole| region.subtract_rectangle(&rectangle(hole)));
    let shaped = cut.and_then(|()| solids.iter().try_for_each(|solid| region.union_rectangle(&rectangle(solid))));
    window.input_shape_combine_region((shaped.is_ok() && !holes.is_empty()).then_some(&region));
}

pub fn notification_service() -> Result<String, String> {
    let service = notify_rust::get_server_information().map_err(|error| error.to_string())?;
    Ok(format!("{} {}", service.name, service.version))
}

pub fn adapt_notification(notification: &mut Notification, notice: &Notice) -> anyhow::Result<()> {
    // A service that reads markup in the body says so. To any other, an escape would show as it is.
    if notify_rust::get_capabilities()?.iter().any(|capability| capability == "body-markup") {
        notification.body(&notice.message.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"));
    }
    let (icon, urgency) = match notice.level {
        Level::Info => ("dialog-information", Urgency::Normal),
        Level::Success => ("emblem-default", Urgency::Normal),
        Level::Warning => ("dialog-warning", Urgency::Normal),
        Level::Error => ("dialog-error", Urgency::Critical),
    };
    notification.icon(icon).urgency(urgency);
    Ok(())
}
