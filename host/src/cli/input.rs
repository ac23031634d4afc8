//! A command's input: a literal, `@file`, or `-` for stdin.

use std::io::{self, Read};

use serde_json::Value;
use shared::intake::{self, IntakeError};
use shared::limits;
use shared::problem::{Pointer, Refusal};

use crate::base::error::Error;
use crate::base::page_file::PageFile;
use crate::client::{Connect, Readable};

/// Reads an argument that stands for JSON.
pub fn read(argument: &str, connect: &dyn Connect) -> Result<Vec<u8>, Error> {
    if argument.ends_with(".json") && !argument.starts_with('@') && !argument.contains('{') {
        return Err(Error::invalid("Invalid JSON", format!("this looks like a file's name; pass it as @{argument}")));
    }
    read_any(argument, connect)
}

/// Reads an argument that stands for any text.
pub fn read_any(argument: &str, connect: &dyn Connect) -> Result<Vec<u8>, Error> {
    match argument.strip_prefix('@') {
        Some(path) => read_file(path, &Readable::check(path.as_ref(), connect)?),
        None if argument == "-" => Readable::check_stdin(connect).and_then(|()| read_limited("stdin", io::stdin())),
        None => Ok(argument.into()),
    }
}

fn read_file(path: &str, readable: &Readable) -> Result<Vec<u8>, Error> {
    let file = readable.open().map_err(|error| unreadable(path, &error))?;
    read_limited(path, file)
}

/// Reading stops just past the limit, so that endless input is refused too.
fn read_limited(name: &str, reader: impl Read) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    reader.take(limits::REQUEST_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(|error| unreadable(name, &error))?;
    if bytes.len() > limits::REQUEST_BYTES { Err(IntakeError::TooLarge.into()) } else { Ok(bytes) }
}

fn unreadable(name: &str, error: &io::Error) -> Error {
    Error::invalid("The input cannot be read", format!("{name}: {error}; pass the text itself, @file, or - for stdin"))
}

/// The `port` in the optional JSON of `start`, `stop` and `status`.
pub fn port(argument: Option<String>, connect: &dyn Connect) -> Result<Option<u16>, Error> {
    let Some(argument) = argument else { return Ok(None) };
    let text = match &intake::options(&read(&argument, connect)?)?["port"] {
        Value::Null => return Ok(None),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    let Ok(port) = text.trim().parse() else {
        let advice = "must be a whole number from 0 to 65535";
        return Err(Refusal::at("Invalid port", &Pointer::root().key("port"), advice).into());
    };
    Ok(Some(port))
}

/// The HTML that an argument stands for, and its file. A built-in page keeps its name, which the host resolves.
pub fn page(argument: &str, connect: &dyn Connect) -> Result<(String, Option<PageFile>), Error> {
    let path = match argument.strip_prefix("path:") {
        Some(uri) if uri.starts_with("skill://") => return Ok((argument.to_owned(), None)),
        Some(path) => Some(path.strip_prefix("file://").unwrap_or(path)),
        None if argument.ends_with(".html") && !argument.starts_with('@') && !argument.contains('<') => {
            let advice = format!("it looks like a file's name; pass it as @{argument}");
            return Err(Error::invalid("This is no HTML", advice));
        }
        None => argument.strip_prefix('@'),
    };
    let Some(path) = path else { return Ok((intake::text(&read_any(argument, connect)?)?, None)) };
    let readable = Readable::check(path.as_ref(), connect)?;
    Ok((intake::text(&read_file(path, &readable)?)?, readable.as_page(connect)?))
}
