//! Win32 and WebView2.

use std::time::Duration;

use tao::event_loop::EventLoop;
use tao::platform::windows::WindowExtWindows;
use tao::window::Window;
use webview2_com::Microsoft::Web::WebView2::Win32::{
    COREWEBVIEW2_PROCESS_FAILED_KIND, COREWEBVIEW2_PROCESS_FAILED_KIND_BROWSER_PROCESS_EXITED,
    COREWEBVIEW2_PROCESS_FAILED_KIND_FRAME_RENDER_PROCESS_EXITED,
    COREWEBVIEW2_PROCESS_FAILED_KIND_RENDER_PROCESS_EXITED,
};
use webview2_com::ProcessFailedEventHandler;
use windows_sys::Win32::System::SystemInformation::GetTickCount;
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{GetLastInputInfo, LASTINPUTINFO};
use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONINFORMATION, SW_SHOWNOACTIVATE, ShowWindow};
use wry::{WebContext, WebView, WebViewBuilder, WebViewBuilderExtWindows, WebViewExtWindows};

use super::setup::WebViewSetup;
use crate::focus::Activity;
use crate::geometry::Point;

/// WebView2 starts its other processes again by itself, and a page that is only busy still has what was typed.
const FATAL: [COREWEBVIEW2_PROCESS_FAILED_KIND; 3] = [
    COREWEBVIEW2_PROCESS_FAILED_KIND_BROWSER_PROCESS_EXITED,
    COREWEBVIEW2_PROCESS_FAILED_KIND_RENDER_PROCESS_EXITED,
    COREWEBVIEW2_PROCESS_FAILED_KIND_FRAME_RENDER_PROCESS_EXITED,
];

pub struct Engine {
    context: WebContext,
}

impl Engine {
    pub fn new<T>(_event_loop: &mut EventLoop<T>) -> Self {
        // WebView2 would write beside the program. The host starts us in the user's own state folder.
        let data_folder = std::env::current_dir().ok().map(|state_folder| state_folder.join("webview"));
        Self { context: WebContext::new(data_folder) }
    }

    pub fn builder(&mut self) -> WebViewBuilder<'_> {
        WebViewBuilder::new_with_web_context(&mut self.context)
            .with_incognito(true)
            // The page gets the focus when its window does.
            .with_focused(false)
            .with_browser_accelerator_keys(false)
    }
}

#[expect(unsafe_code, reason = "wry does not report a dead web process here")]
pub fn attach(
    builder: WebViewBuilder<'_>,
    setup: &WebViewSetup<'_>,
    on_crash: impl Fn() + 'static,
) -> anyhow::Result<WebView> {
    setup.window.set_skip_taskbar(!setup.has_title_bar)?;
    let webview = builder.build(setup.window)?;
    let handler = ProcessFailedEventHandler::create(Box::new(move |_, failure| {
        let mut kind = COREWEBVIEW2_PROCESS_FAILED_KIND::default();
        if let Some(failure) = failure {
            // SAFETY: the interface is live for this call, and `kind` outlives it.
            unsafe { failure.ProcessFailedKind(&mut kind) }?;
        }
        if FATAL.contains(&kind) {
            on_crash();
        }
        Ok(())
    }));
    // SAFETY: the interface is live, this is its thread, and the token outlives the call.
    unsafe { webview.webview().add_ProcessFailed(&handler, &mut 0) }?;
    Ok(webview)
}

#[expect(unsafe_code, reason = "tao forgets `with_focused(false)` once a window is built")]
pub(super) fn make_visible(window: &Window, focus: bool) {
    if focus {
        window.set_visible(true);
        window.set_focus();
    } else {
        // SAFETY: the handle is that of a live window of this thread.
        unsafe { ShowWindow(window.hwnd() as _, SW_SHOWNOACTIVATE) };
    }
}

/// tao learns only here that a window is visible. It would hide one that the person maximises and restores.
pub fn on_focus(window: &Window) {
    window.set_visible(true);
}

/// Screens lie side by side in pixels, each with a scale of its own.
pub(super) fn pointer(window: &Window) -> Option<(f64, f64)> {
    Some(window.cursor_position().ok()?.into())
}

/// tao would go by the scale of the screen that the hidden window is still on.
pub(super) fn move_to(window: &Window, corner: Point, scale: f64) {
    window.set_outer_position(corner.to_physical::<i32>(scale));
}

/// A toast is shown in PowerShell's name, since we are no installed app.
pub(super) fn name_sender() -> anyhow::Result<()> {
    Ok(())
}

#[expect(unsafe_code, reason = "tao does not tell of input to other programs")]
pub fn activity() -> Activity {
    let mut last = LASTINPUTINFO { cbSize: size_of::<LASTINPUTINFO>() as u32, dwTime: 0 };
    // SAFETY: `last` is valid, and gives its own size. `GetTickCount` has no preconditions.
    let (is_known, now) = unsafe { (GetLastInputInfo(&mut last) != 0, GetTickCount()) };
    let still_for = is_known.then(|| Duration::from_millis(now.wrapping_sub(last.dwTime).into()));
    Activity { still_for, ..Activity::default() }
}

#[expect(unsafe_code, reason = "no safe binding has it")]
pub fn chime() {
    #[link(name = "user32")]
    unsafe extern "system" {
        fn MessageBeep(kind: u32) -> i32;
    }
    // SAFETY: it takes a number, and only queues a sound.
    unsafe { MessageBeep(MB_ICONINFORMATION) };
}
