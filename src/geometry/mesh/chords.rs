//! The chords that stand for an arrangement's arcs.

use std::f64::consts::TAU;

use glam::DVec2;

use crate::geometry::arrangement::Arrangement;
use crate::geometry::boxes::BoxTree;
use crate::geometry::budget::Budget;
use crate::geometry::curve::Curve;
use crate::{Error, Result, limits};

/// Stops closer than this share of a step to an arc's end are left out.
const END_GAP: f64 = 0.1;
/// How often a chord may be halved to clear another curve.
const HALVINGS: usize = 14;

#[derive(Clone, Copy)]
pub struct Fineness {
    /// The least number of chords in a circle; a multiple of four.
    pub per_turn: f64,
    /// Arcs up to this radius get half as many.
    pub minor_radius: f64,
    /// The farthest that a chord may lie from its arc, in millimetres.
    pub deviation: f64,
    /// The length below which a chord's ends may be hard to tell apart.
    pub shortest: f64,
}

/// The points within each piece, in order.
pub struct Chords(pub Vec<Vec<DVec2>>);

impl Chords {
    pub fn new(arrangement: &Arrangement, fineness: Fineness, tolerance: f64, budget: &Budget) -> Result<Self> {
        let curves: Vec<_> = (0..arrangement.pieces.len())
            .map(|piece| Curve::new(arrangement.edge(2 * piece), tolerance / 4.0))
            .collect();
        check_triangle_count(
            curves.iter().map(|curve| 4.0 * curve.sweep.abs() / fineness.step(curve)).sum::<f64>() as usize
        )?;
        let mut stops: Vec<_> = curves.iter().map(|curve| fineness.stops(curve)).collect();
        let points = |curve: &Curve, stops: &[f64]| stops.iter().map(|stop| curve.point_at(*stop)).collect::<Vec<_>>();
        let mut chords: Vec<_> = curves.iter().zip(&stops).map(|(curve, stops)| points(curve, stops)).collect();

        // Two chains of chords can cross only if a point of one lies between a chord of the other and its arc.
        let tree = BoxTree::new(curves.iter().map(Curve::bounds));
        let mut changed = vec![true; curves.len()];
        let mut crowded = Vec::new();
        for _ in 0..HALVINGS {
            let earlier = std::mem::replace(&mut changed, vec![false; curves.len()]);
            for (piece, arc) in curves.iter().enumerate().filter(|(_, curve)| curve.is_arc()) {
                let stop =
                    |index: usize| if index == 0 { 0.0 } else { stops[piece].get(index - 1).copied().unwrap_or(1.0) };
                let inner = (arc.radius * ((0.5 + END_GAP) * fineness.step(arc)).cos() - tolerance).max(0.0);
                let mut work = 0;
                let searched = tree.search(&arc.bounds(), |other| {
                    if other == piece || !(earlier[piece] || earlier[other]) {
                        return;
                    }
                    let (apart, radius) = (curves[other].centre.distance(arc.centre), curves[other].radius);
                    if curves[other].is_arc()
                        && (apart + radius < inner || (apart - radius).abs() > arc.radius + tolerance)
                    {
                        return;
                    }
                    let ends = [curves[other].edge.start, curves[other].edge.end];
                    let ends = ends.iter().filter(|end| ![arc.edge.start, arc.edge.end].contains(end));
                    work += chords[other].len() / 4;
                    for point in ends.chain(&chords[other]) {
                        if (inner.powi(2)..arc.radius.powi(2)).contains(&point.distance_squared(arc.centre)) {
                            let fraction = arc.fraction_of(*point);
                            let index = stops[piece].partition_point(|stop| *stop < fraction);
                            let [start, end] = [stop(index), stop(index + 1)].map(|stop| arc.point_at(stop));
                            let inward = (end - start).normalize().perp_dot(point - start) * arc.sweep.signum();
                            if (0.0..1.0).contains(&fraction) && inward < 1e-3 * tolerance {
                                crowded.push(stop(index).midpoint(stop(index + 1)));
                            }
                        }
                    }
                });
                budget.spend(searched + work + 100 * crowded.len())?;
                if !crowded.is_empty() {
                    stops[piece].append(&mut crowded);
                    stops[piece].sort_unstable_by(f64::total_cmp);
                    stops[piece].dedup();
                    chords[piece] = points(arc, &stops[piece]);
                    changed[piece] = true;
                }
            }
            if !changed.contains(&true) {
                break;
            }
        }
        Ok(Self(chords))
    }
}

impl Fineness {
    /// The angle between stops. It only ever halves, so that concentric arcs have stops in line.
    fn step(&self, curve: &Curve) -> f64 {
        let mut step = TAU / self.per_turn * if curve.radius <= self.minor_radius { 2.0 } else { 1.0 };
        while step < TAU / 32.0 && curve.radius * step < self.shortest {
            step *= 2.0;
        }
        while curve.radius * ((1.0 + END_GAP) * step).powi(2) / 8.0 > self.deviation {
            step /= 2.0;
        }
        step
    }

    /// The fractions at which an arc passes multiples of the step. They include its extremes in x and y.
    fn stops(&self, curve: &Curve) -> Vec<f64> {
        if !curve.is_arc() {
            return Vec::new();
        }
        let step = self.step(curve);
        let (start, count) =
            ((curve.edge.start - curve.centre).to_angle() * curve.sweep.signum() / step, curve.sweep.abs() / step);
        let multiples = (start + END_GAP).ceil() as i64..=(start + count - END_GAP).floor() as i64;
        let stops: Vec<_> = multiples.map(|multiple| (multiple as f64 - start) / count).collect();
        // With no stop, an arc could fall on another piece between the same vertices.
        if stops.is_empty() { vec![0.5] } else { stops }
    }
}

pub fn check_triangle_count(count: usize) -> Result<()> {
    if count > limits::TRIANGLES {
        return Err(Error::Limit(format!("the part's mesh would pass the limit of {} triangles", limits::TRIANGLES)));
    }
    Ok(())
}
