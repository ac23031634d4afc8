//! What a review gets from the host: the round before, more of its files, and a file for its accepted patch.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Map, Value};
use shared::dialog::review::NO_ROUND;
use shared::dialog::{Permission, Press};
use shared::id::DialogId;
use shared::limits;
use shared::prepare::{EarlierRound, FileVersion, ReadFile, ReviewSources};
use shared::problem::{Pointer, Refusal};
use shared::protocol::review::ReviewQuery;

use super::state::Service;
use crate::base::error::Error;
use crate::base::git;
use crate::permissions::Permissions;
use crate::store::blobs;
use crate::store::journal::{Record, Round, Trust};

impl Service {
    /// For a record that is new.
    pub(super) fn round_of(&self, record: &Record) -> Result<Option<Round>, Refusal> {
        let Some(review) = record.review() else { return Ok(None) };
        let previous = match review.previous.as_deref() {
            Some(NO_ROUND) => None,
            None => self.journal.round_before(record),
            Some(id) => {
                // A caller with no token may not learn what the person told another.
                let is_its_like = |earlier: &Record| {
                    earlier.review().is_some_and(|earlier| earlier.kind() == review.kind())
                        && (record.trust == Trust::Token || earlier.trust == record.trust)
                };
                let found = DialogId::parse(id).and_then(|id| self.journal.done(&id)).filter(is_its_like);
                let advice = "names no review of this kind that has ended; leave it out, and the round before is found";
                Some(found.ok_or_else(|| Refusal::at("No such round", &Pointer::root().key("previous"), advice))?)
            }
        };
        Ok(previous.as_ref().map(Round::after))
    }

    pub(super) fn review_sources(&self, record: &Record) -> ReviewSources {
        let Some(review) = record.review() else { return ReviewSources::default() };
        ReviewSources {
            pictures: review.uploaded.pictures.clone(),
            not_utf8: review.uploaded.not_utf8.clone(),
            earlier: record.round.as_ref().and_then(|round| self.earlier_round(round)),
            read_file: self.file_reader(record),
        }
    }

    /// None once the history has let it go.
    fn earlier_round(&self, round: &Round) -> Option<EarlierRound> {
        let previous = self.journal.done(&round.previous)?;
        let comments = previous.answer().and_then(|answer| Some(answer.review.as_ref()?.comments.clone()));
        Some(EarlierRound {
            number: round.number - 1,
            text: previous.review()?.text().to_owned(),
            comments: comments.unwrap_or_default(),
            viewed: previous.press().map(|press| press.draft.viewed.clone()).unwrap_or_default(),
        })
    }

    /// Only the user's own commands have a project's folder. What is read from it goes to the person alone.
    fn file_reader(&self, record: &Record) -> Option<ReadFile> {
        let folder = record
            .project
            .as_ref()
            .map(PathBuf::from)
            .filter(|folder| folder.is_absolute() && record.trust == Trust::Token)?;
        let permissions = Permissions::new(&self.callers.home(&record.caller_env));
        Some(Arc::new(move |version| read_file(&folder, version, &permissions)))
    }

    pub fn query_review(&self, id: &DialogId, query: &ReviewQuery) -> Result<Value, Error> {
        let record = self.shown_or_recalled(id).ok_or_else(|| Error::unknown_dialog(id.as_str()))?;
        Ok(self.prepared(&record).parts.answer(query))
    }

    /// Does nothing unless the answer is to name such a file.
    pub(super) fn store_accepted_patch(&self, record: &Record, press: &mut Press) -> io::Result<()> {
        let Some(patch) = record.review().and_then(|review| review.patch_for_file(&press.draft)) else { return Ok(()) };
        press.patch_file = Some(self.store_file("accepted.patch", &patch)?);
        Ok(())
    }

    /// Gives its path, for an answer.
    pub(super) fn store_file(&self, name: &str, bytes: &[u8]) -> io::Result<String> {
        let mut incoming = self.blobs.begin(name, &self.token)?;
        incoming.write(bytes)?;
        Ok(self.blobs.finish(incoming, true)?.file.path)
    }
}

fn read_file(
    folder: &Path,
    FileVersion { path, object }: FileVersion<'_>,
    permissions: &Permissions,
) -> Option<String> {
    let input = Map::from_iter([("file_path".to_owned(), path.into())]);
    let reading =
        Permission { tool: "Read".to_owned(), input, cwd: Some(folder.to_str()?.to_owned()), ..Permission::default() };
    if permissions.denying_rules(&reading).is_some() {
        return None;
    }
    let bytes = match object {
        Some(object) if object.bytes().all(|digit| digit.is_ascii_hexdigit()) => git::output(
            git::command(folder).env("GIT_NO_LAZY_FETCH", "1").args(["cat-file", "blob", object]),
            limits::DIFF_BYTES,
        )
        .ok()?,
        Some(_) => return None,
        None => {
            let (file, top) = (folder.join(path).canonicalize().ok()?, folder.canonicalize().ok()?);
            (file.starts_with(top) && file.is_file()).then(|| blobs::read(&file, limits::DIFF_BYTES as u64).ok())??
        }
    };
    String::from_utf8(bytes).ok()
}
