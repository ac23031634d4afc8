//! Text to JSON, forgiving the slips of syntax that have one meaning. A cut-off text is never completed.

use std::borrow::Cow;
use std::collections::BTreeSet;

use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, ParseStringErrorKind, Scanner, ScannerOptions, ast};
use serde_json::{Map, Value};

use super::spelled;
use crate::limits;
use crate::problem::{Pointer, Problem, quote};

/// Each is as long as its JSON spelling, so that replacing one moves no other token.
const PYTHON_CONSTANTS: [(&str, &str); 3] = [("True", "true"), ("False", "false"), ("None", "null")];

const SHELL_ADVICE: &str = "if a shell ate the quotes, put the JSON in a file and pass @file, or pipe it to -";

const SCANNING: ScannerOptions = ScannerOptions {
    allow_single_quoted_strings: true,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: true,
    allow_bare_decimal_point_numbers: true,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

const PARSING: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_loose_object_property_names: true,
    allow_trailing_commas: true,
    // `["a" "b"]` may lack a comma, or be one string with unescaped quotes.
    allow_missing_commas: false,
    allow_single_quoted_strings: SCANNING.allow_single_quoted_strings,
    allow_hexadecimal_numbers: SCANNING.allow_hexadecimal_numbers,
    allow_unary_plus_numbers: SCANNING.allow_unary_plus_numbers,
    allow_bare_decimal_point_numbers: SCANNING.allow_bare_decimal_point_numbers,
    allow_non_finite_numbers: SCANNING.allow_non_finite_numbers,
    allow_extended_string_escapes: SCANNING.allow_extended_string_escapes,
};

/// Parses `text`, which stands at `at` in the request.
pub(super) fn parse(text: &str, at: &Pointer, warnings: &mut Vec<Problem>) -> Result<Value, Problem> {
    let text = crate::text::mend_surrogates(text);
    let Scan { corrections, text } = scan(&text, at)?;
    let parsed = jsonc_parser::parse_to_ast(&text, &CollectOptions::default(), &PARSING)
        .map_err(|error| Problem::new(at, explain(&error, &text)))?;
    let tree = parsed.value.ok_or_else(|| Problem::new(at, "is empty; send one JSON object"))?;
    let value = convert(tree, &Place::Top(at))?;
    warnings.extend(corrections.into_iter().map(|correction| Problem::new(at, correction)));
    Ok(value)
}

struct Scan<'text> {
    /// A warning for each kind of slip that the text has.
    corrections: BTreeSet<&'static str>,
    /// The text with Python's constants respelled.
    text: Cow<'text, str>,
}

/// Goes through the tokens without building anything, so that input past a limit costs no memory.
fn scan<'text>(text: &'text str, at: &Pointer) -> Result<Scan<'text>, Problem> {
    let mut scan = Scan { corrections: BTreeSet::new(), text: text.into() };
    let mut scanner = Scanner::new(text, &SCANNING);
    // Where the scanner's own text starts. It cannot read a Python constant, and is started again after each.
    let mut offset = 0;
    let mut depth = at.as_str().matches('/').count();
    let mut values = 0;
    let mut after_comma = false;
    loop {
        let scanned = scanner.scan();
        let start = offset + scanner.token_start();
        let end = offset + scanner.token_end();
        let token = if let Some(respelled) = python_constant(text.get(start..).unwrap_or_default()) {
            offset = start + respelled.len();
            scan.text.to_mut().replace_range(start..offset, respelled);
            scan.corrections.insert("Python's True, False and None were read as true, false and null");
            scanner = Scanner::new(&text[offset..], &SCANNING);
            Token::Null
        } else if let Ok(Some(token)) = scanned {
            token
        } else {
            // If that was an error, the parser meets it too, and says more about it.
            return Ok(scan);
        };
        if let Some(correction) = correction_of(&token, text.get(start..end).unwrap_or_default(), after_comma) {
            scan.corrections.insert(correction);
        }
        match token {
            Token::OpenBrace | Token::OpenBracket => {
                depth += 1;
                values += 1;
            }
            Token::CloseBrace | Token::CloseBracket => depth = depth.saturating_sub(1),
            Token::Comma | Token::Colon => {}
            _ => values += 1,
        }
        after_comma = token == Token::Comma;
        check_limits(depth, values).map_err(|message| Problem::new(at, message))?;
    }
}

/// The JSON spelling of the Python constant that `text` starts with, if that stands as a value.
fn python_constant(text: &str) -> Option<&'static str> {
    PYTHON_CONSTANTS.into_iter().find_map(|(python, json)| {
        let after = text.strip_prefix(python)?;
        after.trim_start().starts_with([',', ']', '}']).then_some(json)
    })
}

