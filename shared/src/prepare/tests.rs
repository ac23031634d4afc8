use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use super::*;
use crate::node::Node;
use crate::screen::{Manner, Screen};
use crate::widget::{ColouredCode, Widget};
use crate::words::Language;

/// All the HTML of one node.
pub(crate) fn rendered(node: Value) -> String {
    let mut whole = Screen {
        widgets: vec![serde_json::from_value::<Node>(node).unwrap().into()],
        language: Language::En,
        reviews: true,
        ..Screen::default()
    };
    let parts = screen(&mut whole, Sources::default());
    let (Widget::Rendered(rendered) | Widget::Code(ColouredCode { rendered, .. })) = &whole.widgets[0] else {
        panic!("it was not rendered")
    };
    with_every_part(&rendered.html, &parts)
}

pub(super) fn with_every_part(html: &str, parts: &Parts) -> String {
    let mut pieces = html.split("<div data-part=");
    let mut whole = pieces.next().unwrap().to_owned();
    for piece in pieces {
        whole += &with_every_part(&parts.write(piece.split(' ').next().unwrap()).unwrap(), parts);
        whole += piece.split_once("</div>").unwrap().1;
    }
    whole
}

pub(super) fn without_tags(html: &str) -> String {
    html.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text)).collect()
}

pub(super) fn markdown(value: &str) -> String {
    rendered(json!({"kind": "markdown", "value": value}))
}

#[test]
fn only_web_and_mail_links_work() {
    let html = markdown(
        "[a](https://a.test) <b@c.test> see http://d.test/x. [e](javascript:alert(1)) [f](/api/status) [g](file:///etc) ftp://h.test",
    );
    let targets: Vec<&str> = html.split("href='").skip(1).map(|rest| rest.split('\'').next().unwrap()).collect();
    assert_eq!(targets, ["https://a.test", "mailto:b@c.test", "http://d.test/x"]);
}

#[test]
fn a_remote_image_names_the_host_that_a_browser_would_ask() {
    for url in ["https://a.test/x.png", "https:///a.test/x.png", "https://b.test@a.test/x.png"] {
        assert!(markdown(&format!("![x]({url})")).contains("from a.test<"), "{url}");
    }
}

#[test]
fn a_log_keeps_only_the_last_drawing_of_a_line() {
    assert_eq!(log::plain("one\r\n10%\r\u{1b}[32m50%\r100%\r\nend\r"), "one\n100%\nend");
}

#[test]
fn every_text_knows_its_line() {
    let html = markdown(
        "# One\r\n\r\n- three\r\n  four\r\n\r\n```\r\nseven\r\neight\r\n```\r\n\r\n| h |\r\n|---|\r\n| thirteen |",
    );
    for (line, text) in [(1, "One"), (3, "three"), (4, "four"), (7, "seven"), (8, "eight"), (13, "thirteen")] {
        assert!(html.contains(&format!("<span data-line={line}>{text}")), "{text}: {html}");
    }
}

#[test]
fn long_unchanged_stretches_fold_and_a_mixed_line_end_shows() {
    let old: String = (1..=40).map(|line| format!("line {line}\n")).collect();
    let html = rendered(json!({"kind": "diff", "old": old, "new": old.replace("line 20\n", "line 20\r\n")}));
    assert!(
        html.contains("<summary>16 unchanged lines")
            && html.contains("<summary>17 unchanged lines")
            && html.contains(">\\r</mark>"),
        "{html}"
    );
}

#[test]
fn a_long_diff_has_every_line_once_with_its_number_and_all_of_a_very_long_one() {
    let long_line = "é".repeat(50_000);
    let lines: String = (1..=30_000).map(|line| format!("+line {line}\n")).collect();
    let hunks: String = (1..=2_000).map(|hunk| format!("@@ -{hunk} +{hunk} @@\n-a\n+hunk {hunk}\n")).collect();
    let patch =
        format!("--- /dev/null\n+++ b/new\n@@ -0,0 +1,30001 @@\n{lines}+{long_line}\n--- a/x\n+++ b/x\n{hunks}");
    let html = rendered(json!({"kind": "diff", "patch": patch}));
    let rows: Vec<(usize, String)> = html
        .split("data-kind=added data-line=")
        .skip(1)
        .map(|row| {
            let (tag, code) = row.split("</code>").next().unwrap().split_once('>').unwrap();
            (tag.split(' ').next().unwrap().parse().unwrap(), without_tags(code))
        })
        .collect();
    let (pieces, short): (Vec<_>, Vec<_>) = rows.into_iter().partition(|(number, _)| *number == 30_001);
    let numbered = |name: &'static str, count| (1..=count).map(move |line| (line, format!("{name} {line}")));
    assert!(short.into_iter().eq(numbered("line", 30_000).chain(numbered("hunk", 2_000))));
    assert!(pieces.len() > 20 && pieces.into_iter().map(|(_, piece)| piece).collect::<String>() == long_line);
}

