//! The HTML of one piece of Markdown. Raw HTML stays text, only web and mail links work, and no image loads by itself.

use std::collections::HashMap;

use linkify::{LinkFinder, LinkKind};
use pulldown_cmark::{
    BrokenLink, CodeBlockKind, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd, TextMergeWithOffset, html,
};

use crate::prepare::highlight::Colourer;
use crate::prepare::markup::{Writer, escape};
use crate::words::fill;

pub(super) const FLAVOUR: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_GFM)
    .union(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS);

/// `links` are those that other pieces may define. In a review there are `lines`, and every text says which it is from.
pub(super) fn of(text: &str, links: &HashMap<String, String>, lines: Option<LineNumbers>, writer: Writer) -> String {
    let mut renderer = Renderer { writer, lines, verbatim: None, open: Vec::new() };
    let find_link = |link: BrokenLink<'_>| Some((links.get(&link.reference.to_lowercase())?.clone().into(), "".into()));
    let parser = Parser::new_with_broken_link_callback(text, FLAVOUR, Some(find_link));
    let events = TextMergeWithOffset::new(parser.into_offset_iter());
    let mut html = String::new();
    html::push_html(&mut html, events.map(|(event, range)| renderer.rewrite(event, range.start)));
    html
}

pub(super) struct LineNumbers {
    first: usize,
    /// The byte at which each line starts.
    starts: Vec<usize>,
}

impl LineNumbers {
    /// The line at the byte `start` has the number `first`. Those before it have none.
    pub(super) fn new(text: &str, start: usize, first: usize) -> Self {
        let after_line_feeds = text[start..].match_indices('\n').map(|(at, _)| start + at + 1);
        Self { first, starts: [start].into_iter().chain(after_line_feeds).collect() }
    }

    fn at(&self, byte: usize) -> Option<usize> {
        Some(self.first + self.starts.partition_point(|start| *start <= byte).checked_sub(1)?)
    }
}

struct Renderer {
    writer: Writer,
    lines: Option<LineNumbers>,
    /// The block that is open, if it is one that is shown as it was written.
    verbatim: Option<Verbatim>,
    /// The links and images that are open, the innermost last.
    open: Vec<Inline>,
}

struct Verbatim {
    colourer: Option<Colourer>,
}

/// What a link or an image has become.
#[derive(Clone, Copy, PartialEq)]
enum Inline {
    Link,
    InertLink,
    /// A button that loads an image.
    RemoteImage,
}

impl Inline {
    fn closing_tags(self) -> &'static str {
        match self {
            Self::Link => "</a>",
            Self::InertLink => "</span>",
            Self::RemoteImage => "</span></button>",
        }
    }
}

fn has_scheme(url: &str, schemes: &[&str]) -> bool {
    schemes.iter().any(|scheme| url.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme)))
}

/// A link's address shows as its title, whatever its text claims.
fn link_tag(url: &str) -> String {
    format!("<a href='{0}' title='{0}' target=_blank rel='noopener noreferrer'>", escape(url))
}

/// The host that a browser would ask for this URL, which has a scheme.
fn host_of(url: &str) -> &str {
    let authority = url.split(['/', '\\', '?', '#']).filter(|piece| !piece.is_empty()).nth(1).unwrap_or_default();
    authority.rsplit('@').next().unwrap_or(authority)
}

/// The dialog's own title is the `h1`.
fn demoted(level: HeadingLevel) -> HeadingLevel {
    HeadingLevel::try_from(level as usize + 1).unwrap_or(level)
}

impl Renderer {
    /// Replaces an event, which starts at the byte `at`, by our own HTML wherever the library's would not do.
    fn rewrite<'text>(&mut self, event: Event<'text>, at: usize) -> Event<'text> {
        let words = self.writer.words;
        let html = match event {
            Event::Text(text) | Event::Html(text) if self.verbatim.is_some() => self.verbatim_lines(&text, at),
            Event::Text(text) => {
                let html = self.prose(&text);
                self.with_line_number(html, at, 0)
            }
            Event::Html(text) | Event::InlineHtml(text) => {
                let html = self.writer.text(&text);
                self.with_line_number(html, at, 0)
            }
            Event::Code(text) => {
                let html = format!("<code>{}</code>", self.writer.text(&text));
                self.with_line_number(html, at, 0)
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
            Event::Start(Tag::Heading { level, .. }) => format!("<{}>", demoted(level)),
            Event::End(TagEnd::Heading(level)) => format!("</{}>", demoted(level)),
            Event::Start(Tag::Link { link_type: LinkType::Email, dest_url, .. }) => {
                self.open_link(&format!("mailto:{dest_url}"))
            }
            Event::Start(Tag::Link { dest_url, .. }) => self.open_link(&dest_url),
            Event::Start(Tag::Image { dest_url, .. }) => self.open_image(&dest_url),
            Event::End(TagEnd::Link | TagEnd::Image) => self.open.pop().map_or("", Inline::closing_tags).to_owned(),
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

    /// Links do not nest, so one inside another, or inside an image, is inert.
    fn open_link(&mut self, url: &str) -> String {
        if has_scheme(url, &["http://", "https://", "mailto:"]) && self.open.is_empty() {
            self.open.push(Inline::Link);
            link_tag(url)
        } else {
            self.open.push(Inline::InertLink);
            format!("<span class=inert title='{}'>", escape(url))
        }
    }

    fn open_image(&mut self, url: &str) -> String {
        if !has_scheme(url, &["https://"]) || self.open.contains(&Inline::RemoteImage) {
            return self.open_link(url);
        }
        self.open.push(Inline::RemoteImage);
        let label = fill(self.writer.words.load_image, host_of(url));
        format!("<button class=remote data-src='{}'>{}<span>", escape(url), escape(&label))
    }

    fn open_verbatim(&mut self, language: &str) -> String {
        self.verbatim = Some(Verbatim { colourer: Colourer::new(language) });
        "<pre><code>".to_owned()
    }

    /// Text, in which a bare web address is a link.
    fn prose(&self, text: &str) -> String {
        let mut html = String::new();
        for span in LinkFinder::new().kinds(&[LinkKind::Url]).spans(text) {
            let piece = self.writer.text(span.as_str());
            let is_web_address = span.kind().is_some() && has_scheme(span.as_str(), &["http://", "https://"]);
            if is_web_address && self.open.is_empty() {
                html += &format!("{}{piece}</a>", link_tag(span.as_str()));
            } else {
                html += &piece;
            }
        }
        html
    }

    fn verbatim_lines(&mut self, text: &str, at: usize) -> String {
        let mut html = String::new();
        for (below, line) in text.split_inclusive('\n').enumerate() {
            let mut spans = Vec::new();
            if let Some(Verbatim { colourer: Some(colourer) }) = &mut self.verbatim {
                colourer.add_line(line, &mut spans);
            }
            let code = self.writer.code(line, 0, &spans);
            html += &self.with_line_number(code, at, below);
        }
        html
    }

    /// In a review, wraps `html` in its line number. It comes from so many lines `below` the byte `at`.
    fn with_line_number(&self, html: String, at: usize, below: usize) -> String {
        let Some(line) = self.lines.as_ref().and_then(|lines| lines.at(at)) else { return html };
        format!("<span data-line={}>{html}</span>", line + below)
    }
}
