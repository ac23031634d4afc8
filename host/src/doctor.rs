//! `doctor`: looks at all that a dialog depends on, and says how to mend each fault. It changes nothing.

use std::io::Read;
use std::net::{Ipv4Addr, TcpListener};
use std::process::{Command, Stdio};
use std::time::Duration;

use serde::Serialize;
use shared::protocol::window::{Findings, PROBE_ARGUMENT};
use wait_timeout::ChildExt;

use crate::agent::Agent;
use crate::client::{self, Client};
use crate::desk::Session;
use crate::failure::Failure;
use crate::install::{self, Part, Registration, Site, skill};
use crate::present::program;
use crate::rules::store::Store;

const PATIENCE: Duration = Duration::from_secs(10);
const WEBVIEW_FIX: &str = if cfg!(windows) {
    "install Microsoft's WebView2 runtime"
} else {
    "install WebKitGTK 4.1 (Debian: libwebkit2gtk-4.1-0; Fedora: webkit2gtk4.1; Arch: webkit2gtk-4.1)"
};
const BROWSER_FIX: &str = "run `agent-interact open` to answer in a browser";

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum State {
    Ok,
    /// Dialogs work, less well.
    Warn,
    Fail,
}

#[derive(Serialize)]
pub struct Check {
    name: String,
    state: State,
    detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<String>,
}

impl Check {
    fn ok(name: &str, detail: impl Into<String>) -> Self {
        Self { name: name.to_owned(), state: State::Ok, detail: detail.into(), fix: None }
    }

    fn warn(name: &str, detail: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { state: State::Warn, fix: Some(fix.into()), ..Self::ok(name, detail) }
    }

    fn fail(name: &str, detail: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { state: State::Fail, ..Self::warn(name, detail, fix) }
    }

    fn refused(name: &str, Failure { refusal, .. }: Failure) -> Self {
        let advice: Vec<String> = refusal.details.into_iter().map(|problem| problem.message).collect();
        Self::fail(name, refusal.error, advice.join("; "))
    }
}

pub fn examine(client: Result<Client, Failure>) -> Vec<Check> {
    let mut checks = desktop();
    checks.extend([fonts(), sandbox()]);
    match client {
        Ok(client) => checks.extend([port(&client), storage(&client)]),
        Err(failure) => checks.push(Check::refused("settings", failure)),
    }
    match Site::find(false).and_then(|user| Ok([user, Site::find(true)?])) {
        Ok(sites) => checks.extend(Agent::ALL.map(|agent| connection(agent, &sites))),
        Err(failure) => checks.push(Check::refused("agents", failure)),
    }
    checks
}

pub fn report(checks: &[Check]) -> String {
    let line = |Check { name, state, detail, fix }: &Check| {
        let word = match state {
            State::Ok => "ok",
            State::Warn => "warn",
            State::Fail => "FAIL",
        };
        let fix = fix.as_ref().map(|fix| format!("{:20}fix: {fix}\n", "")).unwrap_or_default();
        format!("{word:5} {name:13} {detail}\n{fix}")
    };
    checks.iter().map(line).collect()
}

/// What a program printed on stdout and on stderr.
fn output(command: &mut Command) -> Result<[String; 2], String> {
    let spawned = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = spawned.map_err(|error| error.to_string())?;
    if !matches!(child.wait_timeout(PATIENCE), Ok(Some(_))) {
        let _ = child.kill().and_then(|()| child.wait());
        return Err("it did not answer".to_owned());
    }
    let mut texts = [String::new(), String::new()];
    let _ = child.stdout.map(|mut pipe| pipe.read_to_string(&mut texts[0]));
    let _ = child.stderr.map(|mut pipe| pipe.read_to_string(&mut texts[1]));
    Ok(texts)
}

fn desktop() -> Vec<Check> {
    let session = Session::current();
    let findings = program::path()
        .map_err(|cause| Check::warn("webview", cause, format!("install it for windows, or {BROWSER_FIX}")))
        .and_then(|path| {
            let read = |[printed, errors]: [String; 2]| {
                printed
                    .lines()
                    .find_map(|line| serde_json::from_str::<Findings>(line).ok())
                    .ok_or(errors.trim().to_owned())
            };
            output(Command::new(path).arg(PROBE_ARGUMENT))
                .and_then(read)
                .map_err(|cause| Check::fail("webview", cause, WEBVIEW_FIX))
        });
    let name = session.get("DISPLAY").or(session.get("WAYLAND_DISPLAY")).unwrap_or("the system's own");
    let display = match findings.as_ref().map(|findings| &findings.display) {
        _ if !session.has_display() => Check::warn(
            "display",
            "there is none, so dialogs go to a browser",
            format!("set DISPLAY, or {BROWSER_FIX}"),
        ),
        Ok(Err(cause)) => Check::fail(
            "display",
            format!("{name}: {cause}"),
            "give DISPLAY and XAUTHORITY the values that they have in a terminal on your desktop",
        ),
        _ if cfg!(target_os = "linux") && session.get("DISPLAY").is_none() => {
            Check::warn("display", format!("{name}, where a window cannot stay on top"), "turn XWayland on")
        }
        _ => Check::ok("display", name),
    };
    let (webview, service) = match findings {
        Ok(Findings { webview, notifications, .. }) => (
            webview.map_or_else(
                |cause| Check::fail("webview", cause, WEBVIEW_FIX),
                |version| Check::ok("webview", version),
            ),
            notifications,
        ),
        Err(check) => (check, Err("they need the window program".to_owned())),
    };
    let no_service = |cause: String| {
        Check::warn(
            "notifications",
            format!("no service: {cause}"),
            "start one, such as dunst; until then they show as our own toast, or in the inbox",
        )
    };
    vec![display, webview, service.map_or_else(no_service, |service| Check::ok("notifications", service))]
}

