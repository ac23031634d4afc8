//! What a call would do to one file, as a diff against what is there now.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use policy::apply_patch::FilePatch;
use policy::{Places, ToolCall};
use serde_json::{Map, Value};
use shared::prepare::diff::{self, Texts};
use shared::widget::{ChangedLines, FileAction, FileCaveat, FileChange};

/// A larger file is not read for its context.
const MAX_FILE_BYTES: u64 = 4 * 1024 * 1024;
/// Replacing every match may multiply a file's size, so past this it is not tried.
const MAX_REPLACED_BYTES: usize = 4 * MAX_FILE_BYTES as usize;

pub struct FilePreviewer<'call> {
    pub places: &'call Places<'call>,
    /// If not, no file is opened.
    pub reads_files: bool,
}

pub struct WrittenFile {
    pub change: FileChange,
    /// The keys of the input that the change shows, besides the path's.
    pub keys: Vec<&'static str>,
}

/// What is at a path now.
enum Existing {
    Nothing,
    Text(String),
    Unknown,
}

impl FilePreviewer<'_> {
    /// The file's name and where that leads, with no lines.
    pub fn named(&self, path: &str, action: FileAction) -> FileChange {
        let mut change = FileChange {
            path: path.to_owned(),
            action,
            leads_to: None,
            moves_to: None,
            bytes: None,
            caveat: None,
            lines: Vec::new(),
        };
        if let Some(target) = self.places.target(path) {
            change.path = target.written.display().to_string();
            if self.places.leads_elsewhere(&target) {
                change.leads_to = Some(target.real.display().to_string());
            }
        }
        change
    }

    /// A change by `Write`, `Edit` and their like.
    pub fn written(&self, call: &ToolCall<'_>, path: &str) -> WrittenFile {
        let mut change = self.named(path, if call.tool == "Delete" { FileAction::Delete } else { FileAction::Edit });
        let mut keys = Vec::new();
        let whole_content = ["content", "contents"].into_iter().find_map(|key| Some((key, call.text(key)?)));
        match (call.tool, whole_content) {
            ("Write", Some((key, content))) => {
                let existing = self.existing(path);
                existing.note_overwrite(&mut change);
                change.bytes = Some(content.len() as u64);
                change.lines = diff::lines(existing.text().unwrap_or_default(), content, Texts::Files);
                keys.push(key);
            }
            ("NotebookEdit", _) => {
                if let Some(source) = call.text("new_source") {
                    change.lines = diff::lines("", source, Texts::Excerpts);
                    keys.push("new_source");
                }
            }
            ("MultiEdit", _) => {
                if let Some(edits) = Replacement::list_in(call.input()) {
                    show_replacements(&mut change, &self.existing(path), &edits);
                    // An excerpt does not show that it is replaced everywhere.
                    if change.caveat.is_none() || edits.iter().all(|edit| !edit.everywhere) {
                        keys.push("edits");
                    }
                }
            }
            _ => {
                if let Some(edit) = Replacement::new(call.input()) {
                    show_replacements(&mut change, &self.existing(path), &[edit]);
                    keys.extend(["old_string", "new_string"]);
                }
            }
        }
        WrittenFile { change, keys }
    }

    pub fn patched(&self, patch: FilePatch) -> FileChange {
        let mut change = self.named(&patch.path, patch.action);
        change.moves_to = patch.moves_to.map(|destination| self.named(&destination, patch.action).path);
        let adds_file = patch.action == FileAction::Create;
        // "Add" replaces a file that is there.
        if adds_file {
            self.existing(&patch.path).note_overwrite(&mut change);
        }
        for hunk in patch.hunks {
            let texts = if adds_file { Texts::Files } else { Texts::Excerpts };
            let stretches = diff::lines(&hunk.old, &hunk.new, texts).into_iter();
            change.lines.extend(stretches.map(|lines| ChangedLines { caption: hunk.caption.clone(), ..lines }));
        }
        change
    }

    fn existing(&self, path: &str) -> Existing {
        if !self.reads_files {
            return Existing::Unknown;
        }
        let Some(target) = self.places.target(path) else { return Existing::Unknown };
        match target.real.metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Existing::Nothing,
            // Opening a pipe or a device could wait for ever.
            Ok(file) if file.is_file() && file.len() <= MAX_FILE_BYTES => {
                read_text(&target.real).map_or(Existing::Unknown, Existing::Text)
            }
            Ok(_) | Err(_) => Existing::Unknown,
        }
    }
}

