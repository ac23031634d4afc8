//! What a command runs in turn, through a wrapper, a runner, a shell, `eval` or `find -exec`.

use super::command::{among, has_option, name};
use super::git::Git;
use super::programs::{FIND_RUNS, SHELLS, WINDOWS_SHELLS, runner_length};
use super::word::Word;
use super::wrappers::Wrapper;

pub enum Inner {
    Command(Vec<Word>),
    /// Text that a shell will parse.
    Script(String),
    /// These may be what a runner runs, or only arguments.
    PossibleCommand(Vec<Word>),
    PossibleScript(String),
    /// Something that is not in view.
    Unknown,
}

pub fn of(words: &[Word]) -> Vec<Inner> {
    let [_, arguments @ ..] = words else { return Vec::new() };
    match name(words) {
        "" | "alias" | "hash" | "enable" => vec![Inner::Unknown],
        "source" | "." => Vec::from_iter((!arguments.first().is_some_and(is_a_file)).then_some(Inner::Unknown)),
        // It only says where a program is.
        "command" if has_option(&words[..words.len().min(2)], "-v -V") => Vec::new(),
        "eval" => vec![script_of(arguments)],
        "trap" => Vec::from_iter(script_in_first_operand(arguments)),
        "flock" if words.get(2).is_some_and(|word| among("-c --command", &word.value)) => {
            Vec::from_iter(script_in_first_operand(&words[3..]))
        }
        "su" | "runuser" | "script" => vec![script_after_option(words).unwrap_or(Inner::Unknown)],
        "find" => of_find(words),
        program if among(SHELLS, program) => of_shell(words),
        program if among(WINDOWS_SHELLS, program) => of_windows_shell(arguments),
        _ => match (Git::of(words), Wrapper::of(words), runner_length(words)) {
            (Some(git), ..) => of_git(&git),
            (_, Some(wrapper), _) => of_wrapper(wrapper, words),
            (_, _, Some(length)) => of_runner(&words[length..]),
            // Programs that run another mostly take it after two dashes.
            _ => arguments
                .iter()
                .position(|word| word.value == "--")
                .map_or_else(Vec::new, |at| possible_commands(&arguments[at + 1..])),
        },
    }
}

/// Whether what it runs may start in another folder.
pub fn may_move(words: &[Word]) -> bool {
    let is_given_a_folder =
        has_option(words, "-C -D -execdir -okdir --directory --chdir --cwd") && name(words) != "git";
    is_given_a_folder
        || words.iter().any(|word| word.value.starts_with("--chdir=") || word.value.starts_with("--directory="))
}

/// A runner's options are not known here, so after one of them, any later word may start the command.
fn of_runner(arguments: &[Word]) -> Vec<Inner> {
    let mut inner = possible_commands(arguments);
    if arguments.first().is_some_and(|first| !first.value.starts_with('-') && !first.value.contains(' ')) {
        inner.push(Inner::Command(arguments.to_vec()));
    }
    inner
}

fn possible_commands(arguments: &[Word]) -> Vec<Inner> {
    let starts = (0..arguments.len()).filter(|at| !arguments[*at].is_dynamic && !arguments[*at].value.starts_with('-'));
    let possible = |at: usize| match &arguments[at].value {
        script if script.contains([' ', ';']) => Inner::PossibleScript(script.clone()),
        _ => Inner::PossibleCommand(arguments[at..].to_vec()),
    };
    starts.map(possible).collect()
}

fn of_git(git: &Git<'_>) -> Vec<Inner> {
    let mut inner = match git.subcommand() {
        "rebase" | "bisect" | "submodule" | "filter-branch" | "difftool" => {
            let arguments = git.words[2..]
                .iter()
                .map(|word| word.value.strip_prefix("--exec=").map_or_else(|| word.clone(), Word::plain));
            possible_commands(&arguments.collect::<Vec<_>>())
        }
        "subtree" => vec![Inner::PossibleCommand([&git.words[..1], &git.words[2..]].concat())],
        _ => Vec::new(),
    };
    inner.extend(git.may_run_anything.then_some(Inner::Unknown));
    inner
}

/// Only a script's file is in view. A line of theirs is searched as far as bash can read it.
fn of_windows_shell(arguments: &[Word]) -> Vec<Inner> {
    if arguments.iter().any(|word| word.value.eq_ignore_ascii_case("-File")) {
        return Vec::new();
    }
    possible_commands(arguments).into_iter().chain([Inner::Unknown]).collect()
}

/// The script that these words make when they are joined.
fn script_of(words: &[Word]) -> Inner {
    match words.iter().map(Word::literal).collect::<Option<Vec<_>>>() {
        Some(texts) => Inner::Script(texts.join(" ")),
        None => Inner::Unknown,
    }
}

