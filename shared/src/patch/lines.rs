//! A stretch of a patch's lines. It costs the same however many they are.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lines<'text> {
    text: &'text str,
    /// The whole patch was converted to CRLF, so one carriage return is no part of any line.
    was_converted: bool,
}

impl<'text> Lines<'text> {
    pub(super) fn of_patch(text: &'text str) -> Self {
        // A CRLF file's own lines end in a carriage return, but no header does, unless the whole patch was converted.
        let first_header = text.split('\n').find(|line| line.starts_with("diff --git ") || line.starts_with("+++ "));
        Self { text, was_converted: first_header.is_some_and(|line| line.ends_with('\r')) }
    }

    /// Each without its line feed.
    pub fn iter(self) -> impl Iterator<Item = &'text str> {
        let mut rest = self;
        std::iter::from_fn(move || rest.take_first())
    }

    pub(super) fn first(mut self) -> Option<&'text str> {
        self.take_first()
    }

    pub(super) fn take_first(&mut self) -> Option<&'text str> {
        if self.text.is_empty() {
            return None;
        }
        let (line, rest) = self.text.split_once('\n').unwrap_or(self.text.split_at(self.text.len()));
        self.text = rest;
        Some(line.strip_suffix('\r').filter(|_| self.was_converted).unwrap_or(line))
    }

    pub(super) fn starts_with(self, start: &str) -> bool {
        self.text.starts_with(start)
    }

    /// `whole` is the patch's text.
    #[cfg(feature = "host")]
    pub(super) fn start_in(self, whole: &str) -> usize {
        self.text.as_ptr().addr() - whole.as_ptr().addr()
    }

    #[cfg(feature = "host")]
    pub(super) fn end_in(self, whole: &str) -> usize {
        self.start_in(whole) + self.text.len()
    }

    /// Those that come before `rest`, which these end with.
    pub(super) fn before(self, rest: Self) -> Self {
        Self { text: &self.text[..self.text.len() - rest.text.len()], ..self }
    }
}
