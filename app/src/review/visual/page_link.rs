//! Loads a page under review into its frame, and talks to our script in it.

use std::time::Duration;

use leptos::ev;
use leptos::html::Iframe;
use leptos::prelude::*;
use leptos::task::spawn_local;
use shared::limits;
use shared::protocol::preview::{FromPointer, OpenPreview, PREVIEW_PATH, PageView, Preview, ToPointer};
use shared::protocol::window::PageToWindow;
use shared::reveal::one_line;
use shared::site::Site;
use shared::words::fill;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{HtmlIFrameElement, MessageEvent, Window};

use crate::dom::{self, http, native_window};
use crate::state::{DialogState, Notice};

/// A document that has loaded and says nothing for this long has no script of ours.
const SILENCE: Duration = Duration::from_millis(1_200);
const TEXT_CHARACTERS: usize = 1_000;
/// No message of our script's is longer.
const MESSAGE_BYTES: u32 = 64 << 10;

#[derive(Clone, Copy)]
pub struct PageLink {
    /// Our own document, whose frame holds the page.
    pub outer: NodeRef<Iframe>,
    pub preview: RwSignal<Option<Preview>>,
    pub view: RwSignal<PageView>,
    /// Fires for each new document.
    pub began: Trigger,
    /// What keeps the page from showing, or has just not worked.
    pub trouble: RwSignal<Option<String>>,
    pub held: RwSignal<Vec<Site>>,
    dialog: DialogState,
    /// The one that is being tried, and whether it has let us in.
    entrance: StoredValue<(usize, bool)>,
    heard_at: StoredValue<f64>,
}

impl PageLink {
    pub fn new(dialog: DialogState) -> Self {
        let words = dialog.words();
        let link = Self {
            outer: NodeRef::new(),
            preview: RwSignal::default(),
            view: RwSignal::default(),
            began: Trigger::new(),
            trouble: RwSignal::new(Some(
                if dialog.is_past() { words.page_ended } else { words.page_loading }.to_owned(),
            )),
            held: RwSignal::default(),
            dialog,
            entrance: StoredValue::default(),
            heard_at: StoredValue::default(),
        };
        // A host that has started again serves it at another port.
        dom::effect(move || {
            if dialog.is_connected() && !dialog.is_past() {
                spawn_local(link.open(OpenPreview::default()));
            }
        });
        link
    }

    /// `listener` gets what is about pointing.
    pub fn listen(self, listener: Callback<FromPointer>) {
        dom::on_window(ev::message, move |event| _ = self.receive(&event).map(|message| listener.run(message)));
    }

    async fn open(self, request: OpenPreview) {
        let Some(path) = self.dialog.id.try_get_value().map(|id| format!("{PREVIEW_PATH}/{id}")) else { return };
        let opened = http::post_json::<Preview>(&path, &serde_json::to_string(&request).unwrap_or_default()).await;
        let Some(known) = self.preview.try_get_untracked() else { return };
        let mut preview = match opened {
            Ok(preview) => preview,
            Err(error) => return self.trouble.set(error.advice),
        };
        if let Some(cause) = preview.not_saved.take() {
            self.dialog.notify(Notice::Failed(fill(self.dialog.words().site_not_saved, cause)));
        }
        if known.as_ref() != Some(&preview) {
            let origin = |entrance: &String| entrance.splitn(4, '/').take(3).collect::<Vec<_>>().join("/");
            let outer = window().origin() + PREVIEW_PATH;
            native_window::send(&PageToWindow::Frames(preview.entrances.iter().map(origin).chain([outer]).collect()));
            self.preview.set(Some(preview));
        } else if !request.allow.is_empty() {
            self.reload();
        }
    }

    /// A content policy cannot be widened, so the page starts again.
    pub fn allow_held(self, for_good: bool) {
        let allow = std::mem::take(&mut *self.held.write());
        spawn_local(self.open(OpenPreview { allow, for_good }));
    }

    pub fn inner(self) -> Option<HtmlIFrameElement> {
        let document = self.outer.try_get_untracked()??.content_document()?;
        Some(document.query_selector("iframe").ok()??.unchecked_into())
    }

