//! Tells formulas from prices and variables, and carries each through the parser as one word, which it leaves alone.

use std::fmt::Write;

use super::syntax::FILLER;
use crate::prepare::changed_words::FORMULA_EDGE;
use crate::prepare::sources::Figure;

/// One stands on each side of a formula's source, which is written in hexadecimal.
pub(super) const EDGE: char = FORMULA_EDGE;
const MOST_BYTES: usize = 2_000;
const DELIMITERS: [(&str, &str, Figure); 4] = [
    ("$$", "$$", Figure::BlockFormula),
    ("\\[", "\\]", Figure::BlockFormula),
    ("$", "$", Figure::InlineFormula),
    ("\\(", "\\)", Figure::InlineFormula),
];

/// The formula that `text` starts with, delimiters and all.
pub(super) fn at_start_of<'text>(text: &'text str, before: &str) -> Option<&'text str> {
    let (open, close, figure) = DELIMITERS.into_iter().find(|(open, ..)| text.starts_with(open))?;
    if before.ends_with(|sign: char| sign.is_ascii_graphic() && !"([*|:".contains(sign)) {
        return None;
    }
    let (tex, _) = text[open.len()..text.floor_char_boundary(MOST_BYTES)].split_once(close)?;
    let (formula, after) = text.split_at(open.len() + tex.len() + close.len());
    let stands_alone = figure == Figure::BlockFormula
        && before.rsplit('\n').next().is_some_and(|indent| indent.trim().is_empty())
        && after.lines().next().is_none_or(|rest| rest.trim().is_empty());
    let has_words = !tex.is_ascii() || tex.split(|sign: char| !sign.is_ascii_alphabetic()).any(|word| word.len() > 2);
    let has_command = tex.split('\\').skip(1).any(|name| name.starts_with(|letter: char| letter.is_ascii_alphabetic()));
    let is_formula = match open {
        _ if tex.trim().is_empty() || tex.contains("\n\n") => false,
        _ if stands_alone => open == "$$" || tex.contains(['\\', '^', '=', '\n']),
        _ if tex.contains('\n') || (has_words && !has_command) => false,
        "$" => {
            tex.trim() == tex && !after.starts_with(|next: char| next.is_ascii_alphanumeric() || "{(_".contains(next))
        }
        "\\[" => tex.contains(['\\', '^', '=']),
        _ => true,
    };
    is_formula.then_some(formula)
}

/// It has as many lines as the formula.
pub(super) fn stand_in(formula: &str) -> String {
    let mut word = String::from(EDGE);
    for byte in formula.bytes() {
        let _ = write!(word, "{byte:02x}");
    }
    word.push(EDGE);
    word + &format!("\n{FILLER}").repeat(formula.matches('\n').count())
}

pub(super) struct Formula {
    /// With its delimiters.
    pub(super) source: String,
    pub(super) tex: String,
    pub(super) figure: Figure,
}

impl Formula {
    /// From what is between two edges.
    pub(super) fn read(hexadecimal: &str) -> Option<Self> {
        let byte = |digits: &[u8]| u8::from_str_radix(str::from_utf8(digits).ok()?, 16).ok();
        let source = String::from_utf8(hexadecimal.as_bytes().chunks(2).map(byte).collect::<Option<_>>()?).ok()?;
        let (tex, figure) = DELIMITERS
            .into_iter()
            .find_map(|(open, close, figure)| Some((source.strip_prefix(open)?.strip_suffix(close)?, figure)))?;
        Some(Self { tex: tex.to_owned(), figure, source })
    }
}
