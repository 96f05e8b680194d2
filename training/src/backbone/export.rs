//! `export language`: writes the tuned backbone into a bundle.

use std::path::Path;

use anyhow::Result;
use billet::language::backbone::{GRAPH_FILE, SETTINGS_FILE, Settings, TOKENIZER_FILE, cache_names};
use tch::Kind;

use super::TUNED_FILE;
use super::llama::Inputs;
use super::model::Model;
use super::recipe::Recipe;
use crate::Invocation;
use crate::nn::onnx::{DYNAMIC, Graph, Weights};
use crate::nn::{KeyValues, bundle};

pub fn export(invocation: &Invocation) -> Result<()> {
    let recipe: Recipe = invocation.recipe()?;
    write(&Model::load(&invocation.run_folder()?.join(TUNED_FILE))?, recipe.export, &invocation.models)
}

/// One graph reads prompts and continues answers, so the weights are stored once.
pub(super) fn write(model: &Model, weights: Weights, folder: &Path) -> Result<()> {
    let (llama, graph) = (&model.llama, Graph::new(weights));
    let heads = llama.architecture.heads;
    let inputs = Inputs {
        ids: graph.input("ids", Kind::Int64, &[1, DYNAMIC]),
        positions: graph.input("positions", Kind::Float, &[1, DYNAMIC]),
        mask: graph.input("mask", Kind::Float, &[1, 1, DYNAMIC, DYNAMIC]),
        wanted: graph.input("wanted", Kind::Int64, &[DYNAMIC]),
    };
    let past_of = |layer| {
        let shape = [1, heads.key_value, DYNAMIC, heads.size];
        let [keys, values] = cache_names("past", layer).map(|name| graph.input(&name, Kind::Float, &shape));
        KeyValues { keys, values }
    };
    let (logits, present) = llama.forward(&inputs, &(0..llama.layers.len()).map(past_of).collect::<Vec<_>>());
    graph.output("logits", &logits);
    for (layer, seen) in present.iter().enumerate() {
        let [keys, values] = cache_names("present", layer);
        graph.output(&keys, &seen.keys);
        graph.output(&values, &seen.values);
    }
    let settings = serde_json::to_vec_pretty(&Settings {
        cad_tokens: model.cad_tokens(),
        layers: llama.layers.len().try_into()?,
        key_value_heads: heads.key_value.try_into()?,
        head_size: heads.size.try_into()?,
    })?;
    bundle::write(
        folder,
        &[(GRAPH_FILE, &graph.finish()), (SETTINGS_FILE, &settings), (TOKENIZER_FILE, &model.tokenizer)],
    )
}
