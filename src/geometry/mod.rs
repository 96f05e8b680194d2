//! What solid a part describes: its validity, measures, topology and mesh.

mod mesh;
mod shape;
mod solid;
mod validity;

pub use mesh::Mesh;
pub use shape::Shape;
pub use validity::validate;

use glam::DVec3;

use crate::{Error, Part, Result};

/// A solid's size and place, in millimetres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measures {
    pub area: f64,
    pub volume: f64,
    /// The corners of least and greatest x, y and z.
    pub bounds: [DVec3; 2],
    pub centre_of_mass: DVec3,
}

/// A solid's measures and topology.
#[derive(Clone, Debug, PartialEq)]
pub struct Inspection {
    pub measures: Measures,
    pub bodies: usize,
    /// The genus, summed over the bodies.
    pub through_holes: usize,
    /// Indices of the steps that leave the body as they found it.
    pub idle_steps: Vec<usize>,
}

/// Validates a part and measures it.
pub fn measure(part: &Part) -> Result<Measures> {
    Ok(mesh(part)?.measures())
}

/// Validates a part, measures it and finds its topology.
pub fn inspect(part: &Part) -> Result<Inspection> {
    validate(part)?;
    let (mesh, idle_steps) = solid::build(part, 128)?;
    let (bodies, through_holes) = mesh.topology();
    Ok(Inspection { measures: mesh.measures(), bodies, through_holes, idle_steps })
}

/// A watertight mesh within 0.02 mm, and 0.1% in area and volume, of the true solid.
pub fn mesh(part: &Part) -> Result<Mesh> {
    validate(part)?;
    Ok(solid::build(part, 128)?.0)
}

/// A light, closed mesh for previews and metrics.
pub fn mesh_coarse(part: &Part) -> Result<Mesh> {
    validate(part)?;
    Ok(solid::build(part, 32)?.0)
}

/// Descriptors by which to tell one kind of part from another.
pub fn shape(part: &Part) -> Result<Shape> {
    Ok(Shape::of(part, &mesh_coarse(part)?))
}

/// A copy of the part with named dimensions changed, if that leaves a valid solid of the same character.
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
        let turned = |(old, new): (crate::part::Edge, crate::part::Edge)| old.start != old.end && new.start == new.end;
        let inverted = old.loops().zip(new.loops()).any(|(old, new)| {
            old.signed_area().signum() != new.signed_area().signum() || old.edges().zip(new.edges()).any(turned)
        });
        if inverted {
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
