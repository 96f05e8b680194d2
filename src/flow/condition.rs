//! What the networks are told about the part that they are to draw.

use glam::DVec2;

use crate::Targets;

/// The mean and deviation of the logarithms of area and volume, in DeepCAD's dimensionless scale.
const LOG_FIGURES: [(f64, f64); 2] = [(0.5, 1.0), (-2.8, 1.6)];
/// The same, for [`slenderness`].
const SLENDERNESS: (f64, f64) = (2.4, 0.5);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Condition {
    /// The paper's condition: an area, a volume or both, in DeepCAD's dimensionless scale.
    Figures(Targets),
    /// An upright, centred part that will be scaled afterwards, so only its [`slenderness`] can matter.
    Proportions(Option<f64>),
}

/// The logarithm of area over volume to the power of two thirds. Scaling leaves it alone; a sphere's is the least.
pub fn slenderness(area: f64, volume: f64) -> f64 {
    slenderness_of_logarithms(DVec2::new(area.ln(), volume.ln()))
}

/// It is linear in them, so this also turns their slopes into its slope.
pub(super) fn slenderness_of_logarithms(figures: DVec2) -> f64 {
    figures.x - figures.y * 2.0 / 3.0
}

/// The area and volume as the networks see them: standardised logarithms.
pub fn standardised(targets: &Targets) -> [Option<f64>; 2] {
    let figures = [targets.area_mm2, targets.volume_mm3];
    [0, 1].map(|index| figures[index].map(|figure| (figure.ln() - LOG_FIGURES[index].0) / LOG_FIGURES[index].1))
}

/// The mean and variance of figure `index` itself, from those of its standardised logarithm.
pub(super) fn unstandardised(index: usize, (mean, variance): (f64, f64)) -> (f64, f64) {
    let (centre, deviation) = LOG_FIGURES[index];
    let variance = variance * deviation * deviation;
    let mean = (centre + mean * deviation + variance / 2.0).exp();
    (mean, mean * mean * variance.exp_m1())
}

/// The mean and variance of [`slenderness`], from those of the standardised area and volume, taken as independent.
pub(super) fn slenderness_estimate(area: (f64, f64), volume: (f64, f64)) -> (f64, f64) {
    let [(area_centre, area_scale), (volume_centre, volume_scale)] = LOG_FIGURES;
    let mean = area_centre + area.0 * area_scale - (volume_centre + volume.0 * volume_scale) * 2.0 / 3.0;
    (mean, area.1 * area_scale.powi(2) + volume.1 * (volume_scale * 2.0 / 3.0).powi(2))
}

impl Condition {
    pub const FEATURES: usize = 7;

    /// Area, volume and slenderness, or zero for each that is not given; whether each is given; and the kind of condition.
    pub fn features(&self) -> [f32; Self::FEATURES] {
        let ([area, volume], slender) = match self {
            Self::Figures(targets) => {
                (standardised(targets), targets.area_mm2.zip(targets.volume_mm3).map(|(a, v)| slenderness(a, v)))
            }
            Self::Proportions(slender) => ([None; 2], *slender),
        };
        let given = [area, volume, slender.map(|slender| (slender - SLENDERNESS.0) / SLENDERNESS.1)];
        let [a, v, s] = given.map(|value| value.unwrap_or(0.0).clamp(-8.0, 8.0) as f32);
        let [has_a, has_v, has_s] = given.map(|value| f32::from(value.is_some()));
        [a, v, s, has_a, has_v, has_s, f32::from(matches!(self, Self::Proportions(_)))]
    }
}
