//! The six-bit grid on which a part is drawn, and the canonical order of what is drawn on it.

use std::f64::consts::TAU;

use glam::{DQuat, DVec2, DVec3};

use super::pair::{Corner, PLANES, Pair, REACH, Ring};
use crate::Part;
use crate::part::{Face, Loop, Operation, Plane, Step, Vertex};

/// Cells from the middle of a part to the end of its longest side. Twice this divides well.
pub const HALF_CELLS: f64 = 24.0;
/// The grid lines beyond the part, ever coarser, which leave an edit room to triple it.
const OUTER_LINES: [f64; 7] = [26.0, 29.0, 33.0, 39.0, 48.0, 60.0, 72.0];
pub const MAX_ZOOM: u8 = 4;
const SWEEP_UNIT: f64 = TAU / 32.0;

/// A grid centred on a part, with 48 cells along its longest side. All of the part's steps share it, so that what is
/// flush or concentric has equal numbers.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    centre: DVec3,
    cell: f64,
    /// For each axis, the zoom at which the part's section fills the grid best.
    zooms: [u8; 3],
}

/// The box round what a part's steps add.
pub fn stock(part: &Part) -> [DVec3; 2] {
    let added = part.steps.iter().filter(|step| step.operation == Operation::Add);
    added.fold([DVec3::MAX, DVec3::MIN], |[low, high], step| {
        let extents = DVec3::AXES.map(|axis| step.extent(axis));
        let corner = |end: usize| DVec3::from_array(extents.map(|extent| extent[end]));
        [low.min(corner(0)), high.max(corner(1))]
    })
}

/// The number of the grid line nearest to a position in cells.
pub fn line_at(cells: f64) -> i8 {
    // Equal values that differ by rounding error must not fall on two sides of a half.
    let distance = cells.abs() + 1e-6;
    let inner = distance.min(HALF_CELLS).round();
    let below = std::iter::once(HALF_CELLS).chain(OUTER_LINES);
    let outer = below.zip(OUTER_LINES).filter(|(below, line)| distance > (below + line) / 2.0).count();
    (inner + outer as f64).copysign(cells) as i8
}

pub fn cells_of(line: i8) -> f64 {
    let outer = usize::from(line.unsigned_abs()).checked_sub(HALF_CELLS as usize + 1);
    outer.map_or(f64::from(line), |outer| OUTER_LINES[outer].copysign(f64::from(line)))
}

/// Radii go in half cells up to the part's size, and in two cells beyond.
pub fn radius_at(cells: f64) -> u8 {
    (2.0 * cells.min(HALF_CELLS) + (cells - HALF_CELLS).max(0.0) / 2.0 + 1e-6).round().clamp(1.0, 63.0) as u8
}

pub fn radius_of(number: u8) -> f64 {
    let number = f64::from(number);
    number.min(2.0 * HALF_CELLS) / 2.0 + (number - 2.0 * HALF_CELLS).max(0.0) * 2.0
}

pub fn sweep_at(bulge: f64) -> i8 {
    ((4.0 * bulge.atan() / SWEEP_UNIT).round() as i8).clamp(-REACH, REACH)
}

pub fn bulge_of(sweep: i8) -> f64 {
    // The tangent of an eighth of a turn is not exactly one in floating point.
    if sweep.abs() == 16 { f64::from(sweep.signum()) } else { (f64::from(sweep) * SWEEP_UNIT / 4.0).tan() }
}

/// A loop of one plane, in the coordinates of a parallel one.
pub fn transfer(ring: &Loop, from: &Plane, to: &Plane) -> Loop {
    let mut ring = ring.clone();
    ring.map_points(|point| to.to_local(from.to_world(point, 0.0)).truncate());
    if let Loop::Path(vertices) = &mut ring {
        vertices.iter_mut().for_each(|vertex| vertex.bulge *= from.normal.dot(to.normal).signum());
    }
    ring
}

impl Frame {
    pub fn around(part: &Part) -> Self {
        let [low, high] = stock(part);
        let size = high - low;
        let zoom = |axis: usize| {
            let section = size[(axis + 1) % 3].max(size[(axis + 2) % 3]);
            ((size.max_element() / section + 1e-9).log2() as u8).min(MAX_ZOOM)
        };
        Self { centre: low.midpoint(high), cell: size.max_element() / (2.0 * HALF_CELLS), zooms: [0, 1, 2].map(zoom) }
    }

    /// A frame at the origin, for a part that has no size yet.
    pub fn with_cell(cell: f64) -> Self {
        Self { centre: DVec3::ZERO, cell, zooms: [0; 3] }
    }

    /// The side of a cell, in millimetres.
    pub fn cell(&self, zoom: u8) -> f64 {
        self.cell / f64::from(1 << zoom)
    }

    pub fn plane(&self, axis: usize) -> Plane {
        Plane { origin: self.centre, ..PLANES[axis] }
    }

