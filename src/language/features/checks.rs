//! Signs that a step did not make what it was meant to.

use glam::DVec3;

use super::Made;
use super::profile::require;
use crate::geometry::{self, Inspection};
use crate::part::{Operation, Step};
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

/// Refuses a step that leaves nothing of an earlier cut, as a bore does of a narrower hollow.
pub fn spares_cuts(part: &Part, first_new: usize, volume: f64) -> Result<()> {
    let (old, new) = part.steps.split_at(first_new);
    let holds = |outer: &Step, inner: &Step| {
        let extents = DVec3::AXES.map(|axis| (outer.extent(axis), inner.extent(axis)));
        [outer, inner].iter().all(|step| step.operation == Operation::Cut)
            && extents.iter().all(|(outer, inner)| outer[0] <= inner[0] && inner[1] <= outer[1])
    };
    for (index, _) in old.iter().enumerate().filter(|(_, cut)| new.iter().any(|step| holds(step, cut))) {
        let without = Part::new([&part.steps[..index], &part.steps[index + 1..]].concat());
        require(geometry::measure(&without)?.volume > volume * (1.0 + 1e-9), "it would remove another feature")?;
    }
    Ok(())
}
