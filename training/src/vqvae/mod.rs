//! Trains and exports the primitive VQ-VAE.

mod batch;
pub mod coordinates;
mod network;
mod objective;
mod scribble;
#[cfg(test)]
mod tests;

use anyhow::{Result, ensure};
use billet::language::primitives::pair::Token;
use billet::language::primitives::pooling::MAX_TOKENS;
use billet::language::primitives::{Frame, Pooling};
use glam::DVec3;
use rayon::prelude::*;
use serde::Deserialize;
use tch::Device;
use tch::nn::VarStore;

use crate::Invocation;
use crate::captions::Design;
use crate::data::Corpus;
use crate::dice::Dice;
use crate::nn::{self, Schedule, WEIGHTS_FILE};
use batch::Batch;
use network::{Network, Sizes};
use objective::{Loss, Objective};

/// Batches cut from one draw of pairs sorted by length, so that little of each is padding.
const BUCKETS: usize = 4;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Recipe {
    network: Sizes,
    data: Data,
    loss: Loss,
    schedule: Schedule,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
struct Data {
    batch: usize,
    /// How many batches are drawn and kept on the device. Training goes round them.
    batches: usize,
    /// The share of the real training parts that is used.
    real_parts: f64,
    /// The shares of pairs from generated parts and of random numbers. The rest are from real parts.
    generated: f64,
    scribbled: f64,
    noise: f64,
}

pub fn train(invocation: &Invocation) -> Result<()> {
    let Recipe { network: sizes, data, loss, schedule } = invocation.recipe()?;
    let device = invocation.torch_device()?;
    let corpus = Corpus::load(invocation.data_folder()?)?;
    let mut dice = Dice::new(schedule.seed);
    let real = corpus.training.iter().filter(|_| dice.chance(data.real_parts));
    let real: Vec<Design> = real.filter_map(|record| Design::from_part(&record.part)).collect();
    ensure!(real.len() >= 40, "there are only {} real parts to train on", real.len());
    let (held_out, real) = real.split_at(real.len() / 20);

    let batches = |real: &[Design], data: Data, seed: u64| -> Vec<Batch> {
        let mut dice = Dice::new(seed);
        let mut sequences = Vec::new();
        while sequences.len() < BUCKETS * data.batch {
            sequences.extend(draw(real, data, &mut dice).into_iter().filter(|tokens| tokens.len() <= MAX_TOKENS));
        }
        sequences.truncate(BUCKETS * data.batch);
        sequences.sort_by_key(Vec::len);
        // A few of the longest would otherwise set the length of a whole batch.
        let longest = sequences.split_off(sequences.len() - data.batch / 4);
        let chunks = sequences.chunks(data.batch).chain(longest.chunks(data.batch));
        chunks.map(|chunk| Batch::new(chunk, sizes.pooling, data.noise, &mut dice.0, device)).collect()
    };
    let draws = (0..data.batches.div_ceil(BUCKETS) as u64).into_par_iter();
    let training = draws.flat_map(|index| batches(real, data, (schedule.seed << 32) + index + 1)).collect();
    let held_out = batches(held_out, Data { generated: 0.0, scribbled: 0.0, noise: 0.0, ..data }, 0);

    tch::manual_seed(schedule.seed as i64);
    let variables = VarStore::new(device);
    let network = Network::new(variables.root(), sizes);
    let mut objective = Objective::new(&network, loss, training, held_out);
    nn::train(&variables, &mut objective, &schedule, &invocation.run_folder()?, invocation.resume)
}

/// The pairs of one random part.
fn draw(real: &[Design], data: Data, dice: &mut Dice) -> Vec<Vec<Token>> {
    let kind = dice.between(0.0, 1.0);
    if kind < data.scribbled {
        return vec![scribble::scribble(&mut dice.0).tokens()];
    }
    let design = if kind < data.scribbled + data.generated {
        Design::random(dice)
    } else {
        let factors = DVec3::from_array([(); 3].map(|()| dice.ratio(0.8, 1.25)));
        real[dice.below(real.len())].clone().stretched(factors).tumbled(dice)
    };
    Frame::around(&design.part).draw(&design.part).iter().map(|pair| pair.tokens()).collect()
}

pub fn export(invocation: &Invocation) -> Result<()> {
    let recipe: Recipe = invocation.recipe()?;
    let mut variables = VarStore::new(Device::Cpu);
    let mut network = Network::new(variables.root(), recipe.network);
    variables.load(invocation.run_folder()?.join(WEIGHTS_FILE))?;
    if recipe.network.pooling == Pooling::Coordinate {
        fit_codebook(&mut network);
    }
    write(&network, &invocation.models)
}

/// Pooling by coordinate has so few primitives that each can have its own vector as a code, which loses nothing.
/// They go in a fixed order, so a backbone can be used with any VQ-VAE that pools in this way.
fn fit_codebook(network: &mut Network) {
    let input = coordinates::all();
    let [features, padding, masks] = batch::encoder_tensors(&input, Device::Cpu);
    network.codebook = network.encode(&features, &padding, &masks).flatten(0, 1).detach();
    network.sizes.codes = input.padding.nrows() as i64;
}

fn write(network: &Network, folder: &std::path::Path) -> Result<()> {
    nn::bundle::write(folder, &network.export()?.each_ref().map(|(name, bytes)| (*name, &bytes[..])))
}
