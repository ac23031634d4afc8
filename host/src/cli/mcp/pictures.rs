//! The pictures that the person gave with an answer, for the model to see.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::model::ContentBlock;
use serde_json::Value;
use shared::answer::Answer;

use crate::base::home::Home;
use crate::store::blobs::{Blobs, check_picture};

/// Model APIs refuse a picture of over 5 MB in Base64. A larger one goes by its path alone.
const MAX_BYTES: usize = 3_750_000;

pub(super) fn in_answer(answer: &Answer, home: &Home) -> Vec<ContentBlock> {
    let blobs = Blobs::new(home);
    // Any text field can hold a path, so only the files that the host itself stored are read.
    possible_paths(answer).into_iter().map(Path::new).filter(|path| blobs.holds(path)).filter_map(read).collect()
}

/// The attachments' paths, and every text in the answer's fields.
fn possible_paths(answer: &Answer) -> Vec<&str> {
    let mut paths: Vec<&str> = answer.attachments.iter().map(|file| file.path.as_str()).collect();
    for fields in [answer.data.as_object(), answer.fields.as_ref()].into_iter().flatten() {
        for value in fields.values() {
            match value {
                Value::String(text) => paths.push(text),
                Value::Array(items) => paths.extend(items.iter().filter_map(Value::as_str)),
                _ => {}
            }
        }
    }
    paths
}

fn read(path: &Path) -> Option<ContentBlock> {
    let media_type = check_picture(path).ok().filter(|media_type| *media_type != "image/svg+xml")?;
    let bytes = std::fs::read(path).ok().filter(|bytes| bytes.len() <= MAX_BYTES)?;
    Some(ContentBlock::image(BASE64_STANDARD.encode(bytes), media_type))
}
