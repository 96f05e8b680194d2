//! How a caller follows and stops a running job.

use crate::{Error, Result};

/// Hears of progress, as a fraction from 0 to 1, and returns `false` to cancel.
type Listener<'a> = &'a (dyn Fn(f64) -> bool + 'a);

/// Passed down to every loop that can take more than a few milliseconds.
#[derive(Clone, Copy)]
pub struct Control<'a> {
    listener: Option<Listener<'a>>,
    start: f64,
    width: f64,
}

impl Default for Control<'_> {
    /// Reports to nobody and never cancels.
    fn default() -> Self {
        Self { listener: None, start: 0.0, width: 1.0 }
    }
}

impl<'a> Control<'a> {
    /// `listener` is called on the job's own thread.
    pub fn new(listener: Listener<'a>) -> Self {
        Self { listener: Some(listener), ..Self::default() }
    }

    /// Reports that `fraction` of this stage is done, and fails with [`Error::Cancelled`] if the caller asks to stop.
    pub fn reached(&self, fraction: f64) -> Result<()> {
        let overall = self.start + self.width * fraction.clamp(0.0, 1.0);
        if self.listener.is_none_or(|listener| listener(overall)) { Ok(()) } else { Err(Error::Cancelled) }
    }

    /// The control for a stage that runs from `start` to `end` of this one.
    pub fn stage(&self, start: f64, end: f64) -> Self {
        Self { start: self.start + self.width * start, width: self.width * (end - start), ..*self }
    }
}
