//! Many callers, many dialogs, a long history, and clients that never finish.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use crate::support::*;

pub fn descriptors(pid: u32) -> usize {
    std::fs::read_dir(format!("/proc/{pid}/fd")).map_or(0, Iterator::count)
}

pub fn callers() -> String {
    let machine = Machine::new();
    let waiting: Vec<Running> = (0..64).map(|turn| machine.ask(&note_form(&format!("caller {turn}")))).collect();
    until("64 dialogs", || machine.open_count() == 64);
    let (status, refusal) = machine.api().post("/api/dialog", &note_form("one more"));
    assert!(status == 429 && refusal["details"][0]["message"].as_str().unwrap().contains("64 are open"), "{refusal}");
    // It stays to the end: a socket that closes with messages unread takes its last presses with it.
    let (mut person, _) = PageSocket::pair(&machine);
    person.answer(64);
    for (turn, running) in waiting.into_iter().enumerate() {
        assert_eq!(running.answer()["data"]["note"], format!("caller {turn}"));
    }
    format!("64 callers each got their own answer, and the next a 429, {}", refusal["error"])
}

#[derive(Debug)]
struct HostUsage {
    /// In MiB.
    heap: f64,
    descriptors: usize,
}

pub fn dialogs() -> String {
    let machine = Machine::new();
    let api = machine.api();
    let (mut person, _) = PageSocket::pair(&machine);
    let host = machine.host_pid();
    let answering = std::thread::spawn(move || {
        person.answer(2_000);
        person
    });
    let usage_after = |turns: std::ops::Range<u32>| {
        for title in turns.map(|turn| format!("dialog {turn}")) {
            assert_eq!(api.post("/api/dialog", &note_form(&title)).1["data"]["note"], title);
        }
        std::thread::sleep(Duration::from_millis(200));
        HostUsage { heap: mebibytes(host, "status", "RssAnon:"), descriptors: descriptors(host) }
    };
    let early = usage_after(0..200);
    let late = usage_after(200..2_000);
    answering.join().unwrap();
    assert!(late.heap < early.heap + 2.0 && late.descriptors <= early.descriptors, "{early:?}, then {late:?}");
    assert_eq!(machine.processes(""), [host]);
    format!(
        "after 200 and 2,000 dialogs, the host had {:.1} and {:.1} MiB of heap, and {} and {} descriptors",
        early.heap, late.heap, early.descriptors, late.descriptors
    )
}

pub fn history() -> String {
    let empty = Machine::new();
    let full = Machine::new();
    let id = full.json(&["notify", "Old news"])["dialogId"].as_str().unwrap().to_owned();
    full.json(&["stop"]);
    let record = full.read(&format!("home/journal/done/{id}.json"));
    for copy in (0..10_000).map(|turn| format!("{}{turn:05}", &id[..id.len() - 5])) {
        full.write(&format!("home/journal/done/{copy}.json"), record.replace(&id, &copy));
    }
    assert!(full.tool("sync").status().unwrap().success());
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..21 {
        for (machine, times) in [&empty, &full].into_iter().zip(&mut times) {
            let started = Instant::now();
            assert!(machine.command(&["dialog", r#"{"type":"wait"}"#, "--no-wait"]).output().unwrap().status.success());
            times.push(started.elapsed().as_secs_f64() * 1000.0);
            machine.json(&["stop"]);
        }
    }
    let [empty, full] = times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[10]
    });
    assert!(full < 1.25 * empty + 5.0, "{full} ms against {empty}");
    format!("a cold start took {full:.1} ms with 10,000 records, and {empty:.1} ms with none")
}

pub fn slow_clients() -> String {
    let machine = Machine::new();
    let api = machine.api();
    let (mut person, _) = PageSocket::pair(&machine);
    let host = machine.host_pid();
    let before = descriptors(host);
    let head = "POST /api/dialog HTTP/1.1\r\nHost: 127.0.0.1\r\n";
    let upgrade = "GET /api/page HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: upgrade\r\nUpgrade: websocket\r\n\
        Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";
    // More than the sockets' buffers hold, so that the host is left waiting to write.
    let unread = &"GET /app.wasm HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".repeat(20);
    let starts = ["", head, &format!("{head}Content-Length: 99\r\n\r\n{{"), upgrade, unread];
    let connect = |start: &str| {
        let mut stream = TcpStream::connect(api.origin.trim_start_matches("http://")).unwrap();
        stream.write_all(start.as_bytes()).unwrap();
        stream
    };
    let mut silent: Vec<TcpStream> = starts.iter().cycle().take(200).map(|start| connect(start)).collect();

    // Meanwhile one sends a byte at a time, and is served like any other.
    let body = note_form("patient").to_string();
    let mut slow = connect(&format!("{head}Connection: close\r\nContent-Length: {}\r\n\r\n", body.len()));
    for byte in body.bytes() {
        slow.write_all(&[byte]).unwrap();
        std::thread::sleep(Duration::from_millis(20));
    }
    person.answer(1);
    let mut reply = String::new();
    slow.read_to_string(&mut reply).unwrap();
    assert!(reply.contains(r#""note":"patient""#), "{reply}");

    let started = Instant::now();
    until("the silent clients to be dropped", || descriptors(host) <= before);
    silent.push(connect(head));
    drop(person);
    machine.json(&["stop"]);
    format!(
        "200 silent clients held up no dialog, were dropped after {} s, and one more did not hold up the exit",
        started.elapsed().as_secs()
    )
}
