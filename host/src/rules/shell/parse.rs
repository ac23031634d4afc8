//! Walks tree-sitter's tree of a command.

use std::cell::Cell;

use tree_sitter::{Node, Parser};

use super::programs::{self, Inner};
use super::{Clarity, Part, Redirect, Script, Word};

/// Past this, Claude Code too always asks.
const TRUSTED_CHARACTERS: usize = 10_000;
/// Past this, it is not even searched for denied commands.
const PARSED_BYTES: usize = 256 * 1024;
const TREE_DEPTH: usize = 200;
/// Scripts in strings in scripts.
const NESTING: usize = 4;
const WRAPPERS: usize = 16;
/// Wrapped commands followed in all. Each can hold several more, so their depth alone is no bound.
pub(super) const EFFORT: usize = 500;

pub(super) fn script(text: &str, nesting: usize, effort: &Cell<usize>) -> Script {
    let mut parser = Parser::new();
    let ready = text.len() <= PARSED_BYTES
        && nesting <= NESTING
        && parser.set_language(&tree_sitter_bash::LANGUAGE.into()).is_ok();
    let Some(tree) = ready.then(|| parser.parse(text, None)).flatten() else {
        return Script { clarity: Clarity::Unreadable, ..Script::default() };
    };
    let mut walk = Walk { text, script: Script::default(), depth: 0, nesting, effort };
    let root = tree.root_node();
    walk.statement(root);
    walk.expect(is_blank(&text[..root.start_byte()], true) && is_blank(&text[root.end_byte()..], true));
    if root.has_error() || text.contains('\0') || text.chars().nth(TRUSTED_CHARACTERS).is_some() {
        walk.mark(Clarity::Unreadable);
    }
    // To bash a backslash and a line break are nothing at all. To the grammar they are a space, or text.
    if text.match_indices("\\\n").any(|(at, _)| !text[..at].ends_with([' ', '\t'])) {
        walk.mark(Clarity::Opaque);
        walk.search(&text.replace("\\\n", ""));
    }
    for index in 0..walk.script.parts.len() {
        walk.follow(&walk.script.parts[index].words.clone(), 0);
    }
    walk.script
}

struct Walk<'text> {
    text: &'text str,
    script: Script,
    depth: usize,
    nesting: usize,
    effort: &'text Cell<usize>,
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk()).collect()
}

fn is_blank(gap: &str, line_breaks: bool) -> bool {
    gap.replace("\\\n", "").chars().all(|letter| matches!(letter, ' ' | '\t') || (line_breaks && letter == '\n'))
}

