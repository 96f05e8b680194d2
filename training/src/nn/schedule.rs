//! How long to train, and at what rate.

use serde::Deserialize;

/// The optimiser's part of a recipe. Training ends at `steps` or at `seconds`, whichever comes first.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Schedule {
    pub seed: u64,
    pub steps: Option<u64>,
    /// A wall-clock budget. The rate then follows the clock, so a run no longer repeats exactly.
    pub seconds: Option<f64>,
    pub learning_rate: f64,
    /// The share of the run over which the rate rises from zero.
    pub warm_up: f64,
    /// The share of the run, at its end, over which the rate falls in a straight line to zero.
    pub decay: f64,
    pub betas: [f64; 2],
    /// Whether hidden matrices take Muon's orthogonal steps, in place of AdamW's.
    pub orthogonal: bool,
    /// Applies to matrices only.
    pub weight_decay: f64,
    /// The largest gradient norm.
    pub clip: f64,
    /// The decay a step, such as 0.999, of a moving average that becomes the final weights.
    pub average: Option<f64>,
    /// How often in the run to validate, log and save a checkpoint.
    pub reports: u32,
}

impl Default for Schedule {
    fn default() -> Self {
        Self {
            seed: 0,
            steps: None,
            seconds: None,
            learning_rate: 1e-3,
            warm_up: 0.03,
            decay: 0.7,
            betas: [0.9, 0.98],
            orthogonal: false,
            weight_decay: 0.01,
            clip: 1.0,
            average: None,
            reports: 10,
        }
    }
}

/// How far a run has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// Steps taken, those before a resume included. Seed a step's batch with it.
    pub step: u64,
    /// From 0 to 1.
    pub fraction: f64,
}

impl Schedule {
    pub(super) fn progress(&self, step: u64, seconds: f64) -> Progress {
        let by_steps = self.steps.map_or(0.0, |steps| step as f64 / steps as f64);
        let by_clock = self.seconds.map_or(0.0, |budget| seconds / budget);
        Progress { step, fraction: by_steps.max(by_clock).min(1.0) }
    }

    pub(super) fn rate(&self, progress: Progress) -> f64 {
        // A slow first step, as when CUDA starts, must not use up a warm-up that follows the clock.
        const LEAST_WARM_UP_STEPS: f64 = 100.0;
        let by_steps = (progress.step + 1) as f64 / self.steps.map_or(LEAST_WARM_UP_STEPS, |n| n as f64 * self.warm_up);
        let rising = if self.seconds.is_some() { by_steps.min(progress.fraction / self.warm_up) } else { by_steps };
        self.learning_rate * rising.min((1.0 - progress.fraction) / self.decay).min(1.0)
    }
}
