//! The Windows build, under Wine. `scripts/wine` builds it, and runs these.

#![allow(clippy::unwrap_used, reason = "a test that fails should stop")]

#[allow(dead_code, unused_imports, reason = "it is shared with the tests")]
#[path = "../support/mod.rs"]
mod support;
mod windows;

use support::*;
use windows::{PROGRAM, PROJECT, Windows};

const SETTINGS: &str = r"C:\users\ann\AppData\Roaming\agent-interact";

fn event(name: &str, tool: &str, input: Value) -> String {
    json!({"session_id": "s", "hook_event_name": name, "cwd": PROJECT, "tool_name": tool, "tool_input": input})
        .to_string()
}

#[test]
fn dialogs_are_answered_in_a_browser_and_outlast_their_caller_s_job() {
    let windows = Windows::new();
    windows.write(&Windows::on_c(r"C:\shop\ask.json"), r#"{"type":"confirm","title":"数据库?","options":["a","b"]}"#);
    let line = format!("\"{PROGRAM}\" dialog @ask.json --no-wait");
    assert_eq!(windows.other(&[r"C:\Ann Lee\in-job.exe", &line], "").code, Some(0));
    assert_eq!(windows.json(&["status"])["activeDialogs"], 1);
    let listed = windows.json(&["list"])[0].take();
    assert_eq!([&listed["title"], &listed["source"]["project"], &listed["branch"]], ["数据库?", "shop", "main"]);

    let browser = windows.browser();
    let id = listed["id"].as_str().unwrap();
    browser.ready(id);
    browser.click("[data-option=b]");
    browser.press("confirm");
    assert_eq!(windows.json(&["wait", id])["action"], "b");

    windows.write(&Windows::on_c(r"C:\shop\docs\plan.md"), "# Plan\r\n\r\n```mermaid\r\ngraph TD\r\nA-->B\r\n```\r\n");
    let review = windows.start(&["review", r"docs\plan.md"]);
    browser.ready(&windows.open_id());
    browser.find(".frame figure img");
    browser.press("changes_requested");
    assert_eq!(review.finish().code, Some(10));

    let secret = windows.start(&["ask", "Token?", "--secret", "--plain"]);
    browser.ready(&windows.open_id());
    browser.fill("answer", "hunter2");
    browser.press("submitted");
    assert_eq!(windows.read(&Windows::on_c(secret.finish().stdout.trim())), "hunter2");
    assert_eq!(windows.json(&["history"]).as_array().unwrap().len(), 3);
    assert_eq!(windows.json(&["stop"])["status"], "stopped");
}

#[test]
fn data_live_windows_mcp_and_a_pipe_work() {
    let windows = Windows::new();
    // The host must not keep cmd's own pipe open.
    let piped = windows.batch(&format!("\"{PROGRAM}\" ask Go --no-wait > out.txt\ntype out.txt"));
    assert!(piped.stdout.contains("dialogId"), "{}", piped.stdout);
    windows.json(&["cancel", &windows.open_id()]);

    windows.write(&Windows::on_c(r"C:\shop\my data.csv"), "\u{feff}day,sum\r\n2026-01-31,4\r\n");
    assert_eq!(windows.json(&["table", r"C:\shop\my data.csv", "--describe"])["rows"], 1);

    let browser = windows.browser();
    let mcp = Mcp::new(&windows, &[]);
    let call = mcp.start("dialog", json!({"type": "approval", "title": "Ship?"}));
    browser.ready(&mcp.dialog_of(call));
    browser.press("approved");
    assert_eq!(mcp.finish(call)["action"], "approved");

    windows.write(&Windows::on_c(r"C:\shop\page\index.html"), "<p id=here></p><script src=lib/a.js></script>");
    windows.write(&Windows::on_c(r"C:\shop\page\lib\a.js"), "here.textContent = 'Loaded'");
    windows.json(&["window", "show", r"path:page\index.html"]);
    browser.follow_to_new_tab(".frame a[href^='/live/']");
    browser.enter_page();
    browser.see("#here", "Loaded");
}

#[test]
fn rules_hold_for_every_spelling_of_a_path() {
    let windows = Windows::new();
    let rules = "allow = ['Read', 'Edit', 'Bash']\ndeny = ['Read(.env)', 'Edit(//c/vault/**)', 'Read(~/.ssh/**)', 'Read(private-notes.text)']";
    windows.write(&Windows::on_c(&format!(r"{SETTINGS}\rules.toml")), rules);
    windows.write(&Windows::on_c(r"C:\shop\private-notes.text"), "");
    let listing = windows.batch("dir /x").stdout;
    let short_name = listing.split_whitespace().find(|word| word.contains('~')).expect(&listing);
    let verdict = |tool: &str, input: Value| {
        let request = json!({"type": "permission", "tool": tool, "input": input, "cwd": PROJECT});
        windows.pipe(&["rules", "check", "-"], request.to_string()).answer()["behavior"].take()
    };
    let own_rules = format!(r"{SETTINGS}\RULES.TOML").to_lowercase().replace("rules", "RULES");
    let files = [
        ("Read", r"C:\shop\src\main.rs", "allow"),
        ("Read", r"C:\shop\.env", "deny"),
        ("Read", r"c:/SHOP/deep/.ENV", "deny"),
        ("Read", r"\\?\C:\shop\.env", "deny"),
        ("Read", r"C:\shop\.env.", "deny"),
        ("Read", r"C:\shop\.env::$DATA", "deny"),
        ("Read", r"..\shop\.env", "deny"),
        ("Read", short_name, "deny"),
        ("Read", r"C:\users\ann\.ssh\id", "deny"),
        ("Read", r"~\.ssh\id", "deny"),
        ("Write", r"C:\Vault\a.txt", "deny"),
        ("Write", &own_rules, "ask"),
    ];
    let commands = [
        ("cat /c/shop/.env", "deny"),
        ("cat 'C:\\shop\\.env'", "deny"),
        ("rm -r /c/vault", "deny"),
        ("cat /c/shop/a", "allow"),
    ];
    let of_files = files.map(|(tool, path, wanted)| (path, verdict(tool, json!({"file_path": path})), wanted));
    let of_commands = commands.map(|(command, wanted)| (command, verdict("Bash", json!({"command": command})), wanted));
    let wrong: Vec<_> = of_files.iter().chain(&of_commands).filter(|(_, found, wanted)| found != wanted).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");

    let of_cursor = json!({"hook_event_name": "beforeShellExecution", "conversation_id": "s", "command": "cat .env",
        "workspace_roots": ["/c:/shop"], "cwd": ""});
    assert_eq!(windows.pipe(&["hook", "cursor"], of_cursor.to_string()).answer()["permission"], "deny");
}

#[test]
fn the_hook_that_install_writes_runs_prompts_and_remembers() {
    let windows = Windows::new();
    let agents = "claude,codex,copilot,cursor,gemini,opencode,qwen";
    windows.json(&["install", "--hooks", "--agent", agents]);
    assert_eq!(windows.json(&["update"])["changes"], json!([]));
    let read = |path: &str| serde_json::from_str::<Value>(&windows.read(&Windows::on_c(path))).unwrap();
    assert_eq!(read(r"C:\users\ann\.claude.json")["mcpServers"]["agent-interact"]["command"], PROGRAM);
    let settings = read(r"C:\users\ann\.claude\settings.json");
    let line = settings["hooks"]["PermissionRequest"][0]["hooks"][0]["command"].as_str().unwrap();
    assert_eq!(line, r#"C:/"Ann Lee"/agent-interact.exe hook claude --timeout 900"#);
    let checks = windows.run(&["doctor", "--json"]).json();
    let failed: Vec<&Value> =
        checks.as_array().unwrap().iter().filter(|it| it["state"] == "fail").map(|it| &it["name"]).collect();
    assert_eq!(failed, ["Codex"], "only its hooks, which are still to be trusted: {checks}");

    let browser = windows.browser();
    let write = |name: &str| {
        event("PermissionRequest", "Write", json!({"file_path": format!(r"{PROJECT}\src\{name}"), "content": "x"}))
    };
    let hook = windows.pipe(&["hook", "claude"], write("a.rs"));
    browser.ready(&windows.open_id());
    browser.see(".frame h1", r"Create src\a.rs?");
    browser.press("always_allow");
    assert_eq!(hook.answer()["hookSpecificOutput"]["decision"]["behavior"], "allow");
    windows.write(&Windows::on_c(r"C:\shop\event.json"), write("b.rs"));
    assert_eq!(
        windows.batch(&format!("{line} < event.json")).json()["hookSpecificOutput"]["decision"]["behavior"],
        "allow"
    );

    windows.json(&["uninstall"]);
    assert!(!windows.path(&Windows::on_c(r"C:\users\ann\.claude\settings.json")).exists());
}

#[test]
fn run_finds_a_batch_file_passes_its_status_on_and_stops_it() {
    let windows = Windows::new();
    windows.write(&Windows::on_c(r"C:\tools\npm.cmd"), "@echo got %1\r\n@exit /b 3\r\n");
    let finished = windows.run(&["run", "--", "npm", "test"]);
    assert_eq!((finished.stdout.trim(), finished.code), ("got test", Some(3)));
    windows.json(&["stop"]);

    let browser = windows.browser();
    windows.write(&Windows::on_c(r"C:\tools\endless.cmd"), format!("@\"{PROGRAM}\" ask Go\r\n"));
    let job = windows.start(&["run", "--title", "Endless", "--", "endless"]);
    let listed = wait_for("the job and its question", || {
        windows.json(&["list"]).as_array().filter(|all| all.len() == 2).cloned()
    });
    let id = listed.iter().find(|dialog| dialog["title"] == "Endless").unwrap()["id"].as_str().unwrap();
    browser.go(&format!("http://127.0.0.1:{}/d/{id}", windows.json(&["status"])["port"]));
    browser.press("stop");
    assert_eq!(job.finish().code, Some(1));
    until("its question to go too", || windows.open_count() == 0);
}
