//! Figures that a part must have.

use std::f64::consts::PI;

use crate::{Error, Result};

/// A measured figure meets its target when it is within this fraction of it.
pub const TOLERANCE: f64 = 1e-3;

/// A surface area, a volume, both or neither.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Targets {
    pub area_mm2: Option<f64>,
    pub volume_mm3: Option<f64>,
}

impl Targets {
    pub fn is_empty(&self) -> bool {
        self.area_mm2.is_none() && self.volume_mm3.is_none()
    }

    /// Refuses figures that no solid can have.
    pub fn check(&self) -> Result<()> {
        for (name, value) in [("area", self.area_mm2), ("volume", self.volume_mm3)] {
            if let Some(value) = value.filter(|value| !(value.is_finite() && *value > 0.0)) {
                return Err(Error::Argument(format!(
                    "the target {name} must be a finite number above zero, not {value}"
                )));
            }
        }
        if let (Some(area), Some(volume)) = (self.area_mm2, self.volume_mm3) {
            let sphere_area = (36.0 * PI * volume * volume).cbrt();
            if area < sphere_area {
                return Err(Error::Refused(format!(
                    "no solid of {} mm³ has only {} mm² of surface: the least possible, a sphere's, is {} mm²",
                    figure(volume),
                    figure(area),
                    figure(sphere_area)
                )));
            }
        }
        Ok(())
    }

    /// A sentence for each target that the measured figures miss.
    pub fn missed(&self, area_mm2: f64, volume_mm3: f64) -> Vec<String> {
        [("area", "mm²", self.area_mm2, area_mm2), ("volume", "mm³", self.volume_mm3, volume_mm3)]
            .into_iter()
            .filter_map(|(name, unit, target, measured)| {
                let target = target.filter(|target| (measured / target - 1.0).abs() > TOLERANCE)?;
                Some(format!("the {name} is {} {unit}, not the {} {unit} asked for", figure(measured), figure(target)))
            })
            .collect()
    }
}

/// A number for a sentence: six significant digits, with no trailing zeros.
pub fn figure(value: f64) -> String {
    format!("{value:.5e}").parse::<f64>().unwrap_or(value).to_string()
}
