//! Rounds, chamfers, sharpens and offsets the corners of a loop.

use glam::{DMat2, DVec2, dvec2};

use crate::part::{Edge, Loop, Vertex};
use crate::targets::figure;
use crate::{Error, Result};

/// Directions closer than this, in radians, are one direction.
const SMOOTH: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finish {
    /// A radius.
    Round(f64),
    /// A leg.
    Chamfer(f64),
}

/// A corner between two lines.
#[derive(Clone, Copy, Debug)]
pub struct Corner {
    pub point: DVec2,
    pub convex: bool,
}

/// Each edge with the one before it.
fn joints(ring: &Loop) -> Vec<(Edge, Edge)> {
    let edges: Vec<_> = ring.edges().collect();
    edges.iter().cycle().skip(edges.len().saturating_sub(1)).copied().zip(edges.iter().copied()).collect()
}

fn turn(before: &Edge, after: &Edge) -> f64 {
    before.direction_at(1.0).angle_to(after.direction_at(0.0))
}

pub fn corners(ring: &Loop) -> Vec<Corner> {
    let winding = ring.signed_area().signum();
    joints(ring).iter().filter_map(|(before, after)| corner(before, after, winding)).collect()
}

fn corner(before: &Edge, after: &Edge, winding: f64) -> Option<Corner> {
    let turn = turn(before, after);
    (!before.is_arc() && !after.is_arc() && turn.abs() > SMOOTH)
        .then_some(Corner { point: after.start, convex: turn * winding > 0.0 })
}

/// Finishes each sharp corner as `choose` says.
pub fn finish(ring: &Loop, choose: impl Fn(Corner) -> Option<Finish>) -> Result<Loop> {
    if let Loop::Circle { .. } = ring {
        return Ok(ring.clone());
    }
    let (winding, joints) = (ring.signed_area().signum(), joints(ring));
    // How far each finish reaches along both edges, and its bulge.
    let cuts: Vec<_> = joints
        .iter()
        .map(|(before, after)| match corner(before, after, winding).and_then(&choose) {
            Some(Finish::Round(radius)) => {
                (radius * (turn(before, after).abs() / 2.0).tan(), (turn(before, after) / 4.0).tan())
            }
            Some(Finish::Chamfer(leg)) => (leg, 0.0),
            None => (0.0, 0.0),
        })
        .collect();
    let mut vertices = Vec::new();
    for (index, (before, after)) in joints.iter().enumerate() {
        let (reach, bulge) = cuts[index];
        let left = after.length() - reach - cuts[(index + 1) % cuts.len()].0;
        if left < -1e-9 * after.length() {
            return Err(Error::Refused(format!(
                "the corners are too large for an edge of {} mm",
                figure(after.length())
            )));
        }
        if reach > 0.0 {
            vertices.push(Vertex { point: after.start - before.direction_at(1.0) * reach, bulge });
        }
        if left > 1e-9 * after.length() {
            vertices.push(Vertex { point: after.start + after.direction_at(0.0) * reach, bulge: after.bulge });
        }
    }
    Ok(Loop::Path(vertices))
}

/// The loop with its rounded and chamfered corners made sharp again, and where each was with its finish.
///
/// A chamfer is a short line with equal legs across a right angle.
pub fn sharpen(ring: &Loop) -> (Loop, Vec<(DVec2, Finish)>) {
    if let Loop::Circle { .. } = ring {
        return (ring.clone(), Vec::new());
    }
    let edges: Vec<_> = ring.edges().collect();
    let neighbours = |index: usize| (edges[(index + edges.len() - 1) % edges.len()], edges[(index + 1) % edges.len()]);
    let found: Vec<_> = (0..edges.len()).map(|index| finished_corner(&edges[index], neighbours(index))).collect();
    let mut vertices = Vec::new();
    for (index, edge) in edges.iter().enumerate() {
        match (found[(index + edges.len() - 1) % edges.len()], found[index]) {
            (_, Some(_)) => {}
            (Some((point, _)), None) => vertices.push(Vertex { point, bulge: edge.bulge }),
            (None, None) => vertices.push(Vertex { point: edge.start, bulge: edge.bulge }),
        }
    }
    (Loop::Path(vertices), found.into_iter().flatten().collect())
}

