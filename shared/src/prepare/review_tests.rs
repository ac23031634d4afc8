//! Rounds, and what a page asks about a document under review.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use super::tests::{with_every_part, without_tags};
use super::*;
use crate::answer::{Comment, Side};
use crate::dialog::review::Review;
use crate::dialog::{Dialog, Request};
use crate::protocol::review::{ReviewQuery, Spot};
use crate::widget::{ReviewAids, Widget};
use crate::words::Language;

fn prepared(text: &str, sources: ReviewSources) -> (String, ReviewAids, Parts) {
    let review = match text.starts_with("--- ") {
        true => Review { patch: Some(text.to_owned()), ..Review::default() },
        false => Review { markdown: Some(text.to_owned()), ..Review::default() },
    };
    let mut whole = Request::new(Dialog::Review(review)).screen(Language::En);
    let parts = screen(&mut whole, Sources { review: sources, ..Sources::default() });
    let Widget::Rendered(rendered) = &whole.widgets[0] else { panic!("it was not rendered") };
    (with_every_part(&rendered.html, &parts), rendered.review.clone().unwrap(), parts)
}

fn after(earlier: &str, comments: &[(&str, u64, Option<Side>)]) -> ReviewSources {
    let comment = |&(file, line, side): &(&str, u64, Option<Side>)| Comment {
        file: Some(file.to_owned()),
        line,
        side,
        text: "?".to_owned(),
        ..Comment::default()
    };
    let comments = comments.iter().map(comment).collect();
    ReviewSources {
        earlier: Some(EarlierRound { number: 1, text: earlier.to_owned(), comments, viewed: vec![0, 1] }),
        ..ReviewSources::default()
    }
}

/// The text of each such element.
fn texts(html: &str, tag: &str) -> Vec<String> {
    let inside = |rest: &str| {
        without_tags(rest.split_once('>').unwrap().1.split(&format!("</{tag}>")).next().unwrap()).trim().to_owned()
    };
    html.split(&format!("<{tag} ")).skip(1).map(inside).collect()
}

fn lines(count: usize) -> String {
    (1..=count).map(|line| format!("line {line}\n")).collect()
}

fn patch_of(name: &str, old: &str, new: &str) -> String {
    similar::TextDiff::from_lines(old, new).unified_diff().header(name, name).to_string()
}

#[test]
fn a_plan_shows_the_words_and_lines_that_have_changed_and_a_comment_follows_its_line() {
    let earlier = "# Plan\n\nRetry each upload **twice** today.\n\n1. Drop it\n2. Tell the team\n\nGoodbye\n";
    let now = "# Plan\n\nFirst measure.\n\nRetry each upload **three times** today.\n\n1. Tell the team\n";
    let (html, aids, _) = prepared(now, after(earlier, &[("", 3, None), ("", 6, None), ("", 8, None)]));
    assert_eq!(texts(&html, "ins"), ["First measure.", "three times"]);
    assert_eq!(texts(&html, "del"), ["twice", "Drop it", "Goodbye"]);
    assert_eq!(Vec::from_iter(aids.earlier.iter().map(|earlier| earlier.comment.line)), [5, 7, 7]);
    let (html, ..) = prepared("It takes $O(1)$ time now", after("It takes $O(n)$ time now", &[]));
    assert_eq!([texts(&html, "ins"), texts(&html, "del")], [["$O(1)$"], ["$O(n)$"]]);
    assert!(prepared(now, after(now, &[])).0.contains("Nothing has changed since round 1."));
}

#[test]
fn a_patch_shows_what_differs_from_its_last_round_however_its_hunks_have_moved() {
    let original = lines(60);
    let first = original.replace("line 10\n", "ten\n").replace("line 40\n", "forty\n");
    let second = first.replace("ten\n", "TEN\nmore\n").replace("line 55\n", "");
    let (same, gone) = (patch_of("same", "a\n", "b\n"), patch_of("gone", "a\n", "b\n"));
    let earlier = [patch_of("a", &original, &first), same.clone(), gone].concat();
    let comments = [
        ("a", 10, Some(Side::New)),
        ("a", 40, Some(Side::New)),
        ("a", 40, Some(Side::Old)),
        ("gone", 1, Some(Side::New)),
    ];
    let (html, aids, _) = prepared(&(same + &patch_of("a", &original, &second)), after(&earlier, &comments));

    let since = html.split("The whole change").next().unwrap();
    let rows = |kind: &str| {
        let row = |rest: &str| without_tags(&rest.split("</code>").next().unwrap().replacen('>', " ", 1));
        since.split(&format!("data-kind={kind} data-line=")).skip(1).map(row).collect::<Vec<_>>()
    };
    assert_eq!(rows("added"), ["10 TEN", "11 more"]);
    assert_eq!(rows("removed"), ["10 ten", "56 line 55"]);
    assert!(since.contains("No longer part of the change") && !since.contains("data-path='same'"));
    let at = |panel, line, is_old| Spot { panel: Some(panel), line, is_old };
    let spots: Vec<Spot> = aids.earlier.iter().map(|earlier| earlier.first_line()).collect();
    assert_eq!(spots, [at(3, 10, false), at(1, 41, false), at(1, 40, true), at(6, 0, false)]);
    assert_eq!(aids.viewed, [0]);
}

