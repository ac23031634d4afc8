//! GTK and WebKitGTK.

use std::ffi::CStr;
use std::time::Duration;

use gtk::cairo::{self, RectangleInt, Region};
use gtk::gdk;
use gtk::prelude::*;
use notify_rust::{Notification, Urgency};
use shared::node::Level;
use shared::protocol::window::SystemNotification;
use tao::dpi::LogicalPosition;
use tao::event_loop::EventLoop;
use tao::platform::unix::WindowExtUnix;
use tao::window::Window;
use webkit2gtk::{
    CacheModel, HardwareAccelerationPolicy, NetworkError, NetworkProxyMode, NetworkProxySettings, PolicyError,
    SettingsExt, SnapshotOptions, SnapshotRegion, WebContextExt, WebViewExt, WebsiteDataManagerExt,
};
use wry::{WebView, WebViewBuilder, WebViewBuilderExtUnix, WebViewExtUnix};

use super::setup::WebViewSetup;
use crate::geometry::{Area, Point, Size};

/// How much longer a page gets, once WebKit has found that it ignores input.
const HANG_TIMEOUT: Duration = Duration::from_secs(5);
/// More pixels than any window has across or down.
const MAX_EXTENT: i32 = 1 << 14;

/// Opens the display. tao would panic without one.
pub fn open_display() -> Result<(), String> {
    // Wayland lets no window be topmost or choose its place. The user's own GDK_BACKEND still wins.
    if std::env::var_os("GDK_BACKEND").is_none() {
        gdk::set_allowed_backends("x11,wayland");
    }
    gtk::init().map_err(|_| "the display cannot be opened".to_owned())
}

/// Exits at once, from any thread. WebKit's exit handlers crash off the main thread, and have nothing to save.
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
    setup: &WebViewSetup<'_>,
    on_crash: impl Fn() + Clone + 'static,
) -> anyhow::Result<WebView> {
    if let Some(sibling) = setup.sibling {
        builder = builder.with_related_view(sibling.webview());
    }
    let container = setup.window.default_vbox().ok_or_else(|| anyhow::anyhow!("the window has no container"))?;
    let webview = builder.build_gtk(container)?;
    let view = webview.webview();
    let on_failure = on_crash.clone();
    view.connect_load_failed(move |_, _, _, error| {
        // The navigations that we refuse end this way too.
        if !error.matches(NetworkError::Cancelled) && error.kind::<PolicyError>().is_none() {
            on_failure();
        }
        true
    });
    view.connect_web_process_terminated(move |_, _| on_crash());
    view.connect_is_web_process_responsive_notify(end_process_if_hung);
    if let Some(settings) = WebViewExt::settings(&view) {
        turn_off_connecting_ahead(&settings);
        if !setup.accelerated {
            settings.set_hardware_acceleration_policy(HardwareAccelerationPolicy::Never);
        }
    }
    // A view shares its sibling's session, and to set a session's proxy aborts all that it is loading.
    if setup.sibling.is_none() {
        set_up_session(&view);
    }
    if !setup.has_title_bar {
        setup.window.gtk_window().set_type_hint(gdk::WindowTypeHint::Notification);
        setup.window.gtk_window().set_skip_taskbar_hint(true);
    }
    Ok(webview)
}

/// No content policy governs `<link rel="preconnect">` and its like, and the host name in one can carry anything.
#[expect(unsafe_code, reason = "the safe bindings lack WebKit's features")]
fn turn_off_connecting_ahead(settings: &webkit2gtk::Settings) {
    use webkit2gtk_sys as ffi;
    // SAFETY: each index is below the list's length, and a feature and its name live as long as the list.
    unsafe {
        let features = ffi::webkit_settings_get_all_features();
        for index in 0..ffi::webkit_feature_list_get_length(features) {
            let feature = ffi::webkit_feature_list_get(features, index);
            let name = CStr::from_ptr(ffi::webkit_feature_get_identifier(feature));
            if [c"LinkPreconnect", c"LinkDNSPrefetch"].contains(&name) {
                ffi::webkit_settings_set_feature_enabled(settings.as_ptr(), feature, 0);
            }
        }
        ffi::webkit_feature_list_unref(features);
    }
}

/// A page that has hung takes no answer. Ending its process brings the dialog back, with its draft.
fn end_process_if_hung(view: &webkit2gtk::WebView) {
    let view = view.downgrade();
    gtk::glib::timeout_add_local_once(HANG_TIMEOUT, move || {
        if let Some(view) = view.upgrade()
            && !view.is_web_process_responsive()
        {
            view.terminate_web_process();
        }
    });
}

