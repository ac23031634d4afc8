//! What is known of particular programs: which may be allowed by a prefix, and which files they read.

use super::command::{among, has_option, name};
use super::word::Word;

pub const SHELLS: &str = "sh bash zsh dash ksh fish ash csh tcsh";
const INTERPRETERS: &str =
    "python node nodejs deno bun ruby perl php lua pwsh powershell osascript Rscript java julia tclsh";
/// Programs that no argument makes run another. Any that is not known to be so gets no prefix.
const PLAIN_PROGRAMS: &str = "ls cat head tail wc echo pwd which date whoami uname stat file du df tree diff cmp grep cut tr uniq \
                              nl tac basename dirname realpath jq ps sleep mkdir touch md5sum sha256sum tsc rustfmt gofmt black ruff \
                              mypy pyright pytest eslint prettier shellcheck";
/// Programs that are told what to do by their next word.
const WITH_SUBCOMMANDS: &str = "git npm pnpm yarn cargo go docker podman kubectl helm gh pip pip3 uv poetry bundle gem brew apt \
                                apt-get dnf systemctl terraform dotnet gradle mvn rustup conda aws gcloud az composer swift";
/// Subcommands that run their arguments, or can be made to.
const RUNNING_SUBCOMMANDS: &str = "exec x dlx run tool eval shell ssh compose debug create init config rebase bisect submodule \
                                   difftool mergetool filter-branch grep clone fetch pull push alias extension watch explore rustc";
/// Programs that print or copy the files that they are given.
const READERS: &str = "cat head tail less more nl tac cut sort base64 xxd od strings cp source .";
/// Readers whose first operand is a pattern or a script, unless `-f` gives that.
const PATTERN_READERS: &str = "sed awk grep rg";
/// The options with which `find` runs a command.
pub const FIND_RUNS: &str = "-exec -execdir -ok -okdir";
const FIND_WRITES: &str = "-delete -fprint -fprint0 -fprintf -fls";

/// With or without a version: `python3.12` is `python`.
pub fn is_interpreter(program: &str) -> bool {
    among(INTERPRETERS, program.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.'))
}

/// Whether only an exact rule may allow it, since its arguments can make it do anything.
pub fn needs_exact_rule(words: &[Word]) -> bool {
    let any_dynamic = words.iter().any(|word| word.is_dynamic);
    // Bash evaluates a subscript in a variable's name, and so runs what is in it.
    let names_a_variable = words.iter().skip(1).any(|word| word.value.starts_with("-v"));
    match name(words) {
        "" | "watch" | "setsid" | "ionice" | "flock" | "read" | "let" | "mapfile" | "readarray" | "getopts" => true,
        "find" => any_dynamic || has_option(words, FIND_RUNS) || has_option(words, FIND_WRITES),
        "printf" => names_a_variable || words.get(1).is_some_and(|format| format.is_dynamic),
        "test" | "[" | "wait" => names_a_variable || any_dynamic || has_option(words, "-p -R"),
        _ => false,
    }
}

/// How many words make a prefix that is safe to offer. None for a program that runs its arguments.
pub fn prefix_length(words: &[Word]) -> Option<usize> {
    let program = name(words);
    // One that is named by a path, or only in part, may be any program.
    if words.first()?.value != program {
        return None;
    }
    if !among(WITH_SUBCOMMANDS, program) {
        return among(PLAIN_PROGRAMS, program).then_some(1);
    }
    let subcommand = subcommand_at(words, 1)?;
    let next = subcommand_at(words, 2);
    // A package's own script is named by the next word.
    if subcommand == "run" && among("npm pnpm yarn", program) {
        return next.is_some().then_some(3);
    }
    if among(RUNNING_SUBCOMMANDS, subcommand) || among(INTERPRETERS, subcommand) || among(SHELLS, subcommand) {
        return None;
    }
    // These have a second level, where `docker container exec` lies.
    if among("docker podman gh aws gcloud az", program) && !among("ps images logs build", subcommand) {
        return next.is_some_and(|next| !among(RUNNING_SUBCOMMANDS, next)).then_some(3);
    }
    Some(2)
}

/// The word at `index`, if it has the form of a subcommand's name.
fn subcommand_at(words: &[Word], index: usize) -> Option<&str> {
    let word = words.get(index)?.literal()?;
    let is_name = word.starts_with(char::is_alphabetic)
        && word.chars().all(|letter| letter.is_alphanumeric() || "-_:".contains(letter));
    is_name.then_some(word)
}

/// The files whose content a plain reader prints or copies.
pub fn files_read(words: &[Word]) -> Vec<&Word> {
    let operands = words.iter().skip(1).filter(|word| !word.value.starts_with('-'));
    let program = name(words);
    if among(PATTERN_READERS, program) && !has_option(words, "-f") {
        operands.skip(1).collect()
    } else if among(PATTERN_READERS, program) || among(READERS, program) {
        operands.collect()
    } else {
        Vec::new()
    }
}
