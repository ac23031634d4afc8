//! Sends the local files that a request names, since the host opens no path that it is given.

use std::fs::File;
use std::io::{self, Read, Seek};

use serde::Deserialize;
use serde_json::Value;
use shared::dialog::Request;
use shared::problem::{Pointer, Refusal};
use shared::protocol::page::BLOBS_PATH;
use shared::screen::Manner;
use shared::{intake, limits};
use ureq::http::Method;

use super::{Client, read_json};
use crate::failure::Failure;
use crate::wire::Control;

/// The name that stands for stdin.
pub const STDIN: &str = "-";

/// Opens a file so that it can be read more than once: a pipe is first copied. The error says what to do.
pub fn open(path: &str, most: u64) -> Result<File, String> {
    let unreadable = |error: io::Error| format!("{path}: {error}; give the path of a file that you can read");
    let spool = |source: &mut dyn Read| {
        let mut copy = tempfile::tempfile()?;
        io::copy(&mut source.take(most + 1), &mut copy).and_then(|_| copy.rewind()).map(|()| copy)
    };
    let file = match path {
        STDIN => spool(&mut io::stdin()),
        _ => File::open(expand(path))
            .and_then(|mut file| if file.metadata()?.is_file() { Ok(file) } else { spool(&mut file) }),
    };
    let file = file.map_err(unreadable)?;
    match file.metadata().map_err(unreadable)?.len() {
        0 if path == STDIN => Err("nothing came on stdin; check the command that is piped in".to_owned()),
        0 => Err(format!("{path} is empty")),
        size if size > most => Err(format!("{path} is over {} MiB, which is the most; give a part of it", most >> 20)),
        _ => Ok(file),
    }
}

/// No shell has expanded a path inside JSON.
fn expand(path: &str) -> std::path::PathBuf {
    let in_home = path.strip_prefix("~/").and_then(|rest| Some(etcetera::home_dir().ok()?.join(rest)));
    in_home.unwrap_or_else(|| path.into())
}

impl Client {
    pub(super) fn upload_files(&self, request: &mut Request) -> Result<(), Failure> {
        let mut value = request.to_value();
        if self.replace_files(&mut value, request.manner() != Manner::Toast)? {
            *request =
                Request::deserialize(value).map_err(|error| Failure::local("The request cannot be sent", error))?;
        }
        Ok(())
    }

    /// Puts a `blob` in the place of each `file`. Returns whether there was any.
    /// With `opens_window`, the window loads while the files are sent and read.
    pub(super) fn replace_files(&self, value: &mut Value, opens_window: bool) -> Result<bool, Failure> {
        let mut found = false;
        intake::visit(value, &Pointer::root(), &mut |owner, at| {
            let Some(path) = owner["file"].as_str().map(str::to_owned) else { return Ok::<(), Failure>(()) };
            let refuse = |advice: String| Refusal::at("The file cannot be read", &at.key("file"), advice);
            // A server's stdin carries its protocol, and any other pipe could keep it waiting.
            if self.over_mcp && (path == STDIN || expand(&path).metadata().is_ok_and(|file| !file.is_file())) {
                return Err(refuse(format!("{path} is not a plain file; save the output to one, and name that")).into());
            }
            let most = match owner["kind"].as_str().or(owner["type"].as_str()) {
                Some("image") => limits::ATTACHMENT_BYTES,
                Some("review") => limits::DIFF_BYTES as u64,
                _ => limits::DATA_BYTES,
            };
            let file = open(&path, most).map_err(refuse)?;
            if opens_window && !found {
                self.with_host(|link| self.control(link, &Control::Expect(self.desk())))?;
            }
            owner["blob"] = self.upload(&path, &file)?;
            if owner["type"] == "review" && owner["name"].is_null() && path != STDIN {
                owner["name"] = path.into();
            }
            found = owner.as_object_mut().and_then(|fields| fields.shift_remove("file")).is_some();
            Ok(())
        })?;
        Ok(found)
    }

    fn upload(&self, path: &str, mut file: &File) -> Result<Value, Failure> {
        let name: String =
            url::form_urlencoded::byte_serialize(if path == STDIN { "stdin" } else { path }.as_bytes()).collect();
        let stored = self.with_host(|link| {
            file.rewind()?;
            read_json(self.send(link, Method::POST, &format!("{BLOBS_PATH}?name={name}"), file, None)?)
        })?;
        Ok(stored["blob"].clone())
    }
}
