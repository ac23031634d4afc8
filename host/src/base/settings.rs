//! Settings: from flags, then `AGENT_INTERACT_*` variables, then `config.toml`.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use shared::problem::{Problem, Refusal, quote};
use shared::protocol::Theme;
use shared::site::Site;
use shared::suggest::one_of;
use shared::words::Language;
use toml_edit::{Item, Value};
use url::Url;

use super::error::Error;
use super::home::Home;
use super::time::{self, DAY, Millis, SECOND};
use super::toml;

const FORMAT: &str = "1";
pub const ALLOWED_SITES: &str = "allowed_sites";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ui {
    /// A window where there can be one, else the person's own terminal, else the browser.
    #[default]
    Auto,
    Window,
    Browser,
    /// The caller's terminal, or the inbox. No browser is opened.
    Terminal,
}

impl Ui {
    pub fn allows_windows(self) -> bool {
        matches!(self, Self::Auto | Self::Window)
    }
}

/// How long an idle host stays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Linger {
    For(Millis),
    Forever,
}

impl Linger {
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.eq_ignore_ascii_case("forever") {
            return Ok(Self::Forever);
        }
        time::parse_seconds(text).map(Self::For).map_err(|advice| format!("{advice}, or \"forever\""))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// 0: any.
    pub port: u16,
    pub ui: Ui,
    pub linger: Linger,
    pub language: Option<Language>,
    pub theme: Theme,
    /// Whether questions may take the keyboard's focus.
    pub focus: bool,
    pub sound: bool,
    /// A hook tells the person when its agent ends a long turn.
    pub notify_done: bool,
    pub acceleration: bool,
    pub history: Millis,
    pub require_token: bool,
    pub remind_command: Option<String>,
    pub remind_after: Millis,
    /// The origin at which the user's own proxy reaches the host.
    pub public_url: Option<String>,
    /// A server and a topic, with no slash at the end.
    pub ntfy_url: Option<String>,
    pub ntfy_token: Option<String>,
    /// A hook that is called for every tool use prompts for all that no rule decides.
    pub prompt_all: bool,
    pub hook_timeout: Option<Millis>,
    /// How long the file of a `secret` field lasts.
    pub secret_life: Millis,
    /// What a picture or a live page may reach with no click.
    pub allowed_sites: BTreeSet<Site>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            port: 7890,
            ui: Ui::Auto,
            linger: Linger::For(0),
            language: None,
            theme: Theme::Auto,
            focus: true,
            sound: true,
            notify_done: true,
            acceleration: false,
            history: 30 * DAY,
            require_token: false,
            remind_command: None,
            remind_after: 60 * SECOND,
            public_url: None,
            ntfy_url: None,
            ntfy_token: None,
            prompt_all: false,
            hook_timeout: None,
            secret_life: 3600 * SECOND,
            allowed_sites: BTreeSet::new(),
        }
    }
}

type Setter = fn(&mut Settings, &str) -> Result<(), String>;

/// Each setting's name in the file. Its variable is that in capitals, after `AGENT_INTERACT_`.
const SETTERS: &[(&str, Setter)] = &[
    ("port", |settings, text| {
        text.parse().map(|port| settings.port = port).map_err(|_| "must be from 0 to 65535".to_owned())
    }),
    ("ui", |settings, text| {
        let choices =
            [("auto", Ui::Auto), ("window", Ui::Window), ("browser", Ui::Browser), ("terminal", Ui::Terminal)];
        choice(text, &choices).map(|ui| settings.ui = ui)
    }),
    ("linger", |settings, text| Linger::parse(text).map(|linger| settings.linger = linger)),
    ("language", |settings, text| {
        let base = text.split(['-', '_']).next().unwrap_or(text);
        let choices = [("auto", None), ("en", Some(Language::En)), ("zh", Some(Language::Zh))];
        choice(base, &choices).map(|language| settings.language = language)
    }),
    ("theme", |settings, text| {
        let choices = [("auto", Theme::Auto), ("light", Theme::Light), ("dark", Theme::Dark)];
        choice(text, &choices).map(|theme| settings.theme = theme)
    }),
    ("focus", |settings, text| flag(text).map(|focus| settings.focus = focus)),
    ("sound", |settings, text| flag(text).map(|on| settings.sound = on)),
    ("notify_done", |settings, text| flag(text).map(|on| settings.notify_done = on)),
    ("acceleration", |settings, text| flag(text).map(|on| settings.acceleration = on)),
    ("history_days", |settings, text| {
        let days = text.parse::<f64>().ok().filter(|days| (0.0..=36_500.0).contains(days));
        days.map(|days| settings.history = (days * DAY as f64) as Millis).ok_or("must be from 0 to 36500".to_owned())
    }),
    ("require_token", |settings, text| flag(text).map(|on| settings.require_token = on)),
    ("remind_command", |settings, text| {
        settings.remind_command = Some(text.to_owned()).filter(|command| !command.is_empty());
        Ok(())
    }),
    ("remind_after", |settings, text| time::parse_seconds(text).map(|after| settings.remind_after = after)),
    ("public_url", |settings, text| unless_empty(text, public_origin).map(|origin| settings.public_url = origin)),
    ("ntfy_url", |settings, text| unless_empty(text, ntfy_topic).map(|topic| settings.ntfy_url = topic)),
    ("ntfy_token", |settings, text| {
        unless_empty(text, |token| Ok(token.to_owned())).map(|it| settings.ntfy_token = it)
    }),
    ("secret_life", |settings, text| time::parse_seconds(text).map(|life| settings.secret_life = life)),
    // The variable adds to the file's, which is where a click saves one.
    (ALLOWED_SITES, |settings, text| sites_in(text).map(|sites| settings.allowed_sites.extend(sites))),
    ("prompt_all", |settings, text| flag(text).map(|on| settings.prompt_all = on)),
    ("hook_timeout", |settings, text| time::parse_seconds(text).map(|timeout| settings.hook_timeout = Some(timeout))),
];

