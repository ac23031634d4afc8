//! Where the person is, as a command sees it. Each command sends its own, so that a host that was started
//! over SSH still serves the desktop.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};
use shared::dialog::{Request, Source};
use shared::protocol::Theme;
use shared::words::Language;

use crate::platform;
use crate::settings::{Settings, Ui};

/// What a window, a notification or a browser needs to find the person's session.
const SESSION_VARIABLES: [&str; 16] = [
    "DISPLAY",
    "WAYLAND_DISPLAY",
    "XAUTHORITY",
    "XDG_RUNTIME_DIR",
    "XDG_CURRENT_DESKTOP",
    "DBUS_SESSION_BUS_ADDRESS",
    "GDK_BACKEND",
    "GDK_SCALE",
    "GTK_THEME",
    "GTK_IM_MODULE",
    "XMODIFIERS",
    "BROWSER",
    "WSL_DISTRO_NAME",
    "WSL_INTEROP",
    "SSH_CONNECTION",
    "VSCODE_IPC_HOOK_CLI",
];

/// Variables that agents set for the commands that they run.
const AGENTS: [(&str, &str); 6] = [
    ("CLAUDECODE", "Claude Code"),
    ("CURSOR_AGENT", "Cursor"),
    ("GEMINI_CLI", "Gemini CLI"),
    ("CODEX_THREAD_ID", "Codex"),
    ("CODEX_SANDBOX", "Codex"),
    ("CODEX_SANDBOX_NETWORK_DISABLED", "Codex"),
];

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Session(BTreeMap<String, String>);

impl Session {
    pub fn current() -> Self {
        // An agent that is told to forward a variable which is not set may pass its own placeholder on.
        let is_set = |value: &String| !value.is_empty() && !value.starts_with("${");
        let set = |name: &&str| Some(((*name).to_owned(), std::env::var(name).ok().filter(is_set)?));
        Self(SESSION_VARIABLES.iter().filter_map(set).collect())
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub fn has_display(&self) -> bool {
        platform::has_display(self)
    }

    /// Makes `command` run in this session, and not in the host's own.
    pub fn apply(&self, command: &mut Command) {
        for name in SESSION_VARIABLES {
            match self.get(name) {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Desk {
    pub ui: Ui,
    pub session: Session,
    pub language: Option<Language>,
    pub system_language: Language,
    pub theme: Theme,
    pub focus: bool,
    pub acceleration: bool,
}

impl Desk {
    pub fn current(settings: &Settings) -> Self {
        Self {
            ui: settings.ui,
            session: Session::current(),
            language: settings.language,
            system_language: sys_locale::get_locale().map(|locale| Language::of_locale(&locale)).unwrap_or_default(),
            theme: settings.theme,
            focus: settings.focus,
            acceleration: settings.acceleration,
        }
    }

    pub fn offers_windows(&self) -> bool {
        self.ui != Ui::Browser && self.session.has_display()
    }

    pub fn language_for(&self, request: &Request) -> Language {
        self.language.or_else(|| request.language()).unwrap_or(self.system_language)
    }
}

/// Fills in who asks, where the request leaves it out: the agent that runs us, and its repository or folder.
pub fn fill_source(request: &mut Request) {
    let Source { agent, project } = request.source.take().unwrap_or_default();
    let cwd = request.permission().and_then(|permission| permission.cwd.as_ref()).map(PathBuf::from);
    let running = || AGENTS.iter().find(|(variable, _)| std::env::var_os(variable).is_some());
    let folder = || project_name(&cwd.or_else(|| std::env::current_dir().ok())?);
    let agent = agent.or_else(|| running().map(|(_, name)| (*name).to_owned()));
    request.source = Some(Source { agent, project: project.or_else(folder) });
}

/// The name of a folder's repository, or else its own.
pub fn project_name(folder: &Path) -> Option<String> {
    Some(project_root(folder).file_name()?.to_string_lossy().into_owned())
}

/// The top of a folder's repository, or else the folder. One of dotfiles in the home folder does not count.
pub fn project_root(folder: &Path) -> &Path {
    let home = etcetera::home_dir().ok();
    folder
        .ancestors()
        .take_while(|folder| Some(*folder) != home.as_deref())
        .find(|folder| folder.join(".git").exists())
        .unwrap_or(folder)
}
