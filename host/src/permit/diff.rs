//! Diffs, with the changed words marked.

use std::time::{Duration, Instant};

use shared::node::{DiffLine, LineKind};
use similar::{ChangeTag, TextDiff};

const CONTEXT: usize = 3;
/// Past this the diff is still right, only less minimal.
const EFFORT: Duration = Duration::from_millis(300);

/// `numbered`: the texts are whole files, so their lines have numbers and their context may be cut short.
pub fn lines(old: &str, new: &str, numbered: bool) -> Vec<DiffLine> {
    let deadline = Instant::now() + EFFORT;
    let diff = TextDiff::configure().deadline(deadline).diff_lines(old, new);
    // Where every line ends in CRLF that is the file's way. Only a mixture is worth seeing.
    let all_crlf = [old, new].iter().all(|text| text.matches('\n').count() == text.matches("\r\n").count());
    let groups = if numbered { diff.grouped_ops(CONTEXT) } else { vec![diff.ops().to_vec()] };
    let mut lines = Vec::new();
    for group in groups {
        if !lines.is_empty() {
            lines.push(gap(""));
        }
        for change in group.iter().flat_map(|operation| diff.iter_inline_changes_deadline(operation, Some(deadline))) {
            let mut pieces: Vec<(String, bool)> =
                change.iter_strings_lossy().map(|(changed, text)| (text.into_owned(), changed)).collect();
            for ending in ['\n'].into_iter().chain(all_crlf.then_some('\r')) {
                pieces.last_mut().filter(|(text, _)| text.ends_with(ending)).map(|(text, _)| text.pop());
                pieces.retain(|(text, _)| !text.is_empty());
            }
            let kind = match change.tag() {
                ChangeTag::Equal => LineKind::Same,
                ChangeTag::Insert => LineKind::Added,
                ChangeTag::Delete => LineKind::Removed,
            };
            let number = change.new_index().or(change.old_index()).filter(|_| numbered).map(|index| index + 1);
            lines.push(DiffLine { kind, number, pieces });
        }
    }
    lines
}

pub fn gap(caption: &str) -> DiffLine {
    DiffLine { kind: LineKind::Gap, number: None, pieces: vec![(caption.to_owned(), false)] }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_has_its_context_its_numbers_and_its_changed_word() {
        let old = (1..=20).map(|line| format!("let v{line} = old;\r\n")).collect::<String>();
        let lines = lines(&old, &old.replace("v10 = old", "v10 = new"), true);
        assert_eq!(lines.iter().map(|line| line.number.unwrap()).collect::<Vec<_>>(), [7, 8, 9, 10, 10, 11, 12, 13]);
        assert_eq!(
            (lines[4].kind, &lines[4].pieces),
            (LineKind::Added, &vec![("let v10 = ".to_owned(), false), ("new;".to_owned(), true)])
        );
    }
}
