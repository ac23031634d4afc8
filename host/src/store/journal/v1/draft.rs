//! A draft: one object, with the caller's fields by id beside our own keys, which start with `__`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use shared::answer::{Attachment, Comment, Side};
use shared::dialog::Press;
use shared::draft::{Draft, DraftComment, Entry, GrantChoice, Pointing, Sort, UploadedFile};
use shared::mark::{PageElement, Region, Viewport};

use super::file::{self, ReadError, VERSION};
use crate::store::mirror::{convert_all, stored_enum};

#[derive(Serialize, Deserialize)]
struct DraftFile {
    version: u32,
    entries: StoredEntries,
}

pub fn read_draft(bytes: &[u8]) -> Result<Draft, ReadError> {
    Ok(file::parse::<DraftFile>(bytes, VERSION)?.entries.into_draft())
}

pub fn write_draft(draft: &Draft) -> serde_json::Result<Vec<u8>> {
    serde_json::to_vec(&DraftFile { version: VERSION, entries: draft.clone().into() })
}

#[derive(Serialize, Deserialize)]
pub struct StoredEntries {
    #[serde(flatten)]
    fields: BTreeMap<String, StoredEntry>,
    #[serde(rename = "__picked", skip_serializing_if = "Option::is_none")]
    picked: Option<Vec<String>>,
    #[serde(rename = "__other", default, skip_serializing_if = "String::is_empty")]
    other: String,
    #[serde(rename = "__note", skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    #[serde(rename = "__attachments", default, skip_serializing_if = "Vec::is_empty")]
    attachments: Vec<StoredFile>,
    #[serde(rename = "__comments", default, skip_serializing_if = "Vec::is_empty")]
    comments: Vec<StoredComment>,
    #[serde(rename = "__unticked", default, skip_serializing_if = "Vec::is_empty")]
    unticked: Vec<String>,
    #[serde(rename = "__viewed", default, skip_serializing_if = "Vec::is_empty")]
    viewed: Vec<usize>,
    #[serde(rename = "__resolved", default, skip_serializing_if = "Vec::is_empty")]
    resolved: Vec<String>,
    #[serde(rename = "__consoleErrors", default, skip_serializing_if = "Vec::is_empty")]
    console_errors: Vec<String>,
    #[serde(rename = "__pointing", skip_serializing_if = "Option::is_none")]
    pointing: Option<StoredPointing>,
    /// Only in a press.
    #[serde(rename = "__selected", skip_serializing_if = "Option::is_none")]
    selection: Option<Value>,
    #[serde(rename = "__edited", skip_serializing_if = "Option::is_none")]
    edited: Option<String>,
    #[serde(rename = "__feedback", default, skip_serializing_if = "String::is_empty")]
    feedback: String,
    /// The positions of the offer and of the life.
    #[serde(rename = "__grant", skip_serializing_if = "Option::is_none")]
    grant: Option<[usize; 2]>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum StoredEntry {
    Text(String),
    Flag(bool),
    Options(Vec<String>),
    Files(Vec<StoredFile>),
    /// Only in a press.
    Secret {
        file: String,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct StoredFile {
    path: String,
    name: String,
    media_type: String,
    size: u64,
    #[serde(default)]
    blob: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct StoredComment {
    #[serde(default)]
    id: String,
    panel: Option<usize>,
    file: Option<String>,
    side: Option<StoredSide>,
    line: u64,
    end_line: Option<u64>,
    quote: String,
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    suggestion: Option<String>,
    /// These are stored as callers get them.
    #[serde(skip_serializing_if = "Option::is_none")]
    region: Option<Region>,
    #[serde(skip_serializing_if = "Option::is_none")]
    crop: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    viewport: Option<Viewport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    element: Option<PageElement>,
}

stored_enum!(StoredSide for Side { Old = "old", New = "new" });

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredPointing {
    slot: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    x: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    y: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    rows: Vec<usize>,
    #[serde(skip_serializing_if = "String::is_empty")]
    filter: String,
    /// The column, and whether it descends.
    #[serde(skip_serializing_if = "Option::is_none")]
    sort: Option<(usize, bool)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    hidden: Vec<usize>,
}

impl From<Draft> for StoredEntries {
    fn from(draft: Draft) -> Self {
        let Draft {
            fields,
            picked,
            other,
            note,
            attachments,
            comments,
            unticked,
            viewed,
            resolved,
            console_errors,
            pointing,
            edited,
            feedback,
            grant,
            unfinished: _,
            page: _,
            search: _,
        } = draft;
        let stored = |entry: Entry| match entry {
            Entry::Text(text) => StoredEntry::Text(text),
            Entry::Flag(flag) => StoredEntry::Flag(flag),
            Entry::Options(ids) => StoredEntry::Options(ids),
            Entry::Files(files) => StoredEntry::Files(convert_all(files)),
        };
        Self {
            fields: fields.into_iter().map(|(id, entry)| (id, stored(entry))).collect(),
            picked,
            other,
            note,
            attachments: convert_all(attachments),
            comments: convert_all(comments),
            unticked,
            viewed,
            resolved,
            console_errors,
            pointing: pointing.map(Into::into),
            selection: None,
            edited,
            feedback,
            grant: (grant != GrantChoice::default()).then_some([grant.offer, grant.life]),
        }
    }
}

impl StoredEntries {
    pub fn of_press(press: Press) -> Self {
        let mut entries = Self { selection: press.selection, ..press.draft.into() };
        entries.fields.extend(press.secret_files.into_iter().map(|(id, file)| (id, StoredEntry::Secret { file })));
        entries
    }

    pub fn into_draft(self) -> Draft {
        self.into_press(String::new()).draft
    }

    pub fn into_press(self, button: String) -> Press {
        let mut fields = BTreeMap::new();
        let mut secret_files = BTreeMap::new();
        for (id, stored) in self.fields {
            let entry = match stored {
                StoredEntry::Text(text) => Entry::Text(text),
                StoredEntry::Flag(flag) => Entry::Flag(flag),
                StoredEntry::Options(ids) => Entry::Options(ids),
                StoredEntry::Files(files) => Entry::Files(convert_all(files)),
                StoredEntry::Secret { file } => {
                    secret_files.insert(id, file);
                    continue;
                }
            };
            fields.insert(id, entry);
        }
        let draft = Draft {
            fields,
            picked: self.picked,
            other: self.other,
            note: self.note,
            attachments: convert_all(self.attachments),
            comments: convert_all(self.comments),
            unticked: self.unticked,
            viewed: self.viewed,
            resolved: self.resolved,
            console_errors: self.console_errors,
            pointing: self.pointing.map(Into::into),
            edited: self.edited,
            feedback: self.feedback,
            grant: self.grant.map(|[offer, life]| GrantChoice { offer, life }).unwrap_or_default(),
            unfinished: Vec::new(),
            page: 0,
            search: String::new(),
        };
        Press { button, draft, secret_files, selection: self.selection, ..Press::default() }
    }
}

impl From<UploadedFile> for StoredFile {
    fn from(UploadedFile { blob, file: Attachment { path, name, media_type, size } }: UploadedFile) -> Self {
        Self { path, name, media_type, size, blob }
    }
}

impl From<StoredFile> for UploadedFile {
    fn from(StoredFile { path, name, media_type, size, blob }: StoredFile) -> Self {
        Self { blob, file: Attachment { path, name, media_type, size } }
    }
}

impl From<DraftComment> for StoredComment {
    fn from(DraftComment { id, panel, comment }: DraftComment) -> Self {
        let Comment { file, line, end_line, side, quote, text, suggestion, region, crop, url, viewport, element } =
            comment;
        Self {
            id,
            panel,
            file,
            side: side.map(Into::into),
            line,
            end_line,
            quote,
            text,
            suggestion,
            region,
            crop,
            url,
            viewport,
            element,
        }
    }
}

impl From<StoredComment> for DraftComment {
    fn from(
        StoredComment {
            id,
            panel,
            file,
            side,
            line,
            end_line,
            quote,
            text,
            suggestion,
            region,
            crop,
            url,
            viewport,
            element,
        }: StoredComment,
    ) -> Self {
        Self {
            id,
            panel,
            comment: Comment {
                file,
                line,
                end_line,
                side: side.map(Into::into),
                quote,
                text,
                suggestion,
                region,
                crop,
                url,
                viewport,
                element,
            },
        }
    }
}

impl From<Pointing> for StoredPointing {
    fn from(Pointing { slot, x, y, rows, filter, sort, hidden }: Pointing) -> Self {
        Self { slot, x, y, rows, filter, sort: sort.map(|sort| (sort.column, sort.descending)), hidden }
    }
}

impl From<StoredPointing> for Pointing {
    fn from(StoredPointing { slot, x, y, rows, filter, sort, hidden }: StoredPointing) -> Self {
        Self { slot, x, y, rows, filter, sort: sort.map(|(column, descending)| Sort { column, descending }), hidden }
    }
}
