use shared::rule::Behavior::{Allow, Ask, Deny};

use super::*;
use crate::{AllowCause, AskCause, DenyCause, Verdict};

/// An edit in the project, one outside, a command with no rule, and an allowed, an asked and a denied one.
fn requests(context: Value) -> [Value; 6] {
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
        request
    })
}

fn verdicts(context: Value) -> [Behavior; 6] {
    requests(context).map(verdict)
}

/// The verdict for an agent that enforces its own mode.
fn left_to_agent(request: Value) -> Verdict {
    let permission = permission(request);
    let mut policy = policy(&permission);
    policy.agent_enforces_mode = true;
    policy.judge(&ToolCall::new(&permission))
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

#[test]
fn an_agents_own_plan_mode_holds_allow_rules_back_and_denies_nothing() {
    let unruled = Verdict::Ask(AskCause::Unruled);
    let [edit, edit_outside, no_rule, allowed, asked, denied] = requests(json!({"mode": "plan"})).map(left_to_agent);
    for verdict in [edit, edit_outside, no_rule, allowed] {
        assert_eq!(verdict, unruled);
    }
    assert_eq!(asked, Verdict::Ask(AskCause::Rules(vec!["Bash(git push)".into()])));
    assert_eq!(denied, Verdict::Deny(DenyCause::Rules(vec!["Bash(rm *)".into()])));

    let rules = json!({"allow": ["Edit", "Read", "mcp__db"], "ask": ["Edit(*.lock)"]});
    let planning = |tool: &str, path: &str| {
        left_to_agent(json!({"tool": tool, "input": {"file_path": path}, "mode": "plan", "rules": rules}))
    };
    assert_eq!(planning("Edit", "a.rs"), unruled);
    assert_eq!(planning("mcp__db__query", "a.rs"), unruled);
    assert_eq!(planning("Read", "a.rs"), Verdict::Allow(AllowCause::Rules(vec!["Read".into()])));
    assert_eq!(planning("Edit", "Cargo.lock"), Verdict::Ask(AskCause::Rules(vec!["Edit(*.lock)".into()])));
    assert_eq!(planning("Edit", "~/.config/agent-interact/rules.toml"), Verdict::Ask(AskCause::OwnFiles));
}

#[test]
fn an_agents_other_own_modes_leave_the_rules_verdict_as_it_is() {
    let by_rules = requests(json!({})).map(left_to_agent);
    assert_eq!(by_rules.each_ref().map(Verdict::behavior), [Ask, Ask, Ask, Allow, Ask, Deny]);
    for mode in ["acceptEdits", "dontAsk", "bypassPermissions"] {
        assert_eq!(requests(json!({"mode": mode})).map(left_to_agent), by_rules, "{mode}");
    }
}
