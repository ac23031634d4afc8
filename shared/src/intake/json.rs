//! Text to JSON, forgiving the slips of syntax that have one meaning. A cut-off text is never completed.

use std::collections::BTreeSet;

use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, ParseStringErrorKind, Scanner, ScannerOptions, ast};
use serde_json::{Map, Value, json};

use crate::limits;
use crate::problem::{Pointer, Problem, quote};
use crate::real::parse_number;

/// A number whose spelling a `Value` would lose, such as `1.10`, is held under this key until the schema
/// says whether it is a number or text.
const SPELLED: &str = "\0number";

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
    let survey = survey(text, at)?;
    let text = survey.rewritten.as_deref().unwrap_or(text);
    let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &PARSING)
        .map_err(|error| Problem::new(at, explain(&error, text)))?;
    let tree = parsed.value.ok_or_else(|| Problem::new(at, "is empty; send one JSON object"))?;
    let value = convert(tree, &Place::Top(at))?;
    warnings.extend(survey.slips.into_iter().map(|slip| Problem::new(at, slip)));
    Ok(value)
}

struct Survey {
    slips: BTreeSet<&'static str>,
    /// The text with Python's constants respelled, if it had any.
    rewritten: Option<String>,
}

/// Goes through the tokens without building anything, so that input past a limit costs no memory.
fn survey(text: &str, at: &Pointer) -> Result<Survey, Problem> {
    let mut survey = Survey { slips: BTreeSet::new(), rewritten: None };
    let (mut scanner, mut base) = (Scanner::new(text, &SCANNING), 0);
    let (mut depth, mut values, mut after_comma) = (at.as_str().matches('/').count(), 0, false);
    loop {
        let scanned = scanner.scan();
        let place = base + scanner.token_start()..base + scanner.token_end();
        let rest = text.get(place.start..).unwrap_or_default();
        let python = [("True", "true"), ("False", "false"), ("None", "null")].into_iter().find(|(word, _)| {
            rest.strip_prefix(word).is_some_and(|after| after.trim_start().starts_with([',', ']', '}']))
        });
        let token = match (scanned, python) {
            (_, Some((word, spelling))) => {
                base = place.start + word.len();
                survey.rewritten.get_or_insert_with(|| text.to_owned()).replace_range(place.start..base, spelling);
                survey.slips.insert("Python's True, False and None were read as true, false and null");
                scanner = Scanner::new(&text[base..], &SCANNING);
                Token::Null
            }
            (Ok(Some(token)), None) => token,
            // The parser meets the same fault, and its error says more.
            (Ok(None) | Err(_), None) => return Ok(survey),
        };
        let slip = match &token {
            Token::CloseBrace | Token::CloseBracket if after_comma => Some("a trailing comma was removed"),
            Token::CommentLine(_) | Token::CommentBlock(_) => Some("a comment was removed"),
            Token::Word(_) => Some("a key without quotes was read as if it had them"),
            Token::String(_) if rest.starts_with('\'') => Some("single quotes were read as double quotes"),
            Token::String(_) if text[place].contains(['\n', '\r', '\t']) => {
                Some("a raw line break or tab in a string was kept; JSON writes them \\n and \\t")
            }
            _ => None,
        };
        survey.slips.extend(slip);
        match token {
            Token::OpenBrace | Token::OpenBracket => (depth, values) = (depth + 1, values + 1),
            Token::CloseBrace | Token::CloseBracket => depth = depth.saturating_sub(1),
            Token::Comma | Token::Colon => {}
            _ => values += 1,
        }
        after_comma = token == Token::Comma;
        if depth > limits::JSON_DEPTH {
            let (brackets, nodes) = (limits::JSON_DEPTH, limits::NODE_DEPTH);
            let message =
                format!("nests more than {brackets} levels deep, and nodes may nest only {nodes}; flatten it");
            return Err(Problem::new(at, message));
        }
        if values > limits::JSON_VALUES {
            return Err(Problem::new(at, format!("holds more than {} JSON values; send less", limits::JSON_VALUES)));
        }
    }
}

fn explain(error: &ParseError, text: &str) -> String {
    let rest = text.get(error.range().start..).unwrap_or_default();
    let place = format!("line {}, column {}", error.line_display(), error.column_display());
    let near = quote(&rest.chars().take(24).collect::<String>());
    let at_the_end = rest.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, ':' | '-' | '.'));
    let cut_off = match error.kind() {
        ParseErrorKind::UnterminatedArray
        | ParseErrorKind::UnterminatedObject
        | ParseErrorKind::UnterminatedCommentBlock
        | ParseErrorKind::String(ParseStringErrorKind::UnterminatedStringLiteral) => true,
        ParseErrorKind::MultipleRootJsonValues => false,
        _ => {
            text.starts_with(['{', '['])
                && (at_the_end || error.range().end >= text.len() && !text.ends_with(['}', ']']))
        }
    };
    if cut_off {
        return format!("ends too early: what starts at {place} is never closed; it may be cut off, so send it whole");
    }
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
enum Place<'up> {
    Top(&'up Pointer),
    Key(&'up Self, &'up str),
    Index(&'up Self, usize),
}

impl Place<'_> {
    fn pointer(&self) -> Pointer {
        match self {
            Self::Top(top) => (*top).clone(),
            Self::Key(up, key) => up.pointer().key(key),
            Self::Index(up, index) => up.pointer().index(*index),
        }
    }
}

fn convert(tree: ast::Value<'_>, at: &Place<'_>) -> Result<Value, Problem> {
    Ok(match tree {
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::BooleanLit(flag) => flag.value.into(),
        ast::Value::StringLit(text) => text.value.into_owned().into(),
        ast::Value::NumberLit(number) => match parse_number(number.value) {
            Some(parsed) if parsed.to_string() == number.value => parsed.into(),
            _ => json!({ SPELLED: number.value }),
        },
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
                if key == SPELLED {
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

/// A number as the caller spelled it.
pub(super) fn spelling(value: &Value) -> Option<String> {
    match value {
        Value::Number(number) => Some(number.to_string()),
        other => other.get(SPELLED)?.as_str().map(str::to_owned),
    }
}

pub(super) fn is_object(value: &Value) -> bool {
    value.is_object() && value.get(SPELLED).is_none()
}

/// Settles the numbers in JSON that no schema describes. One that would lose digits becomes text.
pub(super) fn settle_numbers(value: &mut Value) {
    if let Some(text) = value.get(SPELLED).and_then(Value::as_str) {
        let digits = |text: &str| {
            let mantissa = text.split(['e', 'E']).next().unwrap_or_default();
            mantissa.replace(['-', '+', '.'], "").trim_matches('0').to_owned()
        };
        let exact = parse_number(text).filter(|number| digits(&number.to_string()) == digits(text));
        *value = exact.map_or_else(|| text.into(), Value::Number);
    } else if let Value::Array(items) = value {
        items.iter_mut().for_each(settle_numbers);
    } else if let Value::Object(fields) = value {
        fields.values_mut().for_each(settle_numbers);
    }
}

/// A value in a few words, for a message.
pub(super) fn describe(value: &Value) -> String {
    match (value, spelling(value)) {
        (_, Some(number)) => number.chars().take(40).collect(),
        (Value::String(text), _) => quote(text),
        (Value::Array(_), _) => "a list".to_owned(),
        (Value::Object(_), _) => "an object".to_owned(),
        (other, _) => other.to_string(),
    }
}
