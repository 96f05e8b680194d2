//! Changes a design's dimensions, as little as it can, until the part has the target area and volume.

use glam::{DMat2, DVec2};

use super::design::Design;
use super::form::Form;
use crate::flow::condition::slenderness_of_logarithms;
use crate::{Control, Error, Result, Targets, geometry};

/// Errors in the logarithm of a figure: the aim, and the most that is accepted. Both are well within the tolerance.
const EXACT: f64 = 1e-7;
pub const CLOSE: f64 = 2e-5;
/// The share by which any size may change in one move, and in a trial that finds a slope.
const STRIDE: f64 = 0.5;
const PROBE: f64 = 0.02;
const MOST_MOVES: usize = 40;
const MOST_REFINEMENTS: usize = 8;

/// Dimensions, with the logarithms of the area and volume that they give.
#[derive(Clone, Copy)]
pub struct Trial {
    pub dimensions: Form,
    pub figures: DVec2,
}

impl Trial {
    pub fn slenderness(&self) -> f64 {
        slenderness_of_logarithms(self.figures)
    }

    /// Scaled to the target volume, or else to the target area.
    pub fn scaled_to(&self, targets: &Targets) -> Self {
        let growth = match (targets.volume_mm3, targets.area_mm2) {
            (Some(volume), _) => (volume.ln() - self.figures.y) / 3.0,
            (_, area) => area.map_or(0.0, |area| (area.ln() - self.figures.x) / 2.0),
        };
        Self { dimensions: self.dimensions * growth.exp(), figures: self.figures + growth * DVec2::new(2.0, 3.0) }
    }
}

pub struct Fitter<'a> {
    pub design: &'a Design,
    pub control: Control<'a>,
}

