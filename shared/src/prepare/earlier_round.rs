//! What Markdown and patches have in common in showing the round before.

use super::sources::EarlierRound;
use crate::answer::{Comment, Side};
use crate::draft::DraftComment;
use crate::protocol::review::Spot;
use crate::widget::ReviewAids;
use crate::words::{Words, fill};

impl EarlierRound {
    /// `place` gives where a comment's first line is now, and the number of its last.
    pub(super) fn add_to(&self, aids: ReviewAids, place: impl Fn(&Comment) -> (Spot, Option<usize>)) -> ReviewAids {
        let moved = |(index, comment): (usize, &Comment)| {
            let (Spot { panel, line, is_old }, last) = place(comment);
            let comment = Comment {
                line: line as u64,
                end_line: last.filter(|last| *last > line).map(|last| last as u64),
                side: panel.map(|_| if is_old { Side::Old } else { Side::New }),
                ..comment.clone()
            };
            DraftComment { id: format!("e{index}"), panel, comment }
        };
        ReviewAids {
            round: Some(self.number + 1),
            earlier: self.comments.iter().enumerate().map(moved).collect(),
            ..aids
        }
    }

    pub(super) fn notice_of_no_change(&self, words: &Words) -> String {
        format!("<p class=notice data-tone=warning>{}</p>", fill(words.same_as_round, self.number))
    }
}
