//! Keeps Mesa and LLVM out of the processes that never draw with a GPU.
//!
//! WebKitGTK 2.50 starts EGL in the window program, and in each web process before that reads its settings. A web process
//! aborts if it cannot. So both get the driver in `null-egl/`, through libglvnd's list of drivers.
//! `WEBKIT_WEB_RENDER_DEVICE_FILE` would spare the window program too, but with it WebKit never reads the desktop's
//! theme.

#![expect(unsafe_code, reason = "libglvnd takes its list only from the environment")]

use std::ffi::{CStr, c_void};
use std::fs::File;
use std::io::Write;
use std::os::fd::IntoRawFd;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, Ordering};

use nix::sys::memfd::{MFdFlags, memfd_create};

const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/null-egl.so"));
const VARIABLE: &str = "__EGL_VENDOR_LIBRARY_FILENAMES";
/// Later versions are reported to crash when they find no way to share a GPU's buffers.
const LAST_WEBKIT: u32 = 50;

/// The first letter of the variable in the environment. With another letter, it means nothing to anyone. To set or
/// remove a variable would move the others from under any thread that reads them.
static FIRST_LETTER: OnceLock<&AtomicU8> = OnceLock::new();

/// Gives this process the driver. It must come before any other thread. Where it fails, the system's own are used.
pub fn forgo_gpu() {
    // SAFETY: it only returns a constant.
    let suits = unsafe { webkit2gtk::ffi::webkit_get_minor_version() } <= LAST_WEBKIT;
    let Some(list) = (suits && std::env::var_os(VARIABLE).is_none()).then(list).flatten() else { return };
    let entry: &[AtomicU8] = format!("{VARIABLE}={list}\0").bytes().map(AtomicU8::new).collect::<Vec<_>>().leak();
    // SAFETY: no other thread has started, and the entry is a C string that is never freed.
    unsafe { libc::putenv(entry.as_ptr().cast_mut().cast()) };
    let works = has_display();
    entry[0].store(b'X', Ordering::SeqCst);
    if works {
        FIRST_LETTER.get_or_init(|| &entry[0]);
    }
}

/// Runs `open`. If `is_wanted`, a web process that this starts gets the driver, and so has no WebGL.
pub fn with_null_driver<T>(is_wanted: bool, open: impl FnOnce() -> T) -> T {
    let letter = FIRST_LETTER.get().filter(|_| is_wanted);
    letter.inspect(|letter| letter.store(b'_', Ordering::SeqCst));
    let opened = open();
    letter.inspect(|letter| letter.store(b'X', Ordering::SeqCst));
    opened
}

/// The path of a list that names only the driver.
fn list() -> Option<String> {
    let about =
        serde_json::json!({"file_format_version": "1.0.0", "ICD": {"library_path": in_memory(c"null-egl", LIBRARY)?}});
    in_memory(c"null-egl.json", about.to_string().as_bytes())
}

/// The path of a file that lasts as long as this process, and that its children can open.
fn in_memory(name: &CStr, bytes: &[u8]) -> Option<String> {
    let mut file = File::from(memfd_create(name, MFdFlags::MFD_CLOEXEC).ok()?);
    file.write_all(bytes).ok()?;
    Some(format!("/proc/{}/fd/{}", std::process::id(), file.into_raw_fd()))
}

/// Has libglvnd read its list, which it does only once, and says whether that gave it a display.
fn has_display() -> bool {
    type GetDisplay = unsafe extern "C" fn(*mut c_void) -> *mut c_void;
    // SAFETY: the function has that signature, and null means the default display.
    unsafe {
        let egl = libc::dlopen(c"libEGL.so.1".as_ptr(), libc::RTLD_LAZY);
        let found = if egl.is_null() { egl } else { libc::dlsym(egl, c"eglGetDisplay".as_ptr()) };
        std::mem::transmute::<*mut c_void, Option<GetDisplay>>(found)
            .is_some_and(|get| !get(std::ptr::null_mut()).is_null())
    }
}
