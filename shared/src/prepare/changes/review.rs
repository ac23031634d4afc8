//! A patch under review: what has changed since the round before, and then all of it.

use std::collections::HashMap;

use super::files::{add_hunks, add_patched_file, add_stretches};
use super::generated::is_generated;
use super::header::{Badge, Header};
use super::line::LineKind;
use super::panels::{Panels, Role};
use super::rounds::{self, Comparison};
use crate::answer::{Comment, Side};
use crate::patch::{Change, File, Patch};
use crate::prepare::markup::{Writer, escape};
use crate::prepare::outline::{self, Entry};
use crate::prepare::sources::{EarlierRound, ReviewSources};
use crate::protocol::review::Spot;
use crate::widget::{Rendered, ReviewAids};
use crate::words::fill;

/// A file of the earlier round, or one that has come since.
struct Followed<'text> {
    /// Its place in the patch. None if it has left that.
    file: Option<usize>,
    /// The panel that shows how it has changed, if it has.
    panel: Option<usize>,
    comparison: Option<Comparison<'text>>,
}

pub(super) fn add(panels: &mut Panels, patch: &Patch<'_>, sources: ReviewSources, rendered: &mut Rendered) {
    let (writer, words) = (panels.writer, panels.writer.words);
    let ReviewSources { not_utf8, earlier, read_file, .. } = sources;
    panels.read_file = read_file;
    let before = earlier.as_ref().and_then(|earlier| crate::patch::read(&earlier.text).ok()).unwrap_or_default();
    let followed =
        earlier.as_ref().map(|earlier| add_changes_since(panels, &before, patch, earlier)).unwrap_or_default();
    let has_changed = followed.values().any(|followed| followed.panel.is_some());
    panels.heading = has_changed.then(|| words.whole_change.to_owned());

    let mut entries = Vec::new();
    for (index, file) in patch.files.iter().enumerate() {
        let is_folded = is_generated(file) && !file.hunks.is_empty();
        let facts = [(not_utf8.contains(&index), words.not_utf8), (is_folded, words.generated)];
        let facts: Vec<&str> = facts.into_iter().filter_map(|(holds, fact)| holds.then_some(fact)).collect();
        let objects = file.objects().into_iter().map(str::to_owned).collect();
        let header = add_patched_file(panels, file, Role::Reviewed { index, is_folded, objects }, &facts);
        let is_edited = followed.get(file.path()).is_some_and(|followed| followed.panel.is_some());
        entries.push(entry(header, index, is_edited, writer));
    }
    let mut aids = ReviewAids::default();
    if entries.len() > 1 {
        let summary = format!("<span>{}</span>{}", fill(words.files, entries.len()), panels.counts.to_html());
        aids.outline = format!("<p class=summary>{summary}</p>{}", outline::html(entries.into_iter(), words));
    }
    if let Some(earlier) = &earlier {
        aids = earlier.add_to(aids, |comment| place(comment, &followed, patch, panels));
        let viewed = earlier.viewed.iter().filter_map(|index| followed.get(before.files.get(*index)?.path()));
        aids.viewed = viewed.filter(|followed| followed.panel.is_none()).filter_map(|followed| followed.file).collect();
        rendered.html.extend((!has_changed).then(|| earlier.notice_of_no_change(words)));
    }
    rendered.review = Some(aids);
}

fn entry(header: &Header, index: usize, is_edited: bool, writer: Writer) -> Entry {
    let (folder, name) = header.path.rsplit_once('/').unwrap_or(("", &header.path));
    let (path, name, folder, counts) =
        (escape(&header.path), writer.text(name), writer.text(folder), header.counts.to_html());
    let html = format!("<span class=name title='{path}'>{name} <small>{folder}</small></span>{counts}");
    Entry { spot: Spot { panel: Some(index), ..Spot::default() }, depth: 0, html, is_edited }
}

