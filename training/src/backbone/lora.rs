//! The weights that tuning learns, on top of a frozen model.

use tch::nn::{Init, Path};
use tch::{Kind, Tensor};

use super::llama::{Layer, Llama};
use super::model::Model;
use super::recipe::Lora;
use crate::nn::Ops;
use crate::vqvae::coordinates;

/// One kind of matrix in every layer, stacked so that a single product merges them all.
struct Stack {
    frozen: Tensor,
    up: Tensor,
    down: Tensor,
}

/// A change to the CAD vocabulary's embeddings or logits.
struct TableChange {
    words: Tensor,
    /// A change for each code, and one that is linear in its traits, so that what one code learns helps its like.
    codes: Option<(Tensor, Tensor)>,
}

impl TableChange {
    fn new(path: Path, model: &Model, traits: &Tensor, tune_codes: bool) -> Self {
        let (width, shape) = (model.llama.logits.size()[1], traits.size());
        let codes = || (path.zeros("codes", &[shape[0], width]), path.zeros("by_traits", &[shape[1], width]));
        Self {
            words: path.zeros("words", &[i64::from(model.cad_tokens()) - shape[0], width]),
            codes: tune_codes.then(codes),
        }
    }

    fn apply(&self, table: &Tensor, traits: &Tensor) -> Tensor {
        let codes = self.codes.as_ref().map(|(each, by_traits)| each.addmm(traits, by_traits));
        let change = Tensor::cat(&[Some(self.words.share()), codes].into_iter().flatten().collect::<Vec<_>>(), 0);
        table + change.constant_pad_nd([0, 0, 0, table.size()[0] - change.size()[0]])
    }
}

pub struct Adapted {
    /// Its layers hold only their norms; their matrices are in `stacks`.
    frozen: Llama,
    /// For each code, its VQ-VAE vector, or what it says where that is known.
    traits: Tensor,
    stacks: [Stack; 4],
    embeddings: TableChange,
    /// A change to every row of the embeddings.
    pieces: Option<Tensor>,
    logits: TableChange,
    final_norm: Tensor,
    scale: f64,
}

impl Adapted {
    pub fn new(path: Path, model: &Model, lora: &Lora) -> Self {
        let (llama, device) = (&model.llama, path.device());
        let stack = |kind: usize| {
            let frozen = Tensor::stack(&llama.layers.iter().map(|layer| &layer.matrices[kind]).collect::<Vec<_>>(), 0);
            let (layers, outputs, inputs) = frozen.size3().expect("a stack of matrices");
            let spread = Init::Randn { mean: 0.0, stdev: (inputs as f64).powf(-0.5) };
            let up = (&path / kind).zeros("up", &[layers, outputs, lora.rank]);
            Stack {
                frozen: frozen.to(device),
                up,
                down: (&path / kind).var("down", &[layers, lora.rank, inputs], spread),
            }
        };
        let norms_of = |layer: &Layer| Layer {
            norms: layer.norms.each_ref().map(|norm| norm.to(device)),
            matrices: Default::default(),
        };
        let frozen = Llama {
            architecture: llama.architecture,
            embeddings: llama.embeddings.to(device),
            layers: llama.layers.iter().map(norms_of).collect(),
            final_norm: Tensor::new(),
            logits: llama.logits.to(device),
        };
        let traits = Some(coordinates::traits()).filter(|traits| traits.size()[0] == model.codebook.size()[0]);
        let traits = traits.unwrap_or_else(|| model.codebook.share());
        Self {
            frozen,
            stacks: std::array::from_fn(stack),
            embeddings: TableChange::new(&path / "embeddings", model, &traits, lora.tune_codes),
            pieces: lora.tune_text.then(|| path.zeros("pieces", &llama.embeddings.size())),
            logits: TableChange::new(&path / "logits", model, &traits, lora.tune_codes),
            final_norm: path.var_copy("final_norm", &llama.final_norm.to_kind(Kind::Float)),
            traits: traits.to(device),
            scale: lora.alpha / lora.rank as f64,
        }
    }

    /// The model with all changes added in. Doing this once a step costs less than a second path for every token.
    pub fn merged(&self) -> Llama {
        let merge = |Stack { frozen, up, down }: &Stack| {
            frozen.lowered().baddbmm(&up.lowered(), &down.lowered(), 1.0, self.scale).unbind(0)
        };
        let matrices = self.stacks.each_ref().map(merge);
        let layer = |(index, layer): (usize, &Layer)| Layer {
            norms: layer.norms.each_ref().map(Ops::share),
            matrices: matrices.each_ref().map(|of_kind| of_kind[index].share()),
        };
        let embeddings = self.embeddings.apply(&self.frozen.embeddings, &self.traits);
        Llama {
            architecture: self.frozen.architecture,
            embeddings: self.pieces.iter().fold(embeddings, |table, change| table + change),
            layers: self.frozen.layers.iter().enumerate().map(layer).collect(),
            final_norm: self.final_norm.share(),
            logits: self.logits.apply(&self.frozen.logits, &self.traits),
        }
    }
}
