//! The box of a comment, and its place right below the last line that it is about.

use shared::answer::Comment;
use shared::draft::{DraftComment, blob_in};
use shared::protocol::page::BLOBS_PATH;
use shared::words::{Words, fill};
use web_sys::Element;

use crate::dom;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Own,
    /// It is in the draft no more, and can be brought back.
    Removed,
    /// From the round with this number.
    Earlier(u32),
    Resolved(u32),
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Own => "own",
            Self::Removed => "removed",
            Self::Earlier(_) => "earlier",
            Self::Resolved(_) => "resolved",
        }
    }
}

pub fn find(root: &Element, id: &str) -> Option<Element> {
    dom::find(root, &format!("[data-comment={id}]")).map(Into::into)
}

pub fn remove(shown: &Element) {
    dom::closest(shown, "tr.comment-row").as_ref().unwrap_or(shown).remove();
}

/// Later ones sort after earlier ones.
pub fn new_id() -> String {
    format!("c{}", js_sys::Date::now() as u64)
}

pub fn empty(id: &str, words: &Words) -> String {
    format!("<div class=comment role=group aria-label='{}' data-comment={id}></div>", words.comment)
}

pub fn insert(line: &Element, id: &str, words: &Words) {
    let empty = empty(id, words);
    let (mut before, html) = match dom::closest(
        line,
        ".line, .header, pre > *, pre > code > *, figure, summary, p, li, tr, h2, h3, h4, h5, h6",
    ) {
        Some(row) if dom::is(&row, "tr") => (row, format!("<tr class=comment-row><td colspan=99>{empty}</td></tr>")),
        // The rest of an item, such as a nested list, goes on below it.
        Some(item) if dom::is(&item, "li") => (piece_in(&item, line), empty),
        Some(_) if dom::is(line, "pre *") => (line.clone(), empty),
        block => (block.unwrap_or(line.clone()), empty),
    };
    while let Some(next) = before.next_element_sibling().filter(|next| dom::is(next, ".comment, .comment-row")) {
        before = next;
    }
    let _ = before.insert_adjacent_html("afterend", &html);
}

/// The item's child that holds `line`.
fn piece_in(item: &Element, line: &Element) -> Element {
    let mut outwards = std::iter::successors(Some(line.clone()), |inner| inner.parent_element());
    outwards.find(|piece| piece.parent_element().as_ref() == Some(item)).unwrap_or(line.clone())
}

fn content(kind: Kind, written: &DraftComment, words: &Words) -> String {
    let button = |action: &str, label: &str| format!("<button class=quiet data-does={action}>{label}</button>");
    let round = |number| fill(words.round, number);
    let (name, buttons) = match kind {
        Kind::Own => {
            let can_suggest = written.comment.line > 0 && !written.first_line().is_old;
            let suggest = if can_suggest { button("suggest", words.suggest) } else { String::new() };
            return format!(
                "<header><q></q>{suggest}{}</header>\
                 <textarea class='control text' rows=2 aria-label='{}' placeholder='{}'></textarea>\
                 <div class=suggested><header><span>{}</span>{}</header>\
                 <textarea class='control suggestion' spellcheck=false aria-label='{3}'></textarea></div>",
                button("remove", words.remove),
                words.comment,
                words.comment_hint,
                words.suggestion,
                button("unsuggest", words.no_suggestion),
            );
        }
        Kind::Removed => (words.was_removed.to_owned(), button("restore", words.undo)),
        Kind::Earlier(number) => {
            (round(number), button("resolve", words.resolve) + &button("resend", words.send_again))
        }
        Kind::Resolved(number) => (round(number), button("reopen", words.reopen)),
    };
    format!("<header><b>{name}</b><q></q>{buttons}</header><p class=text></p><pre class='suggested suggestion'></pre>")
}

/// Its number on the stage, and on a page, which changes, the crop of what it was about.
fn fill_in_mark(shown: &Element, number: usize, comment: &Comment) {
    let number = if number == 0 { String::new() } else { number.to_string() };
    let _ = dom::find(shown, "header").map(|header| header.set_attribute("data-number", &number));
    let blob = comment.crop.as_deref().filter(|_| comment.url.is_some()).map(blob_in);
    let is_id = |blob: &&str| blob.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    if let Some(blob) = blob.filter(is_id).filter(|_| dom::find(shown, "img").is_none()) {
        let _ = shown.insert_adjacent_html("beforeend", &format!("<img alt='' src='{BLOBS_PATH}/{blob}'>"));
    }
}

/// Writes only what differs, which spares the caret.
pub fn fill_in(shown: &Element, kind: Kind, number: usize, written: &DraftComment, is_past: bool, words: &Words) {
    if shown.get_attribute("data-state").as_deref() != Some(kind.name()) {
        let _ = shown.set_attribute("data-state", kind.name());
        shown.set_inner_html(&content(kind, written, words));
    }
    let comment = &written.comment;
    let _ = shown.toggle_attribute_with_force("data-suggests", comment.suggestion.is_some());
    let _ = shown.toggle_attribute_with_force("data-past", is_past);
    if comment.region.is_some() {
        fill_in_mark(shown, number, comment);
    }
    let selector = comment.element.as_ref().map(|element| &element.selector);
    let name = selector.or(comment.file.as_ref()).filter(|_| comment.region.is_some() && comment.quote.is_empty());
    for (part, text) in [
        ("q", name.unwrap_or(&comment.quote).as_str()),
        (".text", &comment.text),
        (".suggestion", comment.suggestion.as_deref().unwrap_or_default()),
    ] {
        match dom::find(shown, part) {
            Some(control) if dom::is(&control, "textarea") => {
                dom::set_value(&control, text);
                let _ = control
                    .set_attribute("rows", &(text.split('\n').count() + text.len() / 100).clamp(2, 14).to_string());
                let _ = control.toggle_attribute_with_force("readonly", is_past);
            }
            Some(part) if part.text_content().as_deref() != Some(text) => part.set_text_content(Some(text)),
            _ => {}
        }
    }
}
