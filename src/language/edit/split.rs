//! Makes a loop longer or shorter in one direction, keeping the shape of its ends.

use glam::DVec2;

use super::loops::{self, NEAR, near};
use super::refuse;
use crate::Result;
use crate::part::{Edge, Loop, Vertex};

/// Where loops can be cut to put length in or take it out: once, or twice if they are symmetric about something.
pub struct Split {
    direction: DVec2,
    cuts: [f64; 2],
    /// How much can be taken out.
    room: f64,
}

impl Split {
    /// Cuts the longest stretch that only lines along `direction` cross.
    pub fn find<'a>(rings: impl IntoIterator<Item = &'a Loop>, direction: DVec2) -> Option<Self> {
        let mut blocked = Vec::new();
        for edge in rings.into_iter().flat_map(Loop::edges) {
            let [low, high] = [-edge.reach(-direction), edge.reach(direction)];
            if edge.is_arc() || (edge.end - edge.start).perp_dot(direction).abs() > NEAR {
                blocked.push([low, high]);
            } else {
                blocked.extend([[low, low], [high, high]]);
            }
        }
        blocked.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let [first, mut reached] = *blocked.first()?;
        let mut gaps = Vec::new();
        for [low, high] in blocked {
            if low > reached + NEAR {
                gaps.push((low.midpoint(reached), low - reached));
            }
            reached = reached.max(high);
        }
        let (middle, length) =
            gaps.iter().copied().reduce(|best, gap| if gap.1 > best.1 + NEAR { gap } else { best })?;
        let is_twin = |gap: &&(f64, f64)| near(gap.0, first + reached - middle) && near(gap.1, length);
        let twin = gaps.iter().find(is_twin).map_or(middle, |gap| gap.0);
        let room = if twin == middle { length } else { 2.0 * length };
        Some(Self { direction, cuts: [middle.min(twin), middle.max(twin)], room })
    }

    pub fn apply(&self, ring: &mut Loop, shifts: [f64; 2]) -> Result<()> {
        if self.room + shifts[1] - shifts[0] < NEAR {
            return refuse("that leaves no room between the ends");
        }
        ring.map_points(|point| point + self.direction * by_zone(point.dot(self.direction), self.cuts, shifts));
        Ok(())
    }
}

/// The shift of the lower or the upper end, or between the cuts their mean.
pub fn by_zone(level: f64, cuts: [f64; 2], shifts: [f64; 2]) -> f64 {
    match level {
        _ if level < cuts[0] => shifts[0],
        _ if level > cuts[1] => shifts[1],
        _ => shifts[0].midpoint(shifts[1]),
    }
}

/// Shifts a loop's two ends along `direction`. Round ends that get wider keep their centres or else their tips.
pub fn stretched(ring: &Loop, direction: DVec2, shifts: [f64; 2], keep_centres: bool) -> Result<Loop> {
    let mut result = ring.clone();
    if shifts[0] == shifts[1] {
        result.map_points(|point| point + direction * shifts[0]);
        return Ok(result);
    }
    if let Some(split) = Split::find([ring], direction) {
        split.apply(&mut result, shifts)?;
        return Ok(result);
    }
    let (simple, [low, high]) = (loops::simplified(ring), loops::extent(ring, direction));
    let ends = [low + NEAR, high - NEAR];
    let made = widened(&simple, direction, ends, shifts, keep_centres)
        .or_else(|| with_arcs_moved(&simple, direction, ends, shifts))
        .or_else(|| with_tips_moved(&simple, direction, ends, shifts));
    let is_right = |made: &Loop| {
        let reached = loops::extent(made, direction);
        let is_forward = |(old, new): (Edge, Edge)| (old.end - old.start).dot(new.end - new.start) > 0.0;
        near(reached[0], low + shifts[0])
            && near(reached[1], high + shifts[1])
            && simple.edges().zip(made.edges()).all(is_forward)
    };
    match made.map(|made| loops::aligned(made, &simple)).filter(is_right) {
        Some(made) => Ok(made),
        None => refuse("the outline cannot take that size and keep its shape"),
    }
}

/// For a loop whose arcs are half circles as wide as itself.
fn widened(ring: &Loop, direction: DVec2, ends: [f64; 2], shifts: [f64; 2], keep_centres: bool) -> Option<Loop> {
    let Loop::Path(mut vertices) = ring.clone() else { return None };
    let spans = |arc: &Edge| loops::is_half_turn(arc) && (arc.end - arc.start).dot(direction).abs() > ends[1] - ends[0];
    if !ring.edges().filter(Edge::is_arc).all(|arc| spans(&arc)) {
        return None;
    }
    let count = vertices.len();
    vertices.iter_mut().for_each(|at| at.point += direction * by_zone(at.point.dot(direction), ends, shifts));
    for (index, arc) in ring.edges().enumerate().filter(|(_, edge)| edge.is_arc() && !keep_centres && count > 2) {
        let back = (arc.centre() - arc.middle()).normalize() * (shifts[1] - shifts[0]) / 2.0;
        vertices[index].point += back;
        vertices[(index + 1) % count].point += back;
    }
    Some(Loop::Path(vertices))
}

/// For arcs joined by tangent lines, as a link with unequal ends is.
fn with_arcs_moved(ring: &Loop, direction: DVec2, ends: [f64; 2], shifts: [f64; 2]) -> Option<Loop> {
    let edges: Vec<_> = ring.edges().collect();
    let is_tangent = |(edge, next): (&Edge, &Edge)| {
        edge.is_arc() != next.is_arc() && edge.direction_at(1.0).distance(next.direction_at(0.0)) < 1e-3
    };
    if !edges.iter().zip(edges.iter().cycle().skip(1)).all(is_tangent) {
        return None;
    }
    let circle = |arc: &Edge| {
        let shift = match (-arc.reach(-direction) < ends[0], arc.reach(direction) > ends[1]) {
            (true, false) => shifts[0],
            (false, true) => shifts[1],
            _ => shifts[0].midpoint(shifts[1]),
        };
        (arc.centre() + direction * shift, arc.radius().copysign(arc.bulge))
    };
    let circles: Vec<_> = edges.iter().filter(|edge| edge.is_arc()).map(circle).collect();
    let count = circles.len();
    let normal = |index: usize| {
        let ((from, first), (to, second)) = (circles[index % count], circles[(index + 1) % count]);
        let (along, lean) = ((to - from).normalize(), (first - second) / from.distance(to));
        along * lean - along.perp() * (1.0 - lean * lean).sqrt()
    };
    let mut vertices = Vec::new();
    for (index, (centre, radius)) in circles.iter().copied().enumerate() {
        let [start, end] = [index + count - 1, index].map(|line| centre + normal(line) * radius);
        vertices.push(Vertex { point: start, bulge: loops::bulge_about(centre, start, end, radius) });
        vertices.push(Vertex { point: end, bulge: 0.0 });
    }
    vertices.iter().all(|vertex| vertex.point.is_finite()).then_some(Loop::Path(vertices))
}

/// For triangles and other polygons.
fn with_tips_moved(ring: &Loop, direction: DVec2, ends: [f64; 2], shifts: [f64; 2]) -> Option<Loop> {
    let map = |point: DVec2| point + direction * by_zone(point.dot(direction), ends, shifts);
    let is_polygon = ring.edges().all(|edge| edge.sweep().abs() < 3.0);
    loops::with_corners_moved(ring, map).ok().filter(|_| is_polygon)
}
