//! Cuts a long text into pieces that can be laid out one by one.

/// A browser lays out this much text in a few milliseconds. Its time for one longer line grows faster than the line.
pub const CHUNK_BYTES: usize = 4 * 1024;

/// The start of `text`, of at most `bytes`. It ends with a line if it can, and otherwise with a word.
pub fn first(text: &str, bytes: usize) -> &str {
    if text.len() <= bytes {
        return text;
    }
    let most = &text[..text.floor_char_boundary(bytes)];
    most.rfind('\n').or_else(|| most.rfind(' ')).map_or(most, |last| &most[..=last])
}

/// All of `text`, in pieces of at most `CHUNK_BYTES`.
pub fn all(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let chunk = first(text, CHUNK_BYTES);
        text = &text[chunk.len()..];
        (!chunk.is_empty()).then_some(chunk)
    })
}

/// As `all`, each with whether it goes into a box of its own. The first and the last flow with the text around them.
pub fn boxed(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let mut start = 0;
    all(text).map(move |chunk| {
        let is_first = start == 0;
        start += chunk.len();
        (chunk, !is_first && start < text.len())
    })
}
