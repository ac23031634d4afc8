//! AppKit and WKWebView.

use std::time::Duration;

use muda::{Menu, PredefinedMenuItem, Submenu};
use tao::event_loop::EventLoop;
use tao::platform::macos::{ActivationPolicy, EventLoopExtMacOS, WindowExtMacOS};
use tao::window::Window;
use wry::{BackgroundThrottlingPolicy, WebView, WebViewBuilder, WebViewBuilderExtDarwin};

use super::setup::WebViewSetup;
use crate::focus::Activity;
use crate::geometry::Point;

pub struct Engine {
    /// Without an Edit menu, the keys for copy and paste do nothing.
    _menu: Option<Menu>,
}

impl Engine {
    pub fn new<T>(event_loop: &mut EventLoop<T>) -> Self {
        // No Dock icon, and no focus taken just by starting.
        event_loop.set_activation_policy(ActivationPolicy::Accessory);
        event_loop.set_activate_ignoring_other_apps(false);
        let menu = edit_menu().ok();
        if let Some(menu) = &menu {
            menu.init_for_nsapp();
        }
        Self { _menu: menu }
    }

    pub fn builder(&mut self) -> WebViewBuilder<'_> {
        // A hidden WKWebView is suspended, and ours must draw before it shows.
        let builder = WebViewBuilder::new().with_background_throttling(BackgroundThrottlingPolicy::Disabled);
        // A view that is built with the focus activates the app, even in a hidden window.
        builder.with_incognito(true).with_focused(false)
    }
}

fn edit_menu() -> muda::Result<Menu> {
    let items = [
        PredefinedMenuItem::undo(None),
        PredefinedMenuItem::redo(None),
        PredefinedMenuItem::cut(None),
        PredefinedMenuItem::copy(None),
        PredefinedMenuItem::paste(None),
        PredefinedMenuItem::select_all(None),
    ];
    let edit = Submenu::new("Edit", true);
    for item in &items {
        edit.append(item)?;
    }
    Menu::with_items(&[&edit])
}

pub fn attach(
    builder: WebViewBuilder<'_>,
    setup: &WebViewSetup<'_>,
    on_crash: impl Fn() + 'static,
) -> anyhow::Result<WebView> {
    let webview = builder.with_on_web_content_process_terminate_handler(on_crash).build(setup.window)?;
    // Within its window only.
    webview.focus()?;
    join_every_space(setup.window);
    Ok(webview)
}

#[expect(unsafe_code, reason = "tao can join all spaces, but not that of a full-screen app")]
fn join_every_space(window: &Window) {
    const CAN_JOIN_ALL_SPACES: usize = 1;
    const FULL_SCREEN_AUXILIARY: usize = 1 << 8;
    let native = window.ns_window().cast::<objc2::runtime::AnyObject>();
    // SAFETY: `native` is the live NSWindow, this is the main thread, and the method takes one NSUInteger.
    let () = unsafe { objc2::msg_send![native, setCollectionBehavior: CAN_JOIN_ALL_SPACES | FULL_SCREEN_AUXILIARY] };
}

pub fn on_focus(_window: &Window) {}

/// Screens lie side by side in points. tao gives the pointer in pixels of the first screen, wherever it is.
pub(super) fn pointer(window: &Window) -> Option<(f64, f64)> {
    Some(window.cursor_position().ok()?.to_logical::<f64>(window.primary_monitor()?.scale_factor()).into())
}

pub(super) fn move_to(window: &Window, corner: Point, _scale: f64) {
    window.set_outer_position(corner);
}

/// A program with no bundle must borrow an app's name. notify-rust would ask AppleScript for an app that does not
/// exist, which opens a chooser.
pub(super) fn name_sender() -> anyhow::Result<()> {
    Ok(notify_rust::set_application("com.apple.Terminal")?)
}

#[expect(unsafe_code, reason = "tao's `set_visible` always makes the window the key one")]
pub(super) fn make_visible(window: &Window, focus: bool) {
    if focus {
        window.set_visible(true);
        window.set_focus();
        return;
    }
    let native = window.ns_window().cast::<objc2::runtime::AnyObject>();
    // SAFETY: `native` is the live NSWindow, this is the main thread, and the method takes and returns nothing.
    let () = unsafe { objc2::msg_send![native, orderFrontRegardless] };
}

#[expect(unsafe_code, reason = "tao does not tell of input to other programs")]
pub fn activity() -> Activity {
    const COMBINED_SESSION: i32 = 0;
    const ANY_INPUT: u32 = u32::MAX;
    #[link(name = "CoreGraphics", kind = "framework")]
    unsafe extern "C" {
        safe fn CGEventSourceSecondsSinceLastEventType(source_state: i32, event_type: u32) -> f64;
    }
    let seconds = CGEventSourceSecondsSinceLastEventType(COMBINED_SESSION, ANY_INPUT);
    Activity { still_for: Duration::try_from_secs_f64(seconds).ok(), ..Activity::default() }
}

pub fn chime() {
    std::thread::spawn(|| std::process::Command::new("afplay").arg("/System/Library/Sounds/Tink.aiff").status());
}
