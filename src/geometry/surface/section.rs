//! Where prisms meet the plane of a flat face.

use std::f64::consts::TAU;
use std::ops::Range;

use glam::{DAffine2, DAffine3, DMat2, DVec2, Vec3Swizzles};

use super::{Neighbour, Sides, rectangle};
use crate::geometry::boxes::Bounds;
use crate::geometry::column::Span;
use crate::geometry::curve::Curve;
use crate::geometry::model::ANGLE_TOLERANCE;
use crate::part::Edge;

/// Regions in a face's frame.
pub(super) struct Section {
    pub rings: Vec<Vec<Curve>>,
    /// A prism, its sides, and the rings whose common part it covers. With no rings it covers the whole face.
    pub regions: Vec<(usize, Sides, Range<usize>)>,
    face: Bounds,
    tolerance: f64,
    ellipse_arcs: f64,
}

impl Section {
    pub fn new(face: Bounds, tolerance: f64, ellipse_arcs: f64) -> Self {
        Self { rings: Vec::new(), regions: Vec::new(), face, tolerance, ellipse_arcs }
    }

    /// Returns the work done.
    pub fn add(&mut self, neighbour: &Neighbour) -> usize {
        let normal = neighbour.motion.z_axis;
        if normal.z.abs() < ANGLE_TOLERANCE {
            return self.add_lengthwise(neighbour);
        }
        let first = self.rings.len();
        let mut sides = [true; 2];
        let square = normal.truncate().length() < ANGLE_TOLERANCE;
        let [low, high] = neighbour.prism.span;
        if square {
            let level = neighbour.place.centre().z;
            sides = [-1.0, 1.0].map(|side| (low..=high).contains(&(level + side * normal.z * self.tolerance)));
        } else {
            // The prism's span is a band across the face.
            let slope = DVec2::new(neighbour.motion.x_axis.z, neighbour.motion.y_axis.z);
            let band = [low, high].map(|end| (end - neighbour.motion.translation.z) / slope.length());
            if !self.add_rectangle(slope.normalize(), band, [f64::NEG_INFINITY, f64::INFINITY]) {
                return 0;
            }
        }
        if sides == [false; 2] {
            return 0;
        }
        if !neighbour.surrounds {
            let to_face = flattened(&neighbour.motion).inverse();
            let mut ring = Vec::with_capacity(neighbour.prism.outline.curves.len());
            for curve in &neighbour.prism.outline.curves {
                if square { ring.push(curve.moved(&to_face)) } else { self.project(curve, &to_face, &mut ring) }
            }
            self.rings.push(ring);
        }
        self.regions.push((neighbour.index, sides, first..self.rings.len()));
        0
    }

    /// A prism whose axis lies along the face meets it in rectangles, which differ by side where a wall coincides.
    fn add_lengthwise(&mut self, neighbour: &Neighbour) -> usize {
        let motion = &neighbour.motion;
        let normal = motion.z_axis.truncate().normalize();
        // In this frame the face is the line x = 0, and y is measured along `across` in the face.
        let turn = DMat2::from_cols(normal, normal.perp()).transpose();
        let to_line = DAffine2::from_mat2_translation(turn, -(turn * motion.translation.truncate()));
        let across = (motion.matrix3.transpose() * normal.perp().extend(0.0)).truncate().normalize();
        let along = DVec2::new(motion.x_axis.z, motion.y_axis.z);
        let span = neighbour.prism.span.map(|end| (end - motion.translation.z) * across.perp_dot(along).signum());
        let span = [span[0].min(span[1]), span[0].max(span[1])];

        let mut crossings = [Vec::new(), Vec::new()];
        let mut work = 0;
        if neighbour.surrounds {
            crossings.fill(vec![f64::NEG_INFINITY, f64::INFINITY]);
        } else {
            let outline = &neighbour.prism.outline;
            let reach = outline.bounds.reach() + motion.translation.length();
            let line = [-2.0, 2.0].map(|end| motion.translation.truncate() + end * reach * normal.perp());
            work = outline.search(&Bounds::flat(line[0], line[1]).grown(2.0 * self.tolerance), |curve| {
                curve.moved(&to_line).monotone_stretches(|stretch| {
                    for (side, offset) in [-self.tolerance, self.tolerance].into_iter().enumerate() {
                        crossings[side].extend(crossing(&stretch, offset));
                    }
                });
            });
            crossings.iter_mut().for_each(|side| side.sort_unstable_by(f64::total_cmp));
        }
        let [behind, in_front] = crossings.each_ref().map(|side| side.as_chunks::<2>().0);
        let holds = |side: &[Span], range: &Span| {
            side[side.partition_point(|other| other[0] < range[0])..].first().is_some_and(|other| other == range)
        };
        let ranges = behind.iter().map(|range| (range, [true, holds(in_front, range)]));
        let only_in_front = in_front.iter().filter(|range| !holds(behind, range)).map(|range| (range, [false, true]));
        for (range, sides) in ranges.chain(only_in_front) {
            let first = self.rings.len();
            if self.add_rectangle(across, *range, span) {
                self.regions.push((neighbour.index, sides, first..self.rings.len()));
            }
        }
        5 * work
    }

