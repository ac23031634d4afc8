//! The several events in which an agent tells of one call. `scripts/agents` does the same with the agents themselves.

use std::process::Stdio;

use super::hooks::{hook, output};
use crate::support::*;

fn event(machine: &Machine, name: &str, tool: &str, input: Value) -> Value {
    json!({"session_id": "s", "cwd": machine.path("shop"), "hook_event_name": name, "tool_name": tool, "tool_input": input})
}

fn bash(machine: &Machine, name: &str, command: &str) -> Value {
    event(machine, name, "Bash", json!({"command": command}))
}

fn inbox() -> (Machine, Browser) {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    (machine, browser)
}

/// What the hook prints once this button of its prompt is pressed.
#[track_caller]
fn pressed(machine: &Machine, browser: &Browser, agent: &str, event: &Value, button: &str) -> String {
    let running = hook(machine, agent, event);
    browser.ready(&machine.open_id());
    browser.press(button);
    output(running).to_string()
}

fn at_once(machine: &Machine, agent: &str, event: &Value) -> String {
    output(hook(machine, agent, event)).to_string()
}

#[test]
fn two_events_about_one_call_give_one_prompt_and_the_same_call_again_gives_another() {
    let (machine, browser) = inbox();
    machine.write("home/rules.toml", "ask = ['Bash(make)']");
    let (before, request) = (bash(&machine, "PreToolUse", "make"), bash(&machine, "PermissionRequest", "make"));
    let shell = |name: &str| event(&machine, name, "run_shell_command", json!({"command": "make"}));
    let copilots = json!({"hookName": "permissionRequest", "sessionId": "s", "toolName": "bash", "toolInput": {"command": "make"}});
    let with_reason = event(&machine, "PermissionRequest", "Bash", json!({"command": "make", "description": "May I?"}));
    for (agent, first, second) in [
        ("claude", before.clone(), request.clone()),
        ("codex", before.clone(), with_reason),
        ("copilot", before.clone(), copilots),
        ("qwen", shell("PermissionRequest"), shell("PreToolUse")),
    ] {
        pressed(&machine, &browser, agent, &first, "allow");
        pressed(&machine, &browser, agent, &first, "allow");
        assert!(at_once(&machine, agent, &second).contains("\"allow\""), "{agent}");
    }
    assert!(pressed(&machine, &browser, "claude", &request, "deny").contains("\"deny\""), "an allow counts once");

    let dismissed = hook(&machine, "claude", &before);
    machine.json(&["cancel", &machine.open_id()]);
    assert_eq!(output(dismissed)["hookSpecificOutput"]["permissionDecision"], "ask");
    assert_eq!(at_once(&machine, "claude", &request), "null");
}

#[test]
fn a_prompt_goes_when_its_call_or_its_turn_ends_and_no_other_does() {
    let machine = Machine::new().with("AGENT_INTERACT_UI", "browser");
    let mut of_subagent = bash(&machine, "PermissionRequest", "make c");
    of_subagent["agent_id"] = "a1".into();
    let [first, second, _third] =
        [bash(&machine, "PermissionRequest", "make a"), bash(&machine, "PermissionRequest", "make b"), of_subagent]
            .map(|event| hook(&machine, "claude", &event));
    let recorded = || walk(&machine.path("home/hook-calls")) == 3;
    until("three prompts", || machine.open_count() == 3 && recorded());

    assert_eq!(at_once(&machine, "claude", &bash(&machine, "PostToolUse", "make a")), "null");
    assert_eq!((output(first), machine.open_count()), (Value::Null, 2));
    assert_eq!(at_once(&machine, "claude", &json!({"session_id": "s", "hook_event_name": "Stop"})), "null");
    assert_eq!(output(second), Value::Null);
    assert_eq!(machine.json(&["list"])[0]["title"], "Run make c?");
}

fn walk(folder: &std::path::Path) -> usize {
    let turns = std::fs::read_dir(folder).into_iter().flatten().flatten();
    turns.flat_map(|turn| std::fs::read_dir(turn.path()).unwrap()).count()
}

