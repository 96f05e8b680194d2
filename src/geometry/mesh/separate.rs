//! Keeps vertices apart in STL, which has only single-precision positions. Its readers join triangles by position, so
//! two vertices that round to the same place would give an edge four triangles.

use std::collections::HashSet;

use glam::DVec3;

use super::Mesh;

/// Readers commonly merge positions that agree to eight decimals.
const READER_GRID_MM: f64 = 1e-8;

/// The least distance by which positions stay distinct, at coordinates up to `reach`.
pub fn resolution(reach: f64) -> f64 {
    (reach * f64::from(f32::EPSILON)).max(2.0 * READER_GRID_MM)
}

/// Moves each vertex that shares a place a little way into its own wedge of the solid.
pub fn separate(mesh: &mut Mesh) {
    let [low, high] = mesh.bounds();
    let step = resolution(low.abs().max(high.abs()).max_element());
    // Single precision cannot hold a part this small and far away at all, and the attempt would ruin it for others.
    if step > 1e-3 * (high - low).max_element() {
        return;
    }
    let place = |point: DVec3| point.to_array().map(|value| (f64::from(value as f32) / READER_GRID_MM).round() as i64);
    let mut taken = HashSet::with_capacity(mesh.vertices.len());
    let crowded: Vec<_> =
        (0..mesh.vertices.len()).filter(|vertex| !taken.insert(place(mesh.vertices[*vertex]))).collect();
    if crowded.is_empty() {
        return;
    }
    let normals = mesh.vertex_normals();
    for vertex in crowded {
        let (from, inward) = (mesh.vertices[vertex], -normals[vertex]);
        // After the first try comes an evenly scattered search, over a cube whose volume grows with the tries.
        let scatter = |attempt: f64| {
            ((attempt * DVec3::new(0.819_173, 0.671_044, 0.549_700)).fract() - 0.5) * 2.0 * attempt.cbrt()
        };
        let mut attempts = (0..u32::MAX).map(|attempt| from + step * (inward + scatter(attempt.into())));
        mesh.vertices[vertex] = attempts.find(|to| taken.insert(place(*to))).unwrap_or(from);
    }
}

impl Mesh {
    /// Outward unit normals, in which each triangle counts by its angle.
    pub(super) fn vertex_normals(&self) -> Vec<DVec3> {
        let mut normals = vec![DVec3::ZERO; self.vertices.len()];
        for (triangle, corners) in self.triangles.iter().zip(self.corners()) {
            for (index, vertex) in triangle.iter().enumerate() {
                let [a, b] = [1, 2].map(|ahead| corners[(index + ahead) % 3] - corners[index]);
                normals[*vertex as usize] += a.cross(b).normalize_or_zero() * a.cross(b).length().atan2(a.dot(b));
            }
        }
        normals.into_iter().map(DVec3::normalize_or_zero).collect()
    }
}
