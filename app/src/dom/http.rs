//! Requests to the host, for what is too large for the socket.

use std::cell::RefCell;

use leptos::prelude::*;
use serde::de::DeserializeOwned;
use shared::problem::Refusal;
use shared::protocol::page::SECRET_HEADER;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, RequestInit, Response};

thread_local! {
    static SECRET: RefCell<String> = const { RefCell::new(String::new()) };
}

#[derive(Default)]
pub struct HttpError {
    /// The host's advice, if it gave any.
    pub advice: Option<String>,
}

impl From<JsValue> for HttpError {
    fn from(_browser_error: JsValue) -> Self {
        Self::default()
    }
}

/// Keeps the page's secret, for its requests. With an empty one, none is made.
pub fn set_secret(secret: &str) {
    SECRET.set(secret.to_owned());
}

pub async fn post(path: &str, body: &JsValue) -> Result<Response, HttpError> {
    if SECRET.with_borrow(String::is_empty) {
        return Err(HttpError::default());
    }
    let headers = js_sys::Object::new();
    js_sys::Reflect::set(&headers, &SECRET_HEADER.into(), &SECRET.with_borrow(|secret| secret.into()))?;
    let request = RequestInit::new();
    request.set_method("POST");
    request.set_headers(&headers);
    request.set_body(body);
    let response: Response = JsFuture::from(window().fetch_with_str_and_init(path, &request)).await?.unchecked_into();
    if response.ok() { Ok(response) } else { Err(HttpError { advice: advice(&response).await }) }
}

/// Posts a file under a name, and reads the reply's JSON.
pub async fn post_file<T: DeserializeOwned>(path: &str, name: &str, file: &JsValue) -> Result<T, HttpError> {
    let name = String::from(js_sys::encode_uri_component(name));
    read(&post(&format!("{path}?name={name}"), file).await?).await
}

pub async fn post_json<T: DeserializeOwned>(path: &str, json: &str) -> Result<T, HttpError> {
    read(&post(path, &json.into()).await?).await
}

async fn read<T: DeserializeOwned>(response: &Response) -> Result<T, HttpError> {
    let json = text(response).await.unwrap_or_default();
    serde_json::from_str(&json).map_err(|_| HttpError::default())
}

pub async fn text(response: &Response) -> Option<String> {
    JsFuture::from(response.text().ok()?).await.ok()?.as_string()
}

pub async fn blob(response: &Response) -> Option<Blob> {
    Some(JsFuture::from(response.blob().ok()?).await.ok()?.unchecked_into())
}

async fn advice(response: &Response) -> Option<String> {
    let refusal: Refusal = serde_json::from_str(&text(response).await?).ok()?;
    refusal.details.into_iter().next().map(|problem| problem.message)
}

/// Whether anything answers at the host's address. Browsers slow down a socket that keeps failing, but not this.
pub async fn host_answers() -> bool {
    JsFuture::from(window().fetch_with_str("/icon.svg")).await.is_ok_and(|it| it.unchecked_into::<Response>().ok())
}
