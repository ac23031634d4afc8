//! One running `agent-interact-window`.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use shared::protocol::Theme;
use shared::protocol::window::Order;

use super::News;
use super::drawing::Drawing;
use crate::broker::WindowNews;
use crate::desk::{Desk, Session};
use crate::hub::Job;
use crate::platform;

/// It exits as its stdin closes. One that has hung is killed after this long.
const PARTING: Duration = Duration::from_millis(300);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProgramId(pub u64);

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
    orders: mpsc::Sender<Order>,
}

/// The window program, which is installed beside this one.
pub fn path() -> Result<PathBuf, String> {
    let own =
        platform::own_program().and_then(|own| own.canonicalize().or(Ok(own))).map_err(|error| error.to_string())?;
    let path = own.with_file_name(format!("agent-interact-window{}", std::env::consts::EXE_SUFFIX));
    if path.is_file() { Ok(path) } else { Err(format!("{} is not installed", path.display())) }
}

impl Program {
    pub fn start(
        id: ProgramId,
        desk: &Desk,
        drawing: Drawing,
        folder: &Path,
        jobs: mpsc::Sender<Job>,
    ) -> Result<Self, String> {
        let session = &desk.session;
        if !session.has_display() {
            return Err("there is no display".to_owned());
        }
        let mut command = Command::new(path()?);
        session.apply(&mut command);
        command.current_dir(folder);
        command.args(drawing.argument()).envs(drawing.variables());
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = spawned.map_err(|error| format!("the window program did not start: {error}"))?;
        let (mut input, output) =
            child.stdin.take().zip(child.stdout.take()).ok_or("the window program has no pipes")?;

        let (orders, queue) = mpsc::channel::<Order>();
        std::thread::spawn(move || {
            queue
                .iter()
                .try_for_each(|order| input.write_all(format!("{}\n", serde_json::to_string(&order)?).as_bytes()))
        });
        std::thread::spawn(move || {
            // Libraries print lines of their own, which are passed over.
            let lines = BufReader::new(output).split(b'\n').map_while(Result::ok);
            let reports = lines.filter_map(|line| serde_json::from_slice(&line).ok());
            reports.map(Some).chain([None]).try_for_each(|report| jobs.send(Job::Presenter(News(id, report))).ok())
        });
        Ok(Self { id, started: false, session: session.clone(), drawing, theme: desk.theme, child, orders })
    }

    pub fn serves(&self, desk: &Desk, drawing: Drawing) -> bool {
        (&self.session, self.theme, self.drawing) == (&desk.session, desk.theme, drawing)
    }

    pub fn order(&self, order: Order) {
        // If the program has died, that is reported as its output ends.
        let _ = self.orders.send(order);
    }

    /// Ends it, and says what that means for the windows that it had.
    pub fn end(mut self) -> WindowNews {
        drop(self.orders);
        match platform::wait_or_kill(&mut self.child, PARTING) {
            // Typically the system's webview library is missing, and no retry will bring it.
            Ok(status) if !self.started && status.code().is_some() => {
                WindowNews::Impossible(format!("the window program cannot run here ({status}); see host.log"))
            }
            Ok(status) => WindowNews::Failed(format!("the window program died ({status})")),
            Err(error) => WindowNews::Failed(format!("the window program was lost: {error}")),
        }
    }
}