    /// The axis nearest to a step's normal, and that axis's plane, tilted to be parallel to the step's.
    pub fn view(&self, step: &Step) -> (usize, Plane) {
        let axis = step.plane.normal.abs().max_position();
        let plane = self.plane(axis);
        let normal = step.plane.normal * step.plane.normal.dot(plane.normal).signum();
        (axis, Plane { x_axis: DQuat::from_rotation_arc(plane.normal, normal) * plane.x_axis, normal, ..plane })
    }

    /// Every step of a part, which need not be the one that the frame was made for.
    pub fn draw(&self, part: &Part) -> Vec<Pair> {
        let stock = stock(part);
        part.steps.iter().map(|step| self.draw_step(step, stock)).collect()
    }

    fn draw_step(&self, step: &Step, [low, high]: [DVec3; 2]) -> Pair {
        let (axis, view) = self.view(step);
        let offset = view.to_local(step.plane.origin);
        let reach = [view.x_axis, view.y_axis()]
            .into_iter()
            .flat_map(|direction| step.extent(direction).map(|end| (end - direction.dot(self.centre)).abs()))
            .fold(0.0, f64::max);
        let room = OUTER_LINES[if step.operation == Operation::Add { 2 } else { 6 }];
        let zoom = (1..=self.zooms[axis]).rev().find(|&zoom| reach <= room * self.cell(zoom)).unwrap_or(0);

        let ring = |ring: &Loop| draw_ring(&transfer(ring, &step.plane, &view), self.cell(zoom));
        let mut faces: Vec<Vec<Ring>> = step.faces.iter().map(|face| face.loops().map(ring).collect()).collect();
        faces.iter_mut().for_each(|face| face[1..].sort_by_key(first_point));
        faces.sort_by_key(|face| first_point(&face[0]));

        // A cut that overshoots stops at the part's face, so that "through" has one spelling.
        let middle = view.to_local(low.midpoint(high)).z;
        let half = (high - low).dot(view.normal.abs()) / 2.0;
        let ends = step.span.map(|end| offset.z + end * step.plane.normal.dot(view.normal));
        let [near, far] = ends.map(|end| line_at(end.max(middle - half).min(middle + half) / self.cell));
        Pair { faces, operation: step.operation, axis, span: apart(near.min(far), near.max(far)), zoom }
    }

    /// The step that a pair draws, exactly on the grid.
    pub fn step(&self, pair: &Pair) -> Step {
        let ring = |ring: &Ring| loop_of(ring, self.cell(pair.zoom));
        let face = |rings: &Vec<Ring>| Face { boundary: ring(&rings[0]), holes: rings[1..].iter().map(ring).collect() };
        let span = pair.span.map(|line| cells_of(line) * self.cell);
        Step::new(pair.operation, self.plane(pair.axis), span, pair.faces.iter().map(face).collect())
    }
}

/// Two ordered grid lines, at least a cell apart. The inner one gives way, so that the part keeps its size.
pub fn apart(low: i8, high: i8) -> [i8; 2] {
    match low {
        _ if low < high => [low, high],
        1.. => [low - 1, high],
        _ => [low, high + 1],
    }
}

fn first_point(ring: &Ring) -> [i8; 2] {
    match ring {
        Ring::Circle { centre, .. } => *centre,
        Ring::Path(corners) => corners[0].point,
    }
}

pub fn point_at(point: DVec2, cell: f64) -> [i8; 2] {
    (point / cell).to_array().map(line_at)
}

/// A loop on the grid: anticlockwise, from its corner of least x and then y.
pub fn draw_ring(ring: &Loop, cell: f64) -> Ring {
    if let Loop::Circle { centre, radius } = ring {
        return Ring::Circle { centre: point_at(*centre, cell), radius: radius_at(radius / cell) };
    }
    let ring = if ring.signed_area() < 0.0 { ring.reversed() } else { ring.clone() };
    let kept = ring.edges().filter(|edge| point_at(edge.start, cell) != point_at(edge.end, cell));
    let mut corners: Vec<_> =
        kept.map(|edge| Corner { point: point_at(edge.start, cell), sweep: sweep_at(edge.bulge) }).collect();
    if loop_of(&Ring::Path(corners.clone()), 1.0).signed_area() < 0.25 {
        // A loop thinner than a cell is shown as its box, one cell wide.
        let [low, high] = ring.bounds().map(|corner| point_at(corner, cell));
        let ([left, right], [bottom, top]) = (apart(low[0], high[0]), apart(low[1], high[1]));
        let points = [[left, bottom], [right, bottom], [right, top], [left, top]];
        corners = points.map(|point| Corner { point, sweep: 0 }).to_vec();
    }
    let first = (0..corners.len()).min_by_key(|&index| corners[index].point).unwrap_or(0);
    corners.rotate_left(first);
    Ring::Path(corners)
}

pub fn loop_of(ring: &Ring, cell: f64) -> Loop {
    let place = |point: [i8; 2]| DVec2::from_array(point.map(cells_of)) * cell;
    match ring {
        Ring::Circle { centre, radius } => Loop::Circle { centre: place(*centre), radius: radius_of(*radius) * cell },
        Ring::Path(corners) => Loop::Path(
            corners.iter().map(|corner| Vertex { point: place(corner.point), bulge: bulge_of(corner.sweep) }).collect(),
        ),
    }
}
