//! The flags that several commands share, and how flags become a request.

use clap::Args;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use shared::answer::Answer;
use shared::dialog::Request;
use shared::intake;
use shared::problem::{Pointer, Refusal};
use shared::real::Real;

use super::dialogs;
use crate::base::error::Error;
use crate::base::time::{self, Millis};
use crate::client::Client;

#[derive(Args)]
pub struct WaitFlags {
    /// Print __pending with the dialog's id at once
    #[arg(long, conflicts_with = "wait")]
    no_wait: bool,
    /// Print __pending if there is no answer by then; the dialog stays open
    #[arg(long, value_name = "SECS", value_parser = time::parse_seconds)]
    wait: Option<Millis>,
}

impl WaitFlags {
    /// None: for as long as it takes.
    pub fn timeout(&self) -> Option<Millis> {
        if self.no_wait { Some(0) } else { self.wait }
    }
}

// Every shorthand that waits for the person has these.
#[derive(Args)]
pub(super) struct DialogFlags {
    /// Plain text below the title
    #[arg(long, short, value_name = "TEXT", allow_hyphen_values = true)]
    message: Option<String>,
    /// Close it unanswered after this long
    #[arg(long, value_name = "SECS", value_parser = time::parse_seconds)]
    timeout: Option<Millis>,
    /// The same key with the same request gives the same dialog
    #[arg(long)]
    key: Option<String>,
    #[command(flatten)]
    wait: WaitFlags,
}

impl DialogFlags {
    /// Adds these flags to the request, checks it, opens it and waits.
    pub fn ask(self, client: &Client, title: Option<String>, request: Request) -> Result<Answer, Error> {
        let timeout = self.timeout.map(Real::seconds_of_ms);
        let request = Request { title, message: self.message, timeout, key: self.key, ..request };
        dialogs::ask(client, intake::check(request)?, self.wait.timeout())
    }
}

/// Where in a request some flags go. A bad value is then refused just as it would be in JSON.
pub(super) struct FlagTarget {
    /// The error's summary.
    pub summary: &'static str,
    pub at: Pointer,
}

impl FlagTarget {
    pub fn root(summary: &'static str) -> Self {
        Self { summary, at: Pointer::root() }
    }

    pub fn below(&self, key: &str) -> Self {
        Self { summary: self.summary, at: self.at.key(key) }
    }

    /// Reads a flag that names a variant of an enum, for the request's `key`.
    pub fn choice<T: DeserializeOwned + JsonSchema>(&self, key: &str, flag: Option<&str>) -> Result<Option<T>, Error> {
        let Some(name) = flag else { return Ok(None) };
        match intake::choice(name, &self.at.key(key)) {
            Ok(choice) => Ok(Some(choice)),
            Err(refusal) => Err(Refusal { error: self.summary.to_owned(), ..refusal }.into()),
        }
    }
}
