//! The comments' boxes, each under the last line that it is about.

use leptos::prelude::*;
use shared::answer::Side;
use shared::draft::DraftComment;
use shared::words::Words;
use web_sys::Element;

use crate::dom;
use crate::parts::LazyHtml;
use crate::state::DialogState;

pub fn keep_shown(dialog: DialogState, html: LazyHtml) {
    let comments = Memo::new(move |_| dialog.with_draft(|draft| draft.comments.clone()));
    dom::effect(move || {
        html.drawn.track();
        let comments = comments.get();
        let Some(root) = html.element() else { return };
        for shown in dom::all(&root, ".comment") {
            let id = shown.get_attribute("data-comment").unwrap_or_default();
            if !comments.iter().any(|comment| comment.id == id) {
                shown.remove();
            }
        }
        for comment in &comments {
            show(&root, comment, dialog.words());
        }
    });
}

/// Returns whether the new comment's box has the focus.
pub fn add(dialog: DialogState, root: &Element, comment: DraftComment) -> bool {
    dialog.change_draft(|draft| draft.comments.push(comment.clone()));
    show(root, &comment, dialog.words());
    dom::focus(root, &format!("[data-comment={}] textarea", comment.id))
}

/// Changes the comment whose box `inside` is in.
pub fn set_text(dialog: DialogState, inside: &Element, text: String) {
    if let Some(index) = index_of(dialog, inside) {
        dialog.change_draft(|draft| draft.comments[index].comment.text = text);
    }
}

/// Removes the comment whose box `inside` is in.
pub fn remove(dialog: DialogState, inside: &Element) {
    if let Some(index) = index_of(dialog, inside) {
        dialog.change_draft(|draft| {
            draft.comments.remove(index);
        });
    }
}

fn index_of(dialog: DialogState, inside: &Element) -> Option<usize> {
    let id = dom::closest(inside, ".comment")?.get_attribute("data-comment")?;
    untrack(|| dialog.with_draft(|draft| draft.comments.iter().position(|comment| comment.id == id)))
}

/// Does nothing while the comment's line is not drawn.
fn show(root: &Element, written: &DraftComment, words: &Words) {
    // The id goes into a selector and into HTML, and may have come from another page.
    if !written.id.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return;
    }
    let selector = format!("[data-comment={}]", written.id);
    if dom::find(root, &selector).is_none() {
        let Some(block) = block_of_last_line(root, written) else { return };
        insert_after(&block, &box_html(&written.id, words));
        if let Some(quote) = dom::find(root, &format!("{selector} q")) {
            quote.set_text_content(Some(&written.comment.quote));
        }
    }
    if let Some(control) = dom::find(root, &format!("{selector} textarea")) {
        dom::set_value(&control, &written.comment.text);
    }
}

fn block_of_last_line(root: &Element, DraftComment { panel, comment, .. }: &DraftComment) -> Option<Element> {
    let panel = panel.map(|index| format!("[data-panel='{index}'] ")).unwrap_or_default();
    let side =
        if comment.side == Some(Side::Old) { "[data-kind=removed]" } else { ":not([data-kind=removed], .duplicate)" };
    let last = comment.end_line.unwrap_or(comment.line);
    let line = dom::find(root, &format!("{panel}[data-line='{last}']{side}"))?;
    dom::closest(&line, ".line, p, li, pre, table, h2, h3, h4, h5, h6")
}

fn box_html(id: &str, words: &Words) -> String {
    format!(
        "<div class=comment data-comment={id}><q></q><button class=quiet>{}</button>\
         <textarea class=control rows=2 aria-label='{}' placeholder='{}'></textarea></div>",
        words.remove, words.comment, words.comment_hint
    )
}

/// For an item of a list, the box goes inside it, and before any list that is nested there.
fn insert_after(block: &Element, html: &str) {
    let nested_list = block.last_element_child().filter(|last| dom::is(last, "li > :is(ul, ol)"));
    let _ = match nested_list {
        Some(list) => list.insert_adjacent_html("beforebegin", html),
        None if dom::is(block, "li") => block.insert_adjacent_html("beforeend", html),
        None => block.insert_adjacent_html("afterend", html),
    };
}