fn fonts() -> Check {
    if !cfg!(target_os = "linux") {
        return Check::ok("fonts", "the system's own");
    }
    let wanted = [
        ("Latin", ":lang=en", "fonts-dejavu-core"),
        ("Chinese", ":lang=zh", "fonts-noto-cjk"),
        ("emoji", ":charset=1f600:color=true", "fonts-noto-color-emoji"),
    ];
    let found = |pattern: &str| {
        Command::new("fc-list").args(["--quiet", pattern]).status().is_ok_and(|status| status.success())
    };
    let (scripts, packages): (Vec<&str>, Vec<&str>) = wanted
        .into_iter()
        .filter(|(_, pattern, _)| !found(pattern))
        .map(|(script, _, package)| (script, package))
        .unzip();
    if scripts.is_empty() {
        return Check::ok("fonts", "Latin, Chinese and emoji");
    }
    Check::warn(
        "fonts",
        format!("none for {}", scripts.join(", ")),
        format!("install fontconfig and {} (Debian's names)", packages.join(", ")),
    )
}

fn sandbox() -> Check {
    let fix = "run outside the sandbox, or use the MCP server, which agents start outside it (`agent-interact install --agent NAME`)";
    match client::check_loopback() {
        Err(error) => Check::fail("sandbox", format!("127.0.0.1 cannot be reached: {error}"), fix),
        Ok(()) if std::env::var_os("CODEX_SANDBOX_NETWORK_DISABLED").is_some() => {
            Check::warn("sandbox", "this is Codex's sandbox, with its network off", fix)
        }
        Ok(()) => Check::ok("sandbox", "127.0.0.1 can be reached"),
    }
}

fn port(client: &Client) -> Check {
    let port = client.settings.port;
    match client.find() {
        Ok(Some(link)) => Check::ok("port", format!("the host listens on {}", link.port)),
        Err(failure) => Check::refused("port", failure),
        Ok(None) if port == 0 => Check::ok("port", "any free one"),
        Ok(None) => match TcpListener::bind((Ipv4Addr::LOCALHOST, port)) {
            Ok(_) => Check::ok("port", format!("{port} is free")),
            Err(error) => Check::warn(
                "port",
                format!("{port}: {error}; the host will take another, which only callers over HTTP notice"),
                format!("set another `port` in {}", client.home.settings_file().display()),
            ),
        },
    }
}

fn storage(client: &Client) -> Check {
    let state = &client.home.state;
    let nearest = state.ancestors().find(|folder| folder.exists()).unwrap_or(state);
    match (tempfile::tempfile_in(nearest), Store::new(&client.home).load().broken) {
        (Err(error), _) => Check::fail(
            "settings",
            format!("{}: {error}", state.display()),
            "make it writable, or set AGENT_INTERACT_HOME",
        ),
        (Ok(_), Some(broken)) => Check::fail("settings", broken, "mend the rules file; it grants nothing until then"),
        (Ok(_), None) => Check::ok("settings", format!("valid, with state in {}", state.display())),
    }
}

fn connection(agent: Agent, sites: &[Site; 2]) -> Check {
    let (name, mut present) = (agent.name(), Vec::new());
    for (site, scope) in sites.iter().zip(["", " --project"]) {
        let update = format!("run `agent-interact update{scope}`");
        let folder = site.skill_folder(agent);
        if skill::is_installed(&folder) && !skill::is_current(&folder, &site.program) && site.has(agent) {
            return Check::warn(name, format!("the skill in {} is out of date", folder.display()), update);
        }
        present.extend((skill::is_installed(&folder) && site.has(agent)).then_some("skill"));
        for (part, label) in [(Part::Mcp, "MCP server"), (Part::Hook, "hook")] {
            match install::registered(&Registration::new(agent, part, site)) {
                Ok(Some(program)) if which::which(&program).is_err() => {
                    return Check::fail(name, format!("its {label} is {program}, which is not there"), update);
                }
                Ok(program) => present.extend(program.map(|_| label)),
                Err(failure) => return Check::refused(name, failure),
            }
        }
    }
    present.sort_unstable();
    present.dedup();
    let connect = format!("run `agent-interact install --agent {}`", agent.word());
    match present[..] {
        [] if !sites[0].has(agent) => Check::ok(name, "not on this machine"),
        [] => Check::warn(name, "not connected", connect),
        ["skill"] if agent == Agent::Codex => {
            Check::warn(name, "skill only, and its sandbox keeps commands from the host", connect)
        }
        _ => Check::ok(name, present.join(", ")),
    }
}
