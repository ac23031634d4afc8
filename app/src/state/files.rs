//! Files from the person, on their way to the host and into the draft.

use leptos::prelude::*;
use leptos::task::spawn_local;
use shared::draft::{Entry, UploadedFile};
use shared::limits;
use shared::protocol::page::FILES_PATH;
use shared::widget::Field;
use shared::words::{Words, fill};
use web_sys::{Element, File, FileList};

use super::dialog::{DialogState, Notice};
use crate::dom::{self, http};

/// The attachments' name in the page. No caller's id starts with `__`.
const ATTACHMENTS_NAME: &str = "__attachments";

/// Where in the draft a file goes.
#[derive(Clone)]
pub enum Destination {
    Attachments,
    Field { id: String },
}

impl Destination {
    /// The field that `target` is in, or else the attachments if the dialog takes any.
    fn at(target: &Element, dialog: DialogState) -> Option<Self> {
        let name = dom::closest(target, "[data-files]").and_then(|list| list.get_attribute("data-files"));
        match name {
            Some(id) if id != ATTACHMENTS_NAME => Some(Self::Field { id }),
            _ => dialog.screen.read_untracked().takes_note.then_some(Self::Attachments),
        }
    }

    /// For the `data-files` of the element that lists its files.
    pub fn name(&self) -> &str {
        match self {
            Self::Attachments => ATTACHMENTS_NAME,
            Self::Field { id } => id,
        }
    }

    pub fn files(&self, dialog: DialogState) -> Vec<UploadedFile> {
        dialog.with_draft(|draft| match self {
            Self::Attachments => draft.attachments.clone(),
            Self::Field { id } => draft.fields.get(id).map(Entry::files).unwrap_or_default().to_vec(),
        })
    }

    pub fn remove(&self, dialog: DialogState, file: &UploadedFile) {
        self.set_files(dialog, self.files_but(dialog, file));
    }

    fn add(&self, dialog: DialogState, file: UploadedFile) {
        let mut files = if self.takes_only_one(dialog) { Vec::new() } else { self.files_but(dialog, &file) };
        files.push(file);
        self.set_files(dialog, files);
    }

    fn files_but(&self, dialog: DialogState, left_out: &UploadedFile) -> Vec<UploadedFile> {
        let mut files = untrack(|| self.files(dialog));
        files.retain(|file| file != left_out);
        files
    }

    fn takes_only_one(&self, dialog: DialogState) -> bool {
        let Self::Field { id } = self else { return false };
        matches!(dialog.screen.read_untracked().field(id), Some(Field::File(input)) if !input.multiple)
    }

    fn set_files(&self, dialog: DialogState, files: Vec<UploadedFile>) {
        match self {
            Self::Attachments => dialog.change_draft(|draft| draft.attachments = files),
            Self::Field { id } => {
                if let Some(field) = dialog.screen.get_untracked().field(id) {
                    dialog.enter(field, Entry::Files(files));
                }
            }
        }
    }
}

pub fn listed(list: Option<FileList>) -> Vec<File> {
    let Some(list) = list else { return Vec::new() };
    (0..list.length()).filter_map(|index| list.get(index)).collect()
}

/// Uploads files into the field that `target` is in, or else into the attachments.
pub fn receive(dialog: DialogState, target: &Element, files: Vec<File>) {
    if let Some(destination) = Destination::at(target, dialog) {
        *dialog.uploads.write() += 1;
        spawn_local(upload_all(dialog, destination, files));
    }
}

async fn upload_all(dialog: DialogState, destination: Destination, files: Vec<File>) {
    let words = dialog.words();
    for file in files {
        let files_held = untrack(|| destination.files(dialog)).len();
        let result = upload(&file, files_held, words).await;
        if dialog.is_disposed() {
            return;
        }
        match result {
            Ok(uploaded) => destination.add(dialog, uploaded),
            Err(cause) => dialog.notify(Notice::Failed(format!("{} {cause}", fill(words.not_attached, file.name())))),
        }
    }
    *dialog.uploads.write() -= 1;
}

/// The error is the end of a sentence for the person.
async fn upload(file: &File, files_held: usize, words: &Words) -> Result<UploadedFile, String> {
    if file.size() < 0.0 {
        return Err(words.unreadable.to_owned());
    }
    if file.size() > limits::ATTACHMENT_BYTES as f64 {
        return Err(fill(words.too_large, limits::ATTACHMENT_BYTES >> 20));
    }
    if files_held >= limits::ATTACHMENTS {
        return Err(fill(words.too_many_files, limits::ATTACHMENTS));
    }
    let result = http::post_file(FILES_PATH, &file.name(), file).await;
    result.map_err(|error| error.advice.unwrap_or_else(|| words.unreadable.to_owned()))
}
