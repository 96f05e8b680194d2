//! Changing named dimensions safely.

use super::inspect;
use crate::part::{Edge, Loop};
use crate::{Error, Part, Result};

/// A copy of the part with named dimensions changed, if that leaves a valid solid of the same character: no loop
/// turned inside out, no step gone idle, and the same bodies and through holes.
pub fn set_dimensions(part: &Part, values: &[(impl AsRef<str>, f64)]) -> Result<Part> {
    let before = inspect(part)?;
    let mut driven = part.clone();
    for (name, value) in values {
        let name = name.as_ref();
        if !value.is_finite() {
            return Err(Error::Argument(format!("dimension \"{name}\" must be a finite number, not {value}")));
        }
        driven.drive(name, *value)?;
    }
    let refuse = |why: String| {
        let settings: Vec<_> = values.iter().map(|(name, value)| format!("{} = {value}", name.as_ref())).collect();
        Err(Error::InvalidPart(format!("with {}, {why}", settings.join(" and "))))
    };
    for (index, (old, new)) in part.steps.iter().zip(&driven.steps).enumerate() {
        if old.loops().zip(new.loops()).any(|(old, new)| is_inside_out(old, new)) {
            return refuse(format!("a loop of step {} turns inside out", index + 1));
        }
    }
    let after = match inspect(&driven) {
        Err(Error::InvalidPart(why)) => return refuse(why),
        other => other?,
    };
    if let Some(step) = after.idle_steps.iter().find(|step| !before.idle_steps.contains(step)) {
        return refuse(format!("step {} no longer changes the part", step + 1));
    }
    if after.bodies != before.bodies {
        return refuse(format!("the number of bodies goes from {} to {}", before.bodies, after.bodies));
    }
    if after.through_holes != before.through_holes {
        let (old, new) = (before.through_holes, after.through_holes);
        return refuse(format!("the number of through holes goes from {old} to {new}"));
    }
    Ok(driven)
}

/// A rectangle with both sides negative still runs the same way round, so edges that turn about count too.
fn is_inside_out(old: &Loop, new: &Loop) -> bool {
    let direction = |edge: Edge| (edge.end - edge.start).normalize_or_zero();
    old.signed_area() * new.signed_area() < 0.0
        || old.edges().zip(new.edges()).any(|(old, new)| direction(old).dot(direction(new)) < -0.999)
}
