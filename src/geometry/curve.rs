//! Lines and arcs of at most a half turn, and where they meet.
//!
//! Curves that come within the tolerance of touching are taken to touch at one point, never to cross at two.

use std::f64::consts::FRAC_PI_2;

use glam::{DAffine2, DVec2};

use super::boxes::{Bounds, BoxTree};
use crate::part::Edge;

/// An edge, with what is costly to derive from it.
#[derive(Clone, Copy, Debug)]
pub struct Curve {
    pub edge: Edge,
    /// Zero for a line, as are the radius and the sweep.
    pub centre: DVec2,
    pub radius: f64,
    pub sweep: f64,
}

impl Curve {
    /// An arc that stays within `tolerance` of its chord becomes a line.
    pub fn new(edge: Edge, tolerance: f64) -> Self {
        if !edge.is_arc() || edge.start.distance(edge.end) * edge.bulge.abs() / 2.0 <= tolerance {
            return Self::line(edge.start, edge.end);
        }
        Self { edge, centre: edge.centre(), radius: edge.radius(), sweep: edge.sweep() }
    }

    pub fn line(start: DVec2, end: DVec2) -> Self {
        Self { edge: Edge { start, end, bulge: 0.0 }, centre: DVec2::ZERO, radius: 0.0, sweep: 0.0 }
    }

    pub fn is_arc(&self) -> bool {
        self.edge.is_arc()
    }

    pub fn chord(&self) -> DVec2 {
        self.edge.end - self.edge.start
    }

    /// The curve after a rigid motion, which may mirror it.
    pub fn moved(&self, motion: &DAffine2) -> Self {
        let turn = motion.matrix2.determinant().signum();
        let [start, end, centre] = [self.edge.start, self.edge.end, self.centre].map(|at| motion.transform_point2(at));
        let edge = Edge { start, end, bulge: self.edge.bulge * turn };
        Self { edge, centre, radius: self.radius, sweep: self.sweep * turn }
    }

    pub fn point_at(&self, fraction: f64) -> DVec2 {
        match fraction {
            0.0 => self.edge.start,
            1.0 => self.edge.end,
            _ if self.is_arc() => {
                self.centre + DVec2::from_angle(self.sweep * fraction).rotate(self.edge.start - self.centre)
            }
            _ => self.edge.start + self.chord() * fraction,
        }
    }

    /// The bulge of the stretch between two fractions.
    pub fn bulge_between(&self, from: f64, to: f64) -> f64 {
        if to - from == 1.0 || !self.is_arc() { self.edge.bulge } else { (self.sweep * (to - from) / 4.0).tan() }
    }

    pub fn between(&self, from: f64, to: f64) -> Self {
        let edge = Edge { start: self.point_at(from), end: self.point_at(to), bulge: self.bulge_between(from, to) };
        Self { edge, sweep: self.sweep * (to - from), ..*self }
    }

    /// How far along the curve a point lies; outside 0 to 1 if it is beyond an end.
    pub fn fraction_of(&self, point: DVec2) -> f64 {
        if !self.is_arc() {
            return (point - self.edge.start).dot(self.chord()) / self.chord().length_squared();
        }
        let (middle, spoke) = (self.chord().perp() * -self.sweep, point - self.centre);
        0.5 + middle.perp_dot(spoke).atan2(middle.dot(spoke)) / self.sweep
    }

    /// The fraction at which the curve passes within `tolerance` of a point, if it does so between its ends.
    pub fn passes(&self, point: DVec2, tolerance: f64) -> Option<f64> {
        let distance = if self.is_arc() {
            point.distance(self.centre) - self.radius
        } else {
            self.chord().perp_dot(point - self.edge.start) / self.chord().length()
        };
        (distance.abs() <= tolerance).then(|| self.fraction_of(point)).filter(|at| 0.0 < *at && *at < 1.0)
    }

    /// Whether a point of the curve's whole line or circle is between its ends.
    fn holds(&self, point: DVec2) -> bool {
        if self.is_arc() { self.edge.bulges_towards(point) } else { (0.0..=1.0).contains(&self.fraction_of(point)) }
    }

