//! Hands files that are dropped on a window to its page.

use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use shared::limits;
use shared::protocol::window::DROPPED_EVENT;

/// A file that is too large goes as its name and size alone, and one that cannot be read with a size of -1.
fn describe(path: &Path) -> Value {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    match path.metadata().ok().filter(|file| file.is_file()).map(|file| file.len()) {
        Some(size) if size > limits::ATTACHMENT_BYTES => json!({"name": name, "size": size}),
        size => match size.and_then(|_| std::fs::read(path).ok()) {
            Some(bytes) => json!({"name": name, "bytes": BASE64_STANDARD.encode(bytes)}),
            None => json!({"name": name, "size": -1}),
        },
    }
}

/// The script that delivers them, to the element at this point.
pub fn script(paths: &[PathBuf], (x, y): (i32, i32)) -> String {
    let files: Value = paths.iter().take(limits::ATTACHMENTS + 1).map(|path| describe(path)).collect();
    format!(
        "(document.elementFromPoint({x}, {y}) ?? document.body).dispatchEvent(Object.assign(
            new Event('{DROPPED_EVENT}', {{bubbles: true}}),
            {{files: {files}.map((file) => 'bytes' in file
                ? new File([Uint8Array.from(atob(file.bytes), (letter) => letter.charCodeAt(0))], file.name)
                : file)}}))"
    )
}
