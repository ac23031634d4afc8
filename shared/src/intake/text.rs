//! Bytes to text: encodings, and the wrappings that models and shells put around JSON.

use std::borrow::Cow;

use crate::problem::Problem;

/// Reads UTF-8, or UTF-16 as PowerShell writes it. Other encodings cannot be told apart, so none is guessed.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Problem> {
    match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Err(Problem::general("is UTF-32; save it as UTF-8")),
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=0x7f, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=0x7f, ..] => utf16(bytes, u16::from_be_bytes),
        _ => str::from_utf8(bytes).map(Cow::Borrowed).map_err(|error| {
            let line = bytes[..error.valid_up_to()].iter().filter(|byte| **byte == b'\n').count() + 1;
            Problem::general(match error.error_len() {
                None => "ends in the middle of a character, so it was cut off; send it whole".to_owned(),
                Some(_) => format!("is not UTF-8 at line {line}; save it with the UTF-8 encoding, not GBK or ANSI"),
            })
        }),
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'static, str>, Problem> {
    let (pairs, odd) = bytes.as_chunks::<2>();
    let text: Result<String, _> = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
    match text {
        // A shell may add its own one-byte line end.
        Ok(text) if matches!(odd, [] | [b'\n']) => Ok(Cow::Owned(text)),
        _ => Err(Problem::general("is damaged UTF-16; save it as UTF-8")),
    }
}

/// The JSON inside a Markdown fence or a shell's quotes.
pub(super) fn unwrap<'text>(text: &'text str, warnings: &mut Vec<Problem>) -> &'text str {
    // Besides blanks: a byte order mark, and the end marks of DOS and of C.
    let text =
        text.trim_matches(|letter: char| letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{1a}' | '\0'));
    for fence in ["`", "~"] {
        let inside = text.trim_start_matches(fence);
        if inside.len() < text.len() && inside.ends_with(fence) {
            warnings.push(Problem::general("the Markdown fence around the JSON was removed"));
            return inside.trim_end_matches(fence).trim_start().trim_start_matches(char::is_alphanumeric).trim();
        }
    }
    // cmd.exe passes single quotes on.
    match text.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
        Some(inside) if inside.starts_with('{') => {
            warnings.push(Problem::general("the single quotes around the JSON were removed"));
            inside
        }
        _ => text,
    }
}
