//! Markdown that a model has escaped twice, so that it came as one line with `\n` in it.

use serde_json::Value;

use crate::problem::{Pointer, Problem};

/// What follows a line break in Markdown, and no backslash in a path.
const STARTS: [&str; 9] = ["\\n", "- ", "* ", "#", "|", "> ", "```", "1. ", "2. "];

/// `owner` is a request or a node.
pub(super) fn mend(owner: &mut Value, at: &Pointer) -> Option<Problem> {
    let key = if owner["kind"] == "markdown" { "value" } else { "markdown" };
    let text = owner[key].as_str().filter(|text| !text.trim_end().contains('\n'))?;
    let mut outside_code = text.split('`').step_by(2);
    let has_break = |prose: &str| {
        prose.split("\\n").skip(1).any(|next| next.is_empty() || STARTS.iter().any(|start| next.starts_with(start)))
    };
    if !outside_code.any(has_break) {
        return None;
    }
    owner[key] = unescaped(text).into();
    Some(Problem::new(&at.key(key), "had \\\\n for its line breaks, and they were read as \\n; escape JSON only once"))
}

fn unescaped(text: &str) -> String {
    let mut mended = String::new();
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        mended.push(match letters.next_if(|next| letter == '\\' && "n\"\\".contains(*next)) {
            Some('n') => '\n',
            escaped => escaped.unwrap_or(letter),
        });
    }
    mended
}
