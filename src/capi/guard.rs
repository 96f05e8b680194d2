//! What stands between the host and Billet in every call.

use std::any::Any;
use std::ffi::c_int;
use std::panic::{self, AssertUnwindSafe};
use std::ptr;
use std::sync::Once;

use super::error::{BILLET_ERROR_INTERNAL, billet_error};
use super::owned::Owned;
use crate::Result;

/// Runs the body of an exported function, and turns its failure or its panic into an error for the host.
pub fn guard(body: impl FnOnce() -> Result<()>) -> *mut billet_error {
    // The shared library has its own copy of the standard library, so this hook sees only Billet's panics.
    static SILENCE: Once = Once::new();
    SILENCE.call_once(|| panic::set_hook(Box::new(|panic| log::error!("{panic}"))));
    let _hosts = FloatSettings::set_aside();
    match panic::catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => ptr::null_mut(),
        Ok(Err(error)) => Owned::new(|arena| billet_error::of(&error, arena)).into_raw(),
        Err(panic) => {
            let message = format!("a fault in Billet, which is worth reporting: {}", cause(&*panic));
            Owned::new(|arena| billet_error { code: BILLET_ERROR_INTERNAL, message: arena.text(&message) }).into_raw()
        }
    }
}

fn cause(panic: &dyn Any) -> &str {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    formatted.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("its cause is unknown")
}

/// The host's `fenv_t`, which is smaller than this on every platform. A host may trap on a division by zero, as
/// OpenCascade's `OSD::SetSignal` does, or round another way, and Rust code allows for neither.
#[repr(C)]
struct FloatSettings([u64; 8]);

/// cbindgen:ignore
#[allow(unused_doc_comments)]
unsafe extern "C" {
    fn feholdexcept(saved: *mut FloatSettings) -> c_int;
    fn fesetenv(saved: *const FloatSettings) -> c_int;
    safe fn fesetround(direction: c_int) -> c_int;
}

impl FloatSettings {
    fn set_aside() -> Self {
        const TO_NEAREST: c_int = 0;
        let mut saved = Self([0; 8]);
        // SAFETY: there is room for a `fenv_t`.
        unsafe { feholdexcept(&mut saved) };
        fesetround(TO_NEAREST);
        saved
    }
}

impl Drop for FloatSettings {
    fn drop(&mut self) {
        // SAFETY: `feholdexcept` filled it.
        unsafe { fesetenv(self) };
    }
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;
    use std::process::Command;

    use super::*;

    /// The hook belongs to the process, so the panics happen in another one.
    #[test]
    fn a_panic_on_any_thread_becomes_an_error_and_prints_nothing() {
        const CHILD: &str = "BILLET_TEST_PANIC";
        if std::env::var_os(CHILD).is_some() {
            let in_worker =
                || std::thread::spawn(|| panic!("step {} broke", 7)).join().unwrap_or_else(|p| panic::resume_unwind(p));
            for error in [guard(|| panic!("step 7 broke")), guard(in_worker)] {
                let billet_error { code, message } = unsafe { error.read() };
                assert_eq!(code, BILLET_ERROR_INTERNAL);
                assert!(unsafe { CStr::from_ptr(message) }.to_str().unwrap().ends_with("step 7 broke"));
            }
            return;
        }
        let mut child = Command::new(std::env::current_exe().unwrap());
        let run = child.args(["--nocapture", std::thread::current().name().unwrap()]).env(CHILD, "1").output().unwrap();
        assert!(String::from_utf8_lossy(&run.stdout).contains("1 passed"), "{run:?}");
        assert_eq!(String::from_utf8_lossy(&run.stderr), "");
    }
}