/// None if the file cannot be read, or is binary.
fn read_text(path: &Path) -> Option<String> {
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)).ok()?;
    // This leaves out nearly all UTF-16 too, which an agent's tool may read differently.
    if bytes.contains(&0) {
        return None;
    }
    Some(shared::text::decode(&bytes).ok()?.into_owned())
}

impl Existing {
    /// Empty where there is no file yet, and None where it is not known.
    fn text(&self) -> Option<&str> {
        match self {
            Self::Nothing => Some(""),
            Self::Text(text) => Some(text),
            Self::Unknown => None,
        }
    }

    /// Says in `change` what it means to write a whole file here.
    fn note_overwrite(&self, change: &mut FileChange) {
        change.action = if matches!(self, Self::Nothing) { FileAction::Create } else { FileAction::Overwrite };
        if matches!(self, Self::Unknown) {
            change.caveat = Some(FileCaveat::NotRead);
        }
    }
}

struct Replacement<'input> {
    old: &'input str,
    new: &'input str,
    everywhere: bool,
}

/// A file's text with replacements made.
struct Replaced {
    text: String,
    /// One of them had several matches, and took the first.
    was_ambiguous: bool,
}

impl<'input> Replacement<'input> {
    fn new(input: &'input Map<String, Value>) -> Option<Self> {
        let everywhere =
            ["replace_all", "allow_multiple"].iter().any(|key| input.get(*key) == Some(&Value::Bool(true)));
        Some(Self { old: input.get("old_string")?.as_str()?, new: input.get("new_string")?.as_str()?, everywhere })
    }

    /// None unless every one of the input's `edits` is a replacement.
    fn list_in(input: &'input Map<String, Value>) -> Option<Vec<Self>> {
        input.get("edits")?.as_array()?.iter().map(|edit| Self::new(edit.as_object()?)).collect()
    }

    fn apply(&self, file: &mut Replaced) -> Result<(), FileCaveat> {
        let old = with_line_ends_of(&file.text, self.old);
        let new = with_line_ends_of(&file.text, self.new);
        if old.is_empty() && file.text.is_empty() {
            file.text = new;
            return Ok(());
        }
        let matches = file.text.matches(&old).count();
        if old.is_empty() || matches == 0 {
            return Err(FileCaveat::TextNotFound);
        }
        if !self.everywhere {
            file.was_ambiguous |= matches > 1;
            file.text = file.text.replacen(&old, &new, 1);
        } else if matches.saturating_mul(new.len()) <= MAX_REPLACED_BYTES {
            file.text = file.text.replace(&old, &new);
        } else {
            return Err(FileCaveat::NotRead);
        }
        Ok(())
    }
}

/// Agents write line feeds, and their tools fit those to a CRLF file.
fn with_line_ends_of(file: &str, text: &str) -> String {
    if file.contains("\r\n") && !text.contains('\r') { text.replace('\n', "\r\n") } else { text.to_owned() }
}

/// Shows replacements in the file's real context, or where that cannot be done, on their own.
fn show_replacements(change: &mut FileChange, existing: &Existing, edits: &[Replacement<'_>]) {
    if let Err(caveat) = show_in_context(change, existing, edits) {
        change.lines = edits.iter().flat_map(|edit| diff::lines(edit.old, edit.new, Texts::Excerpts)).collect();
        change.caveat = Some(caveat);
    }
}

fn show_in_context(change: &mut FileChange, existing: &Existing, edits: &[Replacement<'_>]) -> Result<(), FileCaveat> {
    let before = existing.text().ok_or(FileCaveat::NotRead)?;
    let mut after = Replaced { text: before.to_owned(), was_ambiguous: false };
    for edit in edits {
        edit.apply(&mut after)?;
    }
    change.lines = diff::lines(before, &after.text, Texts::Files);
    if after.was_ambiguous {
        change.caveat = Some(FileCaveat::TextNotUnique);
    }
    Ok(())
}
