//! A draft that the host has not got is also kept in the browser, where it outlasts the tab.

use shared::draft::Draft;
use shared::id::DialogId;
use shared::protocol::window::Rescued;

use crate::dom::storage;

const PREFIX: &str = "agent-interact.draft.";

pub fn keep(id: DialogId, draft: Draft) {
    let key = format!("{PREFIX}{id}");
    storage::set(&key, &serde_json::to_string(&Rescued::new(id, draft)).unwrap_or_default());
}

pub fn forget(id: &DialogId) {
    storage::remove(&format!("{PREFIX}{id}"));
}

pub fn get(id: &DialogId) -> Option<Draft> {
    let rescued: Rescued = serde_json::from_str(&storage::get(&format!("{PREFIX}{id}"))?).ok()?;
    (rescued.version == Rescued::VERSION).then_some(rescued.draft)
}

pub fn ids() -> Vec<DialogId> {
    storage::keys().iter().filter_map(|key| DialogId::parse(key.strip_prefix(PREFIX)?)).collect()
}
