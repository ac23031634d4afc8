//! What the tests take from the system that they run on: the programs, the tools, and facts about processes.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// The program under test: this build's, unless `AGENT_INTERACT_PROGRAMS` names the folder of another.
/// A relative folder starts at the repository's root.
pub fn program() -> PathBuf {
    let Some(folder) = variable("AGENT_INTERACT_PROGRAMS") else { return env!("CARGO_BIN_EXE_agent-interact").into() };
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder);
    for name in ["agent-interact", "agent-interact-diagram", "agent-interact-window"] {
        assert!(folder.join(name).is_file(), "AGENT_INTERACT_PROGRAMS: {} must hold {name}", folder.display());
    }
    folder.canonicalize().unwrap().join("agent-interact")
}

/// Where `scripts/setup test` puts what it installs.
fn tools() -> PathBuf {
    let cache = || variable("XDG_CACHE_HOME").unwrap_or_else(|| variable("HOME").unwrap().join(".cache"));
    variable("AGENT_INTERACT_TOOLS").unwrap_or_else(|| cache().join("agent-interact"))
}

/// From there, or else from the `PATH`.
pub fn server(name: &str) -> PathBuf {
    Some(tools().join("servers/bin").join(name)).filter(|path| path.exists()).unwrap_or_else(|| name.into())
}

pub fn node_modules() -> PathBuf {
    let folder = tools().join("js/node_modules");
    assert!(folder.join("axe-core").is_dir(), "the JavaScript libraries are missing: run scripts/test");
    folder
}

/// Where a test that fails leaves what was on a screen.
pub fn picture_of_failure(screen: &str) -> String {
    let test = std::thread::current().name().unwrap_or("main").replace("::", "-");
    let path = format!("{}/{test}-{screen}.png", env!("CARGO_TARGET_TMPDIR"));
    eprintln!("The {screen}: {path}");
    path
}

pub fn kill(pid: u32) {
    let _ = Command::new("sh").args(["-c", &format!("kill -KILL {pid}")]).stderr(Stdio::null()).status();
}

/// A figure in kB from one of a process's files under /proc, in MiB. It is 0 for a process that has gone.
pub fn mebibytes(pid: u32, file: &str, key: &str) -> f64 {
    let text = std::fs::read_to_string(format!("/proc/{pid}/{file}")).unwrap_or_default();
    let Some((_, rest)) = text.split_once(key) else { return 0.0 };
    let kibibytes: f64 = rest.split_whitespace().next().unwrap().parse().unwrap();
    kibibytes / 1024.0
}
