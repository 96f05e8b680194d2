//! Described shapes: the primitive VQ-VAE of CAD-Tokenizer, between a part's steps and the backbone's codes.
//!
//! A step is drawn on a [`Frame`] as a [`Pair`], spelt in tokens, split into primitives and encoded. Decoding runs
//! under the automaton in [`syntax`]. What comes back is tidied into a new part, or carried into the part being edited.

mod build;
pub mod decoder;
pub mod frame;
pub mod pair;
pub mod pooling;
mod revise;
pub mod syntax;
#[cfg(test)]
mod tests;
mod tidy;

use std::collections::{HashMap, HashSet};
use std::sync::{PoisonError, RwLock};

use serde::{Deserialize, Serialize};

pub use build::{ASSUMED_SIZE_MM, part_of};
pub use decoder::Search;
pub use frame::Frame;
pub use pair::Pair;
pub use pooling::Pooling;
use pooling::{EncoderInput, MAX_TOKENS, Passage};
pub use revise::{Change, revise};

use crate::runtime::{Bundle, Graph, Output, Runtime, Value};
use crate::{Error, Part, Result};

/// An entry of the codebook.
pub type Code = u16;

/// Codes in the largest part that can be shown to the backbone.
pub const MAX_CODES: usize = 120;

pub const SETTINGS_FILE: &str = "primitives.json";
pub const ENCODER_FILE: &str = "primitives-encoder.onnx";
pub const DECODER_FILE: &str = "primitives-decoder.onnx";

/// Rows in one run of a graph, which bounds memory in bulk work.
const BATCH: usize = 64;

/// What the bundle says of its VQ-VAE.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Settings {
    pub pooling: Pooling,
    /// The shape of the decoder's cache.
    pub layers: usize,
    pub heads: usize,
    pub head_size: usize,
    pub code_size: usize,
    /// One unit vector after another.
    pub codebook: Vec<f32>,
}

pub struct Primitives {
    settings: Settings,
    encoder: Graph,
    decoder: Graph,
    search: Search,
    /// The code of each primitive met so far. Only pooling by coordinate, which has under a thousand, is remembered.
    known: RwLock<HashMap<Passage, Vec<Code>>>,
}

impl Primitives {
    pub fn load(runtime: &Runtime, bundle: &Bundle) -> Result<Self> {
        let settings: Settings = bundle.json(SETTINGS_FILE)?;
        if settings.code_size == 0 || settings.codebook.len() < settings.code_size {
            return Err(Error::Bundle(format!("{SETTINGS_FILE} has no codebook")));
        }
        let (encoder, decoder) = (runtime.graph(bundle, ENCODER_FILE)?, runtime.graph(bundle, DECODER_FILE)?);
        Ok(Self { settings, encoder, decoder, search: Search::default(), known: RwLock::default() })
    }

