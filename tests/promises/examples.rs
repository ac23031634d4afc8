//! Every `sh` block of the manual and the skill runs as written, in a home and a project of its own.

use std::collections::BTreeSet;

use super::manual::{Block, Page, pages};
use super::shell::Shell;
use crate::support::*;

/// Names one `sh` block.
struct Example {
    page: &'static str,
    /// Text that no other block of that page has.
    holds: &'static str,
}

const fn example(page: &'static str, holds: &'static str) -> Example {
    Example { page, holds }
}

/// The blocks that no test can run, each with the reason.
const NOT_RUN: &[(Example, &str)] = &[
    (example("README.md", "scripts/test"), "it installs packages, and runs these tests"),
    (example("docs/README.zh.md", "scripts/test"), "it installs packages, and runs these tests"),
    (example("docs/development.md", "scripts/test"), "it installs packages, and runs these tests"),
    (example("docs/development.md", "scripts/stress"), "it builds for release, and takes minutes"),
    (example("docs/away.md", "ssh -L"), "it needs a second machine"),
    (example("docs/away.md", "agent-interact inbox"), "`terminal::inbox` runs it, in a terminal"),
    (example("docs/scripts.md", "set -eu"), "`commands::scripts` runs it, to each of its ends"),
    (example("docs/mcp.md", "claude -p"), "it needs an agent, and an account with its maker"),
];

const OPEN_WITH_PREVIEW: &str = r#"agent-interact dialog '{"type":"custom","content":[{"kind":"divider"}],
    "actions":[{"id":"done","label":"Done"},{"id":"preview","label":"Preview","closeOnSubmit":false}]}'"#;
const OPEN_LIVE_WINDOW: &str = "agent-interact window show path:page.html; agent-interact window wait ID";

/// What the text around a block takes for granted, as commands to run before it.
const SETUPS: &[(Example, &str)] = &[
    (example("docs/hooks.md", "--hooks --agent"), "mkdir ~/.codex"),
    (example("docs/http.md", "/api/blobs"), r#"token=$(cat "$AGENT_INTERACT_HOME/token")"#),
    (example("docs/layouts.md", "--after 1"), OPEN_WITH_PREVIEW),
    (example("host/skill/references/dialogs.md", "$branches"), "branches='fix-login old-header'"),
    (example("host/skill/references/layouts.md", "--after 1"), OPEN_WITH_PREVIEW),
    (example("host/skill/references/live-windows.md", "set-coord"), OPEN_LIVE_WINDOW),
];

impl Example {
    fn is(&self, page: &Page, code: &str) -> bool {
        page.name == self.page && code.contains(self.holds)
    }
}

/// The output that the page shows for a block: JSON that is no request, at most one paragraph after it.
fn output_shown(next: Option<&Block<'_>>) -> Option<Value> {
    let next = next.filter(|next| next.language == "json" && !next.prose_before.trim().contains("\n\n"))?;
    let output: Value = serde_json::from_str(next.code).unwrap();
    output.get("type").is_none().then_some(output)
}

/// The path of every key in a value, with the items of a list counted as one.
fn keys(value: &Value) -> BTreeSet<String> {
    let mut paths = BTreeSet::new();
    match value {
        Value::Object(fields) => {
            for (key, field) in fields {
                paths.insert(key.clone());
                paths.extend(keys(field).iter().map(|inner| format!("{key}.{inner}")));
            }
        }
        Value::Array(items) => paths.extend(items.iter().flat_map(keys)),
        _ => {}
    }
    paths
}

fn run(page: &Page, code: &str, output_shown: Option<&Value>) -> Result<(), String> {
    let shell = Shell::new();
    if let Some(html) = page.code("html").first() {
        shell.save("name.html", html);
        shell.save("page.html", html);
    }
    let setup = SETUPS.iter().find(|(example, _)| example.is(page, code)).map_or("", |(_, setup)| setup);
    // Where the skill writes `ID`, the manual writes `$id`.
    let printed = shell.run(&format!("id=ID\n{setup}"), code)?;
    match output_shown {
        Some(shown) if !printed.iter().any(|value| keys(value) == keys(shown)) => {
            Err(format!("the page shows {shown}, but it printed {}", json!(printed)))
        }
        _ => Ok(()),
    }
}

#[test]
fn every_shell_example_runs_and_prints_what_its_page_shows() {
    let mut examples = 0;
    let mut outputs = 0;
    let mut failures = Vec::new();
    for page in pages() {
        let blocks = page.blocks();
        for (index, block) in blocks.iter().enumerate() {
            if block.language != "sh" || NOT_RUN.iter().any(|(example, _)| example.is(&page, block.code)) {
                continue;
            }
            // If it hangs, this line is the last.
            println!("{}: {}", page.name, block.code.lines().next().unwrap());
            let output = output_shown(blocks.get(index + 1));
            examples += 1;
            outputs += usize::from(output.is_some());
            if let Err(error) = run(&page, block.code, output.as_ref()) {
                failures.push(format!("{}:\n{}\n{error}", page.name, block.code));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
    assert!(examples >= 35 && outputs >= 4, "only {examples} examples and {outputs} outputs were found");
}

#[test]
fn each_example_that_is_left_out_or_set_up_is_one_block_of_its_page() {
    let pages = pages();
    for (example, _) in NOT_RUN.iter().chain(SETUPS) {
        let count_in = |page: &Page| page.code("sh").into_iter().filter(|code| example.is(page, code)).count();
        let found: usize = pages.iter().map(count_in).sum();
        assert_eq!(found, 1, "blocks of {} that hold {:?}", example.page, example.holds);
    }
}

#[test]
fn an_example_fails_even_where_the_shell_would_hide_the_error() {
    for code in [
        "agent-interact list --no-such-flag && true; true",
        r#"echo "$(agent-interact dialog '{"type":"confirm"}')""#,
        "curl http://127.0.0.1:7890/api/dialog -d '{}' || true",
    ] {
        let error = Shell::new().run("", code).unwrap_err();
        assert!(error.contains("\nexit "), "{error}");
    }
}
