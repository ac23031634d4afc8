//! `trunk serve` in a fresh clone, seen from a real browser.

use std::net::{TcpListener, TcpStream};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use shared::examples::EXAMPLES;

use crate::support::*;

/// The first run compiles Trunk's tools and the whole app.
const BUILD: Duration = Duration::from_secs(30 * 60);

/// Trunk, and the cargo that it runs.
struct ProcessGroup(Child);

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        Command::new("kill").args(["--", &format!("-{}", self.0.id())]).status().unwrap();
        self.0.wait().unwrap();
    }
}

pub fn gallery() -> String {
    let clone = tempfile::tempdir().unwrap();
    let project = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    assert!(Command::new("git").args(["clone", "--quiet"]).arg(project).arg(clone.path()).status().unwrap().success());

    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut dev = Command::new(clone.path().join("scripts/dev"));
    dev.args(["--port", &address.port().to_string()]).process_group(0).stdout(Stdio::null());
    dev.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("gallery"));
    let mut trunk = ProcessGroup(dev.spawn().unwrap());
    let listening = within(BUILD, || {
        assert!(trunk.0.try_wait().unwrap().is_none(), "scripts/dev has ended");
        TcpStream::connect(address).ok()
    });
    assert!(listening.is_some(), "nothing was served");

    let browser = Browser::new();
    browser.go(&format!("http://{address}/"));
    until("every example", || browser.texts(".gallery .frame h1").as_array().unwrap().len() >= EXAMPLES.len());

    let component = clone.path().join("app/src/pages/gallery.rs");
    let source = std::fs::read_to_string(&component).unwrap();
    std::fs::write(&component, source.replace("\"Gallery\"", "\"Edited\"")).unwrap();
    let reloaded = within(BUILD, || (browser.texts(".brand h1") == json!(["Edited"])).then_some(()));
    assert!(reloaded.is_some(), "the page did not reload");
    format!("{} examples showed, and an edit reloaded them", EXAMPLES.len())
}
