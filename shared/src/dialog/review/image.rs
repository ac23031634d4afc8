//! One of a review's pictures, as a caller gives it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::check::Check;
use crate::node::Upload;
use crate::problem::Pointer;
use crate::widget::Picture;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "GivenImage")]
pub struct ReviewImage {
    #[serde(flatten)]
    pub upload: Upload,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

/// A string is a local path.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
enum GivenImage {
    Path(String),
    Full {
        #[serde(flatten)]
        upload: Upload,
        /// What each comment on it gives as its `file`.
        name: Option<String>,
    },
}

impl From<GivenImage> for ReviewImage {
    fn from(given: GivenImage) -> Self {
        match given {
            GivenImage::Path(path) => Self::of_file(path),
            GivenImage::Full { upload, name } => Self { upload, name },
        }
    }
}

impl ReviewImage {
    pub fn of_file(path: String) -> Self {
        Self { upload: Upload { file: Some(path), blob: None }, name: None }
    }

    pub(super) fn check(&self, check: &mut Check, at: &Pointer) {
        self.upload.check(check, at, None);
        if !self.upload.is_given() {
            check.refuse(at, "must be the path of a picture, or over HTTP, {\"blob\": ID}");
        }
    }

    /// One with no name goes by its number.
    pub fn picture(&self, index: usize) -> Picture {
        Picture {
            name: self.name.clone().unwrap_or_else(|| format!("#{}", index + 1)),
            blob: self.upload.blob.clone().unwrap_or_default(),
            ..Picture::default()
        }
    }
}
