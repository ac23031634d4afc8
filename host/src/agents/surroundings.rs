//! What a profile may look at beside an event, since no agent's events say all that we must know.

use std::path::Path;

use jsonc_parser::cst::CstRootNode;
use serde_json::Value;

use super::settings::Scope;
use crate::base::processes::Process;

pub trait Surroundings {
    /// The user's, with no project.
    fn scope(&self) -> &Scope;

    /// The agent that runs us, if it is among our ancestors.
    fn agent_process(&self) -> Option<&Process>;

    /// The folder that it was started in. None if we were given another home, whose settings are not its own.
    fn agent_folder(&self) -> Option<&Path> {
        let is_at_home =
            |agent: &&Process| agent.variable("HOME").is_none_or(|home| self.scope().home == Path::new(home));
        self.agent_process().filter(is_at_home)?.folder.as_deref()
    }

    /// Empty if it cannot be read.
    fn text_of(&self, file: &Path) -> String;

    /// Of a long file, only this much is read.
    fn first_line_of(&self, file: &Path) -> String;

    /// Null if it cannot be read.
    fn settings_in(&self, file: &Path) -> Value {
        let text = self.text_of(file);
        let text = shared::text::mend_surrogates(&text);
        CstRootNode::parse(&text, &Default::default()).ok().and_then(|root| root.to_serde_value()).unwrap_or_default()
    }
}
