//! The part: a list of extruded sketches, in millimetres. It is the only representation that crosses module borders.

mod dimension;
mod plane;
mod sketch;

pub use dimension::{Dimension, Slot, Tie};
pub use plane::Plane;
pub use sketch::{Edge, Face, Loop, Vertex};

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

/// A solid, as the steps that build it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    pub steps: Vec<Step>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dimensions: Vec<Dimension>,
}

/// The union of some faces, extruded along their plane's normal and combined with the body so far.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    /// A name for people, such as "Bolt holes". Edits keep it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub label: String,
    pub operation: Operation,
    pub plane: Plane,
    /// The lower and the upper offset from the plane, along its normal.
    pub span: [f64; 2],
    pub faces: Vec<Face>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Operation {
    Add,
    Cut,
    Intersect,
}

impl Part {
    pub fn new(steps: Vec<Step>) -> Self {
        Self { steps, ..Self::default() }
    }

    pub fn curve_count(&self) -> usize {
        self.steps.iter().flat_map(Step::loops).map(Loop::curve_count).sum()
    }

    /// Scales about the world origin by a positive factor, named dimensions included.
    pub fn scale(&mut self, factor: f64) {
        for step in &mut self.steps {
            step.plane.origin *= factor;
            step.span = step.span.map(|offset| offset * factor);
            step.loops_mut().for_each(|ring| ring.scale(factor));
        }
        for dimension in &mut self.dimensions {
            dimension.value *= factor;
        }
    }

    pub fn translate(&mut self, shift: DVec3) {
        for step in &mut self.steps {
            step.plane.origin += shift;
        }
    }
}

impl Step {
    /// The two offsets of `span` may come in either order.
    pub fn new(operation: Operation, plane: Plane, span: [f64; 2], faces: Vec<Face>) -> Self {
        let span = [span[0].min(span[1]), span[0].max(span[1])];
        Self { label: String::new(), operation, plane, span, faces }
    }

    pub fn labelled(self, label: impl Into<String>) -> Self {
        Self { label: label.into(), ..self }
    }

    pub fn depth(&self) -> f64 {
        self.span[1] - self.span[0]
    }

    pub fn loops(&self) -> impl Iterator<Item = &Loop> {
        self.faces.iter().flat_map(Face::loops)
    }

    pub fn loops_mut(&mut self) -> impl Iterator<Item = &mut Loop> {
        self.faces.iter_mut().flat_map(Face::loops_mut)
    }

    /// The least and greatest value of `point · direction` over the extruded faces.
    pub fn extent(&self, direction: DVec3) -> [f64; 2] {
        let in_plane = DVec2::new(direction.dot(self.plane.x_axis), direction.dot(self.plane.y_axis()));
        let base = direction.dot(self.plane.origin);
        let [near, far] = self.span.map(|offset| base + offset * direction.dot(self.plane.normal));
        let reach =
            |towards: DVec2| self.faces.iter().map(|face| face.boundary.reach(towards)).fold(f64::MIN, f64::max);
        [near.min(far) - reach(-in_plane), near.max(far) + reach(in_plane)]
    }
}
