//! Coarse descriptors of a solid's form.

use std::collections::HashMap;

use super::Mesh;
use crate::Part;

/// What kind of solid a part is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub convex: bool,
    /// Flat faces that each hold at least 1% of the area.
    pub flat_faces: usize,
    pub through_holes: usize,
}

impl Shape {
    /// Two parts are of one kind when these are equal.
    pub fn kind(&self) -> (usize, usize) {
        (self.through_holes, self.flat_faces)
    }

    pub(super) fn of(_part: &Part, mesh: &Mesh) -> Self {
        let measures = mesh.measures();
        let size = measures.bounds[0].distance(measures.bounds[1]);
        let mut planes = HashMap::new();
        let mut convex = true;
        for [a, b, c] in mesh.corners() {
            let normal = (b - a).cross(c - a);
            let unit = normal.normalize_or_zero();
            let key = unit.extend(unit.dot(a) / size).to_array().map(|value| (value * 1e4).round() as i64);
            *planes.entry(key).or_insert(0.0) += normal.length() / 2.0;
            convex = convex && mesh.vertices.iter().all(|vertex| unit.dot(vertex - a) < 1e-3 * size);
        }
        let flat_faces = planes.values().filter(|area| **area > 0.035 * measures.area).count();
        Self { convex, flat_faces, through_holes: mesh.topology().1 }
    }
}
