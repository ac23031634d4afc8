use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use super::*;
use crate::node::Node;
use crate::screen::Screen;
use crate::widget::Widget;
use crate::words::Language;

/// All the HTML of one node.
pub(crate) fn rendered(node: Value) -> String {
    let mut whole = Screen {
        widgets: vec![serde_json::from_value::<Node>(node).unwrap().into()],
        language: Language::En,
        reviews: true,
        ..Screen::default()
    };
    screen(&mut whole, Effort::Quick, &inline_data);
    let Widget::Rendered(rendered) = &whole.widgets[0] else { panic!("it was not rendered") };
    rendered.html.clone() + &rendered.blocks.concat()
}

fn markdown(value: &str) -> String {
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
fn a_slot_is_a_place_among_the_screens_data_nodes() {
    let table = |selectable| json!({"kind": "table", "columns": ["a"], "rows": [["1"]], "selectable": selectable});
    let nodes = json!([table(false), {"kind": "row", "children": [table(true)]}, table(true)]);
    let widgets = serde_json::from_value::<Vec<Node>>(nodes).unwrap().into_iter().map(Widget::from).collect();
    let mut whole = Screen { widgets, ..Screen::default() };
    assert_eq!(whole.data_nodes().len(), 3);
    screen(&mut whole, Effort::Quick, &inline_data);
    let slot = |widget: &Widget| if let Widget::Rows(rows) = widget { Some(rows.slot) } else { None };
    assert_eq!(whole.all_widgets().into_iter().filter_map(slot).collect::<Vec<_>>(), [1, 2]);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_text_becomes_a_tag_or_an_attribute(pieces in prop::collection::vec(prop::sample::select(vec![
        "<evil>", "'evil='", "\"evil=\"", "[", "](", "![", ")", "https://a.test/", "`", "```", "\n", "\n\n", "[^", "]: ", "]", "> ", "- [ ] ", "|", "|-|", "é", "---\n", "\r",
    ]), 0..16)) {
        let text = pieces.concat();
        let patch = format!("--- a/{0}\n+++ b/{0}\n@@ -1 +1 @@ {0}\n-{0}\n+{0}x\n", text.replace('\n', ""));
        for html in [markdown(&text), rendered(json!({"kind": "diff", "old": text, "new": "é", "path": text})), rendered(json!({"kind": "diff", "patch": patch}))] {
            prop_assert!(!["<evil", "'evil=", "\"evil=", "<img"].iter().any(|raw| html.contains(raw)), "{}", html);
        }
    }
}
