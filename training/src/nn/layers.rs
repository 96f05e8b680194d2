//! Layers with weights.

use tch::Tensor;
use tch::nn::{Init, Path};

use super::{Heads, Ops};

pub struct Linear {
    /// `[outputs, inputs]`.
    pub weight: Tensor,
    pub bias: Tensor,
}

impl Linear {
    pub fn new(path: Path, inputs: i64, outputs: i64) -> Self {
        let bound = (inputs as f64).powf(-0.5);
        Self::starting_from(path, inputs, outputs, Init::Uniform { lo: -bound, up: bound })
    }

    /// A layer that starts by giving zeros, for the end of a residual branch or a modulation.
    pub fn zeroed(path: Path, inputs: i64, outputs: i64) -> Self {
        Self::starting_from(path, inputs, outputs, Init::Const(0.0))
    }

    fn starting_from(path: Path, inputs: i64, outputs: i64, init: Init) -> Self {
        Self { weight: path.var("weight", &[outputs, inputs], init), bias: path.zeros("bias", &[outputs]) }
    }

    pub fn forward<T: Ops>(&self, x: &T) -> T {
        x.projected(&self.weight, Some(&self.bias))
    }
}

pub struct LayerNorm {
    weight: Tensor,
    bias: Tensor,
}

impl LayerNorm {
    pub fn new(path: Path, width: i64) -> Self {
        Self { weight: path.ones("weight", &[width]), bias: path.zeros("bias", &[width]) }
    }

    pub fn forward<T: Ops>(&self, x: &T) -> T {
        x.layer_normed(&self.weight, &self.bias, 1e-5)
    }
}

/// What attention looks at, each as `[batch, heads, length, size]`.
pub struct KeyValues<T> {
    pub keys: T,
    pub values: T,
}

impl<T: Ops> KeyValues<T> {
    /// These entries, after those of a cache if there is one.
    pub fn after(self, past: Option<&Self>) -> Self {
        let Some(past) = past else { return self };
        Self { keys: T::joined(&[&past.keys, &self.keys], 2), values: T::joined(&[&past.values, &self.values], 2) }
    }
}

/// Multi-head attention on `[batch, length, width]`. Masks are biases: see [`super::MASKED`].
pub struct Attention {
    /// Queries, keys and values in one product.
    input: Linear,
    output: Linear,
    heads: Heads,
}

impl Attention {
    pub fn new(path: Path, width: i64, heads: i64) -> Self {
        Self {
            input: Linear::new(&path / "input", width, 3 * width),
            output: Linear::new(&path / "output", width, width),
            heads: Heads { query: heads, key_value: heads, size: width / heads },
        }
    }

    /// Self-attention.
    pub fn forward<T: Ops>(&self, x: &T, bias: Option<&T>) -> T {
        self.forward_cached(x, None, bias).0
    }

    /// Self-attention over a cache and then `x`. Returns the longer cache too.
    pub fn forward_cached<T: Ops>(&self, x: &T, past: Option<&KeyValues<T>>, bias: Option<&T>) -> (T, KeyValues<T>) {
        let all = self.input.forward(x).split_heads(self.heads.size);
        let [queries, keys, values] = all.pieces(1, [self.heads.query; 3]);
        let seen = KeyValues { keys, values }.after(past);
        (self.mix(&queries, &seen, bias), seen)
    }

    /// Prepares another sequence for [`Attention::cross`].
    pub fn memory<T: Ops>(&self, source: &T) -> KeyValues<T> {
        let [keys, values] = self.project(source, 1, 2).pieces(1, [self.heads.query; 2]);
        KeyValues { keys, values }
    }

    /// Cross-attention.
    pub fn cross<T: Ops>(&self, x: &T, memory: &KeyValues<T>, bias: Option<&T>) -> T {
        self.mix(&self.project(x, 0, 1), memory, bias)
    }

    /// Applies `count` of the input layer's three parts, from the `first`.
    fn project<T: Ops>(&self, x: &T, first: i64, count: i64) -> T {
        let width = self.heads.query * self.heads.size;
        let rows = |all: &Tensor| all.narrow(0, first * width, count * width);
        x.projected(&rows(&self.input.weight), Some(&rows(&self.input.bias))).split_heads(self.heads.size)
    }

    fn mix<T: Ops>(&self, queries: &T, seen: &KeyValues<T>, bias: Option<&T>) -> T {
        self.output.forward(&queries.attend(&seen.keys, &seen.values, bias, self.heads).merge_heads())
    }
}
