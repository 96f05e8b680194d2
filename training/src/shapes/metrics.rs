//! CAD-Tokenizer's metrics, as CADFusion's programs compute them.

use std::collections::{HashMap, HashSet};

use billet::language::described::{Cloud, curves};
use billet::{Part, geometry};
use glam::{DVec3, Mat3, Vec3};
use rand::RngExt;
use rayon::prelude::*;

use crate::dice::Dice;

const POINTS: usize = 2_000;
/// A search for the nearest cloud or pose estimates each from this many points, and measures the best few in full.
const ESTIMATE_POINTS: usize = 48;
const SHORT_LIST: usize = 3;

/// A valid part, sampled.
#[derive(Clone)]
pub struct Solid {
    /// Divided by its largest coordinate, so that its place counts: the paper's way.
    pub placed: Cloud,
    /// Centred, and scaled by its longest side.
    pub centred: Cloud,
    pub through_holes: usize,
}

impl Solid {
    pub fn of(part: &Part, seed: u64) -> Option<Self> {
        let (mesh, mut dice) = (geometry::mesh_coarse(part).ok()?, Dice::new(seed));
        let cloud = Cloud::on(&mesh, (0..POINTS).map(|_| DVec3::from_array(dice.0.random())));
        let largest = cloud.points().iter().map(|point| point.abs().max_element()).fold(0.0, f32::max);
        let (bounds, through_holes) = (mesh.bounds(), geometry::inspect(part).ok()?.through_holes);
        Some(Self { placed: cloud.mapped(|point| point / largest), centred: cloud.fitted(bounds), through_holes })
    }
}

/// A true part, and what was given for it.
pub struct Trial<'a> {
    pub truth: &'a Part,
    pub true_solid: &'a Solid,
    pub answer: Option<Part>,
    pub solid: Option<Solid>,
}

impl<'a> Trial<'a> {
    pub fn new(truth: &'a Part, true_solid: &'a Solid, answer: Option<Part>) -> Self {
        Self { truth, true_solid, solid: answer.as_ref().and_then(|part| Solid::of(part, 1)), answer }
    }
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

pub fn percent(outcomes: impl IntoIterator<Item = bool>) -> f64 {
    100.0 * mean(outcomes.into_iter().map(f64::from))
}

fn agreement(a: usize, b: usize) -> f64 {
    if a.min(b) == 0 { -1.0 } else { 2.0 * a.min(b) as f64 / (a + b) as f64 }
}

/// Sketch F1, extrusion F1 and strict F1, in percent. The first two compare only the kinds of curve that both parts
/// have. The strict one counts every curve of either part.
pub fn f1(pairs: &[(&Part, &Part)]) -> [f64; 3] {
    let of_kind = |kind: usize| {
        let of_parts = |(truth, answer): &(&Part, &Part)| {
            mean(truth.steps.iter().zip(&answer.steps).map(|(a, b)| agreement(curves(a)[kind], curves(b)[kind])))
        };
        mean(pairs.iter().map(of_parts).filter(|score| *score > 0.0))
    };
    let extrusions = pairs.iter().map(|(truth, answer)| agreement(truth.steps.len(), answer.steps.len()));
    let strict = |(truth, answer): &(&Part, &Part)| {
        let total = |part: &Part, kind: usize| part.steps.iter().map(|step| curves(step)[kind]).sum::<usize>();
        let shared: usize = (0..3).map(|kind| total(truth, kind).min(total(answer, kind))).sum();
        2.0 * shared as f64 / (truth.curve_count() + answer.curve_count()) as f64
    };
    let sketch = mean((0..3).map(of_kind).filter(|score| score.is_finite()));
    [sketch, mean(extrusions.filter(|score| *score > 0.0)), mean(pairs.iter().map(strict))].map(|score| 100.0 * score)
}

/// The Chamfer distance from the first `count` points of each cloud, with `a` turned.
fn turned_chamfer(a: &Cloud, turn: Mat3, b: &Cloud, count: usize) -> f32 {
    let back = turn.transpose();
    b.gap(a.points().iter().take(count).map(|point| turn * *point))
        + a.gap(b.points().iter().take(count).map(|point| back * *point))
}

/// The index and distance of the nearest of `choices`, given their distance from a number of points.
fn nearest(choices: usize, distance: impl Fn(usize, usize) -> f32) -> (usize, f64) {
    let mut estimates: Vec<_> = (0..choices).map(|index| (index, distance(index, ESTIMATE_POINTS))).collect();
    estimates.sort_by(|a, b| a.1.total_cmp(&b.1));
    let measured = estimates.iter().take(SHORT_LIST).map(|&(index, _)| (index, f64::from(distance(index, POINTS))));
    measured.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0, f64::NAN))
}

