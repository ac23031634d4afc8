//! GitHub's Markdown as HTML. Raw HTML stays text, only web and mail links work, and no image loads by itself.

use linkify::{LinkFinder, LinkKind};
use pulldown_cmark::{
    CodeBlockKind, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd, TextMergeWithOffset, html,
};

use super::Context;
use super::highlight::Colourer;
use super::markup::{Reveal, Writer, escape};
use crate::node::Rendered;
use crate::words::fill;

const FLAVOUR: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_GFM)
    .union(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS);

pub(super) fn render(source: &str, reviewed: bool, context: &mut Context) -> Rendered {
    let source = source.replace("\r\n", "\n");
    let writer = Writer {
        words: context.words,
        reveal: if context.exact { Reveal::Characters } else { Reveal::Nothing },
        marked: false,
    };
    let line_starts =
        reviewed.then(|| [0].into_iter().chain(source.match_indices('\n').map(|(at, _)| at + 1)).collect());
    let mut page = Page { context, writer, line_starts, verbatim: None, closers: Vec::new() };
    let events = TextMergeWithOffset::new(Parser::new_ext(&source, FLAVOUR).into_offset_iter());
    let mut out = "<div class=markdown>".to_owned();
    html::push_html(&mut out, events.map(|(event, range)| page.event(event, range.start)));
    out += "</div>";
    // Rendering drops some of a text, such as a link's unused definition, and what is approved must be there whole.
    if page.context.exact {
        let whole = page.writer.text(&source);
        out += &format!(
            "<details class=source><summary>{}</summary><pre>{whole}</pre></details>",
            page.context.words.source
        );
    }
    Rendered { html: out, hides_something: page.writer.marked, ..Rendered::default() }
}

struct Page<'context> {
    context: &'context mut Context,
    writer: Writer,
    /// In a review, every text says which line it is from.
    line_starts: Option<Vec<usize>>,
    /// Inside a block that is shown as it was written.
    verbatim: Option<Option<Colourer>>,
    /// What ends each link and image that is open.
    closers: Vec<&'static str>,
}

fn has_scheme(url: &str, schemes: &[&str]) -> bool {
    schemes.iter().any(|scheme| url.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme)))
}

/// A link's address shows as its title, whatever its text claims.
fn link(url: &str) -> String {
    format!("<a href='{0}' title='{0}' target=_blank rel='noopener noreferrer'>", escape(url))
}

/// The dialog's own title is the `h1`.
fn lower(level: HeadingLevel) -> HeadingLevel {
    HeadingLevel::try_from(level as usize + 1).unwrap_or(level)
}

impl Page<'_> {
    fn event<'text>(&mut self, event: Event<'text>, at: usize) -> Event<'text> {
        let words = self.context.words;
        let html = match event {
            Event::Text(text) | Event::Html(text) if self.verbatim.is_some() => self.verbatim_lines(&text, at),
            Event::Text(text) => {
                let html = self.prose(&text);
                self.anchored(html, at, 0)
            }
            Event::Html(text) | Event::InlineHtml(text) => {
                let html = self.writer.text(&text);
                self.anchored(html, at, 0)
            }
            Event::Code(text) => {
                let html = format!("<code>{}</code>", self.writer.text(&text));
                self.anchored(html, at, 0)
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                self.open_verbatim(info.split([' ', ',', '{']).next().unwrap_or_default())
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented) | Tag::HtmlBlock) => self.open_verbatim(""),
            Event::Start(Tag::MetadataBlock(_)) => self.open_verbatim("yaml"),
            Event::End(TagEnd::CodeBlock | TagEnd::HtmlBlock | TagEnd::MetadataBlock(_)) => {
                self.verbatim = None;
                "</code></pre>".to_owned()
            }
            Event::Start(Tag::Heading { level, .. }) => format!("<{}>", lower(level)),
            Event::End(TagEnd::Heading(level)) => format!("</{}>", lower(level)),
            Event::Start(Tag::Link { link_type: LinkType::Email, dest_url, .. }) => {
                self.open_link(&format!("mailto:{dest_url}"))
            }
            Event::Start(Tag::Link { dest_url, .. }) => self.open_link(&dest_url),
            Event::Start(Tag::Image { dest_url, .. })
                if has_scheme(&dest_url, &["https://"]) && !self.closers.contains(&"</span></button>") =>
            {
                let host = dest_url
                    .split(['/', '\\', '?', '#'])
                    .filter(|piece| !piece.is_empty())
                    .nth(1)
                    .and_then(|host| host.rsplit('@').next())
                    .unwrap_or_default();
                self.closers.push("</span></button>");
                format!(
                    "<button class=remote data-src='{}'>{}<span>",
                    escape(&dest_url),
                    escape(&fill(words.load_image, host))
                )
            }
            Event::Start(Tag::Image { dest_url, .. }) => self.open_link(&dest_url),
            Event::End(TagEnd::Link | TagEnd::Image) => self.closers.pop().unwrap_or_default().to_owned(),
            Event::TaskListMarker(true) => {
                format!("<span class=task role=img data-done aria-label='{}'></span>", words.task_done)
            }
            Event::TaskListMarker(false) => {
                format!("<span class=task role=img aria-label='{}'></span>", words.task_open)
            }
            // The library would make ids and links of a footnote's name.
            Event::FootnoteReference(name) => format!("<sup>{}</sup>", escape(&name)),
            Event::Start(Tag::FootnoteDefinition(name)) => format!("<div class=footnote><sup>{}</sup>", escape(&name)),
            Event::End(TagEnd::FootnoteDefinition) => "</div>".to_owned(),
            other => return other,
        };
        Event::InlineHtml(html.into())
    }

    fn open_link(&mut self, url: &str) -> String {
        let works = has_scheme(url, &["http://", "https://", "mailto:"]) && self.closers.is_empty();
        self.closers.push(if works { "</a>" } else { "</span>" });
        if works { link(url) } else { format!("<span class=inert title='{}'>", escape(url)) }
    }

    fn open_verbatim(&mut self, language: &str) -> String {
        self.verbatim = Some(Colourer::new(language, &self.context.budget));
        "<pre><code>".to_owned()
    }

    /// Text, in which a bare web address is a link.
    fn prose(&mut self, text: &str) -> String {
        let mut finder = LinkFinder::new();
        let piece = |span: linkify::Span<'_>| match (self.writer.text(span.as_str()), span.kind()) {
            (html, Some(_)) if self.closers.is_empty() && has_scheme(span.as_str(), &["http://", "https://"]) => {
                format!("{}{html}</a>", link(span.as_str()))
            }
            (html, _) => html,
        };
        finder.kinds(&[LinkKind::Url]).spans(text).map(piece).collect()
    }

    fn verbatim_lines(&mut self, text: &str, at: usize) -> String {
        let line = |(below, line): (usize, &str)| {
            let mut spans = Vec::new();
            if let Some(Some(colourer)) = &mut self.verbatim {
                colourer.line(line, &mut spans, &mut self.context.budget);
            }
            let html = self.writer.code(line, 0, &spans);
            self.anchored(html, at, below)
        };
        text.split_inclusive('\n').enumerate().map(line).collect()
    }

    /// `html` comes from this many lines below byte `at`.
    fn anchored(&self, html: String, at: usize, below: usize) -> String {
        let Some(starts) = &self.line_starts else { return html };
        format!("<span data-line={}>{html}</span>", starts.partition_point(|start| *start <= at) + below)
    }
}
