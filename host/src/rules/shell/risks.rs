//! The plain warnings on a command. They are hints for the person: no verdict rests on them.

use std::collections::BTreeSet;

use shared::dialog::permission::Risk;

use super::programs::{INTERPRETERS, Inner, SHELLS, among, family, has_option, inner, name, operands};
use super::{Clarity, Script, Word};
use crate::rules::Places;

const PATHS_NAMED: usize = 3;

pub fn of(script: &Script, places: &Places<'_>) -> Vec<Risk> {
    let mut risks: BTreeSet<Risk> = script.commands().filter_map(of_command).collect();
    let fed_a_download =
        |part: &super::Part| script.parts[part.fed_by.clone()].iter().any(|feeder| runs(&feeder.words, &downloads));
    // In `sh -c "curl … | sh"` the pipe is out of view, so the two together count.
    let together = script.reached.iter().any(|words| downloads(words))
        && script.reached.iter().any(|words| words.len() == 1 && runs_input(words));
    if together || script.parts.iter().any(|part| runs(&part.words, &runs_input) && fed_a_download(part)) {
        risks.insert(Risk::DownloadRuns);
    } else if script.clarity >= Clarity::Opaque || script.runs_unknown {
        risks.insert(Risk::NotUnderstood);
    }

    let redirected =
        script.redirects.iter().filter(|redirect| redirect.writes).filter_map(|redirect| redirect.path.as_deref());
    let written: Vec<&str> = redirected.chain(script.commands().flat_map(files_written)).collect();
    let mut outside: BTreeSet<String> = written.iter().filter_map(|path| outside_project(path, places)).collect();
    if written.iter().any(|path| !path.starts_with(['/', '~'])) {
        let folders = script.commands().filter(|words| name(words) == "cd").flat_map(operands);
        outside.extend(folders.filter_map(|folder| outside_project(folder, places)));
    }
    let homed = |word: &&Word| ["$HOME", "\"$HOME", "${HOME}"].iter().any(|home| word.raw.starts_with(home));
    outside.extend(
        script.commands().filter(|words| changes_operands(words)).flatten().filter(homed).map(|word| word.raw.clone()),
    );
    outside.extend(
        script
            .redirects
            .iter()
            .filter(|redirect| redirect.writes && redirect.text.contains("$HOME"))
            .map(|redirect| redirect.text.clone()),
    );
    risks.extend(writes_outside(outside));
    risks.into_iter().collect()
}

/// One warning for all these places.
pub fn writes_outside(places: BTreeSet<String>) -> Option<Risk> {
    let more = if places.len() > PATHS_NAMED { ", …" } else { "" };
    let named: Vec<String> = places.into_iter().take(PATHS_NAMED).collect();
    (!named.is_empty()).then(|| Risk::WritesOutside(named.join(", ") + more))
}

/// Where a path leads, if that is outside the project.
pub fn outside_project(path: &str, places: &Places<'_>) -> Option<String> {
    let target =
        places.target(path).filter(|target| places.project().is_some() && target.real.as_os_str() != "/dev/null")?;
    places.within_project(&target.real).is_none().then(|| target.real.display().to_string())
}

pub fn of_command(words: &[Word]) -> Option<Risk> {
    let has = |options: &str| has_option(words, options);
    let forces = |word: &Word| {
        let word = word.value.as_str();
        word.starts_with("--force")
            || word.starts_with('+')
            || word.starts_with(':')
            || among("--mirror --delete -d", word)
            || (word.starts_with('-') && !word.starts_with("--") && word.contains('f'))
    };
    match name(words) {
        "sudo" | "doas" | "su" | "pkexec" | "runuser" => Some(Risk::Sudo),
        "rm" | "rmdir" | "unlink" | "shred" | "truncate" => Some(Risk::Deletes),
        "find" | "rsync" if has("-delete --delete") => Some(Risk::Deletes),
        "git" if has("push") => {
            words.iter().skip_while(|word| word.value != "push").any(forces).then_some(Risk::ForcedPush)
        }
        "git" if has("clean rm") || (has("reset") && has("--hard")) || (has("branch") && has("-D")) => {
            Some(Risk::Deletes)
        }
        _ => None,
    }
}

/// Whether a command, or what it wraps, is of this kind.
fn runs(words: &[Word], kind: &dyn Fn(&[Word]) -> bool) -> bool {
    kind(words)
        || inner(words)
            .iter()
            .any(|inner| matches!(inner, Inner::Command(wrapped) if words.len() < 64 && runs(wrapped, kind)))
}

fn downloads(words: &[Word]) -> bool {
    among("curl wget fetch aria2c http nc", name(words))
}

fn runs_input(words: &[Word]) -> bool {
    let program = name(words);
    let has_own_code = among(INTERPRETERS, family(program)) && operands(words).next().is_some();
    (among(SHELLS, program) || among(INTERPRETERS, family(program)) || among("eval source .", program)) && !has_own_code
}

fn changes_operands(words: &[Word]) -> bool {
    among("rm rmdir unlink shred truncate tee touch mkdir mv chmod chown", name(words))
}

fn files_written(words: &[Word]) -> Vec<&str> {
    match name(words) {
        _ if changes_operands(words) => operands(words).collect(),
        "cp" | "ln" | "install" | "rsync" => operands(words).next_back().into_iter().collect(),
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
