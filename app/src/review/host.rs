//! Asks the host about the parts of the document that are not drawn, and has them drawn.

use leptos::prelude::*;
use serde::de::DeserializeOwned;
use shared::protocol::review::{REVIEW_PATH, ReviewQuery, Spot};
use web_sys::Element;

use crate::dom::{self, http};
use crate::parts::{LazyHtml, UNDRAWN};

pub async fn ask<T: DeserializeOwned>(html: LazyHtml, query: &ReviewQuery) -> Option<T> {
    serde_json::from_str(&ask_for_json(html, query).await?).ok()
}

/// None if the review has gone meanwhile.
async fn ask_for_json(html: LazyHtml, query: &ReviewQuery) -> Option<String> {
    let path = format!("{REVIEW_PATH}/{}", html.dialog.id.try_get_value()?);
    let response = http::post(&path, &serde_json::to_string(query).ok()?.into()).await.ok()?;
    http::text(&response).await.filter(|_| html.element().is_some())
}

pub async fn draw_up_to(html: LazyHtml, spot: Spot) -> Option<()> {
    let root = html.element()?;
    if dom::find(&root, UNDRAWN).is_some() {
        for (list, index) in ask::<Vec<(String, usize)>>(html, &ReviewQuery::Locate(spot)).await? {
            while let Some(placeholder) = placeholder_of(&root, &list, index) {
                html.draw(&placeholder).await.then_some(())?;
            }
        }
    }
    Some(())
}

fn placeholder_of(root: &Element, list: &str, index: usize) -> Option<Element> {
    let holds_it = |placeholder: &Element| {
        let name = placeholder.get_attribute("data-part")?;
        let (start, end) = name.strip_prefix(list)?.split_once('.')?;
        Some((start.parse().ok()?..end.parse().ok()?).contains(&index))
    };
    dom::all(root, UNDRAWN).into_iter().find(|placeholder| holds_it(placeholder) == Some(true))
}