fn finished_corner(edge: &Edge, (before, after): (Edge, Edge)) -> Option<(DVec2, Finish)> {
    let (into, out_of) = (before.direction_at(1.0), after.direction_at(0.0));
    let (first, second) = (turn(&before, edge), turn(edge, &after));
    if before.is_arc() || after.is_arc() || into.perp_dot(out_of).abs() < 1e-3 {
        return None;
    }
    let leg = (edge.end - edge.start).perp_dot(out_of) / into.perp_dot(out_of);
    let is_round = edge.is_arc() && first.abs() < 1e-4 && second.abs() < 1e-4 && edge.bulge.abs() < 0.9;
    let is_short = edge.length() < 0.999 * before.length().max(after.length());
    let is_chamfer = !edge.is_arc() && into.dot(out_of).abs() < 1e-4 && (first - second).abs() < 1e-4 && is_short;
    let finish = if is_round { Finish::Round(edge.radius()) } else { Finish::Chamfer(leg) };
    (is_round || is_chamfer).then_some((edge.start + into * leg, finish))
}

/// The loop moved outwards by `distance`, or inwards if that is negative. `None` if nothing of that shape is left.
pub fn offset(ring: &Loop, distance: f64) -> Option<Loop> {
    if let Loop::Circle { centre, radius } = ring {
        return (radius + distance > 0.0).then_some(Loop::Circle { centre: *centre, radius: radius + distance });
    }
    let (joints, leftward) = (joints(ring), -ring.signed_area().signum() * distance);
    let points =
        joints.iter().map(|(before, after)| moved_joint(before, after, leftward)).collect::<Option<Vec<_>>>()?;
    let vertex = |(index, (before, edge)): (usize, &(Edge, Edge))| {
        let next = (index + 1) % joints.len();
        if !edge.is_arc() || is_smooth(before, edge) && is_smooth(edge, &joints[next].1) {
            return Vertex { point: points[index], bulge: edge.bulge };
        }
        let slide = |old: DVec2, new: DVec2| (old - edge.centre()).angle_to(new - edge.centre());
        let sweep = edge.sweep() - slide(edge.start, points[index]) + slide(edge.end, points[next]);
        Vertex { point: points[index], bulge: (sweep / 4.0).tan() }
    };
    let result = Loop::Path(joints.iter().enumerate().map(vertex).collect());
    if ring.edges().zip(result.edges()).all(|(old, new)| (old.end - old.start).dot(new.end - new.start) > 1e-12) {
        return Some(result);
    }
    // Corners smaller than the distance vanish.
    let (sharp, finished) = sharpen(ring);
    if finished.is_empty() { None } else { offset(&sharp, distance) }
}

fn is_smooth(before: &Edge, after: &Edge) -> bool {
    turn(before, after).abs() < 1e-4
}

/// Where two edges meet once each has moved `leftward`, if they still do.
fn moved_joint(before: &Edge, after: &Edge, leftward: f64) -> Option<DVec2> {
    let (first, second) = (before.direction_at(1.0).perp(), after.direction_at(0.0).perp());
    let mut point = after.start + (first + second) * leftward / (1.0 + first.dot(second));
    if !(before.is_arc() || after.is_arc()) || is_smooth(before, after) {
        return Some(point);
    }
    // Newton's method, from where the tangents meet.
    for _ in 0..20 {
        let [(first, first_left), (second, second_left)] = [before, after].map(|edge| left_of(edge, point));
        let error = dvec2(first - leftward, second - leftward);
        if error.length() < 1e-12 * (1.0 + point.length()) {
            return Some(point);
        }
        point -= DMat2::from_cols(first_left, second_left).transpose().try_inverse()? * error;
    }
    None
}

/// How far a point is to the left of an edge's whole line or circle, and which way left is there.
fn left_of(edge: &Edge, point: DVec2) -> (f64, DVec2) {
    if !edge.is_arc() {
        let left = edge.direction_at(0.0).perp();
        return ((point - edge.start).dot(left), left);
    }
    let (inward, turning) = (edge.centre() - point, edge.bulge.signum());
    (turning * (edge.radius() - inward.length()), turning * inward.normalize())
}
