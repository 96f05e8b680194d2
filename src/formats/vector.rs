//! DeepCAD's vectors: a row of 17 eight-bit numbers for each command, in a dimensionless scale.
//!
//! The published encoder mirrors normals that point towards −X and leaves half turns 1.4° short. This one does neither.

use std::f64::consts::{PI, TAU};
use std::ops::Range;

use glam::{DVec2, DVec3};

use super::outline::{self, Extent, OPERATIONS, invalid};
use crate::part::{Edge, Loop, Operation, Plane, Step};
use crate::{Error, Part, Result};

/// The command, then x, y, α, f, r, θ, φ, γ, px, py, pz, s, e1, e2, b and u.
pub type Row = [i16; 17];

pub const UNUSED: i16 = -1;
pub const LINE: i16 = 0;
pub const ARC: i16 = 1;
pub const CIRCLE: i16 = 2;
pub const END: i16 = 3;
pub const START_LOOP: i16 = 4;
pub const EXTRUDE: i16 = 5;

const DEPTH_COLUMNS: [usize; 2] = [13, 14];
const MAX_EXTRUSIONS: usize = 10;
const MAX_LOOPS: usize = 6;
const MAX_LOOP_CURVES: usize = 14;
const MAX_ROWS: usize = 60;
/// Levels from a profile's start to its farthest side.
const SKETCH_LEVELS: f64 = 95.0;

/// The columns that hold a command's arguments. `None` for an unknown command.
pub fn argument_columns(command: i16) -> Option<&'static [usize]> {
    match command {
        LINE => Some(&[1, 2]),
        ARC => Some(&[1, 2, 3, 4]),
        CIRCLE => Some(&[1, 2, 5]),
        END | START_LOOP => Some(&[]),
        EXTRUDE => Some(&[6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]),
        _ => None,
    }
}

/// The row for a command, with `arguments` in the order of [`argument_columns`].
pub fn row(command: i16, arguments: &[i16]) -> Row {
    let mut row = [UNUSED; 17];
    row[0] = command;
    for (column, argument) in argument_columns(command).unwrap_or_default().iter().zip(arguments) {
        row[*column] = *argument;
    }
    row
}

/// The factor that takes a solid with these corners to the vectors' scale, where it reaches 0.75 from the origin.
pub fn scale_for(bounds: [DVec3; 2]) -> f64 {
    0.75 / bounds[0].abs().max(bounds[1].abs()).max_element()
}

/// The part, in the dimensionless scale, with a step for each extrusion row. The closing row is optional.
/// It has not been checked to be a valid solid.
pub fn decode(rows: &[Row]) -> Result<Part> {
    let damaged = |index: usize, cause| Error::Format(format!("row {} of the DeepCAD vector {cause}", index + 1));
    let mut steps = Vec::new();
    let mut loops: Vec<Range<usize>> = Vec::new();
    for (index, row) in rows.iter().enumerate().take_while(|(_, row)| row[0] != END) {
        let columns = argument_columns(row[0]).ok_or_else(|| damaged(index, "has an unknown command"))?;
        // Some published vectors hold depths that were never clamped.
        let levels = |column| if DEPTH_COLUMNS.contains(column) { -128..=384 } else { 0..=255 };
        if columns.iter().any(|column| !levels(column).contains(&row[*column])) {
            return Err(damaged(index, "has an argument outside 0 to 255"));
        }
        match row[0] {
            START_LOOP => loops.push(index + 1..index + 1),
            EXTRUDE => {
                let profile: Vec<_> = loops.drain(..).map(|curves| &rows[curves]).collect();
                steps.extend(decode_step(&profile, row, steps.is_empty())?);
            }
            _ => loops.last_mut().ok_or_else(|| damaged(index, "is a curve outside any loop"))?.end += 1,
        }
    }
    match loops.first() {
        Some(curves) => Err(damaged(curves.start - 1, "starts a sketch that is never extruded")),
        None => Ok(Part::new(steps)),
    }
}

fn signed(level: i16) -> f64 {
    f64::from(level) / 128.0 - 1.0
}

