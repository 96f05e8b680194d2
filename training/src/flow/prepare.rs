//! Builds the training set: real parts, variations of them, and generated parts, all labelled by Billet's geometry.

use std::collections::HashSet;
use std::time::Instant;

use anyhow::Result;
use billet::Part;
use billet::flow::condition::slenderness;
use billet::flow::tokens;
use rayon::prelude::*;
use serde::Deserialize;

use super::examples::{self, Example};
use super::procedural;
use super::{Recipe, SHOWN, augment, save_sheet};
use crate::Invocation;
use crate::data::{Corpus, Record, Source, distinct};
use crate::dice::Dice;

/// Attempts between looks at the clock.
const CHUNK: u64 = 10_000;
/// The length of a plate with one hole.
const PLAIN_TOKENS: usize = 30;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mix {
    seed: u64,
    /// Attempts at a further example. A few give none, or one that is already there.
    attempts: u64,
    /// Stops early after this long.
    seconds: Option<f64>,
    /// The shares of attempts that vary a real part, and that generate one for raw draws. The rest are upright.
    varied: f64,
    placed: f64,
    /// The share of those two that are given any size, in place of DeepCAD's scale and a designer's origin.
    #[serde(default)]
    resized: f64,
    /// A resized part is kept less often by a factor of e for this many tokens past a plain one's, and half as often
    /// if it has several steps. A small network learns to solve for the sizes of simple parts much sooner.
    patience: Option<f64>,
}

/// The distinct real parts that fit the tokens, as the paper's data set would hold them. CADFusion's are too coarse.
pub fn real_examples(records: &[Record]) -> Vec<Example> {
    let records = distinct(records.iter().filter(|record| record.source != Source::CadFusion));
    records.into_par_iter().filter_map(Example::of_record).collect()
}

pub fn prepare(invocation: &Invocation) -> Result<()> {
    let start = Instant::now();
    let mix = invocation.recipe::<Recipe>()?.data;
    let corpus = Corpus::load(invocation.data_folder()?)?;
    let mut examples = real_examples(&corpus.training);
    log::info!("{} distinct real parts fit the tokens", examples.len());
    let sources = distinct(&corpus.training);
    for first in (0..mix.attempts).step_by(CHUNK as usize) {
        let end = (first + CHUNK).min(mix.attempts);
        examples.par_extend((first..end).into_par_iter().filter_map(|index| mix.attempt(&sources, index)));
        let is_late = mix.seconds.is_some_and(|seconds| start.elapsed().as_secs_f64() > seconds);
        if is_late || (10 * first / mix.attempts < 10 * end / mix.attempts) {
            log::info!("{end} attempts, {:.0} s", start.elapsed().as_secs_f64());
        }
        if is_late {
            break;
        }
    }
    // A variation can land on a test part, as plain boxes do.
    let mut seen: HashSet<_> = real_examples(&corpus.test).iter().map(|example| example.tokens).collect();
    examples.retain(|example| seen.insert(example.tokens));

    let upright = examples.iter().filter(|example| example.upright);
    let mut slender: Vec<_> = upright.map(|example| slenderness(example.area, example.volume)).collect();
    slender.sort_by(f64::total_cmp);
    let quantiles =
        [0.001, 0.01, 0.1, 0.5, 0.9, 0.99].map(|share| slender.get((share * slender.len() as f64) as usize));
    let quantiles: Vec<_> = quantiles.into_iter().flatten().collect();
    log::info!(
        "{} examples, {} upright; slenderness at 0.1, 1, 10, 50, 90 and 99%: {quantiles:.2?}",
        examples.len(),
        slender.len()
    );
    let folder = invocation.run_folder()?;
    let last = examples.iter().rev().take(SHOWN).map(|example| tokens::decode(&example.tokens));
    save_sheet(&last.collect::<Result<Vec<_>, _>>()?, &folder.join("examples.png"))?;
    examples::save(&examples, &folder)
}

impl Mix {
    fn attempt(&self, sources: &[&Record], index: u64) -> Option<Example> {
        let dice = &mut Dice::stream(self.seed, index);
        let ticket = dice.between(0.0, 1.0);
        let is_resized = dice.chance(self.resized);
        let resized = |part: &Part, dice: &mut Dice| {
            let example = Example::of_resized(augment::upright(part)?, dice.between(0.15, 1.7))?;
            let excess = example.tokens.iter().skip(PLAIN_TOKENS).filter(|token| **token != tokens::PAD).count();
            let kept = |patience: f64| (-(excess as f64) / patience).exp() / part.steps.len().min(2) as f64;
            dice.chance(self.patience.map_or(1.0, kept)).then_some(example)
        };
        if ticket < self.varied && !sources.is_empty() {
            return (0..20).find_map(|_| {
                let part = augment::varied(&dice.pick(sources).part, dice)?;
                // Nearly half of the real parts are boxes and cylinders.
                let is_plain = part.steps.len() == 1 && part.curve_count() != 2 && part.curve_count() <= 4;
                match is_resized {
                    _ if is_plain && dice.chance(0.4) => None,
                    true => resized(&part, dice),
                    false => Example::of_part(part, false),
                }
            });
        }
        procedural::part(dice, |dice, part| match is_resized {
            _ if ticket >= self.varied + self.placed => Example::of_part(augment::upright(&part)?, true),
            true => resized(&part, dice),
            false => Example::of_part(augment::placed(&part, dice)?, false),
        })
    }
}
