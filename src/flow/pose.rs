//! Puts a part's sketches on the three world planes, so that each of its numbers is a world coordinate.

use glam::{DAffine3, DVec3};

use crate::Part;
use crate::part::{Loop, Operation, Plane, Step};

/// The plane at right angles to each world axis.
const PLANES: [Plane; 3] = [Plane::YZ, Plane::XZ, Plane::XY];
/// The cosine of the largest tilt, about 5°, that is taken for an error of drawing.
const ALIGNED: f64 = 0.996;

/// The world axis nearest to a direction.
pub fn axis_of(direction: DVec3) -> usize {
    direction.abs().max_position()
}

/// The part after `transform`, which may swap, mirror, stretch and shift the axes. Circles stay round.
/// `None` if a sketch is on a slanted plane.
pub fn on_world_planes(part: &Part, transform: DAffine3) -> Option<Part> {
    let nearest_axis = |direction: DVec3| (direction.abs().max_element() > ALIGNED).then(|| direction.round() + 0.0);
    let restate = |step: &Step| {
        let x_axis = nearest_axis(step.plane.x_axis).unwrap_or(step.plane.x_axis);
        let old = Plane::from_axes(step.plane.origin, x_axis, nearest_axis(step.plane.normal)?)?;
        let plane = PLANES[axis_of(transform.transform_vector3(old.normal))];
        let restated = |point, offset| plane.to_local(transform.transform_point3(old.to_world(point, offset)));
        let [x, y] = [old.x_axis, old.y_axis()].map(|axis| transform.transform_vector3(axis));
        let stretch = x.cross(y).dot(plane.normal);
        let span = step.span.map(|offset| restated(Default::default(), offset).z);
        let mut step = Step::new(step.operation, plane, span, step.faces.clone());
        for ring in step.loops_mut() {
            ring.map_points(|point| restated(point, 0.0).truncate());
            match ring {
                Loop::Circle { radius, .. } => *radius *= stretch.abs().sqrt(),
                Loop::Path(vertices) => vertices.iter_mut().for_each(|vertex| vertex.bulge *= stretch.signum()),
            }
        }
        Some(step)
    };
    Some(Part::new(part.steps.iter().map(restate).collect::<Option<_>>()?))
}

/// The corners of least and greatest x, y and z of all that the part's steps add.
pub fn stock(part: &Part) -> [DVec3; 2] {
    let added = part.steps.iter().filter(|step| step.operation == Operation::Add);
    added.fold([DVec3::INFINITY, DVec3::NEG_INFINITY], |[low, high], step| {
        let extents = DVec3::AXES.map(|axis| step.extent(axis));
        [low.min(extents.map(|extent| extent[0]).into()), high.max(extents.map(|extent| extent[1]).into())]
    })
}