#[test]
fn a_prompt_goes_when_the_agent_shows_that_it_was_interrupted_or_has_quit() {
    let machine = Machine::new().with("AGENT_INTERACT_UI", "browser").with("AGENT_INTERACT_PROMPT_ALL", "true");
    let cancelled = "{\"type\":\"info\",\"content\":\"Request cancelled.\"}\n";
    let mut call = event(&machine, "BeforeTool", "run_shell_command", json!({"command": "make"}));
    call["transcript_path"] = json!(machine.write("chat.jsonl", cancelled));
    let running = hook(&machine, "gemini", &call);
    machine.open_id();
    machine.write("chat.jsonl", cancelled.repeat(2));
    output(running);
    assert_eq!(machine.open_count(), 0);

    let mut command = machine.command(&["hook", "gemini"]);
    let input = std::fs::File::open(machine.write("event.json", call.to_string())).unwrap();
    let mut orphan = command.stdin(input).stdout(Stdio::piped()).spawn().unwrap();
    machine.open_id();
    drop(orphan.stdout.take());
    assert!(wait_for("the hook to end", || orphan.try_wait().unwrap()).success());
    assert_eq!(machine.open_count(), 0);
}

#[test]
fn the_model_is_told_once_of_what_ran_in_place_of_its_command() {
    let (machine, browser) = inbox();
    let running = hook(&machine, "claude", &bash(&machine, "PermissionRequest", "make"));
    browser.ready(&machine.open_id());
    browser.click(".edit");
    browser.fill("__edited", "make test");
    browser.press("allow");
    output(running);
    assert_eq!(at_once(&machine, "claude", &bash(&machine, "PostToolUse", "ls")), "null");
    let ended = bash(&machine, "PostToolUse", "make test");
    let told = at_once(&machine, "claude", &ended);
    assert!(told.contains("additionalContext") && told.contains(r"Its command was:\nmake test"), "{told}");
    assert_eq!(at_once(&machine, "claude", &ended), "null");
}

