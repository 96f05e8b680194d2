//! A bound on work, as a few curves can cross one another very many times.

use std::cell::Cell;

use manifold_rust::cancel::CancelToken;

use super::cancel;
use crate::{Error, Result, limits};

/// Work is counted and not timed, so that every machine gives the same answer.
pub struct Budget {
    left: Cell<usize>,
    pub token: Option<CancelToken>,
}

impl Budget {
    pub fn new(work: usize) -> Self {
        Self { left: Cell::new(work), token: cancel::token() }
    }

    pub fn full() -> Self {
        Self::new(limits::GEOMETRY_WORK)
    }

    /// Fails if the work is more than is left, or if the job has been cancelled.
    pub fn spend(&self, work: usize) -> Result<()> {
        if self.token.as_ref().is_some_and(CancelToken::is_cancelled) {
            return Err(Error::Cancelled);
        }
        let refuse = || Error::Limit("the part is too intricate: too many of its curves and steps overlap".into());
        self.left.set(self.left.get().checked_sub(work).ok_or_else(refuse)?);
        Ok(())
    }
}
