//! The heaviest request of each kind that the limits allow.

use serde_json::{Value, json};
use shared::limits::{DIFF_BYTES, MARKDOWN_BYTES, REQUEST_BYTES};

use super::samples::custom;

/// It makes a request of at most its limit, with a share of 1, and a smaller one with less.
type Maker = fn(f64) -> Value;

pub const HEAVY_REQUESTS: [(&str, Maker); 11] = [
    ("a patch of one line", |share| new_file(&format!("+{}\n", filled("x", DIFF_BYTES, share)))),
    ("a patch of short lines", |share| new_file(&filled("+x\n", DIFF_BYTES, share))),
    ("a patch of many hunks", |share| {
        let hunks = filled("@@ -1,3 +1,3 @@\n {\n-let a = 1;\n+let a = 2;\n }\n", DIFF_BYTES, share);
        json!({"type": "review", "patch": format!("--- a/a.rs\n+++ b/a.rs\n{hunks}")})
    }),
    ("a diff of two texts", |share| {
        let [old, new] = ["a\nb\n", "a\nc\n"].map(|lines| filled(lines, DIFF_BYTES / 2, share));
        custom(json!([{"kind": "diff", "old": old, "new": new}]))
    }),
    ("a Markdown table", |share| {
        let rows = filled("|1|2|3|4|\n", MARKDOWN_BYTES, share);
        json!({"type": "review", "markdown": format!("|a|b|c|d|\n|-|-|-|-|\n{rows}")})
    }),
    ("Markdown of one line", |share| json!({"type": "review", "markdown": filled("*a*,", MARKDOWN_BYTES, share)})),
    ("a Write of short lines", |share| write(&filled("x\n", REQUEST_BYTES * 2 / 3, share))),
    ("a Write of code", |share| write(&filled("let total = add(items, 1.5);\n", REQUEST_BYTES * 29 / 30, share))),
    ("code", |share| {
        custom(
            json!([{"kind": "code", "language": "rust", "value": filled("let a = 1;\n", REQUEST_BYTES * 11 / 12, share)}]),
        )
    }),
    ("an approval of one word", |share| json!({"type": "approval", "details": filled("x", REQUEST_BYTES, share)})),
    ("a command", |share| {
        let command =
            format!("cat > notes <<'END'\n{}END", filled("some words of a note\n", REQUEST_BYTES * 21 / 22, share));
        json!({"type": "permission", "tool": "Bash", "input": {"command": command}})
    }),
];

/// Leaves room for the rest of the request.
fn filled(unit: &str, limit: usize, share: f64) -> String {
    unit.repeat(((limit - 1_000) as f64 * share) as usize / unit.len())
}

fn new_file(lines: &str) -> Value {
    let count = lines.lines().count();
    json!({"type": "review", "patch": format!("--- /dev/null\n+++ b/a.rs\n@@ -0,0 +1,{count} @@\n{lines}")})
}

fn write(content: &str) -> Value {
    json!({"type": "permission", "tool": "Write", "input": {"file_path": "new.rs", "content": content}})
}
