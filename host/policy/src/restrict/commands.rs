//! A rule such as `Bash(git push --force *)`, against every command that a script may run.

use super::fit::Fit;
use crate::shell::command::{among, name};
use crate::shell::files::names_in;
use crate::shell::git::Git;
use crate::shell::script::{Command, Script};
use crate::shell::word::{self, Word};
use crate::spelling::plain_program;
use crate::text_pattern::TextPattern;

/// The names on one line mean the same option, in most programs that have it.
const SAME_OPTIONS: [&str; 8] = [
    "-f --force",
    "-r -R --recursive",
    "-d --delete",
    "-a --all",
    "-g --global",
    "-y --yes",
    "-n --no-verify",
    "-i --in-place",
];

pub(super) fn fit(specifier: &str, script: &Script) -> Fit {
    let pattern = TextPattern::new(specifier);
    let wanted = pattern.prefix().map(|prefix| prefix.split(' ').collect::<Vec<_>>());
    let of_command = |command: &Command| {
        let fit = fit_of_command(&pattern, wanted.as_deref(), &command.words);
        if command.is_certain { fit } else { fit.min(Fit::Maybe) }
    };
    let start: Vec<&str> = names_in(pattern.head()).collect();
    let is_in_code = script.code().any(|(code, _)| {
        let names: Vec<&str> = names_in(code).collect();
        !start.is_empty() && names.windows(start.len()).any(|some| some == start)
    });
    Fit::greatest(script.commands().map(of_command)).max(Fit::maybe_if(script.may_hide_commands() || is_in_code))
}

/// `wanted` are the words of a pattern that is only a prefix.
fn fit_of_command(pattern: &TextPattern, wanted: Option<&[&str]>, words: &[Word]) -> Fit {
    if words.is_empty() {
        return Fit::No;
    }
    // By the program's name alone too, so that `/bin/rm` and `RM.exe` are `rm`.
    let mut plain = Git::of(words).map_or_else(|| words.to_vec(), |git| git.words);
    let in_any_order = match wanted {
        Some([program, wanted @ ..]) if plain_program(program) == plain_program(name(words)) => {
            fit_in_any_order(wanted, &plain[1..])
        }
        _ => Fit::No,
    };
    let by_name = [name(words).to_owned(), plain_program(name(words))].map(|name| {
        plain[0] = Word::plain(&name);
        fit_as_written(pattern, &plain)
    });
    Fit::greatest(by_name).max(fit_as_written(pattern, words)).max(in_any_order)
}

fn fit_as_written(pattern: &TextPattern, words: &[Word]) -> Fit {
    let spellings = [word::as_written(words), word::canonical(words), word::unquoted(words)];
    if spellings.iter().any(|text| pattern.fits(text)) {
        return Fit::Yes;
    }
    Fit::maybe_if(word::known_start(words).is_some_and(|start| pattern.may_fit(&start)))
}

/// The operands must come in their order, and the options may stand anywhere.
fn fit_in_any_order(wanted: &[&str], arguments: &[Word]) -> Fit {
    let (options, operands): (Vec<&str>, Vec<&str>) = wanted.iter().partition(|word| word.starts_with('-'));
    let single_options = options.into_iter().flat_map(|option| match option.strip_prefix('-') {
        Some(letters) if !letters.starts_with('-') => letters.chars().map(|letter| format!("-{letter}")).collect(),
        _ => vec![option.to_owned()],
    });
    let of_options =
        single_options.map(|option| Fit::greatest(arguments.iter().map(|word| fit_of_option(&option, word))));
    of_options.fold(fit_of_operands(&operands, arguments), Fit::min)
}

fn fit_of_operands(wanted: &[&str], arguments: &[Word]) -> Fit {
    let [first, later @ ..] = wanted else { return Fit::Yes };
    let mut at_most = Fit::Yes;
    let mut may_be_a_value = false;
    for (index, word) in arguments.iter().enumerate() {
        if word.is_dynamic && first.starts_with(&word.value) {
            return Fit::Maybe;
        }
        // As in `cargo +nightly`.
        let is_option = word.value.starts_with(['-', '+']);
        if word.value == *first {
            return fit_of_operands(later, &arguments[index + 1..]).min(at_most);
        } else if !is_option && !may_be_a_value {
            break;
        } else if !is_option {
            // It is either the value of the option before it, or another operand than the one that is wanted.
            at_most = Fit::Maybe;
        }
        may_be_a_value = word.value.starts_with('-') && !word.value.contains('=');
    }
    Fit::No
}

fn fit_of_option(wanted: &str, word: &Word) -> Fit {
    let names = SAME_OPTIONS.into_iter().find(|names| among(names, wanted)).unwrap_or(wanted);
    let given = word.value.split('=').next().unwrap_or_default();
    let is_like = |name: &str| match (name.strip_prefix("--"), given.strip_prefix("--")) {
        // Many programs take the start of a long option, and a longer one is often a kind of it.
        (Some(long), Some(given)) => !given.is_empty() && (long.starts_with(given) || given.starts_with(long)),
        (None, None) => given.starts_with('-') && given[1..].contains(&name[1..]),
        _ => false,
    };
    // git forces a refspec that starts with a plus, and deletes one that starts with a colon.
    let is_refspec = (among(names, "-f") && given.starts_with('+')) || (among(names, "-d") && given.starts_with(':'));
    let is_letter_given = !wanted.starts_with("--")
        && given.chars().skip(1).all(|letter| letter.is_ascii_alphabetic())
        && is_like(wanted);
    if word.value == wanted || given == wanted || is_letter_given {
        return Fit::Yes;
    }
    Fit::maybe_if(
        names.split(' ').any(is_like) || is_refspec || (word.is_dynamic && word.value.is_empty() && !word.is_glob()),
    )
}
