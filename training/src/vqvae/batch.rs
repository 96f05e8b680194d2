//! Pairs as the tensors of one training step.

use std::collections::HashMap;

use billet::language::primitives::Pooling;
use billet::language::primitives::decoder::{FEATURES, History, WINDOW, window};
use billet::language::primitives::pair::Token;
use billet::language::primitives::pooling::{EncoderInput, Passage};
use rand::{Rng, RngExt};
use tch::{Device, Tensor};

/// Marks the padding among targets.
pub const IGNORED: i64 = -100;

pub struct Batch {
    /// The encoder's features, padding and masks, for the distinct passages.
    pub passages: [Tensor; 3],
    /// Which of the encoder's outputs are primitives, not padding.
    pub primitives: Tensor,
    pub features: Tensor,
    /// Indices into the primitives.
    pub window: Tensor,
    pub tokens: Tensor,
    pub strides: Tensor,
}

impl Batch {
    /// With probability `noise`, a code is swapped for another, or a repeated coordinate is spelt out, as the backbone
    /// might do. The targets stay as they are.
    pub fn new(sequences: &[Vec<Token>], pooling: Pooling, noise: f64, random: &mut impl Rng, device: Device) -> Self {
        let splits: Vec<_> =
            sequences.iter().map(|tokens| pooling.split_with(tokens, || !random.random_bool(noise))).collect();
        let (mut passages, mut starts, mut count) = (Vec::new(), HashMap::<&Passage, i64>::new(), 0);
        for passage in splits.iter().flat_map(|split| &split.passages) {
            starts.entry(passage).or_insert_with(|| {
                passages.push(passage);
                count += passage.primitives() as i64;
                count - passage.primitives() as i64
            });
        }
        let input = EncoderInput::new(&passages);
        let slots = input.masks.shape()[1];
        let used =
            |(row, passage): (usize, &&Passage)| (row * slots) as i64..(row * slots + passage.primitives()) as i64;
        let primitives: Vec<i64> = passages.iter().enumerate().flat_map(used).collect();

        // Fused attention is fastest at a multiple of eight.
        let length = sequences.iter().map(Vec::len).max().unwrap_or(0).next_multiple_of(8);
        let (mut features, mut windows, mut targets, mut strides) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (row, (tokens, split)) in sequences.iter().zip(&splits).enumerate() {
            let codes = split.passages.iter().flat_map(|passage| (starts[passage]..).take(passage.primitives()));
            let codes: Vec<i64> = codes
                .map(|code| if random.random_bool(noise) { random.random_range(0..count) } else { code })
                .collect();
            let mut history = History::default();
            for (position, (&token, &cursor)) in tokens.iter().zip(&split.cursors).enumerate() {
                features.extend(history.features());
                windows.extend(window(&codes, cursor).map(|code| code.unwrap_or(count)));
                targets.push(i64::from(token));
                strides.push(split.cursors.get(position + 1).map_or(0, |next| (next - cursor) as i64));
                history.push(token);
            }
            let end = (row + 1) * length;
            features.resize(end * FEATURES, 0);
            windows.resize(end * WINDOW, count);
            targets.resize(end, IGNORED);
            strides.resize(end, IGNORED);
        }
        let by_position =
            |values: &[i64]| tensor(values, &[sequences.len(), length, values.len() / targets.len()], device);
        Self {
            passages: encoder_tensors(&input, device),
            primitives: tensor(&primitives, &[primitives.len()], device),
            features: by_position(&features),
            window: by_position(&windows),
            tokens: tensor(&targets, &[targets.len()], device),
            strides: tensor(&strides, &[strides.len()], device),
        }
    }
}

/// The encoder's features, padding and masks.
pub fn encoder_tensors(input: &EncoderInput, device: Device) -> [Tensor; 3] {
    [
        tensor(input.features.as_slice().unwrap_or_default(), input.features.shape(), device),
        tensor(input.padding.as_slice().unwrap_or_default(), input.padding.shape(), device),
        tensor(input.masks.as_slice().unwrap_or_default(), input.masks.shape(), device),
    ]
}

fn tensor<T: tch::kind::Element>(values: &[T], shape: &[usize], device: Device) -> Tensor {
    Tensor::from_slice(values).reshape(shape.iter().map(|&size| size as i64).collect::<Vec<_>>()).to_device(device)
}
