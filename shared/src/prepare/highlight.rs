//! Syntax colouring. It yields classes, not colours, so that the page's theme decides those.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{LazyLock, Mutex, PoisonError};

use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};

/// A longer line is minified, and can take the grammars' regular expressions very long.
const LINE_BYTES: usize = 2_000;

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);

/// The first scope here that fits names the token.
static TOKENS: LazyLock<Vec<(Scope, Token)>> = LazyLock::new(|| {
    let table = [
        ("comment", Token::Comment),
        ("meta.mapping.key", Token::Name),
        ("entity.name.tag", Token::Name),
        ("string.quoted", Token::Text),
        ("string.regexp", Token::Text),
        ("markup.inserted", Token::Added),
        ("markup.deleted", Token::Removed),
        ("markup.heading", Token::Keyword),
        ("meta.diff", Token::Comment),
        ("constant", Token::Constant),
        ("keyword", Token::Keyword),
        ("storage", Token::Keyword),
        ("variable.function", Token::Function),
        ("support.function", Token::Function),
        ("entity.name.function", Token::Function),
        ("entity", Token::Name),
        ("support", Token::Name),
        ("variable.parameter.option", Token::Constant),
    ];
    table.into_iter().filter_map(|(scope, token)| Some((Scope::new(scope).ok()?, token))).collect()
});

/// What a stretch of code is, for colouring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Plain,
    Comment,
    Text,
    Constant,
    Keyword,
    Function,
    Name,
    Added,
    Removed,
}

impl Token {
    pub(super) fn class(self) -> Option<&'static str> {
        Some(match self {
            Self::Plain => return None,
            Self::Comment => "token-comment",
            Self::Text => "token-text",
            Self::Constant => "token-constant",
            Self::Keyword => "token-keyword",
            Self::Function => "token-function",
            Self::Name => "token-name",
            Self::Added => "token-added",
            Self::Removed => "token-removed",
        })
    }
}

/// So many bytes of one token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Span(pub(super) usize, pub(super) Token);

impl Span {
    /// All of `code`, in pieces. What the spans do not cover is plain.
    pub(super) fn cut<'code>(code: &'code str, spans: &[Self]) -> Vec<(&'code str, Token)> {
        let mut rest = code;
        let mut pieces = Vec::new();
        for Self(bytes, token) in spans {
            let Some((piece, after)) = rest.split_at_checked(*bytes) else { break };
            pieces.push((piece, *token));
            rest = after;
        }
        if !rest.is_empty() {
            pieces.push((rest, Token::Plain));
        }
        pieces
    }
}

/// A colourer as each piece of a text has left it, so that a string or a comment goes on in the next. A piece that the
/// person jumps to starts afresh.
pub(super) struct Checkpoints<C>(Mutex<HashMap<usize, C>>);

impl<C: Clone> Checkpoints<C> {
    pub(super) fn new() -> Self {
        Self(Mutex::default())
    }

    pub(super) fn resume<T>(&self, piece: Range<usize>, afresh: &C, colour: impl FnOnce(&mut C) -> T) -> T {
        let mut checkpoints = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut colourer = checkpoints.get(&piece.start).unwrap_or(afresh).clone();
        let coloured = colour(&mut colourer);
        checkpoints.insert(piece.end, colourer);
        coloured
    }
}

/// Colours one line after another.
#[derive(Clone)]
pub(super) struct Colourer {
    parser: ParseState,
    scopes: ScopeStack,
}

impl Colourer {
    /// For a language's name, or a file's. None if it is not known.
    pub(super) fn new(language: &str) -> Option<Self> {
        let language = language.rsplit(['/', '\\', '.']).next()?.trim().to_lowercase();
        let name = match language.as_str() {
            "" | "txt" | "text" | "lock" => return None,
            "shell" | "console" | "terminal" => "bash",
            "golang" => "go",
            "csharp" => "cs",
            "jsx" => "tsx",
            "cjs" | "mjs" => "js",
            "jsonc" | "json5" | "jsonl" => "json",
            other => other,
        };
        Some(Self { parser: ParseState::new(SYNTAXES.find_syntax_by_token(name)?), scopes: ScopeStack::new() })
    }

    /// Adds spans that cover a line, which has its line end.
    pub(super) fn add_line(&mut self, line: &str, spans: &mut Vec<Span>) {
        if line.len() > LINE_BYTES {
            return spans.push(Span(line.len(), Token::Plain));
        }
        let mut covered = 0;
        for (at, change) in self.parser.parse_line(line, &SYNTAXES).unwrap_or_default() {
            add_span(spans, at.saturating_sub(covered), &self.scopes);
            covered = covered.max(at);
            if self.scopes.apply(&change).is_err() {
                break;
            }
        }
        add_span(spans, line.len().saturating_sub(covered), &self.scopes);
    }
}

fn add_span(spans: &mut Vec<Span>, bytes: usize, scopes: &ScopeStack) {
    if bytes == 0 {
        return;
    }
    let token = token_of(scopes);
    match spans.last_mut() {
        Some(Span(length, last)) if *last == token => *length += bytes,
        _ => spans.push(Span(bytes, token)),
    }
}

fn token_of(scopes: &ScopeStack) -> Token {
    for (prefix, token) in TOKENS.iter() {
        if scopes.as_slice().iter().any(|scope| prefix.is_prefix_of(*scope)) {
            return *token;
        }
    }
    Token::Plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keywords_strings_and_comments_are_told_apart() {
        let code = "let a = \"é\"; // why";
        let mut spans = Vec::new();
        Colourer::new("Rust").unwrap().add_line(code, &mut spans);
        let found = Span::cut(code, &spans);
        assert!(found.contains(&("let", Token::Keyword)), "{found:?}");
        assert!(found.contains(&("\"é\"", Token::Text)), "{found:?}");
        assert!(found.contains(&("// why", Token::Comment)), "{found:?}");
        assert!(Colourer::new("klingon").is_none());
    }
}
