//! Each live window's summary, console and code, as resources.

use rmcp::model::{ReadResourceResult, Resource, ResourceContents, ResourceTemplate};
use shared::problem::quote;

use crate::base::error::{Error, ErrorKind};
use crate::client::{Client, WindowText};

const PREFIX: &str = "agent-interact://window/";

/// A resource that every window has.
struct Part {
    name: &'static str,
    text: WindowText,
    media_type: &'static str,
    description: &'static str,
}

const PARTS: &[Part] = &[
    Part {
        name: "summary",
        text: WindowText::Summary,
        media_type: "text/plain",
        description: "What a live window is for, and its state",
    },
    Part {
        name: "console",
        text: WindowText::Console,
        media_type: "text/plain",
        description: "Every message to and from a live window",
    },
    Part { name: "code", text: WindowText::Code, media_type: "text/html", description: "A live window's HTML" },
];

pub(super) fn templates() -> Vec<ResourceTemplate> {
    let template = |part: &Part| {
        ResourceTemplate::new(format!("{PREFIX}{{id}}/{}", part.name), format!("window-{}", part.name))
            .with_mime_type(part.media_type)
            .with_description(part.description)
    };
    PARTS.iter().map(template).collect()
}

pub(super) fn list(client: &Client) -> Result<Vec<Resource>, Error> {
    let mut resources = Vec::new();
    for window in client.windows()? {
        for part in PARTS {
            let name = format!("{}/{}", window.callback_id, part.name);
            let resource = Resource::new(format!("{PREFIX}{name}"), name)
                .with_title(format!("{}: {}", window.title, part.name))
                .with_mime_type(part.media_type)
                .with_description(part.description);
            resources.push(resource);
        }
    }
    Ok(resources)
}

pub(super) fn read(client: &Client, uri: &str) -> Result<ReadResourceResult, Error> {
    let Some((callback_id, part)) = parse_uri(uri) else {
        let advice = format!("{} is not {PREFIX}ID/ and then summary, console or code", quote(uri));
        return Err(Error::new(ErrorKind::NotFound, "No such resource", advice));
    };
    let text = client.window(callback_id)?.text(part.text)?;
    Ok(ReadResourceResult::new(vec![ResourceContents::text(text, uri).with_mime_type(part.media_type)]))
}

fn parse_uri(uri: &str) -> Option<(&str, &'static Part)> {
    let (callback_id, name) = uri.strip_prefix(PREFIX)?.split_once('/')?;
    Some((callback_id, PARTS.iter().find(|part| part.name == name)?))
}
