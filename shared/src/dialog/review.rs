//! `review`: the person reads Markdown or a patch, comments on it, and approves or asks for changes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Kind;
use crate::answer::Answer;
use crate::check::Check;
use crate::field::Entries;
use crate::node::{Diff, DiffView, Markdown, Node, Upload};
use crate::patch;
use crate::problem::Pointer;
use crate::reply::{self, Comment, Reviewed};
use crate::screen::{self, Button, Manner, Screen, Sends, Variant};
use crate::words::{Words, fill};

pub const CHANGES_REQUESTED: &str = "changes_requested";
const DIFF_WIDTH: u32 = 960;

/// Give one of `markdown`, `patch` and `file`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("x-unknown-keys" = "refuse"))]
pub struct Review {
    #[serde(skip_serializing_if = "Option::is_none")]
    markdown: Option<String>,
    /// A unified diff.
    #[serde(skip_serializing_if = "Option::is_none")]
    patch: Option<String>,
    #[serde(flatten)]
    upload: Upload,
    /// The Markdown file's name, which each comment gives as its `file`.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(default)]
    view: DiffView,
}

impl Kind for Review {
    fn name(&self) -> &'static str {
        "review"
    }

    fn manner(&self) -> Manner {
        Manner::Consent
    }

    fn content_goes_first(&self) -> bool {
        true
    }

    fn check(&self, check: &mut Check) {
        let at = |key: &str| Pointer::root().key(key);
        self.upload.check(
            check,
            &Pointer::root(),
            self.markdown.as_ref().map(|_| "markdown").or(self.patch.as_ref().map(|_| "patch")),
        );
        match (&self.markdown, &self.patch) {
            (Some(_), Some(_)) => {
                check.refuse(&at("patch"), "does not go with \"markdown\"; put Markdown about a patch in \"content\"")
            }
            (Some(text), None) if text.trim().is_empty() => {
                check.refuse(&at("markdown"), "is empty, so there is nothing to review")
            }
            (Some(text), None) => Markdown::check(text, check, &at("markdown")),
            (None, Some(text)) => {
                let flaw = Diff::check_patch(text, check, &at("patch"));
                flaw.into_iter().for_each(|flaw| {
                    check.refuse(
                        &at("patch"),
                        format!("could not be applied: {flaw}; make it with `git diff`, or `git diff FROM TO`"),
                    )
                });
            }
            (None, None) if self.upload.is_given() => {}
            (None, None) => check.refuse(&at("markdown"), "is required, or else \"patch\" or \"file\""),
        }
    }

    fn lower(&self, words: &Words) -> Screen {
        let (title, node, width) = match (&self.markdown, &self.name) {
            (None, _) => (
                words.title_changes.to_owned(),
                Node::Diff(Diff { patch: self.patch.clone(), view: self.view, ..Diff::default() }),
                DIFF_WIDTH,
            ),
            (Some(value), name) => {
                let title = name
                    .as_ref()
                    .map_or_else(|| words.title_review.to_owned(), |name| fill(words.title_review_of, name));
                (title, Node::Markdown(Markdown { value: value.clone() }), screen::WIDE)
            }
        };
        let changes = Button::new(CHANGES_REQUESTED, words.request_changes, Variant::Outline);
        let buttons = vec![
            Button { letter: Some('n'), sends: Sends::Anything, ..changes },
            Button { letter: Some('y'), ..Button::primary("approved", words.approve) },
        ];
        Screen { title, nodes: vec![node], buttons, width, reviews: true, ..Screen::default() }
    }

    fn complete(&self, answer: &mut Answer, entries: &Entries) {
        let written =
            reply::items(entries, reply::COMMENTS).iter().filter_map(|comment| Comment::deserialize(comment).ok());
        let named = |comment: Comment| Comment {
            file: comment.file.or_else(|| self.name.clone()),
            text: comment.text.trim().to_owned(),
            ..comment
        };
        let mut comments: Vec<Comment> = written.map(named).filter(|comment| !comment.text.is_empty()).collect();
        comments.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        let unticked = reply::items(entries, reply::UNTICKED).iter().filter_map(Value::as_str).collect();
        let whole = self.patch.as_deref().and_then(|text| patch::read(text).ok());
        if whole.as_ref().is_some_and(patch::Patch::lacks_context) {
            answer.hint = Some("review.patch has no context, so apply it with `git apply --unidiff-zero`.".to_owned());
        }
        let accepted = whole.map(|whole| patch::accepted(&whole, &unticked));
        let (patch, left_out) = accepted.map_or((None, Vec::new()), |(patch, left_out)| (Some(patch), left_out));
        let has_unticked = left_out.iter().any(|part| part.reason == patch::UNTICKED);
        // With every part unticked, nothing has been approved.
        if has_unticked && patch.as_deref() == Some("") {
            CHANGES_REQUESTED.clone_into(&mut answer.action);
        }
        if has_unticked && answer.action != CHANGES_REQUESTED {
            let partly = "The person accepted only a part: review.patch holds it, and review.leftOut lists the rest.";
            answer.hint = Some([partly].into_iter().chain(answer.hint.as_deref()).collect::<Vec<_>>().join(" "));
        }
        answer.review = Some(Reviewed { comments, patch, left_out });
    }
}
