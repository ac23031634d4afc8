//! What the person is shown of a call, tool by tool.

use std::io::Read;
use std::path::Path;

use serde_json::Value;
use shared::dialog::permission::{Case, Risk, Subject};
use shared::node::{Address, Command, FileAction, FileCaveat, FileChange};
use shared::prepare::diff::{self, Texts};
use url::Position;

use super::apply_patch;
use crate::rules::shell::risks;
use crate::rules::{Deed, Judge};

/// A larger file is not read for its context.
const FILE_BYTES: u64 = 4 * 1024 * 1024;

/// What the one who asks can do.
#[derive(Clone, Copy)]
pub struct Caller {
    /// It runs as the user and beside the files. The host opens no path that it is sent.
    pub reads_files: bool,
    /// Its agent honours a changed input.
    pub takes_edits: bool,
}

/// What is at a path now.
enum Present {
    Nothing,
    Text(String),
    Unknown,
}

pub fn case(judge: &Judge<'_>, caller: Caller) -> Case {
    let call = judge.call;
    let mut case = Case::default();
    let mut show = |key: &str| case.shown.push(key.to_owned());
    let (mut editable, mut found_risks) = (None, Vec::new());
    let subject = match (&call.deed, call.tool) {
        (Deed::Shell { text, script }, _) if !text.is_empty() => {
            show("command");
            (editable, found_risks) = (Some("command"), risks::of(script, judge.places));
            Subject::Shell(Command { text: (*text).to_owned(), spans: Vec::new(), parts: judge.coverage(text, script) })
        }
        (Deed::Write(_), "apply_patch") => {
            let patch = apply_patch::text_of(call.input).and_then(|(key, text)| Some((key, apply_patch::parse(text)?)));
            patch.map_or(Subject::Other, |(key, files)| {
                show(key);
                Subject::Files(files.into_iter().map(|file| patched(judge, file, caller)).collect())
            })
        }
        (Deed::Write(paths), _) if matches!(paths[..], [Some(_)]) => {
            call.path_keys().for_each(&mut show);
            let (file, keys) = written(judge, paths[0].as_deref().unwrap_or_default(), caller);
            keys.iter().copied().for_each(&mut show);
            editable =
                keys.into_iter().find(|key| matches!(*key, "new_string" | "content" | "contents" | "new_source"));
            Subject::Files(vec![file])
        }
        (Deed::Read(Some(path)), _) => {
            call.path_keys().for_each(show);
            Subject::Files(vec![file(judge, path, FileAction::Read)])
        }
        (Deed::Fetch(Some(url)), _) => {
            // An address that had to be tidied is also listed as it came.
            call.text("url")
                .filter(|given| url.as_str().trim_end_matches('/') == given.trim_end_matches('/'))
                .into_iter()
                .for_each(|_| show("url"));
            found_risks.extend((!url.username().is_empty() || url.password().is_some()).then_some(Risk::DisguisedHost));
            let (before, host, after) = (
                &url[..Position::BeforeHost],
                &url[Position::BeforeHost..Position::AfterHost],
                &url[Position::AfterHost..],
            );
            Subject::Fetch(Address { before: before.to_owned(), host: host.to_owned(), after: after.to_owned() })
        }
        (Deed::Consult, "ExitPlanMode") => call.text("plan").map_or(Subject::Other, |plan| {
            show("plan");
            Subject::Plan(plan.to_owned())
        }),
        _ => Subject::Other,
    };
    if let (Deed::Write(paths), Subject::Files(files)) = (&call.deed, &subject) {
        found_risks.extend(files.iter().any(|file| file.action == FileAction::Delete).then_some(Risk::Deletes));
        found_risks.extend(risks::writes_outside(
            paths.iter().flatten().filter_map(|path| risks::outside_project(path, judge.places)).collect(),
        ));
    }
    found_risks.extend(call.leaves_sandbox().then_some(Risk::Unsandboxed));
    Case { subject, risks: found_risks, editable: editable.filter(|_| caller.takes_edits).map(str::to_owned), ..case }
}

fn file(judge: &Judge<'_>, path: &str, action: FileAction) -> FileChange {
    let target = judge.places.target(path);
    let shown = |path: &Path| path.to_string_lossy().into_owned();
    let elsewhere = target.as_ref().filter(|target| !judge.places.spellings(&target.written).contains(&target.real));
    FileChange {
        path: target.as_ref().map_or_else(|| path.to_owned(), |target| shown(&target.written)),
        action,
        leads_to: elsewhere.map(|target| shown(&target.real)),
        moves_to: None,
        bytes: None,
        caveat: None,
        lines: Vec::new(),
    }
}

fn present(judge: &Judge<'_>, path: &str, caller: Caller) -> Present {
    let Some(target) = judge.places.target(path).filter(|_| caller.reads_files) else { return Present::Unknown };
    let mut text = String::new();
    match target.real.metadata() {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Present::Nothing,
        // Opening a pipe or a device could wait for ever.
        Ok(file) if file.is_file() && file.len() <= FILE_BYTES => {
            let read =
                std::fs::File::open(&target.real).and_then(|file| file.take(FILE_BYTES).read_to_string(&mut text));
            if read.is_ok() && !text.contains('\0') { Present::Text(text) } else { Present::Unknown }
        }
        Ok(_) | Err(_) => Present::Unknown,
    }
}

