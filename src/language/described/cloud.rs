//! Points on a solid's surface, and the Chamfer distance between two such clouds.

use glam::{DVec3, Vec3, Vec4};

use crate::geometry::Mesh;

#[derive(Clone, Debug)]
pub struct Cloud {
    points: Vec<Vec3>,
    /// The same points four at a time, as their x, y and z.
    packs: Vec<[Vec4; 3]>,
}

impl Cloud {
    pub fn new(points: Vec<Vec3>) -> Self {
        let pack = |four: &[Vec3]| [0, 1, 2].map(|axis| [0, 1, 2, 3].map(|lane| four[lane % four.len()][axis]).into());
        Self { packs: points.chunks(4).map(pack).collect(), points }
    }

    /// A point for each draw. Draws that are uniform in the unit cube give points that are uniform by area.
    pub fn on(mesh: &Mesh, draws: impl Iterator<Item = DVec3>) -> Self {
        let triangles: Vec<_> = mesh.corners().collect();
        let running = triangles.iter().scan(0.0, |total, [a, b, c]| {
            *total += (b - a).cross(c - a).length();
            Some(*total)
        });
        let areas: Vec<f64> = running.collect();
        let point = |draw: DVec3| {
            let (total, before) = areas.split_last()?;
            let [a, b, c] = triangles[before.partition_point(|area| *area <= draw.x * total)];
            Some(a.lerp(b.lerp(c, draw.z), draw.y.sqrt()).as_vec3())
        };
        Self::new(draws.filter_map(point).collect())
    }

    pub fn points(&self) -> &[Vec3] {
        &self.points
    }

    pub fn mapped(&self, map: impl Fn(Vec3) -> Vec3) -> Self {
        Self::new(self.points.iter().copied().map(map).collect())
    }

    /// With the middle of `bounds` at the origin, and their longest side running from −1 to 1.
    pub fn fitted(&self, [low, high]: [DVec3; 2]) -> Self {
        let (middle, half) = (low.midpoint(high).as_vec3(), (high - low).max_element() as f32 / 2.0);
        self.mapped(|point| (point - middle) / half)
    }

    /// The mean squared distance from each of `points` to the nearest of the cloud's.
    pub fn gap(&self, points: impl ExactSizeIterator<Item = Vec3>) -> f32 {
        let count = points.len() as f32;
        let nearest = |point: Vec3| {
            let [x, y, z] = point.to_array().map(Vec4::splat);
            let mut least = Vec4::INFINITY;
            for pack in &self.packs {
                let (dx, dy, dz) = (pack[0] - x, pack[1] - y, pack[2] - z);
                least = least.min(dx * dx + dy * dy + dz * dz);
            }
            least.min_element()
        };
        points.map(nearest).sum::<f32>() / count
    }

    pub fn chamfer(&self, other: &Self) -> f32 {
        self.gap(other.points.iter().copied()) + other.gap(self.points.iter().copied())
    }
}
