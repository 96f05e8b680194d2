//! Questions about bare loops: what shape one is, and how two lie to each other.

use std::f64::consts::{PI, TAU};

use glam::DVec2;

use crate::Result;
use crate::language::features::corners;
use crate::part::{Edge, Loop, Vertex};

/// Millimetres within which two places are one. Imported coordinates are often rounded to a micron.
pub const NEAR: f64 = 2e-3;

pub fn near(first: f64, second: f64) -> bool {
    (first - second).abs() < NEAR
}

/// A length as a hash key. The cells' borders avoid round numbers, so that noise does not cross them.
pub fn cell(length: f64) -> i64 {
    (length * 50.0 + 0.371).floor() as i64
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Round {
        radius: f64,
    },
    /// Two half circles joined by parallel lines.
    Slot,
    /// Regular, and not a square. The radius reaches the corners.
    Polygon {
        sides: usize,
        radius: f64,
    },
    Other,
}

/// A loop's form, with its centre if it is regular.
pub fn form(ring: &Loop) -> (Form, Option<DVec2>) {
    let ring = simplified(ring);
    if let Loop::Circle { centre, radius } = ring {
        return (Form::Round { radius }, Some(centre));
    }
    if ring.curve_count() == 4 && ring.edges().filter(is_half_turn).count() == 2 {
        return (Form::Slot, None);
    }
    let edges: Vec<_> = corners::sharpen(&ring).0.edges().collect();
    let Some(first) = edges.first() else { return (Form::Other, None) };
    let centre = edges.iter().map(|edge| edge.start).sum::<DVec2>() / edges.len() as f64;
    let radius = first.start.distance(centre);
    let is_even = |edge: &Edge| {
        !edge.is_arc() && near(edge.length(), first.length()) && near(edge.start.distance(centre), radius)
    };
    if edges.len() != 4 && edges.iter().all(is_even) {
        return (Form::Polygon { sides: edges.len(), radius }, Some(centre));
    }
    (Form::Other, None)
}

pub fn is_half_turn(edge: &Edge) -> bool {
    (edge.sweep().abs() - PI).abs() < 1e-3
}

pub fn same_circle(first: &Edge, second: &Edge) -> bool {
    first.is_arc()
        && second.is_arc()
        && first.centre().distance(second.centre()) < NEAR
        && near(first.radius(), second.radius())
}

/// The loop with every line and arc that was drawn in several pieces made one.
pub fn simplified(ring: &Loop) -> Loop {
    let Loop::Path(_) = ring else { return ring.clone() };
    let edges: Vec<_> = ring.edges().collect();
    let continues = |before: &Edge, after: &Edge| {
        let is_straight = !before.is_arc() && !after.is_arc();
        same_circle(before, after) || is_straight && before.direction_at(0.0).distance(after.direction_at(0.0)) < 1e-6
    };
    let count = edges.len();
    let Some(first) = (0..count).find(|index| !continues(&edges[(index + count - 1) % count], &edges[*index])) else {
        return edges.first().map_or(ring.clone(), |arc| Loop::Circle { centre: arc.centre(), radius: arc.radius() });
    };
    let mut merged: Vec<Edge> = Vec::new();
    for edge in edges.iter().cycle().skip(first).take(count) {
        match merged.last_mut() {
            Some(last) if continues(last, edge) => {
                *last = Edge { end: edge.end, bulge: ((last.sweep() + edge.sweep()) / 4.0).tan(), ..*last };
            }
            _ => merged.push(*edge),
        }
    }
    Loop::Path(merged.iter().map(|edge| Vertex { point: edge.start, bulge: edge.bulge }).collect())
}

/// The least and greatest value of `point · direction` on a loop.
pub fn extent(ring: &Loop, direction: DVec2) -> [f64; 2] {
    [-ring.reach(-direction), ring.reach(direction)]
}

/// The bulge of the arc about `centre` from `start` to `end`, anticlockwise if `turning` is positive.
pub fn bulge_about(centre: DVec2, start: DVec2, end: DVec2, turning: f64) -> f64 {
    let sweep = ((start - centre).angle_to(end - centre) * turning.signum()).rem_euclid(TAU);
    (sweep / 4.0).tan().copysign(turning)
}

