//! The part of the skeleton network that works out an extrusion's size and depth.
//!
//! Area and volume are sums over a sketch's curves, times powers of the size and the depth. Attention learns that
//! slowly, so this network has the same form: it sums what it sees around each token, and works in logarithms.

use billet::flow::tokens;
use billet::formats::vector;
use tch::nn::Path;
use tch::{Kind, Tensor};

use super::networks::{CLASSES, FEATURES, LENGTH};
use crate::nn::{Binary, Linear, Ops, Reduction, Unary};

pub const OFFSETS: [i64; 2] = [tokens::SIZE_OFFSET as i64, tokens::DEPTH_OFFSET as i64];
/// The places that a token sees, from the corner before a curve's command to its last number.
const WINDOW: [i64; 7] = [-3, -2, -1, 0, 1, 2, 3];
/// What is read from each position's belief: [`traits`], and how settled it is.
const CHANNELS: i64 = 10;
const WIDTH: i64 = 48;
const SUMS: i64 = 8;

pub struct Solver {
    /// `[classes, channels - 1]`.
    traits: Tensor,
    curves: [Linear; 3],
    context: Linear,
    head: [Linear; 3],
}

/// For each token: whether it is an extrusion; the logarithms of its number as a size and as a depth; its number,
/// signed and not; and whether it is a line, an arc, a circle or the start of a loop.
fn traits(path: &Path) -> Tensor {
    let levels = Tensor::arange(CLASSES, (Kind::Float, path.device()));
    let (is_value, signed) = (levels.lt(tokens::VALUES as i64), &levels - 128.0);
    let [extrude, others @ ..] = [vector::EXTRUDE, vector::LINE, vector::ARC, vector::CIRCLE, vector::START_LOOP]
        .map(|command| levels.eq(tokens::VALUES as i64 + i64::from(command)).float());
    let numbers = [(&levels + 0.2).log() - 4.0, (signed.abs() + 0.2).log() - 3.0, signed / 64.0, &levels / 64.0];
    let numbers = numbers.map(|number| number * &is_value);
    Tensor::stack(&[extrude].into_iter().chain(numbers).chain(others).collect::<Vec<_>>(), 1)
}

/// Each position gets what stands `offset` after it.
fn ahead<T: Ops>(x: &T, offset: i64) -> T {
    let cut = offset.rem_euclid(LENGTH);
    if cut == 0 { x.share() } else { T::joined(&[&x.sliced(1, cut, LENGTH), &x.sliced(1, 0, cut)], 1) }
}

impl Solver {
    pub fn new(path: Path) -> Self {
        let window = CHANNELS * WINDOW.len() as i64;
        let linear = |name: &str, inputs, outputs| Linear::new(&path / name, inputs, outputs);
        Self {
            traits: traits(&path),
            curves: [linear("curves_in", window, WIDTH), linear("gate", WIDTH, WIDTH), linear("sums", WIDTH, SUMS)],
            context: linear("context", 2 * SUMS + FEATURES, WIDTH),
            head: [
                linear("own", window, WIDTH),
                linear("hidden", WIDTH, WIDTH),
                Linear::zeroed(&path / "out", WIDTH, 4),
            ],
        }
    }

    /// `[batch, length, 4]`: the centres, then the sharpnesses, of a bell over the logarithm of a size and of one over
    /// that of a depth. Each is flat except where the belief has that token.
    pub fn bells<T: Ops>(&self, belief: &T, condition: &T) -> T {
        let read = belief.binary(Binary::MatMul, &belief.constant(&self.traits)).float();
        let settled = belief.times(belief).reduced(Reduction::Sum, -1);
        // A belief that has not settled is mostly noise.
        let read = T::joined(&[&read.times(&settled), &settled], 2);
        let window = T::joined(&WINDOW.map(|offset| ahead(&read, offset)).each_ref(), 2);

        let curves = self.curves[0].forward(&window).unary(Unary::Gelu);
        let sums = self.curves[2].forward(&curves.times(&self.curves[1].forward(&curves))).float();
        let is_curve = read.sliced(2, 5, 8).reduced(Reduction::Sum, -1);
        let sums = sums.times(&is_curve).reduced(Reduction::Sum, 1);
        let logarithms = sums.times(&sums).shifted(1e-3).unary(Unary::Log).scaled(0.5);
        let context =
            self.context.forward(&T::joined(&[&sums.unary(Unary::Tanh), &logarithms, &condition.with_axis(1)], 2));
        let hidden = self.head[0].forward(&window).plus(&context);
        let hidden = hidden.plus(&self.head[1].forward(&hidden.unary(Unary::Gelu)));
        let [centres, sharpness] = self.head[2].forward(&hidden.unary(Unary::Gelu)).float().pieces(-1, [2, 2]);
        let is_there = T::joined(&OFFSETS.map(|offset| ahead(&read.sliced(2, 0, 1), -offset)).each_ref(), 2);
        T::joined(&[&centres, &sharpness.clamped(-9.0, 7.0).unary(Unary::Exp).times(&is_there)], 2)
    }

    /// What the bells take from each token's logit. They have Student's heavy tails, so that a second solution, as of
    /// a long part beside a flat one, does not blur the first.
    pub fn penalty<T: Ops>(&self, bells: &T) -> T {
        let [size, depth, size_sharpness, depth_sharpness] = bells.pieces(-1, [1; 4]);
        let [size, depth] =
            [(1, size, size_sharpness), (2, depth, depth_sharpness)].map(|(column, centre, sharpness)| {
                // Commands lie far from any bell.
                let logarithms = self.traits.select(1, column).copy().index_fill_(0, &self.commands(), 9.0);
                let distance = bells.constant(&logarithms).minus(&centre);
                distance.times(&distance).times(&sharpness).shifted(1.0)
            });
        size.times(&depth).unary(Unary::Log).scaled(1.5)
    }

    fn commands(&self) -> Tensor {
        Tensor::arange_start(tokens::VALUES as i64, CLASSES, (Kind::Int64, self.traits.device()))
    }
}
