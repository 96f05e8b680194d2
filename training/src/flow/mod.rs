//! The stages that make TGBFN's skeleton and guidance networks.

mod augment;
mod eager;
mod evaluate;
mod examples;
mod export;
mod networks;
mod prepare;
mod procedural;
mod solver;
mod train;

#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use anyhow::Result;
use billet::Part;
use billet::flow::Settings;
use billet::formats::picture::contact_sheet;
use serde::Deserialize;

pub use evaluate::evaluate;
pub use evaluate::speed::evaluate_speed;
pub use export::export;
pub use prepare::prepare;
pub use train::{train_guidance, train_skeleton};

use crate::nn::Schedule;
use crate::nn::onnx::Weights;

/// Parts on a contact sheet.
const SHOWN: usize = 100;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Recipe {
    flow: Settings,
    data: prepare::Mix,
    skeleton: Training,
    guidance: Training,
    #[serde(default)]
    evaluation: evaluate::Evaluation,
}

/// One network's sizes, and how it is trained and stored.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Training {
    size: networks::Size,
    weights: Weights,
    batch: i64,
    /// The share of tokens that are made wrong before noise is added, which teaches the skeleton network to mend the
    /// clashes that come of drawing many tokens in one step.
    #[serde(default)]
    corruption: f64,
    /// Whether some tokens get less evidence than the rest, and others more, as they do while sampling.
    #[serde(default)]
    laggards: bool,
    /// From 0, for times drawn evenly, towards 1, for late ones.
    #[serde(default)]
    lateness: f64,
    /// How much more than other tokens an extrusion's size and depth count in the skeleton network's loss.
    #[serde(default)]
    emphasis: f64,
    /// The skeleton network's loss.
    #[serde(default)]
    loss: train::Loss,
    /// Trained weights to go on from.
    start_from: Option<PathBuf>,
    schedule: Schedule,
    /// Trains the skeleton network's solver alone first, which is many times as fast.
    solver: Option<Schedule>,
}

fn save_sheet(parts: &[Part], path: &Path) -> Result<()> {
    let sheet = contact_sheet(parts.iter().take(SHOWN), 10, 160)?.to_png()?;
    crate::nn::bundle::replace(path, |draft| Ok(std::fs::write(draft, sheet)?))
}
