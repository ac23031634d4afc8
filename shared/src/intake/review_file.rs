//! A review's text takes the place of its file, so that the journal keeps what was reviewed.

use crate::dialog::review::Review;
use crate::node::Upload;
use crate::{patch, text};

/// The error says what is wrong with the file.
pub fn review_file(review: &mut Review, bytes: &[u8], extension: Option<&str>) -> Result<(), String> {
    let text = text::decode(bytes).map_err(|error| {
        if patch::looks_like_patch(&String::from_utf8_lossy(bytes)) {
            format!("{}; leave that file out of the patch, as with `git diff -- . ':!FILE'`", error.cause())
        } else {
            error.to_string()
        }
    })?;
    let is_patch = match extension {
        Some("patch" | "diff") => true,
        Some("md" | "markdown") => false,
        _ => patch::looks_like_patch(&text),
    };
    if is_patch {
        review.patch = Some(text.into_owned());
    } else if text.contains('\0') {
        return Err("is binary; give Markdown or a patch".to_owned());
    } else {
        review.markdown = Some(text.into_owned());
    }
    review.upload = Upload::default();
    Ok(())
}