/// The Chamfer distance in the best of the 24 turns that keep axes on axes.
pub fn posed_chamfer(a: &Cloud, b: &Cloud) -> f64 {
    let directions = || Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    let frames = directions().flat_map(|x| directions().map(move |y| Mat3::from_cols(x, y, x.cross(y))));
    let turns: Vec<Mat3> = frames.filter(|turn| turn.determinant() > 0.5).collect();
    nearest(turns.len(), |index, count| turned_chamfer(a, turns[index], b, count)).1
}

/// COV, MMD and JSD, each times 100.
pub fn set_metrics(generated: &[&Cloud], references: &[&Cloud]) -> [f64; 3] {
    let among = |cloud: &Cloud, others: &[&Cloud]| {
        nearest(others.len(), |index, count| turned_chamfer(cloud, Mat3::IDENTITY, others[index], count))
    };
    let covered: HashSet<usize> = generated.par_iter().map(|cloud| among(cloud, references).0).collect();
    let matched: Vec<f64> = references.par_iter().map(|cloud| among(cloud, generated).1).collect();
    let mut lattice = HashMap::<[i32; 3], [f64; 2]>::new();
    for (side, clouds) in [generated, references].into_iter().enumerate() {
        let points = || clouds.iter().flat_map(|cloud| cloud.points());
        let share = 1.0 / points().count() as f64;
        for point in points() {
            lattice.entry(point.to_array().map(|at| ((at + 1.0) * 13.5).round() as i32)).or_default()[side] += share;
        }
    }
    let entropy = |p: f64| if p > 0.0 { -p * p.log2() } else { 0.0 };
    let divergence = lattice.values().map(|&[p, q]| entropy(p.midpoint(q)) - entropy(p).midpoint(entropy(q))).sum();
    [covered.len() as f64 / references.len() as f64, mean(matched), divergence].map(|figure| 100.0 * figure)
}

/// The columns of the paper's Table 1. All but IR leave out invalid answers, and `sets` asks for the slow three.
pub fn table_1(trials: &[Trial], sets: bool) -> Vec<(&'static str, f64)> {
    let parts: Vec<_> = trials.iter().filter_map(|trial| Some((trial.truth, trial.answer.as_ref()?))).collect();
    let clouds = trials.iter().filter_map(|trial| Some((&trial.solid.as_ref()?.placed, &trial.true_solid.placed)));
    let (answers, truths): (Vec<_>, Vec<_>) = clouds.unzip();
    let distances: Vec<f64> = answers.par_iter().zip(&truths).map(|(a, b)| f64::from(a.chamfer(b))).collect();
    let mut figures: Vec<_> = ["F1 sketch", "F1 extrusion", "F1 strict"].into_iter().zip(f1(&parts)).collect();
    figures.push(("CD", 100.0 * mean(distances)));
    if sets {
        figures.extend(["COV", "MMD", "JSD"].into_iter().zip(set_metrics(&answers, &truths)));
    }
    figures.push(("IR", percent(trials.iter().map(|trial| trial.solid.is_none()))));
    figures
}

pub fn print_row(name: &str, figures: &[(&str, f64)]) {
    let cells: Vec<_> = figures.iter().map(|(name, value)| format!("{name} {value:.2}")).collect();
    println!("{name}: {}", cells.join(", "));
}
