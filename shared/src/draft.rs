//! What the person has entered into a dialog and not yet sent.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Attachment, Comment};

/// It is saved to disk and shown on other pages as it changes, so it has no place for a secret. See [`Secrets`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Draft {
    /// The caller's fields, by id. One that the person has not touched is absent, and has its default.
    pub fields: BTreeMap<String, Entry>,
    /// The ids of a `confirm`'s picked options. None until the person picks.
    pub picked: Option<Vec<String>>,
    /// What they wrote in place of an option.
    pub other: String,
    /// None until they open the note.
    pub note: Option<String>,
    pub attachments: Vec<UploadedFile>,
    pub comments: Vec<DraftComment>,
    /// A review's unticked parts, each as `patch::unit` names it.
    pub unticked: Vec<String>,
    /// The places of a patch's files that they have marked as viewed.
    pub viewed: Vec<usize>,
    /// The ids of the earlier round's comments that they have marked as resolved.
    pub resolved: Vec<String>,
    /// What a page under review has reported.
    pub console_errors: Vec<String>,
    pub pointing: Option<Pointing>,
    /// The command or text that they would allow instead. None until they choose to edit.
    pub edited: Option<String>,
    /// Why they deny a tool call.
    pub feedback: String,
    pub grant: GrantChoice,
    /// The ids of the fields whose controls show something that is no value, such as half a date. It is not stored.
    pub unfinished: Vec<String>,
    /// The page of a form that they are on. It is not stored.
    pub page: usize,
    /// What they look for among a `confirm`'s options. It is not stored.
    pub search: String,
}

/// What is typed into secret fields, by id. It stays in the page until a press carries it to the host.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Secrets(BTreeMap<String, String>);

/// What one control holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Entry {
    /// As typed. For a field that takes one option, that option's id.
    Text(String),
    Flag(bool),
    /// The ids of the picked options.
    Options(Vec<String>),
    Files(Vec<UploadedFile>),
}

/// A file that the person gave, once the host has it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UploadedFile {
    pub blob: String,
    pub file: Attachment,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DraftComment {
    /// Ties it to its box in the page.
    pub id: String,
    /// As in a `Spot`, or a picture's place.
    pub panel: Option<usize>,
    pub comment: Comment,
}

/// What the person has brushed in a chart, or filtered, sorted or picked in a table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Pointing {
    /// The table's or chart's place in `Screen::data_nodes`.
    pub slot: usize,
    pub x: Option<[f64; 2]>,
    pub y: Option<[f64; 2]>,
    /// The picked rows' numbers, from 1.
    pub rows: Vec<usize>,
    pub filter: String,
    pub sort: Option<Sort>,
    /// The series, or in a pie the slices, that the legend has switched off.
    pub hidden: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sort {
    pub column: usize,
    pub descending: bool,
}

/// What "Always allow" is to save, as positions in the lists of the prompt's `Grant`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GrantChoice {
    pub offer: usize,
    pub life: usize,
}

impl Draft {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Or an attachment.
    pub fn has_note(&self) -> bool {
        self.note.as_deref().and_then(trimmed).is_some() || !self.attachments.is_empty()
    }

    /// Or a permission prompt's feedback.
    pub fn clear_note(&mut self) {
        self.note = None;
        self.feedback.clear();
    }

    pub(crate) fn has_comments(&self) -> bool {
        self.comments.iter().any(|written| !written.comment.is_blank())
    }

    /// The note and the paths of the files, as one text.
    pub fn message(&self) -> Option<String> {
        let files = self.attachments.iter().map(|uploaded| format!("Attached: {}", uploaded.file.path));
        trimmed(&self.note.iter().cloned().chain(files).collect::<Vec<_>>().join("\n"))
    }

    /// Takes out the note and the files that a submission has carried, so that the next does not carry them again.
    pub fn forget_sent(&mut self, sent: &Self) {
        if let (Some(note), Some(sent_note)) = (&mut self.note, &sent.note) {
            *note = note.strip_prefix(sent_note).unwrap_or(note).to_owned();
        }
        self.attachments.retain(|file| !sent.attachments.contains(file));
    }

    /// `answer`, with the note and the attachments. They go with any answer, a cancel included.
    pub fn add_note_to(&self, answer: Answer) -> Answer {
        Answer {
            note: self.note.as_deref().and_then(trimmed),
            attachments: self.attachments.iter().map(|uploaded| uploaded.file.clone()).collect(),
            ..answer
        }
    }
}

/// A stored file lies in a folder that is named after its blob.
pub fn blob_in(path: &str) -> &str {
    path.rsplit(['/', '\\']).nth(1).unwrap_or_default()
}

/// `text` without the blanks around it. None if that leaves nothing.
pub fn trimmed(text: &str) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

impl Secrets {
    /// Empty if nothing is typed there.
    pub fn get(&self, field_id: &str) -> &str {
        self.0.get(field_id).map_or("", String::as_str)
    }

    pub fn set(&mut self, field_id: &str, text: String) {
        self.0.insert(field_id.to_owned(), text);
    }

    pub fn has(&self, field_id: &str) -> bool {
        !self.get(field_id).is_empty()
    }
}

impl std::fmt::Debug for Secrets {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_set().entries(self.0.keys()).finish()
    }
}

/// Each of these gives nothing for an entry of another shape, as one is after a patch has changed its field's kind.
impl Entry {
    pub fn text(&self) -> &str {
        if let Self::Text(text) = self { text } else { "" }
    }

    pub fn is_on(&self) -> bool {
        *self == Self::Flag(true)
    }

    pub fn options(&self) -> &[String] {
        if let Self::Options(ids) = self { ids } else { &[] }
    }

    pub fn files(&self) -> &[UploadedFile] {
        if let Self::Files(files) = self { files } else { &[] }
    }
}
