//! Passes Billet's log to the host.

use std::cell::Cell;
use std::ffi::{c_char, c_void};
use std::sync::{PoisonError, RwLock};

use log::LevelFilter;
use once_cell::sync::OnceCell;

use super::error::billet_error;
use super::guard::guard;
use super::input::choice;
use super::owned::Arena;
use crate::Error;

/// A BILLET_LOG_ value.
pub type billet_log_level = u32;
pub const BILLET_LOG_ERROR: billet_log_level = 1;
pub const BILLET_LOG_WARNING: billet_log_level = 2;
pub const BILLET_LOG_INFO: billet_log_level = 3;
pub const BILLET_LOG_DEBUG: billet_log_level = 4;
pub const BILLET_LOG_TRACE: billet_log_level = 5;

/// Hears one message, which lasts until it returns. It may be called from several threads at once.
pub type billet_log_callback =
    Option<unsafe extern "C" fn(context: *mut c_void, level: billet_log_level, message: *const c_char)>;

struct Listener {
    callback: billet_log_callback,
    context: *mut c_void,
}

// SAFETY: the host accepts calls from any thread, and the context is only handed back to it.
unsafe impl Send for Listener {}
unsafe impl Sync for Listener {}

struct HostLog(RwLock<Listener>);

static LOG: HostLog = HostLog(RwLock::new(Listener { callback: None, context: std::ptr::null_mut() }));

thread_local! {
    /// While it is set, this thread holds the lock and would hang if it asked for it again.
    static IN_CALLBACK: Cell<bool> = const { Cell::new(false) };
}

impl log::Log for HostLog {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        if IN_CALLBACK.replace(true) {
            return;
        }
        let listener = self.0.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(callback) = listener.callback {
            let mut arena = Arena::default();
            let message = arena.text(&record.args().to_string());
            unsafe { callback(listener.context, record.level() as billet_log_level, message) };
        }
        IN_CALLBACK.set(false);
    }

    fn flush(&self) {}
}

/// Sends the whole process's messages of `level` and below to `callback`, or with null to nobody, as at first.
/// Once this returns, the earlier callback is not running and will not be called again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn billet_set_log(
    callback: billet_log_callback,
    context: *mut c_void,
    level: billet_log_level,
) -> *mut billet_error {
    const LEVELS: [(billet_log_level, LevelFilter); 5] = [
        (BILLET_LOG_ERROR, LevelFilter::Error),
        (BILLET_LOG_WARNING, LevelFilter::Warn),
        (BILLET_LOG_INFO, LevelFilter::Info),
        (BILLET_LOG_DEBUG, LevelFilter::Debug),
        (BILLET_LOG_TRACE, LevelFilter::Trace),
    ];
    static INSTALLED: OnceCell<()> = OnceCell::new();
    guard(|| {
        let filter = if callback.is_some() { choice(level, "level", LEVELS)? } else { LevelFilter::Off };
        if IN_CALLBACK.get() {
            return Err(Error::Argument("the log callback cannot be changed from inside itself".into()));
        }
        INSTALLED.get_or_try_init(|| log::set_logger(&LOG)).map_err(|error| Error::Argument(error.to_string()))?;
        let mut listener = LOG.0.write().unwrap_or_else(PoisonError::into_inner);
        *listener = Listener { callback, context };
        log::set_max_level(filter);
        Ok(())
    })
}
