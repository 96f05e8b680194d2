//! Tells whether two parts have the same geometry, whatever their size, pose and format.

use billet::Part;
use billet::geometry::Measures;
use billet::part::{Loop, Step};

use super::Source;

/// How far the proportions of one solid may differ within a format.
const SAME_FORMAT: f64 = 0.002;

#[derive(Clone, Copy, Debug)]
pub struct Fingerprint {
    source: Source,
    /// Lines, arcs and circles.
    curves: [usize; 3],
    /// The two shorter sides of the bounds over the longest; the volume and area over those of the bounds; and how far
    /// the centre of mass is from their middle.
    proportions: [f64; 5],
}

impl Fingerprint {
    pub fn new(source: Source, part: &Part, measures: &Measures) -> Self {
        let mut curves = [0; 3];
        for ring in part.steps.iter().flat_map(Step::loops) {
            match ring {
                Loop::Circle { .. } => curves[2] += 1,
                Loop::Path(_) => ring.edges().for_each(|edge| curves[usize::from(edge.is_arc())] += 1),
            }
        }
        let [low, high] = measures.bounds;
        let mut sides = (high - low).to_array();
        sides.sort_by(f64::total_cmp);
        let [short, middle, long] = sides;
        let proportions = [
            middle / long,
            short / long,
            measures.volume / (short * middle * long),
            measures.area / (2.0 * (short * middle + middle * long + long * short)),
            measures.centre_of_mass.distance(low.midpoint(high)) / long,
        ];
        Self { source, curves, proportions }
    }

    /// Across formats, quantising moves a part a good deal, so parts drawn with the same curves match loosely.
    /// That also drops some parts that are only alike, which is the safe mistake.
    pub fn matches(&self, other: &Self) -> bool {
        let tolerance = match (self.source, other.source) {
            (ours, theirs) if ours == theirs || self.curves != other.curves => SAME_FORMAT,
            (Source::CadFusion, _) | (_, Source::CadFusion) => 0.035,
            _ => 0.012,
        };
        // A thin wall's share of the volume and area changes more than the sides do.
        let slack = [1.0, 1.0, 2.0, 2.0, 1.0];
        (0..5).all(|index| (self.proportions[index] - other.proportions[index]).abs() <= slack[index] * tolerance)
    }

    /// Equal for copies of one part in one format.
    pub fn key(&self) -> impl std::hash::Hash + Eq + use<> {
        self.proportions.map(|proportion| (proportion / SAME_FORMAT).round() as i64)
    }
}
