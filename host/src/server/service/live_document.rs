//! The two documents of a live window: our shell, and the agent's page in its sandboxed frame.

use serde_json::{Value, json};
use shared::limits;
use shared::live::LiveWindow;
use shared::problem::{Pointer, Refusal};
use shared::suggest::one_of;

use crate::base::error::{Error, ErrorKind};
use crate::store::console::{Author, ConsoleState, Line};

macro_rules! asset {
    ($name:literal) => {
        include_str!(concat!("../../../../app/live/", $name))
    };
}

macro_rules! game {
    ($name:literal $(, $shared:literal)?) => {
        (
            concat!($name, ".html"),
            concat!(
                "<style>\n", $(include_str!(concat!("../../../../app/live/games/", $shared, ".css")),)?
                include_str!(concat!("../../../../app/live/games/", $name, ".css")), "</style>\n",
                include_str!(concat!("../../../../app/live/games/", $name, ".html")),
                "<script>\n", $(include_str!(concat!("../../../../app/live/games/", $shared, ".js")),)?
                include_str!(concat!("../../../../app/live/games/", $name, ".js")), "</script>\n",
            ),
        )
    };
}

const TEMPLATE_FOLDER: &str = "skill://nimble-window/";
const TEMPLATES: [(&str, &str); 3] = [game!("tictactoe", "board"), game!("gomoku", "board"), game!("wordle")];

pub const SHELL: &str = asset!("shell.html");
pub const SHELL_SCRIPT: &str = asset!("shell.js");
const RUNTIME: &str = concat!(
    asset!("runtime/console.js"),
    asset!("runtime/layout.js"),
    asset!("runtime/scripts.js"),
    asset!("runtime/typed.js"),
    asset!("runtime/install.js")
);

/// The page has an opaque origin, and may reach these sources and nothing else. With no `allow-` for them, it opens
/// no window, starts no download, shows no modal, and cannot navigate the shell.
pub fn page_policy(sources: &[String]) -> String {
    let sources: String = sources.iter().map(|source| format!(" {source}")).collect();
    format!(
        "sandbox allow-scripts allow-forms allow-pointer-lock; \
         default-src data: blob: 'unsafe-inline' 'unsafe-eval'{sources}; \
         frame-src 'none'; object-src 'none'; form-action 'none'"
    )
}

/// Puts a built-in page in place of its name, and checks the page's size.
pub fn resolve(window: &mut LiveWindow) -> Result<(), Error> {
    let at = Pointer::root().key("html");
    if let Some(uri) = window.html.trim().strip_prefix("path:") {
        window.html = template(uri).map_err(|advice| Refusal::at("No such page", &at, advice))?.to_owned();
    }
    if window.html.trim().is_empty() {
        return Err(Refusal::at("The page is empty", &at, "give HTML: a fragment, or a whole document").into());
    }
    if window.html.len() > limits::PAGE_BYTES {
        let advice = format!("a page takes at most {} MiB; load large resources over https", limits::PAGE_BYTES >> 20);
        return Err(Error { kind: ErrorKind::TooLarge, refusal: Refusal::at("The page is too large", &at, advice) });
    }
    Ok(())
}

fn template(uri: &str) -> Result<&'static str, String> {
    let name = uri
        .strip_prefix(TEMPLATE_FOLDER)
        .ok_or("the host opens no file: send the HTML itself, or use `agent-interact window show`")?;
    let found = TEMPLATES.iter().find(|(known, _)| *known == name).map(|(_, html)| *html);
    found.ok_or_else(|| format!("after {TEMPLATE_FOLDER}, {}", one_of(name, &TEMPLATES.map(|(name, _)| name))))
}

/// The agent's HTML behind one line of ours, so that the line numbers of its errors are its own.
///
/// A whole document works too: a parser merges its `html` and `body` into these, and skips its doctype.
pub fn page(LiveWindow { html, width, .. }: &LiveWindow, callback_id: &str, console: &ConsoleState) -> String {
    let is_past = |line: &&Line| line.from == Author::Page || (line.seq <= console.handled && !line.is_command());
    let past = console.lines.iter().filter(is_past);
    let history: Vec<Value> = past.map(|line| json!({"from": line.from, "payload": line.payload})).collect();
    let options = json!({
        "callbackId": callback_id,
        "width": width,
        "handled": console.handled,
        "history": history,
        "asFunction": wants_a_function(html),
        "scriptLines": script_lines(html),
        "messageBytes": limits::MESSAGE_BYTES,
        "unacknowledged": limits::MESSAGES_IN_FLIGHT,
    });
    let script = format!("(() => {{\n{RUNTIME}\ninstall(JSON.parse({}));\n}})()", json!(options.to_string()));
    // As a string, in which nothing can end the script element.
    let runtime = json!(script).to_string().replace('<', "\\u003c");
    let style = asset!("page.css").replace('\n', " ");
    format!("<!doctype html><meta charset=\"utf-8\"><style>{style}</style><script>(0,eval)({runtime})</script>{html}")
}

fn script_lines(html: &str) -> Vec<usize> {
    let lower = html.to_ascii_lowercase();
    lower.lines().zip(1..).flat_map(|(line, number)| line.matches("<script").map(move |_| number)).collect()
}

/// Whether a page's script may have been written for `new Function('nimble', code)`, and loses nothing by being
/// run so: it is a fragment's only script, and no inline handler needs its names to be global.
fn wants_a_function(html: &str) -> bool {
    let lower = html.to_ascii_lowercase();
    let is_handler = |(at, _): (usize, &str)| {
        let name = lower[at + 2..].trim_start_matches(|letter: char| letter.is_ascii_lowercase());
        lower[..at].ends_with([' ', '\t', '\n', '"', '\''])
            && name.len() + at + 4 < lower.len()
            && name.trim_start().starts_with('=')
    };
    let is_document =
        ["<!doctype", "<html", "<body", "javascript:", "document.write", "attribute(\"on", "attribute('on"]
            .iter()
            .any(|mark| lower.contains(mark));
    html.contains("<script>")
        && lower.matches("<script").count() == 1
        && !is_document
        && !lower.match_indices("on").any(is_handler)
}
