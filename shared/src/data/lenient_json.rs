//! JSON as people and Python write it, for a file that serde_json has refused.

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

/// The text without comments and trailing commas, and with null for NaN and Infinity.
///
/// All else is copied as it stands, so numbers keep their spelling, and serde_json's errors keep their lines.
/// No tree is built, since one would take many times the memory of a large file.
pub(super) fn to_strict(text: &str) -> String {
    let mut strict = String::with_capacity(text.len());
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let mut copied = 0;
    // Where the last token is in `strict`, if that was a comma.
    let mut comma = None;
    while let Ok(Some(token)) = scanner.scan() {
        let written = &text[scanner.token_start()..scanner.token_end()];
        strict += &text[copied..scanner.token_start()];
        copied = scanner.token_end();
        match token {
            Token::CommentLine(_) | Token::CommentBlock(_) => {
                strict.push(' ');
                strict.extend(written.matches('\n'));
                continue;
            }
            Token::Number("NaN" | "Infinity" | "-Infinity") => strict += "null",
            Token::CloseBrace | Token::CloseBracket => {
                if let Some(trailing) = comma {
                    strict.remove(trailing);
                }
                strict += written;
            }
            _ => strict += written,
        }
        comma = if token == Token::Comma { Some(strict.len() - 1) } else { None };
    }
    strict + &text[copied..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_strict_json_lacks_is_changed() {
        let lenient = "[1.10, NaN, -Infinity, \"NaN, ] // \\\"\", // why\n{\"a\": 1e3, /* so\n*/},]";
        assert_eq!(to_strict(lenient), "[1.10, null, null, \"NaN, ] // \\\"\",  \n{\"a\": 1e3  \n}]");
        assert_eq!(to_strict("[1, \"cut"), "[1, \"cut");
    }
}
