//! A number that is written back as it was most likely given: `45`, not `45.0`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

/// Up to here, every whole number is exact in an `f64`.
const EXACT: f64 = 9_007_199_254_740_992.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Real(pub f64);

impl Real {
    /// A number of seconds in whole milliseconds. None for 0, which stands for "never".
    pub(crate) fn seconds_as_ms(self) -> Option<u64> {
        (self.0 > 0.0).then(|| (self.0 * 1000.0).ceil() as u64)
    }

    pub fn seconds_of_ms(milliseconds: u64) -> Self {
        Self(milliseconds as f64 / 1000.0)
    }
}

impl Serialize for Real {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.fract() == 0.0 && self.0.abs() <= EXACT {
            serializer.serialize_i64(self.0 as i64)
        } else {
            serializer.serialize_f64(self.0)
        }
    }
}

/// Reads a plain decimal number. Whole numbers keep all their digits as far as 64 bits go.
pub fn parse_number(text: &str) -> Option<serde_json::Number> {
    if let Ok(whole) = text.parse::<i64>() {
        return Some(whole.into());
    }
    if let Ok(whole) = text.parse::<u64>() {
        return Some(whole.into());
    }
    let real = text.parse::<f64>().ok().filter(|real| real.is_finite())?;
    if real.fract() == 0.0 && real.abs() <= EXACT {
        return Some((real as i64).into());
    }
    serde_json::Number::from_f64(real)
}

/// A Chinese input method types full-width letters and digits, and a full stop of its own.
pub(crate) fn narrow(letter: char) -> char {
    match letter {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(letter) - 0xfee0).unwrap_or(letter),
        '。' => '.',
        '−' => '-',
        other => other,
    }
}