impl<'text> Walk<'text> {
    fn source(&self, node: Node<'_>) -> &'text str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    fn mark(&mut self, clarity: Clarity) {
        self.script.clarity = self.script.clarity.max(clarity);
    }

    /// The grammar and bash agree only if this holds.
    fn expect(&mut self, agrees: bool) {
        if !agrees {
            self.mark(Clarity::Opaque);
        }
    }

    /// The children of a node, once it is sure that nothing but blanks lies between them.
    fn spaced<'tree>(&mut self, node: Node<'tree>, line_breaks: bool) -> Vec<Node<'tree>> {
        let all = children(node);
        let starts = all.iter().map(Node::start_byte).chain([node.end_byte()]);
        let ends = [node.start_byte()].into_iter().chain(all.iter().map(Node::end_byte));
        self.expect(
            ends.zip(starts).all(|(from, to)| self.text.get(from..to).is_some_and(|gap| is_blank(gap, line_breaks))),
        );
        all
    }

    /// Runs `step` one level down, unless that is deeper than the stack should go.
    fn descend(&mut self, step: impl FnOnce(&mut Self)) {
        if self.depth == TREE_DEPTH {
            return self.mark(Clarity::Unreadable);
        }
        self.depth += 1;
        step(self);
        self.depth -= 1;
    }

    fn statement(&mut self, node: Node<'_>) {
        self.descend(|walk| match node.kind() {
            _ if !node.is_named() => {}
            "comment" => {
                let before = &walk.text[..node.start_byte()];
                let starts_a_word =
                    before.strip_suffix([' ', '\t', '\n', ';']).is_some_and(|rest| !rest.ends_with('\\'));
                walk.expect(before.is_empty() || starts_a_word);
            }
            "command" => walk.command(node),
            "declaration_command" | "unset_command" => {
                walk.mark(Clarity::Stateful);
                walk.command(node);
            }
            "file_redirect" => {
                // The grammar takes the arguments that follow a redirect for more destinations.
                let arguments = walk.redirect(node);
                let owner = walk
                    .script
                    .parts
                    .iter_mut()
                    .filter(|part| part.range.end <= node.start_byte())
                    .max_by_key(|part| part.range.end);
                match owner {
                    Some(part) => part.words.extend(arguments),
                    None => walk.expect(arguments.is_empty()),
                }
            }
            "heredoc_redirect" => walk.heredoc(node),
            "herestring_redirect" => {
                walk.spaced(node, false).into_iter().skip(1).for_each(|word| drop(walk.word(word)))
            }
            "pipeline" => {
                let first = walk.script.parts.len();
                for child in walk.spaced(node, true) {
                    let upstream = walk.script.parts.len();
                    walk.statement(child);
                    walk.script.parts[upstream..]
                        .iter_mut()
                        .for_each(|part| part.fed_by = first..part.fed_by.end.max(upstream));
                }
            }
            "compound_statement" | "subshell" if walk.source(node).starts_with("((") => walk.unknown(node),
            "redirected_statement" => walk.spaced(node, false).into_iter().for_each(|child| walk.statement(child)),
            "program" | "list" | "subshell" => walk.statements(node),
            "compound_statement" | "negated_command" => {
                // To bash, `{`, `}` and `!` are syntax only as words of their own.
                let text = walk.source(node);
                let closes = |body: &str| {
                    body.trim_end_matches([' ', '\t']).ends_with([';', '&', '\n']) && node.named_child_count() > 0
                };
                let stands_apart = text.get(1..).is_some_and(|rest| rest.starts_with([' ', '\t', '\n']));
                walk.expect(stands_apart && (text.starts_with('!') || text.strip_suffix('}').is_some_and(closes)));
                walk.statements(node);
            }
            "test_command" | "unary_expression" | "binary_expression" | "test_operator" => {
                // A test runs nothing, unless it is made to evaluate a subscript.
                walk.mark(Clarity::Stateful);
                walk.expect(!walk.source(node).trim_start_matches('[').contains('['));
                children(node).into_iter().for_each(|child| walk.statement(child));
            }
            "if_statement"
            | "elif_clause"
            | "else_clause"
            | "while_statement"
            | "for_statement"
            | "do_group"
            | "variable_assignments" => {
                walk.mark(Clarity::Stateful);
                walk.statements(node);
            }
            "variable_name" => {}
            "variable_assignment" => {
                walk.mark(Clarity::Stateful);
                walk.assignment(node);
            }
            _ => drop(walk.word(node)),
        });
    }

    fn statements(&mut self, node: Node<'_>) {
        self.spaced(node, true).into_iter().for_each(|child| self.statement(child));
    }

    /// Syntax that is not known here. The commands in it are still found, for the deny rules.
    fn unknown(&mut self, node: Node<'_>) {
        self.mark(Clarity::Opaque);
        children(node).into_iter().for_each(|child| self.statement(child));
    }

    fn command(&mut self, node: Node<'_>) {
        let first = self.script.parts.len();
        let (mut assignments, mut words) = (Vec::new(), Vec::new());
        let mut last_end = None;
        for child in self.spaced(node, false) {
            let touches = last_end.replace(child.end_byte()) == Some(child.start_byte());
            match child.kind() {
                "variable_assignment" if words.is_empty() => assignments.push(self.assignment(child)),
                "variable_assignment" => words.push(self.assignment(child)),
                "file_redirect" => words.extend(self.redirect(child)),
                "herestring_redirect" | "comment" => self.statement(child),
                _ => {
                    // Two words with nothing between them are one word to bash.
                    self.expect(!touches);
                    words.push(self.word(child));
                }
            }
        }
        // The grammar takes these for programs, and then misreads what follows them.
        let keywords = [
            "coproc", "!", "{", "}", "[[", "if", "then", "else", "elif", "fi", "for", "while", "until", "do", "done",
            "case", "function",
        ];
        let program = words.iter().find(|word| word.raw != "time");
        self.expect(!program.is_some_and(|program| keywords.contains(&program.raw.as_str())));
        let fed_by = first..self.script.parts.len();
        self.script.parts.push(Part { range: node.byte_range(), assignments, words, fed_by });
    }

    fn assignment(&mut self, node: Node<'_>) -> Word {
        let mut word = Word { raw: self.source(node).to_owned(), ..Word::default() };
        self.pieces(node, &mut word);
        word
    }

    fn word(&mut self, node: Node<'_>) -> Word {
        // In `{name}>file`, bash assigns to that name.
        self.expect(!(self.source(node).ends_with('}') && self.text[node.end_byte()..].starts_with(['<', '>'])));
        let mut word = Word { raw: self.source(node).to_owned(), ..Word::default() };
        self.piece(node, &mut word);
        word
    }

    fn pieces(&mut self, node: Node<'_>, word: &mut Word) {
        let all = children(node);
        self.expect(all.iter().map(|child| child.byte_range().len()).sum::<usize>() == node.byte_range().len());
        all.into_iter().for_each(|child| self.piece(child, word));
    }

    fn piece(&mut self, node: Node<'_>, word: &mut Word) {
        let text = self.source(node);
        let inside = |open: &str, close: &str| text.strip_prefix(open).and_then(|rest| rest.strip_suffix(close));
        self.descend(|walk| match node.kind() {
            "command_name" | "concatenation" => walk.pieces(node, word),
            "word" | "number" | "variable_name" | "brace_expression" if !text.contains('$') => {
                walk.expect(word.push_bare(text))
            }
            // A lone `$` is plain only at the very end of a word.
            "$" => walk.expect(
                word.push_bare(text) && walk.text[node.end_byte()..].chars().next().is_none_or(char::is_whitespace),
            ),
            _ if !node.is_named() => walk.expect(word.push_bare(text)),
            "word" if node.child_count() == 0 => walk.expect(word.push_bare(text)),
            "raw_string" => word.push(inside("'", "'").unwrap_or_default()),
            "ansi_c_string" => walk.expect(inside("$'", "'").is_some_and(|inside| word.push_ansi(inside))),
            "string" if inside("\"", "\"").is_some() => {
                let mut from = node.start_byte() + 1;
                for child in
                    children(node).into_iter().filter(|child| child.is_named() && child.kind() != "string_content")
                {
                    // The grammar counts the blanks before an expansion as part of it.
                    let start = child.end_byte() - walk.source(child).trim_start().len();
                    walk.expect(walk.text.get(from..start).is_some_and(|plain| word.push_quoted(plain)));
                    walk.piece(child, word);
                    from = child.end_byte();
                }
                walk.expect(walk.text.get(from..node.end_byte() - 1).is_some_and(|plain| word.push_quoted(plain)));
            }
            "simple_expansion" | "expansion" => {
                word.open = true;
                let name = text.trim_start().trim_start_matches('$').trim_start_matches('{').trim_end_matches('}');
                let (name, default) = name.split_once(":-").unwrap_or((name, ""));
                let plain = |text: &str, marks: &str| {
                    text.chars().all(|letter| letter.is_ascii_alphanumeric() || marks.contains(letter))
                };
                let is_name = plain(name, "_") && plain(default, "_-./:");
                let is_special = default.is_empty() && matches!(name, "?" | "@" | "*" | "#" | "!");
                if !is_name && !is_special {
                    walk.unknown(node);
                }
            }
            "arithmetic_expansion"
                if inside("$((", "))")
                    .is_some_and(|sum| sum.chars().all(|letter| "0123456789+-*/% ".contains(letter))) =>
            {
                word.open = true
            }
            "command_substitution" | "process_substitution" => {
                word.open = true;
                let text = text.trim_start();
                // Between backticks, backslashes and quotes follow rules of their own.
                if let Some(inside) = text
                    .strip_prefix('`')
                    .and_then(|rest| rest.strip_suffix('`'))
                    .filter(|inside| inside.contains(['\\', '`', '#']))
                {
                    walk.mark(Clarity::Opaque);
                    walk.search(&inside.replace("\\`", "`"));
                }
                walk.expect(!text.starts_with("$((") && !text.starts_with("$`"));
                walk.statements(node);
            }
            _ => {
                word.open = true;
                walk.unknown(node);
            }
        });
    }

    /// Notes a redirect, and returns the words after its destination.
    fn redirect(&mut self, node: Node<'_>) -> Vec<Word> {
        let all = self.spaced(node, false);
        let operator = all.iter().find(|child| !child.is_named()).map_or("", |operator| self.source(*operator));
        self.expect(all.iter().all(|child| {
            child.kind() != "file_descriptor" || self.source(*child).bytes().all(|byte| byte.is_ascii_digit())
        }));
        let destinations: Vec<_> =
            all.into_iter().filter(|child| child.is_named() && child.kind() != "file_descriptor").collect();
        self.expect(destinations.windows(2).all(|pair| pair[0].end_byte() < pair[1].start_byte()));
        let mut words: Vec<Word> = destinations.iter().map(|child| self.word(*child)).collect();
        if operator.ends_with('-') || words.is_empty() {
            return words;
        }
        let destination = words.remove(0);
        let is_descriptor = |value: &str| {
            operator.ends_with('&') && value.trim_end_matches('-').bytes().all(|byte| byte.is_ascii_digit())
        };
        let harmless = destination
            .literal()
            .is_some_and(|value| is_descriptor(value) || matches!(value, "/dev/null" | "/dev/stdout" | "/dev/stderr"));
        if !harmless && destinations[0].kind() != "process_substitution" {
            // Bash opens a socket for these.
            self.expect(!destination.value.starts_with("/dev/tcp") && !destination.value.starts_with("/dev/udp"));
            // Only an unquoted tilde is the home folder.
            let path = destination.literal().map(|path| {
                if path.starts_with('~') && !destination.raw.starts_with("~/") {
                    format!("./{path}")
                } else {
                    path.to_owned()
                }
            });
            let path = path.filter(|_| !destination.raw.starts_with('~') || destination.raw.starts_with("~/"));
            let text = self.text[node.start_byte()..destinations[0].end_byte()].to_owned();
            self.script.redirects.push(Redirect { text, writes: operator.contains('>'), path });
        }
        words
    }

    fn heredoc(&mut self, node: Node<'_>) {
        let all = children(node);
        let part = |kind: &str| all.iter().find(|child| child.kind() == kind).copied();
        let (Some(start), Some(end)) = (part("heredoc_start"), part("heredoc_end")) else { return self.unknown(node) };
        let written = self.source(start);
        let quoted = ['\'', '"'].into_iter().find_map(|quote| written.strip_prefix(quote)?.strip_suffix(quote));
        let delimiter = quoted.unwrap_or(written);
        self.expect(
            !delimiter.is_empty() && delimiter.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_'),
        );

        // Bash ends the body at the first line that is the delimiter alone. The grammar is looser.
        let opening_end = self.text[start.end_byte()..].find('\n').map_or(self.text.len(), |at| start.end_byte() + at);
        let body = self.text.get(opening_end + 1..end.end_byte()).unwrap_or_default();
        let is_end = |line: &str| {
            if part("<<-").is_some() { line.trim_start_matches('\t') == delimiter } else { line == delimiter }
        };
        let ends_there = body.split('\n').position(is_end) == Some(body.matches('\n').count());
        self.expect(ends_there && self.text[end.end_byte()..].chars().next().is_none_or(|next| next == '\n'));
        if quoted.is_none() && body.contains(['$', '`', '\\']) {
            self.mark(Clarity::Opaque);
            self.search(&format!(": \"{}\"", body.replace('"', "")));
        }
        let mut from = start.end_byte();
        for child in
            all.iter().filter(|child| child.start_byte() >= start.end_byte() && !child.kind().starts_with("heredoc_"))
        {
            self.expect(
                child.end_byte() <= opening_end
                    && self.text.get(from..child.start_byte()).is_some_and(|gap| is_blank(gap, false)),
            );
            // A word here is one more argument of the command, which the grammar has put out of its reach.
            self.expect(
                !child.is_named()
                    || matches!(
                        child.kind(),
                        "pipeline" | "command" | "list" | "file_redirect" | "redirected_statement"
                    ),
            );
            self.statement(*child);
            from = child.end_byte();
        }
        self.expect(self.text.get(from..opening_end).is_some_and(|gap| is_blank(gap, false) && !gap.contains('\\')));
    }

    /// Finds the commands of a script that stands in a string, for the restrictions alone.
    fn search(&mut self, text: &str) {
        let inner = script(text, self.nesting + 1, self.effort);
        self.script.runs_unknown |= inner.runs_unknown || inner.clarity >= Clarity::Opaque;
        self.script.reached.extend(inner.commands().map(<[Word]>::to_vec));
        self.script.redirects.extend(inner.redirects);
    }

    fn follow(&mut self, words: &[Word], depth: usize) {
        for inner in programs::inner(words) {
            match inner {
                _ if self.effort.replace(self.effort.get().saturating_sub(1)) == 0 => {
                    return self.script.runs_unknown = true;
                }
                Inner::Command(words) if depth < WRAPPERS => {
                    self.follow(&words, depth + 1);
                    self.script.reached.push(words);
                }
                Inner::Script(text) => self.search(&text),
                Inner::Command(_) | Inner::Unknown => self.script.runs_unknown = true,
            }
        }
    }
}
