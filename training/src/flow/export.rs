//! Writes the flow's graphs and its settings into a bundle.

use std::path::Path;

use anyhow::{Context, Result};
use billet::flow::{GUIDANCE_FILE, MIX_FILE, SETTINGS_FILE, SKELETON_FILE, UPDATE_FILE};
use tch::nn::VarStore;
use tch::{Device, Kind};

use super::Recipe;
use super::networks::{CLASSES, FEATURES, Guidance, LENGTH, Skeleton};
use super::train::{GUIDANCE_FOLDER, SKELETON_FOLDER};
use crate::Invocation;
use crate::nn::onnx::{DYNAMIC, Graph, Node, Weights};
use crate::nn::{self, Binary, Ops, Unary};

/// Keeps the belief's logarithm finite, and the belief clear of slow subnormal numbers.
const LEAST_BELIEF: f64 = 1e-20;

pub fn export(invocation: &Invocation) -> Result<()> {
    write(&invocation.recipe()?, &invocation.run_folder()?, &invocation.models)
}

pub fn write(recipe: &Recipe, run: &Path, models: &Path) -> Result<()> {
    let (skeleton, guidance) = trained(recipe, run)?;
    let files = [
        (SKELETON_FILE, skeleton_graph(&skeleton, recipe.skeleton.weights)),
        (GUIDANCE_FILE, guidance_graph(&guidance, recipe.guidance.weights)),
        (UPDATE_FILE, update_graph()),
        (MIX_FILE, mix_graph()),
        (SETTINGS_FILE, serde_json::to_vec_pretty(&recipe.flow)?),
    ];
    nn::bundle::write(models, &files.each_ref().map(|(name, bytes)| (*name, &bytes[..])))
}

pub fn trained(recipe: &Recipe, run: &Path) -> Result<(Skeleton, Guidance)> {
    let mut stores = [(); 2].map(|()| VarStore::new(Device::Cpu));
    let skeleton = Skeleton::new(&stores[0].root(), recipe.skeleton.size);
    let guidance = Guidance::new(&stores[1].root(), recipe.guidance.size);
    for (store, folder) in stores.iter_mut().zip([SKELETON_FOLDER, GUIDANCE_FOLDER]) {
        let path = run.join(folder).join(nn::WEIGHTS_FILE);
        store.load(&path).with_context(|| format!("cannot load {}: train that network first", path.display()))?;
    }
    Ok((skeleton, guidance))
}

/// Declares the candidates and their weights, and averages them into the belief.
fn mixed(graph: &Graph) -> Node {
    let candidates = graph.input("candidates", Kind::Float, &[DYNAMIC, DYNAMIC, LENGTH, CLASSES]);
    let shares = graph.input("weights", Kind::Float, &[DYNAMIC, 1, DYNAMIC]);
    let belief = shares.binary(Binary::MatMul, &candidates.reshaped(&[0, 0, -1])).reshaped(&[0, LENGTH, CLASSES]);
    belief.shifted(LEAST_BELIEF)
}

pub fn mix_graph() -> Vec<u8> {
    let graph = Graph::new(Weights::Fp32);
    graph.output("belief", &mixed(&graph));
    graph.finish()
}

/// Gives the belief, and each token's probability under it.
fn skeleton_graph(network: &Skeleton, weights: Weights) -> Vec<u8> {
    let graph = Graph::new(weights);
    let belief = mixed(&graph);
    let time = graph.input("time", Kind::Float, &[DYNAMIC, 1]);
    let condition = graph.input("condition", Kind::Float, &[DYNAMIC, FEATURES]);
    graph.output("probabilities", &network.forward(&belief, &time, &condition).probabilities());
    graph.output("belief", &belief);
    graph.finish()
}

fn guidance_graph(network: &Guidance, weights: Weights) -> Vec<u8> {
    let graph = Graph::new(weights);
    let candidates = graph.input("candidates", Kind::Float, &[DYNAMIC, DYNAMIC, LENGTH, CLASSES]);
    let time = graph.input("time", Kind::Float, &[DYNAMIC, 1]);
    graph.output(
        "estimates",
        &network.forward(&candidates.reshaped(&[-1, LENGTH, CLASSES]).shifted(LEAST_BELIEF), &time),
    );
    graph.finish()
}

/// The Bayesian update of a belief by each candidate's sender sample: `amounts` at its `tokens`, plus noise.
pub fn update_graph() -> Vec<u8> {
    let graph = Graph::new(Weights::Fp32);
    let table = graph.input("noise", Kind::Float, &[DYNAMIC, CLASSES]);
    let [first, second] = ["first_noise", "second_noise"]
        .map(|name| table.picked(0, &graph.input(name, Kind::Int64, &[DYNAMIC, DYNAMIC, LENGTH])));
    let noise = first.plus(&second).times(&graph.input("deviation", Kind::Float, &[1]));
    let sent = [DYNAMIC, DYNAMIC, LENGTH, DYNAMIC];
    let sample =
        noise.added_at(3, &graph.input("tokens", Kind::Int64, &sent), &graph.input("amounts", Kind::Float, &sent));
    let belief = graph.input("belief", Kind::Float, &[DYNAMIC, LENGTH, CLASSES]);
    graph.output("candidates", &sample.plus(&belief.unary(Unary::Log).with_axis(1)).probabilities());
    graph.finish()
}
