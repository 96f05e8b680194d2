use glam::{DQuat, EulerRot};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::geometry::budget::Budget;
use crate::geometry::model::Model;
use crate::geometry::{Measures, inspect, measure, mesh_coarse, shape, surface, validate};
use crate::part::Vertex;

/// Draws parts on a coarse grid, where tangents and coincident faces are the rule.
struct Draw {
    rng: Xoshiro256PlusPlus,
    /// How far each number may stray from the grid.
    noise: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Axes {
    One,
    Square,
    Any,
}

impl Draw {
    fn number(&mut self, low: i32, high: i32) -> f64 {
        f64::from(self.rng.random_range(low..=high)) + self.noise * self.rng.random_range(-1.0..1.0)
    }

    fn range(&mut self) -> [f64; 2] {
        let low = self.rng.random_range(-3..2);
        [self.number(low, low), self.number(low + 1, 3)]
    }

    fn ring(&mut self) -> Loop {
        match self.rng.random_range(0..3) {
            0 => circle(self.number(-2, 2), self.number(-2, 2), self.number(1, 3)),
            1 => rectangle(self.range(), self.range()),
            _ => {
                let bulges = [0.0, 0.0, 0.0, 0.0, 1.0, -1.0, 2f64.sqrt() - 1.0, 1.0 - 2f64.sqrt(), 0.5, 2.0];
                let count = self.rng.random_range(2..6);
                let vertex =
                    |_| Vertex::new(self.number(-3, 3), self.number(-3, 3), bulges[self.rng.random_range(0..10)]);
                Loop::Path((0..count).map(vertex).collect())
            }
        }
    }

    fn face(&mut self) -> Face {
        loop {
            let face =
                Face { boundary: self.ring(), holes: (0..self.rng.random_range(0..3)).map(|_| self.ring()).collect() };
            if validate(&Part::new(vec![add(Plane::XY, [0.0, 1.0], face.clone())])).is_ok() {
                return face;
            }
        }
    }

