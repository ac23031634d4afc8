//! What stands above a file's lines.

use super::line::LineCounts;
use crate::patch::Change;
use crate::prepare::markup::{Writer, escape};
use crate::widget::FileAction;
use crate::words::Words;

const WARNING_ICON: &str =
    "<svg class=icon viewBox='0 0 24 24' aria-hidden=true><path d='M12 3 2 20.5h20zM12 10v4.5M12 17.4v.1'/></svg>";

#[derive(Default)]
pub(super) struct Header {
    pub(super) badge: Badge,
    pub(super) old_path: Option<String>,
    pub(super) path: String,
    pub(super) facts: Vec<String>,
    pub(super) counts: LineCounts,
    /// HTML that goes below it.
    pub(super) notices: String,
}

/// What happens to a file, in a word and a colour.
#[derive(Clone, Copy, Default)]
pub(super) struct Badge {
    tone: &'static str,
    text: &'static str,
}

impl Badge {
    pub(super) fn of_action(action: FileAction, words: &Words) -> Self {
        match action {
            FileAction::Read => Self { tone: "muted", text: words.file_read },
            FileAction::Edit => Self { tone: "info", text: words.file_edit },
            FileAction::Create => Self { tone: "success", text: words.file_create },
            FileAction::Overwrite => Self { tone: "warning", text: words.file_overwrite },
            FileAction::Delete => Self { tone: "error", text: words.file_delete },
        }
    }

    pub(super) fn of_change(change: Change, words: &Words) -> Self {
        match change {
            Change::Edit => Self::of_action(FileAction::Edit, words),
            Change::Create => Self::of_action(FileAction::Create, words),
            Change::Delete => Self::of_action(FileAction::Delete, words),
            Change::Rename => Self { tone: "warning", text: words.file_rename },
            Change::Copy => Self { tone: "success", text: words.file_copy },
        }
    }
}

impl Header {
    /// With the controls at its two ends.
    pub(super) fn to_html(&self, [before, after]: [&str; 2], writer: Writer) -> String {
        let Self { badge: Badge { tone, text: action }, notices, .. } = self;
        let old_crumbs = match &self.old_path {
            Some(old_path) => format!("{}<span class=arrow>→</span>", breadcrumbs(old_path, writer)),
            None => String::new(),
        };
        let crumbs = breadcrumbs(&self.path, writer);
        let facts: String = self.facts.iter().map(|fact| format!("<span>{}</span>", escape(fact))).collect();
        let counts = self.counts.to_html();
        format!(
            "<div class=header>{before}<span class=badge data-tone={tone}>{action}</span>{old_crumbs}{crumbs}\
             <span class=size>{facts}{counts}</span>{after}</div>{notices}"
        )
    }
}

fn breadcrumbs(path: &str, writer: Writer) -> String {
    const SEPARATORS: [char; 2] = ['/', '\\'];
    let name_start = path.trim_end_matches(SEPARATORS).rfind(SEPARATORS).map_or(0, |separator| separator + 1);
    let (folders, name) = path.split_at(name_start);
    let folders: String =
        folders.split_inclusive(SEPARATORS).map(|folder| format!("<span>{}</span>", writer.text(folder))).collect();
    format!("<p class=crumbs>{folders}<span class=name>{}</span></p>", writer.text(name))
}

pub(super) fn notice(text: &str) -> String {
    format!("<p class=notice data-tone=muted>{text}</p>")
}

pub(super) fn warning_of_path(label: &str, path: &str, writer: Writer) -> String {
    format!("<div class=notice data-tone=warning>{WARNING_ICON}<span>{label}</span>{}</div>", breadcrumbs(path, writer))
}
