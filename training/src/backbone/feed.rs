//! Draws training batches on worker threads, ahead of the device.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, TryRecvError, sync_channel};
use std::thread::Scope;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use tch::Device;

use super::batch::Batch;
use crate::nn::Figures;

/// Batches that each worker may have waiting.
const AHEAD: usize = 8;
/// Batches kept on the device for repeating, and how many there must be before any is repeated.
const MOST_KEPT: usize = 8192;
const LEAST_KEPT: usize = 64;

pub struct Feed {
    /// They take turns, so the order of batches does not depend on their number or speed.
    workers: VecDeque<Receiver<Result<Batch>>>,
    /// The newest first.
    kept: VecDeque<Batch>,
    repeats: bool,
    device: Device,
    tally: Tally,
}

struct Tally {
    since: Instant,
    waited: Duration,
    batches: usize,
    repeated: usize,
    examples: usize,
    tokens: usize,
}

impl Tally {
    fn new() -> Self {
        Self { since: Instant::now(), waited: Duration::ZERO, batches: 0, repeated: 0, examples: 0, tokens: 0 }
    }
}

impl Feed {
    /// Starts workers that make batch number `first` and those after it. They end when the feed is dropped.
    pub fn start<'scope>(
        scope: &'scope Scope<'scope, '_>,
        make: &'scope (dyn Fn(u64) -> Result<Batch> + Sync),
        first: u64,
        repeats: bool,
        device: Device,
    ) -> Self {
        // Libtorch's forward and backward passes each keep a core busy.
        let count = std::thread::available_parallelism().map_or(1, |cores| cores.get().saturating_sub(2).max(1));
        let spawn = |offset| {
            let (sender, receiver) = sync_channel(AHEAD);
            scope.spawn(move || (first + offset as u64..).step_by(count).try_for_each(|n| sender.send(make(n)).ok()));
            receiver
        };
        Self { workers: (0..count).map(spawn).collect(), kept: VecDeque::new(), repeats, device, tally: Tally::new() }
    }

    pub fn next(&mut self) -> Result<&Batch> {
        let start = Instant::now();
        let fresh = match self.workers[0].try_recv() {
            Ok(batch) => Some(batch),
            Err(TryRecvError::Empty) if self.repeats && self.kept.len() >= LEAST_KEPT => None,
            Err(_) => Some(self.workers[0].recv().context("a worker that draws examples has died")?),
        };
        self.tally.waited += start.elapsed();
        self.tally.batches += 1;
        let batch = match fresh {
            Some(batch) => {
                self.workers.rotate_left(1);
                self.kept.push_front(batch?.to(self.device));
                self.kept.truncate(if self.repeats { MOST_KEPT } else { 1 });
                &self.kept[0]
            }
            None => {
                self.tally.repeated += 1;
                // Multiplying by a large odd number scatters the repeats over all that is kept.
                &self.kept[self.tally.batches.wrapping_mul(2_654_435_761) % self.kept.len()]
            }
        };
        self.tally.examples += batch.examples;
        self.tally.tokens += batch.used;
        Ok(batch)
    }

    /// The pace since the last call.
    pub fn figures(&mut self) -> Figures {
        let tally = std::mem::replace(&mut self.tally, Tally::new());
        let seconds = tally.since.elapsed().as_secs_f64();
        vec![
            ("k tokens/s".into(), tally.tokens as f64 / 1e3 / seconds),
            ("k examples/s".into(), tally.examples as f64 / 1e3 / seconds),
            ("waiting".into(), tally.waited.as_secs_f64() / seconds),
            ("repeated".into(), tally.repeated as f64 / tally.batches as f64),
        ]
    }
}
