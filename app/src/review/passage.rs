//! The lines and the text that a comment is about.

use shared::answer::{Comment, Side};
use shared::draft::DraftComment;
use wasm_bindgen::JsCast;
use web_sys::{Element, Node};

use crate::dom;

/// A line of a diff, or a piece of a line of prose.
pub const LINE: &str = "[data-line]";
const QUOTE_CHARACTERS: usize = 2_000;

pub struct Passage {
    pub lines: Vec<Element>,
    quote: String,
}

impl Passage {
    /// The lines that the selection touches in its first file.
    pub fn selected(root: &Element) -> Option<Self> {
        let selection = dom::text_selection()?;
        let range = selection.get_range_at(0).ok()?;
        let start = range.start_container().ok().filter(|start| root.contains(Some(start)))?;
        let file = line_around(start).and_then(|line| dom::closest(&line, ".file"));
        let mut lines = dom::all(file.as_ref().unwrap_or(root), LINE);
        lines.retain(|line| range.intersects_node(line) == Ok(true));
        // A triple click reaches to the very start of the next line.
        let ends_at_start_of_last =
            range.end_offset() == Ok(0) && range.end_container().ok().and_then(line_around).as_ref() == lines.last();
        if lines.len() > 1 && ends_at_start_of_last {
            lines.pop();
        }
        (!lines.is_empty()).then(|| Self { lines, quote: selection.to_string().into() })
    }

    pub fn whole_line(root: &Element, line: Element) -> Option<Self> {
        let pieces = if dom::is(&line, ".line") {
            vec![line.clone()]
        } else {
            dom::all(root, &format!("[data-line='{}']", line_number(&line)?))
        };
        Some(Self { lines: vec![line], quote: pieces.iter().filter_map(|piece| piece.text_content()).collect() })
    }

    /// A new comment on it, with no text yet.
    pub fn into_comment(self) -> Option<DraftComment> {
        // Removed lines have the old file's numbers, which count only where nothing else is meant.
        let is_old = self.lines.iter().all(is_removed);
        let counted = self.lines.iter().filter(|line| is_removed(line) == is_old);
        let numbers: Vec<usize> = counted.filter_map(line_number).collect();
        let first = *numbers.first()? as u64;
        let last = *numbers.last()? as u64;
        let file = dom::closest(self.lines.first()?, ".file");
        let side = if is_old { Side::Old } else { Side::New };
        Some(DraftComment {
            id: format!("c{}", js_sys::Date::now() as u64),
            panel: file.as_ref().and_then(|file| dom::number_attribute(file, "data-panel")),
            comment: Comment {
                file: file.as_ref().and_then(|file| file.get_attribute("data-path")),
                line: first,
                end_line: (last != first).then_some(last),
                side: file.is_some().then_some(side),
                quote: self.quote.trim_end_matches('\n').chars().take(QUOTE_CHARACTERS).collect(),
                text: String::new(),
            },
        })
    }
}

pub fn line_number(line: &Element) -> Option<usize> {
    dom::number_attribute(line, "data-line")
}

fn line_around(node: Node) -> Option<Element> {
    let element = node.dyn_ref::<Element>().cloned().or_else(|| node.parent_element())?;
    dom::closest(&element, LINE)
}

fn is_removed(line: &Element) -> bool {
    dom::is(line, "[data-kind=removed]")
}
