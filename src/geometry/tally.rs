//! Running totals over a solid's boundary.

use glam::{DAffine3, DVec3};

use super::Measures;
use super::boxes::Bounds;
use super::column::Span;
use super::model::Model;
use super::validity::nothing_left;
use crate::Result;
use crate::part::Edge;

pub struct Tally {
    pub area: f64,
    pub volume: f64,
    /// The integral of position over the volume, in model space and about the model's anchor.
    pub moment: DVec3,
    /// In world space.
    pub bounds: Bounds,
    /// Whether each step has been seen to change the body.
    pub effective: Vec<bool>,
    least_change: f64,
}

impl Tally {
    pub fn new(model: &Model) -> Self {
        let effective = vec![false; model.recipe.operations.len()];
        let least_change = 50.0 * model.tolerance;
        Self { area: 0.0, volume: 0.0, moment: DVec3::ZERO, bounds: Bounds::EMPTY, effective, least_change }
    }

    /// Notes that a step added or removed a length of some line.
    pub fn note_change(&mut self, step: usize, length: f64) {
        self.effective[step] |= length > self.least_change;
    }

    /// Widens the bounds to hold an edge swept along the z of its frame.
    pub fn enclose(&mut self, edge: &Edge, span: Span, to_world: &DAffine3) {
        for axis in 0..3 {
            let direction = to_world.matrix3.row(axis);
            let [a, b] = span.map(|z| to_world.translation[axis] + z * direction.z);
            let across = direction.truncate();
            self.bounds.low[axis] = self.bounds.low[axis].min(a.min(b) - edge.reach(-across));
            self.bounds.high[axis] = self.bounds.high[axis].max(a.max(b) + edge.reach(across));
        }
    }

    pub fn measures(&self, model: &Model) -> Result<Measures> {
        // A film between faces that were meant to coincide is no solid.
        if self.bounds.size().min_element() > model.tolerance && self.volume > 20.0 * model.tolerance * self.area.abs()
        {
            let centre_of_mass = model.to_world.transform_point3(model.anchor + self.moment / self.volume);
            let bounds = [self.bounds.low, self.bounds.high];
            return Ok(Measures { area: self.area, volume: self.volume, bounds, centre_of_mass });
        }
        Err(nothing_left())
    }

    pub fn idle_steps(&self) -> Vec<usize> {
        (0..self.effective.len()).filter(|step| !self.effective[*step]).collect()
    }
}
