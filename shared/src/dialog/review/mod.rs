//! `review`: the person comments on Markdown, a patch, pictures or a page, and approves or asks for changes.

mod image;

use std::collections::{BTreeMap, HashSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub use self::image::ReviewImage;
use super::approval::APPROVED;
use super::dialog_type::{DialogType, Submission};
use crate::answer::{Answer, Comment, Reviewed, Unsent};
use crate::check::Check;
use crate::draft::Draft;
use crate::id::DialogId;
use crate::limits;
use crate::node::{Diff, DiffView, Markdown, Upload};
use crate::patch::{self, LeftOut};
use crate::problem::Pointer;
use crate::screen::{self, Button, Manner, Screen};
use crate::widget::{Document, Visual, Widget};
use crate::words::{Words, fill};

pub const CHANGES_REQUESTED: &str = "changes_requested";
/// As `previous`.
pub const NO_ROUND: &str = "none";
const DIFF_WIDTH: u32 = 960;
const VISUAL_WIDTH: u32 = 1_240;

/// What a review is of. A round follows only one of the same kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReviewKind {
    Markdown,
    Patch,
    Pictures,
    Page,
}

/// Give one of `markdown`, `patch`, `file`, `git`, `images` and `page`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("x-unknown-keys" = "refuse"))]
pub struct Review {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub markdown: Option<String>,
    /// A unified diff.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch: Option<String>,
    #[serde(flatten)]
    pub upload: Upload,
    /// The Markdown file's name, which each comment gives as its `file`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default)]
    pub view: DiffView,
    /// A commit or a range of the caller's repository. "" is the working tree against HEAD, new files included.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub git: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = limits::PICTURES))]
    pub images: Vec<ReviewImage>,
    /// An http address on this machine, such as `http://localhost:5173`, or the path of an HTML file.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 1))]
    pub page: Option<String>,
    /// The id of the round before, or "none". By default it is found by the file or the title.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub previous: Option<String>,
    /// The answer has `review.patchFile` in place of `review.patch`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub brief: bool,
    /// A caller cannot send it.
    #[serde(default, skip_serializing_if = "Uploaded::is_empty")]
    #[schemars(skip)]
    pub uploaded: Uploaded,
}

/// What came with a review's file. The journal stores it as it is here.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Uploaded {
    /// The blob of each picture, by its address in the Markdown.
    pub pictures: BTreeMap<String, String>,
    /// The places of these files among the patch's.
    pub not_utf8: Vec<usize>,
}

