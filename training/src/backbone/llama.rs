//! The Llama architecture, over the CAD vocabulary.

use serde::{Deserialize, Serialize};
use tch::Tensor;

use crate::nn::{Heads, KeyValues, Ops, Unary};

/// What the weights' shapes do not tell.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub struct Architecture {
    pub heads: Heads,
    pub rope_theta: f64,
    pub norm_epsilon: f64,
}

pub struct Layer {
    /// Before attention, and before the feed-forward block.
    pub norms: [Tensor; 2],
    /// Queries, keys and values; attention's output; gate and up; down.
    pub matrices: [Tensor; 4],
}

pub struct Llama {
    pub architecture: Architecture,
    /// The CAD vocabulary, then the pieces of text.
    pub embeddings: Tensor,
    pub layers: Vec<Layer>,
    pub final_norm: Tensor,
    /// The CAD vocabulary alone.
    pub logits: Tensor,
}

pub struct Inputs<T> {
    /// `[rows, length]`.
    pub ids: T,
    /// `[rows, length]`, as floats.
    pub positions: T,
    /// The attention bias, `[rows, 1, length, cached + length]`.
    pub mask: T,
    /// The tokens to give logits after, counted through all rows.
    pub wanted: T,
}

impl Llama {
    /// Returns `[wanted, CAD tokens]` logits, and each layer's cache. `past` is empty, or has an entry for each layer.
    pub fn forward<T: Ops>(&self, inputs: &Inputs<T>, past: &[KeyValues<T>]) -> (T, Vec<KeyValues<T>>) {
        let Architecture { heads, norm_epsilon, .. } = self.architecture;
        let width = self.embeddings.size()[1];
        let rotation = Rotation::new(&inputs.positions, &self.architecture);
        let mut x = inputs.ids.embedded(&self.embeddings).lowered();
        let mut present = Vec::new();
        for (index, Layer { norms, matrices: [input, output, widen, narrow] }) in self.layers.iter().enumerate() {
            let all = x.rms_normed(&norms[0], norm_epsilon).projected(input, None).reshaped(&[0, 0, -1, heads.size]);
            let [turning, values] = all.pieces(2, [heads.query + heads.key_value, heads.key_value]);
            let [queries, keys] = rotation.apply(&turning).pieces(2, [heads.query, heads.key_value]);
            let [queries, keys, values] = [queries, keys, values].map(|part| part.permuted(&[0, 2, 1, 3]));
            let seen = KeyValues { keys, values }.after(past.get(index));
            let mut mixed = queries.attend(&seen.keys, &seen.values, Some(&inputs.mask), heads).merge_heads();
            present.push(seen);
            if index + 1 == self.layers.len() {
                // From here on, no token looks at another.
                x = x.reshaped(&[-1, width]).picked(0, &inputs.wanted);
                mixed = mixed.reshaped(&[-1, heads.query * heads.size]).picked(0, &inputs.wanted);
            }
            x = x.plus(&mixed.projected(output, None));
            let normed = x.rms_normed(&norms[1], norm_epsilon);
            // Two products leave both halves contiguous, which the element-wise kernels need to be fast.
            let [gate, up] = widen.pieces(0, [widen.size()[0] / 2; 2]).map(|half| normed.projected(&half, None));
            x = x.plus(&gate.unary(Unary::Silu).times(&up).projected(narrow, None));
        }
        (x.rms_normed(&self.final_norm, norm_epsilon).projected(&self.logits, None), present)
    }
}

/// Rotary position embedding, which pairs each entry in the first half of a head with one in the second.
struct Rotation<T> {
    cosines: T,
    /// Negated in the first half.
    sines: T,
    half: i64,
}

impl<T: Ops> Rotation<T> {
    fn new(positions: &T, architecture: &Architecture) -> Self {
        let half = architecture.heads.size / 2;
        let rate = |i: i64| architecture.rope_theta.powf(-(i as f64) / half as f64) as f32;
        let rates: Vec<f32> = (0..half).map(|i| -rate(i)).chain((0..half).map(rate)).collect();
        let angles = positions.reshaped(&[0, 0, 1, 1]).times(&positions.constant(&Tensor::from_slice(&rates)));
        Self { cosines: angles.unary(Unary::Cos).lowered(), sines: angles.unary(Unary::Sin).lowered(), half }
    }

    /// Turns `[rows, length, heads, size]`.
    fn apply(&self, x: &T) -> T {
        let [first, second] = x.pieces(3, [self.half; 2]);
        x.times(&self.cosines).plus(&T::joined(&[&second, &first], 3).times(&self.sines))
    }
}
