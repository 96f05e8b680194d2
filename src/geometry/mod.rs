//! What solid a part describes: its validity, measures, topology and mesh.
//!
//! Measures never come from a mesh. A part whose steps share an axis is one [`stack`]; any other is measured over its
//! [`surface`]. Both rest on the [`arrangement`] of exact lines and arcs in a plane.

mod arrangement;
pub(crate) mod boxes;
mod budget;
mod cancel;
mod column;
mod curve;
mod drive;
mod mesh;
mod model;
mod sets;
mod shape;
mod stack;
mod surface;
mod tally;
#[cfg(test)]
mod tests;
mod validity;

pub use cancel::cancellable;
pub use drive::set_dimensions;
pub use mesh::Mesh;
pub use shape::Shape;

use glam::DVec3;

use self::boxes::BoxTree;
use self::budget::Budget;
use self::mesh::{Mesher, Quality};
use self::model::Model;
use self::stack::{Columns, Stack};
use crate::{Part, Result};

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

/// Checks the limits, the dimensions, and each plane, span and sketch, but not whether anything is left of the solid.
pub fn validate(part: &Part) -> Result<()> {
    validity::check_each_face(&Model::new(part)?, &Budget::full())
}

/// Validates a part and measures it.
pub fn measure(part: &Part) -> Result<Measures> {
    Ok(Solid::new(&Model::new(part)?)?.measures)
}

/// Validates a part, measures it and finds its topology.
pub fn inspect(part: &Part) -> Result<Inspection> {
    let model = Model::new(part)?;
    let mut solid = Solid::new(&model)?;
    let (measures, idle_steps) = (solid.measures, std::mem::take(&mut solid.idle_steps));
    let (bodies, through_holes) = match solid.exact_topology() {
        Some(topology) => topology,
        None => solid.mesher()?.topology()?,
    };
    Ok(Inspection { measures, bodies, through_holes, idle_steps })
}

/// A watertight mesh within 0.02 mm, and 0.1% in area and volume, of the true solid.
pub fn mesh(part: &Part) -> Result<Mesh> {
    Solid::new(&Model::new(part)?)?.mesher()?.mesh(Quality::FINE)
}

/// A light, watertight mesh for previews and metrics, as a rule within 2% in area and volume.
pub fn mesh_coarse(part: &Part) -> Result<Mesh> {
    Solid::new(&Model::new(part)?)?.mesher()?.mesh(Quality::COARSE)
}

/// Descriptors by which to tell one kind of part from another.
pub fn shape(part: &Part) -> Result<Shape> {
    let model = Model::new(part)?;
    let mesh = Solid::new(&model)?.mesher()?.in_model_space(Quality::COARSE)?;
    Ok(Shape::of(&model, &mesh, mesh.topology().1))
}

/// A model that is known to be a valid solid.
struct Solid<'a> {
    model: &'a Model,
    measures: Measures,
    idle_steps: Vec<usize>,
    stack: Option<(Stack<'a>, Columns)>,
}

impl<'a> Solid<'a> {
    fn new(model: &'a Model) -> Result<Self> {
        let budget = Budget::full();
        let (tally, stack) = if model.axes.len() == 1 && !is_tower(model, &budget)? {
            let stack = Stack::new(&model.prisms, model.tolerance, &budget)?;
            validity::check_faces(&model.prisms, &stack.arrangement, model.tolerance)?;
            let (tally, columns) = stack.tally(model);
            (tally, Some((stack, columns)))
        } else {
            validity::check_each_face(model, &budget)?;
            (surface::tally(model, &budget)?, None)
        };
        Ok(Self { model, measures: tally.measures(model)?, idle_steps: tally.idle_steps(), stack })
    }

    fn exact_topology(&self) -> Option<(usize, usize)> {
        self.stack.as_ref().map(|(stack, columns)| stack.topology(columns))
    }

    fn mesher(self) -> Result<Mesher<'a>> {
        Mesher::new(self.model, self.measures, self.stack.map(|(stack, _)| stack))
    }
}

/// Whether many more prisms overlap seen along their axis than do in space, so that one arrangement would be wasteful.
fn is_tower(model: &Model, budget: &Budget) -> Result<bool> {
    if model.recipe.operations.len() <= 16 {
        return Ok(false);
    }
    let overlaps = |flatten: bool| -> Result<usize> {
        let boxes = model.prisms.iter().map(|prism| if flatten { prism.outline.bounds } else { model.bounds(prism) });
        let (tree, mut count) = (BoxTree::new(boxes.clone()), 0);
        // A sample keeps this linear even where everything overlaps.
        for bounds in boxes.step_by(model.prisms.len().div_ceil(16)) {
            budget.spend(tree.search(&bounds, |_| count += 1))?;
        }
        Ok(count)
    };
    Ok(overlaps(true)? > 4 * overlaps(false)?)
}
