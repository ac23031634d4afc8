//! GitHub's Markdown as HTML.

mod edits;
mod formulas;
mod html;
mod line_numbers;
mod links;
mod mend;
mod pieces;
mod syntax;
mod tables;
mod tags;
#[cfg(test)]
mod tests;
mod text;

use self::edits::{Edits, Marks};
use self::html::{Renderer, Shared};
use self::line_numbers::LineNumbers;
pub(super) use self::links::has_pictures;
pub use self::links::local_pictures;
use self::pieces::{Piece, Pieces};
use super::markup::{Reveal, Writer};
use super::outline::{self, Entry};
use super::parts::{Html, List, LongText, Parts, Size};
use super::sources::{Draw, EarlierRound, ReviewSources};
use super::verbatim;
use crate::answer::Comment;
use crate::protocol::review::{MOST_FOUND, SOURCE_PANEL, Spot};
use crate::widget::{Rendered, ReviewAids};

/// With fewer headings, a document needs no outline.
const FEWEST_HEADINGS: usize = 3;

struct Markdown {
    source: String,
    pieces: Vec<Piece>,
    shared: Shared,
    is_reviewed: bool,
    edits: Option<Edits>,
}

pub(super) fn render(
    source: &str,
    review: Option<ReviewSources>,
    writer: Writer,
    draw: Draw,
    parts: &mut Parts,
) -> Rendered {
    let source = source.replace("\r\n", "\n");
    let Pieces { all: pieces, links, hides_something } = Pieces::of(&source, writer);
    let is_reviewed = review.is_some();
    let ReviewSources { pictures, earlier, .. } = review.unwrap_or_default();
    let edits = earlier.as_ref().map(|earlier| Edits::between(&earlier.text, &source));
    let shared = Shared { writer, draw, links, pictures };
    let markdown = Markdown { source: source.clone(), pieces, shared, is_reviewed, edits };

    let mut rendered = Rendered {
        hides_something,
        review: is_reviewed.then(|| markdown.aids(earlier.as_ref())),
        ..Rendered::default()
    };
    if let Some(earlier) = earlier.filter(|_| markdown.edits.as_ref().is_some_and(Edits::are_none)) {
        rendered.html += &earlier.notice_of_no_change(writer.words);
    }
    rendered.html += "<div class=markdown>";
    let count = markdown.pieces.len();
    parts.add(Box::new(markdown), count, &mut rendered);
    rendered.html += "</div>";
    // Rendering drops some of a text, such as a link's unused definition, and what is approved must be there whole.
    if writer.reveal != Reveal::Nothing {
        let summary = writer.words.source;
        rendered.html += &format!("<details class=source data-panel={SOURCE_PANEL}><summary>{summary}</summary><pre>");
        verbatim::render_source(&source, is_reviewed, writer, parts, &mut rendered);
        rendered.html += "</pre></details>";
    }
    rendered
}

impl Markdown {
    fn aids(&self, earlier: Option<&EarlierRound>) -> ReviewAids {
        let aids = ReviewAids { outline: self.outline(), ..ReviewAids::default() };
        let Some((earlier, edits)) = earlier.zip(self.edits.as_ref()) else { return aids };
        let lines: Vec<&str> = self.source.lines().collect();
        let place = |comment: &Comment| {
            let now = |line: u64| edits.line_now(line as usize, &lines);
            (Spot { line: now(comment.line), ..Spot::default() }, comment.end_line.map(now))
        };
        earlier.add_to(aids, place)
    }

    fn outline(&self) -> String {
        let headings: Vec<_> = self.pieces.iter().flat_map(|piece| &piece.headings).collect();
        let top = headings.iter().map(|heading| heading.level).min().unwrap_or_default();
        let ends = headings.iter().skip(1).map(|next| next.line).chain([usize::MAX]);
        let entries = headings.iter().zip(ends).map(|(heading, end)| Entry {
            spot: Spot { line: heading.line, ..Spot::default() },
            depth: heading.level - top,
            html: format!("<span class=name>{}</span>", self.shared.writer.text(&heading.text)),
            is_edited: self.edits.as_ref().is_some_and(|edits| edits.touch(heading.line..end)),
        });
        if headings.len() < FEWEST_HEADINGS { String::new() } else { outline::html(entries, self.shared.writer.words) }
    }
}

impl LongText for Markdown {
    fn source(&self) -> &str {
        &self.source
    }

    fn size(&self, _: List, index: usize) -> Option<Size> {
        Some(self.pieces.get(index)?.size)
    }

    fn write(&self, _: List, index: usize, html: &mut Html<'_>) {
        let piece = &self.pieces[index];
        let text = mend::mend(&piece.text(&self.source), index == 0);
        let repeated = self.source[piece.opening.clone()].matches('\n').count();
        let lines = self.is_reviewed.then(|| LineNumbers::new(&text, repeated, piece.first_line));
        let marks = match self.edits.as_ref().zip(lines.as_ref()) {
            Some((edits, lines)) => edits.marks(&text, lines, index + 1 == self.pieces.len()),
            None => Marks::default(),
        };
        html.push(&Renderer::new(&self.shared, &text, lines, marks).into_html());
        html.spend(piece.size.work);
    }

    fn locate(&self, spot: Spot) -> Option<Vec<(List, usize)>> {
        let index = self.pieces.partition_point(|piece| piece.first_line <= spot.line).saturating_sub(1);
        (self.is_reviewed && spot.panel.is_none()).then(|| vec![(0, index)])
    }

    fn find(&self, lowercase: &str) -> Option<Vec<Spot>> {
        let holds = |line: &str| {
            let line = line.to_lowercase();
            line.contains(lowercase) || line.replace(['*', '`'], "").contains(lowercase)
        };
        let found = self.source.lines().zip(1..).filter(|(line, _)| holds(line)).take(MOST_FOUND);
        self.is_reviewed.then(|| found.map(|(_, line)| Spot { line, ..Spot::default() }).collect())
    }

    fn lines(&self, first: Spot, last: usize) -> Option<String> {
        let lines = self.source.lines().take(last).skip(first.line.saturating_sub(1));
        self.is_reviewed.then(|| lines.collect::<Vec<_>>().join("\n"))
    }
}