impl Uploaded {
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Review {
    /// Once its file has been read.
    pub fn kind(&self) -> ReviewKind {
        match (&self.page, &self.images[..], &self.markdown) {
            (Some(_), ..) => ReviewKind::Page,
            (None, [_, ..], _) => ReviewKind::Pictures,
            (None, [], Some(_)) => ReviewKind::Markdown,
            (None, [], None) => ReviewKind::Patch,
        }
    }

    /// None for a text.
    pub fn visual(&self) -> Option<Visual> {
        let pictures = self.images.iter().enumerate().map(|(index, image)| image.picture(index)).collect();
        let visual = Visual { pictures, page: self.page.clone(), ..Visual::default() };
        matches!(self.kind(), ReviewKind::Pictures | ReviewKind::Page).then_some(visual)
    }

    fn default_title(&self, words: &Words) -> String {
        let name = match (self.kind(), &self.images[..]) {
            (ReviewKind::Patch, _) if self.git.as_deref() == Some("") => return words.title_working_tree.to_owned(),
            (ReviewKind::Patch, _) if self.git.is_none() => return words.title_changes.to_owned(),
            (ReviewKind::Patch, _) => &self.git,
            (ReviewKind::Markdown, _) => &self.name,
            (ReviewKind::Page, _) => &self.page,
            (ReviewKind::Pictures, [only]) => &only.name,
            (ReviewKind::Pictures, several) => return fill(words.title_pictures, several.len()),
        };
        name.as_ref().map_or(words.title_review.to_owned(), |name| fill(words.title_review_of, name))
    }

    pub fn text(&self) -> &str {
        self.markdown.as_deref().or(self.patch.as_deref()).unwrap_or_default()
    }

    /// The accepted patch, if the answer is to name a file of it.
    #[cfg(feature = "host")]
    pub fn patch_for_file(&self, draft: &Draft) -> Option<Vec<u8>> {
        let text = self.patch.as_deref().filter(|_| self.brief || !self.uploaded.not_utf8.is_empty())?;
        let (texts, _) = patch::accepted_by_file(&patch::read(text).ok()?, &unticked(draft));
        let bytes = |(index, text): (usize, String)| match self.uploaded.not_utf8.contains(&index) {
            true => patch::bytes::encode(&text),
            false => text.into_bytes(),
        };
        Some(texts.into_iter().enumerate().flat_map(bytes).collect())
    }

    /// The comments that say something, in the order of the text, or else as they were made.
    fn comments(&self, draft: &Draft) -> Vec<Comment> {
        let finished = |comment: &Comment| {
            let file = comment.file.clone().or_else(|| self.name.clone());
            (!comment.is_blank()).then(|| Comment { file, text: comment.text.trim().to_owned(), ..comment.clone() })
        };
        let mut comments: Vec<Comment> = draft.comments.iter().filter_map(|entry| finished(&entry.comment)).collect();
        if matches!(self.kind(), ReviewKind::Markdown | ReviewKind::Patch) {
            comments.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        }
        comments
    }
}

fn unticked(draft: &Draft) -> HashSet<&str> {
    draft.unticked.iter().map(String::as_str).collect()
}

impl DialogType for Review {
    fn name(&self) -> &'static str {
        "review"
    }

    fn manner(&self) -> Manner {
        Manner::Consent
    }

    fn check(&self, check: &mut Check) {
        let at = |key: &str| Pointer::root().key(key);
        let inline = self.markdown.as_ref().map(|_| "markdown").or(self.patch.as_ref().map(|_| "patch"));
        self.upload.check(check, &Pointer::root(), inline);
        if self.git.is_some() && (inline.is_some() || self.upload.is_given()) {
            check.refuse(&at("git"), "does not go with \"markdown\", \"patch\" or \"file\"; give one of them");
        }
        let has_text = inline.is_some() || self.upload.is_given() || self.git.is_some();
        if self.page.is_some() && (has_text || !self.images.is_empty()) {
            check.refuse(&at("page"), "does not go with anything else to review; ask for one review of each");
        } else if has_text && !self.images.is_empty() {
            check.refuse(&at("images"), "does not go with a text to review; put Markdown about them in \"content\"");
        }
        check.each(&self.images, &at("images"), |check, image, at| image.check(check, at));
        if self.previous.as_deref().is_some_and(|id| id != NO_ROUND && DialogId::parse(id).is_none()) {
            check.refuse(&at("previous"), "must be the dialogId of the round before, or \"none\"");
        }
        match (&self.markdown, &self.patch) {
            (Some(_), Some(_)) => {
                check.refuse(&at("patch"), "does not go with \"markdown\"; put Markdown about a patch in \"content\"")
            }
            (Some(text), None) if text.trim().is_empty() => {
                check.refuse(&at("markdown"), "is empty, so there is nothing to review")
            }
            (Some(text), None) => Markdown::check(text, check, &at("markdown")),
            (None, Some(text)) => {
                if let Some(flaw) = Diff::check_patch(text, check, &at("patch")) {
                    let advice = "make it with `git diff`, or `git diff FROM TO`";
                    check.refuse(&at("patch"), format!("could not be applied: {flaw}; {advice}"));
                }
            }
            (None, None) if has_text || self.visual().is_some() => {}
            (None, None) => check
                .refuse(&at("markdown"), "is required, or else \"patch\", \"file\", \"git\", \"images\" or \"page\""),
        }
    }

