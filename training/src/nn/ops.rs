//! The operations that a network may use. Each has a libtorch and an ONNX implementation.

use serde::{Deserialize, Serialize};
use tch::Tensor;

#[derive(Clone, Copy, Debug)]
pub enum Unary {
    Relu,
    Gelu,
    Silu,
    Sigmoid,
    Tanh,
    Softplus,
    Exp,
    Log,
    Sqrt,
    Sin,
    Cos,
    Abs,
}

/// These broadcast, as in NumPy.
#[derive(Clone, Copy, Debug)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Max,
    Min,
    MatMul,
}

#[derive(Clone, Copy, Debug)]
pub enum Reduction {
    Sum,
    Mean,
    Max,
}

/// The layout of attention heads. Consecutive query heads share a key-value head where there are fewer of those.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub struct Heads {
    pub query: i64,
    pub key_value: i64,
    pub size: i64,
}

/// A tensor in libtorch, or a value in an ONNX graph. No operation tells a size, so batch and length stay dynamic.
/// Axes may be negative. Arguments of type [`Tensor`] are weights, which export stores in the graph.
pub trait Ops: Sized {
    /// Brings a weight, or anything computed from weights alone, to where `self` lives.
    fn constant(&self, value: &Tensor) -> Self;
    /// Another handle on the same value.
    fn share(&self) -> Self;
    fn unary(&self, operation: Unary) -> Self;
    fn binary(&self, operation: Binary, other: &Self) -> Self;
    fn scaled(&self, factor: f64) -> Self;
    fn shifted(&self, amount: f64) -> Self;
    fn clamped(&self, low: f64, high: f64) -> Self;
    /// Casts integers, or the bf16 that mixed precision leaves, to fp32.
    fn float(&self) -> Self;
    /// Casts to the type of matrix products, so that what follows stays in bf16 under mixed precision.
    fn lowered(&self) -> Self;
    /// Keeps the axis, with size 1.
    fn reduced(&self, reduction: Reduction, axis: i64) -> Self;
    /// Softmax over the last axis.
    fn probabilities(&self) -> Self;
    /// Log-softmax over the last axis.
    fn log_probabilities(&self) -> Self;

    /// A size of 0 keeps that axis's size, and one of -1 takes what is left.
    fn reshaped(&self, shape: &[i64]) -> Self;
    fn permuted(&self, axes: &[i64]) -> Self;
    fn with_axis(&self, axis: i64) -> Self;
    fn sliced(&self, axis: i64, start: i64, end: i64) -> Self;
    /// Cuts an axis into consecutive pieces. This trains faster than a slice for each.
    fn pieces<const N: usize>(&self, axis: i64, sizes: [i64; N]) -> [Self; N];
    fn joined(parts: &[&Self], axis: i64) -> Self;
    /// The entries along `axis` that a list of integers names.
    fn picked(&self, axis: i64, indices: &Self) -> Self;
    /// Adds each of `amounts` at the place along `axis` that the integer in the same position of `indices` names.
    fn added_at(&self, axis: i64, indices: &Self, amounts: &Self) -> Self;

    /// The rows of `table` that these integers name, on a new last axis.
    fn embedded(&self, table: &Tensor) -> Self;
    /// `self · weightᵀ + bias`, with `weight` as `[outputs, inputs]`.
    fn projected(&self, weight: &Tensor, bias: Option<&Tensor>) -> Self;
    fn layer_normed(&self, weight: &Tensor, bias: &Tensor, epsilon: f64) -> Self;
    fn rms_normed(&self, weight: &Tensor, epsilon: f64) -> Self;
    /// Scaled dot-product attention of these queries, all as `[batch, heads, length, size]`. `bias` is added to the
    /// scores `[batch, heads, queries, keys]`; with shared key-value heads it is `[batch, 1, queries, keys]`.
    fn attend(&self, keys: &Self, values: &Self, bias: Option<&Self>, heads: Heads) -> Self;

    fn plus(&self, other: &Self) -> Self {
        self.binary(Binary::Add, other)
    }

    fn minus(&self, other: &Self) -> Self {
        self.binary(Binary::Subtract, other)
    }

    fn times(&self, other: &Self) -> Self {
        self.binary(Binary::Multiply, other)
    }

    /// `[batch, length, heads * size]` to `[batch, heads, length, size]`.
    fn split_heads(&self, size: i64) -> Self {
        self.reshaped(&[0, 0, -1, size]).permuted(&[0, 2, 1, 3])
    }

    /// The inverse of [`Ops::split_heads`].
    fn merge_heads(&self) -> Self {
        self.permuted(&[0, 2, 1, 3]).reshaped(&[0, 0, -1])
    }
}
