//! A diff as files, hunks and blocks, and the HTML of each.

use std::ops::Range;

use super::blocks::{Block, Blocks, Content, Cutter};
use super::header::Header;
use super::line::{LineCounts, LineKind};
use super::rows::{self, DiffColourer};
use crate::patch::{self, Sides};
use crate::prepare::highlight::Checkpoints;
use crate::prepare::markup::{Reveal, Writer, escape};
use crate::prepare::parts::{Html, List, LongText, Parts, Size};
use crate::widget::Rendered;
use crate::words::fill;

const FILES: List = 0;
const HUNKS: List = 1;
const BLOCKS: List = 2;
const FOLDED_BLOCKS: List = 3;

/// The heights are as the stylesheet has them. A file's includes the gap after it.
const HEADER: Size = Size { height: 54, work: 200 };
const CAPTION: Size = Size { height: 27, work: 60 };
const REMARK: Size = Size { height: 20, work: 0 };

struct Panel {
    header: Header,
    /// It stands in the place of lines.
    remark: Option<&'static str>,
    is_numbered: bool,
    hunks: Range<usize>,
    size: Size,
}

struct Hunk {
    file: usize,
    /// In the diff's text. Empty if it has none.
    caption: Range<usize>,
    blocks: Range<usize>,
    size: Size,
}

pub(super) struct Panels {
    /// The paths, the captions, and the lines with their signs.
    text: String,
    files: Vec<Panel>,
    hunks: Vec<Hunk>,
    blocks: Blocks,
    writer: Writer,
    /// For colouring, in place of each file's name.
    language: Option<String>,
    is_reviewed: bool,
    checkpoints: Checkpoints<DiffColourer>,
    pub(super) counts: LineCounts,
    pub(super) hides_something: bool,
}

impl Panels {
    pub(super) fn new(writer: Writer, language: Option<String>, is_reviewed: bool) -> Self {
        Self {
            text: String::new(),
            files: Vec::new(),
            hunks: Vec::new(),
            blocks: Blocks::default(),
            writer,
            language,
            is_reviewed,
            checkpoints: Checkpoints::new(),
            counts: LineCounts::default(),
            hides_something: false,
        }
    }

    pub(super) fn add_file(&mut self, header: Header, remark: Option<&'static str>) {
        self.hides_something |= header.old_path.iter().chain([&header.path]).any(|path| self.writer.marks(path));
        // This keeps one file's colours from running on into the next, too.
        self.text.extend([&header.path, "\n"]);
        let hunks = self.hunks.len()..self.hunks.len();
        let size = HEADER + remark.map_or_else(Size::default, |_| REMARK);
        self.files.push(Panel { header, remark, is_numbered: false, hunks, size });
    }

    /// To the last file.
    pub(super) fn add_hunk(&mut self, caption: &str) {
        let Some(panel) = self.files.last_mut() else { return };
        let size = if caption.is_empty() { Size::default() } else { CAPTION };
        panel.hunks.end += 1;
        panel.size += size;
        self.hides_something |= self.writer.marks(caption);
        let start = self.text.len();
        self.text += caption;
        let blocks = self.blocks.shown.len()..self.blocks.shown.len();
        self.hunks.push(Hunk { file: self.files.len() - 1, caption: start..self.text.len(), blocks, size });
    }

    /// To the last hunk. `write` adds them to a text, each with its sign and a line feed.
    pub(super) fn add_lines(&mut self, starts: Option<Sides>, write: impl FnOnce(&mut String)) {
        let (Some(panel), Some(hunk)) = (self.files.last_mut(), self.hunks.last_mut()) else { return };
        let start = self.text.len();
        write(&mut self.text);
        let lines = &self.text[start..];
        for line in lines.split_terminator('\n') {
            let kind = LineKind::of(line);
            panel.header.counts.add(kind);
            self.counts.add(kind);
            // Only what is being added calls for the warning about hidden characters.
            self.hides_something |= kind == LineKind::Added && self.writer.marks(&line[1..]);
        }
        // What is to be approved is shown whole.
        let may_fold = self.writer.reveal != Reveal::Everything;
        Cutter::new(&mut self.blocks, hunk.file, start, starts).cut(lines, may_fold);
        for block in &self.blocks.shown[hunk.blocks.end..] {
            hunk.size += block.size;
            panel.size += block.size;
        }
        hunk.blocks.end = self.blocks.shown.len();
        panel.is_numbered |= starts.is_some();
    }

