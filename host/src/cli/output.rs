//! How results and errors are printed. Each method returns the exit code, which is a failure if stdout is closed.

use std::io::{IsTerminal, Write};
use std::process::ExitCode;

use serde::Serialize;
use serde_json::{Value, json};

use crate::base::error::Error;
use crate::base::log::note;

#[derive(Clone, Copy, Default)]
pub struct Output {
    /// Print `{"result":…,"error":null}` in place of the bare result.
    pub envelope: bool,
    /// Stdout is read as the answer itself, so an error goes to stderr.
    pub is_plain: bool,
}

impl Output {
    pub fn json(self, result: &impl Serialize) -> ExitCode {
        let value = if self.envelope { json!({"result": result, "error": null}) } else { json!(result) };
        print(&format!("{value}\n"))
    }

    /// For what a person runs: on a terminal, the JSON is spread over lines.
    pub fn pretty_json(self, result: &impl Serialize) -> ExitCode {
        if std::io::stdout().is_terminal() && !self.envelope {
            print(&format!("{:#}\n", json!(result)))
        } else {
            self.json(result)
        }
    }

    pub fn text(self, text: &str) -> ExitCode {
        if self.envelope { self.json(&text) } else { print(text) }
    }

    pub fn error(self, error: &Error) -> ExitCode {
        if self.is_plain && !self.envelope {
            note(error);
            return ExitCode::FAILURE;
        }
        let mut body = json!(error.refusal);
        if self.envelope {
            body["result"] = Value::Null;
        }
        print(&format!("{body}\n"));
        ExitCode::FAILURE
    }
}

/// Unlike `print!`, this does not panic when the reader has gone.
fn print(text: &str) -> ExitCode {
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(_) => ExitCode::FAILURE,
    }
}
