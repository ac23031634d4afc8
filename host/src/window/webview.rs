//! What a page may do in its webview, and how its requests reach the event loop.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;

use shared::protocol::window::{FromWindow, OpenWindow, PageToWindow, Position, WindowId};
use tao::dpi::LogicalPosition;
use wry::{DragDropEvent, NewWindowResponse, PermissionResponse, WebView, WebViewBuilder};

use crate::message::{Message, Sender};
use crate::platform::{self, Engine, WebViewSetup};
use crate::{dropped_files, host_pipe};

/// What the page's frames may show, besides what is below its own address.
type FrameOrigins = Rc<RefCell<Vec<String>>>;

/// Puts a webview in the window, for the order's page.
pub fn open(
    order: &OpenWindow,
    setup: &WebViewSetup<'_>,
    engine: &mut Engine,
    sender: &Sender,
) -> anyhow::Result<WebView> {
    let id = order.window;
    let is_live = matches!(order.position, Some(Position::Live(_)));
    let (address, secret) = order.url.split_once('#').unwrap_or((&order.url, ""));
    let abilities = serde_json::json!({"movable": platform::can_place(), "passThrough": platform::CAN_PASS_THROUGH});

    let mut builder = engine
        .builder()
        .with_accept_first_mouse(true)
        .with_clipboard(!is_live)
        .with_initialization_script_for_main_only(
            format!("window.nativeWindow = {abilities};{}", platform::ZOOM_SCRIPT),
            true,
        );
    let frames = FrameOrigins::default();
    builder = confine(builder, address.to_owned(), Rc::clone(&frames), is_live);
    builder = forward_requests(builder, id, secret.to_owned(), frames, sender.clone());
    builder = forward_dropped_files(builder, id, is_live, sender.clone());

    let sender = sender.clone();
    let on_crash =
        move || sender.send(Message::FromPage(id, PageToWindow::Crashed("its page died, or did not load".to_owned())));
    platform::attach(builder, setup, on_crash)
}

/// Keeps the page at its address, with no new windows, downloads or permissions. A dialog's links go to the host.
fn confine(builder: WebViewBuilder<'_>, address: String, frames: FrameOrigins, is_live: bool) -> WebViewBuilder<'_> {
    let is_allowed = move |url: String| {
        let is_framed = |origin: &String| url.trim_start_matches("blob:").starts_with(&format!("{origin}/"));
        url.starts_with(&address) || url.starts_with("about:") || frames.borrow().iter().any(is_framed)
    };
    builder
        // A link or a file that is dropped on a window would otherwise take the page's place. A prefix is enough,
        // because a live window's iframe lies below its shell's address.
        .with_navigation_handler(is_allowed)
        .with_new_window_req_handler(move |url, _| {
            if !is_live && ["http://", "https://", "mailto:"].iter().any(|scheme| url.starts_with(scheme)) {
                host_pipe::report(&FromWindow::Link(url));
            }
            NewWindowResponse::Deny
        })
        .with_download_started_handler(|_, _| false)
        .with_permission_handler(|_| PermissionResponse::Deny)
}

/// Passes on each request that the page posts, if it starts with the signature. An agent's frame can post too.
fn forward_requests(
    builder: WebViewBuilder<'_>,
    id: WindowId,
    signature: String,
    frames: FrameOrigins,
    sender: Sender,
) -> WebViewBuilder<'_> {
    builder.with_ipc_handler(move |posted| {
        if let Some(json) = posted.body().strip_prefix(&signature)
            && let Ok(request) = serde_json::from_str(json)
        {
            if let PageToWindow::Frames(origins) = &request {
                frames.borrow_mut().clone_from(origins);
            }
            sender.send(Message::FromPage(id, request));
        }
    })
}

/// Hands a dialog's page the files that are dropped on it. Any other drop is left to the engine.
fn forward_dropped_files(
    builder: WebViewBuilder<'_>,
    id: WindowId,
    is_live: bool,
    sender: Sender,
) -> WebViewBuilder<'_> {
    builder.with_drag_drop_handler(move |event| match event {
        DragDropEvent::Drop { paths, position } if !is_live && !paths.is_empty() => {
            deliver_files(id, paths, position.into(), sender.clone());
            true
        }
        _ => false,
    })
}

/// The files are read on another thread, so that a slow disk does not freeze the windows.
fn deliver_files(id: WindowId, paths: Vec<PathBuf>, point: LogicalPosition<i32>, sender: Sender) {
    std::thread::spawn(move || sender.send(Message::RunScript(id, dropped_files::script(&paths, point))));
}
