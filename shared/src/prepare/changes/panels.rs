//! A diff as files, hunks and blocks, and the HTML of each.

use std::ops::Range;
use std::sync::OnceLock;

use super::blocks::{Block, Blocks, Content, Cutter};
use super::header::Header;
use super::line::{LineCounts, LineKind};
use super::rows::{self, DiffColourer};
use crate::patch::{self, Sides};
use crate::prepare::highlight::Checkpoints;
use crate::prepare::markup::{Reveal, Writer, escape};
use crate::prepare::parts::{Html, List, LongText, Parts, Size};
use crate::prepare::sources::ReadFile;
use crate::protocol::review::Spot;
use crate::widget::Rendered;
use crate::words::fill;

pub(super) const FILES: List = 0;
pub(super) const HUNKS: List = 1;
pub(super) const BLOCKS: List = 2;
pub(super) const FOLDED_BLOCKS: List = 3;

/// The heights are as the stylesheet has them. A file's includes the gap after it.
const HEADER: Size = Size { height: 54, work: 200 };
const CAPTION: Size = Size { height: 27, work: 60 };
const REMARK: Size = Size { height: 20, work: 0 };

const FOLD_ICON: &str = "<svg class=icon viewBox='0 0 24 24' aria-hidden=true><path d='M6 9l6 6 6-6'/></svg>";

/// What the person can do with a file.
pub(super) enum Role {
    /// Only read it.
    Shown,
    Reviewed {
        /// Its place in the patch.
        index: usize,
        is_folded: bool,
        /// The names that git has for its two versions.
        objects: Vec<String>,
    },
    /// Comment on how it has changed. That has no old side, and nothing to untick.
    SinceLastRound { panel: usize, is_folded: bool },
}

impl Role {
    /// What a comment calls its panel.
    pub(super) fn number(&self) -> Option<usize> {
        match self {
            Self::Shown => None,
            Self::Reviewed { index: number, .. } | Self::SinceLastRound { panel: number, .. } => Some(*number),
        }
    }

    fn is_folded(&self) -> bool {
        matches!(self, Self::Reviewed { is_folded: true, .. } | Self::SinceLastRound { is_folded: true, .. })
    }
}

pub(super) struct Panel {
    /// Of it and the panels that follow.
    heading: Option<String>,
    pub(super) header: Header,
    pub(super) role: Role,
    /// It stands in the place of lines.
    remark: Option<&'static str>,
    is_numbered: bool,
    pub(super) hunks: Range<usize>,
    size: Size,
    /// See `Panels::end_of`.
    pub(super) end: OnceLock<Option<usize>>,
}

pub(super) struct Hunk {
    pub(super) file: usize,
    /// In the diff's text. Empty if it has none.
    caption: Range<usize>,
    pub(super) blocks: Range<usize>,
    /// Of its first line, and of the one after its last. Only for a hunk that may have lines around it.
    pub(super) numbers: Option<Range<Sides>>,
    size: Size,
}

pub(super) struct Panels {
    /// The paths, the captions, and the lines with their signs.
    pub(super) text: String,
    pub(super) files: Vec<Panel>,
    pub(super) hunks: Vec<Hunk>,
    pub(super) blocks: Blocks,
    pub(super) writer: Writer,
    /// For colouring, in place of each file's name.
    language: Option<String>,
    /// For the next file that is added.
    pub(super) heading: Option<String>,
    pub(super) read_file: Option<ReadFile>,
    checkpoints: Checkpoints<DiffColourer>,
    pub(super) counts: LineCounts,
    pub(super) hides_something: bool,
}

impl Panels {
    pub(super) fn new(writer: Writer, language: Option<String>) -> Self {
        Self {
            text: String::new(),
            files: Vec::new(),
            hunks: Vec::new(),
            blocks: Blocks::default(),
            writer,
            language,
            heading: None,
            read_file: None,
            checkpoints: Checkpoints::new(),
            counts: LineCounts::default(),
            hides_something: false,
        }
    }

    pub(super) fn add_file(&mut self, header: Header, remark: Option<&'static str>, role: Role) {
        self.hides_something |= header.old_path.iter().chain([&header.path]).any(|path| self.writer.marks(path));
        // This keeps one file's colours from running on into the next, too.
        self.text.extend([&header.path, "\n"]);
        let hunks = self.hunks.len()..self.hunks.len();
        let size = HEADER + remark.map_or_else(Size::default, |_| REMARK);
        let (heading, end) = (self.heading.take(), OnceLock::new());
        self.files.push(Panel { heading, header, role, remark, is_numbered: false, hunks, size, end });
    }

