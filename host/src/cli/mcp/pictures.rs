//! The pictures that the person gave with an answer, for the model to see.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::ImageFormat;
use rmcp::model::ContentBlock;
use serde_json::Value;
use shared::answer::Answer;

use crate::base::home::Home;
use crate::store::blobs::{Blobs, JPEG, SVG, check_picture};
use crate::store::crops;

/// Model APIs refuse a picture of over 5 MB in Base64, and among many, one with a longer side than this.
const MAX_BYTES: usize = 3_750_000;
const MAX_SIDE: u32 = 2_000;

pub(super) fn in_answer(answer: &Answer, home: &Home) -> Vec<ContentBlock> {
    let blobs = Blobs::new(home);
    // Any text field can hold a path, so only the files that the host itself stored are read.
    possible_paths(answer).into_iter().map(Path::new).filter(|path| blobs.holds(path)).filter_map(read).collect()
}

/// The paths of the attachments and the crops, and every text in the answer's fields.
fn possible_paths(answer: &Answer) -> Vec<&str> {
    let mut paths: Vec<&str> = answer.attachments.iter().map(|file| file.path.as_str()).collect();
    paths
        .extend(answer.review.iter().flat_map(|review| &review.comments).filter_map(|comment| comment.crop.as_deref()));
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

/// One that is too large goes as a smaller copy. Its path is still that of the whole.
fn read(path: &Path) -> Option<ContentBlock> {
    let media_type = check_picture(path).ok().filter(|media_type| *media_type != SVG)?;
    let bytes = std::fs::read(path).ok()?;
    let longer_side = crops::dimensions(path).map_or(0, |(width, height)| width.max(height));
    if bytes.len() <= MAX_BYTES && longer_side <= MAX_SIDE {
        return Some(ContentBlock::image(BASE64_STANDARD.encode(bytes), media_type));
    }
    crops::check(path).ok()?;
    let side = longer_side.min(MAX_SIDE);
    let smaller =
        crops::encode(&crops::open(path).ok()?.thumbnail(side, side).into_rgb8().into(), ImageFormat::Jpeg).ok()?;
    (smaller.len() <= MAX_BYTES).then(|| ContentBlock::image(BASE64_STANDARD.encode(smaller), JPEG))
}
