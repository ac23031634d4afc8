use shared::rule::Behavior::{Allow, Ask, Deny};

use super::*;

/// The verdicts on: an edit in the project, one outside, a command with no rule, and an allowed, an asked and a denied one.
fn verdicts(context: Value) -> [Behavior; 6] {
    let rules = json!({"allow": ["Bash(ls)"], "ask": ["Bash(git push)"], "deny": ["Bash(rm *)"]});
    let edit = |path| json!({"tool": "Edit", "input": {"file_path": path}, "rules": rules});
    [
        edit("a.rs"),
        edit("src/out/a.rs"),
        bash(&rules, "make"),
        bash(&rules, "ls"),
        bash(&rules, "git push"),
        bash(&rules, "rm x"),
    ]
    .map(|mut request| {
        request.as_object_mut().unwrap().extend(context.as_object().unwrap().clone());
        verdict(request)
    })
}

#[test]
fn each_mode_does_its_own_and_none_overrides_a_deny() {
    for unknown in ["default", "auto", "BYPASS"] {
        assert_eq!(verdicts(json!({"mode": unknown})), [Ask, Ask, Ask, Allow, Ask, Deny]);
    }
    assert_eq!(verdicts(json!({"mode": "acceptEdits"})), [Allow, Ask, Ask, Allow, Ask, Deny]);
    assert_eq!(verdicts(json!({"mode": "plan"})), [Deny, Deny, Ask, Ask, Ask, Deny]);
    assert_eq!(verdicts(json!({"mode": "dontAsk"})), [Deny, Deny, Deny, Allow, Deny, Deny]);
    assert_eq!(verdicts(json!({"mode": "bypassPermissions"})), [Allow, Allow, Allow, Allow, Ask, Deny]);
    assert_eq!(
        verdict(json!({"tool": "Write", "input": {"file_path": ".git/hooks/pre-commit"}, "mode": "acceptEdits"})),
        Ask
    );
    assert_eq!(
        verdict(
            json!({"tool": "ExitPlanMode", "input": {}, "mode": "bypassPermissions", "rules": {"allow": ["ExitPlanMode"]}})
        ),
        Ask
    );
}

#[test]
fn a_sub_agents_mode_only_tightens_and_in_the_background_it_cannot_ask() {
    assert_eq!(verdicts(json!({"subagent": {"mode": "bypassPermissions"}})), verdicts(json!({})));
    assert_eq!(
        verdicts(json!({"mode": "bypassPermissions", "subagent": {"mode": "acceptEdits"}})),
        verdicts(json!({"mode": "acceptEdits"}))
    );
    assert_eq!(verdicts(json!({"mode": "plan", "subagent": {"mode": "dontAsk"}})), [Deny, Deny, Deny, Ask, Deny, Deny]);
    assert_eq!(verdicts(json!({"subagent": {"background": true}})), [Deny, Deny, Deny, Allow, Deny, Deny]);
}
