//! What a table's cell shows: a link for an address, a colour and an icon for a status, or else its text.

use leptos::prelude::*;
use shared::reveal::hides_something;
use shared::status::Status;

use crate::dom::icon::{self, icon};

/// `shown` is the view of `text`.
pub fn cell_content(text: &str, shown: AnyView, is_status: bool) -> AnyView {
    if let Some(status) = Status::of(text).filter(|_| is_status) {
        let (tone, path) = match status {
            Status::Good => ("success", icon::SUCCESS),
            Status::Bad => ("error", icon::ERROR),
            Status::Doubtful => ("warning", icon::WARNING),
            Status::UnderWay => ("info", icon::CLOCK),
            Status::Off => ("", icon::CIRCLE),
        };
        return view! { <span class="status" data-tone=tone>{icon(path)}{shown}</span> }.into_any();
    }
    match link_of(text) {
        Some(href) => view! { <a href=href target="_blank" rel="noopener noreferrer">{shown}</a> }.into_any(),
        None => shown,
    }
}

/// Only where the text is the whole address, so that it says where it leads.
fn link_of(text: &str) -> Option<String> {
    if text.contains([' ', '\n', '…', '⟦']) || hides_something(text) {
        return None;
    }
    if text.starts_with("https://") || text.starts_with("http://") {
        return Some(text.to_owned());
    }
    let is_plain = |part: &str| {
        !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._+-".contains(&byte))
    };
    let (user, host) = text.split_once('@')?;
    let has_domain = host
        .rsplit_once('.')
        .is_some_and(|(_, last)| last.len() > 1 && last.bytes().all(|byte| byte.is_ascii_alphabetic()));
    (is_plain(user) && is_plain(host) && has_domain && host.starts_with(char::is_alphabetic))
        .then(|| format!("mailto:{text}"))
}
