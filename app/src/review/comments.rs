//! This round's comments, which the draft holds, and those of the round before.

use leptos::prelude::*;
use leptos::task::spawn_local;
use shared::answer::Comment;
use shared::draft::DraftComment;
use shared::protocol::review::ReviewQuery;
use shared::widget::ReviewAids;
use web_sys::Element;

use super::boxes::{self, Kind};
use super::cursor::Cursor;
use super::{host, lines};
use crate::dom;
use crate::parts::LazyHtml;
use crate::state::Controls;

#[derive(Clone, Copy)]
pub struct Comments {
    html: LazyHtml,
    controls: Controls,
    /// One that is sent again has the id of the earlier one, and takes its place.
    pub all: Memo<Vec<(Kind, DraftComment)>>,
    /// As they were before a press took them, or their suggestions, away.
    removed: RwSignal<Vec<DraftComment>>,
    /// The id of the one that a key last went to.
    visited: StoredValue<String>,
}

impl Comments {
    pub fn new(html: LazyHtml, aids: &ReviewAids) -> Self {
        let (earlier, number) = (aids.earlier.clone(), aids.round.unwrap_or(1) - 1);
        let removed = RwSignal::new(Vec::<DraftComment>::new());
        let all = Memo::new(move |_| {
            html.dialog.with_draft(|draft| {
                let mut all: Vec<_> = draft.comments.iter().map(|own| (Kind::Own, own.clone())).collect();
                let gone = removed.get().into_iter().filter(|gone| draft.comments.iter().all(|own| own.id != gone.id));
                all.extend(gone.map(|gone| (Kind::Removed, gone)));
                let own: Vec<String> = all.iter().map(|(_, own)| own.id.clone()).collect();
                for comment in earlier.iter().filter(|earlier| !own.contains(&earlier.id)) {
                    let kind = if draft.resolved.contains(&comment.id) {
                        Kind::Resolved(number)
                    } else {
                        Kind::Earlier(number)
                    };
                    all.push((kind, comment.clone()));
                }
                // The id goes into a selector and into HTML, and may have come from another page.
                all.retain(|(_, comment)| comment.id.bytes().all(|byte| byte.is_ascii_alphanumeric()));
                all
            })
        });
        let comments = Self { html, controls: Controls::current(), all, removed, visited: StoredValue::default() };
        dom::effect(move || {
            html.drawn.track();
            comments.keep_shown(&all.get());
        });
        comments
    }

    /// A box waits until its line is drawn.
    fn keep_shown(self, all: &[(Kind, DraftComment)]) {
        let (Some(root), dialog) = (self.html.element(), self.html.dialog) else { return };
        for shown in dom::all(&root, ".comment") {
            let id = shown.get_attribute("data-comment").unwrap_or_default();
            if all.iter().all(|(_, comment)| comment.id != id) {
                boxes::remove(&shown);
            }
        }
        for (kind, comment) in all {
            if boxes::find(&root, &comment.id).is_none()
                && let Some(line) = lines::settled(&root, comment.last_line())
            {
                boxes::insert(&line, &comment.id, dialog.words());
            }
            if let Some(shown) = boxes::find(&root, &comment.id) {
                boxes::fill_in(&shown, *kind, comment, dialog.is_past(), dialog.words());
            }
        }
    }

    /// At once, so that the next key finds its box. Returns whether that has the focus.
    fn focus(self, id: &str, part: &str) -> bool {
        self.keep_shown(&self.all.get_untracked());
        self.html.element().and_then(|root| boxes::find(&root, id)).is_some_and(|shown| {
            dom::scroll_into_view(&shown);
            dom::focus(&shown, part)
        })
    }

    pub fn add(self, comment: DraftComment, below: &Element) -> bool {
        let id = comment.id.clone();
        boxes::insert(below, &id, self.html.dialog.words());
        self.html.dialog.change_draft(|draft| draft.comments.push(comment));
        self.focus(&id, "textarea")
    }

