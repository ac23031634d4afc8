//! The one way from bytes to text.

use std::borrow::Cow;
use std::fmt;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// Why bytes cannot be read as text. Its `Display` is the cause and the advice, with no subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextError {
    NotUtf8 {
        line: usize,
    },
    /// The bytes end in the middle of a UTF-8 character.
    CutOff,
    DamagedUtf16,
    Utf16WithoutMark,
    Utf32,
}

impl TextError {
    pub fn cause(&self) -> String {
        match self {
            Self::NotUtf8 { line } => format!("is not UTF-8 at line {line}"),
            Self::CutOff => "ends in the middle of a character, so it was cut off".to_owned(),
            Self::DamagedUtf16 => "is damaged UTF-16".to_owned(),
            Self::Utf16WithoutMark => "looks like UTF-16 with no byte order mark".to_owned(),
            Self::Utf32 => "is UTF-32".to_owned(),
        }
    }

    pub fn advice(&self) -> &'static str {
        match self {
            Self::NotUtf8 { .. } => "save it with the UTF-8 encoding, not GBK or ANSI",
            Self::CutOff => "send it whole",
            Self::DamagedUtf16 | Self::Utf16WithoutMark | Self::Utf32 => "save it as UTF-8",
        }
    }
}

impl fmt::Display for TextError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}; {}", self.cause(), self.advice())
    }
}

impl std::error::Error for TextError {}

/// Reads UTF-8, or UTF-16 with a byte order mark as PowerShell writes it. The text comes without the mark.
///
/// Other encodings cannot be told apart in a short text, so none is guessed.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, TextError> {
    let encoding = marked_encoding(bytes)?.unwrap_or(UTF_8);
    decode_as(bytes, encoding)
        .ok_or_else(|| if encoding == UTF_8 { utf8_error(bytes) } else { TextError::DamagedUtf16 })
}

/// JSON with `\ufffd` in place of each escape for half a surrogate pair, which JavaScript writes for an emoji that was
/// cut in two. The length stays the same.
pub fn mend_surrogates(json: &str) -> Cow<'_, str> {
    let unit_at = |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut mended = Cow::Borrowed(json);
    let mut end_of_last = 0;
    for (at, _) in json.match_indices('\\') {
        if at < end_of_last {
            continue;
        }
        end_of_last = match unit_at(at) {
            Some(0xd800..=0xdbff) if matches!(unit_at(at + 6), Some(0xdc00..=0xdfff)) => at + 12,
            Some(0xd800..=0xdfff) => {
                mended.to_mut().replace_range(at..at + 6, "\\ufffd");
                at + 6
            }
            _ => at + 2,
        };
    }
    mended
}

/// The encoding that a byte order mark names, if there is one.
///
/// The two errors are for text that would otherwise decode, with a NUL beside each letter.
pub(crate) fn marked_encoding(bytes: &[u8]) -> Result<Option<&'static Encoding>, TextError> {
    match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Err(TextError::Utf32),
        [1..=0x7f, 0, ..] | [0, 1..=0x7f, ..] => Err(TextError::Utf16WithoutMark),
        _ => Ok(Encoding::for_bom(bytes).map(|(encoding, _)| encoding)),
    }
}

/// The text without its byte order mark, or None if the bytes are not valid in this encoding.
pub(crate) fn decode_as<'bytes>(mut bytes: &'bytes [u8], encoding: &'static Encoding) -> Option<Cow<'bytes, str>> {
    // A shell may add its own one-byte line end to UTF-16.
    if (encoding == UTF_16LE || encoding == UTF_16BE) && bytes.len() % 2 == 1 {
        bytes = bytes.strip_suffix(b"\n")?;
    }
    // The marks are removed here and not by the library, since a pipe may add one to a text that has one already.
    Some(match encoding.decode_without_bom_handling_and_without_replacement(bytes)? {
        Cow::Borrowed(text) => Cow::Borrowed(text.trim_start_matches(BYTE_ORDER_MARK)),
        Cow::Owned(mut text) => {
            let marks = text.len() - text.trim_start_matches(BYTE_ORDER_MARK).len();
            text.drain(..marks);
            Cow::Owned(text)
        }
    })
}

/// Why bytes that are not valid UTF-8 are not.
fn utf8_error(bytes: &[u8]) -> TextError {
    match str::from_utf8(bytes) {
        Err(error) if error.error_len().is_some() => {
            let line_feeds = bytes[..error.valid_up_to()].iter().filter(|byte| **byte == b'\n').count();
            TextError::NotUtf8 { line: line_feeds + 1 }
        }
        _ => TextError::CutOff,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(unit).collect()
    }

    #[test]
    fn no_byte_order_mark_is_left_in_the_text() {
        for marked in ["\u{feff}等 a", "\u{feff}\u{feff}等 a"] {
            for bytes in [marked.into(), utf16(marked, u16::to_le_bytes), utf16(marked, u16::to_be_bytes)] {
                assert_eq!(decode(&bytes), Ok("等 a".into()));
            }
        }
    }

    #[test]
    fn only_half_a_surrogate_pair_is_replaced() {
        let json = r#"["\ud83d", "\uD83D\ude00\ude00", "\\ud83d", "\ud83d\ud83d\ude00", "\é\u"]"#;
        assert_eq!(
            mend_surrogates(json),
            r#"["\ufffd", "\uD83D\ude00\ufffd", "\\ud83d", "\ufffd\ud83d\ude00", "\é\u"]"#
        );
    }

    #[test]
    fn a_shells_line_end_after_utf16_is_dropped() {
        let bytes = [utf16("\u{feff}a", u16::to_le_bytes), b"\n".to_vec()].concat();
        assert_eq!(decode(&bytes), Ok("a".into()));
    }

    #[test]
    fn each_error_names_its_cause() {
        assert_eq!(decode(b"a\n\xb5\xc8\n"), Err(TextError::NotUtf8 { line: 2 }));
        assert_eq!(decode(&"等".as_bytes()[..2]), Err(TextError::CutOff));
        assert_eq!(decode(b"\xff\xfea\0b"), Err(TextError::DamagedUtf16));
        assert_eq!(decode(b"\xff\xfe\0\xd8"), Err(TextError::DamagedUtf16));
        assert_eq!(decode(b"a\0b\0"), Err(TextError::Utf16WithoutMark));
        assert_eq!(decode(b"\xff\xfe\0\0a\0\0\0"), Err(TextError::Utf32));
    }
}
