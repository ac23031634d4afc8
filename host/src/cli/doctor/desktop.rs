//! What a window needs: a display, a webview, a notification service and fonts.

use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use shared::protocol::window::{Findings, PROBE_ARGUMENT};
use wait_timeout::ChildExt;

use super::diagnosis::Diagnosis;
use crate::base::caller_env::Session;
use crate::base::programs;

const PROBE_TIMEOUT: Duration = Duration::from_secs(10);
const WEBVIEW_FIX: &str = if cfg!(windows) {
    "install Microsoft's WebView2 runtime"
} else {
    "install WebKitGTK 4.1 (Debian: libwebkit2gtk-4.1-0; Fedora: webkit2gtk4.1; Arch: webkit2gtk-4.1)"
};
const BROWSER_FIX: &str = "answer with `agent-interact inbox`, or in a browser after `agent-interact open`";

struct Font {
    script: &'static str,
    /// A pattern for fontconfig.
    pattern: &'static str,
    debian_package: &'static str,
}

const FONTS: [Font; 3] = [
    Font { script: "Latin", pattern: ":lang=en", debian_package: "fonts-dejavu-core" },
    Font { script: "Chinese", pattern: ":lang=zh", debian_package: "fonts-noto-cjk" },
    Font { script: "emoji", pattern: ":charset=1f600:color=true", debian_package: "fonts-noto-color-emoji" },
];

pub(super) fn examine() -> Vec<Diagnosis> {
    let path = match programs::window() {
        Ok(path) => path,
        Err(cause) => {
            let fix = format!("install it for windows, or {BROWSER_FIX}");
            return without_findings(Diagnosis::warn("webview", cause, fix));
        }
    };
    match probe(&path) {
        Ok(findings) => {
            vec![display(findings.display), webview(findings.webview), notifications(findings.notifications), fonts()]
        }
        Err(cause) => without_findings(webview(Err(cause))),
    }
}

/// What can be said when the window program is missing, or does not run.
fn without_findings(webview: Diagnosis) -> Vec<Diagnosis> {
    vec![display(Ok(true)), webview, notifications(Err("they need the window program".to_owned())), fonts()]
}

/// Asks the window program, which alone links the GUI libraries. If it reports nothing, its stderr says why.
fn probe(program: &Path) -> Result<Findings, String> {
    let mut command = Command::new(program);
    command.arg(PROBE_ARGUMENT).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(|error| error.to_string())?;
    if !matches!(child.wait_timeout(PROBE_TIMEOUT), Ok(Some(_))) {
        let _ = child.kill().and_then(|()| child.wait());
        return Err("it did not answer".to_owned());
    }
    let findings = read_pipe(child.stdout).lines().find_map(|line| serde_json::from_str(line).ok());
    findings.ok_or_else(|| read_pipe(child.stderr).trim().to_owned())
}

fn read_pipe(pipe: Option<impl Read>) -> String {
    pipe.and_then(|pipe| std::io::read_to_string(pipe).ok()).unwrap_or_default()
}

fn display(stays_on_top: Result<bool, String>) -> Diagnosis {
    let session = Session::current();
    if !session.has_display() {
        let fix = format!("set DISPLAY, or {BROWSER_FIX}");
        return Diagnosis::warn("display", "there is none, so dialogs go to the inbox", fix);
    }
    let name = session.get("DISPLAY").or(session.get("WAYLAND_DISPLAY")).unwrap_or("the system's own");
    if let Err(cause) = &stays_on_top {
        let fix = "give DISPLAY and XAUTHORITY the values that they have in a terminal on your desktop";
        return Diagnosis::fail("display", format!("{name}: {cause}"), fix);
    }
    if stays_on_top == Ok(false) {
        let fix =
            if session.get("DISPLAY").is_some() { "unset GDK_BACKEND, or set it to x11" } else { "turn XWayland on" };
        return Diagnosis::warn("display", "Wayland, where a window cannot stay on top", fix);
    }
    Diagnosis::ok("display", name)
}

fn webview(version: Result<String, String>) -> Diagnosis {
    match version {
        Ok(version) => Diagnosis::ok("webview", version),
        Err(cause) => Diagnosis::fail("webview", cause, WEBVIEW_FIX),
    }
}

fn notifications(service: Result<String, String>) -> Diagnosis {
    match service {
        Ok(service) => Diagnosis::ok("notifications", service),
        Err(cause) => Diagnosis::warn(
            "notifications",
            format!("no service: {cause}"),
            "start one, such as dunst; until then they show as our own toast, or in the inbox",
        ),
    }
}

fn fonts() -> Diagnosis {
    if !cfg!(target_os = "linux") {
        return Diagnosis::ok("fonts", "the system's own");
    }
    let missing: Vec<&Font> = FONTS.iter().filter(|font| !is_installed(font)).collect();
    if missing.is_empty() {
        return Diagnosis::ok("fonts", "Latin, Chinese and emoji");
    }
    let scripts: Vec<&str> = missing.iter().map(|font| font.script).collect();
    let packages: Vec<&str> = missing.iter().map(|font| font.debian_package).collect();
    Diagnosis::warn(
        "fonts",
        format!("none for {}", scripts.join(", ")),
        format!("install fontconfig and {} (Debian's names)", packages.join(", ")),
    )
}

fn is_installed(font: &Font) -> bool {
    Command::new("fc-list").args(["--quiet", font.pattern]).status().is_ok_and(|status| status.success())
}
