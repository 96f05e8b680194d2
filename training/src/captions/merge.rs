//! Joins the faces of a sketch that share edges. Designers often extrude a profile as several regions, but a caption
//! speaks of the one outline that it sees.

use billet::part::{Edge, Face, Loop, Step, Vertex};
use glam::DVec2;

use super::forms::anticlockwise;
use super::outlines::box_of;

/// The step with shared edges and needless corners gone, or `None` if its edges do not chain into loops.
pub fn merged(step: &Step) -> Option<Step> {
    let tolerance = 0.004 * step.loops().map(|ring| box_of(ring).1.max_element()).fold(0.0, f64::max);
    let mut faces = step.faces.clone();
    faces.dedup();
    let directed =
        |(index, ring): (usize, &Loop)| if index == 0 { anticlockwise(ring) } else { anticlockwise(ring).reversed() };
    let mut edges = Vec::new();
    for (index, ring) in faces.iter().flat_map(|face| face.loops().enumerate()) {
        let backwards = index > 0 && matches!(ring, Loop::Circle { .. });
        let turn = |edge: Edge| if backwards { Edge { bulge: -edge.bulge, ..edge } } else { edge };
        edges.extend(directed((index, ring)).edges().map(turn));
    }
    let corners: Vec<DVec2> = edges.iter().map(|edge| edge.start).collect();
    let mut left: Vec<Edge> = Vec::new();
    for edge in edges.into_iter().flat_map(|edge| divided(edge, &corners, tolerance)) {
        let undoes = |other: &Edge| {
            other
                .start
                .distance(edge.end)
                .max(other.end.distance(edge.start))
                .max(other.middle().distance(edge.middle()) / 6.0)
                < tolerance
        };
        match left.iter().position(undoes) {
            Some(index) => drop(left.swap_remove(index)),
            None => left.push(edge),
        }
    }
    let (mut faces, mut holes) = (Vec::<Face>::new(), Vec::new());
    while let Some(first) = left.pop() {
        let mut chain = vec![first];
        while let Some(end) = chain.last().map(|edge| edge.end).filter(|end| end.distance(first.start) >= tolerance) {
            chain.push(left.swap_remove(left.iter().position(|edge| edge.start.distance(end) < tolerance)?));
        }
        let outer = Loop::Path(chain.iter().map(|edge| Vertex { point: edge.start, bulge: edge.bulge }).collect())
            .signed_area()
            > 0.0;
        if outer { faces.push(simplified(&chain).into()) } else { holes.push(simplified(&chain)) }
    }
    faces.sort_by(|a, b| a.boundary.signed_area().abs().total_cmp(&b.boundary.signed_area().abs()));
    for hole in holes {
        let point = hole.edges().next()?.middle();
        faces.iter_mut().find(|face| face.boundary.contains(point))?.holes.push(hole);
    }
    (!faces.is_empty()).then(|| Step { faces, ..step.clone() })
}

/// A line, cut at each corner that lies on it.
fn divided(edge: Edge, corners: &[DVec2], tolerance: f64) -> Vec<Edge> {
    let along = |point: &DVec2| (point - edge.start).dot(edge.direction_at(0.0));
    let on_line = |point: &&DVec2| {
        !edge.is_arc()
            && (point.distance(edge.point_at(along(point) / edge.length())) < tolerance)
            && (tolerance..edge.length() - tolerance).contains(&along(point))
    };
    let mut stops: Vec<DVec2> = corners.iter().filter(on_line).copied().collect();
    stops.sort_by(|a, b| along(a).total_cmp(&along(b)));
    stops.dedup_by(|a, b| a.distance(*b) < tolerance);
    let starts = std::iter::once(edge.start).chain(stops.clone());
    starts.zip(stops.into_iter().chain([edge.end])).map(|(start, end)| Edge { start, end, bulge: edge.bulge }).collect()
}

/// The loop of a closed chain, without corners in the middle of lines, and as a circle if it is one.
fn simplified(chain: &[Edge]) -> Loop {
    let previous = chain.iter().cycle().skip(chain.len() - 1);
    let turns = |(edge, before): &(&Edge, &Edge)| {
        edge.is_arc() || before.is_arc() || edge.direction_at(0.0).dot(before.direction_at(0.0)) < 0.9995
    };
    let ring = Loop::Path(
        chain
            .iter()
            .zip(previous)
            .filter(turns)
            .map(|(edge, _)| Vertex { point: edge.start, bulge: edge.bulge })
            .collect(),
    );
    let (centre, size) = box_of(&ring);
    let radius = size.element_sum() / 4.0;
    let on_circle = |edge: &Edge| {
        edge.is_arc()
            && [edge.start, edge.middle()].iter().all(|point| (point.distance(centre) / radius - 1.0).abs() < 0.04)
    };
    if chain.iter().all(on_circle) { Loop::Circle { centre, radius } } else { ring }
}
