//! Changed files as HTML, for a `diff` node, a review and a permission prompt alike: a panel for each file.

use std::ops::Range;

use super::context::Context;
use super::diff::{self, Texts};
use super::diff_html::{DiffHtml, LINE_HEIGHT, LineCounts};
use super::markup::{Reveal, escape};
use crate::node::{Diff, DiffView};
use crate::patch::{self, Change, File, Hunk, Patch};
use crate::widget::{FileAction, FileCaveat, FileChange, Rendered};
use crate::words::{Words, fill};

/// The heights of a hunk's caption, a file's header and the gap between files, as the stylesheet has them.
const CAPTION_HEIGHT: usize = 27;
const HEADER_HEIGHT: usize = 42;
const GAP_HEIGHT: usize = 12;
const WARNING_ICON: &str =
    "<svg class=icon viewBox='0 0 24 24' aria-hidden=true><path d='M12 3 2 20.5h20zM12 10v4.5M12 17.4v.1'/></svg>";

/// What stands above a file's lines.
#[derive(Default)]
struct Header<'file> {
    /// HTML.
    checkbox: String,
    badge: Badge,
    old_path: Option<&'file str>,
    path: &'file str,
    facts: Vec<String>,
    counts: LineCounts,
    /// HTML.
    panel_attributes: String,
}

/// What happens to a file, in a word and a colour.
#[derive(Default)]
struct Badge {
    tone: &'static str,
    text: &'static str,
}

impl Badge {
    fn of_action(action: FileAction, words: &Words) -> Self {
        match action {
            FileAction::Read => Self { tone: "muted", text: words.file_read },
            FileAction::Edit => Self { tone: "info", text: words.file_edit },
            FileAction::Create => Self { tone: "success", text: words.file_create },
            FileAction::Overwrite => Self { tone: "warning", text: words.file_overwrite },
            FileAction::Delete => Self { tone: "error", text: words.file_delete },
        }
    }

    fn of_change(change: Change, words: &Words) -> Self {
        match change {
            Change::Edit => Self::of_action(FileAction::Edit, words),
            Change::Create => Self::of_action(FileAction::Create, words),
            Change::Delete => Self::of_action(FileAction::Delete, words),
            Change::Rename => Self { tone: "warning", text: words.file_rename },
            Change::Copy => Self { tone: "success", text: words.file_copy },
        }
    }
}

/// What a tool call would do to a file.
pub(super) fn render_file_change(file: &FileChange, context: &mut Context) -> Rendered {
    let words = context.words;
    let mut html = DiffHtml::new(context, Reveal::Everything);
    let header = Header {
        badge: Badge::of_action(file.action, words),
        path: &file.path,
        facts: file.bytes.iter().map(|bytes| fill(words.bytes, bytes)).collect(),
        counts: LineCounts::of_lines(&file.lines),
        ..Header::default()
    };
    open_panel(&mut html, &header);
    for (label, path) in [(words.leads_to, &file.leads_to), (words.moves_to, &file.moves_to)] {
        if let Some(path) = path {
            let crumbs = breadcrumbs(&mut html, path);
            html.push(&format!("<div class=notice data-tone=warning>{WARNING_ICON}<span>{label}</span>{crumbs}</div>"));
        }
    }
    if let Some(caveat) = file.caveat {
        html.push(&notice(match caveat {
            FileCaveat::NotRead => words.not_read,
            FileCaveat::TextNotFound => words.text_not_found,
            FileCaveat::TextNotUnique => words.text_not_unique,
        }));
    }
    html.push_lines(&file.lines, &file.path);
    html.push("</div>");
    html.finish()
}

pub(super) fn render_diff(diff: &Diff, is_reviewed: bool, context: &mut Context) -> Rendered {
    let mut html = DiffHtml::new(context, Reveal::Characters);
    match diff.patch.as_deref().and_then(|text| patch::read(text).ok()) {
        Some(patch) => write_patch(&mut html, &patch, diff.language.as_deref(), is_reviewed),
        None => write_two_texts(&mut html, diff),
    }
    Rendered { split: Some(diff.view == DiffView::Split), ..html.finish() }
}

