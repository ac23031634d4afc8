//! Walks tree-sitter's tree of one script, and collects its simple commands and redirects.
//!
//! Statements hold words and words hold statements, so both are walked here.

use tree_sitter::Node;

use super::folders::{Folders, changes_folder};
use super::heredoc::Heredoc;
use super::script::{Clarity, Command, Part, Redirect, Script};
use super::syntax::{self, Gap, between};
use super::word::Word;

/// No deeper, to spare the stack.
const MAX_DEPTH: usize = 200;

pub struct Walked {
    pub script: Script,
    /// Text that bash runs and the grammar may have misread, so it must be parsed again on its own.
    pub embedded_scripts: Vec<String>,
    pub visited: Folders,
}

pub fn tree(text: &str, root: Node<'_>, start: &Folders) -> Walked {
    let mut walk = Walk {
        text,
        script: Script::default(),
        embedded_scripts: Vec::new(),
        depth: 0,
        here: start.clone(),
        visited: start.clone(),
    };
    walk.statement(root);
    walk.require(Gap::BlanksAndLineBreaks.admits(&text[..root.start_byte()]));
    walk.require(Gap::BlanksAndLineBreaks.admits(&text[root.end_byte()..]));
    Walked { script: walk.script, embedded_scripts: walk.embedded_scripts, visited: walk.visited }
}

struct Walk<'text> {
    text: &'text str,
    script: Script,
    embedded_scripts: Vec<String>,
    depth: usize,
    /// Where the next command may run.
    here: Folders,
    /// Where any so far may have run or moved to. Only `&&` makes sure that a `cd` has succeeded, and still holds.
    visited: Folders,
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk()).collect()
}

