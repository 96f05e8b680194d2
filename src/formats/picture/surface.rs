//! Which of a mesh's edges a viewer on the z axis sees as lines, and smooth normals between them.

use glam::DVec3;

use crate::geometry::Mesh;

/// The cosine of 20°. Triangles that meet at less are facets of one curved face.
const SMOOTH: f64 = 0.94;

pub(super) struct Surface {
    /// For each triangle, as long as twice its area.
    normals: Vec<DVec3>,
    /// For each triangle's three corners, the corner that stands for all those joined to it smoothly.
    leaders: Vec<usize>,
    /// For each leader, the sum of its triangles' normals.
    smooth_normals: Vec<DVec3>,
    lines: Vec<[u32; 2]>,
}

impl Surface {
    pub fn of(mesh: &Mesh) -> Self {
        let normals: Vec<_> = mesh.corners().map(|[a, b, c]| (b - a).cross(c - a)).collect();
        let vertices = mesh.triangles.as_flattened();
        let next = |corner: usize| corner - corner % 3 + (corner + 1) % 3;
        let side = |corner: usize| {
            [vertices[corner].min(vertices[next(corner)]), vertices[corner].max(vertices[next(corner)])]
        };
        let mut sides: Vec<_> = (0..vertices.len()).map(|corner| (side(corner), corner)).collect();
        sides.sort_unstable();

        let mut leaders: Vec<_> = (0..vertices.len()).collect();
        let mut lines = Vec::new();
        for shared in sides.chunk_by(|a, b| a.0 == b.0) {
            let &[(ends, one), (_, other)] = shared else { continue };
            let [left, right] = [one, other].map(|corner| normals[corner / 3].normalize_or_zero());
            let is_smooth = left.dot(right) > SMOOTH;
            if is_smooth {
                for pair in [[one, next(other)], [other, next(one)]] {
                    let [a, b] = pair.map(|corner| leader(&mut leaders, corner));
                    leaders[a] = b;
                }
            }
            let in_view = usize::from(left.z > 0.0) + usize::from(right.z > 0.0);
            if in_view == 1 || (in_view == 2 && !is_smooth) {
                lines.push(ends);
            }
        }
        let mut smooth_normals = vec![DVec3::ZERO; vertices.len()];
        for corner in 0..vertices.len() {
            leaders[corner] = leader(&mut leaders, corner);
            smooth_normals[leaders[corner]] += normals[corner / 3];
        }
        Self { normals, leaders, smooth_normals, lines }
    }

    pub fn faces_viewer(&self, triangle: usize) -> bool {
        self.normals[triangle].z > 0.0
    }

    pub fn normal_at(&self, triangle: usize, corner: usize) -> DVec3 {
        self.smooth_normals[self.leaders[3 * triangle + corner]].normalize_or_zero()
    }

    /// The vertices at the ends of each crease and silhouette, some of which other faces may hide.
    pub fn lines(&self) -> &[[u32; 2]] {
        &self.lines
    }
}

fn leader(leaders: &mut [usize], mut corner: usize) -> usize {
    while leaders[corner] != corner {
        leaders[corner] = leaders[leaders[corner]];
        corner = leaders[corner];
    }
    corner
}
