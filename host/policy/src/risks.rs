//! The plain warnings on a call. They are hints for the person: no verdict rests on them.

use std::collections::BTreeSet;

use shared::dialog::permission::Risk;

use crate::places::{Places, Target};
use crate::shell::command::{among, has_option, name, operands};
use crate::shell::files::Certainty;
use crate::shell::git::Git;
use crate::shell::inner::{self, Inner};
use crate::shell::options::Arguments;
use crate::shell::programs::{SHELLS, is_interpreter};
use crate::shell::script::Script;
use crate::shell::word::Word;
use crate::touched::Touched;

/// How many paths one warning names.
const MAX_PATHS: usize = 3;
/// A command of this many words is not searched for what it wraps.
const MAX_WRAPPED_WORDS: usize = 64;

pub fn of_script(script: &Script, places: &Places<'_>) -> Vec<Risk> {
    let mut risks: BTreeSet<Risk> = script
        .commands()
        .filter(|command| command.is_certain)
        .filter_map(|command| of_command(&command.words))
        .collect();
    if runs_a_download(script) {
        risks.insert(Risk::DownloadRuns);
    } else if script.may_hide_commands() {
        risks.insert(Risk::NotUnderstood);
    }
    let touched = Touched::by_script(script, places);
    let written = touched.iter().filter(|file| file.access.writes() && file.certainty == Certainty::Certain);
    let targets = written.flat_map(|file| &file.targets);
    risks.extend(one_warning_for(targets.filter_map(|target| outside_project(target, places)).collect()));
    risks.into_iter().collect()
}

/// The warning for those of a file tool's paths that lead out of the project.
pub fn of_written_paths(paths: &[Option<String>], places: &Places<'_>) -> Option<Risk> {
    one_warning_for(paths.iter().flatten().filter_map(|path| outside_project(&places.target(path)?, places)).collect())
}

pub(crate) fn of_command(words: &[Word]) -> Option<Risk> {
    let has = |options: &str| has_option(words, options);
    match name(words) {
        "sudo" | "doas" | "su" | "pkexec" | "runuser" => Some(Risk::Sudo),
        "rm" | "rmdir" | "unlink" | "shred" | "truncate" => Some(Risk::Deletes),
        "find" | "rsync" if has("-delete --delete") => Some(Risk::Deletes),
        _ => of_git(&Git::of(words)?),
    }
}

fn of_git(git: &Git<'_>) -> Option<Risk> {
    let arguments = Arguments::read(git.words.get(2..)?, "-m -b");
    let starts_with = |names: &str| arguments.operands.first().is_some_and(|first| among(names, &first.value));
    // git takes the start of a long option for all of it.
    let has_long = |names: &str| {
        arguments
            .options
            .iter()
            .any(|option| option.name.len() > 2 && names.split(' ').any(|name| name.starts_with(&option.name)))
    };
    let deletes = match git.subcommand() {
        "push" => return git.words.iter().any(|word| forces_push(&word.value)).then_some(Risk::ForcedPush),
        "clean" | "rm" => true,
        "reset" => has_long("--hard"),
        "branch" | "tag" => arguments.has("-d -D -f -M -C") || has_long("--delete --force"),
        "checkout" => starts_with(".") || has_option(&git.words, "--") || arguments.has("-f -B") || has_long("--force"),
        "switch" => arguments.has("-f -C") || has_long("--force --force-create --discard-changes"),
        "restore" => !arguments.has("--staged -S") || arguments.has("--worktree -W"),
        "stash" | "worktree" | "remote" | "reflog" => starts_with("drop clear remove rm prune expire delete"),
        _ => false,
    };
    deletes.then_some(Risk::Deletes)
}

/// Whether this argument lets `git push` overwrite or delete what is on the remote.
fn forces_push(argument: &str) -> bool {
    let is_short_options = argument.starts_with('-') && !argument.starts_with("--");
    argument.starts_with("--force")
        || argument.starts_with(['+', ':'])
        || among("--mirror --delete -d", argument)
        || (is_short_options && argument.contains('f'))
}

fn runs_a_download(script: &Script) -> bool {
    for part in script.parts.iter().filter(|part| is_or_wraps(&part.command.words, runs_its_input)) {
        if script.parts[part.fed_by.clone()].iter().any(|feeder| is_or_wraps(&feeder.command.words, downloads)) {
            return true;
        }
    }
    // In `sh -c "curl … | sh"` the pipe is out of view, so the two together count.
    script.indirect_commands.iter().any(|command| downloads(&command.words))
        && script.indirect_commands.iter().any(|command| command.words.len() == 1 && runs_its_input(&command.words))
}

/// Whether a command, or what it wraps, is of this kind.
fn is_or_wraps(words: &[Word], is_of_kind: fn(&[Word]) -> bool) -> bool {
    if is_of_kind(words) {
        return true;
    }
    words.len() < MAX_WRAPPED_WORDS
        && inner::of(words).iter().any(|inner| match inner {
            Inner::Command(wrapped) => is_or_wraps(wrapped, is_of_kind),
            Inner::Script(_) | Inner::PossibleCommand(_) | Inner::PossibleScript(_) | Inner::Unknown => false,
        })
}

fn downloads(words: &[Word]) -> bool {
    among("curl wget fetch aria2c http nc", name(words))
}

fn runs_its_input(words: &[Word]) -> bool {
    let program = name(words);
    if is_interpreter(program) {
        // With an operand, it has code of its own to run.
        return operands(words).next().is_none();
    }
    among(SHELLS, program) || among("eval source .", program)
}

/// Where a path leads, if there is a project and that is outside it.
fn outside_project(Target { real, .. }: &Target, places: &Places<'_>) -> Option<String> {
    let is_outside = places.project().is_some() && places.within_project(real).is_none();
    if is_outside && real.as_os_str() != "/dev/null" { Some(real.display().to_string()) } else { None }
}

fn one_warning_for(outside: BTreeSet<String>) -> Option<Risk> {
    if outside.is_empty() {
        return None;
    }
    let more = if outside.len() > MAX_PATHS { ", …" } else { "" };
    let named: Vec<String> = outside.into_iter().take(MAX_PATHS).collect();
    Some(Risk::WritesOutside(named.join(", ") + more))
}
