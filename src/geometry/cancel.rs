//! Stopping long geometry at once, although some of its stages are library calls that cannot be interrupted.

use std::cell::RefCell;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{panic, thread};

use manifold_rust::cancel::CancelToken;

use crate::{Control, Error, Result};

const POLL: Duration = Duration::from_millis(5);

thread_local! {
    static TOKEN: RefCell<Option<CancelToken>> = const { RefCell::new(None) };
}

/// What tells this thread's geometry to stop, if it is running under [`cancellable`].
pub(super) fn token() -> Option<CancelToken> {
    TOKEN.with_borrow(Clone::clone)
}

/// Runs a job on a thread of its own, and asks `control` every few milliseconds whether to go on. If not, this returns
/// at once, and each geometry call in the job fails at its next check.
///
/// ```no_run
/// # let (part, control) = (billet::Part::default(), billet::Control::default());
/// let mesh = billet::geometry::cancellable(&control, move || billet::geometry::mesh(&part));
/// ```
pub fn cancellable<T: Send + 'static>(
    control: &Control,
    job: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let (token, (sender, receiver)) = (CancelToken::new(), mpsc::channel());
    let watched = token.clone();
    let worker = thread::Builder::new().name("billet-geometry".into()).spawn(move || {
        TOKEN.set(Some(watched));
        // Dropping the sender, even in a panic, ends the wait.
        let _running: mpsc::Sender<()> = sender;
        job()
    });
    let worker = worker.map_err(|cause| Error::Runtime(format!("cannot start a thread: {cause}")))?;
    while receiver.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
        control.reached(0.0).inspect_err(|_| token.cancel())?;
    }
    worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
}
