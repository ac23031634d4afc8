//! What is known of particular programs: above all, which of them run their arguments.

use super::{Part, Word};

/// A program that runs the command after its own options.
struct Wrapper {
    name: &'static str,
    /// Options that stand alone, and those that take a value. Any other leaves the command unknown.
    flags: &'static str,
    valued: &'static str,
    /// Operands before the command, such as `timeout`'s duration.
    operands: usize,
    /// It changes nothing that matters, so an allow rule for the command covers it too.
    transparent: bool,
}

const fn wrapper(
    name: &'static str,
    flags: &'static str,
    valued: &'static str,
    operands: usize,
    transparent: bool,
) -> Wrapper {
    Wrapper { name, flags, valued, operands, transparent }
}

const WRAPPERS: &[Wrapper] = &[
    wrapper("timeout", "-v --verbose --foreground --preserve-status", "-s -k --signal --kill-after", 1, true),
    wrapper("time", "-p", "", 0, true),
    wrapper("nice", "-5 -10 -15 -19", "-n --adjustment", 0, true),
    wrapper("nohup", "", "", 0, true),
    wrapper("stdbuf", "", "-i -o -e --input --output --error", 0, true),
    wrapper("command", "-p", "", 0, true),
    wrapper("builtin", "", "", 0, true),
    wrapper("noglob", "", "", 0, true),
    wrapper(
        "xargs",
        "-0 -r -t -p -x --null --no-run-if-empty",
        "-n -I -P -L -d -s -a -E --max-args --max-procs",
        0,
        true,
    ),
    wrapper(
        "sudo",
        "-E -H -n -S -b -k -P -A -i -s --preserve-env",
        "-u -g -h -p -C -D -R -T -U --user --group",
        0,
        false,
    ),
    wrapper("doas", "-n", "-u -C", 0, false),
    wrapper("pkexec", "", "--user", 0, false),
    wrapper("env", "- -i -0 -v --ignore-environment", "-u -C --unset --chdir", 0, false),
    wrapper("exec", "-c -l", "-a", 0, false),
    wrapper("watch", "-d -t -b -e -g -c -x -p", "-n --interval", 0, false),
    wrapper("setsid", "-f -w -c --fork --wait", "", 0, false),
    wrapper("ionice", "-t", "-c -n --class --classdata", 0, false),
    wrapper("flock", "-s -x -n -u -o", "-w -E --timeout", 1, false),
    wrapper("chroot", "", "", 1, false),
    wrapper("taskset", "-c -a", "", 1, false),
    wrapper("chrt", "-f -r -b -i -o", "", 1, false),
    wrapper("strace", "-f -c -t", "-o -e -p -s", 0, false),
    wrapper("ltrace", "-f -c", "-o -e", 0, false),
    wrapper("unshare", "-r -m -n -p -f -U", "", 0, false),
    wrapper("busybox", "", "", 0, false),
    wrapper("parallel", "", "-j", 0, false),
    wrapper("caffeinate", "-i -d -s", "", 0, false),
    wrapper("coproc", "", "", 0, false),
    wrapper("!", "", "", 0, false),
    wrapper("{", "", "", 0, false),
];

pub const SHELLS: &str = "sh bash zsh dash ksh fish ash csh tcsh";
pub const INTERPRETERS: &str =
    "python node nodejs deno bun ruby perl php lua pwsh powershell osascript Rscript java julia tclsh";
/// Programs that no argument makes run another. Any that is not known to be so gets no prefix.
const PLAIN_PROGRAMS: &str = "ls cat head tail wc echo pwd which date whoami uname stat file du df tree diff cmp grep cut tr uniq \
                              nl tac basename dirname realpath jq ps sleep mkdir touch md5sum sha256sum tsc rustfmt gofmt black ruff \
                              mypy pyright pytest eslint prettier shellcheck";
/// Programs that are told what to do by their next word.
const SUBCOMMANDED: &str = "git npm pnpm yarn cargo go docker podman kubectl helm gh pip pip3 uv poetry bundle gem brew apt \
                            apt-get dnf systemctl terraform dotnet gradle mvn rustup conda aws gcloud az composer swift";
/// Subcommands that run their arguments, or can be made to.
const RUNNING_SUBCOMMANDS: &str = "exec x dlx run tool eval shell ssh compose debug create init config rebase bisect submodule \
                                   difftool mergetool filter-branch grep clone fetch pull push alias extension watch explore rustc";
/// Variables that cannot change which code runs.
const HARMLESS_VARIABLES: &str = "NODE_ENV CI RUST_BACKTRACE RUST_LOG LANG LANGUAGE LC_ALL LC_CTYPE TZ TERM NO_COLOR FORCE_COLOR \
                                  COLUMNS PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE GOOS GOARCH CGO_ENABLED";
const FIND_RUNS: &str = "-exec -execdir -ok -okdir";
const FIND_WRITES: &str = "-delete -fprint -fprint0 -fprintf -fls";

pub fn among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|own| own == word)
}

/// A command's program, without its folder. Empty if that is known only as it runs.
pub fn name(words: &[Word]) -> &str {
    words.first().and_then(Word::literal).map_or("", |path| path.rsplit('/').next().unwrap_or(path))
}