    /// The points between an arc's ends where it reaches farthest with or against a unit direction.
    pub fn extremes(&self, direction: DVec2) -> impl Iterator<Item = DVec2> + '_ {
        let points = [-1.0, 1.0].map(|sign| self.centre + sign * self.radius * direction);
        points.into_iter().filter(|point| self.edge.bulges_towards(*point))
    }

    pub fn bounds(&self) -> Bounds {
        let at_ends = Bounds::flat(self.edge.start, self.edge.end);
        if !self.is_arc() {
            return at_ends;
        }
        let extremes = self.extremes(DVec2::X).chain(self.extremes(DVec2::Y));
        extremes.fold(at_ends, |bounds, point| bounds.union(Bounds::flat(point, point)))
    }

    /// Visits the curve in stretches along which neither x nor y turns back.
    pub fn monotone_stretches(&self, mut visit: impl FnMut(Self)) {
        let mut from = 0.0;
        if self.is_arc() {
            let angle = (self.edge.start - self.centre).to_angle() * self.sweep.signum();
            let first = FRAC_PI_2 - angle.rem_euclid(FRAC_PI_2);
            for to in [first, first + FRAC_PI_2].map(|turned| turned / self.sweep.abs()) {
                if 1e-9 < to && to < 1.0 - 1e-9 {
                    visit(self.between(from, to));
                    from = to;
                }
            }
        }
        visit(self.between(from, 1.0));
    }

    /// The y of a monotone stretch at an x, or at its end if it stops short.
    pub fn y_at(&self, x: f64) -> f64 {
        let Edge { start, end, .. } = self.edge;
        if !self.is_arc() {
            return start.y + (end.y - start.y) * ((x - start.x) / (end.x - start.x)).clamp(0.0, 1.0);
        }
        let across = x.clamp(start.x.min(end.x), start.x.max(end.x)) - self.centre.x;
        let rise = ((self.radius - across) * (self.radius + across)).max(0.0).sqrt();
        self.centre.y + rise.copysign((start.x - end.x) * self.sweep)
    }

    /// Visits the points where an arc meets the whole line through `origin` in a unit direction.
    pub fn meet_line(&self, origin: DVec2, direction: DVec2, tolerance: f64, mut visit: impl FnMut(DVec2)) {
        let foot = origin + direction * (self.centre - origin).dot(direction);
        let height = direction.perp_dot(self.centre - origin).abs();
        let half_chord = ((self.radius - height) * (self.radius + height)).sqrt();
        let offsets: &[f64] = match self.radius - height {
            depth if depth > tolerance => &[-half_chord, half_chord],
            depth if depth >= -tolerance => &[0.0],
            _ => &[],
        };
        offsets.iter().map(|offset| foot + direction * *offset).filter(|at| self.holds(*at)).for_each(&mut visit);
    }

    /// Visits the points where two curves cross or touch. Where an end of one lies on the other may be left out.
    pub fn meet(&self, other: &Self, tolerance: f64, mut visit: impl FnMut(DVec2)) {
        let mut if_on_other = |point| {
            if other.holds(point) {
                visit(point);
            }
        };
        match (self.is_arc(), other.is_arc()) {
            (false, false) => {
                if let (Some(fraction), Some(_)) = (self.straddles(other, tolerance), other.straddles(self, tolerance))
                {
                    visit(self.point_at(fraction));
                }
            }
            (true, false) => self.meet_line(other.edge.start, other.chord().normalize(), tolerance, if_on_other),
            (false, true) => other.meet(self, tolerance, visit),
            // The smaller circle places the points more precisely.
            (true, true) if self.radius > other.radius => other.meet(self, tolerance, visit),
            (true, true) => {
                let apart = self.centre.distance(other.centre);
                let depth = (self.radius + other.radius - apart).min(apart + self.radius - other.radius);
                if apart <= tolerance || depth < -tolerance {
                    return;
                }
                let towards = (other.centre - self.centre) / apart;
                let along = ((apart - other.radius) * (apart + other.radius) + self.radius.powi(2)) / (2.0 * apart);
                if depth > tolerance {
                    return self.meet_line(self.centre + towards * along, towards.perp(), 0.0, if_on_other);
                }
                let touch = self.centre + towards * self.radius.copysign(along);
                if self.holds(touch) {
                    if_on_other(touch);
                }
            }
        }
    }

    /// The fraction at which a line passes from clearly one side of another's whole line to the other.
    fn straddles(&self, other: &Self, tolerance: f64) -> Option<f64> {
        let [from, to] = [self.edge.start, self.edge.end].map(|end| other.chord().perp_dot(end - other.edge.start));
        (from * to < 0.0 && from.abs().min(to.abs()) > tolerance * other.chord().length()).then(|| from / (from - to))
    }
}

/// The signed area between an edge and `anchor`, and its first moment about `anchor`.
pub fn sector(edge: &Edge, anchor: DVec2) -> (f64, DVec2) {
    let (start, end) = (edge.start - anchor, edge.end - anchor);
    let triangle = start.perp_dot(end) / 2.0;
    let moment = triangle * (start + end) / 3.0;
    if !edge.is_arc() {
        return (triangle, moment);
    }
    let (segment, chord, bulge) = (edge.segment_area(), end - start, edge.bulge);
    // The exact form cancels for a shallow arc, whose segment is as good as parabolic.
    let lever = if bulge.abs() < 3e-3 {
        segment * bulge / 5.0
    } else {
        chord.length_squared() / 12.0 - segment * (1.0 / bulge - bulge) / 4.0
    };
    (triangle + segment, moment + segment * start.midpoint(end) - chord.perp() * lever)
}

/// A closed chain of curves.
pub struct Outline {
    pub curves: Vec<Curve>,
    pub bounds: Bounds,
    tree: BoxTree,
}

impl Outline {
    pub fn new(curves: Vec<Curve>) -> Self {
        let mut bounds = Bounds::EMPTY;
        let tree = BoxTree::new(curves.iter().map(Curve::bounds).inspect(|next| bounds = bounds.union(*next)));
        Self { curves, bounds, tree }
    }

    /// Visits the curves whose boxes touch `place`, whatever its z, and returns the work done.
    pub fn search(&self, place: &Bounds, mut visit: impl FnMut(&Curve)) -> usize {
        self.tree.search(&place.spanning([0.0; 2]), |index| visit(&self.curves[index]))
    }

    /// Whether a point is inside, and the work done to find that.
    pub fn contains(&self, point: DVec2) -> (bool, usize) {
        let mut inside = false;
        let ray = Bounds::flat(point, point.with_x(f64::MAX));
        let work = self.search(&ray, |curve| inside ^= curve.edge.crosses_ray_oddly(point));
        (inside, work)
    }
}
