//! The HTTP API and its guards.

use std::io::{Read, Write};
use std::net::TcpStream;

use crate::support::*;

#[test]
fn a_plain_post_blocks_until_the_end_and_repeats_the_answer_under_result() {
    let machine = Machine::new();
    let api = machine.api();
    let caller = api.clone();
    let blocked = std::thread::spawn(move || caller.post("/api/dialog", &json!({"type": "wait", "title": "T"})));
    let id = wait_for("the dialog", || api.get("/api/dialogs").1[0]["id"].as_str().map(str::to_owned));
    let status = api.get("/api/status").1;
    assert_eq!(
        [&status["status"], &status["activeDialogs"], &status["connectedClients"]],
        [&json!("running"), &json!(1), &json!(0)]
    );

    let (code, error) = api.post("/api/dialog", &json!({"title": "no type"}));
    assert_eq!(
        (code, &error["error"], &error["details"][0]["path"]),
        (400, &json!("type is required"), &json!("/type"))
    );
    let delete = || api.call("DELETE", &format!("/api/dialog/{id}"), "");
    assert_eq!((delete(), delete()), ((200, json!({"cancelled": true})), (200, json!({"cancelled": false}))));
    let (code, answer) = blocked.join().unwrap();
    assert_eq!(
        (code, &answer["action"], &answer["result"]["action"]),
        (200, &json!("__cancelled"), &json!("__cancelled"))
    );
    assert_eq!(answer.get("error"), Some(&Value::Null));
}

