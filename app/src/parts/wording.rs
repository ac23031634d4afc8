//! A caller's text as a view. It always goes in as text, never as markup.

use leptos::prelude::*;
use shared::chunks::{self, CHUNK_BYTES};
use shared::reveal::{self, Piece, Written};
use shared::screen::Manner;
use shared::words::Words;

use crate::state::DialogState;

/// In a longer text, each mark is written as plain text: an element apiece could freeze the page.
const MOST_MARKED_BYTES: usize = 32 * 1024;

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
        if text.len() <= CHUNK_BYTES {
            return self.marks.map_or_else(|| text.to_owned().into_any(), |words| with_marks(text, words));
        }
        let is_huge = text.len() > MOST_MARKED_BYTES;
        let chunk = |(text, is_boxed): (&str, bool)| {
            let text = if is_huge { self.plain(text).into_any() } else { self.view(text) };
            view! { <span class=is_boxed.then_some("chunk")>{text}</span> }.into_any()
        };
        chunks::boxed(text).map(chunk).collect::<Vec<_>>().into_any()
    }

    /// For a place that takes no elements.
    pub fn plain(self, text: &str) -> String {
        match self.marks {
            Some(words) => reveal::bracketed(text, words),
            None => text.to_owned(),
        }
    }
}

/// `text`, with a visible mark for all that could hide in it.
pub fn revealed(text: &str, words: &'static Words) -> AnyView {
    Wording { marks: Some(words) }.view(text)
}

fn with_marks(text: &str, words: &Words) -> AnyView {
    reveal::reveal(text).into_iter().map(|piece| piece_view(piece, words)).collect_view().into_any()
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
