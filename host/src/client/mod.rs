//! The one client that commands reach the host through. It starts a host when there is none.

mod dialogs;
mod launch;
mod live;
pub mod upload;
mod vigil;

use std::io::ErrorKind;
use std::time::{Duration, Instant};

use serde_json::Value;
use ureq::http::{Method, Request, Response};

pub use dialogs::parse_id;
pub use launch::check_loopback;
pub use live::LiveWindow;
pub use vigil::Progress;

use crate::desk::Desk;
use crate::failure::Failure;
use crate::home::Home;
use crate::journal::Journal;
use crate::secret;
use crate::settings::Settings;
use crate::time::Millis;
use crate::wire::{self, Control};

/// How long to go on trying for a host that is starting, exiting or being killed.
const PERSISTENCE: Duration = Duration::from_secs(20);
const PAUSE: Duration = Duration::from_millis(10);
/// The longest that a healthy host takes to start a reply.
const REPLY: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub struct Client {
    pub home: Home,
    pub settings: Settings,
    /// Its hints name MCP tools, and not commands.
    pub over_mcp: bool,
    agent: ureq::Agent,
}

/// A running host, which has shown itself to be ours.
#[derive(Clone)]
pub struct Link {
    pub port: u16,
    /// Its reply to `/api/status`.
    pub status: Value,
    token: String,
    /// Names a call that may be sent again, so that the host does it only once.
    once: Option<String>,
}

/// Why a call did not go through.
pub enum Trouble {
    /// The host was not there, or went away. Another try may find one.
    Lost(String),
    Final(Failure),
}

impl From<Failure> for Trouble {
    fn from(failure: Failure) -> Self {
        if failure.status == Failure::host_leaving().status {
            Self::Lost(failure.refusal.error)
        } else {
            Self::Final(failure)
        }
    }
}

impl From<std::io::Error> for Trouble {
    fn from(error: std::io::Error) -> Self {
        if error.kind() == ErrorKind::PermissionDenied {
            Self::Final(sandboxed(&error))
        } else {
            Self::Lost(error.to_string())
        }
    }
}

impl From<ureq::Error> for Trouble {
    fn from(error: ureq::Error) -> Self {
        error.into_io().into()
    }
}

fn sandboxed(error: &std::io::Error) -> Failure {
    let advice = format!(
        "{error}: this looks like an agent's sandbox; run the command outside it, or let the sandbox reach 127.0.0.1 \
         (Codex: sandbox_workspace_write.network_access; Claude Code: sandbox.excludedCommands)"
    );
    Failure::local("Connecting to the host is not permitted", advice)
}

impl Client {
    pub fn new(home: Home, settings: Settings) -> Self {
        let config = ureq::Agent::config_builder()
            // The host is on this machine, whatever `http_proxy` says.
            .proxy(None)
            .http_status_as_error(false)
            .max_redirects(0)
            .max_idle_connections(0)
            .timeout_connect(Some(Duration::from_secs(2)))
            .build();
        Self { home, settings, over_mcp: false, agent: config.into() }
    }

    pub fn desk(&self) -> Desk {
        Desk::current(&self.settings)
    }

    pub fn journal(&self) -> Journal {
        Journal::new(&self.home, self.settings.history)
    }

    /// The running host, if there is one. It starts none.
    pub fn find(&self) -> Result<Option<Link>, Failure> {
        self.persist(|| self.probe())
    }

    fn probe(&self) -> Result<Option<Link>, Trouble> {
        if !self.home.host_is_alive() {
            return Ok(None);
        }
        let starting = || Trouble::Lost("the host holds its lock, and does not answer".to_owned());
        let (address, token) = self.home.address().zip(self.home.token()).ok_or_else(starting)?;
        // The token goes only to what proves to be this run of the host: the file may name its last port.
        let mut link = Link { port: address.port, status: Value::Null, token: String::new(), once: None };
        let mut response = self.send(&link, Method::GET, "/api/status", (), Some(Duration::from_secs(5)))?;
        if response.headers().get(wire::INSTANCE_HEADER).is_none_or(|instance| *instance != address.instance) {
            return Err(starting());
        }
        link.token = token;
        if response.status() == 401 {
            response = self.send(&link, Method::GET, "/api/status", (), Some(REPLY))?;
        }
        link.status = read_json(response)?;
        Ok(Some(link))
    }

    /// Runs `action` on the host, starting one if need be, and again if the host goes away meanwhile.
    pub fn with_host<T>(&self, mut action: impl FnMut(&Link) -> Result<T, Trouble>) -> Result<T, Failure> {
        self.persist(|| action(&self.connect()?))
    }

    fn connect(&self) -> Result<Link, Trouble> {
        match self.probe()? {
            Some(link)
                if link.status["version"] != wire::VERSION
                    && self.control(&link, &Control::Stop { only_if_idle: true })? =>
            {
                Err(Trouble::Lost("a host of another version is exiting".to_owned()))
            }
            Some(link) => Ok(link),
            None => {
                launch::spawn(&self.home, &self.settings)?;
                self.probe()?.ok_or_else(|| Trouble::Lost("the host exited as it started".to_owned()))
            }
        }
    }

