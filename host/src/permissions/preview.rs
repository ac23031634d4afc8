//! What the person is shown of a call, tool by tool.

use std::path::Path;

use policy::{Places, Policy, Target, ToolAction, ToolCall, apply_patch, risks};
use shared::dialog::permission::{Preview, Risk, Subject};
use shared::widget::{Address, Command, FileAction};
use url::{Position, Url};

use super::caller::Caller;
use super::file_change::{FilePreviewer, WrittenFile};

/// The keys that hold a file's new text, which the person may change.
const NEW_TEXT_KEYS: [&str; 4] = ["new_string", "content", "contents", "new_source"];
/// More than a title shows of a command that is not understood.
const GIST_CHARACTERS: usize = 100;
/// How many files a title names.
const NAMED_FILES: usize = 2;

/// The part of a preview that describes the call. What the rules say of it is left empty.
pub fn of(call: &ToolCall<'_>, policy: &Policy<'_>, caller: Caller) -> Preview {
    let files = FilePreviewer { places: policy.places(), reads_files: caller.reads_files };
    let mut preview = match &call.action {
        ToolAction::Shell { text, script } if !text.is_empty() => {
            // The parts are there to show which of them rules allow.
            let parts = Some(policy.coverage(call)).filter(|parts| parts.iter().any(|part| part.rule.is_some()));
            let command =
                Command { text: (*text).to_owned(), rendered: Default::default(), parts: parts.unwrap_or_default() };
            Preview {
                risks: risks::of_script(script, policy.places()),
                editable: Some("command".to_owned()),
                ..showing(Subject::Shell(command), &["command"])
            }
        }
        ToolAction::Other if let Some(text) = call.foreign_command().filter(|_| call.tool == "PowerShell") => {
            let command = Command { text: text.to_owned(), rendered: Default::default(), parts: Vec::new() };
            Preview { editable: Some("command".to_owned()), ..showing(Subject::Shell(command), &["command"]) }
        }
        ToolAction::Write(paths) => of_write(call, paths, &files),
        ToolAction::Read(Some(path)) => {
            showing(Subject::Files(vec![files.named(path, FileAction::Read)]), &path_keys(call, path))
        }
        ToolAction::Fetch(Some(url)) => of_fetch(call, url),
        ToolAction::Consult if call.tool == "ExitPlanMode" => match call.text("plan") {
            Some(plan) => showing(Subject::Plan(plan.to_owned()), &["plan"]),
            None => Preview::default(),
        },
        _ => Preview::default(),
    };
    preview.gist = gist(&preview.subject, call, policy);
    // Over HTTP, the prompt names no project.
    preview.is_at_project_top = caller.reads_files && policy.places().cwd() == policy.places().project();
    if call.leaves_sandbox() {
        preview.risks.push(Risk::Unsandboxed);
    }
    preview.allow_drops_feedback = !caller.takes_note;
    if !caller.takes_edits {
        preview.editable = None;
    }
    preview
}

fn gist(subject: &Subject, call: &ToolCall<'_>, policy: &Policy<'_>) -> Option<String> {
    match subject {
        Subject::Shell(command) => {
            policy::gist(policy, call).or_else(|| Some(command.text.trim().chars().take(GIST_CHARACTERS).collect()))
        }
        Subject::Files(files) => {
            let named: Vec<String> =
                files.iter().take(NAMED_FILES).map(|file| short_path(&file.path, policy.places())).collect();
            Some(named.join(", ") + if files.len() > NAMED_FILES { ", …" } else { "" })
        }
        Subject::Fetch(Address { host, after, .. }) => {
            Some(format!("{host}{}", after.split(['?', '#']).next()?.trim_end_matches('/')))
        }
        Subject::Other if call.tool == "Skill" => call.text("skill").map(|skill| format!("{skill} (Skill)")),
        Subject::Other => Some(match call.tool.strip_prefix("mcp__").and_then(|name| name.split_once("__")) {
            Some((server, tool)) => format!("{tool} ({server})"),
            None => call.tool.to_owned(),
        }),
        Subject::Plan(_) => None,
    }
}

/// From the project, or else from the home folder.
fn short_path(given: &str, places: &Places<'_>) -> String {
    let Some(Target { written, .. }) = places.target(given) else { return given.to_owned() };
    let from_home = || Some(Path::new("~").join(written.strip_prefix(places.home()?).ok()?));
    let from_project = places.within_project(&written).filter(|path| !path.as_os_str().is_empty());
    from_project.or_else(from_home).unwrap_or_else(|| written.clone()).display().to_string()
}

/// `keys` are those of the input that the subject shows, and that need not be listed after it.
fn showing(subject: Subject, keys: &[&str]) -> Preview {
    Preview { subject, shown: keys.iter().map(|key| (*key).to_owned()).collect(), ..Preview::default() }
}

/// The keys that hold this path. One that holds another is listed below the preview.
fn path_keys(call: &ToolCall<'_>, path: &str) -> Vec<&'static str> {
    policy::PATH_KEYS.into_iter().filter(|key| call.text(key) == Some(path)).collect()
}

fn of_write(call: &ToolCall<'_>, paths: &[Option<String>], files: &FilePreviewer<'_>) -> Preview {
    let mut preview = match paths {
        _ if call.tool == "apply_patch" => of_patch(call, files).unwrap_or_default(),
        [Some(path)] => of_one_file(call, path, files),
        _ => Preview::default(),
    };
    if let Subject::Files(changes) = &preview.subject {
        if changes.iter().any(|change| change.action == FileAction::Delete) {
            preview.risks.push(Risk::Deletes);
        }
        if let Some(risk) = risks::of_written_paths(paths, files.places) {
            preview.risks.push(risk);
        }
    }
    preview
}

/// None if the patch is not understood.
fn of_patch(call: &ToolCall<'_>, files: &FilePreviewer<'_>) -> Option<Preview> {
    let patch = apply_patch::find(call.input())?;
    let changes = patch.files()?.into_iter().map(|file| files.patched(file)).collect();
    Some(showing(Subject::Files(changes), &[patch.key]))
}

fn of_one_file(call: &ToolCall<'_>, path: &str, files: &FilePreviewer<'_>) -> Preview {
    let WrittenFile { change, keys } = files.written(call, path);
    let editable = keys.iter().find(|key| NEW_TEXT_KEYS.contains(key)).map(|key| (*key).to_owned());
    Preview { editable, ..showing(Subject::Files(vec![change]), &[path_keys(call, path), keys].concat()) }
}

fn of_fetch(call: &ToolCall<'_>, url: &Url) -> Preview {
    let address = Address {
        before: url[..Position::BeforeHost].to_owned(),
        host: url[Position::BeforeHost..Position::AfterHost].to_owned(),
        after: url[Position::AfterHost..].to_owned(),
    };
    // An address that had to be tidied is also listed as it came.
    let is_as_given =
        call.text("url").is_some_and(|given| given.trim_end_matches('/') == url.as_str().trim_end_matches('/'));
    let mut preview = showing(Subject::Fetch(address), if is_as_given { &["url"] } else { &[] });
    if !url.username().is_empty() || url.password().is_some() {
        preview.risks.push(Risk::DisguisedHost);
    }
    preview
}
