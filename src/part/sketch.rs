//! Faces, and the loops of lines, arcs and circles that bound them.

use std::f64::consts::PI;

use glam::DVec2;
use serde::{Deserialize, Serialize};

/// A region of a sketch: a boundary, less the holes inside it. Loops may run in either direction.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Face {
    pub boundary: Loop,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub holes: Vec<Loop>,
}

/// A closed curve.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum Loop {
    Circle {
        centre: DVec2,
        radius: f64,
    },
    /// Each vertex joins the next, and the last joins the first.
    Path(Vec<Vertex>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vertex {
    pub point: DVec2,
    /// tan(sweep / 4) of the edge that leaves this vertex: zero for a line, positive for an anticlockwise arc.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub bulge: f64,
}

fn is_zero(value: &f64) -> bool {
    *value == 0.0
}

/// A line, or an arc of less than a full turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    pub start: DVec2,
    pub end: DVec2,
    pub bulge: f64,
}

impl From<Loop> for Face {
    fn from(boundary: Loop) -> Self {
        Self { boundary, holes: Vec::new() }
    }
}

impl Face {
    /// The boundary, then the holes.
    pub fn loops(&self) -> impl Iterator<Item = &Loop> {
        std::iter::once(&self.boundary).chain(&self.holes)
    }

    pub fn loops_mut(&mut self) -> impl Iterator<Item = &mut Loop> {
        std::iter::once(&mut self.boundary).chain(&mut self.holes)
    }

    pub fn contains(&self, point: DVec2) -> bool {
        self.boundary.contains(point) && !self.holes.iter().any(|hole| hole.contains(point))
    }
}

impl Vertex {
    pub fn new(x: f64, y: f64, bulge: f64) -> Self {
        Self { point: DVec2::new(x, y), bulge }
    }
}

impl Loop {
    pub fn polygon(points: impl IntoIterator<Item = DVec2>) -> Self {
        Self::Path(points.into_iter().map(|point| Vertex { point, bulge: 0.0 }).collect())
    }

    /// Anticlockwise, from the corner of least x and y.
    pub fn rectangle(centre: DVec2, size: DVec2) -> Self {
        let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
        Self::polygon(corners.map(|corner| centre + DVec2::from(corner) * size))
    }

    pub fn curve_count(&self) -> usize {
        match self {
            Self::Circle { .. } => 1,
            Self::Path(vertices) => vertices.len(),
        }
    }

    /// The edges in order. A circle comes as two half turns, anticlockwise from its point of greatest x.
    pub fn edges(&self) -> impl Iterator<Item = Edge> + '_ {
        let count = if let Self::Path(vertices) = self { vertices.len() } else { 2 };
        (0..count).map(move |index| match self {
            Self::Circle { centre, radius } => {
                let spoke = DVec2::new(if index == 0 { *radius } else { -radius }, 0.0);
                Edge { start: centre + spoke, end: centre - spoke, bulge: 1.0 }
            }
            Self::Path(vertices) => Edge {
                start: vertices[index].point,
                end: vertices[(index + 1) % count].point,
                bulge: vertices[index].bulge,
            },
        })
    }

    /// The enclosed area, positive when the loop runs anticlockwise.
    pub fn signed_area(&self) -> f64 {
        match self {
            Self::Circle { radius, .. } => PI * radius * radius,
            Self::Path(vertices) => {
                // Measuring from a vertex keeps precision for a small loop far from the origin.
                let anchor = vertices.first().map_or(DVec2::ZERO, |vertex| vertex.point);
                self.edges()
                    .map(|edge| (edge.start - anchor).perp_dot(edge.end - anchor) / 2.0 + edge.segment_area())
                    .sum()
            }
        }
    }

    pub fn perimeter(&self) -> f64 {
        self.edges().map(|edge| edge.length()).sum()
    }

    /// The greatest value of `point · direction` on the loop.
    pub fn reach(&self, direction: DVec2) -> f64 {
        match self {
            Self::Circle { centre, radius } => centre.dot(direction) + radius * direction.length(),
            Self::Path(_) => self.edges().map(|edge| edge.reach(direction)).fold(f64::MIN, f64::max),
        }
    }

    /// The corners of least and greatest x and y, bulges included.
    pub fn bounds(&self) -> [DVec2; 2] {
        [-1.0, 1.0].map(|sign| sign * DVec2::new(self.reach(sign * DVec2::X), self.reach(sign * DVec2::Y)))
    }

    /// Whether a point is inside. One on the loop itself may count as either.
    pub fn contains(&self, point: DVec2) -> bool {
        match self {
            Self::Circle { centre, radius } => centre.distance_squared(point) < radius * radius,
            Self::Path(_) => self.edges().filter(|edge| edge.crosses_ray_oddly(point)).count() % 2 == 1,
        }
    }

    /// Moves every vertex, or the centre. Radii and bulges stay.
    pub fn map_points(&mut self, mut map: impl FnMut(DVec2) -> DVec2) {
        match self {
            Self::Circle { centre, .. } => *centre = map(*centre),
            Self::Path(vertices) => vertices.iter_mut().for_each(|vertex| vertex.point = map(vertex.point)),
        }
    }

    /// Scales about the sketch origin by a positive factor.
    pub fn scale(&mut self, factor: f64) {
        self.map_points(|point| point * factor);
        if let Self::Circle { radius, .. } = self {
            *radius *= factor;
        }
    }

    /// The same path, run the other way.
    pub fn reversed(&self) -> Self {
        if let Self::Circle { .. } = self {
            return self.clone();
        }
        let mut vertices: Vec<_> = self.edges().map(|edge| Vertex { point: edge.end, bulge: -edge.bulge }).collect();
        vertices.reverse();
        Self::Path(vertices)
    }
}