/// The warning for a token that strict JSON does not allow. `written` is its own text.
fn correction_of(token: &Token<'_>, written: &str, after_comma: bool) -> Option<&'static str> {
    match token {
        Token::CloseBrace | Token::CloseBracket if after_comma => Some("a trailing comma was removed"),
        Token::CommentLine(_) | Token::CommentBlock(_) => Some("a comment was removed"),
        Token::Word(_) => Some("a key without quotes was read as if it had them"),
        Token::String(_) if written.starts_with('\'') => Some("single quotes were read as double quotes"),
        Token::String(_) if written.contains(['\n', '\r', '\t']) => {
            Some("a raw line break or tab in a string was kept; JSON writes them \\n and \\t")
        }
        _ => None,
    }
}

fn check_limits(depth: usize, values: usize) -> Result<(), String> {
    if depth > limits::JSON_DEPTH {
        return Err(format!(
            "nests more than {} levels deep, and nodes may nest only {}; flatten it",
            limits::JSON_DEPTH,
            limits::NODE_DEPTH
        ));
    }
    if values > limits::JSON_VALUES {
        return Err(format!("holds more than {} JSON values; send less", limits::JSON_VALUES));
    }
    Ok(())
}

/// Whether a syntax error comes of the text ending too early. `rest` is the text from the error on.
fn is_cut_off(error: &ParseError, text: &str, rest: &str) -> bool {
    match error.kind() {
        ParseErrorKind::UnterminatedArray
        | ParseErrorKind::UnterminatedObject
        | ParseErrorKind::UnterminatedCommentBlock
        | ParseErrorKind::String(ParseStringErrorKind::UnterminatedStringLiteral) => true,
        ParseErrorKind::MultipleRootJsonValues => false,
        _ => {
            let ends_in_a_word =
                rest.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, ':' | '-' | '.'));
            let is_unclosed = error.range().end >= text.len() && !text.ends_with(['}', ']']);
            text.starts_with(['{', '[']) && (ends_in_a_word || is_unclosed)
        }
    }
}

/// A syntax error with its place, and advice for its likeliest cause.
fn explain(error: &ParseError, text: &str) -> String {
    let rest = text.get(error.range().start..).unwrap_or_default();
    let place = format!("line {}, column {}", error.line_display(), error.column_display());
    if is_cut_off(error, text, rest) {
        return format!("ends too early: what starts at {place} is never closed; it may be cut off, so send it whole");
    }
    let near = quote(&rest.chars().take(24).collect::<String>());
    let advice = match error.kind() {
        _ if rest.starts_with(['“', '”', '‘', '’', '，', '：']) => {
            "use the plain characters \" , and : between values"
        }
        ParseErrorKind::MultipleRootJsonValues => "send one JSON object, with nothing after it",
        ParseErrorKind::String(_) => "write a backslash in a string as \\\\",
        _ if ["NaN", "Infinity", "-Infinity", "undefined"].iter().any(|word| rest.starts_with(word)) => {
            "use null for a missing value"
        }
        ParseErrorKind::ExpectedComma => "add the comma, or write a quote inside a string as \\\"",
        _ if !text.contains('"') || rest.starts_with('\\') => SHELL_ADVICE,
        _ => "text goes in double quotes, and a quote inside it is written \\\"",
    };
    format!("{} at {place}, near {near}; {advice}", error.kind())
}

/// Where a value stands. It becomes a pointer only for an error, since most values have none.
enum Place<'parent> {
    Top(&'parent Pointer),
    Key(&'parent Self, &'parent str),
    Index(&'parent Self, usize),
}

impl Place<'_> {
    fn pointer(&self) -> Pointer {
        match self {
            Self::Top(top) => (*top).clone(),
            Self::Key(parent, key) => parent.pointer().key(key),
            Self::Index(parent, index) => parent.pointer().index(*index),
        }
    }
}

fn convert(tree: ast::Value<'_>, at: &Place<'_>) -> Result<Value, Problem> {
    Ok(match tree {
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::BooleanLit(flag) => flag.value.into(),
        ast::Value::StringLit(text) => text.value.into_owned().into(),
        ast::Value::NumberLit(number) => spelled::number(number.value),
        ast::Value::Array(list) => {
            let items = list.elements.into_iter().enumerate();
            items.map(|(index, item)| convert(item, &Place::Index(at, index))).collect::<Result<_, _>>()?
        }
        ast::Value::Object(object) => {
            let mut fields = Map::new();
            for field in object.properties {
                let key = field.name.into_string();
                let at = Place::Key(at, &key);
                let value = convert(field.value, &at)?;
                if key == spelled::RESERVED_KEY {
                    return Err(Problem::new(&at.pointer(), "a key must not start with a NUL character; rename it"));
                }
                if fields.get(&key).is_some_and(|first| *first != value) {
                    return Err(Problem::new(&at.pointer(), "is given twice, with different values; keep one"));
                }
                fields.insert(key, value);
            }
            fields.into()
        }
    })
}

/// A value in a few words, for a message.
pub(super) fn describe(value: &Value) -> String {
    if let Some(number) = spelled::spelling(value) {
        return number.chars().take(40).collect();
    }
    match value {
        Value::String(text) => quote(text),
        Value::Array(_) => "a list".to_owned(),
        Value::Object(_) => "an object".to_owned(),
        other => other.to_string(),
    }
}