impl Present {
    /// What it means to write a whole file here.
    fn when_written(&self) -> (FileAction, Option<FileCaveat>) {
        match self {
            Self::Nothing => (FileAction::Create, None),
            Self::Text(_) => (FileAction::Overwrite, None),
            Self::Unknown => (FileAction::Overwrite, Some(FileCaveat::NotRead)),
        }
    }
}

/// A change by `Write`, `Edit` and their kin, and the keys of the input that it shows.
fn written(judge: &Judge<'_>, path: &str, caller: Caller) -> (FileChange, Vec<&'static str>) {
    let call = judge.call;
    let before = present(judge, path, caller);
    let first_text = |keys: &[&'static str]| keys.iter().find_map(|key| Some((*key, call.text(key)?)));
    let mut change = file(judge, path, if call.tool == "Delete" { FileAction::Delete } else { FileAction::Edit });
    let keys = match (call.tool, first_text(&["content", "contents"])) {
        ("Write", Some((key, content))) => {
            (change.action, change.caveat) = before.when_written();
            change.bytes = Some(content.len() as u64);
            change.lines = diff::lines(if let Present::Text(old) = &before { old } else { "" }, content, Texts::Files);
            vec![key]
        }
        ("NotebookEdit", _) => first_text(&["new_source"]).map_or_else(Vec::new, |(key, source)| {
            change.lines = diff::lines("", source, Texts::Excerpts);
            vec![key]
        }),
        ("MultiEdit", _) => {
            let edits = call.input.get("edits").and_then(Value::as_array).and_then(|edits| {
                edits.iter().map(|edit| Replacement::new(edit.as_object()?)).collect::<Option<Vec<_>>>()
            });
            edits.map_or_else(Vec::new, |edits| {
                replace(&mut change, &before, &edits);
                vec!["edits"]
            })
        }
        _ => Replacement::new(call.input).map_or_else(Vec::new, |edit| {
            replace(&mut change, &before, &[edit]);
            vec!["old_string", "new_string"]
        }),
    };
    (change, keys)
}

struct Replacement<'input> {
    old: &'input str,
    new: &'input str,
    everywhere: bool,
}

impl<'input> Replacement<'input> {
    fn new(input: &'input serde_json::Map<String, Value>) -> Option<Self> {
        let everywhere =
            ["replace_all", "allow_multiple"].iter().any(|key| input.get(*key) == Some(&Value::Bool(true)));
        Some(Self { old: input.get("old_string")?.as_str()?, new: input.get("new_string")?.as_str()?, everywhere })
    }
}

/// Shows replacements in the file's real context, or where that cannot be done, on their own.
fn replace(change: &mut FileChange, before: &Present, edits: &[Replacement<'_>]) {
    let old = match before {
        Present::Text(text) => Ok(text.as_str()),
        Present::Nothing => Ok(""),
        Present::Unknown => Err(FileCaveat::NotRead),
    };
    let applied = old.and_then(|old| {
        edits.iter().try_fold(old.to_owned(), |text, edit| {
            // Agents write line feeds, and their tools fit those to a CRLF file.
            let fitted = |part: &str| {
                if text.contains("\r\n") && !part.contains('\r') { part.replace('\n', "\r\n") } else { part.to_owned() }
            };
            let (from, to) = (fitted(edit.old), fitted(edit.new));
            match text.matches(&from).count() {
                _ if from.is_empty() && text.is_empty() => Ok(to),
                count if from.is_empty() || count == 0 => Err(FileCaveat::TextNotFound),
                count if edit.everywhere && count.saturating_mul(to.len()) > 4 * FILE_BYTES as usize => {
                    Err(FileCaveat::NotRead)
                }
                _ if edit.everywhere => Ok(text.replace(&from, &to)),
                count => {
                    change.caveat = change.caveat.or((count > 1).then_some(FileCaveat::TextNotUnique));
                    Ok(text.replacen(&from, &to, 1))
                }
            }
        })
    });
    match (old, applied) {
        (Ok(old), Ok(new)) => change.lines = diff::lines(old, &new, Texts::Files),
        (Err(caveat), _) | (_, Err(caveat)) => {
            change.caveat = Some(caveat);
            change.lines = edits
                .iter()
                .map(|edit| diff::lines(edit.old, edit.new, Texts::Excerpts))
                .collect::<Vec<_>>()
                .join(&diff::gap(""));
        }
    }
}

fn patched(judge: &Judge<'_>, patch: apply_patch::FilePatch, caller: Caller) -> FileChange {
    let mut change = file(judge, &patch.path, patch.action);
    change.moves_to = patch.moves_to.map(|path| file(judge, &path, patch.action).path);
    // "Add" replaces a file that is there.
    if patch.action == FileAction::Create {
        (change.action, change.caveat) = present(judge, &patch.path, caller).when_written();
    }
    for hunk in patch.hunks {
        change.lines.extend((!change.lines.is_empty() || !hunk.caption.is_empty()).then(|| diff::gap(&hunk.caption)));
        change.lines.extend(diff::lines(
            &hunk.old,
            &hunk.new,
            if patch.action == FileAction::Create { Texts::Files } else { Texts::Excerpts },
        ));
    }
    change
}
