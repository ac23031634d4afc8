//! The `pattern` of a text field. The embedded app has no engine for these, so the host matches them.

use fancy_regex::{Expr, Regex, RegexBuilder};

/// The linear engine writes a counted repeat out, so `\w{1,255}` would take many megabytes.
const WRITTEN_OUT_BYTES: usize = 1 << 20;

fn compile(pattern: &str) -> Result<Regex, String> {
    // The pattern is parsed by itself first, since `a)(b` would compile inside the brackets.
    Expr::parse_tree(pattern).map_err(|error| error.to_string())?;
    if let Ok(linear) = RegexBuilder::new(&format!(r"\A(?:{pattern})\z")).delegate_size_limit(WRITTEN_OUT_BYTES).build()
    {
        return Ok(linear);
    }
    // A lookahead hands it to the backtracking engine, which counts repeats, and gives up after a million steps.
    Regex::new(&format!(r"\A(?:{pattern})(?!(?s:.))")).map_err(|error| error.to_string())
}

/// Says why `pattern` is no regular expression, if it is none.
pub fn check(pattern: &str) -> Result<(), String> {
    compile(pattern).map(drop)
}

/// Whether `pattern` matches the whole of `text`.
pub fn matches(pattern: &str, text: &str) -> bool {
    compile(pattern).is_ok_and(|regex| regex.is_match(text).unwrap_or(false))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_counted_repeat_matches_the_whole_text_and_no_more() {
        assert_eq!(check(r"\w{1,255}"), Ok(()));
        let cases =
            [("é".repeat(255), true), ("é".repeat(256), false), ("a b".to_owned(), false), ("a\n".to_owned(), false)];
        for (text, is_match) in cases {
            assert_eq!(matches(r"\w{1,255}", &text), is_match, "{text:?}");
        }
    }
}
