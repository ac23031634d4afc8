use tempfile::TempDir;

use super::*;

fn store_with_sessions(text: &str) -> (TempDir, RuleStore) {
    let folder = tempfile::tempdir().unwrap();
    let store = RuleStore::new(&Home { state: folder.path().into(), config: folder.path().into() });
    fs::write(&store.sessions_file, text).unwrap();
    (folder, store)
}

fn grant_for_session(store: &RuleStore) -> io::Result<()> {
    let mut permission = Permission::new("Bash", Default::default());
    permission.session = Some("s1".into());
    store.grant(&["Bash(make)".into()], Life::Session, &permission, None)
}

#[test]
fn session_rules_of_a_later_version_are_left_alone() {
    let later = r#"{"version":2,"sessions":{"s1":["Bash(ls)"]}}"#;
    let (_folder, store) = store_with_sessions(later);
    assert_eq!(store.load().rules, []);
    let error = grant_for_session(&store).unwrap_err().to_string();
    assert!(error.contains("session-rules.json is of version 2, which needs a later agent-interact"), "{error}");
    assert_eq!(fs::read(&store.sessions_file).unwrap(), later.as_bytes());
}

#[test]
fn damaged_session_rules_are_replaced_by_version_1() {
    let (_folder, store) = store_with_sessions("{\"version\":1,\"rul");
    grant_for_session(&store).unwrap();
    let [SavedRule { id, expires_at: Some(expires_at), .. }] = &store.load().rules[..] else { panic!("not one rule") };
    let expected = format!(
        r#"{{"version":1,"rules":[{{"id":"{id}","rule":"Bash(make)","behavior":"allow","scope":"session","session":"s1","expiresAt":{expires_at}}}]}}"#
    );
    assert_eq!(fs::read(&store.sessions_file).unwrap(), expected.as_bytes());
}