/// `None` for a later extrusion with an unknown operation, which the format defines to do nothing.
fn decode_step(profile: &[&[Row]], row: &Row, is_first: bool) -> Result<Option<Step>> {
    let [.., theta, phi, gamma, x, y, z, size, along, against, operation, extent] = *row;
    let operation = match OPERATIONS.get(operation as usize) {
        _ if is_first => Operation::Add,
        Some(known) => known.1,
        None => return Ok(None),
    };
    if size == 0 {
        return Err(invalid("a sketch has zero size"));
    }
    let level_size = f64::from(size) / 128.0 / SKETCH_LEVELS;
    let mut loops = Vec::new();
    for curves in profile {
        loops.extend(decode_loop(curves, level_size)?);
    }
    outline::sort_by_lower_left(&mut loops);
    let (normal, reference) = frame(direction(theta), direction(phi));
    let turn = direction(gamma);
    let x_axis = reference * turn.x + normal.cross(reference) * turn.y + 0.0;
    let plane = Plane { origin: [x, y, z].map(signed).into(), x_axis, normal };
    let extent = match extent {
        1 => Extent::Symmetric,
        2 => Extent::TwoSides,
        _ => Extent::OneSide,
    };
    Ok(Some(Step::new(operation, plane, extent.span([along, against].map(signed)), vec![outline::face(loops)?])))
}

/// The cosine and sine of a stored angle, exact at quarter turns.
fn direction(level: i16) -> DVec2 {
    let direction = DVec2::from_angle(signed(level) * PI);
    if level % 64 == 0 { direction.round() } else { direction }
}

/// The normal, and the direction from which the x axis is measured.
fn frame(theta: DVec2, phi: DVec2) -> (DVec3, DVec3) {
    ((phi * theta.y).extend(theta.x) + 0.0, (phi * theta.x).extend(-theta.y))
}

/// `None` if no curve has any length.
fn decode_loop(curves: &[Row], level_size: f64) -> Result<Option<Loop>> {
    let point = |row: &Row| (DVec2::new(row[1].into(), row[2].into()) - 128.0) * level_size;
    if let [circle @ [CIRCLE, ..]] = curves {
        return Ok(Some(Loop::Circle { centre: point(circle), radius: f64::from(circle[5]) * level_size }));
    }
    let mut edges = Vec::new();
    for (index, row) in curves.iter().enumerate() {
        let mut edge = outline::line(point(&curves[(index + curves.len() - 1) % curves.len()]), point(row));
        match row[0] {
            CIRCLE => return Err(invalid("a circle shares its loop with other curves")),
            _ if edge.start == edge.end => continue,
            ARC if row[3] == 0 => return Err(invalid("an arc has no sweep")),
            ARC => edge.bulge = (f64::from(row[3]) / 256.0 * TAU / 4.0).tan() * if row[4] == 0 { -1.0 } else { 1.0 },
            _ => {}
        }
        edges.push(edge);
    }
    Ok((!edges.is_empty()).then(|| outline::path(edges)))
}

/// The rows, closing row included, of `part` multiplied by `scale` (see [`scale_for`]). Each face becomes an extrusion.
///
/// Fails with [`Error::Limit`] past the format's counts. Positions and depths a little out of range are clamped, as in
/// the published vectors, so decode the rows to learn what they hold.
pub fn encode(part: &Part, scale: f64) -> Result<Vec<Row>> {
    encode_with_loops(part, scale, MAX_LOOPS)
}

/// As [`encode`], with another limit on the loops in a face. DeepCAD's own leaves no room for a six-bolt flange.
pub fn encode_with_loops(part: &Part, scale: f64, most_loops: usize) -> Result<Vec<Row>> {
    let within = |count: usize, limit: usize, what: &str| {
        let too_large = || Error::Limit(format!("a DeepCAD vector holds {limit} {what}, and this part needs {count}"));
        if count <= limit { Ok(()) } else { Err(too_large()) }
    };
    within(part.steps.iter().map(|step| step.faces.len()).sum(), MAX_EXTRUSIONS, "extruded faces")?;
    let mut rows = Vec::new();
    for step in &part.steps {
        if step.operation == Operation::Intersect {
            within(step.faces.len(), 1, "face in an intersection")?;
        }
        for face in &step.faces {
            within(face.holes.len() + 1, most_loops, "loops in a face")?;
            within(face.loops().map(Loop::curve_count).max().unwrap_or(0), MAX_LOOP_CURVES, "curves in a loop")?;
            let loops: Vec<_> = outline::scaled_loops(face, scale).into_iter().map(from_leftmost).collect();
            encode_face(step, &loops, scale, &mut rows)?;
        }
    }
    rows.push(row(END, &[]));
    within(rows.len(), MAX_ROWS, "rows")?;
    Ok(rows)
}

