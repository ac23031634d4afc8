//! A tool call in the person's words: its title, its reason, and those of its arguments that we know.

use serde_json::{Map, Value};

use super::{Permission, Preview, Subject};
use crate::dialog::approval;
use crate::node::{Pair, Pairs};
use crate::reveal::one_line;
use crate::rule::tool_name;
use crate::widget::{FileAction, Widget};
use crate::words::{Words, clock, fill};

const GIST_CHARACTERS: usize = 70;
/// The keys in which agents' own tools take the model's reason.
const REASON_KEYS: [&str; 4] = ["description", "instruction", "justification", "prompt"];

impl Permission {
    /// It tells this call from the next.
    pub(super) fn title(&self, preview: &Preview, words: &Words) -> String {
        let tool = tool_name(&self.tool);
        let gist = match (&preview.subject, &preview.gist) {
            (Subject::Plan(_), _) => return words.title_plan.to_owned(),
            (_, None) => return fill(words.title_permission, tool),
            (_, Some(gist)) => gist,
        };
        let phrase = match &preview.subject {
            Subject::Shell(_) => words.title_run,
            Subject::Fetch(_) => words.title_fetch,
            Subject::Other | Subject::Plan(_) => words.title_use,
            Subject::Files(files) => {
                let action = files
                    .first()
                    .map(|first| first.action)
                    .filter(|first| files.iter().all(|file| file.action == *first));
                match action {
                    Some(FileAction::Read) if tool == "Read" => words.title_read,
                    Some(FileAction::Read) => words.title_search,
                    Some(FileAction::Create) => words.title_create,
                    Some(FileAction::Overwrite) => words.title_overwrite,
                    Some(FileAction::Delete) => words.title_delete,
                    Some(FileAction::Edit) | None => words.title_edit,
                }
            }
        };
        fill(phrase, one_line(gist, GIST_CHARACTERS))
    }

    /// The caller's, or else the model's own.
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref().or_else(|| self.input.get(self.reason_key()?)?.as_str())
    }

    /// The arguments of a tool that we do not know may mean anything, whatever their names.
    fn reason_key(&self) -> Option<&'static str> {
        let is_known = self.preview.as_ref().is_some_and(|preview| preview.subject != Subject::Other);
        let has_text = |key: &&str| self.input.get(*key).is_some_and(Value::is_string);
        REASON_KEYS.into_iter().find(has_text).filter(|_| is_known && self.reason.is_none())
    }

    /// The arguments that the preview's subject does not show, and where the call comes from.
    pub(super) fn particulars(&self, preview: &Preview, words: &Words) -> Vec<Widget> {
        let (mut known, mut unknown) = (Vec::new(), Map::new());
        let mut add = |key: &str, value: String| known.push(Pair { key: key.to_owned(), value });
        if let Some(cwd) = self.cwd.as_ref().filter(|_| !preview.is_at_project_top) {
            add(words.folder, cwd.clone());
        }
        let is_shown = |key: &String| preview.shown.contains(key) || self.reason_key() == Some(key);
        for (key, value) in self.input.iter().filter(|(key, _)| !is_shown(key)) {
            match argument(key, value, &preview.subject, words) {
                Argument::Said(label, text) => add(label, text),
                Argument::Usual => {}
                Argument::Unknown => _ = unknown.insert(key.clone(), value.clone()),
            }
        }
        if let Some(subagent) = &self.subagent {
            add(words.subagent, subagent.id.clone().unwrap_or_else(|| "–".to_owned()));
        }
        let known = (!known.is_empty()).then_some(Widget::Pairs(Pairs { items: known }));
        approval::evidence(&unknown.into()).into_iter().chain(known).collect()
    }
}

enum Argument<'words> {
    Said(&'words str, String),
    /// It asks for what happens without it, or a warning tells of it.
    Usual,
    Unknown,
}

fn argument<'words>(key: &str, value: &Value, subject: &Subject, words: &'words Words) -> Argument<'words> {
    let said_if =
        |is_on: bool, label, text: &str| if is_on { Argument::Said(label, text.to_owned()) } else { Argument::Usual };
    match (subject, key, value) {
        (Subject::Shell(_), "dangerouslyDisableSandbox", Value::Bool(_)) => Argument::Usual,
        (Subject::Shell(_), "run_in_background" | "is_background", Value::Bool(is_on)) => {
            said_if(*is_on, words.runs, words.in_background)
        }
        (Subject::Shell(_), "dir_path" | "working_directory" | "directory" | "workdir", Value::String(folder)) => {
            said_if(!matches!(folder.as_str(), "" | "."), words.starts_in, folder)
        }
        (Subject::Shell(_), "timeout", Value::Number(millis)) => match millis.as_u64() {
            Some(millis) => Argument::Said(words.time_limit, clock(millis.div_ceil(1000))),
            None => Argument::Unknown,
        },
        (Subject::Files(_), "replace_all" | "allow_multiple", Value::Bool(is_on)) => {
            said_if(*is_on, words.replaces, words.every_match)
        }
        (Subject::Files(_), "pattern", Value::String(pattern)) => Argument::Said(words.looks_for, pattern.clone()),
        (Subject::Files(_), "offset", Value::Number(line)) => Argument::Said(words.from_line, line.to_string()),
        (Subject::Files(_), "limit", Value::Number(count)) => Argument::Said(words.line_count, count.to_string()),
        _ => Argument::Unknown,
    }
}