    pub(super) fn render(self, parts: &mut Parts, rendered: &mut Rendered) {
        rendered.hides_something |= self.hides_something;
        let count = self.files.len();
        parts.add(Box::new(self), count, rendered);
    }

    fn write_file(&self, index: usize, html: &mut Html<'_>) {
        let Panel { header, remark, hunks, .. } = &self.files[index];
        let number = if self.is_reviewed { format!(" data-panel={index}") } else { String::new() };
        html.push(&format!("<div class='panel file' data-path='{}'{number}>", escape(&header.path)));
        let units = match hunks.len() {
            0 | 1 => format!("data-unit={}", patch::unit(index, 0)),
            count => format!("data-unit={index} data-hunks={count}"),
        };
        html.push(&header.to_html(&self.checkbox(&units, &header.path), self.writer));
        if let Some(text) = remark {
            html.push(&format!(
                "<div class=diff><div class=line data-kind=remark data-line=0><code>{text}</code></div></div>"
            ));
        }
        html.spend(HEADER.work);
        html.push_items(HUNKS, hunks.clone());
        html.push("</div>");
    }

    fn write_hunk(&self, index: usize, html: &mut Html<'_>) {
        let hunk = &self.hunks[index];
        let panel = &self.files[hunk.file];
        html.push("<div class=hunk>");
        if !hunk.caption.is_empty() {
            let caption = &self.text[hunk.caption.clone()];
            let unit = format!("data-unit={}", patch::unit(hunk.file, index - panel.hunks.start));
            let checkbox = if panel.hunks.len() > 1 { self.checkbox(&unit, caption) } else { String::new() };
            html.push(&format!("<label class=caption>{checkbox}<code>{}</code></label>", self.writer.text(caption)));
            html.spend(CAPTION.work);
        }
        if !hunk.blocks.is_empty() {
            html.push(if panel.is_numbered { "<div class=diff data-numbered>" } else { "<div class=diff>" });
            html.push_items(BLOCKS, hunk.blocks.clone());
            html.push("</div>");
        }
        html.push("</div>");
    }

    fn write_block(&self, block: &Block, html: &mut Html<'_>) {
        match &block.content {
            Content::Rows(rows) => {
                let language = self.language.as_ref().unwrap_or(&self.files[block.file].header.path);
                let text = &self.text[rows.bytes.clone()];
                let write = |colourer: &mut DiffColourer| rows::html(text, rows, self.writer, colourer);
                let lines = self.checkpoints.resume(rows.bytes.clone(), &DiffColourer::new(language), write);
                let far = if html.is_part {
                    format!(" data-far style=--height:{}px", block.size.height)
                } else {
                    String::new()
                };
                html.push(&format!("<div data-block{far}>{lines}</div>"));
            }
            Content::Fold { lines, blocks } => {
                html.push(&format!("<details><summary>{}</summary>", fill(self.writer.words.unchanged_lines, lines)));
                // A short one opens with no wait.
                if blocks.len() == 1 {
                    self.write_block(&self.blocks.folded[blocks.start], html);
                } else {
                    html.push_placeholders(FOLDED_BLOCKS, blocks.clone());
                }
                html.push("</details>");
            }
        }
        html.spend(block.size.work);
    }

    /// The box that accepts a file or a hunk. Outside a review there is none.
    fn checkbox(&self, attributes: &str, name: &str) -> String {
        if !self.is_reviewed {
            return String::new();
        }
        let label = escape(&fill(self.writer.words.accept_part, name));
        format!("<input type=checkbox class=accept checked {attributes} aria-label='{label}'>")
    }

    fn blocks(&self, list: List) -> &[Block] {
        if list == FOLDED_BLOCKS { &self.blocks.folded } else { &self.blocks.shown }
    }
}

impl LongText for Panels {
    fn source(&self) -> &str {
        &self.text
    }

    fn size(&self, list: List, index: usize) -> Option<Size> {
        Some(match list {
            FILES => self.files.get(index)?.size,
            HUNKS => self.hunks.get(index)?.size,
            _ => self.blocks(list).get(index)?.size,
        })
    }

    fn write(&self, list: List, index: usize, html: &mut Html<'_>) {
        match list {
            FILES => self.write_file(index, html),
            HUNKS => self.write_hunk(index, html),
            _ => self.write_block(&self.blocks(list)[index], html),
        }
    }
}
