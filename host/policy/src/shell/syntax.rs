//! What bash makes of particular pieces of text, to check the grammar's reading against.

use super::word::Word;

/// The grammar takes these for programs, and then misreads what follows them.
const KEYWORDS: [&str; 17] = [
    "coproc", "!", "{", "}", "[[", "if", "then", "else", "elif", "fi", "for", "while", "until", "do", "done", "case",
    "function",
];

/// What may lie between two nodes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    Blanks,
    BlanksAndLineBreaks,
}

impl Gap {
    pub fn admits(self, text: &str) -> bool {
        let admits_line_breaks = self == Self::BlanksAndLineBreaks;
        text.replace("\\\n", "")
            .chars()
            .all(|letter| matches!(letter, ' ' | '\t') || (admits_line_breaks && letter == '\n'))
    }
}

/// The text between these two marks, if it starts and ends with them.
pub fn between<'text>(text: &'text str, open: &str, close: &str) -> Option<&'text str> {
    text.strip_prefix(open)?.strip_suffix(close)
}

/// Whether a `#` after this text starts a comment, as it does only at the start of a word.
pub fn comment_may_follow(before: &str) -> bool {
    before.is_empty() || before.strip_suffix([' ', '\t', '\n', ';']).is_some_and(|rest| !rest.ends_with('\\'))
}

/// Whether this is a negation or a group to bash, for which `!`, `{` and `}` are syntax only as words of their own.
pub fn is_negation_or_group(text: &str, has_statements: bool) -> bool {
    let opens_apart = text.get(1..).is_some_and(|rest| rest.starts_with([' ', '\t', '\n']));
    let closes_apart =
        text.strip_suffix('}').is_some_and(|body| body.trim_end_matches([' ', '\t']).ends_with([';', '&', '\n']));
    opens_apart && (text.starts_with('!') || (closes_apart && has_statements))
}

pub fn starts_with_keyword(words: &[Word]) -> bool {
    let program = words.iter().find(|word| word.raw != "time");
    program.is_some_and(|program| KEYWORDS.contains(&program.raw.as_str()))
}

/// Whether an expansion runs nothing: `$name`, `${name}`, `${name:-plain text}`, or a special parameter such as `$?`.
pub fn is_plain_expansion(text: &str) -> bool {
    let inside = text.trim_start().trim_start_matches('$').trim_start_matches('{').trim_end_matches('}');
    let (name, default) = inside.split_once(":-").unwrap_or((inside, ""));
    let is_variable = is_alphanumeric_or(name, "_") && is_alphanumeric_or(default, "_-./:");
    is_variable || (default.is_empty() && matches!(name, "?" | "@" | "*" | "#" | "!"))
}

pub fn is_alphanumeric_or(text: &str, marks: &str) -> bool {
    text.chars().all(|letter| letter.is_ascii_alphanumeric() || marks.contains(letter))
}

/// Whether it is a `$((…))` of numbers alone. A variable in one is evaluated, and may run a command.
pub fn is_constant_arithmetic(text: &str) -> bool {
    between(text, "$((", "))").is_some_and(|sum| sum.chars().all(|letter| "0123456789+-*/% ".contains(letter)))
}

/// The script between backticks, if the grammar may misread it: backslashes and quotes follow rules of their own there.
pub fn doubtful_backtick_script(text: &str) -> Option<String> {
    let inside = between(text, "`", "`")?;
    if inside.contains(['\\', '`', '#']) { Some(inside.replace("\\`", "`")) } else { None }
}

/// Whether a redirect opens no file that matters: it copies a descriptor, or names a standard stream or `/dev/null`.
pub fn is_harmless_redirect(operator: &str, destination: &Word) -> bool {
    let Some(value) = destination.literal() else { return false };
    let is_descriptor =
        operator.ends_with('&') && value.trim_end_matches('-').bytes().all(|byte| byte.is_ascii_digit());
    is_descriptor || matches!(value, "/dev/null" | "/dev/stdout" | "/dev/stderr")
}

pub fn opens_socket(destination: &Word) -> bool {
    destination.value.starts_with("/dev/tcp") || destination.value.starts_with("/dev/udp")
}

/// The text that `$(cat <<'END' … END)` gives, which is how agents write a message of several lines.
pub fn quoted_document(substitution: &str) -> Option<&str> {
    let (opening, rest) = between(substitution, "$(cat", ")")?.split_once('\n')?;
    let delimiter = between(opening.trim().strip_prefix("<<")?.trim_start(), "'", "'")?;
    let (text, after) = rest.split_once(&format!("\n{delimiter}\n"))?;
    (after.trim().is_empty() && !rest.starts_with(&format!("{delimiter}\n"))).then(|| text.trim_end_matches('\n'))
}