#[test]
fn long_markdown_keeps_its_tables_lists_code_links_and_line_numbers_across_its_pieces() {
    let lines = |line: fn(usize) -> String| (1..=3_000).map(line).collect::<String>();
    let (rows, items) = (lines(|row| format!("| r{row} | *x* |\n")), lines(|item| format!("- i{item}\n\n  more\n")));
    let code = lines(|line| format!("# c{line}\n\n"));
    let html = markdown(&format!(
        "[far]\n\n| a | b |\n|---|---|\n{rows}\n{items}\n```\n{code}```\nend\n\n[FAR]: https://a.test"
    ));
    assert!(html.matches("<table>").count() > 2 && html.contains("href='https://a.test'"));
    assert_eq!(["<em>", "<li", "<h2>", "|", "```"].map(|tag| html.matches(tag).count()), [3_000, 3_000, 0, 0, 0]);
    for text in [
        "<td><span data-line=3004>r3000<",
        "data-line=12003>i3000<",
        "data-line=18006># c3000\n",
        "<p><span data-line=18009>end",
    ] {
        assert!(html.contains(text), "{text}");
    }
}

#[test]
fn long_code_is_whole_and_a_comment_keeps_its_colour_across_its_parts() {
    let code = format!("/*\n{}*/ fn\n", "fn in a comment\n".repeat(2_000));
    let html = rendered(json!({"kind": "code", "language": "rust", "value": code}));
    assert_eq!((without_tags(&html) == code, html.matches("token-keyword").count()), (true, 1));
}

#[test]
fn a_hidden_character_is_warned_of_however_far_down_it_is() {
    let far = |line: &str| format!("{}{line}", "+a\n".repeat(20_000));
    let nodes = [
        json!({"kind": "diff", "patch": format!("--- a/x\n+++ b/x\n@@ -0,0 +1,20001 @@\n{}", far("+\u{202e}\n"))}),
        json!({"kind": "markdown", "value": far("\n&#8238;")}),
        json!({"kind": "code", "value": far("\u{202e}")}),
        json!({"kind": "log", "value": far("").repeat(5)}),
    ];
    for node in nodes {
        let widgets = vec![serde_json::from_value::<Node>(node.clone()).unwrap().into()];
        let mut whole = Screen { widgets, manner: Manner::Consent, ..Screen::default() };
        screen(&mut whole, Sources::default());
        assert!(whole.hides_something(), "{}", node["kind"]);
    }
}

#[test]
fn a_slot_is_a_place_among_the_screens_data_nodes() {
    let table = |selectable| json!({"kind": "table", "columns": ["a"], "rows": [["1"]], "selectable": selectable});
    let nodes = json!([table(false), {"kind": "row", "children": [table(true)]}, table(true)]);
    let widgets = serde_json::from_value::<Vec<Node>>(nodes).unwrap().into_iter().map(Widget::from).collect();
    let mut whole = Screen { widgets, ..Screen::default() };
    assert_eq!(whole.data_nodes().len(), 3);
    screen(&mut whole, Sources::default());
    let slot = |widget: &Widget| if let Widget::Rows(rows) = widget { Some(rows.slot) } else { None };
    assert_eq!(whole.all_widgets().into_iter().filter_map(slot).collect::<Vec<_>>(), [1, 2]);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_text_becomes_a_tag_or_an_attribute(pieces in prop::collection::vec(prop::sample::select(vec![
        "<evil>", "'evil='", "\"evil=\"", "[", "](", "![", ")", "https://a.test/", "`", "```", "\n", "\n\n", "[^", "]: ", "]", "> ", "- [ ] ", "|", "|-|", "é", "---\n", "\r",
        "<details>", "<summary>", "</details>", "<b>", "</b>", "$", "$$", "\\(", "\\)", "\\", "*", "**", "_", "~", "：", "1. ", " ",
    ]), 0..16)) {
        let text = pieces.concat();
        let patch = format!("--- a/{0}\n+++ b/{0}\n@@ -1 +1 @@ {0}\n-{0}\n+{0}x\n", text.replace('\n', ""));
        for html in [markdown(&text), rendered(json!({"kind": "diff", "old": text, "new": "é", "path": text})), rendered(json!({"kind": "diff", "patch": patch}))] {
            prop_assert!(!["<evil", "'evil=", "\"evil=", "<img"].iter().any(|raw| html.contains(raw)), "{}", html);
        }
    }
}
