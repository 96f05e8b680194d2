//! Triangle meshes: how a model becomes one, and what can be read from one.

mod boolean;
mod build;
mod cap;
mod chords;
mod extrude;
mod separate;
mod sew;

pub(super) use build::{Mesher, Quality};

use glam::{DAffine3, DVec3};

use super::Measures;
use super::sets::Sets;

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

    fn transform(&mut self, motion: &DAffine3) {
        self.vertices.iter_mut().for_each(|vertex| *vertex = motion.transform_point3(*vertex));
    }

    /// Each vertex's shell, named by its first vertex, and the area and signed volume of the shell of each name.
    fn shells(&self) -> (Vec<usize>, Vec<[f64; 2]>) {
        let mut sets = Sets::new(self.vertices.len());
        for [a, b, c] in self.triangles.iter().map(|triangle| triangle.map(|vertex| vertex as usize)) {
            sets.join(a, b);
            sets.join(a, c);
        }
        let shell_of: Vec<_> = (0..self.vertices.len()).map(|vertex| sets.root(vertex)).collect();
        let mut sizes = vec![[0.0; 2]; self.vertices.len()];
        for (triangle, [a, b, c]) in self.triangles.iter().zip(self.corners()) {
            let (shell, normal) = (shell_of[triangle[0] as usize], (b - a).cross(c - a));
            sizes[shell][0] += normal.length() / 2.0;
            sizes[shell][1] += normal.dot(a - self.vertices[shell]) / 6.0;
        }
        (shell_of, sizes)
    }

    /// The number of bodies and of through holes. The wall of a sealed cavity is no body.
    pub(super) fn topology(&self) -> (usize, usize) {
        let (shell_of, sizes) = self.shells();
        let shells = shell_of.iter().enumerate().filter(|(vertex, shell)| vertex == *shell).count();
        let genus = (4 * shells + self.triangles.len()).saturating_sub(2 * self.vertices.len()) / 4;
        (sizes.iter().filter(|[_, volume]| *volume > 0.0).count(), genus)
    }
}
