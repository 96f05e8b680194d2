//! Reads a Llama-architecture model in Hugging Face's layout.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;
use tch::{Kind, Tensor};

use super::llama::{Architecture, Layer, Llama};
use crate::nn::Heads;

/// The fields of `config.json` that matter here.
#[derive(Deserialize)]
struct Config {
    model_type: String,
    hidden_size: i64,
    num_hidden_layers: i64,
    num_attention_heads: i64,
    num_key_value_heads: Option<i64>,
    head_dim: Option<i64>,
    rms_norm_eps: f64,
    rope_theta: Option<f64>,
    #[serde(alias = "rope_parameters")]
    rope_scaling: Option<Rope>,
}

#[derive(Deserialize)]
struct Rope {
    rope_type: Option<String>,
    rope_theta: Option<f64>,
}

impl Config {
    fn architecture(&self) -> Result<Architecture> {
        ensure!(self.model_type == "llama", "it is a `{}` model, not a Llama", self.model_type);
        let rope = self.rope_scaling.as_ref();
        let is_plain = rope.is_none_or(|rope| rope.rope_type.as_deref() == Some("default"));
        ensure!(is_plain, "it scales its rotary embedding, which is not supported");
        let query = self.num_attention_heads;
        let size = self.head_dim.unwrap_or(self.hidden_size / query);
        Ok(Architecture {
            heads: Heads { query, key_value: self.num_key_value_heads.unwrap_or(query), size },
            rope_theta: rope.and_then(|rope| rope.rope_theta).or(self.rope_theta).unwrap_or(10_000.0),
            norm_epsilon: self.rms_norm_eps,
        })
    }
}

/// A model that still reads and writes its own vocabulary.
pub struct Pretrained {
    pub llama: Llama,
    /// `tokenizer.json`.
    pub tokenizer: Value,
}

impl Pretrained {
    /// Keeps the first `layers` layers.
    pub fn load(name: &str, layers: i64) -> Result<Self> {
        let folder = locate(name)?;
        Self::read(&folder, layers).with_context(|| format!("cannot use the backbone in {}", folder.display()))
    }

    fn read(folder: &Path, layers: i64) -> Result<Self> {
        let read = |name: &str| fs::read(folder.join(name)).with_context(|| format!("cannot read {name}"));
        let config: Config = serde_json::from_slice(&read("config.json")?)?;
        let architecture = config.architecture()?;
        ensure!((1..=config.num_hidden_layers).contains(&layers), "it has {} layers", config.num_hidden_layers);
        let mut tensors = HashMap::new();
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            if path.extension().is_some_and(|extension| extension == "safetensors") {
                tensors.extend(Tensor::read_safetensors(path)?);
            }
        }
        ensure!(!tensors.keys().any(|name| name.ends_with(".bias")), "its layers have biases, which are not supported");
        let get = |name: &str| -> Result<Tensor> {
            Ok(tensors
                .get(&format!("{name}.weight"))
                .with_context(|| format!("it has no `{name}`"))?
                .to_kind(Kind::Float))
        };
        let layer = |index: i64| -> Result<Layer> {
            let join = |names: &[&str]| -> Result<Tensor> {
                let parts = names.iter().map(|name| get(&format!("model.layers.{index}.{name}")));
                Ok(Tensor::cat(&parts.collect::<Result<Vec<_>>>()?, 0))
            };
            let norms = [join(&["input_layernorm"])?, join(&["post_attention_layernorm"])?];
            let matrices = [
                join(&["self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"])?,
                join(&["self_attn.o_proj"])?,
                join(&["mlp.gate_proj", "mlp.up_proj"])?,
                join(&["mlp.down_proj"])?,
            ];
            Ok(Layer { norms, matrices })
        };
        let embeddings = get("model.embed_tokens")?;
        let llama = Llama {
            architecture,
            layers: (0..layers).map(layer).collect::<Result<_>>()?,
            final_norm: get("model.norm")?,
            logits: get("lm_head").unwrap_or_else(|_| embeddings.shallow_clone()),
            embeddings,
        };
        Ok(Self { llama, tokenizer: serde_json::from_slice(&read("tokenizer.json")?)? })
    }
}

fn locate(name: &str) -> Result<PathBuf> {
    if Path::new(name).is_dir() {
        return Ok(name.into());
    }
    let home = env::var_os("HF_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache/huggingface")));
    let cache = env::var_os("HF_HUB_CACHE").map_or_else(|| home.unwrap_or_default().join("hub"), PathBuf::from);
    let model = cache.join(format!("models--{}", name.replace('/', "--")));
    let revision = fs::read_to_string(model.join("refs/main")).with_context(|| {
        format!("`{name}` is no folder and is not in {}: run `hf download {name}`", cache.display())
    })?;
    Ok(model.join("snapshots").join(revision.trim()))
}
