//! Windows. Files are private because the user's own AppData folder is.

use std::ffi::OsStr;
use std::fs::OpenOptions;
use std::io;
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use windows_sys::Win32::Foundation::{CloseHandle, GetHandleInformation, HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Console::{
    CTRL_C_EVENT, GenerateConsoleCtrlEvent, GetStdHandle, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE,
};

const CREATE_BREAKAWAY_FROM_JOB: u32 = 0x0100_0000;
const CREATE_NEW_PROCESS_GROUP: u32 = 0x0000_0200;
const CREATE_NO_WINDOW: u32 = 0x0800_0000;
const DETACHED_PROCESS: u32 = 0x0000_0008;
const STREAMS: [u32; 3] = [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE];
/// Handles are multiples of 4, from the lowest that is free. No shell has had more open than this.
const LAST_HANDLE: usize = 0x4000;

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

/// Makes `command` outlive us: it leaves our console and folder, and inherits none of our caller's pipes.
#[expect(unsafe_code, reason = "std cannot stop a handle from being inherited")]
pub fn detach(command: &mut Command) {
    for stream in STREAMS {
        // SAFETY: neither call takes a pointer of ours, and an invalid handle only makes the second fail.
        unsafe { SetHandleInformation(GetStdHandle(stream), HANDLE_FLAG_INHERIT, 0) };
    }
    command.current_dir(std::env::temp_dir()).creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW);
}

/// Starts a program of ours that is to outlive us. An agent ends its commands by their job, so it leaves that if it
/// may. It has no console, not even a hidden one, whose process would hold our caller's pipes open.
pub fn spawn_apart(command: &mut Command) -> io::Result<Child> {
    detach(command);
    let flags = CREATE_NEW_PROCESS_GROUP | DETACHED_PROCESS;
    match command.creation_flags(flags | CREATE_BREAKAWAY_FROM_JOB).spawn() {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => command.creation_flags(flags).spawn(),
        spawned => spawned,
    }
}

/// For a program that `spawn_apart` has started, before it has threads. It has every handle that its ancestors let be
/// inherited, such as the pipe that an agent reads to its end, and std cannot start it without them.
#[expect(unsafe_code, reason = "std does not list a process's handles")]
pub fn close_inherited_handles() {
    // SAFETY: it takes a number.
    let streams = STREAMS.map(|stream| unsafe { GetStdHandle(stream) });
    for handle in (4..=LAST_HANDLE).step_by(4).map(std::ptr::without_provenance_mut).filter(|it| !streams.contains(it))
    {
        let mut flags = 0;
        // SAFETY: a number that is no handle only makes the first call fail. Nothing of ours is inheritable yet.
        unsafe {
            if GetHandleInformation(handle, &mut flags) != 0 && flags & HANDLE_FLAG_INHERIT != 0 {
                CloseHandle(handle);
            }
        }
    }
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
