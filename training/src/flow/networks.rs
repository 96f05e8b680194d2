//! The skeleton network, the guidance network and the Bayesian update.

use std::f64::consts::{FRAC_PI_2, PI};

use billet::flow::{Condition, tokens};
use serde::Deserialize;
use tch::nn::{Init, Path};
use tch::{Kind, Tensor};

use super::solver::Solver;
use crate::nn::{Attention, Linear, Ops, Reduction, Unary};

pub const LENGTH: i64 = tokens::LENGTH as i64;
pub const CLASSES: i64 = tokens::CLASSES as i64;
pub const FEATURES: i64 = Condition::FEATURES as i64;
/// The name of the solver's weights, and of the folder in which it is first trained alone.
pub const SOLVER: &str = "solver";

/// Each number of the context is seen through a sine and a cosine of these frequencies.
const CONTEXT_FREQUENCIES: [f32; 4] = [0.3, 1.0, 3.0, 9.0];
/// Waves over the range of a token's number, in half turns.
const VALUE_FREQUENCIES: [f64; 14] = [1.0, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0, 17.0, 24.0, 34.0, 48.0, 68.0, 96.0, 136.0];
/// How far the belief alone can rule a token out. The skeleton network can overrule this much.
pub const LEAST_BELIEF: f64 = 1e-6;
/// Of the RMS norms, which ONNX Runtime computes three times as fast as layer norms.
const EPSILON: f64 = 1e-5;

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Size {
    pub layers: i64,
    pub width: i64,
    pub heads: i64,
    /// The width at which time and the condition are embedded.
    pub context: i64,
}

/// A vector for each token: a learnt one, plus a learnt map of smooth functions of its number.
struct TokenVectors {
    table: Tensor,
    map: Tensor,
    functions: Tensor,
}

impl TokenVectors {
    fn new(path: Path, width: i64, deviation: f64) -> Self {
        let row = |token: usize| {
            let (level, signed) = (token as f64, token as f64 - 128.0);
            let mut row =
                vec![1.0, signed / 64.0, signed.abs() / 64.0 - 1.0, level.ln_1p() - 4.0, signed.abs().ln_1p() - 3.5];
            row.extend(
                VALUE_FREQUENCIES.iter().flat_map(|turns| <[f64; 2]>::from((PI * turns * signed / 256.0).sin_cos())),
            );
            row.into_iter().map(move |value| if token < tokens::VALUES { value as f32 } else { 0.0 })
        };
        let functions: Vec<_> = (0..tokens::CLASSES).flat_map(row).collect();
        let functions = Tensor::from_slice(&functions).view([CLASSES, -1]).to_device(path.device());
        let normal = |stdev| Init::Randn { mean: 0.0, stdev };
        let table = path.var("table", &[CLASSES, width], normal(deviation));
        Self { table, map: path.var("map", &[functions.size()[1], width], normal(deviation / 4.0)), functions }
    }

    /// `[classes, width]`.
    fn matrix(&self) -> Tensor {
        self.table.addmm(&self.functions, &self.map)
    }
}

struct Block {
    attention_norm: Tensor,
    attention: Attention,
    /// A bias for each head and each distance between two positions.
    by_distance: Tensor,
    norm: Tensor,
    modulation: Linear,
    expand: Linear,
    contract: Linear,
}

/// A bidirectional transformer over a belief, whose layers a context scales and shifts.
struct Trunk {
    size: Size,
    /// Embed the belief and its square root, which shows weak evidence better.
    tokens: [TokenVectors; 2],
    positions: Tensor,
    distances: Tensor,
    frequencies: Tensor,
    phases: Tensor,
    context: [Linear; 3],
    blocks: Vec<Block>,
    norm: Tensor,
}

impl Trunk {
    fn new(path: &Path, size: Size, context_numbers: i64) -> Self {
        let Size { layers, width, heads, context } = size;
        let block = |path: Path| Block {
            attention_norm: path.ones("attention_norm", &[width]),
            attention: Attention::new(&path / "attention", width, heads),
            by_distance: path.var_copy("by_distance", &nearby_first(heads)),
            norm: path.ones("norm", &[width]),
            modulation: Linear::zeroed(&path / "modulation", context, 2 * width),
            expand: Linear::new(&path / "expand", width, 4 * width),
            contract: Linear::zeroed(&path / "contract", 4 * width, width),
        };
        let positions = Tensor::arange(LENGTH, (Kind::Int64, path.device()));
        let frequencies = Tensor::from_slice(&CONTEXT_FREQUENCIES).repeat([2]).to_device(path.device());
        let phases = Tensor::from_slice(&[[0.0; 4], [FRAC_PI_2 as f32; 4]].concat()).to_device(path.device());
        Self {
            size,
            tokens: ["belief", "root"].map(|name| TokenVectors::new(path / name, width, 0.1)),
            positions: path.randn("positions", &[LENGTH, width], 0.0, 0.1),
            distances: (positions.unsqueeze(0) - positions.unsqueeze(1) + (LENGTH - 1)).view([-1]),
            context: [
                Linear::new(path / "context_in", context_numbers * frequencies.size()[0], context),
                Linear::new(path / "context_hidden", context, context),
                Linear::new(path / "context_out", context, width),
            ],
            frequencies,
            phases,
            blocks: (0..layers).map(|index| block(path / "blocks" / index)).collect(),
            norm: path.ones("norm", &[width]),
        }
    }

