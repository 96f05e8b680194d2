//! Writing the token formats, which round a part to a grid and so must be checked for what they keep.

use super::{native, skexgen, vector};
use crate::geometry::{self, Inspection};
use crate::{Error, Part, Result};

/// The factor by which rounding may change the area or the volume before the part counts as lost.
const MOST_CHANGE: f64 = 1.5;

pub(super) fn vector(part: &Part) -> Result<String> {
    let original = geometry::inspect(part)?;
    // A part that came from a vector lies on the grid as it is, and rescaling would round it a second time.
    let is_exact = |rows: &Vec<_>| {
        let kept = vector::decode(rows).and_then(|kept| geometry::measure(&kept));
        kept.is_ok_and(|kept| (kept.volume / original.measures.volume - 1.0).abs() < 1e-9)
    };
    let (rows, scale) = match vector::encode(part, 1.0).ok().filter(is_exact) {
        Some(rows) => (rows, 1.0),
        None => {
            let scale = vector::scale_for(original.measures.bounds);
            (vector::encode(part, scale)?, scale)
        }
    };
    check_kept(&original, vector::decode(&rows), scale, "a DeepCAD vector's 256 levels")?;
    Ok(native::lay_out(&serde_json::json!(rows)))
}

pub(super) fn skexgen(part: &Part) -> Result<String> {
    let original = geometry::inspect(part)?;
    let is_square = |axis: glam::DVec3| axis.abs().max_element() > 1.0 - 1e-6;
    if !part.steps.iter().all(|step| is_square(step.plane.normal) && is_square(step.plane.x_axis)) {
        return Err(Error::Limit("SkexGen text cannot hold a sketch on a slanted or turned plane".into()));
    }
    let model = skexgen::Model::encode(part);
    check_kept(&original, model.to_part(), skexgen::scale_for(part), "SkexGen's 64 levels")?;
    Ok(format!("{model}\n"))
}

fn check_kept(original: &Inspection, kept: Result<Part>, scale: f64, grid: &str) -> Result<()> {
    let lost = |how: String| Error::Limit(format!("the part is too fine for {grid}: once rounded, {how}"));
    let kept = kept.and_then(|kept| geometry::inspect(&kept)).map_err(|cause| lost(cause.to_string()))?;
    if kept.through_holes != original.through_holes {
        return Err(lost(format!("it has {} through holes, not {}", kept.through_holes, original.through_holes)));
    }
    let area = kept.measures.area / (original.measures.area * scale.powi(2));
    let volume = kept.measures.volume / (original.measures.volume * scale.powi(3));
    match [("volume", volume), ("area", area)].into_iter().find(|(_, ratio)| ratio.max(1.0 / ratio) > MOST_CHANGE) {
        Some((name, ratio)) => Err(lost(format!("its {name} changes by {:+.0}%", (ratio - 1.0) * 100.0))),
        None => Ok(()),
    }
}
