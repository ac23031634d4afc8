//! Syntax colouring. It yields classes, not colours, so that the page's theme decides those.

use std::sync::LazyLock;

use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};
use syntect::util::LinesWithEndings;

use crate::widget::{Span, Token};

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

/// How many more bytes may be coloured.
pub(super) struct Budget {
    left: usize,
    pub(super) ran_out: bool,
    is_wanted: Box<dyn Fn() -> bool>,
}

impl Budget {
    pub(super) fn new(bytes: usize) -> Self {
        Self::while_wanted(bytes, Box::new(|| true))
    }

    pub(super) fn while_wanted(bytes: usize, is_wanted: Box<dyn Fn() -> bool>) -> Self {
        Self { left: bytes, ran_out: false, is_wanted }
    }

    /// Returns whether there were so many bytes left. Once there were not, there never are.
    fn spend(&mut self, bytes: usize) -> bool {
        match self.left.checked_sub(bytes) {
            Some(left) if !self.ran_out && (self.is_wanted)() => self.left = left,
            _ => self.ran_out = true,
        }
        !self.ran_out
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
    pub(super) fn new(language: &str, budget: &Budget) -> Option<Self> {
        let language = language.rsplit(['/', '\\', '.']).next()?.trim().to_lowercase();
        let name = match language.as_str() {
            _ if budget.ran_out => return None,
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

    /// Adds the spans of a line, which has its line end. Returns whether they cover all of it.
    pub(super) fn add_line(&mut self, line: &str, spans: &mut Vec<Span>, budget: &mut Budget) -> bool {
        if line.len() > LINE_BYTES || !budget.spend(line.len()) {
            return false;
        }
        let Ok(changes) = self.parser.parse_line(line, &SYNTAXES) else { return false };
        let mut covered = 0;
        for (at, change) in changes {
            add_span(spans, at.saturating_sub(covered), &self.scopes);
            covered = covered.max(at);
            if self.scopes.apply(&change).is_err() {
                return false;
            }
        }
        add_span(spans, line.len().saturating_sub(covered), &self.scopes);
        true
    }
}

/// Spans for the start of `code`, as far as the budget goes. Empty for a language that is not known.
pub(super) fn spans(code: &str, language: &str, budget: &mut Budget) -> Vec<Span> {
    let mut spans = Vec::new();
    if let Some(mut colourer) = Colourer::new(language, budget) {
        for line in LinesWithEndings::from(code) {
            if !colourer.add_line(line, &mut spans, budget) {
                break;
            }
        }
    }
    spans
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

    const BUDGET_BYTES: usize = 1_000;

    fn pieces<'a>(code: &'a str, language: &str) -> Vec<(&'a str, Token)> {
        Span::cut(code, &spans(code, language, &mut Budget::new(BUDGET_BYTES)))
    }

    #[test]
    fn keywords_strings_and_comments_are_told_apart() {
        let found = pieces("let a = \"é\"; // why", "Rust");
        assert!(found.contains(&("let", Token::Keyword)), "{found:?}");
        assert!(found.contains(&("\"é\"", Token::Text)), "{found:?}");
        assert!(found.contains(&("// why", Token::Comment)), "{found:?}");
    }

    #[test]
    fn an_unknown_language_stays_plain() {
        assert_eq!(pieces("let a", "klingon"), [("let a", Token::Plain)]);
    }

    #[test]
    fn colouring_stops_at_the_line_at_which_it_is_no_longer_wanted() {
        let lines_left = std::cell::Cell::new(3);
        let mut budget =
            Budget::while_wanted(BUDGET_BYTES, Box::new(move || lines_left.replace(lines_left.get() - 1) > 0));
        let coloured: usize = spans(&"true\n".repeat(50), "json", &mut budget).iter().map(|span| span.0).sum();
        assert_eq!(coloured, 3 * "true\n".len());
    }

    #[test]
    fn code_past_the_budget_is_kept_whole() {
        let code = "[1, true]\n".repeat(5_000);
        let found = pieces(&code, "json");
        assert_eq!(found.iter().map(|(text, _)| *text).collect::<String>(), code);
        assert!(found.last().unwrap().0.len() > code.len() - BUDGET_BYTES - 20);
    }
}
