//! Programs that run the command after their own options, such as `timeout` and `sudo`.

use super::command::{among, name};
use super::script::Part;
use super::word::Word;

pub struct Wrapper {
    name: &'static str,
    /// Options that stand alone. One that is neither here nor in `valued` leaves the command unknown.
    flags: &'static str,
    /// Options that take a value.
    valued: &'static str,
    /// Operands before the command, such as `timeout`'s duration.
    operands: usize,
    /// It changes nothing that matters, so an allow rule for the command covers it too.
    transparent: bool,
}

const WRAPPERS: &[Wrapper] = &[
    Wrapper::named("timeout")
        .flags("-v --verbose --foreground --preserve-status")
        .valued("-s -k --signal --kill-after")
        .operands(1)
        .transparent(),
    Wrapper::named("time").flags("-p").transparent(),
    Wrapper::named("nice").flags("-5 -10 -15 -19").valued("-n --adjustment").transparent(),
    Wrapper::named("nohup").transparent(),
    Wrapper::named("stdbuf").valued("-i -o -e --input --output --error").transparent(),
    Wrapper::named("command").flags("-p").transparent(),
    Wrapper::named("builtin").transparent(),
    Wrapper::named("noglob").transparent(),
    Wrapper::named("xargs")
        .flags("-0 -r -t -p -x --null --no-run-if-empty")
        .valued("-n -I -P -L -d -s -a -E --max-args --max-procs")
        .transparent(),
    Wrapper::named("sudo")
        .flags("-E -H -n -S -b -k -P -A -i -s --preserve-env")
        .valued("-u -g -h -p -C -D -R -T -U --user --group"),
    Wrapper::named("doas").flags("-n").valued("-u -C"),
    Wrapper::named("pkexec").valued("--user"),
    Wrapper::named("env").flags("- -i -0 -v --ignore-environment").valued("-u -C --unset --chdir"),
    Wrapper::named("exec").flags("-c -l").valued("-a"),
    Wrapper::named("watch").flags("-d -t -b -e -g -c -x -p").valued("-n --interval"),
    Wrapper::named("setsid").flags("-f -w -c --fork --wait"),
    Wrapper::named("ionice").flags("-t").valued("-c -n --class --classdata"),
    Wrapper::named("flock").flags("-s -x -n -u -o").valued("-w -E --timeout").operands(1),
    Wrapper::named("chroot").operands(1),
    Wrapper::named("taskset").flags("-c -a").operands(1),
    Wrapper::named("chrt").flags("-f -r -b -i -o").operands(1),
    Wrapper::named("strace").flags("-f -c -t").valued("-o -e -p -s"),
    Wrapper::named("ltrace").flags("-f -c").valued("-o -e"),
    Wrapper::named("unshare").flags("-r -m -n -p -f -U"),
    Wrapper::named("busybox"),
    Wrapper::named("nocorrect"),
    Wrapper::named("repeat").operands(1),
    Wrapper::named("parallel").valued("-j"),
    Wrapper::named("caffeinate").flags("-i -d -s"),
    Wrapper::named("coproc"),
    Wrapper::named("!"),
    Wrapper::named("{"),
];

/// Variables that cannot change which code runs.
const HARMLESS_VARIABLES: &str = "NODE_ENV CI RUST_BACKTRACE RUST_LOG LANG LANGUAGE LC_ALL LC_CTYPE TZ TERM NO_COLOR FORCE_COLOR \
                                  COLUMNS PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE GOOS GOARCH CGO_ENABLED";

/// The words at the start of a command that belong to its wrapper: its name, options and operands.
pub struct WrapperWords {
    pub count: usize,
    /// Each is literal, and no option among them is unknown.
    pub understood: bool,
}

impl Wrapper {
    const fn named(name: &'static str) -> Self {
        Self { name, flags: "", valued: "", operands: 0, transparent: false }
    }

    const fn flags(self, flags: &'static str) -> Self {
        Self { flags, ..self }
    }

    const fn valued(self, valued: &'static str) -> Self {
        Self { valued, ..self }
    }

    const fn operands(self, operands: usize) -> Self {
        Self { operands, ..self }
    }

    const fn transparent(self) -> Self {
        Self { transparent: true, ..self }
    }

    pub fn of(words: &[Word]) -> Option<&'static Self> {
        WRAPPERS.iter().find(|wrapper| wrapper.name == name(words))
    }

    pub fn words_in(&self, words: &[Word]) -> WrapperWords {
        let mut next = 1;
        let mut options_are_known = true;
        while let Some(word) = words.get(next) {
            let word = word.value.as_str();
            if word == "--" {
                next += 1;
                break;
            } else if among(self.valued, word) {
                next += 2;
            } else if among(self.flags, word) || self.has_attached_value(word) || self.takes_as_assignment(word) {
                next += 1;
            } else if word.starts_with('-') {
                options_are_known = false;
                next += 1;
            } else {
                break;
            }
        }
        let count = (next + self.operands).min(words.len());
        WrapperWords { count, understood: options_are_known && words[..count].iter().all(|word| !word.is_dynamic) }
    }

    /// As in `-n5` and `--signal=KILL`.
    fn has_attached_value(&self, word: &str) -> bool {
        self.valued.split_whitespace().any(|option| match word.strip_prefix(option) {
            Some(rest) => option.len() == 2 || rest.starts_with('='),
            None => false,
        })
    }

    /// As in `env A=1`. A transparent wrapper takes none, since a variable may change what runs.
    fn takes_as_assignment(&self, word: &str) -> bool {
        !self.transparent && word.contains('=') && !word.starts_with('-')
    }
}

/// A simple command as an allow rule sees it.
pub struct Unwrapped {
    /// What stands before the program: the assignments, and the transparent wrappers.
    pub lead: Vec<Word>,
    pub words: Vec<Word>,
    /// Whether each assignment is to a harmless variable, so that a rule need not mention `lead`.
    pub lead_is_harmless: bool,
}

impl Unwrapped {
    pub fn of(part: &Part) -> Self {
        let mut lead = part.assignments.clone();
        let mut words = part.command.words.clone();
        while let Some(wrapper) = Wrapper::of(&words) {
            // `./timeout` is somebody's own program.
            if !wrapper.transparent || words[0].value != wrapper.name {
                break;
            }
            let WrapperWords { count, understood } = wrapper.words_in(&words);
            let adds_arguments = wrapper.name == "xargs";
            // An option such as `-I` makes `xargs` put its input elsewhere than at the end.
            if !understood || count == words.len() || (adds_arguments && count > 1) {
                break;
            }
            lead.extend(words.drain(..count));
            if adds_arguments {
                words.push(Word::unknown());
            }
        }
        Self { lead, words, lead_is_harmless: part.assignments.iter().all(is_harmless_assignment) }
    }
}

fn is_harmless_assignment(assignment: &Word) -> bool {
    let Some((variable, _)) = assignment.literal().and_then(|text| text.split_once('=')) else { return false };
    among(HARMLESS_VARIABLES, variable)
}
