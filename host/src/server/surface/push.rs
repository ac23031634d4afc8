//! Pushes a question that has waited to the user's own ntfy topic, and takes it back when it has ended.
//!
//! Each question has a thread of its own, so a dead server holds nothing up.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use shared::id::DialogId;
use shared::reveal::one_line;
use ureq::RequestBuilder;
use ureq::tls::{RootCerts, TlsConfig};

use crate::base::log::note;
use crate::base::settings::Settings;
use crate::store::journal::Record;

const TIMEOUT: Duration = Duration::from_secs(10);
/// The pause after the first failure. It doubles with each.
const FIRST_PAUSE: Duration = Duration::from_secs(2);
/// How long a host that has done its work stays for the last withdrawals. It holds no lock by then.
const LAST_CALLS: Duration = Duration::from_secs(12);
const TITLE_CHARACTERS: usize = 200;

pub struct Topic {
    url: String,
    token: Option<String>,
    agent: ureq::Agent,
}

impl Topic {
    #[expect(deprecated, reason = "the other provider takes a minute to build, for a question's title")]
    pub fn of(settings: &Settings) -> Option<Self> {
        let url = settings.ntfy_url.clone()?;
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
            .root_certs(RootCerts::PlatformVerifier);
        let config = ureq::Agent::config_builder().tls_config(tls.build()).timeout_global(Some(TIMEOUT));
        // A redirect would take the question to a server that the user has not named.
        Some(Self { url, token: settings.ntfy_token.clone(), agent: config.max_redirects(0).build().into() })
    }

    fn signed<Body>(&self, request: RequestBuilder<Body>) -> RequestBuilder<Body> {
        match &self.token {
            Some(token) => request.header("authorization", format!("Bearer {token}")),
            None => request,
        }
    }

    /// The dialog's id is the message's sequence id, by which it can be deleted.
    fn publish(&self, Push { id, whose, title, link }: &Push) -> Result<(), ureq::Error> {
        let request = self.agent.post(format!("{}/{id}", self.url)).query("title", whose).query("click", link);
        accepted(self.signed(request).send(title)?)
    }

    fn delete(&self, id: &DialogId) {
        if let Err(error) = self.signed(self.agent.delete(format!("{}/{id}", self.url))).call().and_then(accepted) {
            note(format_args!("{id} could not be withdrawn from ntfy_url: {error}"));
        }
    }

    /// Asks the server whether it knows the topic and the token, and sends no message.
    pub fn check(&self) -> Result<(), ureq::Error> {
        accepted(self.signed(self.agent.get(format!("{}/auth", self.url))).call()?)
    }
}

fn accepted(response: ureq::http::Response<ureq::Body>) -> Result<(), ureq::Error> {
    if response.status().is_success() { Ok(()) } else { Err(ureq::Error::StatusCode(response.status().as_u16())) }
}

/// All that leaves the machine.
struct Push {
    id: DialogId,
    whose: String,
    title: String,
    link: String,
}

pub struct Pushes {
    /// A question's thread goes on to withdraw it when its sender is dropped.
    open: HashMap<DialogId, Sender<()>>,
    /// Each thread holds a sender, so the receiver hears when the last has finished.
    threads: (Sender<()>, Receiver<()>),
}

impl Pushes {
    pub fn new() -> Self {
        Self { open: HashMap::new(), threads: mpsc::channel() }
    }

    fn spawn(&self, work: impl FnOnce() + Send + 'static) {
        let alive = self.threads.0.clone();
        std::thread::spawn(move || {
            work();
            drop(alive);
        });
    }

    pub fn push(&mut self, topic: Topic, record: &Record, link: String) {
        let whose = record.asker().in_words(record.language.words());
        let (whose, title) = (one_line(&whose, TITLE_CHARACTERS), one_line(&record.title(), TITLE_CHARACTERS));
        let push = Push { id: record.id.clone(), whose, title, link };
        let (is_open, ended) = mpsc::channel();
        self.open.insert(record.id.clone(), is_open);
        self.spawn(move || {
            let mut pause = FIRST_PAUSE;
            while let Err(error) = topic.publish(&push) {
                note(format_args!("{} could not be pushed to ntfy_url: {error}", push.id));
                if ended.recv_timeout(pause) != Err(RecvTimeoutError::Timeout) {
                    return;
                }
                pause *= 2;
            }
            let _ = ended.recv();
            topic.delete(&push.id);
        });
    }

    /// `topic` is for a question that an earlier host has pushed.
    pub fn withdraw(&mut self, id: &DialogId, topic: Option<Topic>) {
        if let (None, Some(topic), id) = (self.open.remove(id), topic, id.clone()) {
            self.spawn(move || topic.delete(&id));
        }
    }

    pub fn finish(self) {
        let Self { open, threads: (alive, finished) } = self;
        drop((open, alive));
        let _ = finished.recv_timeout(LAST_CALLS);
    }
}
