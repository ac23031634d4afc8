//! A command's JSON: a literal, `@file`, or `-` for stdin.

use std::fs::File;
use std::io::Read;

use shared::problem::{Pointer, Refusal};
use shared::{intake, limits};

use crate::failure::Failure;

pub fn read(argument: &str) -> Result<Vec<u8>, Failure> {
    if argument.ends_with(".json") && !argument.starts_with('@') && !argument.contains('{') {
        return Err(Failure::new(
            400,
            "Invalid JSON",
            format!("this looks like a file's name; pass it as @{argument}"),
        ));
    }
    read_any(argument)
}

/// The same three ways, for any text.
pub fn read_any(argument: &str) -> Result<Vec<u8>, Failure> {
    let unreadable = |name: &str, error: std::io::Error| {
        Failure::new(
            400,
            "The input cannot be read",
            format!("{name}: {error}; pass the text itself, @file, or - for stdin"),
        )
    };
    let (name, source): (&str, Box<dyn Read>) = match argument.strip_prefix('@') {
        Some(path) => (path, Box::new(File::open(path).map_err(|error| unreadable(path, error))?)),
        None if argument == "-" => ("stdin", Box::new(std::io::stdin())),

        None => return Ok(argument.into()),
    };
    // Reading stops just past the limit, so that endless input is refused too.
    let mut bytes = Vec::new();
    source.take(limits::REQUEST_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(|error| unreadable(name, error))?;
    if bytes.len() > limits::REQUEST_BYTES { Err(intake::too_large().into()) } else { Ok(bytes) }
}

/// The `port` in the optional JSON of `start`, `stop` and `status`.
pub fn port(argument: Option<String>) -> Result<Option<u16>, Failure> {
    let Some(argument) = argument else { return Ok(None) };
    let options = intake::options(&read(&argument)?)?;
    let Some(port) = options.get("port").filter(|port| !port.is_null()) else { return Ok(None) };
    let text = port.as_str().map_or_else(|| port.to_string(), str::to_owned);
    let advice = "must be a whole number from 0 to 65535";
    text.trim().parse().map(Some).map_err(|_| Refusal::at("Invalid port", &Pointer::root().key("port"), advice).into())
}

/// The HTML that an argument stands for. A built-in page keeps its name.
pub fn page(argument: &str) -> Result<String, Failure> {
    let bytes = match argument.strip_prefix("path:") {
        Some(uri) if uri.starts_with("skill://") => return Ok(argument.to_owned()),
        Some(file) => read_any(&format!("@{}", file.strip_prefix("file://").unwrap_or(file)))?,
        None if argument.ends_with(".html") && !argument.starts_with('@') && !argument.contains('<') => {
            return Err(Failure::new(
                400,
                "This is no HTML",
                format!("it looks like a file's name; pass it as @{argument}"),
            ));
        }
        None => read_any(argument)?,
    };
    Ok(intake::text(&bytes)?)
}