    /// Decodes in another way than under the automaton, for comparison.
    pub fn with_search(self, search: Search) -> Self {
        Self { search, ..self }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The code vectors, each of `settings().code_size` numbers.
    pub fn codebook(&self) -> &[f32] {
        &self.settings.codebook
    }

    /// The codes of each step of a valid part, or `None` if there would be more than [`MAX_CODES`].
    pub fn encode(&self, part: &Part) -> Result<Option<Vec<Vec<Code>>>> {
        if part.curve_count() > MAX_CODES {
            return Ok(None);
        }
        let codes = self.encode_pairs(&Frame::around(part).draw(part))?;
        Ok(codes.filter(|codes| codes.iter().map(Vec::len).sum::<usize>() <= MAX_CODES))
    }

    /// The codes of each pair, or `None` if one is longer than the networks take.
    pub fn encode_pairs(&self, pairs: &[Pair]) -> Result<Option<Vec<Vec<Code>>>> {
        let split = |pair: &Pair| {
            let tokens = pair.tokens();
            (tokens.len() <= MAX_TOKENS).then(|| self.settings.pooling.split(&tokens).passages)
        };
        let Some(splits) = pairs.iter().map(split).collect::<Option<Vec<_>>>() else { return Ok(None) };
        let known = self.known.read().unwrap_or_else(PoisonError::into_inner);
        let new = distinct(splits.iter().flatten().filter(|passage| !known.contains_key(passage)));
        let mut found = HashMap::new();
        for passages in new.chunks(BATCH) {
            found.extend(passages.iter().map(|&passage| passage.clone()).zip(self.run_encoder(passages)?));
        }
        let codes_of = |passage| known.get(passage).or_else(|| found.get(passage)).into_iter().flatten().copied();
        let codes = splits.iter().map(|passages| passages.iter().flat_map(codes_of).collect()).collect();
        drop(known);
        if self.settings.pooling == Pooling::Coordinate && !found.is_empty() {
            self.known.write().unwrap_or_else(PoisonError::into_inner).extend(found);
        }
        Ok(Some(codes))
    }

    fn run_encoder(&self, passages: &[&Passage]) -> Result<Vec<Vec<Code>>> {
        let input = EncoderInput::new(passages);
        let features = Value::integers(input.features.shape(), input.features.iter().copied().collect())?;
        let padding = Value::floats(input.padding.shape(), input.padding.iter().copied().collect())?;
        let masks = Value::floats(input.masks.shape(), input.masks.iter().copied().collect())?;
        let inputs = [("features", &features), ("padding", &padding), ("masks", &masks)];
        let outputs = self.encoder.run(&inputs, &[Output::Host("likeness")])?;
        let entries = self.settings.codebook.len() / self.settings.code_size;
        let rows = outputs[0].as_slice()?.chunks(input.masks.shape()[1] * entries).zip(passages);
        let nearest = |likeness: &[f32]| decoder::argmax(likeness) as Code;
        Ok(rows.map(|(row, passage)| row.chunks(entries).take(passage.primitives()).map(nearest).collect()).collect())
    }

    /// The pair that each list of codes decodes to, where it decodes to one. Equal lists are decoded once.
    pub fn decode<'a>(&self, lists: impl IntoIterator<Item = &'a Vec<Code>>) -> Result<HashMap<&'a [Code], Pair>> {
        let mut pairs = HashMap::new();
        for lists in distinct(lists.into_iter().map(Vec::as_slice)).chunks(BATCH) {
            let tokens = decoder::decode(&self.decoder, &self.settings, lists, self.search)?;
            pairs.extend(
                lists.iter().zip(tokens).filter_map(|(list, tokens)| Some((*list, Pair::from_tokens(&tokens)?))),
            );
        }
        Ok(pairs)
    }

    /// The part that each candidate's `shape` steps describe, at [`ASSUMED_SIZE_MM`], or why there is none.
    pub fn build(&self, candidates: &[Vec<Vec<Code>>]) -> Result<Vec<Result<Part>>> {
        let decoded = self.decode(candidates.iter().flatten())?;
        let part = |steps: &Vec<Vec<Code>>| {
            let pairs: Option<Vec<_>> = steps.iter().map(|codes| decoded.get(&codes[..]).cloned()).collect();
            part_of(&pairs.ok_or_else(unreadable)?)
        };
        Ok(candidates.iter().map(part).collect())
    }

    /// `part` after each candidate's changes, or why they give no valid part.
    pub fn edit(&self, part: &Part, candidates: &[Vec<Change>]) -> Result<Vec<Result<Part>>> {
        let decoded = self.decode(candidates.iter().flatten().filter_map(Change::drawing))?;
        let edited = |changes: &Vec<Change>| {
            let drawn = changes.iter().map(|change| change.try_map(|codes| decoded.get(&codes[..]).cloned()));
            revise(part, &drawn.collect::<Option<Vec<_>>>().ok_or_else(unreadable)?)
        };
        Ok(candidates.iter().map(edited).collect())
    }
}

fn unreadable() -> Error {
    Error::InvalidPart("the shape's codes do not spell a sketch and an extrusion".into())
}

fn distinct<T: Copy + Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::new();
    items.filter(|item| seen.insert(*item)).collect()
}
