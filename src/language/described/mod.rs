//! Builds the backbone's described answers, and ranks them by how well they agree with one another.

mod cloud;
mod summary;
#[cfg(test)]
mod tests;

use glam::{DVec2, DVec3, Vec3};

pub use cloud::Cloud;
pub use summary::summary;

use super::primitives::{Change, Primitives};
use super::program::{Instruction, Program};
use super::vocabulary::Word;
use crate::geometry::{self, Inspection};
use crate::part::{Loop, Operation, Plane, Step};
use crate::{Control, Part, Result};

/// Programs to sample for one answer.
pub const DRAWS: usize = 16;

/// Points by which two candidates are compared.
const POINTS: u32 = 192;
/// What a different number of through holes, and wholly different curves, count for beside the Chamfer distance's root.
const HOLES_WEIGHT: f32 = 0.15;
const CURVES_WEIGHT: f32 = 0.2;
/// What the unedited part's vote counts for, beside all the others together: against a candidate that only adds steps,
/// and against one that changes them, which may have lost what it should have copied.
const STAYING_WEIGHTS: [f32; 2] = [1.0, 5.0];
/// What it counts for to be unlike blocks in general. Without this the blandest candidate is the nearest to all.
const DISTINCTION_WEIGHT: f32 = 0.7;

/// The distinct solids that the programs' `shape`, `redraw` and `drop` steps give, best first.
///
/// `programs` are samples, most probable first, and a repeated one counts each time. The best solid is the one nearest
/// to all the others. One that falls into more bodies than `edited` has, or than one, is left out unless most do.
pub fn choose(
    primitives: &Primitives,
    programs: &[Program],
    edited: Option<&Part>,
    control: Control,
) -> Result<Vec<Part>> {
    let answers = programs.iter().map(|program| program.steps.iter().filter_map(change).collect::<Vec<_>>());
    let (answers, votes): (Vec<_>, Vec<_>) =
        tally(answers.filter(|changes| !changes.is_empty()).map(|a| (a, 1))).into_iter().unzip();
    let parts = match edited {
        Some(part) => primitives.edit(part, &answers)?,
        None => {
            let drawings = |changes: &Vec<Change>| changes.iter().filter_map(Change::drawing).cloned().collect();
            primitives.build(&answers.iter().map(drawings).collect::<Vec<_>>())?
        }
    };
    rank(parts.into_iter().zip(votes).filter_map(|(part, votes)| Some((part.ok()?, votes))), edited, control)
}

fn change(step: &Instruction) -> Option<Change> {
    let subject = || step.subject?.checked_sub(1);
    match step.head {
        Word::Shape => Some(Change::Shape(step.codes.clone())),
        Word::Redraw => Some(Change::Redraw(subject()?, step.codes.clone())),
        Word::Drop => Some(Change::Drop(subject()?)),
        _ => None,
    }
}

/// Each distinct item, in order of first appearance, with all its votes.
fn tally<T: PartialEq>(items: impl Iterator<Item = (T, usize)>) -> Vec<(T, usize)> {
    let mut counted: Vec<(T, usize)> = Vec::new();
    for (item, votes) in items {
        match counted.iter_mut().find(|(other, _)| *other == item) {
            Some((_, total)) => *total += votes,
            None => counted.push((item, votes)),
        }
    }
    counted
}

fn rank(parts: impl Iterator<Item = (Part, usize)>, edited: Option<&Part>, control: Control) -> Result<Vec<Part>> {
    let before = edited.map(geometry::inspect).transpose()?;
    let parts = tally(parts);
    let (count, mut candidates) = (parts.len(), Vec::new());
    for (index, (part, votes)) in parts.into_iter().enumerate() {
        control.reached(index as f64 / count as f64)?;
        candidates.extend(Candidate::new(part, before.as_ref()).map(|candidate| (candidate, votes)));
    }
    let mut candidates = tally(candidates.into_iter());

    let unedited =
        edited.zip(before.as_ref()).and_then(|(part, before)| Some(cloud_on(part)?.fitted(before.measures.bounds)));
    let usual = before.map_or(1, |before| before.bodies);
    let is_whole = |(candidate, _): &(Candidate, usize)| candidate.solid.bodies <= usual;
    let (whole, apart): (Vec<_>, Vec<_>) = candidates.iter().partition(|each| is_whole(each));
    let votes = |some: Vec<&(Candidate, usize)>| some.iter().map(|(_, votes)| votes).sum::<usize>();
    if votes(whole) >= votes(apart) {
        candidates.retain(is_whole);
    }

    // An edit leaves most of a part alone, so the part itself votes too.
    let all_votes: usize = candidates.iter().map(|(_, votes)| votes).sum();
    let stray = |(candidate, _): &(Candidate, usize)| {
        let distance = unedited.as_ref().map_or(0.0, |cloud| cloud.chamfer(&candidate.cloud).sqrt());
        let is_redrawn = edited.is_some_and(|part| !candidate.part.steps.starts_with(&part.steps));
        distance * STAYING_WEIGHTS[usize::from(is_redrawn)] * all_votes as f32
    };
    let blocks = if edited.is_none() { plain_blocks() } else { Vec::new() };
    let distinction = |(candidate, _): &(Candidate, usize)| {
        let distances = blocks.iter().map(|block| block.chamfer(&candidate.cloud).sqrt() / blocks.len() as f32);
        distances.sum::<f32>() * DISTINCTION_WEIGHT * all_votes as f32
    };
    let mut risks: Vec<f32> = candidates.iter().map(|each| stray(each) - distinction(each)).collect();
    for (first, (a, votes_for_a)) in candidates.iter().enumerate() {
        for (second, (b, votes_for_b)) in candidates[..first].iter().enumerate() {
            let distance = a.distance(b);
            risks[first] += distance * *votes_for_b as f32;
            risks[second] += distance * *votes_for_a as f32;
        }
    }
    let mut ranked: Vec<_> = candidates.into_iter().zip(risks).collect();
    ranked.sort_by(|a, b| a.1.total_cmp(&b.1));
    Ok(ranked.into_iter().map(|((candidate, _), _)| candidate.part).collect())
}

