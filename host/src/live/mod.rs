//! Live windows: an agent's own HTML, with a two-way console.
//!
//! The broker keeps a live window as it does a dialog. Here is what a dialog lacks: the console, and the page.

mod console;
mod control;
pub mod document;
mod report;

use shared::answer::DialogId;
use shared::dialog::Request;
use shared::dialog::live::Show;
use shared::limits;
use shared::problem::{Pointer, Refusal, quote};

pub use console::{Author, Console, Consoles, Entry, Viewer};
pub use control::Control;
pub use report::{closing_event, listing, summary, transcript};

use crate::failure::Failure;
use crate::journal::Record;
use crate::secret;

const PREFIX: &str = "nimble_";

pub fn callback_id(id: &DialogId) -> String {
    id.as_str().replacen("d-", PREFIX, 1)
}

pub fn parse_id(callback_id: &str) -> Result<DialogId, Failure> {
    callback_id
        .trim()
        .strip_prefix(PREFIX)
        .and_then(|rest| DialogId::parse(&format!("d-{rest}")))
        .ok_or_else(|| unknown(callback_id))
}

pub fn unknown(callback_id: &str) -> Failure {
    Failure::new(
        404,
        "No such window",
        format!("no live window {} is on record; see `agent-interact window list`", quote(callback_id)),
    )
}

/// The request for a window, with a built-in page in place of its name.
pub fn request(mut show: Show) -> Result<Request, Failure> {
    let refuse = |status: u16, error: &str, advice: String| Failure {
        status,
        refusal: Refusal::at(error, &Pointer::root().key("html"), advice),
    };
    if let Some(name) = show.html.trim().strip_prefix("path:") {
        show.html = document::template(name).map_err(|advice| refuse(400, "No such page", advice))?.to_owned();
    }
    if show.html.trim().is_empty() {
        return Err(refuse(400, "The page is empty", "give HTML: a fragment, or a whole document".to_owned()));
    }
    if show.html.len() > limits::PAGE_BYTES {
        let advice = format!("a page takes at most {} MiB; load large resources over https", limits::PAGE_BYTES >> 20);
        return Err(refuse(413, "The page is too large", advice));
    }
    Ok(show.into())
}

/// The secret of a window's shell, which is good for its own console and nothing else.
pub fn shell_secret(record: &Record) -> String {
    secret::digest(&format!("shell {}", record.ticket))
}

/// The agent's page can read its own address, so the key in that opens only the page itself.
pub fn page_key(record: &Record) -> String {
    secret::digest(&format!("page {}", record.ticket))
}

/// Where a window, or a tab, finds the shell.
pub fn shell_path(record: &Record) -> String {
    format!("/live/{}#{}", callback_id(&record.id), shell_secret(record))
}
