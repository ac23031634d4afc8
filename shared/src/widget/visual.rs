//! What is under review and is looked at, not read.

use serde::{Deserialize, Serialize};

use crate::draft::DraftComment;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Visual {
    /// A comment's `panel` is the place of its picture here.
    pub pictures: Vec<Picture>,
    /// The address or the file of a page, in place of pictures.
    pub page: Option<String>,
    /// None in the first.
    pub round: Option<u32>,
    /// The comments of the round before.
    pub earlier: Vec<DraftComment>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub name: String,
    pub blob: String,
    /// Engines agree on turning a picture by its EXIF data only for a JPEG, so no other kind is turned.
    pub is_jpeg: bool,
    /// As it was in the round before.
    pub before: Option<Box<Picture>>,
}
