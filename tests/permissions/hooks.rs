//! Each agent's hook, with its own stdin, through real windows.

use crate::support::*;

const AGENTS: [&str; 4] = ["claude", "codex", "cursor", "gemini"];

fn event(machine: &Machine, agent: &str, command: &str) -> Value {
    let cwd = machine.path("shop");
    let input = json!({"command": command, "description": "Why"});
    match agent {
        "claude" => {
            json!({"session_id": "s", "transcript_path": "/t", "cwd": cwd, "permission_mode": "default", "hook_event_name": "PermissionRequest", "tool_name": "Bash", "tool_input": input, "permission_suggestions": []})
        }
        "codex" => {
            json!({"session_id": "s", "turn_id": "t", "transcript_path": null, "cwd": cwd, "hook_event_name": "PermissionRequest", "model": "m", "permission_mode": "default", "tool_name": "Bash", "tool_input": input})
        }
        "cursor" => {
            json!({"conversation_id": "s", "generation_id": "g", "hook_event_name": "beforeShellExecution", "cursor_version": "2", "workspace_roots": [cwd], "command": command, "cwd": "", "sandbox": false})
        }
        _ => {
            json!({"session_id": "s", "transcript_path": "/t", "cwd": cwd, "hook_event_name": "BeforeTool", "timestamp": "t", "tool_name": "run_shell_command", "tool_input": input})
        }
    }
}

fn requested(decision: Value) -> Value {
    json!({"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": decision}})
}

fn allowed(agent: &str) -> Value {
    match agent {
        "cursor" => json!({"permission": "allow"}),
        "gemini" => json!({"decision": "allow"}),
        _ => requested(json!({"behavior": "allow"})),
    }
}

fn denied(agent: &str, message: &str) -> Value {
    match agent {
        "cursor" => {
            json!({"permission": "deny", "user_message": "Not permitted by agent-interact", "agent_message": message})
        }
        "gemini" => json!({"decision": "deny", "reason": message}),
        _ => requested(json!({"behavior": "deny", "message": message})),
    }
}

fn handed_back(agent: &str) -> Value {
    match agent {
        "cursor" => json!({"permission": "ask"}),
        "gemini" => json!({"decision": "ask"}),
        _ => Value::Null,
    }
}

pub fn hook(machine: &Machine, agent: &str, event: &Value) -> Running {
    machine.pipe(&["hook", agent], event.to_string())
}

/// What a hook printed, or null. It must have exited 0.
#[track_caller]
pub fn output(running: Running) -> Value {
    let finished = running.finish();
    assert_eq!(finished.code, Some(0), "{}", finished.stderr);
    if finished.stdout.is_empty() { Value::Null } else { finished.json() }
}

fn desktop() -> Desktop {
    let mut desktop = Desktop::new();
    desktop.machine.set("AGENT_INTERACT_PROMPT_ALL", "true");
    desktop
}

/// Keys to press, and text that the draft holds once they have counted.
type Entry<'text> = (&'text str, &'text str);

/// Makes each entry in the window of the one open dialog, and then presses the keys that answer it.
#[track_caller]
fn fill_in(desktop: &Desktop, title: &str, entries: &[Entry], answering_keys: &str) {
    let window = desktop.window(title);
    desktop.focus(&window);
    let id = desktop.open_id();
    for (keys, text) in entries {
        desktop.press(&window, keys);
        until(&format!("{text} in the draft"), || desktop.draft(&id).to_string().contains(text));
    }
    desktop.press(&window, answering_keys);
}

/// What a hook prints when its prompt is answered so.
#[track_caller]
fn answer(desktop: &Desktop, agent: &str, event: &Value, title: &str, entries: &[Entry], keys: &str) -> Value {
    until("the last window to go", || desktop.windows().is_empty());
    let running = hook(desktop, agent, event);
    fill_in(desktop, title, entries, keys);
    output(running)
}

fn every_choice(agent: &str) {
    let desktop = desktop();
    let event = event(&desktop, agent, "make");
    let choose = |entries: &[Entry], keys: &str| answer(&desktop, agent, &event, "Run make?", entries, keys);
    assert_eq!(choose(&[], "y"), allowed(agent));
    assert_eq!(
        choose(&[], "n"),
        denied(agent, "The person denied this call. Do not try it another way: ask how to go on.")
    );
    assert_eq!(choose(&[("Tab s t o p", "\"stop\"")], "Return"), denied(agent, "stop"));
    assert_eq!(choose(&[], "Escape"), handed_back(agent));
    // Codex asks in order to leave its sandbox, which no rule allows.
    if agent == "codex" {
        return;
    }
    assert_eq!(choose(&[], "a"), allowed(agent));
    desktop.wait_for_exit();
    assert_eq!(output(hook(&desktop, agent, &event)), allowed(agent));
    assert_eq!(desktop.json(&["status"])["status"], "stopped");
}

