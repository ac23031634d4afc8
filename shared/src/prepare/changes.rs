//! Changed files as HTML, for a `diff` node, a review and a permission prompt alike.
//!
//! The lines go in blocks, and the files and hunks that are far down in parts. The page draws both as they come near
//! the screen. A line's numbers and its sign are attributes that the stylesheet shows, so that a selection holds only
//! code.

use std::ops::Range;

use super::Context;
use super::diff::{self, Texts};
use super::highlight::Colourer;
use super::markup::{Reveal, Writer, escape};
use crate::node::{Diff, DiffLine, DiffView, FileAction, FileCaveat, FileChange, LineKind, Rendered};
use crate::patch::{self, Change};
use crate::words::fill;

const BLOCK_LINES: usize = 60;
/// Unchanged lines that stay in view on each side of a fold, and the fewest that are worth folding.
const CONTEXT: usize = 3;
const FOLDED: usize = 4;
/// The heights of a line, a hunk's caption, a file's header and the gap between files, as the stylesheet has them.
const LINE: usize = 20;
const CAPTION: usize = 27;
const HEADER: usize = 42;
const GAP: usize = 12;
/// No window is this tall, so what lies further down has no say in its size.
const FAR: usize = 3000;
const WARNING: &str =
    "<svg class=icon viewBox='0 0 24 24' aria-hidden=true><path d='M12 3 2 20.5h20zM12 10v4.5M12 17.4v.1'/></svg>";

struct Page<'context> {
    context: &'context mut Context,
    writer: Writer,
    out: Rendered,
    /// About how tall it is so far, without the lines that are folded away.
    height: usize,
}

/// What stands above a file's lines.
#[derive(Default)]
struct Header<'file> {
    tick: String,
    tone: &'static str,
    action: &'static str,
    from: Option<&'file str>,
    path: &'file str,
    facts: Vec<String>,
    /// For the panel.
    attributes: String,
}

pub(super) fn of_call(file: &FileChange, context: &mut Context) -> Rendered {
    let (words, mut page) = (context.words, Page::new(context, Reveal::Everything));
    let (tone, action) = match file.action {
        FileAction::Read => ("muted", words.file_read),
        FileAction::Edit => ("info", words.file_edit),
        FileAction::Create => ("success", words.file_create),
        FileAction::Overwrite => ("warning", words.file_overwrite),
        FileAction::Delete => ("error", words.file_delete),
    };
    let facts = file.bytes.map(|bytes| fill(words.bytes, bytes)).into_iter().collect();
    page.open(&Header { tone, action, path: &file.path, facts, ..Header::default() }, counts(&file.lines));
    for (label, path) in [(words.leads_to, &file.leads_to), (words.moves_to, &file.moves_to)] {
        if let Some(crumbs) = path.as_ref().map(|path| page.crumbs(path)) {
            page.out.html +=
                &format!("<div class=notice data-tone=warning>{WARNING}<span>{label}</span>{crumbs}</div>");
        }
    }
    page.notice(file.caveat.map(|caveat| match caveat {
        FileCaveat::NotRead => words.not_read,
        FileCaveat::TextNotFound => words.text_not_found,
        FileCaveat::TextNotUnique => words.text_not_unique,
    }));
    page.lines(&file.lines, &file.path);
    page.out.html += "</div>";
    page.finish(None)
}

pub(super) fn of_diff(node: &Diff, reviewed: bool, context: &mut Context) -> Rendered {
    let (words, mut page) = (context.words, Page::new(context, Reveal::Characters));
    if let Some(patch) = node.patch.as_deref().and_then(|text| patch::read(text).ok()) {
        let hunks = || patch.files.iter().flat_map(|file| &file.hunks);
        let files = if patch.files.len() > 1 { fill(words.files, patch.files.len()) } else { String::new() };
        page.out.html += &format!("<p class=summary><span>{files}</span>{}</p>", figures(signs(hunks())));
        let asides = patch.asides.join("\n");
        if !asides.trim().is_empty() {
            page.out.html += &format!("<pre class=preamble tabindex=0>{}</pre>", page.writer.text(asides.trim()));
        }
        page.in_parts(&patch.files, GAP, |page, index, file| {
            page.file(file, reviewed.then_some(index), node.language.as_deref());
        });
    } else {
        let [old, new, path] = [&node.old, &node.new, &node.path].map(|text| text.as_deref().unwrap_or_default());
        let lines = diff::lines(old, new, Texts::FilesInFull);
        page.out.html += "<p class=summary></p>";
        page.open(&Header { tone: "info", action: words.file_edit, path, ..Header::default() }, counts(&lines));
        page.notice((old == new).then_some(words.no_changes));
        page.lines(&lines, node.language.as_deref().unwrap_or(path));
        page.out.html += "</div>";
    }
    page.finish(Some(node.view == DiffView::Split))
}

