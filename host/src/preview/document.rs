//! What we add to a page under review: our script, a content policy, and a notice where there is no page.

use std::collections::BTreeSet;

use axum::body::{Body, Bytes};
use axum::http::{HeaderName, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use futures_util::{StreamExt, stream};
use shared::prepare::escape_html;
use shared::site::Site;

/// Paths that begin so are ours, and not the page's.
pub(super) const OURS: &str = "/__agent-interact/";
pub(super) const SCRIPT_NAME: &str = "pointer.js";
pub(super) const SCRIPT: &str = concat!(
    "(() => {\n",
    include_str!("../../../app/preview/describe.js"),
    include_str!("../../../app/preview/pointer.js"),
    "})();"
);
/// A document that has only comments in so many bytes gets the script at its very start.
const LONGEST_PREAMBLE: usize = 64 << 10;

/// The one frame of this document can go to these origins and nowhere else. With no `allow-` for them, the page opens
/// no window, starts no download, and cannot navigate the app.
pub fn frame_document(origins: &[String]) -> Response {
    let policy = format!(
        "default-src 'none'; style-src 'unsafe-inline'; frame-src {}; frame-ancestors 'self'",
        origins.join(" ")
    );
    let html = "<!doctype html><title>agent-interact</title>\
        <style>html, body, iframe { display: block; width: 100%; height: 100%; margin: 0; border: 0; background: #fff }</style>\
        <iframe title=page sandbox='allow-scripts allow-same-origin allow-forms allow-modals'></iframe>";
    ([(header::CONTENT_SECURITY_POLICY, policy), (header::REFERRER_POLICY, "no-referrer".to_owned())], Html(html))
        .into_response()
}

/// `sources` are origins that the page may reach besides its own, and `ancestors` those that may frame it.
pub(super) fn policy(sources: &[String], ancestors: &BTreeSet<String>) -> [(HeaderName, String); 3] {
    let ancestors: String = ancestors.iter().map(|origin| format!(" {origin}")).collect();
    let policy = format!(
        "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval' {}; frame-src 'self' data: blob:; \
         object-src 'none'; form-action 'self'; frame-ancestors 'self'{ancestors}",
        sources.join(" ")
    );
    [
        (header::CONTENT_SECURITY_POLICY, policy),
        connection_allowlist(sources),
        (header::X_DNS_PREFETCH_CONTROL, "off".to_owned()),
    ]
}

/// For the connections that no content policy governs: one that is only made ready, and WebRTC.
pub fn connection_allowlist(sources: &[String]) -> (HeaderName, String) {
    let patterns: String = sources.iter().map(|source| format!(" \"{source}\"")).collect();
    (HeaderName::from_static("connection-allowlist"), format!("(response-origin{patterns});redirects=allow"))
}

pub(super) fn sources_of(site: &Site) -> [String; 4] {
    let plain = if site.local_port().is_some() { ["http", "ws"] } else { ["https", "wss"] };
    ["https", "wss", plain[0], plain[1]].map(|scheme| format!("{scheme}://{site}"))
}

/// With `retries`, it looks every second whether there is a page by now.
pub(super) fn notice(status: StatusCode, heading: &str, hint: &str, retries: bool) -> Response {
    let retry = "setInterval(() => fetch('', {method: 'HEAD'}).then((reply) => reply.status == 502 || location.reload()), 1000)";
    let html = format!(
        "<!doctype html><meta charset=utf-8><body style='margin: 20vh 24px; color: #18181b; font: 18px/1.5 system-ui, \
         sans-serif; text-align: center; overflow-wrap: anywhere'><h1 style='font-size: 24px'>{}</h1><p>{}</p>\
         <script>console.error(document.querySelector('h1').textContent); {}</script>",
        escape_html(heading),
        escape_html(hint),
        if retries { retry } else { "" }
    );
    (status, Html(html)).into_response()
}

/// Puts our script before all of the page's own, on its first line, so that the page's line numbers stay. The rest
/// streams on.
pub(super) async fn with_script(html: Body, own_origin: &str) -> Body {
    let mut rest = html.into_data_stream().fuse();
    let mut start = Vec::new();
    while place_for_script(&start).is_none()
        && start.len() < LONGEST_PREAMBLE
        && let Some(Ok(chunk)) = rest.next().await
    {
        start.extend(chunk);
    }
    let at = place_for_script(&start).unwrap_or(0);
    start.splice(
        at..at,
        format!("<script src={OURS}{SCRIPT_NAME} data-origin='{}'></script>", escape_html(own_origin)).bytes(),
    );
    Body::from_stream(stream::iter([Ok(Bytes::from(start))]).chain(rest))
}

/// After the doctype, since an element before that would put the page into quirks mode. None if more must be read.
fn place_for_script(html: &[u8]) -> Option<usize> {
    const DOCTYPE: &[u8] = b"<!doctype";
    let mut rest = html.strip_prefix(b"\xef\xbb\xbf").unwrap_or(html);
    loop {
        rest = rest.trim_ascii_start();
        let is_doctype = rest.get(..DOCTYPE.len())?.eq_ignore_ascii_case(DOCTYPE);
        let end: &[u8] = match rest {
            [b'<', b'!', b'-', b'-', ..] => b"-->",
            [b'<', b'!' | b'?', ..] => b">",
            _ => break,
        };
        rest = &rest[memchr::memmem::find(rest, end)? + end.len()..];
        if is_doctype {
            break;
        }
    }
    Some(html.len() - rest.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_script_goes_after_the_doctype_and_before_anything_else() {
        for (before, after) in [
            ("<!DOCTYPE html>", "<html>"),
            ("\u{feff}<!-- a > b -->\n<?xml version='1.0'?><!doctype html>", "\n<!-- c -->"),
            ("\n", "<p>A fragment"),
        ] {
            assert_eq!(place_for_script(format!("{before}{after}").as_bytes()), Some(before.len()), "{before}");
        }
        assert_eq!(["<!doc", "<!-- not over yet"].map(|start| place_for_script(start.as_bytes())), [None, None]);
    }
}
