//! A bound on work, as a few curves can cross one another very many times.

use std::cell::Cell;

use crate::{Error, Result, limits};

/// Work is counted and not timed, so that every machine gives the same answer.
pub struct Budget(Cell<usize>);

impl Budget {
    pub fn new(work: usize) -> Self {
        Self(Cell::new(work))
    }

    pub fn full() -> Self {
        Self::new(limits::GEOMETRY_WORK)
    }

    pub fn spend(&self, work: usize) -> Result<()> {
        let refuse = || Error::Limit("the part is too intricate: too many of its curves and steps overlap".into());
        self.0.set(self.0.get().checked_sub(work).ok_or_else(refuse)?);
        Ok(())
    }
}
