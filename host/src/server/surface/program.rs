//! One running `agent-interact-window`.

use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use shared::protocol::Theme;
use shared::protocol::window::{FromWindow, ToWindow};

use super::drawing::Drawing;
use crate::base::caller_env::{CallerEnv, Session};
use crate::base::{platform, programs};
use crate::server::broker::WindowEvent;

/// It exits as its stdin closes. One that has hung is killed after this long.
const EXIT_TIMEOUT: Duration = Duration::from_millis(300);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProgramId(pub u64);

pub struct ProgramEvent {
    pub(super) program: ProgramId,
    /// None: its output has ended.
    pub(super) message: Option<FromWindow>,
}

/// Takes the events of all programs, on their own threads.
pub type Report = Arc<dyn Fn(ProgramEvent) + Send + Sync>;

pub struct Program {
    pub id: ProgramId,
    /// It has opened its display.
    pub started: bool,
    pub session: Session,
    drawing: Drawing,
    /// GTK has one for the whole process, which a window that names its own would change for the others.
    theme: Theme,
    child: Child,
    /// To a thread that writes them, so that a program that has hung cannot block the host.
    messages: mpsc::Sender<ToWindow>,
}

impl Program {
    /// `folder` is where it may keep its engine's files.
    pub fn start(
        id: ProgramId,
        caller_env: &CallerEnv,
        drawing: Drawing,
        folder: &Path,
        report: Report,
    ) -> Result<Self, String> {
        let session = caller_env.session.clone();
        if !session.has_display() {
            return Err("there is no display".to_owned());
        }
        let mut command = Command::new(programs::window()?);
        session.apply(&mut command);
        command.current_dir(folder).envs(drawing.variables().iter().copied());
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = spawned.map_err(|error| format!("the window program did not start: {error}"))?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).ok_or("the window program has no pipes")?;

        let (messages, queue) = mpsc::channel();
        std::thread::spawn(move || write_messages(&queue, input));
        std::thread::spawn(move || read_messages(id, output, &report));
        Ok(Self { id, started: false, session, drawing, theme: caller_env.theme, child, messages })
    }

    pub fn serves(&self, caller_env: &CallerEnv, drawing: Drawing) -> bool {
        self.session == caller_env.session && self.theme == caller_env.theme && self.drawing == drawing
    }

    pub fn send(&self, message: ToWindow) {
        // If the program has died, that is reported as its output ends.
        let _ = self.messages.send(message);
    }

    /// Ends it, and says what that means for the windows that it had.
    pub fn end(mut self) -> WindowEvent {
        drop(self.messages);
        match platform::wait_or_kill(&mut self.child, EXIT_TIMEOUT) {
            // Typically the system's webview library is missing, and no retry will bring it.
            Ok(status) if !self.started && status.code().is_some() => {
                WindowEvent::Impossible(format!("the window program cannot run here ({status}); see host.log"))
            }
            Ok(status) => WindowEvent::Failed(format!("the window program died ({status})")),
            Err(error) => WindowEvent::Failed(format!("the window program was lost: {error}")),
        }
    }
}

fn write_messages(queue: &mpsc::Receiver<ToWindow>, mut input: ChildStdin) -> io::Result<()> {
    for message in queue {
        input.write_all(format!("{}\n", serde_json::to_string(&message)?).as_bytes())?;
    }
    Ok(())
}

fn read_messages(program: ProgramId, output: ChildStdout, report: &Report) {
    for line in BufReader::new(output).split(b'\n').map_while(Result::ok) {
        // Libraries print lines of their own, which are passed over.
        if let Ok(message) = serde_json::from_slice(&line) {
            report(ProgramEvent { program, message: Some(message) });
        }
    }
    report(ProgramEvent { program, message: None });
}
