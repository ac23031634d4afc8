//! What a tool call would do: its command, its changes to files, its address or its plan.

use leptos::prelude::*;
use shared::node::{Address, Command, CommandPart, DiffLine, FileAction, FileCaveat, FileChange, LineKind, Span, Text};
use shared::reveal::hides_something;
use shared::words::{Words, fill};

use super::code::class_of;
use super::{revealed, words};
use crate::ui::icon::{self, icon};

/// Lines of a diff that are drawn at once. A button says how many more there are, and draws them.
const FIRST_LINES: usize = 400;
const MORE_LINES: usize = 4_000;

pub fn command(Command { text, spans, parts }: Command) -> AnyView {
    let words = words();
    // A run of blanks may cross two colours, and must still be marked as one.
    let coloured = Span::cut(&text, if hides_something(&text) { &[] } else { &spans });
    let coloured = coloured
        .into_iter()
        .map(|(piece, token)| view! { <span class=class_of(token)>{revealed(piece, words)}</span> })
        .collect_view();
    let part = |CommandPart { text, rule }: CommandPart| {
        let (tone, path, state) = match rule {
            Some(rule) => ("success", icon::SUCCESS, fill(words.covered, rule)),
            None => ("warning", icon::CIRCLE, words.not_covered.to_owned()),
        };
        view! { <li data-tone=tone>{icon(path)}<code>{revealed(&text, words)}</code><span class="state">{state}</span></li> }
    };
    let is_just_itself = matches!(&parts[..], [only] if only.text == text.trim() && only.rule.is_none());
    let parts = (!is_just_itself && !parts.is_empty())
        .then(|| view! { <ul class="parts">{parts.into_iter().map(part).collect_view()}</ul> });
    view! { <div class="panel command"><pre><code>{coloured}</code></pre>{parts}</div> }.into_any()
}

fn crumbs(path: &str, words: &Words) -> AnyView {
    let names: Vec<&str> = path.split_inclusive(['/', '\\']).collect();
    let crumb = |(index, name): (usize, &&str)| view! { <span class:name={index + 1 == names.len()}>{revealed(name, words)}</span> };
    view! { <p class="crumbs">{names.iter().enumerate().map(crumb).collect_view()}</p> }.into_any()
}

pub fn file(file: FileChange) -> AnyView {
    let words = words();
    let (tone, action) = match file.action {
        FileAction::Read => ("muted", words.file_read),
        FileAction::Edit => ("info", words.file_edit),
        FileAction::Create => ("success", words.file_create),
        FileAction::Overwrite => ("warning", words.file_overwrite),
        FileAction::Delete => ("error", words.file_delete),
    };
    let count = |kind: LineKind, sign: char, class: &'static str| {
        let count = file.lines.iter().filter(|line| line.kind == kind).count();
        (count > 0).then(|| view! { <span class=class>{format!("{sign}{count}")}</span> })
    };
    let counts = (count(LineKind::Added, '+', "token-added"), count(LineKind::Removed, '−', "token-removed"));
    let elsewhere = |label: &'static str, path: &Option<String>| {
        path.as_ref().map(|path| view! { <div class="notice" data-tone="warning">{icon(icon::WARNING)}<span>{label}</span>{crumbs(path, words)}</div> })
    };
    let caveat = file.caveat.map(|caveat| match caveat {
        FileCaveat::NotRead => words.not_read,
        FileCaveat::TextNotFound => words.text_not_found,
        FileCaveat::TextNotUnique => words.text_not_unique,
    });
    view! {
        <div class="panel file">
            <header>
                <span class="badge" data-tone=tone>{action}</span>
                {crumbs(&file.path, words)}
                <span class="size">{file.bytes.map(|bytes| view! { <span>{fill(words.bytes, bytes)}</span> })}{counts}</span>
            </header>
            {elsewhere(words.leads_to, &file.leads_to)}
            {elsewhere(words.moves_to, &file.moves_to)}
            {caveat.map(|caveat| view! { <p class="notice" data-tone="muted">{icon(icon::INFO)}{caveat}</p> })}
            {(!file.lines.is_empty()).then(|| diff(file.lines, words))}
        </div>
    }
    .into_any()
}

fn diff(lines: Vec<DiffLine>, words: &'static Words) -> impl IntoView {
    let (total, shown, lines) = (lines.len(), RwSignal::new(FIRST_LINES), StoredValue::new(lines));
    let row = move |index: usize| {
        let DiffLine { kind, number, pieces } = lines.with_value(|lines| lines[index].clone());
        let (kind, sign) = match kind {
            LineKind::Same => ("same", ""),
            LineKind::Added => ("added", "+"),
            LineKind::Removed => ("removed", "−"),
            LineKind::Gap => ("gap", "⋯"),
        };
        let piece = |(text, changed): (String, bool)| {
            let (indent, rest) = DiffLine::split_indent(&text);
            view! { <span class:changed=changed>{indent.to_owned()}{revealed(rest, words)}</span> }
        };
        view! {
            <div class="line" data-kind=kind>
                <span class="number">{number}</span>
                <span class="sign">{sign}</span>
                <code>{pieces.into_iter().map(piece).collect_view()}</code>
            </div>
        }
    };
    let more = move || {
        let left = total.saturating_sub(shown.get());
        (left > 0).then(|| view! { <button class="quiet more" on:click=move |_| shown.update(|shown| *shown += MORE_LINES)>{fill(words.more_lines, left)}</button> })
    };
    view! { <div class="diff"><For each=move || 0..shown.get().min(total) key=|index| *index children=row />{more}</div> }
}

pub fn address(Address { before, host, after }: Address) -> AnyView {
    view! { <p class="panel address">{before}<strong>{host}</strong>{after}</p> }.into_any()
}

pub fn plan(Text { value }: Text) -> AnyView {
    view! { <p class="panel plan">{revealed(&value, words())}</p> }.into_any()
}