fn set_up_session(view: &webkit2gtk::WebView) {
    // No page is ever gone back to, so a cache would only hold a second copy of the bundle.
    if let Some(context) = view.context() {
        context.set_cache_model(CacheModel::DocumentViewer);
    }
    let Some(manager) = view.website_data_manager() else { return };
    // By default WebKitGTK sends even loopback requests to `http_proxy`. Only remote images need a proxy.
    match https_proxy() {
        Some(proxy) => {
            let mut settings = NetworkProxySettings::new(Some(&proxy), &["127.0.0.1", "localhost", "::1"]);
            manager.set_network_proxy_settings(NetworkProxyMode::Custom, Some(&mut settings));
        }
        None => manager.set_network_proxy_settings(NetworkProxyMode::NoProxy, None),
    }
}

/// The URL of the proxy that the environment names for HTTPS.
fn https_proxy() -> Option<String> {
    let names = ["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"];
    let proxy = names.into_iter().filter_map(|name| std::env::var(name).ok()).find(|proxy| !proxy.is_empty())?;
    Some(if proxy.contains("://") { proxy } else { format!("http://{proxy}") })
}

/// The screen without its panels: the window's own once it shows, and before that the pointer's.
pub fn work_area(window: &Window, is_shown: bool) -> Area {
    let window = window.gtk_window();
    let display = window.display();
    let current = match window.window() {
        Some(surface) if is_shown => display.monitor_at_window(&surface),
        _ => None,
    };
    let Some(monitor) = current.or_else(|| monitor_under_pointer(&display)).or_else(|| display.monitor(0)) else {
        return Area::FALLBACK_SCREEN;
    };
    let area = monitor.workarea();
    Area { x: area.x().into(), y: area.y().into(), width: area.width().into(), height: area.height().into() }
}

fn monitor_under_pointer(display: &gdk::Display) -> Option<gdk::Monitor> {
    let (_screen, x, y) = display.default_seat()?.pointer()?.position();
    display.monitor_at_point(x, y)
}

pub fn content_size(window: &Window) -> Size {
    let (width, height) = window.gtk_window().size();
    Size::new(width.into(), height.into())
}

/// Does what GTK can do for a window before it shows, while its page is still loading.
pub fn prepare_to_show(window: &Window) {
    window.gtk_window().realize();
}

/// Calls GTK directly, because tao queues these calls, and drops a focus that follows `set_visible` at once.
pub fn show(window: &Window, corner: Point, size: Size, focus: bool) {
    let window = window.gtk_window();
    window.set_default_size(size.width as i32, size.height as i32);
    window.resize(size.width as i32, size.height as i32);
    window.move_(corner.x as i32, corner.y as i32);
    window.set_focus_on_map(focus);
    window.set_accept_focus(true);
    window.show_all();
    if focus {
        window.present();
    }
}

/// From the taskbar or another workspace. Only a window that is shown afresh can be told to leave the focus alone.
pub fn bring_back(window: &Window) {
    let window = window.gtk_window();
    let (x, y) = window.position();
    window.hide();
    window.deiconify();
    window.set_focus_on_map(false);
    window.move_(x, y);
    window.show();
}

/// GTK gets the keys before the page does, so an agent's page is zoomed too.
pub const ZOOM_SCRIPT: &str = "";

pub fn watch_zoom_keys(window: &Window, report: impl Fn(i8) + 'static) {
    window.gtk_window().connect_key_press_event(move |_, event| {
        let steps =
            match event.keyval().to_unicode().filter(|_| event.state().contains(gdk::ModifierType::CONTROL_MASK)) {
                Some('+' | '=') => 1,
                Some('-') => -1,
                Some('0') => 0,
                _ => return gtk::glib::Propagation::Proceed,
            };
        report(steps);
        gtk::glib::Propagation::Stop
    });
}

/// A window manager may give the focus to a window that it leaves lying under another. Returns whether it could ask.
pub fn raise(window: &Window) -> bool {
    let window = window.gtk_window();
    let surface = window.window().filter(|_| window.display().backend().is_x11());
    surface.inspect(gdk::Window::raise).is_some()
}

