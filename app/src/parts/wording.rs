//! A caller's text as a view. It always goes in as text, never as markup.

use leptos::prelude::*;
use shared::reveal::{self, Piece, Written};
use shared::screen::Manner;
use shared::widget::Span;
use shared::words::Words;

use crate::state::DialogState;

/// With more marks than this, each is written as plain text: an element apiece would freeze the page.
const MOST_MARKS: usize = 2_000;

/// How the current dialog shows a caller's text.
#[derive(Clone, Copy)]
pub struct Wording {
    /// The words for marks, if the text is to be approved and nothing in it may stay hidden.
    marks: Option<&'static Words>,
}

impl Wording {
    pub fn current() -> Self {
        let dialog = DialogState::current();
        Self { marks: (dialog.manner() == Manner::Consent).then_some(dialog.words()) }
    }

    pub fn view(self, text: &str) -> AnyView {
        match self.marks {
            Some(words) => revealed(text, words),
            None => text.to_owned().into_any(),
        }
    }

    /// For a place that takes no elements.
    pub fn plain(self, text: &str) -> String {
        match self.marks {
            Some(words) => reveal::bracketed(text, words),
            None => text.to_owned(),
        }
    }

    pub fn coloured(self, code: &str, spans: &[Span]) -> AnyView {
        // A run of blanks may cross two colours, and must still be marked as one.
        let spans = if self.marks.is_some() && reveal::hides_something(code) { &[] } else { spans };
        let pieces = Span::cut(code, spans).into_iter();
        let views = pieces.map(|(piece, token)| view! { <span class=token.class()>{self.view(piece)}</span> });
        views.collect_view().into_any()
    }
}

/// `text`, with a visible mark for all that could hide in it.
pub fn revealed(text: &str, words: &Words) -> AnyView {
    let pieces = reveal::reveal(text);
    if pieces.len() > MOST_MARKS {
        return reveal::bracketed(text, words).into_any();
    }
    pieces.into_iter().map(|piece| piece_view(piece, words)).collect_view().into_any()
}

fn piece_view(piece: Piece<'_>, words: &Words) -> AnyView {
    let Written { text, is_mark, after } = piece.written(words);
    let text = text.into_owned();
    if is_mark {
        view! { <mark class="hidden-mark">{text}</mark>{(!after.is_empty()).then_some(after)} }.into_any()
    } else {
        text.into_any()
    }
}
