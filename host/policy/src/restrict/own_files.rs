//! Whether a call writes to agent-interact's own files. An agent that could do so unasked could allow itself anything.

use std::path::Path;

use crate::call::ToolCall;
use crate::path_pattern::may_find;
use crate::places::Places;
use crate::shell::command::{name, operands};
use crate::shell::files::Certainty;
use crate::spelling::{may_lie_in, plain_program};
use crate::touched::{Touched, Unknown};

pub fn writes_own_files(call: &ToolCall<'_>, touched: &[Touched], places: &Places<'_>) -> bool {
    let names_our_folder = |text: &str| {
        places.protected().filter_map(folder_name).any(|folder| text.to_lowercase().contains(&folder.to_lowercase()))
    };
    let may_be_meant = call.text("command").is_some_and(names_our_folder);
    let is_ours = |file: &Touched| {
        let holds = |name: &Path| file.search.is_some() && places.protected().any(|path| may_lie_in(path, name));
        file.names().any(|name| places.protected().any(|path| may_lie_in(name, path)) || holds(name))
            || (may_be_meant && may_be_ours(file, places))
    };
    let mut commands = call.script().into_iter().flat_map(|script| script.commands());
    touched.iter().filter(|file| file.access.writes()).any(is_ours)
        || commands.any(|command| {
            let asked: Vec<&str> = operands(&command.words).collect();
            plain_program(name(&command.words)) == "agent-interact"
                && (asked.contains(&"uninstall") || asked.windows(2).any(|pair| pair == ["rules", "remove"]))
        })
}

/// Whether it writes a file whose name is not known, and could be one of them.
pub fn may_write_unseen(touched: &[Touched], places: &Places<'_>) -> bool {
    let is_written = |file: &&Touched| file.access.writes() && file.certainty == Certainty::Certain;
    touched
        .iter()
        .filter(is_written)
        .any(|file| matches!(file.unknown, Some(Unknown::Anything { .. })) && may_be_ours(file, places))
}

fn may_be_ours(file: &Touched, places: &Places<'_>) -> bool {
    let (Some(Unknown::Glob(end)) | Some(Unknown::Anything { end })) = &file.unknown else { return false };
    let last = end.trim_end_matches('/').rsplit('/').next().unwrap_or(end);
    let mut names = places
        .protected()
        .flat_map(|path| [path.file_name().and_then(|name| name.to_str()), folder_name(path)])
        .flatten();
    (file.certainty >= Certainty::Likely || last != "*")
        && names.any(|name| may_find(last, name, true) || end.to_lowercase().contains(&name.to_lowercase()))
}

fn folder_name(path: &Path) -> Option<&str> {
    path.parent()?.file_name()?.to_str()
}
