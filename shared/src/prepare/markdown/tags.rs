//! The few HTML tags that models write for what Markdown lacks. None has attributes, and any other stays text.

use std::ops::Range;

const BREAKS: [&str; 3] = ["<br>", "<br/>", "<br />"];
const LAYOUT: [&str; 5] = ["<details>", "<details open>", "</details>", "<summary>", "</summary>"];
const STYLES: [&str; 8] = ["b", "strong", "i", "em", "kbd", "sub", "sup", "code"];
/// More of `sub` would shrink a text out of sight.
const MOST_STYLES: usize = 2;

pub(super) fn is_break(tag: &str) -> bool {
    BREAKS.iter().any(|known| tag.eq_ignore_ascii_case(known))
}

fn layout_at_start(text: &str) -> Option<&'static str> {
    LAYOUT.into_iter().chain(BREAKS).find(|tag| text.starts_with(tag))
}

/// Whether a block of HTML is Markdown between such tags.
pub(super) fn starts_layout(block: &str) -> bool {
    layout_at_start(block.trim_start()).is_some()
}

/// The bytes of those tags, in order.
pub(super) fn layout_in(block: &str) -> Vec<Range<usize>> {
    block.match_indices('<').filter_map(|(at, _)| Some(at..at + layout_at_start(&block[at..])?.len())).collect()
}

/// What is open, so that no tag closes another's element, or runs on.
#[derive(Default)]
pub(super) struct OpenTags {
    styles: Vec<&'static str>,
    details: usize,
    has_summary: bool,
}

impl OpenTags {
    /// None if it stays text, as one does that its line does not close.
    pub(super) fn style(&mut self, tag: &str, rest_of_line: &str) -> Option<String> {
        let name = tag.strip_prefix('<')?.strip_suffix('>')?;
        if let Some(name) = name.strip_prefix('/') {
            return self.styles.pop_if(|open| *open == name).map(|name| format!("</{name}>"));
        }
        let name = STYLES.into_iter().find(|style| *style == name)?;
        (self.styles.len() < MOST_STYLES && rest_of_line.contains(&format!("</{name}>"))).then(|| {
            self.styles.push(name);
            format!("<{name}>")
        })
    }

    pub(super) fn close_styles(&mut self) -> String {
        self.styles.drain(..).rev().map(|name| format!("</{name}>")).collect()
    }

    /// `tag` is one that `layout_in` has found.
    pub(super) fn layout(&mut self, tag: &str, is_open: bool) -> String {
        let end_of_summary = if std::mem::take(&mut self.has_summary) { "</summary>" } else { "" };
        let html = match tag {
            "<details>" | "<details open>" => {
                self.details += 1;
                if is_open || tag != "<details>" { "<details open>" } else { "<details>" }
            }
            "</details>" if self.details > 0 => {
                self.details -= 1;
                "</details>"
            }
            "<summary>" if self.details > 0 => {
                self.has_summary = true;
                "<summary>"
            }
            _ => "",
        };
        [end_of_summary, html].concat()
    }

    pub(super) fn close_all(&mut self) -> String {
        self.close_styles() + &self.layout("", false) + &"</details>".repeat(std::mem::take(&mut self.details))
    }
}
