//! Scores one raw draw for each test part's labels, as the paper does.

use std::collections::HashSet;
use std::time::Instant;

use anyhow::Result;
use billet::flow::condition::standardised;
use billet::flow::tokens::{self, Tokens};
use billet::flow::{Condition, Sampler};
use billet::{Control, Targets, geometry};

use super::{Workers, percent};
use crate::flow::examples::Example;

/// Which of a test part's labels the sampler is told.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Given {
    Both,
    Area,
    Volume,
}

impl Given {
    fn of(self, labels: &Targets) -> Targets {
        Targets {
            area_mm2: labels.area_mm2.filter(|_| self != Self::Volume),
            volume_mm3: labels.volume_mm3.filter(|_| self != Self::Area),
        }
    }
}

pub const COLUMNS: &str =
    "Valid | Area MSE | MAE | PCC | Volume MSE | MAE | PCC | Kinds | Convex | Copies: real | any | ms";

pub struct Scorer<'a> {
    workers: &'a Workers,
    labels: Vec<Targets>,
    seed: u64,
    real: Vec<Example>,
    prepared: HashSet<&'a Tokens>,
    /// Several tables share rows.
    known: Vec<((Given, Sampler), String)>,
}

impl<'a> Scorer<'a> {
    /// `real` are the real training parts, and `prepared` is all that was trained on, if that is at hand.
    pub fn new(
        workers: &'a Workers,
        labels: Vec<Targets>,
        seed: u64,
        real: Vec<Example>,
        prepared: &'a [Example],
    ) -> Self {
        let prepared = prepared.iter().map(|example| &example.tokens).collect();
        Self { workers, labels, seed, real, prepared, known: Vec::new() }
    }

    pub fn labels(&self) -> &[Targets] {
        &self.labels
    }

    /// The cells under [`COLUMNS`].
    pub fn sampled(&mut self, given: Given, sampler: Sampler) -> Result<String> {
        if let Some((_, cells)) = self.known.iter().find(|known| known.0 == (given, sampler)) {
            return Ok(cells.clone());
        }
        let drawn = self.workers.map(&self.labels, self.seed, |flow, labels, seed| {
            let start = Instant::now();
            let drawn = flow.draw(Condition::Figures(given.of(labels)), seed, &sampler, Control::default())?;
            Ok((drawn, start.elapsed().as_secs_f64()))
        })?;
        let (sequences, seconds): (Vec<_>, Vec<f64>) = drawn.into_iter().unzip();
        let cells = format!("{} | {:.0}", self.cells(given, &sequences), 1e3 * mean(seconds.into_iter()));
        log::info!("{given:?}, {sampler:?}: {cells}");
        self.known.push(((given, sampler), cells.clone()));
        Ok(cells)
    }

    /// The same for a baseline that returns the real training part with the nearest labels.
    pub fn nearest(&self, given: Given) -> String {
        let nearest = |labels: &Targets| {
            let distance = |example: &Example| -> f64 {
                let pairs = standardised(&given.of(labels)).into_iter().zip(standardised(&example.targets()));
                pairs.filter_map(|(wanted, found)| Some((wanted? - found?).powi(2))).sum()
            };
            self.real.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).map(|example| example.tokens)
        };
        self.cells(given, &self.labels.iter().filter_map(nearest).collect::<Vec<_>>()) + " |"
    }

    fn cells(&self, given: Given, sequences: &[Tokens]) -> String {
        let solid = |(labels, tokens): (&Targets, &Tokens)| {
            let part = tokens::decode(tokens).ok()?;
            Some((given.of(labels), geometry::measure(&part).ok()?, geometry::shape(&part).ok()?, *tokens))
        };
        let valid: Vec<_> = self.labels.iter().zip(sequences).filter_map(solid).collect();
        let area: Vec<_> =
            valid.iter().filter_map(|(wanted, found, ..)| Some([wanted.area_mm2?, found.area])).collect();
        let volume: Vec<_> =
            valid.iter().filter_map(|(wanted, found, ..)| Some([wanted.volume_mm3?, found.volume])).collect();
        let kinds: HashSet<_> = valid.iter().map(|(.., shape, _)| shape.kind()).collect();
        let convex = valid.iter().filter(|(.., shape, _)| shape.convex).count();
        let copies = |is_copy: &dyn Fn(&Tokens) -> bool| {
            percent(valid.iter().filter(|(.., tokens)| is_copy(tokens)).count(), valid.len())
        };
        [
            percent(valid.len(), self.labels.len()),
            error_cells(&area),
            error_cells(&volume),
            kinds.len().to_string(),
            percent(convex, valid.len()),
            copies(&|tokens| self.real.iter().any(|example| example.tokens == *tokens)),
            if self.prepared.is_empty() { String::new() } else { copies(&|tokens| self.prepared.contains(tokens)) },
        ]
        .join(" | ")
    }
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

/// The mean squared error, the mean absolute error and Pearson's correlation.
fn errors(pairs: &[[f64; 2]]) -> [f64; 3] {
    let centre = [0, 1].map(|side| mean(pairs.iter().map(|pair| pair[side])));
    let covariance = |a: usize, b: usize| mean(pairs.iter().map(|pair| (pair[a] - centre[a]) * (pair[b] - centre[b])));
    let misses = pairs.iter().map(|[wanted, found]| (wanted - found).abs());
    let correlation = covariance(0, 1) / (covariance(0, 0) * covariance(1, 1)).sqrt();
    [mean(misses.clone().map(|miss| miss * miss)), mean(misses), correlation]
}

fn error_cells(pairs: &[[f64; 2]]) -> String {
    errors(pairs).map(|figure| if pairs.is_empty() { String::new() } else { format!("{figure:.4}") }).join(" | ")
}

#[test]
fn errors_match_a_worked_example() {
    let [squared, absolute, correlation] = errors(&[[1.0, 2.0], [2.0, 1.0], [3.0, 6.0]]);
    assert!((squared - 11.0 / 3.0).abs() < 1e-12 && (absolute - 5.0 / 3.0).abs() < 1e-12);
    assert!((correlation - 4.0 / 28f64.sqrt()).abs() < 1e-12);
}
