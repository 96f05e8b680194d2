//! The settings of TGBFN's sampler.

use serde::Deserialize;

use crate::{Error, Result};

const MOST_STEPS: usize = 10_000;
const MOST_CANDIDATES: usize = 64;
const MOST_CALIBRATION: usize = 64;

/// How the flow is run. [`Sampler::default`] suits exact results, and [`Sampler::paper`] is TGBFN in full.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub struct Sampler {
    /// Updates of the belief. The skeleton network runs once more than this.
    pub steps: usize,
    /// The most further updates, each like the last, while the belief has not settled.
    #[serde(default)]
    pub overtime: usize,
    /// The paper's m: beliefs that each step proposes and averages. With 1, unbiased inference is off.
    pub candidates: usize,
    /// The paper's H: tokens drawn for each position of a candidate. With 1, calibrated estimation is off.
    pub calibration: usize,
    /// The power of the guidance network's density that weights each candidate. With 0, or one candidate, it is off.
    pub guidance: f64,
    /// The flow stops early once every position has a token that is likelier than this. With 1, it never does.
    pub settled: f64,
    #[serde(default)]
    pub variants: Variants,
}

/// The points on which the paper and its published code differ. Each is `false` for the code's way.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(default, deny_unknown_fields)]
pub struct Variants {
    /// Calibrate by rounding the mean of the token numbers, not by the mean of their one-hot vectors.
    pub round_mean_token: bool,
    /// Weight by the joint density of area and volume, not by its square root.
    pub joint_density: bool,
    /// Draw the final tokens, where the code takes the likeliest.
    pub draw_final_tokens: bool,
    /// Take the density of the figures' logarithms, not of the figures. Neither source does.
    pub log_density: bool,
    /// Send nothing of each extrusion's size and depth until the sketches have settled, then take the likeliest depths,
    /// then the likeliest sizes. Neither source does: there all settle at once, and none can make up for the others.
    pub sizes_last: bool,
    /// Run the skeleton network on the candidates' plain mean while guidance weighs them, so that two cores can share
    /// a step. The belief is guided as ever, but the network sees that one step late. Neither source does.
    pub guide_meanwhile: bool,
}

impl Default for Sampler {
    fn default() -> Self {
        Self {
            steps: 14,
            overtime: 0,
            candidates: 8,
            calibration: 8,
            guidance: 0.0,
            settled: 0.9,
            variants: Variants::default(),
        }
    }
}

impl Sampler {
    /// The published m and H, with guidance. The steps are as fine as the published 100, whose last 40 raise the
    /// accuracy past that at which the belief has settled.
    pub fn paper() -> Self {
        let variants = Variants {
            joint_density: true,
            log_density: true,
            sizes_last: true,
            guide_meanwhile: true,
            ..Variants::default()
        };
        Self { steps: 60, overtime: 30, candidates: 5, calibration: 5, guidance: 1.0, settled: 0.9, variants }
    }

    pub fn check(&self) -> Result<()> {
        let counts = [
            ("steps", self.steps, MOST_STEPS),
            ("candidates (m)", self.candidates, MOST_CANDIDATES),
            ("calibration draws (H)", self.calibration, MOST_CALIBRATION),
        ];
        for (name, count, most) in counts {
            if !(1..=most).contains(&count) {
                return Err(Error::Argument(format!("the sampler's {name} must be from 1 to {most}, not {count}")));
            }
        }
        if self.overtime > MOST_STEPS {
            return Err(Error::Argument(format!("the sampler's overtime can be {MOST_STEPS} steps at most")));
        }
        if !(0.0..=1e6).contains(&self.guidance) {
            return Err(Error::Argument(format!("guidance must be from 0 to a million, not {}", self.guidance)));
        }
        Ok(())
    }

    pub fn is_guided(&self) -> bool {
        self.candidates > 1 && self.guidance > 0.0
    }
}