    fn persist<T>(&self, mut attempt: impl FnMut() -> Result<T, Trouble>) -> Result<T, Failure> {
        let (started, mut pause) = (Instant::now(), PAUSE);
        loop {
            match attempt() {
                Ok(value) => return Ok(value),
                Err(Trouble::Final(failure)) => return Err(failure),
                Err(Trouble::Lost(cause)) if started.elapsed() > PERSISTENCE => return Err(self.unreachable(&cause)),
                Err(Trouble::Lost(_)) => std::thread::sleep(pause),
            }
            pause = (pause * 3 / 2).min(20 * PAUSE);
        }
    }

    fn unreachable(&self, cause: &str) -> Failure {
        let pid = self.home.address().filter(|_| self.home.host_is_alive()).map(|address| address.pid);
        let stuck = pid.map(|pid| format!("if this is no sandbox, end process {pid}, and its dialogs return; "));
        let advice = format!("{cause}; {}see {}", stuck.unwrap_or_default(), self.home.log_file().display());
        Failure::local("The host cannot be reached", advice)
    }

    fn send(
        &self,
        link: &Link,
        method: Method,
        path: &str,
        body: impl ureq::AsSendBody,
        limit: Option<Duration>,
    ) -> Result<Response<ureq::Body>, Trouble> {
        let mut request = Request::builder().method(method).uri(format!("{}{path}", wire::origin(link.port)));
        if !link.token.is_empty() {
            request = request.header("authorization", format!("Bearer {}", link.token));
        }
        if let Some(key) = &link.once {
            request = request.header("idempotency-key", key);
        }
        let request =
            request.body(body).map_err(|error| Trouble::Final(Failure::local("The request cannot be sent", error)))?;
        Ok(self.agent.run(self.agent.configure_request(request).timeout_global(limit).build())?)
    }

    /// One call that the host answers at once.
    pub fn call(&self, link: &Link, method: Method, path: &str, body: &[u8]) -> Result<Value, Trouble> {
        read_json(self.send(link, method, path, body, Some(REPLY))?)
    }

    /// As `call`, through any number of hosts, and done once however often it is sent.
    pub fn call_once(&self, method: Method, path: &str, body: &[u8]) -> Result<Value, Failure> {
        let once = Some(secret::new());
        self.with_host(|link| self.call(&Link { once: once.clone(), ..link.clone() }, method.clone(), path, body))
    }

    /// One call whose reply is plain text.
    pub fn text(&self, link: &Link, method: Method, path: &str, body: &[u8]) -> Result<String, Trouble> {
        Ok(String::from_utf8_lossy(&read_body(self.send(link, method, path, body, Some(REPLY))?)?).into_owned())
    }

    pub fn control(&self, link: &Link, control: &Control) -> Result<bool, Trouble> {
        Ok(self.call(link, Method::POST, wire::CONTROL_PATH, &serde_json::to_vec(control).unwrap_or_default())? == true)
    }

    /// Keeps a running host from exiting, for this long or until this process ends.
    pub fn keep_warm(&self, span: Millis) {
        if let (Ok(Some(link)), Ok(body)) = (self.find(), serde_json::to_vec(&Control::KeepWarm(span, self.desk()))) {
            let _ = self.send(&link, Method::POST, wire::CONTROL_PATH, &body[..], None);
        }
    }

    /// Stops the host, if one runs, and waits until it has gone.
    pub fn stop(&self) -> Result<(), Failure> {
        // Dialogs that a crash left open end only through a host.
        if !self.home.host_is_alive() && !self.journal().open().is_empty() {
            self.with_host(|_| Ok(()))?;
        }
        let mut stopped = None;
        self.persist(|| match self.probe()? {
            // Another caller may have started a new host by now.
            Some(link) if stopped.as_ref().is_none_or(|pid| *pid == link.status["pid"]) => {
                stopped = Some(link.status["pid"].clone());
                self.control(&link, &Control::Stop { only_if_idle: false })?;
                Err(Trouble::Lost("the host has not exited".to_owned()))
            }
            Some(_) | None => Ok(()),
        })
    }
}

fn read_json(response: Response<ureq::Body>) -> Result<Value, Trouble> {
    serde_json::from_slice(&read_body(response)?).map_err(garbled)
}

fn read_body(mut response: Response<ureq::Body>) -> Result<Vec<u8>, Trouble> {
    let bytes = response.body_mut().with_config().limit(u64::MAX).read_to_vec()?;
    if response.status().is_success() {
        return Ok(bytes);
    }
    Err(Failure { status: response.status().as_u16(), refusal: serde_json::from_slice(&bytes).map_err(garbled)? }
        .into())
}

fn garbled(error: serde_json::Error) -> Trouble {
    Trouble::Lost(format!("the host's reply is not JSON: {error}"))
}
