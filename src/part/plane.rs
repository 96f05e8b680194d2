//! Sketch planes.

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

/// A right-handed frame. `x_axis` and `normal` are unit vectors at right angles.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plane {
    pub origin: DVec3,
    pub x_axis: DVec3,
    pub normal: DVec3,
}

impl Plane {
    pub const XY: Self = Self { origin: DVec3::ZERO, x_axis: DVec3::X, normal: DVec3::Z };
    /// Sketch x is world X and sketch y is world Z, so the normal is −Y.
    pub const XZ: Self = Self { origin: DVec3::ZERO, x_axis: DVec3::X, normal: DVec3::NEG_Y };
    pub const YZ: Self = Self { origin: DVec3::ZERO, x_axis: DVec3::Y, normal: DVec3::X };

    /// Makes a frame from axes of any length, turning `x_axis` into the plane. `None` if they are zero or parallel.
    pub fn from_axes(origin: DVec3, x_axis: DVec3, normal: DVec3) -> Option<Self> {
        let normal = normal.try_normalize()?;
        let in_plane = x_axis.try_normalize()?.reject_from_normalized(normal);
        (in_plane.length() > 1e-9).then(|| Self { origin, x_axis: in_plane.normalize(), normal })
    }

    pub fn y_axis(&self) -> DVec3 {
        self.normal.cross(self.x_axis)
    }

    /// The world position of a sketch point, lifted by `offset` along the normal.
    pub fn to_world(&self, point: DVec2, offset: f64) -> DVec3 {
        self.origin + point.x * self.x_axis + point.y * self.y_axis() + offset * self.normal
    }

    /// A world position as sketch x, sketch y and offset along the normal.
    pub fn to_local(&self, point: DVec3) -> DVec3 {
        self.direction_to_local(point - self.origin)
    }

    pub fn direction_to_local(&self, direction: DVec3) -> DVec3 {
        DVec3::new(direction.dot(self.x_axis), direction.dot(self.y_axis()), direction.dot(self.normal))
    }
}
