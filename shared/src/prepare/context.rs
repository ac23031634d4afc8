//! What the rendering of one screen's documents shares.

use super::highlight::Budget;
use crate::words::Words;

pub(super) struct Context {
    pub(super) words: &'static Words,
    /// The screen is to be approved, so nothing in it may stay hidden.
    pub(super) is_consent: bool,
    pub(super) budget: Budget,
}
