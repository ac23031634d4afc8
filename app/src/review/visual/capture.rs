//! The crop of a comment on a page. Only one of our own windows can take it.

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use shared::draft::UploadedFile;
use shared::protocol::page::FILES_PATH;
use shared::protocol::preview::Rectangle;
use shared::protocol::window::{CAPTURED_EVENT, PageToWindow};

use crate::dom::{self, http, native_window};
use crate::review::comments::Comments;

#[derive(Clone, Copy)]
pub struct Capture {
    /// While there is any, our marks are off the page.
    under_way: RwSignal<u32>,
}

impl Capture {
    pub fn new(comments: Comments) -> Self {
        let under_way = RwSignal::new(0_u32);
        dom::on_window(ev::Custom::<web_sys::Event>::new(CAPTURED_EVENT), move |event| {
            under_way.update(|count| *count = count.saturating_sub(1));
            let id = dom::property(&event, "name").and_then(|name| name.as_string());
            let Some((id, file)) = id.zip(dom::property(&event, "file")) else { return };
            spawn_local(async move {
                let stored = http::post_file::<UploadedFile>(FILES_PATH, "crop.png", &file).await;
                if let (Ok(stored), false) = (stored, under_way.is_disposed()) {
                    comments.change(&id, &|comment| comment.crop = Some(stored.file.path.clone()));
                }
            });
        });
        Self { under_way }
    }

    pub fn is_under_way(self) -> Signal<bool> {
        Signal::derive(move || self.under_way.get() > 0)
    }

    /// `area` is on the screen.
    pub fn take(self, id: String, area: Rectangle) {
        if native_window::is_present() {
            *self.under_way.write() += 1;
            let ask = move || native_window::send(&PageToWindow::Capture(id, area.map(|length| length.round() as i32)));
            // Once the marks have gone.
            set_timeout(ask, std::time::Duration::ZERO);
        }
    }
}
