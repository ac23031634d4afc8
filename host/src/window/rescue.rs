//! If the host dies while the person is typing, their window stays, and its draft is left for the next host.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use shared::protocol::window::{RESCUE_FOLDER, Rescued};

static HAS_KEPT: AtomicBool = AtomicBool::new(false);

/// The next host shows no dialog again until this lock is free. The program runs in the state folder.
pub fn lock() -> io::Result<File> {
    #[cfg_attr(windows, expect(unused_mut, reason = "a folder there is as private as its parent"))]
    let mut folder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
    let _ = folder.create(RESCUE_FOLDER);
    let file = write(&format!("{}.lock", std::process::id()), b"")?;
    file.lock()?;
    Ok(file)
}

pub fn keep(rescued: &Rescued) -> io::Result<()> {
    HAS_KEPT.store(true, Ordering::Relaxed);
    write(&format!("{}.json", rescued.id), &serde_json::to_vec(rescued)?).map(drop)
}

pub fn has_kept() -> bool {
    HAS_KEPT.load(Ordering::Relaxed)
}

/// All at once, and for the user's eyes only.
fn write(name: &str, bytes: &[u8]) -> io::Result<File> {
    let mut file = tempfile::NamedTempFile::new_in(RESCUE_FOLDER)?;
    file.write_all(bytes)?;
    Ok(file.persist(Path::new(RESCUE_FOLDER).join(name))?)
}
