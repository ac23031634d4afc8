//! Codex's `apply_patch` format. It is read strictly: a patch that is not understood names no file, and asks.

use serde_json::{Map, Value};
use shared::widget::FileAction;

const HEADERS: [(&str, FileAction); 3] = [
    ("*** Add File: ", FileAction::Create),
    ("*** Update File: ", FileAction::Edit),
    ("*** Delete File: ", FileAction::Delete),
];

/// A patch in a tool's input.
pub struct Patch<'input> {
    /// The key of the input that holds it.
    pub key: &'static str,
    pub text: &'input str,
}

pub struct FilePatch {
    pub path: String,
    pub action: FileAction,
    pub moves_to: Option<String>,
    pub hunks: Vec<Hunk>,
}

#[derive(Default)]
pub struct Hunk {
    /// What follows its `@@`.
    pub caption: String,
    pub old: String,
    pub new: String,
}

struct NotUnderstood;

pub fn find(input: &Map<String, Value>) -> Option<Patch<'_>> {
    ["command", "patch", "input"].into_iter().find_map(|key| Some(Patch { key, text: input.get(key)?.as_str()? }))
}

impl Patch<'_> {
    /// None if any line is not understood, or if it names no file.
    pub fn files(&self) -> Option<Vec<FilePatch>> {
        let body = self.text.trim().strip_prefix("*** Begin Patch")?.strip_suffix("*** End Patch")?;
        let mut files = Vec::new();
        for line in body.trim_matches(['\r', '\n']).lines() {
            if let Some(file) = FilePatch::from_header(line) {
                files.push(file);
                continue;
            }
            let file = files.last_mut()?;
            if file.add_line(line).is_err() {
                return None;
            }
        }
        if files.is_empty() { None } else { Some(files) }
    }
}

impl FilePatch {
    /// Codex trims a header's line, so an indented one may name a file too.
    fn from_header(line: &str) -> Option<Self> {
        HEADERS.into_iter().find_map(|(header, action)| {
            let path = line.trim().strip_prefix(header)?;
            Some(Self { path: path.trim().to_owned(), action, moves_to: None, hunks: Vec::new() })
        })
    }

    fn add_line(&mut self, line: &str) -> Result<(), NotUnderstood> {
        if let Some(destination) = line.trim().strip_prefix("*** Move to: ") {
            if self.moves_to.is_some() {
                return Err(NotUnderstood);
            }
            self.moves_to = Some(destination.trim().to_owned());
        } else if let Some(caption) = line.strip_prefix("@@") {
            self.hunks.push(Hunk { caption: caption.trim().to_owned(), ..Hunk::default() });
        } else if line != "*** End of File" {
            // The first hunk needs no `@@`.
            let mut hunk = self.hunks.pop().unwrap_or_default();
            hunk.add_line(line)?;
            self.hunks.push(hunk);
        }
        Ok(())
    }
}

impl Hunk {
    fn add_line(&mut self, line: &str) -> Result<(), NotUnderstood> {
        let mut letters = line.chars();
        let sign = letters.next().unwrap_or(' ');
        let text = format!("{}\n", letters.as_str());
        match sign {
            ' ' => {
                self.old.push_str(&text);
                self.new.push_str(&text);
            }
            '-' => self.old.push_str(&text),
            '+' => self.new.push_str(&text),
            _ => return Err(NotUnderstood),
        }
        Ok(())
    }
}
