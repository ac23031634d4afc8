//! The window programs that are running: one for each session that commands come from, theme and way of drawing.

use std::path::PathBuf;

use super::drawing::Drawing;
use super::program::{Program, ProgramId, Report};
use crate::base::caller_env::CallerEnv;
use crate::server::broker::WindowEvent;

pub(super) struct Programs {
    /// Where one may keep its engine's files.
    folder: PathBuf,
    report: Report,
    running: Vec<Program>,
    last_id: u64,
}

impl Programs {
    pub fn new(folder: PathBuf, report: Report) -> Self {
        Self { folder, report, running: Vec::new(), last_id: 0 }
    }

    pub fn get(&mut self, id: ProgramId) -> Option<&mut Program> {
        self.running.iter_mut().find(|program| program.id == id)
    }

    /// The program for a caller, which is started if need be. `busy` are those that have a window.
    pub fn serving(
        &mut self,
        caller_env: &CallerEnv,
        drawing: Drawing,
        busy: &[ProgramId],
    ) -> Result<&Program, String> {
        if let Some(index) = self.running.iter().position(|program| program.serves(caller_env, drawing)) {
            return Ok(&self.running[index]);
        }
        // Each login is another session, so a host that stays would gather programs without end.
        for idle in self.running.extract_if(.., |program| !busy.contains(&program.id)) {
            std::thread::spawn(move || idle.end());
        }
        self.last_id += 1;
        let program = Program::start(ProgramId(self.last_id), caller_env, drawing, &self.folder, self.report.clone())?;
        Ok(self.running.push_mut(program))
    }

    /// Says what that means for the windows that it had.
    pub fn end(&mut self, id: ProgramId) -> Option<WindowEvent> {
        self.running.extract_if(.., |program| program.id == id).next().map(Program::end)
    }

    pub fn end_all(self) {
        for program in self.running {
            program.end();
        }
    }
}
