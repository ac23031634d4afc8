//! The files beside a page: nothing above its folder, nothing hidden, and nothing that a rule for `Read` is about.
//!
//! A page can pass on to its agent whatever it loads.

use std::path::{Component, Path, PathBuf};

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use shared::text;

use crate::base::page_file::PageFile;
use crate::permissions::Permissions;
use crate::store::blobs;

const MOST_BYTES: u64 = 64 << 20;

/// `path` is from the page's folder, and decoded.
pub fn respond(page: &PageFile, path: &str, permissions: &Permissions) -> Response {
    let read = find(page, path, permissions).and_then(|file| Ok((blobs::read(&file, MOST_BYTES)?, file)));
    let Ok((bytes, file)) = read else { return StatusCode::NOT_FOUND.into_response() };
    let media_type = mime_guess::from_path(file).first_or_octet_stream();
    // With no charset, a browser would take UTF-8 for Latin-1. Any other text says itself what it is.
    match (media_type.type_() == "text").then(|| text::decode(&bytes)) {
        Some(Ok(text)) => {
            ([(header::CONTENT_TYPE, format!("{media_type}; charset=utf-8"))], text.into_owned()).into_response()
        }
        _ => ([(header::CONTENT_TYPE, media_type.to_string())], bytes).into_response(),
    }
}

/// The error says why it is not given.
pub fn find(page: &PageFile, path: &str, permissions: &Permissions) -> Result<PathBuf, String> {
    let folder = page.path.parent().unwrap_or(&page.path);
    let relative = Path::new(path.trim_start_matches('/'));
    let is_plain =
        |part: Component<'_>| matches!(part, Component::Normal(name) if !name.as_encoded_bytes().starts_with(b"."));
    let is_inside = |relative: &Path| relative.components().all(is_plain) || folder.join(relative) == page.path;
    let outside = || "is hidden, or outside the page's folder".to_owned();
    let mut named = is_inside(relative).then(|| folder.join(relative)).ok_or_else(outside)?;
    if named.is_dir() {
        named.push("index.html");
    }
    let real = named.canonicalize().map_err(|error| error.to_string())?;
    if !real.strip_prefix(folder).is_ok_and(is_inside) || !real.is_file() {
        return Err(outside());
    }
    match permissions.read_restriction(&page.reader, &named) {
        // For the page itself, a rule that asks has had its answer.
        Some((judgement, _)) if real != page.path || judgement.denies() => Err(judgement.verdict().reason()),
        _ => Ok(real),
    }
}