/// A program's name without its version: `python3.12` is `python`.
pub fn family(name: &str) -> &str {
    Some(name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.'))
        .filter(|rest| !rest.is_empty())
        .unwrap_or(name)
}

pub fn has_option(words: &[Word], options: &str) -> bool {
    words.iter().skip(1).any(|word| word.literal().is_some_and(|word| among(options, word)))
}

impl Wrapper {
    fn of(words: &[Word]) -> Option<&'static Self> {
        WRAPPERS.iter().find(|wrapper| wrapper.name == name(words))
    }

    /// How many words are its own, and whether each of those was understood.
    fn own_words(&self, words: &[Word]) -> (usize, bool) {
        let (mut at, mut understood) = (1, true);
        while let Some(word) = words.get(at).map(|word| word.value.as_str()) {
            let attached =
                |option: &str| word.strip_prefix(option).is_some_and(|rest| option.len() == 2 || rest.starts_with('='));
            at += match word {
                "--" => {
                    at += 1;
                    break;
                }
                _ if among(self.valued, word) => 2,
                _ if among(self.flags, word) || self.valued.split_whitespace().any(attached) => 1,
                _ if !self.transparent && word.split_once('=').is_some_and(|(name, _)| !name.starts_with('-')) => 1,
                _ if word.starts_with('-') => {
                    understood = false;
                    1
                }
                _ => break,
            };
        }
        let own = (at + self.operands).min(words.len());
        (own, understood && words[..own].iter().all(|word| !word.open))
    }
}

/// What a command runs in turn.
pub enum Inner {
    Command(Vec<Word>),
    Script(String),
    Unknown,
}

pub fn inner(words: &[Word]) -> Vec<Inner> {
    let script = |words: &[Word]| match words.iter().map(Word::literal).collect::<Option<Vec<_>>>() {
        Some(texts) => Inner::Script(texts.join(" ")),
        None => Inner::Unknown,
    };
    let after = |is_option: &dyn Fn(&str) -> bool| {
        words.iter().position(|word| is_option(&word.value)).map(|at| &words[at + 1..])
    };
    let first_of = |rest: &[Word]| {
        rest.iter()
            .find(|word| word.open || !word.value.starts_with('-'))
            .map(|word| script(std::slice::from_ref(word)))
    };
    let takes_script =
        |word: &str| word == "--command" || (word.starts_with('-') && !word.starts_with("--") && word.contains('c'));
    let program = name(words);
    match program {
        _ if words.is_empty() => Vec::new(),
        "" | "alias" | "source" | "." | "hash" | "enable" => vec![Inner::Unknown],
        "command" if has_option(&words[..words.len().min(2)], "-v -V") => Vec::new(),
        "eval" => vec![script(&words[1..])],
        "trap" => first_of(&words[1..]).into_iter().collect(),
        "flock" if words.get(2).is_some_and(|word| among("-c --command", &word.value)) => {
            first_of(&words[3..]).into_iter().collect()
        }
        "su" | "runuser" | "script" => vec![after(&takes_script).and_then(first_of).unwrap_or(Inner::Unknown)],
        "find"
            if words
                .iter()
                .any(|word| word.raw.contains(['$', '`']) && word.value.is_empty() && !word.raw.starts_with('"')) =>
        {
            vec![Inner::Unknown]
        }
        "find" => {
            let starts = words.iter().enumerate().filter(|(_, word)| among(FIND_RUNS, &word.value));
            let argument = |word: &Word| if word.value.contains("{}") { Word::unknown() } else { word.clone() };
            let command = |at: usize| {
                words[at + 1..].iter().take_while(|word| !among("; +", &word.value)).map(argument).collect()
            };
            starts.map(|(at, _)| Inner::Command(command(at))).collect()
        }
        _ if among(SHELLS, program) => {
            // `-o pipefail` is one option.
            let is_value = |at: usize| {
                words[at - 1].value.starts_with(['-', '+'])
                    && !words[at - 1].value.starts_with("--")
                    && words[at - 1].value.ends_with(['o', 'O'])
            };
            let operand = (1..words.len())
                .find(|at| !is_value(*at) && (words[*at].open || !words[*at].value.starts_with(['-', '+'])));
            match operand {
                Some(at) if words[..at].iter().any(|word| takes_script(&word.value)) => vec![script(&words[at..=at])],
                // A script's file is a program like any other. With none, its commands come from its input.
                Some(at) if !words[at].open && !has_option(&words[..=at], "-s - /dev/stdin") => Vec::new(),
                None if has_option(words, "--version --help") => Vec::new(),
                Some(_) | None => vec![Inner::Unknown],
            }
        }
        _ => Wrapper::of(words).map_or_else(Vec::new, |wrapper| {
            let (own, understood) = wrapper.own_words(words);
            let is_assignment =
                |word: &&Word| word.value.split_once('=').is_some_and(|(name, _)| !name.contains(['/', ' ']));
            let mut command: Vec<Word> = words[own..].iter().skip_while(is_assignment).cloned().collect();
            // With no command, these start a shell that reads its input.
            let understood = understood
                && !(command.is_empty()
                    && (among("parallel chroot unshare", program)
                        || has_option(words, "-i -s") && among("sudo doas", program)));
            let as_script = (program == "watch").then(|| script(&command));
            command.extend(among("xargs parallel", program).then(Word::unknown).filter(|_| own < words.len()));
            // With `-I`, any word may stand for the input, the program's own too.
            let replaced = program == "xargs" && words[..own].iter().any(|word| word.value.starts_with("-I"));
            let unknown = !understood
                || (replaced
                    && command.first().is_some_and(|first| {
                        words[..own]
                            .iter()
                            .any(|word| word.value.ends_with(&first.value) || among(SHELLS, &first.value))
                    }));
            [Some(Inner::Command(command)), as_script, unknown.then_some(Inner::Unknown)]
                .into_iter()
                .flatten()
                .collect()
        }),
    }
}

