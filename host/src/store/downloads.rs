//! Saves a chart's picture or a table's rows in the person's download folder.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use super::blobs::safe_name;

/// Under a name that no other file has.
pub fn save(name: &str, bytes: &[u8]) -> io::Result<PathBuf> {
    let name = safe_name(name);
    let folder = dirs::download_dir()
        .filter(|folder| folder.is_dir())
        .or_else(|| Some(dirs::home_dir()?.join("Downloads")))
        .ok_or(io::ErrorKind::NotFound)?;
    fs::create_dir_all(&folder)?;
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, "txt"));
    for number in 1.. {
        let path = folder.join(if number == 1 { name.clone() } else { format!("{stem} ({number}).{extension}") });
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            file => return file?.write_all(bytes).map(|()| path),
        }
    }
    Err(io::ErrorKind::AlreadyExists.into())
}
