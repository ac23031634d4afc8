//! Spawns a host, and reads its one report.

use std::io::{BufRead, BufReader};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::{Command, Stdio};

use serde_json::json;

use super::Trouble;
use crate::failure::Failure;
use crate::home::{self, Home};
use crate::platform;
use crate::settings::Settings;
use crate::wire::Launch;

const LOG_BYTES: u64 = 1024 * 1024;

/// Returns once a host listens, or the new one has lost the lock to another.
pub fn spawn(home: &Home, settings: &Settings) -> Result<(), Trouble> {
    // In a sandbox that forbids connections, a host would start that nobody can reach.
    check_loopback()?;

    let failed = |error: std::io::Error| Trouble::Final(Failure::local("The host cannot be started", error));
    let mut command = Command::new(platform::own_program().map_err(failed)?);
    // What a flag may have set. The host reads the rest for itself.
    let name = |value: serde_json::Value| value.as_str().unwrap_or("auto").to_owned();
    command.args(["host", "--port", &settings.port.to_string(), "--ui", &name(json!(settings.ui))]);
    command.args(["--theme", &name(json!(settings.theme)), "--language", &name(json!(settings.language))]);
    if std::env::var_os(home::VARIABLE).is_some_and(|folder| !folder.is_empty()) {
        // It may be relative, and the host does not stay in our folder.
        command.env(home::VARIABLE, &home.state);
    }
    platform::detach(&mut command);
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(log(home)).spawn().map_err(failed)?;
    let mut report = String::new();
    if let Some(output) = child.stdout.take() {
        BufReader::new(output).read_line(&mut report)?;
    }
    std::thread::spawn(move || child.wait());
    match serde_json::from_str(&report) {
        Ok(Launch::Listening | Launch::Lost) => Ok(()),
        Ok(Launch::Failed(refusal)) => Err(Trouble::Final(Failure { status: 500, refusal })),
        Err(_) => Err(Trouble::Lost("the host died as it started".to_owned())),
    }
}

pub fn check_loopback() -> std::io::Result<()> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    TcpStream::connect(listener.local_addr()?).map(drop)
}

/// The host runs without a log rather than not at all.
fn log(home: &Home) -> Stdio {
    let path = home.log_file();
    if path.metadata().is_ok_and(|file| file.len() > LOG_BYTES) {
        let _ = std::fs::rename(&path, path.with_extension("log.old"));
    }
    let opened = platform::create_private_folder(&home.state)
        .and_then(|()| platform::private_file().append(true).create(true).open(path));
    opened.map_or_else(|_| Stdio::null(), Stdio::from)
}