fn unless_empty(text: &str, read: fn(&str) -> Result<String, String>) -> Result<Option<String>, String> {
    Some(text).filter(|text| !text.is_empty()).map(read).transpose()
}

fn plain_url(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| url.username().is_empty() && url.query().is_none() && url.fragment().is_none())
}

fn public_origin(text: &str) -> Result<String, String> {
    let url = plain_url(text).filter(|url| url.scheme() == "https" && url.path() == "/");
    let advice = "must be an https address with no path, such as https://desk.example.ts.net";
    url.map(|url| url.origin().ascii_serialization()).ok_or(advice.to_owned())
}

fn ntfy_topic(text: &str) -> Result<String, String> {
    let url = plain_url(text.trim_end_matches('/')).filter(|url| url.scheme().starts_with("http") && url.path() != "/");
    url.map(String::from).ok_or("must be a server and a topic, such as https://ntfy.example.com/agents".to_owned())
}

pub fn sites_in(text: &str) -> Result<Vec<Site>, String> {
    text.split([',', ' ']).filter(|site| !site.is_empty()).map(Site::parse).collect()
}

/// A setting in the file, as it would be written in a variable.
fn text_of(name: &str, item: &Item) -> String {
    let plain =
        |value: &Value| value.as_str().map_or_else(|| value.clone().decorated("", "").to_string(), str::to_owned);
    match item.as_value() {
        Some(Value::Array(list)) if name == ALLOWED_SITES => list.iter().map(plain).collect::<Vec<_>>().join(","),
        value => value.map(plain).unwrap_or_default(),
    }
}

fn choice<T: Copy>(text: &str, choices: &[(&str, T)]) -> Result<T, String> {
    choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|(_, value)| *value).ok_or_else(|| {
        format!("must be one of {}", choices.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", "))
    })
}

fn flag(text: &str) -> Result<bool, String> {
    choice(text, &[("true", true), ("false", false), ("1", true), ("0", false), ("on", true), ("off", false)])
}

impl Settings {
    /// `flags` holds a setting's name and its text. A bad setting is an error, never a silent default.
    pub fn load(home: &Home, flags: &[(&str, String)]) -> Result<Self, Error> {
        let path = home.settings_file();
        let document = toml::read(&path).map(Option::unwrap_or_default).map_err(|cause| {
            Error::invalid("Invalid settings", format!("{}: {cause}; mend the file", path.display()))
        })?;
        let from_file =
            document.iter().map(|(name, item)| (format!("{name} in {}", path.display()), name, text_of(name, item)));
        let from_variables = SETTERS.iter().filter_map(|(name, _)| {
            let variable = format!("AGENT_INTERACT_{}", name.to_uppercase());
            let text = std::env::var(&variable).ok().filter(|text| !text.is_empty())?;
            Some((variable, *name, text))
        });
        let from_flags = flags.iter().map(|(name, text)| (format!("--{name}"), *name, text.clone()));

        let mut settings = Self::default();
        let mut details = Vec::new();
        for (origin, name, text) in from_file.chain(from_variables).chain(from_flags) {
            if let Err(advice) = settings.set(name, text.trim()) {
                details.push(Problem::general(format!("{origin} {advice}")));
            }
        }
        // A proxy's callers would pass for the user's own programs.
        settings.require_token |= settings.public_url.is_some();
        if details.is_empty() {
            Ok(settings)
        } else {
            Err(Refusal { error: "Invalid settings".to_owned(), details }.into())
        }
    }

    fn set(&mut self, name: &str, text: &str) -> Result<(), String> {
        match SETTERS.iter().find(|(known, _)| *known == name) {
            Some((_, set)) => set(self, text).map_err(|advice| format!("{advice}, not {}", quote(text))),
            None if name == "version" && text == FORMAT => Ok(()),
            None if name == "version" => Err(format!("must be {FORMAT}; a later format needs a later agent-interact")),
            None => {
                let names: Vec<&str> = SETTERS.iter().map(|(name, _)| *name).collect();
                Err(format!("is not a setting; {}", one_of(name, &names)))
            }
        }
    }
}