fn write_two_texts(html: &mut DiffHtml<'_>, diff: &Diff) {
    let words = html.words();
    let old = diff.old.as_deref().unwrap_or_default();
    let new = diff.new.as_deref().unwrap_or_default();
    let path = diff.path.as_deref().unwrap_or_default();
    let lines = diff::lines(old, new, Texts::FilesInFull);
    html.push("<p class=summary></p>");
    let badge = Badge::of_change(Change::Edit, words);
    open_panel(html, &Header { badge, path, counts: LineCounts::of_lines(&lines), ..Header::default() });
    if old == new {
        html.push(&notice(words.no_changes));
    }
    html.push_lines(&lines, diff.language.as_deref().unwrap_or(path));
    html.push("</div>");
}

fn write_patch(html: &mut DiffHtml<'_>, patch: &Patch<'_>, language: Option<&str>, is_reviewed: bool) {
    let files = if patch.files.len() > 1 { fill(html.words().files, patch.files.len()) } else { String::new() };
    let counts = LineCounts::of_hunks(patch.files.iter().flat_map(|file| &file.hunks));
    html.push(&format!("<p class=summary><span>{files}</span>{}</p>", counts.to_html()));
    let asides = patch.asides.join("\n");
    if !asides.trim().is_empty() {
        let asides = html.writer.text(asides.trim());
        html.push(&format!("<pre class=preamble tabindex=0>{asides}</pre>"));
    }
    html.push_in_parts(&patch.files, GAP_HEIGHT, |html, index, file| {
        let panel = FilePanel {
            file,
            review_index: is_reviewed.then_some(index),
            language: language.unwrap_or(file.path()),
            is_crlf: is_crlf(file),
        };
        panel.write(html);
    });
}

/// One file of a patch.
struct FilePanel<'patch> {
    file: &'patch File<'patch>,
    /// The file's place in its patch, if that is under review.
    review_index: Option<usize>,
    language: &'patch str,
    is_crlf: bool,
}

impl FilePanel<'_> {
    fn write(&self, html: &mut DiffHtml<'_>) {
        let file = self.file;
        let header = self.header(html);
        open_panel(html, &header);
        // In a review, a file with no lines gets one, so that the person can comment on it.
        if file.hunks.is_empty() && (file.binary.is_some() || self.review_index.is_some()) {
            let text = if file.binary.is_some() { html.words().binary_file } else { html.words().no_lines };
            html.push(&format!(
                "<div class=diff><div class=line data-kind=remark data-line=0><code>{text}</code></div></div>"
            ));
            html.height += LINE_HEIGHT;
        }
        html.push_in_parts(&file.hunks, 0, |html, number, hunk| self.write_hunk(html, number, hunk));
        html.push("</div>");
    }

    fn header(&self, html: &DiffHtml<'_>) -> Header<'_> {
        let file = self.file;
        let mut facts: Vec<String> = file.mode.iter().cloned().collect();
        if self.is_crlf {
            facts.push("CRLF".to_owned());
        }
        let panel = self.review_index.map(|index| format!(" data-panel={index}")).unwrap_or_default();
        let height = HEADER_HEIGHT + file.hunks.iter().map(hunk_height).sum::<usize>();
        Header {
            checkbox: self.checkbox(0..file.units(), file.path(), html.words()),
            badge: Badge::of_change(file.change, html.words()),
            old_path: matches!(file.change, Change::Rename | Change::Copy).then_some(&file.old_path),
            path: file.path(),
            facts,
            counts: LineCounts::of_hunks(file.hunks.iter()),
            panel_attributes: panel + &html.lazy_layout_attributes(height),
        }
    }

    fn write_hunk(&self, html: &mut DiffHtml<'_>, number: usize, hunk: &Hunk<'_>) {
        html.push(&format!("<div class=hunk{}>", html.lazy_layout_attributes(hunk_height(hunk))));
        let is_only_hunk = self.file.hunks.len() == 1;
        let is_whole_file = is_only_hunk && matches!(self.file.change, Change::Create | Change::Delete);
        if !is_whole_file {
            let checkbox = if is_only_hunk {
                String::new()
            } else {
                self.checkbox(number..number + 1, hunk.heading, html.words())
            };
            let heading = html.writer.text(hunk.heading);
            html.push(&format!("<label class=caption>{checkbox}<code>{heading}</code></label>"));
            html.height += CAPTION_HEIGHT;
        }
        html.push_lines(&diff::of_hunk(hunk, self.is_crlf), self.language);
        html.push("</div>");
    }

    /// The box that accepts these hunks. Outside a review there is none.
    fn checkbox(&self, hunks: Range<usize>, name: &str, words: &Words) -> String {
        let Some(index) = self.review_index else { return String::new() };
        let units = hunks.map(|hunk| patch::unit(index, hunk)).collect::<Vec<_>>().join(" ");
        let label = escape(&fill(words.accept_part, name));
        format!("<input type=checkbox class=accept checked data-unit='{units}' aria-label='{label}'>")
    }
}

