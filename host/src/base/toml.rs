//! TOML files, as editors save them.

use std::io::{self, ErrorKind};
use std::path::Path;

use toml_edit::{DocumentMut, TomlError};

use super::home::{behind_links, write_private};

/// None if there is no such file.
pub fn read(path: &Path) -> Result<Option<DocumentMut>, String> {
    match std::fs::read(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        read => parse(&read.map_err(|error| error.to_string())?).map(Some),
    }
}

/// Writes a file of the user's own again, with the line ends that it had.
pub fn replace(path: &Path, document: &DocumentMut) -> io::Result<()> {
    let old_bytes = std::fs::read(path).unwrap_or_default();
    let old_text = shared::text::decode(&old_bytes).unwrap_or_default();
    let text = with_line_ends_of(&old_text, document.to_string());
    write_private(&behind_links(path), text.as_bytes())
}

/// The error is one line.
pub fn parse(bytes: &[u8]) -> Result<DocumentMut, String> {
    let text = shared::text::decode(bytes).map_err(|error| error.to_string())?;
    text.parse().map_err(|error: TomlError| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        format!("line {}: {}", before.matches('\n').count() + 1, error.message().replace('\n', ", "))
    })
}

/// toml_edit writes line feeds, whatever it read.
pub fn with_line_ends_of(original: &str, edited: String) -> String {
    if original.contains("\r\n") { edited.replace("\r\n", "\n").replace('\n', "\r\n") } else { edited }
}
