//! Triangle meshes, and what can be read from one.

use glam::DVec3;

use super::Measures;

/// A closed surface in millimetres. Triangles run anticlockwise seen from outside.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub vertices: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// Each triangle's three positions.
    pub fn corners(&self) -> impl Iterator<Item = [DVec3; 3]> + '_ {
        self.triangles.iter().map(|triangle| triangle.map(|index| self.vertices[index as usize]))
    }

    /// The corners of least and greatest x, y and z.
    pub fn bounds(&self) -> [DVec3; 2] {
        let widen = |[low, high]: [DVec3; 2], point: &DVec3| [low.min(*point), high.max(*point)];
        self.vertices.iter().fold([DVec3::INFINITY, DVec3::NEG_INFINITY], widen)
    }

    /// The measures of the triangles themselves.
    pub fn measures(&self) -> Measures {
        let bounds = self.bounds();
        let anchor = bounds[0].midpoint(bounds[1]);
        let (mut area, mut volume, mut moment) = (0.0, 0.0, DVec3::ZERO);
        for corners in self.corners() {
            let [a, b, c] = corners.map(|corner| corner - anchor);
            let normal = (b - a).cross(c - a);
            let cone = a.dot(normal) / 6.0;
            area += normal.length() / 2.0;
            volume += cone;
            moment += cone * (a + b + c) / 4.0;
        }
        Measures { area, volume, bounds, centre_of_mass: anchor + moment / volume }
    }

    /// The number of bodies and of through holes. The wall of a sealed cavity is no body.
    pub(super) fn topology(&self) -> (usize, usize) {
        let mut parent: Vec<usize> = (0..self.vertices.len()).collect();
        fn root(parent: &mut [usize], mut item: usize) -> usize {
            while parent[item] != item {
                parent[item] = parent[parent[item]];
                item = parent[item];
            }
            item
        }
        for triangle in &self.triangles {
            for other in &triangle[1..] {
                let (a, b) = (root(&mut parent, triangle[0] as usize), root(&mut parent, *other as usize));
                parent[a] = b;
            }
        }
        let mut shells = std::collections::BTreeMap::new();
        for (triangle, [a, b, c]) in self.triangles.iter().zip(self.corners()) {
            let shell = root(&mut parent, triangle[0] as usize);
            *shells.entry(shell).or_insert(0.0) += (a - self.vertices[shell]).dot((b - a).cross(c - a));
        }
        let genus = (4 * shells.len() + self.triangles.len()).saturating_sub(2 * self.vertices.len()) / 4;
        (shells.values().filter(|volume| **volume > 0.0).count(), genus)
    }
}
