//! Work on other threads.

use std::panic::resume_unwind;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::thread::{Builder, JoinHandle, Scope, ScopedJoinHandle};
use std::time::Duration;

use once_cell::sync::OnceCell;

use crate::{Control, Error, Result};

/// How often a waiting job asks whether to go on.
const POLL: Duration = Duration::from_millis(5);

fn builder() -> Builder {
    Builder::new().name("billet".into())
}

fn unstarted(cause: std::io::Error) -> Error {
    Error::Runtime(format!("cannot start a thread: {cause}"))
}

/// A job that runs beside the caller's own, and borrows from it.
pub struct Beside<'scope, T>(ScopedJoinHandle<'scope, Result<T>>);

impl<'scope, T: Send + 'scope> Beside<'scope, T> {
    pub fn start(scope: &'scope Scope<'scope, '_>, job: impl FnOnce() -> Result<T> + Send + 'scope) -> Result<Self> {
        builder().spawn_scoped(scope, job).map(Self).map_err(unstarted)
    }

    pub fn finish(self) -> Result<T> {
        self.0.join().unwrap_or_else(|cause| resume_unwind(cause))
    }
}

/// A job that its caller can walk away from.
pub struct Detached<T> {
    worker: JoinHandle<Result<T>>,
    running: mpsc::Receiver<()>,
}

impl<T: Send + 'static> Detached<T> {
    pub fn start(job: impl FnOnce() -> Result<T> + Send + 'static) -> Result<Self> {
        let (sender, running) = mpsc::channel();
        let worker = builder().spawn(move || {
            // Dropping the sender, even in a panic, ends the wait.
            let _running: mpsc::Sender<()> = sender;
            job()
        });
        Ok(Self { worker: worker.map_err(unstarted)?, running })
    }

    /// Waits a few milliseconds for the job to end, and tells whether it has.
    pub fn ends_soon(&self) -> bool {
        self.running.recv_timeout(POLL) != Err(RecvTimeoutError::Timeout)
    }

    pub fn finish(self) -> Result<T> {
        self.worker.join().unwrap_or_else(|cause| resume_unwind(cause))
    }
}

/// Something slow to load, which is loaded on first use. A job that is cancelled meanwhile returns at once, and the
/// next one takes up the load where it has got to.
pub struct Loaded<T> {
    value: OnceCell<T>,
    loading: Mutex<Option<Detached<T>>>,
}

impl<T> Default for Loaded<T> {
    fn default() -> Self {
        Self { value: OnceCell::new(), loading: Mutex::new(None) }
    }
}

impl<T: Send + 'static> Loaded<T> {
    /// `loader` is called only if no load has begun. One that failed is tried again by the next call.
    pub fn get<F>(&self, control: Control, loader: impl Fn() -> F) -> Result<&T>
    where
        F: FnOnce() -> Result<T> + Send + 'static,
    {
        loop {
            let mut loading = self.loading.lock().unwrap_or_else(PoisonError::into_inner);
            if let Some(value) = self.value.get() {
                return Ok(value);
            }
            let load = loading.take().map_or_else(|| Detached::start(loader()), Ok)?;
            if load.ends_soon() {
                return self.value.get_or_try_init(|| load.finish());
            }
            *loading = Some(load);
            drop(loading);
            control.reached(0.0)?;
        }
    }
}

impl<T> Drop for Loaded<T> {
    /// Freeing an engine gives back all its memory and threads, so no load may outlive it.
    fn drop(&mut self) {
        let loading = self.loading.get_mut().unwrap_or_else(PoisonError::into_inner).take();
        drop(loading.map(|load| load.worker.join()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cancelled_load_returns_before_it_ends_and_serves_the_next_job() {
        let (loaded, (release, released)) = (Loaded::default(), mpsc::channel());
        let released = Mutex::new(Some(released));
        let loader = || {
            let released = released.lock().unwrap().take().expect("only one load");
            move || Ok(released.recv().unwrap())
        };
        assert!(matches!(loaded.get(Control::new(&|_| false), loader), Err(Error::Cancelled)));
        release.send(7).unwrap();
        assert_eq!(loaded.get(Control::default(), loader).unwrap(), &7);
    }

    #[test]
    fn a_failed_load_is_tried_again() {
        let loaded = Loaded::default();
        assert!(loaded.get(Control::default(), || || Err(Error::Bundle("damaged".into()))).is_err());
        assert_eq!(loaded.get(Control::default(), || || Ok(7)).unwrap(), &7);
    }
}
