//! A patch's files: which are folded, which the person has viewed, and more of their lines.

use leptos::prelude::*;
use leptos::task::spawn_local;
use shared::protocol::review::{ReviewQuery, Spot};
use web_sys::Element;

use super::{host, lines};
use crate::dom;
use crate::parts::LazyHtml;
use crate::state::Notice;

pub fn fold(file: &Element, is_folded: bool) {
    let _ = file.toggle_attribute_with_force("data-folded", is_folded);
    if let Some(button) = dom::find(file, ".fold") {
        let _ = button.set_attribute("aria-expanded", &(!is_folded).to_string());
    }
    // Its header may have stuck to the top from far above.
    if is_folded && file.contains(document().active_element().as_deref()) {
        dom::scroll_into_view(file);
    }
}

/// A file folds as it is marked. Those of the round `before` start so.
pub fn keep_viewed(html: LazyHtml, before: &[usize]) {
    if !before.is_empty()
        && !html.dialog.is_past()
        && untrack(|| html.dialog.with_draft(|draft| draft.viewed.is_empty()))
    {
        html.dialog.change_draft(|draft| draft.viewed = before.to_vec());
    }
    let viewed = Memo::new(move |_| html.dialog.with_draft(|draft| draft.viewed.clone()));
    dom::effect(move || {
        html.drawn.track();
        let viewed = viewed.read();
        for button in html.element().map(|root| dom::all(&root, ".viewed")).unwrap_or_default() {
            let is_viewed = lines::spot_of(&button).panel.is_some_and(|panel| viewed.contains(&panel));
            if let Some(file) =
                dom::closest(&button, ".file").filter(|_| dom::is(&button, "[aria-pressed=true]") != is_viewed)
            {
                let _ = button.set_attribute("aria-pressed", &is_viewed.to_string());
                fold(&file, is_viewed);
            }
        }
    });
}

/// Of the file that `inside` is in. Returns whether it is viewed now.
pub fn toggle_viewed(html: LazyHtml, inside: &Element) -> bool {
    let Some(panel) = lines::spot_of(inside).panel.filter(|_| dom::is(inside, ".file:not([data-since]) *")) else {
        return false;
    };
    let was_viewed = untrack(|| html.dialog.with_draft(|draft| draft.viewed.contains(&panel)));
    html.dialog.change_draft(|draft| {
        draft.viewed.retain(|other| *other != panel);
        draft.viewed.extend((!was_viewed).then_some(panel));
    });
    !was_viewed
}

pub fn show_more(html: LazyHtml, button: Element) {
    let [from, end] = ["data-from", "data-to"].map(|name| dom::number_attribute(&button, name).unwrap_or(0));
    let query = ReviewQuery::Context(Spot { line: from, ..lines::spot_of(&button) }, end);
    spawn_local(async move {
        match host::ask::<String>(html, &query).await {
            Some(lines) => _ = html.replace(&button, &lines),
            None if html.element().is_some() => {
                html.dialog.notify(Notice::Failed(html.dialog.words().file_changed.to_owned()))
            }
            None => {}
        }
    });
}