impl Edge {
    /// The arc through three points, or the line from `start` to `end` if they are collinear.
    pub fn through(start: DVec2, middle: DVec2, end: DVec2) -> Self {
        let turn = (middle - start).angle_to(end - middle);
        Self { start, end, bulge: if turn.is_finite() { (turn / 2.0).tan() } else { 0.0 } }
    }

    pub fn is_arc(&self) -> bool {
        self.bulge != 0.0
    }

    /// The angle turned, in radians; positive is anticlockwise.
    pub fn sweep(&self) -> f64 {
        4.0 * self.bulge.atan()
    }

    /// An arc's centre.
    pub fn centre(&self) -> DVec2 {
        self.start.midpoint(self.end) + (self.end - self.start).perp() * (1.0 / self.bulge - self.bulge) / 4.0
    }

    /// An arc's radius.
    pub fn radius(&self) -> f64 {
        self.start.distance(self.end) * (1.0 / self.bulge + self.bulge).abs() / 4.0
    }

    /// The point halfway along.
    pub fn middle(&self) -> DVec2 {
        self.start.midpoint(self.end) - (self.end - self.start).perp() * self.bulge / 2.0
    }

    /// The point at `fraction` of the length.
    pub fn point_at(&self, fraction: f64) -> DVec2 {
        if !self.is_arc() {
            return self.start.lerp(self.end, fraction);
        }
        // Going by the chord to the point, not by the centre, stays precise for nearly straight arcs.
        let half_sweep = self.sweep() / 2.0;
        let chord = DVec2::from_angle(half_sweep * (fraction - 1.0)).rotate(self.end - self.start);
        self.start + chord * (half_sweep * fraction).sin() / half_sweep.sin()
    }

    /// The unit direction of travel at `fraction` of the length.
    pub fn direction_at(&self, fraction: f64) -> DVec2 {
        DVec2::from_angle(self.sweep() * (fraction - 0.5)).rotate((self.end - self.start).normalize_or_zero())
    }

    pub fn length(&self) -> f64 {
        if self.is_arc() { self.radius() * self.sweep().abs() } else { self.start.distance(self.end) }
    }

    /// The signed area between an arc and its chord.
    pub fn segment_area(&self) -> f64 {
        if self.bulge.abs() < 1e-4 {
            return self.start.distance_squared(self.end) * self.bulge / 3.0;
        }
        self.radius().powi(2) * (self.sweep() - self.sweep().sin()) / 2.0
    }

    /// The greatest value of `point · direction` on the edge.
    pub fn reach(&self, direction: DVec2) -> f64 {
        let at_ends = self.start.dot(direction).max(self.end.dot(direction));
        if !self.is_arc() {
            return at_ends;
        }
        let farthest = self.centre() + self.radius() * direction.normalize_or_zero();
        if self.bulges_towards(farthest) { at_ends.max(farthest.dot(direction)) } else { at_ends }
    }

    /// Whether a point is on the arc's side of the chord. A point of the arc's circle is on the arc exactly then.
    pub fn bulges_towards(&self, point: DVec2) -> bool {
        (self.end - self.start).perp_dot(point - self.start) * self.bulge < 0.0
    }

    /// Whether the ray from `point` towards +x crosses the edge an odd number of times.
    pub fn crosses_ray_oddly(&self, point: DVec2) -> bool {
        let chord = self.end - self.start;
        // A point on the chord is taken to lie a little to its +x side, or else +y, in both tests below.
        let side = [chord.perp_dot(point - self.start), -chord.y, chord.x].into_iter().find(|side| *side != 0.0);
        let side = side.unwrap_or(0.0);
        let crosses_chord = (self.start.y > point.y) != (self.end.y > point.y) && side * chord.y > 0.0;
        let in_segment = side * self.bulge < 0.0 && self.centre().distance(point) < self.radius();
        crosses_chord != in_segment
    }
}