/// Their panels are numbered on from those of the patch's files.
fn add_changes_since<'text>(
    panels: &mut Panels,
    before: &Patch<'text>,
    patch: &Patch<'text>,
    earlier: &EarlierRound,
) -> HashMap<String, Followed<'text>> {
    let words = panels.writer.words;
    panels.heading = Some(fill(words.since_round, earlier.number));
    let earlier_files: HashMap<&str, &File<'text>> = before.files.iter().map(|file| (file.path(), file)).collect();
    let header_of = |file: &File<'_>| Header {
        badge: Badge::of_change(Change::Edit, words),
        path: file.path().to_owned(),
        ..Header::default()
    };
    let mut followed = HashMap::new();
    for (index, file) in patch.files.iter().enumerate() {
        let earlier_file = earlier_files.get(file.path());
        let comparison = earlier_file.and_then(|earlier_file| Comparison::of(earlier_file, file));
        let stretches = comparison.as_ref().map(Comparison::stretches);
        let is_same = earlier_file.is_some_and(|earlier_file| rounds::do_the_same(earlier_file, file))
            && stretches.as_ref().is_none_or(Vec::is_empty);
        let panel = (!is_same).then_some(patch.files.len() + index);
        if let Some(panel) = panel {
            let role = Role::SinceLastRound { panel, is_folded: is_generated(file) };
            let has_lines = stretches.as_ref().map_or(!file.hunks.is_empty(), |stretches| !stretches.is_empty());
            let badge = Badge::of_change(if earlier_file.is_some() { Change::Edit } else { file.change }, words);
            panels.add_file(
                Header { badge, ..header_of(file) },
                (!has_lines).then_some(if file.binary.is_some() { words.binary_file } else { words.no_lines }),
                role,
            );
            match stretches {
                Some(stretches) => add_stretches(panels, &stretches),
                None => add_hunks(panels, file),
            }
        }
        followed.insert(file.path().to_owned(), Followed { file: Some(index), panel, comparison });
    }
    for (index, file) in before.files.iter().enumerate() {
        if !followed.contains_key(file.path()) {
            let panel = 2 * patch.files.len() + index;
            panels.add_file(
                header_of(file),
                Some(words.left_the_change),
                Role::SinceLastRound { panel, is_folded: false },
            );
            followed.insert(file.path().to_owned(), Followed { file: None, panel: Some(panel), comparison: None });
        }
    }
    followed
}

/// Beside what has changed since, if its line shows there. One whose line shows nowhere is about its file.
fn place(
    comment: &Comment,
    followed: &HashMap<String, Followed<'_>>,
    patch: &Patch<'_>,
    panels: &Panels,
) -> (Spot, Option<usize>) {
    let Some(Followed { file, panel, comparison }) = comment.file.as_ref().and_then(|path| followed.get(path)) else {
        return (Spot { panel: Some(0), ..Spot::default() }, None);
    };
    let is_old = comment.side == Some(Side::Old);
    let line_now = |line: u64| match comparison {
        Some(_) if is_old => Some(line as usize),
        Some(comparison) => comparison.line_now(line as usize),
        None => {
            let quoted = comment.quote.lines().next().filter(|quoted| !quoted.trim().is_empty())?;
            let (other_side, mut lines) =
                (if is_old { LineKind::Added } else { LineKind::Removed }, rounds::numbered(&patch.files[(*file)?]));
            let (_, numbers, _) = lines.find(|(kind, _, text)| *kind != other_side && text.contains(quoted))?;
            Some(if is_old { numbers.old } else { numbers.new } + line.saturating_sub(comment.line) as usize)
        }
    };
    let (first, last) = (line_now(comment.line).unwrap_or(0), comment.end_line.and_then(line_now));
    let shows_it = |spot: &Spot| panels.has_line(Spot { line: last.unwrap_or(first), ..*spot });
    let mut candidates =
        [panel.filter(|_| !is_old), *file].into_iter().map(|panel| Spot { panel, line: first, is_old });
    match candidates.find(shows_it) {
        Some(spot) => (spot, last),
        None => (Spot { panel: panel.or(*file), ..Spot::default() }, None),
    }
}
