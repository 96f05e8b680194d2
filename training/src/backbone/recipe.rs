//! The backbone's recipe file.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;

use super::source::Portion;
use crate::nn::Schedule;
use crate::nn::onnx::Weights;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    pub backbone: Backbone,
    pub lora: Lora,
    pub batch: Batching,
    pub sources: BTreeMap<String, Portion>,
    pub schedule: Schedule,
    /// A tuned model, or the folder of a bundle, to train further, with fresh LoRA matrices, in place of the prepared one.
    pub start_from: Option<PathBuf>,
    pub export: Weights,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Backbone {
    /// A folder in Hugging Face's layout, or the name of a model in its cache.
    pub name: String,
    /// How many of the first layers to keep.
    pub layers: i64,
    /// How many neurons of each feed-forward block to keep, if not all.
    pub neurons: Option<i64>,
    /// How many pieces of text to keep.
    pub pieces: usize,
    /// How many examples to count pieces in.
    pub survey: usize,
    pub adapter_steps: u64,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lora {
    pub rank: i64,
    pub alpha: f64,
    /// Whether the codes' embeddings and logits learn too. The paper keeps them as the adapters left them.
    pub tune_codes: bool,
    /// Whether the embeddings of the pieces of text learn too. Pretraining leaves opposites, such as "thicker" and
    /// "thinner", close together.
    #[serde(default)]
    pub tune_text: bool,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Batching {
    pub rows: usize,
    /// Examples are packed into rows of this many tokens. A longer one is left out.
    pub row_tokens: usize,
    /// Batches of held-out examples for each source.
    pub held_out: u64,
    /// Whether to train on an earlier batch again, rather than wait, when the sources fall behind.
    pub repeat_when_starved: bool,
}