    /// Adds the ring of a rectangle whose x runs in a unit direction, unless it covers the whole face. Returns whether
    /// it covers any of it.
    fn add_rectangle(&mut self, direction: DVec2, x: Span, y: Span) -> bool {
        let mut whole = true;
        let mut clip = |range: Span, direction: DVec2| {
            let middle = self.face.centre().truncate().dot(direction);
            let half = self.face.size().truncate().dot(direction.abs()) / 2.0;
            whole &= range[0] <= middle - half + self.tolerance && range[1] >= middle + half - self.tolerance;
            let overlap = range[1].min(middle + half) - range[0].max(middle - half);
            (overlap > self.tolerance).then(|| [range[0].max(middle - 1.25 * half), range[1].min(middle + 1.25 * half)])
        };
        let (Some(x), Some(y)) = (clip(x, direction), clip(y, direction.perp())) else { return false };
        if !whole {
            let turn = DAffine2::from_cols(direction, direction.perp(), DVec2::ZERO);
            self.rings.push(rectangle(x, y).iter().map(|curve| curve.moved(&turn)).collect());
        }
        true
    }

    /// Adds a curve as a slanting plane sees it.
    fn project(&self, curve: &Curve, to_face: &DAffine2, ring: &mut Vec<Curve>) {
        let point = |fraction: f64| to_face.transform_point2(curve.point_at(fraction));
        let count = (curve.sweep.abs() / TAU * self.ellipse_arcs - 1e-6).ceil().max(1.0);
        let mut pending: Vec<_> =
            (0..count as usize).rev().map(|index| [index, index + 1].map(|end| end as f64 / count)).collect();
        while let Some([from, to]) = pending.pop() {
            let at = |share: f64| point(from + share * (to - from));
            let (start, middle, end) = (point(from), at(0.5), point(to));
            let extent = Bounds::flat(start, middle).union(Bounds::flat(middle, end));
            let is_near = extent.grown(extent.size().length() / 4.0).touches(&self.face);
            if !curve.is_arc() || !is_near || (to - from) * count < 1e-3 {
                ring.push(Curve::line(start, end));
                continue;
            }
            // A long ellipse turns too sharply at its tip for one arc, and too unevenly near it.
            let edge = Edge::through(start, middle, end);
            let misfit = (Edge::through(start, at(0.25), end).bulge - edge.bulge).abs() * start.distance(end);
            if edge.bulge.abs() < 0.04 && misfit < curve.radius / self.ellipse_arcs.powi(2) {
                ring.push(Curve::new(edge, self.tolerance));
            } else {
                pending.extend([[from.midpoint(to), to], [from, from.midpoint(to)]]);
            }
        }
    }
}

/// A motion's effect on x and y at z = 0.
fn flattened(motion: &DAffine3) -> DAffine2 {
    DAffine2::from_cols(motion.x_axis.xy(), motion.y_axis.xy(), motion.translation.xy())
}

/// The y at which a monotone stretch crosses x = `offset`, a line just beside x = 0.
fn crossing(stretch: &Curve, offset: f64) -> Option<f64> {
    let Edge { start, end, .. } = stretch.edge;
    if (start.x > offset) == (end.x > offset) {
        return None;
    }
    // Both sides take the crossing of x = 0, so that they agree, unless the stretch so nearly follows that line that
    // it is a coincident wall between its two crossings.
    let grazes = !stretch.is_arc() && (end.x - start.x).abs() < 1e-3 * (end.y - start.y).abs();
    let end_on_line = [start, end].into_iter().find(|end| end.x.abs() <= offset.abs());
    Some(if grazes { stretch.y_at(offset) } else { end_on_line.map_or_else(|| stretch.y_at(0.0), |end| end.y) })
}
