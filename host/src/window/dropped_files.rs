//! Hands files that are dropped on a window to its page.

use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use shared::limits;
use shared::protocol::window::DROPPED_EVENT;
use tao::dpi::LogicalPosition;

/// The script that delivers the files to the element at this point.
pub fn script(paths: &[PathBuf], point: LogicalPosition<i32>) -> String {
    let LogicalPosition { x, y } = point;
    // One more than the limit, so that the page can say that there were too many.
    let files: Value = paths.iter().take(limits::ATTACHMENTS + 1).map(|path| describe(path)).collect();
    format!(
        "(document.elementFromPoint({x}, {y}) ?? document.body).dispatchEvent(Object.assign(
            new Event('{DROPPED_EVENT}', {{bubbles: true}}),
            {{files: {files}.map((file) => 'bytes' in file
                ? new File([Uint8Array.from(atob(file.bytes), (letter) => letter.charCodeAt(0))], file.name)
                : file)}}))"
    )
}

/// A file that is too large goes as its name and size alone, and one that cannot be read with a size of -1.
fn describe(path: &Path) -> Value {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let unreadable = json!({"name": name, "size": -1});
    let size = match path.metadata() {
        Ok(metadata) if metadata.is_file() => metadata.len(),
        _ => return unreadable,
    };
    if size > limits::ATTACHMENT_BYTES {
        return json!({"name": name, "size": size});
    }
    match std::fs::read(path) {
        Ok(bytes) => json!({"name": name, "bytes": BASE64_STANDARD.encode(bytes)}),
        Err(_) => unreadable,
    }
}
