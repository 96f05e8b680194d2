//! Keeps vertices apart in STL, which has only single-precision positions. Its readers join triangles by position, so
//! two vertices that round to the same place would give an edge four triangles.

use std::collections::HashSet;

use glam::{DMat3, DVec3};

use super::Mesh;

/// Readers commonly merge positions that agree to eight decimals.
const READER_GRID_MM: f64 = 1e-8;
const MOST_MOVE_MM: f64 = 2e-3;

/// The least distance by which positions stay distinct, at coordinates up to `reach`.
pub fn resolution(reach: f64) -> f64 {
    (reach * f64::from(f32::EPSILON)).max(2.0 * READER_GRID_MM)
}

/// Moves each vertex that shares a place a little way into its own wedge of the solid.
pub fn separate(mesh: &mut Mesh) {
    let [low, high] = mesh.bounds();
    let (reach, most) =
        (low.abs().max(high.abs()).max_element(), (1e-3 * (high - low).max_element()).min(MOST_MOVE_MM));
    // Where single precision cannot hold the part, its files are written in double precision.
    let is_single = resolution(reach) <= most;
    let step = resolution(if is_single { reach } else { 0.0 });
    let stored = |value: f64| if is_single { f64::from(value as f32) } else { value };
    let place = |point: DVec3| point.to_array().map(|value| (stored(value) / READER_GRID_MM).round() as i64);
    if step > most {
        return;
    }
    let mut taken = HashSet::with_capacity(mesh.vertices.len());
    let crowded: Vec<_> =
        (0..mesh.vertices.len()).filter(|vertex| !taken.insert(place(mesh.vertices[*vertex]))).collect();
    if crowded.is_empty() {
        return;
    }
    let outward = mesh.offsets();
    for vertex in crowded {
        let (from, inward) = (mesh.vertices[vertex], -outward[vertex].normalize_or_zero());
        // After the first try comes an evenly scattered search, over a cube whose volume grows with the tries.
        let scatter = |attempt: f64| {
            ((attempt * DVec3::new(0.819_173, 0.671_044, 0.549_700)).fract() - 0.5) * 2.0 * attempt.cbrt()
        };
        let mut attempts = (0..u32::MAX).map(|attempt| from + step * (inward + scatter(attempt.into())));
        mesh.vertices[vertex] = attempts.find(|to| taken.insert(place(*to))).unwrap_or(from);
    }
}

impl Mesh {
    /// How each vertex must move for all the faces around it to move outwards by one, as nearly as they can.
    pub(super) fn offsets(&self) -> Vec<DVec3> {
        // The least-squares equations, in which each triangle counts by its angle. Damping spares the sharpest edges.
        let mut equations = vec![(DMat3::from_diagonal(DVec3::splat(1e-3)), DVec3::ZERO); self.vertices.len()];
        for (triangle, corners) in self.triangles.iter().zip(self.corners()) {
            let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or_zero();
            let outer = DMat3::from_cols(normal * normal.x, normal * normal.y, normal * normal.z);
            for (index, vertex) in triangle.iter().enumerate() {
                let [a, b] = [1, 2].map(|ahead| corners[(index + ahead) % 3] - corners[index]);
                let angle = a.cross(b).length().atan2(a.dot(b));
                equations[*vertex as usize].0 += outer * angle;
                equations[*vertex as usize].1 += normal * angle;
            }
        }
        equations.into_iter().map(|(matrix, normals)| matrix.inverse() * normals).collect()
    }
}
