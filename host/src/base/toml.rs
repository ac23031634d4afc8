//! TOML files, as editors save them.

use toml_edit::{DocumentMut, TomlError};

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
