//! Windows. Files are private because the user's own AppData folder is.

use std::ffi::OsStr;
use std::fs::OpenOptions;
use std::io;
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::ptr::null_mut;

use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Console::{
    CTRL_C_EVENT, GenerateConsoleCtrlEvent, GetStdHandle, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE,
};
use windows_sys::Win32::System::JobObjects::{
    JOB_OBJECT_LIMIT_BREAKAWAY_OK, JOBOBJECT_BASIC_LIMIT_INFORMATION, JobObjectBasicLimitInformation,
    QueryInformationJobObject,
};

const CREATE_BREAKAWAY_FROM_JOB: u32 = 0x0100_0000;
const CREATE_NEW_PROCESS_GROUP: u32 = 0x0000_0200;
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

/// The console, which an agent that captures our output does not read.
pub const TERMINAL: &str = "CONOUT$";

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    std::fs::create_dir_all(path)
}

pub fn private_file() -> OpenOptions {
    OpenOptions::new()
}

/// A folder cannot be flushed here. NTFS journals the rename itself.
pub fn sync_folder(_path: &Path) -> io::Result<()> {
    Ok(())
}

/// Makes `command` outlive us: it leaves our console, folder and job, and inherits none of our caller's pipes.
#[expect(unsafe_code, reason = "std cannot stop a handle from being inherited")]
pub fn detach(command: &mut Command) {
    for stream in [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE] {
        // SAFETY: neither call takes a pointer of ours, and an invalid handle only makes the second fail.
        unsafe { SetHandleInformation(GetStdHandle(stream), HANDLE_FLAG_INHERIT, 0) };
    }
    let breakaway = if may_leave_job() { CREATE_BREAKAWAY_FROM_JOB } else { 0 };
    command.current_dir(std::env::temp_dir()).creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW | breakaway);
}

/// An agent ends its commands by their job. Asking to leave one that does not allow it would start nothing.
#[expect(unsafe_code, reason = "std does not tell of jobs")]
fn may_leave_job() -> bool {
    let mut limits = JOBOBJECT_BASIC_LIMIT_INFORMATION::default();
    let (place, size) = (std::ptr::from_mut(&mut limits).cast(), size_of::<JOBOBJECT_BASIC_LIMIT_INFORMATION>() as u32);
    // SAFETY: no handle means our own job, and `place` is valid for `size` bytes.
    let is_in_job =
        unsafe { QueryInformationJobObject(null_mut(), JobObjectBasicLimitInformation, place, size, null_mut()) };
    is_in_job != 0 && limits.LimitFlags & JOB_OBJECT_LIMIT_BREAKAWAY_OK != 0
}

/// Ctrl+C reaches every process of a console.
pub fn is_in_foreground() -> bool {
    true
}

pub fn exit_as_interrupted() {
    std::process::exit(windows_sys::Win32::Foundation::STATUS_CONTROL_C_EXIT)
}

/// Does what Ctrl+C does while the console is not raw, so that a script around us stops too.
#[expect(unsafe_code, reason = "std cannot signal a console")]
pub fn interrupt_job() {
    // SAFETY: it takes two numbers.
    unsafe { GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0) };
}

/// Windows has no job control.
pub fn suspend_job() {}

/// A process that is ended from outside runs nothing more.
pub fn before_signals_end_us(_clean_up: fn()) {}

/// The name of the file that `path` opens, if it is another. Windows drops dots and blanks at the end, takes what
/// follows a colon for a stream of the same file, and has a short name such as `RULES~1.TOM` too.
pub fn true_name(path: &Path) -> Option<PathBuf> {
    let given = path.file_name()?.to_str()?;
    let plain = given.split(':').next()?.trim_end_matches(['.', ' ']);
    if plain != given && !plain.is_empty() {
        return Some(plain.into());
    }
    let real = given.contains('~').then(|| path.canonicalize())?.ok()?;
    real.file_name().filter(|long| !long.eq_ignore_ascii_case(given)).map(PathBuf::from)
}

/// A command for what the user has called `name`. std looks only for an `.exe`, and `npm` is `npm.cmd`.
pub fn command(name: &OsStr) -> Command {
    Command::new(which::which(name).unwrap_or_else(|_| name.into()))
}

/// Runs a line that the user wrote.
pub fn shell(line: &str) -> Command {
    let mut command = Command::new("cmd.exe");
    command.args(["/D", "/S", "/C"]).raw_arg(format!("\"{line}\""));
    command
}

/// Windows does so by itself.
pub fn return_large_buffers() {}

/// A pipe does not tell its writer until it is written to.
pub fn is_stdout_abandoned() -> bool {
    false
}

/// PowerShell has no `<`: it pipes a file through a command, which its agent judges.
pub fn stdin_file() -> Option<PathBuf> {
    None
}
