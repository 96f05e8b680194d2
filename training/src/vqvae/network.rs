//! The encoder, codebook and decoder, and their ONNX graphs.

use billet::language::primitives::decoder::{DECODER_FEATURES, FEATURES, STRIDES, WINDOW, cache_names};
use billet::language::primitives::pair::{NUMBER, TOKENS};
use billet::language::primitives::pooling::ENCODER_FEATURES;
use billet::language::primitives::{DECODER_FILE, ENCODER_FILE, Pooling, SETTINGS_FILE, Settings};
use serde::Deserialize;
use tch::nn::Path;
use tch::{Kind, Tensor};

use crate::nn::onnx::{DYNAMIC, Graph, Weights};
use crate::nn::{Attention, KeyValues, LayerNorm, Linear, Ops, Reduction, Unary};

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sizes {
    pub pooling: Pooling,
    /// In each of the encoder and the decoder.
    pub layers: usize,
    pub width: i64,
    pub heads: i64,
    pub codes: i64,
    pub code_size: i64,
}

struct Block {
    norms: [LayerNorm; 2],
    attention: Attention,
    up: Linear,
    down: Linear,
}

/// A pre-norm transformer over summed embeddings.
struct Stack {
    table: Tensor,
    blocks: Vec<Block>,
    norm: LayerNorm,
    output: Linear,
}

impl Stack {
    fn new(path: Path, Sizes { layers, width, heads, .. }: Sizes, features: usize, outputs: i64) -> Self {
        let table = Tensor::randn([features as i64, width], tch::kind::FLOAT_CPU) * 0.2;
        // Neighbouring numbers start out alike, so that neighbouring coordinates get neighbouring codes.
        let numbers = Tensor::arange(64, tch::kind::FLOAT_CPU).unsqueeze(1);
        let waves =
            (numbers * Tensor::logspace(-1.5, 0.3, width, 10.0, tch::kind::FLOAT_CPU) + table.get(0) * 50.0).sin();
        table.narrow(0, i64::from(NUMBER), 64).copy_(&(waves * 0.5));
        let block = |path: Path| Block {
            norms: ["attention_norm", "mixing_norm"].map(|name| LayerNorm::new(&path / name, width)),
            attention: Attention::new(&path / "attention", width, heads),
            up: Linear::new(&path / "up", width, 4 * width),
            down: Linear::new(&path / "down", 4 * width, width),
        };
        Self {
            table: path.var_copy("table", &table),
            blocks: (0..layers).map(|layer| block(&path / layer)).collect(),
            norm: LayerNorm::new(&path / "norm", width),
            output: Linear::new(&path / "output", width, outputs),
        }
    }

    fn embed<T: Ops>(&self, features: &T) -> T {
        features.embedded(&self.table).reduced(Reduction::Sum, 2).reshaped(&[0, 0, -1])
    }

    fn forward<T: Ops>(&self, mut x: T, past: &[KeyValues<T>], bias: Option<&T>) -> (T, Vec<KeyValues<T>>) {
        let mut present = Vec::new();
        for (layer, block) in self.blocks.iter().enumerate() {
            let (attended, seen) = block.attention.forward_cached(&block.norms[0].forward(&x), past.get(layer), bias);
            x = x.plus(&attended);
            x = x.plus(&block.down.forward(&block.up.forward(&block.norms[1].forward(&x)).unary(Unary::Relu)));
            present.push(seen);
        }
        (self.output.forward(&self.norm.forward(&x)).float(), present)
    }
}

pub struct Network {
    pub sizes: Sizes,
    encoder: Stack,
    /// Only the directions of its rows count.
    pub codebook: Tensor,
    window: Linear,
    decoder: Stack,
}

pub fn unit_rows(rows: &Tensor) -> Tensor {
    rows / rows.norm_scalaropt_dim(2, [-1], true).clamp_min(1e-6)
}

