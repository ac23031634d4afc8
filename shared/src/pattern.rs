//! The `pattern` of a text field. The embedded app has no engine for these, so the host matches them.

use fancy_regex::{Expr, Regex};

fn compile(pattern: &str) -> Result<Regex, String> {
    // The pattern is parsed by itself first, since `a)(b` would compile inside the brackets.
    Expr::parse_tree(pattern).map_err(|error| error.to_string())?;
    Regex::new(&format!(r"\A(?:{pattern})\z")).map_err(|error| error.to_string())
}

/// Says why `pattern` is no regular expression, if it is none.
pub fn check(pattern: &str) -> Result<(), String> {
    compile(pattern).map(drop)
}

/// Whether `pattern` matches the whole of `text`.
pub fn matches(pattern: &str, text: &str) -> bool {
    compile(pattern).is_ok_and(|regex| regex.is_match(text).unwrap_or(false))
}
