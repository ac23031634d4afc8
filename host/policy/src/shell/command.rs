//! The program, the options and the operands among a simple command's words.

use super::word::Word;

/// Whether `word` is in a list that is separated by blanks, as the tables of programs and options are.
pub fn among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

/// A command's program, without its folder. Empty if that is known only as it runs.
pub fn name(words: &[Word]) -> &str {
    let path = words.first().and_then(Word::literal).unwrap_or_default();
    // zsh reads `=rm` as the path of `rm`.
    path.rsplit('/').next().unwrap_or(path).trim_start_matches('=')
}

/// Whether any argument is one of `options`, which are separated by blanks.
pub fn has_option(words: &[Word], options: &str) -> bool {
    words.iter().skip(1).filter_map(Word::literal).any(|argument| among(options, argument))
}

/// The arguments that are not options, as far as they are known.
pub fn operands(words: &[Word]) -> impl DoubleEndedIterator<Item = &str> {
    words.iter().skip(1).map(|word| word.value.as_str()).filter(|value| !value.is_empty() && !value.starts_with('-'))
}
