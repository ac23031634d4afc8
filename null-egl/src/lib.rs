//! An EGL driver for libglvnd with one display, which starts and can do nothing else.
//!
//! `host/src/window/platform/null_driver.rs` says who loads it, and why. The interface is that of `libeglabi.h`.

#![expect(unsafe_code, reason = "all of it is called from C")]

use std::ffi::{CStr, c_char, c_void};

type Boolean = u32;

const DEFAULT_PLATFORM: u32 = 0x3038;
const VERSION: i32 = 0x3054;
const BAD_ACCESS: i32 = 0x3002;

/// Its address is the display's handle.
static DISPLAY: u8 = 0;

/// The start of `__EGLapiImports`. The rest is optional, and libglvnd has zeroed it.
#[repr(C)]
pub struct Imports {
    display: extern "C" fn(u32, *mut c_void, *const isize) -> *const u8,
    supports_api: extern "C" fn(u32) -> Boolean,
    vendor_string: *const c_void,
    function: unsafe extern "C" fn(*const c_char) -> *const c_void,
    dispatcher: *const c_void,
    set_dispatch_index: *const c_void,
}

#[unsafe(no_mangle)]
pub extern "C" fn __egl_Main(
    abi: u32,
    _: *const c_void,
    _: *const c_void,
    imports: &mut std::mem::MaybeUninit<Imports>,
) -> Boolean {
    let is_known = abi >> 16 == 0;
    if is_known {
        let refuse = refuse as *const c_void;
        imports.write(Imports {
            display,
            supports_api,
            vendor_string: refuse,
            function,
            dispatcher: refuse,
            set_dispatch_index: refuse,
        });
    }
    is_known.into()
}

extern "C" fn display(platform: u32, _: *mut c_void, _: *const isize) -> *const u8 {
    if platform == DEFAULT_PLATFORM { &DISPLAY } else { std::ptr::null() }
}

/// libglvnd drops a driver that supports none.
extern "C" fn supports_api(_: u32) -> Boolean {
    1
}

/// # Safety
///
/// `name` is a C string.
unsafe extern "C" fn function(name: *const c_char) -> *const c_void {
    // SAFETY: as above.
    match unsafe { CStr::from_ptr(name) }.to_bytes() {
        b"eglInitialize" => initialize as *const c_void,
        b"eglQueryString" => query_string as *const c_void,
        b"eglGetError" => error as *const c_void,
        _ => refuse as *const c_void,
    }
}

extern "C" fn initialize(_: *const u8, major: Option<&mut i32>, minor: Option<&mut i32>) -> Boolean {
    major.into_iter().for_each(|major| *major = 1);
    minor.into_iter().for_each(|minor| *minor = 4);
    1
}

extern "C" fn query_string(_: *const u8, name: i32) -> *const c_char {
    if name == VERSION { c"1.4" } else { c"" }.as_ptr()
}

extern "C" fn error() -> i32 {
    BAD_ACCESS
}

/// Stands for every other function: each fails with false or null, and in C the caller clears the arguments away.
extern "C" fn refuse() -> usize {
    0
}
