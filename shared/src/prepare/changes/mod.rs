//! Changed files as HTML, for a `diff` node, a review and a permission prompt alike: a panel for each file.

mod blocks;
mod context;
mod generated;
mod header;
mod line;
mod lookup;
mod panels;
mod review;
mod rounds;
mod rows;

use self::header::{Badge, Header, notice, warning_of_path};
use self::line::LineKind;
use self::panels::{Panels, Role};
use super::diff::{self, Texts};
use super::markup::{Reveal, Writer};
use super::parts::Parts;
use super::{ReviewSources, verbatim};
use crate::node::{Diff, DiffView};
use crate::patch::{self, Change, File, Patch, Sides};
use crate::widget::{ChangedLines, FileCaveat, FileChange, Rendered};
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
        notices += &notice(match caveat {
            FileCaveat::NotRead => words.not_read,
            FileCaveat::TextNotFound => words.text_not_found,
            FileCaveat::TextNotUnique => words.text_not_unique,
        });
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

/// As one hunk, with a gap between two of them.
fn add_stretches(panels: &mut Panels, stretches: &[ChangedLines]) {
    panels.add_hunk("", None);
    for (index, ChangedLines { caption, starts, text: lines }) in stretches.iter().enumerate() {
        panels.add_lines(*starts, |text| {
            if index > 0 || !caption.is_empty() {
                diff::push_line(text, LineKind::GAP_SIGN, caption, false);
            }
            text.push_str(lines);
        });
    }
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

/// Gives its header, with the counts.
fn add_patched_file<'panels>(
    panels: &'panels mut Panels,
    file: &File<'_>,
    role: Role,
    facts: &[&str],
) -> &'panels Header {
    let words = panels.writer.words;
    let mode = file.mode.as_deref().map(|mode| if mode == "120000" { words.symbolic_link } else { mode });
    let facts = facts.iter().copied().chain(mode).chain(is_crlf(file).then_some("CRLF"));
    let header = Header {
        badge: Badge::of_change(file.change, words),
        old_path: matches!(file.change, Change::Rename | Change::Copy).then(|| file.old_path.clone()),
        path: file.path().to_owned(),
        facts: facts.map(str::to_owned).collect(),
        ..Header::default()
    };
    let remark = match file.binary {
        _ if file.is_submodule => Some(words.submodule),
        Some(_) => Some(words.binary_file),
        // In a review, a file with no lines gets one, so that the person can comment on it.
        None => role.number().map(|_| words.no_lines),
    };
    panels.add_file(header, remark.filter(|_| file.hunks.is_empty()), role);
    add_hunks(panels, file);
    &panels.files[panels.files.len() - 1].header
}

fn add_hunks(panels: &mut Panels, file: &File<'_>) {
    let is_crlf = is_crlf(file);
    let is_whole_file = file.hunks.len() == 1 && matches!(file.change, Change::Create | Change::Delete);
    for hunk in &file.hunks {
        let numbers = hunk.first_numbers().filter(|_| !is_whole_file).map(|first| {
            let counts = hunk.counts();
            first..Sides { old: first.old + counts.old, new: first.new + counts.new }
        });
        panels.add_hunk(if is_whole_file { "" } else { hunk.heading }, numbers);
        panels.add_lines(hunk.first_numbers(), |text| {
            for line in hunk.lines.iter() {
                let mut letters = line.chars();
                diff::push_line(text, letters.next().unwrap_or(' '), letters.as_str(), is_crlf);
            }
        });
    }
}

fn is_crlf(file: &File<'_>) -> bool {
    // A line that starts with a backslash says that the one before it has no line end.
    let is_remark = |line: &str| line.starts_with('\\');
    let with_next = file.hunks.iter().flat_map(|hunk| hunk.lines.iter().zip(hunk.lines.iter().skip(1).chain([""])));
    let ended = with_next.filter(|(line, next)| !line.is_empty() && !is_remark(line) && !is_remark(next));
    diff::is_all_crlf(ended.map(|(line, _)| line))
}
