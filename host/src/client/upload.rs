//! Sends the local files that a request names, since the host opens no path that it is given.

use std::fs::File;
use std::io::{self, Read, Seek};

use serde::Deserialize;
use serde_json::{Value, json};
use shared::dialog::Request;
use shared::dialog::review::Uploaded;
use shared::problem::{Pointer, Refusal};
use shared::protocol::page::BLOBS_PATH;
use shared::screen::Manner;
use shared::{intake, limits};
use ureq::http::Method;

use super::connect::Client;
use super::http::{json_body, read_json, unsendable};
use super::read_rules::{Connect, Readable, expand_home};
use crate::base::error::Error;
use crate::base::replies::StoredBlob;
use crate::base::shown_file::ShownFile;
use crate::base::wire::Control;

/// The name that stands for stdin.
pub const STDIN: &str = "-";

/// None for stdin.
pub fn readable(path: &str, connect: &dyn Connect) -> Result<Option<Readable>, Error> {
    if path == STDIN {
        Readable::check_stdin(connect).map(|()| None)
    } else {
        Readable::check(&expand_home(path), connect).map(Some)
    }
}

/// Opens a file so that it can be read more than once. The error says what to do.
pub fn open(path: &str, readable: Option<&Readable>, max_bytes: u64) -> Result<File, String> {
    let unreadable = |error: io::Error| format!("{path}: {error}; give the path of a file that you can read");
    let file = open_seekable(readable, max_bytes).map_err(unreadable)?;
    match file.metadata().map_err(unreadable)?.len() {
        0 if path == STDIN => Err("nothing came on stdin; check the command that is piped in".to_owned()),
        0 => Err(format!("{path} is empty")),
        size if size > max_bytes => {
            Err(format!("{path} is over {} MiB, which is the most; give a part of it", max_bytes >> 20))
        }
        _ => Ok(file),
    }
}

fn open_seekable(readable: Option<&Readable>, max_bytes: u64) -> io::Result<File> {
    let Some(readable) = readable else { return copy_to_temporary_file(io::stdin(), max_bytes) };
    let file = readable.open()?;
    if file.metadata()?.is_file() { Ok(file) } else { copy_to_temporary_file(file, max_bytes) }
}

/// Copies one byte past the limit at the most, so that an endless pipe is refused too.
fn copy_to_temporary_file(pipe: impl Read, max_bytes: u64) -> io::Result<File> {
    let mut copy = tempfile::tempfile()?;
    io::copy(&mut pipe.take(max_bytes + 1), &mut copy)?;
    copy.rewind()?;
    Ok(copy)
}

/// The limit for the file of this node, or of this request.
fn max_bytes_for(owner: &Value, at: &Pointer) -> u64 {
    match owner["kind"].as_str().or(owner["type"].as_str()) {
        _ if is_reviewed_picture(at) => limits::ATTACHMENT_BYTES,
        Some("image" | "review" | "markdown" | "code" | "diff") => limits::ATTACHMENT_BYTES,
        _ => limits::DATA_BYTES,
    }
}

fn is_reviewed_picture(at: &Pointer) -> bool {
    Pointer::root().key("images").holds(at)
}

impl Client {
    /// For a request for consent, gives the files as they were.
    pub(super) fn upload_request_files(&self, request: &mut Request) -> Result<Vec<ShownFile>, Error> {
        let manner = request.manner();
        let mut shown = Vec::new();
        let mut value = request.to_value();
        let mut before_reading = |path: &str| {
            if manner == Manner::Consent && path != STDIN {
                shown.extend(ShownFile::note(&expand_home(path)));
            }
        };
        if self.replace_files(&mut value, manner != Manner::Toast, &mut before_reading)? {
            *request = Request::deserialize(value).map_err(unsendable)?;
        }
        Ok(shown)
    }

    /// The patch with blobs for its files. None if it names no file: then it is best sent just as it was written.
    pub(super) fn upload_patch_files(&self, patch: &[u8]) -> Result<Option<Vec<u8>>, Error> {
        // The host says what is wrong with a patch that cannot be read.
        let Ok(mut value) = intake::options(patch) else { return Ok(None) };
        if self.replace_files(&mut value, false, &mut |_| {})? { json_body(&value).map(Some) } else { Ok(None) }
    }

    /// Puts a `blob` in the place of each `file`, and returns whether there was any. This works on JSON because a
    /// patch has no type. With `opens_window`, the window loads while the files are sent and read.
    fn replace_files(
        &self,
        value: &mut Value,
        opens_window: bool,
        before_reading: &mut dyn FnMut(&str),
    ) -> Result<bool, Error> {
        let mut found_any = false;
        intake::visit(value, &Pointer::root(), &mut |owner, at| -> Result<(), Error> {
            let Some(path) = owner["file"].as_str().map(str::to_owned) else { return Ok(()) };
            let readable = readable(&path, self)?;
            before_reading(&path);
            let file = self
                .open_for_upload(&path, readable.as_ref(), max_bytes_for(owner, at))
                .map_err(|advice| Refusal::at("The file cannot be read", &at.key("file"), advice))?;
            if opens_window && !found_any {
                self.expect_dialog()?;
            }
            found_any = true;
            owner["blob"] = self.upload(&path, &file)?.blob.into();
            if owner["type"] == "review" && path != STDIN {
                let pictures = self.upload_pictures_beside(&expand_home(&path), &file)?;
                owner["uploaded"] = json!(Uploaded { pictures, ..Uploaded::default() });
            }
            if (owner["type"] == "review" || is_reviewed_picture(at)) && path != STDIN && owner["name"].is_null() {
                owner["name"] = path.into();
            }
            if let Some(fields) = owner.as_object_mut() {
                fields.shift_remove("file");
            }
            Ok(())
        })?;
        Ok(found_any)
    }

    fn open_for_upload(&self, path: &str, readable: Option<&Readable>, max_bytes: u64) -> Result<File, String> {
        // The MCP server's stdin carries its protocol, and any other pipe could keep it waiting.
        if self.over_mcp && (path == STDIN || expand_home(path).metadata().is_ok_and(|file| !file.is_file())) {
            return Err(format!("{path} is not a plain file; save the output to one, and name that"));
        }
        open(path, readable, max_bytes)
    }

    /// Has a window loaded meanwhile.
    pub(super) fn expect_dialog(&self) -> Result<(), Error> {
        self.with_host(|connection| connection.control(&Control::ExpectDialog(self.caller_env()))).map(drop)
    }

    pub(super) fn upload(&self, path: &str, mut file: &File) -> Result<StoredBlob, Error> {
        let name = if path == STDIN { "stdin" } else { path };
        let encoded_name: String = url::form_urlencoded::byte_serialize(name.as_bytes()).collect();
        self.with_host(|connection| {
            file.rewind()?;
            read_json(connection.send(Method::POST, &format!("{BLOBS_PATH}?name={encoded_name}"), file, None)?)
        })
    }
}
