//! `install`, `update` and `uninstall`, always in a temporary home.

use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::support::*;

const ALL: [&str; 3] = ["--agent", "claude,codex,cursor,gemini,opencode,copilot,qwen", "--hooks"];

fn files(folder: &Path) -> BTreeMap<PathBuf, String> {
    let mut found = BTreeMap::new();
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(files(&path));
        } else {
            found.insert(path.clone(), std::fs::read_to_string(path).unwrap());
        }
    }
    found
}

fn settings(machine: &Machine, relative: &str) -> Value {
    serde_json::from_str(&machine.read(relative)).unwrap()
}

fn run(machine: &Machine, verb: &str, flags: &[&str]) -> Value {
    machine.json(&[&[verb], flags].concat())
}

#[test]
fn tool_js_forwards_every_kind_of_command_with_the_envelope() {
    let machine = Machine::new();
    machine.write("shop/package.json", r#"{"type":"module"}"#);
    machine.json(&["install", r#"{"target":"skills/agent-interact"}"#]);
    let tool = |arguments: &[&str]| {
        let mut node = machine.tool("node");
        node.arg("skills/agent-interact/tool.js").args(arguments);
        Running::new(node, Vec::new())
    };
    let target = r#"{"target":"~/.cursor/skills/agent-interact"}"#;
    for (arguments, status) in [
        (&["install"][..], "installed"),
        (&["install", target], "installed"),
        (&["update", target], "updated"),
        (&["start"], "running"),
        (&["status"], "running"),
        (&["stop"], "stopped"),
    ] {
        let printed = tool(arguments).answer();
        assert_eq!((&printed["result"]["status"], &printed["error"]), (&json!(status), &Value::Null), "{arguments:?}");
    }
    assert!(
        machine
            .read("user/.cursor/skills/agent-interact/SKILL.md")
            .starts_with("---\nname: agent-interact\ndescription: ")
    );

    let browser = Browser::paired(&machine);
    let running = tool(&["dialog", r#"{"type":"wait","title":"等待 \"验证\""}"#]);
    browser.ready(&running.id());
    browser.see("h1", "等待 \"验证\"");
    browser.press("confirmed");
    assert_eq!(running.answer()["result"]["action"], "confirmed");
    let refused = tool(&["dialog", "{}"]).finish();
    assert_eq!((refused.code, &refused.json()["error"]), (Some(1), &json!("type is required")));
}

#[test]
fn each_agent_gets_its_server_its_display_variables_and_a_hook_that_runs() {
    let mut machine = Machine::new();
    machine.install_alone();
    std::fs::rename(machine.path("bin"), machine.path("it's here")).unwrap();
    machine.program = machine.path("it's here/agent-interact");
    let printed = run(&machine, "install", &ALL);
    assert!(printed["notes"].to_string().contains("/hooks"));
    let server = json!({"type": "stdio", "command": machine.program, "args": ["mcp"]});
    assert_eq!(settings(&machine, "user/.claude.json"), json!({"mcpServers": {"agent-interact": server}}));
    assert_eq!(
        settings(&machine, "user/.cursor/mcp.json")["mcpServers"]["agent-interact"]["env"]["DISPLAY"],
        "${env:DISPLAY}"
    );
    let gemini = settings(&machine, "user/.gemini/settings.json");
    assert_eq!(gemini["security"]["environmentVariableRedaction"]["allowed"], json!(["XAUTHORITY"]));
    assert_eq!(gemini["hooks"]["BeforeTool"][0]["hooks"][0]["timeout"], 910_000);
    let codex = machine.read("user/.codex/config.toml");
    assert!(
        codex.starts_with("[mcp_servers.agent-interact]\n")
            && codex.contains(r#"env_vars = ["DISPLAY", "WAYLAND_DISPLAY""#),
        "{codex}"
    );
    assert_eq!(settings(&machine, "user/.cursor/hooks.json")["hooks"]["beforeShellExecution"][0]["failClosed"], true);
    assert!(
        ["user/.claude", "user/.agents"]
            .iter()
            .all(|base| machine.path(base).join("skills/agent-interact/references/games.md").is_file())
    );

    machine.write("home/rules.toml", "allow = ['Bash(ls)']");
    let line = settings(&machine, "user/.claude/settings.json")["hooks"]["PermissionRequest"][0]["hooks"][0]["command"]
        .clone();
    let mut shell = machine.tool("sh");
    shell.args(["-c", line.as_str().unwrap()]);
    let event = json!({"hook_event_name": "PermissionRequest", "tool_name": "Bash", "tool_input": {"command": "ls"}});
    assert_eq!(
        Running::new(shell, event.to_string().into()).answer()["hookSpecificOutput"]["decision"]["behavior"],
        "allow"
    );

    assert_eq!(run(&machine, "install", &ALL)["changes"], json!([]));
    run(&machine, "uninstall", &[]);
    assert_eq!(std::fs::read_dir(machine.path("user")).unwrap().count(), 0);
}

fn lived_in() -> Machine {
    let machine = Machine::new();
    machine.write("user/.claude.json", r#"{"z":1.50,"mcpServers":{},"a":[1,2]}"#);
    machine.write("user/.claude/settings.json", "\u{feff}{\r\n\t// mine\r\n\t\"hooks\": {\"PermissionRequest\": [{\"hooks\": [{\"command\": \"beep\"}]}]}, /* end */\r\n}\r\n");
    machine.write(
        "user/.codex/config.toml",
        "# mine\r\nmodel = 'x' # fast\r\n\r\n[mcp_servers.other]\r\ncommand = 'y'\r\n\r\n[tui]\r\n# last\r\n",
    );
    machine.write("user/.cursor/mcp.json", "");
    machine.write(
        "dotfiles/gemini.json",
        r#"{"security": {"environmentVariableRedaction": {"allowed": ["XAUTHORITY"]}}}"#,
    );
    std::fs::create_dir(machine.path("user/.gemini")).unwrap();
    std::os::unix::fs::symlink(machine.path("dotfiles/gemini.json"), machine.path("user/.gemini/settings.json"))
        .unwrap();
    std::fs::set_permissions(machine.path("user/.claude.json"), PermissionsExt::from_mode(0o600)).unwrap();
    machine
}

#[test]
fn settings_keep_all_else_are_backed_up_and_come_back_byte_for_byte() {
    let machine = lived_in();
    let before = files(&machine.path("user"));
    assert!(run(&machine, "install", &[&ALL[..], &["--dry-run"]].concat())["changes"].as_array().unwrap().len() > 10);
    assert_eq!(files(&machine.path("user")), before);

    run(&machine, "install", &ALL[..2]);
    run(&machine, "install", &ALL);
    for (path, text) in &before {
        assert_eq!(&std::fs::read_to_string(path.with_added_extension("agent-interact.bak")).unwrap(), text);
        let now = std::fs::read_to_string(path).unwrap();
        let mut rest = now.chars();
        assert!(
            now.contains("agent-interact")
                && text
                    .chars()
                    .filter(|letter| !letter.is_whitespace())
                    .all(|letter| rest.any(|other| other == letter)),
            "{now}"
        );
        assert!(!text.contains('\r') || now.matches('\n').count() == now.matches("\r\n").count(), "{now:?}");
    }
    for private in ["user/.claude.json", "user/.claude.json.agent-interact.bak"] {
        assert_eq!(machine.path(private).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
    assert!(machine.path("user/.gemini/settings.json").is_symlink());

    run(&machine, "uninstall", &["--hooks"]);
    assert!(
        !machine.read("dotfiles/gemini.json").contains("BeforeTool")
            && machine.read("dotfiles/gemini.json").contains("mcpServers")
    );
    run(&machine, "uninstall", &[]);
    assert_eq!(files(&machine.path("user")), before);
}

#[test]
fn uninstall_keeps_what_was_changed_since() {
    let machine = lived_in();
    run(&machine, "install", &ALL);
    machine.write("user/.claude.json", machine.read("user/.claude.json").replace("1.50", "2"));
    machine.write("user/.codex/config.toml", machine.read("user/.codex/config.toml").replace("# fast", "# slow"));
    run(&machine, "uninstall", &["--agent", "claude", "--agent", "codex"]);
    assert_eq!(settings(&machine, "user/.claude.json"), json!({"z": 2, "mcpServers": {}, "a": [1, 2]}));
    assert_eq!(
        machine.read("user/.codex/config.toml"),
        "# mine\r\nmodel = 'x' # slow\r\n\r\n[mcp_servers.other]\r\ncommand = 'y'\r\n\r\n[tui]\r\n# last\r\n"
    );
    assert!(!machine.path("user/.claude/skills/agent-interact").exists());
    assert!(machine.path("user/.agents/skills/agent-interact/SKILL.md").exists(), "Cursor and Gemini still use it");
}

#[test]
fn half_an_emoji_in_the_settings_is_no_obstacle_and_comes_back() {
    let machine = Machine::new();
    let text = r#"{"history": ["fix it \ud83d"]}"#;
    machine.write("user/.claude.json", text);
    run(&machine, "install", &["--agent", "claude"]);
    assert_eq!(settings(&machine, "user/.claude.json")["history"][0], "fix it \u{fffd}");
    run(&machine, "uninstall", &[]);
    assert_eq!(machine.read("user/.claude.json"), text);
}

#[test]
fn an_update_completes_a_hook_that_has_only_its_first_event() {
    let machine = Machine::new();
    let handler = json!({"type": "command", "command": format!("{} hook codex --timeout 900", machine.program.display()), "timeout": 910});
    machine.write(
        "user/.codex/hooks.json",
        json!({"hooks": {"PermissionRequest": [{"matcher": "*", "hooks": [handler]}]}}).to_string(),
    );
    run(&machine, "update", &[]);
    let events = &settings(&machine, "user/.codex/hooks.json")["hooks"];
    assert_eq!(
        Vec::from_iter(events.as_object().unwrap().keys()),
        ["PermissionRequest", "PreToolUse", "UserPromptSubmit", "Stop"]
    );
    let rules = machine.read("user/.codex/rules/agent-interact.rules");
    assert!(rules.contains(r#""dialog""#) && !rules.contains(r#""run""#) && !rules.contains(r#""install""#), "{rules}");
}

#[test]
fn a_file_that_cannot_be_parsed_stops_everything() {
    let cases = [
        (".gemini/settings.json", "{\"a\": 1 \"b\": 2}"),
        (".gemini/settings.json", "[]"),
        (".gemini/settings.json", r#"{"mcpServers": []}"#),
        (".gemini/settings.json", r#"{"hooks": {}, "hooks": {}}"#),
        (".cursor/mcp.json", r#"{"mcpServers": {"agent-interact": {"command": "ssh"}}}"#),
        (".config/opencode/plugins/agent-interact.js", "// The person's own"),
        (".codex/config.toml", "model = "),
        (".codex/config.toml", "mcp_servers = 3"),
    ];
    for (name, text) in cases {
        let machine = Machine::new();
        machine.write(&format!("user/{name}"), text);
        let before = files(&machine.path("user"));
        assert!(
            machine.error(&[&["install"], &ALL[..]].concat())["details"][0]["message"].as_str().unwrap().contains(name),
            "{text}"
        );
        assert_eq!(files(&machine.path("user")), before);
    }
}

#[test]
fn nothing_of_the_persons_in_a_skill_folder_is_lost() {
    let machine = Machine::new();
    let target = r#"{"target":"~/mine"}"#;
    machine.write("user/mine/SKILL.md", "theirs");
    machine.write("user/mine/references/notes.md", "notes");
    machine.json(&["install", target]);
    machine.write("user/mine/references/games.md", "first edit");
    machine.json(&["update", target]);
    machine.write("user/mine/references/games.md", "second edit");
    machine.json(&["uninstall", target]);
    let left: Vec<String> = files(&machine.path("user/mine")).into_values().collect();
    assert_eq!(left, ["theirs", "second edit", "first edit", "notes"]);
    assert_eq!(machine.error(&["install", r#"{"traget":"x"}"#])["details"][0]["path"], "/traget");
}

#[test]
fn a_project_install_stays_in_the_project_and_update_follows_a_moved_program() {
    let mut machine = Machine::new();
    run(&machine, "install", &["--agent", "claude", "--hooks", "--project"]);
    let handler = json!({"type": "command", "command": format!("A=1 {} hook claude --timeout 60", machine.program.display()), "timeout": 910});
    machine.write(
        "shop/.claude/settings.json",
        json!({"hooks": {"PreToolUse": [{"matcher": "*", "hooks": [handler]}]}}).to_string(),
    );
    machine.install_alone();
    run(&machine, "update", &["--project"]);
    let program = machine.program.to_str().unwrap();
    assert_eq!(settings(&machine, "shop/.mcp.json")["mcpServers"]["agent-interact"]["command"], program);
    let events = &settings(&machine, "shop/.claude/settings.json")["hooks"];
    let hooks = &events["PreToolUse"];
    assert_eq!(
        Vec::from_iter(events.as_object().unwrap().keys()),
        ["PreToolUse", "PostToolUse", "PostToolUseFailure", "UserPromptSubmit", "Stop"]
    );
    assert_eq!(
        *hooks,
        json!([{"matcher": "*", "hooks": [{"type": "command", "command": format!("A=1 {program} hook claude --timeout 60"), "timeout": 910}]}])
    );
    assert!(machine.read("shop/.claude/skills/agent-interact/tool.js").contains(program));
    assert_eq!(files(&machine.path("user")), BTreeMap::new());
}

#[test]
fn the_result_is_spread_over_lines_only_on_a_terminal() {
    let machine = Machine::new();
    let piped = machine.run(&["install", "--agent", "claude", "--dry-run"]);
    let seen = Running::new(machine.on_terminal("install --agent claude --dry-run"), Vec::new()).finish();
    assert_eq!((piped.stdout.lines().count(), piped.json()), (1, seen.json()));
    assert!(seen.stdout.lines().count() > 5, "{}", seen.stdout);
}

#[test]
fn a_repository_of_dotfiles_does_not_make_the_home_folder_a_project() {
    let machine = Machine::new();
    machine.write("user/.git/HEAD", "");
    machine.write("user/scratch/a", "");
    let mut install = machine.command(&["install", "--agent", "claude", "--project"]);
    assert!(install.current_dir(machine.path("user/scratch")).output().unwrap().status.success());
    assert_eq!(["user/scratch/.mcp.json", "user/.mcp.json"].map(|file| machine.path(file).exists()), [true, false]);
}
