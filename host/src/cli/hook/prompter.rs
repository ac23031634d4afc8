//! Shows a hook's dialogs in its agent's name, for as long as the hook may wait.

use std::path::Path;
use std::time::Instant;

use shared::answer::Answer;
use shared::dialog::{Request, Source};
use shared::real::Real;

use crate::agents::Agent;
use crate::base::error::Error;
use crate::base::project::project_name;
use crate::base::settings::Ui;
use crate::client::Client;
use crate::store::pairing::Pairing;

/// A timeout of 0 would mean none.
const SHORTEST_TIMEOUT_SECONDS: f64 = 0.001;

pub(super) struct Prompter<'client> {
    client: &'client Client,
    source: Source,
    deadline: Instant,
}

impl<'client> Prompter<'client> {
    pub fn new(client: &'client Client, agent: Agent, cwd: Option<&str>, deadline: Instant) -> Self {
        let project = cwd.and_then(|cwd| project_name(Path::new(cwd)));
        Self { client, source: Source { agent: Some(agent.name().to_owned()), project }, deadline }
    }

    pub fn source(&self) -> Source {
        self.source.clone()
    }

    /// The dialog closes if the agent ends the hook.
    pub fn ask(&self, mut request: Request) -> Result<Answer, Error> {
        if !self.can_reach_the_person() {
            let cause = "there is no display, and no browser is paired";
            return Err(Error::internal("There is nobody to show the prompt to", cause));
        }
        let time_left = self.deadline.saturating_duration_since(Instant::now());
        request.source = Some(self.source());
        request.timeout = Some(Real(time_left.as_secs_f64().max(SHORTEST_TIMEOUT_SECONDS)));
        self.client.ask_bound(request, |_| {})
    }

    fn can_reach_the_person(&self) -> bool {
        let caller_env = self.client.caller_env();
        caller_env.offers_windows() || caller_env.ui == Ui::Browser || Pairing::new(&self.client.home).has_browsers()
    }
}
