//! The MCP server, with the official TypeScript SDK as its client.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::support::*;

#[test]
fn the_sdk_lists_flat_tools_and_gets_an_answer_from_a_real_window() {
    let desktop = Desktop::new();
    let mcp = Mcp::new(&desktop, &[]);
    let tools = mcp.request("listTools", json!({}))["tools"].as_array().unwrap().clone();
    let names: Vec<&Value> = tools.iter().map(|tool| &tool["name"]).collect();
    assert_eq!(names, ["dialog", "wait", "patch", "cancel", "window", "approve"]);
    for tool in &tools {
        let schema = tool["inputSchema"].to_string();
        assert!(schema.len() < 4_000 && tool["description"].as_str().unwrap().len() < 2_000, "{}", tool["name"]);
        assert!(!["$ref", "$defs", "oneOf", "anyOf", "allOf"].iter().any(|word| schema.contains(word)), "{schema}");
        for property in tool["inputSchema"]["properties"].as_object().unwrap().values() {
            assert!(property["type"].is_string() && (property["type"] != "array" || property["items"].is_object()));
        }
    }

    let call =
        mcp.start("dialog", json!({"type": "confirm", "title": "Over MCP", "options": ["a", "b"], "message": null}));
    let window = desktop.window("Over MCP");
    desktop.focus(&window);
    desktop.press(&window, "2 Return");
    let answer = mcp.finish(call);
    assert_eq!((&answer["action"], answer.get("warnings")), (&json!("b"), None));
    assert_eq!(desktop.json(&["history"])[0]["source"], json!({"agent": "Claude Code", "project": "shop"}));
}

#[test]
fn a_call_returns_pending_in_time_and_can_be_patched_resumed_and_cancelled() {
    let machine = Machine::new();
    let mcp = Mcp::new(&machine, &["--wait", "0.2"]);
    let pending = mcp.call("dialog", json!({"type": "progress", "percent": 1, "wait": 600}));
    let id = pending["dialogId"].as_str().unwrap();
    assert_eq!(pending["action"], "__pending");
    assert!(pending["hint"].as_str().unwrap().contains(&format!("call the wait tool with id {id}")), "{pending}");
    assert_eq!(mcp.call("patch", json!({"id": id, "patch": {"percent": 80}}))["patched"], true);
    assert_eq!(mcp.call("wait", json!({"id": id}))["action"], "__pending");
    assert_eq!(mcp.call("cancel", json!({"id": id})), json!({"cancelled": true}));
    assert_eq!(mcp.call("wait", json!({"id": id}))["action"], "__cancelled");
}

#[test]
fn cancelling_a_call_closes_its_dialog_but_closing_the_client_does_not() {
    let machine = Machine::new();
    let mcp = Mcp::new(&machine, &[]);
    let first = mcp.start("dialog", note_form("First"));
    let second = mcp.start("dialog", note_form("Second"));
    let cancelled = mcp.dialog_of(first);
    let kept = mcp.dialog_of(second);
    mcp.abort(first);
    let answer = machine.json(&["wait", &cancelled]);
    assert_eq!((&answer["action"], &answer["reason"]), (&json!("__cancelled"), &json!("caller")));
    mcp.close();
    until("the server to exit", || machine.processes("\0mcp").is_empty());
    assert_eq!(machine.json(&["wait", &kept, "--wait", "0"])["action"], "__pending");
}

#[test]
fn a_bad_request_is_a_tool_error_with_its_paths() {
    let machine = Machine::new();
    let mcp = Mcp::new(&machine, &[]);
    let cases = [
        ("dialog", custom(json!([{"kind": "tabel"}])), "/content/0/kind"),
        ("dialog", json!({"type": "wait", "wait": "soon"}), "/wait"),
        ("wait", json!({}), "/id"),
        ("window", json!({"action": "open"}), "/action"),
        ("approve", json!({"tool_name": "Bash", "input": "ls"}), "/input"),
    ];
    for (tool, arguments, path) in cases {
        let call = mcp.start(tool, arguments);
        assert_eq!(
            (&mcp.next(call, "result")["isError"], &mcp.finish(call)["details"][0]["path"]),
            (&json!(true), &json!(path))
        );
    }
    assert_eq!(machine.json(&["status"])["status"], "stopped");
}

#[test]
fn a_live_window_is_driven_by_one_tool_and_read_as_resources() {
    let desktop = Desktop::new();
    let mcp = Mcp::new(&desktop, &[]);
    let html = "<script>nimble.setMessageHandler((message) => nimble.sendMessage(true, {echo: message}))</script>";
    let id = mcp.call("window", json!({"action": "show", "html": html, "title": "Echo"}))["callback_id"].clone();
    let echoed = mcp.call("window", json!({"action": "write", "id": id, "message": "{\"n\":1}", "wait": 30}));
    assert_eq!(echoed["events"][0]["payload"], json!({"echo": {"n": 1}}));
    assert_eq!(mcp.call("window", json!({"action": "wait", "id": id, "wait": 0}))["events"], json!([]));

    let resources = mcp.request("listResources", json!({}))["resources"].as_array().unwrap().clone();
    let read = |resource: &Value| {
        mcp.request("readResource", json!({"uri": resource["uri"]}))["contents"][0]["text"].as_str().unwrap().to_owned()
    };
    let texts: Vec<String> = resources.iter().map(read).collect();
    assert!(texts[0].contains("Echo") && texts[1].contains("You>") && texts[2] == html, "{texts:?}");
    assert_eq!(mcp.call("window", json!({"action": "close", "id": id})), json!({"closed": true}));
}

