//! A face of a part as features see it: a 2D frame with edges to measure from.

use glam::{DVec2, DVec3, dvec2};

use super::probe;
use crate::part::{Face, Loop, Operation, Part, Plane, Step};

#[derive(Clone, Debug)]
pub struct Site {
    /// Out of the face.
    pub normal: DVec3,
    /// Lengthwise, and across.
    pub axes: [DVec3; 2],
    /// Where a feature goes unless told otherwise. Site coordinates start here.
    pub origin: DVec3,
    pub low: DVec2,
    pub high: DVec2,
    /// The face's edge, where it is more than its bounds.
    pub outline: Option<Loop>,
    /// Whether a through cut stops behind the first wall.
    pub one_wall: bool,
    pub curved: bool,
    /// On a bracket's leg: from the heel to the tip.
    pub tip: Option<DVec2>,
    /// Along an edge, every distance is measured lengthwise.
    pub is_edge: bool,
    /// The plane that sketches on this face use. It never depends on a size, so dimensions need not move it.
    pub plane: Plane,
}

pub fn parallel(first: DVec3, second: DVec3) -> bool {
    first.cross(second).length() < 1e-6
}

/// The direction or its opposite, whichever points more along the positive axes.
pub fn positive(direction: DVec3) -> DVec3 {
    if direction.max_element() >= -direction.min_element() { direction } else { -direction }
}

/// The least and greatest value of `point · direction` over the steps that add material.
pub fn extent<'a>(steps: impl IntoIterator<Item = &'a Step>, direction: DVec3) -> [f64; 2] {
    let extents = steps.into_iter().filter(|step| step.operation == Operation::Add).map(|step| step.extent(direction));
    extents.fold([f64::MAX, f64::MIN], |[low, high], next| [low.min(next[0]), high.max(next[1])])
}

/// A loop under a rigid motion of the plane, which may mirror it.
pub fn moved(ring: &Loop, map: impl Fn(DVec2) -> DVec2) -> Loop {
    let mut ring = ring.clone();
    ring.map_points(&map);
    if let Loop::Path(vertices) = &mut ring
        && (map(DVec2::X) - map(DVec2::ZERO)).perp_dot(map(DVec2::Y) - map(DVec2::ZERO)) < 0.0
    {
        vertices.iter_mut().for_each(|vertex| vertex.bulge = 0.0 - vertex.bulge);
    }
    ring
}

/// Points spread around a loop.
pub fn rim(ring: &Loop) -> impl Iterator<Item = DVec2> + '_ {
    let shares = |is_arc: bool| if is_arc { &[0.0, 0.25, 0.5, 0.75][..] } else { &[0.0, 0.5] };
    ring.edges().flat_map(move |edge| shares(edge.is_arc()).iter().map(move |share| edge.point_at(*share)))
}

pub fn middle(ring: &Loop) -> DVec2 {
    let [low, high] = ring.bounds();
    low.midpoint(high)
}

/// Whether `inner` lies within `outer`; it may touch.
pub fn encloses(outer: &Loop, inner: &Loop) -> bool {
    let centre = middle(inner);
    rim(inner).all(|point| outer.contains(point.lerp(centre, 1e-6)))
}

impl Site {
    /// The face of the steps' bounding box that looks along `normal`.
    pub fn facing(steps: &[&Step], normal: DVec3, lengthwise: DVec3) -> Self {
        let axes = [lengthwise, positive(normal.cross(lengthwise))];
        let [along, across] = axes.map(|axis| extent(steps.iter().copied(), axis));
        let half = dvec2(along[1] - along[0], across[1] - across[0]) / 2.0;
        let origin = axes[0] * along[0].midpoint(along[1]) + axes[1] * across[0].midpoint(across[1]);
        let planes = [steps[0].plane, Plane::XY, Plane::XZ, Plane::YZ];
        let plane = planes.into_iter().find(|plane| parallel(plane.normal, normal));
        let plane = plane.unwrap_or(Plane { origin: DVec3::ZERO, x_axis: lengthwise, normal });
        Self {
            normal,
            axes,
            origin,
            low: -half,
            high: half,
            outline: None,
            one_wall: false,
            curved: false,
            tip: None,
            is_edge: false,
            plane,
        }
    }

    pub fn size(&self) -> DVec2 {
        self.high - self.low
    }

    pub fn to_world(&self, point: DVec2) -> DVec3 {
        self.origin + self.axes[0] * point.x + self.axes[1] * point.y
    }

    pub fn to_site(&self, point: DVec3) -> DVec2 {
        self.direction(point - self.origin)
    }

    pub fn direction(&self, direction: DVec3) -> DVec2 {
        dvec2(direction.dot(self.axes[0]), direction.dot(self.axes[1]))
    }

    /// A loop of a step on a parallel plane, in site coordinates.
    pub fn project(&self, plane: &Plane, ring: &Loop) -> Loop {
        moved(ring, |point| self.to_site(plane.to_world(point, 0.0)))
    }

    /// Moves the origin to a point of the site.
    pub fn centred_on(mut self, point: DVec2) -> Self {
        (self.origin, self.low, self.high) = (self.to_world(point), self.low - point, self.high - point);
        self.outline.iter_mut().for_each(|outline| outline.map_points(|old| old - point));
        self
    }

    /// The same face, for placing things along the edge that `outward` points to. Its second axis is `outward`.
    pub fn along_edge(&self, outward: DVec2) -> Self {
        let outward = self.to_world(outward) - self.origin;
        let mut site = Self {
            axes: [positive(self.normal.cross(outward)), outward],
            outline: None,
            tip: None,
            is_edge: true,
            ..self.clone()
        };
        let [first, second] = [self.low, self.high].map(|corner| site.to_site(self.to_world(corner)));
        (site.low, site.high) = (first.min(second), first.max(second));
        site
    }

    pub fn reversed(&self) -> Self {
        Self { normal: -self.normal, ..self.clone() }
    }

    /// How far the face reaches from its origin along one of its axes, in either sense.
    pub fn reach(&self, direction: DVec2) -> f64 {
        self.low.dot(direction).max(self.high.dot(direction))
    }

    pub fn holds(&self, ring: &Loop) -> bool {
        encloses(
            &self.outline.clone().unwrap_or_else(|| Loop::rectangle(self.low.midpoint(self.high), self.size())),
            ring,
        )
    }

    /// The material under a point, as levels along the normal.
    pub fn material(&self, part: &Part, point: DVec2) -> Vec<[f64; 2]> {
        probe::material(part, self.to_world(point), self.normal)
    }

    /// The material under a tool's middle, then under points just inside its edge.
    pub fn soundings(&self, part: &Part, tool: &Loop) -> Vec<Vec<[f64; 2]>> {
        let centre = middle(tool);
        let points = std::iter::once(centre).chain(rim(tool).take(16).map(|point| point.lerp(centre, 0.01)));
        points.map(|point| self.material(part, point)).collect()
    }

    /// A step of faces in site coordinates, between two levels along the normal.
    pub fn step(&self, operation: Operation, faces: &[Face], levels: [f64; 2]) -> Step {
        let place =
            |ring: &Loop| moved(ring, |point| self.plane.to_local(self.to_world(point)).truncate() + DVec2::ZERO);
        let faces = faces
            .iter()
            .map(|face| Face { boundary: place(&face.boundary), holes: face.holes.iter().map(place).collect() });
        let span = levels.map(|level| self.plane.to_local(self.normal * level).z + 0.0);
        Step::new(operation, self.plane, span, faces.collect())
    }
}