/// Sets a STRING property, which `xprop` can read. Under Wayland it does nothing.
pub fn set_x11_property(window: &Window, name: &str, value: &str) {
    const BITS_PER_ELEMENT: i32 = 8;
    let window = window.gtk_window();
    if window.display().backend().is_x11()
        && let Some(surface) = window.window()
    {
        gdk::property_change(
            &surface,
            &gdk::Atom::intern(name),
            &gdk::Atom::intern("STRING"),
            BITS_PER_ELEMENT,
            gdk::PropMode::Replace,
            gdk::ChangeData::UChars(value.as_bytes()),
        );
    }
}

/// Gives a PNG of this box of the view, at the screen's own scale.
pub fn capture(webview: &WebView, area: [i32; 4], done: impl FnOnce(Option<Vec<u8>>) + 'static) {
    let view = webview.webview();
    let [x, y, width, height] = area.map(|length| length.clamp(0, MAX_EXTENT) * view.scale_factor());
    view.snapshot(SnapshotRegion::Visible, SnapshotOptions::NONE, gtk::gio::Cancellable::NONE, move |surface| {
        let pixels = surface.ok().filter(|_| width > 0 && height > 0).and_then(|surface| {
            surface.set_device_scale(1.0, 1.0);
            gdk::pixbuf_get_from_surface(&surface, x, y, width, height)
        });
        done(pixels.and_then(|pixels| pixels.save_to_bufferv("png", &[]).ok()));
    });
}

pub const CAN_PASS_THROUGH: bool = true;

/// Whether a window may choose its place, and stay on top. The display must be open.
pub fn can_place() -> bool {
    gdk::Display::default().is_some_and(|display| !display.backend().is_wayland())
}

pub fn on_focus(_window: &Window) {}

pub fn end_web_process(webview: &WebView) {
    webview.webview().terminate_web_process();
}

/// Cuts holes in the window's input shape. They stay within the page, so the title bar always takes clicks.
pub fn pass_through(window: &Window, webview: &WebView, holes: &[[i32; 4]], solids: &[[i32; 4]]) {
    let window = window.gtk_window();
    // Under GTK's own decorations, the page does not start at the window's corner.
    let page_corner = webview.webview().translate_coordinates(window, 0, 0).unwrap_or_default();
    // With no shape, the whole window takes clicks.
    let shape = if holes.is_empty() { None } else { input_shape(page_corner.into(), holes, solids).ok() };
    window.input_shape_combine_region(shape.as_ref());
}

fn input_shape(
    page_corner: LogicalPosition<i32>,
    holes: &[[i32; 4]],
    solids: &[[i32; 4]],
) -> Result<Region, cairo::Error> {
    let shape = Region::create_rectangle(&RectangleInt::new(0, 0, MAX_EXTENT, MAX_EXTENT));
    for hole in holes {
        shape.subtract_rectangle(&rectangle_in_window(*hole, page_corner))?;
    }
    for solid in solids {
        shape.union_rectangle(&rectangle_in_window(*solid, page_corner))?;
    }
    Ok(shape)
}

/// One of the page's boxes, cut to the page and measured from the window's corner.
fn rectangle_in_window([x, y, width, height]: [i32; 4], page_corner: LogicalPosition<i32>) -> RectangleInt {
    let left = x.clamp(0, MAX_EXTENT);
    let top = y.clamp(0, MAX_EXTENT);
    let right = x.saturating_add(width).clamp(left, MAX_EXTENT);
    let bottom = y.saturating_add(height).clamp(top, MAX_EXTENT);
    RectangleInt::new(page_corner.x + left, page_corner.y + top, right - left, bottom - top)
}

pub fn notification_service() -> Result<String, String> {
    let service = notify_rust::get_server_information().map_err(|error| error.to_string())?;
    Ok(format!("{} {}", service.name, service.version))
}

pub fn adapt_notification(notification: &mut Notification, content: &SystemNotification) -> anyhow::Result<()> {
    // A service that reads markup in the body says so. To any other, an escape would show as it is.
    if notify_rust::get_capabilities()?.iter().any(|capability| capability == "body-markup") {
        notification.body(&content.message.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"));
    }
    let (icon, urgency) = match content.level {
        Level::Info => ("dialog-information", Urgency::Normal),
        Level::Success => ("emblem-default", Urgency::Normal),
        Level::Warning => ("dialog-warning", Urgency::Normal),
        Level::Error => ("dialog-error", Urgency::Critical),
    };
    notification.icon(icon).urgency(urgency);
    Ok(())
}
