//! The command's process tree on Windows, held in a job object so that Stop reaches all that the command has started.
//!
//! The command shares our console, so Ctrl+C reaches it by itself. The job is not set to kill on close, so what the
//! command leaves running outlives `run`.

use std::any::Any;
use std::io;
use std::process::{Child, Command, ExitCode};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use process_wrap::std::{CommandWrap, JobObject, JobObjectChild, JobObjectHandle};

use super::job::EXIT_RUN_FAILED;

/// The exit status of each process that Stop ends.
const STOPPED_STATUS: u32 = 1;

#[derive(Clone)]
pub(super) struct Group {
    job: JobObjectHandle,
    was_stopped: Arc<AtomicBool>,
}

impl Group {
    pub fn spawn(command: Command) -> io::Result<(Self, Child)> {
        let wrapped = CommandWrap::from(command).wrap(JobObject).spawn()?;
        let unexpected = || io::Error::other("process-wrap gave a child of an unexpected type");

        let wrapper: &dyn Any = &*wrapped;
        let job = wrapper.downcast_ref::<JobObjectChild>().ok_or_else(unexpected)?.job_handle().clone();
        // The wrapper would wait for every process in the job. The plain child waits for the command alone.
        let unwrapped: Box<dyn Any> = wrapped.into_inner();
        let child = unwrapped.downcast::<Child>().map_err(|_| unexpected())?;
        Ok((Self { job, was_stopped: Arc::default() }, *child))
    }

    /// Ends the whole tree at once. Windows has no signal that asks a console program to end.
    pub fn stop(&self) {
        self.was_stopped.store(true, Ordering::Relaxed);
        let _ = self.job.terminate(STOPPED_STATUS);
    }

    pub fn was_stopped(&self) -> bool {
        self.was_stopped.load(Ordering::Relaxed)
    }

    pub fn wait(&self, mut child: Child) -> i32 {
        child.wait().ok().and_then(|status| status.code()).unwrap_or(EXIT_RUN_FAILED.into())
    }

    /// A status here has 32 bits, which an `ExitCode` cannot hold.
    pub fn exit_like(&self, status: i32) -> ExitCode {
        std::process::exit(status)
    }
}