    /// That of the box which `inside` is in.
    fn around(self, inside: &Element) -> Option<DraftComment> {
        let id = dom::closest(inside, ".comment")?.get_attribute("data-comment")?;
        self.all.get_untracked().into_iter().map(|(_, comment)| comment).find(|comment| comment.id == id)
    }

    fn change(self, id: &str, change: &dyn Fn(&mut Comment)) {
        self.html.dialog.change_draft(|draft| {
            if let Some(own) = draft.comments.iter_mut().find(|own| own.id == id) {
                change(&mut own.comment);
            }
        });
    }

    pub fn on_input(self, control: &Element, text: &str) {
        let Some(DraftComment { id, .. }) = self.around(control) else { return };
        match dom::is(control, ".suggestion") {
            true => self.change(&id, &|comment| comment.suggestion = Some(text.to_owned())),
            false => self.change(&id, &|comment| comment.text = text.to_owned()),
        }
    }

    fn remember(self, comment: DraftComment) {
        let mut removed = self.removed.write();
        removed.retain(|gone| gone.id != comment.id);
        removed.extend(Some(comment).filter(|comment| !comment.comment.is_blank()));
    }

    pub fn on_button(self, button: &Element) {
        let (Some(comment), dialog) = (self.around(button), self.html.dialog) else { return };
        let id = comment.id.clone();
        // The button goes, and the keys must not be left with nothing.
        self.controls.focus(".body");
        match button.get_attribute("data-does").unwrap_or_default().as_str() {
            "remove" => {
                self.remember(comment);
                dialog.change_draft(|draft| draft.comments.retain(|own| own.id != id));
            }
            "resolve" => dialog.change_draft(|draft| draft.resolved.push(id)),
            "reopen" => dialog.change_draft(|draft| draft.resolved.retain(|resolved| *resolved != id)),
            "unsuggest" => {
                self.remember(comment);
                self.change(&id, &|comment| comment.suggestion = None);
            }
            "resend" | "restore" => {
                dialog.change_draft(|draft| draft.comments.push(comment));
                self.focus(&id, "textarea");
            }
            _ => spawn_local(async move {
                let query = ReviewQuery::Source(comment.first_line(), comment.last_line().line);
                let source = host::ask::<String>(self.html, &query).await;
                if self.html.element().is_some() {
                    let dropped = self.removed.get_untracked().into_iter().find(|gone| gone.id == id);
                    let start =
                        dropped.and_then(|gone| gone.comment.suggestion).or(source).unwrap_or(comment.comment.quote);
                    self.change(&id, &|comment| _ = comment.suggestion.get_or_insert(start.clone()));
                    self.focus(&id, ".suggestion");
                }
            }),
        }
    }

    /// In the order of the document, and around its ends.
    pub fn step(self, cursor: Cursor, is_down: bool) {
        let open =
            self.all.get_untracked().into_iter().filter(|(kind, _)| matches!(kind, Kind::Own | Kind::Earlier(_)));
        let open: Vec<DraftComment> = open.map(|(_, comment)| comment).collect();
        let key = |comment: &DraftComment| (comment.panel, comment.last_line().line, comment.id.clone());
        let visited = open.iter().find(|comment| comment.id == *self.visited.read_value()).map(key);
        let next = match is_down {
            true => open.iter().min_by_key(|comment| (Some(key(comment)) <= visited, key(comment))),
            false => open.iter().max_by_key(|comment| (Some(key(comment)) < visited, key(comment))),
        };
        let Some(next) = next else { return };
        let id = next.id.clone();
        self.visited.set_value(id.clone());
        let show_box = move |line: &Element| {
            if self.html.element().is_some_and(|root| boxes::find(&root, &id).is_none()) {
                boxes::insert(line, &id, self.html.dialog.words());
                self.html.drawn.notify();
            }
            if let Some(file) = dom::closest(line, ".file") {
                super::files::fold(&file, false);
            }
        };
        cursor.jump(next.last_line(), Box::new(show_box));
    }
}
