//! Where the person is, as a command sees it. Each command sends its own, so that a host that was started
//! over SSH still serves the desktop.

use std::collections::BTreeMap;
use std::process::Command;

use serde::{Deserialize, Serialize};
use shared::protocol::Theme;
use shared::words::Language;

use super::home::Home;
use super::settings::{Settings, Ui};

/// What a window or a notification cannot do without. An agent may strip these from an MCP server.
pub const DISPLAY_VARIABLES: [&str; 5] =
    ["DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS"];
/// What tells a remote session, and how to reach a browser from it.
pub const REMOTE_VARIABLES: [&str; 4] = ["SSH_CONNECTION", "BROWSER", "WSL_DISTRO_NAME", "WSL_INTEROP"];
/// What makes a window fit its desktop, and lets an editor's `BROWSER` find that editor.
const DESKTOP_VARIABLES: [&str; 7] = [
    "XDG_CURRENT_DESKTOP",
    "GDK_BACKEND",
    "GDK_SCALE",
    "GTK_THEME",
    "GTK_IM_MODULE",
    "XMODIFIERS",
    "VSCODE_IPC_HOOK_CLI",
];

fn session_variables() -> impl Iterator<Item = &'static str> {
    DISPLAY_VARIABLES.into_iter().chain(REMOTE_VARIABLES).chain(DESKTOP_VARIABLES)
}

/// The variables by which a program finds the person's desktop session.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Session(pub BTreeMap<String, String>);

impl Session {
    pub fn current() -> Self {
        Self::read(|name| std::env::var(name).ok())
    }

    pub fn read(variable: impl Fn(&str) -> Option<String>) -> Self {
        // An agent that is told to forward a variable which is not set may pass its own placeholder on.
        let is_set = |value: &String| !value.is_empty() && !value.starts_with("${");
        let entry = |name: &str| Some((name.to_owned(), variable(name).filter(is_set)?));
        Self(session_variables().filter_map(entry).collect())
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub fn has_display(&self) -> bool {
        if cfg!(any(target_os = "macos", windows)) {
            return self.get("SSH_CONNECTION").is_none();
        }
        self.get("DISPLAY").or(self.get("WAYLAND_DISPLAY")).is_some()
    }

    /// Two terminals on one desktop may differ in much else.
    pub fn shares_display_with(&self, other: &Self) -> bool {
        match (self.get("DISPLAY"), other.get("DISPLAY")) {
            (Some(ours), Some(theirs)) => ours.trim_end_matches(".0") == theirs.trim_end_matches(".0"),
            _ => {
                self.has_display() == other.has_display() && self.get("WAYLAND_DISPLAY") == other.get("WAYLAND_DISPLAY")
            }
        }
    }

    /// Makes `command` run in this session, and not in the host's own.
    pub fn apply(&self, command: &mut Command) {
        for name in session_variables() {
            match self.get(name) {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
    }
}

/// A caller's session, and those of its settings that say how a dialog shows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CallerEnv {
    pub ui: Ui,
    pub session: Session,
    pub language: Option<Language>,
    pub system_language: Language,
    pub theme: Theme,
    pub focus: bool,
    #[serde(default)]
    pub is_silent: bool,
    pub acceleration: bool,
    /// The folder of its settings and rules. None: the host's own.
    pub config: Option<String>,
}

impl CallerEnv {
    pub fn current(home: &Home, settings: &Settings) -> Self {
        Self {
            ui: settings.ui,
            session: Session::current(),
            language: settings.language,
            system_language: sys_locale::get_locale().map(|locale| Language::of_locale(&locale)).unwrap_or_default(),
            theme: settings.theme,
            focus: settings.focus,
            is_silent: !settings.sound,
            acceleration: settings.acceleration,
            // One folder for both has its own host, and may be moved.
            config: home.config.to_str().filter(|_| home.config != home.state).map(str::to_owned),
        }
    }

    pub fn offers_windows(&self) -> bool {
        self.ui.allows_windows() && self.session.has_display()
    }

    /// The language of the built-in words, given the one that the caller wrote in.
    pub fn language_for(&self, written: Option<Language>) -> Language {
        self.language.or(written).unwrap_or(self.system_language)
    }
}
