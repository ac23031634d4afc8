//! The other ways in which a path or a program may be spelled, on a system that takes them for the same.

use std::borrow::Cow;
use std::path::{Component, Path};

/// A path as patterns are written: `C:\a` is `/c/a`.
pub fn slashed(path: &Path) -> String {
    let mut segments = Vec::new();
    for part in path.components() {
        let text = part.as_os_str().to_string_lossy();
        match part {
            Component::RootDir => {}
            Component::Prefix(_) => {
                segments.push(text.replace([':', '?'], "").trim_matches('\\').replace('\\', "/").to_lowercase());
            }
            Component::CurDir | Component::ParentDir | Component::Normal(_) => segments.push(text.into_owned()),
        }
    }
    format!("/{}", segments.join("/"))
}

/// Whether it may be `folder` or lie below it. Any system may have a disk that ignores letter case, and for a
/// restriction it does no harm to suppose so.
pub fn may_lie_in(path: &Path, folder: &Path) -> bool {
    Path::new(&slashed(path).to_lowercase()).starts_with(slashed(folder).to_lowercase())
}

/// The program that a command's name may start.
pub fn plain_program(name: &str) -> String {
    let name = name.rsplit('\\').next().unwrap_or(name).to_lowercase();
    [".exe", ".cmd"].into_iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(&name).to_owned()
}

/// A path as this system spells it. On Windows, Git Bash writes `C:/a` as `/c/a`, and Cursor as `/c:/a`.
pub fn native_path(given: &str) -> Cow<'_, str> {
    Some(given).filter(|_| cfg!(windows)).and_then(with_drive).map_or(given.into(), Cow::Owned)
}

fn with_drive(given: &str) -> Option<String> {
    let rest = given.strip_prefix('/')?;
    let (first, below) = rest.split_once(['/', '\\']).unwrap_or((rest, ""));
    let drive = first.strip_suffix(':').unwrap_or(first);
    matches!(drive.as_bytes(), [letter] if letter.is_ascii_alphabetic())
        .then(|| format!("{}:/{below}", drive.to_uppercase()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drive_is_found_however_it_is_written() {
        let found = ["/c/a/b", "/c:/a/b", "/D:", "/cd/a", "c/a", "//c/a"].map(with_drive);
        assert_eq!(
            found.each_ref().map(Option::as_deref),
            [Some("C:/a/b"), Some("C:/a/b"), Some("D:/"), None, None, None]
        );
    }
}