fn counts(lines: &[DiffLine]) -> [usize; 2] {
    [LineKind::Added, LineKind::Removed].map(|kind| lines.iter().filter(|line| line.kind == kind).count())
}

fn signs<'patch>(hunks: impl Iterator<Item = &'patch patch::Hunk<'patch>> + Clone) -> [usize; 2] {
    ['+', '-'].map(|sign| hunks.clone().flat_map(|hunk| &hunk.lines).filter(|line| line.starts_with(sign)).count())
}

fn figures([added, removed]: [usize; 2]) -> String {
    let sides = [(added, "added", '+'), (removed, "removed", '−')].into_iter().filter(|(count, ..)| *count > 0);
    sides.map(|(count, class, sign)| format!("<span class=token-{class}>{sign}{count}</span>")).collect()
}

impl<'context> Page<'context> {
    fn new(context: &'context mut Context, reveal: Reveal) -> Self {
        Self {
            writer: Writer { words: context.words, reveal, marked: false },
            context,
            out: Rendered::default(),
            height: 0,
        }
    }

    fn finish(mut self, split: Option<bool>) -> Rendered {
        if self.height > FAR {
            self.out.html += "<div data-tall hidden></div>";
        }
        Rendered { split, hides_something: self.writer.marked, ..self.out }
    }

    fn crumbs(&mut self, path: &str) -> String {
        let (folders, name) =
            path.split_at(path.trim_end_matches(['/', '\\']).rfind(['/', '\\']).map_or(0, |at| at + 1));
        let folders: String = folders
            .split_inclusive(['/', '\\'])
            .map(|folder| format!("<span>{}</span>", self.writer.text(folder)))
            .collect();
        format!("<p class=crumbs>{folders}<span class=name>{}</span></p>", self.writer.text(name))
    }

    /// Opens a file's panel, which the caller closes.
    fn open(&mut self, Header { tick, tone, action, from, path, facts, attributes }: &Header<'_>, counts: [usize; 2]) {
        let from = from.map(|from| format!("{}<span class=arrow>→</span>", self.crumbs(from))).unwrap_or_default();
        let facts: String = facts.iter().map(|fact| format!("<span>{}</span>", escape(fact))).collect();
        let (crumbs, path, figures) = (self.crumbs(path), escape(path), figures(counts));
        self.out.html += &format!(
            "<div class='panel file' data-path='{path}'{attributes}><div class=header>{tick}<span class=badge data-tone={tone}>{action}</span>\
             {from}{crumbs}<span class=size>{facts}{figures}</span></div>"
        );
        self.height += HEADER;
    }

    fn notice(&mut self, text: Option<&str>) {
        self.out.html.extend(text.map(|text| format!("<p class=notice data-tone=muted>{text}</p>")));
    }

    /// Attributes that let the page put off laying out a part that is far down, and keep about its room.
    fn put_off(&self, height: usize) -> String {
        if self.height > FAR { format!(" data-far style='--height:{height}px'") } else { String::new() }
    }

    /// Writes each item, with a gap after it. Those that are far down go in parts, of which only the room is kept.
    fn in_parts<T>(&mut self, items: &[T], gap: usize, write: impl Fn(&mut Self, usize, &T)) {
        let mut part = None;
        for (index, item) in items.iter().enumerate() {
            part = part.or((self.height > FAR).then_some((self.out.html.len(), self.height)));
            write(self, index, item);
            let is_whole = |(_, top): &mut (usize, usize)| self.height - *top > FAR || index + 1 == items.len();
            if let Some((start, top)) = part.take_if(is_whole) {
                let (html, number) = (self.out.html.split_off(start), self.out.blocks.len());
                self.out.html += &format!("<div data-part={number} style='height:{}px'></div>", self.height - top);
                self.out.blocks.push(html);
            }
            self.height += gap;
        }
    }

