//! PowerShell is not parsed. A line that it splits just as bash does is read as bash, and any other is not understood.

use super::command::among;
use super::word::Word;

/// Each program, with the names that PowerShell and cmd have for it, in lower case.
const ALIASES: [(&str, &str); 7] = [
    ("rm", "remove-item ri del erase rd"),
    ("cat", "get-content gc type"),
    ("cp", "copy-item copy cpi"),
    ("mv", "move-item move mi rename-item ren"),
    ("tee", "set-content add-content out-file clear-content tee-object new-item sc ac ni"),
    ("curl", "invoke-webrequest invoke-restmethod iwr irm"),
    ("eval", "invoke-expression iex start-process start invoke-command icm"),
];

pub fn reads_the_same_to_bash(text: &str) -> bool {
    let is_plain = |letter: char| letter.is_alphanumeric() || " \t\n-_./:=+*?~'\"|;>".contains(letter);
    // `a"b"` is one word to both, and `"a"b` is two to PowerShell.
    let mut quotes = text.match_indices(['\'', '"']).skip(1).step_by(2);
    let closes_words = quotes.all(|(at, _)| !text[at + 1..].starts_with(|next: char| !" \t\n|;".contains(next)));
    closes_words && text.replace("&&", "").replace("2>&1", "").chars().all(is_plain)
}

/// The command as it would be written for bash, if that differs. Windows minds neither case nor `.exe`.
pub fn in_bash(words: &[Word]) -> Option<Vec<Word>> {
    let lower = words.first()?.literal()?.to_lowercase();
    let bare = [".exe", ".cmd"].into_iter().find_map(|extension| lower.strip_suffix(extension)).unwrap_or(&lower);
    let program = ALIASES.into_iter().find(|(_, names)| among(names, bare)).map_or(bare, |(program, _)| program);
    (program != words[0].value).then(|| [&[Word::plain(program)], &words[1..]].concat())
}
