//! The HTML of one piece of Markdown, once it is mended: its blocks. Their text is written in `text`.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::time::Duration;

use pulldown_cmark::{
    BlockQuoteKind, BrokenLink, CodeBlockKind, Event, HeadingLevel, LinkType, Parser, Tag, TagEnd, TextMergeWithOffset,
    html,
};
use web_time::Instant;

use super::edits::Marks;
use super::line_numbers::LineNumbers;
use super::links::OpenLinks;
use super::mend::mend;
use super::syntax::FLAVOUR;
use super::tags::{self, OpenTags};
use crate::prepare::highlight::Colourer;
use crate::prepare::markup::{Reveal, Writer, escape};
use crate::prepare::sources::{Draw, Figure};
use crate::words::Words;

/// Once a piece has taken this long, the rest of its figures show their source.
const DRAWING_TIME: Duration = Duration::from_secs(1);

/// What all the pieces of a document share.
pub(super) struct Shared {
    pub(super) writer: Writer,
    pub(super) draw: Draw,
    /// The address of each link that is defined anywhere, by its label in lower case.
    pub(super) links: HashMap<String, String>,
    pub(super) pictures: BTreeMap<String, String>,
}

pub(super) struct Renderer<'piece> {
    pub(super) shared: &'piece Shared,
    pub(super) source: &'piece str,
    /// In a review, every text says which line it is from.
    pub(super) lines: Option<LineNumbers>,
    pub(super) marks: Marks,
    /// The block that is open, if it is one that is shown as it was written.
    pub(super) verbatim: Option<Verbatim>,
    pub(super) links: OpenLinks,
    tags: OpenTags,
    /// The first number of each list that is open.
    lists: Vec<Option<u64>>,
    started: Instant,
}

pub(super) struct Verbatim {
    pub(super) colourer: Option<Colourer>,
}

/// The dialog's own title is the `h1`.
fn demoted(level: HeadingLevel) -> HeadingLevel {
    HeadingLevel::try_from(level as usize + 1).unwrap_or(level)
}

fn language_of(info: &str) -> &str {
    info.split([' ', ',', '{', ':']).next().unwrap_or_default()
}

fn open_alert(kind: BlockQuoteKind, words: &Words) -> String {
    let (tone, name) = match kind {
        BlockQuoteKind::Note => ("info", words.note),
        BlockQuoteKind::Tip => ("success", words.tip),
        BlockQuoteKind::Important => ("info", words.important),
        BlockQuoteKind::Warning => ("warning", words.warning),
        BlockQuoteKind::Caution => ("error", words.caution),
    };
    format!("<blockquote data-tone={tone}><p class=kind>{name}</p>")
}

impl<'piece> Renderer<'piece> {
    pub(super) fn new(shared: &'piece Shared, source: &'piece str, lines: Option<LineNumbers>, marks: Marks) -> Self {
        let (links, tags) = Default::default();
        Self { shared, source, lines, marks, verbatim: None, links, tags, lists: Vec::new(), started: Instant::now() }
    }

    pub(super) fn into_html(mut self) -> String {
        self.blocks(0..self.source.len()) + &self.tags.close_all() + &self.removed_blocks(usize::MAX)
    }

    fn blocks(&mut self, within: Range<usize>) -> String {
        let links = &self.shared.links;
        let find_link =
            |link: BrokenLink<'_>| Some((links.get(&link.reference.to_lowercase())?.clone().into(), "".into()));
        let parser = Parser::new_with_broken_link_callback(&self.source[within.clone()], FLAVOUR, Some(find_link));
        let mut events = TextMergeWithOffset::new(parser.into_offset_iter());
        let mut rewritten = Vec::new();
        while let Some((event, bytes)) = events.next() {
            let bytes = within.start + bytes.start..within.start + bytes.end;
            rewritten.push(Event::InlineHtml(self.before(&event, bytes.start).into()));
            if let Some(html) = self.whole_block(&event, &bytes) {
                events.find(|(event, _)| matches!(event, Event::End(_)));
                rewritten.push(Event::InlineHtml(html.into()));
            } else {
                rewritten.push(self.rewrite(event, bytes));
            }
        }
        let mut html = String::new();
        html::push_html(&mut html, rewritten.into_iter());
        html
    }