struct Candidate {
    part: Part,
    solid: Inspection,
    cloud: Cloud,
}

impl Candidate {
    /// `None` if the part is no solid, or is an edit that changed nothing.
    fn new(mut part: Part, before: Option<&Inspection>) -> Option<Self> {
        let solid = geometry::inspect(&part).ok()?;
        let cloud = cloud_on(&part)?;
        let cloud = match before {
            Some(before) if is_same(before, &solid) || solid.idle_steps.len() > before.idle_steps.len() => return None,
            Some(before) => cloud.fitted(before.measures.bounds),
            None => {
                solid.idle_steps.iter().rev().for_each(|&index| drop(part.steps.remove(index)));
                upright(&cloud.fitted(solid.measures.bounds), solid.measures.bounds)
            }
        };
        Some(Self { part, solid, cloud })
    }

    fn distance(&self, other: &Self) -> f32 {
        let (ours, theirs) = (ingredients(&self.part), ingredients(&other.part));
        let unshared: usize = ours.iter().zip(theirs).map(|(ours, theirs)| ours.abs_diff(theirs)).sum();
        self.cloud.chamfer(&other.cloud).sqrt()
            + HOLES_WEIGHT * f32::from(self.solid.through_holes != other.solid.through_holes)
            + CURVES_WEIGHT * unshared as f32 / ours.iter().chain(&theirs).sum::<usize>() as f32
    }
}

/// Candidates are equal when they are one solid, however it was drawn.
impl PartialEq for Candidate {
    fn eq(&self, other: &Self) -> bool {
        is_same(&self.solid, &other.solid)
    }
}

fn is_same(a: &Inspection, b: &Inspection) -> bool {
    let (a, b) = (a.measures, b.measures);
    (a.volume / b.volume - 1.0).abs().max((a.area / b.area - 1.0).abs()) < 1e-7
        && a.centre_of_mass.distance(b.centre_of_mass) < 1e-7 * a.bounds[0].distance(a.bounds[1])
}

/// How many steps, lines, arcs and circles a part has.
fn ingredients(part: &Part) -> [usize; 4] {
    let [lines, arcs, circles] = part.steps.iter().map(curves).fold([0; 3], |a, b| [0, 1, 2].map(|i| a[i] + b[i]));
    [part.steps.len(), lines, arcs, circles]
}

/// How many lines, arcs and circles a step has.
pub fn curves(step: &Step) -> [usize; 3] {
    let mut counts = [0; 3];
    for ring in step.loops() {
        match ring {
            Loop::Circle { .. } => counts[2] += 1,
            Loop::Path(_) => ring.edges().for_each(|edge| counts[usize::from(edge.is_arc())] += 1),
        }
    }
    counts
}

/// Upright blocks of common proportions, from a cube to a strip.
fn plain_blocks() -> Vec<Cloud> {
    let block = |[thickness, width]: [f64; 2]| {
        let outline = Loop::rectangle(DVec2::ZERO, DVec2::new(thickness, width) * 2.0);
        cloud_on(&Part::new(vec![Step::new(Operation::Add, Plane::XY, [-1.0, 1.0], vec![outline.into()])]))
    };
    let sections = [[0.9, 1.0], [0.5, 0.7], [0.25, 0.6], [0.3, 1.0], [0.3, 0.3], [0.08, 0.7], [0.06, 0.2]];
    sections.into_iter().filter_map(block).collect()
}

fn cloud_on(part: &Part) -> Option<Cloud> {
    Some(Cloud::on(&geometry::mesh_coarse(part).ok()?, (1..=POINTS).map(even_draw)))
}

/// The points of a sequence that fills the unit cube evenly, so that a few hundred stand for a surface.
fn even_draw(index: u32) -> DVec3 {
    (DVec3::new(0.819_172_513_396, 0.671_043_606_704, 0.549_700_477_902) * f64::from(index)).fract()
}

/// A centred cloud with its axes in order of length and its weight on their positive sides, since words seldom fix a pose.
fn upright(cloud: &Cloud, [low, high]: [DVec3; 2]) -> Cloud {
    let mut axes = [0, 1, 2];
    axes.sort_by(|&a, &b| (high - low)[a].total_cmp(&(high - low)[b]));
    let signs = cloud.points().iter().sum::<Vec3>().signum();
    cloud.mapped(|point| Vec3::from_array(axes.map(|axis| point[axis] * signs[axis])))
}
