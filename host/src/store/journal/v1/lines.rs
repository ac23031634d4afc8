//! The lines of a file's preview. Version 1 of a record has an entry for each line, and version 2 for each stretch.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use shared::patch::Sides;
use shared::widget::ChangedLines;

#[derive(Serialize, Deserialize)]
pub struct StoredStretch {
    caption: String,
    /// The old and the new number.
    starts: Option<(usize, usize)>,
    text: Arc<str>,
}

#[derive(Deserialize)]
pub struct StoredLine {
    kind: StoredLineKind,
    /// In the new file, or for a removed line, the old.
    number: Option<usize>,
    old: Option<usize>,
    /// Its text, each piece with whether it had changed.
    pieces: Vec<(String, bool)>,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredLineKind {
    Same,
    Added,
    Removed,
    Gap,
}

impl From<ChangedLines> for StoredStretch {
    fn from(ChangedLines { caption, starts, text }: ChangedLines) -> Self {
        Self { caption, starts: starts.map(|Sides { old, new }| (old, new)), text }
    }
}

impl From<StoredStretch> for ChangedLines {
    fn from(StoredStretch { caption, starts, text }: StoredStretch) -> Self {
        Self { caption, starts: starts.map(|(old, new)| Sides { old, new }), text }
    }
}

pub fn into_stretches(lines: &[StoredLine]) -> Vec<ChangedLines> {
    lines.chunk_by(|_, next| next.kind != StoredLineKind::Gap).map(stretch).collect()
}

fn stretch(lines: &[StoredLine]) -> ChangedLines {
    let (mut caption, mut text) = (String::new(), String::new());
    let (mut first_old, mut first_new) = (None, None);
    for line in lines {
        let code: String = line.pieces.iter().map(|(piece, _)| piece.as_str()).collect();
        let (sign, old, new) = match line.kind {
            StoredLineKind::Same => (' ', line.old, line.number),
            StoredLineKind::Added => ('+', None, line.number),
            StoredLineKind::Removed => ('-', line.number, None),
            StoredLineKind::Gap => {
                caption = code;
                continue;
            }
        };
        text += &format!("{sign}{code}\n");
        first_old = first_old.or(old);
        first_new = first_new.or(new);
    }
    let starts = first_old.or(first_new).map(|_| Sides { old: first_old.unwrap_or(1), new: first_new.unwrap_or(1) });
    ChangedLines { caption, starts, text: text.into() }
}
