//! `doctor` names each problem, and its fix.

use crate::support::*;

fn check(machine: &Machine, name: &str) -> Value {
    machine.json(&["doctor", "--json"]).as_array().unwrap().iter().find(|check| check["name"] == name).unwrap().clone()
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
    let text = machine.run(&["doctor"]).stdout;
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