    /// `index` is the file's place in a patch that is under review.
    fn file(&mut self, file: &patch::File<'_>, index: Option<usize>, language: Option<&str>) {
        let words = self.context.words;
        let (tone, action) = match file.change {
            Change::Edit => ("info", words.file_edit),
            Change::Create => ("success", words.file_create),
            Change::Delete => ("error", words.file_delete),
            Change::Rename => ("warning", words.file_rename),
            Change::Copy => ("success", words.file_copy),
        };
        let ended = file.hunks.iter().flat_map(|hunk| {
            let has_end = |(at, line): &(usize, &&str)| {
                !line.is_empty()
                    && !line.starts_with('\\')
                    && !hunk.lines.get(at + 1).is_some_and(|next| next.starts_with('\\'))
            };
            hunk.lines.iter().enumerate().filter(has_end).map(|(_, line)| *line)
        });
        let crlf = diff::is_all_crlf(ended);
        let tick = |hunks: Range<usize>, name: &str| {
            let Some(index) = index else { return String::new() };
            let units = hunks.map(|hunk| patch::unit(index, hunk)).collect::<Vec<_>>().join(" ");
            let label = escape(&fill(words.accept_part, name));
            format!("<input type=checkbox class=accept checked data-unit='{units}' aria-label='{label}'>")
        };
        let height = |hunk: &patch::Hunk<'_>| CAPTION + LINE * hunk.lines.len();
        let room = self.put_off(HEADER + file.hunks.iter().map(height).sum::<usize>());
        let header = Header {
            attributes: index.iter().map(|index| format!(" data-panel={index}")).chain([room]).collect(),
            tick: tick(0..file.hunks.len().max(1), file.path()),
            tone,
            action,
            from: matches!(file.change, Change::Rename | Change::Copy).then_some(&file.old_path),
            path: file.path(),
            facts: file.mode.iter().cloned().chain(crlf.then(|| "CRLF".to_owned())).collect(),
        };
        self.open(&header, signs(file.hunks.iter()));
        if file.hunks.is_empty() && (file.binary.is_some() || index.is_some()) {
            let text = if file.binary.is_some() { words.binary_file } else { words.no_lines };
            self.out.html += &format!(
                "<div class=diff><div class=line data-kind=remark data-line=0><code>{text}</code></div></div>"
            );
            self.height += LINE;
        }
        self.in_parts(&file.hunks, 0, |page, number, hunk| {
            page.out.html += &format!("<div class=hunk{}>", page.put_off(height(hunk)));
            if file.hunks.len() > 1 || !matches!(file.change, Change::Create | Change::Delete) {
                let tick = if file.hunks.len() > 1 { tick(number..number + 1, hunk.heading) } else { String::new() };
                let heading = page.writer.text(hunk.heading);
                page.out.html += &format!("<label class=caption>{tick}<code>{heading}</code></label>");
                page.height += CAPTION;
            }
            page.lines(&diff::of_hunk(hunk, crlf), language.unwrap_or(file.path()));
            page.out.html += "</div>";
        });
        self.out.html += "</div>";
    }

