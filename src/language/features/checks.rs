//! Signs that a step did not make what it was meant to.

use super::Made;
use super::profile::require;
use crate::geometry::{self, Inspection};
use crate::{Part, Result};

/// Inspects the part after a step whose own steps begin at `first_new`.
pub fn after_step(part: &Part, before: Option<&Inspection>, first_new: usize, made: &Made) -> Result<Inspection> {
    let after = geometry::inspect(part)?;
    let Some(before) = before else { return Ok(after) };
    let newly_idle = |step: &usize| !before.idle_steps.contains(step);
    require(!after.idle_steps.iter().any(|step| *step >= first_new), "it would change nothing where it is placed")?;
    require(!after.idle_steps.iter().any(newly_idle), "it would remove another feature")?;
    require(after.bodies <= before.bodies, "it would leave the part in separate pieces")?;
    let is_clear = made.openings == 0 || after.through_holes >= before.through_holes + made.openings;
    require(is_clear, "it would run into an edge or another feature")?;
    Ok(after)
}
