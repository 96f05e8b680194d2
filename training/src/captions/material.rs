//! The real parts and human captions that examples are made from.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::Result;
use billet::language::primitives::frame::stock;
use billet::language::primitives::part_of;
use billet::{Part, geometry};
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::concepts::Concepts;
use super::describe::{Voice, caption};
use super::design::Design;
use super::files;
use super::merge::merged;
use crate::data::{Corpus, Record};
use crate::dice::Dice;

/// Generated parts among which a caption looks for its own.
const POOL: usize = 120_000;
/// How often each real part joins them, each time in other words.
const TELLINGS: usize = 6;
/// How many of those with its outline and number of holes it looks at, and how many it keeps.
const LOOKED_AT: usize = 15_000;
const MATCHES: usize = 10;
const LEAST_FIT: f32 = 0.55;
/// The share of its words that a caption may have in common with a held-out one.
const MOST_OVERLAP: f64 = 0.85;

pub struct Real {
    pub design: Design,
    pub caption: Option<String>,
}

pub struct Material {
    pub training: Vec<Real>,
    /// Training rows that are kept back for tuning.
    pub validation: Vec<Real>,
    /// Captions that have no part, each with the indices in the pool of parts that fit it.
    pub matched: Vec<(String, Vec<usize>)>,
}

/// One training row in ten, by its id.
pub fn is_validation(record: &Record) -> bool {
    record.id.bytes().fold(0_u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into())) % 10 == 3
}

impl Material {
    pub fn load(folder: &Path) -> Result<Self> {
        let corpus = Corpus::load(folder)?;
        let real = |record: &&Record| Some(Real { design: cleaned(&record.part)?, caption: record.caption.clone() });
        let (validation, training): (Vec<_>, Vec<_>) = corpus.training.iter().partition(|record| is_validation(record));
        let kept_back = files::held_out_captions(folder)?
            .into_iter()
            .chain(validation.iter().filter_map(|record| record.caption.clone()));
        let kept_back: Vec<_> = kept_back.map(|caption| words(&caption)).collect();
        let mut others = files::captions(folder, "train")?;
        let known: HashSet<_> = training.iter().filter_map(|record| record.caption.as_ref()).collect();
        others.retain(|other| !known.contains(&other.description));
        let fresh = |other: &files::Captioned| {
            let words = words(&other.description);
            kept_back.iter().all(|held_out| overlap(&words, held_out) < MOST_OVERLAP)
        };
        let (joined, loose): (Vec<_>, Vec<_>) =
            others.into_par_iter().filter(fresh).partition(|other| other.command_sequence.is_some());
        let joined = joined.into_par_iter().filter_map(|other| {
            let part = files::part_of(&other.command_sequence?).filter(|part| !corpus.is_held_out(part))?;
            Some(Real { design: cleaned(&part)?, caption: Some(other.description) })
        });
        let mut material = Self {
            training: training.par_iter().filter_map(real).chain(joined).collect(),
            validation: validation.par_iter().filter_map(real).collect(),
            matched: Vec::new(),
        };
        material.matched = material.matches(loose.into_iter().map(|other| other.description).collect());
        let captioned = material.training.iter().filter(|real| real.caption.is_some()).count();
        log::info!(
            "{} real parts, {captioned} with captions; {} more captions matched",
            material.training.len(),
            material.matched.len()
        );
        Ok(material)
    }

    /// A part of the pool: the real training parts several times over, and then generated ones.
    pub fn pooled(&self, index: usize) -> Design {
        self.pooled_real(index).map_or_else(|| generated(index as u64), |real| real.design.clone())
    }

    fn pooled_real(&self, index: usize) -> Option<&Real> {
        self.training.get(index / TELLINGS)
    }

    /// For each caption that some parts of the pool fit well, their indices.
    fn matches(&self, captions: Vec<String>) -> Vec<(String, Vec<usize>)> {
        let size = if captions.is_empty() { 0 } else { TELLINGS * self.training.len() + POOL };
        let mut pool: Vec<_> = (0..size).into_par_iter().filter_map(|index| self.told(index)).collect();
        pool.shuffle(&mut Dice::new(0).0);
        let mut by_key: HashMap<u64, Vec<Told>> = HashMap::new();
        pool.into_iter().for_each(|told| by_key.entry(told.gists[0].key).or_default().push(told));
        let best = |(number, caption): (usize, String)| {
            let wanted = Concepts::of(&caption);
            let alike = by_key.get(&wanted.key).filter(|_| !wanted.is_vague())?;
            let start = number * 7919 % (alike.len().saturating_sub(LOOKED_AT) + 1);
            let scored =
                alike[start..].iter().take(LOOKED_AT).filter_map(|told| Some((told.fit(&wanted)?, told.index)));
            let mut scored: Vec<_> = scored.collect();
            scored.sort_by(|a, b| b.0.total_cmp(&a.0));
            let top = scored.first()?.0;
            let near = scored.iter().take(MATCHES).filter(|(fit, _)| *fit > top - 0.08);
            Some((caption, near.map(|(_, index)| *index).collect()))
        };
        captions.into_par_iter().enumerate().filter_map(best).collect()
    }

