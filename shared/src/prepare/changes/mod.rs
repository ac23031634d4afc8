//! Changed files as HTML, for a `diff` node, a review and a permission prompt alike: a panel for each file.

mod blocks;
mod context;
mod files;
mod generated;
mod header;
mod line;
mod lookup;
mod panels;
mod review;
mod rounds;
mod rows;

use self::files::{add_patched_file, add_stretches};
use self::header::{Badge, Header, notice, warning_of_path};
use self::panels::{Panels, Role};
use super::diff::{self, Texts};
use super::markup::{Reveal, Writer};
use super::parts::Parts;
use super::sources::ReviewSources;
use super::verbatim;
use crate::node::{Diff, DiffView};
use crate::patch::{self, Change, Patch};
use crate::widget::{FileChange, Rendered};
use crate::words::{Words, fill};

/// What a tool call would do to a file.
pub(super) fn render_file_change(file: &FileChange, words: &'static Words, parts: &mut Parts) -> Rendered {
    let writer = Writer { words, reveal: Reveal::Everything };
    let mut rendered = Rendered::default();
    let mut notices = String::new();
    for (label, path) in [(words.leads_to, &file.leads_to), (words.moves_to, &file.moves_to)] {
        if let Some(path) = path {
            notices += &warning_of_path(label, path, writer);
            rendered.hides_something |= writer.marks(path);
        }
    }
    if let Some(caveat) = file.caveat {
        notices += &notice(caveat.in_words(words));
    }
    let header = Header {
        badge: Badge::of_action(file.action, words),
        path: file.path.clone(),
        facts: file.bytes.iter().map(|bytes| fill(words.bytes, bytes)).collect(),
        notices,
        ..Header::default()
    };
    let mut panels = Panels::new(writer, None);
    panels.add_file(header, None, Role::Shown);
    add_stretches(&mut panels, &file.lines);
    panels.render(parts, &mut rendered);
    rendered
}

pub(super) fn render_diff(
    diff: &Diff,
    review: Option<ReviewSources>,
    words: &'static Words,
    parts: &mut Parts,
) -> Rendered {
    let writer = Writer { words, reveal: Reveal::Characters };
    let mut panels = Panels::new(writer, diff.language.clone());
    let mut rendered = Rendered { split: Some(diff.view == DiffView::Split), ..Rendered::default() };
    match diff.patch.as_deref().and_then(|text| patch::read(text).ok()) {
        Some(patch) => {
            if let Some(sources) = review {
                review::add(&mut panels, &patch, sources, &mut rendered);
            } else {
                for file in &patch.files {
                    add_patched_file(&mut panels, file, Role::Shown, &[]);
                }
                let files = if patch.files.len() > 1 { fill(words.files, patch.files.len()) } else { String::new() };
                rendered.html = format!("<p class=summary><span>{files}</span>{}</p>", panels.counts.to_html());
            }
            render_asides(&patch, writer, parts, &mut rendered);
        }
        None => {
            add_two_texts(&mut panels, diff, words);
            rendered.html += "<p class=summary></p>";
        }
    }
    panels.render(parts, &mut rendered);
    rendered
}

fn add_two_texts(panels: &mut Panels, diff: &Diff, words: &Words) {
    let old = diff.old.as_deref().unwrap_or_default();
    let new = diff.new.as_deref().unwrap_or_default();
    let header = Header {
        badge: Badge::of_change(Change::Edit, words),
        path: diff.path.clone().unwrap_or_default(),
        notices: if old == new { notice(words.no_changes) } else { String::new() },
        ..Header::default()
    };
    panels.add_file(header, None, Role::Shown);
    add_stretches(panels, &diff::lines(old, new, Texts::FilesInFull));
}

fn render_asides(patch: &Patch<'_>, writer: Writer, parts: &mut Parts, rendered: &mut Rendered) {
    let asides: String = patch.asides().flat_map(|line| [line, "\n"]).collect();
    if !asides.trim().is_empty() {
        rendered.html += "<pre class=preamble tabindex=0>";
        verbatim::render(asides.trim(), "", writer, parts, rendered);
        rendered.html += "</pre>";
        // It scrolls in a small box of its own.
        rendered.is_tall = false;
    }
}
