//! Cuts rings where they meet, and merges the stretches that they share.

use glam::DVec2;

use super::{Arrangement, Piece, Winding};
use crate::Result;
use crate::geometry::boxes::{Bounds, BoxTree};
use crate::geometry::budget::Budget;
use crate::geometry::curve::Curve;

/// The work charged for each point where curves meet, which is what takes memory.
const POINT_WORK: usize = 120;

/// One ring's pass between two vertices, given in rising order.
struct Stretch {
    ends: [usize; 2],
    bulge: f64,
    pass: Winding,
}

impl Arrangement {
    pub(super) fn cut_pieces(&mut self, rings: &[&[Curve]], tolerance: f64, budget: &Budget) -> Result<()> {
        // Each curve, with its ring and the curve that follows it.
        let mut curves: Vec<(&Curve, usize, usize)> = Vec::with_capacity(rings.iter().map(|ring| ring.len()).sum());
        for (index, ring) in rings.iter().enumerate() {
            let first = curves.len();
            curves.extend(ring.iter().zip(1..).map(|(curve, next)| (curve, index, first + next % ring.len())));
        }
        let boxes: Vec<_> = curves.iter().map(|(curve, ..)| curve.bounds().grown(2.0 * tolerance)).collect();
        let tree = BoxTree::new(boxes.iter().copied());

        let mut points: Vec<_> = curves.iter().map(|(curve, ..)| curve.edge.start).collect();
        for (index, (curve, ..)) in curves.iter().enumerate() {
            let before = points.len();
            let work = tree.search(&boxes[index], |other| {
                if other > index {
                    curve.meet(curves[other].0, tolerance, |point| points.push(point));
                }
            });
            budget.spend(work + POINT_WORK * (1 + points.len() - before))?;
        }
        let vertex_of = self.weld(&points, tolerance, budget)?;

        // Every curve is led through each vertex near it, so that curves which nearly coincide share their stops.
        let mut stops: Vec<_> = (0..curves.len()).map(|index| (index, 1.0, vertex_of[curves[index].2])).collect();
        for (vertex, point) in self.vertices.iter().enumerate() {
            let before = stops.len();
            let work = tree.search(&Bounds::flat(*point, *point), |index| {
                let (curve, _, next) = curves[index];
                if vertex != vertex_of[index] && vertex != vertex_of[next] {
                    stops.extend(curve.passes(*point, 2.0 * tolerance).map(|fraction| (index, fraction, vertex)));
                }
            });
            budget.spend(work + POINT_WORK / 4 * (stops.len() - before))?;
        }
        stops.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));

        let mut stretches = Vec::with_capacity(stops.len());
        for stops in stops.chunk_by(|a, b| a.0 == b.0) {
            let (curve, ring, _) = curves[stops[0].0];
            let (mut from, mut start) = (0.0, vertex_of[stops[0].0]);
            for &(_, to, end) in stops {
                if start != end {
                    let (ends, turn) = if start < end { ([start, end], 1) } else { ([end, start], -1) };
                    let bulge = curve.bulge_between(from, to) * f64::from(turn);
                    stretches.push(Stretch { ends, bulge, pass: (ring, turn) });
                }
                (from, start) = (to, end);
            }
        }
        self.merge(stretches, tolerance);
        Ok(())
    }

    /// Makes one vertex of points that lie within the tolerance, and returns each point's vertex.
    fn weld(&mut self, points: &[DVec2], tolerance: f64, budget: &Budget) -> Result<Vec<usize>> {
        // Sketches seldom line points up across so odd a direction.
        let key = |point: DVec2| point.dot(DVec2::new(0.837_2, 0.546_8));
        let mut order: Vec<_> = points.iter().map(|point| key(*point)).zip(0..).collect();
        order.sort_unstable_by(|a: &(f64, usize), b| a.0.total_cmp(&b.0));
        let mut vertex_of = vec![0; points.len()];
        self.vertices.reserve(points.len());
        let mut window = 0;
        for (along, index) in order {
            window += self.vertices[window..].iter().take_while(|vertex| key(**vertex) < along - tolerance).count();
            budget.spend(self.vertices.len() - window)?;
            let is_near = |vertex: &usize| self.vertices[*vertex].distance_squared(points[index]) <= tolerance.powi(2);
            vertex_of[index] = (window..self.vertices.len()).find(is_near).unwrap_or_else(|| {
                self.vertices.push(points[index]);
                self.vertices.len() - 1
            });
        }
        Ok(vertex_of)
    }

    fn merge(&mut self, mut stretches: Vec<Stretch>, tolerance: f64) {
        stretches.sort_unstable_by(|a, b| a.ends.cmp(&b.ends).then(a.bulge.total_cmp(&b.bulge)));
        let coincide = |a: &Stretch, b: &Stretch| {
            let chord = || self.vertices[a.ends[0]].distance(self.vertices[a.ends[1]]);
            a.ends == b.ends && (b.bulge - a.bulge) * chord() / 2.0 <= 3.0 * tolerance
        };
        self.pieces.reserve(stretches.len());
        self.passes.reserve(stretches.len());
        for shared in stretches.chunk_by(coincide) {
            let first = self.passes.len();
            self.passes.extend(shared.iter().map(|stretch| stretch.pass));
            self.passes[first..].sort_unstable();
            let bulge = shared.iter().map(|stretch| stretch.bulge).min_by(|a, b| a.abs().total_cmp(&b.abs()));
            let rings = first..self.passes.len();
            self.pieces.push(Piece { ends: shared[0].ends, bulge: bulge.unwrap_or_default(), rings });
        }
    }
}