#[test]
fn context_comes_from_the_file_before_or_after_the_change_and_from_no_other() {
    let (old, new) = (lines(200), lines(200).replace("line 100\n", "a\nb\n"));
    for (file, has_context) in [(&old, true), (&new, true), (&lines(99), false)] {
        let file = file.clone();
        let sources =
            ReviewSources { read_file: Some(Arc::new(move |_| Some(file.clone()))), ..ReviewSources::default() };
        let (html, _, parts) = prepared(&patch_of("a", &old, &new), sources);
        assert_eq!(
            ["data-from=1 data-to=97>", "data-from=105 data-to=202>"].map(|button| html.contains(button)),
            [has_context; 2]
        );
        let more = parts.answer(&ReviewQuery::Context(Spot { panel: Some(0), line: 105, is_old: false }, 202));
        let more = more.as_str().unwrap_or_default();
        assert_eq!(
            ["data-line=105 data-old=104><code>line 104<", "data-from=125 data-to=202>"]
                .map(|text| more.contains(text)),
            [has_context; 2]
        );
    }
}

#[test]
fn a_search_finds_lines_that_are_not_written_yet() {
    let (_, _, parts) = prepared(&patch_of("a", "Needle\n", &(lines(30_000) + "a needle\n")), ReviewSources::default());
    let spots = json!([{"panel": 0, "line": 1, "is_old": true}, {"panel": 0, "line": 30_001, "is_old": false}]);
    assert_eq!(parts.answer(&ReviewQuery::Find("NEEDLE".to_owned())), spots);
    let last = Spot { panel: Some(0), line: 30_000, is_old: false };
    assert_eq!(parts.answer(&ReviewQuery::Source(last, 30_001)), "line 30000\na needle");
}

fn any_text(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(pieces), 0..30).prop_map(|pieces| pieces.concat())
}

const PROSE: &[&str] = &[
    "a",
    "b ",
    "注",
    "：",
    "\n",
    "\n\n",
    "- ",
    "1. ",
    "**",
    "`",
    "```\n",
    "|",
    "|-|\n",
    "$x$",
    "$$\n",
    "\\.",
    "&amp;",
    "<br>",
    "<details>",
    "# ",
    "> ",
    "\t",
    "    ",
];
const CODE: &[&str] = &["a\n", "b\n", "c\n", "d\n", "e\nf\ng\nh\ni\nj\nk\n", "\n", "é"];

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, cases: 1_000, ..Config::default() })]

    #[test]
    fn marking_a_round_changes_nothing_of_the_text_that_is_approved(earlier in any_text(PROSE), now in any_text(PROSE)) {
        let now = format!("x\n\n{now}");
        let shown = |sources| {
            let html = prepared(&now, sources).0;
            let html = html.split_once("<div class=markdown>").unwrap().1;
            let kept = html.split("<del class=").enumerate().map(|(index, rest)| if index == 0 { rest } else { rest.split_once("</del>").unwrap().1 });
            without_tags(&kept.collect::<String>()).split_whitespace().collect::<String>()
        };
        prop_assert_eq!(shown(after(&earlier, &[("", 2, None), ("", 99, None)])), shown(ReviewSources::default()));
    }

    #[test]
    fn two_rounds_of_a_patch_differ_exactly_when_their_results_do(files in [any_text(CODE), any_text(CODE), any_text(CODE)]) {
        let [original, first, second] = files.map(|text| text + "\n");
        prop_assume!(first != original && second != original);
        let comments = [("a", 3, Some(Side::New)), ("a", 0, Some(Side::Old))];
        let (html, ..) = prepared(&patch_of("a", &original, &second), after(&patch_of("a", &original, &first), &comments));
        prop_assert_eq!(html.contains("data-since"), first != second);
    }
}
