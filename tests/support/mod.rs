mod browser;
mod desktop;
mod http;
mod live;
mod machine;
mod mcp;

use std::time::{Duration, Instant};

pub use browser::{Browser, key};
pub use desktop::Desktop;
pub use http::Api;
pub use live::Live;
pub use machine::{Machine, Running, kill};
pub use mcp::Mcp;
pub use serde_json::{Value, json};

pub const PATIENCE: Duration = Duration::from_secs(40);

/// Asks until there is something, or the time is up.
pub fn within<T>(patience: Duration, mut look: impl FnMut() -> Option<T>) -> Option<T> {
    let started = Instant::now();
    loop {
        match look() {
            None if started.elapsed() < patience => std::thread::sleep(Duration::from_millis(20)),
            found => return found,
        }
    }
}

#[track_caller]
pub fn wait_for<T>(what: &str, look: impl FnMut() -> Option<T>) -> T {
    match within(PATIENCE, look) {
        Some(found) => found,
        None => panic!("gave up waiting for {what}"),
    }
}

#[track_caller]
pub fn until(what: &str, mut holds: impl FnMut() -> bool) {
    wait_for(what, || holds().then_some(()));
}

/// Where `scripts/setup test` puts the JavaScript libraries.
pub fn node_modules() -> std::path::PathBuf {
    let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
    let cache = || variable("XDG_CACHE_HOME").unwrap_or_else(|| variable("HOME").unwrap() + "/.cache");
    let tools = variable("AGENT_INTERACT_TOOLS").unwrap_or_else(|| cache() + "/agent-interact");
    let folder = std::path::Path::new(&tools).join("js/node_modules");
    assert!(folder.join("axe-core").is_dir(), "the JavaScript libraries are missing: run scripts/test");
    folder
}

/// A PNG of one red pixel.
pub const PIXEL: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x02\0\0\0\x90wS\xde\0\0\0\x0cIDATx\x9cc\xf8\xcf\xc0\0\0\x03\x01\x01\0\xc9\xfe\x92\xef\0\0\0\0IEND\xaeB`\x82";

/// A figure in kB from one of a process's files under /proc, in MiB. It is 0 for a process that has gone.
pub fn mebibytes(pid: u32, file: &str, key: &str) -> f64 {
    let text = std::fs::read_to_string(format!("/proc/{pid}/{file}")).unwrap_or_default();
    text.split(key).nth(1).and_then(|rest| rest.split_whitespace().next()?.parse::<f64>().ok()).unwrap_or(0.0) / 1024.0
}

pub fn example(name: &str) -> Value {
    serde_json::from_str(shared::examples::EXAMPLES.iter().find(|(own, _)| *own == name).unwrap().1).unwrap()
}

pub fn custom(content: Value) -> Value {
    json!({"type": "custom", "content": content})
}

pub fn note_form(title: &str) -> Value {
    json!({"type": "form", "title": title, "fields": [{"id": "note", "label": "Note"}]})
}

/// An answer's `action` and `data`.
pub fn outcome(answer: &Value) -> (&str, &Value) {
    (answer["action"].as_str().unwrap_or_else(|| panic!("no answer: {answer}")), &answer["data"])
}
