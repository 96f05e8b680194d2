//! Stopping long geometry at once, although some of its stages are library calls that cannot be interrupted.

use std::cell::RefCell;

use manifold_rust::cancel::CancelToken;

use crate::threads::Detached;
use crate::{Control, Result};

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
    let token = CancelToken::new();
    let watched = token.clone();
    let worker = Detached::start(move || {
        TOKEN.set(Some(watched));
        job()
    })?;
    while !worker.ends_soon() {
        control.reached(0.0).inspect_err(|_| token.cancel())?;
    }
    worker.finish()
}
