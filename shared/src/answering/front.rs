//! Which dialog is in front, on a surface that has one place for many. Nothing takes that place from what the person
//! is answering or reading.

use crate::id::DialogId;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Front {
    /// Nothing, or how the last dialog ended. The next one may take its place.
    #[default]
    Idle,
    /// A dialog that is open, or has ended and stays as a notice.
    Dialog(DialogId),
    /// Something else that the person has turned to, such as the history.
    Reading,
}

/// An open dialog that is not in front.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Waiting {
    pub id: DialogId,
    pub is_consent: bool,
}

impl Front {
    /// Returns whether the new dialog comes to the front.
    pub fn on_arrival(&mut self, id: &DialogId) -> bool {
        let is_free = *self == Self::Idle;
        if is_free {
            *self = Self::Dialog(id.clone());
        }
        is_free
    }

    /// The person has ended this dialog, or its notice has gone. Gives the dialog that is to arrive next.
    ///
    /// The keys that sent a form are often pressed once more, so no request for consent follows `after_question`.
    pub fn on_leave(&mut self, id: &DialogId, after_question: bool, waiting: &[Waiting]) -> Option<DialogId> {
        if !matches!(self, Self::Dialog(front) if front == id) {
            return None;
        }
        *self = Self::Idle;
        waiting.iter().find(|next| !(after_question && next.is_consent)).map(|next| next.id.clone())
    }
}
