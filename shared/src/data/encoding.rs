//! Which encoding a data file has: the one that its byte order mark names, or else the option, or else a guess.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use crate::text::{self, TextError};

const ADVICE: &str = "give --encoding (\"encoding\" in JSON)";
/// How much of a file the guess rests on, from just before its first byte that is not ASCII.
const GUESS_BYTES: usize = 1 << 20;

pub(super) fn decode<'bytes>(
    bytes: &'bytes [u8],
    label: Option<&str>,
    notes: &mut Vec<String>,
) -> Result<Cow<'bytes, str>, String> {
    let encoding = match (text::marked_encoding(bytes), label) {
        (Ok(Some(marked)), _) => marked,
        (_, Some(label)) => Encoding::for_label(label.as_bytes()).ok_or_else(|| {
            format!("the encoding {label:?} is not known; give one such as utf-8, gbk or windows-1252")
        })?,
        (Err(error @ TextError::Utf16WithoutMark), None) => {
            return Err(format!("{error}, or give the encoding utf-16le or utf-16be"));
        }
        (Err(error), None) => return Err(error.to_string()),
        (Ok(None), None) => {
            refuse_containers(bytes)?;
            guess(bytes, notes)
        }
    };
    let Some(text) = text::decode_as(bytes, encoding) else {
        return Err(format!("is not valid {}; save it as UTF-8, or {ADVICE}", encoding.name()));
    };
    if is_binary(&text) {
        return Err("is binary; give CSV, TSV, JSON, JSON Lines or .xlsx".to_owned());
    }
    Ok(text)
}

/// Refuses the formats that hold data and are not text, by their signatures: Excel's old one, and gzip.
fn refuse_containers(bytes: &[u8]) -> Result<(), String> {
    match bytes {
        [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            Err("is an old .xls workbook, or one with a password; save it as .xlsx with none, or as CSV".to_owned())
        }
        [0x1f, 0x8b, ..] => Err("is compressed; pipe it through `gunzip -c`".to_owned()),
        _ => Ok(()),
    }
}

fn guess(bytes: &[u8], notes: &mut Vec<String>) -> &'static Encoding {
    // The detector is slow, and nearly every file is UTF-8.
    if Encoding::utf8_valid_up_to(bytes) == bytes.len() {
        return UTF_8;
    }
    let start = Encoding::ascii_valid_up_to(bytes).saturating_sub(16);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[start..bytes.len().min(start + GUESS_BYTES)], false);
    let encoding = detector.guess(None, Utf8Detection::Allow);
    notes.push(format!("it is not UTF-8, and was read as {}; if its text looks wrong, {ADVICE}", encoding.name()));
    encoding
}

/// NULs alone do not make a file binary, since fixed-width exports pad their cells with them.
fn is_binary(text: &str) -> bool {
    let has_odd_controls = text.bytes().take(4_096).any(|byte| matches!(byte, 1..=6 | 14..=25));
    has_odd_controls && text.contains('\0')
}
