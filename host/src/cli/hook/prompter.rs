//! Shows a hook's dialog in its agent's name, for as long as the hook may wait and its question stands.

use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use serde_json::Value;
use shared::answer::Answer;
use shared::dialog::{Permission, Request, Source};
use shared::id::DialogId;
use shared::real::Real;

use super::watch;
use crate::agents::Agent;
use crate::agents::hook::HookCall;
use crate::base::error::Error;
use crate::base::project::project_name;
use crate::base::settings::Ui;
use crate::client::{Client, Progress};
use crate::store::hook_calls::{CallState, Turn};
use crate::store::pairing::Pairing;

/// A timeout of 0 would mean none.
const SHORTEST_TIMEOUT_SECONDS: f64 = 0.001;

pub(super) struct Prompter<'hook> {
    pub agent: Agent,
    pub client: &'hook Client,
    pub call: &'hook HookCall,
    pub deadline: Instant,
}

impl Prompter<'_> {
    pub fn source(&self) -> Source {
        let project = self.call.permission.cwd.as_deref().and_then(|cwd| project_name(Path::new(cwd)));
        Source { agent: Some(self.agent.name().to_owned()), project }
    }

    pub fn turn(&self) -> Option<Turn> {
        Turn::of_call(&self.client.home, &self.call.permission)
    }

    pub fn keys_of(&self, call: &Permission) -> Vec<Value> {
        self.agent.profile().call_keys(call)
    }

    /// The dialog closes if the agent ends the hook, or gives a sign that its question has gone.
    pub fn ask(&self, mut request: Request) -> Result<Answer, Error> {
        if !self.can_reach_the_person() {
            let cause = "there is no display, no inbox is open, and no browser is paired";
            return Err(Error::internal("There is nobody to show the prompt to", cause));
        }
        let time_left = self.deadline.saturating_duration_since(Instant::now());
        request.source = Some(self.source());
        request.timeout = Some(Real(time_left.as_secs_f64().max(SHORTEST_TIMEOUT_SECONDS)));

        let opened = Arc::new(OnceLock::<DialogId>::new());
        let (client, dialog) = (self.client.clone(), opened.clone());
        watch::start(self.call.sign.clone(), move || _ = client.cancel(dialog.wait().as_str()));
        self.client.ask_bound(request, |progress| {
            if let Progress::Open(pending) = progress
                && opened.set(pending.id.clone()).is_ok()
                && let Some(turn) = self.turn()
            {
                turn.record(&self.keys_of(&self.call.permission), CallState::Prompting(pending.id.clone()));
            }
        })
    }

    fn can_reach_the_person(&self) -> bool {
        let caller_env = self.client.caller_env();
        caller_env.offers_windows()
            || caller_env.ui == Ui::Browser
            || Pairing::new(&self.client.home).has_browsers()
            || self.client.has_inbox()
    }
}
