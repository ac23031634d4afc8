//! What a review of pictures gets from the host: the round before, and a crop for each comment.

use std::collections::BTreeSet;

use anyhow::anyhow;
use shared::dialog::Press;
use shared::dialog::review::{Review, ReviewImage};
use shared::draft::DraftComment;
use shared::widget::{Picture, Visual};

use super::state::Service;
use crate::base::log::note;
use crate::store::blobs::{JPEG, SVG};
use crate::store::crops;
use crate::store::journal::Record;

impl Service {
    pub(super) fn complete_visual(&self, record: &Record, visual: &mut Visual) {
        let previous = record.round.as_ref().and_then(|round| self.journal.done(&round.previous));
        let earlier = previous.as_ref().and_then(Record::review).and_then(Review::visual).unwrap_or_default().pictures;
        let pairs = pair(&visual.pictures, &earlier);
        for (picture, before) in visual.pictures.iter_mut().zip(&pairs) {
            picture.is_jpeg = self.blobs.picture_type(&picture.blob) == Some(JPEG);
            picture.before = before.and_then(|index| {
                let is_jpeg = self.blobs.picture_type(&earlier[index].blob)? == JPEG;
                Some(Box::new(Picture { is_jpeg, ..earlier[index].clone() }))
            });
        }
        let Some(press) = previous.as_ref().and_then(Record::press) else { return };
        visual.round = record.round.as_ref().map(|round| round.number);
        let sent = press.draft.comments.iter().filter(|sent| !sent.comment.is_blank());
        let scales: Vec<_> = visual.pictures.iter().map(|picture| self.scale_of(picture)).collect();
        let moved = |(index, sent): (usize, &DraftComment)| {
            let panel = pairs.iter().position(|before| before.is_some() && *before == sent.panel);
            let mut comment = sent.comment.clone();
            if let Some((factor, bounds)) = panel.and_then(|panel| scales[panel]) {
                comment.region = comment.region.and_then(|region| region.scaled(factor, bounds));
            }
            comment.file = panel.map(|panel| visual.pictures[panel].name.clone()).or(comment.file);
            DraftComment { id: format!("e{index}"), panel, comment }
        };
        visual.earlier = sent.enumerate().map(moved).collect();
    }

    /// The round before is laid over a picture at the same width. Gives how much that enlarges it, and the picture's size.
    fn scale_of(&self, picture: &Picture) -> Option<(f64, [f64; 2])> {
        let size = |picture: &Picture| crops::dimensions(&self.blobs.path(&picture.blob).ok()?).ok();
        let ((width, height), (width_before, _)) = (size(picture)?, size(picture.before.as_ref()?)?);
        Some((f64::from(width) / f64::from(width_before), [width.into(), height.into()]))
    }

    /// A crop that cannot be made must not keep the person's words from the caller.
    pub(super) fn store_crops(&self, record: &Record, press: &mut Press) {
        let images = record.review().map_or(&[][..], |review| &review.images);
        let marked: BTreeSet<usize> = press.draft.comments.iter().filter_map(|written| written.panel).collect();
        for (index, image) in marked.into_iter().filter_map(|index| Some((index, images.get(index)?))) {
            let comments = press.draft.comments.iter_mut().filter(|written| written.panel == Some(index));
            let mut comments: Vec<&mut DraftComment> = comments.collect();
            // One that is sent again has the crop of the round before.
            for written in &mut comments {
                written.comment.crop = None;
            }
            if let Err(error) = self.crop_all(image, comments) {
                note(format_args!("a picture of {} gave no crop: {error}", record.id));
            }
        }
    }

    fn crop_all(&self, image: &ReviewImage, comments: Vec<&mut DraftComment>) -> anyhow::Result<()> {
        let blob = image.upload.blob.as_deref().unwrap_or_default();
        if self.blobs.picture_type(blob) == Some(SVG) {
            return Ok(());
        }
        let picture = crops::open(&self.blobs.path(blob).map_err(|advice| anyhow!(advice))?)?;
        for DraftComment { comment, .. } in comments {
            if let Some(region) =
                comment.region.filter(|region| region.x < picture.width() && region.y < picture.height())
            {
                comment.crop = Some(self.store_file("crop.png", &crops::crop(&picture, region)?)?);
            }
        }
        Ok(())
    }
}

/// For each picture, the place of the earlier one with its name, or else of the next that no name has claimed.
fn pair(now: &[Picture], earlier: &[Picture]) -> Vec<Option<usize>> {
    let by_name: Vec<_> = now.iter().map(|picture| earlier.iter().position(|old| old.name == picture.name)).collect();
    let mut unclaimed = (0..earlier.len()).filter(|index| !by_name.contains(&Some(*index)));
    by_name.iter().map(|found| found.or_else(|| unclaimed.next())).collect()
}