    fn lower(&self, content: Vec<Widget>, words: &Words) -> Screen {
        let (reviewed, width) = match (self.visual(), &self.markdown) {
            (Some(visual), _) => (Widget::Visual(visual), VISUAL_WIDTH),
            (None, Some(text)) => (Widget::Document(Document::Markdown(text.clone())), screen::WIDE),
            (None, None) => {
                let diff = Diff { patch: self.patch.clone(), view: self.view, ..Diff::default() };
                (Widget::Document(Document::Diff(diff)), DIFF_WIDTH)
            }
        };
        Screen {
            title: self.default_title(words),
            widgets: content.into_iter().chain([reviewed]).collect(),
            buttons: vec![
                Button::refusal(CHANGES_REQUESTED, words.request_changes),
                Button::consent(APPROVED, words.approve),
            ],
            width,
            reviews: true,
            ..Screen::default()
        }
    }

    fn fill_answer(&self, Submission { draft, patch_file, .. }: Submission<'_>, answer: &mut Answer) {
        let comments = self.comments(draft);
        let Some(whole) = self.patch.as_deref().and_then(|text| patch::read(text).ok()) else {
            let console_errors = self.page.as_ref().map(|_| draft.console_errors.clone());
            answer.review = Some(Reviewed { comments, console_errors, ..Reviewed::default() });
            return;
        };
        let (mut accepted, mut left_out) = patch::accepted_by_file(&whole, &unticked(draft));
        let has_unticked = left_out.iter().any(|part| part.reason == patch::UNTICKED);
        // With every part unticked, nothing has been approved.
        if has_unticked && accepted.iter().all(String::is_empty) {
            CHANGES_REQUESTED.clone_into(&mut answer.action);
        }
        let mut hints = Vec::new();
        if has_unticked && answer.action != CHANGES_REQUESTED {
            hints.push("The person accepted only a part: review.patch holds it, and review.leftOut lists the rest.");
        }
        if whole.lacks_context() {
            hints.push("review.patch has no context, so apply it with `git apply --unidiff-zero`.");
        }
        // JSON cannot hold their bytes.
        for (index, text) in accepted.iter_mut().enumerate().filter(|(_, text)| !self.brief && !text.is_empty()) {
            if self.uploaded.not_utf8.contains(&index) {
                text.clear();
                left_out.push(LeftOut::new(whole.files[index].path(), None, patch::NOT_UTF8));
            }
        }
        if !has_unticked && !left_out.is_empty() {
            hints.push("The changes in review.leftOut were not refused, but the patch does not carry them.");
        }
        let key = if patch_file.is_some() { "review.patchFile" } else { "review.patch" };
        answer.hint = (!hints.is_empty()).then(|| hints.join(" ").replace("review.patch", key));
        let patch = (!self.brief).then(|| accepted.concat());
        let patch_file = patch_file.map(str::to_owned);
        answer.review = Some(Reviewed { comments, patch, patch_file, left_out, console_errors: None });
    }

    /// With no `patch`, which a caller might apply.
    fn fill_unsent(&self, draft: &Draft, _values: Map<String, Value>, unsent: &mut Unsent) {
        let whole =
            self.patch.as_deref().filter(|_| !draft.unticked.is_empty()).and_then(|text| patch::read(text).ok());
        let left_out = whole.map(|whole| patch::accepted(&whole, &unticked(draft)).1).unwrap_or_default();
        let review = Reviewed { comments: self.comments(draft), left_out, ..Reviewed::default() };
        unsent.review = Some(review).filter(|review| !review.comments.is_empty() || !review.left_out.is_empty());
    }

    fn outcome_in_words(&self, button: &Button, _draft: &Draft, words: &Words) -> String {
        if button.id == APPROVED { words.was_approved.to_owned() } else { button.label.clone() }
    }
}
