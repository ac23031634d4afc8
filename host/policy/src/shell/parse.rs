//! Parses a script, and then whatever its commands run in turn, all within fixed bounds.

use tree_sitter::{Parser, Tree};

use super::files;
use super::folders::{Folders, changes_folder};
use super::inner::{self, Inner};
use super::powershell;
use super::script::{Clarity, Command, Part, Redirect, Script};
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

/// `folder` is the one that it starts in, if that is not the call's own.
pub fn script(text: &str, folder: Option<&str>, is_powershell: bool) -> Script {
    let start = folder.map(|folder| Part {
        range: 0..0,
        assignments: Vec::new(),
        command: Command::new(vec![Word::plain("cd"), Word::plain(folder)], Folders::default()),
        fed_by: 0..0,
    });
    let folders = start.as_ref().map_or_else(Folders::default, |start| Folders::default().after(&start.command.words));
    let mut reader = Reader { nesting: 0, inner_commands_left: MAX_INNER_COMMANDS, is_powershell };
    Script { start, ..reader.read(text, &folders) }
}

struct Reader {
    nesting: usize,
    inner_commands_left: usize,
    is_powershell: bool,
}

impl Reader {
    fn read(&mut self, text: &str, start: &Folders) -> Script {
        if text.len() > MAX_PARSED_BYTES || self.nesting > MAX_NESTING {
            return Script::unreadable();
        }
        let Some(tree) = syntax_tree(text) else { return Script::unreadable() };
        let Walked { mut script, embedded_scripts, visited } = walk::tree(text, tree.root_node(), start);
        if tree.root_node().has_error() || text.contains('\0') || text.chars().count() > MAX_TRUSTED_CHARACTERS {
            script.mark(Clarity::Unreadable);
        }
        if self.is_powershell && !powershell::reads_the_same_to_bash(text) {
            script.mark(Clarity::Opaque);
        }
        for embedded in &embedded_scripts {
            self.add_embedded(&mut script, embedded, &visited, true);
        }
        if continues_line_inside_word(text) {
            script.mark(Clarity::Opaque);
            self.add_embedded(&mut script, &text.replace("\\\n", ""), start, true);
        }
        for index in 0..script.parts.len() {
            let command = script.parts[index].command.clone();
            self.add_inner(&mut script, &command, 0);
        }
        // A loop or a function may repeat a `cd`, and `eval` may hold one.
        let moves_unseen = script.indirect_commands.iter().any(|command| changes_folder(&command.words));
        if moves_unseen || (visited != *start && script.clarity != Clarity::Plain) {
            let commands = script.parts.iter_mut().map(|part| &mut part.command.folders);
            for folders in commands.chain(script.redirects.iter_mut().map(|redirect| &mut redirect.folders)) {
                folders.include(&visited.opened());
            }
        }
        script
    }

    /// Adds the commands and redirects of a script that stands in a string, for the restrictions alone.
    fn add_embedded(&mut self, script: &mut Script, text: &str, start: &Folders, is_certain: bool) {
        self.nesting += 1;
        let embedded = self.read(text, start);
        self.nesting -= 1;
        let as_certain =
            |command: &Command| Command { is_certain: is_certain && command.is_certain, ..command.clone() };
        script.indirect_commands.extend(embedded.commands().map(as_certain));
        if is_certain {
            script.runs_unknown |= embedded.may_hide_commands();
            script.redirects.extend(embedded.redirects);
            script.documents.extend(embedded.documents);
        }
    }

    /// Adds all that one command runs in turn. `wrappers` is how many are already around it.
    fn add_inner(&mut self, script: &mut Script, command: &Command, wrappers: usize) {
        let Command { words, folders, .. } = command;
        let outputs = files::outputs(words).into_iter().filter(|_| command.is_certain);
        let folders_of_files = files::Files::of(command).folders;
        script.redirects.extend(outputs.map(|file| Redirect {
            text: file.raw.clone(),
            writes: true,
            file,
            folders: folders_of_files.clone(),
        }));
        let in_bash = powershell::in_bash(words).filter(|_| self.is_powershell).map(Inner::Command);
        for inner in inner::of(words).into_iter().chain(in_bash) {
            if self.inner_commands_left == 0 {
                script.runs_unknown = true;
                return;
            }
            self.inner_commands_left -= 1;
            let is_certain =
                command.is_certain && !matches!(inner, Inner::PossibleCommand(_) | Inner::PossibleScript(_));
            match inner {
                Inner::Command(words) | Inner::PossibleCommand(words) if wrappers < MAX_WRAPPERS => {
                    let folders = if inner::may_move(&command.words) { folders.opened() } else { folders.clone() };
                    let inner = Command { words, folders, is_certain, ..*command };
                    self.add_inner(script, &inner, wrappers + 1);
                    script.indirect_commands.push(inner);
                }
                Inner::Script(text) | Inner::PossibleScript(text) => {
                    self.add_embedded(script, &text, folders, is_certain)
                }
                Inner::Command(_) | Inner::PossibleCommand(_) | Inner::Unknown => {
                    script.runs_unknown |= command.is_certain
                }
            }
        }
    }
}

fn syntax_tree(text: &str) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_bash::LANGUAGE.into()).ok()?;
    // The grammar drops a lone dash before a here-document. The walk takes each word from the text itself.
    parser.parse(text.replace(" - <<", " _ <<"), None)
}

/// To bash a backslash and a line break are nothing at all. To the grammar they are a space, or text.
fn continues_line_inside_word(text: &str) -> bool {
    text.match_indices("\\\n").any(|(at, _)| !text[..at].ends_with([' ', '\t']))
}