impl Network {
    pub fn new(path: Path, sizes: Sizes) -> Self {
        Self {
            sizes,
            encoder: Stack::new(&path / "encoder", sizes, ENCODER_FEATURES, sizes.code_size),
            codebook: path.randn("codebook", &[sizes.codes, sizes.code_size], 0.0, (sizes.code_size as f64).powf(-0.5)),
            window: Linear::new(&path / "window", WINDOW as i64 * sizes.code_size, sizes.width),
            decoder: Stack::new(&path / "decoder", sizes, DECODER_FEATURES, (TOKENS + STRIDES) as i64),
        }
    }

    /// `[passage, primitive, code_size]`: the greatest of each channel over a primitive's tokens.
    pub fn encode<T: Ops>(&self, features: &T, padding: &T, masks: &T) -> T {
        let bias = padding.with_axis(1).with_axis(1);
        let (tokens, _) = self.encoder.forward(self.encoder.embed(features), &[], Some(&bias));
        tokens.with_axis(1).plus(&masks.with_axis(3)).reduced(Reduction::Max, 2).reshaped(&[0, 0, -1])
    }

    /// The logits of the next token and stride. `window` names rows of `vectors`; the row after its last is blank.
    pub fn decode<T: Ops>(
        &self,
        features: &T,
        window: &T,
        vectors: &Tensor,
        past: &[KeyValues<T>],
        bias: Option<&T>,
    ) -> (T, Vec<KeyValues<T>>) {
        let table = vectors.constant_pad_nd([0, 0, 0, 1]) * (self.sizes.code_size as f64).sqrt();
        let seen = self.window.forward(&window.embedded(&table).reshaped(&[0, 0, -1]));
        self.decoder.forward(self.decoder.embed(features).plus(&seen), past, bias)
    }

    /// The files of a bundle.
    pub fn export(&self) -> anyhow::Result<[(&'static str, Vec<u8>); 3]> {
        let _guard = tch::no_grad_guard();
        let codebook = unit_rows(&self.codebook);
        let Sizes { pooling, layers, width, heads, code_size, .. } = self.sizes;

        let encoder = Graph::new(Weights::Fp32);
        let features = encoder.input("features", Kind::Int64, &[DYNAMIC, DYNAMIC, 3]);
        let padding = encoder.input("padding", Kind::Float, &[DYNAMIC; 2]);
        let masks = encoder.input("masks", Kind::Float, &[DYNAMIC; 3]);
        encoder.output("likeness", &self.encode(&features, &padding, &masks).projected(&codebook, None));

        let decoder = Graph::new(Weights::Fp32);
        let features = decoder.input("features", Kind::Int64, &[DYNAMIC, 1, FEATURES as i64]);
        let window = decoder.input("window", Kind::Int64, &[DYNAMIC, 1, WINDOW as i64]);
        let rows = decoder.input("rows", Kind::Int64, &[DYNAMIC]);
        let kept = |name: &String| {
            decoder.input(name, Kind::Float, &[DYNAMIC, heads, DYNAMIC, width / heads]).picked(0, &rows)
        };
        let layer = |names: &[String]| KeyValues { keys: kept(&names[0]), values: kept(&names[1]) };
        let past: Vec<_> = cache_names("past", layers).chunks(2).map(layer).collect();
        let (logits, present) = self.decode(&features, &window, &codebook, &past, None);
        decoder.output("logits", &logits);
        for (name, value) in
            cache_names("present", layers).iter().zip(present.iter().flat_map(|seen| [&seen.keys, &seen.values]))
        {
            decoder.output(name, value);
        }

        let settings = Settings {
            pooling,
            layers,
            heads: heads as usize,
            head_size: (width / heads) as usize,
            code_size: code_size as usize,
            codebook: Vec::try_from(codebook.flatten(0, -1))?,
        };
        Ok([
            (SETTINGS_FILE, serde_json::to_vec(&settings)?),
            (ENCODER_FILE, encoder.finish()),
            (DECODER_FILE, decoder.finish()),
        ])
    }
}
