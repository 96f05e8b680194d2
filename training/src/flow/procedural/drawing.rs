//! Loops and steps, in the few forms that the generator needs.

use std::f64::consts::TAU;

use billet::part::{Face, Loop, Operation, Plane, Step, Vertex};
use glam::{DVec2, DVec3, dvec2};

pub fn circle(centre: DVec2, radius: f64) -> Loop {
    Loop::Circle { centre, radius }
}

pub fn disc(radius: f64) -> Loop {
    circle(DVec2::ZERO, radius)
}

pub fn polygon(points: &[(f64, f64)]) -> Loop {
    Loop::polygon(points.iter().map(|point| DVec2::from(*point)))
}

pub fn rectangle(x: [f64; 2], y: [f64; 2]) -> Loop {
    polygon(&[(x[0], y[0]), (x[1], y[0]), (x[1], y[1]), (x[0], y[1])])
}

/// The polygon whose right half runs upwards through `points`.
pub fn mirrored(points: &[(f64, f64)]) -> Loop {
    let left = points.iter().rev().filter(|point| point.0 != 0.0).map(|point| dvec2(-point.0, point.1));
    Loop::polygon(points.iter().map(|point| DVec2::from(*point)).chain(left))
}

pub fn path(vertices: &[(f64, f64, f64)]) -> Loop {
    Loop::Path(vertices.iter().map(|(x, y, bulge)| Vertex::new(*x, *y, *bulge)).collect())
}

/// Evenly spaced points on a circle about the origin; `phase` is a fraction of their spacing.
pub fn around(count: usize, radius: f64, phase: f64) -> Vec<DVec2> {
    (0..count).map(|index| radius * DVec2::from_angle(TAU * (index as f64 + phase) / count as f64)).collect()
}

/// A band pulled tight, anticlockwise, round circles given as centre and radius. A radius of zero is a corner.
pub fn belt(wheels: &[(DVec2, f64)]) -> Loop {
    let count = wheels.len();
    let outward = |index: usize| {
        let ((from, from_radius), (to, to_radius)) = (wheels[index % count], wheels[(index + 1) % count]);
        let lean = ((from_radius - to_radius) / from.distance(to)).clamp(-1.0, 1.0).acos();
        DVec2::from_angle(-lean).rotate((to - from).normalize())
    };
    let mut vertices = Vec::new();
    for (index, (centre, radius)) in wheels.iter().enumerate() {
        let (arriving, leaving) = (outward(index + count - 1), outward(index));
        if *radius > 0.0 {
            let sweep = arriving.angle_to(leaving).rem_euclid(TAU);
            vertices.push(Vertex { point: centre + radius * arriving, bulge: (sweep / 4.0).tan() });
        }
        vertices.push(Vertex { point: centre + radius * leaving, bulge: 0.0 });
    }
    Loop::Path(vertices)
}

/// A slot with round ends, whose centres are `reach` either side of `centre`.
pub fn slot(centre: DVec2, reach: DVec2, radius: f64) -> Loop {
    belt(&[(centre - reach, radius), (centre + reach, radius)])
}

/// Rounds or chamfers the listed corners of a polygon, each by the same leg.
pub fn eased(ring: &Loop, corners: &[usize], leg: f64, round: bool) -> Loop {
    let edges: Vec<_> = ring.edges().collect();
    let mut vertices = Vec::new();
    for (index, edge) in edges.iter().enumerate() {
        let before = edges[(index + edges.len() - 1) % edges.len()];
        let (arriving, leaving) = (before.direction_at(1.0), edge.direction_at(0.0));
        let mut point = edge.start;
        if corners.contains(&index) {
            let bulge = if round { (arriving.angle_to(leaving) / 4.0).tan() } else { 0.0 };
            vertices.push(Vertex { point: point - leg * arriving, bulge });
            point += leg * leaving;
        }
        vertices.push(Vertex { point, bulge: edge.bulge });
    }
    Loop::Path(vertices)
}

/// The distance from a point to a loop.
pub fn distance(ring: &Loop, point: DVec2) -> f64 {
    let to_edge = |edge: billet::part::Edge| {
        let chord = edge.end - edge.start;
        if !edge.is_arc() {
            let along = ((point - edge.start).dot(chord) / chord.length_squared()).clamp(0.0, 1.0);
            return point.distance(edge.start + along * chord);
        }
        let nearest = edge.centre() + edge.radius() * (point - edge.centre()).normalize_or(DVec2::Y);
        let to_ends = point.distance(edge.start).min(point.distance(edge.end));
        if edge.bulges_towards(nearest) { point.distance(nearest) } else { to_ends }
    };
    ring.edges().map(to_edge).fold(f64::MAX, f64::min)
}

pub fn moved(mut ring: Loop, shift: DVec2) -> Loop {
    ring.map_points(|point| point + shift);
    ring
}

pub fn pierced(boundary: Loop, holes: impl IntoIterator<Item = Loop>) -> Face {
    Face { boundary, holes: holes.into_iter().collect() }
}

/// A world axis to extrude along. The sketch has the other two coordinates, in alphabetical order.
#[derive(Clone, Copy, PartialEq)]
pub enum Axis {
    X,
    Y,
    Z,
}

impl Axis {
    pub fn add(self, span: [f64; 2], face: impl Into<Face>) -> Step {
        self.step(Operation::Add, span, face)
    }

    pub fn cut(self, span: [f64; 2], face: impl Into<Face>) -> Step {
        self.step(Operation::Cut, span, face)
    }

    pub fn step(self, operation: Operation, span: [f64; 2], face: impl Into<Face>) -> Step {
        let (plane, span) = match self {
            Self::X => (Plane::YZ, span),
            Self::Y => (Plane::XZ, span.map(|offset| -offset)),
            Self::Z => (Plane::XY, span),
        };
        Step::new(operation, plane, span, vec![face.into()])
    }

    /// A span that passes right through a step, with enough to spare that rounding leaves no skin.
    pub fn through(self, body: &Step) -> [f64; 2] {
        let extents = DVec3::AXES.map(|axis| body.extent(axis));
        let spare = 0.03 * extents.iter().map(|[low, high]| high - low).fold(0.0, f64::max);
        let [low, high] = extents[self as usize];
        [low - spare, high + spare]
    }
}
