//! Keeps the plugin's code in memory for good.
//!
//! A host may unload it as soon as the last instance is gone, while a worker is still winding
//! down or a system dialog is still open. Their threads would then run code that is not there.

#![expect(unsafe_code, reason = "only the system's loader can do this")]

use std::sync::Once;

pub fn stay() {
    static PINNED: Once = Once::new();
    PINNED.call_once(|| pin((&raw const PINNED).cast()));
}

#[cfg(unix)]
fn pin(inside: *const std::ffi::c_void) {
    // SAFETY: `Dl_info` is plain data, and its name is read only if `dladdr` has filled it.
    unsafe {
        let mut library: libc::Dl_info = std::mem::zeroed();
        if libc::dladdr(inside, &mut library) != 0 {
            // The reference is never given back.
            libc::dlopen(library.dli_fname, libc::RTLD_LAZY | libc::RTLD_NOLOAD);
        }
    }
}

#[cfg(windows)]
fn pin(inside: *const std::ffi::c_void) {
    use windows_sys::Win32::System::LibraryLoader as loader;

    let flags =
        loader::GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | loader::GET_MODULE_HANDLE_EX_FLAG_PIN;
    let mut module = std::ptr::null_mut();
    // SAFETY: with the first flag, the name is any address inside the module.
    unsafe { loader::GetModuleHandleExW(flags, inside.cast(), &mut module) };
}
