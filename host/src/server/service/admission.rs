//! What an item must pass before the broker gets it: its files are here, and hold what their nodes can show.

use std::path::PathBuf;

use shared::dialog::review::ReviewImage;
use shared::dialog::{Dialog, Request};
use shared::intake::{self, Intake};
use shared::item::Item;
use shared::limits;
use shared::node::{DataNode, Resource, Upload};
use shared::problem::{Pointer, Problem, Refusal};
use shared::words::Language;

use super::live_document;
use super::state::Service;
use crate::base::caller_env::CallerEnv;
use crate::base::error::Error;
use crate::store::blobs::{self, SVG};
use crate::store::crops;

/// An item that can be shown. Only `Service::admit` makes one.
pub(super) struct Admitted {
    item: Item,
    warnings: Vec<Problem>,
}

impl Admitted {
    pub fn into_parts(self) -> (Item, Vec<Problem>) {
        (self.item, self.warnings)
    }
}

impl Service {
    /// It reads files. `warnings` are those that the item has had so far.
    pub(super) fn admit(
        &self,
        mut item: Item,
        mut warnings: Vec<Problem>,
        caller_env: &CallerEnv,
    ) -> Result<Admitted, Error> {
        match &mut item {
            Item::Dialog(request) | Item::Job(request) => {
                self.free_memory(request.screen(Language::default()).data_nodes());
                self.inline_review(request, &mut warnings)?;
                let words = caller_env.language_for(request.language()).words();
                warnings.extend(intake::inline_text_files(request, words, &|upload, at| self.read_stored(upload, at))?);
                self.check_resources(request, &mut warnings)?;
                self.check_reviewed_pictures(request)?;
            }
            Item::Window(window) => live_document::resolve(window)?,
        }
        warnings.extend(self.held_sites(&item, caller_env));
        Ok(Admitted { item, warnings })
    }

    fn check_resources(&self, request: &Request, warnings: &mut Vec<Problem>) -> Result<(), Refusal> {
        for (at, resource) in request.resources() {
            match resource {
                Resource::Picture(image) => {
                    if let Some(path) = self.stored_path(&image.upload, &at)? {
                        blobs::check_picture(&path).map_err(|advice| cannot_show(&at.key("file"), advice))?;
                    }
                }
                Resource::Data(node) => warnings.extend(self.check_data(&node, &at)?),
            }
        }
        Ok(())
    }

    fn check_reviewed_pictures(&self, request: &Request) -> Result<(), Refusal> {
        for (index, image) in request.review().iter().flat_map(|review| review.images.iter().enumerate()) {
            let at = Pointer::root().key("images").index(index);
            let name = image.name.as_deref().unwrap_or("it");
            if let Some(path) = self.stored_path(&image.upload, &at)? {
                crops::check(&path).map_err(|advice| cannot_show(&at, format!("{name} {advice}")))?;
            }
        }
        Ok(())
    }

    /// Gives what the caller should know of how it was read.
    fn check_data(&self, node: &DataNode, at: &Pointer) -> Result<Vec<Problem>, Refusal> {
        let origin = match node.source() {
            Some(source) => self.stored_path(&source.upload, at).map(|_| at.key("file"))?,
            None => at.key("data"),
        };
        let data = self.data.of(node).map_err(|error| cannot_show(&at.key(error.key), error.message))?;
        Ok(data.notes().into_iter().map(|note| Problem::new(&origin, note)).collect())
    }

    fn inline_review(&self, request: &mut Request, warnings: &mut Vec<Problem>) -> Result<(), Refusal> {
        let Dialog::Review(review) = &mut request.dialog else { return Ok(()) };
        let file = Pointer::root().key(if review.git.is_some() { "git" } else { "file" });
        let Some(path) = self.stored_path(&review.upload, &Pointer::root())? else {
            let advice = "the host runs no git for a caller; send the output of `git diff` as \"patch\"";
            return review
                .git
                .as_ref()
                .map_or(Ok(()), |_| Err(Refusal::at("Commits cannot be named over HTTP", &file, advice)));
        };
        let extension = path.extension().and_then(|extension| extension.to_str());
        // Markdown may begin with a drawing.
        let is_picture = blobs::picture_type(&path).is_some_and(|its| its != SVG || extension == Some("svg"));
        if is_picture {
            review.images = vec![ReviewImage { upload: std::mem::take(&mut review.upload), name: review.name.take() }];
            return Ok(());
        }
        blobs::read(&path, limits::DIFF_BYTES as u64)
            .and_then(|bytes| intake::review_file(review, &bytes, extension))
            .map_err(|advice| cannot_show(&file, advice))?;

        let (git, uploaded) = (review.git.take(), std::mem::take(&mut review.uploaded));

        // The caller gave a file, and knows nothing of the key that its text has gone into.
        let Intake { request: checked, warnings: corrections } = intake::check(request.clone()).map_err(|error| {
            let mut refusal = error.into_refusal();
            for problem in &mut refusal.details {
                problem.path = file.clone();
            }
            refusal
        })?;
        *request = checked;
        if let Some(review) = request.review_mut() {
            review.git = git;
            review.uploaded = uploaded;
        }
        warnings.extend(corrections);
        Ok(())
    }

    fn read_stored(&self, upload: &Upload, at: &Pointer) -> Result<(Vec<u8>, String), Refusal> {
        let path = self.stored_path(upload, at)?.unwrap_or_default();
        let bytes = blobs::read(&path, limits::DATA_BYTES).map_err(|advice| cannot_show(&at.key("file"), advice))?;
        Ok((bytes, path.to_string_lossy().into_owned()))
    }

    /// Where the file of the node `at` is. None if it names none.
    fn stored_path(&self, upload: &Upload, at: &Pointer) -> Result<Option<PathBuf>, Refusal> {
        if upload.file.is_some() {
            let advice = "the host opens no path; POST the bytes to /api/blobs, and give the id as \"blob\"";
            return Err(Refusal::at("A file cannot be named over HTTP", &at.key("file"), advice));
        }
        let path = upload.blob.as_ref().map(|blob| self.blobs.path(blob)).transpose();
        path.map_err(|advice| Refusal::at("No such blob", &at.key("blob"), advice))
    }
}

fn cannot_show(at: &Pointer, advice: String) -> Refusal {
    Refusal::at("It cannot be shown", at, advice)
}