    /// What has to come before an event at the byte `at`: the lines that were removed there, or closing tags.
    fn before(&mut self, event: &Event<'_>, at: usize) -> String {
        let (open, close) = match event {
            Event::End(TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item | TagEnd::TableCell) => {
                return self.tags.close_styles();
            }
            Event::Start(Tag::Item) => ("<li class=was>", "</li>"),
            Event::Start(Tag::TableRow) => ("<tr class=was><td colspan=99>", "</td></tr>"),
            Event::Start(Tag::Paragraph | Tag::Heading { .. } | Tag::CodeBlock(_) | Tag::Table(_) | Tag::List(_)) => {
                ("", "")
            }
            _ => return String::new(),
        };
        let removed = self.removed_blocks(at);
        if removed.is_empty() { removed } else { [open, &removed, close].concat() }
    }

    fn removed_blocks(&mut self, up_to: usize) -> String {
        let mut html = String::new();
        while let Some(removed) =
            self.marks.removed.pop_front_if(|removed| removed.at < up_to || (removed.at == up_to && removed.is_lines))
        {
            let text = mend(removed.text.trim_start(), false);
            html += &format!(
                "<del class='was lines'>{}</del>",
                Renderer::new(self.shared, &text, None, Marks::default()).into_html()
            );
        }
        html
    }

