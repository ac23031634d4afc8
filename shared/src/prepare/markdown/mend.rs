//! Rewrites a piece of Markdown so that the parser reads it as its writer meant. Every line keeps its number.
//!
//! By the standard, the signs in paths, globs and commands are markup, and are dropped from what is shown.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Parser, Tag};

use super::syntax::{FILLER, FLAVOUR};
use super::{formulas, tables};

pub(super) fn mend(text: &str, starts_document: bool) -> String {
    let fenced = starts_document.then(|| fence_front_matter(text)).flatten();
    let text = fenced.as_deref().unwrap_or(text);
    let text = tables::keep_cells_whole(text, &code_in(text, false));
    let mut mended = String::with_capacity(text.len());
    let mut start = 0;
    for code in code_in(&text, true).into_iter().chain(std::iter::once(text.len()..text.len())) {
        mend_prose(&text, start..code.start.max(start), &mut mended);
        mended += &text[code.start.max(start)..code.end.max(start)];
        start = code.end.max(start);
    }
    mended
}

/// Only a document's first lines can be front matter. Anywhere else, `---` is a rule.
fn fence_front_matter(text: &str) -> Option<String> {
    let (matter, rest) = text.strip_prefix("---\n")?.split_once("\n---\n")?;
    let has_key = |line: &str| line.split_once(':').is_some_and(|(key, _)| !key.contains([' ', '*', '`']));
    let is_yaml = |line: &str| has_key(line) || line.is_empty() || line.starts_with([' ', '-']);
    (has_key(matter.lines().next()?) && matter.lines().all(is_yaml))
        .then(|| format!("````yaml\n{matter}\n````\n{rest}"))
}

/// The bytes that are shown as they are written, in order.
fn code_in(text: &str, with_spans: bool) -> Vec<Range<usize>> {
    let is_code = |event: &Event<'_>, bytes: &Range<usize>| match event {
        Event::Start(Tag::CodeBlock(_)) => true,
        Event::Start(Tag::HtmlBlock) => !super::tags::starts_layout(&text[bytes.clone()]),
        Event::Code(_) | Event::InlineHtml(_) => with_spans,
        Event::Start(Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. }) => with_spans,
        _ => false,
    };
    let events = Parser::new_ext(text, FLAVOUR).into_offset_iter();
    events.filter(|(event, bytes)| is_code(event, bytes)).map(|(_, bytes)| bytes).collect()
}

fn mend_prose(text: &str, prose: Range<usize>, mended: &mut String) {
    let mut at = prose.start;
    let mut word = Word::default();
    while let Some(first) = text[at..prose.end].chars().next() {
        let (before, rest) = (&text[..at], &text[at..prose.end]);
        at += if let Some(formula) = formulas::at_start_of(rest, before) {
            *mended += &formulas::stand_in(formula);
            formula.len()
        } else if first == '\\' {
            if at >= word.end {
                word = Word::from(text, at);
            }
            push_backslash(rest, word.is_path, is_row(text, at), mended)
        } else if matches!(first, '*' | '_' | '~') {
            let run = &rest[..rest.len() - rest.trim_start_matches(first).len()];
            push_run(run, before, &text[at + run.len()..], mended);
            run.len()
        } else {
            mended.push(first);
            first.len_utf8()
        };
    }
}

#[derive(Default)]
struct Word {
    end: usize,
    /// Or a pattern, as `a\.test`. Its backslashes escape nothing.
    is_path: bool,
}

impl Word {
    /// From its first backslash on.
    fn from(text: &str, at: usize) -> Self {
        let word = text[at..].split(char::is_whitespace).next().unwrap_or_default();
        let is_pattern = word.contains("\\(") && word.contains("\\|");
        let starts_name = |part: &str| part.strip_prefix('.').unwrap_or(part).starts_with(char::is_alphanumeric);
        Self {
            end: at + word.len(),
            is_path: is_pattern || word.replace("\\\\", "").split('\\').skip(1).any(starts_name),
        }
    }
}

/// Of the line that holds the byte `at`.
fn is_row(text: &str, at: usize) -> bool {
    text[text[..at].rfind('\n').unwrap_or(0)..].trim_start_matches(['\n', ' ', '>']).starts_with('|')
}

/// Returns how many bytes it has taken.
fn push_backslash(rest: &str, is_in_path: bool, is_in_row: bool, mended: &mut String) -> usize {
    let escaped = rest[1..].chars().next().filter(char::is_ascii_punctuation);
    mended.push('\\');
    match escaped {
        Some(sign) if !is_in_path || (sign == '|' && is_in_row) => {
            mended.push(sign);
            2
        }
        _ => {
            mended.extend(is_in_path.then_some('\\'));
            1
        }
    }
}

fn push_run(run: &str, before: &str, after: &str, mended: &mut String) {
    if is_text(run, before, after) {
        return mended.extend(run.chars().flat_map(|sign| ['\\', sign]));
    }
    // Chinese puts no blank between a word and the punctuation that ends the bold text before it.
    let (left, right) = (before.chars().next_back(), after.chars().next());
    let is_cjk = |letter: Option<char>| letter.is_some_and(|letter| letter >= '\u{2e80}' && letter.is_alphanumeric());
    let is_sign = |sign: Option<char>| sign.is_some_and(|sign| !sign.is_alphanumeric() && !sign.is_whitespace());
    let is_wide_sign = |sign: Option<char>| is_sign(sign) && sign >= Some('\u{2e80}');
    let needs_filler = |inside: Option<char>, outside: Option<char>| {
        !run.starts_with('_')
            && is_sign(inside)
            && (is_cjk(outside) || (is_wide_sign(inside) && outside.is_some_and(char::is_alphanumeric)))
    };
    mended.extend(needs_filler(left, right).then_some(FILLER));
    *mended += run;
    mended.extend(needs_filler(right, left).then_some(FILLER));
}

/// Whether a run of `*`, `_` or `~` is part of a path, a glob, a name or a product.
fn is_text(run: &str, before: &str, after: &str) -> bool {
    let in_name = |letter: char| letter.is_ascii_alphanumeric();
    let has_extension = after.strip_prefix('.').is_some_and(|rest| rest.starts_with(in_name));
    let is_product = before.ends_with(in_name) && after.starts_with(in_name);
    let in_identifier = |letter: char| in_name(letter) || letter == '_';
    match run {
        "~" => true,
        "*" => is_product || has_extension || before.ends_with(['/', '\\', '_', '=']) || after.starts_with("/*"),
        "**" => {
            is_product
                || (after.starts_with("/*") && !before.ends_with(in_name))
                || (before.ends_with('/') && after.starts_with(['/', '.']))
        }
        "__" => {
            let name_after = &after[..after.len() - after.trim_start_matches(in_identifier).len()];
            let name_before = &before[before.trim_end_matches(in_identifier).len()..];
            name_after.ends_with("__") || name_before.starts_with("__")
        }
        "_" => (before.ends_with(['/', '\\', '.']) && after.starts_with(in_name)) || after.starts_with(['$', '{', '<']),
        _ => false,
    }
}
