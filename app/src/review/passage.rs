//! The lines and the text that a comment is about.

use shared::answer::{Comment, Side};
use shared::draft::DraftComment;
use wasm_bindgen::JsCast;
use web_sys::{Element, Node, Range};

use super::lines::{self, LINE, OLD_COLUMN, PANEL};
use crate::dom;

const QUOTE_CHARACTERS: usize = 2_000;

/// Each line, with as much of its text as is meant.
pub struct Passage(Vec<(Element, String)>);

impl Passage {
    /// What is selected in the panel where the selection began, and side by side, in that column.
    pub fn selected(root: &Element) -> Option<Self> {
        let selection = dom::text_selection()?;
        let range = selection.get_range_at(0).ok()?;
        let anchor = element_of(selection.anchor_node()?)
            .filter(|anchor| root.contains(Some(anchor)) && !dom::is(anchor, ".comment, .comment *"))?;
        let mut lines = dom::all(&dom::closest(&anchor, PANEL)?, LINE);
        lines.retain(|line| range.intersects_node(line) == Ok(true));
        if dom::is(root, "[data-split] *") {
            let is_left = dom::closest(&anchor, OLD_COLUMN).is_some();
            lines.retain(|line| dom::is(line, OLD_COLUMN) == is_left);
        }
        let mut pieces: Vec<_> =
            lines.into_iter().map(|line| (text_within(&line, &range), line)).map(|(text, line)| (line, text)).collect();
        // A triple click reaches to the very start of the next line.
        pieces.truncate(pieces.iter().rposition(|(_, text)| !text.is_empty())? + 1);
        pieces.drain(..pieces.iter().position(|(_, text)| !text.is_empty())?);
        Some(Self(pieces))
    }

    pub fn whole_line(line: Element) -> Option<Self> {
        let pieces = match dom::is(&line, ".line") {
            true => vec![line],
            false => dom::all(&dom::closest(&line, PANEL)?, &format!("[data-line='{}']", lines::number(&line, false)?)),
        };
        Some(Self(pieces.into_iter().map(|piece| (piece.clone(), whole_text(&piece))).collect()))
    }

    pub fn last_line(&self) -> Option<Element> {
        self.0.last().map(|(line, _)| line.clone())
    }

    fn quote(&self) -> String {
        let mut quote = String::new();
        let mut before: Option<&Element> = None;
        for (line, text) in &self.0 {
            let cell = |line| dom::closest(line, "td, th");
            quote += match before {
                None => "",
                Some(_) if quote.ends_with('\n') || line.has_attribute("data-rest") => "",
                Some(before)
                    if dom::is(line, ".line") || lines::number(before, false) != lines::number(line, false) =>
                {
                    "\n"
                }
                Some(before) if cell(before) != cell(line) => " | ",
                Some(_) => "",
            };
            quote += text;
            before = Some(line);
        }
        quote.trim_end_matches('\n').chars().take(QUOTE_CHARACTERS).collect()
    }

    /// A new comment on it, with no text yet.
    pub fn comment(&self) -> Option<DraftComment> {
        // The old file's numbers count only where nothing else is meant.
        let is_old = self.0.iter().all(|(line, _)| lines::is_old(line));
        let counted = self.0.iter().map(|(line, _)| line).filter(|line| lines::is_old(line) == is_old);
        let numbers: Vec<usize> = counted.filter_map(|line| lines::number(line, is_old)).collect();
        let (first, last) = (*numbers.first()? as u64, *numbers.last()? as u64);
        let line = self.last_line()?;
        let file = dom::closest(&line, ".file").and_then(|file| file.get_attribute("data-path"));
        let side = file.as_ref().map(|_| if is_old { Side::Old } else { Side::New });
        let (end_line, quote) = ((last > first).then_some(last), self.quote());
        Some(DraftComment {
            id: super::boxes::new_id(),
            panel: lines::spot_of(&line).panel,
            comment: Comment { file, line: first, end_line, side, quote, ..Comment::default() },
        })
    }
}

fn element_of(node: Node) -> Option<Element> {
    node.dyn_ref::<Element>().cloned().or_else(|| node.parent_element())
}

/// A figure is quoted by its source.
fn whole_text(line: &Element) -> String {
    line.get_attribute("data-quote").or_else(|| line.text_content()).unwrap_or_default()
}

fn text_within(line: &Element, selected: &Range) -> String {
    if line.has_attribute("data-quote") {
        return whole_text(line);
    }
    let part = selected.clone_range();
    if !line.contains(selected.start_container().ok().as_ref()) {
        let _ = part.set_start_before(line);
    }
    if !line.contains(selected.end_container().ok().as_ref()) {
        let _ = part.set_end_after(line);
    }
    part.to_string().into()
}