/// Moves a loop's sharp corners, and gives them back the rounding or chamfer that they had.
pub fn with_corners_moved(ring: &Loop, map: impl Fn(DVec2) -> DVec2) -> Result<Loop> {
    let (mut sharp, finishes) = corners::sharpen(ring);
    sharp.map_points(&map);
    let finish = |corner: corners::Corner| finishes.iter().find(|(point, _)| map(*point) == corner.point);
    corners::finish(&sharp, |corner| Some(finish(corner)?.1))
}

/// Starts a rebuilt loop at the vertex that its former self started at.
pub fn aligned(mut ring: Loop, former: &Loop) -> Loop {
    if let (Loop::Path(new), Loop::Path(old)) = (&mut ring, former)
        && new.len() == old.len()
    {
        let count = new.len();
        let heading = |path: &[Vertex], at: usize| path[(at + 1) % count].point - path[at % count].point;
        let likeness = |turn: usize| {
            let pair = |at| heading(old, at).normalize_or_zero().dot(heading(new, at + turn).normalize_or_zero());
            (0..count.min(32)).map(pair).sum::<f64>()
        };
        let best = (1..count).fold(0, |best, turn| if likeness(turn) > likeness(best) + 1e-6 { turn } else { best });
        new.rotate_left(best);
    }
    ring
}

pub fn distance_to_edge(point: DVec2, edge: &Edge) -> f64 {
    let to_ends = point.distance(edge.start).min(point.distance(edge.end));
    if edge.is_arc() {
        let nearest = edge.centre() + (point - edge.centre()).normalize_or_zero() * edge.radius();
        return if edge.bulges_towards(nearest) { point.distance(nearest).min(to_ends) } else { to_ends };
    }
    let chord = edge.end - edge.start;
    let share = ((point - edge.start).dot(chord) / chord.length_squared()).clamp(0.0, 1.0);
    point.distance(edge.start + chord * share).min(to_ends)
}

pub fn distance_to_loop(point: DVec2, ring: &Loop) -> f64 {
    ring.edges().map(|edge| distance_to_edge(point, &edge)).fold(f64::MAX, f64::min)
}

/// Where an edge's whole line or circle crosses a circle, or else comes nearest to it. `None` if they are concentric.
pub fn crossings(edge: &Edge, centre: DVec2, radius: f64) -> Option<[DVec2; 2]> {
    let (foot, along) = if edge.is_arc() {
        let apart = edge.centre() - centre;
        let towards = apart.try_normalize().filter(|_| apart.length() > NEAR)?;
        let reach = (apart.length_squared() + radius * radius - edge.radius().powi(2)) / (2.0 * apart.length());
        (centre + towards * reach.clamp(-radius, radius), towards.perp())
    } else {
        let along = edge.direction_at(0.0);
        (edge.start + along * (centre - edge.start).dot(along), along)
    };
    let half_chord = (radius * radius - foot.distance_squared(centre)).max(0.0).sqrt();
    Some([foot - along * half_chord, foot + along * half_chord])
}

fn touch(first: &Edge, second: &Edge) -> bool {
    let (arc, other) = if first.is_arc() { (first, second) } else { (second, first) };
    let meetings = if arc.is_arc() {
        crossings(other, arc.centre(), arc.radius()).unwrap_or([arc.middle(); 2])
    } else {
        let (chord, other_chord) = (arc.end - arc.start, other.end - other.start);
        let share = (other.start - arc.start).perp_dot(other_chord) / chord.perp_dot(other_chord);
        [if share.is_finite() { arc.start + chord * share } else { arc.start }; 2]
    };
    let mut points = meetings.into_iter().chain([first.start, first.end, second.start, second.end]);
    points.any(|point| distance_to_edge(point, first) + distance_to_edge(point, second) < NEAR)
}

/// How one loop lies to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Apart,
    Touching,
    Within,
    Around,
}

pub fn relation(first: &Loop, second: &Loop) -> Relation {
    let holds = |outer: &Loop, inner: &Loop| inner.edges().next().is_some_and(|edge| outer.contains(edge.start));
    if first.edges().any(|edge| second.edges().any(|other| touch(&edge, &other))) {
        Relation::Touching
    } else if holds(second, first) {
        Relation::Within
    } else if holds(first, second) {
        Relation::Around
    } else {
        Relation::Apart
    }
}
