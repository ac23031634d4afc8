//! Which review a new one follows. Each that is answered leaves a link under its file and its title.

use std::collections::HashSet;
use std::path::Path;

use shared::dialog::review::{CHANGES_REQUESTED, Review, ReviewKind};

use super::folders::id_in;
use super::reader::Journal;
use super::record::{Record, Round, Trust};

impl Round {
    pub fn after(previous: &Record) -> Self {
        Self { number: previous.round.as_ref().map_or(1, |round| round.number) + 1, previous: previous.id.clone() }
    }
}

impl Record {
    pub fn review(&self) -> Option<&Review> {
        self.item.request()?.review()
    }

    /// Its file or its first picture, by the whole path where that is known; its commits; or its page.
    fn reviewed_thing(&self) -> Option<String> {
        let Review { git, name, images, page, .. } = self.review()?;
        if let Some(page) = page {
            let file = self.page_file.as_ref().map(|file| file.path.to_string_lossy());
            return Some(format!("page {}", file.as_deref().unwrap_or(page).trim_end_matches('/')));
        }
        if let Some(range) = git {
            return Some(format!("git {range}"));
        }
        let name = Path::new(images.first().map_or(name, |first| &first.name).as_ref()?);
        let shown = self.shown_files.iter().map(|file| &*file.path).find(|path| path.file_name() == name.file_name());
        let path = shown.map_or(name.to_owned(), |path| path.canonicalize().unwrap_or(path.to_owned()));
        Some(format!("file {}", path.display()))
    }

    fn own_title(&self) -> Option<&str> {
        self.item.request()?.title.as_deref()
    }

    /// The names of its links. Neither two projects, nor callers with and without the token, share any.
    pub(super) fn round_keys(&self) -> Vec<String> {
        let Some(review) = self.review() else { return Vec::new() };
        let title = self.own_title().map(|title| format!("title {title}"));
        let mut names: Vec<String> = self.reviewed_thing().into_iter().chain(title).collect();
        if names.is_empty() {
            names.push(format!("session {}", self.origin.session.as_deref().unwrap_or_default()));
        }
        let (has_token, kind) = (self.trust == Trust::Token, review.kind());
        let project = self.project.as_deref().unwrap_or_default();
        names.iter().map(|name| format!("review\0{has_token}\0{kind:?}\0{project}\0{name}")).collect()
    }

    /// They have a link in common. Two documents may still have one title, and anything may have none.
    fn may_follow(&self, earlier: &Self) -> bool {
        match (self.reviewed_thing(), earlier.reviewed_thing()) {
            (Some(thing), Some(earlier_thing)) => {
                thing == earlier_thing || self.review().is_some_and(|review| review.kind() != ReviewKind::Markdown)
            }
            _ => {
                self.own_title().is_some()
                    || self.review().zip(earlier.review()).is_some_and(|(now, then)| are_alike(now, then))
            }
        }
    }
}

/// Patches have a file in common. Documents have their first line, or a quarter of the earlier one's lines.
fn are_alike(now: &Review, earlier: &Review) -> bool {
    let is_patch = now.patch.is_some();
    let counts = |line: &&str| if is_patch { line.starts_with("+++ ") } else { !line.trim().is_empty() };
    let [now, earlier] = [now, earlier].map(|review| {
        review.text().lines().filter(counts).filter_map(|line| line.split('\t').next()).collect::<Vec<_>>()
    });
    let known: HashSet<&&str> = now.iter().collect();
    let shared = earlier.iter().filter(|line| known.contains(line)).count();
    shared > 0 && (is_patch || now.first() == earlier.first() || 4 * shared >= earlier.len())
}

impl Journal {
    /// The last answered review of the same thing, if that asked for changes.
    pub fn round_before(&self, record: &Record) -> Option<Record> {
        let linked = record.round_keys().into_iter().filter_map(|key| self.done(&id_in(&self.folders.key_file(&key))?));
        let last = linked
            .filter(|earlier| record.may_follow(earlier))
            .max_by_key(|earlier| earlier.end.as_ref().map(|end| end.at))?;
        last.answer().is_some_and(|answer| answer.action == CHANGES_REQUESTED).then_some(last)
    }
}
