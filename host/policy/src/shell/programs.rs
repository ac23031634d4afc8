//! What is known of particular programs: which may be allowed by a prefix, and which run others.

use super::command::{among, has_option, name};
use super::git::Git;
use super::word::{self, Word};

pub const SHELLS: &str = "sh bash zsh dash ksh fish ash csh tcsh";
pub const WINDOWS_SHELLS: &str = "pwsh powershell cmd pwsh.exe powershell.exe cmd.exe";
const INTERPRETERS: &str =
    "python node nodejs deno bun ruby perl php lua pwsh powershell osascript Rscript java julia tclsh";
/// Programs that no argument makes run another. Any that is not known to be so gets no prefix.
const PLAIN_PROGRAMS: &str = "ls cat head tail wc echo pwd which date whoami uname stat file du df tree diff cmp grep cut tr uniq \
                              nl tac basename dirname realpath jq ps sleep mkdir touch md5sum sha256sum tsc rustfmt gofmt black ruff \
                              mypy pyright pytest eslint prettier shellcheck rg find cp mv jest vitest mocha rspec rubocop flake8 \
                              pylint isort biome oxlint unittest phpunit";
/// Programs that run the command after their own words.
const RUNNERS: &str =
    "npx bunx uvx pnpx ssh xvfb-run dotenv cross-env nodemon watchexec entr hyperfine concurrently wsl";
/// Programs that do so after `run`, `exec` or their like.
const RUN_AS_SUBCOMMAND: &str = "uv poetry pipenv pdm hatch pixi pipx conda mamba micromamba bundle npm pnpm yarn bun mise direnv \
                                 nix rustup docker podman kubectl agent-interact";
/// Programs that are told what to do by their next word.
const WITH_SUBCOMMANDS: &str = "git npm pnpm yarn cargo go docker podman kubectl helm gh pip pip3 uv poetry bundle gem brew apt \
                                apt-get dnf systemctl terraform dotnet gradle mvn rustup conda aws gcloud az composer swift \
                                make just task";
/// Subcommands that run their arguments, or can be made to.
const RUNNING_SUBCOMMANDS: &str = "exec x dlx run tool eval shell ssh compose debug create init config rebase bisect submodule \
                                   difftool mergetool filter-branch grep clone fetch pull push alias extension watch explore rustc";
/// The options with which `find` runs a command.
pub const FIND_RUNS: &str = "-exec -execdir -ok -okdir";
pub const FIND_WRITES: &str = "-delete -fprint -fprint0 -fprintf -fls";

/// With or without a version: `python3.12` is `python`.
pub fn is_interpreter(program: &str) -> bool {
    among(INTERPRETERS, program.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.'))
}

/// Whether its arguments or its input may be code.
pub fn takes_code(program: &str) -> bool {
    is_interpreter(program) || among("awk gawk sqlite3", program)
}

pub fn applies_patches(words: &[Word]) -> bool {
    among("patch apply_patch applypatch", name(words))
        || Git::of(words).is_some_and(|git| among("apply am", git.subcommand()))
}

/// How many words a runner such as `uv run` has of its own. None for any other command.
pub fn runner_length(words: &[Word]) -> Option<usize> {
    let program = name(words);
    let runs = |word: &Word| {
        among("exec x dlx develop shell", &word.value) || (word.value == "run" && !among("npm pnpm yarn bun", program))
    };
    match words.iter().position(runs) {
        _ if among(RUNNERS, program) => Some(1),
        Some(subcommand) if among(RUN_AS_SUBCOMMAND, program) => Some(subcommand + 1),
        _ => None,
    }
}

/// Whether only an exact rule may allow it, since its arguments can make it do anything.
pub fn needs_exact_rule(words: &[Word]) -> bool {
    let any_dynamic = words.iter().any(|word| word.is_dynamic);
    // Bash evaluates a subscript in a variable's name, and so runs what is in it.
    let names_a_variable = words.iter().skip(1).any(|word| word.value.starts_with("-v"));
    match name(words) {
        "" | "watch" | "setsid" | "ionice" | "flock" | "read" | "let" | "mapfile" | "readarray" | "getopts" => true,
        "find" => any_dynamic || has_option(words, FIND_RUNS) || has_option(words, FIND_WRITES),
        "rg" => words.iter().any(|word| word.value.starts_with("--pre") || word.value.starts_with("--hostname-bin")),
        "printf" => names_a_variable || words.get(1).is_some_and(|format| format.is_dynamic),
        "test" | "[" | "wait" => names_a_variable || any_dynamic || has_option(words, "-p -R"),
        _ => false,
    }
}

/// Whether an option takes it beyond what its subcommand usually does: to the whole machine, past a check, or into history.
pub fn goes_further(words: &[Word]) -> bool {
    let further = match name(words) {
        "git" => "--amend --no-verify set-url --global --system",
        "npm" | "pnpm" | "yarn" => "-g --global global",
        "pip" | "pip3" | "uv" => "--user --system --break-system-packages",
        _ => "",
    };
    has_option(words, further)
}

/// How many words make a prefix that is safe to offer. None for a program that runs its arguments.
pub fn prefix_length(words: &[Word]) -> Option<usize> {
    let program = name(words);
    // One that is named by a path, or only in part, may be any program.
    if words.first()?.value != program {
        return None;
    }
    // These are as safe as what they run, if that comes straight after them.
    let runs_module = program.starts_with("python") && words.get(1).is_some_and(|word| word.value == "-m");
    let runner = runner_length(words).filter(|_| among("npx uv poetry pipenv bundle pnpm", program));
    if let Some(length) = runs_module.then_some(2).or(runner).filter(|length| *length <= 2) {
        return Some(length + prefix_length(&words[length..])?);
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
    // Like its tests, this runs the project's own code.
    if program == "cargo" && subcommand == "run" {
        return Some(2);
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

/// Its program, with as many more words as say what it does. None if the rest are more than options and their values.
pub fn gist(words: &[Word]) -> Option<String> {
    let program = name(words);
    let names_a_task =
        among(WITH_SUBCOMMANDS, program) || runner_length(words).is_some() || among("sudo doas", program);
    let leading = words.iter().take_while(|word| !word.value.starts_with('-')).count();
    let (start, rest) = words.split_at(leading);
    let is_option = |word: &Word| word.value.starts_with('-');
    let only_options = rest.windows(2).all(|pair| is_option(&pair[0]) || is_option(&pair[1]));
    (names_a_task && start.len() > 1 && only_options).then(|| word::as_written(start))
}

/// The word at `index`, if it has the form of a subcommand's name.
fn subcommand_at(words: &[Word], index: usize) -> Option<&str> {
    let word = words.get(index)?.literal()?;
    let is_name = word.starts_with(char::is_alphabetic)
        && word.chars().all(|letter| letter.is_alphanumeric() || "-_:".contains(letter));
    is_name.then_some(word)
}
