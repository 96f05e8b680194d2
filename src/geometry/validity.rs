//! Checks that need only the sketches.

use crate::part::Loop;
use crate::{Error, Part, Result};

/// Checks the limits, and each plane, span and sketch. It does not find whether anything is left of the solid.
pub fn validate(part: &Part) -> Result<()> {
    for (index, step) in part.steps.iter().enumerate() {
        let invalid = |why: &str| Err(Error::InvalidPart(format!("step {} {why}", index + 1)));
        if step.slots().iter().any(|slot| !slot.1.is_finite()) {
            return invalid("has a number that is not finite");
        }
        if step.depth() <= 0.0 {
            return invalid("has zero depth");
        }
        if step
            .loops()
            .any(|ring| ring.signed_area() == 0.0 || matches!(ring, Loop::Circle { radius, .. } if *radius < 0.0))
        {
            return invalid("has a loop that encloses no area");
        }
    }
    Ok(())
}