    fn page(self) -> Option<Window> {
        self.inner()?.content_window()
    }

    pub fn on_outer_load(self) {
        let Some(inner) = self.inner() else { return };
        let on_load = Closure::<dyn Fn()>::new(move || self.expect_a_word()).into_js_value();
        inner.set_onload(Some(on_load.unchecked_ref()));
        self.entrance.set_value((0, false));
        self.reload();
    }

    pub fn reload(self) {
        let (Some(page), Some(preview)) = (self.page(), self.preview.get_untracked()) else { return };
        let path = Some(self.view.get_untracked().path).filter(|path| !path.is_empty()).unwrap_or(preview.first_path);
        let index = self.entrance.get_value().0 % preview.entrances.len();
        let _ = page.location().replace(&format!("{}#{path}", preview.entrances[index]));
    }

    fn expect_a_word(self) {
        let loaded_at = dom::now();
        self.began.notify();
        let judge = move || {
            let (Some(Some(preview)), words) = (self.preview.try_get_untracked(), || self.dialog.words()) else {
                return;
            };
            match self.entrance.get_value() {
                _ if self.heard_at.get_value() >= loaded_at => {}
                (_, true) => self.trouble.set(Some(words().page_lost.to_owned())),
                (tried, false) => {
                    self.entrance.set_value((tried + 1, false));
                    match tried + 1 < preview.entrances.len() {
                        true => self.reload(),
                        false => self.trouble.set(Some(fill(words().page_unreachable, preview.port))),
                    }
                }
            }
        };
        set_timeout(judge, SILENCE);
    }

    pub fn send(self, message: &ToPointer) {
        if let (Some(page), Ok(json)) = (self.page(), serde_json::to_string(message)) {
            let _ = page.post_message(&json.into(), "*");
        }
    }

    fn receive(self, event: &MessageEvent) -> Option<FromPointer> {
        let (source, page) = (event.source()?, self.page()?);
        let is_from_page = js_sys::Object::is(&source, &page);
        // A frame inside the page has errors too.
        let is_inside =
            self.preview.read_untracked().as_ref()?.entrances.iter().any(|it| it.starts_with(&(event.origin() + "/")));
        let json = event
            .data()
            .dyn_into::<js_sys::JsString>()
            .ok()
            .filter(|json| is_inside && json.length() < MESSAGE_BYTES)?;
        match serde_json::from_str(&String::from(json)).ok()? {
            FromPointer::Error(text) => self.note_error(one_line(&text, TEXT_CHARACTERS)),
            FromPointer::Held(url) => self.held.maybe_update(|held| {
                let site =
                    Site::of_page_url(&url).filter(|site| !held.contains(site) && held.len() < limits::HELD_SITES);
                site.map(|site| held.push(site)).is_some()
            }),
            FromPointer::Point => return Some(FromPointer::Point),
            _ if !is_from_page => {}
            FromPointer::Hello => {
                self.entrance.write_value().1 = true;
                self.heard_at.set_value(dom::now());
                self.began.notify();
            }
            FromPointer::View(view) => {
                self.heard_at.set_value(dom::now());
                dom::set_if_changed(self.trouble, None);
                if view.path.starts_with('/') {
                    dom::set_if_changed(self.view, view);
                }
            }
            FromPointer::Outside(url) => {
                self.trouble.set(Some(fill(self.dialog.words().page_outside, one_line(&url, TEXT_CHARACTERS / 5))))
            }
            found @ FromPointer::Found(..) => return Some(found),
        }
        None
    }

    fn note_error(self, text: String) {
        let is_new = |errors: &[String]| errors.len() < limits::CONSOLE_ERRORS && !errors.contains(&text);
        if !self.dialog.has_ended() && untrack(|| self.dialog.with_draft(|draft| is_new(&draft.console_errors))) {
            self.dialog.change_draft(|draft| draft.console_errors.push(text));
        }
    }

    /// The page's own address, as it is now.
    pub fn url(self) -> Option<String> {
        let (preview, path) = (self.preview.get()?, self.view.read().path.clone());
        Some(preview.base + if path.is_empty() { &preview.first_path } else { &path })
    }
}
