//! The VQ-VAE's loss, and the upkeep of its codebook.

use anyhow::Result;
use billet::language::primitives::decoder::STRIDES;
use billet::language::primitives::pair::TOKENS;
use serde::Deserialize;
use tch::{Kind, Reduction, Tensor};

use super::batch::{Batch, IGNORED};
use super::network::{Network, unit_rows};
use crate::nn::{Figures, MASKED, Ops, Progress, Task};

/// Steps for which a code may go unused before it is moved.
const PATIENCE: u64 = 40;
/// The share of a run after which codes stay where they are.
const SETTLED: f64 = 0.9;

/// The weight of each term.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Loss {
    pub earth_movers: f64,
    pub cross_entropy: f64,
    /// Beside the codebook's own term, whose weight is one.
    pub commitment: f64,
    /// The share of a run for which the decoder sees the encoder's own vectors. Quantising from the start collapses
    /// them onto a few codes.
    pub unquantised: f64,
}

pub struct Objective<'a> {
    network: &'a Network,
    weights: Loss,
    batches: Vec<Batch>,
    held_out: Vec<Batch>,
    /// One for each code chosen since codes were last moved.
    used: Tensor,
}

pub struct Pass {
    /// Unit vectors, a row for each primitive, with the code nearest to each and its vector.
    latents: Tensor,
    pub codes: Tensor,
    quantised: Tensor,
    /// `[batch * length, tokens + strides]`.
    pub logits: Tensor,
}

/// `rounding` is how far each vector moves to its code, from 0 to 1.
pub fn pass(network: &Network, batch: &Batch, rounding: f64) -> Pass {
    let [features, padding, masks] = &batch.passages;
    let latents = unit_rows(&network.encode(features, padding, masks).flatten(0, 1).picked(0, &batch.primitives));
    let codebook = unit_rows(&network.codebook);
    let codes = latents.detach().matmul(&codebook.detach().tr()).argmax(-1, false);
    let quantised = codebook.picked(0, &codes);
    let straight_through = &latents + (&quantised - &latents).detach() * rounding;
    let length = batch.features.size()[1];
    let causal = Tensor::full([1, 1, length, length], f64::from(MASKED), (Kind::Float, latents.device())).triu(1);
    let (logits, _) = network.decode(&batch.features, &batch.window, &straight_through, &[], Some(&causal));
    Pass { latents, codes, quantised, logits: logits.flatten(0, 1) }
}

/// The mean squared distance between predicted and true cumulative distributions, over targets that are not ignored.
pub fn squared_earth_movers(logits: &Tensor, targets: &Tensor) -> Tensor {
    let classes = Tensor::arange(logits.size()[1], (Kind::Int64, logits.device()));
    let truth = classes.ge_tensor(&targets.unsqueeze(1)).float();
    let distances = (logits.probabilities().cumsum(1, Kind::Float) - truth).square().sum_dim_intlist(1, false, None);
    let counted = targets.ne(IGNORED).float();
    (distances * &counted).sum(None) / counted.sum(None)
}

impl<'a> Objective<'a> {
    pub fn new(network: &'a Network, weights: Loss, batches: Vec<Batch>, held_out: Vec<Batch>) -> Self {
        let used = Tensor::zeros([network.sizes.codes], (Kind::Float, network.codebook.device()));
        Self { network, weights, batches, held_out, used }
    }

    /// Moves the idle codes onto the primitives that their own codes fit worst.
    fn move_idle_codes(&mut self, pass: &Pass) {
        let _guard = tch::no_grad_guard();
        let idle = self.used.eq(0.0).nonzero().flatten(0, 1);
        let count = idle.size()[0].min(pass.codes.size()[0]);
        let worst =
            (&pass.latents - &pass.quantised).square().sum_dim_intlist(1, false, None).topk(count, 0, true, false).1;
        let _ =
            self.network.codebook.share().index_copy_(0, &idle.narrow(0, 0, count), &pass.latents.picked(0, &worst));
        let _ = self.used.zero_();
    }
}

impl Task for Objective<'_> {
    fn loss(&mut self, progress: Progress) -> Result<Tensor> {
        let index = progress.step as usize % self.batches.len();
        if progress.step.is_multiple_of(PATIENCE) && progress.fraction < SETTLED {
            self.move_idle_codes(&tch::no_grad(|| pass(self.network, &self.batches[index], 1.0)));
        }
        let batch = &self.batches[index];
        let rounding = f64::from(progress.fraction >= self.weights.unquantised);
        let Pass { latents, codes, quantised, logits } = pass(self.network, batch, rounding);
        let _ = self.used.index_fill_(0, &codes, 1.0);
        let [tokens, strides] = logits.pieces(1, [TOKENS as i64, STRIDES as i64]);
        let entropy = |logits: &Tensor, targets| {
            logits.cross_entropy_loss::<Tensor>(targets, None, Reduction::Mean, IGNORED, 0.0)
        };
        let apart = |a: &Tensor, b: &Tensor| (a - b.detach()).square().sum(None) / a.size()[0] as f64;
        Ok(squared_earth_movers(&tokens, &batch.tokens) * self.weights.earth_movers
            + entropy(&tokens, &batch.tokens) * self.weights.cross_entropy
            + entropy(&strides, &batch.strides)
            + apart(&quantised, &latents)
            + apart(&latents, &quantised) * (rounding * self.weights.commitment))
    }

    fn validate(&mut self) -> Result<Figures> {
        let (mut wrong, mut codes) = (Vec::new(), Vec::new());
        for batch in &self.held_out {
            let pass = pass(self.network, batch, 1.0);
            let missed = pass.logits.narrow(1, 0, TOKENS as i64).argmax(1, false).ne_tensor(&batch.tokens);
            wrong.push(
                (missed.float() * batch.tokens.ne(IGNORED))
                    .view([batch.features.size()[0], -1])
                    .sum_dim_intlist(1, false, None),
            );
            codes.push(pass.codes);
        }
        let wrong = Tensor::cat(&wrong, 0);
        let used = self.used.zeros_like().index_fill(0, &Tensor::cat(&codes, 0), 1.0).sum(None);
        let figures = [
            ("exact pairs", wrong.eq(0.0).float().mean(None)),
            ("wrong tokens a pair", wrong.mean(None)),
            ("codes used", used),
        ];
        Ok(figures.map(|(name, value)| (name.to_owned(), value.double_value(&[]))).into())
    }
}