/// Starts a path at its leftmost vertex, turning left there.
fn from_leftmost(ring: Loop) -> Loop {
    let mut edges: Vec<Edge> = ring.edges().collect();
    let leftmost = (0..edges.len()).min_by(|a, b| outline::left_then_down(edges[*a].start, edges[*b].start));
    let (Loop::Path(_), Some(leftmost)) = (&ring, leftmost) else { return ring };
    edges.rotate_left(leftmost);
    let (incoming, outgoing) = (edges[edges.len() - 1], edges[0]);
    let turn = (incoming.end - incoming.middle()).perp_dot(outgoing.middle() - outgoing.start);
    let path = outline::path(edges);
    if turn > 0.0 { path } else { path.reversed() }
}

/// Ties are common (every circle has one), so noise is removed before they are broken.
fn level(value: f64) -> i16 {
    ((value * 1e9).round() / 1e9).round_ties_even().clamp(0.0, 255.0) as i16
}

/// A half turn is stored as −π, since +π is one level past the range.
fn angle_level(angle: f64) -> i16 {
    level((128.0 * (angle / PI + 1.0)).round_ties_even() % 256.0)
}

fn encode_face(step: &Step, loops: &[Loop], scale: f64, rows: &mut Vec<Row>) -> Result<()> {
    let is_first = rows.is_empty();
    let start = match &loops[0] {
        Loop::Circle { centre, radius } => centre - DVec2::X * radius,
        Loop::Path(vertices) => vertices.first().ok_or_else(|| invalid("a loop has no curves"))?.point,
    };
    let size =
        loops.iter().flat_map(Loop::bounds).map(|corner| (corner - start).abs().max_element()).fold(0.0, f64::max);
    let point = |point: DVec2| (128.0 + (point - start) * SKETCH_LEVELS / size).to_array().map(level);
    for ring in loops {
        rows.push(row(START_LOOP, &[]));
        if let Loop::Circle { centre, radius } = ring {
            let [x, y] = point(*centre);
            rows.push(row(CIRCLE, &[x, y, level(radius * SKETCH_LEVELS / size).max(1)]));
            continue;
        }
        rows.extend(ring.edges().map(|edge| {
            let [x, y] = point(edge.end);
            let sweep = level(256.0 * edge.sweep().abs() / TAU).max(1);
            if edge.is_arc() { row(ARC, &[x, y, sweep, (edge.bulge > 0.0).into()]) } else { row(LINE, &[x, y]) }
        }));
    }

    let (extent, distances, lift) = Extent::of(step.span);
    if distances.iter().any(|distance| (distance * scale).abs() > 2.0) {
        return Err(Error::Limit("an extrusion is too deep, beside the part's size, for a DeepCAD vector".into()));
    }
    let signed_level = |value: f64| level(128.0 * (value + 1.0));
    let [x, y, z] = (step.plane.to_world(start / scale, lift) * scale).to_array().map(signed_level);
    let [along, against] = distances.map(|distance| signed_level(distance * scale));
    let [theta, phi, gamma] = plane_angles(&step.plane).map(angle_level);
    let operation = outline::operation_index(step.operation, is_first) as i16;
    rows.push(row(
        EXTRUDE,
        &[theta, phi, gamma, x, y, z, level(128.0 * size), along, against, operation, extent as i16],
    ));
    Ok(())
}

fn plane_angles(plane: &Plane) -> [f64; 3] {
    let rounded = (plane.normal * 1e6).round() / 1e6 + 0.0;
    let (theta, phi) = (rounded.z.clamp(-1.0, 1.0).acos(), rounded.y.atan2(rounded.x));
    let (normal, reference) = frame(DVec2::from_angle(theta), DVec2::from_angle(phi));
    [theta, phi, normal.cross(reference).dot(plane.x_axis).atan2(reference.dot(plane.x_axis))]
}