#[test]
fn an_href_reads_and_patches_its_own_dialog_and_no_other() {
    let machine = Machine::new();
    let api = machine.api();
    let (code, pending) = api.post("/api/dialog?wait=0", &json!({"type": "progress"}));
    let id = pending["dialogId"].as_str().unwrap();
    let href = pending["href"].as_str().unwrap();
    assert_eq!((code, &pending["action"]), (202, &json!("__pending")));
    assert_eq!(api.call("PATCH", href, r#"{"title":"Moved"}"#).1["patched"], true);
    assert_eq!(api.call("PATCH", href, r#"{"type":"wait"}"#).0, 409);
    assert_eq!(api.get("/api/dialogs").1[0]["title"], "Moved");
    assert_eq!(api.get(&format!("{href}?wait=0")).0, 202);
    assert_eq!(api.get(&format!("{href}?wait=soon")).0, 400);

    let other = machine.post(&json!({"type": "wait"}));
    assert_eq!(api.get(&href.replace(id, &other)).0, 404);
    machine.json(&["cancel", id]);
    assert_eq!(api.get(href).1["action"], "__cancelled");
    assert_eq!(api.call("PATCH", href, "{}").0, 409);
}

#[test]
fn reading_patching_and_history_need_the_token() {
    let machine = Machine::new();
    let api = machine.api();
    let trusted = machine.trusted_api();
    let path = format!("/api/dialog/{}?wait=0", machine.post(&json!({"type": "wait"})));
    for (method, path, code) in
        [("GET", path.as_str(), 202), ("PATCH", &path, 200), ("GET", "/api/history?limit=1", 200)]
    {
        let body = if method == "PATCH" { "{}" } else { "" };
        assert_eq!(
            (api.call(method, path, body).0, trusted.call(method, path, body).0),
            (401, code),
            "{method} {path}"
        );
    }
    assert_eq!(api.with("authorization", "Bearer wrong").get("/api/status").0, 401);
    assert_eq!(trusted.get("/api/dialog/d-0").0, 404);
}

#[test]
fn require_token_closes_the_open_routes_and_the_commands_still_work() {
    let machine = Machine::new().with("AGENT_INTERACT_REQUIRE_TOKEN", "true");
    let api = machine.api();
    let trusted = machine.trusted_api();
    for (method, path, code) in [
        ("POST", "/api/dialog?wait=0", 202),
        ("GET", "/api/status", 200),
        ("GET", "/api/dialogs", 200),
        ("DELETE", "/api/dialog/d-0", 200),
    ] {
        let body = if method == "POST" { r#"{"type":"wait"}"# } else { "" };
        assert_eq!(api.call(method, path, body).0, 401);
        assert_eq!(trusted.call(method, path, body).0, code, "{method} {path}");
    }
    assert_eq!(machine.open_count(), 1);
}

#[test]
fn a_foreign_host_or_origin_is_refused_on_every_route() {
    let machine = Machine::new();
    let api = machine.api();
    for path in ["/", "/app.wasm", "/api/status", "/api/page", "/nothing"] {
        for (name, value) in [
            ("host", "evil.test"),
            ("host", "127.0.0.1.evil.test"),
            ("origin", "null"),
            ("origin", "http://localhost:1"),
        ] {
            assert_eq!(api.with(name, value).get(path).0, 403, "{name}: {value} at {path}");
        }
    }
    assert_eq!(api.with("origin", "https://evil.test").post("/api/dialog", &json!({"type": "wait"})).0, 403);
    assert_eq!(api.with("host", "localhost:9").with("origin", "http://localhost:9").get("/api/status").0, 200);
    assert_eq!(api.with("host", "[::1]:9").get("/api/status").0, 200);
    assert_eq!(machine.open_count(), 0);
}

#[test]
fn neither_the_token_nor_a_ticket_opens_the_socket_that_answers() {
    let machine = Machine::new();
    let api = machine.api();
    let pending = api.post("/api/dialog?wait=0", &json!({"type": "approval"})).1;
    let press =
        json!({"press": {"id": pending["dialogId"], "revision": 0, "button": "approved", "draft": {}, "secrets": {}}});
    let ticket = pending["href"].as_str().unwrap().rsplit('/').next().unwrap();
    for greeting in [
        json!({"hello": {"secret": machine.read("home/token")}}),
        json!({"hello": {"secret": ticket}}),
        json!({"pair": {"code": ""}}),
        press.clone(),
    ] {
        let mut socket = PageSocket::greet(&machine, &greeting).unwrap();
        assert_eq!(socket.read(), Some(json!("unpaired")), "{greeting}");
        // The host may have hung up already, and then this cannot be sent.
        let _ = socket.send(&press);
        assert_eq!(socket.read(), None, "{greeting}");
    }
    assert_eq!(machine.open_count(), 1);

    // The same press counts from a paired page.
    let (mut paired, _) = PageSocket::pair(&machine);
    paired.send(&press).unwrap();
    assert_eq!(machine.json(&["wait", pending["dialogId"].as_str().unwrap()])["action"], "approved");
}

#[test]
fn awkward_input_is_mended_over_http_too_and_the_answer_says_how() {
    let machine = Machine::new();
    let text = "```json\n{\"type\":\"Wait\",\"title\":\"稍等\",\"timeout\":\"600\",}\n```";
    let api = machine.api();
    let post_as_utf16 = |text: &str| {
        api.call("POST", "/api/dialog?wait=0", text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>())
    };
    let (code, refusal) = post_as_utf16(text);
    assert!(code == 400 && refusal.to_string().contains("UTF-16"), "with no byte order mark: {refusal}");
    let (code, pending) = post_as_utf16(&format!("\u{feff}{text}"));
    assert_eq!((code, pending["warnings"].as_array().unwrap().len()), (202, 4), "{pending}");
    assert_eq!(machine.json(&["list"])[0]["title"], "稍等");
}

#[test]
fn input_past_a_limit_is_refused_at_once_and_in_small_memory() {
    let machine = Machine::new();
    let api = machine.api();
    let mut stream = TcpStream::connect(api.origin.trim_start_matches("http://")).unwrap();
    write!(stream, "POST /api/dialog HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999999\r\n\r\n").unwrap();
    let mut start = [0; 12];
    stream.read_exact(&mut start).unwrap();
    assert_eq!(&start, b"HTTP/1.1 413");

    for filler in ["[", "0,"] {
        let body = format!("[{}", filler.repeat((15 << 20) / filler.len()));
        assert_eq!(api.call("POST", "/api/dialog", body).0, 400);
    }
    let peak = mebibytes(machine.host_pid(), "status", "VmHWM:");
    assert!(peak > 0.0 && peak < 120.0, "{peak} MiB");
}
