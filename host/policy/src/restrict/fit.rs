//! How surely a deny or ask rule applies.

/// What cannot be ruled out asks. The greatest of several fits counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    No,
    Maybe,
    Yes,
}

impl From<bool> for Fit {
    fn from(fits: bool) -> Self {
        if fits { Self::Yes } else { Self::No }
    }
}

impl Fit {
    pub(super) fn maybe_if(may_fit: bool) -> Self {
        if may_fit { Self::Maybe } else { Self::No }
    }

    pub(super) fn greatest(fits: impl IntoIterator<Item = Self>) -> Self {
        fits.into_iter().max().unwrap_or(Self::No)
    }
}
