//! Spawns a host, and reads its one report.

use std::io::{self, BufRead, BufReader};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};

use serde::Serialize;
use serde_json::json;

use super::call_error::CallError;
use crate::base::error::Error;
use crate::base::home::{self, Home};
use crate::base::platform;
use crate::base::settings::{Settings, Ui};
use crate::base::wire::Launch;

/// A larger log is set aside, and a new one is started.
const LOG_BYTES: u64 = 1024 * 1024;

/// Returns once a host listens, or the new one has lost the lock to another.
pub(super) fn spawn(home: &Home, settings: &Settings) -> Result<(), CallError> {
    // In a sandbox that forbids connections, a host would start that nobody can reach.
    check_loopback()?;
    check_sandbox(home)?;

    let mut child =
        spawn_process(home, settings).map_err(|error| Error::internal("The host cannot be started", error))?;
    let mut report = String::new();
    if let Some(stdout) = child.stdout.take() {
        BufReader::new(stdout).read_line(&mut report)?;
    }
    platform::reap(child);
    match serde_json::from_str(&report) {
        Ok(Launch::Listening | Launch::Lost) => Ok(()),
        Ok(Launch::Failed(error)) => Err(CallError::Final(error)),
        Err(_) => Err(CallError::retry("the host died as it started")),
    }
}

fn spawn_process(home: &Home, settings: &Settings) -> io::Result<Child> {
    let mut command = Command::new(platform::own_program()?);
    command.arg("host");
    // These are the settings that a flag may have set. The host reads the rest for itself.
    command.args(["--port", &settings.port.to_string()]);
    // A caller's terminal is no place for the dialogs of others.
    if settings.ui != Ui::Terminal {
        command.args(["--ui", &flag_value(settings.ui)]);
    }
    command.args(["--theme", &flag_value(settings.theme)]);
    command.args(["--language", &flag_value(settings.language)]);
    if std::env::var_os(home::VARIABLE).is_some_and(|folder| !folder.is_empty()) {
        // The variable may hold a relative path, and the host does not stay in our folder.
        command.env(home::VARIABLE, &home.state);
    }
    platform::spawn_apart(command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(log_file(home)))
}

/// A choice has the same name as a flag's value that it has in JSON. `None` is `auto`.
fn flag_value(choice: impl Serialize) -> String {
    json!(choice).as_str().unwrap_or("auto").to_owned()
}

/// A sandbox with a network of its own refuses no connection, and only has no host. It shows by its read-only files.
pub(super) fn check_sandbox(home: &Home) -> Result<(), CallError> {
    match home.try_writing() {
        Err(error) if error.kind() == io::ErrorKind::ReadOnlyFilesystem => Err(CallError::sandboxed(&error)),
        Ok(()) | Err(_) => Ok(()),
    }
}

pub fn check_loopback() -> io::Result<()> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    TcpStream::connect(listener.local_addr()?)?;
    Ok(())
}

/// The host runs without a log rather than not at all.
fn log_file(home: &Home) -> Stdio {
    let path = home.log_file();
    if path.metadata().is_ok_and(|file| file.len() > LOG_BYTES) {
        let _ = std::fs::rename(&path, path.with_extension("log.old"));
    }
    let opened = platform::create_private_folder(&home.state)
        .and_then(|()| platform::private_file().append(true).create(true).open(path));
    opened.map_or_else(|_| Stdio::null(), Stdio::from)
}
