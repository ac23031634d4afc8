//! Whom a paired browser trusts, and for how long it counts as a person.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::sync::mpsc;

use crate::support::*;

/// Takes a port, answers every request and every challenge as well as it can, and reports all that it is sent.
fn stranger_on(port: u64, proof: impl Fn(&Value) -> Value + Clone + Send + 'static) -> mpsc::Receiver<String> {
    let listener = wait_for("the port", || TcpListener::bind(format!("127.0.0.1:{port}")).ok());
    let (sender, heard) = mpsc::channel();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let (sender, proof) = (sender.clone(), proof.clone());
            std::thread::spawn(move || {
                let mut head = [0; 4096];
                let length = stream.peek(&mut head).unwrap_or(0);
                let head = String::from_utf8_lossy(&head[..length]).into_owned();
                let _ = sender.send(head.clone());
                if !head.to_lowercase().contains("upgrade: websocket") {
                    let _ = stream.read(&mut [0; 4096]);
                    let body = proof(&Value::Null).to_string();
                    let _ = write!(stream, "HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n{body}");
                    return;
                }
                let Ok(mut socket) = tungstenite::accept(stream) else { return };
                while let Ok(tungstenite::Message::Text(text)) = socket.read() {
                    let _ = sender.send(text.to_string());
                    let _ = socket.send(proof(&serde_json::from_str(&text).unwrap()).to_string().into());
                }
            });
        }
    });
    heard
}

#[test]
fn whatever_takes_the_port_next_gets_no_secret_and_no_draft_even_with_a_true_proof_from_elsewhere() {
    let machine = Machine::new().with("AGENT_INTERACT_PORT", &free_port().to_string());
    let browser = Browser::paired(&machine);
    let id = machine.post(&note_form("Private"));
    browser.ready(&id);
    let secret = browser.run("return localStorage['agent-interact.secret']");
    let port = machine.json(&["status"])["port"].as_u64().unwrap();
    machine.kill_host();
    browser.see(".frame", "Not connected");
    browser.fill("note", "my words");

    let (challenges, asked) = mpsc::channel();
    let heard = stranger_on(port, move |challenge| {
        let (reply, proof) = mpsc::channel();
        let is_passed_on = !challenge.is_null() && challenges.send((challenge.clone(), reply)).is_ok();
        is_passed_on.then(|| proof.recv().ok()).flatten().unwrap_or_default()
    });
    machine.json(&["start", "--linger", "forever"]);
    let (challenge, reply) = asked.recv().unwrap();
    reply.send(PageSocket::greet(&machine, &challenge).unwrap().read().unwrap()).unwrap();
    browser.find(".pairing");
    let heard: String = heard.try_iter().collect();
    assert!(
        heard.contains("nonce") && !heard.contains(secret.as_str().unwrap()) && !heard.contains("my words"),
        "{heard}"
    );
}

#[test]
fn a_live_window_s_tab_is_as_careful() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    machine.json(&["window", "show", "<p>Hello</p>"]);
    browser.follow_to_new_tab(".frame a[href^='/live/']");
    browser.enter_page();
    let port = machine.json(&["status"])["port"].as_u64().unwrap();
    machine.kill_host();
    let heard = stranger_on(port, move |_| json!({"port": port, "signatures": ["0"]}));
    let of_shell = heard.iter().filter(|head| head.starts_with("GET /live/")).take(3);
    assert_eq!(of_shell.filter(|head| head.contains("/proof?")).count(), 3);
}

#[test]
fn a_hook_hands_back_when_the_only_inbox_has_gone_silent() {
    let machine = Machine::new();
    // Nothing reads it from here on, so it answers no ping.
    let _asleep = PageSocket::pair(&machine);
    let call =
        json!({"hook_event_name": "PermissionRequest", "tool_name": "Bash", "tool_input": {"command": "npm publish"}});
    let hook = machine.pipe(&["hook", "claude"], call.to_string());
    machine.open_id();
    let finished = hook.finish();
    assert!(finished.stdout.trim().is_empty() && finished.stderr.contains("no inbox is open"), "{}", finished.stderr);
}

#[test]
fn a_browser_that_is_unpaired_stops_at_once() {
    let machine = Machine::new();
    let (lost, kept) = (Browser::paired(&machine), Browser::paired(&machine));
    let id = machine.post(&json!({"type": "approval", "title": "Private"}));
    lost.ready(&id);
    kept.click(".to-browsers");
    kept.see(".browsers li:not([data-this])", "Chrome, Linux");
    kept.click(".browsers li:not([data-this]) .button");
    lost.find(".pairing");
    assert!(!lost.texts("body").to_string().contains("Private"));
    until("one row", || kept.texts(".browsers li").as_array().unwrap().len() == 1);

    let terminal = Terminal::new(&machine);
    machine.json(&["cancel", &id]);
    terminal.run("agent-interact inbox");
    terminal.see("Nothing is waiting");
    for (key, then) in [("b", "Chrome, Linux"), ("Enter", "Press Y"), ("y", "None is paired")] {
        // A letter counts only after a pause.
        std::thread::sleep(std::time::Duration::from_millis(600));
        terminal.key(key);
        terminal.see(then);
    }
    kept.find(".pairing");
}
