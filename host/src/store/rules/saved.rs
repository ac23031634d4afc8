//! Makes saved rules, each with an id that follows from what it says and where it applies.

use shared::dialog::Permission;
use shared::rule::{Behavior, Life, SavedRule};

use crate::base::time::Millis;
use crate::base::tokens;

/// A rule of `rules.toml`: for one project, or for everywhere.
pub fn lasting(rule: &str, behavior: Behavior, project: Option<&str>) -> SavedRule {
    with_id(SavedRule {
        id: String::new(),
        rule: rule.to_owned(),
        behavior,
        scope: if project.is_some() { Life::Project } else { Life::Everywhere },
        project: project.map(str::to_owned),
        session: None,
        subagent: None,
        expires_at: None,
    })
}

/// An allow rule for the session that made this request.
pub fn for_session(rule: &str, permission: &Permission, expires_at: Millis) -> SavedRule {
    with_id(SavedRule {
        id: String::new(),
        rule: rule.to_owned(),
        behavior: Behavior::Allow,
        scope: Life::Session,
        project: None,
        session: permission.session.clone(),
        subagent: policy::session_subagent(permission),
        expires_at: Some(expires_at),
    })
}

fn with_id(rule: SavedRule) -> SavedRule {
    let identity = serde_json::json!([rule.rule, rule.behavior, rule.project, rule.session, rule.subagent]);
    SavedRule { id: format!("r-{}", &tokens::digest(&identity.to_string())[..10]), ..rule }
}