fn hunk_height(hunk: &Hunk<'_>) -> usize {
    CAPTION_HEIGHT + LINE_HEIGHT * hunk.lines.len()
}

fn is_crlf(file: &File<'_>) -> bool {
    // A line that starts with a backslash says that the one before it has no line end.
    let is_remark = |line: &str| line.starts_with('\\');
    let mut ended_lines = Vec::new();
    for hunk in &file.hunks {
        for (index, line) in hunk.lines.iter().enumerate() {
            let lacks_line_end = hunk.lines.get(index + 1).is_some_and(|next| is_remark(next));
            if !line.is_empty() && !is_remark(line) && !lacks_line_end {
                ended_lines.push(*line);
            }
        }
    }
    diff::is_all_crlf(ended_lines.into_iter())
}

/// Opens a file's panel, which the caller closes.
fn open_panel(html: &mut DiffHtml<'_>, header: &Header<'_>) {
    let Header { checkbox, badge: Badge { tone, text: action }, panel_attributes, .. } = header;
    let old_crumbs = match header.old_path {
        Some(old_path) => format!("{}<span class=arrow>→</span>", breadcrumbs(html, old_path)),
        None => String::new(),
    };
    let crumbs = breadcrumbs(html, header.path);
    let path = escape(header.path);
    let facts: String = header.facts.iter().map(|fact| format!("<span>{}</span>", escape(fact))).collect();
    let counts = header.counts.to_html();
    html.push(&format!(
        "<div class='panel file' data-path='{path}'{panel_attributes}><div class=header>{checkbox}\
         <span class=badge data-tone={tone}>{action}</span>{old_crumbs}{crumbs}\
         <span class=size>{facts}{counts}</span></div>"
    ));
    html.height += HEADER_HEIGHT;
}

fn breadcrumbs(html: &mut DiffHtml<'_>, path: &str) -> String {
    const SEPARATORS: [char; 2] = ['/', '\\'];
    let name_start = path.trim_end_matches(SEPARATORS).rfind(SEPARATORS).map_or(0, |separator| separator + 1);
    let (folders, name) = path.split_at(name_start);
    let folders: String = folders
        .split_inclusive(SEPARATORS)
        .map(|folder| format!("<span>{}</span>", html.writer.text(folder)))
        .collect();
    format!("<p class=crumbs>{folders}<span class=name>{}</span></p>", html.writer.text(name))
}

fn notice(text: &str) -> String {
    format!("<p class=notice data-tone=muted>{text}</p>")
}
