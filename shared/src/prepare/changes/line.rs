//! One line of a diff. It starts with its sign.

use crate::patch::Sides;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LineKind {
    Same,
    Added,
    Removed,
    /// Stands for unchanged lines that are left out.
    Gap,
    /// About the line before it, which has no line end.
    Remark,
}

impl LineKind {
    pub(super) const GAP_SIGN: char = '@';

    pub(super) fn of(line: &str) -> Self {
        match line.chars().next() {
            Some('+') => Self::Added,
            Some('-') => Self::Removed,
            Some('\\') => Self::Remark,
            Some(Self::GAP_SIGN) => Self::Gap,
            _ => Self::Same,
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Same => "same",
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Gap => "gap",
            Self::Remark => "remark",
        }
    }

    pub(super) fn is_change(self) -> bool {
        matches!(self, Self::Added | Self::Removed | Self::Remark)
    }

    /// Whether two lines belong to one run: of changed lines, or of some other kind.
    pub(super) fn runs_on_into(self, next: Self) -> bool {
        self == next || (self.is_change() && next.is_change())
    }

    /// The numbers of the line after one of this kind.
    pub(super) fn advance(self, Sides { old, new }: Sides) -> Sides {
        Sides {
            old: old + usize::from(matches!(self, Self::Same | Self::Removed)),
            new: new + usize::from(matches!(self, Self::Same | Self::Added)),
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct LineCounts {
    pub(super) added: usize,
    pub(super) removed: usize,
}

impl LineCounts {
    pub(super) fn add(&mut self, kind: LineKind) {
        self.added += usize::from(kind == LineKind::Added);
        self.removed += usize::from(kind == LineKind::Removed);
    }

    pub(super) fn to_html(self) -> String {
        let mut html = String::new();
        if self.added > 0 {
            html += &format!("<span class=token-added>+{}</span>", self.added);
        }
        if self.removed > 0 {
            html += &format!("<span class=token-removed>−{}</span>", self.removed);
        }
        html
    }
}
