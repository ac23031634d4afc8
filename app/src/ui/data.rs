//! What tables and charts share: asking the host about their data, what the person points at, and saving.

use leptos::prelude::*;
use leptos::task::spawn_local;
use serde_json::{Value, json};
use shared::node::Node;
use shared::protocol::page::{DATA_PATH, DOWNLOADS_PATH};
use shared::reply::POINTING;
use shared::reveal::one_line;
use shared::words::fill;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, HtmlElement, Response, Url};

use super::frame::Controls;
use super::icon::{self, icon};
use super::sheet::{Remark, Sheet};
use super::{dom, link};
use crate::logic::decode::decode;

/// One table or chart of a dialog.
#[derive(Clone, Copy)]
pub struct Slot {
    pub sheet: Sheet,
    index: Signal<usize>,
    /// What the person points at here. Null if that is nothing, or elsewhere.
    pub pointing: Memo<Value>,
}

impl Slot {
    pub fn new(index: Signal<usize>) -> Self {
        let sheet = expect_context::<Controls>().sheet;
        let own = move |_: Option<&Value>| {
            sheet
                .entries
                .read()
                .get(POINTING)
                .filter(|pointing| pointing["slot"] == index.get())
                .cloned()
                .unwrap_or_default()
        };
        Self { sheet, index, pointing: Memo::new(own) }
    }

    /// Changes one key of what the person points at.
    pub fn point(self, key: &str, value: Value) {
        let mut pointing = self.pointing.get_untracked();
        (pointing["slot"], pointing[key]) = (self.index.get_untracked().into(), value);
        self.sheet.enter(POINTING, pointing);
    }

    fn fail(self, cause: Option<String>) {
        if let Some(screen) = self.sheet.screen.try_get_untracked() {
            self.sheet.remark.set(Some(Remark::Failed(format!(
                "{} {}",
                screen.language.words().data_failed,
                cause.unwrap_or_default()
            ))));
        }
    }

    /// Asks about `pointing`, and gives the reply to `then` if the view is still there. A failure is told to the person.
    pub fn ask(self, mut want: Value, mut pointing: Value, then: Box<dyn FnOnce(Option<Response>)>) {
        pointing["slot"] = self.index.get_untracked().into();
        (want["id"], want["pointing"]) = (self.sheet.id.read_value().as_str().into(), pointing);
        spawn_local(async move {
            let response = link::post(DATA_PATH, &want.to_string().into()).await.map_err(|cause| self.fail(cause));
            then(response.ok());
        });
    }

    pub fn ask_text(self, want: Value, pointing: Value, then: Box<dyn FnOnce(Option<String>)>) {
        let read = move |response: Option<Response>| {
            spawn_local(async move {
                let text = if let Some(response) = response { link::text(&response).await } else { None };
                if self.pointing.try_with_untracked(|_| ()).is_some() {
                    then(text);
                }
            });
        };
        self.ask(want, pointing, Box::new(read));
    }

    pub fn ask_node(self, want: Value, pointing: Value, then: impl FnOnce(Option<Node>) + 'static) {
        self.ask_text(want, pointing, Box::new(|text| then(text.and_then(|text| decode(&text)))));
    }

    /// A browser downloads it. A window has the host put it with the downloads, and says where.
    pub async fn save(self, file: JsValue, extension: &str) -> Option<()> {
        let name = format!(
            "{}.{extension}",
            one_line(self.sheet.screen.try_get_untracked()?.title.trim_end_matches(".csv"), 60)
        );
        if dom::property(&window(), "nativeWindow").is_some() {
            let stored = link::ask(
                &format!("{DOWNLOADS_PATH}?name={}", String::from(js_sys::encode_uri_component(&name))),
                &file,
            )
            .await
            .map_err(|cause| self.fail(cause))
            .ok()?;
            let words = self.sheet.screen.try_get_untracked()?.language.words();
            self.sheet.remark.set(Some(Remark::Done(fill(words.saved_to, stored["path"].as_str()?))));
            return Some(());
        }
        let anchor: HtmlElement = document().create_element("a").ok()?.unchecked_into();
        anchor.set_attribute("href", &Url::create_object_url_with_blob(file.unchecked_ref::<Blob>()).ok()?).ok()?;
        anchor.set_attribute("download", &name).ok().map(|()| anchor.click())
    }

    pub fn save_csv(self, pointing: Value) {
        let save = move |response: Option<Response>| {
            spawn_local(async move {
                if let Some(Ok(blob)) = response.map(|response| response.blob()) {
                    self.save(JsFuture::from(blob).await.unwrap_or_default(), "csv").await;
                }
            });
        };
        self.ask(json!({"want": "csv"}), pointing, Box::new(save));
    }

    pub fn save_button(self, format: &'static str, action: impl Fn() + 'static) -> AnyView {
        let label = fill(self.sheet.words().save_as, format);
        tool(Some(icon::SAVE), format, Some(label), Box::new(action))
    }
}

/// A small button beside a table or a chart.
pub fn tool(path: Option<&'static str>, text: &'static str, title: Option<String>, action: Box<dyn Fn()>) -> AnyView {
    view! { <button class="quiet" data-tool=text title=title on:click=move |_| action()>{path.map(icon)}{text}</button> }.into_any()
}
