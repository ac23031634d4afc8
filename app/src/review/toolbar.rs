//! The bar above a document under review. It stays in view.

use leptos::prelude::*;
use shared::words::{Words, fill};

use super::boxes::Kind;
use super::comments::Comments;
use super::cursor::Cursor;
use super::find;
use crate::dom;
use crate::dom::icon::{self, icon};
use crate::parts::LazyHtml;

/// `round` is its number, and whether its edits show. `switch` is that of a diff's layout.
pub fn toolbar(
    html: LazyHtml,
    cursor: Cursor,
    comments: Comments,
    to_next_comment: Callback<()>,
    round: Option<(u32, RwSignal<bool>)>,
    switch: AnyView,
) -> AnyView {
    let words = html.dialog.words();
    let round = round.map(|(number, shows_edits)| {
        let (pressed, toggle) = (move || shows_edits.get().to_string(), move |_| shows_edits.set(!shows_edits.get()));
        view! { <button class="quiet round" title=words.show_edits aria-pressed=pressed on:click=toggle>{fill(words.round, number)}</button> }
    });
    let counts = move || {
        let all = comments.all.read();
        let own = all.iter().filter(|(kind, own)| *kind == Kind::Own && !own.comment.is_blank()).count();
        let earlier = all.iter().filter(|(kind, _)| matches!(kind, Kind::Earlier(_))).count();
        match (own, earlier) {
            (0, 0) => words.review_hint.to_owned(),
            (own, 0) => own.to_string(),
            (0, earlier) => fill(words.earlier_open, earlier),
            (own, earlier) => format!("{own} · {}", fill(words.earlier_open, earlier)),
        }
    };
    view! {
        <div class="toolbar">
            {round}
            <button class="quiet count" title=words.next_comment on:click=move |_| to_next_comment.run(())>
                {icon(icon::SPEECH)}<span>{dom::live(counts)}</span>
            </button>
            {find::view(html, cursor)}
            {switch}
            {keys(&key_rows(words), words)}
        </div>
    }
    .into_any()
}

fn key_rows(words: &Words) -> [(&str, &str); 7] {
    [
        ("J K", words.key_line),
        (", .", words.key_hunk),
        ("[ ]", words.key_file),
        ("&lt; &gt;", words.next_comment),
        ("C", words.comment),
        ("V", words.viewed),
        ("/", words.find),
    ]
}

/// Each row is some keys, as HTML, and what they do.
pub fn keys(rows: &[(&str, &str)], words: &'static Words) -> AnyView {
    let row = |(keys, name): &(&str, &str)| {
        format!("<dt><kbd>{}</kbd></dt><dd>{name}</dd>", keys.replace(' ', "</kbd> <kbd>"))
    };
    let list: String = rows.iter().map(row).collect();
    view! { <details class="keys"><summary class="quiet">{words.keys}</summary><dl inner_html=list></dl></details> }
        .into_any()
}
