//! The shape of the source: no import cycles, layers that point down, and crates that do no I/O.

mod rules;
mod source;

use std::fs;
use std::path::PathBuf;

use rules::{file_cycles, forbidden_uses, is_within, layer_breaches, sibling_cycles};
use source::{Module, read_crate};

const SHARED: &str = "shared/src/lib.rs";
const POLICY: &str = "host/policy/src/lib.rs";
const HOST: &str = "host/src/main.rs";
const CRATES: [&str; 5] = [SHARED, POLICY, HOST, "host/src/window/main.rs", "app/src/main.rs"];

/// From the top down. Modules in the same layer do not know each other.
const HOST_LAYERS: &[&[&str]] =
    &[&["cli"], &["client", "server"], &["preview"], &["permissions"], &["agents"], &["store"], &["base"]];

fn project() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn read(root_file: &str) -> Vec<Module> {
    read_crate(&project(), root_file)
}

#[track_caller]
fn assert_none(breaches: &[String]) {
    assert!(breaches.is_empty(), "\n{}\n", breaches.join("\n"));
}

#[test]
fn no_files_import_each_other_in_a_cycle() {
    assert_none(&CRATES.map(|root_file| file_cycles(&read(root_file))).concat());
}

#[test]
fn no_sibling_modules_import_each_other_in_a_cycle() {
    assert_none(&CRATES.map(|root_file| sibling_cycles(&read(root_file))).concat());
}

#[test]
fn each_layer_of_the_host_uses_only_those_below_it() {
    assert_none(&layer_breaches(&read(HOST), HOST_LAYERS));
}

#[test]
fn the_broker_uses_nothing_else_of_the_server() {
    let broker = "crate::server::broker";
    let is_rest_of_server = |path: &str| is_within(path, &["crate::server"]) && !is_within(path, &[broker]);
    assert_none(&forbidden_uses(&read(HOST), broker, is_rest_of_server));
}

#[test]
fn the_service_and_the_surface_know_no_http() {
    let host = read(HOST);
    let is_http = |path: &str| is_within(path, &["crate::server::http", "axum", "hyper", "hyper_util"]);
    assert_none(&forbidden_uses(&host, "crate::server::service", is_http));
    assert_none(&forbidden_uses(&host, "crate::server::surface", is_http));
}

fn is_io_or_clock(path: &str) -> bool {
    // These only adapt a source, or read text, and the others here leave no source but memory.
    let is_adapter = is_within(path, &["std::io::Read", "std::io::Take", "std::io::Cursor", "std::net::Ipv4Addr"]);
    (is_within(path, &["std::fs", "std::net", "std::process", "std::env", "std::io", "std::thread"]) && !is_adapter)
        || is_within(path, &["std::time::Instant", "std::time::SystemTime"])
        // A date library's clock, such as `jiff::Timestamp::now`.
        // A diff's library takes its time limit as an instant. That makes a diff less minimal, and never wrong.
        || (path.ends_with("::now") && path != "web_time::Instant::now")
}

#[test]
fn shared_and_policy_do_no_io_and_read_no_clock() {
    assert_none(&[SHARED, POLICY].map(|root_file| forbidden_uses(&read(root_file), "crate", is_io_or_clock)).concat());
}

#[test]
fn the_top_level_holds_nothing_new() {
    let files = ["Cargo.toml", "Cargo.lock", "Trunk.toml", "README.md", "LICENSE", "CHANGELOG.md"];
    let folders = ["app", "host", "shared", "tests", "docs", "scripts", "target"];
    let mut strays = Vec::new();
    for entry in fs::read_dir(project()).unwrap() {
        let name = entry.unwrap().file_name().to_string_lossy().into_owned();
        if !name.starts_with('.') && !files.contains(&name.as_str()) && !folders.contains(&name.as_str()) {
            strays.push(format!("{name} does not belong at the top level"));
        }
    }
    assert_none(&strays);
}

#[test]
fn the_rules_find_each_breach_in_a_made_up_crate() {
    let files = [
        ("main.rs", "mod top; mod low; mod stray {} fn main() { top::run() }"),
        // A file cycle, by way of a child's bare name and a macro's body.
        ("top/mod.rs", "mod child; pub mod leaf; pub fn run() { child::run() }"),
        ("top/child.rs", "use crate::{low::{self as below}}; fn run() { view! { <p>{super::run()}</p> }; below::f() }"),
        // Neither a variable, a visibility nor a test is an import.
        ("top/leaf.rs", "pub(in crate::top) fn f(run: u8) -> u8 { run } #[cfg(test)] mod tests { use crate::top::*; }"),
        // A wrong-way edge under another system's `cfg`. It makes a cycle of folders, though not of files.
        ("low.rs", "#[cfg(windows)] #[path = \"other.rs\"] mod system; #[cfg(all(test, unix))] mod tests;"),
        ("other.rs", "use std::time; fn f() { super::super::top::leaf::f(time::Instant::now()) }"),
    ];
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("top")).unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let modules = read_crate(folder.path(), "main.rs");

    assert_eq!(
        file_cycles(&modules),
        ["top/child.rs -> top/mod.rs -> top/child.rs: top/child.rs uses top/mod.rs; top/mod.rs uses top/child.rs"]
    );
    assert_eq!(
        sibling_cycles(&modules),
        ["crate::low -> crate::top -> crate::low: other.rs uses top/leaf.rs; top/child.rs uses low.rs"]
    );
    assert_eq!(layer_breaches(&modules, &[&["top"], &["low"]]), ["other.rs uses top/leaf.rs", "stray has no layer"]);
    assert_eq!(forbidden_uses(&modules, "crate::low", is_io_or_clock), ["other.rs uses std::time::Instant::now"]);
}
