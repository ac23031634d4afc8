//! Syntax colouring. It yields classes, not colours, so that the page's theme decides those.

use std::sync::LazyLock;

use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};
use syntect::util::LinesWithEndings;

use crate::node::{Node, Span, Token};
use crate::screen::Screen;

/// Colouring holds up the window, so past this much code in one dialog the rest stays plain.
const BUDGET_BYTES: usize = 32 * 1024;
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

/// Colours every code node of a screen.
pub fn colour(screen: &mut Screen) {
    colour_nodes(&mut screen.nodes, &mut { BUDGET_BYTES });
}

fn colour_nodes(nodes: &mut [Node], budget: &mut usize) {
    for node in nodes {
        if let Node::Code(code) = node
            && let Some(language) = &code.language
        {
            code.spans = spans(&code.value, language, budget);
        }
        if let Node::Command(command) = node {
            command.spans = spans(&command.text, "bash", budget);
        }
        colour_nodes(node.children_mut(), budget);
    }
}

/// Spans for the start of `code`, as far as the budget goes. None for a language that is not known.
pub fn spans(code: &str, language: &str, budget: &mut usize) -> Vec<Span> {
    let language = language.trim().to_lowercase();
    let name = match language.as_str() {
        "shell" | "console" | "terminal" => "bash",
        "golang" => "go",
        "csharp" => "cs",
        "jsx" => "tsx",
        "jsonc" | "json5" | "jsonl" => "json",
        other => other,
    };
    let Some(syntax) = SYNTAXES.find_syntax_by_token(name) else { return Vec::new() };
    let mut parser = ParseState::new(syntax);
    let mut scopes = ScopeStack::new();
    let mut spans: Vec<Span> = Vec::new();
    for line in LinesWithEndings::from(code) {
        if line.len() > LINE_BYTES.min(*budget) {
            break;
        }
        *budget -= line.len();
        let Ok(changes) = parser.parse_line(line, &SYNTAXES) else { break };
        let mut from = 0;
        for (at, change) in changes {
            extend(&mut spans, at.saturating_sub(from), &scopes);
            from = from.max(at);
            if scopes.apply(&change).is_err() {
                return spans;
            }
        }
        extend(&mut spans, line.len().saturating_sub(from), &scopes);
    }
    spans
}

fn extend(spans: &mut Vec<Span>, bytes: usize, scopes: &ScopeStack) {
    let fits = |(prefix, _): &&(Scope, Token)| scopes.as_slice().iter().any(|scope| prefix.is_prefix_of(*scope));
    let token = TOKENS.iter().find(fits).map_or(Token::Plain, |(_, token)| *token);
    match spans.last_mut() {
        _ if bytes == 0 => {}
        Some(Span(length, last)) if *last == token => *length += bytes,
        _ => spans.push(Span(bytes, token)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pieces<'a>(code: &'a str, language: &str) -> Vec<(&'a str, Token)> {
        Span::cut(code, &spans(code, language, &mut { BUDGET_BYTES }))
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
    fn code_past_the_budget_is_kept_whole() {
        let code = "[1, true]\n".repeat(5_000);
        let found = pieces(&code, "json");
        assert_eq!(found.iter().map(|(text, _)| *text).collect::<String>(), code);
        assert!(found.last().unwrap().0.len() > code.len() - BUDGET_BYTES - 20);
    }
}
