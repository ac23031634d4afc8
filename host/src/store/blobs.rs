//! Uploaded files: a caller's pictures and data, and the person's attachments. Each is `blobs/ID/NAME`.
//!
//! An id is a digest of the file and the host's token. So the same file gives the same request again, and nobody
//! can work out an id, which is all that it takes to fetch a picture.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use shared::answer::Attachment;
use shared::draft::UploadedFile;
use shared::limits;
use shared::problem::quote;
use shared::reveal::one_line;
use tempfile::NamedTempFile;

use crate::base::home::Home;
use crate::base::platform;
use crate::base::time::{self, DAY, Millis};
use crate::base::tokens;

pub const JPEG: &str = "image/jpeg";
pub const SVG: &str = "image/svg+xml";

#[derive(Clone, Debug)]
pub struct Blobs {
    folder: PathBuf,
}

/// A file that is still arriving.
pub struct Incoming {
    file: NamedTempFile,
    digest: Sha256,
    name: String,
    size: u64,
}

/// A name that is safe on every system, and keeps its extension.
pub fn safe_name(name: &str) -> String {
    let name = one_line(name.rsplit(['/', '\\']).next().unwrap_or(name), usize::MAX)
        .replace(['<', '>', ':', '"', '|', '?', '*'], "_");
    let name = name[name.ceil_char_boundary(name.len().saturating_sub(120))..].trim_matches([' ', '.']);
    if name.is_empty() { "file".to_owned() } else { name.to_owned() }
}

/// A picture's media type, by its first bytes and never by its name.
pub fn picture_type(path: &Path) -> Option<&'static str> {
    let mut start = Vec::new();
    File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start)).ok()?;
    let is_svg = || start.trim_ascii_start().starts_with(b"<") && String::from_utf8_lossy(&start).contains("<svg");
    match &start[..] {
        [0x89, b'P', b'N', b'G', ..] => Some("image/png"),
        [0xff, 0xd8, 0xff, ..] => Some(JPEG),
        [b'G', b'I', b'F', b'8', ..] => Some("image/gif"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some("image/webp"),
        _ => is_svg().then_some(SVG),
    }
}

/// Gives its media type. The error says what is wrong with the file.
pub fn check_picture(path: &Path) -> Result<&'static str, String> {
    check_size(path, limits::ATTACHMENT_BYTES)?;
    picture_type(path).ok_or_else(|| "is not a PNG, JPEG, GIF, WebP or SVG picture; convert it to one".to_owned())
}

/// The error says what is wrong with the file.
pub fn read(path: &Path, most_bytes: u64) -> Result<Vec<u8>, String> {
    check_size(path, most_bytes)?;
    fs::read(path).map_err(|error| error.to_string())
}

fn check_size(path: &Path, most_bytes: u64) -> Result<(), String> {
    if path.metadata().map_err(|error| error.to_string())?.len() > most_bytes {
        return Err(format!("is over {} MiB, which is the most; give a smaller one", most_bytes >> 20));
    }
    Ok(())
}

impl Incoming {
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.digest.update(bytes);
        self.size += bytes.len() as u64;
        self.file.as_file_mut().write_all(bytes)
    }
}

impl Blobs {
    pub fn new(home: &Home) -> Self {
        Self { folder: home.state.join("blobs") }
    }

    pub fn begin(&self, name: &str, token: &str) -> io::Result<Incoming> {
        platform::create_private_folder(&self.folder)?;
        let name = safe_name(name);
        let digest = Sha256::new_with_prefix(format!("{token}/{name}/"));
        Ok(Incoming { file: NamedTempFile::new_in(&self.folder)?, digest, name, size: 0 })
    }

    /// `durable` waits for the disk: only the person's own files exist nowhere else.
    pub fn finish(&self, Incoming { file, digest, name, size }: Incoming, durable: bool) -> io::Result<UploadedFile> {
        let blob = format!("b-{}", tokens::hex(&digest.finalize()[..16]));
        let folder = self.folder.join(&blob);
        let path = folder.join(&name);
        platform::create_private_folder(&folder)?;
        let file = file.persist(&path)?;
        if durable {
            file.sync_all()?;
            platform::sync_folder(&folder)?;
            platform::sync_folder(&self.folder)?;
        }
        let media_type = picture_type(&path).unwrap_or("application/octet-stream").to_owned();
        Ok(UploadedFile {
            blob,
            file: Attachment { path: path.to_string_lossy().into_owned(), name, media_type, size },
        })
    }

    /// The error says what to do.
    pub fn path(&self, id: &str) -> Result<PathBuf, String> {
        let is_id = id.strip_prefix("b-").is_some_and(|hex| hex.bytes().all(|byte| byte.is_ascii_hexdigit()));
        let missing = || format!("no file {} is stored, or it has expired; send it again", quote(id));
        if !is_id {
            return Err(missing());
        }
        let mut entries = fs::read_dir(self.folder.join(id)).into_iter().flatten().flatten();
        entries.next().map(|entry| entry.path()).ok_or_else(missing)
    }

    /// Its media type and its bytes, if it is a picture.
    pub fn picture(&self, id: &str) -> Option<(&'static str, Vec<u8>)> {
        let path = self.path(id).ok()?;
        Some((check_picture(&path).ok()?, fs::read(path).ok()?))
    }

    pub fn picture_type(&self, id: &str) -> Option<&'static str> {
        picture_type(&self.path(id).ok()?)
    }

    /// Whether a path is that of a blob.
    pub fn holds(&self, path: &Path) -> bool {
        let id = path.parent().and_then(Path::file_name).and_then(|id| id.to_str());
        id.is_some_and(|id| self.path(id).is_ok_and(|stored| stored == path))
    }

    /// A blob lasts as long as the history and a large one a day, or else for as long as `in_use` names it.
    pub fn prune(&self, keep: Millis, now: Millis, in_use: impl Fn(&str) -> bool) {
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let id = entry.file_name().to_string_lossy().into_owned();
            let Ok(file) = self.path(&id).unwrap_or_else(|_| entry.path()).metadata() else { continue };
            let life = if file.len() > limits::ATTACHMENT_BYTES || id.starts_with('.') { DAY } else { keep.max(DAY) };
            if file.modified().is_ok_and(|at| time::of(at) + life < now) && !in_use(&id) {
                let _ = fs::remove_dir_all(entry.path()).or_else(|_| fs::remove_file(entry.path()));
            }
        }
    }
}