    /// None unless the event starts a figure that can be drawn, or Markdown between tags.
    fn whole_block(&mut self, event: &Event<'_>, bytes: &Range<usize>) -> Option<String> {
        let block = &self.source[bytes.clone()];
        match event {
            Event::Start(Tag::HtmlBlock) if tags::starts_layout(block) => Some(self.between_tags(bytes)),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                let figure = match language_of(info) {
                    "mermaid" => Figure::Mermaid,
                    "math" => Figure::BlockFormula,
                    _ => return None,
                };
                let (_, rest) = block.trim_end().split_once('\n')?;
                let (source, _) = rest.rsplit_once('\n').filter(|(_, fence)| fence.ends_with(['`', '~']))?;
                let drawn = self.draw(figure, source)?;
                self.marks.removed.retain(|removed| !bytes.contains(&removed.at));
                let line = self.line_attributes(bytes);
                Some(format!("<figure tabindex=0 data-quote='{}'{line}>{drawn}</figure>", escape(source.trim())))
            }
            _ => None,
        }
    }

    /// What could hide a part of a request for consent is not drawn.
    pub(super) fn draw(&self, figure: Figure, source: &str) -> Option<String> {
        let Shared { writer, draw, .. } = self.shared;
        let can_hide = figure != Figure::Mermaid && ["phantom", "color"].iter().any(|name| source.contains(name));
        let may_draw = !(writer.marks(source) || (can_hide && writer.reveal != Reveal::Nothing));
        (may_draw && self.started.elapsed() < DRAWING_TIME).then(|| draw(figure, source))?
    }

    fn between_tags(&mut self, bytes: &Range<usize>) -> String {
        let mut html = String::new();
        let mut start = bytes.start;
        for tag in tags::layout_in(&self.source[bytes.clone()]) {
            html += &self.blocks_after_blanks(start..bytes.start + tag.start);
            start = bytes.start + tag.end;
            let is_open = self.shared.writer.reveal != Reveal::Nothing;
            html += &self.tags.layout(&self.source[start - tag.len()..start], is_open);
        }
        html + &self.blocks_after_blanks(start..bytes.end)
    }

    /// Indented under a tag, it is no code.
    fn blocks_after_blanks(&mut self, bytes: Range<usize>) -> String {
        self.blocks(bytes.end - self.source[bytes.clone()].trim_start().len()..bytes.end)
    }

    /// Replaces an event by our own HTML wherever the library's would not do.
    fn rewrite<'text>(&mut self, event: Event<'text>, bytes: Range<usize>) -> Event<'text> {
        let writer = self.shared.writer;
        let words = writer.words;
        let html = match event {
            Event::Text(text) | Event::Html(text) if self.verbatim.is_some() => self.verbatim_lines(&text, bytes),
            Event::Text(text) => self.prose(&text, bytes),
            Event::InlineHtml(tag) if tags::is_break(&tag) => {
                format!("<br data-quote=' '{}>", self.line_attributes(&bytes))
            }
            Event::Html(text) | Event::InlineHtml(text) => {
                let rest_of_line = self.source[bytes.end..].lines().next().unwrap_or_default();
                self.tags.style(&text, rest_of_line).unwrap_or_else(|| self.whole(&writer.text(&text), &bytes))
            }
            Event::Code(text) => self.whole(&format!("<code>{}</code>", writer.text(&text)), &bytes),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => self.open_verbatim(language_of(&info)),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented) | Tag::HtmlBlock) => self.open_verbatim(""),
            Event::End(TagEnd::CodeBlock | TagEnd::HtmlBlock) => {
                self.verbatim = None;
                "</code></pre>".to_owned()
            }
            Event::Start(Tag::Heading { level, .. }) => format!("<{}>", demoted(level)),
            Event::End(TagEnd::Heading(level)) => format!("</{}>", demoted(level)),
            Event::Start(Tag::BlockQuote(Some(kind))) => open_alert(kind, words),
            Event::Start(Tag::List(first)) => {
                self.lists.push(first);
                return event;
            }
            Event::End(TagEnd::List(_)) => {
                self.lists.pop();
                return event;
            }
            Event::Start(Tag::Item) => self.open_item(&self.source[bytes]),
            Event::Start(Tag::Link { link_type: LinkType::Email, dest_url, .. }) => {
                self.links.open_link(&format!("mailto:{dest_url}"))
            }
            Event::Start(Tag::Link { dest_url, .. }) => self.links.open_link(&dest_url),
            Event::Start(Tag::Image { dest_url, .. }) => {
                let line = self.line_attributes(&bytes);
                self.links.open_image(&dest_url, &self.shared.pictures, &line, writer)
            }
            Event::End(TagEnd::Link | TagEnd::Image) => self.links.close().to_owned(),
            Event::TaskListMarker(is_done) => {
                let (done, label) = if is_done { (" data-done", words.task_done) } else { ("", words.task_open) };
                let edited = if self.marks.is_added(&bytes) { " data-new" } else { "" };
                format!("<span class=task role=img{done}{edited} aria-label='{label}'></span>")
            }
            // The library would make ids and links of a footnote's name.
            Event::FootnoteReference(name) => format!("<sup>{}</sup>", escape(&name)),
            Event::Start(Tag::FootnoteDefinition(name)) => format!("<div class=footnote><sup>{}</sup>", escape(&name)),
            Event::End(TagEnd::FootnoteDefinition) => "</div>".to_owned(),
            other => return other,
        };
        Event::InlineHtml(html.into())
    }

    /// A step keeps the number that the rest of a plan calls it by. Only a repeated number counts up.
    fn open_item(&self, item: &str) -> String {
        let written = item.trim_start().split(['.', ')']).next().and_then(|digits| digits.parse::<u64>().ok());
        match written.filter(|number| self.lists.last() != Some(&Some(*number))) {
            Some(number) => format!("<li value={number}>"),
            None => "<li>".to_owned(),
        }
    }

    fn open_verbatim(&mut self, language: &str) -> String {
        self.verbatim = Some(Verbatim { colourer: Colourer::new(language) });
        let failure = format!("<p class=hint>{}</p>", self.shared.writer.words.diagram_failed);
        format!("{}<pre><code>", if language == "mermaid" { &failure } else { "" })
    }
}
