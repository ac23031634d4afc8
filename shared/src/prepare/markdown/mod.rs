//! GitHub's Markdown as HTML.

mod html;
mod pieces;

use self::pieces::Pieces;
use super::markup::{Reveal, Writer};
use super::parts::{Html, List, LongText, Parts, Size};
use super::verbatim;
use crate::widget::Rendered;

struct Markdown {
    source: String,
    pieces: Pieces,
    writer: Writer,
    is_reviewed: bool,
}

pub(super) fn render(source: &str, is_reviewed: bool, writer: Writer, parts: &mut Parts) -> Rendered {
    let source = source.replace("\r\n", "\n");
    let pieces = Pieces::of(&source, writer);
    let html = "<div class=markdown>".to_owned();
    let mut rendered = Rendered { html, hides_something: pieces.hides_something, ..Rendered::default() };
    let count = pieces.all.len();
    parts.add(Box::new(Markdown { source: source.clone(), pieces, writer, is_reviewed }), count, &mut rendered);
    rendered.html += "</div>";
    // Rendering drops some of a text, such as a link's unused definition, and what is approved must be there whole.
    if writer.reveal != Reveal::Nothing {
        rendered.html += &format!("<details class=source><summary>{}</summary><pre>", writer.words.source);
        verbatim::render(&source, "", writer, parts, &mut rendered);
        rendered.html += "</pre></details>";
    }
    rendered
}

impl LongText for Markdown {
    fn source(&self) -> &str {
        &self.source
    }

    fn size(&self, _: List, index: usize) -> Option<Size> {
        Some(self.pieces.all.get(index)?.size)
    }

    fn write(&self, _: List, index: usize, html: &mut Html<'_>) {
        let piece = &self.pieces.all[index];
        let text = piece.text(&self.source);
        let lines = self.is_reviewed.then(|| html::LineNumbers::new(&text, piece.opening.len(), piece.first_line));
        html.push(&html::of(&text, &self.pieces.links, lines, self.writer));
        html.spend(piece.size.work);
    }
}
