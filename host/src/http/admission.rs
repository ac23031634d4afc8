//! What a request must pass once its files are here: each is there, and holds what its node can show.

use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;
use shared::answer::DialogId;
use shared::intake::{self, Intake};
use shared::node::Node;
use shared::problem::{Pointer, Problem, Refusal};
use shared::{limits, patch};

use super::App;
use crate::blobs::picture_type;
use crate::desk::Desk;
use crate::failure::Failure;
use crate::journal::{Record, Trust};
use crate::time;

impl App {
    /// The record for a new dialog. Its screen is made ready meanwhile, while its window starts.
    pub(super) async fn record(
        self: &Arc<Self>,
        id: DialogId,
        intake: Intake,
        trust: Trust,
        desk: Desk,
    ) -> Result<Record, Failure> {
        let _stay = self.stay();
        let intake = self.blocking(move |app| app.check_files(intake)).await??;
        let record = Record::new(id, intake, trust, desk, time::now());
        let (app, early) = (Arc::clone(self), record.clone());
        tokio::task::spawn_blocking(move || app.quick_screen(&early));
        Ok(record)
    }

    /// A review's text takes the place of its file, so that the journal keeps what was reviewed.
    pub(super) fn check_files(&self, Intake { request, mut warnings }: Intake) -> Result<Intake, Failure> {
        self.forget_unshown(Some(request.screen(Default::default())));
        let (mut value, mut inlined) = (request.to_value(), false);
        intake::visit(&mut value, &Pointer::root(), &mut |owner, at| {
            if owner.get("file").is_some() {
                let advice = "the host opens no path; POST the bytes to /api/blobs, and give the id as \"blob\"";
                return Err(Refusal::at("A file cannot be named over HTTP", &at.key("file"), advice));
            }
            let refuse = |key: &str, advice: String| Refusal::at("It cannot be shown", &at.key(key), advice);
            let path = owner["blob"].as_str().map(|blob| self.blobs.path(blob)).transpose();
            match (
                owner["kind"].as_str().or(owner["type"].as_str()),
                path.map_err(|advice| Refusal::at("No such blob", &at.key("blob"), advice))?,
            ) {
                (Some("image"), Some(path)) => check_picture(&path).map_err(|advice| refuse("file", advice))?,
                (Some("review"), Some(path)) => {
                    inline_review(owner, &path).map(|()| inlined = true).map_err(|advice| refuse("file", advice))?
                }
                (Some(kind @ ("table" | "chart")), _) => {
                    let mut node = owner.clone();
                    node["kind"] = kind.into();
                    let data = Node::deserialize(node)
                        .ok()
                        .and_then(|node| self.data(&node))
                        .transpose()
                        .map_err(|(key, advice)| refuse(key, advice))?;
                    let at = at.key(if owner["blob"].is_string() { "file" } else { "data" });
                    warnings.extend(data.iter().flat_map(|data| data.notes()).map(|note| Problem::new(&at, note)));
                }
                _ => {}
            }
            Ok(())
        })?;
        if !inlined {
            return Ok(Intake { request, warnings });
        }
        let about_the_file = |problem: Problem| Problem::new(&Pointer::root().key("file"), problem.message);
        let mut intake = intake::request_from(value).map_err(|refusal| Refusal {
            details: refusal.details.into_iter().map(about_the_file).collect(),
            ..refusal
        })?;
        intake.warnings.append(&mut warnings);
        Ok(intake)
    }
}

fn check_size(path: &Path, most: u64) -> Result<(), String> {
    let size = path.metadata().map_err(|error| error.to_string())?.len();
    if size > most { Err(format!("is over {} MiB, which is the most; give a smaller one", most >> 20)) } else { Ok(()) }
}

fn check_picture(path: &Path) -> Result<(), String> {
    check_size(path, limits::ATTACHMENT_BYTES)?;
    picture_type(path)
        .map(drop)
        .ok_or_else(|| "is not a PNG, JPEG, GIF, WebP or SVG picture; convert it to one".to_owned())
}

fn inline_review(review: &mut Value, path: &Path) -> Result<(), String> {
    check_size(path, limits::DIFF_BYTES as u64)?;
    let bytes = std::fs::read(path).map_err(|error| error.to_string())?;
    let text = intake::decode(&bytes).map_err(|problem| {
        let in_patch = patch::looks_like_patch(&String::from_utf8_lossy(&bytes));
        let cause = problem.message.split(';').next().unwrap_or_default();
        if in_patch {
            format!("{cause}; leave that file out of the patch, as with `git diff -- . ':!FILE'`")
        } else {
            problem.message.clone()
        }
    })?;
    let text = text.trim_start_matches('\u{feff}');
    let is_patch = match path.extension().and_then(|extension| extension.to_str()) {
        Some("patch" | "diff") => true,
        Some("md" | "markdown") => false,
        _ => patch::looks_like_patch(text),
    };
    if !is_patch && text.contains('\0') {
        return Err("is binary; give Markdown or a patch".to_owned());
    }
    review.as_object_mut().map(|fields| fields.shift_remove("blob"));
    review[if is_patch { "patch" } else { "markdown" }] = text.into();
    Ok(())
}
