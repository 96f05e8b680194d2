//! Reads an exported backbone back, so that training can go on from a bundle.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use billet::language::backbone::{GRAPH_FILE, SETTINGS_FILE, Settings, TOKENIZER_FILE};
use billet::runtime::Bundle;
use prost::Message;
use tch::{Kind, Tensor};

use super::llama::{Architecture, Layer, Llama};
use super::model::Model;
use crate::nn::Heads;
use crate::nn::onnx::proto;
use crate::nn::quantise::Quantised;

/// Operators stand in the graph in the order in which [`Llama::forward`] applies them. Only `int8` exports can be read.
pub fn read(folder: &Path, codebook: Tensor) -> Result<Model> {
    let bundle = Bundle::open(folder)?;
    let settings: Settings = bundle.json(SETTINGS_FILE)?;
    let graph = proto::Model::decode(&*bundle.bytes(GRAPH_FILE)?)?.graph;
    let mut stored: HashMap<_, _> =
        graph.initializer.iter().filter_map(|each| Some((&each.name, each.to_tensor()?))).collect();
    let all = |operator: &'static str| graph.node.iter().filter(move |node| node.op_type == operator);
    for cast in all("Cast") {
        let half = stored.get(&cast.input[0]).map(Tensor::shallow_clone);
        stored.extend(half.map(|half| (&cast.output[0], half)));
    }
    let input = |node: &proto::Node, index: usize| stored.get(&node.input[index]).map(Tensor::shallow_clone);

    let matrix = |node| {
        let levels = input(node, 1)?.to_kind(Kind::Int16) - 128;
        Some(Quantised { levels, scales: input(node, 2)?.unsqueeze(-1) }.restore())
    };
    let matrices: Vec<_> = all("MatMulNBits").filter_map(matrix).collect();
    let norms: Vec<_> = all("SimplifiedLayerNormalization").filter_map(|node| input(node, 1)).collect();
    let tables: Vec<_> = all("Gather").filter_map(|node| input(node, 0)).collect();
    let ((layers, logits), (layer_norms, final_norm)) = (matrices.as_chunks(), norms.as_chunks());
    ensure!(
        layers.len() == usize::from(settings.layers) && [logits.len(), final_norm.len(), tables.len()] == [1, 1, 2],
        "the backbone in {} was not exported wholly as `int8`",
        folder.display()
    );
    let layer = |([input, output, gate, up, narrow], norms): (&[Tensor; 5], &[Tensor; 2])| Layer {
        norms: norms.each_ref().map(Tensor::shallow_clone),
        matrices: [input.shallow_clone(), output.shallow_clone(), Tensor::cat(&[gate, up], 0), narrow.shallow_clone()],
    };

    let (size, key_value) = (i64::from(settings.head_size), i64::from(settings.key_value_heads));
    let rates = all("Mul").find_map(|node| input(node, 1)).context("the backbone has no rotary embedding")?;
    let epsilon = all("SimplifiedLayerNormalization").find_map(|node| node.attribute.first()?.f);
    let architecture = Architecture {
        heads: Heads { query: layers[0][1].size()[1] / size, key_value, size },
        rope_theta: rates.double_value(&[-1]).powf(-(size as f64) / (size - 2) as f64),
        norm_epsilon: epsilon.context("the backbone's norms have no epsilon")?.into(),
    };
    let llama = Llama {
        architecture,
        embeddings: tables[0].to_kind(Kind::Float) * tables[1].to_kind(Kind::Float),
        layers: layers.iter().zip(layer_norms).map(layer).collect(),
        final_norm: final_norm[0].shallow_clone(),
        logits: logits[0].shallow_clone(),
    };
    Ok(Model { llama, tokenizer: bundle.bytes(TOKENIZER_FILE)?.into_owned(), codebook })
}
