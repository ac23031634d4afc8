//! Win32 and WebView2.

use std::time::Duration;

use tao::event_loop::EventLoop;
use tao::platform::windows::WindowExtWindows;
use tao::window::Window;
use webview2_com::ProcessFailedEventHandler;
use windows_sys::Win32::System::SystemInformation::GetTickCount;
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{GetLastInputInfo, LASTINPUTINFO};
use wry::{WebContext, WebView, WebViewBuilder, WebViewBuilderExtWindows, WebViewExtWindows};

use super::setup::WebViewSetup;
use crate::focus::Activity;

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
    let handler = ProcessFailedEventHandler::create(Box::new(move |_, _| {
        on_crash();
        Ok(())
    }));
    // SAFETY: the interface is live, this is its thread, and the token outlives the call.
    unsafe { webview.webview().add_ProcessFailed(&handler, &mut 0) }?;
    Ok(webview)
}

pub(super) fn make_visible(window: &Window, focus: bool) {
    window.set_visible(true);
    if focus {
        window.set_focus();
    }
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
    const INFORMATION: u32 = 0x40;
    #[link(name = "user32")]
    unsafe extern "system" {
        fn MessageBeep(kind: u32) -> i32;
    }
    // SAFETY: it takes a number, and only queues a sound.
    unsafe { MessageBeep(INFORMATION) };
}