    /// `None` if the part's two captions disagree on its outline or holes, and so cannot be trusted.
    fn told(&self, index: usize) -> Option<Told> {
        let (design, mut dice) = (self.pooled(index), Dice::new(!index as u64));
        let own = self.pooled_real(index).and_then(|real| real.caption.clone());
        let gists = [own, None]
            .map(|words| Concepts::of(&words.unwrap_or_else(|| caption(&mut dice, &design, Voice::Annotator))));
        let [low, high] = stock(&design.part);
        let mut sides = (high - low).to_array();
        sides.sort_by(f64::total_cmp);
        let intricacy = 0.003 * design.part.curve_count() as f32 + 0.03 * (design.part.steps.len() - 1) as f32;
        (gists[0].key == gists[1].key).then_some(Told {
            index,
            gists,
            intricacy,
            sides: [sides[0] / sides[2], sides[1] / sides[2]],
        })
    }
}

/// A part of the pool, with the gist of two captions of it.
struct Told {
    index: usize,
    gists: [Concepts; 2],
    /// Counts against it, since a gist misses more of an intricate part.
    intricacy: f32,
    /// The two shorter sides of its box, over the longest.
    sides: [f64; 2],
}

impl Told {
    /// `None` if it fits badly.
    fn fit(&self, wanted: &Concepts) -> Option<f32> {
        let first = Some(wanted.likeness(&self.gists[0])).filter(|first| *first > LEAST_FIT)?;
        // About where the real training parts with these words lie.
        let [short, middle] = self.sides;
        let in_proportion = match ["long", "thin", "cube"].map(|term| wanted.says(term)) {
            [true, ..] => middle < 0.5 && short < 0.25,
            [_, true, _] => short < 0.15 && middle > 0.25,
            [_, _, true] => short > 0.55,
            _ => short > 0.1 && middle > 0.3,
        };
        let doubt = self.intricacy + if in_proportion { 0.0 } else { 0.12 };
        Some(first.midpoint(wanted.likeness(&self.gists[1])) - doubt).filter(|fit| *fit > LEAST_FIT)
    }
}

/// A caption's distinct words, hashed and in order.
fn words(caption: &str) -> Vec<u32> {
    let hash = |word: &str| {
        word.bytes().fold(0_u32, |hash, byte| hash.wrapping_mul(131).wrapping_add(byte.to_ascii_lowercase().into()))
    };
    let mut words: Vec<u32> =
        caption.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(hash).collect();
    words.sort_unstable();
    words.dedup();
    words
}

fn overlap(a: &[u32], b: &[u32]) -> f64 {
    let at_best = a.len().min(b.len()) as f64 / a.len().max(b.len()) as f64;
    if at_best < MOST_OVERLAP {
        return at_best;
    }
    let shared = a.iter().filter(|word| b.binary_search(word).is_ok()).count();
    shared as f64 / (a.len() + b.len() - shared) as f64
}

/// A real part without idle steps or split faces. `None` if it is slanted.
pub fn plain(part: &Part) -> Option<Design> {
    let mut design = Design::from_part(part)?;
    let before = geometry::inspect(&design.part).ok()?;
    let steps =
        design.part.steps.iter().enumerate().filter(|(index, _)| *index == 0 || !before.idle_steps.contains(index));
    let simpler = Part::new(steps.map(|(_, step)| merged(step).unwrap_or_else(|| step.clone())).collect());
    if geometry::measure(&simpler).is_ok_and(|after| (after.volume / before.measures.volume - 1.0).abs() < 0.03) {
        design.part = simpler;
    }
    Some(design)
}

/// As [`plain`], and tidied as an answer would be.
fn cleaned(part: &Part) -> Option<Design> {
    Design::from_part(&part_of(&plain(part)?.drawing()?).ok()?)
}

pub fn generated(seed: u64) -> Design {
    Design::random(&mut Dice::new(seed))
}