/// A part as an allow rule sees it.
pub struct Core {
    /// What stands before the program, and matters: an unknown assignment, or all that was written.
    pub lead: Vec<Word>,
    /// The command without its harmless assignments and transparent wrappers.
    pub words: Vec<Word>,
    /// Whether `lead` was only those, so that a rule need not mention it.
    pub lead_is_harmless: bool,
}

pub fn core(part: &Part) -> Core {
    let harmless = |word: &Word| {
        word.literal().and_then(|text| text.split_once('=')).is_some_and(|(name, _)| among(HARMLESS_VARIABLES, name))
    };
    let (mut lead, mut words) = (part.assignments.clone(), part.words.clone());
    // `./timeout` is somebody's own program.
    while let Some(wrapper) =
        Wrapper::of(&words).filter(|wrapper| wrapper.transparent && words[0].value == wrapper.name)
    {
        let (own, understood) = wrapper.own_words(&words);
        let adds_arguments = wrapper.name == "xargs";
        if !understood || own == words.len() || (adds_arguments && own > 1) {
            break;
        }
        lead.extend(words.drain(..own));
        words.extend(adds_arguments.then(Word::unknown));
    }
    Core { lead, words, lead_is_harmless: part.assignments.iter().all(harmless) }
}

/// Whether only an exact rule may allow it, since its arguments can make it do anything.
pub fn defeats_prefixes(words: &[Word]) -> bool {
    let any_open = words.iter().any(|word| word.open);
    // Bash evaluates a subscript in a variable's name, and so runs what is in it.
    let names_a_variable = words.iter().skip(1).any(|word| word.value.starts_with("-v"));
    match name(words) {
        "" | "watch" | "setsid" | "ionice" | "flock" | "read" | "let" | "mapfile" | "readarray" | "getopts" => true,
        "find" => any_open || has_option(words, FIND_RUNS) || has_option(words, FIND_WRITES),
        "printf" => names_a_variable || words.get(1).is_some_and(|format| format.open),
        "test" | "[" | "wait" => names_a_variable || any_open || has_option(words, "-p -R"),
        _ => false,
    }
}

/// How many words make a prefix that is safe to suggest. None for a program that runs its arguments.
pub fn prefix_length(words: &[Word]) -> Option<usize> {
    let program = name(words);
    if words.first().is_none_or(|first| first.value != program) {
        return None;
    }
    let named = |at: usize| {
        words.get(at)?.literal().filter(|word| {
            word.starts_with(char::is_alphabetic)
                && word.chars().all(|letter| letter.is_alphanumeric() || "-_:".contains(letter))
        })
    };
    if !among(SUBCOMMANDED, program) {
        return among(PLAIN_PROGRAMS, program).then_some(1);
    }
    match named(1)? {
        // A package's own script is named by the next word.
        "run" if among("npm pnpm yarn", program) => named(2).map(|_| 3),
        subcommand
            if among(RUNNING_SUBCOMMANDS, subcommand)
                || among(INTERPRETERS, subcommand)
                || among(SHELLS, subcommand) =>
        {
            None
        }
        // These have a second level, where `docker container exec` lies.
        _ if among("docker podman gh aws gcloud az", program) && !among("ps images logs build", named(1)?) => {
            named(2).filter(|second| !among(RUNNING_SUBCOMMANDS, second)).map(|_| 3)
        }
        _ => Some(2),
    }
}

/// The files whose content a plain reader prints or copies.
pub fn files_read(words: &[Word]) -> impl Iterator<Item = &Word> {
    let has_pattern = among("sed awk grep rg", name(words));
    let reads =
        has_pattern || among("cat head tail less more nl tac cut sort base64 xxd od strings cp source .", name(words));
    words
        .iter()
        .skip(1)
        .filter(move |word| reads && !word.value.starts_with('-'))
        .skip(usize::from(has_pattern && !has_option(words, "-f")))
}

/// The arguments that are not options, as far as they are known.
pub fn operands(words: &[Word]) -> impl DoubleEndedIterator<Item = &str> {
    words.iter().skip(1).map(|word| word.value.as_str()).filter(|value| !value.is_empty() && !value.starts_with('-'))
}
