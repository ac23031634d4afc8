//! The patterns of `Bash(…)`, and of anything else where `*` stands for any text.

/// The literal texts between a pattern's wildcards.
#[derive(Clone, Debug)]
pub struct Pattern {
    pieces: Vec<String>,
    /// It ends in ` *`, which also fits the bare prefix.
    open_ended: bool,
}

impl Pattern {
    /// `\*` is a plain asterisk, and `\\` a backslash.
    pub fn new(written: &str) -> Self {
        let written = written.strip_suffix(":*").map_or_else(|| written.to_owned(), |prefix| format!("{prefix} *"));
        let (mut pieces, mut piece) = (Vec::new(), String::new());
        let mut letters = written.chars().peekable();
        while let Some(letter) = letters.next() {
            match letter {
                '\\' => piece.push(letters.next_if(|next| matches!(next, '*' | '\\' | '(' | ')')).unwrap_or('\\')),
                '*' => pieces.push(std::mem::take(&mut piece)),
                other => piece.push(other),
            }
        }
        let open_ended = piece.is_empty() && pieces.last().is_some_and(|last: &String| last.ends_with(' '));
        pieces.push(piece);
        Self { pieces, open_ended }
    }

    /// The pattern for exactly this text.
    pub fn escape(text: &str) -> String {
        text.replace('\\', "\\\\").replace('*', "\\*")
    }

    pub fn is_exact(&self) -> bool {
        self.pieces.len() == 1
    }

    /// What comes before its first wildcard.
    pub fn head(&self) -> &str {
        &self.pieces[0]
    }

    pub fn fits(&self, text: &str) -> bool {
        self.fits_whole(text) || (self.open_ended && self.fits_whole(&format!("{text} ")))
    }

    fn fits_whole(&self, text: &str) -> bool {
        let [first, middle @ .., last] = self.pieces.as_slice() else { return self.head() == text };
        let rest = text.strip_prefix(first.as_str()).and_then(|rest| rest.strip_suffix(last.as_str()));
        middle.iter().try_fold(rest, |rest, piece| Some(Some(rest?.split_once(piece.as_str())?.1))).flatten().is_some()
    }

    /// Whether it could fit a text of which only the start is known.
    pub fn may_fit(&self, start: &str) -> bool {
        self.head().starts_with(start)
            || if self.is_exact() { start.trim_end() == self.head() } else { start.starts_with(self.head()) }
    }
}