impl Fitter<'_> {
    /// `None` if the dimensions give no valid solid.
    fn trial(&self, dimensions: Form) -> Result<Option<Trial>> {
        self.control.reached(0.0)?;
        if !self.design.sizes.iter().all(|size| size.at(&dimensions) > 0.0) {
            return Ok(None);
        }
        match geometry::measure(&self.design.solid(&dimensions)) {
            Ok(found) => Ok(Some(Trial { dimensions, figures: DVec2::new(found.area.ln(), found.volume.ln()) })),
            Err(Error::InvalidPart(_) | Error::Limit(_)) => Ok(None),
            Err(other) => Err(other),
        }
    }

    /// The share by which a change of the dimensions changes each size.
    fn strains(&self, at: &Form, change: &Form) -> impl Iterator<Item = f64> {
        self.design.sizes.iter().map(move |size| size.at(change) / size.at(at))
    }

    fn largest_strain(&self, at: &Form, change: &Form) -> f64 {
        self.strains(at, change).fold(0.0, |most, strain| strain.abs().max(most))
    }

    /// The logarithm of the largest factor between a size and what it was.
    fn distortion(&self, from: &Form, to: &Form) -> f64 {
        self.design.sizes.iter().fold(0.0, |most, size| (size.at(to) / size.at(from)).ln().abs().max(most))
    }

    /// How fast the figures change along a change of the dimensions.
    fn slope(&self, at: &Trial, change: Form) -> Result<DVec2> {
        let nudge = PROBE / self.largest_strain(&at.dimensions, &change);
        let nudged = if nudge.is_finite() { self.trial(at.dimensions + change * nudge)? } else { None };
        Ok(nudged.map_or(DVec2::ZERO, |nudged| (nudged.figures - at.figures) / nudge))
    }

    /// The change that raises slenderness by about 1 with the least sum of squared strains. Small features then change
    /// little, and none is squeezed away.
    fn gentlest_change(&self, at: &Trial) -> Result<Form> {
        let product = |a: &Form, b: &Form| {
            self.strains(&at.dimensions, a).zip(self.strains(&at.dimensions, b)).map(|(a, b)| a * b).sum::<f64>()
        };
        // Scaling changes no slenderness, and starting from it keeps the probes' errors from scaling the part.
        let mut basis = vec![(at.dimensions * product(&at.dimensions, &at.dimensions).sqrt().recip(), 0.0)];
        for unit in (1..self.design.names.len()).map(Form::unit) {
            let rest = basis.iter().fold(unit, |rest, (other, _)| rest - *other * product(&rest, other));
            let length = product(&rest, &rest).sqrt();
            if length > 1e-9 * product(&unit, &unit).sqrt() {
                let change = rest * length.recip();
                basis.push((change, slenderness_of_logarithms(self.slope(at, change)?)));
            }
        }
        let total: f64 = basis.iter().map(|(_, gain)| gain * gain).sum();
        Ok(basis.iter().map(|(change, gain)| *change * (gain / total)).sum())
    }

    /// The trial nearest to the `wanted` slenderness that changes no size by more than a factor of e^`allowance`.
    pub fn reshape(&self, start: Trial, wanted: f64, allowance: f64) -> Result<Trial> {
        let error = |trial: &Trial| (trial.slenderness() - wanted).abs();
        let mut best = start;
        for _ in 0..MOST_MOVES {
            let from = best;
            let change = self.gentlest_change(&from)?;
            let reach = STRIDE / self.largest_strain(&from.dimensions, &change);
            // A secant search along the change.
            let (mut last, mut distance) = ((0.0, from.slenderness()), wanted - from.slenderness());
            for _ in 0..MOST_REFINEMENTS {
                distance = distance.max(-reach).min(reach);
                if !distance.is_finite() || distance == last.0 || error(&best) < EXACT {
                    break;
                }
                let dimensions = from.dimensions + change * distance;
                let allowed = self.distortion(&start.dimensions, &dimensions) <= allowance;
                let trial = if allowed { self.trial(dimensions)? } else { None };
                let Some(trial) = trial.filter(|trial| error(trial) < error(&best)) else {
                    if error(&best) < CLOSE {
                        break;
                    }
                    distance = distance.midpoint(last.0);
                    continue;
                };
                let slope = (trial.slenderness() - last.1) / (distance - last.0);
                (best, last) = (trial, (distance, trial.slenderness()));
                distance += (wanted - trial.slenderness()) / slope;
            }
            if error(&best) < CLOSE || error(&best) > error(&from) - (0.1 * error(&from)).min(0.02) {
                break;
            }
        }
        Ok(best)
    }

    /// The same part with round numbers for all its dimensions but one for each target, which take up the difference.
    pub fn rounded(&self, exact: &Trial, targets: &Targets) -> Result<Option<Trial>> {
        let asked = DVec2::new(targets.area_mm2.map_or(0.0, |_| 1.0), targets.volume_mm3.map_or(0.0, |_| 1.0));
        let slopes = (0..self.design.names.len()).map(|index| Ok(self.slope(exact, Form::unit(index))? * asked));
        let slopes = slopes.collect::<Result<Vec<_>>>()?;
        let leverage =
            |index: usize| slopes[index] / self.largest_strain(&exact.dimensions, &Form::unit(index)).max(1e-30);
        // With one target, a column that answers only to the other figure keeps the system square.
        let jacobian = |[a, b]: [usize; 2], column: &dyn Fn(usize) -> DVec2| {
            DMat2::from_cols(column(a), if asked == DVec2::ONE { column(b) } else { DVec2::ONE - asked })
        };
        let pairs = (0..slopes.len())
            .flat_map(|a| (0..slopes.len()).map(move |b| [a, if asked == DVec2::ONE { b } else { a }]));
        let grip = |pair: &[usize; 2]| jacobian(*pair, &leverage).determinant().abs();
        let Some(free) = pairs.max_by(|a, b| grip(a).total_cmp(&grip(b))).filter(|pair| grip(pair) > 1e-3) else {
            return Ok(None);
        };
        let mut dimensions = exact.dimensions;
        for index in (0..slopes.len()).filter(|index| !free.contains(index) && self.design.names[*index].is_some()) {
            let value = exact.dimensions.0[index];
            let play = 0.1 / self.largest_strain(&exact.dimensions, &Form::unit(index));
            dimensions.0[index] = round_number(value, play.min(value / 25.0));
        }
        let mut jacobian = jacobian(free, &|index| slopes[index]);
        let mut last: Option<(DVec2, DVec2)> = None;
        for _ in 0..MOST_REFINEMENTS {
            let trial =
                if self.distortion(&exact.dimensions, &dimensions) < 0.3 { self.trial(dimensions)? } else { None };
            let Some(trial) = trial else { break };
            let miss = (exact.figures - trial.figures) * asked;
            if miss.length() < EXACT
                || (miss.length() < CLOSE && last.is_some_and(|last| miss.length() > last.1.length() / 3.0))
            {
                return Ok(Some(trial));
            }
            // Broyden's update, in shares of the two free dimensions.
            if let Some((step, earlier_miss)) = last {
                let weights = step / DVec2::from(free.map(|index| dimensions.0[index].powi(2)));
                let surprise = (earlier_miss - miss - jacobian * step) / weights.dot(step);
                jacobian += DMat2::from_cols(surprise * weights.x, surprise * weights.y);
            }
            let step = jacobian.inverse() * miss;
            dimensions = dimensions + Form::unit(free[0]) * step.x + Form::unit(free[1]) * step.y;
            last = Some((step, miss));
        }
        Ok(None)
    }
}

/// The nearest multiple of the largest step, of 1 or 5 times a power of ten, that is at most `coarsest`.
fn round_number(value: f64, coarsest: f64) -> f64 {
    let exponent = coarsest.log10().floor();
    let digit = if 5.0 * 10f64.powf(exponent) <= coarsest { 5.0 } else { 1.0 };
    let units = (value / (digit * 10f64.powf(exponent))).round() * digit;
    // Dividing by an exact power of ten gives 0.3 where multiplying by 0.1 would not.
    if exponent < 0.0 { units / 10f64.powf(-exponent) } else { units * 10f64.powf(exponent) }
}