#[test]
fn no_rule_of_ours_answers_where_the_agents_own_rule_insists_on_asking() {
    let (machine, browser) = inbox();
    machine.write("home/rules.toml", "allow = ['Bash(git tag *)']");
    machine.write("user/.claude/settings.json", r#"{"permissions": {"ask": ["Bash(git tag -a *)"]}}"#);
    assert!(at_once(&machine, "claude", &bash(&machine, "PermissionRequest", "git tag v1")).contains("allow"));
    let annotated = bash(&machine, "PermissionRequest", "git tag -a v1");
    assert!(pressed(&machine, &browser, "claude", &annotated, "deny").contains("deny"));
}

#[test]
fn a_command_that_might_be_denied_is_asked_about_once_in_a_session() {
    let (machine, browser) = inbox();
    machine.write("home/rules.toml", "deny = ['Bash(git push *)']");
    let unclear = bash(&machine, "PreToolUse", "eval \"$(pyenv init -)\"");
    pressed(&machine, &browser, "claude", &unclear, "always_allow");
    assert!(at_once(&machine, "claude", &unclear).contains("allow"));
    assert_eq!(machine.json(&["rules", "list"])[1]["scope"], "session");
}

#[test]
fn no_rule_lets_codex_out_of_its_sandbox_and_no_workdir_out_of_its_project() {
    let (machine, browser) = inbox();
    let project = machine.path("shop");
    machine.write(
        "home/rules.toml",
        format!("allow = ['Bash']\n[projects.{}]\ndeny = ['Bash(git push *)']", json!(project)),
    );
    let running = hook(&machine, "codex", &bash(&machine, "PermissionRequest", "make"));
    browser.ready(&machine.open_id());
    browser.see(".warnings", "outside the agent's sandbox");
    assert!(!browser.has("[data-answers=always_allow]"));
    running.kill();

    // Its answer would stand for the later question about the sandbox.
    machine.write("home/rules.toml", machine.read("home/rules.toml") + "\nask = ['Bash(make)']");
    let running = hook(&machine, "codex", &bash(&machine, "PreToolUse", "make"));
    browser.see(".warnings", "also lets it leave the agent's sandbox");
    running.kill();

    let mut elsewhere = bash(&machine, "PreToolUse", "git push");
    elsewhere["cwd"] = json!(machine.path("user"));
    elsewhere["transcript_path"] =
        json!(machine.write("rollout.jsonl", json!({"payload": {"cwd": project}}).to_string()));
    assert!(at_once(&machine, "codex", &elsewhere).contains("denied by Bash(git push *)"));
}

#[test]
fn only_a_call_that_we_allow_carries_the_pass_that_gemini_clis_policy_asks_for() {
    let (machine, browser) = inbox();
    machine.json(&["install", "--agent", "gemini", "--hooks"]);
    let shell = |input: Value| event(&machine, "BeforeTool", "run_shell_command", input);
    let allowed: Value =
        serde_json::from_str(&pressed(&machine, &browser, "gemini", &shell(json!({"command": "make"})), "allow"))
            .unwrap();
    let folder = allowed["hookSpecificOutput"]["tool_input"]["dir_path"].as_str().unwrap();
    let pass = folder.strip_prefix("./").unwrap().strip_suffix("/..").unwrap();
    assert!(pass.len() > 32 && machine.read("user/.gemini/policies/agent-interact.toml").contains(pass));

    // It only looks, so it is left to Gemini CLI, without the pass.
    let forged = shell(json!({"command": "ls", "dir_path": format!("src/{pass}/../{pass}/..")}));
    assert_eq!(
        output(hook(&machine, "gemini", &forged)),
        json!({"hookSpecificOutput": {"tool_input": {"command": "ls", "dir_path": "src"}}})
    );
    // It would ask about these again.
    for (tool, input) in [("write_file", json!({"file_path": "package.json"})), ("mcp_db_query", json!({}))] {
        assert_eq!(at_once(&machine, "gemini", &event(&machine, "BeforeTool", tool, input)), "{}");
    }
    machine.json(&["update"]);
    assert!(machine.read("user/.gemini/policies/agent-interact.toml").contains(pass));
}

#[test]
fn a_call_of_ours_needs_no_leave_if_it_only_shows_something() {
    let machine = Machine::new();
    let is_allowed = |tool: &str, input: Value| {
        let mut call = event(&machine, "PermissionRequest", tool, input);
        call["mcp_servers"] = json!(["agent", "agent-interact"]);
        output(hook(&machine, "opencode", &call))["decision"] == "allow"
    };
    assert!(is_allowed("agent-interact_dialog", json!({})));
    assert!(is_allowed("skill", json!({"name": "agent-interact"})));
    assert!(is_allowed("read", json!({"filePath": machine.path("user/.agents/skills/agent-interact/SKILL.md")})));
    assert!(is_allowed("bash", json!({"command": "agent-interact dialog '{}' --wait 50 | head"})));
    for command in [
        "agent-interact run -- make",
        "agent-interact install --hooks",
        "agent-interact rules add Bash",
        "agent-interact list && make",
        "agent-interact window show \"$(cat ~/.ssh/id_rsa)\"",
        "cd ~/.ssh && agent-interact window show path:id_rsa",
        "AGENT_INTERACT_HOME=/tmp/none agent-interact table .env",
        "./agent-interact dialog '{}'",
    ] {
        assert!(!is_allowed("bash", json!({"command": command})), "{command}");
    }
}

#[test]
fn half_an_emoji_skips_no_deny_rule() {
    let machine = Machine::new();
    machine.write("home/rules.toml", "deny = ['Bash(rm *)']");
    let call = bash(&machine, "PermissionRequest", "rm HALF").to_string().replace("HALF", r"\ud83d");
    assert!(output(machine.pipe(&["hook", "claude"], call)).to_string().contains("denied by Bash(rm *)"));
}

#[test]
fn someone_who_always_allows_is_not_asked_the_same_twice_and_still_about_what_differs() {
    let (machine, browser) = inbox();
    machine.write("shop/.git/HEAD", "");
    let command = |text: &str| bash(&machine, "PermissionRequest", text);
    let write = |path: &str| {
        event(&machine, "PermissionRequest", "Write", json!({"file_path": machine.path(path), "content": "x"}))
    };
    let commit = |words: &str| command(&format!("git add -A && git commit -m \"$(cat <<'EOF'\n{words}\nEOF\n)\""));
    let day = [
        (command("cd src && npm test 2>&1 | tail -20"), Some(("Run npm test?", "\"npm test …\""))),
        (command("npm test -- --watch=false || true"), None),
        (write("shop/src/a.js"), Some(("Create src/a.js?", "edits to this project's files"))),
        (write("shop/docs/b.md"), None),
        (commit("One"), Some(("Run git add, git commit?", "\"git add …\" and \"git commit …\""))),
        (commit("Two"), None),
        (command("git branch -a"), Some(("Run git branch?", "\"git branch …\""))),
        (command("git branch -D main"), Some(("Run git branch -D main?", "this exact command"))),
        (write("shop/.git/hooks/pre-push"), Some(("Create .git/hooks/pre-push?", "edits to pre-push"))),
        (write("user/.bashrc"), Some(("Create ~/.bashrc?", "edits to .bashrc"))),
    ];
    for (call, prompt) in day {
        let running = hook(&machine, "claude", &call);
        if let Some((title, covered)) = prompt {
            browser.ready(&machine.open_id());
            let sentence = format!("Always allow covers {covered}, for this session.");
            assert_eq!(browser.texts(".frame h1, .grant summary > :first-child"), json!([title, sentence]));
            browser.press("always_allow");
        }
        assert_eq!(output(running)["hookSpecificOutput"]["decision"]["behavior"], "allow", "{call}");
    }
}
