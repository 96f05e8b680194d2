//! Keeps jobs out of ONNX Runtime once the process begins to exit, since exiting destroys the runtime's statics.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread;
use std::time::{Duration, Instant};

use crate::{Error, Result};

/// A visit may never end: its thread may be the one that is exiting, or have been lost in a fork.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

static IS_EXITING: AtomicBool = AtomicBool::new(false);
static VISITS: AtomicUsize = AtomicUsize::new(0);

/// A thread's stay in ONNX Runtime, which an exit waits for.
pub struct Visit(());

impl Visit {
    pub fn begin() -> Result<Self> {
        VISITS.fetch_add(1, SeqCst);
        let visit = Self(());
        if IS_EXITING.load(SeqCst) { Err(Error::Runtime("the program is exiting".into())) } else { Ok(visit) }
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        VISITS.fetch_sub(1, SeqCst);
    }
}

/// Call it after ONNX Runtime may have made statics: what is registered last runs first.
pub fn guard_statics() {
    extern "C" fn end_visits() {
        let (was_exiting, start) = (IS_EXITING.swap(true, SeqCst), Instant::now());
        while !was_exiting && VISITS.load(SeqCst) > 0 && start.elapsed() < LONGEST_WAIT {
            thread::sleep(Duration::from_millis(1));
        }
    }
    // SAFETY: the handler stays mapped for the life of the process.
    unsafe { libc::atexit(end_visits) };
}
