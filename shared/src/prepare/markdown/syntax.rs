//! What the parser is given.

use pulldown_cmark::Options;

pub(super) const FLAVOUR: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_GFM);

/// A noncharacter, which counts as a letter beside `*`, and is not shown.
pub(super) const FILLER: char = '\u{fdd0}';