#[test]
fn the_permission_prompt_tool_allows_only_what_a_rule_or_the_person_does() {
    let machine = Machine::new();
    machine.write("home/rules.toml", "allow = ['Bash(ls)']\ndeny = ['Bash(rm *)']");
    let mcp = Mcp::new(&machine, &["--wait", "0"]);
    let browser = Browser::paired(&machine);
    let ask = |command: &str| mcp.start("approve", json!({"tool_name": "Bash", "input": {"command": command}}));
    assert_eq!(mcp.finish(ask("ls")), json!({"behavior": "allow", "updatedInput": {"command": "ls"}}));
    assert_eq!(mcp.finish(ask("rm x"))["behavior"], "deny");

    let call = ask("make");
    browser.ready(&mcp.dialog_of(call));
    browser.press("allow");
    assert_eq!(mcp.finish(call), json!({"behavior": "allow", "updatedInput": {"command": "make"}}));

    let call = ask("make install");
    machine.json(&["cancel", &mcp.dialog_of(call)]);
    assert_eq!((&mcp.finish(call)["behavior"], &mcp.next(call, "result")["isError"]), (&json!("deny"), &json!(false)));
}

#[test]
fn a_server_whose_program_has_been_replaced_still_starts_a_host() {
    let mut machine = Machine::new();
    machine.install_alone();
    let mcp = Mcp::new(&machine, &[]);
    mcp.request("listTools", json!({}));
    std::fs::remove_dir_all(machine.path("bin")).unwrap();
    machine.program = program();
    machine.install_alone();
    let answer = mcp.call("dialog", json!({"type": "wait", "timeout": 0.1}));
    assert_eq!(answer["action"], "__timeout", "{answer}");
}

/// The server's replies to these lines, after a handshake.
fn replies(machine: &Machine, client: &str, lines: &[&str]) -> Vec<Value> {
    let params =
        json!({"protocolVersion": "2025-03-26", "capabilities": {}, "clientInfo": {"name": client, "version": "1"}});
    let handshake = json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params});
    let mut server = machine.command(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut stdin = server.stdin.take().unwrap();
    writeln!(stdin, "{handshake}\n{}", json!({"jsonrpc": "2.0", "method": "notifications/initialized"})).unwrap();
    writeln!(stdin, "{}", lines.join("\n")).unwrap();
    let printed = BufReader::new(server.stdout.take().unwrap()).lines().take(lines.len() + 1);
    let replies = printed.map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect();
    drop(stdin);
    assert!(server.wait().unwrap().success());
    replies
}

#[test]
fn a_batch_is_answered_as_one_and_an_unknown_tool_is_a_protocol_error() {
    let batch = json!([
        {"jsonrpc": "2.0", "id": 1, "method": "ping"},
        {"jsonrpc": "2.0", "method": "notifications/roots/list_changed"},
        {"jsonrpc": "2.0", "id": "b", "method": "tools/call", "params": {"name": "dialogue"}},
        7,
    ]);
    let replies = replies(&Machine::new(), "any", &[&batch.to_string()]);
    let mut codes: Vec<String> = replies[1]
        .as_array()
        .unwrap()
        .iter()
        .map(|reply| format!("{} {}", reply["id"], reply["error"]["code"]))
        .collect();
    codes.sort();
    assert_eq!(codes, ["\"b\" -32602", "1 null", "null -32600"]);
}

#[test]
fn a_line_that_is_not_json_gets_an_error_and_the_next_its_reply() {
    let replies = replies(&Machine::new(), "any", &["{bad", r#"{"jsonrpc":"2.0","id":1,"method":"ping"}"#]);
    assert!(replies.iter().any(|reply| reply["error"]["code"] == -32700) && replies[2]["id"] == 1, "{replies:?}");
}

#[test]
fn half_an_emoji_in_a_call_is_read_as_the_replacement_character() {
    let machine = Machine::new();
    let call = r#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"dialog","arguments":{"type":"wait","title":"Go \ud83d","wait":0}}}"#;
    assert!(replies(&machine, "any", &[call])[1].to_string().contains("__pending"));
    assert_eq!(machine.json(&["list"])[0]["title"], "Go \u{fffd}");
}

#[test]
fn a_client_that_sends_every_tool_with_every_request_gets_them_in_brief() {
    let list = r#"{"jsonrpc":"2.0","id":1,"method":"tools/list"}"#;
    for client in ["gemini-cli-mcp-client", "opencode", "copilot-cli", "any"] {
        let replies = replies(&Machine::new(), client, &[list]);
        let bytes = replies[1]["result"]["tools"].to_string().len();
        assert!(bytes < 2_500, "{client}: {bytes}");
        assert_eq!(replies[0]["result"]["capabilities"]["resources"].is_null(), client == "opencode");
    }
}
