//! A user who has upgraded from the release `fac525e`, with all that it stored. See the fixture's README.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::Deserialize;

use crate::support::*;

/// Where the state folder was. Drafts and answers name the files in it by their absolute paths.
const STATE_FOLDER: &str = "/tmp/home/home/";
/// The project that the permission requests and rules name. It is only text, and need not exist.
pub const PROJECT: &str = "/tmp/home/shop";
/// The keys whose values are times, in milliseconds since 1970.
const TIME_KEYS: [&str; 5] = ["at", "closedAt", "createdAt", "deadline", "expiresAt"];

pub struct Upgraded {
    pub machine: Machine,
    /// Milliseconds to add to every stored time.
    shift: i64,
    dialogs: BTreeMap<String, Asked>,
}

/// A dialog or a live window that the release was asked for.
#[derive(Deserialize)]
pub struct Asked {
    pub id: String,
    /// As its caller sent it.
    #[serde(default)]
    pub request: Value,
    /// For an open dialog, the button that gave its answer in `printed/answers.json`.
    pub button: Option<String>,
    /// For one that came over HTTP, the path of its `href`.
    pub href: Option<String>,
}

pub fn fixture(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures").join(relative)
}

fn path(relative: &str) -> PathBuf {
    fixture("release-fac525e").join(relative)
}

fn read<T: serde::de::DeserializeOwned>(relative: &str) -> T {
    serde_json::from_slice(&fs::read(path(relative)).unwrap()).unwrap()
}

/// The files in a folder, at any depth, each from the folder.
pub fn files_in(folder: &Path) -> Vec<String> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let entry = entry.unwrap();
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            files.extend(files_in(&entry.path()).iter().map(|inner| format!("{name}/{inner}")));
        } else {
            files.push(name);
        }
    }
    files.sort();
    files
}

impl Upgraded {
    /// As if the release had stopped a moment ago.
    pub fn new() -> Self {
        Self::after(Duration::ZERO)
    }

    /// As if the release had stopped this long ago, whatever the date is.
    pub fn after(age: Duration) -> Self {
        let stopped = SystemTime::now() - age;
        let stopped_ms = stopped.duration_since(SystemTime::UNIX_EPOCH).unwrap().as_millis() as i64;
        let upgraded = Self {
            machine: Machine::new().with("BROWSER", "true"),
            shift: stopped_ms - read::<Value>("made.json")["at"].as_i64().unwrap(),
            dialogs: read("dialogs.json"),
        };
        for (file, modified) in read::<BTreeMap<String, i64>>("modified.json") {
            let is_state = file.starts_with("home/") && !file.starts_with("home/blobs/");
            let bytes = if is_state { upgraded.text(&file).into_bytes() } else { fs::read(path(&file)).unwrap() };
            let copy = upgraded.machine.write(&file.replace("/dot-", "/."), bytes);
            let modified = SystemTime::UNIX_EPOCH + Duration::from_millis((modified + upgraded.shift) as u64);
            fs::File::open(copy).unwrap().set_modified(modified).unwrap();
        }
        upgraded
    }

    /// A file of the fixture, moved to this machine's state folder and clock.
    pub fn text(&self, relative: &str) -> String {
        let state_folder = self.machine.path("home/").display().to_string();
        let mut text = fs::read_to_string(path(relative)).unwrap().replace(STATE_FOLDER, &state_folder);
        for key in TIME_KEYS {
            text = self.shift_times(&text, &format!("\"{key}\":"));
        }
        text
    }

    fn shift_times(&self, text: &str, marker: &str) -> String {
        let mut pieces = text.split(marker);
        let mut shifted = pieces.next().unwrap().to_owned();
        for piece in pieces {
            let (digits, rest) = piece.split_at(piece.bytes().take_while(u8::is_ascii_digit).count());
            // A deadline may be null.
            let time = digits.parse::<i64>().map(|time| (time + self.shift).to_string()).unwrap_or_default();
            shifted.extend([marker, &time, rest]);
        }
        shifted
    }

    pub fn json(&self, relative: &str) -> Value {
        serde_json::from_str(&self.text(relative)).unwrap()
    }

    /// What the release printed for this state folder.
    pub fn printed(&self, name: &str) -> Value {
        self.json(&format!("printed/{name}.json"))
    }

    /// The ids in one of the folders of the journal, as the release left it.
    pub fn ids(&self, folder: &str) -> Vec<String> {
        files_in(&path("home/journal").join(folder)).iter().map(|file| file.replace(".json", "")).collect()
    }

    #[track_caller]
    pub fn dialog(&self, name: &str) -> &Asked {
        &self.dialogs[name]
    }

    pub fn dialogs(&self) -> &BTreeMap<String, Asked> {
        &self.dialogs
    }

    /// The browser that the release paired, showing the inbox.
    pub fn browser(&self) -> Browser {
        let browser = Browser::new();
        browser.go(&self.machine.api().origin);
        browser.run(&format!("Object.assign(localStorage, {})", read::<Value>("made.json")["localStorage"]));
        browser.reload();
        browser.find(".inbox");
        browser
    }
}

/// Whatever a test has done, nothing that the release wrote may have been taken for damaged.
impl Drop for Upgraded {
    fn drop(&mut self) {
        let damaged = self.machine.path("home/journal/damaged");
        if !std::thread::panicking() && damaged.exists() {
            panic!("set aside as damaged: {:?}", files_in(&damaged));
        }
    }
}