    /// `belief` is `[batch, length, classes]`, and `numbers` is `[batch, context numbers]`.
    fn forward<T: Ops>(&self, belief: &T, numbers: &T) -> T {
        let angles =
            numbers.with_axis(-1).times(&belief.constant(&self.frequencies)).plus(&belief.constant(&self.phases));
        let context = self.context[0].forward(&angles.unary(Unary::Sin).reshaped(&[0, 1, -1])).unary(Unary::Silu);
        let context = self.context[1].forward(&context).unary(Unary::Silu);
        let embedded = |x: &T, vectors: &TokenVectors| x.projected(&vectors.matrix().tr(), None);
        let mut x = embedded(belief, &self.tokens[0])
            .plus(&embedded(&belief.unary(Unary::Sqrt), &self.tokens[1]))
            .plus(&self.context[2].forward(&context))
            .plus(&belief.constant(&self.positions));
        for block in &self.blocks {
            let bias = (&block.by_distance * BIAS_GAIN).index_select(1, &self.distances).view([1, -1, LENGTH, LENGTH]);
            x = x.plus(
                &block.attention.forward(&x.rms_normed(&block.attention_norm, EPSILON), Some(&x.constant(&bias))),
            );
            let [scale, shift] = block.modulation.forward(&context).pieces(-1, [self.size.width; 2]);
            let modulated = x.rms_normed(&block.norm, EPSILON).times(&scale.shifted(1.0)).plus(&shift);
            x = x.plus(&block.contract.forward(&block.expand.forward(&modulated).unary(Unary::Gelu)));
        }
        x.rms_normed(&self.norm, EPSILON)
    }
}

/// The attention bias is stored this much smaller than it acts, so that it learns as fast as the matrices do.
const BIAS_GAIN: f64 = 5.0;

/// Biases that start each head looking at its neighbours, the first closely and the last hardly at all.
fn nearby_first(heads: i64) -> Tensor {
    let options = (Kind::Float, tch::Device::Cpu);
    let slopes = (Tensor::linspace(0.0, -4.5, heads, options)).exp().unsqueeze(1);
    -slopes * (Tensor::arange(2 * LENGTH - 1, options) - (LENGTH - 1)).abs().clamp_max(16.0) / (2.0 * BIAS_GAIN)
}

/// Tells, from a belief, the time and a condition, which token stands at each position.
pub struct Skeleton {
    trunk: Trunk,
    output: TokenVectors,
    solver: Solver,
    bias: Tensor,
}

impl Skeleton {
    pub fn new(path: &Path, size: Size) -> Self {
        let output = TokenVectors::new(path / "output", size.width, 0.01);
        let solver = Solver::new(path / SOLVER);
        Self { trunk: Trunk::new(path, size, 1 + FEATURES), output, solver, bias: path.zeros("bias", &[CLASSES]) }
    }

    /// Logits. The belief is the likelihood of each token, so adding its logarithm leaves only the prior to learn.
    pub fn forward<T: Ops>(&self, belief: &T, time: &T, condition: &T) -> T {
        let hidden = self.trunk.forward(belief, &T::joined(&[time, condition], 1));
        let evidence = belief.shifted(LEAST_BELIEF).unary(Unary::Log);
        let penalty = self.solver.penalty(&self.solver.bells(belief, condition));
        evidence.plus(&hidden.projected(&self.output.matrix(), Some(&self.bias))).minus(&penalty)
    }
}

/// Tells, from a belief and the time, what area and volume the finished part will have.
pub struct Guidance {
    trunk: Trunk,
    head: [Linear; 2],
}

impl Guidance {
    pub fn new(path: &Path, size: Size) -> Self {
        let head =
            [Linear::new(path / "hidden", size.width, size.width), Linear::zeroed(path / "output", size.width, 4)];
        Self { trunk: Trunk::new(path, size, 1), head }
    }

    /// `[batch, 4]`: the means, then the logarithms of the variances, of the standardised area and volume.
    pub fn forward<T: Ops>(&self, belief: &T, time: &T) -> T {
        let pooled = self.trunk.forward(belief, time).reduced(Reduction::Mean, 1);
        let estimates = self.head[1].forward(&self.head[0].forward(&pooled).unary(Unary::Gelu));
        estimates.float().reshaped(&[-1, 4]).clamped(-9.0, 9.0)
    }
}
