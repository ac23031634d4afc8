//! Single HTTP calls to one run of the host. Nothing here tries again.

use std::fmt::Display;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use ureq::http::{Method, Request, Response, StatusCode};
use ureq::{Agent, AsSendBody, Body};

use super::call_error::CallError;
use crate::base::error::{Error, ErrorKind};
use crate::base::home::Address;
use crate::base::replies::RunningHost;
use crate::base::wire::{self, Control};

const STATUS_PATH: &str = "/api/status";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(2);
/// For the first call, which a stranger on the host's old port may never answer.
const PROBE_TIMEOUT: Duration = Duration::from_secs(5);
/// The longest that a healthy host takes to reply.
const REPLY_TIMEOUT: Duration = Duration::from_secs(30);

/// A running host, which has shown itself to be ours.
#[derive(Clone)]
pub struct Connection {
    pub port: u16,
    /// As it was when the connection was made.
    pub status: RunningHost,
    agent: Agent,
    headers: Headers,
}

#[derive(Clone, Default)]
struct Headers {
    token: Option<String>,
    idempotency_key: Option<String>,
}

pub(super) fn new_agent() -> Agent {
    Agent::config_builder()
        // The host is on this machine, whatever `http_proxy` says.
        .proxy(None)
        .http_status_as_error(false)
        .max_redirects(0)
        .max_idle_connections(0)
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .build()
        .into()
}

impl Connection {
    /// None if what answers at the address is not the run of the host that published it.
    pub(super) fn open(agent: &Agent, address: &Address, token: String) -> Result<Option<Self>, CallError> {
        let port = address.port;
        // The first call has no token, since the address may be the last host's, and its port a stranger's by now.
        let probe = Headers::default().request(Method::GET, port, STATUS_PATH, ())?;
        let mut response = run(agent, probe, Some(PROBE_TIMEOUT))?;
        if response.headers().get(wire::INSTANCE_HEADER).is_none_or(|instance| *instance != address.instance) {
            return Ok(None);
        }
        let headers = Headers { token: Some(token), idempotency_key: None };
        if response.status() == StatusCode::UNAUTHORIZED {
            response = run(agent, headers.request(Method::GET, port, STATUS_PATH, ())?, Some(REPLY_TIMEOUT))?;
        }
        Ok(Some(Self { port, status: read_json(response)?, agent: agent.clone(), headers }))
    }

    pub(super) fn is_of_our_version(&self) -> bool {
        self.status.version == wire::VERSION
    }

    /// The host does a call with this key only once, however often it is sent.
    pub(super) fn with_idempotency_key(&self, key: &str) -> Self {
        let mut connection = self.clone();
        connection.headers.idempotency_key = Some(key.to_owned());
        connection
    }

    pub(super) fn send(
        &self,
        method: Method,
        path: &str,
        body: impl AsSendBody,
        timeout: Option<Duration>,
    ) -> Result<Response<Body>, CallError> {
        run(&self.agent, self.headers.request(method, self.port, path, body)?, timeout)
    }

    /// A call that the host answers at once, with JSON.
    pub(super) fn call<T: DeserializeOwned>(&self, method: Method, path: &str, body: &[u8]) -> Result<T, CallError> {
        read_json(self.send(method, path, body, Some(REPLY_TIMEOUT))?)
    }

    /// A call that the host answers at once, with plain text.
    pub(super) fn call_for_text(&self, method: Method, path: &str, body: &[u8]) -> Result<String, CallError> {
        let mut response = successful(self.send(method, path, body, Some(REPLY_TIMEOUT))?)?;
        Ok(response.body_mut().with_config().limit(u64::MAX).read_to_string()?)
    }

    /// Returns whether the host did it.
    pub(super) fn control(&self, control: &Control) -> Result<bool, CallError> {
        self.call(Method::POST, wire::CONTROL_PATH, &json_body(control)?)
    }
}

impl Headers {
    fn request<B>(&self, method: Method, port: u16, path: &str, body: B) -> Result<Request<B>, Error> {
        let mut request = Request::builder().method(method).uri(format!("{}{path}", wire::origin(port)));
        if let Some(token) = &self.token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        if let Some(key) = &self.idempotency_key {
            request = request.header(wire::IDEMPOTENCY_HEADER, key);
        }
        request.body(body).map_err(unsendable)
    }
}

fn run(
    agent: &Agent,
    request: Request<impl AsSendBody>,
    timeout: Option<Duration>,
) -> Result<Response<Body>, CallError> {
    Ok(agent.run(agent.configure_request(request).timeout_global(timeout).build())?)
}

pub(super) fn json_body(message: &impl Serialize) -> Result<Vec<u8>, Error> {
    serde_json::to_vec(message).map_err(unsendable)
}

pub(super) fn unsendable(cause: impl Display) -> Error {
    Error::internal("The request cannot be sent", cause)
}

pub(super) fn read_json<T: DeserializeOwned>(response: Response<Body>) -> Result<T, CallError> {
    parse_body(successful(response)?)
}

/// Turns a response with an error status into the error that it holds.
pub(super) fn successful(response: Response<Body>) -> Result<Response<Body>, CallError> {
    if response.status().is_success() {
        return Ok(response);
    }
    let kind = ErrorKind::of_http_status(response.status().as_u16());
    Err(Error { kind, refusal: parse_body(response)? }.into())
}

fn parse_body<T: DeserializeOwned>(mut response: Response<Body>) -> Result<T, CallError> {
    let bytes = response.body_mut().with_config().limit(u64::MAX).read_to_vec()?;
    serde_json::from_slice(&bytes).map_err(|error| CallError::Retry(format!("the host's reply is not JSON: {error}")))
}
