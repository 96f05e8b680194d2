//! The nearest training caption by TF-IDF.

use std::collections::{BTreeMap, HashMap};

/// A unit vector over words.
type Weights = BTreeMap<String, f64>;

pub struct Captions {
    rarity: HashMap<String, f64>,
    vectors: Vec<Weights>,
}

fn counts(caption: &str) -> Weights {
    let mut counts = Weights::new();
    for word in caption.to_lowercase().split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 1) {
        *counts.entry(word.to_owned()).or_default() += 1.0;
    }
    counts
}

impl Captions {
    pub fn new(captions: &[&str]) -> Self {
        let mut rarity = HashMap::<String, f64>::new();
        for word in captions.iter().flat_map(|caption| counts(caption).into_keys()) {
            *rarity.entry(word).or_default() += 1.0;
        }
        rarity.values_mut().for_each(|uses| *uses = ((1.0 + captions.len() as f64) / (1.0 + *uses)).ln() + 1.0);
        let mut all = Self { rarity, vectors: Vec::new() };
        all.vectors = captions.iter().map(|caption| all.vector(caption)).collect();
        all
    }

    fn vector(&self, caption: &str) -> Weights {
        let mut weights = counts(caption);
        weights.iter_mut().for_each(|(word, weight)| *weight *= self.rarity.get(word).unwrap_or(&0.0));
        let length = weights.values().map(|weight| weight * weight).sum::<f64>().sqrt().max(f64::MIN_POSITIVE);
        weights.values_mut().for_each(|weight| *weight /= length);
        weights
    }

    pub fn nearest(&self, caption: &str) -> Option<usize> {
        let wanted = self.vector(caption);
        let likeness = |other: &Weights| wanted.iter().filter_map(|(word, a)| Some(a * other.get(word)?)).sum::<f64>();
        self.vectors.iter().map(likeness).enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }
}
