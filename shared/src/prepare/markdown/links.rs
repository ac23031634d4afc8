//! Links and pictures. Only web and mail links work, and nothing loads from the network by itself.

use std::collections::BTreeMap;

use linkify::{LinkFinder, LinkKind};
use pulldown_cmark::{Event, Parser, Tag};

use super::syntax::FLAVOUR;
use crate::prepare::markup::{Writer, escape};
use crate::protocol::page::BLOBS_PATH;
use crate::words::fill;

/// The addresses of a document's pictures that are files.
pub fn local_pictures(markdown: &str) -> Vec<String> {
    let address = |event: Event<'_>| match event {
        Event::Start(Tag::Image { dest_url, .. }) if !dest_url.contains("://") => Some(dest_url.into_string()),
        _ => None,
    };
    if markdown.contains("![") { Parser::new_ext(markdown, FLAVOUR).filter_map(address).collect() } else { Vec::new() }
}

pub fn has_pictures(markdown: &str) -> bool {
    markdown.contains("![")
        && Parser::new_ext(markdown, FLAVOUR).any(|event| matches!(event, Event::Start(Tag::Image { .. })))
}

/// The links and images that are open, the innermost last.
#[derive(Default)]
pub(super) struct OpenLinks(Vec<Inline>);

/// What a link or an image has become.
#[derive(Clone, Copy, PartialEq)]
enum Inline {
    Link,
    InertLink,
    /// With its description below it.
    Picture,
    /// A button that loads an image.
    RemoteImage,
}

fn has_scheme(url: &str, schemes: &[&str]) -> bool {
    schemes.iter().any(|scheme| url.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme)))
}

/// A link's address shows as its title, whatever its text claims.
fn link_tag(url: &str) -> String {
    format!("<a href='{0}' title='{0}' target=_blank rel='noopener noreferrer'>", escape(url))
}

/// The host that a browser would ask for this URL, which has a scheme.
fn host_of(url: &str) -> &str {
    let authority = url.split(['/', '\\', '?', '#']).filter(|piece| !piece.is_empty()).nth(1).unwrap_or_default();
    authority.rsplit('@').next().unwrap_or(authority)
}

impl OpenLinks {
    /// Links do not nest, so one inside another, or inside an image, is inert.
    pub(super) fn open_link(&mut self, url: &str) -> String {
        if has_scheme(url, &["http://", "https://", "mailto:"]) && self.0.is_empty() {
            self.0.push(Inline::Link);
            link_tag(url)
        } else {
            self.0.push(Inline::InertLink);
            format!("<span class=inert title='{}'>", escape(url))
        }
    }

    /// `line` is the attributes by which a review points at it.
    pub(super) fn open_image(
        &mut self,
        url: &str,
        pictures: &BTreeMap<String, String>,
        line: &str,
        writer: Writer,
    ) -> String {
        if let Some(blob) = pictures.get(url) {
            self.0.push(Inline::Picture);
            let (blob, url) = (escape(blob), escape(url));
            return format!("<span class=picture><img src='{BLOBS_PATH}/{blob}' alt='{url}' data-quote='{url}'{line}>");
        }
        if !has_scheme(url, &["https://"]) || self.0.contains(&Inline::RemoteImage) {
            // With no description, nothing else would show of it.
            return format!("{}{} ", self.open_link(url), writer.text(&fill(writer.words.picture_at, url)));
        }
        self.0.push(Inline::RemoteImage);
        let label = fill(writer.words.load_image, host_of(url));
        format!("<button class=remote data-src='{}'>{}<span>", escape(url), escape(&label))
    }

    pub(super) fn close(&mut self) -> &'static str {
        match self.0.pop() {
            Some(Inline::Link) => "</a>",
            Some(Inline::InertLink | Inline::Picture) => "</span>",
            Some(Inline::RemoteImage) => "</span></button>",
            None => "",
        }
    }

    /// Text, in which a bare web address is a link.
    pub(super) fn text(&self, text: &str, writer: Writer) -> String {
        let mut html = String::new();
        for span in LinkFinder::new().kinds(&[LinkKind::Url]).spans(text) {
            let piece = writer.text(span.as_str());
            let is_web_address = span.kind().is_some() && has_scheme(span.as_str(), &["http://", "https://"]);
            if is_web_address && self.0.is_empty() {
                html += &format!("{}{piece}</a>", link_tag(span.as_str()));
            } else {
                html += &piece;
            }
        }
        html
    }
}
