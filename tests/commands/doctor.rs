//! `doctor` names each problem, and its fix.

use crate::support::*;

fn check(machine: &Machine, name: &str) -> Value {
    machine
        .run(&["doctor", "--json"])
        .json()
        .as_array()
        .unwrap()
        .iter()
        .find(|check| check["name"] == name)
        .unwrap()
        .clone()
}

#[test]
fn a_working_desktop_passes() {
    let desktop = Desktop::new();
    let checks = desktop.json(&["doctor", "--json"]);
    let passed: Vec<&Value> =
        checks.as_array().unwrap().iter().filter(|check| check["state"] == "ok").map(|check| &check["name"]).collect();
    assert_eq!(passed[..6], ["display", "webview", "fonts", "sandbox", "port", "settings"], "{checks}");
    assert_eq!(desktop.json(&["status"])["status"], "stopped");
}

#[test]
fn each_problem_comes_with_its_fix() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let mut machine = Machine::new().with("AGENT_INTERACT_PORT", &taken.local_addr().unwrap().port().to_string());
    machine.set("DISPLAY", machine.path("no-such-display:0").to_str().unwrap());
    machine.set("FONTCONFIG_FILE", machine.write("fonts.conf", "<fontconfig/>").to_str().unwrap());
    machine.set("CODEX_SANDBOX_NETWORK_DISABLED", "1");
    machine.write(
        "user/.cursor/mcp.json",
        json!({"mcpServers": {"agent-interact": {"command": "/gone/agent-interact"}}}).to_string(),
    );
    machine.write("user/.gemini/settings.json", "{}");
    let finished = machine.run(&["doctor"]);
    assert_eq!(finished.code, Some(1));
    let text = finished.stdout;
    let fixes = [
        "XAUTHORITY",
        "such as dunst",
        "fonts-noto-cjk",
        "MCP server",
        "another `port`",
        "agent-interact update",
        "--agent gemini",
    ];
    for fix in fixes {
        assert!(text.lines().any(|line| line.trim().starts_with("fix:") && line.contains(fix)), "{fix}\n{text}");
    }
    machine.json(&["update"]);
    assert_eq!(check(&machine, "Cursor")["detail"], "MCP server, skill");

    machine.write("home/config.toml", "theme = 'pink'");
    assert_eq!(check(&machine, "settings")["state"], "fail");
    machine.install_alone();
    assert!(check(&machine, "webview")["detail"].as_str().unwrap().contains("agent-interact-window is not installed"));
}

#[test]
fn a_hook_that_codex_has_not_been_told_to_trust_as_it_is_now_is_a_failure() {
    let machine = Machine::new().with("PATH", program().parent().unwrap().to_str().unwrap());
    let hooks = |timeout: u32| {
        let handler = json!({"type": "command", "command": "agent-interact hook codex", "timeout": timeout});
        machine.write(
            "user/.codex/hooks.json",
            json!({"hooks": {"PreToolUse": [{"matcher": "*", "hooks": [handler]}]}}).to_string(),
        )
    };
    let is_untrusted =
        || check(&machine, "Codex")["detail"].as_str().unwrap().contains("PreToolUse, which you have not trusted");
    let file = hooks(910);
    assert!(is_untrusted());
    machine.write("user/.codex/config.toml", format!("[hooks.state.'{}:pre_tool_use:0:0']\ntrusted_hash = 'sha256:8b6bfa9a040057676b57930eb5a4431b594ef5af86ffad46f354f98e6c1079a9'", file.display()));
    assert!(!is_untrusted());
    hooks(60);
    assert!(is_untrusted());
}

#[test]
fn hooks_that_are_switched_off_are_a_failure_and_an_update_allows_nothing_that_was_taken_back() {
    let machine = Machine::new();
    machine.json(&["install", "--agent", "claude", "--hooks"]);
    let read = || std::fs::read_to_string(machine.path("user/.claude/settings.json")).unwrap();
    let mut settings: Value = serde_json::from_str(&read()).unwrap();
    settings["permissions"]["allow"].as_array_mut().unwrap().truncate(1);
    settings["disableAllHooks"] = true.into();
    machine.write("user/.claude/settings.json", settings.to_string());
    machine.json(&["update"]);
    assert_eq!(read(), settings.to_string());
    assert_eq!(check(&machine, "Claude Code")["detail"], "it runs no hooks");
}