    fn lines(&mut self, lines: &[DiffLine], language: &str) {
        let Some(last) = lines.len().checked_sub(1) else { return };
        let rows = self.rows(lines, language);
        let is_change = |at: &usize| matches!(lines[*at].kind, LineKind::Added | LineKind::Removed | LineKind::Remark);
        let same_run = |a: &usize, b: &usize| is_change(a) && is_change(b) || lines[*a].kind == lines[*b].kind;
        let numbered = if lines.iter().any(|line| line.number.is_some()) { " data-numbered" } else { "" };
        self.out.html += &format!("<div class=diff{numbered}>");
        let mut block = Block::default();
        for run in (0..=last).collect::<Vec<_>>().chunk_by(same_run) {
            let (start, end) = (run[0], run[0] + run.len());
            let fold = (start + if start == 0 { 0 } else { CONTEXT })..end.saturating_sub(if end > last {
                0
            } else {
                CONTEXT
            });
            if is_change(&start) {
                // Side by side, the two sides of a change line up only within one block.
                let two_sided =
                    counts(&lines[start..end]).iter().all(|count| *count > 0) && run.len() <= 10 * BLOCK_LINES;
                for part in rows[start..end].chunks(if two_sided { run.len() } else { BLOCK_LINES }) {
                    self.add(&mut block, &format!("<div class=change>{}</div>", part.concat()), part.len());
                }
            } else if lines[start].kind == LineKind::Same
                && fold.len() >= FOLDED
                && self.writer.reveal != Reveal::Everything
            {
                rows[start..fold.start].iter().for_each(|row| self.add(&mut block, row, 1));
                self.flush(&mut block);
                self.out.html +=
                    &format!("<details><summary>{}</summary>", fill(self.context.words.unchanged_lines, fold.len()));
                rows[fold.clone()].iter().for_each(|row| self.add(&mut block, row, 1));
                self.flush(&mut block);
                self.out.html += "</details>";
                self.height -= fold.len() * LINE;
                rows[fold.end..end].iter().for_each(|row| self.add(&mut block, row, 1));
            } else {
                rows[start..end].iter().for_each(|row| self.add(&mut block, row, 1));
            }
        }
        self.flush(&mut block);
        self.out.html += "</div>";
    }

    fn add(&mut self, block: &mut Block, html: &str, lines: usize) {
        block.html += html;
        block.lines += lines;
        if block.lines >= BLOCK_LINES {
            self.flush(block);
        }
    }

    fn flush(&mut self, block: &mut Block) {
        let Block { html, lines } = std::mem::take(block);
        self.height += lines * LINE;
        if lines > 0 {
            self.out.html +=
                &format!("<div data-block={} data-lines={lines} style='--lines:{lines}'></div>", self.out.blocks.len());
            self.out.blocks.push(html);
        }
    }

    fn rows(&mut self, lines: &[DiffLine], language: &str) -> Vec<String> {
        let fresh = Colourer::new(language, &self.context.budget);
        let (mut new_side, mut old_side) = (fresh.clone(), None);
        let row = |line: &DiffLine| {
            let (kind, colourer) = match line.kind {
                LineKind::Same => ("same", new_side.as_mut()),
                LineKind::Added => ("added", new_side.as_mut()),
                // Removed lines branch off, so that a string which they open does not colour the lines after them.
                LineKind::Removed => ("removed", old_side.get_or_insert_with(|| new_side.clone()).as_mut()),
                LineKind::Gap => ("gap", None),
                LineKind::Remark => {
                    return format!(
                        "<div class=line data-kind=remark><code>{}</code></div>",
                        self.context.words.no_line_end
                    );
                }
            };
            let mut spans = Vec::new();
            if let Some(colourer) = colourer.filter(|_| !self.context.budget.ran_out) {
                let text: String = line.pieces.iter().map(|(text, _)| text.as_str()).chain(["\n"]).collect();
                colourer.line(&text, &mut spans, &mut self.context.budget);
            }
            if line.kind != LineKind::Removed {
                old_side = None;
            }
            if line.kind == LineKind::Gap {
                new_side.clone_from(&fresh);
            }
            let (marked_before, mut from, mut code) = (self.writer.marked, 0, String::new());
            for (text, changed) in &line.pieces {
                let html = self.writer.code(text, from, &spans);
                code.extend(if *changed { ["<span class=changed>", &html, "</span>"] } else { ["", &html, ""] });
                from += text.len();
            }
            // Only what is being added calls for the warning.
            self.writer.marked = marked_before || self.writer.marked && line.kind == LineKind::Added;
            let numbers: String = [("line", line.number), ("old", line.old)]
                .iter()
                .filter_map(|(name, number)| Some(format!(" data-{name}={}", (*number)?)))
                .collect();
            format!("<div class=line data-kind={kind}{numbers}><code>{code}</code></div>")
        };
        lines.iter().map(row).collect()
    }
}

#[derive(Default)]
struct Block {
    html: String,
    lines: usize,
}
