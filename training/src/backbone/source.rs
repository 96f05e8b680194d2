//! Where training examples come from.

use anyhow::{Result, bail};
use billet::language::prompt::Piece;
use billet::language::vocabulary::Token;
use rand::{RngExt, SeedableRng};
use serde::Deserialize;

pub type Rng = rand_xoshiro::Xoshiro256PlusPlus;

/// Draws in a row that may come to nothing before a source counts as broken.
const MOST_ATTEMPTS: usize = 1000;

#[derive(Clone, Debug, PartialEq)]
pub struct Example {
    /// Exactly what the library would give the backbone.
    pub prompt: Vec<Piece>,
    /// Every token to be written, the one that ends the answer included.
    pub answer: Vec<Token>,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Split {
    Training,
    /// Wording and parts that training never draws.
    HeldOut,
}

/// Makes examples, on many threads at once, from nothing random but `rng`.
pub trait Source: Send + Sync {
    /// `None` if this draw came to nothing, in which case it is tried again.
    fn draw(&self, rng: &mut Rng, split: Split) -> Option<Example>;
}

/// A source's part in a recipe.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Portion {
    /// How often it is drawn, against the other sources.
    pub share: f64,
    /// What each token of its answers counts for in the loss.
    pub weight: f32,
}

pub struct Ingredient {
    pub name: String,
    pub portion: Portion,
    pub source: Box<dyn Source>,
}

impl Ingredient {
    /// Draws until `accept` makes something of an example.
    pub fn draw<T>(&self, rng: &mut Rng, split: Split, accept: impl Fn(Example) -> Result<Option<T>>) -> Result<T> {
        for _ in 0..MOST_ATTEMPTS {
            // A rare fault in a generator is printed, but must not cost a long run.
            let drawn = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| self.source.draw(rng, split)));
            if let Some(accepted) = drawn.unwrap_or_default().map(&accept).transpose()?.flatten() {
                return Ok(accepted);
            }
        }
        bail!("the source `{}` gives no usable {split:?} example", self.name)
    }
}

/// The sources of a recipe. It is never empty.
pub struct Mixture(pub Vec<Ingredient>);

impl Mixture {
    pub fn choose(&self, rng: &mut Rng) -> &Ingredient {
        let mut left = rng.random::<f64>() * self.0.iter().map(|each| each.portion.share).sum::<f64>();
        let reached = self.0.iter().find(|each| {
            left -= each.portion.share;
            left < 0.0
        });
        reached.unwrap_or(&self.0[0])
    }
}

/// One of many independent generators for a seed.
pub fn stream(seed: u64, index: u64) -> Rng {
    Rng::seed_from_u64(seed.rotate_left(40) ^ index)
}
