//! The exit code of `ask`, `approve` and `review`, which a script goes ahead on.

use crate::answer::{Answer, Gate, YES};
use crate::dialog::approval::APPROVED;
use crate::patch;

const GO_AHEAD: u8 = 0;
pub const REFUSED: u8 = 10;
pub const UNANSWERED: u8 = 11;
pub const READ_FIRST: u8 = 12;

impl Gate {
    pub fn exit_code(self, answer: &Answer) -> u8 {
        match self {
            _ if !answer.is_answered() => UNANSWERED,
            Self::YesOrNo if answer.action != YES => REFUSED,
            Self::Consent if answer.action != APPROVED => REFUSED,
            Self::Consent if is_qualified(answer) => READ_FIRST,
            Self::AnyAnswer | Self::YesOrNo | Self::Consent => GO_AHEAD,
        }
    }
}

/// Whether a yes may not be to all that was asked.
fn is_qualified(answer: &Answer) -> bool {
    let has_remarks = answer.review.as_ref().is_some_and(|review| {
        !review.comments.is_empty()
            || review.left_out.iter().any(|part| [patch::UNTICKED, patch::NOT_UTF8].contains(&&*part.reason))
    });
    has_remarks || answer.stale || answer.note.is_some() || !answer.attachments.is_empty()
}