fn script_in_first_operand(arguments: &[Word]) -> Option<Inner> {
    let operand = arguments.iter().find(|word| word.is_dynamic || !word.value.starts_with('-'))?;
    Some(script_of(std::slice::from_ref(operand)))
}

fn script_after_option(words: &[Word]) -> Option<Inner> {
    let option = words.iter().position(is_script_option)?;
    script_in_first_operand(&words[option + 1..])
}

/// `--command`, or short options with `c` among them.
fn is_script_option(word: &Word) -> bool {
    let word = &word.value;
    word == "--command" || (word.starts_with('-') && !word.starts_with("--") && word.contains('c'))
}

fn of_find(words: &[Word]) -> Vec<Inner> {
    if words.iter().any(may_be_any_words) {
        return vec![Inner::Unknown];
    }
    let mut commands = Vec::new();
    for (index, word) in words.iter().enumerate() {
        if among(FIND_RUNS, &word.value) {
            commands.push(Inner::Command(command_of_find_option(&words[index + 1..])));
        }
    }
    commands
}

/// An unquoted expansion may become several words, an `-exec` among them.
fn may_be_any_words(word: &Word) -> bool {
    word.raw.contains(['$', '`']) && word.value.is_empty() && !word.raw.starts_with('"')
}

/// The command ends at `;` or `+`, and `{}` in it stands for what was found.
fn command_of_find_option(after_option: &[Word]) -> Vec<Word> {
    let command = after_option.iter().take_while(|word| !among("; +", &word.value));
    command.map(|word| if word.value.contains("{}") { Word::unknown() } else { word.clone() }).collect()
}

fn of_shell(words: &[Word]) -> Vec<Inner> {
    let Some(index) = first_shell_operand(words) else {
        // With no operand, its commands come from its input.
        return if has_option(words, "--version --help") { Vec::new() } else { vec![Inner::Unknown] };
    };
    if words[..index].iter().any(is_script_option) {
        return vec![script_of(&words[index..=index])];
    }
    let may_read_input = !is_a_file(&words[index]) || has_option(&words[..=index], "-s -");
    if may_read_input { vec![Inner::Unknown] } else { Vec::new() }
}

/// A script's file is a program like any other, unless that file may be the input.
fn is_a_file(script: &Word) -> bool {
    let is_special = |path: &str| path.starts_with('-') || path.split('/').any(|name| among("dev proc", name));
    script.likely_path().is_some_and(|path| !is_special(&path))
}

fn first_shell_operand(words: &[Word]) -> Option<usize> {
    (1..words.len()).find(|&index| {
        let word = &words[index];
        let before = &words[index - 1].value;
        // `-o pipefail` is one option.
        let is_option_value =
            before.starts_with(['-', '+']) && !before.starts_with("--") && before.ends_with(['o', 'O']);
        !is_option_value && (word.is_dynamic || !word.value.starts_with(['-', '+']))
    })
}

fn of_wrapper(wrapper: &Wrapper, words: &[Word]) -> Vec<Inner> {
    let program = name(words);
    let found = wrapper.words_in(words);
    let (wrapper_words, rest) = words.split_at(found.count);
    let mut command: Vec<Word> = rest.iter().skip_while(|word| is_assignment(word)).cloned().collect();

    let starts_a_shell = command.is_empty() && starts_shell_without_command(words);
    if among("xargs parallel", program) && !rest.is_empty() {
        command.push(Word::unknown());
    }
    let input_names_program = program == "xargs" && xargs_may_replace_program(wrapper_words, &command);

    let mut inner = vec![Inner::Command(command.clone())];
    // `watch` hands its words to `sh -c`.
    if program == "watch" {
        inner.push(script_of(&command));
    }
    if !found.understood || starts_a_shell || input_names_program {
        inner.push(Inner::Unknown);
    }
    inner
}

fn is_assignment(word: &Word) -> bool {
    word.value.split_once('=').is_some_and(|(variable, _)| !variable.contains(['/', ' ']))
}

/// With no command, these start a shell that reads its input.
fn starts_shell_without_command(words: &[Word]) -> bool {
    let program = name(words);
    among("parallel chroot unshare", program) || (among("sudo doas", program) && has_option(words, "-i -s"))
}

/// With `-I`, any word may stand for the input: the program's name, or a part of a shell's script.
fn xargs_may_replace_program(xargs_words: &[Word], command: &[Word]) -> bool {
    let Some(program) = command.first() else { return false };
    let replaces = xargs_words.iter().any(|word| word.value.starts_with("-I"));
    let may_be_placeholder = xargs_words.iter().any(|word| word.value.ends_with(&program.value));
    replaces && (may_be_placeholder || among(SHELLS, &program.value))
}