impl<'text> Walk<'text> {
    fn source(&self, node: Node<'_>) -> &'text str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    /// The grammar and bash agree only if this holds. If it does not, the script is opaque.
    fn require(&mut self, agrees: bool) {
        if !agrees {
            self.script.mark(Clarity::Opaque);
        }
    }

    fn embed(&mut self, script: String) {
        self.script.mark(Clarity::Opaque);
        self.embedded_scripts.push(script);
    }

    /// The children of a node, with nothing but `gap` required to lie around them.
    fn children_apart<'tree>(&mut self, node: Node<'tree>, gap: Gap) -> Vec<Node<'tree>> {
        let children = children(node);
        let mut from = node.start_byte();
        for child in &children {
            self.require(self.text.get(from..child.start_byte()).is_some_and(|text| gap.admits(text)));
            from = child.end_byte();
        }
        self.require(self.text.get(from..node.end_byte()).is_some_and(|text| gap.admits(text)));
        children
    }

    /// Runs `step` one level down, unless that is too deep.
    fn descend(&mut self, step: impl FnOnce(&mut Self)) {
        if self.depth == MAX_DEPTH {
            self.script.mark(Clarity::Unreadable);
            return;
        }
        self.depth += 1;
        step(self);
        self.depth -= 1;
    }

    fn statement(&mut self, node: Node<'_>) {
        self.descend(|walk| walk.statement_by_kind(node));
        let is_alternative = node.kind() == "list" && children(node).iter().any(|child| child.kind() == "||");
        let keeps_folder = matches!(node.kind(), "command" | "list" | "&&" | "redirected_statement" | "file_redirect")
            && node.parent().is_some_and(|parent| matches!(parent.kind(), "list" | "redirected_statement"));
        if is_alternative || !keeps_folder {
            self.here.clone_from(&self.visited);
        }
    }

    fn statement_by_kind(&mut self, node: Node<'_>) {
        let source = self.source(node);
        match node.kind() {
            _ if !node.is_named() => {}
            "variable_name" => {}
            "comment" => self.require(syntax::comment_may_follow(&self.text[..node.start_byte()])),
            "command" => self.command(node),
            "pipeline" => self.pipeline(node),
            "file_redirect" => self.redirect_after_command(node),
            "heredoc_redirect" => self.heredoc(node),
            "herestring_redirect" => {
                for operand in self.children_apart(node, Gap::Blanks).into_iter().skip(1) {
                    let text = self.word(operand).value;
                    self.script.documents.push(text);
                }
            }
            "redirected_statement" => self.statements(node, Gap::Blanks),
            // To bash this is arithmetic.
            "compound_statement" | "subshell" if source.starts_with("((") => self.unknown(node),
            "program" | "list" | "subshell" => self.statements(node, Gap::BlanksAndLineBreaks),
            "compound_statement" | "negated_command" => {
                self.require(syntax::is_negation_or_group(source, node.named_child_count() > 0));
                self.statements(node, Gap::BlanksAndLineBreaks);
            }
            "test_command" | "unary_expression" | "binary_expression" | "test_operator" => {
                // A test runs nothing, unless it is made to evaluate a subscript.
                self.script.mark(Clarity::Stateful);
                self.require(!source.trim_start_matches('[').contains('['));
                for child in children(node) {
                    self.statement(child);
                }
            }
            "if_statement"
            | "elif_clause"
            | "else_clause"
            | "while_statement"
            | "for_statement"
            | "do_group"
            | "variable_assignments" => {
                self.script.mark(Clarity::Stateful);
                self.statements(node, Gap::BlanksAndLineBreaks);
            }
            "declaration_command" | "unset_command" => {
                self.script.mark(Clarity::Stateful);
                self.command(node);
            }
            "variable_assignment" => {
                self.script.mark(Clarity::Stateful);
                self.assignment(node);
            }
            _ => {
                self.word(node);
            }
        }
    }

    fn statements(&mut self, node: Node<'_>, gap: Gap) {
        for child in self.children_apart(node, gap) {
            self.statement(child);
        }
    }

    /// Syntax that is not known here. The commands in it are still found, for the deny rules.
    fn unknown(&mut self, node: Node<'_>) {
        self.script.mark(Clarity::Opaque);
        for child in children(node) {
            self.statement(child);
        }
    }

    fn pipeline(&mut self, node: Node<'_>) {
        let first = self.script.parts.len();
        for stage in self.children_apart(node, Gap::BlanksAndLineBreaks) {
            let upstream_end = self.script.parts.len();
            self.statement(stage);
            for part in &mut self.script.parts[upstream_end..] {
                part.fed_by = first..part.fed_by.end.max(upstream_end);
                part.command.is_piped_into |= upstream_end > first;
            }
        }
    }

    fn command(&mut self, node: Node<'_>) {
        let first_substitution = self.script.parts.len();
        let mut assignments = Vec::new();
        let mut words = Vec::new();
        let mut previous_end = None;
        for child in self.children_apart(node, Gap::Blanks) {
            match child.kind() {
                "variable_assignment" if words.is_empty() => assignments.push(self.assignment(child)),
                "variable_assignment" => words.push(self.assignment(child)),
                "file_redirect" => words.extend(self.redirect(child)),
                "herestring_redirect" | "comment" => self.statement(child),
                _ => {
                    // Two words with nothing between them are one word to bash.
                    self.require(previous_end != Some(child.start_byte()));
                    words.push(self.word(child));
                }
            }
            previous_end = Some(child.end_byte());
        }
        self.require(!syntax::starts_with_keyword(&words));
        // So far nothing has set a variable, so `$HOME/bin/tool` is `~/bin/tool`.
        if let Some(program) = words.first_mut().filter(|word| word.is_dynamic && self.script.clarity == Clarity::Plain)
            && let Some(path) = program.likely_path().filter(|path| path.contains('/'))
        {
            (program.value, program.is_dynamic) = (path, false);
        }
        let fed_by = first_substitution..self.script.parts.len();
        let command = Command::new(words, self.here.clone());
        if changes_folder(&command.words) {
            self.here = self.here.after(&command.words);
            self.visited.include(&self.here);
        }
        self.script.parts.push(Part { range: node.byte_range(), assignments, command, fed_by });
    }

    /// The grammar takes the arguments that follow a redirect for more destinations. They go back to their command.
    fn redirect_after_command(&mut self, node: Node<'_>) {
        let arguments = self.redirect(node);
        let earlier_parts = self.script.parts.iter_mut().filter(|part| part.range.end <= node.start_byte());
        match earlier_parts.max_by_key(|part| part.range.end) {
            Some(part) if !changes_folder(&part.command.words) => part.command.words.extend(arguments),
            _ => self.require(arguments.is_empty()),
        }
    }

    /// Notes a redirect, and returns the words after its destination.
    fn redirect(&mut self, node: Node<'_>) -> Vec<Word> {
        let mut operator = None;
        let mut operands = Vec::new();
        for child in self.children_apart(node, Gap::Blanks) {
            if child.kind() == "file_descriptor" {
                self.require(self.source(child).bytes().all(|byte| byte.is_ascii_digit()));
            } else if child.is_named() {
                operands.push(child);
            } else if operator.is_none() {
                operator = Some(self.source(child));
            }
        }
        let operator = operator.unwrap_or_default();
        self.require(operands.windows(2).all(|pair| pair[0].end_byte() < pair[1].start_byte()));
        let mut words: Vec<Word> = operands.iter().map(|operand| self.word(*operand)).collect();
        // `>&-` closes a descriptor, and has no destination.
        if operator.ends_with('-') || words.is_empty() {
            return words;
        }
        let destination = words.remove(0);
        if !syntax::is_harmless_redirect(operator, &destination) && operands[0].kind() != "process_substitution" {
            self.require(!syntax::opens_socket(&destination));
            // To zsh, `>!` is an operator, and the file comes after it.
            let for_zsh = match destination.raw.as_str() {
                "!" => words.first().cloned(),
                raw => raw.starts_with('!').then(|| destination.after(1)),
            };
            self.require(for_zsh.is_none());
            for file in [destination].into_iter().chain(for_zsh) {
                let text = self.text[node.start_byte()..operands[0].end_byte()].to_owned();
                let folders = self.visited.clone();
                self.script.redirects.push(Redirect { text, writes: operator.contains('>'), file, folders });
            }
        }
        words
    }

    fn heredoc(&mut self, node: Node<'_>) {
        let Some(heredoc) = Heredoc::new(self.text, &children(node)) else {
            self.unknown(node);
            return;
        };
        self.require(heredoc.reads_the_same_to_bash());
        self.script.documents.push(heredoc.body().to_owned());
        if let Some(script) = heredoc.expansions() {
            self.embed(script);
        }
        for child in heredoc.rest_of_line {
            self.statement(child);
        }
    }

    fn assignment(&mut self, node: Node<'_>) -> Word {
        let mut word = Word { raw: self.source(node).to_owned(), ..Word::default() };
        self.pieces(node, &mut word);
        word
    }

    fn word(&mut self, node: Node<'_>) -> Word {
        // In `{name}>file`, bash assigns to that name.
        self.require(!(self.source(node).ends_with('}') && self.text[node.end_byte()..].starts_with(['<', '>'])));
        let mut word = Word { raw: self.source(node).to_owned(), ..Word::default() };
        self.piece(node, &mut word);
        word
    }

    /// Adds each child of `node` to `word`. Together they must make up all of its text.
    fn pieces(&mut self, node: Node<'_>, word: &mut Word) {
        let pieces = children(node);
        self.require(pieces.iter().map(|piece| piece.byte_range().len()).sum::<usize>() == node.byte_range().len());
        for piece in pieces {
            self.piece(piece, word);
        }
    }

    fn piece(&mut self, node: Node<'_>, word: &mut Word) {
        self.descend(|walk| walk.piece_by_kind(node, word));
    }

    fn piece_by_kind(&mut self, node: Node<'_>, word: &mut Word) {
        let source = self.source(node);
        match node.kind() {
            "command_name" | "concatenation" => self.pieces(node, word),
            "word" | "number" | "variable_name" | "brace_expression" if !source.contains('$') => {
                self.require(word.push_bare(source));
            }
            "$" => {
                self.require(word.push_bare(source));
                // A lone `$` is plain only at the very end of a word.
                self.require(self.text[node.end_byte()..].chars().next().is_none_or(char::is_whitespace));
            }
            _ if !node.is_named() => self.require(word.push_bare(source)),
            "word" if node.child_count() == 0 => self.require(word.push_bare(source)),
            "raw_string" => word.push(between(source, "'", "'").unwrap_or_default()),
            "ansi_c_string" => match between(source, "$'", "'") {
                Some(inside) => self.require(word.push_ansi(inside)),
                None => self.script.mark(Clarity::Opaque),
            },
            "string" if between(source, "\"", "\"").is_some() => self.double_quoted(node, word),
            _ => {
                word.is_dynamic = true;
                self.expansion(node);
            }
        }
    }

    fn double_quoted(&mut self, node: Node<'_>, word: &mut Word) {
        let mut from = node.start_byte() + 1;
        for child in children(node) {
            if child.is_named() && child.kind() != "string_content" {
                // The grammar counts the blanks before an expansion as part of it.
                let start = child.end_byte() - self.source(child).trim_start().len();
                self.quoted_text(from..start, word);
                match syntax::quoted_document(self.source(child).trim_start()) {
                    Some(text) => {
                        word.push(text);
                        self.expansion(child);
                    }
                    None => self.piece(child, word),
                }
                from = child.end_byte();
            }
        }
        self.quoted_text(from..node.end_byte() - 1, word);
    }

    fn quoted_text(&mut self, range: std::ops::Range<usize>, word: &mut Word) {
        match self.text.get(range) {
            Some(text) => self.require(word.push_quoted(text)),
            None => self.script.mark(Clarity::Opaque),
        }
    }

    /// A piece of a word whose value is known only as the script runs.
    fn expansion(&mut self, node: Node<'_>) {
        let source = self.source(node);
        match node.kind() {
            "simple_expansion" | "expansion" if syntax::is_plain_expansion(source) => {}
            "arithmetic_expansion" if syntax::is_constant_arithmetic(source) => {}
            "command_substitution" | "process_substitution" => {
                let source = source.trim_start();
                if let Some(script) = syntax::doubtful_backtick_script(source) {
                    self.embed(script);
                }
                self.require(!source.starts_with("$((") && !source.starts_with("$`"));
                self.statements(node, Gap::BlanksAndLineBreaks);
            }
            _ => self.unknown(node),
        }
    }
}
