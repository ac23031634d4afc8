//! Codex's `apply_patch` format. It is read strictly: a patch that is not understood names no file, and asks.

use serde_json::{Map, Value};
use shared::node::FileAction;

#[derive(Debug, PartialEq)]
pub struct FilePatch {
    pub path: String,
    pub action: FileAction,
    pub moves_to: Option<String>,
    pub hunks: Vec<Hunk>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Hunk {
    /// What follows its `@@`.
    pub caption: String,
    pub old: String,
    pub new: String,
}

/// The key that holds the patch, and its text.
pub fn text_of(input: &Map<String, Value>) -> Option<(&'static str, &str)> {
    ["command", "patch", "input"].into_iter().find_map(|key| Some((key, input.get(key)?.as_str()?)))
}

pub fn parse(text: &str) -> Option<Vec<FilePatch>> {
    let body = text.trim().strip_prefix("*** Begin Patch")?.strip_suffix("*** End Patch")?;
    let mut files: Vec<FilePatch> = Vec::new();
    for line in body.trim_matches(['\r', '\n']).lines() {
        let headers = [
            ("*** Add File: ", FileAction::Create),
            ("*** Update File: ", FileAction::Edit),
            ("*** Delete File: ", FileAction::Delete),
        ];
        // Codex trims a header's line, so an indented one may name a file too.
        if let Some((path, action)) =
            headers.into_iter().find_map(|(header, action)| Some((line.trim().strip_prefix(header)?, action)))
        {
            files.push(FilePatch { path: path.trim().to_owned(), action, moves_to: None, hunks: Vec::new() });
            continue;
        }
        let file = files.last_mut()?;
        if let Some(path) = line.trim().strip_prefix("*** Move to: ") {
            file.moves_to.replace(path.trim().to_owned()).is_none().then_some(())?;
        } else if let Some(caption) = line.strip_prefix("@@") {
            file.hunks.push(Hunk { caption: caption.trim().to_owned(), ..Hunk::default() });
        } else if line != "*** End of File" {
            if file.hunks.is_empty() {
                file.hunks.push(Hunk::default());
            }
            let hunk = file.hunks.last_mut()?;
            let (sign, rest) = if line.is_empty() { (" ", "") } else { line.split_at_checked(1)? };
            let sides = match sign {
                " " => vec![&mut hunk.old, &mut hunk.new],
                "-" => vec![&mut hunk.old],
                "+" => vec![&mut hunk.new],
                _ => return None,
            };
            sides.into_iter().for_each(|side| side.extend([rest, "\n"]));
        }
    }
    (!files.is_empty()).then_some(files)
}
