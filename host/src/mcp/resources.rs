//! Each live window's summary, console and code, as resources.

use rmcp::model::{ReadResourceResult, Resource, ResourceContents, ResourceTemplate};
use shared::problem::quote;

use crate::client::Client;
use crate::failure::Failure;

const PREFIX: &str = "agent-interact://window/";
/// A resource's name, the route that gives it, its media type and what it is.
const PARTS: [(&str, &str, &str, &str); 3] = [
    ("summary", "summary", "text/plain", "What a live window is for, and its state"),
    ("console", "read", "text/plain", "Every message to and from a live window"),
    ("code", "code", "text/html", "A live window's HTML"),
];

pub fn templates() -> Vec<ResourceTemplate> {
    let template = |(name, _, media_type, description): (&str, &str, &str, &str)| {
        ResourceTemplate::new(format!("{PREFIX}{{id}}/{name}"), format!("window-{name}"))
            .with_mime_type(media_type)
            .with_description(description)
    };
    PARTS.map(template).into()
}

pub fn list(client: &Client) -> Result<Vec<Resource>, Failure> {
    let mut resources = Vec::new();
    for window in client.windows()?.as_array().into_iter().flatten() {
        let [id, title] = ["callback_id", "title"].map(|key| window[key].as_str().unwrap_or_default());
        resources.extend(PARTS.map(|(name, _, media_type, description)| {
            Resource::new(format!("{PREFIX}{id}/{name}"), format!("{id}/{name}"))
                .with_title(format!("{title}: {name}"))
                .with_mime_type(media_type)
                .with_description(description)
        }));
    }
    Ok(resources)
}

pub fn read(client: &Client, uri: &str) -> Result<ReadResourceResult, Failure> {
    let named = uri.strip_prefix(PREFIX).and_then(|rest| rest.split_once('/'));
    let found = named.and_then(|(id, name)| Some((id, PARTS.into_iter().find(|part| part.0 == name)?)));
    let Some((id, (_, route, media_type, _))) = found else {
        let advice = format!("{} is not {PREFIX}ID/ and then summary, console or code", quote(uri));
        return Err(Failure::new(404, "No such resource", advice));
    };
    let text = client.window(id)?.text(route)?;
    Ok(ReadResourceResult::new(vec![ResourceContents::text(text, uri).with_mime_type(media_type)]))
}