    /// To the last file.
    pub(super) fn add_hunk(&mut self, caption: &str, numbers: Option<Range<Sides>>) {
        let Some(panel) = self.files.last_mut() else { return };
        let size = if caption.is_empty() { Size::default() } else { CAPTION };
        panel.hunks.end += 1;
        panel.size += size;
        self.hides_something |= self.writer.marks(caption);
        let start = self.text.len();
        self.text += caption;
        let blocks = self.blocks.shown.len()..self.blocks.shown.len();
        self.hunks.push(Hunk { file: self.files.len() - 1, caption: start..self.text.len(), blocks, numbers, size });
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
            if !matches!(panel.role, Role::SinceLastRound { .. }) {
                self.counts.add(kind);
            }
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

    fn write_file(&self, place: usize, html: &mut Html<'_>) {
        let Panel { heading, header, role, remark, hunks, .. } = &self.files[place];
        let words = self.writer.words;
        if let Some(heading) = heading {
            html.push(&format!("<h2 class=stretch>{heading}</h2>"));
        }
        let (mut attributes, mut before, mut after) = (String::new(), String::new(), String::new());
        if let Some(number) = role.number() {
            let is_open = !role.is_folded();
            attributes = format!(" data-panel={number}{}", if is_open { "" } else { " data-folded" });
            let label = escape(&fill(words.lines_of_file, &header.path));
            before = format!("<button class=fold aria-expanded={is_open} aria-label='{label}'>{FOLD_ICON}</button>");
        }
        match role {
            Role::Reviewed { index, .. } => {
                let units = match hunks.len() {
                    0 | 1 => format!("data-unit={}", patch::unit(*index, 0)),
                    count => format!("data-unit={index} data-hunks={count}"),
                };
                before += &self.checkbox(&units, &header.path);
                after = format!("<button class='quiet viewed' aria-pressed=false>{}</button>", words.viewed);
            }
            Role::SinceLastRound { .. } => attributes += " data-since",
            Role::Shown => {}
        }
        html.push(&format!("<div class='panel file' data-path='{}'{attributes}>", escape(&header.path)));
        html.push(&header.to_html([&before, &after], self.writer));
        if let Some(text) = remark {
            html.push(&format!(
                "<div class=diff><div class=line data-kind=remark data-line=0><code>{text}</code></div></div>"
            ));
        }
        html.spend(HEADER.work);
        if role.is_folded() {
            html.push_placeholders(HUNKS, hunks.clone());
        } else {
            html.push_items(HUNKS, hunks.clone());
        }
        html.push("</div>");
    }

    fn write_hunk(&self, index: usize, html: &mut Html<'_>) {
        let hunk = &self.hunks[index];
        let panel = &self.files[hunk.file];
        let [above, below] = self.buttons_around(index).unwrap_or_default();
        html.push(&format!("{above}<div class=hunk>"));
        if !hunk.caption.is_empty() {
            let caption = &self.text[hunk.caption.clone()];
            let checkbox = match panel.role {
                Role::Reviewed { index: file, .. } if panel.hunks.len() > 1 => {
                    self.checkbox(&format!("data-unit={}", patch::unit(file, index - panel.hunks.start)), caption)
                }
                _ => String::new(),
            };
            html.push(&format!("<label class=caption>{checkbox}<code>{}</code></label>", self.writer.text(caption)));
            html.spend(CAPTION.work);
        }
        if !hunk.blocks.is_empty() {
            html.push(if panel.is_numbered { "<div class=diff data-numbered>" } else { "<div class=diff>" });
            html.push_items(BLOCKS, hunk.blocks.clone());
            html.push("</div>");
        }
        html.push(&format!("</div>{below}"));
    }

    fn write_block(&self, block: &Block, html: &mut Html<'_>) {
        match &block.content {
            Content::Rows(rows) => {
                let language = self.language.as_ref().unwrap_or(&self.files[block.file].header.path);
                let text = &self.text[rows.bytes.clone()];
                let has_old_numbers = !matches!(self.files[block.file].role, Role::SinceLastRound { .. });
                let write =
                    |colourer: &mut DiffColourer| rows::html(text, rows, has_old_numbers, self.writer, colourer);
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

    /// The box that accepts a file or a hunk.
    fn checkbox(&self, attributes: &str, name: &str) -> String {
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
            FILES => self.files.get(index).map(|panel| if panel.role.is_folded() { HEADER } else { panel.size })?,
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

    fn locate(&self, spot: Spot) -> Option<Vec<(List, usize)>> {
        self.items_around(spot)
    }

    fn find(&self, lowercase: &str) -> Option<Vec<Spot>> {
        self.files.last()?.role.number().map(|_| self.spots_with(lowercase))
    }

    fn lines(&self, first: Spot, last: usize) -> Option<String> {
        self.text_of(first, last).or_else(|| Some(self.left_out(first, last.checked_add(1)?)?.1.join("\n")))
    }

    fn context(&self, from: Spot, end: usize) -> Option<String> {
        self.more_context(from, end)
    }
}
