//! A part taken apart into single extruded loops, which can be searched by place.

use glam::{DVec2, DVec3};

use super::loops::{self, NEAR};
use super::notches;
use crate::geometry::boxes::{Bounds, BoxTree};
use crate::language::features::{probe, site};
use crate::part::{Face, Loop, Operation, Part, Plane, Step};

/// How a loop is drawn. The indices are of other prisms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Drawn {
    Boundary,
    /// As a hole in that face, whose span it shares.
    Inside(usize),
    /// As some edges of that loop.
    Detour {
        of: usize,
        at_corner: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Prism {
    /// Step, face and loop.
    pub address: [usize; 3],
    pub drawn: Drawn,
    pub solid: bool,
    pub plane: Plane,
    pub span: [f64; 2],
    /// Without its detours.
    pub ring: Loop,
}

impl Prism {
    pub fn parent(&self) -> Option<usize> {
        match self.drawn {
            Drawn::Boundary => None,
            Drawn::Inside(parent) | Drawn::Detour { of: parent, .. } => Some(parent),
        }
    }

    pub fn is_detour(&self) -> bool {
        matches!(self.drawn, Drawn::Detour { .. })
    }

    /// The part of a world direction that lies in the sketch.
    pub fn flatten(&self, direction: DVec3) -> DVec2 {
        self.plane.direction_to_local(direction).truncate()
    }

    /// A sketch direction in the world.
    pub fn lift(&self, direction: DVec2) -> DVec3 {
        self.plane.x_axis * direction.x + self.plane.y_axis() * direction.y
    }

    pub fn locate(&self, point: DVec3) -> DVec2 {
        self.plane.to_local(point).truncate()
    }

    /// A loop of this prism's sketch, in that of a parallel prism.
    pub fn seen_from(&self, ring: &Loop, other: &Prism) -> Loop {
        site::moved(ring, |point| other.locate(self.plane.to_world(point, 0.0)))
    }

    /// The least and greatest value of `point · direction`.
    pub fn extent(&self, direction: DVec3) -> [f64; 2] {
        let ends = self.span.map(|offset| (self.plane.origin + self.plane.normal * offset).dot(direction));
        let [low, high] = loops::extent(&self.ring, self.flatten(direction));
        [ends[0].min(ends[1]) + low, ends[0].max(ends[1]) + high]
    }

    pub fn bounds(&self) -> [DVec3; 2] {
        let extents = DVec3::AXES.map(|axis| self.extent(axis));
        [0, 1].map(|end| DVec3::from(extents.map(|extent| extent[end])))
    }
}

/// The range that covers some ranges.
pub fn hull(ranges: impl IntoIterator<Item = [f64; 2]>) -> Option<[f64; 2]> {
    ranges.into_iter().reduce(|all, next| [all[0].min(next[0]), all[1].max(next[1])])
}

/// The length that two ranges share; negative if there is a gap between them.
pub fn overlap(first: [f64; 2], second: [f64; 2]) -> f64 {
    first[1].min(second[1]) - first[0].max(second[0])
}

pub struct Prisms<'a> {
    pub part: &'a Part,
    /// In the part's order, each loop followed by its detours.
    pub all: Vec<Prism>,
    /// For each, its face's holes and its own detours.
    pub children: Vec<Vec<usize>>,
    tree: BoxTree,
    /// The boundaries of intersections, which remove material far from themselves.
    limits: Vec<usize>,
}

impl<'a> Prisms<'a> {
    pub fn of(part: &'a Part) -> Self {
        let (mut all, mut limits) = (Vec::new(), Vec::new());
        for (step_index, step) in part.steps.iter().enumerate() {
            for (face_index, face) in step.faces.iter().enumerate() {
                let boundary = all.len();
                limits.extend((step.operation == Operation::Intersect).then_some(boundary));
                for (ring_index, ring) in face.loops().enumerate() {
                    let solid = (step.operation != Operation::Cut) == (ring_index == 0);
                    let (ring, detours) = notches::take_out(ring, solid).unwrap_or_else(|| (ring.clone(), Vec::new()));
                    let (address, of) = ([step_index, face_index, ring_index], all.len());
                    let prism =
                        |drawn, solid, ring| Prism { address, drawn, solid, plane: step.plane, span: step.span, ring };
                    all.push(prism(
                        if ring_index == 0 { Drawn::Boundary } else { Drawn::Inside(boundary) },
                        solid,
                        ring,
                    ));
                    all.extend(detours.into_iter().map(|detour| {
                        prism(Drawn::Detour { of, at_corner: detour.at_corner }, solid == detour.outward, detour.ring)
                    }));
                }
            }
        }
        let mut children = vec![Vec::new(); all.len()];
        for (index, prism) in all.iter().enumerate() {
            prism.parent().into_iter().for_each(|parent| children[parent].push(index));
        }
        let tree = BoxTree::new(all.iter().map(Prism::bounds).map(|[low, high]| Bounds { low, high }));
        Self { part, tree, all, children, limits }
    }

    /// A prism's loop as the part has it, with its detours.
    pub fn as_drawn(&self, index: usize) -> &'a Loop {
        let [step, face, ring] = self.all[index].address;
        let face = &self.part.steps[step].faces[face];
        ring.checked_sub(1).map_or(&face.boundary, |hole| &face.holes[hole])
    }

    pub fn detours(&self, index: usize) -> impl Iterator<Item = usize> {
        self.children[index].iter().copied().take_while(|child| self.all[*child].is_detour())
    }

    /// The prisms whose bounds touch the box between two corners, in order.
    pub fn touching(&self, [first, second]: [DVec3; 2]) -> Vec<usize> {
        let (region, mut found) = (Bounds { low: first.min(second), high: first.max(second) }.grown(NEAR), Vec::new());
        self.tree.search(&region, |index| found.push(index));
        found.sort_unstable();
        found
    }

    /// As [`material`], but only what is within `range` can be relied on.
    pub fn material(&self, point: DVec3, direction: DVec3, range: [f64; 2]) -> Vec<[f64; 2]> {
        material(&self.within(range.map(|level| point + direction * (level - point.dot(direction)))), point, direction)
    }

    /// A part that is the same solid between two corners, with only the loops that matter there.
    pub fn within(&self, corners: [DVec3; 2]) -> Part {
        let mut found = self.touching(corners);
        let detoured = |index: usize| if self.all[index].is_detour() { self.all[index].parent() } else { None };
        found.iter_mut().for_each(|index| *index = detoured(*index).unwrap_or(*index));
        found.extend(&self.limits);
        found.sort_unstable();
        found.dedup();
        let mut nearby = Part::default();
        for indices in found.chunk_by(|a, b| self.all[*a].address[0] == self.all[*b].address[0]) {
            let step = &self.part.steps[self.all[indices[0]].address[0]];
            let mut faces: Vec<Face> = Vec::new();
            for index in indices {
                match (self.all[*index].drawn, faces.last_mut()) {
                    (Drawn::Boundary, _) => faces.push(self.as_drawn(*index).clone().into()),
                    (_, Some(face)) => face.holes.push(self.as_drawn(*index).clone()),
                    (_, None) => {}
                }
            }
            nearby.steps.push(Step::new(step.operation, step.plane, step.span, faces));
        }
        nearby
    }
}

/// The stretches of a part's material on a line, from low to high.
pub fn material(part: &Part, point: DVec3, direction: DVec3) -> Vec<[f64; 2]> {
    probe::material(part, point, direction).into_iter().rev().map(|[high, low]| [low, high]).collect()
}
