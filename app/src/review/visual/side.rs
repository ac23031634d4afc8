//! The comments beside the stage, in the order that they were made.

use leptos::html::Div;
use leptos::prelude::*;
use shared::answer::Comment;
use shared::draft::DraftComment;
use shared::widget::Visual;
use shared::words::{Words, fill};
use web_sys::{Element, Event, KeyboardEvent, MouseEvent};

use crate::dom;
use crate::review::boxes::{self, Kind};
use crate::review::comments::Comments;
use crate::state::DialogState;

#[derive(Clone, Copy)]
pub struct Side {
    pub comments: Comments,
    /// The id of the comment that the person is at. It is set again each time that they go there.
    pub current: RwSignal<String>,
    pub hint: RwSignal<&'static str>,
    dialog: DialogState,
    root: NodeRef<Div>,
}

impl Side {
    pub fn new(visual: &Visual) -> Self {
        let (root, dialog) = (NodeRef::new(), DialogState::current());
        let comments = Comments::new(root, Trigger::new(), append, visual.earlier.clone(), visual.round);
        Self { comments, current: RwSignal::default(), hint: RwSignal::new(""), dialog, root }
    }

    /// Gives its id. A pin with no words yet makes way, so that a second click moves it.
    pub fn add(self, panel: Option<usize>, comment: Comment) -> String {
        self.drop_bare_pin();
        let id = self.comments.add(DraftComment { id: boxes::new_id(), panel, comment });
        self.current.set(id.clone());
        id
    }

    fn drop_bare_pin(self) {
        let is_bare = |own: &DraftComment| {
            own.id == *self.current.read_untracked()
                && own.comment.text.trim().is_empty()
                && own.comment.region.is_some_and(|region| region.size().is_none())
        };
        if untrack(|| self.dialog.with_draft(|draft| draft.comments.iter().any(is_bare))) {
            self.dialog.change_draft(|draft| draft.comments.retain(|own| !is_bare(own)));
        }
    }

    /// Those that have a mark on the stage, each with its number.
    pub fn marked(self) -> Vec<(Kind, usize, DraftComment)> {
        let mut marked = self.comments.numbered();
        marked.retain(|(kind, ..)| matches!(kind, Kind::Own | Kind::Earlier(_)));
        marked
    }

    pub fn current_comment(self) -> Option<DraftComment> {
        let id = self.current.get();
        self.comments.all.get_untracked().into_iter().map(|(_, comment)| comment).find(|comment| comment.id == id)
    }

    pub fn go_to(self, id: String) {
        self.comments.focus(&id, "textarea");
        self.current.set(id);
    }

    pub fn step(self, is_down: bool) {
        if let Some(next) = self.comments.next(is_down) {
            self.comments.show(&next.id);
            self.current.set(next.id);
        }
    }

    fn on_click(self, click: &MouseEvent) {
        let target: Element = event_target(click);
        match dom::closest(&target, "[data-does]") {
            _ if dom::is_repeat(click) => {}
            Some(button) => self.comments.on_button(&button),
            None => self.follow(click),
        }
    }

    fn follow(self, event: &Event) {
        if let Some(comment) = self.comments.around(&event_target(event)) {
            self.current.set(comment.id);
        }
    }

    /// The pin goes only after the dialog has seen the key, in a box that is still there.
    fn on_key(self, key: &KeyboardEvent) {
        if key.key() == "Escape" && !dom::is_composing(key) {
            set_timeout(
                move || _ = self.current.try_with_untracked(|_| ()).map(|()| self.drop_bare_pin()),
                std::time::Duration::ZERO,
            );
        }
    }

    pub fn view(self, round: Option<u32>) -> AnyView {
        let words = self.dialog.words();
        let errors = Memo::new(move |_| self.dialog.with_draft(|draft| draft.console_errors.clone()));
        let errors = move || {
            let summary = fill(words.console_errors, errors.read().len());
            let text = errors.read().join("\n\n");
            (!text.is_empty()).then(|| view! { <details class="errors"><summary>{summary}</summary><pre tabindex="0">{text}</pre></details> })
        };
        view! {
            <aside class="remarks">
                {round.map(|number| view! { <b class="round">{fill(words.round, number)}</b> })}
                <p class="hint" hidden=self.dialog.is_past()>{dom::live(move || self.hint.get())}</p>
                <div
                    node_ref=self.root
                    on:input=move |input| self.comments.on_input(&event_target(&input), &event_target_value(&input))
                    on:click=move |click| self.on_click(&click)
                    on:focusin=move |focus| self.follow(&focus)
                    on:keydown=move |key| self.on_key(&key)
                ></div>
                {dom::live(errors)}
            </aside>
        }
        .into_any()
    }
}

fn append(root: &Element, comment: &DraftComment, words: &Words) {
    let _ = root.insert_adjacent_html("beforeend", &boxes::empty(&comment.id, words));
}
