//! A review's text takes the place of its file, so that the journal keeps what was reviewed.

use crate::dialog::review::Review;
use crate::node::Upload;
use crate::text::TextError;
use crate::{patch, text};

/// The error says what is wrong with the file.
pub fn review_file(review: &mut Review, bytes: &[u8], extension: Option<&str>) -> Result<(), String> {
    review.upload = Upload::default();
    let text = match text::decode(bytes) {
        Ok(text) => text,
        Err(error) => {
            let may_be_patch =
                !matches!(extension, Some("md" | "markdown")) && matches!(error, TextError::NotUtf8 { .. });
            let decoded = (may_be_patch && patch::looks_like_patch(&String::from_utf8_lossy(bytes)))
                .then(|| patch::bytes::decode(bytes));
            let (text, not_utf8) = decoded.flatten().ok_or_else(|| error.to_string())?;
            review.patch = Some(text);
            review.uploaded.not_utf8 = not_utf8;
            return Ok(());
        }
    };
    let is_patch = match extension {
        Some("patch" | "diff") => true,
        Some("md" | "markdown") => false,
        _ => patch::looks_like_patch(&text),
    };
    if is_patch {
        review.patch = Some(text.into_owned());
    } else if text.contains('\0') {
        return Err("is binary; give Markdown, a patch, or a PNG, JPEG, GIF or WebP picture".to_owned());
    } else {
        review.markdown = Some(text.into_owned());
    }
    Ok(())
}
