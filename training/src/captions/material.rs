//! The real parts and human captions that examples are made from.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use billet::language::primitives::part_of;
use billet::{Part, geometry};
use rayon::prelude::*;

use super::design::Design;
use super::files;
use super::merge::merged;
use super::sketches::{self, Sketches};
use crate::data::{Corpus, Record};
use crate::dice::Dice;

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
    /// Captions whose parts we lack, with those that were sketched for them.
    pub sketched: Vec<Real>,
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
        let sketches = Sketches::read(Path::new(sketches::FOLDER))?;
        let sketched = loose.into_par_iter().filter_map(|other| {
            Some(Real { design: cleaned(&sketches.of(&other.description)?)?, caption: Some(other.description) })
        });
        let material = Self {
            training: training.par_iter().filter_map(real).chain(joined).collect(),
            validation: validation.par_iter().filter_map(real).collect(),
            sketched: sketched.collect(),
        };
        let captioned = material.training.iter().filter(|real| real.caption.is_some()).count();
        let (real, sketched) = (material.training.len(), material.sketched.len());
        log::info!("{real} real parts, {captioned} with captions; {sketched} more captions with sketches");
        Ok(material)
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
