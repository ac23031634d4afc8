//! The lines between a client and rmcp. Three things are done to them here, which rmcp does not do: half an emoji is read
//! as U+FFFD, a line that is not JSON gets an error, and a batch, which revision 2025-03-26 has, is taken apart and answered as one.

use std::sync::{Arc, Mutex, PoisonError};

use serde::de::IgnoredAny;
use serde_json::{Value, json};
use tokio::io::{self, AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader, DuplexStream};
use tokio::task::JoinHandle;

const BUFFER_BYTES: usize = 64 << 10;
const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;

/// rmcp's end of the lines, and the task that ends when all that it wrote has been printed.
pub(super) fn over_stdio() -> (DuplexStream, JoinHandle<io::Result<()>>) {
    let (server_end, our_end) = io::duplex(BUFFER_BYTES);
    let (from_server, to_server) = io::split(our_end);
    let batches = Arc::<Mutex<Batches>>::default();
    tokio::spawn(read_client(to_server, batches.clone()));
    (server_end, tokio::spawn(read_server(from_server, batches)))
}

async fn read_client(mut to_server: impl AsyncWrite + Unpin, batches: Arc<Mutex<Batches>>) -> io::Result<()> {
    let mut lines = BufReader::new(io::stdin()).split(b'\n');
    while let Ok(Some(line)) = lines.next_segment().await {
        let line = String::from_utf8_lossy(&line);
        let line = shared::text::mend_surrogates(&line);
        if let Err(error) = serde_json::from_str::<IgnoredAny>(line.trim_start_matches('\u{feff}')) {
            if !line.trim().is_empty() {
                print(&refusal(PARSE_ERROR, &format!("Parse error: {error}")).to_string())?;
            }
            continue;
        }
        let messages = batches.lock().unwrap_or_else(PoisonError::into_inner).take_apart(&line);
        for message in messages.as_ref().map_or(vec![&*line], |messages| messages.iter().map(String::as_str).collect())
        {
            to_server.write_all(message.as_bytes()).await?;
            to_server.write_all(b"\n").await?;
        }
        print_complete(&batches)?;
    }
    to_server.shutdown().await
}

async fn read_server(from_server: impl AsyncRead + Unpin, batches: Arc<Mutex<Batches>>) -> io::Result<()> {
    let mut lines = BufReader::new(from_server).lines();
    while let Some(line) = lines.next_line().await? {
        if !batches.lock().unwrap_or_else(PoisonError::into_inner).collect(&line) {
            print(&line)?;
        }
        print_complete(&batches)?;
    }
    Ok(())
}

fn print_complete(batches: &Mutex<Batches>) -> io::Result<()> {
    let complete = batches.lock().unwrap_or_else(PoisonError::into_inner).take_complete();
    complete.iter().try_for_each(|replies| print(&replies.to_string()))
}

fn refusal(code: i32, message: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": null, "error": {"code": code, "message": message}})
}

fn print(line: &str) -> io::Result<()> {
    use std::io::Write;
    writeln!(std::io::stdout().lock(), "{line}")
}

/// The batches that have not been answered.
#[derive(Default)]
struct Batches(Vec<Batch>);

#[derive(Default)]
struct Batch {
    /// The ids of its requests that have no reply yet.
    awaited: Vec<Value>,
    replies: Vec<Value>,
}

impl Batches {
    /// The messages of a batch. None for any other line.
    fn take_apart(&mut self, line: &str) -> Option<Vec<String>> {
        if !line.trim_start().starts_with('[') {
            if !self.0.is_empty() {
                self.note_cancellation(&serde_json::from_str(line).ok()?);
            }
            return None;
        }
        let messages: Vec<Value> =
            serde_json::from_str(line).ok().filter(|messages: &Vec<Value>| !messages.is_empty())?;
        let is_valid = |message: &Value| {
            let id = message.get("id");
            message["jsonrpc"] == "2.0"
                && id.is_none_or(|id| id.is_i64() || id.is_string())
                && (id.is_some() || message["method"].is_string())
        };
        let (valid, invalid): (Vec<Value>, Vec<Value>) = messages.into_iter().partition(is_valid);
        let requests = valid.iter().filter(|message| message.get("method").is_some());
        let awaited = requests.filter_map(|request| request.get("id")).cloned().collect();
        self.0.push(Batch { awaited, replies: vec![refusal(INVALID_REQUEST, "Invalid request"); invalid.len()] });
        for message in &valid {
            self.note_cancellation(message);
        }
        Some(valid.iter().map(Value::to_string).collect())
    }

    /// A request that is cancelled gets no reply.
    fn note_cancellation(&mut self, message: &Value) {
        if message["method"] == "notifications/cancelled" {
            for batch in &mut self.0 {
                batch.awaited.retain(|id| *id != message["params"]["requestId"]);
            }
        }
    }

    /// Keeps a line of the server's, if it replies to a request in a batch.
    fn collect(&mut self, line: &str) -> bool {
        let reply = (!self.0.is_empty()).then(|| serde_json::from_str::<Value>(line).ok()).flatten();
        let Some(reply) = reply.filter(|reply| reply.get("method").is_none()) else { return false };
        let Some(batch) = self.0.iter_mut().find(|batch| batch.awaited.contains(&reply["id"])) else { return false };
        batch.awaited.retain(|id| *id != reply["id"]);
        batch.replies.push(reply);
        true
    }

    /// A batch of notifications alone gets no reply.
    fn take_complete(&mut self) -> Vec<Value> {
        let complete = self.0.extract_if(.., |batch| batch.awaited.is_empty());
        complete.filter(|batch| !batch.replies.is_empty()).map(|batch| batch.replies.into()).collect()
    }
}