#[test]
fn claude_code_gets_every_choice() {
    every_choice("claude");
}

#[test]
fn codex_gets_every_choice() {
    every_choice("codex");
}

#[test]
fn cursor_gets_every_choice() {
    every_choice("cursor");
}

#[test]
fn gemini_gets_every_choice() {
    every_choice("gemini");
}

#[test]
fn an_edit_goes_back_whole_and_is_offered_only_where_it_is_honoured() {
    let desktop = desktop();
    let input = json!({"command": "ls", "description": "Why"});
    let before_use = json!({"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow", "updatedInput": input}});
    let cases = [
        ("claude", json!({}), requested(json!({"behavior": "allow", "updatedInput": input}))),
        ("codex", json!({"hook_event_name": "PreToolUse"}), before_use),
        (
            "cursor",
            json!({"hook_event_name": "preToolUse", "tool_name": "Shell", "tool_input": {"command": "make", "description": "Why"}}),
            json!({"permission": "allow", "updated_input": input}),
        ),
        ("gemini", json!({}), json!({"decision": "allow", "hookSpecificOutput": {"tool_input": input}})),
    ];
    for (agent, changes, expected) in cases {
        let mut event = event(&desktop, agent, "make");
        event.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        let entries = [("e", "__edited"), ("ctrl+a l s", "\"ls\"")];
        assert_eq!(answer(&desktop, agent, &event, "Run make?", &entries, "ctrl+Return"), expected);
    }
    for agent in ["codex", "cursor"] {
        // With no editor on offer, E is a letter like any other.
        let entries = [("e", r#""__feedback":"e""#)];
        assert_eq!(
            answer(&desktop, agent, &event(&desktop, agent, "make"), "Run make?", &entries, "Return"),
            denied(agent, "e")
        );
    }
}

#[test]
fn claude_codes_questions_and_plans_are_answered() {
    let desktop = desktop();
    let call = |tool: &str, input: &Value| json!({"session_id": "s", "hook_event_name": "PermissionRequest", "permission_mode": "plan", "tool_name": tool, "tool_input": input});
    let question = |text: &str, several: bool| json!({"question": text, "header": "DB", "multiSelect": several, "options": [{"label": "A", "description": "a"}, {"label": "other", "description": "b"}]});
    let mut input = json!({"questions": [question("One?", false), question("Many?", true)]});
    let running = hook(&desktop, "claude", &call("AskUserQuestion", &input));
    let entries = [("Down", "option-1"), ("Tab Tab space", "option-0"), ("Tab Tab m i n e", "\"mine\"")];
    fill_in(&desktop, "DB, DB", &entries, "Return");
    input["answers"] = json!({"One?": "other", "Many?": "A, mine"});
    assert_eq!(output(running), requested(json!({"behavior": "allow", "updatedInput": input})));

    let plan = json!({"plan": "# Plan\n1. Test", "planFilePath": "/p.md"});
    let review = |entries: &[Entry], keys: &str| {
        answer(&desktop, "claude", &call("ExitPlanMode", &plan), "Approve this plan?", entries, keys)
    };
    assert_eq!(review(&[], "y"), requested(json!({"behavior": "allow", "updatedInput": plan})));
    assert_eq!(
        review(&[], "n"),
        denied("claude", "The person did not approve this plan. Keep planning, and ask what to change.")
    );
}

#[test]
fn a_hook_for_every_call_prompts_only_where_an_ask_rule_matches_and_a_rule_starts_no_host() {
    let machine = Machine::new();
    machine.write(
        "home/rules.toml",
        "allow = ['Bash(ls)', 'mcp__db', 'Edit(src/**)']\nask = ['Bash(git push)']\ndeny = ['Bash(rm *)']",
    );
    let run = |agent: &str, command: &str| output(hook(&machine, agent, &event(&machine, agent, command)));
    for agent in AGENTS {
        assert_eq!(
            [run(agent, "ls"), run(agent, "rm x")],
            [
                if agent == "codex" { handed_back(agent) } else { allowed(agent) },
                denied(agent, "This call is not permitted: denied by Bash(rm *).")
            ]
        );
        // There is nobody to show it to.
        assert_eq!(run(agent, "git push"), handed_back(agent));
    }
    assert_eq!([run("gemini", "make"), run("cursor", "make")], [json!({}), json!({"permission": "ask"})]);

    let gemini = |tool: &str, input: Value| json!({"hook_event_name": "BeforeTool", "cwd": machine.path("shop"), "tool_name": tool, "tool_input": input});
    assert_eq!(output(hook(&machine, "gemini", &gemini("mcp_db_run_query", json!({})))), allowed("gemini"));
    assert_eq!(output(hook(&machine, "gemini", &gemini("replace", json!({"file_path": "src/a"})))), allowed("gemini"));
    let mcp = json!({"hook_event_name": "beforeMCPExecution", "mcp_server_name": "db", "tool_name": "query", "tool_input": "{}", "command": "rm x"});
    assert_eq!(output(hook(&machine, "cursor", &mcp)), allowed("cursor"));
    let mut bypassing = event(&machine, "claude", "make");
    bypassing["permission_mode"] = "bypassPermissions".into();
    assert_eq!(output(hook(&machine, "claude", &bypassing)), Value::Null);
    let planning = json!({"hook_event_name": "PermissionRequest", "permission_mode": "plan", "cwd": machine.path("shop"), "tool_name": "Write", "tool_input": {"file_path": "src/a"}});
    assert_eq!(output(hook(&machine, "claude", &planning)), Value::Null);
    machine.write("home/config.toml", "typo = 1");
    assert_eq!([run("gemini", "rm x")["decision"].clone(), run("gemini", "ls")["decision"].clone()], ["deny", "ask"]);
    assert!(!machine.path("home/host.json").exists());
}

#[test]
fn whatever_goes_wrong_a_hook_exits_0_and_lets_nothing_through() {
    let machine = Machine::new().with("AGENT_INTERACT_UI", "browser").with("AGENT_INTERACT_PROMPT_ALL", "true");
    for agent in AGENTS {
        let event = event(&machine, agent, "make").to_string();
        assert_eq!(output(machine.pipe(&["hook", agent, "--nonsense"], event.clone())), handed_back(agent));
        assert_eq!(output(machine.pipe(&["hook", agent, "--theme", "pink"], event.clone())), handed_back(agent));
        assert_eq!(output(machine.pipe(&["hook", agent, "--timeout", "0.3"], event.clone())), handed_back(agent));
        let garbled = output(machine.pipe(&["hook", agent], &event[..20]));
        // Only some of Cursor's events enforce an `ask`, and a garbled one may be any of them.
        let undecided = "This call needs the person's approval, and none was given. Ask them how to go on.";
        let expected = if agent == "cursor" { denied(agent, undecided) } else { handed_back(agent) };
        assert_eq!(garbled, expected, "{agent}");
    }
    let mut unenforced = event(&machine, "codex", "make");
    unenforced["hook_event_name"] = "PreToolUse".into();
    let timed_out = output(machine.pipe(&["hook", "codex", "--timeout", "0.3"], unenforced.to_string()));
    let unreadable = output(machine.pipe(&["hook", "codex"], unenforced.to_string().replace("make", r"\x")));
    assert_eq!(
        [timed_out, unreadable].map(|output| output["hookSpecificOutput"]["permissionDecision"].clone()),
        ["deny", "deny"]
    );

    let mut never_written = machine.command(&["hook", "gemini", "--timeout", "0"]);
    let mut child =
        never_written.stdin(std::process::Stdio::piped()).stdout(std::process::Stdio::null()).spawn().unwrap();
    assert!(wait_for("its deadline", || child.try_wait().unwrap()).success());
}

#[test]
fn a_prompt_survives_its_host_and_closes_with_its_hook() {
    let desktop = desktop();
    let running = hook(&desktop, "claude", &event(&desktop, "claude", "make"));
    desktop.window("Run make?");
    desktop.window_after_crash("Run make?", || desktop.kill_host());
    running.kill();
    until("the prompt to close", || desktop.windows().is_empty() && desktop.open_count() == 0);
}

#[test]
fn with_no_display_it_waits_only_while_an_inbox_is_open() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let running = hook(&machine, "codex", &event(&machine, "codex", "make"));
    browser.see(".asker", "Codex · shop");
    browser.press("allow");
    assert_eq!(output(running), allowed("codex"));
    drop(browser);
    machine.wait_for_exit();
    assert_eq!(output(hook(&machine, "codex", &event(&machine, "codex", "make"))), Value::Null);
}

#[test]
fn in_plan_mode_an_ask_rule_still_prompts_and_another_prompts_rule_denies_nothing() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    machine.write("home/rules.toml", "ask = ['Bash(git push *)']");
    let mut planning = event(&machine, "claude", "git push > log");
    planning["permission_mode"] = "plan".into();
    planning["hook_event_name"] = "PreToolUse".into();
    let other = browser.ask(&machine, &json!({"type": "permission", "tool": "Bash", "input": {"command": "make"}}));
    let running = hook(&machine, "claude", &planning);
    until("both prompts", || machine.open_count() == 2);
    browser.press("always_allow");
    assert_eq!((&other.answer()["action"], machine.open_count()), (&json!("always_allow"), 1));
    running.kill();
}
