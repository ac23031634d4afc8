//! An MCP client: the official TypeScript SDK, in a Node process.

use std::cell::{Cell, RefCell};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::machine::Machine;
use super::system::node_modules;
use super::waiting::wait_for;

pub struct Mcp {
    node: RefCell<Child>,
    lines: Arc<Mutex<Vec<Value>>>,
    calls: Cell<u64>,
}

impl Mcp {
    pub fn new(machine: &Machine, flags: &[&str]) -> Self {
        let mut command = machine.tool("node");
        command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/support/mcp-client.cjs"));
        command.arg(&machine.program).arg("mcp").args(flags).env("NODE_PATH", node_modules());
        let mut node = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = node.stdout.take().unwrap();
        let lines = Arc::new(Mutex::new(Vec::new()));
        let sink = Arc::clone(&lines);
        std::thread::spawn(move || {
            for line in BufReader::new(output).lines().map_while(Result::ok) {
                sink.lock().unwrap().push(serde_json::from_str(&line).unwrap());
            }
        });
        Self { node: node.into(), lines, calls: Cell::new(0) }
    }

    fn send(&self, line: Value) {
        writeln!(self.node.borrow_mut().stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    fn begin(&self, method: &str, params: Value) -> u64 {
        let id = self.calls.replace(self.calls.get() + 1);
        self.send(json!({"id": id, "method": method, "params": params}));
        id
    }

    /// The first `result`, `error` or `progress` of a call.
    #[track_caller]
    pub fn next(&self, id: u64, key: &str) -> Value {
        wait_for(&format!("the {key} of MCP call {id}"), || {
            let lines = self.lines.lock().unwrap();
            lines.iter().filter(|line| line["id"] == id).find_map(|line| line.get(key).cloned())
        })
    }

    #[track_caller]
    pub fn request(&self, method: &str, params: Value) -> Value {
        self.next(self.begin(method, params), "result")
    }

    pub fn start(&self, tool: &str, arguments: Value) -> u64 {
        self.begin("callTool", json!({"name": tool, "arguments": arguments}))
    }

    /// The JSON in a result's text, or else the text.
    #[track_caller]
    pub fn finish(&self, call: u64) -> Value {
        let text = self.next(call, "result")["content"][0]["text"].clone();
        serde_json::from_str(text.as_str().unwrap()).unwrap_or(text)
    }

    #[track_caller]
    pub fn call(&self, tool: &str, arguments: Value) -> Value {
        self.finish(self.start(tool, arguments))
    }

    /// The dialog that a call waits on, as its progress names it.
    #[track_caller]
    pub fn dialog_of(&self, call: u64) -> String {
        let message = self.next(call, "progress")["message"].clone();
        message.as_str().unwrap().split([' ', ',']).find(|word| word.starts_with("d-")).unwrap().to_owned()
    }

    pub fn abort(&self, call: u64) {
        self.send(json!({"abort": call}));
    }

    pub fn close(self) {
        self.node.into_inner().wait().unwrap();
    }
}
