//! The permission service: the rules first, then a prompt, then what the answer saves and logs.
//!
//! Commands and the host use it alike. Each call reads the rules afresh, since the user may edit them at any time.

mod audit_entry;
mod caller;
mod disk;
mod file_change;
mod judgement;
mod preview;
mod reading;

use std::io;
use std::path::Path;

use policy::{DenyCause, Places, Policy, ToolCall, Verdict};
use shared::answer::Answer;
use shared::dialog::permission::Subject;
use shared::dialog::{Permission, Request};
use shared::draft::GrantChoice;
use shared::id::DialogId;
use shared::rule::Behavior;
use shared::widget::FileAction;

pub use self::caller::Caller;
use self::disk::Disk;
pub use self::judgement::Judgement;
use crate::agents::Agent;
use crate::base::home::Home;
use crate::base::page_file::Reader;
use crate::base::shown_file::ShownFile;
use crate::store::rules::{RuleStore, SavedRules};
use crate::store::{audit, hook_calls};

/// The entries of the state folder that decide who may answer a prompt, or that record what was answered.
const PROTECTED_STATE: [&str; 7] =
    ["browsers", "invitations", "terminals", "journal", "token", audit::FILE_NAME, hook_calls::FOLDER];

#[derive(Clone)]
pub struct Permissions {
    home: Home,
    store: RuleStore,
}

impl Permissions {
    pub fn new(home: &Home) -> Self {
        Self { home: home.clone(), store: RuleStore::new(home) }
    }

    /// What the rules and the mode make of a call. Nothing is logged until the judgement is concluded.
    pub fn judge(&self, permission: &Permission, caller: Caller) -> Judgement {
        let mut policy = self.policy(permission, &self.store.load());
        policy.agent_enforces_mode = caller.enforces_mode;
        Judgement::new(&self.home, policy, permission, caller)
    }

    /// The logged answer, if the rules or the mode decide. If not, a permission request is made ready to be shown.
    pub fn decide(&self, id: &DialogId, request: &mut Request, caller: Caller) -> Option<Answer> {
        let judgement = self.judge(request.permission()?, caller);
        judgement.conclude(id, request)
    }

    /// What keeps a caller from reading a file, and the request to put to the person. None if nothing does.
    pub fn read_restriction(&self, reader: &Reader, path: &Path) -> Option<(Judgement, Request)> {
        reading::restriction(reader, path, |permission, caller| self.judge(permission, caller))
    }

    /// The deny rules against a call that the person would allow: an edit, or a rule written since, may hit one.
    pub fn denying_rules(&self, permission: &Permission) -> Option<Vec<String>> {
        match self.verdict(permission, &self.store.load()) {
            Verdict::Deny(DenyCause::Rules(rules)) => Some(rules),
            _ => None,
        }
    }

    /// Logs how a prompt ended; with no answer, it could not be shown. If "Always allow" was pressed, saves the rules
    /// that `grant` chooses. Returns whether it saved any.
    pub fn record_end(
        &self,
        request: &Request,
        answer: Option<&Answer>,
        grant: Option<GrantChoice>,
    ) -> io::Result<bool> {
        let Some(permission) = request.permission() else { return Ok(false) };
        let offered = permission.preview.as_ref().and_then(|preview| preview.grant.as_ref());
        let chosen = offered.zip(grant).and_then(|(offered, choice)| offered.chosen(choice));
        audit_entry::log(&self.home, request, answer, chosen.map(|(_, life)| life));

        let Some((offer, life)) = chosen else { return Ok(false) };
        self.store.grant(&offer.rules, life, permission, self.places(permission).main_project())?;
        Ok(true)
    }

    /// Answers for those of the waiting prompts whose calls the rules now allow.
    pub fn reconsider(&self, waiting: &[(&DialogId, &Permission)]) -> Vec<Answer> {
        let saved = self.store.load();
        let answer_if_allowed = |&(id, permission): &(&DialogId, &Permission)| {
            let verdict = self.verdict(permission, &saved);
            if verdict.behavior() == Behavior::Allow { judgement::answer_of(id, &verdict) } else { None }
        };
        waiting.iter().filter_map(answer_if_allowed).collect()
    }

    /// The project that a lasting rule for the current folder is saved under.
    pub fn project_here(&self) -> Option<String> {
        let here =
            Permission { cwd: Some(std::env::current_dir().ok()?.to_str()?.to_owned()), ..Permission::default() };
        Some(self.places(&here).main_project()?.to_str()?.to_owned())
    }

    fn verdict(&self, permission: &Permission, saved: &SavedRules) -> Verdict {
        self.policy(permission, saved).judge(&ToolCall::new(permission))
    }

    fn policy(&self, permission: &Permission, saved: &SavedRules) -> Policy<'static> {
        Policy::new(permission, &saved.rules, saved.broken.clone(), self.places(permission))
    }

    fn places(&self, permission: &Permission) -> Places<'static> {
        let mut protected = Vec::from(PROTECTED_STATE.map(|name| self.home.state.join(name)));
        protected.push(self.home.settings_file());
        protected.extend(self.store.files());
        let agent_folders = Agent::all().flat_map(|agent| agent.profile().guarded_names()).collect();
        Places::new(&Disk, permission.cwd.as_deref(), etcetera::home_dir().ok(), protected, agent_folders)
    }
}

/// The files that a prompt shows changes to, as they are now.
pub fn written_files(request: &Request) -> Vec<ShownFile> {
    let subject = request.permission().and_then(|permission| Some(&permission.preview.as_ref()?.subject));
    let Some(Subject::Files(changes)) = subject else { return Vec::new() };
    let written = changes.iter().filter(|change| change.action != FileAction::Read);
    written.filter_map(|change| ShownFile::note(change.path.as_ref())).collect()
}

/// Fills in the folder of a permission request that names none.
pub fn fill_cwd(request: &mut Request) {
    if let Some(permission) = request.permission_mut()
        && permission.cwd.is_none()
        && let Ok(cwd) = std::env::current_dir()
    {
        permission.cwd = Some(cwd.to_string_lossy().into_owned());
    }
}
