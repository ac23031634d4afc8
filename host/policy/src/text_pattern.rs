//! The patterns of `Bash(…)`, and of anything else where `*` stands for any text.

#[derive(Clone, Debug)]
pub struct TextPattern {
    /// The literal texts between its wildcards. There is always one more than there are wildcards.
    pieces: Vec<String>,
    /// It ends in ` *`, which also fits the bare prefix.
    open_ended: bool,
}

impl TextPattern {
    /// `\*` is a plain asterisk, and `\\` a backslash. A final `:*` is another way to write ` *`.
    pub fn new(written: &str) -> Self {
        let written = match written.strip_suffix(":*") {
            Some(prefix) => format!("{prefix} *"),
            None => written.to_owned(),
        };
        let mut pieces: Vec<String> = Vec::new();
        let mut piece = String::new();
        let mut letters = written.chars().peekable();
        while let Some(letter) = letters.next() {
            match letter {
                '\\' => {
                    let escaped = letters.next_if(|next| matches!(next, '*' | '\\' | '(' | ')'));
                    piece.push(escaped.unwrap_or('\\'));
                }
                '*' => pieces.push(std::mem::take(&mut piece)),
                other => piece.push(other),
            }
        }
        let open_ended = piece.is_empty() && pieces.last().is_some_and(|last| last.ends_with(' '));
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

    /// The words of one such as `git push *`. None if it has any other wildcard.
    pub fn prefix(&self) -> Option<&str> {
        (self.open_ended && self.pieces.len() == 2).then(|| self.head().trim_end())
    }

    pub fn fits(&self, text: &str) -> bool {
        self.fits_whole(text) || (self.open_ended && self.fits_whole(&format!("{text} ")))
    }

    fn fits_whole(&self, text: &str) -> bool {
        let [first, middle @ .., last] = self.pieces.as_slice() else { return self.head() == text };
        let Some(rest) = text.strip_prefix(first.as_str()) else { return false };
        let Some(mut rest) = rest.strip_suffix(last.as_str()) else { return false };
        for piece in middle {
            match rest.split_once(piece.as_str()) {
                Some((_, after)) => rest = after,
                None => return false,
            }
        }
        true
    }

    /// Whether it could fit a text of which only the start is known.
    pub fn may_fit(&self, start: &str) -> bool {
        if self.head().starts_with(start) {
            return true;
        }
        if self.is_exact() { start.trim_end() == self.head() } else { start.starts_with(self.head()) }
    }
}
