//! This round's comments, which the draft holds, and those of the round before.

use leptos::html::Div;
use leptos::prelude::*;
use shared::answer::Comment;
use shared::draft::DraftComment;
use shared::words::Words;
use web_sys::Element;

use super::boxes::{self, Kind};
use crate::dom;
use crate::state::Controls;

/// Puts an empty box for a comment into the root, if there is a place for it yet.
pub type Place = fn(&Element, &DraftComment, &Words);

#[derive(Clone, Copy)]
pub struct Comments {
    /// Their boxes are in it.
    root: NodeRef<Div>,
    place: Place,
    controls: Controls,
    /// One that is sent again has the id of the earlier one, and takes its place.
    pub all: Memo<Vec<(Kind, DraftComment)>>,
    /// As they were before a press took them, or their suggestions, away.
    removed: RwSignal<Vec<DraftComment>>,
    /// The id of the one that a key last went to.
    visited: StoredValue<String>,
}

impl Comments {
    /// `drawn` fires when the root has more places.
    pub fn new(
        root: NodeRef<Div>,
        drawn: Trigger,
        place: Place,
        earlier: Vec<DraftComment>,
        round: Option<u32>,
    ) -> Self {
        let (controls, number) = (Controls::current(), round.unwrap_or(1) - 1);
        let removed = RwSignal::new(Vec::<DraftComment>::new());
        let all = Memo::new(move |_| {
            controls.dialog.with_draft(|draft| {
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
        let comments = Self { root, place, controls, all, removed, visited: StoredValue::default() };
        dom::effect(move || {
            drawn.track();
            comments.keep_shown();
        });
        comments
    }

    /// This round's count from 1, and so do those of the round before.
    pub fn numbered(self) -> Vec<(Kind, usize, DraftComment)> {
        let mut counts = [0; 3];
        let numbered = |(kind, comment)| {
            let count = &mut counts[match kind {
                Kind::Own => 0,
                Kind::Earlier(_) | Kind::Resolved(_) => 1,
                Kind::Removed => 2,
            }];
            *count += usize::from(kind != Kind::Removed);
            (kind, *count, comment)
        };
        self.all.get().into_iter().map(numbered).collect()
    }

    fn keep_shown(self) {
        let (all, dialog) = (self.numbered(), self.controls.dialog);
        let Some(root) = self.root.get() else { return };
        for shown in dom::all(&root, ".comment") {
            let id = shown.get_attribute("data-comment").unwrap_or_default();
            if all.iter().all(|(.., comment)| comment.id != id) {
                boxes::remove(&shown);
            }
        }
        for (kind, number, comment) in &all {
            if boxes::find(&root, &comment.id).is_none() {
                (self.place)(&root, comment, dialog.words());
            }
            if let Some(shown) = boxes::find(&root, &comment.id) {
                boxes::fill_in(&shown, *kind, *number, comment, dialog.is_past(), dialog.words());
            }
        }
    }

    /// At once, so that the next key finds its box.
    pub fn show(self, id: &str) -> Option<Element> {
        untrack(|| self.keep_shown());
        boxes::find(&*self.root.get_untracked()?, id).inspect(dom::scroll_into_view)
    }

    pub fn focus(self, id: &str, part: &str) {
        self.show(id).inspect(|shown| _ = dom::focus(shown, part));
    }

    /// Gives its id.
    pub fn add(self, comment: DraftComment) -> String {
        let id = comment.id.clone();
        self.controls.dialog.change_draft(|draft| draft.comments.push(comment));
        self.focus(&id, "textarea");
        id
    }

    /// That of the box which `inside` is in.
    pub fn around(self, inside: &Element) -> Option<DraftComment> {
        let id = dom::closest(inside, ".comment")?.get_attribute("data-comment")?;
        self.all.get_untracked().into_iter().map(|(_, comment)| comment).find(|comment| comment.id == id)
    }

    pub fn change(self, id: &str, change: &dyn Fn(&mut Comment)) {
        self.controls.dialog.change_draft(|draft| {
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
        let (Some(comment), dialog) = (self.around(button), self.controls.dialog) else { return };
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
            action @ ("resend" | "restore") => {
                let mut comment = comment;
                // The crop of the round before shows what is no longer there.
                comment.comment.crop.take_if(|_| action == "resend");
                dialog.change_draft(|draft| draft.comments.push(comment));
                self.focus(&id, "textarea");
            }
            _ => {}
        }
    }

    /// One that was dropped comes back. Else it starts as `source`.
    pub fn suggest(self, DraftComment { id, comment, .. }: DraftComment, source: Option<String>) {
        let dropped = self.removed.get_untracked().into_iter().find(|gone| gone.id == id);
        let start = dropped.and_then(|gone| gone.comment.suggestion).or(source).unwrap_or(comment.quote);
        self.change(&id, &|comment| _ = comment.suggestion.get_or_insert(start.clone()));
        self.focus(&id, ".suggestion");
    }

    /// In the order of the document, and around its ends.
    pub fn next(self, is_down: bool) -> Option<DraftComment> {
        let open =
            self.all.get_untracked().into_iter().filter(|(kind, _)| matches!(kind, Kind::Own | Kind::Earlier(_)));
        let open: Vec<DraftComment> = open.map(|(_, comment)| comment).collect();
        let key = |comment: &DraftComment| (comment.panel, comment.last_line().line, comment.id.clone());
        let visited = open.iter().find(|comment| comment.id == *self.visited.read_value()).map(key);
        let next = match is_down {
            true => open.iter().min_by_key(|comment| (Some(key(comment)) <= visited, key(comment))),
            false => open.iter().max_by_key(|comment| (Some(key(comment)) < visited, key(comment))),
        };
        self.visited.set_value(next?.id.clone());
        next.cloned()
    }
}
