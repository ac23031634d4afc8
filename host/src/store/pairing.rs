//! Pairs a browser, once: `open` leaves a single-use code in a private file, and the page trades it for a secret.
//!
//! A terminal leaves such a code for each of its connections. No route hands out a code, so neither the token nor any link is enough to answer a dialog.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use shared::protocol::page::PairedBrowser;

use crate::base::home::{Home, write_private};
use crate::base::time::{self, Millis, SECOND};
use crate::base::tokens;

pub const CODE_LIFE: Millis = 600 * SECOND;
/// No letter that is easily taken for another.
const ALPHABET: &[u8; 32] = b"ABCDEFGHJKLMNPQRSTUVWXYZ23456789";
const FORMAT: u32 = 1;

pub struct Pairing {
    folder: PathBuf,
}

/// Named by the digest of its code or secret, so that looking it up compares nothing.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    version: u32,
    created_at: Millis,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
}

pub struct Invitation {
    pub code: String,
    /// Leads a browser to the inbox, with the code.
    pub link: String,
    /// A private page that goes to `link`. A browser is given this, since arguments are public.
    pub file: PathBuf,
}

impl Pairing {
    pub fn new(home: &Home) -> Self {
        Self { folder: home.state.clone() }
    }

    fn code_file(&self, code: &str) -> PathBuf {
        let plain: String = code.chars().filter(char::is_ascii_alphanumeric).collect();
        self.folder.join("invitations").join(tokens::digest(&plain.to_uppercase()))
    }

    fn browser_file(&self, secret: &str) -> PathBuf {
        self.folder.join("browsers").join(tokens::digest(secret))
    }

    fn page_file(&self) -> PathBuf {
        self.folder.join("pair.html")
    }

    /// Makes a code of 60 bits, in place of any earlier one.
    pub fn invite(&self, inbox_url: &str) -> io::Result<Invitation> {
        let letters = tokens::random_bytes::<12>().map(|byte| char::from(ALPHABET[usize::from(byte % 32)]));
        let code = letters.chunks(4).map(String::from_iter).collect::<Vec<_>>().join("-");
        let link = format!("{inbox_url}#pair={code}");
        let page = format!(
            "<!doctype html>\n<meta charset=\"utf-8\">\n<meta http-equiv=\"refresh\" content=\"0; url={link}\">\n\
             <title>agent-interact</title>\n<a href=\"{link}\">Pair this browser</a>, or enter the code {code}\n"
        );
        let _ = fs::remove_dir_all(self.folder.join("invitations"));
        write_entry(&self.code_file(&code), None)?;
        write_private(&self.page_file(), page.as_bytes())?;
        Ok(Invitation { code, link, file: self.page_file() })
    }

    /// Uses up a code, and gives the secret of the browser with this name.
    pub fn redeem(&self, code: &str, name: Option<String>) -> Option<String> {
        use_up(&self.code_file(code))?;
        let _ = fs::remove_file(self.page_file());
        let secret = tokens::new();
        write_entry(&self.browser_file(&secret), name).ok()?;
        Some(secret)
    }

    fn terminal_file(&self, code: &str) -> PathBuf {
        self.folder.join("terminals").join(tokens::digest(code))
    }

    pub fn invite_terminal(&self) -> io::Result<String> {
        let code = tokens::new();
        write_entry(&self.terminal_file(&code), None).map(|()| code)
    }

    pub fn admits_terminal(&self, code: &str) -> bool {
        use_up(&self.terminal_file(code)).is_some()
    }

    /// The digests of the browsers' secrets.
    pub fn keys(&self) -> impl Iterator<Item = String> + use<> {
        let files = fs::read_dir(self.folder.join("browsers")).into_iter().flatten().flatten();
        let is_digest = |name: &String| name.bytes().all(|digit| digit.is_ascii_hexdigit());
        files.filter_map(|file| file.file_name().into_string().ok()).filter(is_digest)
    }

    pub fn has_browsers(&self) -> bool {
        self.keys().next().is_some()
    }

    pub fn is_paired(&self, secret: &str) -> bool {
        self.browser_file(secret).exists()
    }

    /// Newest first, for the page with this secret. A key could prove a host, so only its digest is given out.
    pub fn browsers(&self, secret: &str) -> Vec<PairedBrowser> {
        let describe = |key: String| {
            let entry = read_entry(&self.folder.join("browsers").join(&key));
            let (paired_at, name) = entry.map(|entry| (entry.created_at, entry.name)).unwrap_or_default();
            PairedBrowser { id: tokens::digest(&key), name, paired_at, is_this: key == tokens::digest(secret) }
        };
        let mut browsers: Vec<PairedBrowser> = self.keys().map(describe).collect();
        browsers.sort_by_key(|browser| std::cmp::Reverse(browser.paired_at));
        browsers
    }

    pub fn unpair(&self, id: &str) -> io::Result<()> {
        let key = self.keys().find(|key| tokens::digest(key) == id);
        key.map_or(Ok(()), |key| fs::remove_file(self.folder.join("browsers").join(key)))
    }
}

fn read_entry(path: &Path) -> Option<Entry> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

fn write_entry(path: &Path, name: Option<String>) -> io::Result<()> {
    write_private(path, &serde_json::to_vec(&Entry { version: FORMAT, created_at: time::now(), name })?)
}

/// None unless the file was that of a code that is still good.
fn use_up(file: &Path) -> Option<()> {
    let entry = read_entry(file)?;
    // Only one of two that race can remove the file.
    fs::remove_file(file).ok()?;
    (time::now() < entry.created_at + CODE_LIFE).then_some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_works_once_however_it_is_typed_and_not_after_its_time() {
        let folder = tempfile::tempdir().unwrap();
        let pairing = Pairing { folder: folder.path().to_owned() };
        let code = pairing.invite("http://x/").unwrap().code;
        assert_eq!(pairing.redeem("AAAA-AAAA-AAAA", None), None);
        let secret = pairing.redeem(&code.to_lowercase().replace('-', " "), None).unwrap();
        assert!(pairing.is_paired(&secret) && !pairing.is_paired(&code));
        assert_eq!(pairing.redeem(&code, None), None);

        let old = pairing.invite("http://x/").unwrap().code;
        let entry = Entry { version: FORMAT, created_at: time::now() - CODE_LIFE, name: None };
        fs::write(pairing.code_file(&old), serde_json::to_vec(&entry).unwrap()).unwrap();
        assert_eq!(pairing.redeem(&old, None), None);
    }
}
