//! The plain warnings on a call. They are hints for the person: no verdict rests on them.

use std::collections::BTreeSet;

use shared::dialog::permission::Risk;

use crate::places::Places;
use crate::shell::command::{among, has_option, name, operands};
use crate::shell::inner::{self, Inner};
use crate::shell::programs::{SHELLS, is_interpreter};
use crate::shell::script::Script;
use crate::shell::word::Word;

/// How many paths one warning names.
const MAX_PATHS: usize = 3;
/// A command of this many words is not searched for what it wraps.
const MAX_WRAPPED_WORDS: usize = 64;

pub fn of_script(script: &Script, places: &Places<'_>) -> Vec<Risk> {
    let mut risks: BTreeSet<Risk> = script.commands().filter_map(of_command).collect();
    if runs_a_download(script) {
        risks.insert(Risk::DownloadRuns);
    } else if script.may_hide_commands() {
        risks.insert(Risk::NotUnderstood);
    }
    let mut outside = written_outside_project(script, places);
    outside.extend(written_through_home_variable(script));
    if let Some(risk) = one_warning_for(outside) {
        risks.insert(risk);
    }
    risks.into_iter().collect()
}

/// The warning for those of a file tool's paths that lead out of the project.
pub fn of_written_paths(paths: &[Option<String>], places: &Places<'_>) -> Option<Risk> {
    one_warning_for(paths.iter().flatten().filter_map(|path| outside_project(path, places)).collect())
}

pub(crate) fn of_command(words: &[Word]) -> Option<Risk> {
    let has = |options: &str| has_option(words, options);
    match name(words) {
        "sudo" | "doas" | "su" | "pkexec" | "runuser" => Some(Risk::Sudo),
        "rm" | "rmdir" | "unlink" | "shred" | "truncate" => Some(Risk::Deletes),
        "find" | "rsync" if has("-delete --delete") => Some(Risk::Deletes),
        "git" if has("push") => {
            let mut from_push = words.iter().skip_while(|word| word.value != "push");
            from_push.any(|word| forces_push(&word.value)).then_some(Risk::ForcedPush)
        }
        "git" if has("clean rm") || (has("reset") && has("--hard")) || (has("branch") && has("-D")) => {
            Some(Risk::Deletes)
        }
        _ => None,
    }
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
    for part in script.parts.iter().filter(|part| is_or_wraps(&part.words, runs_its_input)) {
        if script.parts[part.fed_by.clone()].iter().any(|feeder| is_or_wraps(&feeder.words, downloads)) {
            return true;
        }
    }
    // In `sh -c "curl … | sh"` the pipe is out of view, so the two together count.
    script.indirect_commands.iter().any(|words| downloads(words))
        && script.indirect_commands.iter().any(|words| words.len() == 1 && runs_its_input(words))
}

/// Whether a command, or what it wraps, is of this kind.
fn is_or_wraps(words: &[Word], is_of_kind: fn(&[Word]) -> bool) -> bool {
    if is_of_kind(words) {
        return true;
    }
    words.len() < MAX_WRAPPED_WORDS
        && inner::of(words).iter().any(|inner| match inner {
            Inner::Command(wrapped) => is_or_wraps(wrapped, is_of_kind),
            Inner::Script(_) | Inner::Unknown => false,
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

fn written_outside_project(script: &Script, places: &Places<'_>) -> BTreeSet<String> {
    let mut paths: Vec<&str> = script.writes().filter_map(|redirect| redirect.path.as_deref()).collect();
    paths.extend(script.commands().flat_map(files_written));
    // A relative path may lie in any folder that the script goes to.
    if paths.iter().any(|path| !path.starts_with(['/', '~'])) {
        paths.extend(script.commands().filter(|words| name(words) == "cd").flat_map(operands));
    }
    paths.into_iter().filter_map(|path| outside_project(path, places)).collect()
}

/// These have no path until the script runs, so they are named as they were written.
fn written_through_home_variable(script: &Script) -> Vec<String> {
    let mut written = Vec::new();
    for word in script.commands().filter(|words| changes_operands(words)).flatten() {
        if ["$HOME", "\"$HOME", "${HOME}"].iter().any(|home| word.raw.starts_with(home)) {
            written.push(word.raw.clone());
        }
    }
    for redirect in script.writes() {
        if redirect.text.contains("$HOME") {
            written.push(redirect.text.clone());
        }
    }
    written
}

/// Where a path leads, if there is a project and that is outside it.
fn outside_project(path: &str, places: &Places<'_>) -> Option<String> {
    let real = places.target(path)?.real;
    let is_outside = places.project().is_some() && places.within_project(&real).is_none();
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

fn changes_operands(words: &[Word]) -> bool {
    among("rm rmdir unlink shred truncate tee touch mkdir mv chmod chown", name(words))
}

fn files_written(words: &[Word]) -> Vec<&str> {
    if changes_operands(words) {
        return operands(words).collect();
    }
    match name(words) {
        "cp" | "ln" | "install" | "rsync" => operands(words).rev().take(1).collect(),
        "sed" if words.iter().any(|word| word.value.starts_with("-i")) => operands(words).skip(1).collect(),
        "dd" => operands(words).filter_map(|operand| operand.strip_prefix("of=")).collect(),
        "curl" | "wget" => words
            .windows(2)
            .filter(|pair| among("-o -O --output", &pair[0].value))
            .map(|pair| pair[1].value.as_str())
            .collect(),
        _ => Vec::new(),
    }
}
