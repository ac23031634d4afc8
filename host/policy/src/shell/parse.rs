//! Parses a script, and then whatever its commands run in turn, all within fixed bounds.

use tree_sitter::{Parser, Tree};

use super::inner::{self, Inner};
use super::script::{Clarity, Script};
use super::walk::{self, Walked};
use super::word::Word;

/// Past this, Claude Code too always asks.
const MAX_TRUSTED_CHARACTERS: usize = 10_000;
/// Past this, a script is not even searched for denied commands.
const MAX_PARSED_BYTES: usize = 256 * 1024;
/// Scripts in strings in scripts.
const MAX_NESTING: usize = 4;
/// Wrappers around one command.
const MAX_WRAPPERS: usize = 16;
/// Inner commands followed in all. Each can hold several more, so their depth alone is no bound.
const MAX_INNER_COMMANDS: usize = 500;

pub fn script(text: &str) -> Script {
    Reader { nesting: 0, inner_commands_left: MAX_INNER_COMMANDS }.read(text)
}

struct Reader {
    nesting: usize,
    inner_commands_left: usize,
}

impl Reader {
    fn read(&mut self, text: &str) -> Script {
        if text.len() > MAX_PARSED_BYTES || self.nesting > MAX_NESTING {
            return Script::unreadable();
        }
        let Some(tree) = syntax_tree(text) else { return Script::unreadable() };
        let Walked { mut script, embedded_scripts } = walk::tree(text, tree.root_node());
        if tree.root_node().has_error() || text.contains('\0') || text.chars().count() > MAX_TRUSTED_CHARACTERS {
            script.mark(Clarity::Unreadable);
        }
        for embedded in &embedded_scripts {
            self.add_embedded(&mut script, embedded);
        }
        if continues_line_inside_word(text) {
            script.mark(Clarity::Opaque);
            self.add_embedded(&mut script, &text.replace("\\\n", ""));
        }
        for index in 0..script.parts.len() {
            let words = script.parts[index].words.clone();
            self.add_inner(&mut script, &words, 0);
        }
        script
    }

    /// Adds the commands and redirects of a script that stands in a string, for the restrictions alone.
    fn add_embedded(&mut self, script: &mut Script, text: &str) {
        self.nesting += 1;
        let embedded = self.read(text);
        self.nesting -= 1;
        script.runs_unknown |= embedded.may_hide_commands();
        script.indirect_commands.extend(embedded.commands().map(<[Word]>::to_vec));
        script.redirects.extend(embedded.redirects);
    }

    /// Adds all that one command runs in turn. `wrappers` is how many are already around it.
    fn add_inner(&mut self, script: &mut Script, words: &[Word], wrappers: usize) {
        for inner in inner::of(words) {
            if self.inner_commands_left == 0 {
                script.runs_unknown = true;
                return;
            }
            self.inner_commands_left -= 1;
            match inner {
                Inner::Command(words) if wrappers < MAX_WRAPPERS => {
                    self.add_inner(script, &words, wrappers + 1);
                    script.indirect_commands.push(words);
                }
                Inner::Script(text) => self.add_embedded(script, &text),
                Inner::Command(_) | Inner::Unknown => script.runs_unknown = true,
            }
        }
    }
}

fn syntax_tree(text: &str) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_bash::LANGUAGE.into()).ok()?;
    parser.parse(text, None)
}

/// To bash a backslash and a line break are nothing at all. To the grammar they are a space, or text.
fn continues_line_inside_word(text: &str) -> bool {
    text.match_indices("\\\n").any(|(at, _)| !text[..at].ends_with([' ', '\t']))
}
