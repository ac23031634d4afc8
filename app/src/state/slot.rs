//! One table or chart of a dialog: what the person points at in it, and its data, which the host has.

use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::de::DeserializeOwned;
use shared::draft::Pointing;
use shared::protocol::data::{DATA_PATH, Query, Want};
use shared::protocol::page::{DOWNLOADS_PATH, SavedDownload};
use shared::reveal::one_line;
use shared::words::fill;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, HtmlElement, Response, Url};

use super::dialog::{DialogState, Notice};
use crate::dom::http::{self, HttpError};
use crate::dom::native_window;

const FILE_NAME_CHARACTERS: usize = 60;

#[derive(Clone, Copy)]
pub struct Slot {
    pub dialog: DialogState,
    /// None if the person points at nothing, or into another slot.
    pub pointing: Memo<Option<Pointing>>,
    index: Signal<usize>,
}

impl Slot {
    /// `index` is the place in `Screen::data_nodes`.
    pub fn new(index: Signal<usize>) -> Self {
        let dialog = DialogState::current();
        let pointing = Memo::new(move |_| {
            dialog.with_draft(|draft| draft.pointing.clone()).filter(|pointing| pointing.slot == index.get())
        });
        Self { dialog, pointing, index }
    }

    /// Reads a part of what the person points at here, which is the default if that is nothing.
    pub fn with_pointing<T: Default>(self, read: impl FnOnce(&Pointing) -> T) -> T {
        self.pointing.read().as_ref().map(read).unwrap_or_default()
    }

    pub fn pointing_now(self) -> Pointing {
        Pointing { slot: self.index.get_untracked(), ..self.pointing.get_untracked().unwrap_or_default() }
    }

    /// Changes what the person points at here. That takes the place of any pointing into another slot.
    pub fn point(self, change: impl FnOnce(&mut Pointing)) {
        let mut pointing = self.pointing_now();
        change(&mut pointing);
        self.dialog.change_draft(|draft| draft.pointing = Some(pointing));
    }

    /// Asks the host, and gives `then` the reply if the view is still there. After a failure, which the person is
    /// told of, `then` gets None.
    pub fn fetch_text(self, want: Want, pointing: Pointing, then: Box<dyn FnOnce(Option<String>)>) {
        let query = self.query(want, pointing);
        spawn_local(async move {
            let text = match self.post(query).await {
                Some(response) => http::text(&response).await,
                None => None,
            };
            let is_still_shown = self.pointing.try_read_untracked().is_some();
            if is_still_shown {
                then(text);
            }
        });
    }

    /// As `fetch_text`, for a reply in JSON.
    pub fn fetch<T: DeserializeOwned>(self, want: Want, pointing: Pointing, then: impl FnOnce(Option<T>) + 'static) {
        let parse = |text: Option<String>| then(text.and_then(|text| serde_json::from_str(&text).ok()));
        self.fetch_text(want, pointing, Box::new(parse));
    }

    pub fn save_csv(self, pointing: Pointing) {
        let query = self.query(Want::Csv, pointing);
        spawn_local(async move {
            if let Some(response) = self.post(query).await
                && let Some(file) = http::blob(&response).await
            {
                self.save(file, "csv").await;
            }
        });
    }

    /// A browser downloads the file. A window has the host put it with the downloads, and says where.
    pub async fn save(self, file: Blob, extension: &str) {
        let Some(screen) = self.dialog.screen.try_get_untracked() else { return };
        let name = format!("{}.{extension}", one_line(screen.title.trim_end_matches(".csv"), FILE_NAME_CHARACTERS));
        if !native_window::is_present() {
            let _ = download(&file, &name);
            return;
        }
        match http::post_file::<SavedDownload>(DOWNLOADS_PATH, &name, &file).await {
            Ok(saved) => self.dialog.notify(Notice::Done(fill(screen.language.words().saved_to, saved.path))),
            Err(error) => self.report(error),
        }
    }

    fn query(self, want: Want, pointing: Pointing) -> Query {
        let pointing = Pointing { slot: self.index.get_untracked(), ..pointing };
        Query { id: self.dialog.id.get_value(), pointing, want }
    }

    async fn post(self, query: Query) -> Option<Response> {
        let body = serde_json::to_string(&query).unwrap_or_default();
        match http::post(DATA_PATH, &body.into()).await {
            Ok(response) => Some(response),
            Err(error) => {
                self.report(error);
                None
            }
        }
    }

    fn report(self, error: HttpError) {
        if !self.dialog.is_disposed() {
            let advice = error.advice.unwrap_or_default();
            self.dialog.notify(Notice::Failed(format!("{} {advice}", self.dialog.words().data_failed)));
        }
    }
}

fn download(file: &Blob, name: &str) -> Result<(), JsValue> {
    let anchor: HtmlElement = document().create_element("a")?.unchecked_into();
    anchor.set_attribute("href", &Url::create_object_url_with_blob(file)?)?;
    anchor.set_attribute("download", name)?;
    anchor.click();
    Ok(())
}