    fn part(&mut self, axes: Axes) -> Part {
        let slanted = |normal| Plane::from_axes(DVec3::ZERO, DVec3::X, normal).unwrap();
        let flipped = Plane { normal: DVec3::NEG_Z, x_axis: DVec3::Y, ..Plane::XY };
        let planes = [
            Plane::XY,
            flipped,
            Plane::YZ,
            Plane::XZ,
            slanted(DVec3::new(0.0, 1.0, 1.0)),
            slanted(DVec3::new(1.0, 2.0, 3.0)),
        ];
        let operations =
            [Operation::Add, Operation::Add, Operation::Cut, Operation::Cut, Operation::Cut, Operation::Intersect];
        let steps = (0..self.rng.random_range(2..6)).map(|index| {
            let operation = operations[if index == 0 { 0 } else { self.rng.random_range(0..6) }];
            let plane = planes[self.rng.random_range(0..2 + 2 * axes as usize)];
            let faces = (0..self.rng.random_range(1..3)).map(|_| self.face()).collect();
            Step::new(operation, plane, self.range(), faces)
        });
        Part::new(steps.collect())
    }
}

/// Runs a check on seeded valid parts, and reports every seed at which it finds a fault. `BILLET_FUZZ` multiplies
/// their number.
fn for_parts(count: u64, axes: Axes, noises: &[f64], check: impl Fn(&Part) -> Option<String>) {
    let count = count * std::env::var("BILLET_FUZZ").map_or(1, |factor| factor.parse().unwrap());
    let mut faults = Vec::new();
    let mut solids = 0;
    for seed in 0..count {
        let noise = noises[seed as usize % noises.len()];
        let part = Draw { rng: Xoshiro256PlusPlus::seed_from_u64(seed), noise }.part(axes);
        let fault = match measure(&part) {
            Ok(_) => (solids += 1, check(&part)).1,
            Err(error) => {
                Some(error.to_string()).filter(|why| !why.contains("nothing is left") && !why.starts_with("step"))
            }
        };
        let json = || serde_json::to_string(&part).unwrap();
        faults.extend(fault.map(|fault| format!("seed {seed}, noise {noise}: {fault}\n{}", json())));
    }
    assert!(faults.is_empty(), "{} of {count}:\n{}", faults.len(), faults[..faults.len().min(12)].join("\n"));
    assert!(solids > count / 2);
}

fn disagreement(found: &Measures, expected: &Measures, share: f64) -> Option<String> {
    let agree = is_close(found.area, expected.area, share)
        && is_close(found.volume, expected.volume, share)
        && found.centre_of_mass.distance(expected.centre_of_mass)
            < share * expected.bounds[0].distance(expected.bounds[1]);
    (!agree).then(|| format!("{found:?} against {expected:?}"))
}

fn moved(part: &Part, turn: DQuat, shift: DVec3) -> Part {
    let mut part = part.clone();
    for plane in part.steps.iter_mut().map(|step| &mut step.plane) {
        *plane =
            Plane { origin: turn * plane.origin + shift, x_axis: turn * plane.x_axis, normal: turn * plane.normal };
    }
    part
}

const CLEAR: [f64; 3] = [0.0, 1e-9, 0.3];
const AWKWARD: [f64; 6] = [1e-7, 3e-7, 1e-6, 3e-6, 1e-5, 1e-3];

#[test]
fn the_two_ways_of_measuring_agree() {
    for_parts(400, Axes::One, &CLEAR, |part| {
        let (model, expected) = (Model::new(part).unwrap(), inspect(part).unwrap());
        let tally = surface::tally(&model, &Budget::full()).unwrap();
        let found = tally.measures(&model).unwrap();
        let same_bounds = (0..2).all(|end| found.bounds[end].abs_diff_eq(expected.measures.bounds[end], 1e-5));
        let same = same_bounds && tally.idle_steps() == expected.idle_steps;
        disagreement(&found, &expected.measures, 1e-6)
            .or((!same).then(|| format!("{found:?} {:?} against {expected:?}", tally.idle_steps())))
    });
}

#[test]
fn points_fall_inside_as_often_as_the_volume_says() {
    const POINTS: u32 = 8_000;
    for_parts(150, Axes::Any, &CLEAR, |part| {
        let is_inside = |point: &DVec3| {
            part.steps.iter().fold(false, |inside, step| {
                let local = step.plane.to_local(*point);
                let in_step = (step.span[0]..step.span[1]).contains(&local.z)
                    && step.faces.iter().any(|face| face.contains(local.truncate()));
                match step.operation {
                    Operation::Add => inside || in_step,
                    Operation::Cut => inside && !in_step,
                    Operation::Intersect => inside && in_step,
                }
            })
        };
        let Measures { volume, bounds: [low, high], .. } = measure(part).unwrap();
        let (corner, size) = (low - 0.05 * (high - low), 1.1 * (high - low));
        let stride = DVec3::new(0.819_172_513, 0.671_043_607, 0.549_700_478);
        let points = (1..=POINTS).map(|index| corner + size * (f64::from(index) * stride).fract());
        let inside: Vec<_> = points.filter(is_inside).collect();
        let (sampled, share) = (inside.len() as f64 / f64::from(POINTS), volume / size.element_product());
        let strays = inside.iter().any(|point| point.distance(point.clamp(low, high)) > 1e-4);
        (strays || (sampled - share).abs() > 0.01).then(|| format!("{sampled} against {share}; strays: {strays}"))
    });
}

#[test]
fn counted_topology_is_that_of_the_mesh() {
    for_parts(300, Axes::One, &[0.3], |part| {
        let (counted, meshed) = (inspect(part).unwrap(), mesh_coarse(part).unwrap().topology());
        ((counted.bodies, counted.through_holes) != meshed).then(|| format!("{counted:?} against {meshed:?}"))
    });
}

#[test]
fn meshes_along_one_axis_match_the_measures() {
    for_parts(150, Axes::One, &CLEAR, mesh_fault);
}

#[test]
fn meshes_along_square_axes_match_the_measures() {
    for_parts(60, Axes::Square, &CLEAR, mesh_fault);
}

#[test]
fn meshes_along_any_axes_match_the_measures() {
    for_parts(60, Axes::Any, &CLEAR, mesh_fault);
}

#[test]
fn rigid_motion_and_scaling_obey_their_laws() {
    let turn = DQuat::from_euler(EulerRot::XYZ, 0.4, -1.1, 2.3);
    for_parts(150, Axes::Any, &CLEAR, |part| {
        let before = measure(part).unwrap();
        [1e-4, 1e3].into_iter().find_map(|factor| {
            let shift = DVec3::new(300.0, -20.0, 1.0);
            let mut part = moved(part, turn, shift);
            part.scale(factor);
            let (area, volume) = (before.area * factor.powi(2), before.volume * factor.powi(3));
            let (bounds, centre_of_mass) =
                (before.bounds.map(|at| at * factor), (turn * before.centre_of_mass + shift) * factor);
            disagreement(&measure(&part).unwrap(), &Measures { area, volume, bounds, centre_of_mass }, 1e-4)
        })
    });
}

#[test]
fn cutting_and_intersecting_share_out_the_volume() {
    for_parts(200, Axes::Any, &CLEAR, |part| {
        let volume = |last: Option<Operation>| {
            let mut steps = part.steps.clone();
            let tool = steps.pop().unwrap();
            steps.extend(last.map(|operation| Step { operation, ..tool }));
            measure(&Part::new(steps)).map_or(0.0, |measures| measures.volume)
        };
        let [whole, cut, common] = [None, Some(Operation::Cut), Some(Operation::Intersect)].map(volume);
        ((cut + common - whole).abs() > 1e-5 * whole.max(1.0)).then(|| format!("{cut} + {common} against {whole}"))
    });
}

#[test]
fn features_as_small_as_the_tolerance_along_one_axis_do_no_harm() {
    for_parts(120, Axes::One, &AWKWARD, survives);
}

#[test]
fn features_as_small_as_the_tolerance_along_any_axes_do_no_harm() {
    for_parts(48, Axes::Any, &AWKWARD, survives);
}

fn survives(part: &Part) -> Option<String> {
    let refusal = inspect(part).err().or(shape(part).err()).map(|error| error.to_string());
    refusal.or_else(|| mesh_fault(part).filter(|fault| !fault.starts_with("place")))
}
