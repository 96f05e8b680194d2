//! Parts for a target area and volume, by a target-guided Bayesian flow network (TGBFN).

pub mod condition;
mod draw;
mod exact;
pub mod pose;
mod sampler;
pub mod tokens;

#[cfg(test)]
mod tests;

use std::time::Duration;

use once_cell::sync::OnceCell;
use serde::{Deserialize, Serialize};

pub use condition::Condition;
pub use exact::fit;
pub use sampler::{Sampler, Variants};

use crate::runtime::{Bundle, Device, Graph, Runtime, Value};
use crate::{Control, Error, Outcome, Report, Request, Result, Targets, geometry};

pub const SETTINGS_FILE: &str = "flow.json";
pub const SKELETON_FILE: &str = "flow-skeleton.onnx";
pub const GUIDANCE_FILE: &str = "flow-guidance.onnx";
pub const UPDATE_FILE: &str = "flow-update.onnx";
/// A bundle may lack it. [`Variants::guide_meanwhile`] then does nothing.
pub const MIX_FILE: &str = "flow-mix.onnx";

/// What the sampler must know of how the networks were trained.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub struct Settings {
    /// The paper's β(1).
    pub final_accuracy: f64,
    /// The least and greatest [`condition::slenderness`] of which training had many parts.
    pub slenderness: [f64; 2],
}

/// The flow's networks, each loaded on first use. Threads may share it.
pub struct Flow {
    settings: Settings,
    noise: Value,
    /// Each has one thread. These networks' operators are too small to share, so cores work side by side instead.
    lanes: Vec<OnceCell<Graphs>>,
    guidance: OnceCell<Graph>,
    mix: OnceCell<Graph>,
    runtime: Runtime,
    bundle: Bundle,
}

struct Graphs {
    skeleton: Graph,
    update: Graph,
}

impl Flow {
    pub fn load(runtime: &Runtime, bundle: &Bundle) -> Result<Self> {
        let lanes = if runtime.device() == Device::Cpu { runtime.threads() } else { 1 };
        Ok(Self {
            settings: bundle.json(SETTINGS_FILE)?,
            noise: draw::noise_table()?,
            lanes: (0..lanes).map(|_| OnceCell::new()).collect(),
            guidance: OnceCell::new(),
            mix: OnceCell::new(),
            runtime: runtime.on_one_thread(),
            bundle: bundle.clone(),
        })
    }

    fn graphs(&self, lane: usize) -> Result<&Graphs> {
        let load = |name| self.runtime.graph(&self.bundle, name);
        self.lanes[lane].get_or_try_init(|| Ok(Graphs { skeleton: load(SKELETON_FILE)?, update: load(UPDATE_FILE)? }))
    }

    fn guidance(&self) -> Result<&Graph> {
        self.guidance.get_or_try_init(|| self.runtime.graph(&self.bundle, GUIDANCE_FILE))
    }

    fn mix(&self) -> Result<Option<&Graph>> {
        let load = |_| self.mix.get_or_try_init(|| self.runtime.graph(&self.bundle, MIX_FILE));
        self.bundle.manifest().checksum(MIX_FILE).map(load).transpose()
    }

    /// The time that ONNX Runtime has spent on single draws, leaving out guidance, which runs meanwhile.
    pub fn time_in_runtime(&self) -> Duration {
        let graphs = self.lanes[0].get().into_iter().flat_map(|graphs| [&graphs.skeleton, &graphs.update]);
        graphs.chain(self.mix.get()).map(Graph::busy).sum()
    }

    /// `count` single draws, with no selection or fitting. Targets and parts are in DeepCAD's dimensionless scale.
    /// A draw that is no valid solid is an [`Error::InvalidPart`] in the list. Missing the targets is not reported as
    /// unmet, since a raw draw does not promise them.
    pub fn raw(
        &self,
        targets: &Targets,
        count: usize,
        seed: u64,
        sampler: &Sampler,
        control: Control,
    ) -> Result<Vec<Result<Outcome>>> {
        check(targets, count)?;
        let outcome = |tokens| {
            let part = tokens::decode(&tokens)?;
            let measures = geometry::measure(&part)?;
            let understood = vec!["one draw of the sampler, unfitted, in DeepCAD's dimensionless scale".into()];
            let report =
                Report { area_mm2: measures.area, volume_mm3: measures.volume, understood, ..Report::default() };
            Ok(Outcome { part, report })
        };
        let draw = |(index, seed)| {
            let control = control.stage(index as f64 / count as f64, (index + 1) as f64 / count as f64);
            self.draw(Condition::Figures(*targets), seed, sampler, control).map(outcome)
        };
        draw::seeds(seed).take(count).enumerate().map(draw).collect()
    }

    /// `count` different one-body parts, in millimetres, fitted to the targets. Where no drawn part can be fitted,
    /// the nearest are returned and their reports say so.
    pub fn generate(
        &self,
        targets: &Targets,
        count: usize,
        seed: u64,
        sampler: &Sampler,
        control: Control,
    ) -> Result<Vec<Outcome>> {
        check(targets, count)?;
        exact::generate(self, targets, count, seed, sampler, control)
    }
}

fn check(targets: &Targets, count: usize) -> Result<()> {
    if targets.is_empty() {
        return Err(Error::Argument("give a target area, a target volume or both".into()));
    }
    Request { count, ..Request::generate(*targets) }.check()
}
